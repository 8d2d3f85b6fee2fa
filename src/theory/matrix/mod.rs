//! Vectors and matrices.

mod infer;
pub(super) mod lower;
pub(super) mod normalise;
mod product;
mod sizes;

pub use product::Outline;
pub(super) use sizes::Sizes;
