//! Carries out the `deriv:` comments.

use super::{Builder, within_size};
use crate::document::cleaning::clean;
use crate::document::delimiters::Host;
use crate::document::directive::{Directive, directives};
use crate::document::limits::Limit;
use crate::document::{Item, Mapped, Skip};
use crate::outcome::Problem;
use crate::span::Span;

impl Builder<'_> {
    /// Takes any comment amid LaTeX formulas, by its place in `text` with and without its delimiters.
    pub fn comment(&mut self, text: &Mapped, whole: Span, inside: Span) {
        for statement in self.obey(text, whole, inside) {
            let origin = statement.whole();
            let cleaned = within_size(statement).and_then(|text| clean(text, Host::Markdown));
            let expanded = cleaned.and_then(|cleaned| self.expand(cleaned.text));
            self.statement(expanded, origin);
        }
    }

    /// Does what a comment asks for, but only returns its statements, whose macros are still to be expanded.
    pub fn obey(&mut self, text: &Mapped, whole: Span, inside: Span) -> Vec<Mapped> {
        let mut statements = Vec::new();
        let comment = text.origin(Span::new(
            whole.start,
            whole.start + text.text()[whole.range()].trim_end().len(),
        ));
        for directive in directives(&text.text()[inside.range()]) {
            match directive {
                Directive::Statement(span) => {
                    statements.push(text.slice(Span::new(
                        inside.start + span.start,
                        inside.start + span.end,
                    )));
                }
                Directive::Skip(step) => self.replace_skip(Some(Skip {
                    comment,
                    region: comment,
                    step,
                })),
                Directive::Off => self.is_off = true,
                Directive::On => self.is_off = false,
                Directive::Unknown => self.document.warnings.push(Problem {
                    hint: Some(
                        "write `let ...`, `assume ...`, `skip`, `skip N`, `off` or `on`".to_owned(),
                    ),
                    ..Problem::new(comment, "this `deriv:` comment is not understood")
                }),
            }
        }
        statements
    }

    pub fn statement(&mut self, expanded: Result<Mapped, Limit>, origin: Span) {
        self.section.items.push(match expanded {
            Ok(text) => Item::Statement(text.trimmed()),
            Err(limit) => Item::Refused(limit.at(origin)),
        });
    }

    pub(super) fn replace_skip(&mut self, skip: Option<Skip>) {
        if let Some(unused) = std::mem::replace(&mut self.pending_skip, skip) {
            let message = match skip {
                Some(_) => "this `skip` has no effect: another one comes before the next formula",
                None => "this `skip` has no effect: no formula with a step follows it",
            };
            self.document
                .warnings
                .push(Problem::new(unused.comment, message));
        }
    }
}
