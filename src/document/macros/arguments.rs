//! Reads the arguments of one macro call.

use super::branching;
use super::template::Parameter;
use crate::document::tex;
use crate::notation::first_token;
use crate::span::Span;

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub text: &'a str,
    /// In the formula: the token itself at depth 0, and otherwise the call that produced it.
    pub span: Span,
    /// How many expansions lie between the formula and this token.
    pub depth: usize,
    /// Whether the token is not to be expanded.
    pub is_final: bool,
}

impl Token<'_> {
    pub fn is_blank(&self) -> bool {
        self.text.starts_with(char::is_whitespace)
    }
}

#[derive(Clone)]
pub enum Argument<'a> {
    /// Tokens of the input, last first.
    Given(Vec<Token<'a>>),
    /// Text that the macro supplies.
    Supplied(&'a str),
}

impl Argument<'_> {
    pub fn text(&self) -> String {
        match self {
            Argument::Given(tokens) => tokens.iter().rev().map(|token| token.text).collect(),
            Argument::Supplied(text) => (*text).to_owned(),
        }
    }

    pub fn holds(&self, texts: &[&str]) -> bool {
        matches!(self, Argument::Given(tokens) if tokens.iter().any(|token| texts.contains(&token.text)))
    }
}

/// A look ahead into the input, which consumes nothing: a call that lacks an argument is left as it stands.
pub struct Arguments<'t, 'a> {
    /// What follows the arguments read so far. The next token is the last.
    pub rest: &'t [Token<'a>],
    /// The bytes looked at.
    pub cost: usize,
}

impl<'a> Arguments<'_, 'a> {
    pub(super) fn for_parameters(
        &mut self,
        parameters: &'a [Parameter],
    ) -> Option<Vec<Argument<'a>>> {
        let mut arguments = Vec::new();
        for parameter in parameters {
            match parameter {
                Parameter::Required => arguments.push(self.required()?),
                Parameter::Optional(default) => {
                    arguments.push(self.optional().unwrap_or(Argument::Supplied(default)))
                }
                Parameter::Enclosed {
                    open,
                    close,
                    default,
                } => {
                    let default = default.as_deref().map(Argument::Supplied);
                    arguments.push(self.enclosed(open, close).or(default)?)
                }
                Parameter::Flag(token) => {
                    let value = if self.eat(token) {
                        branching::TRUE
                    } else {
                        branching::FALSE
                    };
                    arguments.push(Argument::Supplied(value))
                }
                Parameter::Until(end) => arguments.push(self.until("", end)?),
                Parameter::Prefix(text) => self.eat(text).then_some(())?,
                Parameter::Star => drop(self.eat("*")),
            }
        }
        Some(arguments)
    }

    /// Takes these tokens if they come next, white space aside.
    pub fn eat(&mut self, expected: &str) -> bool {
        let mut expected = tex::tokens(expected)
            .map(|(_, token)| token)
            .filter(|token| !token.trim().is_empty());
        self.attempt(|input| {
            expected
                .all(|text| input.next_visible().is_some_and(|token| token.text == text))
                .then_some(())
        })
        .is_some()
    }

    pub fn required(&mut self) -> Option<Argument<'a>> {
        self.group().or_else(|| {
            let token = self
                .next_visible()
                .filter(|token| !matches!(token.text, "{" | "}"))?;
            Some(Argument::Given(vec![token]))
        })
    }

    pub fn group(&mut self) -> Option<Argument<'a>> {
        self.enclosed("{", "}")
    }

    pub fn optional(&mut self) -> Option<Argument<'a>> {
        self.enclosed("[", "]")
    }

    pub fn enclosed(&mut self, open: &str, close: &str) -> Option<Argument<'a>> {
        self.attempt(|input| input.eat(open).then(|| input.until(open, close))?)
    }

    /// The tokens before a `close` that is outside braces and matches no `open`.
    pub fn until(&mut self, open: &str, close: &str) -> Option<Argument<'a>> {
        let (start, first_of_close) = (self.rest, first_token(close));
        let (mut braces, mut brackets) = (0_usize, 0_usize);
        loop {
            let end = self.rest.len();
            if braces == 0
                && brackets == 0
                && self.rest.last()?.text == first_of_close
                && self.eat(close)
            {
                return Some(Argument::Given(start[end..].to_vec()));
            }
            match self.next()?.text {
                "{" => braces += 1,
                "}" => braces = braces.checked_sub(1)?,
                text if braces == 0 && text == close => brackets = brackets.saturating_sub(1),
                text if braces == 0 && text == open => brackets += 1,
                _ => {}
            }
        }
    }

    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let start = self.rest;
        let found = read(self);
        if found.is_none() {
            self.rest = start;
        }
        found
    }

    fn next_visible(&mut self) -> Option<Token<'a>> {
        std::iter::from_fn(|| self.next()).find(|token| !token.is_blank())
    }

    fn next(&mut self) -> Option<Token<'a>> {
        let token = *self.rest.split_off_last()?;
        self.cost += token.text.len();
        Some(token)
    }
}
