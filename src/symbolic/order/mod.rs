//! Signs: what the premises say of them, and what follows.

mod bounds;
mod cases;
mod definedness;
mod facts;
mod inequality;
mod sign;

pub(super) use definedness::may_hide_a_pole;
pub(super) use facts::Facts;

/// What is known of a value wherever it is defined. Any knowledge implies that the value is real.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sign {
    Unknown,
    NotNegative,
    Positive,
}
