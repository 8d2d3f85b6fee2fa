//! The mends that come from the values and not from a list of slips: another sign, or other digits.

use super::situation::RIGHT;
use super::{EditKind, RECHECK_WORK, Suggestion, WORK};
use crate::argument::{FailedClaim, Step, Tie};
use crate::core::{Arrow, Goal};
use crate::flint::{Ball, Bits};
use crate::notation::{Comma, Kind, Relation};
use crate::numeric::{Budget, decimal};

const PRECISION: Bits = 128;

/// The sign may be the slip: an inequality the wrong way round, or an equivalence that is only an implication.
pub(super) fn other_sign(step: &Step, failed: &FailedClaim) -> Option<Suggestion> {
    use Relation::{Greater, GreaterOrEqual, Less, LessOrEqual};
    let others: &[Tie] = match step.tie {
        Tie::Relation(Less) => &[Tie::Relation(LessOrEqual), Tie::Relation(Greater)],
        Tie::Relation(Greater) => &[Tie::Relation(GreaterOrEqual), Tie::Relation(Less)],
        Tie::Relation(LessOrEqual) => &[Tie::Relation(GreaterOrEqual)],
        Tie::Relation(GreaterOrEqual) => &[Tie::Relation(LessOrEqual)],
        Tie::Arrow(Arrow::Equivalent) => &[Tie::Arrow(Arrow::Implies)],
        _ => &[],
    };
    let mut edited = others.iter().map(|tie| step.with_tie(*tie));
    let mended =
        edited.find(|edited| edited.holds(&failed.hypothesis, &Budget::new(RECHECK_WORK)))?;
    let touches_letter = step.context.file[step.sign.end..].starts_with(char::is_alphabetic);
    let new = [mended.typed_sign(), if touches_letter { " " } else { "" }].concat();
    Some(Suggestion::tentative(
        step.sign,
        step.typed_sign(),
        new,
        EditKind::Sign,
    ))
}

/// A wrong decimal is replaced by the value, to as many digits.
pub(super) fn other_digits(step: &Step, failed: &FailedClaim) -> Option<Suggestion> {
    let Goal::Rounded(_) = failed.posed.claim.goal else {
        return None;
    };
    let side = &step.sides[RIGHT];
    let position = side.row.iter().position(|node| !node.is_infix())?;
    let numeral = side.row[position]
        .numeral()
        .filter(|numeral| !numeral.has_comma())?;
    let [value, written] = failed
        .sides()
        .each_ref()
        .map(|side| failed.value(side, &Budget::new(WORK)).ok());
    // The side may scale its numeral by a power of ten.
    let digits =
        value?[0].div(&written?[0], PRECISION).to_f64() * numeral.value(Comma::Thousands)?.to_f64();
    let new = decimal(&Ball::float(digits), numeral.significant_digits() as u32);
    if !digits.is_finite() || new.contains(['e', '-']) {
        return None;
    }
    let mut row = side.row.to_vec();
    row[position].kind = Kind::Number(new.as_str().into());
    let span = side.text.origin(row[position].core);
    let holds = step
        .with_row(RIGHT, row.into())
        .holds(&failed.hypothesis, &Budget::new(RECHECK_WORK));
    holds.then(|| Suggestion::tentative(span, numeral.as_str(), new, EditKind::Digits))
}
