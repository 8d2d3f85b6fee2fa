//! The one differentiator. It works on scalars: matrices and indexed variables are lowered first.

use rustc_hash::FxHashMap;

use super::{Approach, Expr, Head};
use crate::core::{Builtin, Comparator, IndexSet, Purpose, Symbol};

/// Beyond this many operands in all, a derivative is not attempted.
const MOST_WORK: usize = 60_000;
/// Searching a larger part for the variable at every level would take quadratic time.
const LARGEST_SEARCHED: u32 = 200;
/// The highest order of an inner derivative that is carried out.
const HIGHEST_INNER_ORDER: i64 = 16;

/// The derivative by a real variable, or `None` where no rule applies.
pub fn differentiate(expr: &Expr, variable: &Symbol) -> Option<Expr> {
    Differentiator {
        variable,
        done: FxHashMap::default(),
        work: 0,
    }
    .of(expr)
}

struct Differentiator<'a> {
    variable: &'a Symbol,
    done: FxHashMap<Expr, Expr>,
    work: usize,
}

impl Differentiator<'_> {
    fn of(&mut self, expr: &Expr) -> Option<Expr> {
        if !expr.may_mention(self.variable.bit()) {
            return Some(Expr::integer(0));
        }
        if let Some(done) = self.done.get(expr) {
            return Some(done.clone());
        }
        self.work += match expr.parts() {
            (Head::Mul, factors) => factors.len().pow(2),
            (_, args) => args.len(),
        };
        if self.work >= MOST_WORK {
            return None;
        }
        let derivative = self.by_rule(expr)?;
        self.done.insert(expr.clone(), derivative.clone());
        Some(derivative)
    }

    fn by_rule(&mut self, expr: &Expr) -> Option<Expr> {
        match expr.parts() {
            (Head::Symbol(symbol), []) => Some(Expr::integer((symbol == self.variable).into())),
            _ if expr.size() < LARGEST_SEARCHED && !expr.depends_on(self.variable) => {
                Some(Expr::integer(0))
            }
            (Head::Add, terms) => self.each(terms).map(Expr::sum),
            (Head::Mul, factors) => self.product(factors),
            (Head::Pow, [base, exponent]) => self.power(base, exponent),
            (Head::Call(builtin), args) => self.call(*builtin, args),
            (Head::Apply(function, positions), args) if function != self.variable => {
                self.chain_rule(function, positions, args)
            }
            (Head::Cases, branches) => self.cases(expr, branches),
            (Head::Derivative, [body, variable, order]) => {
                self.of(&repeated(body, variable.as_symbol()?, order.as_integer()?)?)
            }
            (Head::Antiderivative(variable), [body]) if variable == self.variable => {
                Some(body.clone())
            }
            (Head::Sum(_) | Head::Over(..), [_, ends @ ..]) if self.are_fixed(ends)? => {
                self.inside(expr)
            }
            (Head::Product(index), [factor, first, last])
                if self.are_fixed(&expr.args()[1..])? =>
            {
                let args = vec![self.of(factor)? / factor, first.clone(), last.clone()];
                Some(expr * Expr::raw(Head::Sum(index.clone()), args))
            }
            (Head::Integral(bound), _) => self.leibniz_rule(expr, bound),
            (Head::At(bound, _), [body, point]) => {
                let slope = self.of(point)?;
                let along = if slope.is_zero() {
                    slope.clone()
                } else {
                    differentiate(body, bound)?
                };
                let moved = Expr::raw(expr.head().clone(), vec![along, point.clone()]);
                Some(times(moved, slope) + self.inside(expr)?)
            }
            _ => (!expr.depends_on(self.variable)).then(|| Expr::integer(0)),
        }
    }

    fn each(&mut self, exprs: &[Expr]) -> Option<Vec<Expr>> {
        exprs.iter().map(|expr| self.of(expr)).collect()
    }

    fn are_fixed(&mut self, exprs: &[Expr]) -> Option<bool> {
        Some(self.each(exprs)?.iter().all(Expr::is_zero))
    }

    fn product(&mut self, factors: &[Expr]) -> Option<Expr> {
        let mut terms = Vec::new();
        for (position, slope) in self.each(factors)?.into_iter().enumerate() {
            if !slope.is_zero() {
                let mut changed = factors.to_vec();
                changed[position] = slope;
                terms.push(Expr::pruned_product(changed));
            }
        }
        Some(Expr::sum(terms))
    }

    fn power(&mut self, base: &Expr, exponent: &Expr) -> Option<Expr> {
        let one = Expr::integer(1);
        let lowered = if exponent.is_one() {
            one.clone()
        } else {
            base.pow(&(exponent - &one))
        };
        let logarithm = if *base.head() == Head::E {
            one
        } else {
            base.then(Builtin::Ln)
        };
        let by_base = times(exponent * lowered, self.of(base)?);
        let by_exponent = times(base.pow(exponent) * logarithm, self.of(exponent)?);
        Some(by_base + by_exponent)
    }

    fn call(&mut self, builtin: Builtin, args: &[Expr]) -> Option<Expr> {
        match (builtin, args) {
            (Builtin::Re | Builtin::Im | Builtin::Conjugate, [inner]) => {
                Some(self.of(inner)?.then(builtin))
            }
            (Builtin::Abs, [inner]) if inner.any(Expr::is_complex_atom) => {
                let radial = (inner.then(Builtin::Conjugate) * self.of(inner)?).then(Builtin::Re);
                Some(radial / inner.then(Builtin::Abs))
            }
            (Builtin::Max, [a, b]) => {
                let (above, below) = (
                    a.compare(Comparator::Greater, b),
                    a.compare(Comparator::Less, b),
                );
                Some(Expr::raw(
                    Head::Cases,
                    vec![above, self.of(a)?, below, self.of(b)?],
                ))
            }
            (Builtin::ExponentialEntry, [row, column, entries @ ..]) => {
                self.exponential(row, column, entries)
            }
            (Builtin::Where, [witness, value]) => {
                Some(Builtin::Where.of([witness.clone(), self.of(value)?]))
            }
            (_, [parameters @ .., last]) if self.are_fixed(parameters)? => {
                let (native, inner) = (builtin.native()?, self.of(last)?);
                if inner.is_zero() {
                    return Some(inner);
                }
                Some(times((native.derivative)(args)?, inner))
            }
            _ => None,
        }
    }

    /// The derivative of `exp(A)` is the upper right block of the exponential of `[A, A′; 0, A]`.
    fn exponential(&mut self, row: &Expr, column: &Expr, entries: &[Expr]) -> Option<Expr> {
        let (size, slopes) = (entries.len().isqrt(), self.each(entries)?);
        let zeros = vec![Expr::integer(0); size];
        let upper = entries
            .chunks(size)
            .zip(slopes.chunks(size))
            .flat_map(|(own, slope)| [own, slope].concat());
        let lower = entries.chunks(size).flat_map(|own| [&zeros, own].concat());
        let place = [row.clone(), column + Expr::integer(size as i64)];
        Some(
            Builtin::ExponentialEntry.of(place
                .into_iter()
                .chain(upper)
                .chain(lower)
                .collect::<Vec<_>>()),
        )
    }

    fn chain_rule(&mut self, function: &Symbol, positions: &[u8], args: &[Expr]) -> Option<Expr> {
        let mut terms = Vec::new();
        for (position, slope) in self.each(args)?.into_iter().enumerate() {
            let mut positions = [positions, &[u8::try_from(position).ok()?]].concat();
            positions.sort_unstable();
            let partial = Expr::raw(Head::Apply(function.clone(), positions), args.to_vec());
            terms.push(times(partial, slope));
        }
        Some(Expr::sum(terms))
    }

    /// Where a condition is about to change, no single branch gives the derivative.
    fn cases(&mut self, whole: &Expr, branches: &[Expr]) -> Option<Expr> {
        let is_moving =
            |part: &Expr| matches!(part.head(), Head::Compare(_)) && part.depends_on(self.variable);
        let comparisons = branches
            .iter()
            .step_by(2)
            .flat_map(|own| own.find(is_moving));
        let ties: IndexSet<Expr> = comparisons
            .map(|own| own.args()[0].compare(Comparator::Equal, &own.args()[1]))
            .collect();
        let mut changed = Vec::new();
        for tie in &ties {
            changed.extend([tie.clone(), self.by_definition(whole)]);
        }
        for branch in branches.chunks(2).filter(|own| !ties.contains(&own[0])) {
            changed.extend([branch[0].clone(), self.of(&branch[1])?]);
        }
        Some(Expr::raw(Head::Cases, changed))
    }

    /// The limit of the difference quotient, which has no value unless it is the same from both sides.
    fn by_definition(&self, function: &Expr) -> Expr {
        let step = Symbol::auxiliary(Purpose::Bound, function);
        let moved = Expr::symbol(self.variable) + Expr::symbol(&step);
        let quotient = (function.with(self.variable, &moved) - function) / Expr::symbol(&step);
        let [above, below] = [Approach::FromAbove, Approach::FromBelow].map(|approach| {
            Expr::raw(
                Head::Limit(step.clone(), approach),
                vec![quotient.clone(), Expr::integer(0)],
            )
        });
        Expr::raw(
            Head::Cases,
            vec![above.compare(Comparator::Equal, &below), above],
        )
    }

    fn leibniz_rule(&mut self, integral: &Expr, bound: &Symbol) -> Option<Expr> {
        let [body, lower, upper] = integral.args() else {
            return None;
        };
        // A jump that moves with the variable would add a term of its own.
        let is_moving_jump = |part: &Expr| {
            let jumps = matches!(
                part.head(),
                Head::Compare(_) | Head::Call(Builtin::Floor | Builtin::Sign)
            );
            jumps && part.depends_on(self.variable)
        };
        if bound != self.variable && body.any(is_moving_jump) {
            return None;
        }
        let mut at = |end: &Expr| Some(times(body.with(bound, end), self.of(end)?));
        Some(at(upper)? + times(Expr::integer(-1), at(lower)?) + self.inside(integral)?)
    }

    /// The binder around the derivative of its body.
    fn inside(&mut self, binder: &Expr) -> Option<Expr> {
        if binder.head().bound_variable() == Some(self.variable) {
            return Some(Expr::integer(0));
        }
        let body = self.of(&binder.args()[0])?;
        Some(if body.is_zero() {
            body
        } else {
            binder.with_body(body)
        })
    }
}

fn times(a: Expr, b: Expr) -> Expr {
    Expr::pruned_product([a, b])
}

fn repeated(body: &Expr, variable: &Symbol, order: i64) -> Option<Expr> {
    if !(0..=HIGHEST_INNER_ORDER).contains(&order) {
        return None;
    }
    (0..order).try_fold(body.clone(), |body, _| differentiate(&body, variable))
}
