//! Finds the integers that fix lengths, dimensions and indices, and the conditions on whole families.

use crate::core::{Builtin, Comparator, Expr, Head, IndexSet, Sort, Symbol, Universal};
use crate::elaborate::Scope;
use crate::theory::Inferred;

#[derive(Default)]
pub(super) struct Counts {
    pub dimensions: IndexSet<Symbol>,
    /// Bounds of sums, orders of derivatives, degrees of polynomials and places in recurrences.
    lengths: IndexSet<Symbol>,
    /// Free indices, and powers of matrices.
    indices: IndexSet<Symbol>,
    /// Families whose members are the lengths of sums.
    pub length_families: IndexSet<Symbol>,
    /// The inferred conditions that are not universal, and the bounds of the counts.
    pub conditions: Vec<Expr>,
    pub universal: Vec<Universal>,
    sums: Vec<Expr>,
}

pub(super) fn find(inferred: &Inferred, scope: &Scope) -> Counts {
    let mut counts = Counts::default();
    for shape in inferred.shapes.values() {
        counts.dimensions.extend(
            [&shape.rows, &shape.columns]
                .into_iter()
                .flat_map(Expr::free_symbols),
        );
    }
    for side in &inferred.sides {
        counts.note(side, inferred, true);
    }
    for condition in &inferred.conditions {
        counts.note(condition, inferred, false);
    }
    for condition in &inferred.conditions {
        let mut indices = condition.free_symbols();
        indices.retain(|symbol| counts.is_universal_index(symbol, condition, scope));
        if indices.is_empty() {
            counts.conditions.push(condition.clone());
        } else {
            counts.universal.push(Universal {
                indices,
                condition: condition.clone(),
            });
        }
    }
    for count in counts.all() {
        let bounds = counts.bounds(&count, inferred, scope);
        counts.conditions.extend(bounds);
    }
    counts
}

impl Counts {
    pub fn all(&self) -> IndexSet<Symbol> {
        self.dimensions
            .iter()
            .chain(&self.lengths)
            .chain(&self.indices)
            .cloned()
            .collect()
    }

    pub fn contains(&self, symbol: &Symbol) -> bool {
        [&self.dimensions, &self.lengths, &self.indices]
            .iter()
            .any(|set| set.contains(symbol))
    }

    /// The free indices of a condition are not those of the step.
    fn note(&mut self, expr: &Expr, inferred: &Inferred, has_own_indices: bool) {
        let free = |parts: &[Expr]| -> Vec<Symbol> {
            parts
                .iter()
                .flat_map(Expr::free_symbols)
                .filter(|symbol| expr.depends_on(symbol))
                .collect()
        };
        expr.visit(&mut |part| {
            match part.parts() {
                (Head::Sum(_) | Head::Product(_), [_, ends @ ..]) => {
                    self.lengths.extend(free(ends));
                    self.sums.push(part.clone());
                    if has_own_indices {
                        self.indices.extend(free(&omitted_indices(part)));
                    }
                    let members = ends.iter().flat_map(|end| end.find(Expr::is_indexed));
                    self.length_families
                        .extend(members.filter_map(|member| member.head().symbol().cloned()));
                }
                (Head::Derivative, [_, _, order]) => {
                    self.lengths.extend(free(std::slice::from_ref(order)))
                }
                (Head::Pow, [base, _]) if is_matrix_base(base, inferred) => {
                    self.indices.extend(free(&part.args()[1..]))
                }
                (Head::Call(Builtin::Recurrent), [.., index]) => {
                    self.lengths.extend(free(std::slice::from_ref(index)))
                }
                (Head::Call(family), [degree, ..]) if family.is_orthogonal_polynomial() => {
                    self.lengths.extend(free(std::slice::from_ref(degree)))
                }
                (Head::Call(Builtin::Identity | Builtin::Filled), sizes) => {
                    self.dimensions.extend(free(sizes))
                }
                (Head::Symbol(_) | Head::Call(Builtin::Delta), indices)
                | (Head::Call(Builtin::Entry), [_, indices @ ..])
                    if has_own_indices =>
                {
                    self.indices.extend(free(indices));
                }
                _ => {}
            }
            !part.is_constant()
        });
    }

    /// Whether the condition holds for every value of the symbol, as `xₙ > 0` does for `n`.
    fn is_universal_index(&self, symbol: &Symbol, condition: &Expr, scope: &Scope) -> bool {
        let indexes = condition.any(|part| {
            is_member(part) && part.args().iter().any(|index| index.depends_on(symbol))
        });
        if !indexes || self.lengths.contains(symbol) {
            return false;
        }
        if scope.declared_sort(symbol).is_none() {
            return true;
        }
        let is_about_one_member =
            *condition.head() == Head::Compare(Comparator::Equal) && self.indices.contains(symbol);
        let without_members =
            condition.rewrite(&mut |part| is_member(part).then(|| Expr::leaf(Head::Pi)));
        !is_about_one_member && !without_members.depends_on(symbol)
    }

    /// An undeclared count is positive, and a free index stays within its family.
    fn bounds(&self, count: &Symbol, inferred: &Inferred, scope: &Scope) -> Vec<Expr> {
        let value = Expr::symbol(count);
        let mut bounds = Vec::new();
        let is_length = self.dimensions.contains(count) || self.lengths.contains(count);
        let is_bounded = self
            .conditions
            .iter()
            .any(|condition| condition.args().contains(&value));
        if !is_length
            && !is_bounded
            && let Some(last) = self.last_index(&value, inferred)
        {
            bounds.push(value.compare(Comparator::LessOrEqual, &last));
        }
        if self.dimensions.contains(count) || scope.sort(count) != Sort::Integer {
            bounds.push(value.compare(Comparator::GreaterOrEqual, &Expr::integer(1)));
        }
        bounds
    }

    /// The size of what the index picks an entry of, or the end of a sum over its family.
    fn last_index(&self, index: &Expr, inferred: &Inferred) -> Option<Expr> {
        let mut members = inferred
            .sides
            .iter()
            .flat_map(|side| side.find(|part| part.args().contains(index)));
        let omitting = self
            .sums
            .iter()
            .find(|sum| omitted_indices(sum).contains(index));
        let omitting = omitting.map(|sum| sum.args()[2].clone()).filter(|last| {
            last.infinite_sign().is_none()
                && last
                    .free_symbols()
                    .iter()
                    .all(|symbol| self.lengths.contains(symbol))
        });
        omitting.or_else(|| {
            members.find_map(|member| {
                let position = member.args().iter().position(|arg| arg == index)?;
                match member.parts() {
                    (Head::Call(Builtin::Entry), [matrix, ..]) => {
                        let shape = matrix
                            .free_symbols()
                            .iter()
                            .find_map(|symbol| inferred.shapes.get(symbol))?;
                        Some(if position == 1 {
                            shape.rows.clone()
                        } else {
                            shape.columns.clone()
                        })
                    }
                    (Head::Symbol(_) | Head::Call(Builtin::Delta), _) => self
                        .sums
                        .iter()
                        .find_map(|sum| end_of_sum_over(sum, &member, position, &inferred.sides)),
                    _ => None,
                }
            })
        })
    }
}

/// The `i` of a sum or product over `j ≠ i`.
fn omitted_indices(sum: &Expr) -> Vec<Expr> {
    let counter = sum.head().bound_variable().map(Expr::symbol);
    let omitted = match sum.args()[0].parts() {
        (Head::Cases, [condition, ..])
            if *condition.head() == Head::Compare(Comparator::Unequal) =>
        {
            condition.args()
        }
        _ => &[],
    };
    match omitted {
        [own, other] if Some(own) == counter.as_ref() => vec![other.clone()],
        _ => Vec::new(),
    }
}

/// The last index of a sum that runs over the same place of the same family, or through the same delta.
fn end_of_sum_over(sum: &Expr, member: &Expr, position: usize, sides: &[Expr]) -> Option<Expr> {
    let counter = Expr::symbol(sum.head().bound_variable()?);
    let [body, _, last] = sum.args() else {
        return None;
    };
    let is_same_place =
        |part: &Expr| part.head() == member.head() && part.args().get(position) == Some(&counter);
    let is_own_delta = |part: &Expr| {
        part == member && matches!(part.head(), Head::Call(_)) && part.args().contains(&counter)
    };
    let is_free = |symbol: &Symbol| sides.iter().any(|side| side.depends_on(symbol));
    let is_usable = last.infinite_sign().is_none() && last.free_symbols().iter().all(is_free);
    (is_usable && body.any(|part| is_same_place(part) || is_own_delta(part))).then(|| last.clone())
}

fn is_matrix_base(base: &Expr, inferred: &Inferred) -> bool {
    let is_written_out = *base.head() != Head::Call(Builtin::Determinant)
        && base.any(|inner| matches!(inner.head(), Head::Matrix(_)));
    is_written_out
        || base
            .as_symbol()
            .is_some_and(|symbol| inferred.shapes.contains_key(symbol))
}

fn is_member(expr: &Expr) -> bool {
    matches!(
        expr.parts(),
        (Head::Symbol(_) | Head::Call(Builtin::Entry), [_, ..])
    )
}
