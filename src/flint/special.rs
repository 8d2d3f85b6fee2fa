//! Elementary and special functions of balls, on their principal branches.
//!
//! Each `unsafe` block here passes initialised balls to Arb. Arguments for which Arb would work without bound
//! give a ball that is not finite.

use flint3_sys as ffi;

use num_rational::BigRational;

use super::ball::{Ball, Bits};
use super::integer::Integer;
use crate::rational::Rational;

/// The largest order of a Bessel or polygamma function, and imaginary part for zeta, in bits.
const LARGEST_PARAMETER: Bits = 11;
/// The largest argument of those with an order, in bits: their work grows with its length.
const LARGEST_ARGUMENT: Bits = 1 << 20;

macro_rules! unary {
    ($($method:ident => $function:ident),* $(,)?) => {$(
        pub fn $method(&self, bits: Bits) -> Ball {
            Ball::from(|result| unsafe { ffi::$function(result, &self.0, bits) })
        }
    )*};
}

macro_rules! with_order {
    ($($method:ident => $function:ident),* $(,)?) => {$(
        /// The function of this order at `argument`.
        pub fn $method(&self, argument: &Ball, bits: Bits) -> Ball {
            if self.size() > LARGEST_PARAMETER || argument.size() > LARGEST_ARGUMENT {
                return Ball::unknown();
            }
            Ball::from(|result| unsafe { ffi::$function(result, &self.0, &argument.0, bits) })
        }
    )*};
}

impl Ball {
    unary! {
        exp => acb_exp, ln => acb_log, sqrt => acb_sqrt, sin => acb_sin, cos => acb_cos, asin => acb_asin,
        atan => acb_atan, gamma => acb_gamma, reciprocal_gamma => acb_rgamma, erf => acb_hypgeom_erf,
    }

    with_order! {
        bessel_j => acb_hypgeom_bessel_j, bessel_y => acb_hypgeom_bessel_y, bessel_i => acb_hypgeom_bessel_i,
        bessel_k => acb_hypgeom_bessel_k, polygamma => acb_polygamma,
    }

    pub fn zeta(&self, bits: Bits) -> Ball {
        if self.size() > 2 * LARGEST_PARAMETER || self.imaginary().size() > LARGEST_PARAMETER {
            return Ball::unknown();
        }
        Ball::from(|result| unsafe { ffi::acb_zeta(result, &self.0, bits) })
    }

    pub fn argument(&self, bits: Bits) -> Ball {
        Ball::from(|result| unsafe { ffi::acb_arg(&mut result.real, &self.0, bits) })
    }

    /// The floor of the real part.
    pub fn floor(&self, bits: Bits) -> Ball {
        Ball::from(|result| unsafe { ffi::arb_floor(&mut result.real, &self.0.real, bits) })
    }

    /// The larger real part.
    pub fn max(&self, other: &Ball, bits: Bits) -> Ball {
        Ball::from(|result| unsafe {
            ffi::arb_max(&mut result.real, &self.0.real, &other.0.real, bits)
        })
    }
}

/// A node of the Gauss–Legendre rule with `count` nodes on [-1, 1], and its weight.
pub fn legendre_node(count: u64, index: u64, bits: Bits) -> (Ball, Ball) {
    assert!(index < count, "Arb aborts on a node that does not exist");
    let (mut node, mut weight) = (Ball::zero(), Ball::zero());
    unsafe {
        ffi::arb_hypgeom_legendre_p_ui_root(
            &mut node.0.real,
            &mut weight.0.real,
            count,
            index,
            bits,
        )
    };
    (node, weight)
}

/// A Bernoulli number, with `B₁ = -1/2`.
pub fn bernoulli(index: u8) -> Rational {
    let (mut numerator, mut denominator) = (Integer::zero(), Integer::zero());
    unsafe { ffi::_bernoulli_fmpq_ui(&mut numerator.0, &mut denominator.0, index.into()) };
    BigRational::new(numerator.to_big(), denominator.to_big()).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    const BITS: Bits = 128;

    #[test]
    fn values_are_enclosed() {
        let root_of_pi = Ball::float(0.5).gamma(BITS);
        let error = root_of_pi.pow_integer(2, BITS).sub(&Ball::pi(BITS), BITS);
        assert!(error.contains_zero() && error.size() < -120);
        assert_eq!(bernoulli(12), Rational::new(-691, 2730));
    }

    #[test]
    fn poles_have_no_finite_value() {
        assert!(!Ball::integer(-3).gamma(BITS).is_finite());
        assert!(Ball::integer(-3).reciprocal_gamma(BITS).is_zero());
        assert!(!Ball::zero().ln(BITS).is_finite());
        assert!(!Ball::integer(1).zeta(BITS).is_finite());
    }

    #[test]
    fn arguments_that_would_take_for_ever_are_refused() {
        let vast = Ball::float(1e15);
        assert!(!vast.bessel_j(&vast, BITS).is_finite());
        assert!(!vast.polygamma(&Ball::integer(1), BITS).is_finite());
        assert!(
            !Ball::complex(&Ball::float(0.5), &vast)
                .zeta(BITS)
                .is_finite()
        );
    }
}
