//! The transposes that could make the shapes of a step match.

use super::edits::{Mismatch, edits};
use super::mends::rendered;
use super::situation::{LEFT, RIGHT};
use super::{EditKind, Suggestion};
use crate::argument::{Hypothesis, Step};
use crate::elaborate::conventions;
use crate::notation::{Change, Node};

/// A side with more places for a transpose is not searched further.
const MOST_PLACES: usize = 40;

/// The first added transpose under which the step can be posed, and passes the test.
pub fn missing_transpose(step: &Step, holds: impl Fn(&Step) -> bool) -> Option<Suggestion> {
    [RIGHT, LEFT].into_iter().find_map(|side| {
        let mismatch = Mismatch {
            side: &step.sides[side].row,
            other_side: &step.sides[1 - side].row,
            factor: None,
            term: None,
            has_matrices: true,
        };
        let all = edits(mismatch, step.context.derivation.notation);
        // A letter that is never transposed may be a number, whose shape was guessed wrongly.
        let may_lack_transpose = |node: &Node| {
            node.letter().is_none_or(|letter| {
                conventions::is_bold(letter)
                    || step.context.derivation.usage.is_ever_transposed(letter)
            })
        };
        let transposes = all.into_iter().filter(|edit| {
            edit.kind == EditKind::MissingTranspose
                && matches!(&edit.change, Change::Raise(node, _) if may_lack_transpose(node))
        });
        transposes.take(MOST_PLACES).find_map(|edit| {
            let (change, row) = rendered(step, side, &edit);
            let edited = step.with_row(side, row);
            let is_mended = edited.pose(&Hypothesis::default()).is_ok() && holds(&edited);
            is_mended.then(|| Suggestion::of(step, side, change, edit.kind))?
        })
    })
}
