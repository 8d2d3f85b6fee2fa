//! Finite products.

use super::binder::Binder;
use crate::core::{Builtin, Expr, Head};
use crate::symbolic::ring::Factors;
use crate::symbolic::{Normaliser, Polynomial, Power, Sign, int};

/// A product of at most so many factors is written out.
const MOST_UNROLLED: i64 = 12;

impl Normaliser<'_> {
    /// `∏ xₖ yₖ = ∏ xₖ ∏ yₖ` for scalars.
    pub(super) fn product(&mut self, binder: &Binder, body: &Expr) -> Option<Polynomial> {
        if let Some(factors) = self.unrolled(binder, body, MOST_UNROLLED) {
            return self.normal(&Expr::product(factors));
        }
        let body = self.normal_body(body)?;
        if body.has_ordered() || body.is_zero() {
            return None;
        }
        if binder.is_endless() {
            return self.open_around(binder, &body);
        }
        let Factors {
            coefficient,
            powers,
        } = self.factorised(&body)?;
        let mut result = self.normal(&Expr::number(coefficient).pow(&summed(binder, int(1))))?;
        for power in powers {
            let factor = self.product_of_power(binder, power)?;
            result = self.multiply(&result, &factor)?;
        }
        Some(result)
    }

    fn product_of_power(&mut self, binder: &Binder, power: Power) -> Option<Polynomial> {
        let Power { base, exponent } = &power;
        // `∏ a^{xₖ} = a^{∑ xₖ}`.
        if !base.depends_on(&binder.variable) {
            let exponent = self.expanded(&summed(binder, exponent.clone()))?;
            return self.normal(&Power::new(base.clone(), exponent).to_expr());
        }
        if !exponent.depends_on(&binder.variable)
            && let Some(closed) = self.rising_product(binder, base)
        {
            return self.normal(&closed.pow(exponent));
        }
        // `∏ xₖ = exp ∑ ln xₖ` for `xₖ > 0`, so that the rules for sums apply.
        if self.power_sign(&power) == Sign::Positive {
            return self.normal(&summed(binder, power.to_expr().then(Builtin::Ln)).exp());
        }
        // `∏ xₖᵃ = (∏ xₖ)ᵃ` for a whole `a`, or for `xₖ ≥ 0`.
        let may_leave = !exponent.depends_on(&binder.variable)
            && (self.is_whole(exponent) || self.base_sign(base) > Sign::Unknown);
        if !may_leave {
            let factor = self.product_of(vec![power])?;
            return self.open_around(binder, &factor);
        }
        let factor = self.normal(base)?;
        let whole = self.open_around(binder, &factor)?.to_expr();
        self.normal(&whole.pow(exponent))
    }

    /// `∏ (k + c) = Γ(last + c + 1) / Γ(first + c)`, where the factors are positive.
    fn rising_product(&mut self, binder: &Binder, factor: &Expr) -> Option<Expr> {
        let [first, last] = binder.ends.as_slice() else {
            return None;
        };
        let [constant, slope] = self.coefficients_in(binder, factor)?;
        if !self.is_positive(&slope) || !self.is_regular_range(first, last) {
            return None;
        }
        let (start, past) = (
            first + &constant / &slope,
            last + int(1) + &constant / &slope,
        );
        self.is_positive(&start).then(|| {
            slope.pow(&(last - first + int(1))) * past.then(Builtin::Gamma)
                / start.then(Builtin::Gamma)
        })
    }
}

fn summed(binder: &Binder, term: Expr) -> Expr {
    Expr::raw(
        Head::Sum(binder.variable.clone()),
        [&[term], binder.ends.as_slice()].concat(),
    )
}
