//! The formulas, code spans and comments within the lines of Markdown.

use super::Reader;
use super::escapes::unescape;
use super::hidden::HIDDEN;
use crate::document::delimiters::{self, Found, Host};
use crate::document::includes::{Entry, Include};
use crate::document::macros::Definition;
use crate::document::prose::{has_math_sign, longest_phrase};
use crate::document::tex::{self, Cursor};
use crate::span::Span;

impl Reader<'_, '_> {
    /// Reads up to the next line break outside a formula, a code span or a comment.
    pub(super) fn inline(&mut self) {
        let is_mark = |byte| {
            matches!(
                byte,
                b'\n' | b'\\' | b'$' | b'`' | b'<' | b'{' | b']' | b'%'
            )
        };
        while !self.cursor.is_exhausted()
            && let Some((start, token)) = self.cursor.token_at(is_mark)
        {
            match token {
                "\n" | "\\\n" => {
                    self.cursor.at -= 1;
                    return;
                }
                "`" => self.backticks(start),
                "<" => self.html(start),
                "{" => self.template_tag(start),
                "]" if self.cursor.eat("(http") => drop(self.cursor.until(")")),
                "]" => {}
                "%" => _ = self.obsidian_comment(start),
                "\\\\" => self.doubled_delimiter(),
                "$" if let Some(content) = self.cursor.attempt(github_math) => {
                    self.literal_formula(content, false)
                }
                _ => self.tex(start, token),
            }
        }
    }

    fn tex(&mut self, start: usize, token: &str) {
        let after_token = self.cursor.at;
        match delimiters::formula(&mut self.cursor, start, token, Host::Markdown) {
            // In Markdown, `\[` and `\(` are also the way to write plain brackets.
            Some(Found::Formula { content, .. })
                if is_bracketed_text(token, &self.cursor.text[content.range()]) =>
            {
                self.cursor.at = after_token;
            }
            Some(Found::Unclosed(_))
                if token == "\\[" && !self.cursor.rest().starts_with(char::is_whitespace) => {}
            Some(Found::Formula {
                content,
                is_display,
            }) => self.escaped_formula(content, is_display, false),
            Some(Found::Unclosed(_)) if self.is_hidden() => {}
            Some(Found::Unclosed(opener)) => self.builder.unclosed(self.file, opener),
            None if let Some(files) = Include::read(&mut self.cursor, token) => {
                self.follow(vec![Entry::Includes(files)], start)
            }
            None => self
                .builder
                .define(Definition::read(&mut self.cursor, token).unwrap_or_default()),
        }
    }

    fn doubled_delimiter(&mut self) {
        for (bracket, open, close, is_display) in
            [("(", r"\\(", r"\\)", false), ("[", r"\\[", r"\\]", true)]
        {
            if self.cursor.eat(bracket) {
                if let Some(content) =
                    delimiters::between(&mut self.cursor, open, close, Host::Markdown)
                {
                    self.escaped_formula(content, is_display, true);
                }
                return;
            }
        }
    }

    /// A formula that has to get past a Markdown parser, and so may be escaped.
    fn escaped_formula(&mut self, content: Span, is_display: bool, has_doubled_delimiters: bool) {
        self.pass_over(self.cursor.since(content.start));
        // A file of macros is often included between dollar signs.
        let mut inside = Cursor::new(self.cursor.text[content.range()].trim());
        if let Some(tag) = template_tag(&mut inside)
            && inside.rest().is_empty()
        {
            return self.included_by(tag, content.start);
        }
        let text = unescape(
            self.containers.unquote(self.file.slice(content)),
            is_display,
            has_doubled_delimiters,
        );
        self.formula(text, is_display);
    }

    pub(super) fn literal_formula(&mut self, content: Span, is_display: bool) {
        self.pass_over(self.cursor.since(content.start));
        self.formula(
            self.containers.unquote(self.file.slice(content)),
            is_display,
        );
    }

    fn backticks(&mut self, start: usize) {
        self.cursor.at = start;
        if let Some(content) = code_span(&mut self.cursor)
            && self.cursor.text[..start].ends_with("{math}")
        {
            self.literal_formula(content, false);
        }
    }

    /// Follows the include of Quarto or Jekyll, if the tag is one.
    fn included_by(&mut self, tag: &str, start: usize) {
        let mut words = tag.split_whitespace();
        if let (Some("include" | "include_relative"), Some(name)) = (words.next(), words.next()) {
            self.include(name, start);
            self.include(&format!("_includes/{name}"), start);
        }
    }

    fn template_tag(&mut self, start: usize) {
        self.cursor.at = start;
        let Some(tag) = self.cursor.attempt(template_tag) else {
            self.cursor.at += 1;
            return;
        };
        let (name, parameters) = tag.split_once(char::is_whitespace).unwrap_or((tag, ""));
        self.included_by(tag, start);
        if (name == "katex" || HIDDEN.contains(&name))
            && let Some(content) = self.cursor.attempt(|cursor| tag_content(cursor, name))
            && name == "katex"
        {
            self.literal_formula(
                content,
                parameters.contains("display") && !parameters.contains("false"),
            );
        }
    }
}

fn is_bracketed_text(opener: &str, content: &str) -> bool {
    match opener {
        "\\[" => !has_math_sign(content) && !content.starts_with(char::is_whitespace),
        "\\(" => !has_math_sign(content) && longest_phrase(content) > 1,
        _ => false,
    }
}

/// The inside of the code span at the cursor. Backticks that open none are passed over.
fn code_span(cursor: &mut Cursor) -> Option<Span> {
    let run = |cursor: &mut Cursor| std::iter::from_fn(|| cursor.eat("`").then_some(())).count();
    let length = run(cursor);
    cursor.attempt(|cursor| {
        let start = cursor.at;
        loop {
            cursor.at += cursor
                .rest()
                .find(['`', '\n'])
                .unwrap_or(cursor.rest().len());
            let end = cursor.at;
            if run(cursor) == length {
                return Some(Span::new(start, end));
            }
            if cursor.at == end
                && (!cursor.eat("\n") || tex::first_line(cursor.rest()).trim().is_empty())
            {
                return None;
            }
        }
    })
}

/// The rest of GitHub's dollar signs around a code span.
fn github_math(cursor: &mut Cursor) -> Option<Span> {
    cursor
        .rest()
        .starts_with('`')
        .then(|| code_span(cursor))?
        .filter(|_| cursor.eat("$"))
}

/// The inside of the Hugo shortcode or the Liquid tag at the cursor.
fn template_tag<'a>(cursor: &mut Cursor<'a>) -> Option<&'a str> {
    let (_, close) = [("{{<", ">}}"), ("{{%", "%}}"), ("{%", "%}")]
        .into_iter()
        .find(|(open, _)| cursor.eat(open))?;
    let inside = &cursor.text[cursor.until(close)?.range()];
    (!inside.contains('\n')).then(|| inside.trim_matches('-').trim())
}

/// The text up to the tag that ends `name`, unless it starts again first.
fn tag_content(cursor: &mut Cursor, name: &str) -> Option<Span> {
    let start = cursor.at;
    while !cursor.is_exhausted() {
        let (end, _) = cursor.token_at(|byte| byte == b'{')?;
        cursor.at = end;
        match cursor.attempt(template_tag) {
            Some(tag)
                if tag
                    .strip_prefix('/')
                    .or(tag.strip_prefix("end"))
                    .map(str::trim)
                    == Some(name) =>
            {
                return Some(Span::new(start, end));
            }
            Some(tag) if tag.starts_with(name) => return None,
            Some(_) => {}
            None => cursor.at += 1,
        }
    }
    None
}
