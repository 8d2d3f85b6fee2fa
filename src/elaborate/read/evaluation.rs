//! Reads `[F]ₐᵇ` and evaluation bars.

use super::Reader;
use super::nodes::{is_bar, is_differential, is_sign, mentions};
use crate::core::{Approach, Expr, Head, Symbol};
use crate::elaborate::unread::{NotUnderstood, Read, Unread};
use crate::elaborate::{Reaching, Topic, conventions};
use crate::notation::{Big, Bracket, Kind, Node, Operator, Relation, has_relation};

/// An end of an integral or a bar, which may name its variable, as in `x = 0`.
pub(super) struct End {
    variable: Option<Symbol>,
    pub value: Expr,
}

impl Reader<'_> {
    pub(super) fn end(&mut self, row: &[Node]) -> Read<End> {
        let (variable, value) = match row {
            [variable, equal, value @ ..] if equal.relation() == Some(Relation::Equal) => {
                (Some(self.variable(variable)?), value)
            }
            _ => (None, row),
        };
        Ok(End {
            variable,
            value: self.expression(value)?,
        })
    }

    /// Whether the scripts of a group are ends, and not an index and a power.
    pub(super) fn is_evaluation(&self, node: &Node) -> bool {
        let names_variable = node.subscript.as_deref().is_some_and(has_relation);
        let has_both_ends = node.subscript.is_some() && node.superscript.is_some();
        match node.kind {
            Kind::Group(Bracket::Invisible, Bracket::Bar, _) => true,
            Kind::Group(Bracket::DoubleBar, ..) => false,
            Kind::Group(Bracket::Square, ..) => names_variable || has_both_ends,
            Kind::Group(Bracket::Round, ..) => {
                names_variable || (has_both_ends && !self.integrated.is_empty())
            }
            _ => names_variable,
        }
    }

    /// A row with an evaluation bar at `position`.
    pub(super) fn barred(&mut self, row: &[Node], position: usize) -> Read {
        let mut start = self.reach_back(&row[..position]);
        let mut nodes = row[..start].to_vec();
        let bar = &row[position];
        if start > 0 && is_sign(&row[start]) {
            nodes.push(Node::new(Kind::Operator(Operator::Plus), bar.span));
            start += usize::from(row[start].operator() == Some(Operator::Plus));
        }
        nodes.push(Node {
            kind: Kind::Group(
                Bracket::Invisible,
                Bracket::Bar,
                row[start..position].into(),
            ),
            ..bar.clone()
        });
        nodes.extend_from_slice(&row[position + 1..]);
        self.expression(&nodes)
    }

    /// Where a bar's operand starts: after the previous bar or integral, or for a derivative at its own term.
    fn reach_back(&mut self, before: &[Node]) -> usize {
        let is_barrier = |node: &Node| {
            let has_ends = node.subscript.is_some()
                && node.superscript.is_some()
                && node.bracketed().is_some();
            has_ends || is_bar(node) || matches!(node.kind, Kind::Big(Big::Integral(_)))
        };
        let widest = before.iter().rposition(is_barrier).map_or(0, |barrier| {
            barrier + 1 + before[barrier + 1..].iter().position(is_sign).unwrap_or(0)
        });
        let last_term = before.iter().rposition(is_sign).unwrap_or(0);
        let is_derivative = |node: &Node| matches!(&node.kind, Kind::Fraction(_, bottom) if is_differential(&bottom[0]));
        let usual = before[last_term..].iter().any(is_derivative);
        if widest < last_term && self.either(usual, Topic::Reach(Reaching::EvaluationBar)) {
            last_term
        } else {
            widest
        }
    }

    /// The row at the subscript of `node` or, if it has a superscript too, between the two.
    pub(super) fn between_ends(&mut self, row: &[Node], node: &Node) -> Read {
        let unclear = || Unread::at(node.span, NotUnderstood::EvaluationVariable);
        let lower = self.end(node.subscript.as_deref().ok_or_else(unclear)?)?;
        let upper = node
            .superscript
            .as_deref()
            .map(|upper| self.end(upper))
            .transpose()?;
        let ends: Vec<&End> = [&lower].into_iter().chain(&upper).collect();
        let named = ends.iter().find_map(|end| end.variable.clone());
        let variable = match named.or_else(|| self.integrated_variable(row, &ends)) {
            Some(variable) => variable,
            None => {
                let body = self.expression(row)?;
                self.likely_variable(&body).ok_or_else(unclear)?
            }
        };
        let body = self.binding(std::slice::from_ref(&variable), |reader| {
            reader.expression(row)
        })?;
        let at = |end: End, approach| {
            Expr::raw(
                Head::At(variable.clone(), approach),
                vec![body.clone(), end.value],
            )
        };
        Ok(match upper {
            Some(upper) => at(upper, Approach::FromBelow) - at(lower, Approach::FromAbove),
            None => at(lower, Approach::BothSides),
        })
    }

    /// The latest variable of the chain's integrals that fits, and is best not bound here.
    fn integrated_variable(&self, row: &[Node], ends: &[&End]) -> Option<Symbol> {
        let fits = |symbol: &&Symbol| {
            let occurs = conventions::letter_of(symbol).is_some_and(|letter| mentions(row, letter));
            occurs && !ends.iter().any(|end| end.value.depends_on(symbol))
        };
        self.integrated
            .iter()
            .rev()
            .filter(fits)
            .min_by_key(|symbol| self.is_bound(symbol))
            .cloned()
    }
}
