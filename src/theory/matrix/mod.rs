//! Vectors and matrices.

pub(super) mod lower;
pub(super) mod normalise;
