//! Two integrals over one range are equal if their integrands are.

use itertools::Itertools;

use crate::core::{Expr, Head, Purpose, Region, Symbol};

/// Whether each side is a product with one integral, over the same range.
pub fn has_comparable_integrands(sides: &[Expr; 2]) -> bool {
    integrands(sides).is_some()
}

/// The sides with their integral signs struck out.
pub(super) fn integrands(sides: &[Expr; 2]) -> Option<[Expr; 2]> {
    in_one_order(sides).or_else(|| in_either_order(sides))
}

/// Two double integrals over one rectangle, of which one is taken in the other order.
fn in_either_order(sides: &[Expr; 2]) -> Option<[Expr; 2]> {
    let only_integral = |product: &Expr| {
        let is_integral = |factor: &&Expr| {
            matches!(
                factor.head(),
                Head::Integral(_) | Head::Over(_, Region::Space)
            )
        };
        product
            .factors()
            .iter()
            .filter(is_integral)
            .exactly_one()
            .ok()
            .cloned()
    };
    let nested = |side: &Expr| {
        let outer = only_integral(side)?;
        Some([only_integral(&outer.args()[0])?, outer])
    };
    let ([left_inner, left_outer], [right_inner, right_outer]) =
        (nested(&sides[0])?, nested(&sides[1])?);
    let range = |integral: &Expr| integral.with_body(Expr::integer(1));
    let is_swapped =
        range(&left_inner) == range(&right_outer) && range(&left_outer) == range(&right_inner);
    let variables = [
        left_inner.head().bound_variable()?,
        left_outer.head().bound_variable()?,
    ];
    let is_free = |variable: &Symbol| sides.iter().any(|side| side.depends_on(variable));
    if !is_swapped || variables[0] == variables[1] || variables.into_iter().any(is_free) {
        return None;
    }
    let struck = |side: &Expr, inner: &Expr, outer: &Expr| {
        let integrand = side.replace(outer, &outer.args()[0].replace(inner, &inner.args()[0]));
        [inner, outer]
            .into_iter()
            .try_fold(integrand, |integrand, integral| match integral.args() {
                [_, lower, upper] => {
                    let variable = integral.head().bound_variable()?;
                    let place =
                        place_between(lower, upper)?.renamed(&mut |own| match own.purpose() {
                            Some(Purpose::Place) => {
                                Symbol::auxiliary(Purpose::Place, (own, variable))
                            }
                            _ => own.clone(),
                        });
                    Some(integrand.with(variable, &place))
                }
                _ => Some(integrand),
            })
    };
    Some([
        struck(&sides[0], &left_inner, &left_outer)?,
        struck(&sides[1], &right_inner, &right_outer)?,
    ])
}

fn in_one_order(sides: &[Expr; 2]) -> Option<[Expr; 2]> {
    let only_integral = |side: &Expr| {
        let integrals = side
            .factors()
            .iter()
            .filter(|factor| matches!(factor.head(), Head::Integral(_)));
        integrals.exactly_one().ok().cloned()
    };
    let (left, right) = (only_integral(&sides[0])?, only_integral(&sides[1])?);
    if left.head() != right.head() || left.args()[1..] != right.args()[1..] {
        return None;
    }
    let (variable, place) = (
        left.head().bound_variable()?,
        place_between(&left.args()[1], &left.args()[2])?,
    );
    let struck = |side: &Expr, integral: &Expr| {
        side.replace(integral, &integral.args()[0].with(variable, &place))
    };
    Some([struck(&sides[0], &left), struck(&sides[1], &right)])
}

/// Whatever values its new symbols take, the place stays within the range, and it reaches all of it.
fn place_between(lower: &Expr, upper: &Expr) -> Option<Expr> {
    let [u, v] = [0, 1].map(|number| Expr::symbol(&Symbol::auxiliary(Purpose::Place, number)));
    Some(match (lower.infinite_sign(), upper.infinite_sign()) {
        (Some(_), Some(_)) => u - v,
        (None, Some(1)) => lower + u.powi(2),
        (Some(-1), None) => upper - u.powi(2),
        (None, None) => lower + (upper - lower) / (Expr::integer(1) + u.powi(2)),
        _ => return None,
    })
}
