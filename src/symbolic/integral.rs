//! Integrals in closed form. Each rule checks the conditions under which its integral converges.

use super::polynomial::{Monomial, Polynomial};
use super::{Normaliser, Sign};
use crate::core::{Builtin, Expr, Head, Symbol};
use crate::rational::Rational;

/// `x^s (1 - x)^t \exp(\sum c_k x^{q_k})`.
struct Integrand {
    power: Expr,
    complement: Expr,
    /// Pairs of `q_k` and `c_k`.
    rates: Vec<(Expr, Expr)>,
}

fn int(value: i64) -> Expr {
    Expr::integer(value)
}

impl Normaliser<'_> {
    pub(super) fn closed_integral(
        &mut self,
        variable: &Symbol,
        monomial: &Monomial,
        lower: &Expr,
        upper: &Expr,
    ) -> Option<Expr> {
        let Integrand {
            power,
            complement,
            rates,
        } = self.integrand(variable, monomial)?;
        let (next, is_endless) = (&power + int(1), upper.infinite_sign() == Some(1));
        let degree = power
            .as_integer()
            .filter(|degree| (0..=12).contains(degree));
        let gamma = |argument: &Expr| argument.then(Builtin::Gamma);
        match rates.as_slice() {
            [] if !complement.is_zero() => {
                let other = complement + int(1);
                let converges = lower.is_zero()
                    && upper.is_one()
                    && self.is_positive(&next)
                    && self.is_positive(&other);
                converges.then(|| gamma(&next) * gamma(&other) / gamma(&(&next + &other)))
            }
            _ if !complement.is_zero() => None,
            [] => self.power_integral(&next, degree.is_some(), lower, upper),
            [(order, rate)] if lower.is_zero() && is_endless && self.is_positive(&-rate) => {
                let shape = &next / order;
                self.is_positive(&shape)
                    .then(|| gamma(&shape) * (-rate).pow(&-&shape) / order.then(Builtin::Abs))
            }
            _ if is_endless && lower.infinite_sign() == Some(-1) => {
                self.gaussian_moment(degree?, &rates)
            }
            [(order, rate)] if order.is_one() && lower.infinite_sign().is_none() => {
                let degree = degree?;
                let parts = [rate.then(Builtin::Re), rate.then(Builtin::Im)];
                let decays = self.is_positive(&-&parts[0]);
                let is_nonzero = decays
                    || parts
                        .iter()
                        .any(|part| self.is_positive(part) || self.is_positive(&-part));
                // By parts, as often as the degree says.
                let at = |end: &Expr| {
                    let term = |step: i64| {
                        let falling: i64 =
                            (degree - step + 1..=degree).map(|factor| -factor).product();
                        int(falling)
                            * if step == degree {
                                int(1)
                            } else {
                                end.powi(degree - step)
                            }
                            * rate.powi(-step - 1)
                    };
                    (rate * end).exp() * Expr::sum((0..=degree).map(term))
                };
                match upper.infinite_sign() {
                    None => is_nonzero.then(|| at(upper) - at(lower)),
                    Some(sign) => (decays && sign > 0).then(|| -at(lower)),
                }
            }
            _ => None,
        }
    }

    fn power_integral(
        &mut self,
        next: &Expr,
        is_polynomial: bool,
        lower: &Expr,
        upper: &Expr,
    ) -> Option<Expr> {
        let mut at = |end: &Expr| match end.infinite_sign() {
            Some(sign) => (sign > 0 && self.is_positive(&-next)).then(|| int(0)),
            None if is_polynomial => Some(end.pow(next) / next),
            None if end.is_zero() => self.is_positive(next).then(|| int(0)),
            None if !self.is_positive(end) => None,
            None if next.is_zero() => Some(end.then(Builtin::Ln)),
            None => {
                (self.is_positive(next) || self.is_positive(&-next)).then(|| end.pow(next) / next)
            }
        };
        Some(at(upper)? - at(lower)?)
    }

    /// `∫ x^n e^{a x^2 + b x} dx` over the whole line, for `a < 0`.
    fn gaussian_moment(&mut self, degree: i64, rates: &[(Expr, Expr)]) -> Option<Expr> {
        let rate = |order: i64| {
            rates
                .iter()
                .find(|(own, _)| own.as_integer() == Some(order))
                .map_or(int(0), |(_, rate)| rate.clone())
        };
        let precision = int(-2) * rate(2);
        if rates
            .iter()
            .any(|(order, _)| !matches!(order.as_integer(), Some(1 | 2)))
            || self.sign_of(&precision) != Sign::Positive
        {
            return None;
        }
        let (variance, mean) = (precision.powi(-1), rate(1) / &precision);
        let (_, moment) = (0..degree).fold((int(0), int(1)), |(before, moment), step| {
            (
                moment.clone(),
                &mean * moment + int(step) * &variance * before,
            )
        });
        Some(
            (int(2) * Expr::leaf(Head::Pi) * variance).sqrt()
                * (Expr::ratio(1, 2) * rate(1) * mean).exp()
                * moment,
        )
    }

    fn integrand(&mut self, variable: &Symbol, monomial: &Monomial) -> Option<Integrand> {
        let (x, mut integrand) = (
            Expr::symbol(variable),
            Integrand {
                power: int(0),
                complement: int(0),
                rates: Vec::new(),
            },
        );
        let complement = self.normal(&(int(1) - &x))?.to_expr();
        for (base, exponent) in &monomial.powers {
            if base.depends_on(variable) {
                let slot = [
                    (&x, &mut integrand.power),
                    (&complement, &mut integrand.complement),
                ]
                .into_iter()
                .find(|(own, _)| *own == base);
                *slot.filter(|_| !exponent.depends_on(variable))?.1 = exponent.clone();
                continue;
            }
            let logarithm = match base.as_integer() {
                Some(-1) => Expr::leaf(Head::I) * Expr::leaf(Head::Pi),
                _ => self.is_positive(base).then(|| base.then(Builtin::Ln))?,
            };
            for (term, coefficient) in self.normal(exponent)?.terms() {
                let order = term
                    .exponent_of(&x)
                    .filter(|order| !order.depends_on(variable))?
                    .clone();
                let others = Monomial::of(
                    term.powers
                        .iter()
                        .filter(|(own, _)| *own != x)
                        .cloned()
                        .collect(),
                );
                let rate = self.frozen(&Polynomial::term(others, Rational::ONE))
                    * Expr::number(coefficient.clone())
                    * &logarithm;
                match integrand.rates.iter_mut().find(|(own, _)| *own == order) {
                    _ if rate.depends_on(variable) => return None,
                    Some((_, sum)) => *sum = &*sum + rate,
                    None => integrand.rates.push((order, rate)),
                }
            }
        }
        Some(integrand)
    }
}
