//! Operators and states.
//!
//! Without assumed equations, an identity holds for all operators if it holds for all complex matrices, and so they are
//! written as those. With them it is decided by ordering the factors, since `[x, p] = iħ` holds for no matrices.

mod matrices;
mod ordering;
mod words;

pub use matrices::{pauli_matrix, qubit_state};
pub use ordering::Ordering;

use super::Outline;
use crate::core::{Expr, Properties, Symbol};

/// What is known of the symbols of a step.
pub struct Operators<'a> {
    pub outline: &'a dyn Fn(&Expr) -> Outline,
    pub properties: &'a dyn Fn(&Symbol) -> Properties,
    pub is_complex: &'a dyn Fn(&Symbol) -> bool,
}
