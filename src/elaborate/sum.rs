//! Reads sums, products and limits.

use super::integral::differential_at;
use super::reader::{Read, Reader, Rest, Unread, is_sign};
use super::reading::Topic;
use crate::core::{Approach, Builtin, Expr, Head, Name, Region};
use crate::notation::{Big, Kind, Node, Operator, Relation, old_spelling, walk};

pub(super) fn mentions(row: &[Node], letter: &str) -> bool {
    let mut found = false;
    walk(row, &mut |row| {
        found |= row.iter().any(|node| node.old_name() == Some(letter))
    });
    found
}

/// Whether the node is a sum, product or limit over this letter.
fn binds(node: &Node, letter: &str) -> bool {
    matches!(node.kind, Kind::Big(_))
        && node
            .subscript
            .as_ref()
            .is_some_and(|under| under[0].old_name() == Some(letter))
}

/// Whether the letter occurs outside every sum, product and limit over it.
fn mentions_freely(row: &[Node], letter: &str) -> bool {
    let mut is_bound = false;
    row.iter().any(|node| {
        is_bound = binds(node, letter) || is_bound && !is_sign(node);
        !is_bound
            && (node.old_name() == Some(letter)
                || node.rows().any(|inner| mentions_freely(inner, letter)))
    })
}

/// The length of the term that starts the row.
pub(super) fn term_length(row: &[Node]) -> usize {
    let mut integrals = 0;
    let ends = |position: &usize| {
        if let Kind::Big(Big::Integral(count)) = row[*position - 1].kind {
            integrals += usize::from(count);
        }
        integrals -= usize::from(integrals > 0 && differential_at(row, *position - 1).is_some());
        let follows_operand = !row[*position - 1].is_infix()
            && !matches!(row[*position - 1].kind, Kind::Big(_) | Kind::Word(_));
        integrals == 0 && is_sign(&row[*position]) && follows_operand
    };
    (1..row.len()).find(ends).unwrap_or(row.len())
}

impl Reader<'_> {
    pub(super) fn big_operator(&mut self, big: Big, node: &Node, rest: &mut Rest) -> Read {
        if rest.is_empty() {
            return Err(Unread::syntax(
                node.span,
                "this operator has nothing after it",
            ));
        }
        match big {
            Big::Sum | Big::Product => self.sum(big, node, rest),
            Big::Limit => self.limit(node, rest),
            Big::Integral(count) => self.integral(count.into(), node, rest),
        }
    }

    /// The name of a variable that an operator binds.
    pub(super) fn variable(&mut self, node: &Node) -> Read<Name> {
        let named = self.named(node, true)?;
        if node.old_name().is_none()
            || !named.indices.is_empty()
            || node.superscript.is_some() && !named.took_superscript
        {
            return Err(Unread::unsupported(
                node.span,
                "only a plain letter is understood as this variable",
            ));
        }
        Ok(named.name)
    }

    /// Takes the nodes that a sum, product or limit over `letter` covers.
    fn reach<'r>(&mut self, big: Big, letter: &str, rest: &mut Rest<'r>) -> Rest<'r> {
        let term = term_length(rest);
        let rebinding = rest[..term]
            .iter()
            .skip(1)
            .position(|node| binds(node, letter))
            .map(|position| position + 1);
        let mut length = rebinding.unwrap_or(term);
        let last_use = rest[..length]
            .iter()
            .rposition(|node| mentions_freely(std::slice::from_ref(node), letter));
        let has_tail = last_use.is_some_and(|last| last + 1 < length) && big == Big::Product;
        let answer = if self.is_note && (has_tail || length < rest.len() && rebinding.is_none()) {
            self.ask(Topic::SumReach, "", 3)
        } else {
            0
        };
        if has_tail && self.is_note && answer != 1 {
            let last = last_use.unwrap_or(0);
            length = last + 1 + usize::from(rest[last + 1].operator() == Some(Operator::Factorial));
        }
        while length == term_length(rest).max(length)
            && length < rest.len()
            && is_sign(&rest[length])
            && (self.is_note || big == Big::Limit)
        {
            let following = &rest[length..];
            let next = &following[..term_length(following)];
            let later_use = big == Big::Limit && mentions_freely(following, letter);
            if answer == 1 || answer == 0 && !mentions_freely(next, letter) && !later_use {
                break;
            }
            length += next.len();
        }
        while length > 1 && rest[length - 1].is_infix() {
            length -= 1;
        }
        rest.split_off(..length).unwrap_or_default()
    }

    fn sum(&mut self, big: Big, node: &Node, rest: &mut Rest) -> Read {
        let ranges = self.ranges(node, rest)?;
        let names: Vec<Name> = ranges.iter().map(|range| range.index.clone()).collect();
        let covered = self.reach(big, names[0].text().trim_end_matches('\''), rest);
        let mut body = self.binding(&names, |reader| reader.expression(covered))?;
        for Range {
            index,
            ends,
            except,
        } in ranges.into_iter().rev()
        {
            if let Some(except) = except {
                let (skipped, neutral) = (
                    Expr::symbol(&index).compare(Relation::Equal, &except),
                    Expr::integer((big == Big::Product).into()),
                );
                body = Expr::raw(
                    Head::Cases,
                    vec![skipped, neutral, Expr::leaf(Head::And), body],
                );
            }
            let is_subscript = body.any(|part| {
                matches!(
                    part.head(),
                    Head::Symbol(_) | Head::Call(Builtin::Delta | Builtin::Entry)
                ) && part.args().iter().any(|arg| arg.depends_on(&index))
            });
            let is_outcome = body.any(|part| {
                matches!(part.head(), Head::Probability(..) | Head::Apply(..))
                    && part.args().contains(&Expr::symbol(&index))
            });
            let head = if big == Big::Sum {
                Head::Sum(index.clone())
            } else {
                Head::Product(index.clone())
            };
            body = match ends {
                Some((first, last)) => Expr::raw(head, vec![body, first, last]),
                None if big == Big::Sum && is_outcome && !is_subscript => {
                    Expr::raw(Head::Over(index, Region::Support), vec![body])
                }
                None if !is_subscript
                    && body.depends_on(&index)
                    && !self.usage.ranges.contains_key(index.text()) =>
                {
                    return Err(Unread::unsupported(
                        node.span,
                        "it is not clear what this runs over: add its bounds",
                    ));
                }
                None => {
                    let (first, last) = self.usual_range(&index, &body)?;
                    Expr::raw(head, vec![body, first, last])
                }
            };
        }
        Ok(body)
    }

    /// The bounds that the derivation gives the same family or index elsewhere.
    fn usual_range(&mut self, index: &Name, body: &Expr) -> Read<(Expr, Expr)> {
        let members =
            body.find(|part| matches!(part.parts(), (Head::Symbol(_), [only]) if only.as_name() == Some(index)));
        let families = members.iter().filter_map(|member| match member.head() {
            Head::Symbol(family) => Some(format!("{}_", family.text())),
            _ => None,
        });
        let usage = self.usage;
        let written = families
            .chain([index.text().to_owned()])
            .find_map(|key| usage.ranges.get(key.as_str()));
        match written {
            Some((first, last)) if !mentions(last, index.text()) => {
                Ok((self.counting(first)?, self.counting(last)?))
            }
            _ => Ok((Expr::integer(1), Expr::symbol(&Name::new("#N")))),
        }
    }

    fn ranges(&mut self, node: &Node, rest: &Rest) -> Read<Vec<Range>> {
        let unclear = || {
            Unread::unsupported(
                node.span,
                "the range of this sum or product is not understood: write it as `_{n=1}^N`",
            )
        };
        let open = |index: Name| Range {
            index,
            ends: None,
            except: None,
        };
        let Some(under) = &node.subscript else {
            let mut index = None;
            walk(&rest[..term_length(rest)], &mut |row| {
                index = index.or(row
                    .iter()
                    .filter_map(|node| node.subscript.as_ref()?.first()?.old_name())
                    .next());
            });
            return Ok(vec![open(Name::new(index.ok_or_else(unclear)?))]);
        };
        let upper = node
            .superscript
            .as_ref()
            .map(|last| self.counting(last))
            .transpose()?;
        let (under, except) = match &**under {
            [
                main @ ..,
                Node {
                    kind: Kind::Comma | Kind::RowBreak,
                    ..
                },
                _,
                unequal,
                other,
            ] if unequal.relation() == Some(Relation::Unequal) => {
                (main, Some(self.counting(std::slice::from_ref(other))?))
            }
            all => (all, None),
        };
        let parts: Vec<&[Node]> = under.split(|node| node.relation().is_some()).collect();
        let relations: Vec<Relation> = under.iter().filter_map(Node::relation).collect();
        let indices = |reader: &mut Self, part: &[Node]| {
            let letters = part.iter().filter(|node| !matches!(node.kind, Kind::Comma));
            letters
                .map(|node| reader.variable(node))
                .collect::<Read<Vec<_>>>()
                .ok()
                .filter(|names| !names.is_empty())
                .ok_or_else(unclear)
        };
        let step = |relation: &Relation| Expr::integer((*relation == Relation::Less).into());
        let is_rising =
            |relation: &Relation| matches!(relation, Relation::Less | Relation::LessOrEqual);
        let mut ranges: Vec<Range> = match (parts.as_slice(), relations.as_slice(), upper) {
            ([all], [], upper) => {
                let ends = upper.map(|last| (Expr::integer(1), last));
                indices(self, all)?
                    .into_iter()
                    .map(|index| Range {
                        ends: ends.clone(),
                        ..open(index)
                    })
                    .collect()
            }
            ([all, first], [Relation::Equal], Some(last)) => {
                let ends = Some((self.counting(first)?, last));
                indices(self, all)?
                    .into_iter()
                    .map(|index| Range {
                        ends: ends.clone(),
                        ..open(index)
                    })
                    .collect()
            }
            (
                [[index], first],
                [relation @ (Relation::GreaterOrEqual | Relation::Greater)],
                None,
            ) if first.iter().all(|node| node.old_name().is_none()) => {
                let first =
                    self.counting(first)? + Expr::integer((*relation == Relation::Greater).into());
                vec![Range {
                    ends: Some((first, Expr::infinity(1))),
                    ..open(self.variable(index)?)
                }]
            }
            ([[index], [other]], [relation @ (Relation::Unequal | Relation::Less)], upper)
                if other.old_name().is_some() =>
            {
                let (index, other) = (self.variable(index)?, self.variable(other)?);
                let ends = upper.map(|last| (Expr::integer(1), last));
                let inner = match relation {
                    Relation::Unequal => Range {
                        ends: ends.clone(),
                        except: Some(Expr::symbol(&other)),
                        index,
                    },
                    _ => Range {
                        ends: Some((Expr::integer(1), Expr::symbol(&other) - Expr::integer(1))),
                        ..open(index)
                    },
                };
                self.traits.is_guessed |= self.is_note;
                let is_pair = !self.bound.contains(&other) && *relation == Relation::Less;
                is_pair
                    .then(|| Range {
                        ends,
                        ..open(other)
                    })
                    .into_iter()
                    .chain([inner])
                    .collect()
            }
            ([first, middle @ .., last], [lowest, ..], None)
                if !middle.is_empty() && relations.iter().all(is_rising) =>
            {
                let (first, mut last) =
                    (self.counting(first)? + step(lowest), self.counting(last)?);
                let mut ranges = Vec::new();
                for (part, relation) in middle.iter().zip(&relations[1..]).rev() {
                    let ends = Some((first.clone(), &last - step(relation)));
                    for index in indices(self, part)? {
                        last = Expr::symbol(&index);
                        ranges.push(Range {
                            ends: ends.clone(),
                            ..open(index)
                        });
                    }
                }
                ranges
            }
            ([[index], set], [Relation::In], None) if self.is_note => {
                self.traits.is_guessed = true;
                let is_outcome = !self
                    .usage
                    .families
                    .iter()
                    .any(|family| mentions(rest, family));
                let count = Expr::symbol(&Name::new(&format!(
                    "#|{}|",
                    old_spelling(set).replace(['\\', '{', '}', '_'], "")
                )));
                vec![Range {
                    ends: (!is_outcome).then(|| (Expr::integer(1), count)),
                    ..open(self.variable(index)?)
                }]
            }
            _ => return Err(unclear()),
        };
        if let (Some(last), Some(_)) = (ranges.last_mut(), &except) {
            last.except = except;
        }
        Ok(ranges)
    }

    fn limit(&mut self, node: &Node, rest: &mut Rest) -> Read {
        let unclear = || {
            Unread::unsupported(
                node.span,
                "this limit needs its variable and target, as in `\\lim_{x \\to 0}`",
            )
        };
        let (variable, target, approach) = self
            .tendency(node.subscript.as_deref().ok_or_else(unclear)?)?
            .ok_or_else(unclear)?;
        let covered = self.reach(Big::Limit, variable.text(), rest);
        let body = self.binding(std::slice::from_ref(&variable), |reader| {
            reader.expression(covered)
        })?;
        Ok(Expr::raw(
            Head::Limit(variable, approach),
            vec![body, target],
        ))
    }

    /// Reads `x \to 0^+`.
    pub fn tendency(&mut self, row: &[Node]) -> Read<Option<(Name, Expr, Approach)>> {
        let [variable, arrow, target @ ..] = row else {
            return Ok(None);
        };
        if !matches!(
            arrow.relation(),
            Some(Relation::Tends | Relation::Rises | Relation::Falls)
        ) {
            return Ok(None);
        }
        let (variable, mut target) = (self.variable(variable)?, target.to_vec());
        let side = |node: &Node| match node.operator() {
            Some(Operator::Plus) => Some(Approach::FromAbove),
            Some(Operator::Minus) => Some(Approach::FromBelow),
            _ => None,
        };
        let mut approach = None;
        if let Some(last) = target.last_mut() {
            for script in [&mut last.superscript, &mut last.subscript] {
                if let Some(marked) = script
                    .as_deref()
                    .filter(|script| script.len() == 1)
                    .and_then(|script| side(&script[0]))
                {
                    (approach, *script) = (Some(marked), None);
                }
            }
        }
        if let Some(marked) = target.last().and_then(side) {
            approach = Some(marked);
            target.pop();
        }
        let target = self.expression(&target)?;
        let by_arrow = match row.iter().find_map(Node::relation) {
            Some(Relation::Falls) => Approach::FromAbove,
            Some(Relation::Rises) => Approach::FromBelow,
            _ => Approach::BothSides,
        };
        Ok(Some((variable, target, approach.unwrap_or(by_arrow))))
    }
}

struct Range {
    index: Name,
    ends: Option<(Expr, Expr)>,
    except: Option<Expr>,
}
