//! Integrals over positive definite matrices.
//!
//! `∫ |X|^{a - (D+1)/2} e^{-tr(BX)} dX = Γ_D(a) |B|^{-a}`, under which the mean of `X` is `a B⁻¹`.

use super::{Space, either};
use crate::core::{Builtin, Comparator, Expr, Head};
use crate::numeric::Tensor;

/// The body must be a power of the determinant times an exponential and a linear function.
pub(super) fn integral(space: &mut Space, variable: &Tensor, body: &Expr) -> Option<Expr> {
    let size = variable.rows as i64;
    let determinant = variable.determinant().ok()?;
    let mut shape = Expr::ratio(size + 1, 2);
    let mut linear = Expr::integer(1);
    let mut exponential = Expr::integer(1);
    for factor in body.factors() {
        match factor.parts() {
            _ if *factor == determinant => shape = shape + Expr::integer(1),
            (Head::Pow, [base, exponent]) if *base == determinant && space.is_fixed(exponent) => {
                shape = shape + exponent;
            }
            _ if space.degree(factor).is_some() => linear = linear * factor,
            _ => exponential = exponential * factor,
        }
    }
    let exponent = space.exponent(&exponential)?;
    if space.degree(&exponent)? != 1 || space.degree(&linear)? > 1 {
        return None;
    }
    let rate = symmetric_part(&Tensor {
        entries: space.gradient_at_origin(&-exponent)?,
        ..*variable
    });
    let root_of_determinant = Expr::product(rate.cholesky().diagonal());
    let total =
        multivariate_gamma(size, &shape) * root_of_determinant.pow(&(Expr::integer(-2) * &shape));
    let mean = rate.inverse().ok()?.scaled(&shape);
    let value = total * space.at_origin(&exponential) * space.at(&linear, &mean.entries);
    let converges = shape.compare(Comparator::Greater, &Expr::ratio(size - 1, 2));
    Some(either(converges, value, Expr::infinity(1)))
}

fn symmetric_part(matrix: &Tensor) -> Tensor {
    Tensor::from_fn(matrix.rows, matrix.columns, |row, column| {
        (matrix.at(row, column) + matrix.at(column, row)) * Expr::ratio(1, 2)
    })
}

fn multivariate_gamma(size: i64, shape: &Expr) -> Expr {
    let gammas = (0..size).map(|step| (shape - Expr::ratio(step, 2)).then(Builtin::Gamma));
    Expr::leaf(Head::Pi).pow(&Expr::ratio(size * (size - 1), 4)) * Expr::product(gammas)
}
