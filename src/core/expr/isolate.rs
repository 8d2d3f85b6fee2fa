//! Solving for what occurs once.

use itertools::Itertools;

use super::{Expr, Head};
use crate::core::Builtin;

/// Solves `side = other` for `unknown`, which must occur once. Even roots are taken to be positive.
pub fn isolate(side: &Expr, other: &Expr, unknown: &Expr) -> Option<Expr> {
    if other.contains(unknown) {
        return None;
    }
    if side == unknown {
        return Some(other.clone());
    }
    let holders = side.args().iter().positions(|arg| arg.contains(unknown));
    let position = holders.exactly_one().ok()?;
    let (before, after) = (&side.args()[..position], &side.args()[position + 1..]);
    let undone = match (side.head(), position) {
        (Head::Add, _) => other - Expr::sum(before.iter().chain(after).cloned()),
        (Head::Mul, _) => inverse_of(before) * other * inverse_of(after),
        (Head::Pow, 0) => other.pow(&after[0].powi(-1)),
        (Head::Pow, _) => other.then(Builtin::Ln) / before[0].then(Builtin::Ln),
        (Head::Call(Builtin::Ln), _) => other.exp(),
        (Head::Call(Builtin::Sin), _) => other.then(Builtin::Asin),
        (Head::Call(Builtin::Asin), _) => other.then(Builtin::Sin),
        (Head::Call(Builtin::Atan), _) => other.then(Builtin::Sin) / other.then(Builtin::Cos),
        (Head::Call(Builtin::Transpose), _) => other.then(Builtin::Transpose),
        _ => return None,
    };
    isolate(&side.args()[position], &undone, unknown)
}

/// The factors may be matrices, so their order is reversed.
fn inverse_of(factors: &[Expr]) -> Expr {
    Expr::product(factors.iter().rev().map(|factor| factor.powi(-1)))
}
