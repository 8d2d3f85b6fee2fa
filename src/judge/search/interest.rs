//! What `∝`, `const` and `O` leave open: the variables of interest, and the limit.

use super::SCREEN_WORK;
use super::state::State;
use crate::argument::{Hypothesis, Said, Step};
use crate::core::{Approach, Bound, Expr, Head, Symbol, Trend};
use crate::elaborate::{Proposition, conventions, is_term};
use crate::numeric::Budget;

/// How many symbols are each tried as the variable of interest, and as the one that tends to a limit.
const MOST_VARYING: usize = 6;
const MOST_TENDING: usize = 4;

/// The guesses, of which the step needs one. Most steps need none.
pub(super) fn choices(
    step: &Step,
    state: &State,
    hypothesis: &Hypothesis,
    budget: &Budget,
) -> Vec<Proposition> {
    let scope = &step.chain.scope;
    let is_invariance = step.is_proportion() || state.has(|part| *part.head() == Head::Constant);
    if state.has(Expr::is_order) && scope.trend.is_none() {
        if let Some(stated) = stated_trend(step, state) {
            return vec![Proposition::Tends(stated)];
        }
        let is_plausible = |trend: &Trend| is_plausible(trend, step, state, hypothesis, budget);
        trends(state)
            .filter(is_plausible)
            .map(Proposition::Tends)
            .collect()
    } else if is_invariance && scope.varying.is_none() {
        let mut named = named_by_head(step, state);
        if named.is_empty() {
            named = shown_by_factors(step, state);
        }
        named.into_iter().map(Proposition::Varying).collect()
    } else {
        Vec::new()
    }
}

/// The limits in which one side of `≈` may be the start of an expansion of the other.
pub(super) fn limits_of_approximation(step: &Step, state: &State) -> Vec<Trend> {
    let [left, right] = &state.sides;
    let is_plain = |side: &Expr| !side.any(|part| part.is_order() || part.is_arbitrary());
    if !step.is_approximation()
        || step.chain.scope.trend.is_some()
        || !is_plain(left)
        || !is_plain(right)
    {
        return Vec::new();
    }
    let is_expanded = |variable: &Symbol| left.depends_on(variable) && right.depends_on(variable);
    let variables = right
        .free_symbols()
        .into_iter()
        .rev()
        .filter(is_expanded)
        .take(MOST_TENDING);
    let limit = |variable: Symbol| {
        let target = if conventions::counts(&variable) {
            Expr::infinity(1)
        } else {
            Expr::integer(0)
        };
        Trend {
            variable,
            target,
            approach: Approach::FromAbove,
        }
    };
    variables.map(limit).collect()
}

/// The limit that the step's own sentence names for a letter of its remainder.
fn stated_trend(step: &Step, state: &State) -> Option<Trend> {
    let order = order_of(state)?;
    let mut own = step
        .context
        .derivation
        .remarks_at(step.chain)
        .filter(|remark| remark.sentence == step.chain.framing.sentence);
    own.find_map(|remark| match &remark.said {
        Said::Trend(trend) if order.depends_on(&trend.variable) || order.is_constant() => {
            Some(trend.clone())
        }
        _ => None,
    })
}

fn is_on_both_sides(symbol: &Symbol, state: &State) -> bool {
    state
        .sides
        .iter()
        .all(|side| side.depends_on(symbol) || side.depends_on(&conventions::unbolded(symbol)))
}

/// The arguments of the density that heads the chain or, for a likelihood, its conditions.
fn named_by_head(step: &Step, state: &State) -> Vec<Vec<Symbol>> {
    let first_side = step
        .context
        .derivation
        .expression(step.chain, &step.chain.sides[0]);
    let Some(head) = first_side.and_then(|side| side.find(Expr::is_arbitrary).into_iter().next())
    else {
        return Vec::new();
    };
    let (events, given) = head.args().split_at(match head.head() {
        Head::Probability(_, events) => *events,
        _ => head.args().len(),
    });
    let shared = |arguments: &[Expr]| -> Vec<Symbol> {
        arguments
            .iter()
            .flat_map(Expr::free_symbols)
            .filter(|symbol| is_on_both_sides(symbol, state))
            .collect()
    };
    let mut choices = vec![shared(events)];
    if choices[0].is_empty()
        || events
            .iter()
            .flat_map(Expr::free_symbols)
            .any(|symbol| conventions::is_data(&symbol))
    {
        choices.push(shared(given));
    }
    choices.retain(|symbols| !symbols.is_empty());
    choices
}

/// Every factor that the author took the trouble to change must be about a variable of interest.
fn shown_by_factors(step: &Step, state: &State) -> Vec<Vec<Symbol>> {
    let [left, right] = state.sides.each_ref().map(|side| {
        if step.is_proportion() {
            side.factors()
        } else {
            side.terms()
        }
    });
    let names_density = step.sides[1].row.iter().any(|node| {
        node.word()
            .is_some_and(|word| word.starts_with(char::is_uppercase))
    });
    let changed = right
        .iter()
        .filter(|part| !names_density && !left.contains(part));
    let sole_symbols = changed
        .filter_map(|part| <[Symbol; 1]>::try_from(part.free_symbols()).ok())
        .flatten();
    let forced: Vec<Symbol> = sole_symbols
        .filter(|symbol| is_on_both_sides(symbol, state))
        .collect();
    if !forced.is_empty() {
        return vec![forced];
    }
    let shared = state.sides[1]
        .free_symbols()
        .into_iter()
        .filter(|symbol| is_on_both_sides(symbol, state));
    shared
        .take(MOST_VARYING)
        .map(|symbol| vec![symbol])
        .collect()
}

/// The function inside the last `O`.
fn order_of(state: &State) -> Option<Expr> {
    let remainder = state
        .sides
        .iter()
        .rev()
        .flat_map(|side| side.find(Expr::is_order))
        .next()?;
    Some(remainder.args()[0].clone())
}

fn trends(state: &State) -> impl Iterator<Item = Trend> {
    let order = order_of(state).filter(|order| !order.is_constant());
    let variables = order.as_ref().unwrap_or(&state.sides[0]).free_symbols();
    variables
        .into_iter()
        .take(MOST_TENDING)
        .flat_map(|variable| {
            [Expr::infinity(1), Expr::integer(0)].map(|target| Trend {
                variable: variable.clone(),
                target,
                approach: Approach::FromAbove,
            })
        })
}

/// Whether the remainder is small beside the rest of its side in this limit.
fn is_plausible(
    trend: &Trend,
    step: &Step,
    state: &State,
    hypothesis: &Hypothesis,
    budget: &Budget,
) -> bool {
    let Some(order) = order_of(state) else {
        return false;
    };
    let rest = state.sides[1].rewrite(&mut |part| part.is_order().then(|| Expr::integer(0)));
    let counts = conventions::counts(&trend.variable);
    let is_increment = trend
        .variable
        .spelling()
        .is_some_and(|own| own.increment.is_some());
    if is_increment {
        return trend.target.is_zero();
    }
    if rest.is_zero()
        || order.is_constant()
        || rest.any(|part| is_term(part) && part.as_symbol().is_none())
    {
        return !(counts && trend.target.is_zero());
    }
    let is_added = state.sides[1].terms().iter().any(Expr::is_order);
    if is_added && counts && !trend.target.is_zero() {
        return true;
    }
    let beside = Expr::raw(
        Head::Order(Bound::LittleO),
        vec![if is_added { rest } else { Expr::integer(1) }],
    );
    let decider = step.context.decider;
    let posed = step.pose_between(
        [order, beside],
        &hypothesis.guessing(Proposition::Tends(trend.clone())),
    );
    posed.is_ok_and(|posed| {
        budget
            .share(SCREEN_WORK, |share| {
                decider.decide(&posed.claim, decider.screening(), share)
            })
            .holds()
    })
}
