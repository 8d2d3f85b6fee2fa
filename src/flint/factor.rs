//! Factorisation of polynomials in several variables over the integers.

use std::mem::zeroed;

use flint3_sys as ffi;
use num_bigint::BigInt;

use super::integer::Integer;

/// Terms as a coefficient and one exponent for each variable.
pub type IntegerPolynomial = Vec<(BigInt, Vec<u64>)>;

/// Past these sizes, factorisation can take unbounded time.
const MOST_TERMS: usize = 300;
const MOST_DEGREE: u64 = 40;
const MOST_VARIABLES: usize = 24;
const MOST_COEFFICIENT_BITS: u64 = 512;

/// A constant and the irreducible factors with their multiplicities, or `None` for a polynomial that is too large.
pub fn factor(polynomial: &IntegerPolynomial) -> Option<(BigInt, Vec<(IntegerPolynomial, i64)>)> {
    let variables = polynomial.first()?.1.len();
    let is_small = |(coefficient, exponents): &(BigInt, Vec<u64>)| {
        coefficient.bits() <= MOST_COEFFICIENT_BITS
            && exponents.len() == variables
            && exponents.iter().all(|exponent| *exponent <= MOST_DEGREE)
    };
    if polynomial.len() > MOST_TERMS
        || !(1..=MOST_VARIABLES).contains(&variables)
        || !polynomial.iter().all(is_small)
    {
        return None;
    }
    // SAFETY: each structure is initialised before use and cleared once, under the one context. Exponent vectors
    // have one entry for each variable, and indices stay below the lengths that FLINT reports.
    unsafe {
        let (mut context, mut input, mut factors) = (
            zeroed(),
            zeroed(),
            zeroed::<ffi::fmpz_mpoly_factor_struct>(),
        );
        ffi::fmpz_mpoly_ctx_init(&mut context, variables as i64, ffi::ordering_t_ORD_LEX);
        ffi::fmpz_mpoly_init(&mut input, &context);
        ffi::fmpz_mpoly_factor_init(&mut factors, &context);
        for (coefficient, exponents) in polynomial {
            ffi::fmpz_mpoly_push_term_fmpz_ui(
                &mut input,
                &Integer::new(coefficient).0,
                exponents.as_ptr(),
                &context,
            );
        }
        ffi::fmpz_mpoly_sort_terms(&mut input, &context);
        ffi::fmpz_mpoly_combine_like_terms(&mut input, &context);
        let result = (ffi::fmpz_mpoly_factor(&mut factors, &input, &context) != 0).then(|| {
            let read = |index: usize| {
                let factor = factors.poly.add(index);
                let term = |position: i64| {
                    let (mut coefficient, mut exponents) = (Integer::zero(), vec![0; variables]);
                    ffi::fmpz_mpoly_get_term_coeff_fmpz(
                        &mut coefficient.0,
                        factor,
                        position,
                        &context,
                    );
                    ffi::fmpz_mpoly_get_term_exp_ui(
                        exponents.as_mut_ptr(),
                        factor,
                        position,
                        &context,
                    );
                    (coefficient.to_big(), exponents)
                };
                (
                    (0..(*factor).length).map(term).collect(),
                    ffi::fmpz_get_si(factors.exp.add(index)),
                )
            };
            let mut constant = Integer::zero();
            ffi::fmpz_set(&mut constant.0, factors.constant.as_ptr());
            (
                constant.to_big(),
                (0..factors.num as usize).map(read).collect(),
            )
        });
        ffi::fmpz_mpoly_factor_clear(&mut factors, &context);
        ffi::fmpz_mpoly_clear(&mut input, &context);
        ffi::fmpz_mpoly_ctx_clear(&mut context);
        result
    }
}
