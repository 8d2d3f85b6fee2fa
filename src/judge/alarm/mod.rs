//! Weighs a step of a note that holds under no hypothesis: it is broken, suspect or neither by how
//! strong the evidence of a slip is.

mod evidence;
mod excuse;
mod habit;
mod miscopy;
mod rival;

use self::evidence::Evidence;
use super::Judgement;
use super::search::{Mismatched, Miss};
use crate::argument::{Fact, FailedClaim, Role, Step};
use crate::core::{Domain, FailureKind};
use crate::decide::Decision;
use crate::elaborate::is_term;
use crate::numeric::Budget;
use crate::outcome::Verdict;
use crate::repair::{Discrepancy, Edit, Mends, Reach, Situation, diagnose};

/// The work on confirming a failure, with a counterexample in simple numbers.
const SIMPLIFYING_WORK: i64 = 1_000_000;
/// Under how many of the sets of facts that fit best a small edit is sought.
const MOST_MENDED: usize = 2;

pub(super) struct Case<'a> {
    pub situation: Situation<'a>,
    pub miss: &'a Miss,
    /// Whether it enters or leaves a side whose two neighbours agree with each other.
    pub is_bypassed: bool,
}

impl<'a> Case<'a> {
    fn step(&self) -> &'a Step<'a> {
        self.situation.step()
    }

    /// `None` where the evidence is too weak.
    pub fn alarm(&self) -> Option<Judgement> {
        if self.step().is_uncertain() {
            return None;
        }
        match self.best_fit() {
            Some((Verdict::Broken, failed)) => self.flagged(Verdict::Broken, failed, failed),
            weaker => self
                .rival_alarm()
                .or_else(|| {
                    weaker.and_then(|(verdict, failed)| self.flagged(verdict, failed, failed))
                })
                .or_else(|| self.miscopy_alarm())
                .or_else(|| self.leftover_alarm()),
        }
    }

    /// Weighs the failure under the facts that fit best.
    fn best_fit(&self) -> Option<(Verdict, &'a FailedClaim)> {
        let (step, best) = (self.step(), self.miss.failures.first()?);
        let evidence = Evidence::of(self, best);
        if evidence.is_void() || self.is_excused(&best.failed) {
            return None;
        }
        let (verdict, failed) = match evidence
            .is_worth_mending()
            .then(|| self.small_mend(best))
            .flatten()
        {
            Some((failed, edit)) => (evidence.verdict_with(failed, &edit)?, failed),
            None => (evidence.verdict_without_mend()?, &best.failed),
        };
        // Prose, `≈` and `<` for `≤` are all used loosely.
        let is_loose = (step.is_lone() && !step.chain.is_display)
            || step.is_approximation()
            || matches!(best.failed.failure.kind, FailureKind::Equal);
        Some((if is_loose { Verdict::Suspect } else { verdict }, failed))
    }

    /// A small edit that mends the step under one of the sets of facts that fit best.
    fn small_mend(&self, best: &Mismatched) -> Option<(&'a FailedClaim, Edit)> {
        let step = self.step();
        let is_plain_claim =
            best.lopsided.is_empty() && !best.failed.has_matrices() && step.role() == Role::Claim;
        let reach = if self.is_bypassed || is_plain_claim {
            Reach::SMALL_EDITS_OF_A_LONG_FORMULA
        } else {
            Reach::SMALL_EDITS
        };
        // An equation that was solved for a letter is too weak a basis, unless it is the substitution of an integral.
        let is_sound = |fact: &Fact| {
            let is_substitution =
                fact.head().as_symbol().is_some() && !step.chain.integrated.is_empty();
            let is_inner_result = !fact.is_solved
                && !is_term(fact.head())
                && !step.expressions().contains(&Some(fact.head()));
            fact.can_refute() || is_substitution || is_inner_result
        };
        let near = self
            .miss
            .failures
            .iter()
            .filter(|other| other.lopsided.len() <= best.lopsided.len() + 1);
        let sound = near
            .map(|near| &near.failed)
            .filter(|failed| failed.hypothesis.facts.iter().all(is_sound));
        sound.take(MOST_MENDED).find_map(|failed| {
            Some((
                failed,
                self.likeliest_edit(failed, &Discrepancy::default(), reach)?,
            ))
        })
    }

    fn likeliest_edit(
        &self,
        failed: &FailedClaim,
        discrepancy: &Discrepancy,
        reach: Reach,
    ) -> Option<Edit> {
        Mends::new(self.situation, failed, discrepancy, reach)
            .next()
            .map(|mend| mend.edit)
    }

    /// Shows one failure, if a full decision bears it out, and seeks the mend under the other.
    fn flagged(
        &self,
        verdict: Verdict,
        shown: &FailedClaim,
        mended: &FailedClaim,
    ) -> Option<Judgement> {
        let decider = self.step().context.decider;
        let decision = match decider.decide(
            &shown.posed.claim,
            decider.simplifying(),
            &Budget::new(SIMPLIFYING_WORK),
        ) {
            simpler @ Decision::Fails(_) => simpler,
            // A screening can be misled by a peak between its nodes.
            other if other.holds() || shown.failure.is_estimated => return None,
            _ => Decision::Fails(Box::new(shown.failure.clone())),
        };
        // A counterexample in a guessed domain is one without the guess, too.
        let judgement =
            Judgement::decided(decision, shown.hypothesis.within(Domain::Any), &shown.posed);
        Some(Judgement {
            verdict,
            diagnosis: diagnose(self.situation, mended),
            ..judgement
        })
    }
}
