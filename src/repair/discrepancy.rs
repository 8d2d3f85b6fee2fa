//! How the sides of a failed equality differ, where that is simple.

use crate::argument::Posed;
use crate::core::{Expr, Goal, Head};
use crate::decide::normaliser;
use crate::notation::plain;

/// The largest ratio or difference worth stating, in nodes, and the longest number in one.
const MOST_NODES: u32 = 12;
const MOST_BITS: u64 = 14;

/// The left side over the right, and the left minus the right, in written symbols.
#[derive(Clone, Default)]
pub struct Discrepancy {
    pub ratio: Option<Expr>,
    pub difference: Option<Expr>,
}

impl Discrepancy {
    pub fn of(posed: &Posed) -> Discrepancy {
        let claim = &posed.claim;
        let [left, right] = &claim.sides;
        // Antiderivatives are compared by their derivatives, which are not what the page shows.
        let is_differentiated = claim
            .sides
            .iter()
            .all(|side| *side.head() == Head::Derivative);
        if !matches!(claim.goal, Goal::Equal) || is_differentiated {
            return Discrepancy::default();
        }
        let is_obscure = |part: &Expr| match part.head() {
            Head::Symbol(symbol) => !posed.is_named(symbol),
            Head::Number(number) => number.bits() > MOST_BITS,
            Head::I => !claim.premises.is_complex,
            head => head.bound_variable().is_some(),
        };
        let most_nodes = MOST_NODES.min(left.size()).min(right.size());
        let if_simple = |expr: Expr| {
            (expr.size() <= most_nodes && !expr.is_zero() && !expr.any(is_obscure))
                .then(|| as_written(&expr, posed))
        };
        let mut normaliser = normaliser(claim);
        Discrepancy {
            difference: normaliser.expanded(&(left - right)).and_then(if_simple),
            ratio: normaliser.quotient(left, right).and_then(if_simple),
        }
    }
}

/// People put the letters of a product in alphabetical order, where they commute.
fn as_written(expr: &Expr, posed: &Posed) -> Expr {
    let written = posed.legend.restore(expr);
    if posed.claim.premises.has_matrices() {
        written
    } else {
        sorted(&written)
    }
}

fn sorted(expr: &Expr) -> Expr {
    let expr = expr.map(sorted);
    let (Head::Mul, factors) = expr.parts() else {
        return expr;
    };
    let mut factors = factors.to_vec();
    factors.sort_by_cached_key(|factor| {
        let base = if *factor.head() == Head::Pow {
            &factor.args()[0]
        } else {
            factor
        };
        (!base.is_constant(), base.as_symbol().is_none(), plain(base))
    });
    Expr::product(factors)
}
