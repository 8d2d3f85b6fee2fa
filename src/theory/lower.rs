//! Hands each operation that goes beyond scalars to the theory that lowers it.

use super::probability::lower::Model;
use super::{Theory, extremum, matrix};
use crate::core::{Claim, Expr, Head};
use crate::numeric::{Evaluated, Lowerer, Tensor, Theories};

/// What the theories must know of a whole claim to lower its parts alike.
pub struct Lowering {
    probability: Model,
}

impl Lowering {
    pub fn of(claim: &Claim) -> Lowering {
        Lowering {
            probability: Model::of(claim),
        }
    }
}

impl Theories for Lowering {
    fn lower(&self, lowerer: &mut Lowerer, expr: &Expr) -> Option<Evaluated<Tensor>> {
        match Theory::of(expr) {
            Some(Theory::Matrix) => matrix::lower::lower(lowerer, expr)
                .or_else(|| self.probability.lower(lowerer, expr)),
            Some(Theory::Probability) => self.probability.lower(lowerer, expr),
            Some(Theory::Extremum) => Some(extremum::lower(lowerer, expr)),
            None if matches!(
                expr.head(),
                Head::Over(..) | Head::Integral(_) | Head::Symbol(_)
            ) =>
            {
                self.probability.lower(lowerer, expr)
            }
            None => None,
        }
    }

    fn consequences(&self, lowerer: &mut Lowerer, condition: &Expr) -> Evaluated<Vec<Expr>> {
        self.probability.instances(lowerer, condition)
    }
}
