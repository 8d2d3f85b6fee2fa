//! The only place where a reason becomes words.

pub mod english;
