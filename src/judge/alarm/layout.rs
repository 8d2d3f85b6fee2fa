//! Chains that are laid out like calculations, and are none.

use itertools::Itertools;

use crate::argument::{Chain, Step};
use crate::core::{Expr, Head, IndexSet, Letter};
use crate::elaborate::{conventions, is_term};
use crate::notation::{Big, Bracket, Kind, Node, Operator, Relation, walk};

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
    has_limits
        && step.relation() == Some(Relation::Equal)
        && left.head().bound_variable().is_some_and(is_left_over)
        && !right.any(is_open)
        && !may_call_factor(step)
}

/// Whether its left side is written as `f(x)`, whatever that is read as, and so may define a function.
pub(super) fn may_define_function(step: &Step) -> bool {
    matches!(&*step.sides[0].row, [name, arguments] if name.bracketed().is_none() && arguments.bracketed().is_some() && (name.letter().is_some() || step.expressions()[0].is_some_and(|left| *left.head() == Head::Mul)))
}

/// Whether its sides are written in digits and units alone, which leaves no letter to misread.
pub(super) fn has_no_letters(step: &Step) -> bool {
    occurrences(step).all(|(node, _)| node.is_upright())
}

/// Whether it has an impulse such as `δ(t)`, or a length such as `AB`. Neither is a product.
pub(super) fn has_false_products(step: &Step) -> bool {
    let derivation = step.context.derivation;
    let has_impulse = occurrences(step)
        .any(|(node, is_called)| is_called && node.letter().is_some_and(conventions::is_impulse));
    let has_matrices = || {
        step.expressions()
            .iter()
            .flatten()
            .any(|side| side.any(|part| derivation.is_matrix(part)))
    };
    has_impulse
        || (step
            .sides
            .iter()
            .any(|side| derivation.usage.has_segment(&side.row))
            && !has_matrices())
}

/// Whether a letter has an exponent that nobody means as a power, as in `H⁰`, or stands both with and without a star.
pub(super) fn has_false_powers(step: &Step) -> bool {
    let letters = occurrences(step).map(|(node, _)| node).collect_vec();
    let is_plain_twin =
        |node: &Node, other: &Node| other.letter() == node.letter() && other.superscript.is_none();
    letters
        .iter()
        .any(|node| match node.superscript.as_deref() {
            Some([only]) if only.operator() == Some(Operator::Star) => {
                letters.iter().any(|other| is_plain_twin(node, other))
            }
            Some([only]) => {
                node.letter() != Some(conventions::EULER)
                    && only
                        .numeral()
                        .is_some_and(|numeral| numeral.whole() == Some(0))
            }
            _ => false,
        })
}

/// Whether a letter that is read as a factor has brackets after it wherever it stands, as a function would.
pub(super) fn may_call_factor(step: &Step) -> bool {
    let factors: IndexSet<Letter> = step
        .expressions()
        .iter()
        .flatten()
        .flat_map(|side| side.find(|part| part.as_symbol().is_some()))
        .filter_map(|part| conventions::letter_of(part.as_symbol()?))
        .collect();
    let looks_like_function =
        |letter: Letter| letter.glyph.is_uppercase() || conventions::may_be_function(letter);
    let uses = occurrences(step)
        .filter_map(|(node, is_called)| Some((node.letter()?, is_called)))
        .into_group_map();
    uses.iter().any(|(letter, calls)| {
        factors.contains(letter)
            && looks_like_function(*letter)
            && calls.len() > 1
            && !calls.contains(&false)
    })
}

/// Whether its letters have no subscripts and no marks, as those of a law have. A formula about particular things has them.
pub(super) fn has_plain_letters(step: &Step) -> bool {
    let is_marked = |node: &Node| {
        node.letter().is_some_and(|letter| {
            node.subscript.is_some() || node.primes > 0 || letter.accents().next().is_some()
        })
    };
    !occurrences(step).any(|(node, _)| is_marked(&node))
}

/// Each letter of the step, and whether brackets follow it.
fn occurrences(step: &Step) -> impl Iterator<Item = (Node, bool)> {
    let mut found = Vec::new();
    for side in &step.sides {
        walk(&side.row, &mut |row| {
            for (position, node) in row
                .iter()
                .enumerate()
                .filter(|(_, node)| node.letter().is_some())
            {
                let is_called = row.get(position + 1).is_some_and(|next| {
                    matches!(next.kind, Kind::Group(Bracket::Round | Bracket::Curly, ..))
                });
                found.push((node.clone(), is_called));
            }
        });
    }
    found.into_iter()
}
