//! Finds the lines of a formula, whether row breaks or a grid lay them out.

use super::{is_space, starts_with_relation, visible};
use crate::notation::annotation::Annotation;
use crate::notation::tree::{Kind, Node, Row, has_relation};

/// A row with no more cells may be an equation and a remark on it.
const MOST_ALIGNED_CELLS: usize = 2;

/// What stands between two row breaks. It is never blank.
pub(super) struct Line<'a> {
    pub nodes: &'a [Node],
    pub annotations: &'a [Annotation],
    /// Whether the line below starts with a relation sign.
    pub is_above_sign: bool,
}

pub(super) fn lines<'a>(nodes: &'a [Node], mut annotations: &'a [Annotation]) -> Vec<Line<'a>> {
    let mut rows = nodes
        .split(|node| matches!(node.kind, Kind::RowBreak))
        .filter_map(|row| Some((row, visible(row).next_back()?.span.end)))
        .peekable();
    let mut lines = Vec::new();
    while let Some((nodes, end)) = rows.next() {
        let below = rows.peek();
        let count = match below {
            Some(_) => annotations.partition_point(|annotation| annotation.row_start < end),
            None => annotations.len(),
        };
        let (own, later) = annotations.split_at(count);
        annotations = later;
        lines.push(Line {
            nodes,
            annotations: own,
            is_above_sign: below.is_some_and(|(row, _)| starts_with_relation(row)),
        });
    }
    lines
}

/// A grid or a brace that holds equations, and is not itself a side, only lays them out.
pub(super) fn unwrap_grids(formula: &[Node]) -> Vec<Node> {
    let mut nodes: Vec<Node> = Vec::with_capacity(formula.len());
    let mut starts_chain = true;
    for node in formula {
        match &node.kind {
            Kind::Grid(grid) if starts_chain && holds_relation(grid) => {
                push_cells(&mut nodes, grid, node)
            }
            Kind::Cases(grid) if starts_chain && is_system(grid) => {
                push_cells(&mut nodes, grid, node)
            }
            _ => nodes.push(node.clone()),
        }
        if !is_space(node) {
            starts_chain = matches!(
                node.kind,
                Kind::RowBreak | Kind::Arrow(_) | Kind::Comma | Kind::Text(_)
            );
        }
    }
    nodes
}

fn push_cells(nodes: &mut Vec<Node>, grid: &[Vec<Row>], whole: &Node) {
    for line in grid {
        // In a table each cell stands by itself, while an alignment spreads one formula over several.
        let is_table = line.iter().any(|cell| is_whole_equation(cell))
            && !line.iter().any(|cell| starts_with_relation(cell));
        for cell in line {
            nodes.extend(cell.iter().cloned());
            nodes.push(Node::new(
                if is_table && line.len() > MOST_ALIGNED_CELLS {
                    Kind::Comma
                } else {
                    Kind::Align
                },
                whole.span,
            ));
        }
        nodes.push(Node::new(Kind::RowBreak, whole.span));
    }
}

fn is_whole_equation(cell: &[Node]) -> bool {
    matches!(cell, [first, inner @ .., last] if first.relation().is_none() && last.relation().is_none() && has_relation(inner))
}

fn holds_relation(grid: &[Vec<Row>]) -> bool {
    grid.iter().flatten().any(|cell| has_relation(cell))
}

/// Whether a brace holds equations. True cases have their relations inside the second column.
fn is_system(grid: &[Vec<Row>]) -> bool {
    let leads_with_equation = |line: &Vec<Row>| has_relation(&line[0]);
    let is_lone_equation = |line: &Vec<Row>| line.len() == 1 && leads_with_equation(line);
    let is_aligned_sign = |cell: &Row| cell.first().and_then(Node::relation).is_some();
    let all_lead_with_equations = !grid.is_empty() && grid.iter().all(leads_with_equation);
    all_lead_with_equations
        || grid.iter().any(is_lone_equation)
        || grid.iter().flatten().any(is_aligned_sign)
}
