//! Inequalities. A counterexample may be anywhere, so there are many points, and a descent towards the tightest.

use std::cmp::Ordering;

use super::compare::{Comparison, bits_for, compare_exactly, side_value};
use super::equality::witnessed;
use super::explore::{BASIC_STYLES, Finding, Plan, Site, explore};
use super::{Decision, Effort, SideValue, has_process};
use crate::core::{
    Agreement, Arrow, Claim, Comparator, Expr, FailureKind, Goal, Head, NoValue, Unsettled,
    Unsupported,
};
use crate::numeric::{Budget, Style, Value};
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
    relation: Comparator,
    effort: Effort,
    budget: &Budget,
) -> Decision {
    let [left, right] = &claim.sides;
    let is_rising = matches!(relation, Comparator::Less | Comparator::LessOrEqual);
    let is_strict = !matches!(
        relation,
        Comparator::LessOrEqual | Comparator::GreaterOrEqual
    );
    if !effort.is_screen {
        let mut normaliser = Normaliser::new(&claim.premises, &claim.sides);
        let mut exceeds = |a: &Expr, b: &Expr| {
            normaliser.sign_of(&(a - b))
                >= if is_strict {
                    Sign::Positive
                } else {
                    Sign::NotNegative
                }
        };
        let is_proved = !is_rising && exceeds(left, right)
            || (is_rising || relation == Comparator::Unequal) && exceeds(right, left);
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
            return Finding::Skipped(NoValue::Unsupported(Unsupported::MatrixInequality));
        };
        let (lower, upper) = if is_rising {
            (*left, *right)
        } else {
            (*right, *left)
        };
        if site.turn % 12 == 4 && !is_heavy {
            descend(site, lower, upper);
        }
        let (order, values) =
            match compare_exactly(&mut site.evaluator, *left, *right, bits_for(effort.digits)) {
                Comparison::Unknown(fault) => return Finding::Skipped(fault),
                Comparison::Same(_) if is_strict => {
                    return Finding::Skipped(NoValue::Unsettled(Unsettled::Tie));
                }
                Comparison::Same(_) => return Finding::Holds(0),
                Comparison::Tie if !is_strict => return Finding::Holds(0),
                Comparison::Tie => (
                    Some(Ordering::Equal),
                    [*left, *left].map(|slot| {
                        site.evaluator
                            .value(slot, 128)
                            .map_or(SideValue::Unknown, SideValue::Number)
                    }),
                ),
                Comparison::Apart(..) if relation == Comparator::Unequal => {
                    return Finding::Holds(0);
                }
                Comparison::Apart(left, right)
                    if !left.imaginary().contains_zero() || !right.imaginary().contains_zero() =>
                {
                    return Finding::Skipped(NoValue::Undefined);
                }
                Comparison::Apart(left, right) => (
                    left.sub(&right, 1 << 14).sign(),
                    [left, right].map(SideValue::Number),
                ),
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
                        sides.map(side_value),
                    )
                }
            };
        let kind = match order {
            None => return Finding::Skipped(NoValue::Infinite(0)),
            Some(order)
                if order.is_ne()
                    && (order.is_lt() == is_rising || relation == Comparator::Unequal) =>
            {
                return Finding::Holds(0);
            }
            Some(Ordering::Equal) => FailureKind::Equal,
            Some(Ordering::Less) => FailureKind::LeftSmaller,
            Some(Ordering::Greater) => FailureKind::LeftLarger,
        };
        Finding::Fails(kind, values)
    };
    let decision = explore(claim, &claim.sides, &plan, effort, budget, &mut test)
        .decision(effort, |tally| Agreement::Ordered(tally.points()));
    if !decision.holds()
        || effort.is_screen
        || is_heavy
        || claim.premises.has_matrices()
        || left.is_constant() && right.is_constant()
    {
        return decision;
    }
    // Random points miss a failure at one root, or between two close ones.
    let sides = [Expr::leaf(Head::And), left.compare(relation, right)];
    let along_lines = Claim {
        goal: Goal::Arrow(Arrow::Implies),
        sides,
        premises: claim.premises.clone(),
    };
    let Decision::Fails(mut failure) = budget.share(300_000, |budget| {
        super::decide(&along_lines, effort, budget)
    }) else {
        return decision;
    };
    failure.values = claim.sides.each_ref().map(|side| {
        let value = failure.example.evaluate(claim, side, None, budget);
        value.map_or(SideValue::Unknown, |mut entries| {
            SideValue::Number(entries.swap_remove(0))
        })
    });
    failure.kind = match &failure.values {
        [SideValue::Number(left), SideValue::Number(right)]
            if left.sub(right, 128).contains_zero() =>
        {
            FailureKind::Equal
        }
        _ if is_rising => FailureKind::LeftLarger,
        _ => FailureKind::LeftSmaller,
    };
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
