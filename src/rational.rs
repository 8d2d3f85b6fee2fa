//! Exact fractions. Nearly all are small, and those stay off the heap.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::{Add, Mul, Neg, Sub};
use std::sync::Arc;

use num_bigint::BigInt;
use num_rational::{BigRational, Rational64};
use num_traits::{CheckedAdd, CheckedMul, Signed, ToPrimitive};

use crate::flint::lowest_terms;

/// The size, in bits, past which a power is left unevaluated.
pub const MOST_BITS: u64 = 1 << 16;

/// A fraction in lowest terms. Each value has one representation, so equality and hashing are structural.
#[derive(Clone, Debug, Eq)]
pub enum Rational {
    Small(Rational64),
    Big(Arc<BigRational>),
}

impl Rational {
    pub const ZERO: Rational = Rational::Small(Rational64::ZERO);
    pub const ONE: Rational = Rational::Small(Rational64::ONE);

    pub fn new(numerator: i64, denominator: i64) -> Rational {
        Rational::Small(Rational64::new(numerator, denominator))
    }

    /// Reads digits with at most one point among them.
    pub fn from_decimal(digits: &str) -> Option<Rational> {
        if let Ok(integer) = digits.parse::<i64>() {
            return Some(integer.into());
        }
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        let numerator: BigInt = format!("{whole}{fraction}").parse().ok()?;
        Some(lowest_terms(&numerator, &BigInt::from(10).pow(fraction.len() as u32)).into())
    }

    /// The simplest fraction within a relative 10⁻¹³ of `value`, if its denominator is at most `largest`.
    pub fn near(value: f64, largest: i64) -> Option<Rational> {
        let (mut previous, mut current, mut rest) = ((0_i64, 1_i64), (1_i64, 0_i64), value);
        while rest.abs() < 1e12 {
            let whole = rest.floor();
            let next = |now: i64, before: i64| (whole as i64).checked_mul(now)?.checked_add(before);
            (previous, current) = (
                current,
                (next(current.0, previous.0)?, next(current.1, previous.1)?),
            );
            if current.1 > largest {
                return None;
            }
            if (current.0 as f64 / current.1 as f64 - value).abs() <= 1e-13 * value.abs() {
                return Some(Rational::new(current.0, current.1));
            }
            rest = 1.0 / (rest - whole);
        }
        None
    }

    pub fn big(&self) -> Cow<'_, BigRational> {
        match self {
            Rational::Small(small) => Cow::Owned(BigRational::new_raw(
                (*small.numer()).into(),
                (*small.denom()).into(),
            )),
            Rational::Big(big) => Cow::Borrowed(big),
        }
    }

    pub fn is_zero(&self) -> bool {
        matches!(self, Rational::Small(small) if *small.numer() == 0)
    }

    pub fn is_one(&self) -> bool {
        self.to_integer() == Some(1)
    }

    pub fn is_negative(&self) -> bool {
        match self {
            Rational::Small(small) => *small.numer() < 0,
            Rational::Big(big) => big.is_negative(),
        }
    }

    pub fn is_positive(&self) -> bool {
        !self.is_zero() && !self.is_negative()
    }

    pub fn is_integer(&self) -> bool {
        match self {
            Rational::Small(small) => small.is_integer(),
            Rational::Big(big) => big.is_integer(),
        }
    }

    /// The numerator and the denominator, when both are small.
    pub fn parts(&self) -> Option<(i64, i64)> {
        match self {
            Rational::Small(small) => Some((*small.numer(), *small.denom())),
            Rational::Big(_) => None,
        }
    }

    pub fn to_integer(&self) -> Option<i64> {
        self.parts()
            .filter(|(_, denominator)| *denominator == 1)
            .map(|(numerator, _)| numerator)
    }

    pub fn to_f64(&self) -> f64 {
        match self {
            Rational::Small(small) => *small.numer() as f64 / *small.denom() as f64,
            Rational::Big(big) => big.to_f64().unwrap_or(f64::NAN),
        }
    }

    pub fn denominator(&self) -> Rational {
        match self {
            Rational::Small(small) => (*small.denom()).into(),
            Rational::Big(big) => BigRational::from(big.denom().clone()).into(),
        }
    }

    pub fn floor(&self) -> Rational {
        match self {
            Rational::Small(small) => small.numer().div_euclid(*small.denom()).into(),
            Rational::Big(big) => big.floor().into(),
        }
    }

    pub fn abs(&self) -> Rational {
        if self.is_negative() {
            -self
        } else {
            self.clone()
        }
    }

    pub fn bits(&self) -> u64 {
        match self {
            Rational::Small(small) => {
                u64::from((small.numer().unsigned_abs() | *small.denom() as u64).ilog2()) + 1
            }
            Rational::Big(big) => big.numer().bits().max(big.denom().bits()),
        }
    }

    pub fn reciprocal(&self) -> Option<Rational> {
        match self {
            _ if self.is_zero() => None,
            Rational::Small(small) => Some(Rational::Small(small.recip())),
            Rational::Big(big) => Some(big.recip().into()),
        }
    }

    pub fn over(&self, divisor: &Rational) -> Option<Rational> {
        Some(self * &divisor.reciprocal()?)
    }

    /// `None` for a negative power of zero, and past [`MOST_BITS`].
    pub fn power(&self, exponent: i64) -> Option<Rational> {
        let base = if exponent < 0 {
            self.reciprocal()?
        } else {
            self.clone()
        };
        let count = exponent.unsigned_abs();
        match (&base, base.bits().saturating_mul(count)) {
            (Rational::Small(small), 0..63) => Some(Rational::Small(small.pow(count as i32))),
            _ if base.bits() == 1 => Some(if count.is_multiple_of(2) {
                base.abs()
            } else {
                base
            }),
            (_, 0..=MOST_BITS) => Some(base.big().pow(count as i32).into()),
            _ => None,
        }
    }

    fn small(value: Option<Rational64>) -> Option<Rational> {
        value
            .filter(|value| *value.numer() != i64::MIN)
            .map(Rational::Small)
    }
}

impl From<i64> for Rational {
    fn from(integer: i64) -> Rational {
        Rational::Small(Rational64::from_integer(integer))
    }
}

impl From<BigRational> for Rational {
    fn from(big: BigRational) -> Rational {
        let small = big
            .numer()
            .to_i64()
            .zip(big.denom().to_i64())
            .map(|(top, bottom)| Rational64::new_raw(top, bottom));
        Rational::small(small).unwrap_or_else(|| Rational::Big(Arc::new(big)))
    }
}

macro_rules! arithmetic {
    ($trait:ident, $method:ident, $checked:ident, $long:ident) => {
        impl $trait for &Rational {
            type Output = Rational;

            fn $method(self, other: &Rational) -> Rational {
                let small = match (self, other) {
                    (Rational::Small(a), Rational::Small(b))
                        if a.is_integer() && b.is_integer() =>
                    {
                        i64::$checked(*a.numer(), *b.numer()).map(Rational64::from_integer)
                    }
                    (Rational::Small(a), Rational::Small(b)) => a.$checked(b),
                    _ => None,
                };
                Rational::small(small).unwrap_or_else(|| match (self.big(), other.big()) {
                    // Reducing a long whole number by 1 would cost more than the operation.
                    (a, b) if a.is_integer() && b.is_integer() => {
                        BigRational::from(a.numer().$method(b.numer())).into()
                    }
                    (a, b) => $long(&a, &b).into(),
                })
            }
        }
    };
}
arithmetic!(Add, add, checked_add, long_sum);
arithmetic!(Mul, mul, checked_mul, long_product);

fn long_sum(a: &BigRational, b: &BigRational) -> BigRational {
    lowest_terms(
        &(a.numer() * b.denom() + b.numer() * a.denom()),
        &(a.denom() * b.denom()),
    )
}

fn long_product(a: &BigRational, b: &BigRational) -> BigRational {
    lowest_terms(&(a.numer() * b.numer()), &(a.denom() * b.denom()))
}

impl Sub for &Rational {
    type Output = Rational;

    fn sub(self, other: &Rational) -> Rational {
        self + &-other
    }
}

impl Neg for &Rational {
    type Output = Rational;

    fn neg(self) -> Rational {
        match self {
            Rational::Small(small) => Rational::Small(-small),
            Rational::Big(big) => Rational::Big(Arc::new(-big.as_ref())),
        }
    }
}

// `num_rational` compares and hashes by continued fractions, since its fractions need not be reduced.
impl PartialEq for Rational {
    fn eq(&self, other: &Rational) -> bool {
        match (self, other) {
            (Rational::Small(a), Rational::Small(b)) => a.into_raw() == b.into_raw(),
            (Rational::Big(a), Rational::Big(b)) => {
                a.numer() == b.numer() && a.denom() == b.denom()
            }
            _ => false,
        }
    }
}

impl Hash for Rational {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Rational::Small(small) => small.into_raw().hash(state),
            Rational::Big(big) => (big.numer(), big.denom()).hash(state),
        }
    }
}

impl Ord for Rational {
    fn cmp(&self, other: &Rational) -> Ordering {
        match (self, other) {
            (Rational::Small(a), Rational::Small(b)) => a.cmp(b),
            _ => {
                let (a, b) = (self.big(), other.big());
                (a.numer() * b.denom()).cmp(&(b.numer() * a.denom()))
            }
        }
    }
}

impl PartialOrd for Rational {
    fn partial_cmp(&self, other: &Rational) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Rational {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.big().fmt(formatter)
    }
}
