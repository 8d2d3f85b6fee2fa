//! Messages in English.

pub mod edit;
pub mod syntax;
