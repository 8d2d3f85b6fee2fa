//! Complex balls. Every result encloses the true value; where there is none, the ball is not finite.
//!
//! Each `unsafe` block here passes initialised balls to an Arb function that accepts any ball.

use std::cmp::Ordering;
use std::ffi::CStr;

use flint3_sys as ffi;
use num_rational::BigRational;

use super::integer::Integer;
use crate::rational::Rational;

/// A working precision.
pub type Bits = i64;

/// Stands for the size of zero, and for the accuracy of an exact ball.
const EXTREME: Bits = 1 << 60;
/// A float holds every integer of up to this size.
const LARGEST_INTEGER: Bits = 51;
/// A binary fraction with a larger exponent is not written out.
const LARGEST_FRACTION: Bits = 1 << 12;
/// The precision of a radius.
const RADIUS_BITS: Bits = 30;

pub struct Ball(pub(super) ffi::acb_struct);

// SAFETY: a ball owns its limbs, and Arb only reads its inputs.
unsafe impl Send for Ball {}
// SAFETY: as above.
unsafe impl Sync for Ball {}

macro_rules! binary {
    ($($method:ident => $function:ident),* $(,)?) => {$(
        pub fn $method(&self, other: &Ball, bits: Bits) -> Ball {
            Ball::from(|result| unsafe { ffi::$function(result, &self.0, &other.0, bits) })
        }
    )*};
}

macro_rules! predicates {
    ($($method:ident => $function:ident),* $(,)?) => {$(
        pub fn $method(&self) -> bool {
            unsafe { ffi::$function(&self.0) != 0 }
        }
    )*};
}

impl Ball {
    pub fn zero() -> Ball {
        // SAFETY: Arb represents zero by zero bytes.
        Ball(unsafe { std::mem::zeroed() })
    }

    pub(super) fn from(fill: impl FnOnce(&mut ffi::acb_struct)) -> Ball {
        let mut ball = Ball::zero();
        fill(&mut ball.0);
        ball
    }

    /// The ball that holds every value.
    pub fn unknown() -> Ball {
        Ball::from(|result| unsafe { ffi::acb_indeterminate(result) })
    }

    /// From the real parts of two balls.
    pub fn complex(real: &Ball, imaginary: &Ball) -> Ball {
        Ball::from(|result| unsafe {
            ffi::acb_set_arb_arb(result, &real.0.real, &imaginary.0.real)
        })
    }

    pub fn integer(value: i64) -> Ball {
        Ball::from(|result| unsafe { ffi::acb_set_si(result, value) })
    }

    pub fn float(value: f64) -> Ball {
        Ball::from(|result| unsafe { ffi::acb_set_d(result, value) })
    }

    pub fn rational(value: &Rational, bits: Bits) -> Ball {
        let whole = |value| {
            Ball::from(|result| unsafe { ffi::acb_set_fmpz(result, &Integer::new(value).0) })
        };
        match value {
            Rational::Small(small) if small.is_integer() => Ball::integer(*small.numer()),
            Rational::Small(small) => {
                Ball::integer(*small.numer()).div(&Ball::integer(*small.denom()), bits)
            }
            Rational::Big(big) if big.is_integer() => whole(big.numer()),
            Rational::Big(big) => whole(big.numer()).div(&whole(big.denom()), bits),
        }
    }

    pub fn pi(bits: Bits) -> Ball {
        Ball::from(|result| unsafe { ffi::acb_const_pi(result, bits) })
    }

    pub fn imaginary_unit() -> Ball {
        Ball::from(|result| unsafe { ffi::acb_onei(result) })
    }

    binary!(add => acb_add, sub => acb_sub, mul => acb_mul, div => acb_div, pow => acb_pow, union => acb_union);

    predicates! {
        is_finite => acb_is_finite, is_real => acb_is_real, is_zero => acb_is_zero, is_integer => acb_is_int,
        is_exact => acb_is_exact, contains_zero => acb_contains_zero, contains_integer => acb_contains_int,
    }

    pub fn neg(&self) -> Ball {
        Ball::from(|result| unsafe { ffi::acb_neg(result, &self.0) })
    }

    pub fn pow_integer(&self, exponent: i64, bits: Bits) -> Ball {
        Ball::from(|result| unsafe { ffi::acb_pow_si(result, &self.0, exponent, bits) })
    }

    /// This ball times two to the given power.
    pub fn shifted(&self, exponent: Bits) -> Ball {
        Ball::from(|result| unsafe { ffi::acb_mul_2exp_si(result, &self.0, exponent) })
    }

    pub fn middle(&self) -> Ball {
        Ball::from(|result| unsafe { ffi::acb_get_mid(result, &self.0) })
    }

    pub fn real(&self) -> Ball {
        Ball::from(|result| unsafe { ffi::arb_set(&mut result.real, &self.0.real) })
    }

    pub fn imaginary(&self) -> Ball {
        Ball::from(|result| unsafe { ffi::arb_set(&mut result.real, &self.0.imag) })
    }

    pub fn conjugate(&self) -> Ball {
        Ball::from(|result| unsafe { ffi::acb_conj(result, &self.0) })
    }

    pub fn abs(&self, bits: Bits) -> Ball {
        Ball::from(|result| unsafe { ffi::acb_abs(&mut result.real, &self.0, bits) })
    }

    /// This ball with the largest modulus in `error` added to its radius. A real ball stays real.
    pub fn widened(mut self, error: &Ball) -> Ball {
        let error = error.abs(RADIUS_BITS);
        if !self.is_real() {
            unsafe { ffi::arb_add_error(&mut self.0.imag, &error.0.real) };
        }
        unsafe { ffi::arb_add_error(&mut self.0.real, &error.0.real) };
        self
    }

    /// The sign of the real part, when it is certain.
    pub fn sign(&self) -> Option<Ordering> {
        let real = &self.0.real;
        if unsafe { ffi::arb_is_positive(real) } != 0 {
            Some(Ordering::Greater)
        } else if unsafe { ffi::arb_is_negative(real) } != 0 {
            Some(Ordering::Less)
        } else {
            (unsafe { ffi::arb_is_zero(real) } != 0).then_some(Ordering::Equal)
        }
    }

    /// The sign, when it is certain and the ball is real.
    pub fn real_sign(&self) -> Option<Ordering> {
        if self.is_real() { self.sign() } else { None }
    }

    /// The middle of the real part.
    pub fn to_f64(&self) -> f64 {
        unsafe { ffi::arf_get_d(&self.0.real.mid, ffi::arf_rnd_t_ARF_RND_NEAR) }
    }

    /// The value, if it is exactly a machine integer.
    pub fn to_integer(&self) -> Option<i64> {
        self.is_integer().then(|| self.nearest_integer())?
    }

    /// The machine integer that is nearest to the middle of the real part.
    pub fn nearest_integer(&self) -> Option<i64> {
        (self.size() <= LARGEST_INTEGER).then(|| self.to_f64().round() as i64)
    }

    /// The value, if the ball is one real point of moderate size.
    pub fn to_rational(&self) -> Option<Rational> {
        if let Some(integer) = self.to_integer() {
            return Some(integer.into());
        }
        let is_point = self.is_finite() && self.is_exact() && self.is_real();
        if !is_point || self.size().abs() > LARGEST_FRACTION {
            return None;
        }
        let (mut mantissa, mut exponent) = (Integer::zero(), Integer::zero());
        unsafe { ffi::arf_get_fmpz_2exp(&mut mantissa.0, &mut exponent.0, &self.0.real.mid) };
        let scale = Rational::from(2).power(exponent.to_big().try_into().ok()?)?;
        Some(&Rational::from(BigRational::from(mantissa.to_big())) * &scale)
    }

    /// Roughly the base-2 logarithm of the largest modulus in the ball.
    pub fn size(&self) -> Bits {
        let middle = |part: &ffi::arb_struct| unsafe { ffi::arf_abs_bound_lt_2exp_si(&part.mid) };
        middle(&self.0.real)
            .max(middle(&self.0.imag))
            .clamp(-EXTREME, EXTREME)
            .max(self.error_size())
    }

    /// The base-2 logarithm of the modulus, or minus infinity if that may be zero.
    pub fn log_modulus(&self) -> f64 {
        if self.contains_zero() {
            return f64::NEG_INFINITY;
        }
        let size = self.size();
        size as f64 + self.shifted(-size).abs(RADIUS_BITS).to_f64().log2()
    }

    /// Roughly the base-2 logarithm of the radius.
    pub fn error_size(&self) -> Bits {
        let radius = |radius: &ffi::mag_struct| match radius.man {
            0 if radius.exp == 0 => -EXTREME,
            0 => EXTREME,
            _ if unsafe { ffi::fmpz_fits_si(&radius.exp) } != 0 => unsafe {
                ffi::fmpz_get_si(&radius.exp)
            },
            _ => EXTREME * Bits::from(unsafe { ffi::fmpz_sgn(&radius.exp) }),
        };
        radius(&self.0.real.rad)
            .max(radius(&self.0.imag.rad))
            .clamp(-EXTREME, EXTREME)
    }

    /// How many leading bits are certain.
    pub fn accuracy(&self) -> Bits {
        unsafe { ffi::acb_rel_accuracy_bits(&self.0) }.clamp(-EXTREME, EXTREME)
    }

    /// The middle of the real part in decimal, to that many significant digits, unless its exponent
    /// is itself too long to write.
    pub fn to_decimal(&self, digits: u32) -> Option<String> {
        const WITHOUT_RADIUS: u64 = 2;
        if self.size().abs() >= EXTREME && !self.is_zero() {
            return None;
        }
        // SAFETY: FLINT returns a terminated string, which is copied and then freed by FLINT.
        unsafe {
            let pointer =
                ffi::arb_get_str(&self.middle().0.real, digits.max(1).into(), WITHOUT_RADIUS);
            let text = CStr::from_ptr(pointer).to_string_lossy().into_owned();
            ffi::flint_free(pointer.cast());
            Some(text)
        }
    }
}

impl Clone for Ball {
    fn clone(&self) -> Ball {
        Ball::from(|result| unsafe { ffi::acb_set(result, &self.0) })
    }
}

impl Drop for Ball {
    fn drop(&mut self) {
        unsafe { ffi::acb_clear(&mut self.0) }
    }
}

impl std::fmt::Debug for Ball {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let [real, imaginary] = [self.real(), self.imaginary()].map(|part| part.to_decimal(20));
        let radius = self.error_size();
        write!(formatter, "{real:?} + {imaginary:?}i ± 2^{radius}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BITS: Bits = 128;

    #[test]
    fn a_fraction_is_enclosed_and_a_binary_one_comes_back() {
        let third = Ball::rational(&Rational::new(1, 3), BITS);
        assert!(third.mul(&Ball::integer(3), BITS).contains_integer());
        assert_eq!(third.to_rational(), None);
        for fraction in [Rational::new(-5, 64), Rational::from(3).power(70).unwrap()] {
            assert_eq!(
                Ball::rational(&fraction, BITS).to_rational(),
                Some(fraction)
            );
        }
    }

    #[test]
    fn a_sign_is_given_only_when_it_is_certain() {
        let blurred = |error| Ball::integer(1).widened(&Ball::float(error));
        assert_eq!(blurred(0.5).sign(), Some(Ordering::Greater));
        assert_eq!(blurred(1.5).sign(), None);
        assert_eq!(Ball::zero().sign(), Some(Ordering::Equal));
        assert_eq!(Ball::imaginary_unit().real_sign(), None);
    }

    #[test]
    fn division_by_zero_gives_no_value_and_no_abort() {
        let quotient = Ball::integer(1).div(&Ball::zero(), BITS);
        assert!(!quotient.is_finite());
        assert_eq!(
            (quotient.to_integer(), quotient.nearest_integer()),
            (None, None)
        );
        assert_eq!(quotient.to_rational(), None);
    }

    #[test]
    fn sizes_saturate() {
        let tower = Ball::float(1e40).exp(256);
        assert_eq!(tower.size(), EXTREME);
        assert_eq!(tower.pow_integer(-1, BITS).size(), -EXTREME);
        assert_eq!(tower.to_decimal(5), None);
        assert_eq!(Ball::integer(8).log_modulus(), 3.0);
    }
}
