//! Reads integrals.

use itertools::Itertools;

use super::Reader;
use super::nodes::{Rest, is_sign, leading_differential, mentions, one, stem, term_length};
use crate::core::{Builtin, Expr, Head, Region, Symbol};
use crate::elaborate::conventions::{self, NumberSet};
use crate::elaborate::unread::{NotUnderstood, Read, Unread};
use crate::elaborate::{Topic, prelude};
use crate::notation::{Big, Kind, Node, Operator, Relation, any_node, span_of};

/// What an integral without limits may run over in a note.
#[derive(Clone, Copy, PartialEq)]
enum Range {
    Indefinite,
    Everywhere,
    Positive,
    UnitInterval,
}

/// What stands between an integral sign and its last differential.
#[derive(Default)]
struct Integrand {
    nodes: Vec<Node>,
    /// The innermost first.
    variables: Vec<Node>,
}

impl Reader<'_> {
    /// An integral with `count` signs.
    pub(super) fn integral(&mut self, count: usize, node: &Node, rest: &mut Rest) -> Read {
        let (start, before) = (*rest, rest.len());
        let mut integrand = take_integrand(count, self.is_note() && node.is_bare(), rest);
        match integrand.variables.len() {
            0 if count == 1 => {
                *rest = start;
                return self.unusual_integral(node, rest);
            }
            0 => return Err(Unread::at(node.span, NotUnderstood::NoDifferential)),
            found if found < count => {
                return Err(Unread::at(node.span, NotUnderstood::VolumeElement));
            }
            _ => {}
        }
        let ends_in_fraction = before - rest.len() == integrand.nodes.len();
        integrand.take_tail(ends_in_fraction, node, rest);
        integrand
            .nodes
            .pop_if(|last| matches!(last.operator(), Some(Operator::Dot | Operator::Cross)));

        if let [only] = integrand.variables.as_slice()
            && node.superscript.is_some()
            && !self.named(only)?.indices.is_empty()
        {
            let body = self.expression(&integrand.nodes)?;
            let (variable, body) = self.member_variable(only, &body)?;
            return self.integrated_over(&variable, body, node, false);
        }
        let variables = integrand
            .variables
            .iter()
            .map(|variable| self.variable(variable));
        let variables = variables.collect::<Read<Vec<_>>>()?;
        let may_be_indefinite =
            node.is_bare() && count == 1 && self.scope.matrix(&variables[0]).is_none();
        let mut integral = match integrand.nodes.as_slice() {
            [] => Expr::integer(1),
            nodes => self.binding(&variables, |reader| reader.expression(nodes))?,
        };
        for variable in &variables {
            integral = self.integrated_over(
                variable,
                integral,
                node,
                may_be_indefinite && variables.len() == 1,
            )?;
            integral = prelude::clip_densities(&integral);
        }
        // The variable of an indefinite integral is free, so a definition of it applies.
        if may_be_indefinite && let Some(definition) = self.definition(&variables[0]) {
            integral = integral.unfold(&variables[0], &definition.value);
        }
        Ok(integral)
    }

    pub(super) fn integrated_over(
        &mut self,
        variable: &Symbol,
        body: Expr,
        node: &Node,
        may_be_indefinite: bool,
    ) -> Read {
        let over =
            |region: Region| Expr::raw(Head::Over(variable.clone(), region), vec![body.clone()]);
        let between = |lower: Expr, upper: Expr| {
            Expr::raw(
                Head::Integral(variable.clone()),
                vec![body.clone(), lower, upper],
            )
        };
        match (&node.subscript, &node.superscript) {
            (Some(lower), Some(upper)) => {
                let (lower, upper) = (self.end(lower)?.value, self.end(upper)?.value);
                let is_everywhere =
                    (lower.infinite_sign(), upper.infinite_sign()) == (Some(-1), Some(1));
                Ok(if is_everywhere {
                    over(Region::Space)
                } else {
                    between(lower, upper)
                })
            }
            (Some(region), None) if is_positive_half_line(region) => {
                Ok(between(Expr::integer(0), Expr::infinity(1)))
            }
            (Some(region), None) => self.region(region, variable).map(over),
            (None, Some(_)) => Err(Unread::at(node.span, NotUnderstood::NoLowerLimit)),
            (None, None) => Ok(match self.unstated_range(&body, may_be_indefinite) {
                Range::Indefinite => {
                    Expr::raw(Head::Antiderivative(variable.clone()), vec![body.clone()])
                }
                Range::Positive => between(Expr::integer(0), Expr::infinity(1)),
                Range::UnitInterval => between(Expr::integer(0), Expr::integer(1)),
                Range::Everywhere => over(
                    self.whole_region(variable)
                        .ok_or_else(|| Unread::at(node.span, NotUnderstood::NoLimits))?,
                ),
            }),
        }
    }

    fn unstated_range(&mut self, body: &Expr, may_be_indefinite: bool) -> Range {
        let open = if may_be_indefinite {
            Range::Indefinite
        } else {
            Range::Everywhere
        };
        if !self.is_note() {
            return open;
        }
        let has_density = body.any(|part| {
            matches!(
                part.head(),
                Head::Probability(..) | Head::Call(Builtin::ByShape) | Head::Over(..)
            )
        });
        let (usual, other) = if has_density {
            (Range::Everywhere, open)
        } else {
            (open, Range::Everywhere)
        };
        let range = self.choose(
            Topic::Range,
            [usual, other, Range::Positive, Range::UnitInterval],
        );
        self.traits.is_guessed |= range != usual;
        range
    }

    /// All the values of a variable, where an integral without limits can mean them.
    fn whole_region(&self, variable: &Symbol) -> Option<Region> {
        if self
            .scope
            .properties(variable)
            .is_some_and(|properties| properties.is_positive_definite)
        {
            return Some(Region::PositiveDefinite);
        }
        (self.is_note() || self.scope.matrix(variable).is_some()).then_some(Region::Space)
    }

    fn region(&mut self, region: &[Node], variable: &Symbol) -> Read<Region> {
        let is_halved = any_node(region, &|node| {
            node.operator() == Some(Operator::Plus) || node.relation().is_some()
        });
        let is_zero = |node: &Node| {
            node.numeral()
                .is_some_and(|numeral| numeral.whole() == Some(0))
        };
        match region {
            [set, ..]
                if set.letter().and_then(conventions::number_set) == Some(NumberSet::Reals)
                    && !is_halved =>
            {
                Ok(Region::Space)
            }
            _ if any_node(region, &|node| conventions::is_symmetric_cone(&stem(node))) => {
                Ok(Region::PositiveDefinite)
            }
            [_, sign, zero]
                if is_zero(zero)
                    && (sign.relation() == Some(Relation::Succeeds)
                        || self.scope.matrix(variable).is_some()) =>
            {
                Ok(Region::PositiveDefinite)
            }
            _ if self.is_note() => {
                self.guess_in_note();
                Ok(Region::Space)
            }
            _ => Err(Unread::at(span_of(region), NotUnderstood::Region)),
        }
    }
}

/// Takes nodes up to the `count`-th differential that no inner integral claims. In a note, one sign
/// may stand for several, so with `takes_more` those that follow at once are taken too.
fn take_integrand(count: usize, takes_more: bool, rest: &mut Rest) -> Integrand {
    let mut integrand = Integrand::default();
    let mut inner_integrals = 0;
    while let Some(next) = rest.first() {
        let differentials = differentials_at(rest);
        let missing = count.saturating_sub(integrand.variables.len());
        let is_extra = takes_more && differentials > 0 && next.letter().is_some();
        if missing == 0 && !is_extra {
            break;
        }
        if differentials > inner_integrals {
            integrand
                .take_differentials((differentials - inner_integrals).min(missing.max(1)), rest);
            inner_integrals = 0;
            continue;
        }
        inner_integrals -= differentials;
        if let Kind::Big(Big::Integral(signs)) = next.kind {
            inner_integrals += usize::from(signs);
        }
        integrand.nodes.push(next.clone());
        *rest = &rest[1..];
    }
    integrand
}

impl Integrand {
    /// One fraction may hold the differentials of several integrals, the outermost last.
    fn take_differentials(&mut self, count: usize, rest: &mut Rest) {
        let mut fraction = match *rest {
            [
                fraction @ Node {
                    kind: Kind::Fraction(..),
                    ..
                },
                after @ ..,
            ] => {
                *rest = after;
                fraction.clone()
            }
            _ => {
                self.variables.extend(leading_differential(rest).cloned());
                *rest = &rest[2..];
                return;
            }
        };
        let first = self.variables.len();
        for _ in 0..count {
            self.variables.splice(
                first..first,
                leading_differential(std::slice::from_ref(&fraction)).cloned(),
            );
            fraction = without_differential(&fraction);
        }
        self.nodes.push(fraction);
    }

    /// The differential may come first, or stand on a fraction in the middle of the integrand.
    fn take_tail(&mut self, ends_in_fraction: bool, sign: &Node, rest: &mut Rest) {
        let Some(next) = rest.first().filter(|next| !is_sign(next)) else {
            return;
        };
        let (tail, after) = rest.split_at(term_length(rest));
        let is_big = |node: &Node| matches!(node.kind, Kind::Big(_));
        let has_variable = self
            .variables
            .iter()
            .filter_map(Node::letter)
            .any(|letter| mentions(tail, letter));
        let belongs = if self.nodes.is_empty() {
            has_variable || is_big(next)
        } else {
            has_variable && (ends_in_fraction || next.is_infix()) && !tail.iter().any(is_big)
        };
        if !belongs {
            return;
        }
        if self.nodes.is_empty() && next.is_infix() {
            self.nodes.push(one(sign.span));
        }
        self.nodes.extend_from_slice(tail);
        *rest = after;
    }
}

/// How many differentials the first node of the row stands for.
fn differentials_at(row: Rest) -> usize {
    match &row[0].kind {
        _ if leading_differential(row).is_none() => 0,
        Kind::Fraction(top, _) => {
            let is_differential =
                |pair: &&[Node]| pair[0].letter().is_some() && leading_differential(pair).is_some();
            top.rchunks_exact(2)
                .take_while(is_differential)
                .count()
                .max(1)
        }
        _ => 1,
    }
}

/// A fraction without the differential that [`leading_differential`] finds on it.
fn without_differential(fraction: &Node) -> Node {
    let Kind::Fraction(top, bottom) = &fraction.kind else {
        return fraction.clone();
    };
    let last_pair = top.len().saturating_sub(2);
    let position = if leading_differential(&top[last_pair..]).is_some() {
        last_pair
    } else {
        0
    };
    let mut top = top.to_vec();
    if top[position].letter().is_some() {
        top.drain(position..position + 2);
    } else {
        top[position] = without_differential(&top[position]);
    }
    if top.last().is_none_or(Node::is_infix) {
        top.push(one(fraction.span));
    }
    Node {
        kind: Kind::Fraction(top.into(), bottom.clone()),
        ..fraction.clone()
    }
}

/// `ℝ⁺` or `ℝ₊`.
fn is_positive_half_line(region: &[Node]) -> bool {
    let [set] = region else { return false };
    let scripts = [&set.subscript, &set.superscript]
        .into_iter()
        .flatten()
        .collect_vec();
    let is_plus = matches!(scripts[..], [script] if matches!(&**script, [only] if only.operator() == Some(Operator::Plus)));
    is_plus && set.letter().and_then(conventions::number_set) == Some(NumberSet::Reals)
}
