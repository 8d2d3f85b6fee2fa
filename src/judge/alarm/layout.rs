//! Chains that are laid out like calculations, and are none.

use crate::argument::{Chain, Step};
use crate::core::{Expr, Head};
use crate::elaborate::{conventions, is_term};
use crate::notation::{Big, Kind, walk};

/// How many chains after its own may stand beside the rows of a step.
const MOST_CHAINS_BESIDE: usize = 24;

/// Whether a condition stands beside each of its sides, as beside the cases of one definition.
pub(super) fn has_own_conditions(step: &Step) -> bool {
    let later = step.context.derivation.chains[step.chain_index + 1..]
        .iter()
        .take(MOST_CHAINS_BESIDE);
    let beside = later
        .take_while(|chain| chain.formula == step.chain.formula)
        .filter(|chain| chain.is_attached() && !chain.signs.is_empty());
    let places: Vec<usize> = beside
        .map(|chain: &Chain| chain.sides[0].place().start)
        .collect();
    let next_sign = step
        .chain
        .signs
        .get(step.position + 1)
        .map_or(usize::MAX, |sign| sign.span.start);
    let [left, right] = step.sides.each_ref().map(|side| side.place().end);
    let is_between =
        |start: usize, end: usize| places.iter().any(|place| (start..end).contains(place));
    is_between(left, step.sign.start) && is_between(right, next_sign)
}

/// Whether the step gives a name the value of the name before it, as in `a = b = 0` and `f(-a) = f(a) = b`.
pub(super) fn is_chain_of_names(step: &Step) -> bool {
    let is_name = |side: &Expr| {
        let body = if side.head().bound_variable().is_some() {
            &side.args()[0]
        } else {
            side
        };
        is_term(body)
    };
    let derivation = step.context.derivation;
    let mut before = step.chain.sides[..=step.position.max(1)].iter();
    !step.is_arrow()
        && before.all(|side| derivation.expression(step.chain, side).is_some_and(is_name))
}

/// Whether a definite integral is said to equal a formula in its own variable, which nothing else there uses.
pub(super) fn keeps_variable_of_integration(step: &Step) -> bool {
    let [Some(left), Some(right)] = step.expressions() else {
        return false;
    };
    let is_open = |part: &Expr| {
        part.head().bound_variable().is_some()
            || matches!(part.head(), Head::Apply(..) | Head::Antiderivative(_))
            || part.is_probability()
    };
    let has_limits = matches!(&step.sides[0].row[0], sign if matches!(sign.kind, Kind::Big(Big::Integral(_))) && sign.superscript.is_some());
    let is_left_over = |variable| right.depends_on(variable) && !left.depends_on(variable);
    has_limits && left.head().bound_variable().is_some_and(is_left_over) && !right.any(is_open)
}

/// Whether its left side is written as `f(x)`, whatever that is read as, and so may define a function.
pub(super) fn may_define_function(step: &Step) -> bool {
    matches!(&*step.sides[0].row, [name, arguments] if name.bracketed().is_none() && arguments.bracketed().is_some() && (name.letter().is_some() || step.expressions()[0].is_some_and(|left| *left.head() == Head::Mul)))
}

pub(super) fn has_impulse(step: &Step) -> bool {
    let mut found = false;
    for side in &step.sides {
        walk(&side.row, &mut |row| {
            found |= row.windows(2).any(|pair| {
                pair[0].letter().is_some_and(conventions::is_impulse)
                    && pair[1].bracketed().is_some()
            });
        });
    }
    found
}
