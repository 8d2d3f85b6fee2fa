//! Greatest and least values, and the places where they are taken.
//!
//! An extremum runs over the points between its ends at which its body has a value.

mod lower;
mod normalise;

pub(super) use lower::lower;
pub(super) use normalise::normal;

use crate::core::Expr;

fn is_unbounded(ends: &[Expr]) -> bool {
    ends.iter().all(|end| end.infinite_sign().is_some())
}
