//! Derivatives, and the operations that bind a variable.

mod antiderivative;
mod binder;
mod continuity;
mod definite;
mod derivative;
mod induction;
mod integral;
mod limit;
mod partial_fractions;
mod product;
mod restricted;
mod series;
mod sum;
