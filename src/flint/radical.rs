//! Exact arithmetic on the numbers that are built from fractions, roots and roots of unity.
//!
//! An operation gives `None` where the minimal polynomial of its result might be large.

use std::mem::zeroed;

use flint3_sys as ffi;

use super::integer::Integer;
use crate::rational::Rational;

/// An operation factorises a polynomial of up to this degree, which takes about a millisecond.
const MOST_DEGREE: i64 = 64;
const MOST_HEIGHT_BITS: i64 = 1024;

/// Owns a `qqbar`.
pub struct Radical(pub(super) ffi::qqbar_struct);

impl Radical {
    pub(super) fn from(set: impl FnOnce(&mut ffi::qqbar_struct)) -> Radical {
        // SAFETY: the number is plain data, which this call initialises.
        let mut number = Radical(unsafe {
            let mut raw = zeroed();
            ffi::qqbar_init(&mut raw);
            raw
        });
        set(&mut number.0);
        number
    }

    pub fn rational(value: &Rational) -> Radical {
        let value = value.big();
        let [top, bottom] = [value.numer(), value.denom()].map(Integer::new);
        let fraction = ffi::fmpq {
            num: top.0,
            den: bottom.0,
        };
        // SAFETY: the fraction is in lowest terms, and its parts outlive the call.
        Radical::from(|result| unsafe { ffi::qqbar_set_fmpq(result, &fraction) })
    }

    /// `e^{iπ half_turns}`.
    pub fn root_of_unity(half_turns: &Rational) -> Option<Radical> {
        let (top, bottom) = half_turns.parts()?;
        (bottom <= MOST_DEGREE).then(|| {
            let top = top.rem_euclid(2 * bottom);
            // SAFETY: the denominator is small and positive.
            Radical::from(|result| unsafe { ffi::qqbar_exp_pi_i(result, top, bottom as u64) })
        })
    }

    pub fn is_zero(&self) -> bool {
        // SAFETY: the number is initialised.
        unsafe { ffi::qqbar_is_zero(&self.0) != 0 }
    }

    pub fn plus(&self, other: &Radical) -> Option<Radical> {
        // SAFETY: all three numbers are initialised.
        self.is_small_with(other)
            .then(|| Radical::from(|result| unsafe { ffi::qqbar_add(result, &self.0, &other.0) }))
    }

    pub fn times(&self, other: &Radical) -> Option<Radical> {
        // SAFETY: all three numbers are initialised.
        self.is_small_with(other)
            .then(|| Radical::from(|result| unsafe { ffi::qqbar_mul(result, &self.0, &other.0) }))
    }

    /// The principal power of a number that is not zero.
    pub fn power(&self, exponent: &Rational) -> Option<Radical> {
        let (top, bottom) = exponent.parts()?;
        let is_small = self.degree().saturating_mul(bottom) <= MOST_DEGREE
            && self.height().saturating_mul(top.saturating_abs()) <= MOST_HEIGHT_BITS;
        (is_small && !self.is_zero()).then(|| {
            // SAFETY: the order of the root is small and positive, and the base is not zero.
            let root = Radical::from(|result| unsafe {
                ffi::qqbar_root_ui(result, &self.0, bottom as u64)
            });
            Radical::from(|result| unsafe { ffi::qqbar_pow_si(result, &root.0, top) })
        })
    }

    fn is_small_with(&self, other: &Radical) -> bool {
        self.degree() * other.degree() <= MOST_DEGREE
            && self.height() + other.height() <= MOST_HEIGHT_BITS
    }

    fn degree(&self) -> i64 {
        // SAFETY: the number is initialised.
        unsafe { ffi::qqbar_degree(&self.0) }
    }

    fn height(&self) -> i64 {
        // SAFETY: the number is initialised.
        unsafe { ffi::qqbar_height_bits(&self.0) }
    }
}

impl Drop for Radical {
    fn drop(&mut self) {
        // SAFETY: the number is initialised and never used again.
        unsafe { ffi::qqbar_clear(&mut self.0) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn integer(value: i64) -> Radical {
        Radical::rational(&value.into())
    }

    #[test]
    fn a_root_and_a_root_of_unity_are_compared_exactly() {
        let [forward, back] =
            [1, -1].map(|top| Radical::root_of_unity(&Rational::new(top, 4)).unwrap());
        let twice_cosine = forward.plus(&back).unwrap();
        let differs_from_root = |radicand: i64| {
            let root = integer(radicand).power(&Rational::new(1, 2)).unwrap();
            !twice_cosine
                .plus(&root.times(&integer(-1)).unwrap())
                .unwrap()
                .is_zero()
        };
        assert!(!differs_from_root(2) && differs_from_root(3));
    }

    #[test]
    fn what_would_abort_or_run_for_ever_is_refused() {
        assert!(integer(0).power(&(-1).into()).is_none());
        assert!(integer(2).power(&Rational::new(1, 1000)).is_none());
        assert!(integer(2).power(&i64::MAX.into()).is_none());
        assert!(Radical::root_of_unity(&Rational::new(1, 1000)).is_none());
    }
}
