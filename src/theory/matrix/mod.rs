//! Vectors and matrices.

pub(super) mod lower;
