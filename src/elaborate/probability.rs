//! Reads expectations, variances and unspecified distributions.

use super::reader::{Read, Reader, Rest, Unread};
use super::reading::Topic;
use crate::core::{Builtin, Expr, Head, Name, Region};
use crate::notation::{Bracket, Kind, Node, Relation, Row};
use crate::span::Span;

#[derive(Clone, Copy, PartialEq)]
enum Moment {
    Mean,
    Covariance,
}

impl Reader<'_> {
    /// `\mathbb{E}[..]`, `\operatorname{var}[..]` and `\operatorname{cov}[.., ..]`; `None` for any other name.
    pub(super) fn moment(
        &mut self,
        name: &str,
        node: &Node,
        rest: &mut Rest,
    ) -> Read<Option<Expr>> {
        let is_upright = node.is_upright();
        let is_square = matches!(
            rest.first().map(|next| &next.kind),
            Some(Kind::Group(Bracket::Square, ..))
        );
        let inner = rest.first().and_then(Node::bracketed);
        let has_capital = inner.is_some_and(|row| {
            row.iter().any(|node| {
                node.old_name()
                    .is_some_and(|name| name.chars().all(char::is_uppercase))
            })
        });
        let moment = match name {
            r"\mathbb{E}" => Moment::Mean,
            "E" | r"\mathbf{E}" if inner.is_some() && (is_upright || is_square) => Moment::Mean,
            "E" if inner.is_some()
                && (self.is_note || !self.scope.randoms.is_empty())
                && self.usually(has_capital, Topic::Builtin, "E") =>
            {
                Moment::Mean
            }
            "var" | "Var" | "cov" | "Cov" | r"\mathbb{V}" => Moment::Covariance,
            _ => return Ok(None),
        };
        let is_conditional =
            inner.is_some_and(|row| row.iter().any(|node| matches!(node.kind, Kind::Fence(..))));
        if is_conditional || rest.first().is_none_or(Node::is_infix) {
            let unsupported =
                Unread::unsupported(node.span, "a conditional expectation is not understood");
            return if self.is_note {
                Ok(None)
            } else {
                Err(unsupported)
            };
        }
        let weight = node
            .subscript
            .as_ref()
            .and_then(|script| self.weight(script));
        self.traits.is_guessed |= self.is_note && node.subscript.is_some() && weight.is_none();
        let of = |reader: &mut Self, arguments: Vec<Expr>| {
            let mean = |value: Expr| match &weight {
                Some(weight) => Ok(weighted(weight, value)),
                None => reader.mean(value, node.span),
            };
            let value = match (moment, arguments.as_slice()) {
                (Moment::Mean, [value]) => mean(value.clone())?,
                // In a note it stays whole for now, so that a fact about it can be recognised.
                (Moment::Covariance, [a] | [a, _])
                    if reader.is_note && weight.is_none() && reader.scope.randoms.is_empty() =>
                {
                    Expr::raw(
                        Head::Expectation,
                        vec![a.clone(), arguments.last().unwrap_or(a).clone()],
                    )
                }
                (Moment::Covariance, [a] | [a, _]) => covariance(
                    a,
                    arguments.last().unwrap_or(a),
                    reader.mentions_matrix(a),
                    mean,
                )?,
                _ => {
                    return Err(Unread::unsupported(
                        node.span,
                        format!("`{name}` is given the wrong number of arguments"),
                    ));
                }
            };
            reader.raised(value, node)
        };
        if inner.is_some() {
            return self.applied(rest, of).map(Some);
        }
        let operand = self.factor(rest)?;
        of(self, vec![operand]).map(Some)
    }

    /// `\langle a, b \rangle` is an inner product, and `\langle a \rangle` a mean.
    pub(super) fn angled(&mut self, row: &Row, node: &Node) -> Read {
        match row
            .split(|node| matches!(node.kind, Kind::Comma))
            .collect::<Vec<_>>()
            .as_slice()
        {
            _ if row.iter().any(|node| matches!(node.kind, Kind::Fence(..))) => Err(
                Unread::unsupported(node.span, "bra-ket notation is not understood"),
            ),
            [a, b] => Ok(Builtin::Inner.of([self.expression(a)?, self.expression(b)?])),
            _ => {
                let weight = node
                    .subscript
                    .as_ref()
                    .and_then(|script| self.weight(script));
                self.traits.is_guessed |= self.is_note && weight.is_none();
                let value = self.expression(row)?;
                weight.map_or_else(
                    || self.mean(value.clone(), node.span),
                    |weight| Ok(weighted(&weight, value.clone())),
                )
            }
        }
    }

    /// A variable with a named distribution is summed or integrated out here; the others are left to a model.
    fn mean(&self, value: Expr, span: Span) -> Read {
        if self.is_note && self.scope.randoms.is_empty() {
            return Ok(Expr::raw(Head::Expectation, vec![value]));
        }
        let randoms: Vec<_> = value
            .free_names()
            .into_iter()
            .filter_map(|name| Some((self.scope.randoms.get(&name)?, name)))
            .collect();
        if randoms.is_empty() && self.scope.randoms.is_empty() {
            return Err(Unread::unsupported(
                span,
                "nothing here is random: add `assume X is a random variable`",
            ));
        }
        let is_apart = |(random, name): &(&super::scope::Random, Name)| {
            random.total.is_none()
                || randoms
                    .iter()
                    .all(|(_, other)| other == name || random.independent_of.contains(other))
        };
        if !randoms.iter().all(is_apart) {
            if value.terms().len() > 1 {
                return Ok(Expr::sum(
                    value
                        .terms()
                        .iter()
                        .map(|term| self.mean(term.clone(), span))
                        .collect::<Read<Vec<_>>>()?,
                ));
            }
            return Err(Unread::unsupported(
                span,
                "the joint distribution is not known: add `assume X, Y are independent` if they are",
            ));
        }
        let has_unnamed = randoms.iter().any(|(random, _)| random.total.is_none());
        let value = if has_unnamed {
            Expr::raw(Head::Expectation, vec![value])
        } else {
            value
        };
        Ok(randoms
            .iter()
            .filter_map(|(random, _)| random.total.as_ref())
            .fold(value, |value, total| {
                Expr::raw(
                    total.head().clone(),
                    [&[&total.args()[0] * value], &total.args()[1..]].concat(),
                )
            }))
    }

    /// The distribution that the subscript of an expectation names: `q`, `q(z \mid x)` or `z \sim q`.
    fn weight(&mut self, script: &[Node]) -> Option<Expr> {
        let after = script
            .iter()
            .position(|node| node.relation() == Some(Relation::Distributed))
            .map_or(0, |sign| sign + 1);
        let call = match &script[after..] {
            [letter] => {
                let arguments = self
                    .usage
                    .calls
                    .get(&super::usage::call_key(letter))?
                    .clone();
                vec![
                    letter.clone(),
                    Node::new(
                        Kind::Group(Bracket::Round, Bracket::Round, arguments),
                        letter.span,
                    ),
                ]
            }
            call => call.to_vec(),
        };
        let weight = self.expression(&call).ok()?;
        matches!(weight.parts(), (Head::Probability(_, count), arguments) if arguments[..*count].iter().all(|event| event.as_name().is_some())).then_some(weight)
    }

    /// `p(x \mid y)` in a note; `None` for a letter that does not conventionally stand for a distribution.
    pub(super) fn probability(
        &mut self,
        node: &Node,
        name: &Name,
        rest: &mut Rest,
    ) -> Read<Option<Expr>> {
        let is_conventional = matches!(
            node.old_name().or(node.word()),
            Some("p" | "q" | "P" | "Pr" | r"\mathbb{P}")
        );
        let Some(row) = rest
            .first()
            .and_then(Node::bracketed)
            .filter(|_| is_conventional && node.primes == 0 && node.superscript.is_none())
        else {
            return Ok(None);
        };
        let parts: Vec<&[Node]> = row.split(Node::is_separator).collect();
        let is_variable = |part: &&[Node]| {
            part.first().is_some_and(|first| first.old_name().is_some())
                && (part.len() == 1 || part[1].relation().is_some())
        };
        let bar = row
            .iter()
            .filter(|node| node.is_separator())
            .position(|node| !matches!(node.kind, Kind::Comma));
        if bar.is_none() && !parts.iter().all(is_variable) {
            return Ok(None);
        }
        let argument = |reader: &mut Self, part: &[Node]| match part {
            [only] if only.old_name().is_some() && only.superscript.is_none() => {
                let named = reader.named(only, true)?;
                Ok(Expr::raw(Head::Symbol(named.name), named.indices))
            }
            _ if part.iter().any(|node| node.relation().is_some()) => reader.condition(part),
            _ => reader.expression(part),
        };
        let Ok(arguments) = parts
            .iter()
            .map(|part| argument(self, part))
            .collect::<Read<Vec<_>>>()
        else {
            return Ok(None);
        };
        let value = Expr::raw(
            Head::Probability(name.clone(), bar.map_or(parts.len(), |bar| bar + 1)),
            arguments,
        );
        let brackets = &rest[0];
        *rest = &rest[1..];
        self.raised(value, brackets).map(Some)
    }
}

fn weighted(weight: &Expr, value: Expr) -> Expr {
    let Head::Probability(_, count) = weight.head() else {
        return value;
    };
    let variables = weight.args()[..*count].iter().filter_map(Expr::as_name);
    variables.fold(weight * value, |body, name| {
        Expr::raw(Head::Over(name.clone(), Region::Support), vec![body])
    })
}

/// The covariance by its means.
pub fn covariance<E>(
    a: &Expr,
    b: &Expr,
    may_be_vector: bool,
    mean: impl Fn(Expr) -> Result<Expr, E>,
) -> Result<Expr, E> {
    let turned = |value: Expr| {
        if may_be_vector {
            value.then(Builtin::Transpose)
        } else {
            value
        }
    };
    Ok(mean(a * turned(b.clone()))? - mean(a.clone())? * turned(mean(b.clone())?))
}
