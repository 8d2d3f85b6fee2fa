//! A failing step in; where its sides differ, and the small edits that might mend it, out.
//!
//! Edits are only proposed here. Whoever asks for them decides the step again with each.

mod discrepancy;
mod edit;
mod edits;
mod locate;

pub use discrepancy::{Discrepancy, missing_assumption, plot};
pub use edit::{Edit, EditKind, Rank};
pub use edits::{Mismatch, edits};
pub use locate::differences;
