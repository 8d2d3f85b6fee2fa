//! LaTeX, with the shorthand that people type.

mod lettering;
mod parse;
mod symbols;

pub use parse::parse;
pub use symbols::{greek_command, known_commands};
