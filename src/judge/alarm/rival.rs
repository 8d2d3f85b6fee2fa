//! Inside a displayed chain, a slip of the pen that makes a step hold under any hypothesis is evidence enough.

use itertools::Itertools;

use super::evidence::MOST_LOPSIDED_LETTERS;
use super::{Case, MOST_MENDED};
use crate::argument::{FailedClaim, Method, Role};
use crate::core::Expr;
use crate::decide::Decision;
use crate::elaborate::is_moment;
use crate::judge::Judgement;
use crate::judge::search::Mismatched;
use crate::numeric::Budget;
use crate::outcome::Verdict;
use crate::repair::{Discrepancy, Reach};

/// The most rarer hypotheses under which a slip of the pen is sought.
const MOST_RIVALS: usize = 5;
/// Smaller sides are mended by chance.
const LEAST_NODES: u32 = 8;
/// The work on refuting whole integrals whose integrands differ.
const REFUTING_WORK: i64 = 800_000;

impl Case<'_> {
    pub(super) fn rival_alarm(&self) -> Option<Judgement> {
        let step = self.step();
        let opens_with_moment = step.expressions()[0].is_some_and(is_moment);
        let is_inner = step.chain.is_display
            && step.chain.signs.len() > 1
            && (step.role() == Role::Claim || opens_with_moment);
        if !is_inner || !(step.is_equality() || step.is_proportion()) {
            return None;
        }
        let close = self.miss.rivals.iter().filter(|failed| {
            is_sound(failed) && unmatched_letters(failed) <= MOST_LOPSIDED_LETTERS
        });
        let rivals = close
            .sorted_by_cached_key(|failed| unmatched_letters(failed))
            .take(MOST_RIVALS);
        let already_mended = if opens_with_moment { 0 } else { MOST_MENDED };
        let mut candidates =
            rivals.chain(self.near_failures().skip(already_mended).take(MOST_MENDED));
        let has_pen_slip = |failed: &FailedClaim| {
            self.likeliest_edit(failed, &Discrepancy::default(), Reach::SLIPS_OF_THE_PEN)
                .is_some_and(|edit| edit.is_slip_of_the_pen())
        };
        let failed = candidates.find(|failed| !self.is_excused(failed) && has_pen_slip(failed))?;
        match failed.hypothesis.method {
            Method::Whole => self.flagged(Verdict::Broken, failed, failed),
            // Integrands that differ refute nothing.
            Method::Integrands => {
                self.flagged(Verdict::Broken, &self.refuted_whole(failed)?, failed)
            }
        }
    }

    /// The failures under facts that fit about as well as the best.
    fn near_failures(&self) -> impl Iterator<Item = &FailedClaim> {
        let fewest = self
            .miss
            .failures
            .first()
            .map_or(0, Mismatched::lopsided_letters);
        let is_near = move |other: &&Mismatched| {
            fewest <= MOST_LOPSIDED_LETTERS && other.lopsided_letters() <= fewest + 1
        };
        self.miss
            .failures
            .iter()
            .filter(is_near)
            .map(|near| &near.failed)
            .filter(|failed| is_sound(failed))
    }

    fn refuted_whole(&self, failed: &FailedClaim) -> Option<FailedClaim> {
        let (hypothesis, decider) = (
            failed.hypothesis.with_method(Method::Whole),
            self.step().context.decider,
        );
        let claims = self.step().pose(&hypothesis).ok()?;
        let (Decision::Fails(failure), posed) =
            claims.decide(decider, decider.full, &Budget::new(REFUTING_WORK))
        else {
            return None;
        };
        Some(FailedClaim::new(hypothesis, posed, *failure))
    }
}

fn is_sound(failed: &FailedClaim) -> bool {
    let facts = &failed.hypothesis.facts;
    // A rare reading together with facts makes too many things hold by chance.
    let has_one_guess = facts.is_empty() || failed.hypothesis.reading.is_likeliest();
    let is_large = failed.sides().iter().map(Expr::size).sum::<u32>() >= LEAST_NODES;
    has_one_guess
        && is_large
        && !failed.is_arithmetic()
        && facts
            .iter()
            .all(|fact| fact.can_refute() && !fact.is_remote)
}

/// How many letters stand on one side of the claim alone.
fn unmatched_letters(failed: &FailedClaim) -> usize {
    let [left, right] = failed.sides().each_ref().map(Expr::free_symbols);
    left.iter()
        .chain(&right)
        .filter(|symbol| {
            failed.posed.is_named(symbol) && left.contains(symbol) != right.contains(symbol)
        })
        .count()
}
