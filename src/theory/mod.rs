//! The mathematics that goes beyond scalars.
//!
//! A theory types its notation, proves what it can by rule, and lowers the rest to scalars.

mod extremum;
mod infer;
mod lower;
mod matrix;
mod normalise;
mod operator;
mod probability;
mod space;

pub use infer::{Inferred, Known, Layout, Mismatch, Operands, SquareFor, infer};
pub use lower::Lowering;
pub use matrix::Outline;
pub use normalise::normaliser;
pub use operator::{Operators, Ordering, pauli_matrix, qubit_state};
pub use probability::{Independence, complement, conjunctions, covariance, indicator, mean_under};
pub use space::{Chart, FieldEquations, Space, Unwritable, Writer, contracted};

use crate::core::{Builtin, Expr, Head, Region, Symbol};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Theory {
    Matrix,
    Probability,
    Extremum,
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
            Head::Call(Builtin::Conjugate)
                if expr.args()[0]
                    .head()
                    .symbol()
                    .is_some_and(Symbol::is_matrix) =>
            {
                Some(Theory::Matrix)
            }
            Head::Matrix(_) => Some(Theory::Matrix),
            Head::Expectation
            | Head::Covariance
            | Head::Probability(..)
            | Head::Indicator
            | Head::Over(_, Region::Support) => Some(Theory::Probability),
            Head::Extremum(..) => Some(Theory::Extremum),
            _ => None,
        }
    }
}
