//! Ranges that compare two letters, of which one or both may run.

use super::{Range, clauses, is_rising, margin};
use crate::core::{Comparator, Expr, Head, Letter, Symbol};
use crate::elaborate::conventions;
use crate::elaborate::read::Reader;
use crate::elaborate::read::nodes::{Rest, mentions};
use crate::elaborate::unread::Read;
use crate::notation::{Node, Relation};

impl Reader<'_> {
    /// `j ≠ i` or `i < j`, which runs over pairs unless one of the two has a value outside the sum.
    pub(super) fn relative(
        &mut self,
        pair: [&Node; 2],
        relation: Relation,
        upper: Option<Expr>,
        term: Rest,
    ) -> Read<Vec<Range>> {
        let [one, other] = [self.variable(pair[0])?, self.variable(pair[1])?];
        self.guess_in_note();
        // The `n` of `k ≤ n` is a length, though the term may have it.
        let may_run = |letter: Letter| {
            let is_counter =
                [conventions::IMAGINARY, conventions::OTHER_IMAGINARY].contains(&letter);
            clauses::is_in_subscript(term, letter) || (is_counter && mentions(term, letter))
        };
        let is_outer = |inner: &Symbol, outer: &Symbol| {
            let letters = conventions::letter_of(inner).zip(conventions::letter_of(outer));
            self.is_bound(outer)
                || letters.is_none_or(|(inner, outer)| {
                    !may_run(outer) || self.usage.evidence.outer_indices.contains(&[inner, outer])
                })
        };
        let is_declared = |symbol: &Symbol| {
            self.scope
                .get(symbol)
                .is_some_and(|own| !own.conditions.is_empty() || own.definition.is_some())
        };
        let (index, bound, is_below) = match (is_outer(&one, &other), is_outer(&other, &one)) {
            (true, _) => (one, pair[1], is_rising(&relation)),
            (false, true) => (other, pair[0], !is_rising(&relation)),
            _ if is_declared(&other) && !is_declared(&one) => (one, pair[1], is_rising(&relation)),
            _ if relation == Relation::Unequal => return Ok(distinct([one, other], [None, upper])),
            _ => {
                let (lower, higher) = if is_rising(&relation) {
                    (one, other)
                } else {
                    (other, one)
                };
                let last = Expr::symbol(&higher) - margin(relation);
                return Ok(vec![
                    Range::new(higher, None, upper),
                    Range::new(lower, None, Some(last)),
                ]);
            }
        };
        let bound = self.counting(std::slice::from_ref(bound))?;
        // Where no family tells how far the index runs, the range that is assumed of the other may.
        let is_subscript = conventions::letter_of(&index)
            .is_some_and(|letter| clauses::is_in_subscript(term, letter));
        let upper = upper.or_else(|| self.assumed_last(&bound).filter(|_| !is_subscript));
        Ok(vec![match relation {
            Relation::Unequal => {
                let condition = Expr::symbol(&index).compare(Comparator::Unequal, &bound);
                Range::new(index, None, upper).with_condition(condition)
            }
            _ if is_below => Range::new(index, None, Some(bound - margin(relation))),
            _ => Range::new(index, Some(bound + margin(relation)), upper),
        }])
    }

    fn assumed_last(&self, index: &Expr) -> Option<Expr> {
        let conditions = &self.scope.get(index.as_symbol()?)?.conditions;
        conditions
            .iter()
            .find_map(|(condition, _)| match condition.parts() {
                (Head::Compare(Comparator::LessOrEqual), [own, last]) if own == index => {
                    Some(last.clone())
                }
                _ => None,
            })
    }
}

/// All pairs of different values.
pub(super) fn distinct([one, other]: [Symbol; 2], [first, last]: [Option<Expr>; 2]) -> Vec<Range> {
    let differ = Expr::symbol(&other).compare(Comparator::Unequal, &Expr::symbol(&one));
    vec![
        Range::new(one, first.clone(), last.clone()),
        Range::new(other, first, last).with_condition(differ),
    ]
}
