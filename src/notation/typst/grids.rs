//! Column vectors, matrices and lists of cases.

use typst_syntax::{SyntaxKind, ast};

use super::names;
use super::rows::Builder;
use super::syntax::{Argument, Part};
use crate::notation::brackets::pair_brackets;
use crate::notation::{Bracket, Kind, Node, Row};
use crate::span::Span;

impl Builder<'_> {
    pub fn column(&self, arguments: &[Argument], span: Span) -> Option<Kind> {
        let entries = arguments.iter().filter(|argument| argument.name.is_none());
        let grid = entries.map(|entry| Some(vec![self.cell(entry.value)?]));
        self.delimited(grid.collect::<Option<_>>()?, arguments, span)
    }

    pub fn matrix(&self, arguments: &[Argument], span: Span) -> Option<Kind> {
        let mut grid = vec![Vec::new()];
        for argument in arguments {
            if argument.name.is_none() {
                grid.last_mut()?.push(self.cell(argument.value)?);
            }
            if argument.ends_row {
                grid.push(Vec::new());
            }
        }
        grid.retain(|line| !line.is_empty());
        self.delimited(grid, arguments, span)
    }

    /// An alignment point within a cell only places it. A line break there makes no row of the grid.
    fn cell(&self, content: Part) -> Option<Row> {
        let mut nodes = self.flat(content);
        nodes.retain(|node| !matches!(node.kind, Kind::Align));
        let is_broken = nodes.iter().any(|node| matches!(node.kind, Kind::RowBreak));
        (!is_broken).then(|| pair_brackets(nodes))
    }

    /// Bars make a determinant or a norm of a grid.
    fn delimited(&self, grid: Vec<Vec<Row>>, arguments: &[Argument], span: Span) -> Option<Kind> {
        let chosen = arguments
            .iter()
            .find(|argument| argument.name == Some("delim"));
        let bar = match chosen.map(|argument| self.delimiter(argument.value)) {
            None => return Some(Kind::Grid(grid)),
            Some(glyph) => match &*glyph? {
                "" | "(" | "[" | "{" => return Some(Kind::Grid(grid)),
                "|" => Bracket::Bar,
                "‖" | "||" => Bracket::DoubleBar,
                _ => return None,
            },
        };
        Some(Kind::Group(
            bar,
            bar,
            [Node::new(Kind::Grid(grid), span)].into(),
        ))
    }

    fn delimiter(&self, value: Part) -> Option<String> {
        Some(match value.kind() {
            SyntaxKind::None => String::new(),
            SyntaxKind::Str => value.node.cast::<ast::Str>()?.get().into(),
            SyntaxKind::MathText | SyntaxKind::MathShorthand => value.text().to_owned(),
            _ => names::glyph(self.source(value))?.to_owned(),
        })
    }

    pub fn cases(&self, branches: &[Part]) -> Kind {
        let nodes: Vec<Vec<Node>> = branches.iter().map(|branch| self.flat(*branch)).collect();
        let lines = nodes
            .iter()
            .flat_map(|branch| branch.split(|node| matches!(node.kind, Kind::RowBreak)))
            .filter(|line| !line.is_empty());
        Kind::Cases(lines.map(|line| self.case(line)).collect())
    }

    /// A case needs no alignment point: its condition may just start with a gap or with words.
    fn case(&self, line: &[Node]) -> Vec<Row> {
        let is_align = |node: &Node| matches!(node.kind, Kind::Align);
        let starts_condition = |pair: &[Node]| {
            let is_words = matches!(pair[1].kind, Kind::Word(_) | Kind::Text(_))
                && self.text[pair[1].span.start..].starts_with('"');
            !pair[0].awaits_operand() && (is_words || matches!(pair[1].kind, Kind::Gap))
        };
        let cells: Vec<&[Node]> = match line.windows(2).position(starts_condition) {
            Some(last) if !line.iter().any(is_align) => vec![&line[..=last], &line[last + 1..]],
            _ => line.split(is_align).collect(),
        };
        let paired = |cell: &[Node]| pair_brackets(cell.to_vec());
        cells.into_iter().map(paired).collect()
    }
}
