//! Arrows between equations and inequalities: the solutions are compared where both are defined.
//!
//! Random points miss the solutions of an equation, so each variable in turn is run along a line, and the two
//! conditions are compared at the roots found and between them. A system is assumed instead, and its consequence tested.

use super::explore::{BASIC_STYLES, Finding, Plan, Site, explore};
use super::{Decision, Effort, SideValue};
use crate::core::{
    Agreement, Arrow, Claim, Comparator, Expr, FailureKind, Head, NoValue, Unsettled,
};
use crate::flint::{Ball, Bits};
use crate::numeric::{Budget, Evaluated, Slot, Style, Value, zeros};
use crate::rational::Rational;
use crate::symbolic::{Normaliser, Sign};

const NO_SOLUTION: NoValue = NoValue::Unsettled(Unsettled::NoSolution);
/// The most variables that are run along a line at one point, and roots of one equation on one line.
const MOST_LINES: usize = 3;
const MOST_ROOTS: usize = 12;

pub(super) fn decide(claim: &Claim, arrow: Arrow, effort: Effort, budget: &Budget) -> Decision {
    if is_rescaling(claim) {
        return super::equality::witnessed(claim, effort, budget);
    }
    let atoms: Vec<Expr> = claim
        .sides
        .iter()
        .flat_map(|side| side.find(|part| matches!(part.head(), Head::Compare(_))))
        .collect();
    let is_system = |side: &Expr| {
        *side.head() == Head::And
            && side
                .args()
                .iter()
                .filter(|part| *part.head() == Head::Compare(Comparator::Equal))
                .count()
                > 1
    };
    if claim.sides.iter().any(is_system) || claim.premises.has_matrices() {
        return by_assuming(claim, arrow, effort, budget);
    }
    let exprs: Vec<Expr> = claim
        .sides
        .iter()
        .cloned()
        .chain(atoms.iter().map(|atom| &atom.args()[0] - &atom.args()[1]))
        .collect();
    let mut plan = Plan::new(BASIC_STYLES, effort);
    plan.spares = 4;
    let mut test = |site: &mut Site| {
        along_lines(site, arrow, effort.is_screen).unwrap_or_else(Finding::Skipped)
    };
    let tally = explore(claim, &exprs, &plan, effort, budget, &mut test);
    tally.decision(effort, |_| Agreement::Solutions(arrow))
}

/// Whether one relation is the other times a factor that is never zero, and positive for an inequality.
fn is_rescaling(claim: &Claim) -> bool {
    let excess = |side: &Expr| match side.parts() {
        (Head::Compare(Comparator::Less), [a, b]) => Some((Comparator::Greater, b - a)),
        (Head::Compare(Comparator::LessOrEqual), [a, b]) => {
            Some((Comparator::GreaterOrEqual, b - a))
        }
        (Head::Compare(relation), [a, b]) => Some((*relation, a - b)),
        _ => None,
    };
    let (Some((relation, before)), Some((other, after))) =
        (excess(&claim.sides[0]), excess(&claim.sides[1]))
    else {
        return false;
    };
    let mut normaliser = Normaliser::new(&claim.premises, &[before.clone(), after.clone()]);
    let signs: &[i64] = if matches!(relation, Comparator::Equal | Comparator::Unequal) {
        &[1, -1]
    } else {
        &[1]
    };
    let is_multiple = |sign: &i64| {
        let after = Expr::integer(*sign) * &after;
        if claim.premises.has_matrices() {
            return normaliser.is_zero(&(&before - after));
        }
        normaliser.quotient(&before, &after).is_some_and(|ratio| {
            [ratio.powi(-1), ratio]
                .iter()
                .all(|factor| normaliser.sign_of(factor) == Sign::Positive)
        })
    };
    relation == other && signs.iter().any(is_multiple) && !normaliser.has_open_process
}

/// What it means that the conditions have these truth values, if the arrow forbids it.
fn offence(arrow: Arrow, before: bool, after: bool) -> Option<Finding> {
    let kind = match (arrow, before, after) {
        (Arrow::Equivalent | Arrow::Implies, true, false) => FailureKind::SolutionLost,
        (Arrow::Equivalent | Arrow::Follows, false, true) => FailureKind::SolutionGained,
        _ => return None,
    };
    Some(Finding::Fails(kind, [before, after].map(SideValue::Truth)))
}

fn along_lines(site: &mut Site, arrow: Arrow, is_screen: bool) -> Evaluated<Finding> {
    let mut solutions = 0;
    let mut judge = |site: &mut Site| -> Evaluated<Option<Finding>> {
        let truths = site
            .sampler
            .admits(&mut site.evaluator)
            .and_then(|is_admitted| match is_admitted {
                true => Ok((
                    site.evaluator.truth(site.slots[0][0], 128)?,
                    site.evaluator.truth(site.slots[1][0], 128)?,
                )),
                false => Err(NoValue::Undefined),
            });
        match truths {
            Ok((before, after)) => {
                solutions += usize::from(before || after);
                Ok(offence(arrow, before, after))
            }
            Err(fault @ (NoValue::Exhausted(_) | NoValue::Unsupported(_))) => Err(fault),
            Err(_) => Ok(None),
        }
    };
    let free: Vec<usize> = (0..site.inputs.len())
        .filter(|input| site.sampler.is_free(*input))
        .collect();
    for line in 0..free.len().min(if is_screen { 2 } else { MOST_LINES }) {
        let input = free[(line + site.turn * MOST_LINES) % free.len()];
        let start = site.evaluator.inputs()[input].clone();
        let mut candidates = Vec::new();
        if !site.sampler.is_whole(input) {
            for residual in &site.slots[2..] {
                candidates.extend(roots(site, input, residual[0])?);
            }
        }
        let mut places: Vec<f64> = candidates.iter().map(Value::to_f64).collect();
        places.sort_by(f64::total_cmp);
        let beside = places
            .windows(2)
            .map(|pair| pair[0].midpoint(pair[1]))
            .chain(
                places
                    .iter()
                    .flat_map(|place| [place.floor() - 1.0, place.ceil() + 1.0]),
            );
        let beside = beside.map(|place| {
            Value::Exact(Rational::new(
                (place.clamp(-1e9, 1e9) * 1024.0) as i64,
                1024,
            ))
        });
        let reach = if site.sampler.is_whole(input) { 60 } else { 4 };
        let whole =
            (0..reach).map(|step: i64| Value::Exact(((step + 1) / 2 * (step % 2 * 2 - 1)).into()));
        for candidate in candidates
            .iter()
            .cloned()
            .chain(whole)
            .chain(beside.collect::<Vec<_>>())
        {
            site.evaluator.set(input, candidate);
            if let Some(failure) = judge(site)? {
                return Ok(failure);
            }
        }
        site.evaluator.set(input, start);
    }
    judge(site)?
        .or((solutions > 0).then_some(Finding::Holds(0)))
        .ok_or(NO_SOLUTION)
}

/// The zeros of a residual along one input, with those at which it only touches zero.
fn roots(site: &mut Site, input: usize, residual: Slot) -> Evaluated<Vec<Value>> {
    let outward = (0..52).map(|step| {
        if step < 40 {
            0.021 * 1.19_f64.powi(step)
        } else {
            20.0 * 2.3_f64.powi(step - 39)
        }
    });
    let grid: Vec<f64> = outward
        .clone()
        .rev()
        .map(|point| -point)
        .chain([-1e-9, 1.1e-9])
        .chain(outward)
        .collect();
    let mut at = |point: &Ball, bits: Bits| {
        site.evaluator.set(input, Value::Near(point.clone()));
        site.evaluator.value(residual, bits)
    };
    zeros(&mut at, &grid, true, MOST_ROOTS)
}

fn by_assuming(claim: &Claim, arrow: Arrow, effort: Effort, budget: &Budget) -> Decision {
    let directions: &[usize] = match arrow {
        Arrow::Equivalent => &[0, 1],
        Arrow::Implies => &[0],
        Arrow::Follows => &[1],
    };
    let mut decision = Decision::Proved;
    for assumed in directions {
        let mut narrowed = claim.clone();
        narrowed
            .premises
            .conditions
            .push(claim.sides[*assumed].clone());
        let mut test = |site: &mut Site| match site.evaluator.truth(site.slots[0][0], 256) {
            Ok(holds) => offence(arrow, holds || *assumed == 0, holds || *assumed == 1)
                .unwrap_or(Finding::Holds(0)),
            Err(fault) => Finding::Skipped(fault),
        };
        let mut plan = Plan::new(
            [Style::Mixed, Style::Positive, Style::Negative, Style::Mixed],
            effort,
        );
        plan.spares = 2;
        let tally = explore(
            &narrowed,
            &[claim.sides[1 - assumed].clone()],
            &plan,
            effort,
            budget,
            &mut test,
        );
        decision = tally.decision(effort, |_| Agreement::AtSolutions);
        if !decision.holds() {
            break;
        }
    }
    decision
}
