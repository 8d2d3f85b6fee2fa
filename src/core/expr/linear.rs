//! Solving for what occurs to the first power only.

use itertools::Itertools;

use super::{Expr, Head};
use crate::core::Builtin;

/// An expression as `coefficient · unknown + rest`.
struct Linear {
    coefficient: Expr,
    rest: Expr,
}

/// Solves `residual = 0`, if it is of degree 1 in the unknown as it is written. An unknown that is a vector or a
/// matrix must be the last factor of its terms.
pub fn solve_linear(residual: &Expr, unknown: &Expr, is_matrix: bool) -> Option<Expr> {
    let Linear { coefficient, rest } = split(residual, unknown, is_matrix)?;
    let is_scaled_identity = |factor: &Expr| factor.is_constant() && !factor.has(&Head::Matrix(1));
    let divisor = if coefficient.factors().iter().all(is_scaled_identity) {
        coefficient.replace(&Builtin::Identity.of([]), &Expr::integer(1))
    } else {
        coefficient
    };
    (!divisor.is_zero()).then(|| Expr::pruned_product([divisor.powi(-1), -rest]))
}

fn split(expr: &Expr, unknown: &Expr, is_matrix: bool) -> Option<Linear> {
    let zero = Expr::integer(0);
    if expr == unknown {
        let coefficient = if is_matrix {
            Builtin::Identity.of([])
        } else {
            Expr::integer(1)
        };
        return Some(Linear {
            coefficient,
            rest: zero,
        });
    }
    if !expr.contains(unknown) {
        return Some(Linear {
            coefficient: zero,
            rest: expr.clone(),
        });
    }
    match expr.parts() {
        (Head::Add, terms) => {
            let parts = terms
                .iter()
                .map(|term| split(term, unknown, is_matrix))
                .collect::<Option<Vec<_>>>()?;
            Some(Linear {
                coefficient: Expr::sum(parts.iter().map(|part| part.coefficient.clone())),
                rest: Expr::sum(parts.into_iter().map(|part| part.rest)),
            })
        }
        (Head::Mul, factors) => {
            let position = factors
                .iter()
                .positions(|factor| factor.contains(unknown))
                .exactly_one()
                .ok()?;
            if is_matrix && position + 1 < factors.len() {
                return None;
            }
            let inner = split(&factors[position], unknown, is_matrix)?;
            let with = |middle: Expr| {
                Expr::pruned_product(
                    [&factors[..position], &[middle], &factors[position + 1..]].concat(),
                )
            };
            Some(Linear {
                coefficient: with(inner.coefficient),
                rest: with(inner.rest),
            })
        }
        (Head::Sum(index), [body, ends @ ..])
            if !unknown.depends_on(index) && !ends.iter().any(|end| end.contains(unknown)) =>
        {
            let inner = split(body, unknown, is_matrix)?;
            Some(Linear {
                coefficient: expr.with_body(inner.coefficient),
                rest: expr.with_body(inner.rest),
            })
        }
        _ => None,
    }
}
