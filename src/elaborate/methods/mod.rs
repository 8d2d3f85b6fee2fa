//! Transforms, impulses, recurrences and congruences, written out as sums, integrals and functions.
//!
//! A side keeps them whole until its step is posed, so that the facts of a note can be put into them first.

mod congruence;
mod convolution;
mod impulse;
mod laplace;
mod recurrence;

pub(super) use congruence::whole_symbols;
pub use congruence::{reduced, remainder};
pub(super) use impulse::{Stretch, has_impulse, impulse, step};
pub(super) use recurrence::{counter_and_shift, has_initial_value, has_rule};

use super::{NotUnderstood, Proposition, Scope, World};
use crate::core::{Builtin, Expr, Head, Sort};

/// Sides without this notation, and what the notation took for granted.
pub struct WrittenOut {
    pub sides: [Expr; 2],
    pub propositions: Vec<Proposition>,
}

pub fn written_out(
    sides: [Expr; 2],
    scope: &Scope,
    world: World,
    is_equality: bool,
) -> Result<WrittenOut, NotUnderstood> {
    let [left, right] = sides
        .each_ref()
        .map(|side| recurrence::with_recurrences(side, scope));
    let mut sides = [left?, right?];
    let mut propositions = Vec::new();
    if has(&sides, Builtin::InverseLaplace) {
        sides = laplace::transformed(&sides)
            .filter(|_| is_equality)
            .ok_or(NotUnderstood::InverseTransform)?;
    }
    if has(&sides, Builtin::Laplace) {
        let mut conditions = Vec::new();
        sides = sides.map(|side| laplace::as_integrals(&side, scope, &[], &mut conditions));
        propositions.extend(conditions.into_iter().map(Proposition::Holds));
    }
    if has(&sides, Builtin::Impulse) {
        sides = impulse::without_impulses(sides, scope, world, is_equality)?;
    }
    sides = convolution::with_decaying_functions(sides, scope, world);
    // The model of an unspecified function has no poles, though that of a note may.
    let hides_poles =
        |part: &Expr| *part.head() == Head::Call(Builtin::Residue) && part.any(Expr::is_arbitrary);
    if world == World::Open && sides.iter().any(|side| side.any(hides_poles)) {
        return Err(NotUnderstood::Residue);
    }
    let wholes = sides
        .iter()
        .flat_map(whole_symbols)
        .filter(|symbol| scope.declared_sort(symbol).is_none());
    propositions.extend(wholes.map(|symbol| Proposition::Sort(symbol, Sort::Integer)));
    Ok(WrittenOut {
        sides,
        propositions,
    })
}

fn has(sides: &[Expr; 2], builtin: Builtin) -> bool {
    sides.iter().any(|side| side.has(&Head::Call(builtin)))
}
