//! Tells whether values that cannot be told apart are equal. A gap too small to see is no tie.

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use itertools::iproduct;

use super::compare::{Comparison, compare, compare_exactly};
use super::explore::{Site, at_exact_values};
use crate::core::{Comparator, Expr, Head, Premises, Work};
use crate::flint::{Ball, Bits};
use crate::numeric::{Slot, Value};
use crate::theory;

/// A point is nudged by two to the minus this of a variable's size.
const NUDGE_BITS: Bits = 8;
/// Over such a nudge, a gap that merely fades grows by a bit or two, and one that has a zero by
/// nearly all the bits of the precision.
const ISOLATION_BITS: Bits = 48;
/// The precision at which a condition is first evaluated.
pub(super) const TRUTH_BITS: Bits = 128;
/// The precision at which it takes sides that still overlap for equal.
const BITS: Bits = 400;
/// A tie at a root is checked to about half of the root's bits.
const TIE_BITS: Bits = 120;
/// The sizes of a variable at which no function of it has come invisibly close to its limit.
const MODEST: RangeInclusive<f64> = 1e-6..=1e2;
/// The most variables that are nudged.
const MOST_NUDGED: usize = 8;

/// Two values, as lowered and as compiled.
pub(super) struct Pair {
    pub exprs: [Expr; 2],
    pub slots: [Slot; 2],
}

/// A comparison in a condition.
pub(super) struct Compared {
    pub pair: Pair,
    pub comparator: Comparator,
    /// Where its truth is computed.
    pub slot: Slot,
}

impl Compared {
    /// Whether its truth at this point rests on a gap that is too small to see.
    pub(super) fn is_doubtful(&self, site: &mut Site, premises: &Premises) -> bool {
        let pair = &self.pair;
        site.evaluator.forget();
        if !pair.gap(site).is_some_and(|gap| gap.contains_zero()) {
            return false;
        }
        let [left, right] = pair.slots;
        let is_tie = match compare_exactly(&mut site.evaluator, left, right, TIE_BITS) {
            Comparison::Tie => true,
            Comparison::Same(_) => !pair.may_fade() || pair.is_tie(site, premises),
            _ => false,
        };
        site.evaluator.forget();
        let truth_of_tie = self.comparator.admits(Ordering::Equal);
        !is_tie || site.evaluator.truth(self.slot, TRUTH_BITS) != Ok(truth_of_tie)
    }
}

impl Pair {
    /// Whether the values, which overlap at this point, are known to be equal.
    pub(super) fn is_tie(&self, site: &mut Site, premises: &Premises) -> bool {
        self.is_isolated(site) || self.is_proved_equal(site, premises)
    }

    /// Only a transcendental function comes invisibly close to its limit.
    fn may_fade(&self) -> bool {
        let is_transcendental = |part: &Expr| match part.parts() {
            (Head::Pow, [_, exponent]) => exponent.as_number().is_none(),
            (head, _) => matches!(head, Head::Call(_)) || part.is_infinite_process(),
        };
        self.exprs.iter().any(|expr| expr.any(is_transcendental))
    }

    fn gap(&self, site: &mut Site) -> Option<Ball> {
        let [left, right] = self.slots.map(|slot| site.evaluator.value(slot, BITS).ok());
        Some(left?.sub(&right?, BITS))
    }

    fn is_proved_equal(&self, site: &Site, premises: &Premises) -> bool {
        let values = site.inputs.iter().zip(site.evaluator.inputs());
        let difference = at_exact_values(&(&self.exprs[0] - &self.exprs[1]), values);
        let mut normaliser = theory::normaliser(premises, &[]);
        let is_zero = normaliser.is_zero(&difference) && !normaliser.has_open_process();
        site.budget.spend(normaliser.work(), Work::Algebra).is_ok() && is_zero
    }

    /// Whether the gap, which is invisible here, is plain a short way off: the values cross or touch.
    /// So it is at a root that can only be enclosed, such as π/2.
    fn is_isolated(&self, site: &mut Site) -> bool {
        let Some(blur) = self.gap(site).map(|gap| gap.size()) else {
            return false;
        };
        let point = site.evaluator.inputs().to_vec();
        let nudged = self.inputs_to_nudge(site);
        let [left, right] = self.slots;
        let evaluator = &mut site.evaluator;
        let is_isolated = iproduct!(nudged, [1, -1]).any(|(input, sign)| {
            evaluator.set_all(&point);
            evaluator.set(
                input,
                nudge(&point[input], sign, site.sampler.is_whole(input)),
            );
            match compare(evaluator, left, right, ISOLATION_BITS) {
                Comparison::Apart(left, right) => {
                    left.sub(&right, BITS).size() > blur + ISOLATION_BITS
                }
                _ => false,
            }
        });
        evaluator.set_all(&point);
        is_isolated
    }

    /// While an extreme variable stays put, a gap that it has made invisible would go unnoticed.
    fn inputs_to_nudge(&self, site: &Site) -> Vec<usize> {
        let occurs = |input: &usize| {
            let mut exprs = self.exprs.iter();
            exprs.any(|expr| expr.depends_on(&site.inputs[*input]))
        };
        let is_modest = |input: &usize| {
            let size = site.evaluator.inputs()[*input].to_f64().abs();
            size == 0.0 || MODEST.contains(&size)
        };
        let inputs = (0..site.inputs.len()).filter(occurs);
        let (mut modest, extreme): (Vec<_>, Vec<_>) = inputs.partition(is_modest);
        modest.truncate(MOST_NUDGED);
        match extreme.len() {
            0 => modest,
            1 => extreme,
            _ => Vec::new(),
        }
    }
}

fn nudge(value: &Value, sign: i64, is_whole: bool) -> Value {
    let ball = value.ball(BITS);
    let size = if is_whole {
        0
    } else if ball.contains_zero() {
        -NUDGE_BITS
    } else {
        ball.size() - NUDGE_BITS
    };
    Value::Near(ball.add(&Ball::integer(sign).shifted(size), BITS).middle())
}
