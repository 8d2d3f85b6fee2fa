//! Which symbols are random, and which of them are independent.

use itertools::Itertools;

use super::gather::Gathered;
use super::{Typing, Untypable};
use crate::core::{Comparator, Expr, Head, IndexSet, Symbol};
use crate::elaborate::{Blanket, Scope, World, conventions, is_moment};

/// Independence in pairs settles the means of products of this many variables.
const PAIR: usize = 2;

#[derive(Default)]
pub(super) struct Randomness {
    /// Independent of each other.
    pub groups: Vec<Vec<Symbol>>,
    /// Whether two variables that are assumed independent had to share a group.
    pub lacks_independence: bool,
}

pub(super) fn groups(
    typing: &Typing,
    sides: &[Expr],
    gathered: &Gathered,
) -> Result<Randomness, Untypable> {
    let scope = typing.scope;
    let moments: Vec<Expr> = sides
        .iter()
        .chain(&gathered.conditions)
        .flat_map(|expr| expr.find(is_moment))
        .collect();
    if typing.world == World::Open && !scope.has_random_variables {
        return Ok(Randomness {
            groups: guessed_groups(sides, scope),
            lacks_independence: false,
        });
    }
    if !scope.has_random_variables {
        return Ok(Randomness::default());
    }
    let mut groups: Vec<Vec<Symbol>> = Vec::new();
    for symbol in random_symbols(gathered, scope)? {
        let is_tied = |group: &mut Vec<Symbol>| {
            group
                .iter()
                .any(|other| !are_independent(&symbol, other, scope))
        };
        let tied: Vec<Symbol> = groups.extract_if(.., is_tied).flatten().collect();
        groups.push([tied, vec![symbol]].concat());
    }
    for moment in &moments {
        let randoms: Vec<Symbol> = groups
            .iter()
            .flatten()
            .filter(|symbol| moment.depends_on(symbol))
            .cloned()
            .collect();
        let is_in_one_group = groups
            .iter()
            .any(|group| randoms.iter().all(|symbol| group.contains(symbol)));
        if !is_in_one_group && !is_joint_law_known(&moment.args()[0], &randoms, scope) {
            return Err(Untypable::JointDistribution);
        }
    }
    let lacks_independence = groups.iter().any(|group| {
        group
            .iter()
            .array_combinations()
            .any(|[a, b]| are_independent(a, b, scope))
    });
    Ok(Randomness {
        groups,
        lacks_independence,
    })
}

fn are_independent(symbol: &Symbol, other: &Symbol, scope: &Scope) -> bool {
    scope
        .random(symbol)
        .is_some_and(|random| random.is_independent_of(other))
}

/// The variables without a named distribution, and those that an assumed equation makes random.
fn random_symbols(gathered: &Gathered, scope: &Scope) -> Result<IndexSet<Symbol>, Untypable> {
    let is_named = |symbol: &Symbol| {
        scope
            .random(symbol)
            .is_some_and(|random| random.total.is_some())
    };
    let mut randoms: IndexSet<Symbol> = gathered
        .symbols
        .iter()
        .filter(|symbol| scope.random(symbol).is_some() && !is_named(symbol))
        .cloned()
        .collect();
    let equations = gathered
        .conditions
        .iter()
        .filter(|condition| *condition.head() == Head::Compare(Comparator::Equal));
    let equations: Vec<Expr> = equations.map(without_moments).collect();
    if equations
        .iter()
        .flat_map(Expr::free_symbols)
        .any(|symbol| is_named(&symbol))
    {
        return Err(Untypable::JointDistribution);
    }
    let mut unsettled: Vec<&Expr> = equations.iter().collect();
    while let Some(position) = unsettled
        .iter()
        .position(|equation| randoms.iter().any(|symbol| equation.depends_on(symbol)))
    {
        let equation = unsettled.swap_remove(position);
        let mut others = equation.free_symbols();
        others.retain(|symbol| !randoms.contains(symbol));
        let is_alone = |symbol: &Symbol| equation.args().contains(&Expr::symbol(symbol));
        let defines_random =
            randoms.iter().any(is_alone) && others.len() < equation.free_symbols().len() - 1;
        match (
            others.iter().find(|symbol| is_alone(symbol)),
            others.as_slice(),
        ) {
            (_, []) => {}
            (Some(defined), _) => _ = randoms.insert(defined.clone()),
            // In `Y = aX + b` between random variables, the others are constants.
            _ if defines_random => {}
            (None, [only]) => _ = randoms.insert(only.clone()),
            (None, _) => return Err(Untypable::JointDistribution),
        }
    }
    Ok(randoms)
}

fn without_moments(expr: &Expr) -> Expr {
    expr.rewrite(&mut |part| is_moment(part).then(|| Expr::leaf(Head::Pi)))
}

/// Whether independence in pairs, or one statement about them all, settles the mean of the value.
pub(in crate::elaborate) fn is_joint_law_known(
    value: &Expr,
    randoms: &[Symbol],
    scope: &Scope,
) -> bool {
    let sets = randoms
        .iter()
        .filter_map(|symbol| scope.random(symbol))
        .flat_map(|random| &random.independent_sets);
    randoms.len() <= PAIR
        || entanglement(value, randoms) <= PAIR
        || sets
            .into_iter()
            .any(|set| randoms.iter().all(|symbol| set.contains(symbol)))
}

/// At most this many of the variables meet in one term, once the value is multiplied out.
fn entanglement(value: &Expr, randoms: &[Symbol]) -> usize {
    let of = |part: &Expr| entanglement(part, randoms);
    let occurring = randoms
        .iter()
        .filter(|symbol| value.depends_on(symbol))
        .count();
    occurring.min(match value.parts() {
        _ if is_moment(value) => 0,
        (Head::Add, terms) => terms.iter().map(of).max().unwrap_or(0),
        (Head::Mul, factors) => factors.iter().map(of).sum(),
        (Head::Pow, [base, exponent]) if let Some(count @ 0..) = exponent.as_integer() => {
            of(base).saturating_mul(count as usize)
        }
        (Head::Call(crate::core::Builtin::Transpose), [inner]) => of(inner),
        _ => occurring,
    })
}

/// In a note, what occurs under an expectation and never outside one is random.
fn guessed_groups(sides: &[Expr], scope: &Scope) -> Vec<Vec<Symbol>> {
    let outside: Vec<Expr> = sides.iter().map(without_moments).collect();
    let is_hidden = |symbol: &Symbol| !outside.iter().any(|side| side.depends_on(symbol));
    let mut randoms = IndexSet::default();
    for moment in sides.iter().flat_map(|side| side.find(is_moment)) {
        let mut own = moment.free_symbols();
        own.retain(|symbol| !is_index_in(&moment, symbol));
        if own.iter().any(is_hidden) {
            own.retain(is_hidden);
        }
        randoms.extend(own);
    }
    if scope.blankets.contains(&Blanket::FixedParameters) {
        randoms.retain(|symbol| !conventions::is_parameter(symbol));
    }
    if scope.blankets.contains(&Blanket::Independent) || randoms.is_empty() {
        return randoms.into_iter().map(|symbol| vec![symbol]).collect();
    }
    vec![randoms.into_iter().collect()]
}

fn is_index_in(expr: &Expr, symbol: &Symbol) -> bool {
    expr.any(|part| match part.parts() {
        (Head::Symbol(_), indices) | (Head::Sum(_) | Head::Product(_), [_, indices @ ..]) => {
            indices.iter().any(|index| index.depends_on(symbol))
        }
        _ => false,
    })
}
