//! Where an expression is continuous.

use super::binder::Binder;
use crate::core::{Builtin, Expr, Head, Purpose, Symbol};
use crate::symbolic::Normaliser;
use crate::symbolic::rules::is_even_root;

impl Normaliser<'_> {
    /// Whether the normal form has a value at every whole number that its bound variables range over.
    /// A member of a family is a number of which nothing is known, unless a premise says more.
    pub(in crate::symbolic) fn has_value_at_every_index(&mut self, expr: &Expr) -> bool {
        let Some(normal) = self.normal(expr) else {
            return false;
        };
        let is_bound = |part: &Expr| {
            part.as_symbol()
                .is_some_and(|symbol| symbol.purpose() == Some(Purpose::Bound))
        };
        self.have_values(&normal.to_expr().find(|part| part.any(is_bound)))
    }

    /// Whether the outermost operation of each part is known to give a value.
    pub(super) fn have_values(&mut self, parts: &[Expr]) -> bool {
        parts.iter().all(|part| match part.parts() {
            (Head::Pow, [base, exponent]) if self.is_whole(exponent) => {
                self.is_not_negative(exponent) || self.is_nonzero(base)
            }
            (Head::Pow, [base, _]) | (Head::Call(Builtin::Ln | Builtin::Gamma), [base]) => {
                self.is_positive(base)
            }
            (Head::Sum(_), _) => !part.is_infinite_process(),
            (head, _) => matches!(
                head,
                Head::Symbol(_)
                    | Head::Apply(..)
                    | Head::Add
                    | Head::Mul
                    | Head::Expectation
                    | Head::Call(
                        Builtin::Abs | Builtin::Delta | Builtin::Trace | Builtin::Transpose
                    )
            ),
        })
    }

    /// Whether no logarithm or root in the body of a real claim is taken of a negative number.
    /// The normal form goes on where the written body has no value, as `ln |x|` does for `ln x`.
    pub(super) fn stays_real(&mut self, body: &Expr, variable: &Symbol) -> bool {
        let mut arguments = Vec::new();
        body.visit(&mut |part| {
            match part.parts() {
                (Head::Call(Builtin::Ln), [inner]) => arguments.push(inner.clone()),
                (Head::Pow, [base, exponent]) if is_even_root(exponent) => {
                    arguments.push(base.clone())
                }
                (Head::Call(Builtin::Asin), [inner]) => {
                    arguments.push(Expr::integer(1) - inner.powi(2))
                }
                _ => {}
            }
            part.head().bound_variable().is_none() && *part.head() != Head::Cases
        });
        self.premises.is_complex
            || arguments
                .iter()
                .all(|argument| !argument.depends_on(variable) || self.is_not_negative(argument))
    }

    /// Whether the integrand is continuous on a closed and bounded range, so that the integral exists.
    pub(super) fn is_proper_integral(&mut self, binder: &Binder, integrand: &Expr) -> bool {
        let mut places = binder.ends.iter().cloned().chain([binder.symbol()]);
        binder.ends.len() == 2
            && !binder.is_endless()
            && places.all(|place| self.is_continuous(integrand, &binder.variable, &place))
    }

    /// Whether a normal form has a value at a place, and is continuous there within its domain.
    /// A bound variable as the place stands for all of its range.
    pub(super) fn is_continuous(&mut self, expr: &Expr, variable: &Symbol, place: &Expr) -> bool {
        if !expr.depends_on(variable) {
            return true;
        }
        let there = |part: &Expr| part.with(variable, place);
        let is_outermost_continuous = match expr.parts() {
            (Head::Symbol(_), indices) => indices.is_empty(),
            (
                Head::Add | Head::Mul | Head::Apply(..) | Head::Call(Builtin::Abs | Builtin::Erf),
                _,
            ) => true,
            (Head::Pow, [base, exponent]) => {
                self.is_continuous_power(&there(base), exponent, variable)
            }
            (Head::Call(Builtin::Ln | Builtin::Gamma), [inner]) => self.is_positive(&there(inner)),
            (Head::Call(Builtin::Atan), [inner]) => self.is_real(inner),
            (Head::Call(Builtin::Asin), [inner]) => {
                self.is_not_negative(&(Expr::integer(1) - there(inner).powi(2)))
            }
            _ => false,
        };
        is_outermost_continuous
            && expr
                .args()
                .iter()
                .all(|arg| self.is_continuous(arg, variable, place))
    }

    fn is_continuous_power(&mut self, base: &Expr, exponent: &Expr, variable: &Symbol) -> bool {
        if exponent.as_integer().is_some_and(|count| count >= 0) || self.is_positive(base) {
            return true;
        }
        if exponent.depends_on(variable) {
            return false;
        }
        if self.is_whole(exponent) {
            return self.is_not_negative(exponent) || self.is_nonzero(base);
        }
        self.is_not_negative(base) && self.is_positive(exponent)
    }
}
