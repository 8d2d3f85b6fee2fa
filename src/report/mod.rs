//! Turns judgements into a report. Only here does a reason become English.

mod counterexample;
pub mod english;

pub use counterexample::counterexample;
