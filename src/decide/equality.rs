//! Equalities: exact, up to a constant, and to the digits shown.

use std::cmp::Ordering;

use super::compare::{Comparison, bits_for, compare, digits_in, side_value};
use super::explore::{BASIC_STYLES, Finding, Plan, Site, explore};
use super::{Decision, Effort, SideValue, has_process, is_arbitrary};
use crate::core::{
    Agreement, Builtin, Claim, Expr, FailureKind, Goal, Hand, Head, NoValue, Sort, Unsettled,
    Unsupported, Work,
};
use crate::flint::{Ball, Bits};
use crate::numeric::{Budget, Style};
use crate::symbolic::Normaliser;

/// Further points for a claim that may fail on part of its domain alone.
const SEARCHING_STYLES: [Style; 10] = [
    Style::Least,
    Style::Simple(0),
    Style::Special,
    Style::Wide,
    Style::Mixed,
    Style::Far(1),
    Style::Far(-1),
    Style::Wide,
    Style::Special,
    Style::Far(0),
];

pub(super) fn decide(claim: &Claim, effort: Effort, budget: &Budget) -> Decision {
    let prove = || {
        let mut normaliser = Normaliser::new(&claim.premises, &claim.sides);
        let is_zero = normaliser.is_zero(&(&claim.sides[0] - &claim.sides[1]));
        budget.spend(normaliser.work(), Work::Algebra).ok()?;
        // Splitting an integral that might diverge proves nothing; equal integrands on the two sides do.
        let is_lone = |side: &Expr| {
            side.find(Expr::is_infinite_process).len() == 1
                && side.factors().iter().any(Expr::is_infinite_process)
        };
        is_zero.then(|| {
            !normaliser.has_open_process
                || claim.sides.iter().all(is_lone)
                || claim.sides[0] == claim.sides[1]
        })
    };
    let mut proof = (!effort.is_screen).then(prove).flatten();
    if proof == Some(true) {
        return witnessed(claim, effort, budget);
    }
    let wanted = if effort.is_screen {
        40
    } else {
        bits_for(effort.digits).max(longest_number(claim) + 40)
    };
    let is_modelled = claim.sides.iter().any(is_arbitrary);
    let tally = explore(
        claim,
        &claim.sides,
        &plan(claim, effort),
        effort,
        budget,
        &mut |site| test(claim, site, wanted, is_modelled),
    );
    let is_unreachable = is_modelled
        || claim.premises.processes_exist
        || matches!(tally.fault, Some(NoValue::Unsupported(_)));
    let decision = tally.decision(effort, |tally| {
        match claim
            .sides
            .iter()
            .any(|side| side.infinite_sign().is_some())
        {
            true => Agreement::BothInfinite(tally.points()),
            false => Agreement::Digits {
                digits: digits_in(tally.least_bits.unwrap_or(0)),
                points: tally.points(),
            },
        }
    });
    if let Decision::Undecided(_) = decision {
        proof = proof.or_else(|| effort.is_screen.then(prove).flatten());
        if proof.is_some() && (is_unreachable || effort.is_screen) {
            return Decision::Agrees(Agreement::ByLinearity);
        }
    }
    decision
}

/// The bits of the longest number written, since a slip may hide in its last digit.
fn longest_number(claim: &Claim) -> Bits {
    let numbers = claim
        .sides
        .iter()
        .flat_map(|side| side.find(|part| part.as_number().is_some()));
    numbers
        .filter_map(|number| Some(number.as_number()?.bits()))
        .max()
        .map_or(0, |bits| bits.min(4096) as Bits)
}

/// A proof counts only if there is a point at which the assumptions hold and both sides are defined.
pub(super) fn witnessed(claim: &Claim, effort: Effort, budget: &Budget) -> Decision {
    let mut stand_in = |part: &Expr| {
        (part.is_infinite_process() && !claim.premises.has_matrices()).then(|| {
            Expr::leaf(Head::Pi).then(Builtin::Ln)
                + Expr::number((part.fingerprint() as u8 as i64).into())
        })
    };
    let sides = claim.sides.clone().map(|side| side.rewrite(&mut stand_in));
    let plan = Plan {
        styles: vec![Style::Rising],
        spares: 40,
        tolerance: 24,
    };
    let mut is_defined = |site: &mut Site| {
        let faults = site
            .slots
            .iter()
            .filter_map(|entries| site.evaluator.truth(entries[0], 64).err());
        faults
            .into_iter()
            .find(|fault| !matches!(fault, NoValue::Infinite(_)))
            .map_or(Finding::Holds(0), Finding::Skipped)
    };
    let tally = budget.share(60_000, |budget| {
        explore(claim, &sides, &plan, effort, budget, &mut is_defined)
    });
    match tally.fault {
        Some(fault @ (NoValue::Undefined | NoValue::Unsettled(Unsettled::NoAdmissiblePoint)))
            if tally.held == 0 =>
        {
            Decision::Undecided(fault)
        }
        _ => Decision::Proved,
    }
}

/// An analytic identity that holds at a few random points holds everywhere near them. Branches and kinks need more.
pub(super) fn plan(claim: &Claim, effort: Effort) -> Plan {
    let may_branch = |part: &Expr| part.may_branch(claim.premises.is_complex);
    let is_whole = claim
        .premises
        .symbols
        .iter()
        .any(|symbol| symbol.sort() == Sort::Integer);
    let is_heavy = claim.sides.iter().any(has_process) || claim.premises.has_matrices();
    let further = match (
        claim.sides.iter().any(|side| side.any(may_branch)),
        is_heavy,
    ) {
        (true, false) => 42,
        (_, true) if !claim.premises.has_matrices() && is_whole => 3,
        (false, false) if is_whole => 5,
        _ => 0,
    };
    Plan::new(
        BASIC_STYLES
            .into_iter()
            .chain(SEARCHING_STYLES.into_iter().cycle().take(further)),
        effort,
    )
}

/// The pairs of entries to compare. A plain zero stands against every entry.
pub(super) fn entry_pairs(site: &Site) -> Option<Vec<(usize, usize)>> {
    let (left, right) = (&site.slots[0], &site.slots[1]);
    let count = left.len().max(right.len());
    (left.len() == right.len() || left.len().min(right.len()) == 1).then(|| {
        (0..count)
            .map(|place| (left[place % left.len()], right[place % right.len()]))
            .collect()
    })
}

fn test(claim: &Claim, site: &mut Site, wanted: Bits, is_modelled: bool) -> Finding {
    let Some(pairs) = entry_pairs(site) else {
        return Finding::Skipped(NoValue::Unsupported(Unsupported::DifferentShapes));
    };
    // With one point only, more digits are affordable.
    let wanted_here = if site.inputs.is_empty()
        && claim.premises.counts.is_empty()
        && !claim.sides.iter().any(has_process)
    {
        wanted.max(900)
    } else {
        wanted
    };
    let mut least = wanted;
    for (place, (left, right)) in pairs.iter().enumerate() {
        match compare(&mut site.evaluator, *left, *right, wanted_here) {
            Comparison::Tie => {}
            Comparison::Same(bits) => least = least.min(bits),
            Comparison::Unknown(fault) => return Finding::Skipped(fault),
            Comparison::Apart(left, right) => {
                let kind = match claim.goal {
                    Goal::Invariant(quantity) => FailureKind::NotConstant(quantity),
                    _ if pairs.len() > 1 => FailureKind::EntryDiffers {
                        position: place + 1,
                        entries: pairs.len(),
                    },
                    _ => FailureKind::Differ,
                };
                return Finding::Fails(kind, [left, right].map(SideValue::Number));
            }
            Comparison::Diverging(sides) => {
                let is_literal = claim
                    .sides
                    .iter()
                    .any(|side| side.infinite_sign().is_some());
                let kind = match &sides {
                    _ if is_modelled => {
                        return Finding::Skipped(NoValue::Unsettled(Unsettled::ArbitraryProcess));
                    }
                    [Err(left), Err(right)] if left == right && is_literal => continue,
                    [Err(_), Err(_)] if !is_literal => {
                        return Finding::Skipped(NoValue::Infinite(0));
                    }
                    [Err(_), _] if claim.sides[0].infinite_sign().is_none() => {
                        FailureKind::Diverges(Hand::Left)
                    }
                    [_, Err(_)] if claim.sides[1].infinite_sign().is_none() => {
                        FailureKind::Diverges(Hand::Right)
                    }
                    _ => FailureKind::Differ,
                };
                return Finding::Fails(kind, sides.map(side_value));
            }
        }
    }
    Finding::Holds(least)
}

/// Claims that hold to the digits that are written.
pub(super) fn decide_roughly(claim: &Claim, effort: Effort, budget: &Budget) -> Decision {
    let place = if let Goal::Rounded(place) = &claim.goal {
        Some(place)
    } else {
        None
    };
    let bits = 256 + place.map_or(0, |place| place.bits() as Bits);
    let mut test = |site: &mut Site| {
        for (left, right) in entry_pairs(site).unwrap_or_default() {
            let (value, written) = match [left, right].map(|slot| site.evaluator.value(slot, bits))
            {
                [Ok(value), Ok(written)] => (value, written),
                [Err(fault), _] | [_, Err(fault)] => return Finding::Skipped(fault),
            };
            let excess = value.sub(&written, bits);
            let outward = if written.sign() == Some(Ordering::Less)
                || written.is_zero() && value.sign() == Some(Ordering::Less)
            {
                excess.neg()
            } else {
                excess.clone()
            };
            let is_right = match place.map(|place| Ball::rational(place, bits)) {
                None => excess.contains_zero(),
                Some(place) if excess.error_size() > place.size() - 4 => {
                    return Finding::Skipped(NoValue::Unsettled(Unsettled::TooManyDigitsShown));
                }
                Some(place) => {
                    let (too_low, room) = (
                        outward.add(&place.shifted(-1), bits),
                        place.sub(&outward, bits),
                    );
                    too_low.sign() != Some(Ordering::Less)
                        && room.sign() == Some(Ordering::Greater)
                        && excess.imaginary().contains_zero()
                }
            };
            if !is_right {
                return Finding::Fails(
                    FailureKind::DigitsDiffer,
                    [value.middle(), written.middle()].map(SideValue::Number),
                );
            }
        }
        Finding::Holds(0)
    };
    let plan = Plan {
        tolerance: 90,
        ..Plan::new(BASIC_STYLES, effort)
    };
    explore(claim, &claim.sides, &plan, effort, budget, &mut test)
        .decision(effort, |_| Agreement::DigitsShown)
}
