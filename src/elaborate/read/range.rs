//! Reads what stands under and over a sum or product sign.

use super::Reader;
use super::nodes::{Rest, is_comma, is_relation, mentions, term_length};
use crate::core::{Expr, Purpose, Symbol};
use crate::elaborate::unread::{NotUnderstood, Read, Unread};
use crate::notation::{Kind, Node, Relation, plain_text, walk};

/// The first and the last value of an index.
pub(super) type Ends = [Expr; 2];

pub(super) struct Range {
    pub index: Symbol,
    /// Absent where they are not written.
    pub ends: Option<Ends>,
    /// A value that is left out.
    pub except: Option<Expr>,
}

impl Range {
    fn new(index: Symbol, ends: Option<Ends>) -> Range {
        Range {
            index,
            ends,
            except: None,
        }
    }
}

fn from_one(last: Expr) -> Ends {
    [Expr::integer(1), last]
}

/// How far a value is from a bound that it must not reach.
fn margin(relation: Relation) -> Expr {
    Expr::integer(matches!(relation, Relation::Less | Relation::Greater).into())
}

impl Reader<'_> {
    /// The range of each index, the outermost first. There is at least one.
    pub(super) fn ranges(&mut self, node: &Node, rest: Rest) -> Read<Vec<Range>> {
        let unclear = || Unread::at(node.span, NotUnderstood::Range);
        let Some(under) = &node.subscript else {
            let index = first_subscript(&rest[..term_length(rest)]).ok_or_else(unclear)?;
            return Ok(vec![Range::new(index, None)]);
        };
        let upper = node
            .superscript
            .as_ref()
            .map(|last| self.counting(without_index(last, under)))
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
        let mut ranges = self.written_ranges(under, upper, rest)?;
        let innermost = ranges.last_mut().ok_or_else(unclear)?;
        innermost.except = except.or(innermost.except.take());
        Ok(ranges)
    }

    /// Empty if the form is not known.
    fn written_ranges(
        &mut self,
        under: &[Node],
        upper: Option<Expr>,
        rest: Rest,
    ) -> Read<Vec<Range>> {
        let parts: Vec<&[Node]> = under.split(is_relation).collect();
        let relations: Vec<Relation> = under.iter().filter_map(Node::relation).collect();
        let is_rising =
            |relation: &Relation| matches!(relation, Relation::Less | Relation::LessOrEqual);
        Ok(match (parts.as_slice(), relations.as_slice(), upper) {
            ([all], [], upper) => self.listed(all, upper.map(from_one)),
            ([all, first], [Relation::Equal], Some(last)) => {
                let ends = [self.counting(first)?, last];
                self.listed(all, Some(ends))
            }
            (
                [[index], first],
                [relation @ (Relation::GreaterOrEqual | Relation::Greater)],
                None,
            ) if first.iter().all(|node| node.letter().is_none()) => {
                let ends = [self.counting(first)? + margin(*relation), Expr::infinity(1)];
                vec![Range::new(self.variable(index)?, Some(ends))]
            }
            ([[index], [other]], [relation @ (Relation::Unequal | Relation::Less)], upper)
                if other.letter().is_some() =>
            {
                self.relative(index, *relation, other, upper.map(from_one))?
            }
            ([_, _, _, ..], _, None) if relations.iter().all(is_rising) => {
                self.nested(&parts, &relations)?
            }
            ([[index], set], [Relation::In], None) if self.is_note() => {
                vec![self.over_set(index, set, rest)?]
            }
            _ => Vec::new(),
        })
    }

    /// `i, j` or `ij`. Empty unless all are letters.
    fn listed(&mut self, part: &[Node], ends: Option<Ends>) -> Vec<Range> {
        let indices = part
            .iter()
            .filter(|node| !is_comma(node))
            .map(|node| self.variable(node));
        let indices = indices.collect::<Read<Vec<_>>>().unwrap_or_default();
        indices
            .into_iter()
            .map(|index| Range::new(index, ends.clone()))
            .collect()
    }

    /// `j ≠ i`, or `i < j`, which runs over pairs unless `j` is already bound.
    fn relative(
        &mut self,
        index: &Node,
        relation: Relation,
        other: &Node,
        ends: Option<Ends>,
    ) -> Read<Vec<Range>> {
        let (index, other) = (self.variable(index)?, self.variable(other)?);
        self.guess_in_note();
        if relation == Relation::Unequal {
            return Ok(vec![Range {
                index,
                ends,
                except: Some(Expr::symbol(&other)),
            }]);
        }
        let inner = Range::new(
            index,
            Some(from_one(Expr::symbol(&other) - Expr::integer(1))),
        );
        Ok(if self.is_bound(&other) {
            vec![inner]
        } else {
            vec![Range::new(other, ends), inner]
        })
    }

    /// `1 ≤ i < j ≤ N`.
    fn nested(&mut self, parts: &[&[Node]], relations: &[Relation]) -> Read<Vec<Range>> {
        let [first, middle @ .., last] = parts else {
            return Ok(Vec::new());
        };
        let first = self.counting(first)? + margin(relations[0]);
        let mut last = self.counting(last)?;
        let mut ranges = Vec::new();
        for (part, relation) in middle.iter().zip(&relations[1..]).rev() {
            let own = self.listed(part, Some([first.clone(), &last - margin(*relation)]));
            let Some(innermost) = own.last() else {
                return Ok(Vec::new());
            };
            last = Expr::symbol(&innermost.index);
            ranges.extend(own);
        }
        Ok(ranges)
    }

    /// `i ∈ S`: over members of families, as many as the set has, or else over outcomes.
    fn over_set(&mut self, index: &Node, set: &[Node], rest: Rest) -> Read<Range> {
        self.guess_in_note();
        let has_family = self
            .usage
            .families
            .iter()
            .any(|family| mentions(rest, *family));
        let count = Expr::symbol(&Symbol::auxiliary(Purpose::Length, plain_text(set)));
        Ok(Range::new(
            self.variable(index)?,
            has_family.then(|| from_one(count)),
        ))
    }
}

/// The upper bound may name the index again, as in `n = ∞`.
fn without_index<'r>(upper: &'r [Node], under: &[Node]) -> &'r [Node] {
    match upper {
        [index, sign, last @ ..]
            if sign.relation() == Some(Relation::Equal)
                && index.letter() == under.first().and_then(Node::letter) =>
        {
            last
        }
        _ => upper,
    }
}

/// The first letter that opens a subscript.
fn first_subscript(term: &[Node]) -> Option<Symbol> {
    let mut index = None;
    walk(term, &mut |row| {
        index = index.or_else(|| {
            row.iter()
                .find_map(|node| node.subscript.as_ref()?.first()?.letter())
        })
    });
    index.map(Symbol::written)
}
