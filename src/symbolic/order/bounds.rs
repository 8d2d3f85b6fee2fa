//! The rules for inequalities that put a bound in place of a function.

use super::Sign;
use super::inequality::{Goal, is_logarithm};
use crate::core::{Builtin, Expr, Head};
use crate::rational::Rational;
use crate::symbolic::{Monomial, Normaliser, Polynomial, Power, imaginary_unit, int, pi};

/// How far from 0 the range of an angle is looked for.
const MOST_HALF_TURNS: i64 = 2;

/// `l ≥ 1 - e⁻ˡ`, strictly unless `l = 0`, for the sum `l` of the logarithms with one factor `p ≥ 0`.
pub(super) fn bound_logarithm(normaliser: &mut Normaliser, goal: &Goal) -> Option<Goal> {
    let factor_of_logarithm = |monomial: &Monomial| {
        let power = monomial
            .powers
            .iter()
            .find(|power| is_logarithm(&power.base) && power.exponent.is_one())?;
        Some(monomial.without(&power.base))
    };
    let (factor, scale) = goal
        .excess
        .terms()
        .iter()
        .find_map(|(monomial, coefficient)| {
            Some((factor_of_logarithm(monomial)?, coefficient.abs()))
        })?;
    let factor_sign = normaliser.term_sign(&factor, &scale);
    let (alike, rest) = goal
        .excess
        .partition(|monomial, _| factor_of_logarithm(monomial).as_ref() == Some(&factor));
    let factor = factor.to_expr(&scale);
    let logarithm = normaliser.expanded(&(alike.to_expr() / &factor))?;
    if factor_sign == Sign::Unknown || !normaliser.is_real(&logarithm) {
        return None;
    }
    let bound = int(1) - (-logarithm).exp();
    let is_strict = goal.sign == Sign::Positive
        && factor_sign == Sign::Positive
        && normaliser.is_nonzero(&bound);
    Some(goal.for_bound(rest.plus(&normaliser.normal(&(factor * bound))?), is_strict))
}

/// Puts a bound for one power in a term whose other factors have a known sign.
pub(super) fn bound_function(normaliser: &mut Normaliser, goal: &Goal) -> Option<Goal> {
    for (monomial, coefficient) in goal.excess.terms() {
        for power in &monomial.powers {
            let others = monomial.without(&power.base);
            let [rising, falling] = [coefficient.clone(), -coefficient]
                .map(|signed| normaliser.term_sign(&others, &signed));
            let bound = match (rising, falling) {
                (Sign::Unknown, Sign::Unknown) => None,
                (_, Sign::Unknown) => lower_bound(normaliser, power),
                _ => upper_bound(normaliser, power),
            };
            if let Some(Bound { value, is_strict }) = bound {
                let change = normaliser
                    .normal(&(others.to_expr(coefficient) * (value - power.to_expr())))?;
                let is_strict = is_strict && rising.max(falling) == Sign::Positive;
                return Some(goal.for_bound(goal.excess.plus(&change), is_strict));
            }
        }
    }
    None
}

struct Bound {
    value: Expr,
    is_strict: bool,
}

fn lower_bound(normaliser: &mut Normaliser, power: &Power) -> Option<Bound> {
    let Power { base, exponent } = power;
    let (value, is_strict) = match base.parts() {
        _ if !normaliser.is_real_power(power) => return None,
        // The tangent at 0.
        (Head::E, _) => (int(1) + exponent, normaliser.is_nonzero(exponent)),
        (Head::Call(Builtin::Floor), [inner]) if exponent.is_one() => (inner - int(1), true),
        _ if exponent.is_one() => (-supremum(base)?, true),
        // Bernoulli's inequality.
        _ if exponent.is_constant() || !normaliser.is_not_negative(base) => return None,
        _ if admits_bernoulli(normaliser, exponent) => (int(1) + exponent * (base - int(1)), false),
        _ => return None,
    };
    Some(Bound { value, is_strict })
}

fn upper_bound(normaliser: &mut Normaliser, power: &Power) -> Option<Bound> {
    if !power.exponent.is_one() || !normaliser.is_real_power(power) {
        return None;
    }
    let (value, is_strict) = match power.base.parts() {
        (Head::Call(Builtin::Floor), [inner]) => (inner.clone(), false),
        _ => (supremum(&power.base)?, true),
    };
    Some(Bound { value, is_strict })
}

/// What the modulus of a function stays below, on the real line.
fn supremum(kernel: &Expr) -> Option<Expr> {
    match kernel.head() {
        Head::Call(Builtin::Atan) => Some(pi() / int(2)),
        Head::Call(Builtin::Erf) => Some(int(1)),
        _ => None,
    }
}

/// Whether the exponent is at least 1, or whole and not negative.
fn admits_bernoulli(normaliser: &mut Normaliser, exponent: &Expr) -> bool {
    let is_whole = normaliser
        .normal(exponent)
        .is_some_and(|exponent| exponent.is_whole());
    normaliser.is_not_negative(&(exponent - int(if is_whole { 0 } else { 1 })))
}

/// `r e^{iθ} + r e^{-iθ}` has the sign of `r` within a quarter turn of `θ = 0`.
pub(super) fn within_quarter_turn(normaliser: &mut Normaliser, goal: &Goal) -> Option<Goal> {
    let [(monomial, coefficient), (other, other_coefficient)] = goal.excess.terms() else {
        return None;
    };
    let term = monomial.to_expr(coefficient);
    let mut radius = monomial.clone();
    let mut angle = int(0);
    for power in &monomial.powers {
        if power.is_of_minus_one() {
            angle = angle + pi() * &power.exponent;
        } else if *power.base.head() == Head::E {
            angle = angle + &power.exponent / imaginary_unit();
        } else {
            continue;
        }
        radius = radius.without(&power.base);
    }
    let angle = normaliser.expanded(&angle)?;
    let conjugate = normaliser.conjugate(&term)?;
    if !normaliser.is_real(&angle)
        || !normaliser.is_real(&radius.to_expr(coefficient))
        || !normaliser.is_plainly_zero(&(conjugate - other.to_expr(other_coefficient)))
    {
        return None;
    }
    // Each half turn changes the sign.
    let half_turns = (-MOST_HALF_TURNS..=MOST_HALF_TURNS).find(|count| {
        let rest = &angle - int(*count) * pi();
        [1, -1]
            .into_iter()
            .all(|side| normaliser.sign_of(&(pi() / int(2) + int(side) * &rest)) >= goal.sign)
    })?;
    Some(goal.with(Polynomial::term(
        radius,
        coefficient * &Rational::from(-1).power(half_turns)?,
    )))
}

/// A real sum of complex terms is at least minus the sum of their moduli, as `cos x ≥ -1`.
pub(super) fn bound_oscillation(normaliser: &mut Normaliser, goal: &Goal) -> Option<Goal> {
    let is_real = |monomial: &Monomial, _: &Rational| {
        monomial
            .powers
            .iter()
            .all(|power| normaliser.is_real_power(power))
    };
    let (mut bound, waves) = goal.excess.partition(is_real);
    if waves.is_zero() || !normaliser.is_real(&waves.to_expr()) {
        return None;
    }
    for (monomial, coefficient) in waves.terms() {
        let factors = monomial
            .powers
            .iter()
            .map(|power| power.to_expr().then(Builtin::Abs));
        let modulus = normaliser.normal(&Expr::product(factors))?;
        bound = bound.minus(&modulus.scaled(&coefficient.abs()));
    }
    Some(goal.with(bound))
}
