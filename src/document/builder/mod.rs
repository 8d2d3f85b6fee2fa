//! Assembles a [`Document`] from what a reader finds, in order. All that the formats share happens here.

mod blocks;
mod sections;

use self::sections::Responses;
use super::cleaning::clean;
use super::conditionals::shown;
use super::delimiters::Host;
use super::directive::{Directive, directives, holds_relation};
use super::discovery::Surroundings;
use super::includes::Entry;
use super::limits::{self, Limit};
use super::macros::{Definition, Macros};
use super::tex::{self, Cursor};
use super::{Document, Formula, Item, Mapped, Section, Skip, Source, latex};
use crate::outcome::Problem;
use crate::span::Span;

pub struct Builder<'a> {
    document: Document,
    section: Section,
    macros: Macros,
    surroundings: Option<Surroundings<'a>>,
    /// The definitions and includes of a text that has no surroundings.
    entries: Vec<Entry>,
    responses: Responses,
    /// The bytes that macros may still read and write.
    expansion_budget: usize,
    is_off: bool,
    pending_skip: Option<Skip>,
    /// The prose since the last formula, and the offset at which more of it begins in the text being read.
    prose: String,
    prose_start: usize,
}

impl<'a> Builder<'a> {
    pub fn new(source: &Source<'a>) -> Builder<'a> {
        let (mut document, mut macros) = (Document::default(), Macros::default());
        let surroundings = source.home.map(|(project, path)| {
            document.project_statements = project.statements(path);
            project.enter(source, path, &mut macros)
        });
        let expansion_budget = limits::expansion_bytes(source.text.len());
        let section = Section::default();
        Builder {
            document,
            section,
            macros,
            surroundings,
            entries: Vec::new(),
            responses: Responses::default(),
            expansion_budget,
            is_off: false,
            pending_skip: None,
            prose: String::new(),
            prose_start: 0,
        }
    }

    pub fn finish(mut self) -> Document {
        self.section("");
        self.replace_skip(None);
        self.document
    }

    pub fn macros(&self) -> &Macros {
        &self.macros
    }

    pub fn take_entries(&mut self) -> Vec<Entry> {
        std::mem::take(&mut self.entries)
    }

    /// Takes the text up to `other` as prose, and passes over that.
    pub fn prose_around(&mut self, text: &str, other: Span) {
        self.prose += text.get(self.prose_start..other.start).unwrap_or_default();
        self.prose_start = self.prose_start.max(other.end);
    }

    /// Takes the rest of a file or a cell as prose.
    pub fn end_prose(&mut self, text: &str) {
        self.prose_around(text, Span::new(text.len(), text.len()));
        self.prose += "\n\n";
        self.prose_start = 0;
    }

    pub fn define(&mut self, definitions: Vec<Definition>) {
        if !definitions.is_empty() {
            self.follow(Entry::Definitions(definitions), true, Span::default());
        }
    }

    /// Carries out a definition or an include. `is_sure` tells whether TeX is sure to come to it.
    pub fn follow(&mut self, entry: Entry, is_sure: bool, origin: Span) {
        match (&mut self.surroundings, &entry) {
            (_, Entry::Definitions(definitions)) => self.macros.define_all(definitions, is_sure),
            (Some(around), _) => {
                if let Err(limit) = around.inclusion.follow(&entry, is_sure, &mut self.macros) {
                    self.error(limit.at(origin));
                }
            }
            (None, _) => {}
        }
        if self.surroundings.is_none() {
            self.entries.push(entry);
        }
    }

    /// Takes a formula that is not shown, for its definitions.
    pub fn hidden_formula(&mut self, text: Mapped, host: Host) {
        if let Ok(cleaned) = clean(text, host) {
            self.define(cleaned.definitions);
        }
    }

    pub fn formula(&mut self, text: Mapped, is_display: bool, host: Host) {
        if let Some(text) = self.prepare(text, host) {
            self.push_formula(text, is_display);
        }
    }

    /// Takes LaTeX whose delimiters appear only once its macros are expanded.
    pub fn wrapped_formula(&mut self, text: Mapped) {
        for (text, is_display) in self
            .prepare(text, Host::Latex)
            .iter()
            .flat_map(latex::formulas_in)
        {
            self.push_formula(text, is_display);
        }
    }

    /// Takes any comment, by its place in `text` with and without its delimiters.
    pub fn comment(&mut self, text: &Mapped, whole: Span, inside: Span) {
        let comment = text.origin(Span::new(
            whole.start,
            whole.start + text.text()[whole.range()].trim_end().len(),
        ));
        for directive in directives(&text.text()[inside.range()]) {
            match directive {
                Directive::Statement(span) => {
                    self.statement(text.slice(Span::new(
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
    }

    pub fn unclosed(&mut self, text: &Mapped, opener: Span) {
        let message = format!("this `{}` is never closed", &text.text()[opener.range()]);
        self.push(Item::Refused(Problem::new(text.origin(opener), message)));
    }

    pub fn error(&mut self, problem: Problem) {
        self.document.errors.push(problem);
    }

    /// Reports a reader that gave up before the end of its text.
    pub fn note_exhaustion(&mut self, text: &Mapped, cursor: &Cursor) {
        if cursor.is_exhausted() {
            self.error(Limit::Search.at(text.origin(cursor.since(cursor.at))));
        }
    }

    fn push(&mut self, item: Item) {
        if !self.is_off {
            self.section.items.push(item);
        }
    }

    fn statement(&mut self, text: Mapped) {
        let origin = text.whole();
        let cleaned = within_size(text).and_then(|text| clean(text, Host::Markdown));
        let expanded = cleaned.and_then(|cleaned| self.expand(cleaned.text));
        self.section.items.push(match expanded {
            Ok(text) => Item::Statement(text.trimmed()),
            Err(limit) => Item::Refused(limit.at(origin)),
        });
    }

    /// Acts on the comments and definitions of a formula and expands the rest, or records why it cannot.
    fn prepare(&mut self, text: Mapped, host: Host) -> Option<Mapped> {
        let origin = text.whole();
        let prepared = within_size(text)
            .and_then(|text| clean(text, host))
            .and_then(|cleaned| {
                self.define(cleaned.definitions);
                for comment in &cleaned.comments {
                    let whole = Span::new(0, comment.text().len());
                    self.comment(comment, whole, whole);
                }
                self.expand(cleaned.text)
            });
        prepared
            .map(Mapped::trimmed)
            .map_err(|limit| self.push(Item::Refused(limit.at(origin))))
            .ok()
    }

    /// A guess may bring in further unknown commands. The limit on the depth of macros bounds the rounds.
    fn expand(&mut self, text: Mapped) -> Result<Mapped, Limit> {
        loop {
            let expanded = shown(
                self.macros
                    .expand(text.clone(), &mut self.expansion_budget)?,
            );
            let has_guessed = self.surroundings.as_mut().is_some_and(|around| {
                around
                    .guesser
                    .adopt(expanded.text(), &around.inclusion, &mut self.macros)
            });
            if !has_guessed {
                return Ok(expanded);
            }
        }
    }

    fn push_formula(&mut self, text: Mapped, is_display: bool) {
        if text.text().is_empty() || self.is_off {
            return;
        }
        let interjections = if is_display {
            intertext_formulas(&text)
        } else {
            Vec::new()
        };
        let skip = self.pending_skip.take_if(|_| holds_relation(text.text()));
        self.section.skips.extend(skip.map(|skip| Skip {
            region: text.whole(),
            ..skip
        }));
        let lead = std::mem::take(&mut self.prose);
        self.push(Item::Formula(Formula {
            text,
            is_display,
            lead,
        }));
        for text in interjections {
            self.push_formula(text, false);
        }
    }

    fn replace_skip(&mut self, skip: Option<Skip>) {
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

fn within_size(text: Mapped) -> Result<Mapped, Limit> {
    if text.text().len() > limits::FORMULA_BYTES {
        Err(Limit::FormulaSize)
    } else {
        Ok(text)
    }
}

/// The formulas in the sentences between the rows of a display.
fn intertext_formulas(display: &Mapped) -> Vec<Mapped> {
    let (mut cursor, mut formulas) = (Cursor::new(display.text()), Vec::new());
    while let Some((_, command)) = cursor.token_at(|byte| byte == b'\\') {
        if tex::is_intertext(command) {
            let Some(sentence) = cursor.group_span() else {
                break;
            };
            formulas.extend(
                latex::formulas_in(&display.slice(sentence))
                    .into_iter()
                    .map(|(text, _)| text),
            );
        }
    }
    formulas
}
