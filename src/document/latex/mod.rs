//! Reads LaTeX.

mod displays;
mod hidden;
mod scanner;

pub use self::scanner::{Event, Scanner};
use super::Mapped;
use super::builder::Builder;
use super::conditionals::Branches;
use super::delimiters::{Found, Host};
use super::includes::Entry;
use super::macros::Macros;
use super::sectioning::Role;
use super::tex;
use crate::span::Span;

pub fn read(file: &Mapped, builder: &mut Builder) {
    let mut reader = Reader {
        file,
        scanner: Scanner::new(file.text()),
        builder,
        branches: Branches::default(),
        open_blocks: 0,
    };
    while let Some(event) = reader.scanner.next(Some(reader.builder.macros())) {
        reader.take(event);
    }
    reader.builder.end_prose(file.text());
    reader.builder.note_exhaustion(file, &reader.scanner.cursor);
}

struct Reader<'a, 'b> {
    file: &'a Mapped,
    scanner: Scanner<'a>,
    builder: &'a mut Builder<'b>,
    branches: Branches,
    /// The open environments that pose a task or respond to one.
    open_blocks: usize,
}

impl Reader<'_, '_> {
    fn take(&mut self, event: Event) {
        let (file, here) = (self.file, self.scanner.cursor.at);
        match event {
            Event::Heading(title) => {
                let role = Role::of_heading(title);
                let length = if role == Role::Statement {
                    title.len()
                } else {
                    0
                };
                self.pass_over(Span::new(here, here + length));
                self.builder.begin(role, title, self.open_blocks > 0);
            }
            Event::Other("\\question") => {
                self.pass_over(Span::new(here, here));
                self.builder.section("question");
            }
            Event::Begin(name) if let Some(role) = Role::of_environment(name) => {
                self.pass_over(Span::new(here, here));
                self.builder.begin(role, name, self.open_blocks > 0);
                self.open_blocks += 1;
            }
            Event::End(name) if Role::of_environment(name).is_some() => {
                self.pass_over(Span::new(here, here));
                self.open_blocks = self.open_blocks.saturating_sub(1);
                self.builder.end_block();
            }
            Event::Math(Found::Formula {
                content,
                is_display,
            }) => {
                self.pass_over(Span::new(content.start, here));
                self.builder
                    .formula(file.slice(content), is_display, Host::Latex);
            }
            Event::Math(Found::Unclosed(opener)) => self.builder.unclosed(file, opener),
            Event::Wrapped(span) => {
                self.pass_over(span);
                self.builder.wrapped_formula(file.slice(span));
            }
            Event::Comment(span) => {
                self.pass_over(span);
                self.builder
                    .comment(file, span, Span::new(span.start + 1, span.end));
            }
            Event::Hidden(span) => self.pass_over(span),
            Event::Entry(entry, span) => self.follow(entry, span),
            Event::Class { file, span, .. } => self.follow(Entry::Includes(vec![file]), span),
            Event::EndDocument => self.scanner.cursor.at = file.text().len(),
            Event::Begin(_) | Event::End(_) | Event::Other(_) => {}
        }
    }

    fn follow(&mut self, entry: Entry, span: Span) {
        let (cursor, is_sure) = (&mut self.scanner.cursor, self.branches.is_sure());
        match entry {
            Entry::Condition(mark) => {
                self.branches.follow(&mark, self.builder.macros());
                if let Some(hidden) = self.branches.pass_hidden(cursor) {
                    self.pass_over(hidden);
                }
            }
            // TeX still reads the rest of the line.
            Entry::EndInput if is_sure && self.scanner.hidden_ahead.is_empty() => {
                let line_end = cursor.at + tex::first_line(cursor.rest()).len();
                self.scanner
                    .hidden_ahead
                    .push(Span::new(line_end, cursor.text.len()));
            }
            entry => self.builder.follow(entry, is_sure, self.file.origin(span)),
        }
    }

    /// Marks a part of the text as no prose.
    fn pass_over(&mut self, other: Span) {
        self.builder.prose_around(self.file.text(), other);
    }
}

/// The formulas of a piece of text in which macros are already expanded, each with whether it is a display.
pub fn formulas_in(text: &Mapped) -> Vec<(Mapped, bool)> {
    let (mut scanner, macros) = (Scanner::new(text.text()), Macros::default());
    let formula = |event| match event {
        Event::Math(Found::Formula {
            content,
            is_display,
        }) => Some((text.slice(content).trimmed(), is_display)),
        _ => None,
    };
    std::iter::from_fn(|| scanner.next(Some(&macros)))
        .filter_map(formula)
        .collect()
}
