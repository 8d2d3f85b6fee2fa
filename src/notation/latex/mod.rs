//! LaTeX, with the shorthand that people type.

mod annotations;
mod arguments;
mod commands;
mod grids;
mod length;
mod lettering;
mod nesting;
mod parse;
mod prescript;
mod print;
mod render;
mod roles;
mod rows;
mod scripts;
mod siunitx;
mod source;
mod standard;
mod switches;
mod symbols;
mod words;

pub use parse::first_token;

/// What other notations build their rows with, so that one formula has one tree however it is typed.
pub(super) mod building {
    pub use super::commands::marked;
    pub use super::lettering::{accented, in_whole_font, text_kind};
    pub use super::parse::{MOST_BYTES, refusal};
    pub use super::print::accent_command;
    pub use super::rows::{number, push_known, push_symbol};
    pub use super::scripts::{Script, attach};
    pub use super::source::nearest;
}

use super::{Annotated, Arrow, Bracket, Change, Kind, Notation, Relation, Row, Sources, TextEdit};
use crate::core::Expr;

#[derive(Clone, Copy, Debug)]
pub struct Latex;

impl Latex {
    /// What one character, command or ligature stands for, for those who scan text without parsing it.
    pub fn symbol(token: &str) -> Option<&'static Kind> {
        symbols::symbol(token)
    }

    /// Every token that is a relation sign or an arrow and makes a step.
    #[cfg(test)]
    pub fn step_signs() -> impl Iterator<Item = &'static str> {
        symbols::spellings().filter(|token| Latex::symbol(token).is_some_and(Kind::is_step_sign))
    }
}

impl Notation for Latex {
    fn parse(&self, text: &str) -> Row {
        parse::parse(text).unwrap_or_else(|fault| parse::refusal(fault, text))
    }

    fn parse_annotated(&self, text: &str) -> Annotated {
        match parse::parse(text) {
            Ok(row) => annotations::annotated(row, text),
            Err(fault) => annotations::annotated(parse::refusal(fault, text), ""),
        }
    }

    fn print(&self, expr: &Expr) -> String {
        super::print::Printer(self).whole(expr)
    }

    fn render(&self, change: &Change, sources: Sources) -> TextEdit {
        render::render(change, sources)
    }

    fn relation_sign(&self, relation: Relation) -> &'static str {
        symbols::relation_sign(relation)
    }

    fn arrow_sign(&self, arrow: Arrow) -> &'static str {
        symbols::arrow_sign(arrow)
    }

    fn bracket_signs(&self, bracket: Bracket) -> [&'static str; 2] {
        symbols::bracket_signs(bracket)
    }

    fn prose(&self, words: &str) -> String {
        format!(r"\text{{{words}}}")
    }

    fn nearest_command(&self, unknown: &str) -> Option<&'static str> {
        source::nearest_command(unknown)
    }

    fn is_garbled(&self, text: &str) -> bool {
        source::is_garbled(text)
    }

    fn has_uneven_brackets(&self, text: &str) -> bool {
        source::has_uneven_brackets(text)
    }
}
