//! Reports what it meets in LaTeX and acts on none of it, so that notes and included files are read by the same rules.

use super::{displays, hidden};
use crate::document::conditionals::Mark;
use crate::document::delimiters::Found;
use crate::document::includes::{Entry, Include, Kind};
use crate::document::macros::{Definition, Macros};
use crate::document::tex::{self, Cursor};
use crate::span::Span;

/// A call that includes files is no longer than this.
const MOST_CALL_BYTES: usize = 256;

pub enum Event<'a> {
    /// The cursor is at the start of the title, which is read again for its formulas.
    Heading(&'a str),
    Math(Found),
    /// A display whose delimiters are hidden in the user's own macros or environment.
    Wrapped(Span),
    Comment(Span),
    Hidden(Span),
    Entry(Entry, Span),
    Class {
        file: Include,
        can_be_included: bool,
        span: Span,
    },
    Begin(&'a str),
    End(&'a str),
    EndDocument,
    /// Any other command, or a dollar sign.
    Other(&'a str),
}

pub struct Scanner<'a> {
    pub cursor: Cursor<'a>,
    /// The open groups and environments. What is set within one does not last.
    groups: usize,
    /// The parts to pass over when they are reached. The nearest is the last.
    pub hidden_ahead: Vec<Span>,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Scanner<'a> {
        Scanner {
            cursor: Cursor::new(text),
            groups: 0,
            hidden_ahead: Vec::new(),
        }
    }

    /// The next thing of interest. Without `macros`, formulas are not looked for.
    pub fn next(&mut self, macros: Option<&Macros>) -> Option<Event<'a>> {
        while !self.cursor.is_exhausted() {
            let (start, token) = self
                .cursor
                .token_at(|byte| matches!(byte, b'\\' | b'$' | b'%' | b'{' | b'}'))?;
            if let Some(hidden) = self.hidden_ahead.pop_if(|hidden| hidden.start <= start) {
                self.cursor.at = hidden.end.max(start);
                return Some(Event::Hidden(hidden));
            }
            match token {
                "{" | "\\begingroup" | "\\bgroup" => self.groups += 1,
                "}" | "\\endgroup" | "\\egroup" => self.groups = self.groups.saturating_sub(1),
                _ => {
                    let formula = macros.and_then(|macros| {
                        displays::formula(&mut self.cursor, start, token, macros)
                    });
                    if let Some(event) = formula.or_else(|| self.structure(start, token, macros)) {
                        return Some(event);
                    }
                }
            }
        }
        None
    }

    fn structure(
        &mut self,
        start: usize,
        token: &'a str,
        macros: Option<&Macros>,
    ) -> Option<Event<'a>> {
        let cursor = &mut self.cursor;
        match token {
            "%" => {
                cursor.skip_line();
                Some(Event::Comment(cursor.since(start)))
            }
            "\\begin" => match cursor.group()? {
                "document" => Some(Event::Entry(Entry::BeginDocument, cursor.since(start))),
                name if hidden::skip_environment(cursor, name, macros) => None,
                name => {
                    self.groups += 1;
                    Some(Event::Begin(name))
                }
            },
            "\\end" => match cursor.group()? {
                "document" => Some(Event::EndDocument),
                name => {
                    self.groups = self.groups.saturating_sub(1);
                    Some(Event::End(name))
                }
            },
            "\\bye" => Some(Event::EndDocument),
            "\\part" | "\\chapter" | "\\section" | "\\subsection" | "\\subsubsection"
            | "\\paragraph" | "\\subparagraph" | "\\frametitle" => {
                cursor.eat_next("*");
                cursor.optional();
                let title = cursor.group_span()?;
                cursor.at = title.start;
                self.groups += 1;
                Some(Event::Heading(&cursor.text[title.range()]))
            }
            "\\beginsection" | "\\proclaim" => {
                let line = short_line(cursor.skip_blanks().rest());
                line.split(['.', '\\']).next().map(Event::Heading)
            }
            "\\documentclass" | "\\documentstyle" => {
                let (options, class) = (cursor.optional(), cursor.group()?.trim());
                let file = match options {
                    Some(root) if class == "subfiles" => Include::new(root, Kind::Preamble),
                    _ => Include::new(class, Kind::Class),
                };
                let can_be_included = matches!(class, "subfiles" | "standalone");
                Some(Event::Class {
                    file,
                    can_be_included,
                    span: cursor.since(start),
                })
            }
            _ => Some(match self.entry(start, token, macros) {
                Some(entry) => Event::Entry(entry, self.cursor.since(start)),
                None => Event::Other(token),
            }),
        }
    }

    fn entry(&mut self, start: usize, command: &str, macros: Option<&Macros>) -> Option<Entry> {
        let cursor = &mut self.cursor;
        if let Some(branch) =
            macros.and_then(|macros| hidden::untaken_branch(cursor, command, macros))
        {
            self.hidden_ahead.push(branch);
            return None;
        }
        hidden::skip_argument(cursor, command);
        if let Some(mark) = Mark::read(cursor, command) {
            return Some(Entry::Condition(mark));
        }
        if let Some(includes) = Include::read(cursor, command) {
            return Some(Entry::Includes(includes));
        }
        let switch = |cursor: &mut Cursor| Some(vec![Definition::read_switch(cursor, command)?]);
        if let Some(mut definitions) = Definition::read(cursor, command).or_else(|| switch(cursor))
        {
            if self.groups > 0 {
                definitions = definitions.iter().map(Definition::in_doubt).collect();
            }
            return Some(Entry::Definitions(definitions));
        }
        if command == "\\endinput" {
            return (self.groups == 0).then_some(Entry::EndInput);
        }
        let could_include = match macros {
            Some(macros) => macros
                .get(command)
                .is_some_and(|meaning| meaning.effects().includes),
            // What the macro means is not known yet, but such a call mostly has a line to itself.
            None => {
                cursor.rest().starts_with(['{', '[', '\n', '\r'])
                    && tex::starts_line(&cursor.text[..start])
            }
        };
        could_include.then(|| Entry::Call(short_line(&cursor.text[start..]).to_owned()))
    }
}

fn short_line(text: &str) -> &str {
    tex::first_line(&text[..text.floor_char_boundary(MOST_CALL_BYTES)])
}
