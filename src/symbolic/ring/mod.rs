//! Arithmetic on normal forms: sums, products, fractions and the test for zero.

mod fraction;
mod polynomial;
mod product;
mod table;
mod zero;

pub use fraction::Factors;
pub use polynomial::{Monomial, Polynomial, Power, constant_term, is_compound};
