//! Eliminating variables from polynomials: resultants and Gröbner bases.
//!
//! All results are exact. An operation gives `None` where its result or its time could be vast.

use std::mem::zeroed;

use flint3_sys as ffi;

use super::{IntegerPolynomial, Ring, RingElement};

/// The most terms that a resultant may be able to have, and the most bits of its coefficients.
const MOST_RESULTANT_TERMS: u64 = 2_000;
const MOST_RESULTANT_BITS: i64 = 2_048;
/// Buchberger's algorithm starts only below this degree, and stops at these sizes of its basis.
const HIGHEST_GENERATOR_DEGREE: u64 = 13;
const MOST_BASIS_LENGTH: i64 = 40;
const MOST_BASIS_TERMS: i64 = 80;
const MOST_BASIS_BITS: i64 = 256;

impl<'a> RingElement<'a> {
    /// The degree in one variable, which is 0 for zero too.
    pub fn degree_in(&self, variable: usize) -> u64 {
        assert!(variable < self.ring.variables);
        // SAFETY: the variable is one of the ring's, and each exponent fits a word.
        let degree =
            unsafe { ffi::fmpz_mpoly_degree_si(&self.raw, variable as i64, &self.ring.context) };
        degree.max(0) as u64
    }

    /// The last variable that occurs.
    pub fn main_variable(&self) -> Option<usize> {
        (0..self.ring.variables).rfind(|variable| self.degree_in(*variable) > 0)
    }

    pub fn coefficient_bits(&self) -> i64 {
        // SAFETY: the polynomial is initialised.
        unsafe { ffi::fmpz_mpoly_max_bits(&self.raw) }.abs()
    }

    pub fn plus(&self, other: &RingElement) -> RingElement<'a> {
        assert!(std::ptr::eq(self.ring, other.ring));
        let mut sum = self.ring.zero();
        // SAFETY: all three polynomials are initialised under one context.
        unsafe { ffi::fmpz_mpoly_add(&mut sum.raw, &self.raw, &other.raw, &self.ring.context) };
        sum
    }

    /// The coefficients of the powers of a variable, from the highest down.
    pub fn coefficients_in(&self, variable: usize) -> Vec<RingElement<'a>> {
        let of_power = |power: u64| {
            let mut coefficient = self.ring.zero();
            // SAFETY: one variable of the ring is named, with one exponent.
            unsafe {
                ffi::fmpz_mpoly_get_coeff_vars_ui(
                    &mut coefficient.raw,
                    &self.raw,
                    &(variable as i64),
                    &power,
                    1,
                    &self.ring.context,
                );
            }
            coefficient
        };
        (0..=self.degree_in(variable)).rev().map(of_power).collect()
    }

    pub fn derivative(&self, variable: usize) -> RingElement<'a> {
        assert!(variable < self.ring.variables);
        let mut derivative = self.ring.zero();
        // SAFETY: the variable is one of the ring's.
        unsafe {
            let context = &self.ring.context;
            ffi::fmpz_mpoly_derivative(&mut derivative.raw, &self.raw, variable as i64, context);
        }
        derivative
    }

    /// A polynomial in the other variables that vanishes wherever these two have a common root.
    pub fn resultant(&self, other: &RingElement, variable: usize) -> Option<RingElement<'a>> {
        assert!(std::ptr::eq(self.ring, other.ring));
        let (own, others) = (self.degree_in(variable), other.degree_in(variable));
        let powers = |rest: usize| self.degree_in(rest) * others + other.degree_in(rest) * own + 1;
        let rest = (0..self.ring.variables).filter(|rest| *rest != variable);
        let terms = rest.map(powers).fold(1, u64::saturating_mul);
        let bits = (self.coefficient_bits() + 1) * others as i64
            + (other.coefficient_bits() + 1) * own as i64;
        if terms > MOST_RESULTANT_TERMS || bits > MOST_RESULTANT_BITS {
            return None;
        }
        let mut resultant = self.ring.zero();
        // SAFETY: all three polynomials are initialised under one context, which has the variable.
        let status = unsafe {
            ffi::fmpz_mpoly_resultant(
                &mut resultant.raw,
                &self.raw,
                &other.raw,
                variable as i64,
                &self.ring.context,
            )
        };
        (status != 0).then_some(resultant)
    }
}

/// Polynomials that generate the same ideal: a Gröbner basis, unless that grows too large.
pub fn ideal_basis(generators: &[IntegerPolynomial]) -> Option<Vec<IntegerPolynomial>> {
    let mut terms = generators.iter().flatten();
    let variables = terms.clone().next()?.1.len();
    if terms.any(|(_, exponents)| exponents.iter().sum::<u64>() > HIGHEST_GENERATOR_DEGREE) {
        return None;
    }
    let mut ring = Ring::new(variables)?;
    // SAFETY: the ring has no element yet. Under this order no reduction raises the degree.
    unsafe {
        ffi::fmpz_mpoly_ctx_clear(&mut ring.context);
        let order = ffi::ordering_t_ORD_DEGREVLEX;
        ffi::fmpz_mpoly_ctx_init(&mut ring.context, variables as i64, order);
    }
    let generators = generators.iter().map(|terms| ring.element(terms));
    let mut generators = generators.collect::<Option<Vec<_>>>()?;
    generators.retain(|generator| generator.term_count() > 0);
    let context = &ring.context;
    // SAFETY: both vectors are initialised before use and cleared once, no generator is zero, and
    // indices stay below the length.
    unsafe {
        let [mut given, mut basis] = [zeroed::<ffi::fmpz_mpoly_vec_struct>(), zeroed()];
        ffi::fmpz_mpoly_vec_init(&mut given, 0, context);
        ffi::fmpz_mpoly_vec_init(&mut basis, 0, context);
        for generator in &generators {
            ffi::fmpz_mpoly_vec_append(&mut given, &generator.raw, context);
        }
        ffi::fmpz_mpoly_buchberger_naive_with_limits(
            &mut basis,
            &given,
            MOST_BASIS_LENGTH,
            MOST_BASIS_TERMS,
            MOST_BASIS_BITS,
            context,
        );
        let read = |index: usize| {
            let mut element = ring.zero();
            ffi::fmpz_mpoly_set(&mut element.raw, basis.p.add(index), context);
            element.terms()
        };
        let elements = (0..basis.length as usize).map(read).collect();
        ffi::fmpz_mpoly_vec_clear(&mut given, context);
        ffi::fmpz_mpoly_vec_clear(&mut basis, context);
        Some(elements)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn terms(list: &[(i64, [u64; 2])]) -> IntegerPolynomial {
        let term = |(coefficient, exponents): &(i64, [u64; 2])| {
            ((*coefficient).into(), exponents.to_vec())
        };
        list.iter().map(term).collect()
    }

    const CIRCLE: [(i64, [u64; 2]); 3] = [(1, [2, 0]), (1, [0, 2]), (-1, [0, 0])];
    const DIAGONAL: [(i64, [u64; 2]); 2] = [(-1, [1, 0]), (1, [0, 1])];

    #[test]
    fn a_resultant_vanishes_where_two_curves_meet() {
        let ring = Ring::new(2).unwrap();
        let [circle, line] = [&CIRCLE[..], &DIAGONAL].map(|own| ring.element(&terms(own)).unwrap());
        let meeting = circle.resultant(&line, 1).unwrap();
        assert_eq!(meeting.terms(), terms(&[(2, [2, 0]), (-1, [0, 0])]));
        assert_eq!(meeting.main_variable(), Some(0));
    }

    #[test]
    fn a_basis_has_a_constant_only_if_there_is_no_common_zero() {
        let has_constant = |others: &[(i64, [u64; 2])]| {
            let basis = ideal_basis(&[terms(&CIRCLE), terms(&DIAGONAL), terms(others)]).unwrap();
            basis.iter().any(|own| own.len() == 1 && own[0].1 == [0, 0])
        };
        assert!(has_constant(&[(1, [1, 1])]));
        assert!(!has_constant(&[(2, [1, 1]), (-1, [0, 0])]));
    }

    #[test]
    fn what_would_run_for_ever_is_refused() {
        let high = terms(&[(1, [500, 1]), (1, [0, 500])]);
        let ring = Ring::new(2).unwrap();
        let element = ring.element(&high).unwrap();
        assert!(element.resultant(&element.derivative(0), 0).is_none());
        assert!(ideal_basis(&[high]).is_none() && ideal_basis(&[]).is_none());
    }
}
