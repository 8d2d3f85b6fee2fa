//! `x ∈ S`, for the sets of numbers, their powers, lists and intervals.

use itertools::Itertools;

use super::Declarer;
use super::clauses::parts_clauses;
use crate::core::{Builtin, Comparator, Expr, Head, Shape, Sort};
use crate::elaborate::Proposition;
use crate::elaborate::conventions::{self, NumberSet};
use crate::elaborate::unread::{NotUnderstood, Read, Unread};
use crate::notation::{Bracket, Kind, Node, Operator, Relation, span_of};

/// What belonging to a set says.
#[derive(Default)]
struct Membership {
    sort: Option<Sort>,
    shape: Option<Shape>,
    /// Each compares the member with a bound.
    bounds: Vec<(Comparator, Expr)>,
    /// The member is one of these, if there are any.
    choices: Vec<Expr>,
}

impl Declarer<'_> {
    /// Puts the type of the member in force, and returns its bounds. In a note they may be those of one case.
    pub fn membership(&mut self, member: &Node, set: &[Node]) -> Read<Vec<Expr>> {
        let named = self.read(|reader| reader.named(member))?;
        let value = self.read(|reader| reader.side(std::slice::from_ref(member)))?;
        let membership = self
            .set(set)?
            .ok_or_else(|| Unread::at(span_of(set), NotUnderstood::Set))?;
        let conditions = membership.conditions(&value);
        let is_power = member.superscript.is_some() && !named.took_superscript;
        if is_power {
            return Ok(conditions);
        }
        if let Some(sort) = membership.sort {
            self.assume(Proposition::Sort(named.symbol.clone(), sort));
        }
        match membership.shape {
            // `xₙ ∈ ℝ` speaks of the entries, and leaves the shape open.
            Some(shape) if shape.is_scalar() && member.subscript.is_some() => {}
            Some(shape) => {
                if !named.indices.is_empty() {
                    self.assume(Proposition::FamilyOfMatrices(named.symbol.clone()));
                }
                self.assume(Proposition::Shape(named.symbol, shape));
            }
            None => {}
        }
        Ok(conditions)
    }

    fn set(&mut self, set: &[Node]) -> Read<Option<Membership>> {
        let [set] = set else { return Ok(None) };
        match (&set.kind, set.letter().and_then(conventions::number_set)) {
            (_, Some(numbers)) => self.number_set(numbers, set),
            _ if !set.is_bare() => Ok(None),
            (Kind::Group(Bracket::Curly, _, row), _) => self.list(row),
            (Kind::Group(open, close, row), _)
                if let Some((lower, upper)) = row.split(parts_clauses).collect_tuple() =>
            {
                let above = if *open == Bracket::Square {
                    Comparator::GreaterOrEqual
                } else {
                    Comparator::Greater
                };
                let below = if *close == Bracket::Square {
                    Comparator::LessOrEqual
                } else {
                    Comparator::Less
                };
                let bounds = self.read(|reader| {
                    Ok(vec![
                        (above, reader.side(lower)?),
                        (below, reader.side(upper)?),
                    ])
                })?;
                Ok(Some(Membership {
                    bounds,
                    ..Membership::default()
                }))
            }
            _ => Ok(None),
        }
    }

    fn number_set(&mut self, numbers: NumberSet, set: &Node) -> Read<Option<Membership>> {
        let sizes = set
            .superscript
            .as_deref()
            .filter(|script| script[0].operator().is_none());
        let marks = set
            .subscript
            .iter()
            .chain(set.superscript.iter().filter(|_| sizes.is_none()));
        let marks: Vec<Node> = marks.flat_map(|script| script.iter().cloned()).collect();
        let Some(bounds) = self.marked_bounds(numbers, &marks)? else {
            return Ok(None);
        };
        let sizes = sizes
            .into_iter()
            .flat_map(|sizes| sizes.split(|node| node.operator() == Some(Operator::Cross)));
        let sizes = self.read(|reader| {
            sizes
                .map(|size| reader.counting(size))
                .collect::<Read<Vec<_>>>()
        })?;
        let shape = match sizes.as_slice() {
            [] => Shape::scalar(),
            [rows] => Shape::column(rows.clone()),
            [rows, columns] => Shape {
                rows: rows.clone(),
                columns: columns.clone(),
            },
            _ => return Ok(None),
        };
        let sort = match numbers {
            NumberSet::Naturals | NumberSet::Integers => Sort::Integer,
            NumberSet::Reals => Sort::Real,
            NumberSet::Complexes => Sort::Complex,
        };
        Ok(Some(Membership {
            sort: Some(sort),
            shape: Some(shape),
            bounds,
            choices: Vec::new(),
        }))
    }

    /// What the marks of `ℝ₊`, `ℤ*` or `ℕ≥2` say; `None` for marks that are not known.
    fn marked_bounds(
        &mut self,
        numbers: NumberSet,
        marks: &[Node],
    ) -> Read<Option<Vec<(Comparator, Expr)>>> {
        let zero = || Expr::integer(0);
        let mut bounds = Vec::new();
        if numbers == NumberSet::Naturals {
            bounds.push((Comparator::GreaterOrEqual, zero()));
        }
        if let [sign, bound @ ..] = marks
            && let Some(comparator) = sign.relation().and_then(Relation::comparator)
        {
            bounds.push((comparator, self.read(|reader| reader.side(bound))?));
            return Ok(Some(bounds));
        }
        let has_zero = marks.iter().any(|mark| {
            mark.numeral()
                .is_some_and(|numeral| numeral.whole() == Some(0))
        });
        for mark in marks {
            bounds.push(
                match (
                    mark.operator(),
                    mark.numeral().and_then(|numeral| numeral.whole()),
                ) {
                    (Some(Operator::Plus), _) => (
                        if has_zero {
                            Comparator::GreaterOrEqual
                        } else {
                            Comparator::Greater
                        },
                        zero(),
                    ),
                    (Some(Operator::Minus), _) => (
                        if has_zero {
                            Comparator::LessOrEqual
                        } else {
                            Comparator::Less
                        },
                        zero(),
                    ),
                    (Some(Operator::Star), _) if numbers == NumberSet::Naturals => {
                        (Comparator::Greater, zero())
                    }
                    (Some(Operator::Star | Operator::Cross), _) => (Comparator::Unequal, zero()),
                    (_, Some(0)) => continue,
                    (_, Some(1)) if numbers == NumberSet::Naturals => (Comparator::Greater, zero()),
                    _ => return Ok(None),
                },
            );
        }
        Ok(Some(bounds))
    }

    /// `{0, 1}`, or `{1, …, N}` for the integers between.
    fn list(&mut self, row: &[Node]) -> Read<Option<Membership>> {
        let is_dots = |item: &[Node]| {
            matches!(
                item,
                [Node {
                    kind: Kind::Dots,
                    ..
                }]
            )
        };
        let items = row.split(parts_clauses).map(|item| {
            if is_dots(item) {
                Ok(None)
            } else {
                self.read(|reader| reader.side(item)).map(Some)
            }
        });
        let items = items.collect::<Read<Vec<Option<Expr>>>>()?;
        if let Some(choices) = items.iter().cloned().collect::<Option<Vec<Expr>>>() {
            let sort = if choices.iter().all(|choice| choice.as_integer().is_some()) {
                Sort::Integer
            } else {
                Sort::Real
            };
            return Ok(Some(Membership {
                sort: Some(sort),
                choices,
                ..Membership::default()
            }));
        }
        let skips = |pair: &[Option<Expr>]| matches!(pair, [Some(a), Some(b)] if (b - a).as_number().is_some() && !(b - a).is_one());
        if items.windows(2).any(skips) {
            return Ok(None);
        }
        let ends = [
            (Comparator::GreaterOrEqual, items.first()),
            (Comparator::LessOrEqual, items.last()),
        ];
        let bounds = ends
            .into_iter()
            .filter_map(|(comparator, end)| Some((comparator, end?.clone()?)));
        Ok(Some(Membership {
            sort: Some(Sort::Integer),
            bounds: bounds.collect(),
            ..Membership::default()
        }))
    }
}

impl Membership {
    fn conditions(&self, member: &Expr) -> Vec<Expr> {
        let finite = self
            .bounds
            .iter()
            .filter(|(_, end)| end.infinite_sign().is_none());
        let mut conditions: Vec<Expr> = finite
            .map(|(comparator, end)| member.compare(*comparator, end))
            .collect();
        if !self.choices.is_empty() {
            let equations = self
                .choices
                .iter()
                .map(|choice| member.compare(Comparator::Equal, choice));
            conditions.push(Expr::raw(Head::Or, equations.collect()));
        }
        if self.sort == Some(Sort::Integer) && !matches!(member.head(), Head::Symbol(_)) {
            conditions.push(member.compare(Comparator::Equal, &member.then(Builtin::Floor)));
        }
        conditions
    }
}
