//! The likeliest mend as an edit of the file, and whether it is certain enough to make unattended.

use super::mends::Mend;
use super::situation::{LEFT, RIGHT};
use super::{Discrepancy, Edit, EditKind, Mends, RECHECK_WORK, Rank, Reach, Situation};
use crate::argument::{FailedClaim, Hypothesis};
use crate::core::Goal;
use crate::document::stored_form;
use crate::notation::plain_text;
use crate::numeric::Budget;
use crate::span::Span;

#[derive(Clone)]
pub struct Suggestion {
    /// In the file.
    pub span: Span,
    /// As they are typed, whatever form the file stores them in.
    pub old: String,
    pub new: String,
    pub kind: EditKind,
    pub effect: Effect,
    /// Whether the argument singles out this line and this typo.
    pub is_certain: bool,
}

/// What an edit does for the other step that has the edited side.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Nothing,
    MendsNext,
    MendsPrevious,
    /// The lines after it carry the slip on.
    BreaksNext,
}

impl Effect {
    fn mends_neighbour(self) -> bool {
        matches!(self, Effect::MendsNext | Effect::MendsPrevious)
    }
}

impl Suggestion {
    pub(super) fn is_borne_out(&self) -> bool {
        self.effect.mends_neighbour()
    }

    /// One that the author must weigh.
    pub(super) fn tentative(span: Span, old: &str, new: String, kind: EditKind) -> Suggestion {
        Suggestion {
            span,
            old: old.to_owned(),
            new,
            kind,
            effect: Effect::Nothing,
            is_certain: false,
        }
    }
}

pub(super) fn likeliest_edit(
    situation: Situation,
    failed: &FailedClaim,
    discrepancy: &Discrepancy,
) -> Option<Suggestion> {
    let mut mends = Mends::new(situation, failed, discrepancy, Reach::ALL_EDITS);
    let mend = mends.next()?;
    let step = situation.step();
    let text = &step.sides[mend.side].text;
    let (span, old) = (
        text.origin(mend.rendered.span),
        &text.text()[mend.rendered.span.range()],
    );
    // Text that a macro produced cannot be edited in place.
    let stored = step.context.file.get(span.range())?;
    if stored != old && stored != stored_form(old, step.context.format) {
        return None;
    }
    let effect = effect(situation, &mend, &failed.hypothesis);
    let is_certain =
        is_firm(situation, failed, &mend) && is_singled_out(situation, &mend, effect, &mut mends);
    Some(Suggestion {
        span,
        old: old.to_owned(),
        new: mend.rendered.new,
        kind: mend.edit.kind,
        effect,
        is_certain,
    })
}

fn effect(situation: Situation, mend: &Mend, hypothesis: &Hypothesis) -> Effect {
    let Some((neighbour, verdict)) = situation.neighbour(mend.side) else {
        return Effect::Nothing;
    };
    let edited = neighbour.with_row(1 - mend.side, mend.row.clone());
    match (
        verdict.holds(),
        edited.holds(hypothesis, &Budget::new(RECHECK_WORK)),
    ) {
        (false, true) if mend.side == RIGHT => Effect::MendsNext,
        (false, true) => Effect::MendsPrevious,
        (true, false) => Effect::BreaksNext,
        _ => Effect::Nothing,
    }
}

/// Whether the mend says something, and rests on neither a guess nor an estimate.
fn is_firm(situation: Situation, failed: &FailedClaim, mend: &Mend) -> bool {
    let step = situation.step();
    // Many edits mend an inequality, an arrow or a rounding.
    let is_identity = step.is_equality() && matches!(failed.posed.claim.goal, Goal::Equal);
    let beside = situation
        .neighbour(mend.side)
        .map(|(neighbour, _)| &neighbour.sides[mend.side]);
    let is_tautology = beside
        .into_iter()
        .chain([&step.sides[1 - mend.side]])
        .any(|other| plain_text(&other.row) == plain_text(&mend.row));
    let holds_as_stated = || {
        step.with_row(mend.side, mend.row.clone()).holds(
            &failed.hypothesis.without_guesses(),
            &Budget::new(RECHECK_WORK),
        )
    };
    is_identity
        && !is_tautology
        && mend.edit.undoes_typo()
        && !failed.failure.is_estimated
        && holds_as_stated()
}

/// Whether the steps around it point at this line, and no edit about as likely would do as well.
fn is_singled_out(situation: Situation, mend: &Mend, effect: Effect, rivals: &mut Mends) -> bool {
    let is_witnessed = effect.mends_neighbour();
    let is_one_keystroke = mend.edit.is_slip_of_the_pen() || mend.edit.kind == EditKind::Number;
    let is_agreed = match (mend.side, situation.neighbour(RIGHT)) {
        // An earlier line is what the author set out from, unless the step into it fails too.
        (LEFT, _) => is_witnessed && situation.step().position > 0,
        (_, None) => true,
        (_, Some((_, next))) => {
            is_witnessed || (is_one_keystroke && effect == Effect::Nothing && !next.is_flagged())
        }
    };
    let is_rival = |side: usize, edit: &Edit| match edit.kind {
        EditKind::FittedFactor | EditKind::MissingTerm => false,
        _ if side == mend.side => edit.rank <= mend.edit.rank.demoted() && edit.rank < Rank::Remote,
        // What one side has too much, the other may lack, and additions rank below removals.
        _ => !is_witnessed && edit.rank < Rank::Remote,
    };
    is_agreed && rivals.rules_out(is_rival)
}
