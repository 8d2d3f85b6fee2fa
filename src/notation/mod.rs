//! Formula text to a tree of what was written, with byte spans.
//!
//! The tree keeps ambiguities: things written side by side stay a flat row, so that `resolve` can read
//! `a(x+1)` as a call or as a product without parsing again. Nothing is dropped: what cannot be read becomes
//! a [`Kind::Error`] node, which costs only the side that holds it.

mod brackets;
mod chain;
mod latex;
mod print;
mod tree;

pub use chain::{Chain, Joint, Side, split_chains};
pub use latex::{greek_command, known_commands, parse};
pub use tree::{
    Arrow, Big, Bracket, Fault, Kind, Letter, Node, Operator, Relation, Row, span_of, spelling,
    walk,
};
