//! Random variables, their expectations, and unspecified distributions.

mod infer;
pub(super) mod lower;
pub(super) mod normalise;

pub use infer::covariance;
