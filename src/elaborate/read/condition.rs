//! Reads relations such as `0 < x, y ≤ 1`, joined by commas, `and` or `or`.

use itertools::Itertools;

use super::Reader;
use super::nodes::is_relation;
use crate::core::{Comparator, Expr, Head};
use crate::elaborate::methods::reduced;
use crate::elaborate::unread::{NotUnderstood, Read, Unread};
use crate::notation::{Kind, Node, Operator, Relation, has_relation, span_of, split_modulus};

impl Reader<'_> {
    /// `and` binds more tightly than `or`.
    pub fn condition(&mut self, row: &[Node]) -> Read {
        let alternatives = row.split(|node| matches!(node.kind, Kind::Or));
        let alternatives = alternatives.map(|part| self.conjunction(part));
        Ok(joined(Head::Or, alternatives.collect::<Read<_>>()?))
    }

    fn conjunction(&mut self, row: &[Node]) -> Read {
        let mut parts = Vec::new();
        for clause in row.split(|node| matches!(node.kind, Kind::And | Kind::Comma)) {
            match clause {
                [] => {}
                [only]
                    if only.is_bare()
                        && let Some(inner) = only.bracketed() =>
                {
                    parts.extend_from_slice(self.condition(inner)?.conjuncts())
                }
                _ => parts.extend(self.comparisons(clause)?),
            }
        }
        if parts.is_empty() {
            return Err(Unread::nowhere(NotUnderstood::Condition));
        }
        Ok(joined(Head::And, parts))
    }

    /// `a ≡ b (mod m)`, or its denial.
    fn congruence(&mut self, clause: &[Node]) -> Read<Option<Expr>> {
        let Some((left, right)) = clause.split(is_relation).collect_tuple() else {
            return Ok(None);
        };
        let is_denied = clause[left.len()].relation() == Some(Relation::Other('≢'));
        let is_congruence = is_denied
            || match clause[left.len()].relation() {
                Some(Relation::Equal) => {
                    split_modulus(left).is_none()
                        && right
                            .iter()
                            .any(|node| node.operator() == Some(Operator::Modulus))
                }
                relation => relation == Some(Relation::Identical),
            };
        let Some((right, modulus)) = split_modulus(right).filter(|_| is_congruence) else {
            return Ok(None);
        };
        let rest = reduced(
            &(self.side(left)? - self.side(right)?),
            &self.side(modulus)?,
        );
        Ok(Some(rest.compare(
            if is_denied {
                Comparator::Unequal
            } else {
                Comparator::Equal
            },
            &Expr::integer(0),
        )))
    }

    fn comparisons(&mut self, clause: &[Node]) -> Read<Vec<Expr>> {
        if let Some(congruence) = self.congruence(clause)? {
            return Ok(vec![congruence]);
        }
        let sides = clause.split(is_relation).map(|side| self.side(side));
        let sides = sides.collect::<Read<Vec<_>>>()?;
        let comparators = clause
            .iter()
            .filter_map(Node::relation)
            .map(|relation| relation.comparator());
        match comparators.collect::<Option<Vec<_>>>() {
            Some(comparators) if has_relation(clause) => {
                let pairs = sides.windows(2).zip(comparators);
                Ok(pairs
                    .map(|(pair, comparator)| pair[0].compare(comparator, &pair[1]))
                    .collect())
            }
            _ => Err(Unread::at(span_of(clause), NotUnderstood::Condition)),
        }
    }
}

fn joined(head: Head, mut parts: Vec<Expr>) -> Expr {
    if parts.len() == 1 {
        parts.swap_remove(0)
    } else {
        Expr::raw(head, parts)
    }
}
