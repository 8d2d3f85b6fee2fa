//! The wording of every reason.

pub mod decision;
