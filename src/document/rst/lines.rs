//! The lines of reStructuredText, and what can be told from each by itself.

use itertools::Itertools;

use crate::document::tex;
use crate::span::Span;

const TAB_WIDTH: usize = 8;
/// A shorter row of signs underlines only a title that is no longer.
const SHORTEST_SURE_UNDERLINE: usize = 4;
const BULLETS: [&str; 6] = ["-", "*", "+", "•", "‣", "⁃"];
/// The longest number of an item, such as `viii`.
const LONGEST_NUMBER: usize = 4;

/// A line without the white space around it.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub content: &'a str,
    pub start: usize,
    pub column: usize,
}

/// The lines from an offset on.
#[derive(Clone, Copy)]
pub struct Lines<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    fn next(&mut self) -> Option<Line<'a>> {
        let rest = self.text.get(self.at..).filter(|rest| !rest.is_empty())?;
        let line = Line {
            content: tex::first_line(rest),
            start: self.at,
            column: 0,
        };
        self.at += line.content.len() + 1;
        Some(line.after(0))
    }
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Lines<'a> {
        Lines { text, at: 0 }
    }

    pub fn peek(mut self) -> Option<Line<'a>> {
        self.next()
    }

    pub fn next_if(&mut self, test: impl FnOnce(Line<'a>) -> bool) -> Option<Line<'a>> {
        self.peek().filter(|line| test(*line))?;
        self.next()
    }

    /// Takes lines as long as they pass a test.
    pub fn run(&mut self, test: impl Fn(Line<'a>) -> bool) -> Vec<Line<'a>> {
        std::iter::from_fn(|| self.next_if(&test)).collect()
    }

    /// Takes the lines that are blank or start to the right of a column.
    pub fn indented(&mut self, column: usize) -> Vec<Line<'a>> {
        self.run(|line| line.is_blank() || line.column > column)
    }
}

impl<'a> Line<'a> {
    pub fn is_blank(self) -> bool {
        self.content.is_empty()
    }

    pub fn span(self) -> Span {
        Span::new(self.start, self.start + self.content.len())
    }

    /// The place of it and of some later lines, without the blank ones at the end.
    pub fn span_with(self, later: &[Line]) -> Span {
        let last = later.iter().rfind(|line| !line.is_blank());
        self.span().join(last.unwrap_or(&self).span())
    }

    /// What follows its first bytes and the white space after them.
    pub fn after(self, bytes: usize) -> Line<'a> {
        let content = self.content[bytes..].trim_start();
        let passed = &self.content[..self.content.len() - content.len()];
        let advance = |column: usize, character| match character {
            '\t' => (column + 1).next_multiple_of(TAB_WIDTH),
            _ => column + 1,
        };
        Line {
            content: content.trim_end(),
            start: self.start + passed.len(),
            column: passed.chars().fold(self.column, advance),
        }
    }

    fn first_word(self) -> &'a str {
        self.content.split_whitespace().next().unwrap_or_default()
    }

    /// What follows the `..` of a directive, a comment, a target or a footnote.
    pub fn explicit_markup(self) -> Option<Line<'a>> {
        (self.first_word() == "..").then(|| self.after("..".len()))
    }

    /// The name and the rest of `name:: rest`.
    pub fn directive(self) -> Option<(&'a str, Line<'a>)> {
        let (name, rest) = self.content.split_once("::")?;
        let is_in_name = |next: char| next.is_alphanumeric() || "-_.:+".contains(next);
        let is_name =
            name.starts_with(char::is_alphanumeric) && name.trim_end().chars().all(is_in_name);
        let is_set_off = rest.chars().next().is_none_or(char::is_whitespace);
        (is_name && is_set_off).then(|| (name.trim_end(), self.after(name.len() + "::".len())))
    }

    /// What follows the bullet or the number of an item.
    pub fn item(self) -> Option<Line<'a>> {
        let mark = self.first_word();
        let number = mark.trim_start_matches('(').strip_suffix(['.', ')']);
        let is_number = number.is_some_and(|number| {
            let is_made_of = |signs: &str| number.chars().all(|sign| signs.contains(sign));
            match number.len() {
                1 => number.starts_with(|only: char| only.is_ascii_alphanumeric() || only == '#'),
                2..=LONGEST_NUMBER => ["0123456789", "ivx", "IVX"].into_iter().any(is_made_of),
                _ => false,
            }
        });
        (is_number || BULLETS.contains(&mark)).then(|| self.after(mark.len()))
    }

    /// Whether it is one sign over and over, as around a title or between two parts of a text.
    pub fn is_rule(self) -> bool {
        let sign = self.content.chars().all_equal_value();
        sign.is_ok_and(|sign| sign.is_ascii_punctuation())
            && !matches!(self.content, "::" | ".." | "$$")
    }

    pub fn underlines(self, title: Line) -> bool {
        let shortest = title.content.chars().count().min(SHORTEST_SURE_UNDERLINE);
        self.is_rule() && self.content.len() >= shortest && self.column <= title.column
    }

    pub fn is_table_border(self) -> bool {
        let is_made_of = |signs: &str| self.content.chars().all(|sign| signs.contains(sign));
        (self.content.starts_with("+-") && is_made_of("+-"))
            || (self.content.starts_with("==") && is_made_of("= "))
    }
}
