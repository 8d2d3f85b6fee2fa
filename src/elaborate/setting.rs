//! All that is known about the letters of one claim.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHashSet};

use super::scope::{Properties, Scope, Sort};
use super::shape::Shape;
use crate::core::{Builtin, Expr, Head, Symbol as Name};

/// The most assumptions that bear on one step.
const MOST_CONDITIONS: usize = 400;

#[derive(Clone, Default)]
pub struct Setting {
    /// Comparisons, and disjunctions of them.
    pub conditions: Vec<Expr>,
    /// Conditions that hold for every value of the listed indices.
    pub universal: Vec<(Vec<Name>, Expr)>,
    pub sorts: FxHashMap<Name, Sort>,
    /// The integers that fix a length, a dimension or an index, and so must be chosen before lowering.
    pub counts: Vec<Name>,
    /// The families, such as the group sizes `n_i`, whose members are the lengths of sums.
    pub ragged: Vec<Name>,
    /// The counts that are dimensions.
    pub dimensions: Vec<Name>,
    pub shapes: FxHashMap<Name, Shape>,
    pub properties: FxHashMap<Name, Properties>,
    /// Random variables, in groups that are independent of each other.
    pub random_groups: Vec<Vec<Name>>,
    /// Whether values may be complex.
    pub is_complex: bool,
    /// A guess for the letters of a note.
    pub domain: Domain,
    /// Whether unspecified probabilities come from one joint distribution, and are not just positive functions.
    pub is_joint: bool,
    /// Whether a sum or integral of an arbitrary function over all values may be modelled by a finite sum.
    pub is_note: bool,
}

pub use crate::core::{Domain, Trend};

impl Hash for Setting {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let Setting {
            conditions,
            universal,
            sorts,
            counts,
            ragged,
            dimensions,
            shapes,
            properties,
            random_groups,
            is_complex,
            domain,
            is_joint,
            is_note,
        } = self;
        (
            conditions,
            universal,
            counts,
            ragged,
            dimensions,
            random_groups,
            is_complex,
            domain,
            is_joint,
            is_note,
        )
            .hash(state);
        (
            Vec::from_iter(sorts),
            Vec::from_iter(shapes),
            Vec::from_iter(properties),
        )
            .hash(state);
    }
}

impl Setting {
    /// Gathers from the scope what bears on the expressions, directly or through other conditions.
    pub fn gather(scope: &Scope, exprs: &[Expr]) -> Setting {
        let mut setting = Setting::default();
        let mut names: Vec<Name> = Vec::new();
        let mut seen = FxHashSet::default();
        let mut add_names = |names: &mut Vec<Name>, expr: &Expr| {
            expr.visit(&mut |part| {
                if let Head::Symbol(name) | Head::Apply(name, _) = part.head() {
                    let kin = [
                        Some(name.clone()),
                        (!part.args().is_empty() && !name.is_bold())
                            .then(|| Name::new(&format!(r"\mathbf{{{}}}", name.text()))),
                    ];
                    names.extend(
                        kin.into_iter()
                            .flatten()
                            .filter(|name| seen.insert(name.clone())),
                    );
                }
                !part.is_constant()
            });
        };
        exprs.iter().for_each(|expr| add_names(&mut names, expr));
        let mut position = 0;
        while let Some(name) = names.get(position).cloned() {
            position += 1;
            for condition in scope.conditions.get(&name).into_iter().flatten() {
                if setting.conditions.len() < MOST_CONDITIONS
                    && !setting.conditions.contains(condition)
                {
                    setting.conditions.push(condition.clone());
                    add_names(&mut names, condition);
                }
            }
            if let Some(shape) = scope.shapes.get(&name) {
                [&shape.rows, &shape.columns]
                    .into_iter()
                    .for_each(|size| add_names(&mut names, size));
                setting.shapes.insert(name.clone(), shape.clone());
            }
            setting
                .sorts
                .extend(scope.sorts.get(&name).map(|sort| (name.clone(), *sort)));
            setting.properties.extend(
                scope
                    .properties
                    .get(&name)
                    .map(|properties| (name.clone(), *properties)),
            );
            if let Some(random) = scope
                .randoms
                .get(&name)
                .filter(|random| random.total.is_none())
            {
                let is_tied = |group: &mut Vec<Name>| {
                    group
                        .iter()
                        .any(|other| !random.independent_of.contains(other))
                };
                let mut group: Vec<Name> = setting
                    .random_groups
                    .extract_if(.., is_tied)
                    .flatten()
                    .collect();
                group.push(name);
                setting.random_groups.push(group);
            }
        }
        let is_complex = |part: &Expr| match part.head() {
            Head::Symbol(name) => scope.sort(name) == Sort::Complex,
            head => *head == Head::I,
        };
        setting.is_complex = exprs.iter().any(|expr| expr.any(is_complex));
        setting
    }

    pub fn sort(&self, name: &Name) -> Sort {
        self.sorts.get(name).copied().unwrap_or_default()
    }

    pub fn is_random(&self, name: &Name) -> bool {
        self.random_groups.iter().any(|group| group.contains(name))
    }

    /// Finds the counts among the letters, once shapes are known, and tells the universal conditions apart.
    pub(super) fn find_counts(&mut self, exprs: &[Expr]) {
        let (mut lengths, mut indices) = (Vec::new(), Vec::new());
        let sizes = self
            .shapes
            .values()
            .flat_map(|shape| [&shape.rows, &shape.columns]);
        let mut dimensions: Vec<Name> = sizes.flat_map(Expr::free_symbols).collect();
        let mut ranges = Vec::new();
        for (position, expr) in exprs.iter().chain(&self.conditions).enumerate() {
            let is_free = |name: &Name| expr.depends_on(name);
            let free = |parts: &[Expr]| {
                parts
                    .iter()
                    .flat_map(Expr::free_symbols)
                    .filter(is_free)
                    .collect::<Vec<_>>()
            };
            expr.visit(&mut |part| {
                match part.parts() {
                    (Head::Sum(_) | Head::Product(_), [_, ends @ ..]) => {
                        lengths.extend(free(ends));
                        ranges.push(part.clone());
                        let members = ends.iter().flat_map(|end| end.find(is_member));
                        self.ragged.extend(members.filter_map(|member| {
                            if let Head::Symbol(name) = member.head() {
                                Some(name.clone())
                            } else {
                                None
                            }
                        }));
                    }
                    (Head::Derivative, [_, _, order]) => lengths.extend(order.free_symbols()),
                    (Head::Pow, [base, exponent])
                        if base.any(|inner| matches!(inner.head(), Head::Matrix(_)))
                            && *base.head() != Head::Call(Builtin::Determinant)
                            || base
                                .as_symbol()
                                .is_some_and(|name| self.shapes.contains_key(name)) =>
                    {
                        indices.extend(free(std::slice::from_ref(exponent)));
                    }
                    (Head::Call(Builtin::Identity | Builtin::Filled), sizes) => {
                        dimensions.extend(free(sizes))
                    }
                    (Head::Symbol(_) | Head::Call(Builtin::Delta), list)
                    | (Head::Call(Builtin::Entry), [_, list @ ..])
                        if position < exprs.len() =>
                    {
                        indices.extend(free(list));
                    }
                    _ => {}
                }
                !part.is_constant()
            });
        }
        dimensions.sort_by(|a, b| a.text().cmp(b.text()));
        dimensions.dedup();
        let is_stated = |name: &Name, conditions: &[Expr]| {
            conditions.iter().any(|condition| {
                condition
                    .args()
                    .iter()
                    .any(|side| side.as_symbol() == Some(name))
            })
        };
        for condition in std::mem::take(&mut self.conditions) {
            let only_indexes = |name: &Name| {
                let hidden =
                    condition.rewrite(&mut |part| is_member(part).then(|| Expr::leaf(Head::Pi)));
                let is_specific = *condition.head()
                    == Head::Compare(crate::core::Comparator::Equal)
                    && indices.contains(name)
                    && self.sorts.contains_key(name);
                !lengths.contains(name)
                    && !is_specific
                    && condition.any(|part| {
                        is_member(part) && part.args().iter().any(|index| index.depends_on(name))
                    })
                    && (!hidden.depends_on(name) || !self.sorts.contains_key(name))
            };
            let universal: Vec<Name> = condition
                .free_symbols()
                .into_iter()
                .filter(only_indexes)
                .collect();
            if universal.is_empty() {
                self.conditions.push(condition)
            } else {
                self.universal.push((universal, condition))
            }
        }
        for name in dimensions.iter().chain(&lengths).chain(&indices) {
            if self.counts.contains(name) {
                continue;
            }
            let symbol = Expr::symbol(name);
            let is_declared = self.sorts.insert(name.clone(), Sort::Integer) == Some(Sort::Integer);
            let is_length = dimensions.contains(name) || lengths.contains(name);
            if !is_length && !is_stated(name, &self.conditions) {
                self.conditions.extend(
                    last_index(&symbol, exprs, &ranges, &self.shapes)
                        .map(|last| symbol.compare(crate::core::Comparator::LessOrEqual, &last)),
                );
            }
            if !is_declared || dimensions.contains(name) {
                self.conditions.push(
                    symbol.compare(crate::core::Comparator::GreaterOrEqual, &Expr::integer(1)),
                );
            }
            self.counts.push(name.clone());
        }
        self.dimensions = dimensions;
    }
}

fn is_member(expr: &Expr) -> bool {
    matches!(
        expr.parts(),
        (Head::Symbol(_) | Head::Call(Builtin::Entry), [_, ..])
    )
}

/// The largest value of a free index: the size of what it is an entry of, or the end of a sum over its family.
fn last_index(
    index: &Expr,
    exprs: &[Expr],
    sums: &[Expr],
    shapes: &FxHashMap<Name, Shape>,
) -> Option<Expr> {
    let uses = exprs
        .iter()
        .flat_map(|expr| expr.find(|part| part.args().contains(index)));
    uses.into_iter().find_map(|member| {
        let position = member.args().iter().position(|arg| arg == index)?;
        match member.parts() {
            (Head::Call(Builtin::Entry), [matrix, ..]) => {
                let shape = matrix
                    .free_symbols()
                    .iter()
                    .find_map(|name| shapes.get(name))?;
                Some(
                    if position == 1 {
                        &shape.rows
                    } else {
                        &shape.columns
                    }
                    .clone(),
                )
            }
            (Head::Symbol(_) | Head::Call(Builtin::Delta), _) => sums.iter().find_map(|sum| {
                let (counter, last) = (Expr::symbol(sum.head().bound_variable()?), &sum.args()[2]);
                let is_kin = |part: &Expr| {
                    part.head() == member.head()
                        && (part.args().get(position) == Some(&counter)
                            || *part == member
                                && part.args().contains(&counter)
                                && matches!(part.head(), Head::Call(_)))
                };
                let is_closed = last
                    .free_symbols()
                    .iter()
                    .all(|name| exprs.iter().any(|expr| expr.depends_on(name)));
                (last.infinite_sign().is_none() && is_closed && sum.args()[0].any(is_kin))
                    .then(|| last.clone())
            }),
            _ => None,
        }
    })
}
