//! What speaks for and against a slip under the facts that fit best, and the verdict that follows.

use super::Case;
use crate::argument::{Fact, FailedClaim, Role};
use crate::core::{Expr, Goal, Head, Kind};
use crate::elaborate::{Source, is_moment};
use crate::judge::search::Mismatched;
use crate::outcome::Verdict;
use crate::repair::{Edit, EditKind, Rank};

/// Sizes of the smaller side, in nodes. The larger it is, the less likely that an edit mends it by chance.
const TRIVIAL: u32 = 3;
const SHORT: u32 = 8;
const TELLING: u32 = 12;
const LONG: u32 = 14;
const VERY_LONG: u32 = 20;
const TOO_LONG_FOR_A_CONSTRAINT: u32 = 30;
/// With more letters on one side alone, the step rests on something that was not found.
pub(super) const MOST_LOPSIDED_LETTERS: usize = 2;

pub(super) struct Evidence<'a> {
    case: &'a Case<'a>,
    best: &'a Mismatched,
    role: Role,
    size: u32,
    is_displayed: bool,
    has_letters: bool,
    /// Whether it holds functions, moments or guesses, about which the note may know more.
    has_unknowns: bool,
    /// The same, or unspecified probabilities.
    is_opaque: bool,
    /// Whether every fact used is the note's one definition of its term.
    is_firm: bool,
    /// Whether it asserts something, and does not just pose it.
    is_claim: bool,
}

impl<'a> Evidence<'a> {
    pub fn of(case: &'a Case<'a>, best: &'a Mismatched) -> Evidence<'a> {
        let (step, failed) = (case.step(), &best.failed);
        let has_unknowns = failed
            .has(|part| matches!(part.head(), Head::Apply(..) | Head::Expectation))
            || case.miss.is_guessed;
        let is_opaque = has_unknowns || failed.has(Expr::is_arbitrary);
        let is_firm = case.rests_on_sole_definitions(failed);
        let is_operation = |part: &Expr| {
            part.is_infinite_process()
                || matches!(
                    part.head(),
                    Head::Derivative | Head::Antiderivative(_) | Head::Sum(_) | Head::Apply(..)
                )
        };
        let was_computed = step
            .expressions()
            .iter()
            .flatten()
            .any(|side| side.any(is_operation));
        let is_result =
            was_computed && !failed.sides().iter().any(Expr::is_zero) && !is_opaque && is_firm;
        Evidence {
            case,
            best,
            has_unknowns,
            is_opaque,
            is_firm,
            role: step.role(),
            size: failed.smaller_size(),
            is_displayed: step.chain.is_display,
            has_letters: failed
                .sides()
                .iter()
                .any(|side| !side.free_symbols().is_empty()),
            is_claim: step.role() == Role::Claim || (step.role() == Role::Premise && is_result),
        }
    }

    fn facts(&self) -> &[Fact] {
        &self.best.failed.hypothesis.facts
    }

    fn has_same_terms(&self) -> bool {
        self.best.lopsided.is_empty()
    }

    /// Whether the failure says nothing, because too much about the step is open.
    pub fn is_void(&self) -> bool {
        let (step, miss) = (self.case.step(), self.case.miss);
        let has_remainder = matches!(self.best.failed.posed.claim.goal, Goal::Asymptotic(..));
        (miss.is_hindered() && !self.case.is_bypassed)
            || (step.is_inequality() && (self.has_letters || self.is_opaque || !self.is_firm))
            || (step.is_arrow() && miss.is_guessed)
            || (has_remainder && !self.has_same_terms())
    }

    pub fn is_worth_mending(&self) -> bool {
        if self.case.is_bypassed {
            return true;
        }
        if self.is_claim {
            return self.best.lopsided_letters() <= MOST_LOPSIDED_LETTERS
                && (self.is_displayed || (!self.is_opaque && self.is_firm));
        }
        let is_set_to_zero = self.best.failed.sides().iter().any(Expr::is_zero);
        self.role == Role::Premise
            && self.is_displayed
            && self.size > SHORT
            && self.has_same_terms()
            && !self.is_opaque
            && !is_set_to_zero
    }

    /// Whether it is a claim between scalar formulas in the same letters.
    fn is_plain_mismatch(&self) -> bool {
        let failed = &self.best.failed;
        let is_plain = self.has_same_terms() && !self.is_opaque && !failed.has_matrices();
        let may_lack_bounds = failed.failure.diverges() && self.has_letters;
        is_plain && self.is_claim && self.is_firm && !may_lack_bounds
    }

    /// Whether nothing that the note might leave unsaid could make the step true.
    fn is_conclusive(&self) -> bool {
        let failed = &self.best.failed;
        let is_odd_one_out = self.case.is_bypassed
            && self.best.lopsided_letters() == 0
            && !self.has_unknowns
            && self.is_firm;
        if is_odd_one_out && (self.is_opaque || !failed.has_matrices()) {
            return true;
        }
        let is_arithmetic = !self.has_letters && (self.facts().is_empty() || self.is_displayed);
        self.is_plain_mismatch()
            && (is_arithmetic || (self.is_displayed && !self.case.is_constrained(failed)))
    }

    fn rests_on_convention(&self) -> bool {
        self.facts()
            .iter()
            .any(|fact| fact.source == Source::Convention)
    }

    /// The verdict on a step that the edit mends under the hypothesis of `mended`.
    pub fn verdict_with(&self, mended: &FailedClaim, edit: &Edit) -> Option<Verdict> {
        let (is_pen_slip, facts) = (edit.is_slip_of_the_pen(), &mended.hypothesis.facts);
        let is_telling = !self.has_unknowns
            || is_pen_slip
            || (edit.rank > Rank::VeryLikely && self.size > VERY_LONG);
        // A short equation between matrices states a property, such as that one is unitary.
        let least_size = if mended.has_matrices() {
            SHORT
        } else {
            TRIVIAL
        };
        let is_inner =
            self.role == Role::Claim && !self.case.step().is_lone() && self.size >= least_size;
        let is_long = self.size >= LONG && !self.has_unknowns && facts.is_empty();
        let is_evident_slip =
            is_pen_slip && self.is_displayed && (is_inner || is_long || self.is_plain_mismatch());
        if (self.case.is_bypassed && is_telling) || is_evident_slip || self.is_conclusive() {
            let is_far_fetched = |fact: &Fact| {
                fact.is_remote && !is_moment(fact.head()) && !fact.head().is_probability()
            };
            let is_doubtful = !self.case.is_bypassed && facts.iter().any(is_far_fetched);
            return Some(if is_doubtful {
                Verdict::Suspect
            } else {
                Verdict::Broken
            });
        }
        // Another letter for one that stands alone is what an unstated substitution looks like.
        let is_renaming =
            !self.has_same_terms() && edit.kind == EditKind::Letter && self.size <= LONG;
        let is_solid = self.role != Role::Premise
            && self.size >= SHORT
            && !self.has_unknowns
            && !self.rests_on_convention();
        let is_likely_slip = is_pen_slip && (self.is_claim || self.size > SHORT);
        (is_likely_slip || (is_solid && !is_renaming) || self.is_plain_mismatch())
            .then_some(Verdict::Suspect)
    }

    pub fn verdict_without_mend(&self) -> Option<Verdict> {
        let failed = &self.best.failed;
        if self.case.step().is_arrow()
            && failed
                .sides()
                .iter()
                .any(|side| side.free_symbols().len() > 1)
        {
            return None;
        }
        if self.is_conclusive() {
            return Some(if self.case.is_merely_proportional(failed) {
                Verdict::Suspect
            } else {
                Verdict::Broken
            });
        }
        // Short steps about indexed data often use a constraint from the prose, such as that the weights sum to 1.
        let has_groups = failed
            .posed
            .claim
            .premises
            .symbols
            .iter()
            .any(|symbol| *symbol.kind() == Kind::Lengths);
        let is_about_data =
            has_groups || (self.size < TOO_LONG_FOR_A_CONSTRAINT && failed.has(Expr::is_indexed));
        let is_general = !is_about_data
            && !self.rests_on_convention()
            && self.facts().iter().all(|fact| !fact.value().is_constant());
        (self.is_plain_mismatch() && is_general && self.size >= TELLING && self.is_displayed)
            .then_some(Verdict::Suspect)
    }
}
