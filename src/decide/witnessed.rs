//! A proof counts only if there is a point at which the premises hold and both sides are defined.

use super::explore::{Finding, Plan, Site, Tally, explore};
use super::{Decision, Effort};
use crate::core::{Builtin, Claim, Expr, Head, NoValue, Unsettled};
use crate::flint::Bits;
use crate::numeric::{Budget, Style};

/// The work that finding the point may take. A proof stands if that does not suffice.
const WORK: i64 = 60_000;
/// Only whether there is a value matters.
const BITS: Bits = 64;

/// The decision on a claim that is proved wherever it applies.
pub(super) fn witnessed(claim: &Claim, effort: Effort, budget: &Budget) -> Decision {
    let sides = claim.sides.each_ref().map(|side| {
        if claim.premises.has_matrices() {
            side.clone()
        } else {
            side.rewrite(&mut stand_in)
        }
    });
    let mut tally = search(claim, &sides, effort, budget);
    // Sides that cannot be lowered leave the premises to be met.
    if matches!(tally.why, Some(NoValue::Unsupported(_))) {
        tally = search(claim, &[], effort, budget);
    }
    match tally.why {
        Some(why @ (NoValue::Undefined | NoValue::Unsettled(Unsettled::NoAdmissiblePoint)))
            if tally.held == 0 =>
        {
            Decision::Undecided(why)
        }
        _ => Decision::Proved,
    }
}

/// The proof has dealt with each process, so an irrational number of its own stands in for it.
fn stand_in(part: &Expr) -> Option<Expr> {
    part.is_infinite_process().then(|| {
        let offset = Expr::integer((part.fingerprint() as u8).into());
        Expr::leaf(Head::Pi).then(Builtin::Ln) + offset
    })
}

fn search(claim: &Claim, exprs: &[Expr], effort: Effort, budget: &Budget) -> Tally {
    let plan = Plan::new([Style::Rising], effort).at_any_point();
    budget.share(WORK, |budget| {
        explore(claim, exprs, &plan, effort, budget, &mut is_defined)
    })
}

fn is_defined(site: &mut Site) -> Finding {
    for entries in site.slots {
        match site.evaluator.truth(entries[0], BITS) {
            Ok(_) | Err(NoValue::Infinite(_)) => {}
            Err(why) => return Finding::Skipped(why),
        }
    }
    Finding::Holds(0)
}
