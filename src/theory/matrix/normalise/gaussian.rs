//! Gaussian integrals over all vectors.

use super::factor::as_transpose;
use super::scalar::definiteness;
use super::word::replaced;
use super::{scalar_part, written};
use crate::core::{Builtin, Expr, Head, Region, Symbol};
use crate::symbolic::{Monomial, Normaliser, Polynomial, Sign};

pub fn integral(normaliser: &mut Normaliser, integral: &Expr) -> Option<Polynomial> {
    let (Head::Over(bound, Region::Space), [body]) = integral.parts() else {
        return None;
    };
    if normaliser.premises().is_complex || !bound.shape()?.columns.is_one() {
        return None;
    }
    let variable = bound.copy(integral);
    let body = normaliser.normal(&body.with(bound, &Expr::symbol(&variable)))?;
    normaliser.termwise(&body, |normaliser, term| {
        integral_of_term(normaliser, term, &variable)
    })
}

/// `∫ p(x) e^{w(x)} = e^{w(m)} √((2π)ⁿ / det A) E[p(m + z)]` for a polynomial `p` and a quadratic `w`
/// whose Hessian `-A` is negative definite. It peaks at `m`, and `z` is normal with the covariance `A⁻¹`.
fn integral_of_term(
    normaliser: &mut Normaliser,
    term: &Monomial,
    variable: &Symbol,
) -> Option<Polynomial> {
    let x = Expr::symbol(variable);
    let shape = variable.shape()?;
    let e = Expr::leaf(Head::E);
    let exponent = term.exponent_of(&e)?;
    let gradient = normaliser.expanded(&exponent.slope(variable))?;
    let precision = normaliser.expanded(&-gradient.slope(variable))?;
    if precision.depends_on(variable)
        || precision.is_zero()
        || definiteness(normaliser, &precision) != Sign::Positive
    {
        return None;
    }
    let origin = Builtin::Filled.of([Expr::integer(0), shape.rows.clone(), shape.columns.clone()]);
    let pull = normaliser.expanded(&gradient.with(variable, &origin))?;
    // A kink in the exponent leaves no trace in its Hessian.
    let at_origin = exponent.with(variable, &origin);
    let quadratic =
        &at_origin + Builtin::Inner.of([&pull - Expr::ratio(1, 2) * &precision * &x, x.clone()]);
    if !normaliser.is_zero(&(exponent - quadratic)) {
        return None;
    }
    let covariance = precision.powi(-1);
    let mean = normaliser.expanded(&(&covariance * &pull))?;
    let peak = at_origin + Expr::ratio(1, 2) * Builtin::Inner.of([pull, mean.clone()]);
    let volume = (Expr::integer(2) * Expr::leaf(Head::Pi)).pow(&(Expr::ratio(1, 2) * &shape.rows))
        * precision
            .then(Builtin::Determinant)
            .pow(&Expr::ratio(-1, 2));
    let centred = normaliser.normal(
        &term
            .without(&e)
            .to_expr(&1.into())
            .with(variable, &(mean + &x)),
    )?;
    let moment = normaliser.termwise(&centred, |normaliser, term| {
        central_moment(normaliser, term, &x, &covariance)
    })?;
    let mass = normaliser.normal(&(peak.exp() * volume))?;
    normaliser.multiply(&mass, &moment)
}

/// `E[z] = 0`, `E[z zᵀ] = C` and `E[zᵀ B z] = tr(B C)`.
fn central_moment(
    normaliser: &mut Normaliser,
    term: &Monomial,
    z: &Expr,
    covariance: &Expr,
) -> Option<Polynomial> {
    let is_z = |factor: &Expr| as_transpose(factor).unwrap_or(factor) == z;
    let degree_of = |word: &[Expr]| {
        let is_plain = word
            .iter()
            .all(|factor| is_z(factor) || !factor.contains(z));
        is_plain.then(|| word.iter().filter(|factor| is_z(factor)).count())
    };
    let mut degree = degree_of(&term.ordered)?;
    let mut traces = Vec::new();
    for power in term
        .powers
        .iter()
        .filter(|power| power.to_expr().contains(z))
    {
        let (Head::Call(Builtin::Trace), [word]) = power.base.parts() else {
            return None;
        };
        degree +=
            degree_of(word.factors())? * usize::try_from(power.exponent.as_integer()?).ok()?;
        traces.push((power, word.factors()));
    }
    match (degree, traces.as_slice()) {
        (0, _) => Some(Polynomial::monomial(term.clone())),
        _ if degree % 2 == 1 => Some(Polynomial::zero()),
        (2, []) => {
            let position = term.ordered.iter().position(|factor| factor == z)?;
            if as_transpose(term.ordered.get(position + 1)?)? != z {
                return None;
            }
            let covariance = normaliser.normal(covariance)?;
            let word = replaced(
                normaliser,
                &term.ordered,
                position..position + 2,
                &covariance,
            )?;
            normaliser.multiply(&scalar_part(term), &word)
        }
        (2, [(power, [first, between @ .., last])]) if is_z(first) && is_z(last) => {
            let trace = normaliser.normal(&(written(between) * covariance).then(Builtin::Trace))?;
            normaliser.multiply(&trace, &Polynomial::monomial(term.without(&power.base)))
        }
        _ => None,
    }
}
