//! Claims that hold to the digits that are written.

use std::cmp::Ordering;

use super::explore::{BASIC_STYLES, Finding, Plan, Site, explore};
use super::{Decision, Effort, SideValue, is_arbitrary};
use crate::core::{Agreement, Claim, FailureKind, Goal, Hand, NoValue, Unsettled};
use crate::flint::{Ball, Bits};
use crate::numeric::{Budget, Evaluated};

/// The precision, beyond the bits of the last place shown.
const BITS: Bits = 256;
/// The value must be known this much more finely than that place.
const GUARD_BITS: Bits = 4;

/// Whether the digits written are right.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Fit {
    Right,
    /// The value is too near the edge of what they cover to tell, or has no edge to go by.
    Possible,
    Wrong,
}

pub(super) fn decide(claim: &Claim, effort: Effort, budget: &Budget) -> Decision {
    let (place, bits) = match &claim.goal {
        Goal::Rounded(place) => {
            let bits = BITS + place.bits() as Bits;
            (Some(Ball::rational(place, bits)), bits)
        }
        _ => (None, BITS),
    };
    let mut is_certain = true;
    let mut test = |site: &mut Site| {
        for (left, right) in site.entry_pairs(0, 1)? {
            let written = site.evaluator.value(right, bits)?;
            let value = match site.evaluator.value(left, bits) {
                Err(NoValue::Infinite(sign)) if !is_arbitrary(&claim.sides[0]) => {
                    let values = [
                        SideValue::Infinite(sign),
                        SideValue::Number(written.middle()),
                    ];
                    return Ok(Finding::Fails(FailureKind::Diverges(Hand::Left), values));
                }
                value => value?,
            };
            let fit = fit(&value, &written, place.as_ref(), bits)?;
            if fit == Fit::Wrong {
                let values = [value.middle(), written.middle()].map(SideValue::Number);
                return Ok(Finding::Fails(FailureKind::DigitsDiffer, values));
            }
            is_certain &= fit == Fit::Right && !site.evaluator.is_estimated;
        }
        Ok(Finding::Holds(0))
    };
    let plan = Plan::new(BASIC_STYLES, effort).accurate();
    let tally = explore(claim, &claim.sides, &plan, effort, budget, &mut |site| {
        test(site).unwrap_or_else(Finding::Skipped)
    });
    if is_certain && tally.holds_as_constant() {
        return Decision::Proved;
    }
    tally.decision(effort, |_| Agreement::DigitsShown)
}

/// The value may be rounded or cut to the place. With no place, the two balls need only overlap.
fn fit(value: &Ball, written: &Ball, place: Option<&Ball>, bits: Bits) -> Evaluated<Fit> {
    let excess = value.sub(written, bits);
    let Some(place) = place else {
        return Ok(if excess.contains_zero() {
            Fit::Possible
        } else {
            Fit::Wrong
        });
    };
    if excess.error_size() > place.size() - GUARD_BITS {
        return Err(NoValue::Unsettled(Unsettled::TooManyDigitsShown));
    }
    let sign = if written.is_zero() { value } else { written }.sign();
    let outward = match sign {
        Some(Ordering::Less) => excess.neg(),
        _ => excess.clone(),
    };
    let past_rounding = outward.add(&place.shifted(-1), bits).sign();
    let short_of_next = place.sub(&outward, bits).sign();
    Ok(match (past_rounding, short_of_next) {
        _ if !excess.imaginary().contains_zero() => Fit::Wrong,
        (Some(Ordering::Greater | Ordering::Equal), Some(Ordering::Greater)) => Fit::Right,
        (None, Some(Ordering::Greater)) => Fit::Possible,
        _ => Fit::Wrong,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rational::Rational;

    fn fit_to_tenths(thousandths: i64, tenths: i64) -> Evaluated<Fit> {
        let ball = |top, bottom| Ball::rational(&Rational::new(top, bottom), BITS);
        let (value, written) = (ball(thousandths, 1000), ball(tenths, 10));
        fit(&value, &written, Some(&ball(1, 10)), BITS)
    }

    #[test]
    fn digits_may_be_rounded_or_cut_towards_zero() {
        for sign in [1, -1] {
            assert_eq!(fit_to_tenths(sign * 2_681, sign * 27), Ok(Fit::Right));
            assert_eq!(fit_to_tenths(sign * 2_681, sign * 26), Ok(Fit::Right));
            assert_eq!(fit_to_tenths(sign * 2_619, sign * 27), Ok(Fit::Wrong));
            assert_eq!(fit_to_tenths(sign * 2_700, sign * 26), Ok(Fit::Wrong));
        }
    }
}
