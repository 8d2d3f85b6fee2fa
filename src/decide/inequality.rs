//! Inequalities. A counterexample may be anywhere, so there are many points, and a descent towards the tightest.

use std::cmp::Ordering;

use super::compare::{Comparison, bits_for, compare, shown, shown_limit};
use super::equality::witnessed;
use super::explore::{BASIC_STYLES, Fall, Finding, Plan, Site, explore};
use super::{Claim, Decision, Effort, Kind, has_process};
use crate::core::{Expr, Head};
use crate::notation::{Arrow, Relation};
use crate::numeric::{Budget, Fault, Style, Value, decimal};
use crate::rational::Rational;
use crate::symbolic::{Normaliser, Sign};

const SEARCHING_STYLES: [Style; 9] = [
    Style::Least,
    Style::Special,
    Style::Mixed,
    Style::Wide,
    Style::Simple(4),
    Style::Far(1),
    Style::Far(-1),
    Style::Far(0),
    Style::Vast,
];
const DESCENT_STEPS: i32 = 40;

pub(super) fn decide(
    claim: &Claim,
    relation: Relation,
    effort: Effort,
    budget: &Budget,
) -> Decision {
    let [left, right] = &claim.sides;
    let is_rising = matches!(relation, Relation::Less | Relation::LessOrEqual);
    let is_strict = !matches!(relation, Relation::LessOrEqual | Relation::GreaterOrEqual);
    if !effort.is_screen {
        let mut normaliser = Normaliser::new(&claim.setting, &claim.sides);
        let mut exceeds = |a: &Expr, b: &Expr| {
            normaliser.sign_of(&(a - b))
                >= if is_strict {
                    Sign::Positive
                } else {
                    Sign::NotNegative
                }
        };
        let is_proved = !is_rising && exceeds(left, right)
            || (is_rising || relation == Relation::Unequal) && exceeds(right, left);
        if is_proved && !normaliser.has_open_process {
            return witnessed(claim, effort, budget);
        }
    }
    let is_heavy = claim.sides.iter().any(has_process);
    let searching = SEARCHING_STYLES
        .into_iter()
        .cycle()
        .take(if is_heavy { 3 } else { 57 });
    let plan = Plan::new(
        BASIC_STYLES
            .into_iter()
            .chain([Style::Simple(0)])
            .chain(searching),
        effort,
    );
    let mut test = |site: &mut Site| {
        let ([left], [right]) = (site.slots[0].as_slice(), site.slots[1].as_slice()) else {
            return Finding::Skipped(Fault::Unsupported(
                "an inequality between matrices is not understood",
            ));
        };
        let (lower, upper) = if is_rising {
            (*left, *right)
        } else {
            (*right, *left)
        };
        if site.turn % 12 == 4 && !is_heavy {
            descend(site, lower, upper);
        }
        let (order, (left, right)) =
            match compare(&mut site.evaluator, *left, *right, bits_for(effort.digits)) {
                Comparison::Unknown(fault) => return Finding::Skipped(fault),
                Comparison::Same(_) if is_strict && site.evaluator.is_estimated => {
                    return Finding::Skipped(Fault::Unsettled(
                        "the sides are equal as far as can be computed",
                    ));
                }
                Comparison::Same(_) if !is_strict => return Finding::Holds(0),
                Comparison::Same(_) => (
                    Some(Ordering::Equal),
                    site.evaluator.value(*left, 128).map_or_else(
                        |_| Default::default(),
                        |value| (shown_limit(&Ok(value.clone())), shown_limit(&Ok(value))),
                    ),
                ),
                Comparison::Apart(..) if relation == Relation::Unequal => return Finding::Holds(0),
                Comparison::Apart(left, right)
                    if !left.imaginary().contains_zero() || !right.imaginary().contains_zero() =>
                {
                    return Finding::Skipped(Fault::Undefined);
                }
                Comparison::Apart(left, right) => {
                    (left.sub(&right, 1 << 14).sign(), shown(&left, &right))
                }
                Comparison::Diverging(sides) => {
                    let rank = |side: &Result<_, i8>| {
                        side.as_ref()
                            .map_or_else(|sign| (*sign != 0).then_some(*sign), |_| Some(0))
                    };
                    (
                        rank(&sides[0])
                            .zip(rank(&sides[1]))
                            .map(|(a, b)| a.cmp(&b))
                            .filter(|order| order.is_ne()),
                        (shown_limit(&sides[0]), shown_limit(&sides[1])),
                    )
                }
            };
        let reason = match order {
            None => return Finding::Skipped(Fault::Infinite(0)),
            Some(order)
                if order.is_ne()
                    && (order.is_lt() == is_rising || relation == Relation::Unequal) =>
            {
                return Finding::Holds(0);
            }
            Some(Ordering::Equal) => "the sides are equal",
            Some(Ordering::Less) => "the left side is the smaller",
            Some(Ordering::Greater) => "the left side is the larger",
        };
        Finding::Fails(Fall {
            reason: reason.to_owned(),
            left,
            right,
            diverges: false,
        })
    };
    let decision = explore(claim, &claim.sides, &plan, effort, budget, &mut test)
        .decision(effort, |tally| format!("true{}", tally.points()));
    if !decision.holds()
        || effort.is_screen
        || is_heavy
        || !claim.setting.shapes.is_empty()
        || left.is_constant() && right.is_constant()
    {
        return decision;
    }
    // Random points miss a failure at one root, or between two close ones.
    let sides = [Expr::leaf(Head::And), left.compare(relation, right)];
    let along_lines = Claim {
        kind: Kind::Arrow(Arrow::Implies),
        sides,
        setting: claim.setting.clone(),
    };
    let Decision::Fails(mut failure) = budget.share(300_000, |budget| {
        super::decide(&along_lines, effort, budget)
    }) else {
        return decision;
    };
    let [left, right] = claim.sides.each_ref().map(|side| {
        failure
            .witness
            .evaluate(claim, side, None, budget)
            .map_or_else(|_| String::new(), |value| decimal(&value[0], 6))
    });
    failure.reason = if left == right {
        "the sides are equal"
    } else {
        "the sides are in the other order"
    }
    .to_owned();
    (failure.counterexample.left, failure.counterexample.right) = (left, right);
    Decision::Fails(failure)
}

/// Moves one variable at a time, keeping the moves that narrow the margin between the sides.
fn descend(site: &mut Site, lower: usize, upper: usize) {
    let free: Vec<usize> = (0..site.inputs.len())
        .filter(|input| site.sampler.is_free(*input) && !site.sampler.is_whole(*input))
        .collect();
    let margin = |site: &mut Site| {
        let [lower, upper] = [lower, upper].map(|slot| {
            site.evaluator
                .value(slot, 64)
                .map_or(f64::NAN, |value| value.to_f64())
        });
        (upper - lower) / (upper.abs() + lower.abs() + 1.0)
    };
    let (mut best, mut reach) = (margin(site), 1.0);
    for _ in 0..DESCENT_STEPS {
        let Some(input) = site.random.choice(&free).copied().filter(|_| best > 0.0) else {
            break;
        };
        let before = site.evaluator.inputs()[input].clone();
        let moved =
            before.to_f64() + reach * (site.random.f64() - 0.5) * (before.to_f64().abs() + 1.0);
        site.evaluator.set(
            input,
            Value::Exact(Rational::new(
                (moved.clamp(-1e6, 1e6) * 65_536.0) as i64,
                65_536,
            )),
        );
        let narrower = margin(site);
        if narrower < best && site.sampler.admits(&mut site.evaluator) == Ok(true) {
            (best, reach) = (narrower, reach * 1.5);
        } else {
            site.evaluator.set(input, before);
            reach *= 0.8;
        }
    }
    site.evaluator.forget();
}
