//! FLINT's integers, as a way in and out and for their fast gcd.

use flint3_sys as ffi;
use num_bigint::{BigInt, BigUint, Sign};
use num_rational::BigRational;

/// Owns an `fmpz`.
pub(super) struct Integer(pub(super) ffi::fmpz);

impl Integer {
    pub(super) fn zero() -> Integer {
        Integer(0)
    }

    pub(super) fn new(value: &BigInt) -> Integer {
        let mut integer = Integer::zero();
        let (sign, limbs) = value.to_u64_digits();
        if !limbs.is_empty() {
            // SAFETY: `limbs` holds that many words, and at least one.
            unsafe { ffi::fmpz_set_ui_array(&mut integer.0, limbs.as_ptr(), limbs.len() as i64) };
        }
        if sign == Sign::Minus {
            let pointer = &raw mut integer.0;
            // SAFETY: FLINT allows its output to alias its input.
            unsafe { ffi::fmpz_neg(pointer, pointer) };
        }
        integer
    }

    pub(super) fn to_big(&self) -> BigInt {
        let mut magnitude = Integer::zero();
        // SAFETY: both integers are initialised, and `limbs` is longer than the magnitude.
        unsafe {
            ffi::fmpz_abs(&mut magnitude.0, &self.0);
            let mut limbs = vec![0_u64; ffi::fmpz_size(&magnitude.0) as usize + 1];
            ffi::fmpz_get_ui_array(limbs.as_mut_ptr(), limbs.len() as i64, &magnitude.0);
            let halves = limbs
                .iter()
                .flat_map(|limb| [*limb as u32, (limb >> 32) as u32])
                .collect();
            let sign = if ffi::fmpz_sgn(&self.0) < 0 {
                Sign::Minus
            } else {
                Sign::Plus
            };
            BigInt::from_biguint(sign, BigUint::new(halves))
        }
    }
}

/// The fraction in lowest terms. The denominator must be positive.
pub fn lowest_terms(numerator: &BigInt, denominator: &BigInt) -> BigRational {
    let [mut top, mut bottom] = [numerator, denominator].map(Integer::new);
    // SAFETY: both integers are initialised and distinct.
    unsafe { ffi::_fmpq_canonicalise(&mut top.0, &mut bottom.0) };
    BigRational::new_raw(top.to_big(), bottom.to_big())
}

pub fn is_prime(number: i64) -> bool {
    // SAFETY: FLINT takes any machine word.
    u64::try_from(number).is_ok_and(|number| unsafe { ffi::n_is_prime(number) } != 0)
}

impl Drop for Integer {
    fn drop(&mut self) {
        // SAFETY: the integer is initialised and never used again.
        unsafe { ffi::fmpz_clear(&mut self.0) }
    }
}
