//! The names of variables and functions.

use crate::core::{Origin, Spelling, Stem, Symbol as Name};
use crate::notation::greek_command;

impl Name {
    pub fn new(text: &str) -> Name {
        Name::written(Stem::Phrase(text.into()))
    }
    pub fn text(&self) -> &str {
        match self.origin() {
            Origin::Written(Spelling {
                stem: Stem::Phrase(text),
                ..
            }) => text,
            Origin::Member(own, _)
            | Origin::Entry(own, _)
            | Origin::Twin(own)
            | Origin::Copy(own, _) => own.text(),
            _ => "#",
        }
    }
    pub fn is_invented(&self) -> bool {
        self.text().starts_with('#')
    }

    fn stem(&self) -> &str {
        self.text().split(['_', '^']).next().unwrap_or_default()
    }

    pub fn is_bold(&self) -> bool {
        self.stem().contains(r"\mathbf{") || self.stem().contains(r"\vec{")
    }

    /// The letter under any accents and fonts.
    pub fn letter(&self) -> char {
        let stem = self.stem().trim_end_matches(['}', '\'']);
        stem.rsplit('{')
            .next()
            .and_then(|inner| inner.chars().next())
            .unwrap_or('#')
    }

    /// The name without its bold face: that of the entries.
    pub fn unbolded(&self) -> Name {
        if !self.is_bold() {
            return self.clone();
        }
        let font = if self.text().contains(r"\mathbf{") {
            r"\mathbf{"
        } else {
            r"\vec{"
        };
        let (before, after) = self.text().split_once(font).unwrap_or_default();
        Name::new(&format!("{before}{}", after.replacen('}', "", 1)))
    }

    pub fn latex(&self) -> String {
        let mut latex = String::new();
        let mut characters = self.text().chars().peekable();
        while let Some(character) = characters.next() {
            match greek_command(character) {
                Some(command) => {
                    let space = if characters.peek().is_some_and(char::is_ascii_alphabetic) {
                        " "
                    } else {
                        ""
                    };
                    latex += &format!("\\{command}{space}");
                }
                None if character == '#' => {}
                None => latex.push(character),
            }
        }
        latex
    }

    /// The name in plain Unicode, such as `μ₀`.
    pub fn plain(&self) -> String {
        const ACCENTS: [(&str, &str); 6] = [
            ("hat", "\u{302}"),
            ("bar", "\u{304}"),
            ("tilde", "\u{303}"),
            ("dot", "\u{307}"),
            ("ddot", "\u{308}"),
            ("vec", "\u{20d7}"),
        ];
        let (family, indices) = (
            self.text(),
            &self
                .indices()
                .iter()
                .map(i64::to_string)
                .collect::<Vec<_>>()
                .join("@"),
        );
        let mut text = family.replace('#', "");
        while let Some(start) = text.rfind('\\') {
            let Some((command, rest)) = text[start + 1..].split_once('{') else {
                break;
            };
            let (inner, rest) = rest.split_once('}').unwrap_or((rest, ""));
            let mark = ACCENTS
                .iter()
                .find(|(accent, _)| *accent == command)
                .map_or("", |(_, mark)| mark);
            text = format!("{}{inner}{mark}{rest}", &text[..start]);
        }
        if let Some((stem, (script, rest))) = text
            .split_once("_{")
            .and_then(|(stem, rest)| Some((stem, rest.split_once('}')?)))
        {
            text = format!("{stem}{}{rest}", subscript(script));
        }
        let separator = if indices.split('@').all(|index| index.len() == 1) {
            ""
        } else {
            ","
        };
        text.replace(['{', '}'], "") + &subscript(&indices.replace('@', separator))
    }
}

pub fn subscript(script: &str) -> String {
    small(script, "₀₁₂₃₄₅₆₇₈₉₋").unwrap_or_else(|| format!("_{script}"))
}

/// Digits and minus signs in the given small forms.
pub fn small(script: &str, forms: &str) -> Option<String> {
    script
        .chars()
        .map(|character| forms.chars().nth("0123456789-".find(character)?))
        .collect()
}
