//! Guesses at antiderivatives. Nothing here needs to be sound: the caller differentiates each guess.

use super::binder::Binder;
use crate::core::{Builtin, Expr, Head};
use crate::rational::Rational;
use crate::symbolic::ring::is_compound;
use crate::symbolic::{Monomial, Normaliser, Polynomial, Power, int, pi};

/// How often a term may be integrated by parts, which is about the degree of its polynomial factor.
const MOST_PARTS: usize = 12;

impl Normaliser<'_> {
    pub(super) fn guessed_antiderivative(
        &mut self,
        binder: &Binder,
        integrand: &Polynomial,
    ) -> Option<Polynomial> {
        let mut found = Polynomial::zero();
        let mut rest = integrand.clone();
        for _ in 0..=MOST_PARTS {
            let separated = self.partial_fractions(binder, &rest)?;
            let part = self.linear_in(binder, &separated, |normaliser, term| {
                let guess = normaliser.first_guess(binder, term)?;
                normaliser.normal(&guess)
            })?;
            found = found.plus(&part);
            let slope = self.slope(&part.to_expr(), &binder.variable)?;
            rest = separated.minus(&self.normal(&slope)?);
            if self.vanishes(&rest) {
                return Some(found);
            }
            // The roots of the two factors of a quadratic must keep one exponent.
            let is_root_of_sum =
                |power: &&Power| is_compound(&power.base) && power.exponent.as_integer().is_none();
            if rest
                .terms()
                .iter()
                .any(|(term, _)| term.powers.iter().filter(is_root_of_sum).count() > 1)
            {
                rest = self.over_common_denominator(&rest)?;
            }
        }
        None
    }

    /// An expression whose derivative is the term plus something simpler.
    fn first_guess(&mut self, binder: &Binder, term: &Monomial) -> Option<Expr> {
        let x = binder.symbol();
        let whole = term.to_expr(&Rational::ONE);
        if let Some(guess) = self.guess_by_substitution(binder, term) {
            return Some(guess);
        }
        if term
            .powers
            .iter()
            .any(|power| power.exponent.depends_on(&binder.variable))
        {
            return self.guess_with_exponential(binder, term);
        }

        let degree = term.exponent_of(&x).cloned().unwrap_or(int(0));
        let others = term.without(&x);
        let is_simpler_when_differentiated = |power: &Power| {
            matches!(
                power.base.head(),
                Head::Call(Builtin::Ln | Builtin::Atan | Builtin::Asin | Builtin::Erf)
            ) && power.exponent.as_integer().is_some_and(|count| count > 0)
        };
        if others.powers.iter().all(is_simpler_when_differentiated) {
            let next = degree + int(1);
            return self.is_nonzero(&next).then(|| whole * x / next);
        }
        let Power { base, exponent } = &match others.powers.as_slice() {
            [only] => only.clone(),
            // The root of a quadratic is normalised factor by factor.
            [a, b] if a.exponent == b.exponent => Power::new(&a.base * &b.base, a.exponent.clone()),
            _ => return None,
        };
        let [constant, slope, curvature] = self.coefficients_in(binder, base)?;
        let degree = degree.as_integer().filter(|degree| *degree >= 0)?;
        let raised = base.pow(&(exponent + int(1)));
        if curvature.is_zero() {
            let divisor = slope * (exponent + int(1));
            return self
                .is_nonzero(&divisor)
                .then(|| x.powi(degree) * raised / divisor);
        }
        if degree == 1 && exponent.as_integer() == Some(-1) {
            return self
                .is_nonzero(&curvature)
                .then(|| base.then(Builtin::Ln) / (int(2) * curvature));
        }
        if degree > 0 {
            let divisor = curvature * (int(degree + 1) + int(2) * exponent);
            return self
                .is_nonzero(&divisor)
                .then(|| x.powi(degree - 1) * raised / divisor);
        }
        self.guess_for_quadratic(
            binder,
            base,
            exponent.as_number()?,
            [constant, slope, curvature],
        )
    }

    /// `∫ c uᵖ u' = c uᵖ⁺¹ / (p + 1)`, or `c ln u`, where `u` is one of the bases.
    fn guess_by_substitution(&mut self, binder: &Binder, term: &Monomial) -> Option<Expr> {
        term.powers.iter().find_map(|Power { base, exponent }| {
            let slope = self
                .slope(base, &binder.variable)
                .filter(|slope| !slope.is_zero())?;
            let factor = self.expanded(&(term.without(base).to_expr(&Rational::ONE) / slope))?;
            if factor.depends_on(&binder.variable) {
                return None;
            }
            let next = exponent + int(1);
            if self.is_plainly_zero(&next) {
                return Some(factor * base.then(Builtin::Abs).then(Builtin::Ln));
            }
            self.is_nonzero(&next)
                .then(|| factor * base.pow(&next) / next)
        })
    }

    /// `∫ p eʷ = p eʷ / w' - ...` for a power `p` of the variable, and the error function for a quadratic `w`.
    fn guess_with_exponential(&mut self, binder: &Binder, term: &Monomial) -> Option<Expr> {
        let x = binder.symbol();
        let mut exponent = int(0);
        for power in &term.without(&x).powers {
            if power.base.depends_on(&binder.variable) {
                return None;
            }
            exponent = exponent + &power.exponent * self.logarithm_of_base(power)?;
        }
        let degree = term
            .exponent_of(&x)
            .map_or(Some(&Rational::ZERO), Expr::as_number)?;
        let (order, rate) = self.normal(&exponent)?.by_powers_of(&x)?.pop_last()?;
        let rate = self.frozen(&rate);
        let lowered = &(degree + &Rational::ONE) - &order;
        let steps = lowered.over(&order)?;
        if !self.is_nonzero(&rate) {
            return None;
        }
        if !steps.is_negative() && (steps.is_integer() || order == 2.into()) {
            let exponential = term.without(&x).to_expr(&Rational::ONE);
            return Some(
                x.pow(&Expr::number(lowered)) * exponential / (Expr::number(order) * rate),
            );
        }
        let [_, slope, curvature] = self.coefficients_in(binder, &exponent)?;
        let precision = -curvature;
        (degree.is_zero() && self.is_positive(&precision)).then(|| {
            let centre = slope / (int(2) * &precision);
            let height = (&precision * centre.powi(2)).exp() * (pi() / &precision).sqrt() / int(2);
            height * (precision.sqrt() * (x - centre)).then(Builtin::Erf)
        })
    }

    /// `∫ Qᵖ` for a quadratic `Q` and a whole or half `p`, which parts bring to -1 or -1/2.
    fn guess_for_quadratic(
        &mut self,
        binder: &Binder,
        base: &Expr,
        exponent: &Rational,
        [c, b, a]: [Expr; 3],
    ) -> Option<Expr> {
        let slope = int(2) * &a * binder.symbol() + &b;
        let discriminant = int(4) * &a * c - b.powi(2);
        let p = Expr::number(exponent.clone());
        if !self.is_nonzero(&a) || !self.is_nonzero(&discriminant) {
            return None;
        }
        let twice = (exponent + exponent).to_integer()?;
        match twice {
            ..-2 => Some(-slope * base.pow(&(&p + int(1))) / ((p + int(1)) * discriminant)),
            -2 => self.is_positive(&discriminant).then(|| {
                int(2) * (slope / discriminant.sqrt()).then(Builtin::Atan) / discriminant.sqrt()
            }),
            -1 if self.is_positive(&a) => {
                Some((slope + int(2) * a.sqrt() * base.sqrt()).then(Builtin::Ln) / a.sqrt())
            }
            -1 => (self.is_positive(&-&a) && self.is_positive(&-&discriminant))
                .then(|| (-slope / (-discriminant).sqrt()).then(Builtin::Asin) / (-a).sqrt()),
            0.. => Some(slope * base.pow(&p) / (int(2 * (twice + 1)) * a)),
        }
    }
}
