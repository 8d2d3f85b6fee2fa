//! `O`, `o`, `Θ` and `Ω`: how the ratio of a remainder to its gauge moves on the way to the limit.
//!
//! Expansions with formulas prove an order, and with numbers they confirm or refute it at a point.
//! Where there is no expansion, probes may agree with the claim, but never refute it.

use super::closed::{has_order, runs_through_integers, signs};
use super::explore::{BASIC_STYLES, Finding, Plan, Site, explore};
use super::witnessed::witnessed;
use super::{Decision, Effort, SideValue};
use crate::core::{
    Agreement, Bound, Claim, Expr, FailureKind, Movement, NoValue, Trend, Unsettled, Unsupported,
};
use crate::expansion::Obstacle;
use crate::flint::{Ball, Bits};
use crate::numeric::{Budget, Evaluated, Slot, Value, swinging_arguments};
use crate::rational::Rational;
use crate::theory::normaliser;

/// The distances of the probes from the limit, as powers of two. A logarithm doubles at each.
const DEPTHS: [Bits; 3] = [40, 80, 160];
/// The same where a sum runs up to the variable.
const SHORT_DEPTHS: [Bits; 3] = [5, 7, 9];
/// A ratio that falls by so many bits from probe to probe falls like a power.
const STEEP_FALL: f64 = 0.9;
/// A ratio levels off if each change is at most this share of the last. That of a logarithm is more.
const LEVELLING_SHARE: f64 = 0.45;
/// A smaller change is the error of the ratio itself.
const LEAST_CHANGE: f64 = 1e-3;
/// The accuracy of a ratio.
const RATIO_BITS: Bits = 12;
/// The working precisions for a ratio, in multiples of the depth, for the powers that cancel.
const CANCELLED_POWERS: [Bits; 4] = [4, 8, 16, 32];
const GUARD_BITS: Bits = 128;
/// The precision of a target other than 0, which all those cancellations leave some of.
const TARGET_BITS: Bits = 6000;
/// A counterexample shows the sides this far along, or for a sum a tenth as far.
const SHOWN_DISTANCE: i64 = 1000;
const SHOWN_BITS: Bits = 512;
const SPARE_POINTS: usize = 3;

pub(super) fn decide(
    claim: &Claim,
    trend: &Trend,
    bound: Bound,
    effort: Effort,
    budget: &Budget,
) -> Decision {
    let has_loop = |expr: &Expr| expr.any(|part| part.sums_up_to(&trend.variable));
    let is_whole = runs_through_integers(&trend.variable, &claim.sides.each_ref());
    let [remainder, gauge] = claim.sides.clone().map(|side| {
        if !has_loop(&side) {
            return side;
        }
        let closed = normaliser(&claim.premises, &[]).expanded(&side);
        closed.filter(|closed| !has_loop(closed)).unwrap_or(side)
    });
    let sides = [&remainder, &gauge];
    if !effort.is_screen && has_order(&claim.premises, sides, trend, bound, is_whole, budget) {
        return witnessed(claim, effort, budget);
    }
    let follower = Follower {
        trend,
        bound,
        is_whole,
        is_short: has_loop(&remainder) || has_loop(&gauge),
        may_swing: sides
            .iter()
            .any(|side| !swinging_arguments(side, &trend.variable).is_empty()),
    };
    let target = match trend.target.infinite_sign() {
        Some(_) => Expr::integer(0),
        None => trend.target.clone(),
    };
    let exprs = [remainder, gauge, Expr::symbol(&trend.variable), target];
    let mut plan = Plan::with_edges(BASIC_STYLES, effort);
    plan.spares = SPARE_POINTS;
    explore(claim, &exprs, &plan, effort, budget, &mut |site| {
        follower.test(site)
    })
    .decision(effort, |_| Agreement::Remainder)
}

/// Follows the variable to its limit, at a site whose slots are the entries of the remainder, the
/// gauge, the variable and the target.
struct Follower<'a> {
    trend: &'a Trend,
    bound: Bound,
    is_whole: bool,
    /// Whether a sum runs up to the variable, so that it cannot go far.
    is_short: bool,
    /// Whether a side has a wave or a jump, whose worst the probes would miss.
    may_swing: bool,
}

impl Follower<'_> {
    /// A side of the target on which the claim says nothing is left out.
    fn test(&self, site: &mut Site) -> Finding {
        if !site.inputs.contains(&self.trend.variable) {
            return Finding::Skipped(NoValue::Unsupported(Unsupported::TrendVariable));
        }
        let mut outcome = Finding::Skipped(NoValue::Undefined);
        for sign in signs(self.trend) {
            match self.follow(site, *sign) {
                Ok(Ok(())) if matches!(outcome, Finding::Skipped(NoValue::Undefined)) => {
                    outcome = Finding::Holds(0);
                }
                Ok(Ok(())) | Err(NoValue::Undefined) => {}
                Ok(Err(movement)) => return self.failure(site, *sign, movement),
                Err(why) => outcome = Finding::Skipped(why),
            }
        }
        outcome
    }

    fn depths(&self) -> [Bits; 3] {
        if self.is_short { SHORT_DEPTHS } else { DEPTHS }
    }

    fn follow(&self, site: &mut Site, sign: i64) -> Evaluated<Result<(), Movement>> {
        self.move_to(site, sign, self.depths()[2])?;
        let (entries, gauge) = (&site.slots[0], site.slots[1][0]);
        let target = self
            .trend
            .target
            .infinite_sign()
            .is_none()
            .then(|| site.slots[3][0]);
        // The order of a vector is that of its largest entry.
        let (mut has_large_entry, mut upper) = (false, Ok(()));
        for entry in entries {
            let sides = [*entry, gauge];
            let variable = &self.trend.variable;
            match (site.evaluator).order_of_growth(
                sides,
                variable,
                target,
                sign,
                self.is_whole,
                self.bound,
            ) {
                Ok(Ok(())) => has_large_entry = true,
                Ok(Err(Movement::Vanishes)) => {}
                Ok(Err(movement)) => upper = Err(movement),
                Err(Obstacle::Undefined) => return Err(NoValue::Undefined),
                Err(Obstacle::TooShort | Obstacle::Unknown) => {
                    return self.probe(site, sign).map(Ok);
                }
            }
        }
        Ok(upper.and(if has_large_entry {
            Ok(())
        } else {
            Err(Movement::Vanishes)
        }))
    }

    /// Puts the variable at two to this power from the limit, if the premises allow it there.
    fn move_to(&self, site: &mut Site, sign: i64, depth: Bits) -> Evaluated<()> {
        let power = |exponent: Bits| Ball::integer(sign).shifted(exponent);
        let point = match self.trend.target.infinite_sign() {
            Some(_) => power(depth),
            None => (site.evaluator.value(site.slots[3][0], TARGET_BITS)?)
                .add(&power(-depth), TARGET_BITS),
        };
        self.set(
            site,
            point.to_rational().map_or(Value::Near(point), Value::Exact),
        );
        match site.sampler.admits(&mut site.evaluator)? {
            true => Ok(()),
            false => Err(NoValue::Undefined),
        }
    }

    fn set(&self, site: &mut Site, value: Value) {
        let input = site
            .inputs
            .iter()
            .position(|own| *own == self.trend.variable);
        let was_estimated = site.evaluator.is_estimated;
        site.evaluator.set(
            input.expect("the test has found the variable among the inputs"),
            value,
        );
        site.evaluator.is_estimated = was_estimated;
    }

    fn failure(&self, site: &mut Site, sign: i64, movement: Movement) -> Finding {
        let distance = if self.is_short {
            SHOWN_DISTANCE / 10
        } else {
            SHOWN_DISTANCE
        };
        if self.trend.target.is_zero() {
            self.set(site, Value::Exact(Rational::new(sign, distance)));
        } else if self.trend.target.infinite_sign().is_some() {
            self.set(site, Value::Exact((sign * distance).into()));
        }
        let values = [0, 1].map(|side| {
            let value = site.evaluator.value(site.slots[side][0], SHOWN_BITS);
            value.map_or(SideValue::Unknown, SideValue::Number)
        });
        Finding::Fails(FailureKind::Remainder(movement), values)
    }

    /// Whether the ratio at three probes moves as the claim says. If not, nothing is known.
    fn probe(&self, site: &mut Site, sign: i64) -> Evaluated<()> {
        if self.may_swing {
            return Err(NoValue::Unsettled(Unsettled::KeepsSwinging));
        }
        let slots = site.slots[..2].concat();
        if !site
            .evaluator
            .has_unremarkable_constants(&slots, &self.trend.variable)
        {
            return Err(NoValue::Unsettled(Unsettled::MayHideMass));
        }
        let mut heights = [f64::NEG_INFINITY; 3];
        for (height, depth) in heights.iter_mut().zip(self.depths()) {
            self.move_to(site, sign, depth)?;
            for entry in &site.slots[0] {
                *height = height.max(ratio(site, *entry, depth)?.log_modulus());
            }
        }
        site.evaluator.is_estimated = true;
        let [before, now] = [heights[1] - heights[0], heights[2] - heights[1]];
        let falls = heights[2] == f64::NEG_INFINITY || before.max(now) < -STEEP_FALL;
        let is_level = now.abs() < LEAST_CHANGE.max(LEVELLING_SHARE * before.abs());
        let agrees = match self.bound {
            Bound::BigO => falls || is_level,
            Bound::LittleO => falls && !is_level,
            Bound::Theta => is_level,
            Bound::Omega => is_level || before.min(now) > STEEP_FALL,
        };
        agrees
            .then_some(())
            .ok_or(NoValue::Unsettled(Unsettled::SlowRemainder))
    }
}

/// An entry of the remainder over the gauge, to a few digits or certainly negligible.
fn ratio(site: &mut Site, entry: Slot, depth: Bits) -> Evaluated<Ball> {
    for power in CANCELLED_POWERS {
        let bits = GUARD_BITS + power * depth;
        match [entry, site.slots[1][0]].map(|slot| site.evaluator.value(slot, bits)) {
            [Ok(remainder), Ok(gauge)] => {
                let ratio = remainder.div(&gauge, bits);
                let is_negligible = ratio.size() < -2 * depth - GUARD_BITS / 2;
                if ratio.is_finite() && (ratio.accuracy() > RATIO_BITS || is_negligible) {
                    return Ok(ratio);
                }
            }
            [Err(NoValue::Imprecise), _] | [_, Err(NoValue::Imprecise)] => {}
            [Err(why), _] | [_, Err(why)] => return Err(why),
        }
        if site.evaluator.has_truncated {
            break;
        }
    }
    Err(NoValue::Imprecise)
}
