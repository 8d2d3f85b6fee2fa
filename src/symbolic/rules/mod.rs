//! The laws of powers and of the built-in functions.

mod complex;
mod constant;
mod function;
mod logarithm;
mod power;
mod special;

pub use power::is_even_root;
