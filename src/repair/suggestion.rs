//! The likeliest mend as an edit of the file, and whether it is certain enough to make unattended.

use super::certainty::Candidate;
use super::mends::Mend;
use super::situation::RIGHT;
use super::{Discrepancy, EditKind, Mends, RECHECK_WORK, Reach, Situation};
use crate::argument::{FailedClaim, Hypothesis, Step};
use crate::document::stored_form;
use crate::notation::TextEdit;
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
    pub(super) fn mends_neighbour(self) -> bool {
        matches!(self, Effect::MendsNext | Effect::MendsPrevious)
    }
}

impl Suggestion {
    pub(super) fn is_borne_out(&self) -> bool {
        self.effect.mends_neighbour()
    }

    /// `None` if a macro produced the text, which cannot then be edited in place.
    pub(super) fn of(
        step: &Step,
        side: usize,
        change: TextEdit,
        kind: EditKind,
    ) -> Option<Suggestion> {
        let text = &step.sides[side].text;
        let (span, old) = (text.origin(change.span), &text.text()[change.span.range()]);
        let stored = step.context.file.get(span.range())?;
        (stored == old || stored == stored_form(old, step.context.format))
            .then(|| Suggestion::tentative(span, old, change.new, kind))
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
    let suggestion = Suggestion::of(
        situation.step(),
        mend.side,
        mend.rendered.clone(),
        mend.edit.kind,
    )?;
    let effect = effect(situation, &mend, &failed.hypothesis);
    let is_certain = Candidate {
        situation,
        failed,
        mend: &mend,
        effect,
    }
    .is_certain(&mut mends);
    Some(Suggestion {
        effect,
        is_certain,
        ..suggestion
    })
}

fn effect(situation: Situation, mend: &Mend, hypothesis: &Hypothesis) -> Effect {
    let Some((neighbour, verdict)) = situation.neighbour(mend.side) else {
        return Effect::Nothing;
    };
    let edited = neighbour.with_row(1 - mend.side, mend.row.clone());
    match (
        verdict.is_confirmed(),
        edited.holds(hypothesis, &Budget::new(RECHECK_WORK)),
    ) {
        (false, true) if mend.side == RIGHT => Effect::MendsNext,
        (false, true) => Effect::MendsPrevious,
        (true, false) => Effect::BreaksNext,
        _ => Effect::Nothing,
    }
}
