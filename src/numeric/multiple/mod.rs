//! Integrals over all of space and over positive definite matrices, without multiple quadrature.
//!
//! Each is rewritten exactly, as a closed form or as an integral in one variable. An integrand of
//! no known form is unsupported.

mod ellipsoid;
mod matrix_gamma;
mod space;

use space::Space;

use super::{Budget, Evaluated, Tensor};
use crate::core::{
    Comparator, Expr, Head, NoValue, Region, Symbol, Unsupported, Work, differentiate,
};

/// The work of placing an integrand at a node grows with its size only so far, since parts are shared.
const MOST_NODE_WORK: u32 = 200;
/// About how often the integrand of a matrix gamma integral is gone through.
const MATRIX_GAMMA_PASSES: i64 = 10;

/// The integral of each entry of the body over every value of the variable in the region.
pub(super) fn integral(
    variable: &Tensor,
    region: Region,
    body: &Tensor,
    budget: &Budget,
) -> Evaluated<Tensor> {
    let mut space = Space::of(variable);
    let passes = match region {
        Region::PositiveDefinite => MATRIX_GAMMA_PASSES,
        _ => 2_i64.saturating_pow(space.dimension() as u32),
    };
    body.try_map(|entry| {
        let work = passes.saturating_mul(entry.size().min(MOST_NODE_WORK).into());
        budget.spend(work, Work::MultipleIntegrals)?;
        let integral = match region {
            Region::PositiveDefinite => matrix_gamma::integral(&mut space, variable, entry),
            _ => over_space(&mut space, entry),
        };
        integral.ok_or(NoValue::Unsupported(Unsupported::MultipleIntegralForm))
    })
}

fn over_space(space: &mut Space, body: &Expr) -> Option<Expr> {
    if body.is_zero() {
        return Some(body.clone());
    }
    let factors = body.factors().iter().cloned();
    let (polynomial, weight): (Vec<_>, Vec<_>) =
        factors.partition(|factor| space.degree(factor).is_some());
    let [polynomial, weight] = [polynomial, weight].map(Expr::product);
    let exponent = space
        .exponent(&weight)
        .filter(|exponent| space.degree(exponent) == Some(2) && !exponent.has(&Head::I));
    let closed = match &exponent {
        Some(exponent) => ellipsoid::gaussian(space, &polynomial, &weight, exponent),
        None => by_parts_of_weight(space, &polynomial, &weight),
    };
    match (closed, space.variables(), exponent) {
        // Where the Gaussian opens upwards, the integral along the line shows the divergence.
        (Some(closed), [variable], Some(exponent)) => {
            let zero = Expr::integer(0);
            let curvature = differentiate(&differentiate(&exponent, variable)?, variable)?;
            let decays = curvature
                .with(variable, &zero)
                .compare(Comparator::Less, &zero);
            Some(either(decays, closed, along_line(body, variable)))
        }
        (Some(closed), ..) => Some(closed),
        (None, [variable], _) => Some(along_line(body, variable)),
        (None, ..) => ellipsoid::radial(space, &polynomial, &weight),
    }
}

/// A weight that is a sum is integrated term by term, and a mixture under its own integral.
fn by_parts_of_weight(space: &mut Space, polynomial: &Expr, weight: &Expr) -> Option<Expr> {
    match weight.parts() {
        (Head::Add, terms) if space.dimension() > 1 => {
            let integrals = terms
                .iter()
                .map(|term| over_space(space, &(polynomial * term)));
            integrals.collect::<Option<Vec<_>>>().map(Expr::sum)
        }
        (Head::Integral(bound), [inner, ends @ ..])
            if !polynomial.depends_on(bound) && ends.iter().all(|end| space.is_fixed(end)) =>
        {
            Some(weight.with_body(over_space(space, &(polynomial * inner))?))
        }
        _ => None,
    }
}

fn along_line(body: &Expr, variable: &Symbol) -> Expr {
    let args = vec![body.clone(), Expr::infinity(-1), Expr::infinity(1)];
    Expr::raw(Head::Integral(variable.clone()), args)
}

fn either(condition: Expr, then: Expr, otherwise: Expr) -> Expr {
    Expr::raw(Head::Cases, vec![condition, then, Expr::truth(), otherwise])
}
