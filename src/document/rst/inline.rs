//! The roles, literals and dollar signs within a paragraph.

use super::Reader;
use crate::document::Mapped;
use crate::document::delimiters::{self, Found, Host};
use crate::document::tex::Cursor;
use crate::span::Span;

/// The roles that refer to an equation.
const REFERENCES: [&str; 4] = ["eq", "math:numref", "numref", "ref"];
/// A longer name is no role, which keeps the search for its end short.
const LONGEST_ROLE: usize = 40;

/// What a paragraph holds besides words.
enum Piece<'a> {
    Formula { content: Span, is_display: bool },
    Unclosed(Span),
    Citation(&'a str),
    Other,
}

impl Reader<'_, '_> {
    pub(super) fn inline(&mut self, span: Span) {
        let paragraph = self.file.slice(span);
        let (mut cursor, mut words_start) = (Cursor::new(paragraph.text()), 0);
        while !cursor.is_exhausted()
            && let Some((start, token)) = cursor.token_at(|byte| b"`:$\\".contains(&byte))
        {
            if let Some(piece) = self.piece(&mut cursor, start, token) {
                self.builder.words(&cursor.text[words_start..start]);
                words_start = cursor.at;
                self.take(piece, &paragraph);
            }
        }
        self.builder.words(&cursor.text[words_start..]);
        self.builder.note_exhaustion(&paragraph, &cursor);
    }

    pub(super) fn is_math_role(&self, role: &str) -> bool {
        self.math_roles.contains(role)
    }

    /// What starts with the token that was just read.
    fn piece<'t>(&self, cursor: &mut Cursor<'t>, start: usize, token: &str) -> Option<Piece<'t>> {
        match token {
            "`" if cursor.eat("`") => cursor.until("``").map(|_| Piece::Other),
            "`" => cursor.attempt(|cursor| {
                let content = cursor.until("`")?;
                let is_link = cursor.eat("_");
                let role = cursor.attempt(|cursor| cursor.eat(":").then(|| role_name(cursor))?);
                let is_math = self.settings.is_math_default && !is_link;
                let role = role.unwrap_or(if is_math { "math" } else { "" });
                Some(self.interpreted(role, content, cursor.text))
            }),
            ":" => cursor.attempt(|cursor| {
                let role = role_name(cursor).filter(|_| cursor.eat("`"))?;
                let content = cursor.until("`")?;
                Some(self.interpreted(role, content, cursor.text))
            }),
            // Here these only escape a bracket.
            r"\(" | r"\[" => None,
            _ => Some(
                match delimiters::formula(cursor, start, token, Host::Markdown)? {
                    Found::Formula {
                        content,
                        is_display,
                    } => Piece::Formula {
                        content,
                        is_display,
                    },
                    Found::Unclosed(opener) => Piece::Unclosed(opener),
                },
            ),
        }
    }

    fn interpreted<'t>(&self, role: &str, content: Span, text: &'t str) -> Piece<'t> {
        if self.is_math_role(role) {
            let is_display = false;
            Piece::Formula {
                content,
                is_display,
            }
        } else if REFERENCES.contains(&role) {
            // The label may follow a caption, in angle brackets.
            let label = text[content.range()].rsplit('<').next().unwrap_or_default();
            Piece::Citation(label.trim_end_matches('>'))
        } else {
            Piece::Other
        }
    }

    fn take(&mut self, piece: Piece, paragraph: &Mapped) {
        match piece {
            Piece::Formula {
                content,
                is_display,
            } => self.formula(paragraph.slice(content), is_display),
            Piece::Unclosed(opener) => self.builder.unclosed(paragraph, opener),
            Piece::Citation(label) => self.builder.citation(label),
            Piece::Other => {}
        }
    }
}

/// The name of a role, with the colon after it.
fn role_name<'t>(cursor: &mut Cursor<'t>) -> Option<&'t str> {
    let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_.+:".contains(byte);
    let length = cursor
        .rest()
        .bytes()
        .take(LONGEST_ROLE)
        .take_while(is_in_name)
        .count();
    let (name, _) = cursor.rest()[..length].rsplit_once(':')?;
    cursor.at += name.len() + ":".len();
    Some(name)
}
