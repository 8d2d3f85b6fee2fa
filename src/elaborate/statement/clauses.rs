//! The conditions of an `assume`.

use super::Declarer;
use crate::core::{Expr, Head, Properties, Symbol, Trend};
use crate::elaborate::read::nodes::is_relation;
use crate::elaborate::unread::{Malformed, NotUnderstood, Read, Unread};
use crate::elaborate::{Proposition, Reader, conventions, prelude};
use crate::notation::{Bracket, Kind, Node, Relation, any_node, has_relation, span_of};

pub(super) fn parts_clauses(node: &Node) -> bool {
    matches!(node.kind, Kind::Comma | Kind::And | Kind::Semicolon)
}

/// `0 < a`, whose bound the next clause may share.
#[derive(Clone, Copy)]
struct LowerBound<'a> {
    /// With its sign.
    bound: &'a [Node],
    subject: &'a [Node],
}

impl Declarer<'_> {
    /// In `a, b > 0` the clause `a` borrows the rest of the next; in `0 < a, b < 1` both get both bounds.
    pub(super) fn clauses(&mut self, clauses: &[&[Node]]) -> Read<()> {
        let mut waiting: Vec<&[Node]> = Vec::new();
        let mut lower: Option<LowerBound> = None;
        for clause in clauses {
            let Some(sign) = clause.iter().position(is_relation) else {
                waiting.push(clause);
                continue;
            };
            let (subject, predicate) = clause.split_at(sign);
            let is_simple_rise = matches!(
                predicate[0].relation(),
                Some(Relation::Less | Relation::LessOrEqual)
            ) && !has_relation(&predicate[1..]);
            let is_numeric = subject.iter().all(|node| node.letter().is_none());
            let is_upper_bound = is_simple_rise && subject.len() == 1 && !is_numeric;
            let shared = if is_upper_bound { lower } else { None };
            waiting.push(subject);
            waiting.extend(shared.map(|shared| shared.subject));
            for subject in waiting.drain(..) {
                self.condition(
                    &[
                        shared.map_or(&[][..], |shared| shared.bound),
                        subject,
                        predicate,
                    ]
                    .concat(),
                )?;
            }
            let (bound, subject) = clause.split_at(sign + 1);
            lower = (is_simple_rise && is_numeric && subject.len() == 1)
                .then_some(LowerBound { bound, subject });
        }
        match (waiting.first(), lower) {
            (None, _) => Ok(()),
            (Some(_), Some(lower)) => waiting
                .iter()
                .try_for_each(|subject| self.condition(&[lower.bound, subject].concat())),
            (Some(clause), None) => {
                self.read(|reader| reader.side(clause))?;
                Err(Unread::at(span_of(clause), Malformed::NotACondition))
            }
        }
    }

    /// Puts one condition in force, such as `0 < x < 1`, `n ∈ ℕ` or `X ∼ 𝒩(0, 1)`.
    fn condition(&mut self, clause: &[Node]) -> Read<()> {
        if let Some(condition) = self.read(|reader| reader.relation_of_events(clause))? {
            self.assume(Proposition::Holds(condition));
            return Ok(());
        }
        for symbol in subjects(clause) {
            self.assume(Proposition::Own(symbol));
        }
        self.declare_operators(clause)?;
        if let Some(trend) = self.trend(clause)? {
            self.assume(Proposition::Tends(trend));
            return Ok(());
        }
        match (clause, clause.get(1).and_then(Node::relation)) {
            ([matrix, _, zero], Some(Relation::Succeeds)) if is_zero(zero) => {
                let symbol = self.subject(matrix)?;
                self.assume(Proposition::Has(symbol, Properties::POSITIVE_DEFINITE));
            }
            ([member, _, set @ ..], Some(Relation::In)) => {
                for condition in self.membership(member, set)? {
                    self.assume(Proposition::Holds(condition));
                }
            }
            ([variable, _, family, parameters], Some(Relation::Distributed)) => {
                let (symbol, total) = self.distribution(variable, family, parameters)?;
                self.assume(Proposition::Distributed(symbol, total));
            }
            _ => {
                for part in self.read(|reader| either_sign(reader, clause))?.conjuncts() {
                    self.holds(part);
                }
            }
        }
        Ok(())
    }

    /// The limit that a clause such as `x → 0` names.
    pub fn trend(&mut self, clause: &[Node]) -> Read<Option<Trend>> {
        match self.smallness(clause)? {
            None => self.read(|reader| reader.trend(clause)),
            trend => Ok(trend),
        }
    }

    /// The variable, and the sum or integral of its density over its own symbol.
    pub fn distribution(
        &mut self,
        variable: &Node,
        family: &Node,
        parameters: &Node,
    ) -> Read<(Symbol, Expr)> {
        let unknown = || {
            Unread::at(
                family.span.join(parameters.span),
                NotUnderstood::Distribution,
            )
        };
        let symbol = self.subject(variable)?;
        let mut arguments = vec![Expr::symbol(&symbol)];
        for parameter in parameters
            .bracketed()
            .ok_or_else(unknown)?
            .split(Node::is_separator)
        {
            arguments.push(self.read(|reader| reader.side(parameter))?);
        }
        let name = family
            .word()
            .map(str::to_owned)
            .or_else(|| conventions::function_name(family.letter()?, true));
        let total = prelude::total(
            &name.ok_or_else(unknown)?,
            &arguments,
            self.scope.matrix(&symbol).is_some(),
        );
        Ok((symbol, total.ok_or_else(unknown)?))
    }
}

/// A condition with `±` holds with one sign or the other.
fn either_sign(reader: &mut Reader, clause: &[Node]) -> Read {
    let upper = reader.condition(clause)?;
    if !reader.traits.has_branches {
        return Ok(upper);
    }
    reader.takes_lower_sign = true;
    Ok(Expr::raw(Head::Or, vec![upper, reader.condition(clause)?]))
}

fn is_zero(node: &Node) -> bool {
    node.numeral()
        .and_then(|numeral| numeral.whole())
        .or_else(|| conventions::filling(node.letter()?))
        == Some(0)
}

/// The letters that make a whole side of the condition, and so are the text's own.
/// In `|t| < π` and `x > e`, the constants only bound something else.
fn subjects(clause: &[Node]) -> Vec<Symbol> {
    let sides: Vec<&[Node]> = clause.split(is_relation).collect();
    let mut symbols = Vec::new();
    for (position, side) in sides.iter().enumerate() {
        let [node] = side else { continue };
        let Some(letter) = node.letter().filter(|_| node.is_bare()) else {
            continue;
        };
        // The `i` of `[x, p] = i` is the constant.
        let is_commutator_value = letter == conventions::IMAGINARY
            && matches!(clause[0].kind, Kind::Group(Bracket::Square, ..));
        let is_fixed = is_commutator_value
            || conventions::number_set(letter).is_some()
            || conventions::filling(letter).is_some()
            || letter == conventions::BOLD_IDENTITY;
        let has_other_letter = any_node(clause, &|other| {
            other.letter().is_some_and(|own| own != letter)
        });
        let may_be_bound = match letter {
            conventions::PI => position > 0,
            conventions::EULER => position > 0 && position + 1 == sides.len(),
            _ => false,
        };
        if !(is_fixed || (may_be_bound && has_other_letter)) {
            symbols.push(Symbol::written(letter));
        }
    }
    symbols
}
