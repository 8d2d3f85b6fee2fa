//! Matrices and lists of cases, as environments and as the commands of plain TeX.

use super::parse::{Pair, Rule, span};
use super::rows::{flat, paired};
use crate::notation::{Bracket, Fault, Kind, Node, Row};

pub(super) fn environment(whole: &Pair) -> Kind {
    let mut parts = whole.clone().into_inner();
    let name = parts.next().map_or("", |name| name.as_str());
    let last = parts.clone().next_back();
    if last.is_none_or(|last| last.as_rule() != Rule::ended) {
        return Kind::Error(Fault::Unended {
            environment: name.into(),
        });
    }
    grid_kind(name, &flat(parts), whole)
}

/// What the environment of this name makes of its unpaired nodes, which are typed within `whole`.
pub(super) fn grid_kind(name: &str, nodes: &[Node], whole: &Pair) -> Kind {
    let between = |bar| {
        let inner = Node::new(Kind::Grid(grid(nodes)), span(whole));
        Kind::Group(bar, bar, [inner].into())
    };
    match name.trim_end_matches('*') {
        "vmatrix" | "vsmallmatrix" => between(Bracket::Bar),
        "Vmatrix" | "Vsmallmatrix" => between(Bracket::DoubleBar),
        _ if name.ends_with("cases*") => Kind::Cases(grid(&with_words(nodes, whole.get_input()))),
        _ if name.ends_with("cases") => Kind::Cases(grid(nodes)),
        _ => Kind::Grid(grid(nodes)),
    }
}

fn is_row_break(node: &Node) -> bool {
    matches!(node.kind, Kind::RowBreak)
}

fn is_align(node: &Node) -> bool {
    matches!(node.kind, Kind::Align)
}

fn grid(nodes: &[Node]) -> Vec<Vec<Row>> {
    let cells = |line: &[Node]| {
        line.split(is_align)
            .map(|cell| paired(cell.to_vec()))
            .collect()
    };
    let lines = nodes.split(is_row_break);
    lines.filter(|line| !line.is_empty()).map(cells).collect()
}

/// In these cases the second column is text, with its formulas between dollars.
fn with_words(nodes: &[Node], source: &str) -> Vec<Node> {
    let mut worded = Vec::new();
    for line in nodes.split_inclusive(is_row_break) {
        let value_length = line
            .iter()
            .position(is_align)
            .map_or(line.len(), |align| align + 1);
        let (value, condition) = line.split_at(value_length);
        worded.extend_from_slice(value);
        let (mut passed, mut is_formula) = (value.last().map_or(0, |last| last.span.end), false);
        // Some renderers take a condition without dollars for a formula, and so do their users.
        let end = condition.last().map_or(passed, |last| last.span.start);
        let has_dollars = source
            .get(passed..end)
            .is_some_and(|text| text.contains('$'));
        let is_text = has_dollars || !crate::notation::has_relation(condition);
        for node in condition {
            let between = source.get(passed..node.span.start).unwrap_or_default();
            is_formula ^= between.matches('$').count() % 2 == 1;
            passed = passed.max(node.span.start);
            let words = || Kind::Text(source[node.span.range()].into());
            worded.push(match node.letter() {
                Some(_) if is_text && !is_formula => Node::new(words(), node.span),
                _ => node.clone(),
            });
        }
    }
    worded
}

/// The rows of `\eqalignno` without their third cells, which number them.
pub(super) fn without_numbers(mut nodes: Vec<Node>) -> Vec<Node> {
    let mut aligns = 0;
    nodes.retain(|node| {
        aligns = if is_row_break(node) {
            0
        } else {
            aligns + usize::from(is_align(node))
        };
        aligns < 2
    });
    nodes
}
