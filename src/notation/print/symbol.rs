//! Symbols as text, also those that the page does not have.

use itertools::Itertools;

use super::Printer;
use crate::core::{Origin, Purpose, Symbol};

impl Printer<'_> {
    pub(super) fn symbol(self, symbol: &Symbol) -> String {
        match symbol.origin() {
            Origin::Written(spelling) => self.0.spelling(spelling),
            Origin::Numbered(number) => self.glyph('s') + &self.0.subscript(&number.to_string()),
            Origin::Member(whole, indices) | Origin::Entry(whole, indices) => {
                self.member(whole, &indices.iter().join(","))
            }
            Origin::Outcome(variable, outcome) => format!("{}({outcome})", self.symbol(variable)),
            Origin::Weight(_, outcome) => self.glyph('p') + &self.0.subscript(&outcome.to_string()),
            Origin::Twin(variable) => self.symbol(variable) + "'",
            Origin::Copy(original, _) => self.symbol(original),
            Origin::Auxiliary(Purpose::Size, number) => {
                self.glyph('n') + &self.0.subscript(&number.to_string())
            }
            Origin::Auxiliary(Purpose::Bound, _) => self.glyph('k'),
            Origin::Auxiliary(Purpose::Parameter | Purpose::Place | Purpose::Unit, _) => {
                self.glyph('u')
            }
            Origin::Auxiliary(Purpose::Length, _) => self.glyph('N'),
            Origin::Auxiliary(Purpose::Factor, _) => self.glyph('c'),
        }
    }

    pub(super) fn member(self, family: &Symbol, indices: &str) -> String {
        let has_subscript = family
            .spelling()
            .is_none_or(|spelling| spelling.subscript.is_some());
        let family = self.symbol(family);
        let base = if has_subscript {
            format!("({family})")
        } else {
            family
        };
        base + &self.0.subscript(indices)
    }
}
