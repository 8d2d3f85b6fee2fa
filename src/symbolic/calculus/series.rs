//! Infinite series in closed form. Each rule checks that its series converges.

use super::binder::Binder;
use super::sum::{Summand, by_falling_powers, factorial, geometric_moment, whole_power};
use crate::core::{Builtin, Expr, Head};
use crate::rational::Rational;
use crate::symbolic::{Monomial, Normaliser, Polynomial, Power, int, pi};

/// The most terms by which a series may start later than its formula does.
const MOST_SKIPPED: i64 = 8;
/// The same for the exponential series, where each number has to be tried.
const MOST_SKIPPED_FACTORIALS: i64 = 2;

impl Normaliser<'_> {
    pub(super) fn series(&mut self, binder: &Binder, body: &Polynomial) -> Option<Polynomial> {
        let [first, last] = binder.ends.as_slice() else {
            return None;
        };
        if last.infinite_sign() != Some(1) || !self.is_whole(first) {
            return None;
        }
        self.exponential_series(binder, body)
            .or_else(|| self.standard_series(binder, body))
            .or_else(|| self.telescoping_series(binder, body))
    }

    /// `∑ k⁽ᵖ⁾ rᵏ / k! = rᵖ eʳ` over `k ≥ 0`, with falling powers. The index may start later.
    fn exponential_series(&mut self, binder: &Binder, body: &Polynomial) -> Option<Polynomial> {
        if !body
            .powers()
            .any(|power| *power.base.head() == Head::Call(Builtin::Gamma))
        {
            return None;
        }
        let (from_zero, body) = self.counted_from_zero(binder, body)?;
        let index = from_zero.symbol();
        let variable = &from_zero.variable;
        (0..=MOST_SKIPPED_FACTORIALS).find_map(|skipped| {
            let weights = self.normal(&(&body * factorial(&(&index + int(skipped)))))?;
            let weights = self.canonical(&weights)?;
            if weights
                .powers()
                .any(|power| power.base != index && power.base.depends_on(variable))
            {
                return None;
            }
            let weights =
                self.normal(&weights.to_expr().with(variable, &(&index - int(skipped))))?;
            self.linear_in(&from_zero, &weights, |normaliser, term| {
                let Summand {
                    degree,
                    ratio,
                    rest,
                } = normaliser.summand(&from_zero, term)?;
                if !rest.is_one() {
                    return None;
                }
                let at = |k: i64| {
                    whole_power(&int(k), degree) * whole_power(&ratio, k) / factorial(&int(k))
                };
                let whole =
                    by_falling_powers(degree, |order| whole_power(&ratio, order)) * ratio.exp();
                normaliser.normal(&(whole - Expr::sum((0..skipped).map(at))))
            })
        })
    }

    fn standard_series(&mut self, binder: &Binder, body: &Polynomial) -> Option<Polynomial> {
        self.linear_in(binder, body, |normaliser, term| {
            let closed = normaliser
                .picked_by_delta(binder, term)
                .or_else(|| normaliser.series_of_term(binder, term))?;
            normaliser.normal(&closed)
        })
    }

    fn series_of_term(&mut self, binder: &Binder, term: &Monomial) -> Option<Expr> {
        let first = &binder.ends[0];
        let Summand {
            degree,
            ratio,
            rest,
        } = self.summand(binder, term)?;
        match rest.powers.as_slice() {
            // `∑ kᵖ rᵏ` for `|r| < 1`.
            [] => self.is_inside_unit_circle(&ratio).then(|| {
                geometric_moment(degree, &ratio, |power| {
                    -whole_power(first, power) * ratio.pow(first)
                })
            }),
            [Power { base, exponent }] if degree == 0 && !exponent.depends_on(&binder.variable) => {
                // The base is `slope · (k + shift)`.
                let [constant, slope] = self.coefficients_in(binder, base)?;
                let shift = constant.as_number()?.over(slope.as_number()?)?;
                if !self.is_positive(&slope) {
                    return None;
                }
                let start = first.as_number()? + &shift;
                let tail = self.dirichlet_tail(&ratio, &-exponent, &start)?;
                Some(slope.pow(exponent) * ratio.pow(first) * tail)
            }
            _ => None,
        }
    }

    /// `∑ rʲ / (start + j)ˢ` over `j ≥ 0`, for a positive `start` that is whole or half of that.
    fn dirichlet_tail(&mut self, ratio: &Expr, order: &Expr, start: &Rational) -> Option<Expr> {
        let lowest = if start.is_integer() {
            Rational::ONE
        } else {
            Rational::new(1, 2)
        };
        let skipped = (start - &lowest)
            .to_integer()
            .filter(|count| (0..=MOST_SKIPPED).contains(count))?;
        let sign = self.normal(ratio)?.as_integer();
        let converges_absolutely = self.is_positive(&(order - int(1)));
        let zeta = order.then(Builtin::Zeta);
        let two = int(2);
        let whole = match (sign, lowest.is_one()) {
            (Some(1), true) if converges_absolutely => zeta,
            (Some(1), false) if converges_absolutely => (two.pow(order) - int(1)) * zeta,
            (Some(-1), true) if converges_absolutely => {
                (int(1) - two.pow(&(int(1) - order))) * zeta
            }
            _ if !self.is_plainly_zero(&(order - int(1))) => return None,
            (Some(-1), false) => pi() / two,
            (_, true) if sign == Some(-1) || self.is_inside_unit_circle(ratio) => {
                -(int(1) - ratio).then(Builtin::Ln) / ratio
            }
            _ => return None,
        };
        let at = |j: i64| whole_power(ratio, j) * Expr::number(&lowest + &j.into()).pow(&-order);
        Some((whole - Expr::sum((0..skipped).map(at))) * whole_power(ratio, -skipped))
    }

    /// The limit of the partial sums, where those have a closed form.
    fn telescoping_series(&mut self, binder: &Binder, body: &Polynomial) -> Option<Polynomial> {
        let first = &binder.ends[0];
        let body = self.frozen(body);
        let start = int(first.as_integer()?.max(1));
        let (counter, _) = self.bind(
            &Head::Sum(binder.variable.copy(&body)),
            &body,
            &[start, Expr::infinity(1)],
        )?;
        let partial = Expr::raw(
            Head::Sum(binder.variable.clone()),
            vec![body, first.clone(), counter.symbol()],
        );
        let partial = self.normal(&partial)?;
        self.limit_at_end(&partial, &counter.variable, &Expr::infinity(1), -1)
    }

    fn is_inside_unit_circle(&mut self, ratio: &Expr) -> bool {
        let is_between = self.is_positive(&(int(1) - ratio)) && self.is_positive(&(int(1) + ratio));
        is_between
            || self.is_positive(&(int(1) - ratio.then(Builtin::Abs)))
            || self.is_negative_exponential(ratio)
    }

    fn is_negative_exponential(&mut self, ratio: &Expr) -> bool {
        self.is_positive(ratio) && self.is_positive(&-ratio.then(Builtin::Ln))
    }
}
