//! `O`, `o`, `Θ` and `Ω`: how the ratio of a remainder to its bound moves on the way to the limit.

use super::explore::{BASIC_STYLES, Finding, Plan, Site, explore};
use super::{Decision, Effort, SideValue};
use crate::core::{
    Agreement, Approach, Bound, Claim, Expr, FailureKind, Head, Movement, NoValue, Trend, Unsettled,
};
use crate::flint::{Ball, Bits};
use crate::numeric::{Budget, Evaluated, Value};
use crate::rational::Rational;
use crate::theory::normaliser;

/// The distances from the limit, as powers of two. A logarithm doubles from each to the next.
const SCALES: [Bits; 3] = [40, 80, 160];
/// The same where a sum runs up to the variable.
const SHORT_SCALES: [Bits; 3] = [5, 7, 9];

pub(super) fn decide(
    claim: &Claim,
    trend: &Trend,
    bound: Bound,
    effort: Effort,
    budget: &Budget,
) -> Decision {
    let has_loop = |expr: &Expr| {
        expr.any(|part| {
            matches!(part.head(), Head::Sum(_) | Head::Product(_))
                && part.args()[1..]
                    .iter()
                    .any(|end| end.depends_on(&trend.variable))
        })
    };
    let closed = |side: &Expr| {
        has_loop(side)
            .then(|| normaliser(&claim.premises, &[]).expanded(side))
            .flatten()
            .filter(|closed| !has_loop(closed))
    };
    let [remainder, order] = claim
        .sides
        .clone()
        .map(|side| closed(&side).unwrap_or(side));
    let is_short = has_loop(&remainder) || has_loop(&order);
    let target = if trend.target.infinite_sign().is_some() {
        Expr::integer(0)
    } else {
        trend.target.clone()
    };
    let exprs = [remainder, order, Expr::symbol(&trend.variable), target];
    let mut test = |site: &mut Site| {
        let signs: &[i64] = match (trend.target.infinite_sign(), trend.approach) {
            (Some(-1), _) | (None, Approach::FromBelow) => &[-1],
            (Some(_), _) | (None, Approach::FromAbove) => &[1],
            _ => &[1, -1],
        };
        let findings = signs.iter().map(|sign| {
            follow(site, trend, *sign, bound, is_short).unwrap_or_else(Finding::Skipped)
        });
        let mut outcome = Finding::Skipped(NoValue::Undefined);
        for finding in findings {
            match finding {
                Finding::Fails(..) => return finding,
                Finding::Skipped(NoValue::Undefined) => {}
                _ => outcome = finding,
            }
        }
        outcome
    };
    let mut plan = Plan::new(BASIC_STYLES, effort);
    plan.spares = 3;
    explore(claim, &exprs, &plan, effort, budget, &mut test)
        .decision(effort, |_| Agreement::Remainder)
}

fn follow(
    site: &mut Site,
    trend: &Trend,
    sign: i64,
    bound: Bound,
    is_short: bool,
) -> Evaluated<Finding> {
    let input = site
        .inputs
        .iter()
        .position(|name| *name == trend.variable)
        .ok_or(NoValue::Undefined)?;
    let mut ratios: Vec<Ball> = Vec::new();
    for scale in if is_short { SHORT_SCALES } else { SCALES } {
        let power = |exponent: Bits| {
            &Rational::from(2).power(exponent).unwrap_or(Rational::ONE) * &sign.into()
        };
        let point = match trend.target.infinite_sign() {
            Some(_) => Value::Exact(power(scale)),
            None if trend.target.is_zero() => Value::Exact(power(-scale)),
            None => Value::Near(
                site.evaluator
                    .value(site.slots[3][0], 4096)?
                    .add(&Ball::rational(&power(-scale), 64), 4096),
            ),
        };
        site.evaluator.set(input, point);
        if !site.sampler.admits(&mut site.evaluator)? {
            return Err(NoValue::Undefined);
        }
        ratios.push(ratio(site, scale)?);
    }
    let height = |ratio: &Ball| {
        if ratio.contains_zero() {
            f64::NEG_INFINITY
        } else {
            ratio.size() as f64 + ratio.abs(64).shifted(-ratio.size()).to_f64().log2()
        }
    };
    let rises = [
        height(&ratios[1]) - height(&ratios[0]),
        height(&ratios[2]) - height(&ratios[1]),
    ];
    let vanishes = ratios[2].contains_zero();
    let (level, steep) = if is_short { (0.12, 0.9) } else { (0.1, 0.7) };
    let (grows, falls) = (
        ratios[2].size() >= 1 << 59 || rises.iter().all(|rise| *rise > steep),
        vanishes || ratios[2].size() <= -(1 << 59) || rises.iter().all(|rise| *rise < -steep),
    );
    let is_level = !grows
        && !falls
        && (rises[1].abs() < level || is_short && rises[1].abs() < 0.45 * rises[0].abs());
    let (holds, fails) = match bound {
        Bound::BigO => (is_level || falls || rises[1] < 0.0, grows),
        Bound::LittleO => (falls, grows || is_level && rises[0].abs() < level),
        Bound::Theta => (is_level, grows || falls),
        Bound::Omega => (is_level || rises[1] > 0.0, falls),
    };
    if fails {
        let movement = if grows {
            Movement::Grows
        } else if falls {
            Movement::Vanishes
        } else {
            Movement::Stays
        };
        if trend.target.is_zero() || trend.target.infinite_sign().is_some() {
            let shown = if trend.target.is_zero() {
                Rational::new(sign, 1000)
            } else {
                (sign * if is_short { 100 } else { 1000 }).into()
            };
            site.evaluator.set(input, Value::Exact(shown));
        }
        let values = [0, 1].map(|side| {
            site.evaluator
                .value(site.slots[side][0], 512)
                .map_or(SideValue::Unknown, SideValue::Number)
        });
        return Ok(Finding::Fails(FailureKind::Remainder(movement), values));
    }
    // A ratio that wanders, as a sine does, stays of moderate size.
    let wanders =
        bound == Bound::BigO && !is_short && rises[0] * rises[1] < 0.0 && height(&ratios[2]) < 12.0;
    if holds || wanders {
        Ok(Finding::Holds(0))
    } else {
        Err(NoValue::Unsettled(Unsettled::SlowRemainder))
    }
}

/// The largest entry of the remainder over the bound, to a few digits or certainly negligible.
fn ratio(site: &mut Site, scale: Bits) -> Evaluated<Ball> {
    let mut largest = Ball::zero();
    for entry in &site.slots[0] {
        let mut bits = 128 + 4 * scale;
        let ratio = loop {
            let ratio = site.evaluator.value(*entry, bits).and_then(|remainder| {
                Ok(remainder.div(&site.evaluator.value(site.slots[1][0], bits)?, bits))
            });
            match ratio {
                Ok(ratio)
                    if ratio.is_finite()
                        && (ratio.accuracy() > 12 || ratio.size() < -2 * scale - 64) =>
                {
                    break ratio;
                }
                Ok(_) | Err(NoValue::Imprecise)
                    if bits < 32 * scale && !site.evaluator.is_estimated =>
                {
                    bits *= 2
                }
                Ok(_) => return Err(NoValue::Imprecise),
                Err(fault) => return Err(fault),
            }
        };
        largest = if ratio.size() > largest.size() {
            ratio
        } else {
            largest
        };
    }
    Ok(largest)
}
