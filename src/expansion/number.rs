//! The coefficients of expansions. Most are fractions, and those never reach the field.

use std::cmp::Ordering;

use super::{Expanded, Expander, Obstacle};
use crate::core::{Builtin, Expr, Head};
use crate::rational::Rational;

#[derive(Clone, Debug)]
pub enum Number<V> {
    Fraction(Rational),
    /// It may yet be zero, unless [`Field::sign`] says otherwise.
    Other(V),
}

/// Arithmetic on the coefficients that are no fractions.
pub trait Field<V> {
    /// The value of an expression that is free of the variable, if the field has one for it.
    fn constant(&mut self, expr: &Expr) -> Option<Number<V>>;
    /// One operation. A result that is known to be zero comes as a fraction.
    fn apply(&mut self, head: &Head, args: &[Number<V>]) -> Expanded<Number<V>>;
    /// The sign, if the value is certainly real and not zero.
    fn sign(&mut self, value: &V) -> Option<Ordering>;
    fn is_nonzero(&mut self, value: &V) -> bool;
    fn is_real(&mut self, value: &V) -> bool;
    /// Counts operations on terms.
    fn spend(&mut self, work: usize) -> Expanded<()>;
}

impl<V> Number<V> {
    pub fn integer(value: i64) -> Number<V> {
        Number::Fraction(value.into())
    }

    pub fn ratio(numerator: i64, denominator: i64) -> Number<V> {
        Number::Fraction(Rational::new(numerator, denominator))
    }

    pub fn as_fraction(&self) -> Option<&Rational> {
        match self {
            Number::Fraction(fraction) => Some(fraction),
            Number::Other(_) => None,
        }
    }

    pub fn as_integer(&self) -> Option<i64> {
        self.as_fraction()?.to_integer()
    }

    pub fn is_zero(&self) -> bool {
        self.as_integer() == Some(0)
    }

    pub fn is_one(&self) -> bool {
        self.as_integer() == Some(1)
    }
}

impl<V: Clone> Expander<'_, V> {
    pub(super) fn apply(&mut self, head: &Head, args: &[Number<V>]) -> Expanded<Number<V>> {
        self.field.apply(head, args)
    }

    pub(super) fn of(&mut self, builtin: Builtin, value: &Number<V>) -> Expanded<Number<V>> {
        self.apply(&Head::Call(builtin), std::slice::from_ref(value))
    }

    pub(super) fn plus(&mut self, a: &Number<V>, b: &Number<V>) -> Expanded<Number<V>> {
        match (a, b) {
            (Number::Fraction(a), Number::Fraction(b)) => Ok(Number::Fraction(a + b)),
            _ if a.is_zero() => Ok(b.clone()),
            _ if b.is_zero() => Ok(a.clone()),
            _ => self.apply(&Head::Add, &[a.clone(), b.clone()]),
        }
    }

    pub(super) fn minus(&mut self, a: &Number<V>, b: &Number<V>) -> Expanded<Number<V>> {
        let opposite = self.times(b, &Number::integer(-1))?;
        self.plus(a, &opposite)
    }

    pub(super) fn times(&mut self, a: &Number<V>, b: &Number<V>) -> Expanded<Number<V>> {
        match (a, b) {
            (Number::Fraction(a), Number::Fraction(b)) => Ok(Number::Fraction(a * b)),
            _ if a.is_zero() || b.is_one() => Ok(a.clone()),
            _ if b.is_zero() || a.is_one() => Ok(b.clone()),
            _ => self.apply(&Head::Mul, &[a.clone(), b.clone()]),
        }
    }

    pub(super) fn raised(&mut self, base: &Number<V>, exponent: &Number<V>) -> Expanded<Number<V>> {
        match (base, exponent.as_integer()) {
            _ if base.is_one() => Ok(base.clone()),
            (Number::Fraction(base), Some(count)) if let Some(power) = base.power(count) => {
                Ok(Number::Fraction(power))
            }
            _ => self.apply(&Head::Pow, &[base.clone(), exponent.clone()]),
        }
    }

    pub(super) fn over(&mut self, a: &Number<V>, b: &Number<V>) -> Expanded<Number<V>> {
        let reciprocal = self.raised(b, &Number::integer(-1))?;
        self.times(a, &reciprocal)
    }

    pub(super) fn sign(&mut self, number: &Number<V>) -> Expanded<Ordering> {
        match number {
            Number::Fraction(fraction) => Ok(fraction.cmp(&Rational::ZERO)),
            Number::Other(value) => self.field.sign(value).ok_or(Obstacle::Unknown),
        }
    }

    pub(super) fn is_positive(&mut self, number: &Number<V>) -> bool {
        self.sign(number) == Ok(Ordering::Greater)
    }

    pub(super) fn is_nonzero(&mut self, number: &Number<V>) -> bool {
        match number {
            Number::Fraction(fraction) => !fraction.is_zero(),
            Number::Other(value) => self.field.is_nonzero(value),
        }
    }

    pub(super) fn is_real(&mut self, number: &Number<V>) -> bool {
        match number {
            Number::Fraction(_) => true,
            Number::Other(value) => self.field.is_real(value),
        }
    }

    /// The real and the imaginary part.
    pub(super) fn parts(&mut self, number: &Number<V>) -> Expanded<[Number<V>; 2]> {
        if self.is_real(number) {
            return Ok([number.clone(), Number::integer(0)]);
        }
        Ok([self.of(Builtin::Re, number)?, self.of(Builtin::Im, number)?])
    }
}
