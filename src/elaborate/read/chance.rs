//! Reads events, conditional moments, entropies and extrema.

mod conditional;
mod divergence;
mod event;
mod extremum;
mod information;
mod law;

pub(super) use event::split_at_bar;
pub(in crate::elaborate) use event::{happens, probability_of};
pub(in crate::elaborate) use information::shows_entropy;
pub(super) use law::Law;

use super::Reader;
use super::nodes::{Rest, arguments, bare, function_symbol, is_comma, round, stem};
use crate::core::{Builtin, Expr, Head, Symbol};
use crate::elaborate::unread::{NotUnderstood, Read, Unread};
use crate::elaborate::{Chance, conventions};
use crate::notation::{Kind, Node, any_node};

impl Reader<'_> {
    /// `None` if the node starts no such notation.
    pub(super) fn chance_notation(&mut self, node: &Node, rest: &mut Rest) -> Read<Option<Expr>> {
        if let Kind::Binomial(total, counts) = &node.kind
            && has_several_counts(counts)
        {
            return self.multinomial(total, counts, node).map(Some);
        }
        if node.letter().is_none() && node.word().is_none() {
            return Ok(None);
        }
        for notation in [
            Self::extremum,
            Self::probability_of_event,
            Self::indicator,
            Self::information,
        ] {
            if let Some(value) = notation(self, node, rest)? {
                return Ok(Some(value));
            }
        }
        let is_declared = self.is_declared_distribution(node);
        let Some(arguments) = round(rest) else {
            return match is_declared && !self.is_bound(&function_symbol(node)) {
                true => Err(Unread::at(node.span, NotUnderstood::Chance)),
                false => self.declined_event(node),
            };
        };
        if !is_declared && !self.is_of_random_variables(node, arguments) {
            return self.declined_event(node);
        }
        let value = self.part_of_distribution(&function_symbol(node), rest)?;
        value.map(|value| self.raised(value, node)).transpose()
    }

    /// An event is no number.
    fn declined_event(&self, node: &Node) -> Read<Option<Expr>> {
        let symbol = function_symbol(node);
        if self.scope.has_chance(&symbol, &Chance::Event) && !self.is_bound(&symbol) {
            return Err(Unread::at(node.span, NotUnderstood::Chance));
        }
        Ok(None)
    }

    /// Whether a `p` or a `P` that is no number stands before random variables, or before their values.
    fn is_of_random_variables(&self, node: &Node, arguments: &[Node]) -> bool {
        let is_random = |argument: &Node| {
            let symbol = function_symbol(argument);
            let mut names = conventions::variable_of_value(&symbol)
                .into_iter()
                .chain([symbol]);
            argument.letter().is_some()
                && argument.superscript.is_none()
                && names.any(|own| {
                    self.scope
                        .random(&own)
                        .is_some_and(|random| random.total.is_none())
                })
        };
        let is_free = node
            .letter()
            .is_none_or(|letter| !self.is_taken(letter) && !self.usage.is_value(letter));
        self.scope.has_random_variables
            && conventions::is_distribution(&stem(node))
            && is_free
            && arguments
                .split(Node::is_separator)
                .all(|part| matches!(part, [only] if is_random(only)))
    }

    /// `n! / (a! b! c!)`. With dots among its counts, a note's stands as one unknown.
    fn multinomial(&mut self, total: &[Node], counts: &[Node], node: &Node) -> Read {
        let counts = match counts {
            [only] => only.bracketed().map_or(counts, |inner| inner),
            _ => counts,
        };
        let factorial = |value: Expr| (value + Expr::integer(1)).then(Builtin::Gamma);
        let value = match self.each_argument(&arguments(counts)) {
            Ok(counts) => {
                factorial(self.expression(total)?)
                    / Expr::product(counts.into_iter().map(factorial))
            }
            Err(_) if self.is_note() => self.opaque(&[bare(node)]),
            Err(unread) => return Err(unread),
        };
        self.raised(value, node)
    }

    /// A subscript makes another distribution, unless a `let` has made it a formula.
    fn is_declared_distribution(&self, node: &Node) -> bool {
        let names = [function_symbol(node), Symbol::written(stem(node))];
        node.primes == 0
            && names
                .iter()
                .any(|own| self.scope.has_chance(own, &Chance::Distribution))
            && self.scope.definition(&names[0]).is_none()
    }

    /// Whether the row has a declared distribution, or may have probabilities of random variables.
    pub(super) fn has_distribution(&self, row: &[Node]) -> bool {
        any_node(row, &|node| {
            node.letter().is_some() && self.is_declared_distribution(node)
        }) || any_node(row, &|node| self.names_probability(node))
    }
}

fn has_several_counts(row: &[Node]) -> bool {
    match row {
        [only] => only
            .bracketed()
            .is_some_and(|inner| inner.iter().any(is_comma)),
        _ => row.iter().any(is_comma),
    }
}

/// Whether a sum without bounds runs over the values of a random variable, or the arguments of something unspecified.
pub(super) fn is_outcome(index: &Symbol, body: &Expr) -> bool {
    let counter = Expr::symbol(index);
    let is_value = |part: &Expr| match part.parts() {
        (Head::Compare(_), [_, value]) => *value == counter,
        _ => *part == counter,
    };
    body.any(|part| match part.parts() {
        (Head::Conditional(count), args) => args[*count..].iter().any(is_value),
        (Head::Indicator, [event]) => event.conjuncts().iter().any(is_value),
        (_, args) => part.is_arbitrary() && args.iter().any(is_value),
    })
}
