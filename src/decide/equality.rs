//! Equalities: exact, up to a constant, and to the digits shown.

use std::cmp::Ordering;

use super::compare::{Comparison, bits_for, compare, digits_in, shown, shown_limit};
use super::explore::{BASIC_STYLES, Fall, Finding, Plan, Site, explore};
use super::{Claim, Decision, Effort, Kind, has_process, is_arbitrary};
use crate::core::{Builtin, Expr, Head};
use crate::flint::{Ball, Bits};
use crate::numeric::{Budget, Fault, Style};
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
        let mut normaliser = Normaliser::new(&claim.setting, &claim.sides);
        let is_zero = normaliser.is_zero(&(&claim.sides[0] - &claim.sides[1]));
        budget.spend(normaliser.work(), "algebra").ok()?;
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
    let is_unreachable =
        is_modelled || claim.setting.is_note || matches!(tally.fault, Some(Fault::Unsupported(_)));
    let decision = tally.decision(effort, |tally| {
        match claim
            .sides
            .iter()
            .any(|side| side.infinite_sign().is_some())
        {
            true => format!("both sides are infinite{}", tally.points()),
            false => format!(
                "equal to {} digits{}",
                digits_in(tally.least_bits.unwrap_or(0)),
                tally.points()
            ),
        }
    });
    if let Decision::Undecided(_) = decision {
        proof = proof.or_else(|| effort.is_screen.then(prove).flatten());
        if proof.is_some() && (is_unreachable || effort.is_screen) {
            return Decision::Agrees(
                "equal by linearity, provided that each integral, series and limit exists"
                    .to_owned(),
            );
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
        (part.is_infinite_process() && claim.setting.shapes.is_empty()).then(|| {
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
            .find(|fault| !matches!(fault, Fault::Infinite(_)))
            .map_or(Finding::Holds(0), Finding::Skipped)
    };
    let tally = budget.share(60_000, |budget| {
        explore(claim, &sides, &plan, effort, budget, &mut is_defined)
    });
    match tally.fault {
        Some(
            fault @ (Fault::Undefined
            | Fault::Unsettled("no values were found that satisfy the assumptions")),
        ) if tally.held == 0 => Decision::Undecided(super::explore::explain(fault)),
        _ => Decision::Proved,
    }
}

/// An analytic identity that holds at a few random points holds everywhere near them. Branches and kinks need more.
pub(super) fn plan(claim: &Claim, effort: Effort) -> Plan {
    let may_branch = |part: &Expr| match part.parts() {
        _ if part.is_constant() => false,
        (
            Head::Call(
                Builtin::Abs | Builtin::Max | Builtin::Asin | Builtin::Atan | Builtin::Binomial,
            ),
            _,
        ) => true,
        (Head::Call(Builtin::Ln), _) => claim.setting.is_complex,
        (Head::Pow, [base, exponent]) => {
            !base.is_constant() && exponent.as_integer().is_none() || base.is_zero()
        }
        _ => part.is_piecewise(),
    };
    let is_whole = claim
        .setting
        .sorts
        .values()
        .any(|sort| *sort == crate::elaborate::Sort::Integer);
    let is_heavy = claim.sides.iter().any(has_process) || !claim.setting.shapes.is_empty();
    let further = match (
        claim.sides.iter().any(|side| side.any(may_branch)),
        is_heavy,
    ) {
        (true, false) => 42,
        (_, true) if claim.setting.shapes.is_empty() && is_whole => 3,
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
        return Finding::Skipped(Fault::Unsupported("the sides have different shapes"));
    };
    // With one point only, more digits are affordable.
    let wanted_here = if site.inputs.is_empty()
        && claim.setting.counts.is_empty()
        && !claim.sides.iter().any(has_process)
    {
        wanted.max(900)
    } else {
        wanted
    };
    let mut least = wanted;
    for (place, (left, right)) in pairs.iter().enumerate() {
        match compare(&mut site.evaluator, *left, *right, wanted_here) {
            Comparison::Same(bits) => least = least.min(bits),
            Comparison::Unknown(fault) => return Finding::Skipped(fault),
            Comparison::Apart(left, right) => {
                let mut reason = match claim.kind {
                    Kind::Invariant(quantity) => {
                        format!(
                            "the {quantity} of the sides is not constant: it takes these two values"
                        )
                    }
                    _ if pairs.len() > 1 => {
                        format!(
                            "the sides differ in entry {} of {}, counted by rows",
                            place + 1,
                            pairs.len()
                        )
                    }
                    _ => "the sides differ".to_owned(),
                };
                if site.evaluator.is_estimated {
                    reason += " by far more than the estimated error";
                }
                let (left, right) = shown(&left, &right);
                return Finding::Fails(Fall {
                    reason,
                    left,
                    right,
                    diverges: false,
                });
            }
            Comparison::Diverging(sides) => {
                let is_literal = claim
                    .sides
                    .iter()
                    .any(|side| side.infinite_sign().is_some());
                let reason = match &sides {
                    _ if is_modelled => {
                        return Finding::Skipped(Fault::Unsettled(
                            "an integral or limit of an arbitrary function need not exist",
                        ));
                    }
                    [Err(left), Err(right)] if left == right && is_literal => continue,
                    [Err(_), Err(_)] if !is_literal => return Finding::Skipped(Fault::Infinite(0)),
                    [Err(_), _] if claim.sides[0].infinite_sign().is_none() => {
                        "the left side diverges"
                    }
                    [_, Err(_)] if claim.sides[1].infinite_sign().is_none() => {
                        "the right side diverges"
                    }
                    _ => "the sides differ",
                };
                let [left, right] = sides.each_ref().map(shown_limit);
                return Finding::Fails(Fall {
                    reason: reason.to_owned(),
                    left,
                    right,
                    diverges: true,
                });
            }
        }
    }
    Finding::Holds(least)
}

/// Claims that hold to the digits that are written.
pub(super) fn decide_roughly(claim: &Claim, effort: Effort, budget: &Budget) -> Decision {
    let place = if let Kind::Rounded(place) = &claim.kind {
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
                    return Finding::Skipped(Fault::Unsettled(
                        "more digits are shown than could be computed",
                    ));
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
                let (left, right) = shown(&value.middle(), &written.middle());
                return Finding::Fails(Fall {
                    reason: "the sides differ within the digits shown".to_owned(),
                    left,
                    right,
                    diverges: false,
                });
            }
        }
        Finding::Holds(0)
    };
    let plan = Plan {
        tolerance: 90,
        ..Plan::new(BASIC_STYLES, effort)
    };
    explore(claim, &claim.sides, &plan, effort, budget, &mut test)
        .decision(effort, |_| "right to the digits shown".to_owned())
}
