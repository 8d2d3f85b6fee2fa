//! Vectors and matrices.

mod infer;
mod product;
mod sizes;

pub use product::Outline;
pub(super) use sizes::Sizes;
