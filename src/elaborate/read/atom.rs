//! Reads one node: brackets, fractions, roots and grids, and whatever the other files take on.

use super::nodes::{Rest, bare, function_symbol, round, take_if, whole_script};
use super::{Reader, unexpected};
use crate::core::{Accent, Builtin, Expr, Head, Spelling, Stem, Symbol};
use crate::elaborate::unread::{NotUnderstood, Read, Unread};
use crate::elaborate::{Foreign, Topic, conventions, prelude};
use crate::notation::{Big, Bracket, Kind, Node, Operator, Row, plain_text, walk};

/// The most entries of a matrix that is written out.
const MOST_ENTRIES: usize = 2500;

impl Reader<'_> {
    pub(super) fn atom(&mut self, node: &Node, rest: &mut Rest) -> Read {
        for theory in [
            Self::state,
            Self::trace_of_commutator,
            Self::operator_in_brackets,
            Self::tensor,
            Self::differential,
            Self::chance_notation,
            Self::method_notation,
        ] {
            if let Some(value) = theory(self, node, rest)? {
                return Ok(value);
            }
        }
        if self.is_note()
            && !matches!(node.kind, Kind::Big(_))
            && self.usage.foreign.has_upper_index(node)
        {
            return Err(Unread::at(node.span, Foreign::Indices));
        }
        let value = match &node.kind {
            Kind::Letter { letter, .. } => return self.letter(*letter, node, rest),
            Kind::Word(word) => return self.word(word, node, rest),
            Kind::Big(big) => return self.big_operator(*big, node, rest),
            Kind::Partial | Kind::Nabla => return self.nabla(node, rest),
            Kind::Group(_, _, row) if self.is_evaluation(node) => {
                return self.between_ends(row, node);
            }
            Kind::Group(open, _, row) => self.group(*open, row, node, rest)?,
            Kind::Number(numeral) => self.number(numeral, node, rest)?,
            Kind::Unit(symbol) => self.unit(symbol),
            Kind::Cancelled(row) => {
                // The next side may have the value at the arrow in its place.
                self.guess_in_note();
                self.expression(row)?
            }
            // The `physics` package writes the divergence with the command of this sign.
            Kind::Operator(Operator::Divide) if self.is_note() => self
                .field_derivative(node, rest)?
                .ok_or_else(|| unexpected(node))?,
            Kind::Operator(Operator::Dot) | Kind::Period if rest.is_empty() && self.depth > 1 => {
                return Err(Unread::at(node.span, NotUnderstood::Placeholder));
            }
            Kind::Period
                if self.is_note()
                    && rest.first().is_some_and(|next| {
                        next.letter().is_some() && next.span.start == node.span.end
                    }) =>
            {
                return Err(Unread::at(node.span, NotUnderstood::Attribute));
            }
            Kind::Infinity => Expr::infinity(1),
            Kind::Fraction(top, bottom) => match self.leibniz(top, bottom, rest)? {
                Some(derivative) => derivative,
                None => self.expression(top)? / self.expression(bottom)?,
            },
            Kind::Binomial(top, bottom) => {
                Builtin::Binomial.of([self.expression(top)?, self.expression(bottom)?])
            }
            Kind::Root(None, row) => self.expression(row)?.sqrt(),
            Kind::Root(Some(degree), row) => self
                .expression(row)?
                .pow(&self.expression(degree)?.powi(-1)),
            Kind::Accent(Accent::Bar, row) if self.is_conjugation(row) => {
                self.expression(row)?.then(Builtin::Conjugate)
            }
            Kind::Accent(..) if self.is_note() => self.opaque(&[bare(node)]),
            Kind::Text(text) if self.is_note() && text.is_ascii() => {
                Expr::symbol(&Symbol::written(Stem::Phrase(text.clone())))
            }
            Kind::Grid(grid) => self.matrix(grid, node)?,
            Kind::Cases(grid) => self.cases(grid, node)?,
            _ => return Err(unexpected(node)),
        };
        let value = self.lowered(value, node)?;
        let value = self.primed(value, node)?;
        self.raised(value, node)
    }

    fn big_operator(&mut self, big: Big, node: &Node, rest: &mut Rest) -> Read {
        if rest.is_empty() {
            return Err(Unread::at(
                node.span,
                crate::elaborate::Malformed::DanglingOperator,
            ));
        }
        match big {
            Big::Sum | Big::Product => self.sum(big, node, rest),
            Big::Limit => self.limit(node, rest),
            Big::Integral(count) => self.integral(count.into(), node, rest),
        }
    }

    /// In a note, a long bar may also be a mean.
    fn is_conjugation(&mut self, row: &[Node]) -> bool {
        let looks_complex = row
            .iter()
            .filter_map(Node::letter)
            .any(conventions::is_complex);
        !self.is_note() || self.usually(looks_complex, Topic::Bar)
    }

    fn group(&mut self, open: Bracket, row: &Row, node: &Node, rest: Rest) -> Read {
        if let Some(commutator) = self.commutator(node)? {
            return Ok(commutator);
        }
        if let Some(tuple) = self.tuple(row, node, rest)? {
            return Ok(tuple);
        }
        match (open, &**row) {
            (Bracket::Angle, _) => return self.angled(row, node),

            (Bracket::Round, _) if round(rest).is_some() && self.is_convolution(row) => {
                return Err(Unread::at(node.span, Foreign::Convolution));
            }
            (
                _,
                [
                    Node {
                        kind: Kind::Word(_) | Kind::Text(_),
                        ..
                    },
                ],
            ) if self.is_note() => return Ok(self.opaque(row)),
            _ => {}
        }
        let inner = self.expression(row)?;
        match open {
            Bracket::Bar => Ok(inner.then(Builtin::Abs)),
            Bracket::Floor => Ok(inner.then(Builtin::Floor)),
            Bracket::Ceiling => Ok(-(-inner).then(Builtin::Floor)),
            Bracket::DoubleBar => self.norm(inner, node),
            _ => Ok(inner),
        }
    }

    pub(super) fn may_have_commutators(&self) -> bool {
        self.usage.foreign.has_commutators || self.usage.foreign.is_quantum
    }

    /// Whether the row is `f * g`, for what may be functions.
    fn is_convolution(&self, row: &[Node]) -> bool {
        let may_be_function = |node: &Node| {
            let symbol = function_symbol(node);
            let has_parameters = self
                .scope
                .definition(&symbol)
                .is_some_and(|(definition, _)| !definition.parameters().is_empty());
            node.letter().is_some()
                && (self.is_note() || has_parameters || self.scope.is_function(&symbol))
        };
        matches!(row, [first, star, second] if star.operator() == Some(Operator::Star) && may_be_function(first) && may_be_function(second))
    }

    fn norm(&mut self, inner: Expr, node: &Node) -> Read {
        match node.subscript.as_deref() {
            None => Ok(inner.then(Builtin::Norm)),
            Some([only]) if only.letter() == Some(conventions::FROBENIUS) => {
                Ok(inner.then(Builtin::Norm))
            }
            Some(_) if whole_script(&node.subscript) == Some(2) => {
                Ok(Builtin::Norm.of([inner, Expr::integer(2)]))
            }
            Some(order) if self.is_note() => {
                let name = Spelling {
                    subscript: Some(plain_text(order).into()),
                    ..Stem::Word("norm".into()).into()
                };
                Ok(Expr::call(&Symbol::written(name), vec![inner]))
            }
            Some(_) => Err(Unread::at(node.span, NotUnderstood::Norm)),
        }
    }

    fn matrix(&mut self, grid: &[Vec<Row>], node: &Node) -> Read {
        let is_dots = |cell: &&Row| matches!(&***cell, [only] if matches!(only.kind, Kind::Dots));
        if let Some(dots) = grid.iter().flatten().find(is_dots) {
            return self
                .elided_matrix(grid)
                .ok_or_else(|| Unread::at(dots[0].span, NotUnderstood::MatrixEllipsis));
        }
        let columns = grid.first().map_or(0, Vec::len);
        if columns == 0 || grid.iter().any(|line| line.len() != columns) {
            return Err(Unread::at(node.span, NotUnderstood::RaggedMatrix));
        }
        if columns * grid.len() > MOST_ENTRIES {
            return Err(Unread::at(
                node.span,
                NotUnderstood::LargeMatrix {
                    limit: MOST_ENTRIES,
                },
            ));
        }
        let entries = grid.iter().flatten().map(|cell| self.expression(cell));
        Ok(Expr::raw(
            Head::Matrix(columns),
            entries.collect::<Read<_>>()?,
        ))
    }

    fn cases(&mut self, grid: &[Vec<Row>], node: &Node) -> Read {
        let mut branches = Vec::new();
        for (position, line) in grid.iter().enumerate() {
            let nodes = line
                .iter()
                .map(|cell| cell.to_vec())
                .collect::<Vec<_>>()
                .join(&Node::new(Kind::Gap, node.span));
            let (value, condition) = split_case(&nodes);
            branches.push(match condition {
                [] if position + 1 == grid.len() => Expr::truth(),
                [] => return Err(Unread::at(node.span, NotUnderstood::CaseCondition)),
                _ => self.condition(condition)?,
            });
            branches.push(self.expression(value)?);
        }
        Ok(Expr::raw(Head::Cases, branches))
    }

    /// An unknown function of the bound letters in something that is not understood, named by how it looks.
    pub(super) fn opaque(&mut self, row: &[Node]) -> Expr {
        let mut variables = Vec::new();
        walk(row, &mut |row| {
            let symbols = row.iter().filter_map(Node::letter).map(Symbol::written);
            variables.extend(
                symbols
                    .filter(|symbol| self.is_bound(symbol))
                    .map(|symbol| Expr::symbol(&symbol)),
            );
        });
        let symbol = Symbol::written(Stem::Phrase(plain_text(row).into()));
        if variables.is_empty() {
            Expr::symbol(&symbol)
        } else {
            Expr::call(&symbol, variables)
        }
    }
}

/// The value and the condition of one case, without the words and punctuation around the condition.
fn split_case(nodes: &[Node]) -> (&[Node], &[Node]) {
    let is_break = |node: &Node| {
        matches!(
            node.kind,
            Kind::Text(_) | Kind::Comma | Kind::Period | Kind::Gap | Kind::Semicolon | Kind::Colon
        )
    };
    let is_filler = |node: &Node| {
        is_break(node)
            || node
                .word()
                .is_some_and(|word| !prelude::is_function_word(word))
    };
    let (value, mut condition) =
        nodes.split_at(nodes.iter().position(is_break).unwrap_or(nodes.len()));
    while take_if(&mut condition, is_filler).is_some() {}
    let end = condition
        .iter()
        .rposition(|node| !is_filler(node))
        .map_or(0, |last| last + 1);
    (value, &condition[..end])
}
