//! Reads sums, products and limits.

use super::Reader;
use super::nodes::{Rest, is_sign, mentions, term_length};
use super::range::{Ends, Range};
use crate::core::{
    Approach, Builtin, Comparator, Expr, Head, Letter, Purpose, Region, Symbol, Trend,
};
use crate::elaborate::unread::{NotUnderstood, Read, Unread};
use crate::elaborate::{Topic, conventions, prelude};
use crate::notation::{Big, Kind, Node, Operator, Relation, span_of};

/// How much of what follows a sum, product or limit covers in a note.
#[derive(Clone, Copy, PartialEq)]
enum Reach {
    /// As far as its variable occurs.
    ByUse,
    OneTerm,
    Everything,
}

impl Reader<'_> {
    pub(super) fn sum(&mut self, big: Big, node: &Node, rest: &mut Rest) -> Read {
        let ranges = self.ranges(node, rest)?;
        let indices: Vec<Symbol> = ranges.iter().map(|range| range.index.clone()).collect();
        let covered = self.covered(big, &indices[0], rest);
        let mut body = self.binding(&indices, |reader| reader.expression(covered))?;
        for range in ranges.into_iter().rev() {
            body = self
                .summed(big, range, body)
                .map_err(|unread| unread.within(node.span))?;
        }
        Ok(body)
    }

    fn summed(
        &mut self,
        big: Big,
        Range {
            index,
            ends,
            except,
        }: Range,
        mut body: Expr,
    ) -> Read {
        let counter = Expr::symbol(&index);
        if let Some(except) = except {
            let neutral = Expr::integer((big == Big::Product).into());
            body = Expr::raw(
                Head::Cases,
                vec![
                    counter.compare(Comparator::Equal, &except),
                    neutral,
                    Expr::truth(),
                    body,
                ],
            );
        }
        let ends = match ends {
            Some(ends) => ends,
            None if is_subscript(&index, &body) => self.usual_ends(&index, &body)?,
            None if big == Big::Sum
                && body.any(|part| part.is_arbitrary() && part.args().contains(&counter)) =>
            {
                return Ok(Expr::raw(Head::Over(index, Region::Support), vec![body]));
            }
            None if body.depends_on(&index)
                && !conventions::bare_letter(&index)
                    .is_some_and(|letter| self.usage.index_bounds.contains_key(&letter)) =>
            {
                return Err(Unread::nowhere(NotUnderstood::NoBounds));
            }
            None => self.usual_ends(&index, &body)?,
        };
        let head = if big == Big::Sum {
            Head::Sum(index)
        } else {
            Head::Product(index)
        };
        Ok(prelude::clip_densities(&Expr::raw(
            head,
            [&[body], &ends[..]].concat(),
        )))
    }

    /// The bounds that the derivation gives the same family or index elsewhere.
    fn usual_ends(&mut self, index: &Symbol, body: &Expr) -> Read<Ends> {
        let usage = self.usage;
        let members = body.find(|part| matches!(part.parts(), (Head::Symbol(_), [only]) if only.as_symbol() == Some(index)));
        let mut families = members
            .iter()
            .filter_map(|member| conventions::bare_letter(member.head().symbol()?));
        let letter = conventions::bare_letter(index);
        let written = families
            .find_map(|family| usage.family_bounds.get(&family))
            .or_else(|| usage.index_bounds.get(&letter?));
        match written {
            Some((first, last)) if !letter.is_some_and(|letter| mentions(last, letter)) => {
                Ok([self.counting(first)?, self.counting(last)?])
            }
            _ => Ok([
                Expr::integer(1),
                Expr::symbol(&Symbol::auxiliary(Purpose::Length, ())),
            ]),
        }
    }

    /// Takes the nodes that a sum, product or limit over the variable covers.
    fn covered<'r>(&mut self, big: Big, variable: &Symbol, rest: &mut Rest<'r>) -> Rest<'r> {
        let letter = conventions::letter_of(variable).unwrap_or(conventions::USUAL_VARIABLE);
        let term = term_length(rest);
        let is_bare = conventions::bare_letter(variable).is_some();
        let rebinding = (1..term).find(|position| is_bare && binds(&rest[*position], letter));
        let mut length = rebinding.unwrap_or(term);
        let last_use = rest[..length]
            .iter()
            .rposition(|node| mentions_freely(std::slice::from_ref(node), letter));
        // Factors after the last use of the index are usually outside a product.
        let product_end = last_use
            .map(|last| last + 1)
            .filter(|end| big == Big::Product && *end < length);
        let has_more_terms = length < rest.len() && rebinding.is_none();
        let reach = match self.is_note() {
            true if product_end.is_some() || has_more_terms => self.choose(
                Topic::SumReach,
                [Reach::ByUse, Reach::OneTerm, Reach::Everything],
            ),
            false if big != Big::Limit => Reach::OneTerm,
            _ => Reach::ByUse,
        };
        match product_end {
            Some(end) if reach != Reach::OneTerm => {
                length = end + usize::from(rest[end].operator() == Some(Operator::Factorial))
            }
            _ if has_more_terms => length += further_terms(&rest[length..], big, letter, reach),
            _ => {}
        }
        while length > 1 && rest[length - 1].is_infix() {
            length -= 1;
        }
        rest.split_off(..length).unwrap_or_default()
    }

    pub(super) fn limit(&mut self, node: &Node, rest: &mut Rest) -> Read {
        let unclear = || Unread::at(node.span, NotUnderstood::LimitTarget);
        let under = node.subscript.as_deref().ok_or_else(unclear)?;
        let Trend {
            variable,
            target,
            approach,
        } = self.trend(under)?.ok_or_else(unclear)?;
        let covered = self.covered(Big::Limit, &variable, rest);
        let body = self.binding(std::slice::from_ref(&variable), |reader| {
            reader.expression(covered)
        })?;
        Ok(Expr::raw(
            Head::Limit(variable, approach),
            vec![body, target],
        ))
    }

    /// Reads `x → 0⁺`; `None` if the row has no arrow after its first node.
    pub(in crate::elaborate) fn trend(&mut self, row: &[Node]) -> Read<Option<Trend>> {
        let is_increment = row
            .first()
            .and_then(Node::letter)
            .is_some_and(conventions::is_increment)
            && row.get(1).is_some_and(|next| next.letter().is_some());
        let Some((variable, [arrow, target @ ..])) =
            row.split_at_checked(1 + usize::from(is_increment))
        else {
            return Ok(None);
        };
        let by_arrow = match arrow.relation() {
            Some(Relation::Tends) => Approach::BothSides,
            Some(Relation::Falls) => Approach::FromAbove,
            Some(Relation::Rises) => Approach::FromBelow,
            _ => return Ok(None),
        };
        let mut target = target.to_vec();
        let approach = take_approach(&mut target).unwrap_or(by_arrow);
        Ok(Some(Trend {
            variable: self.tending(variable)?,
            target: self.expression(&target)?,
            approach,
        }))
    }

    /// The variable of a limit: a letter, or an increment such as `Δx`.
    fn tending(&mut self, name: &[Node]) -> Read<Symbol> {
        if let [letter] = name {
            return self.variable(letter);
        }
        let symbol = self.expression(name)?.as_symbol().cloned();
        symbol.ok_or_else(|| Unread::at(span_of(name), NotUnderstood::BoundVariable))
    }
}

/// Takes a `+` or `-` that stands after, over or under the target of a limit.
fn take_approach(target: &mut Vec<Node>) -> Option<Approach> {
    let approach = |row: &[Node]| match row {
        [sign] if sign.operator() == Some(Operator::Plus) => Some(Approach::FromAbove),
        [sign] if sign.operator() == Some(Operator::Minus) => Some(Approach::FromBelow),
        _ => None,
    };
    let last = target.last_mut()?;
    for script in [&mut last.superscript, &mut last.subscript] {
        if let Some(marked) = script.as_deref().and_then(approach) {
            *script = None;
            return Some(marked);
        }
    }
    let marked = approach(std::slice::from_ref(last))?;
    target.pop();
    Some(marked)
}

/// How many of the nodes after its first term an operator covers as well.
fn further_terms(mut following: Rest, big: Big, letter: Letter, reach: Reach) -> usize {
    let all = following.len();
    while following.first().is_some_and(is_sign) {
        let (term, after) = following.split_at(term_length(following));
        let is_covered = match reach {
            Reach::ByUse => {
                mentions_freely(if big == Big::Limit { following } else { term }, letter)
            }
            Reach::OneTerm => false,
            Reach::Everything => true,
        };
        if !is_covered {
            break;
        }
        following = after;
    }
    all - following.len()
}

fn is_subscript(index: &Symbol, body: &Expr) -> bool {
    body.any(|part| {
        let has_indices = matches!(
            part.head(),
            Head::Symbol(_) | Head::Call(Builtin::Delta | Builtin::Entry)
        );
        has_indices && part.args().iter().any(|arg| arg.depends_on(index))
    })
}

/// Whether the node is a sum, product or limit over this letter.
fn binds(node: &Node, letter: Letter) -> bool {
    let first = node.subscript.as_deref().and_then(<[Node]>::first);
    matches!(node.kind, Kind::Big(_)) && first.and_then(Node::letter) == Some(letter)
}

/// Whether the letter occurs outside every sum, product and limit over it.
fn mentions_freely(row: &[Node], letter: Letter) -> bool {
    let mut is_bound = false;
    row.iter().any(|node| {
        is_bound = binds(node, letter) || (is_bound && !is_sign(node));
        !is_bound
            && (node.letter() == Some(letter)
                || node.rows().any(|inner| mentions_freely(inner, letter)))
    })
}
