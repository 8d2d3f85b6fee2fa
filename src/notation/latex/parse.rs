//! Runs the grammar, within the limits that keep it safe on any text.

use pest::Parser;

use super::nesting::nesting;
use super::rows::row;
use crate::notation::brackets::MOST_NESTING;
use crate::notation::{Fault, Kind, Node, Row};
use crate::span::Span;

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/ligatures.pest"]
#[grammar = "../grammar/formula.pest"]
pub(super) struct Grammar;

pub(super) type Pair<'a> = pest::iterators::Pair<'a, Rule>;
pub(super) type Pairs<'a> = pest::iterators::Pairs<'a, Rule>;

/// The longest formula, in bytes. It bounds the memory that one tree takes.
pub const MOST_BYTES: usize = 1 << 20;

/// The error is a fault of the text as a whole. All others are nodes.
pub(super) fn parse(text: &str) -> Result<Row, Fault> {
    if text.len() > MOST_BYTES {
        return Err(Fault::TooLong { limit: MOST_BYTES });
    }
    if nesting(text) > MOST_NESTING {
        return Err(Fault::TooDeep {
            limit: MOST_NESTING,
        });
    }
    let mut pairs = Grammar::parse(Rule::formula, text).map_err(|_| Fault::NotAFormula)?;
    let formula = pairs.next().ok_or(Fault::NotAFormula)?;
    Ok(row(formula.into_inner()))
}

/// The row for a text that is not parsed.
pub fn refusal(fault: Fault, text: &str) -> Row {
    [error(fault, Span::new(0, text.len()))].into()
}

pub(super) fn error(fault: Fault, span: Span) -> Node {
    Node::new(Kind::Error(fault), span)
}

/// The span without trailing white space.
pub(super) fn span(pair: &Pair) -> Span {
    let start = pair.as_span().start();
    Span::new(start, start + pair.as_str().trim_end().len())
}

/// The text of the next pair, or nothing.
pub(super) fn next_text<'a>(pairs: &mut Pairs<'a>) -> &'a str {
    pairs.next().map_or("", |pair| pair.as_str())
}

/// The inside of an argument that the grammar does not look into. Its closing brace may be missing.
pub(super) fn unbraced(raw: &str) -> &str {
    match raw.strip_prefix('{') {
        Some(rest) => rest.strip_suffix('}').unwrap_or(rest),
        None => raw,
    }
}

/// The command or the character that a text starts with; empty at its end.
pub fn first_token(text: &str) -> &str {
    let length = match text.strip_prefix('\\') {
        Some(name) => {
            1 + name
                .bytes()
                .take_while(u8::is_ascii_alphabetic)
                .count()
                .max(1)
        }
        None => 1,
    };
    &text[..text.ceil_char_boundary(length)]
}
