//! Which symbols of a note are random, where no statement says.

use super::without_moments;
use crate::core::{Expr, Head, IndexSet, Symbol};
use crate::elaborate::{Blanket, Scope, conventions, is_moment};

/// In a note, what occurs under an expectation and never outside one is random.
pub(super) fn guessed_groups(sides: &[Expr], scope: &Scope) -> Vec<Vec<Symbol>> {
    let outside: Vec<Expr> = sides.iter().map(without_moments).collect();
    let is_hidden = |symbol: &Symbol| !outside.iter().any(|side| side.depends_on(symbol));
    let mut randoms = IndexSet::default();
    for moment in sides.iter().flat_map(|side| side.find(is_moment)) {
        let mut own = moment.free_symbols();
        let compared = moment.find(|part| matches!(part.head(), Head::Compare(_)));
        let variables: Vec<Symbol> = compared.iter().flat_map(variables_of_event).collect();
        let is_threshold = |symbol: &Symbol| {
            !variables.contains(symbol) && compared.iter().any(|own| own.depends_on(symbol))
        };
        own.retain(|symbol| !is_index_in(&moment, symbol) && !is_threshold(symbol));
        if own.iter().any(is_hidden) {
            own.retain(is_hidden);
        }
        if let (Head::Conditional(count), args) = moment.parts() {
            randoms.extend(args[*count..].iter().filter_map(Expr::as_symbol).cloned());
        }
        randoms.extend(own.into_iter().chain(variables));
    }
    if scope.blankets.contains(&Blanket::FixedParameters) {
        randoms.retain(|symbol| !conventions::is_parameter(symbol));
    }
    if scope.blankets.contains(&Blanket::Independent) || randoms.is_empty() {
        return randoms.into_iter().map(|symbol| vec![symbol]).collect();
    }
    vec![randoms.into_iter().collect()]
}

/// The capitals of a comparison, or else its first letter.
fn variables_of_event(comparison: &Expr) -> Vec<Symbol> {
    let mut symbols = comparison.free_symbols();
    symbols.retain(|symbol| !is_index_in(comparison, symbol));
    if symbols.iter().any(conventions::is_capital) {
        symbols.retain(conventions::is_capital);
    } else {
        symbols.truncate(1);
    }
    symbols
}

fn is_index_in(expr: &Expr, symbol: &Symbol) -> bool {
    expr.any(|part| match part.parts() {
        (Head::Symbol(_), indices) | (Head::Sum(_) | Head::Product(_), [_, indices @ ..]) => {
            indices.iter().any(|index| index.depends_on(symbol))
        }
        _ => false,
    })
}
