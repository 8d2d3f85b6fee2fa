//! The names of hypergeometric functions, whose first subscript stands before the letter.

use super::parse::{Pair, span};
use crate::notation::{Kind, Node};

/// The subscripts before and after the `F`, and the name of the function.
const NAMES: [([&str; 2], &str); 2] = [(["2", "1"], "₂F₁"), (["1", "1"], "₁F₁")];

/// The name that starts at this subscript, which it takes from the rest. In `m_2F_1` the subscript has a base.
pub(super) fn hypergeometric_name(
    script: &Pair,
    before: Option<&Node>,
    rest: &mut &[Pair],
) -> Option<Node> {
    let [letter, last, after @ ..] = *rest else {
        return None;
    };
    let has_base =
        before.is_some_and(|base| base.span.end == span(script).start && !base.is_infix());
    if has_base || letter.as_str() != "F" {
        return None;
    }
    let [first, second] = [script, last].map(|pair| {
        Some(
            pair.as_str()
                .strip_prefix('_')?
                .trim_matches(['{', '}', ' ']),
        )
    });
    let written = [first?, second?];
    let (_, name) = NAMES
        .iter()
        .find(|(subscripts, _)| *subscripts == written)?;
    *rest = after;
    Some(Node::new(
        Kind::Word((*name).into()),
        span(script).join(span(last)),
    ))
}
