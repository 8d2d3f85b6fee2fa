//! Cuts a formula into chains: expressions joined by relation signs.

mod asides;
mod cut;
mod draft;
mod lines;
mod splitter;
#[cfg(test)]
mod tests;

use super::annotation::{Annotated, Label, Reference};
use super::signs::{Arrow, Relation};
use super::tree::{Kind, Node, Row};
use crate::span::Span;
use splitter::Splitter;

/// Sides with a sign between each two. A chain that goes on from an earlier formula has an empty first side.
#[derive(Clone, Debug)]
pub struct Chain {
    pub sides: Vec<Side>,
    pub signs: Vec<Sign>,
    pub joint: Joint,
    /// The labels on its rows. Where chains share a row, they go to the one that the next row could continue.
    pub labels: Vec<Label>,
    /// The keys that its rows cite, in prose, over a sign or anywhere else.
    pub citations: Vec<Reference>,
}

#[derive(Clone, Debug)]
pub struct Side {
    pub row: Row,
    pub span: Span,
    /// Whether the layout leaves open where the side begins or ends, so that a failure proves nothing.
    pub is_uncertain: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Sign {
    pub relation: Relation,
    pub span: Span,
}

/// How a chain is tied to the one before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Joint {
    /// It starts a row.
    Row,
    /// It stands further along a row, after a comma or a gap.
    Beside,
    /// It is a remark on its row: in brackets, or after prose.
    Aside,
    Or,
    And,
    Arrow(Arrow, Span),
}

/// What may stand on a row beside its chain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// Only prose and other chains. Anything else is part of the chain or a fault. Only a condition in a remark
    /// leaves a side in doubt.
    Strict,
    /// Remarks and units too, as in notes. A gap parts formulas, and a side whose extent is unclear says so.
    Loose,
}

pub fn split_chains(formula: &Annotated, layout: Layout) -> Vec<Chain> {
    let nodes = super::modulus::with_plain_moduli(&lines::unwrap_grids(&formula.row));
    let mut splitter = Splitter::new(layout);
    for line in lines::lines(&nodes, &formula.annotations) {
        splitter.push_line(&line);
    }
    splitter.finish()
}

fn is_space(node: &Node) -> bool {
    matches!(node.kind, Kind::Align | Kind::Gap)
}

fn visible(row: &[Node]) -> impl DoubleEndedIterator<Item = &Node> {
    row.iter().filter(|node| !is_space(node))
}

fn starts_with_relation(row: &[Node]) -> bool {
    visible(row).next().and_then(Node::relation).is_some()
}

/// Whether the node is brackets around a condition, or around bracketed conditions.
fn holds_condition(node: &Node) -> bool {
    node.bracketed().is_some_and(|inner| {
        super::has_relation(inner) || inner.first().is_some_and(holds_condition)
    })
}

fn is_all_words(row: &[Node]) -> bool {
    row.iter().all(|node| node.word().is_some())
}
