//! Random variables, their expectations, events, and unspecified distributions.

mod event;
mod independence;
mod infer;
mod joint;
pub(super) mod lower;
pub(super) mod marginal;
mod named;
pub(super) mod normalise;
mod outcomes;

pub use event::{complement, conjunctions, indicator};
pub use independence::Independence;
pub use infer::covariance;
pub use named::mean_under;
