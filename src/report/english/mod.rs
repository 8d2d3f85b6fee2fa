//! The wording of every reason, assumption and piece of advice.

pub mod advice;
pub mod blocker;
mod decision;
pub mod edit;
mod foreign;
mod formulas;
pub mod grounds;
mod obstacle;
pub mod reason;
pub mod ruling;
mod syntax;
pub mod unread;

pub use formulas::Formulas;

use crate::core::{Expr, Symbol};
use crate::notation::{Notation, plain};

pub const SKIPPED: &str = "skipped by a comment";
pub const NEEDLESS_SKIP: &str = "this `skip` is not needed: nothing that it covers is flagged";
const BUG: &str =
    "the checker failed on this chain, which is a bug in deriv: please report the formula";

/// A written symbol as it looks on the page.
pub fn name(symbol: &Symbol) -> String {
    plain(&Expr::symbol(symbol))
}

/// A written symbol as it is typed.
fn typed(symbol: &Symbol, notation: &dyn Notation) -> String {
    notation.print(&Expr::symbol(symbol))
}
