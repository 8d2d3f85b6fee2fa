//! The mathematics that goes beyond scalars.
//!
//! A theory types its notation, proves what it can by rule, and lowers the rest to scalars.

mod infer;
mod lower;
mod matrix;
mod normalise;
mod probability;

pub use infer::{Inferred, Known, Layout, Mismatch, Operands, SquareFor, infer};
pub use lower::Lowering;
pub use matrix::Outline;
pub use normalise::normaliser;
pub use probability::covariance;

use crate::core::{Expr, Head};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Theory {
    Matrix,
    Probability,
}

impl Theory {
    /// The theory that gives the outermost operation its meaning.
    /// Sums, products, powers and derivatives belong to none, whatever their operands are.
    pub fn of(expr: &Expr) -> Option<Theory> {
        match expr.head() {
            Head::Symbol(symbol) | Head::Apply(symbol, _) if symbol.is_matrix() => {
                Some(Theory::Matrix)
            }
            Head::Call(builtin) if builtin.native().is_none() => Some(Theory::Matrix),
            Head::Matrix(_) => Some(Theory::Matrix),
            Head::Expectation | Head::Covariance | Head::Probability(..) => {
                Some(Theory::Probability)
            }
            _ => None,
        }
    }
}
