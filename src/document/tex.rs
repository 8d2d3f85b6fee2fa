//! The lexical rules of TeX: tokens, groups and comments.

use std::borrow::Cow;

use super::limits;
use crate::notation::first_token;
use crate::span::Span;

/// The tokens of a text, each with its offset.
pub fn tokens(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let (start, token) = (at, first_token(&text[at..]));
        at += token.len();
        (!token.is_empty()).then_some((start, token))
    })
}

/// Whether a token is a command made of letters, which a following letter would lengthen.
pub fn is_control_word(token: &str) -> bool {
    matches!(token.as_bytes(), [b'\\', letter, ..] if letter.is_ascii_alphabetic())
}

/// Whether a command's argument is words or a name, and not mathematics.
pub fn takes_text(command: &str) -> bool {
    (command.starts_with("\\text") && !matches!(command, "\\textstyle" | "\\textcolor"))
        || matches!(
            command,
            "\\mbox" | "\\hbox" | "\\fbox" | "\\label" | "\\tag" | "\\ref" | "\\eqref"
        )
        || is_intertext(command)
}

pub fn is_intertext(command: &str) -> bool {
    matches!(command, "\\intertext" | "\\shortintertext")
}

/// A text up to its first line break.
pub fn first_line(text: &str) -> &str {
    &text[..text.find('\n').unwrap_or(text.len())]
}

/// Whether only blanks stand on the last line of a text.
pub fn starts_line(before: &str) -> bool {
    let before = before.trim_end_matches([' ', '\t']);
    before.is_empty() || before.ends_with('\n')
}

/// The text with a line feed for each carriage return that stands alone. No offset changes.
pub fn with_line_feeds(text: &str) -> Cow<'_, str> {
    let is_alone = |at: usize| !text[at + 1..].starts_with('\n');
    if !text.match_indices('\r').any(|(at, _)| is_alone(at)) {
        return Cow::Borrowed(text);
    }
    let replaced = |(at, character)| {
        if character == '\r' && is_alone(at) {
            '\n'
        } else {
            character
        }
    };
    text.char_indices().map(replaced).collect()
}

/// A place in a text. It counts how much it has searched, so that its user can stop before the time grows quadratic.
pub struct Cursor<'a> {
    pub text: &'a str,
    pub at: usize,
    searched: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Cursor<'a> {
        Cursor {
            text,
            at: 0,
            searched: 0,
        }
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub fn since(&self, start: usize) -> Span {
        Span::new(start, self.at)
    }

    pub fn charge(&mut self, bytes: usize) {
        self.searched += bytes;
    }

    pub fn is_exhausted(&self) -> bool {
        self.searched > limits::search_bytes(self.text.len())
    }

    /// Runs a reader, and goes back to this place if it finds nothing.
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let start = self.at;
        let found = read(self);
        if found.is_none() {
            self.charge(self.at - start);
            self.at = start;
        }
        found
    }

    pub fn token(&mut self) -> &'a str {
        let token = first_token(self.rest());
        self.at += token.len();
        token
    }

    /// Moves to the next of some ASCII characters, or to the end, and reads the token there.
    pub fn token_at(&mut self, is_wanted: impl Fn(u8) -> bool) -> Option<(usize, &'a str)> {
        self.at += self
            .rest()
            .bytes()
            .position(is_wanted)
            .unwrap_or(self.rest().len());
        (self.at < self.text.len()).then(|| (self.at, self.token()))
    }

    pub fn eat(&mut self, expected: &str) -> bool {
        let is_there = self.rest().starts_with(expected);
        self.at += if is_there { expected.len() } else { 0 };
        is_there
    }

    /// Like [`Cursor::eat`], after any white space and comments.
    pub fn eat_next(&mut self, expected: &str) -> bool {
        self.attempt(|cursor| cursor.skip_blanks().eat(expected).then_some(()))
            .is_some()
    }

    /// Moves to the line break.
    pub fn skip_line(&mut self) {
        self.at += first_line(self.rest()).len();
    }

    /// Moves past white space and comments.
    pub fn skip_blanks(&mut self) -> &mut Self {
        loop {
            self.at = self.text.len() - self.rest().trim_start().len();
            if !self.eat("%") {
                return self;
            }
            self.skip_line();
        }
    }

    /// Moves past the next `end`, if there is one, and gives the text before it.
    pub fn until(&mut self, end: &str) -> Option<Span> {
        let length = self.rest().find(end);
        self.charge(length.unwrap_or(self.rest().len()));
        let span = Span::new(self.at, self.at + length?);
        self.at = span.end + end.len();
        Some(span)
    }

    /// The inside of the `{..}` that comes next.
    pub fn group_span(&mut self) -> Option<Span> {
        self.enclosed("{", "}")
    }

    pub fn group(&mut self) -> Option<&'a str> {
        self.group_span().map(|span| &self.text[span.range()])
    }

    /// The inside of the `[..]` that comes next.
    pub fn optional(&mut self) -> Option<&'a str> {
        self.enclosed("[", "]").map(|span| &self.text[span.range()])
    }

    /// A group's inside, or else one token.
    pub fn argument(&mut self) -> Option<&'a str> {
        self.group().or_else(|| {
            Some(self.skip_blanks().token()).filter(|token| !matches!(*token, "" | "{" | "}"))
        })
    }

    /// The name in the braces that come next, as after `\begin`. The cursor stays.
    pub fn name_ahead(&self) -> Option<&'a str> {
        self.rest().strip_prefix('{')?.split(['}', '\\']).next()
    }

    /// The inside of the delimiters that come next.
    pub fn enclosed(&mut self, open: &str, close: &str) -> Option<Span> {
        self.attempt(|cursor| {
            cursor.skip_blanks().eat(open).then_some(())?;
            let (start, mut depth) = (cursor.at, 0_usize);
            loop {
                match cursor
                    .token_at(|byte| b"\\{}%".contains(&byte) || close.as_bytes() == [byte])?
                {
                    (end, token) if token == close && depth == 0 => {
                        cursor.charge(end - start);
                        return Some(Span::new(start, end));
                    }
                    (_, "{") => depth += 1,
                    (_, "}") => depth = depth.checked_sub(1)?,
                    (_, "%") => cursor.skip_line(),
                    _ => {}
                }
            }
        })
    }
}
