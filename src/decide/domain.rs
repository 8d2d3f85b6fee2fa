//! Where expressions have a value.

use crate::core::{Builtin, Comparator, Expr, Head};

/// What an operation asks of an argument in order to have a value.
pub(super) struct Limit<'a> {
    pub argument: &'a Expr,
    pub excludes_zero: bool,
    pub excludes_negative: bool,
}

pub(super) fn limit_of_domain(expr: &Expr) -> Option<Limit<'_>> {
    let (argument, excludes_zero, excludes_negative) = match expr.parts() {
        (Head::Call(Builtin::Ln), [argument]) => (argument, true, true),
        (Head::Pow, [base, exponent]) => {
            let (top, bottom) = exponent.as_number()?.parts()?;
            (base, top < 0, bottom % 2 == 0)
        }
        _ => return None,
    };
    (excludes_zero || excludes_negative).then_some(Limit {
        argument,
        excludes_zero,
        excludes_negative,
    })
}

/// Inequalities without which the expressions have no real value. What only one case, or the body
/// of a binder, asks for is left out.
pub(super) fn bounds(exprs: &[Expr]) -> Vec<Expr> {
    let mut bounds = Vec::new();
    for expr in exprs {
        expr.visit(&mut |part| {
            if let Some(limit) = limit_of_domain(part).filter(|limit| limit.excludes_negative) {
                let sign = if limit.excludes_zero {
                    Comparator::Greater
                } else {
                    Comparator::GreaterOrEqual
                };
                bounds.push(limit.argument.compare(sign, &Expr::integer(0)));
            } else if let (Head::Call(Builtin::Asin), [sine]) = part.parts() {
                bounds.push(sine.compare(Comparator::GreaterOrEqual, &Expr::integer(-1)));
                bounds.push(sine.compare(Comparator::LessOrEqual, &Expr::integer(1)));
            }
            matches!(
                part.head(),
                Head::Add | Head::Mul | Head::Pow | Head::Call(_) | Head::Derivative
            )
        });
    }
    bounds.retain(|bound| !bound.is_constant());
    bounds
}
