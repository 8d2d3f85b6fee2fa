//! The roots of polynomials, as exact numbers.
//!
//! An operation gives `None` where a minimal polynomial might be large.

use std::cmp::Ordering;
use std::mem::zeroed;

use flint3_sys as ffi;
use num_bigint::BigInt;

use super::integer::Integer;
use super::{Ball, Bits, Radical, RingElement};
use crate::rational::Rational;

/// Isolating the roots of a larger polynomial takes more than some milliseconds.
const MOST_DEGREE: i64 = 48;
const MOST_BITS: i64 = 1_024;

impl Radical {
    /// The distinct complex roots of a polynomial in this variable alone. Zero has none.
    pub fn roots(polynomial: &RingElement, variable: usize) -> Option<Vec<Radical>> {
        let degree = polynomial.degree_in(variable) as i64;
        if degree > MOST_DEGREE || polynomial.coefficient_bits() > MOST_BITS {
            return None;
        }
        // SAFETY: the polynomial and the vector are initialised before use and cleared once. The
        // vector has room for every root, and FLINT is not asked for those of a constant.
        unsafe {
            let mut dense = zeroed();
            ffi::fmpz_poly_init(&mut dense);
            let (sparse, context) = (&polynomial.raw, &polynomial.ring.context);
            let status =
                ffi::fmpz_mpoly_get_fmpz_poly(&mut dense, sparse, variable as i64, context);
            let mut roots: Vec<Radical> = Vec::new();
            if status != 0 && degree > 0 {
                let found = ffi::_qqbar_vec_init(degree);
                ffi::qqbar_roots_fmpz_poly(found, &dense, 0);
                let copy = |index| Radical::from(|root| ffi::qqbar_set(root, found.add(index)));
                roots.extend((0..degree as usize).map(copy));
                ffi::_qqbar_vec_clear(found, degree);
            }
            ffi::fmpz_poly_clear(&mut dense);
            roots.dedup_by(|root, last| ffi::qqbar_equal(&root.0, &last.0) != 0);
            (status != 0).then_some(roots)
        }
    }

    /// The value of a polynomial at these values of its first variables. No other may occur.
    pub fn value_of(polynomial: &RingElement, point: &[&Radical]) -> Option<Radical> {
        assert!(
            polynomial
                .main_variable()
                .is_none_or(|main| main < point.len())
        );
        let variables = polynomial.ring.variables;
        let mut status = 0;
        // SAFETY: the vector has an initialised number for each variable, and is cleared once.
        let value = Radical::from(|value| unsafe {
            let values = ffi::_qqbar_vec_init(variables as i64);
            for (index, number) in point.iter().take(variables).enumerate() {
                ffi::qqbar_set(values.add(index), &number.0);
            }
            let (raw, context) = (&polynomial.raw, &polynomial.ring.context);
            status =
                ffi::qqbar_evaluate_fmpz_mpoly(value, raw, values, MOST_DEGREE, MOST_BITS, context);
            ffi::_qqbar_vec_clear(values, variables as i64);
        });
        (status != 0).then_some(value)
    }

    /// The coefficients of the minimal polynomial, from the constant up.
    pub fn minimal_polynomial(&self) -> Vec<BigInt> {
        let coefficient = |power: i64| {
            let mut coefficient = Integer::zero();
            // SAFETY: both are initialised.
            unsafe { ffi::fmpz_poly_get_coeff_fmpz(&mut coefficient.0, &self.0.poly, power) };
            coefficient.to_big()
        };
        (0..self.0.poly.length).map(coefficient).collect()
    }

    pub fn to_rational(&self) -> Option<Rational> {
        let [constant, slope] = self.minimal_polynomial().try_into().ok()?;
        Some(num_rational::BigRational::new(-constant, slope).into())
    }

    pub fn ball(&self, bits: Bits) -> Ball {
        // SAFETY: both are initialised.
        Ball::from(|ball| unsafe { ffi::qqbar_get_acb(ball, &self.0, bits) })
    }

    /// The sign of a real number, and `None` for any other.
    pub fn sign(&self) -> Option<Ordering> {
        // SAFETY: the number is initialised.
        unsafe { (ffi::qqbar_is_real(&self.0) != 0).then(|| ffi::qqbar_sgn_re(&self.0).cmp(&0)) }
    }

    /// The order of the real parts.
    pub fn compare(&self, other: &Radical) -> Ordering {
        // SAFETY: both numbers are initialised.
        unsafe { ffi::qqbar_cmp_re(&self.0, &other.0) }.cmp(&0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::flint::Ring;

    fn polynomial<'a>(ring: &'a Ring, coefficients: &[i64]) -> RingElement<'a> {
        let terms = coefficients.iter().zip(0..);
        let terms = terms.map(|(coefficient, power)| ((*coefficient).into(), vec![power]));
        ring.element(&terms.collect()).unwrap()
    }

    #[test]
    fn roots_are_distinct_and_exact() {
        let ring = Ring::new(1).unwrap();
        // x² (x² - 2) (x² + 1)
        let sextic = polynomial(&ring, &[0, 0, -2, 0, -1, 0, 1]);
        let roots = Radical::roots(&sextic, 0).unwrap();
        assert_eq!(roots.len(), 5);
        assert_eq!(roots.iter().filter_map(Radical::sign).count(), 3);
        let fractions: Vec<_> = roots.iter().filter_map(Radical::to_rational).collect();
        assert_eq!(fractions, [Rational::ZERO]);
        let is_root = |root: &Radical| Radical::value_of(&sextic, &[root]).unwrap().is_zero();
        assert!(roots.iter().all(is_root));
    }

    #[test]
    fn constants_have_no_roots_and_high_degrees_are_refused() {
        let ring = Ring::new(1).unwrap();
        let count = |own: &[i64]| Radical::roots(&polynomial(&ring, own), 0).map(|all| all.len());
        assert_eq!(
            [count(&[]), count(&[3]), count(&[1; 100])],
            [Some(0), Some(0), None]
        );
    }
}
