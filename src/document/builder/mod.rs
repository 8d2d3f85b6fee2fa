//! Assembles a [`Document`] from what a reader finds, in order. All that the formats share happens here.

mod blocks;
mod comments;
mod prose;
mod sections;

use self::sections::Responses;
use super::cleaning::clean;
use super::conditionals::shown;
use super::delimiters::Host;
use super::directive::holds_relation;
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
        document.notation = source.format.notation();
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
            .map_err(|limit| self.refuse(limit, origin))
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
        let interjections = if is_display {
            intertext_formulas(&text)
        } else {
            Vec::new()
        };
        self.add_formula(text, is_display, holds_relation);
        for text in interjections {
            self.push_formula(text, false);
        }
    }

    /// Takes a formula in any notation, whose macros are already expanded.
    pub fn add_formula(&mut self, text: Mapped, is_display: bool, has_step: fn(&str) -> bool) {
        if text.text().is_empty() || self.is_off {
            return;
        }
        let skip = self.pending_skip.take_if(|_| has_step(text.text()));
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
    }

    /// Takes a formula that went past a limit.
    pub fn refuse(&mut self, limit: Limit, origin: Span) {
        self.push(Item::Refused(limit.at(origin)));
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
