//! Carries out the definitions of `.deriv` text, and expands its macros.

use super::Builder;
use crate::document::conditionals::shown;
use crate::document::macros::Definition;
use crate::document::tex::{self, Cursor};
use crate::document::{Item, Mapped};
use crate::outcome::Problem;
use crate::span::Span;

impl Builder<'_> {
    pub fn block(&mut self, body: Mapped) {
        let (mut cursor, mut expanded) = (Cursor::new(body.text()), Mapped::default());
        while !cursor.rest().is_empty() && !cursor.is_exhausted() {
            let code = code(&mut cursor);
            if code.start < code.end {
                self.expand_into(&mut expanded, body.slice(code));
            } else if !self.definition(&mut cursor, &body) {
                // Titles and comments stay as they are.
                if !cursor.eat("\n") {
                    cursor.skip_line();
                }
                expanded.push_slice(&body, cursor.since(code.start));
            }
        }
        self.note_exhaustion(&body, &cursor);
        self.push(Item::Block(expanded));
    }

    fn expand_into(&mut self, expanded: &mut Mapped, code: Mapped) {
        let origin = code.whole();
        match self.macros.expand(code, &mut self.expansion_budget) {
            Ok(code) => {
                let code = shown(code);
                expanded.push_slice(&code, Span::new(0, code.text().len()));
            }
            Err(limit) => self.error(limit.at(origin)),
        }
    }

    /// Carries out the definition at the cursor, if there is one.
    fn definition(&mut self, cursor: &mut Cursor, body: &Mapped) -> bool {
        let start = cursor.at;
        let Some(definitions) = cursor.attempt(definitions) else {
            return false;
        };
        if definitions.iter().any(Definition::is_ignored) {
            let message = "this command always has its usual meaning; give the macro another name";
            self.error(Problem::new(body.origin(cursor.since(start)), message));
        }
        self.macros.define_all(&definitions, true);
        true
    }
}

fn definitions(cursor: &mut Cursor) -> Option<Vec<Definition>> {
    let command = cursor.token();
    Definition::read(cursor, command)
}

/// The text up to a title, a comment, a definition, or a line break outside braces.
fn code(cursor: &mut Cursor) -> Span {
    let (start, mut depth) = (cursor.at, 0_usize);
    while !cursor.is_exhausted()
        && let Some((at, token)) = cursor.token_at(|byte| b"\\{}%#\n".contains(&byte))
    {
        let is_end = match token {
            "{" | "}" => {
                depth = if token == "{" {
                    depth + 1
                } else {
                    depth.saturating_sub(1)
                };
                false
            }
            "%" => true,
            "#" => tex::starts_line(&cursor.text[..at]),
            // A brace that is left open must not reach past a blank line.
            "\n" => depth == 0 || tex::first_line(cursor.rest()).trim().is_empty(),
            _ => Definition::read(cursor, token).is_some(),
        };
        if is_end {
            cursor.at = at;
            break;
        }
    }
    cursor.since(start)
}
