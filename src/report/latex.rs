//! The parts of a record that a page typesets, as LaTeX.

use itertools::Itertools;

use super::english::Formulas;
use crate::argument::{Chain, Side, Step};
use crate::elaborate::formulas_of;
use crate::notation::{Kind, Node, Notation, span_of};
use crate::repair::Suggestion;
use crate::span::Span;

/// Of a longer chain only the ends are cited.
const MOST_CITED_SIDES: usize = 3;

/// The left side, the sign and the right side after an edit. `None` if the edit lies outside them.
pub fn mended(step: &Step, suggestion: &Suggestion) -> Option<[String; 3]> {
    let [left, right] = &step.sides;
    let mut parts = [left.source(), step.typed_sign(), right.source()].map(str::to_owned);
    if suggestion.span == step.sign {
        parts[1] = suggestion.new.clone();
    } else if let Some(text) = edited(left, suggestion) {
        parts[0] = text;
    } else {
        parts[2] = edited(right, suggestion)?;
    }
    let notation = step.context.derivation.notation;
    Some(parts.map(|typed| notation.latex(&typed)))
}

/// The edit has its place in the file, and the side has its macros expanded.
fn edited(side: &Side, suggestion: &Suggestion) -> Option<String> {
    let (source, length) = (side.source(), suggestion.old.len());
    let is_place = |start: &usize| {
        let start_in_text = side.span.start + start;
        source
            .get(*start..)
            .is_some_and(|rest| rest.starts_with(&suggestion.old))
            && side
                .text
                .origin(Span::new(start_in_text, start_in_text + length))
                == suggestion.span
    };
    let start = (0..=source.len()).find(is_place)?;
    Some([&source[..start], &suggestion.new, &source[start + length..]].concat())
}

/// A chain as a sentence of one formula.
pub fn chain(chain: &Chain, notation: &dyn Notation) -> String {
    let side = |position: usize| notation.latex(chain.sides[position].source());
    let sign =
        |position: usize| notation.latex(notation.relation_sign(chain.signs[position].relation));
    let last = chain.signs.len();
    let pieces = if chain.sides.len() > MOST_CITED_SIDES {
        vec![
            side(0),
            sign(0),
            r"\cdots".to_owned(),
            sign(last - 1),
            side(last),
        ]
    } else {
        (0..=last)
            .map(side)
            .interleave((0..last).map(sign))
            .collect()
    };
    Formulas::delimited(&pieces.join(" "))
}

/// A `let` or an `assume` as a sentence, with its formulas told from its words.
pub fn declaration(text: &str, notation: &dyn Notation) -> String {
    let nodes = formulas_of(text, notation)
        .map(|(_, nodes)| nodes)
        .unwrap_or_default();
    let parts_formulas = |node: &Node| matches!(node.kind, Kind::Comma | Kind::Or);
    let formulas = nodes
        .split(parts_formulas)
        .filter(|formula| !formula.is_empty());
    let (mut sentence, mut copied) = (String::new(), 0);
    for span in formulas.map(span_of) {
        // A part that is refused as a whole spans the words before it too.
        let Some((words, formula)) = text.get(copied..span.start).zip(text.get(span.range()))
        else {
            break;
        };
        sentence += words;
        sentence += &Formulas::delimited(&notation.latex(formula));
        copied = span.end;
    }
    sentence + &text[copied..]
}
