//! Reads Markdown, in all its dialects at once.
//!
//! A Markdown parser takes a lone `=` or `+` line of a display for a heading or a list, and an admonition for code.
//! So blocks and formulas are found in one pass here, and a formula, once open, hides its lines from the block rules.

mod containers;
mod escapes;
mod fences;
mod inline;

use self::containers::{Containers, Line};
use self::fences::{Fence, Kind};
use super::Mapped;
use super::builder::Builder;
use super::delimiters::Host;
use super::sectioning::{environment_starts_section, heading_starts_section};
use super::tex::{self, Cursor};
use crate::span::Span;

/// In plain text, indentation does not make code.
pub fn read(file: &Mapped, is_plain_text: bool, builder: &mut Builder) {
    let mut cursor = Cursor::new(file.text());
    cursor.attempt(skip_front_matter);
    let (containers, directives) = Default::default();
    let mut reader = Reader {
        file,
        cursor,
        builder,
        containers,
        directives,
        is_plain_text,
        is_in_paragraph: false,
    };
    while !reader.cursor.rest().is_empty() && !reader.cursor.is_exhausted() {
        reader.line();
        reader.cursor.eat("\n");
    }
    reader.builder.end_prose(file.text());
    reader.builder.note_exhaustion(file, &reader.cursor);
}

struct Reader<'a, 'b> {
    file: &'a Mapped,
    cursor: Cursor<'a>,
    builder: &'a mut Builder<'b>,
    containers: Containers,
    /// The open fences whose contents are Markdown.
    directives: Vec<Fence<'a>>,
    is_plain_text: bool,
    is_in_paragraph: bool,
}

impl<'a> Reader<'a, '_> {
    /// Reads up to a line break, which is a later one if a formula or a fence starts on this line.
    fn line(&mut self) {
        let whole = tex::first_line(self.cursor.rest());
        let continues_paragraph = std::mem::take(&mut self.is_in_paragraph);
        let line = self.containers.enter(Line::new(whole), continues_paragraph);
        let content = line.content();
        self.cursor.at += whole.len() - content.len();
        let is_code = line.is_indented() && !continues_paragraph && !self.is_plain_text;
        if content.is_empty()
            || is_code
            || self
                .directives
                .pop_if(|fence| fence.is_closed_by(content))
                .is_some()
        {
            self.cursor.skip_line();
        } else if content.trim_end() == "%%" {
            // Obsidian's comment block.
            self.cursor.eat("%%");
            self.cursor.until("%%");
        } else if let Some(fence) = Fence::opened_by(content) {
            self.fence(fence, line.indentation());
        } else if let Some(title) =
            heading(content).or_else(|| self.underlined(content).filter(|_| !continues_paragraph))
        {
            self.pass_over(Span::new(self.cursor.at, self.cursor.at + content.len()));
            if heading_starts_section(title) {
                self.builder.section(title);
            }
            self.inline();
        } else {
            match containers::admonition(content) {
                Some((kind, title)) if environment_starts_section(kind) => {
                    self.pass_over(self.cursor.since(self.cursor.at));
                    self.builder.section(title)
                }
                Some(_) => {}
                None => self.is_in_paragraph = !is_underline(content),
            }
            self.inline();
        }
    }

    /// Marks a part of the text as no prose.
    fn pass_over(&mut self, other: Span) {
        self.builder.prose_around(self.file.text(), other);
    }

    /// The title, if the next line underlines this one.
    fn underlined(&self, content: &'a str) -> Option<&'a str> {
        let is_title = is_underline(self.cursor.rest().lines().nth(1)?)
            && !["$$", "\\[", "\\begin", "{{", "<!--"]
                .iter()
                .any(|opener| content.contains(opener));
        is_title.then_some(content)
    }

    fn fence(&mut self, fence: Fence<'a>, indentation: usize) {
        let kind = fence.kind();
        if kind == Kind::Prose {
            if environment_starts_section(fence.name()) {
                self.pass_over(self.cursor.since(self.cursor.at));
                self.builder.section(fence.name());
            }
            self.cursor.at += fence.length;
            self.directives.push(fence);
            return self.inline();
        }
        let start = self.cursor.at;
        let (mut body, mut is_in_options) = (Mapped::default(), kind == Kind::Math);
        let line_end = self.cursor.at + tex::first_line(self.cursor.rest()).len();
        if kind == Kind::Math {
            body.push_slice(
                self.file,
                Span::new(line_end - fence.argument().len(), line_end),
            );
        }
        self.cursor.at = line_end;
        while self.cursor.rest().starts_with('\n') {
            let whole = tex::first_line(&self.cursor.rest()[1..]);
            let Some(mut line) = self.containers.continue_fence(Line::new(whole)) else {
                break;
            };
            self.cursor.at += 1 + whole.len();
            if fence.is_closed_by(line.content()) {
                break;
            }
            line.unindent(indentation);
            is_in_options &= fences::is_option(line.content());
            if kind != Kind::Code && !is_in_options {
                let end = self.cursor.text.len().min(self.cursor.at + 1);
                body.push_slice(
                    self.file,
                    Span::new(self.cursor.at - line.rest().len(), end),
                );
            }
        }
        self.pass_over(self.cursor.since(start));
        match kind {
            Kind::Math => self.builder.formula(body, true, Host::Markdown),
            Kind::Deriv => self.builder.block(body),
            Kind::Code | Kind::Prose => {}
        }
    }
}

/// YAML or TOML between two rules. A rule with prose under it is no front matter.
fn skip_front_matter(cursor: &mut Cursor) -> Option<()> {
    let mut lines = cursor.rest().split_inclusive('\n');
    let rule = lines.next()?.trim_end();
    let separator = [("---", ':'), ("+++", '=')]
        .iter()
        .find(|(known, _)| *known == rule)?
        .1;
    let first = lines
        .clone()
        .map(str::trim)
        .find(|line| !line.is_empty() && !line.starts_with('#'))?;
    let is_key = |key: &str| {
        key.trim()
            .chars()
            .all(|character| character.is_alphanumeric() || "_-\"".contains(character))
    };
    (first.starts_with('[') || is_key(first.split_once(separator)?.0)).then_some(())?;
    lines.find(|line| line.trim_end() == rule || line.trim_end() == "...")?;
    cursor.at = cursor.text.len() - lines.map(str::len).sum::<usize>();
    Some(())
}

/// The title of a `#` or an `<h2>` heading, without a closing run of `#` or attributes.
fn heading(line: &str) -> Option<&str> {
    if let [b'<', b'h', b'1'..=b'6', ..] = line.as_bytes() {
        return line.split_once('>')?.1.split("</h").next();
    }
    let title = line.trim_start_matches('#');
    if !(1..=6).contains(&(line.len() - title.len()))
        || title.starts_with(|first: char| !first.is_whitespace())
    {
        return None;
    }
    let title = title.trim_end();
    let without_run = Some(title.trim_end_matches('#')).filter(|title| title.ends_with(' '));
    let without_attributes = || {
        title
            .strip_suffix('}')?
            .rsplit_once('{')
            .filter(|(_, inside)| inside.starts_with(['#', '.']))
    };
    Some(
        without_run
            .or_else(|| Some(without_attributes()?.0))
            .unwrap_or(title),
    )
}

fn is_underline(line: &str) -> bool {
    let line = line.trim_end();
    line.len() >= 3
        && (line.bytes().all(|byte| byte == b'=') || line.bytes().all(|byte| byte == b'-'))
}
