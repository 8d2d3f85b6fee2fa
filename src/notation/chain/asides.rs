//! Takes out of a chain the sides that only stand for work left out, as in `a = … = b` and `a = {by parts} = b`.

use super::{Side, Sign};
use crate::notation::signs::{Bracket, Relation};
use crate::notation::tree::{Kind, Node, has_relation};

/// Whatever such a side means, the signs around it still tie its two neighbours.
pub(super) fn without_asides(sides: Vec<Side>, signs: Vec<Sign>) -> (Vec<Side>, Vec<Sign>) {
    let mut sides = sides.into_iter();
    let (mut kept_sides, mut kept_signs) = (Vec::from_iter(sides.next()), Vec::<Sign>::new());
    for (mut side, mut sign) in sides.zip(signs) {
        if let (Some(middle), Some(before)) = (kept_sides.last(), kept_signs.last())
            && (is_dots(&middle.row) || is_remark(&middle.row))
            && let Some(relation) = through(before.relation, sign.relation)
        {
            // A remark may name a substitution or a premise.
            side.is_uncertain |= middle.is_uncertain || !is_dots(&middle.row);
            sign = if relation == sign.relation {
                sign
            } else {
                *before
            };
            kept_sides.pop();
            kept_signs.pop();
        }
        kept_sides.push(side);
        kept_signs.push(sign);
    }
    (kept_sides, kept_signs)
}

/// The relation that two in a row imply.
fn through(first: Relation, second: Relation) -> Option<Relation> {
    use Relation::{Equal, Unequal};
    match (first, second) {
        _ if !first.is_step() || !second.is_step() => None,
        (Equal, other) | (other, Equal) => Some(other),
        _ => (first == second && first != Unequal).then_some(first),
    }
}

fn is_dots(row: &[Node]) -> bool {
    matches!(row, [only] if matches!(only.kind, Kind::Dots))
}

/// Words, dots or equations in braces, or a column of equations in any brackets.
fn is_remark(row: &[Node]) -> bool {
    let [only] = row else { return false };
    let Kind::Group(bracket, _, inner) = &only.kind else {
        return false;
    };
    let is_prose = |node: &Node| matches!(node.kind, Kind::Text(_));
    let holds_equations = |node: &Node| {
        matches!(node.kind, Kind::Grid(_)) && node.rows().any(|cell| has_relation(cell))
    };
    let is_aside = match bracket {
        Bracket::Curly => {
            is_dots(inner)
                || has_relation(inner)
                || super::is_all_words(inner)
                || inner.iter().any(is_prose)
        }
        Bracket::Square => inner.iter().any(is_prose),
        _ => false,
    };
    only.is_bare() && !inner.is_empty() && (is_aside || inner.iter().any(holds_equations))
}
