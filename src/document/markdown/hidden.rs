//! The comments of each dialect, and the HTML elements that are not shown as text.

use super::{Dialect, Reader};
use crate::document::discovery::{Language, script_entries};
use crate::document::tex::{self, Cursor};
use crate::span::Span;

/// The HTML elements, Liquid tags and Hugo shortcodes that hold code or comments.
pub const HIDDEN: &[&str] = &[
    "pre",
    "code",
    "script",
    "style",
    "svg",
    "highlight",
    "comment",
];
/// A link that nothing refers to is the one comment that all dialects share.
const COMMENT_LINKS: &[&str] = &["[//]:", "[comment]:"];

impl Reader<'_, '_> {
    /// Moves past a comment that starts a line, if there is one.
    pub(super) fn comment_line(&mut self, content: &str, continues_paragraph: bool) -> bool {
        let start = self.cursor.at;
        if content.starts_with("%%") && self.obsidian_comment(start) {
            return true;
        }
        // A percent sign may have been wrapped away from its number.
        let follows_number = || {
            self.cursor.text[..start]
                .trim_end()
                .ends_with(|last: char| last.is_ascii_digit())
        };
        let is_comment = (content.starts_with('%') && !(continues_paragraph && follows_number()))
            || COMMENT_LINKS.iter().any(|link| content.starts_with(link));
        if is_comment {
            self.cursor.skip_line();
            let line = self.cursor.since(start);
            self.pass_over(line);
            self.builder.comment(self.file, line, line);
        }
        is_comment
    }

    /// Moves past the `%% .. %%` at `start`. Since other dialects show these signs, one that reaches past its
    /// paragraph must open and close at the edges of lines.
    pub(super) fn obsidian_comment(&mut self, start: usize) -> bool {
        let (after_token, starts_line) = (self.cursor.at, start == self.content_start);
        self.cursor.at = start;
        let inside = self.cursor.attempt(|cursor| {
            cursor.eat("%%").then_some(())?;
            let is_at_edge = starts_line || ends_line(cursor);
            cursor
                .attempt(|cursor| within_paragraph(cursor, "%%"))
                .or_else(|| {
                    is_at_edge
                        .then(|| cursor.until("%%"))?
                        .filter(|_| ends_line(cursor))
                })
        });
        match inside {
            Some(inside) => self.comment(start, inside),
            None => self.cursor.at = after_token,
        }
        inside.is_some()
    }

    /// Takes what the `<` just read at `start` opens.
    pub(super) fn html(&mut self, start: usize) {
        if self.cursor.eat("!--") {
            if let Some(inside) = self.up_to("-->") {
                self.comment(start, inside);
            }
            return;
        }
        let rest = self.cursor.rest();
        let name = rest
            .split(|end: char| !end.is_ascii_alphabetic())
            .next()
            .unwrap_or_default();
        let tag = &rest[..rest.find(['<', '>']).unwrap_or(0)];
        if HIDDEN.contains(&name) {
            let body_start = self.cursor.at + tag.len() + 1;
            if let Some(element) = self.up_to(&format!("</{name}>"))
                && name == "script"
            {
                self.script(tag, Span::new(body_start.min(element.end), element.end));
            }
        } else if matches!(name, "div" | "span" | "p") && is_not_displayed(tag) {
            let after_token = self.cursor.at;
            if self.up_to(&format!("</{name}>")).is_some() {
                self.hidden_until = self.hidden_until.max(self.cursor.at);
            }
            self.cursor.charge(self.cursor.at - after_token);
            self.cursor.at = after_token;
        }
    }

    /// MathJax typesets the scripts of its own type, and any other may hold its settings.
    fn script(&mut self, tag: &str, body: Span) {
        if tag.contains("math/tex") && !tag.contains("src=") {
            self.literal_formula(body, tag.contains("mode=display"));
        } else {
            let entries = script_entries(&self.cursor.text[body.range()], Language::JavaScript);
            self.follow(entries, body.start);
        }
    }

    /// Moves past the end of a comment or an element. One that starts within a sentence ends in its paragraph.
    fn up_to(&mut self, end: &str) -> Option<Span> {
        let is_block = self.cursor.text[self.content_start..].starts_with('<');
        if is_block || self.dialect == Dialect::Pandoc {
            self.cursor.until(end)
        } else {
            self.cursor.attempt(|cursor| within_paragraph(cursor, end))
        }
    }

    fn comment(&mut self, start: usize, inside: Span) {
        let whole = self.cursor.since(start);
        self.pass_over(whole);
        self.builder.comment(self.file, whole, inside);
    }
}

fn is_not_displayed(tag: &str) -> bool {
    tag.replace(' ', "").contains("display:none")
        || tag.split_whitespace().any(|word| word == "hidden")
}

fn ends_line(cursor: &Cursor) -> bool {
    let rest = cursor.rest().trim_start_matches([' ', '\t', '\r']);
    rest.is_empty() || rest.starts_with('\n')
}

/// Like [`Cursor::until`], unless a blank line comes first. The cursor moves in either case.
fn within_paragraph(cursor: &mut Cursor, end: &str) -> Option<Span> {
    let start = cursor.at;
    loop {
        cursor.at += cursor
            .rest()
            .bytes()
            .position(|byte| byte == b'\n' || end.as_bytes()[0] == byte)
            .unwrap_or(cursor.rest().len());
        let inside = cursor.since(start);
        if cursor.eat(end) {
            return Some(inside);
        }
        match cursor.token() {
            "" => return None,
            "\n" if tex::first_line(cursor.rest()).trim().is_empty() => return None,
            _ => {}
        }
    }
}
