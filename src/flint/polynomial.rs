//! Polynomials in several variables over the integers.
//!
//! All results are exact. An operation gives `None` where its result or its time could be vast.

use std::mem::zeroed;

use flint3_sys as ffi;
use num_bigint::BigInt;

use super::integer::Integer;

/// Terms as a coefficient and one exponent for each variable.
pub type IntegerPolynomial = Vec<(BigInt, Vec<u64>)>;

/// Each term stores an exponent for every variable.
const MOST_VARIABLES: usize = 64;
/// The multiplications of terms that one product may take: some milliseconds.
const MOST_TERM_PRODUCTS: usize = 2_000_000;

#[derive(Clone, Copy)]
struct Size {
    terms: usize,
    degree: i64,
    coefficient_bits: i64,
}

/// No operand is larger, so that every exponent of a result fits a word.
const LARGEST_OPERAND: Size = Size {
    terms: 100_000,
    degree: 1 << 20,
    coefficient_bits: 1 << 14,
};
/// Past this size, a gcd or a factorisation can take unbounded time.
const LARGEST_FACTORED: Size = Size {
    terms: 300,
    degree: 40,
    coefficient_bits: 512,
};
const MOST_FACTORED_VARIABLES: usize = 24;

/// The polynomials in so many variables.
pub struct Ring {
    pub(super) context: ffi::fmpz_mpoly_ctx_struct,
    pub(super) variables: usize,
}

/// Owns an `fmpz_mpoly`.
pub struct RingElement<'a> {
    pub(super) raw: ffi::fmpz_mpoly_struct,
    pub(super) ring: &'a Ring,
}

impl Ring {
    pub fn new(variables: usize) -> Option<Ring> {
        (1..=MOST_VARIABLES).contains(&variables).then(|| {
            // SAFETY: the context is plain data, which this call initialises.
            let context = unsafe {
                let mut context = zeroed();
                ffi::fmpz_mpoly_ctx_init(&mut context, variables as i64, ffi::ordering_t_ORD_LEX);
                context
            };
            Ring { context, variables }
        })
    }

    pub(super) fn zero(&self) -> RingElement<'_> {
        // SAFETY: the polynomial is plain data, which this call initialises.
        let raw = unsafe {
            let mut raw = zeroed();
            ffi::fmpz_mpoly_init(&mut raw, &self.context);
            raw
        };
        RingElement { raw, ring: self }
    }

    /// The sum of these terms, in any order.
    pub fn element(&self, terms: &IntegerPolynomial) -> Option<RingElement<'_>> {
        let mut sum = self.zero();
        for (coefficient, exponents) in terms {
            let is_too_high = |exponent: &u64| *exponent > LARGEST_OPERAND.degree as u64;
            if exponents.len() != self.variables || exponents.iter().any(is_too_high) {
                return None;
            }
            // SAFETY: there is one exponent for each variable.
            unsafe {
                ffi::fmpz_mpoly_push_term_fmpz_ui(
                    &mut sum.raw,
                    &Integer::new(coefficient).0,
                    exponents.as_ptr(),
                    &self.context,
                );
            }
        }
        // SAFETY: the polynomial is initialised under this context.
        unsafe {
            ffi::fmpz_mpoly_sort_terms(&mut sum.raw, &self.context);
            ffi::fmpz_mpoly_combine_like_terms(&mut sum.raw, &self.context);
        }
        Some(sum)
    }
}

impl<'a> RingElement<'a> {
    pub fn term_count(&self) -> usize {
        self.raw.length as usize
    }

    pub fn is_constant(&self) -> bool {
        self.degree() <= 0
    }

    pub fn terms(&self) -> IntegerPolynomial {
        let context = &self.ring.context;
        let term = |position: i64| {
            let mut coefficient = Integer::zero();
            let mut exponents = vec![0; self.ring.variables];
            // SAFETY: the position is below the length, and the limits keep each exponent in a word.
            unsafe {
                ffi::fmpz_mpoly_get_term_coeff_fmpz(
                    &mut coefficient.0,
                    &self.raw,
                    position,
                    context,
                );
                ffi::fmpz_mpoly_get_term_exp_ui(
                    exponents.as_mut_ptr(),
                    &self.raw,
                    position,
                    context,
                );
            }
            (coefficient.to_big(), exponents)
        };
        (0..self.raw.length).map(term).collect()
    }

    /// The product, unless it might have more than `most_terms` terms.
    pub fn times(&self, other: &RingElement, most_terms: usize) -> Option<RingElement<'a>> {
        let products = self.term_count().saturating_mul(other.term_count());
        let is_affordable = self.shares_ring(other)
            && self.is_within(LARGEST_OPERAND)
            && other.is_within(LARGEST_OPERAND)
            && products <= MOST_TERM_PRODUCTS
            && products.min(self.monomials_up_to(self.degree() + other.degree())) <= most_terms;
        is_affordable.then(|| {
            let mut product = self.ring.zero();
            // SAFETY: all three polynomials are initialised under one context.
            unsafe {
                ffi::fmpz_mpoly_mul(&mut product.raw, &self.raw, &other.raw, &self.ring.context)
            };
            product
        })
    }

    /// The greatest common divisor, and what is left of each polynomial without it.
    pub fn cancel(&self, other: &RingElement) -> Option<[RingElement<'a>; 3]> {
        if !self.shares_ring(other) || !self.is_factorable() || !other.is_factorable() {
            return None;
        }
        let [mut common, mut own_rest, mut other_rest] = [(); 3].map(|()| self.ring.zero());
        // SAFETY: all five polynomials are distinct and initialised under one context.
        let status = unsafe {
            ffi::fmpz_mpoly_gcd_cofactors(
                &mut common.raw,
                &mut own_rest.raw,
                &mut other_rest.raw,
                &self.raw,
                &other.raw,
                &self.ring.context,
            )
        };
        (status != 0).then_some([common, own_rest, other_rest])
    }

    /// A constant, and the irreducible factors with their multiplicities.
    pub fn factors(&self) -> Option<(BigInt, Vec<(RingElement<'a>, i64)>)> {
        if !self.is_factorable() {
            return None;
        }
        let context = &self.ring.context;
        // SAFETY: the factorisation is initialised before use and cleared once, and indices stay
        // below its length. Multiplicities are at most the degree.
        unsafe {
            let mut found = zeroed::<ffi::fmpz_mpoly_factor_struct>();
            ffi::fmpz_mpoly_factor_init(&mut found, context);
            let is_found = ffi::fmpz_mpoly_factor(&mut found, &self.raw, context) != 0;
            let result = is_found.then(|| {
                let read = |index: usize| {
                    let mut factor = self.ring.zero();
                    ffi::fmpz_mpoly_set(&mut factor.raw, found.poly.add(index), context);
                    (factor, ffi::fmpz_get_si(found.exp.add(index)))
                };
                let mut constant = Integer::zero();
                ffi::fmpz_set(&mut constant.0, found.constant.as_ptr());
                (
                    constant.to_big(),
                    (0..found.num as usize).map(read).collect(),
                )
            });
            ffi::fmpz_mpoly_factor_clear(&mut found, context);
            result
        }
    }

    fn shares_ring(&self, other: &RingElement) -> bool {
        std::ptr::eq(self.ring, other.ring)
    }

    fn is_factorable(&self) -> bool {
        self.term_count() > 0
            && self.ring.variables <= MOST_FACTORED_VARIABLES
            && self.is_within(LARGEST_FACTORED)
    }

    fn is_within(&self, largest: Size) -> bool {
        // SAFETY: the polynomial is initialised.
        let bits = unsafe { ffi::fmpz_mpoly_max_bits(&self.raw) };
        self.term_count() <= largest.terms
            && self.degree() <= largest.degree
            && bits.abs() <= largest.coefficient_bits
    }

    /// The total degree, which is -1 for zero.
    fn degree(&self) -> i64 {
        // SAFETY: the limits on exponents and on variables keep the degree in a word.
        unsafe { ffi::fmpz_mpoly_total_degree_si(&self.raw, &self.ring.context) }
    }

    /// How many monomials have at most this degree. The count saturates.
    fn monomials_up_to(&self, degree: i64) -> usize {
        let count: f64 = (1..=self.ring.variables)
            .map(|variable| 1.0 + degree.max(0) as f64 / variable as f64)
            .product();
        count.ceil() as usize
    }
}

impl Drop for Ring {
    fn drop(&mut self) {
        // SAFETY: every element borrows the ring, so none is left.
        unsafe { ffi::fmpz_mpoly_ctx_clear(&mut self.context) }
    }
}

impl Drop for RingElement<'_> {
    fn drop(&mut self) {
        // SAFETY: the polynomial is initialised and never used again.
        unsafe { ffi::fmpz_mpoly_clear(&mut self.raw, &self.ring.context) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn terms(list: &[(i64, [u64; 2])]) -> IntegerPolynomial {
        list.iter()
            .map(|(coefficient, exponents)| ((*coefficient).into(), exponents.to_vec()))
            .collect()
    }

    const SUM: [(i64, [u64; 2]); 2] = [(1, [1, 0]), (1, [0, 1])];
    const DIFFERENCE: [(i64, [u64; 2]); 2] = [(1, [1, 0]), (-1, [0, 1])];
    const SQUARES: [(i64, [u64; 2]); 2] = [(1, [2, 0]), (-1, [0, 2])];

    #[test]
    fn terms_are_sorted_and_combined() {
        let ring = Ring::new(2).unwrap();
        let written = terms(&[(1, [0, 1]), (3, [1, 0]), (0, [2, 2]), (-2, [1, 0])]);
        assert_eq!(ring.element(&written).unwrap().terms(), terms(&SUM));
    }

    #[test]
    fn long_coefficients_keep_their_digits_and_sign() {
        let ring = Ring::new(1).unwrap();
        let written = vec![(-(BigInt::from(3).pow(200)), vec![1])];
        assert_eq!(ring.element(&written).unwrap().terms(), written);
    }

    #[test]
    fn a_product_cancels_back_to_its_factors() {
        let ring = Ring::new(2).unwrap();
        let [sum, difference] = [SUM, DIFFERENCE].map(|list| ring.element(&terms(&list)).unwrap());
        let product = sum.times(&difference, 10).unwrap();
        assert_eq!(product.terms(), terms(&SQUARES));
        let [common, rest, other_rest] = product.cancel(&sum).unwrap();
        assert_eq!(
            (common.terms(), rest.terms()),
            (terms(&SUM), terms(&DIFFERENCE))
        );
        assert!(other_rest.is_constant());
    }

    #[test]
    fn factors_come_with_a_constant_and_multiplicities() {
        let ring = Ring::new(2).unwrap();
        let square = terms(&[(-3, [2, 0]), (-6, [1, 1]), (-3, [0, 2])]);
        let (constant, factors) = ring.element(&square).unwrap().factors().unwrap();
        assert_eq!(constant, BigInt::from(-3));
        let [(factor, 2)] = factors.as_slice() else {
            panic!("a square has one factor, twice");
        };
        assert_eq!(factor.terms(), terms(&SUM));
    }

    #[test]
    fn what_would_abort_or_run_for_ever_is_refused() {
        assert!(Ring::new(0).is_none() && Ring::new(MOST_VARIABLES + 1).is_none());
        let [ring, other_ring] = [2, 2].map(|variables| Ring::new(variables).unwrap());
        assert!(ring.element(&vec![(1.into(), vec![1])]).is_none());
        assert!(ring.element(&terms(&[(1, [u64::MAX, 0])])).is_none());
        let [sum, foreign] = [&ring, &other_ring].map(|ring| ring.element(&terms(&SUM)).unwrap());
        assert!(sum.times(&foreign, 10).is_none() && sum.times(&sum, 2).is_none());
        let high = ring
            .element(&terms(&[(1, [1000, 0]), (-1, [0, 1000])]))
            .unwrap();
        assert!(high.factors().is_none() && high.cancel(&sum).is_none());
        assert!(ring.zero().factors().is_none() && ring.zero().cancel(&ring.zero()).is_none());
    }
}
