//! Random variables, their expectations, and unspecified distributions.

pub(super) mod lower;
pub(super) mod normalise;
