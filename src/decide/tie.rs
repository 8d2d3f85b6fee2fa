//! Tells whether values that cannot be told apart are equal. A gap too small to see is no tie.

use std::ops::RangeInclusive;

use super::compare::{Comparison, compare};
use super::explore::{Site, at_exact_values};
use crate::core::{Expr, Premises, Work};
use crate::flint::{Ball, Bits};
use crate::numeric::{Slot, Value};
use crate::symbolic::Normaliser;

/// A point is nudged by two to the minus this of a variable's size.
const NUDGE_BITS: Bits = 8;
/// Over such a nudge, a gap that merely fades grows by a bit or two, and one that has a zero by
/// nearly all the bits of the precision.
const ISOLATION_BITS: Bits = 48;
const BITS: Bits = 256;
/// The sizes of a variable at which no function of it has come invisibly close to its limit.
const MODEST: RangeInclusive<f64> = 1e-6..=1e3;
/// The most variables that are nudged.
const MOST_NUDGED: usize = 8;

/// Whether sides that overlap at this point are known to be equal, given their lowered difference.
pub(super) fn is_tie(site: &mut Site, sides: [Slot; 2], difference: &Expr, premises: &Premises) -> bool {
    is_isolated(site, sides) || is_proved_zero(difference, site, premises)
}

/// Whether the normal form shows a difference to be zero at this point.
fn is_proved_zero(difference: &Expr, site: &Site, premises: &Premises) -> bool {
    let values = site.inputs.iter().zip(site.evaluator.inputs());
    let difference = at_exact_values(difference, values);
    let mut normaliser = Normaliser::new(premises, &[]);
    let is_zero = normaliser.is_zero(&difference) && !normaliser.has_open_process;
    site.budget.spend(normaliser.work(), Work::Algebra).is_ok() && is_zero
}

/// Whether the gap, which is invisible here, is plain a short way off: the values cross or touch.
/// So it is at a root that can only be enclosed, such as π/2.
fn is_isolated(site: &mut Site, [left, right]: [Slot; 2]) -> bool {
    let evaluator = &mut site.evaluator;
    let [Ok(here), Ok(there)] = [left, right].map(|side| evaluator.value(side, BITS)) else {
        return false;
    };
    let blur = here.sub(&there, BITS).size();
    let point = evaluator.inputs().to_vec();
    let is_modest = |value: &Value| value.to_f64() == 0.0 || MODEST.contains(&value.to_f64().abs());
    let extreme: Vec<usize> = (0..point.len())
        .filter(|input| !is_modest(&point[*input]))
        .collect();
    // With an extreme variable that stays put, some other factor could be all that crosses.
    let nudged: Vec<usize> = match extreme.len() {
        0 => (0..point.len().min(MOST_NUDGED)).collect(),
        1 => extreme,
        _ => return false,
    };
    let is_isolated = itertools::iproduct!(nudged, [1, -1]).any(|(input, sign)| {
        evaluator.set_all(&point);
        let is_whole = site.sampler.is_whole(input);
        evaluator.set(input, nudge(&point[input], sign, is_whole));
        match compare(evaluator, left, right, ISOLATION_BITS) {
            Comparison::Apart(left, right) => left.sub(&right, BITS).size() > blur + ISOLATION_BITS,
            _ => false,
        }
    });
    evaluator.set_all(&point);
    is_isolated
}

fn nudge(value: &Value, sign: i64, is_whole: bool) -> Value {
    let ball = value.ball(BITS);
    let size = match value {
        _ if is_whole => 0,
        _ if ball.contains_zero() => -NUDGE_BITS,
        _ => ball.size() - NUDGE_BITS,
    };
    Value::Near(ball.add(&Ball::integer(sign).shifted(size), BITS).middle())
}
