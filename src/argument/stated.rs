//! The equations that the chains of a note state.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Chain, Derivation, Extent, Fact};
use crate::core::{Comparator, Expr, Head, IndexSet, Purpose, Symbol, isolate};
use crate::elaborate::{Source, StatementId, TermKey, is_term, terms};
use crate::notation::Relation;

/// A larger side is no use as a fact: every claim with it would be too costly.
const MOST_NODES: u32 = 1500;
/// How many sides at the end of a chain may be unreadable before its result.
const MOST_UNREAD_ENDS: usize = 2;
/// Fewer derivations are not worth handing to another thread.
const LEAST_SHARED: usize = 8;

/// Two sides of one chain. A term, if there is one, is on the left.
pub struct Equation {
    pub statement: StatementId,
    pub chain: usize,
    pub left: Expr,
    pub right: Expr,
}

impl Equation {
    pub fn condition(&self) -> Expr {
        self.left.compare(Comparator::Equal, &self.right)
    }

    pub fn fact(&self) -> Fact {
        Fact::new(&self.left, &self.right, Source::Stated(self.statement))
    }

    pub(super) fn defines(&self, key: TermKey) -> bool {
        is_term(&self.left)
            && (TermKey::of(&self.left) == key || TermKey::of_bare_density(&self.left) == Some(key))
    }

    pub(super) fn solved_for(&self, key: TermKey) -> Option<Fact> {
        let whole = self.condition();
        let head = terms(&whole).swap_remove(&key)?;
        let has_bound_index = head.is_indexed()
            && head
                .args()
                .iter()
                .flat_map(Expr::free_symbols)
                .any(|index| !whole.depends_on(&index));
        if has_bound_index {
            return None;
        }
        let value = isolate(&self.left, &self.right, &head)
            .or_else(|| isolate(&self.right, &self.left, &head))?;
        Some(Fact {
            is_solved: true,
            ..Fact::new(&head, &value, Source::Stated(self.statement))
        })
    }
}

/// What a chain of equalities says, the most telling last: its first side against its last, and a few nearer pairs.
fn equations_of(derivation: &Derivation, index: usize, chain: &Chain) -> Vec<Equation> {
    let is_transitive =
        |relation: Relation| relation.is_equality() || relation == Relation::Proportional;
    let length = chain
        .signs
        .iter()
        .take_while(|sign| is_transitive(sign.relation))
        .count();
    let side = |position: usize| side_as_fact(derivation, chain, position);
    let Some(last) = (1..=length)
        .rev()
        .take(MOST_UNREAD_ENDS + 1)
        .find(|position| side(*position).is_some())
    else {
        return Vec::new();
    };
    let pairs = IndexSet::from_iter([
        (0, last),
        (0, last - 1),
        (0, 1),
        (last - 1, last),
        (1, last),
    ]);
    let mut equations = Vec::new();
    for (from, to) in pairs.into_iter().rev().filter(|(from, to)| from < to) {
        let (Some(left), Some(right)) = (side(from), side(to)) else {
            continue;
        };
        let is_telling = (from, to) == (0, last)
            || length == 2
            || is_term(&left)
            || is_term(&right)
            || right.is_constant();
        if is_telling && !(left.is_constant() && right.is_constant()) {
            let (left, right) = oriented(left, right);
            equations.push(Equation {
                statement: chain.statement,
                chain: index,
                left,
                right,
            });
        }
    }
    equations
}

/// A side with an unknown number for `const`, and for the factor of any `∝` before it.
fn side_as_fact(derivation: &Derivation, chain: &Chain, position: usize) -> Option<Expr> {
    let side = &chain.sides[position];
    let expr = derivation.expression(chain, side)?;
    if side.is_uncertain || expr.size() > MOST_NODES || expr.any(Expr::is_order) {
        return None;
    }
    let unknown = |number: usize| {
        Expr::symbol(&Symbol::auxiliary(
            Purpose::Factor,
            (chain.statement, number),
        ))
    };
    let expr = if expr.has(&Head::Constant) {
        expr.replace(&Expr::leaf(Head::Constant), &unknown(0))
    } else {
        expr.clone()
    };
    let is_scaled = chain.signs[..position]
        .iter()
        .any(|sign| sign.relation == Relation::Proportional);
    Some(if is_scaled {
        unknown(position) * expr
    } else {
        expr
    })
}

/// Puts a term on the left. `Δ² = ...` and `z⁻¹ = ...` define `Δ` and `z`.
fn oriented(left: Expr, right: Expr) -> (Expr, Expr) {
    let (left, right) = if is_term(&right) && !is_term(&left) {
        (right, left)
    } else {
        (left, right)
    };
    match left.parts() {
        (Head::Pow, [base, exponent])
            if is_term(base)
                && matches!(exponent.as_integer(), Some(2 | -1))
                && !right.contains(base)
                && !right.is_constant() =>
        {
            (base.clone(), right.pow(&exponent.powi(-1)))
        }
        _ => (left, right),
    }
}

/// The equations of every derivation of a file.
pub struct Equations {
    pub(super) each: Vec<Vec<Equation>>,
    /// For each term, the derivation and the position of the definitions that last, in file order.
    pub(super) definitions: FxHashMap<TermKey, Vec<(usize, usize)>>,
}

impl Equations {
    pub fn of(derivations: &[Derivation]) -> Equations {
        let all_of = |derivation: &Derivation| -> Vec<Equation> {
            let chains = if derivation.is_note() {
                derivation.chains.as_slice()
            } else {
                &[]
            };
            chains
                .iter()
                .enumerate()
                .flat_map(|(index, chain)| equations_of(derivation, index, chain))
                .collect()
        };
        let each: Vec<Vec<Equation>> = derivations
            .par_iter()
            .with_min_len(LEAST_SHARED)
            .map(all_of)
            .collect();
        let mut definitions: FxHashMap<TermKey, Vec<(usize, usize)>> = FxHashMap::default();
        for (index, (derivation, equations)) in derivations.iter().zip(&each).enumerate() {
            let lasting: FxHashSet<StatementId> = derivation
                .statements
                .iter()
                .filter(|statement| statement.extent == Extent::File)
                .map(|statement| statement.id)
                .collect();
            for (position, equation) in equations.iter().enumerate() {
                if lasting.contains(&equation.statement)
                    && is_term(&equation.left)
                    && !equation.right.is_constant()
                {
                    definitions
                        .entry(TermKey::of(&equation.left))
                        .or_default()
                        .push((index, position));
                }
            }
        }
        Equations { each, definitions }
    }
}
