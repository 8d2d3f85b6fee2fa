//! All that helps to mend a flagged step.

use super::locate::differences;
use super::missing::missing_assumption;
use super::replacement::{other_digits, other_sign};
use super::suggestion::likeliest_edit;
use super::{Discrepancy, Missing, Situation, Suggestion};
use crate::argument::{FailedClaim, Step};
use crate::span::Span;

#[derive(Clone, Default)]
pub struct Diagnosis {
    pub discrepancy: Discrepancy,
    pub suggestion: Option<Suggestion>,
    pub missing: Option<Missing>,
    /// The smallest parts of the file in which the sides differ.
    pub differences: Vec<Span>,
}

pub fn diagnose(situation: Situation, failed: &FailedClaim) -> Diagnosis {
    let step = situation.step();
    let discrepancy = Discrepancy::of(&failed.posed);
    // So many edits mend an inequality that one means something only if it mends another step too.
    let edit = || {
        likeliest_edit(situation, failed, &discrepancy)
            .filter(|edit| !step.is_inequality() || edit.is_borne_out())
    };
    let sign = || other_sign(step, failed);
    let mut suggestion = if step.is_arrow() {
        edit().or_else(sign)
    } else {
        sign().or_else(edit)
    };
    suggestion = suggestion.or_else(|| other_digits(step, failed));

    // A step that is true on part of its domain is likelier to lack an assumption than to have a typo.
    let may_lack_assumption =
        suggestion.is_none() || failed.failure.diverges() || failed.failure.held_elsewhere;
    let missing = if may_lack_assumption && !step.context.derivation.is_note() {
        missing_assumption(step, failed)
    } else {
        None
    };
    if let Some(missing) = &missing
        && !suggestion.as_ref().is_some_and(Suggestion::is_borne_out)
    {
        suggestion = match missing {
            // An edit of a step that holds for many values is a coincidence.
            Missing::Conditions(_) | Missing::OneTerm(_) => sign(),
            Missing::Symmetric(_) | Missing::Independent(_) => {
                suggestion.map(|suggestion| Suggestion {
                    is_certain: false,
                    ..suggestion
                })
            }
        };
    }
    let differences = match &suggestion {
        Some(suggestion) if !suggestion.span.range().is_empty() => vec![suggestion.span],
        _ if step.is_arrow() => Vec::new(),
        _ => differing_parts(step),
    };
    Diagnosis {
        discrepancy,
        suggestion,
        missing,
        differences,
    }
}

fn differing_parts(step: &Step) -> Vec<Span> {
    let each = step
        .sides
        .iter()
        .zip(differences(&step.sides[0].row, &step.sides[1].row));
    each.flat_map(|(side, spans)| spans.into_iter().map(|span| side.text.origin(span)))
        .collect()
}
