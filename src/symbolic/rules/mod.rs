//! The laws of powers and of the built-in functions.

mod complex;
mod constant;
mod function;
mod higher;
mod logarithm;
mod power;
mod recurrence;
mod special;
mod whole;

pub use power::is_even_root;
