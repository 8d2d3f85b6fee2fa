//! The mathematics of Typst, as `typst-syntax` parses it. A formula gets the tree that it has when typed in LaTeX.
//!
//! Only Typst's own names are known here. `document` has put the author's definitions in their places.

mod annotations;
mod calls;
mod grids;
mod names;
mod print;
mod render;
mod rows;
mod scripts;
mod symbols;
pub mod syntax;
#[cfg(test)]
pub mod tests;
mod typeset;

use typst_syntax::SyntaxNode;

use self::rows::Builder;
use self::syntax::{Part, within_depth};
use super::brackets::MOST_NESTING;
use super::latex::building::{MOST_BYTES, nearest, refusal};
use super::print::Printer;
use super::{
    Annotated, Arrow, Bracket, Change, Fault, Latex, Node, Notation, Relation, Row, Sources,
    TextEdit,
};
use crate::core::Expr;

const TOO_DEEP: Fault = Fault::TooDeep {
    limit: MOST_NESTING,
};

#[derive(Clone, Copy, Debug)]
pub struct Typst;

impl Typst {
    /// Whether a text is one symbol, number, string or call, which needs no brackets as an operand.
    pub fn is_one_token(text: &str) -> bool {
        tree_of(text).is_ok_and(|tree| Part::root(&tree).holds_one_token())
    }

    /// Whether Typst has this name in every formula.
    pub fn is_standard(name: &str) -> bool {
        names::sign(name).or(names::function(name)).is_some() || names::glyph(name).is_some()
    }
}

impl Notation for Typst {
    fn parse(&self, text: &str) -> Row {
        self.parse_annotated(text).row
    }

    fn parse_annotated(&self, text: &str) -> Annotated {
        let parsed = tree_of(text).and_then(|tree| {
            let row = Builder::new(text).row(Part::root(&tree));
            (nesting(&row) <= MOST_NESTING)
                .then_some((row, tree))
                .ok_or(TOO_DEEP)
        });
        match parsed {
            Ok((row, tree)) => annotations::annotated(row, Some(Part::root(&tree))),
            Err(fault) => annotations::annotated(refusal(fault, text), None),
        }
    }

    fn print(&self, expr: &Expr) -> String {
        Printer(self).whole(expr)
    }

    fn render(&self, change: &Change, sources: Sources) -> TextEdit {
        render::render(change, sources)
    }

    fn latex(&self, text: &str) -> String {
        typeset::latex(&self.parse(text))
    }

    fn relation_sign(&self, relation: Relation) -> &'static str {
        print::relation_sign(relation)
    }

    fn arrow_sign(&self, arrow: Arrow) -> &'static str {
        print::arrow_sign(arrow)
    }

    fn bracket_signs(&self, bracket: Bracket) -> [&'static str; 2] {
        bracket.glyphs()
    }

    fn prose(&self, words: &str) -> String {
        format!(r#""{}""#, words.replace('\\', r"\\").replace('"', r#"\""#))
    }

    fn nearest_command(&self, unknown: &str) -> Option<&'static str> {
        nearest(unknown, names::all())
    }

    /// A page that is copied carries LaTeX with it, and never Typst.
    fn is_garbled(&self, _: &str) -> bool {
        false
    }

    fn has_uneven_brackets(&self, text: &str) -> bool {
        !text.contains("chevron") && Latex.has_uneven_brackets(text)
    }
}

fn tree_of(text: &str) -> Result<SyntaxNode, Fault> {
    if text.len() > MOST_BYTES {
        return Err(Fault::TooLong { limit: MOST_BYTES });
    }
    within_depth(typst_syntax::parse_math(text)).ok_or(TOO_DEEP)
}

fn nesting(row: &[Node]) -> usize {
    let inner = row.iter().flat_map(Node::rows);
    inner.map(|row| 1 + nesting(row)).max().unwrap_or(0)
}
