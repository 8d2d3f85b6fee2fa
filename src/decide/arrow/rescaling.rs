//! Proves an arrow between relations that are multiples of each other.

use crate::core::{Claim, Comparator, Expr, Head};
use crate::symbolic::Sign;
use crate::theory;

/// Whether one relation is the other times a factor that is never zero, and positive for an inequality.
pub(super) fn is_rescaling(claim: &Claim) -> bool {
    let [Some((comparator, before)), Some((other, after))] =
        claim.sides.each_ref().map(against_zero)
    else {
        return false;
    };
    if comparator != other {
        return false;
    }
    let mut normaliser = theory::normaliser(&claim.premises, &[before.clone(), after.clone()]);
    let mut is_multiple_of = |after: &Expr| {
        if claim.premises.has_matrices() {
            return normaliser.is_zero(&(&before - after));
        }
        normaliser.quotient(&before, after).is_some_and(|ratio| {
            normaliser.sign_of(&ratio.powi(-1)) == Sign::Positive
                && normaliser.sign_of(&ratio) == Sign::Positive
        })
    };
    let ignores_sign = matches!(comparator, Comparator::Equal | Comparator::Unequal);
    let is_multiple = is_multiple_of(&after) || (ignores_sign && is_multiple_of(&-&after));
    is_multiple && !normaliser.has_open_process()
}

/// A comparison as one of an expression with zero, and never by `<` or `≤`.
fn against_zero(condition: &Expr) -> Option<(Comparator, Expr)> {
    let (Head::Compare(comparator), [left, right]) = condition.parts() else {
        return None;
    };
    Some(match comparator {
        Comparator::Less => (Comparator::Greater, right - left),
        Comparator::LessOrEqual => (Comparator::GreaterOrEqual, right - left),
        _ => (*comparator, left - right),
    })
}
