//! Rules for remainders and common divisors.

use crate::core::{Builtin, Expr, Head};
use crate::rational::Rational;
use crate::symbolic::{Monomial, Normaliser, Polynomial, int};

/// The highest power of which the binomial coefficient is multiplied out.
const HIGHEST_DEGREE: i64 = 16;

impl Normaliser<'_> {
    /// A whole part of a sum, without its number. A polynomial in whole numbers is whole everywhere just if it is a
    /// whole combination of their binomial coefficients, so as many of those are taken as fit.
    pub(super) fn whole_part(&mut self, sum: &Polynomial) -> Option<Polynomial> {
        let (mut whole, _) =
            sum.partition(|monomial, coefficient| coefficient.is_integer() && monomial.is_whole());
        let degree_of = |monomial: &Monomial| {
            let degrees = monomial.powers.iter().map(|power| {
                power
                    .exponent
                    .as_integer()
                    .filter(|count| (1..=HIGHEST_DEGREE).contains(count))
            });
            degrees.sum::<Option<i64>>().filter(|_| monomial.is_whole())
        };
        let highest = sum
            .terms()
            .iter()
            .filter_map(|(monomial, _)| degree_of(monomial))
            .max();
        for degree in (1..=highest.unwrap_or(0)).rev() {
            for (monomial, coefficient) in sum.minus(&whole).terms() {
                if degree_of(monomial) != Some(degree) {
                    continue;
                }
                let factors = monomial.powers.iter().flat_map(|power| {
                    (0..power.exponent.as_integer().unwrap_or(0))
                        .map(|step| (&power.base - int(step)) / int(step + 1))
                });
                let binomials = self.normal(&Expr::product(factors))?;
                let Some(count) = binomials
                    .coefficient_of(monomial)
                    .and_then(|leading| coefficient.over(leading))
                else {
                    continue;
                };
                whole = whole.plus(&binomials.scaled(&count.floor()));
            }
        }
        Some(whole)
    }

    /// Euclid's algorithm: `gcd(a, b) = gcd(a - k b, b)` for a whole `k`, and `gcd(a, 0) = |a|`.
    pub(super) fn common_divisor(&mut self, a: &Expr, b: &Expr) -> Option<Polynomial> {
        let mut pair = [self.normal(a)?, self.normal(b)?];
        if !pair.iter().all(Polynomial::is_whole) {
            return None;
        }
        loop {
            self.spend(1)?;
            pair = pair.map(|side| {
                if leading(&side).is_some_and(|(_, number)| number.is_negative()) {
                    side.negated()
                } else {
                    side
                }
            });
            pair.sort_by_key(Polynomial::to_expr);
            let [first, second] = &pair;
            if first.is_zero() || second.is_zero() {
                return self.normal(&first.plus(second).to_expr().then(Builtin::Abs));
            }
            if pair.iter().any(|side| side.as_integer() == Some(1)) {
                return Some(Polynomial::one());
            }
            pair = match (
                self.less_multiple(first, second),
                self.less_multiple(second, first),
            ) {
                (Some(rest), _) => [rest, second.clone()],
                (_, Some(rest)) => [rest, first.clone()],
                _ => break,
            };
        }
        let [first, second] = pair.map(|side| self.frozen(&side));
        Some(Polynomial::kernel(Builtin::Gcd.of([first, second])))
    }

    /// The dividend less a whole multiple of the divisor, if that makes a term smaller.
    fn less_multiple(&mut self, dividend: &Polynomial, divisor: &Polynomial) -> Option<Polynomial> {
        let (lead, size) = leading(divisor)?;
        dividend.terms().iter().find_map(|(monomial, coefficient)| {
            let times = coefficient.abs().over(&size.abs())?.floor();
            let times = if coefficient.is_negative() {
                &times * &Rational::from(-1)
            } else {
                times
            };
            let quotient =
                self.normal(&(monomial.to_expr(&times) / lead.to_expr(&Rational::ONE)))?;
            let is_usable = !quotient.is_zero() && quotient.is_whole();
            is_usable.then(|| Some(dividend.minus(&self.multiply(&quotient, divisor)?)))?
        })
    }
}

/// The term of the highest degree, by an order that is the same for every polynomial.
fn leading(polynomial: &Polynomial) -> Option<&(Monomial, Rational)> {
    polynomial.terms().iter().max_by_key(|(monomial, _)| {
        let is_plain = |base: &Expr| matches!(base.head(), Head::Symbol(_));
        let degrees = monomial.powers.iter().map(|power| {
            power
                .exponent
                .as_integer()
                .filter(|_| is_plain(&power.base))
                .unwrap_or(1)
        });
        (degrees.sum::<i64>(), monomial)
    })
}
