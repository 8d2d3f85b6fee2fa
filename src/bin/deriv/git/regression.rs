//! Finds the steps of a note that held at an earlier commit and fail now.

use std::collections::HashSet;

use deriv::{Side, Span, Step, Verdict};

/// A side that has kept less of its text, from 0 to 1, was replaced and not edited.
const LEAST_LIKENESS: f64 = 0.5;

/// Whether the step fails without being broken, so that its past could tip the balance.
pub fn is_in_doubt(step: &Step) -> bool {
    step.ruling.is_some() && step.verdict != Verdict::Broken && !step.verdict.is_confirmed()
}

/// The signs of the steps in doubt that are an old confirmed step, or that step with one side edited.
pub fn held_before(old: &[Step], new: &[Step]) -> Vec<Span> {
    let still_confirmed: HashSet<String> = new
        .iter()
        .filter(|step| step.verdict.is_confirmed())
        .map(claim)
        .collect();
    let lost: Vec<&Step> = old
        .iter()
        .filter(|step| step.verdict.holds() && !still_confirmed.contains(&claim(step)))
        .collect();
    let old_doubts: HashSet<String> = old
        .iter()
        .filter(|step| !step.verdict.is_confirmed())
        .map(claim)
        .collect();
    let doubts = new
        .iter()
        .filter(|step| is_in_doubt(step) && !old_doubts.contains(&claim(step)));
    doubts
        .filter(|step| lost.iter().any(|old| is_edit_of(step, old)))
        .map(|step| step.sign)
        .collect()
}

fn is_edit_of(new: &Step, old: &Step) -> bool {
    let is_edited = |kept: [&Side; 2], edited: [&Side; 2]| {
        let [before, after] = edited.map(text);
        text(kept[0]) == text(kept[1]) && strsim::sorensen_dice(&before, &after) >= LEAST_LIKENESS
    };
    let (lefts, rights) = ([&old.left, &new.left], [&old.right, &new.right]);
    new.derivation == old.derivation
        && new.relation == old.relation
        && (is_edited(lefts, rights) || is_edited(rights, lefts))
}

/// What a step says, apart from its spacing and alignment.
pub fn claim(step: &Step) -> String {
    format!(
        "{}\0{}\0{}",
        text(&step.left),
        step.relation,
        text(&step.right)
    )
}

fn text(side: &Side) -> String {
    side.latex.replace(r"\\", "").replace(
        |character: char| character.is_whitespace() || character == '&',
        "",
    )
}
