//! Two integrals over one range are equal if their integrands are.

use crate::core::{Expr, Head, Purpose, Symbol};

/// Whether each side is a product with one integral, over the same range.
pub fn has_comparable_integrands(sides: &[Expr; 2]) -> bool {
    integrands(sides).is_some()
}

/// The sides with their integral signs struck out.
pub(super) fn integrands(sides: &[Expr; 2]) -> Option<[Expr; 2]> {
    let only_integral = |side: &Expr| {
        let integrals = side
            .factors()
            .iter()
            .filter(|factor| matches!(factor.head(), Head::Integral(_)));
        itertools::Itertools::exactly_one(integrals).ok().cloned()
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
