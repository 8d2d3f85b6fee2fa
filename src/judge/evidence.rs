//! What speaks for and against a slip in a step of a note, and the verdict that follows.

use super::mend::{Failing, Mend};
use super::role::{Role, expressions, role};
use super::rule::Rule;
use super::weigh::Case;
use crate::core::{Expr, Head};
use crate::decide::Kind;
use crate::notation::Relation;
use crate::outcome::Verdict;

pub(super) struct Evidence<'a> {
    case: &'a Case<'a>,
    /// The failure under the facts that fit best, and what they leave on one side alone.
    best: &'a Failing,
    lopsided: &'a [Expr],
    role: Role,
    /// Of the smaller side. The larger it is, the less likely that an edit mends it by chance.
    size: u32,
    is_shown: bool,
    /// Whether the step is a whole chain.
    pub is_lone: bool,
    has_letters: bool,
    /// Whether it holds functions, moments or guesses, about which the note may know more.
    has_unknowns: bool,
    /// The same, or unspecified probabilities.
    is_opaque: bool,
    /// Whether every fact used is the note's one definition of its name.
    is_firm: bool,
    /// Whether it asserts something, and does not just pose it.
    is_claim: bool,
}

/// Moments and probabilities come and go by their own laws, so only letters and functions count.
pub(super) fn letters_among(lopsided: &[Expr]) -> usize {
    lopsided
        .iter()
        .filter(|atom| matches!(atom.head(), Head::Symbol(_) | Head::Apply(..)))
        .count()
}

impl<'a> Evidence<'a> {
    pub fn of(case: &'a Case<'a>, lopsided: &'a [Expr], best: &'a Failing) -> Evidence<'a> {
        let (link, sides) = (case.link(), &best.claim.sides);
        let has =
            |test: fn(&Head) -> bool| sides.iter().any(|side| side.any(|part| test(part.head())));
        let has_unknowns =
            has(|head| matches!(head, Head::Apply(..) | Head::Expectation)) || case.miss.is_guessed;
        let is_opaque = has_unknowns || has(|head| matches!(head, Head::Probability(..)));
        let is_operator = |part: &Expr| {
            part.is_infinite_process()
                || matches!(
                    part.head(),
                    Head::Derivative | Head::Antiderivative(_) | Head::Sum(_) | Head::Apply(..)
                )
        };
        let (role, is_firm) = (role(link), case.rests_on_sole_definitions(best));
        let was_computed = expressions(link)
            .iter()
            .flatten()
            .any(|side| side.any(is_operator));
        let is_result = was_computed && !sides.iter().any(Expr::is_zero) && !is_opaque && is_firm;
        Evidence {
            case,
            best,
            lopsided,
            role,
            size: sides[0].size().min(sides[1].size()),
            is_shown: link.run.is_display,
            is_lone: link.run.signs.len() == 1 && link.relation().is_some(),
            has_letters: sides.iter().any(|side| !side.free_names().is_empty()),
            has_unknowns,
            is_opaque,
            is_firm,
            is_claim: role == Role::Claiming || role == Role::Posing && is_result,
        }
    }

    /// Whether the failure says nothing, because too much about the step is open.
    pub fn is_void(&self) -> bool {
        let (link, miss) = (self.case.link(), self.case.miss);
        miss.undecided.as_ref().is_some_and(|why| !why.is_empty()) && !self.case.is_bypassed
            || link.sides.iter().any(|member| member.is_uncertain)
            || link.relation().is_some_and(Relation::is_inequality) && self.has_letters
            || link.relation().is_none() && miss.is_guessed
            || matches!(self.best.claim.kind, Kind::Asymptotic(..)) && !self.lopsided.is_empty()
    }

    pub fn is_worth_mending(&self) -> bool {
        let has_zero = self.best.claim.sides.iter().any(Expr::is_zero);
        match self.role {
            _ if self.case.is_bypassed => true,
            _ if self.is_claim => {
                letters_among(self.lopsided) <= 2
                    && (self.is_shown || !self.is_opaque && self.is_firm)
            }
            Role::Naming => false,
            _ => {
                self.is_shown
                    && self.size >= 9
                    && self.lopsided.is_empty()
                    && !self.is_opaque
                    && !has_zero
            }
        }
    }

    /// Whether it is a claim between scalar formulas in the same letters.
    fn is_plain_mismatch(&self) -> bool {
        let is_plain = self.lopsided.is_empty()
            && !self.is_opaque
            && self.best.claim.setting.shapes.is_empty();
        is_plain
            && self.is_claim
            && self.is_firm
            && !(self.best.failure.diverges && self.has_letters)
    }

    /// Whether nothing that the note might leave unsaid could make the step true.
    fn is_conclusive(&self) -> bool {
        let is_odd_one_out = self.case.is_bypassed
            && letters_among(self.lopsided) == 0
            && !self.has_unknowns
            && self.is_firm;
        let is_arithmetic =
            !self.has_letters && (self.best.hypothesis.rules.is_empty() || self.is_shown);
        is_odd_one_out && (self.is_opaque || self.best.claim.setting.shapes.is_empty())
            || self.is_plain_mismatch()
                && (is_arithmetic || self.is_shown && !self.case.is_constrained(self.best))
    }

    fn rests_on_convention(&self) -> bool {
        self.best
            .hypothesis
            .rules
            .iter()
            .any(|rule| rule.is_conventional)
    }

    /// The verdict on a step that an edit mends under the hypothesis of `failing`.
    pub fn verdict_with(&self, failing: &Failing, mend: &Mend) -> Option<Verdict> {
        let (is_pen_slip, rules) = (mend.edit.is_slip_of_the_pen(), &failing.hypothesis.rules);
        let is_telling = !self.has_unknowns
            || is_pen_slip
            || mend.edit.rank > crate::repair::Rank::VeryLikely && self.size > 20;
        let is_inner = self.role == Role::Claiming && !self.is_lone && self.size >= 3;
        let is_long = self.size >= 14 && !self.has_unknowns && rules.is_empty();
        let is_remote = |rule: &Rule| {
            rule.is_remote && !matches!(rule.head.head(), Head::Probability(..) | Head::Expectation)
        };
        if self.case.is_bypassed && is_telling
            || self.is_conclusive()
            || is_pen_slip && self.is_shown && (is_inner || is_long || self.is_plain_mismatch())
        {
            let is_far_fetched = !self.case.is_bypassed && rules.iter().any(is_remote);
            return Some(if is_far_fetched {
                Verdict::Suspect
            } else {
                Verdict::Broken
            });
        }
        // Another letter for one that stands alone is what an unstated substitution looks like.
        let is_renaming = !self.lopsided.is_empty()
            && mend.edit.kind == crate::repair::EditKind::Letter
            && self.size < 15;
        let is_solid = self.role != Role::Posing
            && self.size >= 8
            && !self.has_unknowns
            && !self.rests_on_convention();
        (is_pen_slip && (self.is_claim || self.size >= 9)
            || is_solid && !is_renaming
            || self.is_plain_mismatch())
        .then_some(Verdict::Suspect)
    }

    pub fn verdict_without_mend(&self) -> Option<Verdict> {
        let (claim, rules) = (&self.best.claim, &self.best.hypothesis.rules);
        if self.case.link().relation().is_none()
            && claim.sides.iter().any(|side| side.free_names().len() > 1)
        {
            return None;
        }
        if self.is_conclusive() {
            return Some(if self.case.is_merely_proportional(self.best) {
                Verdict::Suspect
            } else {
                Verdict::Broken
            });
        }
        // Short steps about indexed data often use a constraint from the prose, such as that the weights sum to 1.
        let has_data = claim.sides.iter().any(|side| side.any(Expr::is_indexed));
        let is_about_data = !claim.setting.ragged.is_empty() || self.size < 30 && has_data;
        let is_general = !is_about_data
            && !self.rests_on_convention()
            && rules.iter().all(|rule| !rule.value.is_constant());
        (self.is_plain_mismatch() && is_general && self.size >= 12 && self.is_shown)
            .then_some(Verdict::Suspect)
    }
}
