//! A law of convolutions speaks of the functions that have one, and most smooth functions have none.

use itertools::Itertools;

use crate::core::{Expr, Head, Purpose, Region, Symbol, differentiate};
use crate::elaborate::{Definition, Scope, World};

/// The sides with each unspecified function of a convolution under a bell curve. As that is nowhere zero, a failure is
/// one of the step as it is written.
pub(super) fn with_decaying_functions(sides: [Expr; 2], scope: &Scope, world: World) -> [Expr; 2] {
    // An integral that a note writes out may rest on functions that vanish before 0, and its failure would be an alarm.
    let has_star = |part: &Expr| {
        part.head()
            .bound_variable()
            .is_some_and(|variable| variable.purpose() == Some(Purpose::Bound))
    };
    let is_meant = |part: &Expr| is_convolution(part) && (world == World::Closed || has_star(part));
    let convolutions = sides.iter().flat_map(|side| side.find(is_meant));
    let calls = convolutions.flat_map(|convolution| {
        convolution.find(|part| matches!(part.parts(), (Head::Apply(..), [_])))
    });
    let functions = calls
        .filter_map(|call| call.head().symbol().cloned())
        .unique()
        .collect_vec();
    let is_free = |function: &&Symbol| {
        scope
            .get(function)
            .is_none_or(|own| own.conditions.is_empty())
            && scope.matrix(function).is_none()
    };
    functions
        .iter()
        .filter(is_free)
        .fold(sides, |sides, function| {
            let x = Expr::symbol(&Symbol::auxiliary(Purpose::Parameter, function));
            let call = Expr::call(function, vec![x.clone()]);
            let decaying = Definition::new(&call, &(&call * (-x.powi(2)).exp()));
            sides.map(|side| decaying.apply(&side))
        })
}

/// Whether it is an integral over the whole line of two functions, whose arguments move in opposite directions.
fn is_convolution(expr: &Expr) -> bool {
    let (Head::Over(variable, Region::Space), [body]) = expr.parts() else {
        return false;
    };
    let calls = body.find(|part| matches!(part.head(), Head::Apply(..)));
    let moves_by = |slope: i64| {
        calls
            .iter()
            .any(|call| differentiate(&call.args()[0], variable) == Some(Expr::integer(slope)))
    };
    moves_by(1) && moves_by(-1)
}
