//! The test for zero.

use super::{Polynomial, Power};
use crate::core::Expr;
use crate::symbolic::Normaliser;

/// Each round may clear one inverse from the end of a product. Textbook identities need up to three.
const MOST_RESTATEMENTS: usize = 8;

impl Normaliser<'_> {
    /// Whether it is zero, without telling cases apart.
    pub(in crate::symbolic) fn is_plainly_zero(&mut self, expr: &Expr) -> bool {
        self.normal(expr)
            .is_some_and(|polynomial| self.vanishes(&polynomial))
    }

    pub(in crate::symbolic) fn vanishes(&mut self, polynomial: &Polynomial) -> bool {
        let mut current = polynomial.clone();
        for _ in 0..MOST_RESTATEMENTS {
            let Some(numerator) = self.numerator(&current) else {
                return false;
            };
            if self.has_zero_coefficients(&numerator) {
                return true;
            }
            match self.extension.restated(self, &numerator) {
                Some(restated) => current = restated,
                None => return false,
            }
        }
        false
    }

    fn numerator(&mut self, polynomial: &Polynomial) -> Option<Polynomial> {
        let polynomial = self.with_canonical_exponents(polynomial)?;
        Some(self.together(&polynomial)?.numerator)
    }

    /// Whether the constants that multiply each product of the other kernels add up to zero.
    fn has_zero_coefficients(&mut self, polynomial: &Polynomial) -> bool {
        let is_constant = |power: &Power| power.base.is_constant() && power.exponent.is_constant();
        if !polynomial.powers().any(is_constant) {
            return polynomial.is_zero();
        }
        let coefficients = polynomial.coefficients_made_of(is_constant);
        coefficients.iter().all(|sum| sum.terms().len() > 1)
            && coefficients.iter().all(|sum| self.is_zero_constant(sum))
    }
}
