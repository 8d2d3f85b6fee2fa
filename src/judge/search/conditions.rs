//! The conditions that a note states about the terms of a step.

use itertools::Itertools;

use super::state::State;
use crate::argument::{Chain, Equation, Step};
use crate::core::{Builtin, Expr, Head};
use crate::elaborate::{Assumption, Proposition, Source, terms};
use crate::notation::Joint;

/// How many chains after and before the step are searched for inequalities, and in how many later formulas.
const CHAINS_AFTER: usize = 4;
const CHAINS_BEFORE: usize = 30;
const FORMULAS_AFTER: usize = 2;
/// A longer inequality or equation is a result, and no condition.
const LARGEST_INEQUALITY: u32 = 24;
const LARGEST_CONSTRAINT: u32 = 120;
const MOST_CONSTRAINTS: usize = 3;

/// The sets of conditions to try: each constraint, all of them, and the inequalities.
pub(super) fn stated(step: &Step, state: &State) -> Vec<Vec<Assumption>> {
    let constraints = constraints(step, state);
    let mut sets: Vec<Vec<Assumption>> = constraints
        .iter()
        .map(|constraint| vec![constraint.clone()])
        .collect();
    if constraints.len() > 1 {
        sets.push(constraints);
    }
    sets.push(inequalities(step, state));
    sets.retain(|set| !set.is_empty());
    sets
}

/// Whether the condition is about plain terms of the step, and about nothing else.
fn is_about(condition: &Expr, state: &State) -> bool {
    let own = terms(condition);
    let is_index =
        |term: &Expr| condition.any(|part| part.is_indexed() && part.args().contains(term));
    let is_plain = !condition
        .any(|part| part.is_arbitrary() || part.is_order() || *part.head() == Head::Derivative);
    is_plain
        && !own.is_empty()
        && own
            .iter()
            .all(|(key, term)| state.terms().any(|known| known.key == *key) || is_index(term))
}

/// Recent equations that tie terms together, such as that weights sum to 1.
fn constraints(step: &Step, state: &State) -> Vec<Assumption> {
    let constraint = |equation: &Equation| {
        let condition = equation.condition();
        let is_the_step = condition
            .args()
            .iter()
            .all(|side| state.sides.contains(side));
        let ties = || {
            terms(&condition).len() > 1
                || condition.any(|part| {
                    matches!(part.head(), Head::Sum(_) | Head::Call(Builtin::Transpose))
                })
        };
        let counts = condition.size() < LARGEST_CONSTRAINT
            && !is_the_step
            && is_about(&condition, state)
            && ties();
        counts.then(|| Proposition::Holds(condition).by(Source::Stated(equation.statement)))
    };
    step.context
        .facts
        .recent(step.chain_index)
        .filter_map(constraint)
        .take(MOST_CONSTRAINTS)
        .collect()
}

/// For each set of symbols, the inequalities of the nearest chain that bounds it.
fn inequalities(step: &Step, state: &State) -> Vec<Assumption> {
    let (before, after) = step.context.derivation.chains.split_at(step.chain_index);
    let qualifies_step = |chain: &&Chain| {
        chain.formula <= step.chain.formula + FORMULAS_AFTER
            && (chain.joint != Joint::Row || !chain.is_display)
    };
    let nearby = after[1..]
        .iter()
        .take(CHAINS_AFTER)
        .filter(qualifies_step)
        .chain(before.iter().rev().take(CHAINS_BEFORE));
    let (mut bounded, mut assumptions) = (Vec::new(), Vec::new());
    for chain in nearby {
        let mut conditions = inequalities_of(step, chain).unwrap_or_default();
        conditions.retain(|condition| {
            let is_new =
                !bounded.contains(&condition.free_symbols()) && condition.args() != state.sides;
            is_new && condition.size() < LARGEST_INEQUALITY && is_about(condition, state)
        });
        bounded.extend(conditions.iter().map(Expr::free_symbols));
        assumptions.extend(
            conditions
                .into_iter()
                .map(|condition| Proposition::Holds(condition).by(Source::Stated(chain.statement))),
        );
    }
    assumptions
}

/// The parts of a chain that is one bound or a range.
fn inequalities_of(step: &Step, chain: &Chain) -> Option<Vec<Expr>> {
    if !matches!(&*chain.signs, [_] | [_, _])
        || !chain.signs.iter().all(|sign| sign.relation.is_inequality())
    {
        return None;
    }
    let sides = chain
        .sides
        .iter()
        .map(|side| step.context.derivation.expression(chain, side));
    sides
        .tuple_windows()
        .zip(&chain.signs)
        .map(|((left, right), sign)| Some(left?.compare(sign.relation.comparator()?, right?)))
        .collect()
}
