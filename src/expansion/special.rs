//! Special functions: Taylor series where they are analytic, and the expansions of the NIST Digital
//! Library of Mathematical Functions (DLMF) at poles and at infinity.

use std::cmp::Ordering;

use super::{Expanded, Expander, Expansion, Number, Obstacle};
use crate::core::{Builtin, Expr, Head};
use crate::flint::bernoulli;
use crate::rational::Rational;

/// The furthest pole of the gamma function, and the highest polygamma function, that is expanded.
const HIGHEST_ORDER: i64 = 20;

fn int(value: i64) -> Expr {
    Expr::integer(value)
}

fn pi() -> Expr {
    Expr::leaf(Head::Pi)
}

fn factorial(count: i64) -> Rational {
    (1..=count).fold(Rational::ONE, |product, factor| &product * &factor.into())
}

impl<V: Clone> Expander<'_, V> {
    pub(super) fn special(&mut self, call: &Expr, builtin: Builtin) -> Expanded<Expansion<V>> {
        use Builtin::*;
        let (parameters, argument) = match (builtin, call.args()) {
            (Binomial, [top, bottom]) => return self.binomial(top, bottom),
            (ReciprocalGamma, [inner]) => {
                return match self.expand(inner)?.as_constant() {
                    Some(constant) => Ok(Expansion::constant(self.of(builtin, &constant)?)),
                    None => self.expand(&inner.then(Gamma).powi(-1)),
                };
            }
            (_, [parameters @ .., argument]) if builtin.native().is_some() => {
                (parameters, argument)
            }
            _ => return Err(Obstacle::Unknown),
        };
        if parameters.iter().any(|own| own.depends_on(&self.variable)) {
            return Err(Obstacle::Unknown);
        }
        let expansion = self.expand(argument)?;
        let split = self.split(&expansion)?;
        if split.converges() {
            return self.near(call, builtin, &split.constant);
        }
        let leading = self.dominant(&expansion)?;
        if self.trend(&leading.scale)?.is_le() {
            return Err(Obstacle::Unknown);
        }
        match (self.sign_of(&expansion)?, builtin) {
            (Ordering::Greater, _) => self.at_infinity(builtin, parameters, argument),
            (_, Atan | Erf | SineIntegral) => self.expand(&-(-argument).then(builtin)),
            _ => Err(Obstacle::Unknown),
        }
    }

    fn binomial(&mut self, top: &Expr, bottom: &Expr) -> Expanded<Expansion<V>> {
        let constant = self.expand(bottom)?.as_constant();
        let formula = match constant.as_ref().and_then(Number::as_integer) {
            Some(count @ 0..=HIGHEST_ORDER) => {
                Expr::product((0..count).map(|step| (top - int(step)) / int(step + 1)))
            }
            _ => {
                let divisors = [bottom.clone(), top - bottom]
                    .map(|part| (part + int(1)).then(Builtin::ReciprocalGamma));
                (top + int(1)).then(Builtin::Gamma) * Expr::product(divisors)
            }
        };
        self.expand(&formula)
    }

    /// The function where its last argument tends to this point.
    fn near(&mut self, call: &Expr, builtin: Builtin, point: &Number<V>) -> Expanded<Expansion<V>> {
        use Builtin::*;
        let (first, last) = (&call.args()[0], &call.args()[call.args().len() - 1]);
        let is_real = self.is_real(point);
        let is_positive = self.is_positive(point);
        let is_fractional = point.as_fraction().is_some_and(|own| !own.is_integer());
        match (builtin, point.as_integer()) {
            (Gamma, Some(pole)) if (-HIGHEST_ORDER..=0).contains(&pole) => {
                let rising = Expr::product((0..=-pole).map(|step| last + int(step)));
                self.expand(&((last + int(1 - pole)).then(Gamma) / rising))
            }
            (Asin, Some(end @ (1 | -1))) if !self.is_complex => {
                let half_chord = ((int(1) - int(end) * last) / int(2)).sqrt();
                self.expand(&(int(end) * (pi() / int(2) - int(2) * half_chord.then(Asin))))
            }
            // DLMF 25.2.4.
            (Zeta, Some(1)) => {
                let euler = -Polygamma.of([int(0), int(1)]);
                let known = self.expand(&((last - int(1)).powi(-1) + euler))?;
                self.up_to(&known, &(last - int(1)))
            }
            (Gamma | Polygamma, _) if is_positive || is_fractional => self.taylor(call),
            (BesselJ | BesselI, _) if first.as_integer().is_some() => self.taylor(call),
            (BesselJ | BesselY | BesselI | BesselK, _) if is_positive => self.taylor(call),
            (Erf, _) | (Asin, Some(0)) => self.taylor(call),
            (Atan, _) if is_real => self.taylor(call),
            (Asin, _) if !self.is_complex => self.taylor(call),
            _ => self.higher_near(call, builtin, point),
        }
    }

    /// The expansion plus `O(bound)`.
    pub(super) fn up_to(&mut self, known: &Expansion<V>, bound: &Expr) -> Expanded<Expansion<V>> {
        match self.expand(bound)?.bound() {
            Some(bound) => self.add(known, &Expansion::within(bound.clone())),
            None => Ok(known.clone()),
        }
    }

    /// The function where its last argument tends to `+∞`.
    fn at_infinity(
        &mut self,
        builtin: Builtin,
        parameters: &[Expr],
        z: &Expr,
    ) -> Expanded<Expansion<V>> {
        use Builtin::*;
        match (builtin, parameters) {
            (Atan, _) => self.expand(&(pi() / int(2) - z.powi(-1).then(Atan))),
            // DLMF 7.12.1.
            (Erf, _) => {
                let factor = -(-z.powi(2)).exp() / (z * pi().sqrt());
                let ratio = |degree: i64| Expr::ratio(1 - 2 * degree, 2);
                let tail = self.hypergeometric(&factor, ratio, &z.powi(-2))?;
                self.add(&Expansion::integer(1), &tail)
            }
            // DLMF 5.11.1.
            (Gamma, _) => {
                let main = self.expand(&((z - Expr::ratio(1, 2)) * z.then(Ln) - z))?;
                let tail = self.bernoulli_series(-1, z)?;
                let logarithm = self.add(&main, &tail)?;
                let power = self.exponential(&logarithm)?;
                let factor = self.expand(&(int(2) * pi()).sqrt())?;
                self.multiply(&power, &factor)
            }
            // DLMF 5.11.2 and 5.15.9.
            (Polygamma, [order]) => match order.as_integer() {
                Some(0) => {
                    let (main, tail) = (self.expand(&z.then(Ln))?, self.bernoulli_series(0, z)?);
                    self.add(&main, &tail)
                }
                Some(order @ 1..=HIGHEST_ORDER) => self.bernoulli_series(order, z),
                _ => Err(Obstacle::Unknown),
            },
            (Zeta, _) => {
                let term = |base: i64| int(base).pow(&-z);
                let count = self.length as i64;
                let known = self.expand(&Expr::sum((2..count).map(term).chain([int(1)])))?;
                self.up_to(&known, &term(count.max(2)))
            }
            (BesselJ | BesselY | BesselI | BesselK, [order]) => self.hankel(builtin, order, z),
            _ => self.higher_at_infinity(builtin, z),
        }
    }

    /// `(-1)ᵐ⁺¹ Σ Bₖ (k + m - 1)! / (k! zᵏ⁺ᵐ)` over `k + m > 0`, with `B₁ = 1/2`.
    fn bernoulli_series(&mut self, order: i64, z: &Expr) -> Expanded<Expansion<V>> {
        let sign = Rational::from(if order % 2 == 0 { -1 } else { 1 });
        let coefficient = |degree: i64| {
            let index = degree - order;
            let number = match u8::try_from(index) {
                _ if degree == 0 => return Some(Rational::ZERO),
                Ok(1) => Rational::new(1, 2),
                Ok(index) => bernoulli(index),
                Err(_) => return Some(Rational::ZERO),
            };
            (&(&sign * &number) * &factorial(degree - 1)).over(&factorial(index))
        };
        let degrees = 0..=order.max(0) + self.length as i64;
        let coefficients: Option<Vec<_>> = degrees
            .map(|degree| coefficient(degree).map(Number::Fraction))
            .collect();
        let small = self.expand(&z.powi(-1))?;
        self.power_series(&coefficients.ok_or(Obstacle::Unknown)?, &small)
    }

    /// The factor times a power series that starts with 1 and has these ratios of coefficients.
    pub(super) fn hypergeometric(
        &mut self,
        factor: &Expr,
        ratio: impl Fn(i64) -> Expr,
        small: &Expr,
    ) -> Expanded<Expansion<V>> {
        let mut coefficients = vec![Number::integer(1)];
        for degree in 1..self.length {
            let ratio = self.expand(&ratio(degree as i64))?.as_constant();
            let ratio = ratio.ok_or(Obstacle::Unknown)?;
            coefficients.push(self.times(&coefficients[degree - 1], &ratio)?);
        }
        let (factor, small) = (self.expand(factor)?, self.expand(small)?);
        let series = self.power_series(&coefficients, &small)?;
        self.multiply(&factor, &series)
    }

    /// DLMF 10.17.5, 10.17.6, 10.40.1 and 10.40.2.
    fn hankel(&mut self, builtin: Builtin, order: &Expr, z: &Expr) -> Expanded<Expansion<V>> {
        let ratio = |k: i64| (int(4) * order.powi(2) - int((2 * k - 1).pow(2))) / int(8 * k);
        let amplitude = (int(2) * pi() * z).pow(&Expr::ratio(-1, 2));
        let i = Expr::leaf(Head::I);
        let weights = match builtin {
            Builtin::BesselI => {
                return self.hypergeometric(&(amplitude * z.exp()), ratio, &-z.powi(-1));
            }
            Builtin::BesselK => {
                return self.hypergeometric(&(amplitude * pi() * (-z).exp()), ratio, &z.powi(-1));
            }
            Builtin::BesselJ => [int(1), int(1)],
            _ => [-&i, i.clone()],
        };
        let angle = z - pi() * (order / int(2) + Expr::ratio(1, 4));
        let mut sum = Expansion::zero();
        for (weight, unit) in weights.into_iter().zip([i.clone(), -&i]) {
            let factor = weight * &amplitude * (&unit * &angle).exp();
            let wave = self.hypergeometric(&factor, ratio, &(unit / z))?;
            sum = self.add(&sum, &wave)?;
        }
        Ok(sum)
    }
}
