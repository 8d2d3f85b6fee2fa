//! Partial fractions, by which sums telescope and rational functions are integrated.

use super::binder::Binder;
use crate::core::Expr;
use crate::symbolic::{Monomial, Normaliser, Polynomial, Power, int};

/// A base `constant + slope · x + curvature · x²` with a negative whole exponent.
struct Divisor {
    base: Expr,
    constant: Expr,
    slope: Expr,
    curvature: Expr,
}

impl Normaliser<'_> {
    /// The body with at most one linear or quadratic divisor in a term, over a power of lower degree,
    /// as far as the coefficients are known not to vanish.
    pub(super) fn partial_fractions(
        &mut self,
        binder: &Binder,
        body: &Polynomial,
    ) -> Option<Polynomial> {
        let mut body = body.clone();
        loop {
            let mut is_changed = false;
            body = self.linear_in(binder, &body, |normaliser, term| {
                let Some(one) = normaliser.separating_unit(binder, term) else {
                    return Some(Polynomial::monomial(term.clone()));
                };
                is_changed = true;
                normaliser.termwise_product(term, &one)
            })?;
            if !is_changed {
                return Some(body);
            }
        }
    }

    /// Multiplies by each monomial before its sums are multiplied out, so that they cancel.
    fn termwise_product(
        &mut self,
        term: &Monomial,
        unit: &[(Expr, Monomial)],
    ) -> Option<Polynomial> {
        let mut parts = Vec::new();
        for (coefficient, factors) in unit {
            let product = self.product_of([term.powers.as_slice(), &factors.powers].concat())?;
            let coefficient = self.normal(coefficient)?;
            parts.push(self.multiply(&coefficient, &product)?);
        }
        self.spend(parts.len())?;
        Some(Polynomial::sum(parts))
    }

    /// A way to write 1, as coefficients times monomials, that makes the term simpler.
    fn separating_unit(
        &mut self,
        binder: &Binder,
        term: &Monomial,
    ) -> Option<Vec<(Expr, Monomial)>> {
        let x = binder.symbol();
        let monomial = |powers: &[(&Expr, i64)]| {
            Monomial::of(
                powers
                    .iter()
                    .map(|(base, count)| Power::new((*base).clone(), int(*count)))
                    .collect(),
            )
        };
        let mut divisors = self.divisors_of(binder, term);
        divisors.sort_by_key(|divisor| !divisor.curvature.is_zero());
        let degree = term.exponent_of(&x).and_then(Expr::as_integer).unwrap_or(0);
        let (first, others) = divisors.split_first()?;
        let Divisor {
            base: u,
            constant: c,
            slope: b,
            curvature: a,
        } = first;
        if a.is_zero() && degree >= 1 {
            // `x = (u - c) / b`.
            return Some(vec![
                (b.powi(-1), monomial(&[(u, 1), (&x, -1)])),
                (-c / b, monomial(&[(&x, -1)])),
            ]);
        }
        if degree >= 2 {
            // `x² = (u - b x - c) / a`.
            return Some(vec![
                (a.powi(-1), monomial(&[(u, 1), (&x, -2)])),
                (-b / a, monomial(&[(&x, -1)])),
                (-c / a, monomial(&[(&x, -2)])),
            ]);
        }
        // `v = r + q u`, where `r` is the value of `v` at the root of the linear `u`.
        if !a.is_zero() {
            return None;
        }
        let second = others.first()?;
        let root = -c / b;
        let remainder = second.base.with(&binder.variable, &root);
        let quotient_at_zero = (&second.slope + &second.curvature * &root) / b;
        self.is_nonzero(&remainder).then(|| {
            vec![
                (remainder.powi(-1), monomial(&[(&second.base, 1)])),
                (-quotient_at_zero / &remainder, monomial(&[(u, 1)])),
                (
                    -&second.curvature / b / &remainder,
                    monomial(&[(u, 1), (&x, 1)]),
                ),
            ]
        })
    }

    /// The divisors whose leading coefficients are known not to vanish.
    fn divisors_of(&mut self, binder: &Binder, term: &Monomial) -> Vec<Divisor> {
        let mut divisors = Vec::new();
        for power in &term.powers {
            if power.exponent.as_integer().is_some_and(|count| count < 0)
                && let Some([constant, slope, curvature]) =
                    self.coefficients_in(binder, &power.base)
                && self.is_nonzero(if curvature.is_zero() {
                    &slope
                } else {
                    &curvature
                })
            {
                let base = power.base.clone();
                divisors.push(Divisor {
                    base,
                    constant,
                    slope,
                    curvature,
                });
            }
        }
        divisors
    }

    /// The `N` lowest coefficients of a polynomial in the variable, if it has no others.
    pub(super) fn coefficients_in<const N: usize>(
        &mut self,
        binder: &Binder,
        expr: &Expr,
    ) -> Option<[Expr; N]> {
        self.normal(expr)?.coefficients(&binder.symbol())
    }
}
