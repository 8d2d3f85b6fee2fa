//! Reads what stands under and over a sum or product sign.

mod clauses;
mod pairs;
mod set;

use super::Reader;
use super::nodes::{Rest, is_bar, is_comma, is_relation, term_length};
use crate::core::{Builtin, Comparator, Expr, Letter, Symbol};
use crate::elaborate::conventions;
use crate::elaborate::unread::{NotUnderstood, Read, Unread};
use crate::notation::{Node, Operator, Relation, plain_text, walk};

use pairs::distinct;
pub(super) use set::Set;

pub(super) struct Range {
    pub index: Symbol,
    /// Each is absent where it is not written.
    pub first: Option<Expr>,
    pub last: Option<Expr>,
    /// What the index runs over instead.
    pub set: Option<Set>,
    /// The remainder by 2 of the values that count.
    pub parity: Option<i64>,
    pub conditions: Vec<Expr>,
    /// For each condition of a note that cannot be decided, an unknown factor of the term.
    pub weights: Vec<Expr>,
}

impl Range {
    fn new(index: Symbol, first: Option<Expr>, last: Option<Expr>) -> Range {
        Range {
            index,
            first,
            last,
            set: None,
            parity: None,
            conditions: Vec::new(),
            weights: Vec::new(),
        }
    }

    fn with_condition(mut self, condition: Expr) -> Range {
        self.conditions.push(condition);
        self
    }
}

/// How far a value is from a bound that it must not reach.
fn margin(relation: Relation) -> Expr {
    Expr::integer(matches!(relation, Relation::Less | Relation::Greater).into())
}

fn is_rising(relation: &Relation) -> bool {
    matches!(relation, Relation::Less | Relation::LessOrEqual)
}

impl Reader<'_> {
    /// The range of each index, the outermost first. There is at least one.
    pub(super) fn ranges(&mut self, node: &Node, rest: Rest) -> Read<Vec<Range>> {
        let unclear = || Unread::at(node.span, NotUnderstood::Range);
        let term = &rest[..term_length(rest)];
        let Some(under) = &node.subscript else {
            return Ok(vec![Range::new(
                first_subscript(term).ok_or_else(unclear)?,
                None,
                None,
            )]);
        };
        let upper = node
            .superscript
            .as_ref()
            .map(|last| self.counting(without_index(last, under)))
            .transpose()?;
        let mut ranges: Vec<Range> = Vec::new();
        for clause in clauses::split(under) {
            let indices: Vec<Symbol> = ranges.iter().map(|range| range.index.clone()).collect();
            let own = self.binding(&indices, |reader| {
                if indices.is_empty() || reader.opens_range(clause) {
                    reader.written_ranges(clause, upper.clone(), term)
                } else {
                    Ok(Vec::new())
                }
            });
            match own {
                Ok(own) if !own.is_empty() => ranges.extend(own),
                Err(unread) if !self.is_note() => return Err(unread),
                _ => {
                    if ranges.is_empty() {
                        ranges.extend(
                            self.implied_indices(clause, term)
                                .into_iter()
                                .map(|index| Range::new(index, None, upper.clone())),
                        );
                    }
                    let indices: Vec<Symbol> =
                        ranges.iter().map(|range| range.index.clone()).collect();
                    let innermost = ranges.last_mut().ok_or_else(unclear)?;
                    self.binding(&indices, |reader| reader.restrict(innermost, clause))
                        .ok_or_else(unclear)?;
                }
            }
        }
        if ranges.is_empty() {
            Err(unclear())
        } else {
            Ok(ranges)
        }
    }

    /// Whether a later clause, such as `j = 1` or `y ∈ T`, starts with an index of its own.
    fn opens_range(&self, clause: &[Node]) -> bool {
        matches!(clause, [index, sign, ..] if index.is_bare()
            && index.letter().is_some_and(|letter| !self.is_bound(&Symbol::written(letter)))
            && matches!(sign.relation(), Some(Relation::Equal | Relation::In)))
    }

    /// Empty if the form is not known.
    fn written_ranges(
        &mut self,
        under: &[Node],
        upper: Option<Expr>,
        term: Rest,
    ) -> Read<Vec<Range>> {
        use Relation::{Equal, Greater, GreaterOrEqual, In, Less, LessOrEqual, Unequal};
        let parts: Vec<&[Node]> = under.split(is_relation).collect();
        let relations: Vec<Relation> = under.iter().filter_map(Node::relation).collect();
        let is_index = |node: &Node| node.letter().is_some() && node.is_bare();
        Ok(match (parts.as_slice(), relations.as_slice(), upper) {
            ([[divisor, bar, multiple @ ..]], [], None)
                if is_bar(bar) && is_index(divisor) && !multiple.is_empty() =>
            {
                let (divisor, multiple) = (self.variable(divisor)?, self.counting(multiple)?);
                let rest = Builtin::QuotientModulo.of([
                    multiple.clone(),
                    Expr::integer(1),
                    Expr::symbol(&divisor),
                ]);
                vec![
                    Range::new(divisor, None, Some(multiple))
                        .with_condition(rest.compare(Comparator::Equal, &Expr::integer(0))),
                ]
            }
            ([all], [], upper) => self.listed(all, None, upper),
            ([[one, plus, other], total], [Equal], None)
                if plus.operator() == Some(Operator::Plus) && is_index(one) && is_index(other) =>
            {
                let (one, total) = (self.variable(one)?, self.counting(total)?);
                let complement = Set::Listed(vec![&total - Expr::symbol(&one)]);
                let inner = Range {
                    set: Some(complement),
                    ..Range::new(self.variable(other)?, None, None)
                };
                vec![Range::new(one, Some(Expr::integer(0)), Some(total)), inner]
            }
            ([all, [sign, size @ ..]], [Equal], None)
                if sign.operator() == Some(Operator::PlusMinus) =>
            {
                let size = self.counting(size)?;
                self.over(all, &Set::Listed(vec![-&size, size]))
            }
            ([all, values], [Equal], upper) if values.iter().any(is_comma) => self
                .enumerated(values, upper)?
                .map_or_else(Vec::new, |set| self.over(all, &set)),
            // A note leaves out an upper bound that it has given before.
            ([[index], first @ [number]], [Equal], None)
                if self.is_note() && is_index(index) && number.numeral().is_some() =>
            {
                self.guess_in_note();
                vec![Range::new(
                    self.variable(index)?,
                    Some(self.counting(first)?),
                    None,
                )]
            }
            ([all, first], [Equal], Some(last)) => {
                let first = self.counting(first)?;
                self.listed(all, Some(first), Some(last))
            }
            (
                [[one], [other]],
                [relation @ (Unequal | Less | LessOrEqual | Greater | GreaterOrEqual)],
                upper,
            ) if is_index(one) && is_index(other) => {
                self.relative([one, other], *relation, upper, term)?
            }
            ([all, bound], [relation @ (Greater | GreaterOrEqual)], upper) => {
                let first = self.counting(bound)? + margin(*relation);
                let last = upper.or_else(|| first.is_constant().then(|| Expr::infinity(1)));
                self.listed(all, Some(first), last)
            }
            ([[size], bound], [relation @ (Less | LessOrEqual)], None)
                if let Some(index) = clauses::between_bars(size) =>
            {
                let last = self.counting(bound)? - margin(*relation);
                self.listed(index, Some(-&last), Some(last))
            }
            ([all, bound], [relation @ (Less | LessOrEqual)], None) => {
                let last = self.counting(bound)? - margin(*relation);
                self.guess_in_note();
                self.listed(all, None, Some(last))
            }
            ([all, omitted], [Unequal], upper) => {
                let omitted = self.counting(omitted)?;
                let is_subscript = all
                    .iter()
                    .filter_map(Node::letter)
                    .any(|letter| clauses::is_in_subscript(term, letter));
                let ends = if omitted.is_zero() && upper.is_none() && !is_subscript {
                    [-1, 1].map(|sign| Some(Expr::infinity(sign)))
                } else {
                    [None, upper]
                };
                let [first, last] = ends;
                let without = |range: Range| {
                    let condition =
                        Expr::symbol(&range.index).compare(Comparator::Unequal, &omitted);
                    range.with_condition(condition)
                };
                self.listed(all, first, last)
                    .into_iter()
                    .map(without)
                    .collect()
            }
            ([first, [one], [other], last], [below, Unequal, above], None)
                if is_rising(below) && is_rising(above) =>
            {
                let ends = [
                    self.counting(first)? + margin(*below),
                    self.counting(last)? - margin(*above),
                ];
                distinct([self.variable(one)?, self.variable(other)?], ends.map(Some))
            }
            ([_, _, _, ..], _, None) if relations.iter().all(is_rising) => {
                self.nested(&parts, &relations, term)?
            }
            ([all, set], [In], None) => {
                let set = self
                    .set(set)?
                    .unwrap_or_else(|| Set::Named(plain_text(set)));
                self.over(all, &set)
            }
            _ => Vec::new(),
        })
    }

    /// `i, j` or `ij`. Empty unless all are letters.
    fn listed(&mut self, part: &[Node], first: Option<Expr>, last: Option<Expr>) -> Vec<Range> {
        let indices = part
            .iter()
            .filter(|node| !is_comma(node))
            .map(|node| self.variable(node));
        let indices = indices.collect::<Read<Vec<_>>>().unwrap_or_default();
        indices
            .into_iter()
            .map(|index| Range::new(index, first.clone(), last.clone()))
            .collect()
    }

    /// `1 ≤ i < j ≤ N`, or `i < j < k` without ends.
    fn nested(
        &mut self,
        parts: &[&[Node]],
        relations: &[Relation],
        term: Rest,
    ) -> Read<Vec<Range>> {
        let is_index = |part: &[Node]| {
            let is_open = |letter: Letter| {
                conventions::is_index(letter)
                    && clauses::is_in_subscript(term, letter)
                    && !self.is_bound(&Symbol::written(letter))
            };
            matches!(part, [only] if only.letter().is_some_and(is_open))
        };
        let margins = relations.iter().copied().map(margin);
        let (mut margins, mut parts) = (margins.rev(), parts);
        let (mut first, mut last) = (None, None);
        if !parts.iter().all(|part| is_index(part)) {
            first = Some(self.counting(parts[0])? + margin(relations[0]));
            last = Some(self.counting(parts[parts.len() - 1])? - Expr::sum(margins.next()));
            parts = &parts[1..parts.len() - 1];
        }
        let mut ranges = Vec::new();
        for part in parts.iter().rev() {
            let own = self.listed(part, first.clone(), last);
            let Some(innermost) = own.last() else {
                return Ok(Vec::new());
            };
            last = Some(Expr::symbol(&innermost.index) - Expr::sum(margins.next()));
            ranges.extend(own);
        }
        Ok(ranges)
    }

    fn over(&mut self, indices: &[Node], set: &Set) -> Vec<Range> {
        self.guess_in_note();
        let with_set = |range| Range {
            set: Some(set.clone()),
            ..range
        };
        self.listed(indices, None, None)
            .into_iter()
            .map(with_set)
            .collect()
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
