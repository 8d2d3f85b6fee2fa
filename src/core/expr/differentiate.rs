//! The one differentiator. It works on scalars: matrices and indexed variables are lowered first.

use rustc_hash::FxHashMap;

use super::{Builtin, Expr, Head, Name};
use crate::notation::Relation;

/// Beyond this many operands in all, a derivative is not attempted.
const MOST_WORK: usize = 60_000;

/// The derivative by a real variable, or `None` where no rule applies.
pub fn differentiate(expr: &Expr, variable: &Name) -> Option<Expr> {
    Differentiator {
        variable,
        done: FxHashMap::default(),
        work: 0,
    }
    .of(expr)
}

struct Differentiator<'a> {
    variable: &'a Name,
    done: FxHashMap<Expr, Expr>,
    work: usize,
}

impl Differentiator<'_> {
    fn of(&mut self, expr: &Expr) -> Option<Expr> {
        if expr.0.names & self.variable.bit() == 0 {
            return Some(Expr::integer(0));
        }
        if let Some(done) = self.done.get(expr) {
            return Some(done.clone());
        }
        self.work += expr
            .args()
            .len()
            .pow(1 + u32::from(*expr.head() == Head::Mul));
        let derivative = (self.work < MOST_WORK).then(|| self.by_rule(expr))??;
        self.done.insert(expr.clone(), derivative.clone());
        Some(derivative)
    }

    fn by_rule(&mut self, expr: &Expr) -> Option<Expr> {
        let times = |a: Expr, b: Expr| Expr::pruned_product([a, b]);
        Some(match expr.parts() {
            (Head::Symbol(name), []) => Expr::integer((name == self.variable).into()),
            _ if expr.size() < 200 && !expr.depends_on(self.variable) => Expr::integer(0),
            (Head::Add, terms) => Expr::sum(self.each(terms)?),
            (Head::Mul, factors) => Expr::sum(
                self.each(factors)?
                    .into_iter()
                    .enumerate()
                    .filter(|(_, slope)| !slope.is_zero())
                    .map(|(position, slope)| {
                        let mut factors = factors.to_vec();
                        factors[position] = slope;
                        Expr::pruned_product(factors)
                    }),
            ),
            (Head::Pow, [base, exponent]) => {
                let lowered = exponent - Expr::integer(1);
                let lowered = if lowered.is_zero() {
                    Expr::integer(1)
                } else {
                    base.pow(&lowered)
                };
                let logarithm = if *base.head() == Head::E {
                    Expr::integer(1)
                } else {
                    base.then(Builtin::Ln)
                };
                times(exponent * lowered, self.of(base)?)
                    + times(expr * logarithm, self.of(exponent)?)
            }
            (Head::Call(Builtin::Re | Builtin::Im | Builtin::Conjugate), [inner]) => {
                Expr::raw(expr.head().clone(), vec![self.of(inner)?])
            }
            (Head::Call(Builtin::Abs), [inner]) if inner.any(|part| *part.head() == Head::I) => {
                (inner.then(Builtin::Conjugate) * self.of(inner)?).then(Builtin::Re) / expr
            }
            (Head::Call(Builtin::Max), [a, b]) => {
                let (above, below) = (
                    a.compare(Relation::Greater, b),
                    a.compare(Relation::Less, b),
                );
                Expr::raw(Head::Cases, vec![above, self.of(a)?, below, self.of(b)?])
            }
            (Head::Call(Builtin::Where), [witness, value]) => {
                Builtin::Where.of([witness.clone(), self.of(value)?])
            }
            (Head::Call(builtin), [parameters @ .., last]) => {
                let native = builtin.native()?;
                self.each(parameters)?
                    .iter()
                    .all(Expr::is_zero)
                    .then_some(())?;
                let inner = self.of(last)?;
                if inner.is_zero() {
                    inner
                } else {
                    times((native.derivative)(expr.args())?, inner)
                }
            }
            (Head::Apply(name, positions), args) if name != self.variable => Expr::sum(
                self.each(args)?
                    .into_iter()
                    .enumerate()
                    .map(|(position, slope)| {
                        let mut positions = positions.clone();
                        positions.insert(
                            positions.partition_point(|own| usize::from(*own) < position),
                            position as u8,
                        );
                        times(
                            Expr::raw(Head::Apply(name.clone(), positions), args.to_vec()),
                            slope,
                        )
                    }),
            ),
            (Head::Cases, branches) => {
                let branch = |pair: &[Expr]| Some([pair[0].clone(), self.of(&pair[1])?]);
                Expr::raw(
                    Head::Cases,
                    branches
                        .chunks(2)
                        .map(branch)
                        .collect::<Option<Vec<_>>>()?
                        .concat(),
                )
            }
            (Head::Derivative, [body, variable, order]) => {
                let (variable, order) = (
                    variable.as_name()?,
                    order
                        .as_integer()
                        .filter(|order| (0..=16).contains(order))?,
                );
                self.of(
                    &(0..order).try_fold(body.clone(), |body, _| differentiate(&body, variable))?
                )?
            }
            (Head::Antiderivative(name), [body]) if name == self.variable => body.clone(),
            (Head::Sum(_) | Head::Over(..), [_, ends @ ..])
                if self.each(ends)?.iter().all(Expr::is_zero) =>
            {
                self.inside(expr)?
            }
            (Head::Product(index), [body, first, last])
                if self.of(first)?.is_zero() && self.of(last)?.is_zero() =>
            {
                expr * Expr::raw(
                    Head::Sum(index.clone()),
                    vec![self.of(body)? / body, first.clone(), last.clone()],
                )
            }
            (Head::Integral(bound), [body, lower, upper]) => {
                // A jump that moves with the variable would add a term of its own.
                let jumps = |part: &Expr| {
                    matches!(
                        part.head(),
                        Head::Compare(_) | Head::Call(Builtin::Floor | Builtin::Sign)
                    )
                };
                if bound != self.variable
                    && body.any(|part| jumps(part) && part.depends_on(self.variable))
                {
                    return None;
                }
                let mut at = |end: &Expr| Some(times(body.with(bound, end), self.of(end)?));
                at(upper)? + times(Expr::integer(-1), at(lower)?) + self.inside(expr)?
            }
            (Head::At(bound, _), [body, point]) => {
                let slope = self.of(point)?;
                let along = if slope.is_zero() {
                    slope.clone()
                } else {
                    differentiate(body, bound)?
                };
                times(
                    Expr::raw(expr.head().clone(), vec![along, point.clone()]),
                    slope,
                ) + self.inside(expr)?
            }
            _ if !expr.depends_on(self.variable) => Expr::integer(0),
            _ => return None,
        })
    }

    fn each(&mut self, exprs: &[Expr]) -> Option<Vec<Expr>> {
        exprs.iter().map(|expr| self.of(expr)).collect()
    }

    /// The binder around the derivative of its body.
    fn inside(&mut self, binder: &Expr) -> Option<Expr> {
        let mut args = binder.args().to_vec();
        let is_shadowed = binder.head().bound_variable() == Some(self.variable);
        args[0] = if is_shadowed {
            Expr::integer(0)
        } else {
            self.of(&args[0])?
        };
        Some(if args[0].is_zero() {
            args.swap_remove(0)
        } else {
            Expr::raw(binder.head().clone(), args)
        })
    }
}
