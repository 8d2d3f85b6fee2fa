//! Turns judgements into the records of a report. Only here does a reason become English.

mod counterexample;
mod english;
mod entry;
mod latex;
mod problem;
mod reference;
mod uses;

pub use entry::{Detail, Entry, refusal, skipped};
pub use problem::{error, needless_skip};
pub use reference::function_reference;
pub use uses::Statements;
