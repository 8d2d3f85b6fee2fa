//! Reads integrals and evaluation bars.

use super::reader::{Read, Reader, Rest, Unread, is_sign};
use super::reading::Topic;
use super::sum::{mentions, term_length};
use super::usage::is_differential;
use crate::core::{Approach, Builtin, Expr, Head, Name, Region};
use crate::notation::{Big, Bracket, Kind, Node, Operator, Relation, Row, old_spelling, span_of};

impl Reader<'_> {
    pub(super) fn integral(&mut self, count: usize, node: &Node, rest: &mut Rest) -> Read {
        let (mut nodes, mut variables): (Vec<Node>, Vec<Node>) = (Vec::new(), Vec::new());
        let (mut position, mut inner) = (0, 0);
        while position < rest.len()
            && (variables.len() < count
                || self.is_note
                    && rest[position].old_name() == Some("d")
                    && differential_at(rest, position).is_some()
                    && node.is_bare())
        {
            match (differential_at(rest, position), &rest[position].kind) {
                (Some(_), _) if inner < differentials_in(&rest[position..]) => {
                    // One fraction may hold the differentials of several integrals, the outermost last.
                    let (mut left, length) = (
                        rest[position..].iter().take(2).cloned().collect::<Vec<_>>(),
                        if rest[position].old_name().is_some() {
                            2
                        } else {
                            1
                        },
                    );
                    let (first, own) = (
                        variables.len(),
                        (differentials_in(&left) - inner)
                            .min(count.saturating_sub(variables.len()).max(1)),
                    );
                    for _ in 0..own {
                        variables.splice(first..first, differential_at(&left, 0).cloned());
                        left = without_differential(&left).0;
                    }
                    nodes.extend(left);
                    (position, inner) = (position + length, 0);
                    continue;
                }
                (Some(_), _) => inner -= differentials_in(&rest[position..]),
                (_, Kind::Big(Big::Integral(signs))) => inner += usize::from(*signs),
                _ => {}
            }
            nodes.push(rest[position].clone());
            position += 1;
        }
        if variables.len() < count {
            return Err(Unread::unsupported(
                node.span,
                "this integral has no differential such as `dx`",
            ));
        }
        *rest = &rest[position..];
        let names = variables
            .iter()
            .map(|variable| self.variable(variable))
            .collect::<Read<Vec<_>>>()?;
        // The differential may come first, or stand on a fraction in the middle.
        let tail = &rest[..if rest.first().is_some_and(|next| !is_sign(next)) {
            term_length(rest)
        } else {
            0
        }];
        let is_next_integral =
            tail.iter().any(|node| matches!(node.kind, Kind::Big(_))) && !nodes.is_empty();
        if !is_next_integral
            && variables
                .iter()
                .filter_map(Node::old_name)
                .any(|letter| mentions(tail, letter))
            && (nodes.is_empty() || position == nodes.len() || tail[0].is_infix())
            || nodes.is_empty()
                && tail
                    .first()
                    .is_some_and(|next| matches!(next.kind, Kind::Big(_)))
        {
            if nodes.is_empty() && tail[0].is_infix() {
                nodes.push(Node::new(Kind::Number("1".into()), node.span));
            }
            nodes.extend_from_slice(rest.split_off(..tail.len()).unwrap_or_default());
        }
        nodes.pop_if(|last| matches!(last.operator(), Some(Operator::Dot | Operator::Cross)));
        let is_indefinite = node.is_bare() && count == 1 && !self.scope.is_matrix(&names[0]);
        // The variable of an indefinite integral is free, so a definition of it applies.
        let definition = self
            .scope
            .definitions
            .get(&names[0])
            .filter(|_| is_indefinite);
        let body = if nodes.is_empty() {
            Expr::integer(1)
        } else {
            self.binding(&names, |reader| reader.expression(&nodes))?
        };
        let integral = names.iter().try_fold(body, |body, name| {
            self.integrated_over(name, body, node, is_indefinite && names.len() == 1)
        })?;
        Ok(definition.map_or(integral.clone(), |definition| {
            integral.unfold(&names[0], &definition.body)
        }))
    }

    fn integrated_over(
        &mut self,
        name: &Name,
        body: Expr,
        node: &Node,
        may_be_indefinite: bool,
    ) -> Read {
        let between = |body: Expr, lower: Expr, upper: Expr| {
            Expr::raw(Head::Integral(name.clone()), vec![body, lower, upper])
        };
        let over =
            |body: Expr, region: Region| Expr::raw(Head::Over(name.clone(), region), vec![body]);
        match (&node.subscript, &node.superscript) {
            (Some(lower), Some(upper)) => {
                let (lower, upper) = (self.end(lower)?.1, self.end(upper)?.1);
                let is_everywhere =
                    (lower.infinite_sign(), upper.infinite_sign()) == (Some(-1), Some(1));
                Ok(if is_everywhere {
                    over(body, Region::Space)
                } else {
                    between(body, lower, upper)
                })
            }
            (Some(region), None) => match old_spelling(region) {
                text if text.starts_with(r"\mathbb{R}") && !text.contains('+') => {
                    Ok(over(body, Region::Space))
                }
                text if text.contains("Sym")
                    || text.starts_with(r"\mathbb{S}")
                    || region.len() == 3
                        && text.ends_with('0')
                        && (text.contains(r"\succ") || self.scope.is_matrix(name)) =>
                {
                    Ok(over(body, Region::PositiveDefinite))
                }
                _ if self.is_note => {
                    self.traits.is_guessed = true;
                    Ok(over(body, Region::Space))
                }
                _ => Err(Unread::unsupported(
                    span_of(region),
                    "this region is not understood: give the limits",
                )),
            },
            (None, Some(_)) => Err(Unread::unsupported(
                node.span,
                "this integral lacks its lower limit",
            )),
            (None, None) if !self.is_note => Ok(match () {
                () if may_be_indefinite => {
                    Expr::raw(Head::Antiderivative(name.clone()), vec![body])
                }
                () if self
                    .scope
                    .properties
                    .get(name)
                    .is_some_and(|properties| properties.is_positive_definite) =>
                {
                    over(body, Region::PositiveDefinite)
                }
                () if self.scope.is_matrix(name) => over(body, Region::Space),
                () => {
                    return Err(Unread::unsupported(
                        node.span,
                        "this multiple integral needs its limits",
                    ));
                }
            }),
            (None, None) => {
                let has_density = body.any(|part| {
                    matches!(
                        part.head(),
                        Head::Probability(..) | Head::Call(Builtin::ByShape) | Head::Over(..)
                    )
                });
                let answer = self.ask(Topic::Range, "", 4);
                self.traits.is_guessed |= answer > 0;
                Ok(match answer {
                    2 => between(body, Expr::integer(0), Expr::infinity(1)),
                    3 => between(body, Expr::integer(0), Expr::integer(1)),
                    _ if may_be_indefinite && has_density == (answer == 1) => {
                        Expr::raw(Head::Antiderivative(name.clone()), vec![body])
                    }
                    _ => over(body, Region::Space),
                })
            }
        }
    }

    /// An end of an integral or bar, which may name its variable, as in `x = 0`.
    fn end(&mut self, row: &[Node]) -> Read<(Option<Name>, Expr)> {
        match row {
            [variable, equal, value @ ..] if equal.relation() == Some(Relation::Equal) => {
                Ok((Some(self.variable(variable)?), self.expression(value)?))
            }
            _ => Ok((None, self.expression(row)?)),
        }
    }

    /// `[F]_a^b` and `\left. F \right|_a`.
    pub(super) fn evaluated(
        &mut self,
        node: &Node,
        close: Bracket,
        row: &Row,
    ) -> Read<Option<Expr>> {
        let Kind::Group(open, ..) = node.kind else {
            return Ok(None);
        };
        let names_variable = node
            .subscript
            .as_ref()
            .is_some_and(|script| script.iter().any(|node| node.relation().is_some()));
        let has_both_ends = node.subscript.is_some()
            && node.superscript.is_some()
            && (open == Bracket::Square || !self.integrated.is_empty() && open == Bracket::Round);
        if open == Bracket::Invisible && close == Bracket::Bar
            || open != Bracket::DoubleBar && (names_variable || has_both_ends)
        {
            return self.between_ends(row, node).map(Some);
        }
        Ok(None)
    }

    /// A row with an evaluation bar at `position`. The bar reaches back to the previous bar or integral.
    pub(super) fn barred(&mut self, row: &[Node], position: usize) -> Read {
        let is_barrier = |node: &Node| {
            matches!(node.kind, Kind::Fence(..) | Kind::Big(Big::Integral(_)))
                || node.subscript.is_some()
                    && node.superscript.is_some()
                    && node.bracketed().is_some()
        };
        let starts_term = |start: &usize| *start == 0 || is_sign(&row[*start]);
        let last_term = (0..position).rfind(starts_term).unwrap_or(0);
        let barrier = row[..position].iter().rposition(is_barrier);
        let widest = barrier.map_or(0, |barrier| {
            (barrier + 1..position)
                .find(starts_term)
                .unwrap_or(barrier + 1)
        });
        let is_derivative = row[last_term..position].iter().any(
            |node| matches!(&node.kind, Kind::Fraction(_, bottom) if is_differential(&bottom[0])),
        );
        let start = if widest < last_term
            && is_derivative == (self.ask(Topic::OperatorReach, "|", 2) == 0)
        {
            last_term
        } else {
            widest
        };
        let start = start
            + usize::from(
                start > 0 && start < position && row[start].operator() == Some(Operator::Plus),
            );
        let group = Node {
            kind: Kind::Group(
                Bracket::Invisible,
                Bracket::Bar,
                row[start..position].into(),
            ),
            ..row[position].clone()
        };
        let plus = (start > 0 && row.get(start).is_some_and(is_sign))
            .then(|| Node::new(Kind::Operator(Operator::Plus), group.span));
        self.expression(
            &[
                &row[..start],
                plus.as_slice(),
                &[group],
                &row[position + 1..],
            ]
            .concat(),
        )
    }

    fn between_ends(&mut self, row: &[Node], node: &Node) -> Read {
        let unclear = || {
            Unread::unsupported(
                node.span,
                "it is not clear which variable takes these values: write `_{x=a}`",
            )
        };
        let (named, lower) = self.end(node.subscript.as_deref().ok_or_else(unclear)?)?;
        let upper = node
            .superscript
            .as_deref()
            .map(|upper| self.end(upper))
            .transpose()?;
        let integrated = self
            .integrated
            .iter()
            .rev()
            .filter(|name| mentions(row, name.text()));
        let is_end = |name: &&Name| {
            lower.depends_on(name)
                || upper
                    .as_ref()
                    .is_some_and(|(_, upper)| upper.depends_on(name))
        };
        let likeliest = integrated
            .filter(|name| !is_end(name))
            .min_by_key(|name| self.bound.contains(name))
            .cloned();
        let variable = match named
            .or(upper.as_ref().and_then(|(named, _)| named.clone()))
            .or(likeliest)
        {
            Some(variable) => variable,
            None => {
                let body = self.expression(row)?;
                self.likely_variable(&body).ok_or_else(unclear)?
            }
        };
        let body = self.binding(std::slice::from_ref(&variable), |reader| {
            reader.expression(row)
        })?;
        let at = |point: Expr, approach: Approach| {
            Expr::raw(
                Head::At(variable.clone(), approach),
                vec![body.clone(), point],
            )
        };
        Ok(match upper {
            Some((_, upper)) => at(upper, Approach::FromBelow) - at(lower, Approach::FromAbove),
            None => at(lower, Approach::BothSides),
        })
    }
}

/// The variable of a differential `dx` at this position.
pub(super) fn differential_at(row: &[Node], position: usize) -> Option<&Node> {
    match &row[position..] {
        [d, variable, ..]
            if d.old_name() == Some("d")
                && d.is_bare()
                && variable.old_name().is_some_and(|letter| letter != "d") =>
        {
            Some(variable)
        }
        [
            Node {
                kind: Kind::Fraction(top, bottom),
                ..
            },
            ..,
        ] if !is_differential(&bottom[0]) || bottom.len() == 1 => {
            differential_at(top, top.len().checked_sub(2)?).or_else(|| differential_at(top, 0))
        }
        _ => None,
    }
}

/// How many differentials the first node of the row stands for.
fn differentials_in(row: &[Node]) -> usize {
    match &row[0].kind {
        Kind::Fraction(top, _) => top
            .rchunks_exact(2)
            .take_while(|pair| {
                pair[0].old_name() == Some("d") && differential_at(pair, 0).is_some()
            })
            .count()
            .max(1),
        _ => 1,
    }
}

/// The nodes that remain of the differential at the start of the row, and how many it took.
fn without_differential(row: &[Node]) -> (Vec<Node>, usize) {
    let one = Node::new(Kind::Number("1".into()), row[0].span);
    match &row[0].kind {
        Kind::Fraction(top, bottom) => {
            let position = if differential_at(top, top.len() - 2).is_some() {
                top.len() - 2
            } else {
                0
            };
            let (left, length) = without_differential(&top[position..]);
            let mut top = [&top[..position], &left, &top[position + length..]].concat();
            if top.last().is_none_or(Node::is_infix) {
                top.push(one);
            }
            (
                vec![Node {
                    kind: Kind::Fraction(top.into(), bottom.clone()),
                    ..row[0].clone()
                }],
                1,
            )
        }
        _ => (Vec::new(), 2),
    }
}
