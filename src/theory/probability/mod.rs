//! Random variables, their expectations, and unspecified distributions.

mod infer;

pub use infer::covariance;
