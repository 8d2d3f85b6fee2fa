//! Rules for the built-in functions. One without a rule is a kernel of its normalised arguments.

use super::polynomial::{Polynomial, constant_term};
use super::{Normaliser, Sign};
use crate::core::{Builtin, Expr, Head};
use crate::rational::Rational;

/// The longest run of `Γ(x + 1) = x Γ(x)`, for an argument with letters and for a number.
const MOST_SHIFTS: [i64; 2] = [12, 200];

impl Normaliser<'_> {
    pub(super) fn call(&mut self, builtin: Builtin, args: &[Expr]) -> Option<Polynomial> {
        use Builtin::*;
        if builtin.native().is_none() {
            return self.matrix_call(builtin, args);
        }
        let argument = self
            .normal(args.last()?)
            .filter(|argument| !argument.has_matrices())?;
        let (unit, half) = (Expr::leaf(Head::I), Expr::ratio(1, 2));
        match (builtin, args) {
            (Ln, _) => self.logarithm(&argument),
            (Abs, _) if argument.is_zero() => Some(argument),
            (Abs, _) => self.modulus(&argument),
            (Sin, [x]) => self.normal(&(-&unit * half * ((&unit * x).exp() - (-&unit * x).exp()))),
            (Cos, [x]) => self.normal(&(half * ((&unit * x).exp() + (-&unit * x).exp()))),
            (Re, [z]) => self.normal(&(half * (z + z.then(Conjugate)))),
            (Im, [z]) => self.normal(&(-unit * half * (z - z.then(Conjugate)))),
            (Conjugate, _) => self
                .conjugate(&argument.to_expr())
                .and_then(|conjugate| self.normal(&conjugate)),
            (Max, [a, b]) => self.normal(&(half * (a + b + (a - b).then(Abs)))),
            (Floor, _) if self.is_whole(&argument) => Some(argument),
            (Floor, _) if let Some(number) = argument.as_number() => {
                Some(Polynomial::constant(number.floor()))
            }
            (Gamma, _) => self.gamma(&argument),
            (Polygamma, [order, _]) if order.is_zero() => self.digamma(&argument),
            // With a whole negative top the gamma functions have poles, and the usual identities fail.
            (Binomial, [top, bottom])
                if self.is_positive(&(top + Expr::integer(1))) || bottom.as_integer().is_some() =>
            {
                let factorial = |count: Expr| (count + Expr::integer(1)).then(Gamma);
                self.normal(
                    &(factorial(top.clone())
                        / (factorial(bottom.clone()) * factorial(top - bottom))),
                )
            }
            (Asin | Atan | Erf, _) if argument.is_zero() => Some(argument),
            (Asin | Atan | Erf, [x])
                if argument.terms()[0].1.is_negative()
                    && self.is_real_expr(x)
                    && !self.premises.is_complex =>
            {
                let opposite = self.canonical(&argument.negated())?;
                let kernel = self.frozen(&opposite).then(builtin);
                Some(Polynomial::kernel(kernel).negated())
            }
            (Delta, [a, b]) => {
                let difference = self.normal(&(a - b))?;
                let sides = [difference.to_expr(), difference.negated().to_expr()];
                Some(match difference.as_number() {
                    Some(number) => Polynomial::constant(i64::from(number.is_zero()).into()),
                    None => {
                        Polynomial::kernel(Delta.of([sides.into_iter().min()?, Expr::integer(0)]))
                    }
                })
            }
            (Where, _) => Some(argument),
            (Rounded, _) => None,
            _ => self
                .with_normal_arguments(&builtin.of(args))
                .map(Polynomial::kernel),
        }
    }

    /// Conjugation passes through sums, products, whole powers and powers of positive numbers.
    fn conjugate(&mut self, expr: &Expr) -> Option<Expr> {
        if self.is_real_expr(expr) {
            return Some(expr.clone());
        }
        match expr.parts() {
            (Head::I, _) => Some(-expr),
            (Head::Call(Builtin::Conjugate), [inner]) => Some(inner.clone()),
            (Head::Symbol(_), _) => {
                let conjugate = expr.then(Builtin::Conjugate);
                self.done
                    .insert(conjugate.clone(), Polynomial::kernel(conjugate.clone()));
                Some(conjugate)
            }
            (Head::Pow, [base, exponent])
                if exponent.as_integer().is_none() && self.base_sign(base) != Sign::Positive =>
            {
                None
            }
            (Head::Add | Head::Mul | Head::Pow, _) => {
                expr.try_map(|arg| self.conjugate(arg).ok_or(())).ok()
            }
            _ => None,
        }
    }

    /// The argument with its number reduced to (0, 1] or, beside letters, [0, 1); and by how much.
    fn reduced(&mut self, argument: &Polynomial) -> Option<(Expr, i64)> {
        let argument = self.canonical(argument)?.to_expr();
        let is_whole = argument.as_number().is_some_and(Rational::is_integer);
        let shift = constant_term(&argument).floor().to_integer()? - i64::from(is_whole);
        let is_short = shift.abs() <= MOST_SHIFTS[usize::from(argument.as_number().is_some())];
        let reduced = self.normal(&(argument - Expr::integer(shift)))?;
        (is_short && !(is_whole && shift < 0)).then(|| (self.frozen(&reduced), shift))
    }

    fn gamma(&mut self, argument: &Polynomial) -> Option<Polynomial> {
        let (base, shift) = self.reduced(argument)?;
        let value = match () {
            () if base.is_one() => Polynomial::one(),
            () if base == Expr::ratio(1, 2) => self.normal(&Expr::leaf(Head::Pi).sqrt())?,
            () => Polynomial::kernel(base.then(Builtin::Gamma)),
        };
        let factor = |offset: i64| (&base + Expr::integer(offset)).powi(shift.signum());
        let rising = self.normal(&Expr::product((shift.min(0)..shift.max(0)).map(factor)))?;
        self.multiply(&value, &rising)
    }

    fn digamma(&mut self, argument: &Polynomial) -> Option<Polynomial> {
        let (base, shift) = self.reduced(argument)?;
        let term = |offset: i64| Expr::integer(shift.signum()) / (&base + Expr::integer(offset));
        let steps = self.normal(&Expr::sum((shift.min(0)..shift.max(0)).map(term)))?;
        Some(steps.plus(&Polynomial::kernel(
            Builtin::Polygamma.of([Expr::integer(0), base]),
        )))
    }
}
