//! The test for zero.

use super::{Polynomial, Power};
use crate::core::{Comparator, Expr, Head};
use crate::rational::Rational;
use crate::symbolic::Normaliser;
use crate::symbolic::order::may_hide_a_pole;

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

    /// Whether it is the difference of the sides of an assumed equation, times something that has a value.
    pub(in crate::symbolic) fn is_multiple_of_premise(&mut self, expr: &Expr) -> bool {
        let mut conditions = self.premises.conditions.iter().flat_map(Expr::conjuncts);
        conditions.any(|condition| match condition.parts() {
            (Head::Compare(Comparator::Equal), [a, b]) => {
                self.is_multiple(expr, &(a - b)) == Some(true)
            }
            _ => false,
        })
    }

    fn is_multiple(&mut self, expr: &Expr, zero: &Expr) -> Option<bool> {
        // The equation may hold just where a cleared denominator vanishes.
        if expr.any(may_hide_a_pole) || zero.any(may_hide_a_pole) {
            return None;
        }
        let [dividend, divisor] = [expr, zero].map(|side| {
            let normal = self.normal(side)?;
            self.numerator(&normal)
        });
        let quotient = self.divided_in_ring(&dividend?, &divisor?)?;
        Some(quotient.powers().all(|power| {
            power
                .exponent
                .as_number()
                .is_some_and(Rational::is_positive)
                || self.is_nonzero(&power.base)
        }))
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
