//! Asymptotic expansions, which decide limits, orders and convergence without probing.
//!
//! Every limit is turned into one as `x → +∞`. A function becomes a finite sum of terms
//! `c · e^G · e^{2πiΦ}` and an `O(e^G)`, where `G` and `Φ` are sums of unbounded terms of the same
//! kind: a truncated transseries (van der Hoeven, *Transseries and Real Differential Algebra*), with
//! waves. Each rule holds for all large `x`; where none applies, there is no expansion.
//!
//! Coefficients come from a [`Field`]: formulas for a proof, or numbers at one point.

mod arithmetic;
mod conclude;
mod elementary;
mod higher;
mod number;
mod piecewise;
mod scale;
mod special;
mod taylor;

use rustc_hash::FxHashMap;

pub use conclude::{Convergence, Limit, Pattern, convergence, limit, order};
pub use number::{Field, Number};

use crate::core::{Builtin, Expr, Head, Symbol, written_out};
use arithmetic::{Expansion, Term};
use scale::Scale;

/// How many scales an expansion keeps, in turn, until enough survive cancellation.
const LENGTHS: [usize; 3] = [3, 6, 14];

pub type Expanded<T> = Result<T, Obstacle>;

/// Why there is no expansion.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// The function has no value anywhere near the limit.
    Undefined,
    /// More terms might help.
    TooShort,
    /// No rule applies, a sign is not known, or the work ran out.
    Unknown,
}

/// The way that a variable takes to its limit.
#[derive(Clone)]
pub struct Path<V> {
    pub variable: Symbol,
    /// Absent for infinity.
    pub target: Option<Number<V>>,
    /// The variable is this times `x`, or the target plus this over `x`.
    pub direction: Number<V>,
    /// Whether `x` runs through whole numbers.
    pub is_whole: bool,
    /// Whether values may be complex.
    pub is_complex: bool,
}

struct Expander<'a, V> {
    field: &'a mut dyn Field<V>,
    variable: Symbol,
    is_whole: bool,
    is_complex: bool,
    /// How many scales are kept.
    length: usize,
    done: FxHashMap<Expr, Expansion<V>>,
}

/// Runs the task with ever longer expansions.
fn along<V: Clone, T>(
    field: &mut dyn Field<V>,
    path: &Path<V>,
    mut task: impl FnMut(&mut Expander<V>) -> Expanded<T>,
) -> Expanded<T> {
    let mut expander = Expander {
        field,
        variable: path.variable.clone(),
        is_whole: path.is_whole,
        is_complex: path.is_complex,
        length: 0,
        done: FxHashMap::default(),
    };
    for length in LENGTHS {
        expander.length = length;
        let value = expander.moving(path.target.clone(), path.direction.clone())?;
        match expander.with_variable(&path.variable, value, &mut task) {
            Err(Obstacle::TooShort) => {}
            outcome => return outcome,
        }
    }
    Err(Obstacle::Unknown)
}

impl<V: Clone> Expander<'_, V> {
    /// A variable on its way to the target, or to infinity.
    fn moving(
        &mut self,
        target: Option<Number<V>>,
        direction: Number<V>,
    ) -> Expanded<Expansion<V>> {
        let Some(target) = target else {
            return Ok(Term::plain(direction, Scale::power_of_x(1)).into());
        };
        let offset = Term::plain(direction, Scale::power_of_x(-1));
        self.add(&Expansion::constant(target), &offset.into())
    }

    fn with_variable<T>(
        &mut self,
        variable: &Symbol,
        value: Expansion<V>,
        task: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let seeded = FxHashMap::from_iter([(Expr::symbol(variable), value)]);
        let done = std::mem::replace(&mut self.done, seeded);
        let outer = std::mem::replace(&mut self.variable, variable.clone());
        let result = task(self);
        self.done = done;
        self.variable = outer;
        result
    }

    fn expand(&mut self, expr: &Expr) -> Expanded<Expansion<V>> {
        if let Some(number) = expr.as_number() {
            return Ok(Expansion::constant(Number::Fraction(number.clone())));
        }
        if let Some(done) = self.done.get(expr) {
            return Ok(done.clone());
        }
        self.field.spend(1)?;
        let known = if expr.depends_on(&self.variable) {
            None
        } else {
            self.field.constant(expr)
        };
        let expansion = match known {
            Some(number) => Expansion::constant(number),
            None => self.by_rule(expr)?,
        };
        self.done.insert(expr.clone(), expansion.clone());
        Ok(expansion)
    }

    fn by_rule(&mut self, expr: &Expr) -> Expanded<Expansion<V>> {
        match expr.parts() {
            (Head::Pi | Head::E | Head::I, _) => {
                Ok(Expansion::constant(self.apply(expr.head(), &[])?))
            }
            (Head::Add, terms) => terms.iter().try_fold(Expansion::zero(), |sum, term| {
                let term = self.expand(term)?;
                self.add(&sum, &term)
            }),
            (Head::Mul, [first, others @ ..]) => {
                let first = self.expand(first)?;
                others.iter().try_fold(first, |product, factor| {
                    let factor = self.expand(factor)?;
                    self.multiply(&product, &factor)
                })
            }
            (Head::Pow, [base, exponent]) => self.power_of(base, exponent),
            (Head::Call(builtin), args) => self.call(expr, *builtin, args),
            (Head::Apply(..), [_]) => self.taylor(expr),
            (Head::Integral(place), [body, from, to]) => {
                self.short_integral(place, body, [from, to])
            }
            (Head::At(place, _), [body, point]) if point.depends_on(&self.variable) => {
                self.expand(&body.with(place, point))
            }
            (Head::Cases, branches) => self.cases(branches),
            (Head::Sum(index), [term, first, last]) => self.partial_sum(index, term, first, last),
            _ => Err(Obstacle::Unknown),
        }
    }

    fn call(&mut self, call: &Expr, builtin: Builtin, args: &[Expr]) -> Expanded<Expansion<V>> {
        use Builtin::*;
        match (builtin, args) {
            (Ln, [inner]) => {
                let inner = self.expand(inner)?;
                self.logarithm(&inner)
            }
            (Sin | Cos, [angle]) => self.sinusoid(builtin, angle),
            (Conjugate, [inner]) => self.conjugate(inner),
            (Re, [inner]) => self.expand(&((inner + inner.then(Conjugate)) * Expr::ratio(1, 2))),
            (Im, [inner]) => self.expand(&(-Expr::leaf(Head::I) * inner).then(Re)),
            (Abs, [inner]) => self.modulus(inner),
            (Sign, [inner]) => Ok(Expansion::integer(self.eventual_sign(inner)? as i64)),
            (Delta, [a, b]) => Ok(Expansion::integer(
                self.eventual_sign(&(a - b))?.is_eq().into(),
            )),
            (Max, [a, b]) => {
                let is_first_larger = self.eventual_sign(&(a - b))?.is_gt();
                self.expand(if is_first_larger { a } else { b })
            }
            (Floor, [inner]) => self.floor(inner),
            (Where, [_, value]) => self.expand(value),
            (Sinc, [angle]) => self.expand(&(angle.then(Sin) / angle)),
            (Residue, [inner]) => self.residue(inner),
            _ if let Some(polynomial) = written_out(call) => self.expand(&polynomial),
            _ => self.special(call, builtin),
        }
    }
}
