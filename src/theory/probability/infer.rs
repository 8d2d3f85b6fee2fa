//! Covariances, which are written out by their means.

use std::convert::Infallible;

use crate::core::{Builtin, Expr};
use crate::theory::infer::{Inference, Mismatch, Shaped};

/// `E[a bᵀ] - E[a] E[b]ᵀ`. Inference drops the transposes of scalars.
pub fn covariance<E>(
    a: &Expr,
    b: &Expr,
    mean: impl Fn(Expr) -> Result<Expr, E>,
) -> Result<Expr, E> {
    let product = mean(a * b.then(Builtin::Transpose))?;
    Ok(product - mean(a.clone())? * mean(b.clone())?.then(Builtin::Transpose))
}

impl Inference<'_> {
    pub(in crate::theory) fn covariance(&mut self, a: &Expr, b: &Expr) -> Result<Shaped, Mismatch> {
        let Ok(written_out) = covariance::<Infallible>(a, b, |value| Ok(value.mean()));
        self.infer(&written_out)
    }
}
