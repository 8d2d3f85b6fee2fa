//! One edit of a side, as text and as a change to its tree.

use crate::notation::{Node, parse, span_of};
use crate::span::Span;

/// Replaces text. It also knows what that does to the tree, so that trying it needs no parsing of the whole side.
#[derive(Clone)]
pub struct Edit {
    pub span: Span,
    pub new: String,
    pub label: &'static str,
    /// Edits of a lower rank are likelier, and tried first.
    pub rank: u8,
    /// The neighbouring nodes that change, and what takes their place.
    pub(super) changes: Vec<(Span, Change)>,
}

#[derive(Clone)]
pub(super) enum Change {
    Nodes(Vec<Node>),
    /// Text to parse, followed by the nodes that stay.
    Text(String, Vec<Node>),
}

impl Edit {
    /// Whether it changes one sign or number that is written, which nothing unstated would explain.
    pub fn is_slip_of_the_pen(&self) -> bool {
        self.rank <= 1
            && [
                "this sign",
                "a sign is missing here",
                "this number",
                "this exponent",
                "this bound",
            ]
            .contains(&self.label)
    }

    pub fn apply(&self, row: &[Node]) -> Vec<Node> {
        self.changes
            .iter()
            .rev()
            .fold(row.to_vec(), |row, (target, change)| match change {
                Change::Nodes(nodes) => splice(&row, *target, nodes),
                Change::Text(text, kept) => {
                    splice(&row, *target, &[&parse(text), kept.as_slice()].concat())
                }
            })
    }
}

fn splice(row: &[Node], target: Span, new: &[Node]) -> Vec<Node> {
    let (first, last) = (
        row.iter().position(|node| node.span.start == target.start),
        row.iter().rposition(|node| node.span.end == target.end),
    );
    if let Some((first, last)) = first.zip(last).filter(|(first, last)| first <= last) {
        return [&row[..first], new, &row[last + 1..]].concat();
    }
    let mut row = row.to_vec();
    for node in row.iter_mut().filter(|node| node.span.covers(target)) {
        for inner in node
            .rows_mut()
            .filter(|inner| span_of(inner).covers(target))
        {
            *inner = splice(inner, target, new).into();
        }
    }
    row
}
