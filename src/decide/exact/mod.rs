//! Decides claims about polynomials exactly, with quotients, roots, moduli and cases among them.
//!
//! A claim is false where its premises hold and its goal does not. That set is shown to be empty,
//! which is a proof, or a point of it is found, which the numeric stage must then confirm.
//! Leaving out a premise, or taking an unknown function's value for a free variable, only enlarges
//! the set, and so never makes a proof wrong.

mod cells;
mod formula;
mod ideal;
mod projection;
mod sector;
mod system;
mod translate;

use formula::Formula;
use system::{Solution, System};
use translate::Translator;

use super::premises::lowered_conditions;
use crate::core::{Builtin, Claim, Comparator, Domain, Expr, Goal, Head, IndexSet, Symbol};
use crate::numeric::{Budget, Lowerer, Value, conjuncts, domain_of};
use crate::theory::Lowering;

/// The work that one claim may take: a few tens of milliseconds.
const WORK: i64 = 250_000;
/// No method here gets far with more symbols.
const MOST_SYMBOLS: usize = 8;
/// Nor with larger sides.
const LARGEST_SIDE: u32 = 300;

pub(super) enum Exact {
    Proved,
    /// Values at which the claim may fail. There are none if nothing was found out.
    Open(Vec<(Symbol, Value)>),
}

pub(super) fn decide(claim: &Claim, budget: &Budget) -> Exact {
    let mut exact = None;
    if is_within_reach(claim) {
        let work = WORK.min(budget.left() / 4);
        exact = budget.share(work, |budget| attempt(claim, budget));
    }
    exact.unwrap_or(Exact::Open(Vec::new()))
}

/// Whether lowering keeps the whole claim, and is likely to leave polynomials. Between equations,
/// other functions often cancel; between values they seldom do.
fn is_within_reach(claim: &Claim) -> bool {
    let premises = &claim.premises;
    let allows_functions = matches!(claim.goal, Goal::Arrow(_));
    let is_beyond = |part: &Expr| {
        part.is_infinite_process()
            || is_slope_at_kink(part)
            || (!allows_functions && is_transcendental(part))
    };
    let universal = premises.universal.iter().map(|own| &own.condition);
    let mut exprs = claim
        .sides
        .iter()
        .chain(&premises.conditions)
        .chain(universal);
    premises.counts.is_empty()
        && premises.random_groups.is_empty()
        && premises.properties.is_empty()
        && !claim
            .sides
            .iter()
            .any(|side| side.size() > LARGEST_SIDE || side.any(is_beyond))
        && !exprs.any(|expr| expr.any(Expr::is_arbitrary))
}

/// The rules of differentiation ignore single points, as a proof must not.
fn is_slope_at_kink(expr: &Expr) -> bool {
    let has_kink = |part: &Expr| part.may_branch(true);
    *expr.head() == Head::Derivative && expr.any(has_kink)
}

fn is_transcendental(expr: &Expr) -> bool {
    match expr.parts() {
        (Head::Pi | Head::E, _) => true,
        (Head::Pow, [_, exponent]) => exponent.as_number().is_none(),
        (Head::Call(Builtin::Abs | Builtin::Max | Builtin::Sign), _) => false,
        (Head::Call(builtin), _) => builtin.native().is_some(),
        _ => false,
    }
}

fn attempt(claim: &Claim, budget: &Budget) -> Option<Exact> {
    let theories = Lowering::of(claim);
    let mut lowerer = Lowerer::new(&claim.premises, &theories, &[], 0, budget);
    let [left, right] = claim.sides.each_ref().map(|side| lowerer.scalar(side).ok());
    let sides = [left?, right?];
    let symbols: IndexSet<Symbol> = sides.iter().flat_map(Expr::free_symbols).collect();
    if symbols.len() > MOST_SYMBOLS {
        return None;
    }
    let inputs = Vec::from_iter(symbols.iter().cloned());
    let conditions = lowered_conditions(&mut lowerer, &claim.premises, &inputs).ok()?;
    let mut is_proved = true;
    for (source, goal) in implications(claim, &sides)? {
        let mut translator = Translator::new(claim.premises.is_complex);
        let mut parts = vec![
            translator.condition(&source, true)?,
            translator.condition(&goal, false)?,
        ];
        for premise in relevant(claim, &conditions, symbols.clone()) {
            parts.extend(translator.optional(&premise));
        }
        let variables = translator.variables();
        match System::solve(&Formula::All(parts), &variables, budget) {
            Solution::None => {}
            Solution::Point(values) => return Some(Exact::Open(values)),
            Solution::Unknown => is_proved = false,
        }
    }
    is_proved.then_some(Exact::Proved)
}

/// The claim as pairs of conditions, of which the first must imply the second.
fn implications(claim: &Claim, [left, right]: &[Expr; 2]) -> Option<Vec<(Expr, Expr)>> {
    let always = |comparator| vec![(Expr::truth(), left.compare(comparator, right))];
    match claim.goal {
        Goal::Equal => Some(always(Comparator::Equal)),
        Goal::Ordered(comparator) => Some(always(comparator)),
        Goal::Arrow(arrow) => {
            let sides = [left, right];
            let pair = |source: &usize| (sides[*source].clone(), sides[1 - source].clone());
            Some(arrow.sources().iter().map(pair).collect())
        }
        _ => None,
    }
}

/// The premises that bear on the symbols, directly or through as many others as there is room for.
fn relevant(claim: &Claim, conditions: &[Expr], mut symbols: IndexSet<Symbol>) -> Vec<Expr> {
    let conditions = conjuncts(conditions);
    let mut relevant = IndexSet::default();
    loop {
        let known = symbols.len();
        for condition in &conditions {
            let own = condition.free_symbols();
            let new = own
                .iter()
                .filter(|symbol| !symbols.contains(*symbol))
                .count();
            if new < own.len() && symbols.len() + new <= MOST_SYMBOLS {
                symbols.extend(own);
                relevant.insert((*condition).clone());
            }
        }
        if symbols.len() == known {
            break;
        }
    }
    // A guessed domain could prove an arrow by leaving out every solution.
    if !matches!(claim.goal, Goal::Arrow(_)) {
        symbols.retain(|symbol| domain_of(symbol, &claim.premises, &conditions) != Domain::Any);
        let is_positive =
            |own: &Symbol| Expr::symbol(own).compare(Comparator::Greater, &Expr::integer(0));
        relevant.extend(symbols.iter().map(is_positive));
    }
    relevant.into_iter().collect()
}
