//! Reads LaTeX. The scanner only reports what it meets, so that included files are read by the same rules.

use super::Mapped;
use super::builder::Builder;
use super::delimiters::{self, Found, Host};
use super::includes::Include;
use super::macros::{Definition, Macro, Macros};
use super::sectioning::{environment_starts_section, heading_starts_section};
use super::switches::Switches;
use super::tex::Cursor;
use crate::span::Span;

pub fn read(file: &Mapped, builder: &mut Builder) {
    let mut cursor = Cursor::new(file.text());
    let mut switches = Switches::default();
    while let Some(event) = next_event(&mut cursor, Some(builder.macros())) {
        if let Some(other) = event.apart_from_prose(&cursor) {
            builder.prose_around(file.text(), other);
        }
        match event {
            Event::Section(title) => builder.section(title),
            Event::Math(Found::Formula {
                content,
                is_display,
            }) => {
                builder.formula(file.slice(content), is_display, Host::Latex);
            }
            Event::Math(Found::Unclosed(opener)) => builder.unclosed(file, opener),
            Event::Wrapped(span) => builder.wrapped_formula(file.slice(span)),
            Event::Comment(span) => {
                builder.comment(file, span, Span::new(span.start + 1, span.end))
            }
            Event::Definitions(definitions) => builder.define(&definitions),
            Event::Includes(includes, span) => builder.include(&includes, file.origin(span)),
            Event::Command(command) => switches.follow(command, &mut cursor),
            Event::DocumentClass => {}
        }
    }
    builder.end_prose(file.text());
    builder.note_exhaustion(file, &cursor);
}

pub enum Event<'a> {
    Section(&'a str),
    Math(Found),
    /// A display whose delimiters are hidden in the user's own macros or environment.
    Wrapped(Span),
    Comment(Span),
    Definitions(Vec<Definition>),
    Includes(Vec<Include>, Span),
    /// Any other command.
    Command(&'a str),
    /// The mark of a root file.
    DocumentClass,
}

impl Event<'_> {
    /// The part of the text that the event has taken, and that is no prose.
    fn apart_from_prose(&self, cursor: &Cursor) -> Option<Span> {
        match self {
            Event::Math(Found::Formula { content, .. }) => Some(cursor.since(content.start)),
            Event::Wrapped(span) | Event::Comment(span) => Some(*span),
            Event::Section(title) if cursor.rest().starts_with(title) => {
                Some(Span::new(cursor.at, cursor.at + title.len()))
            }
            Event::Section(_) => Some(cursor.since(cursor.at)),
            _ => None,
        }
    }
}

/// Environments that hold code, drawings or text that is not typeset.
const HIDDEN_ENVIRONMENTS: &[&str] = &[
    "verbatim",
    "Verbatim",
    "BVerbatim",
    "alltt",
    "lstlisting",
    "minted",
    "comment",
    "filecontents",
    "pycode",
    "sageblock",
    "tikzpicture",
    "tikzcd",
    "circuitikz",
    "pgfpicture",
    "pspicture",
    "picture",
    "asy",
    "forest",
];

/// The next thing of interest. Without `macros`, formulas are not looked for.
pub fn next_event<'a>(cursor: &mut Cursor<'a>, macros: Option<&Macros>) -> Option<Event<'a>> {
    while !cursor.is_exhausted() {
        let (start, token) = cursor.token_at(|byte| matches!(byte, b'\\' | b'$' | b'%'))?;
        let event = macros.and_then(|macros| mathematics(cursor, start, token, macros));
        if let Some(event) = event.or_else(|| structure(cursor, start, token)) {
            return Some(event);
        }
    }
    None
}

/// The formulas of a piece of text in which macros are already expanded, each with whether it is a display.
pub fn formulas_in(text: &Mapped) -> Vec<(Mapped, bool)> {
    let (mut cursor, macros) = (Cursor::new(text.text()), Macros::default());
    let formula = |event| match event {
        Event::Math(Found::Formula {
            content,
            is_display,
        }) => Some((text.slice(content).trimmed(), is_display)),
        _ => None,
    };
    std::iter::from_fn(|| next_event(&mut cursor, Some(&macros)))
        .filter_map(formula)
        .collect()
}

fn mathematics<'a>(
    cursor: &mut Cursor<'a>,
    start: usize,
    token: &str,
    macros: &Macros,
) -> Option<Event<'a>> {
    if let Some(found) = delimiters::formula(cursor, start, token, Host::Latex) {
        return Some(Event::Math(found));
    }
    let is_closed = match token {
        "\\ensuremath" => {
            return Some(Event::Math(Found::Formula {
                content: cursor.group_span()?,
                is_display: false,
            }));
        }
        "\\begin" => {
            let is_wrapper = |name: &&str| {
                macros
                    .environment(token, name)
                    .is_some_and(Macro::opens_display)
            };
            let name = cursor.attempt(|cursor| cursor.group().filter(is_wrapper))?;
            delimiters::environment(cursor, name, Host::Latex).is_some()
        }
        _ => {
            let meaning = macros.get(token)?;
            if meaning.is_empty() || meaning.opens_display() {
                meaning.skip_arguments(cursor);
            }
            meaning.opens_display().then_some(())?;
            meaning.closes_display()
                || cursor
                    .attempt(|cursor| skip_to_closing_macro(cursor, macros))
                    .is_some()
        }
    };
    let span = cursor.since(start);
    Some(if is_closed {
        Event::Wrapped(span)
    } else {
        Event::Math(Found::Unclosed(span))
    })
}

/// Moves past the `\ee` of a pair such as `\be .. \ee`, or past the delimiter that it would stand for.
fn skip_to_closing_macro(cursor: &mut Cursor, macros: &Macros) -> Option<()> {
    loop {
        let (_, command) = delimiters::next_command(cursor, Host::Latex)?;
        let is_closer = match macros.get(command) {
            Some(meaning) if meaning.opens_display() => return None,
            Some(meaning) => meaning.closes_display(),
            None => {
                command == "\\]"
                    || (command == "\\end"
                        && cursor.group().is_some_and(delimiters::is_display_only))
            }
        };
        if is_closer {
            return Some(());
        }
    }
}

fn structure<'a>(cursor: &mut Cursor<'a>, start: usize, token: &'a str) -> Option<Event<'a>> {
    match token {
        "%" => {
            cursor.skip_line();
            Some(Event::Comment(cursor.since(start)))
        }
        "\\begin" => {
            let name = cursor.group()?;
            if HIDDEN_ENVIRONMENTS.contains(&name.trim_end_matches('*')) {
                cursor.until(&format!("\\end{{{name}}}"));
            }
            environment_starts_section(name).then_some(Event::Section(name))
        }
        "\\part" | "\\chapter" | "\\section" | "\\subsection" | "\\subsubsection"
        | "\\paragraph" | "\\subparagraph" | "\\frametitle" => {
            cursor.eat_next("*");
            cursor.optional();
            let title = cursor.group_span()?;
            // The title is read again for its formulas.
            cursor.at = title.start;
            Some(&cursor.text[title.range()])
                .filter(|title| heading_starts_section(title))
                .map(Event::Section)
        }
        "\\question" => Some(Event::Section("question")),
        "\\documentclass" => {
            cursor.optional();
            let class = cursor.group()?;
            (!matches!(class, "subfiles" | "standalone")).then_some(Event::DocumentClass)
        }
        _ => {
            skip_hidden(cursor, token);
            let includes = Include::read(cursor, token)
                .map(|includes| Event::Includes(includes, cursor.since(start)));
            let event =
                includes.or_else(|| Definition::read(cursor, token).map(Event::Definitions));
            event.or(Some(Event::Command(token)))
        }
    }
}

/// Moves past what a command keeps from being typeset as mathematics.
fn skip_hidden(cursor: &mut Cursor, command: &str) {
    match command {
        "\\iffalse" => cursor.skip_false_branch(),
        "\\if" if cursor.eat("0 ") || cursor.eat("0\n") || cursor.eat("0\r") => {
            cursor.skip_false_branch()
        }
        // Further along a line, it is mostly the guard of a file against being read twice.
        "\\endinput" if starts_line(&cursor.text[..cursor.at - command.len()]) => {
            cursor.at = cursor.text.len()
        }
        "\\end" if cursor.eat("{document}") => cursor.at = cursor.text.len(),
        "\\url" | "\\href" if cursor.eat("{") => drop(cursor.until("}")),
        "\\tikz" => {
            cursor.optional();
            cursor.group_span().or_else(|| cursor.until(";"));
        }
        "\\verb" | "\\Verb" | "\\lstinline" | "\\mintinline" => {
            cursor.eat("*");
            if command != "\\verb" {
                cursor.optional();
            }
            if command == "\\mintinline" {
                cursor.group();
            }
            let delimiter = cursor.token();
            let end = if delimiter == "{" { "}" } else { delimiter };
            cursor.attempt(|cursor| {
                cursor
                    .until(end)
                    .filter(|code| !cursor.text[code.range()].contains('\n'))
            });
        }
        _ => {}
    }
}

fn starts_line(before: &str) -> bool {
    before.is_empty() || before.ends_with(['\n', '\r'])
}
