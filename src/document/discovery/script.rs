//! The macros that a script hands to MathJax or KaTeX. Only literals are read, and the script is never run.
//!
//! No JSON5 parser would do: the tables stand amid code, and are written with raw strings and Python's tuples.

use std::iter::Peekable;

use serde_json::{Map, Value};

use super::settings::{definitions, names_macros};
use crate::document::includes::{Entry, Outline};
use crate::document::limits;
use crate::document::tex::Cursor;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    JavaScript,
    Python,
}

#[derive(PartialEq)]
enum Token<'a> {
    Word(&'a str),
    /// The value of a string literal, unless it is computed or has an escape that no formula holds.
    Text(Option<String>),
    Sign(char),
}

type Tokens<'a> = Peekable<std::vec::IntoIter<Token<'a>>>;

pub fn script_entries(text: &str, language: Language) -> Vec<Entry> {
    if text.len() > limits::SETTINGS_BYTES {
        return Vec::new();
    }
    let mut cursor = Cursor::new(text);
    let tokens: Vec<Token> = std::iter::from_fn(|| token(&mut cursor, language)).collect();
    let (mut tokens, mut headers, mut tables) =
        (tokens.into_iter().peekable(), Vec::new(), Vec::new());
    while let Some(token) = tokens.next() {
        let name = match &token {
            Token::Word(word) => *word,
            Token::Text(Some(text)) => text,
            _ => continue,
        };
        if name.contains('\\') {
            headers.extend(Outline::of_tex(name).entries);
        } else if names_macros(name) {
            eat(&mut tokens, "]");
            if eat(&mut tokens, ":=") && eat(&mut tokens, "{") {
                tables.push(definitions(&table(&mut tokens)));
            }
        }
    }
    headers.extend(tables);
    headers
}

/// The string that a Python script last assigns to a name.
pub fn assigned_text(script: &str, name: &str) -> Option<String> {
    let mut cursor = Cursor::new(script);
    let tokens: Vec<Token> = std::iter::from_fn(|| token(&mut cursor, Language::Python)).collect();
    tokens.windows(3).rev().find_map(|tokens| match tokens {
        [Token::Word(word), Token::Sign('='), Token::Text(text)] if *word == name => text.clone(),
        _ => None,
    })
}

fn eat(tokens: &mut Tokens, signs: &str) -> bool {
    tokens
        .next_if(|token| matches!(token, Token::Sign(sign) if signs.contains(*sign)))
        .is_some()
}

/// The members after a `{`. One whose value is computed is null.
fn table(tokens: &mut Tokens) -> Map<String, Value> {
    let mut members = Map::new();
    loop {
        let key = scalar(tokens).filter(|_| eat(tokens, ":"));
        let value = if eat(tokens, "[(") {
            list(tokens)
        } else {
            scalar(tokens).into()
        };
        let is_whole = skip_to_separator(tokens);
        members.extend(key.map(|key| (key, if is_whole { value } else { Value::Null })));
        if tokens.next() != Some(Token::Sign(',')) {
            return members;
        }
    }
}

/// The items after a `[`, or null if any is computed.
fn list(tokens: &mut Tokens) -> Value {
    let (mut items, mut is_whole) = (Vec::new(), true);
    loop {
        items.extend(scalar(tokens));
        is_whole &= skip_to_separator(tokens);
        if tokens.next() != Some(Token::Sign(',')) {
            return if is_whole { items.into() } else { Value::Null };
        }
    }
}

/// A string, a number, or a name that is a key.
fn scalar(tokens: &mut Tokens) -> Option<String> {
    match tokens.next_if(|token| !matches!(token, Token::Sign(_)))? {
        Token::Text(text) => text,
        Token::Word(word) => {
            let is_literal =
                word.parse::<usize>().is_ok() || tokens.peek() == Some(&Token::Sign(':'));
            is_literal.then(|| word.to_owned())
        }
        Token::Sign(_) => None,
    }
}

/// Moves up to the next comma or closing bracket of this level, and tells whether it came at once.
fn skip_to_separator(tokens: &mut Tokens) -> bool {
    let (mut depth, mut is_next) = (0_usize, true);
    while let Some(token) =
        tokens.next_if(|token| depth > 0 || !matches!(token, Token::Sign(',' | ')' | ']' | '}')))
    {
        is_next = false;
        match token {
            Token::Sign('(' | '[' | '{') => depth += 1,
            Token::Sign(')' | ']' | '}') => depth -= 1,
            _ => {}
        }
    }
    is_next
}

fn token<'a>(cursor: &mut Cursor<'a>, language: Language) -> Option<Token<'a>> {
    skip_comments(cursor, language);
    let is_in_word = |character: char| character.is_alphanumeric() || "_.$".contains(character);
    let rest = cursor.rest();
    let word = &rest[..rest.find(|next| !is_in_word(next)).unwrap_or(rest.len())];
    cursor.at += word.len();
    let quotes: &[&str] = match language {
        Language::JavaScript => &["\"", "'", "`"],
        Language::Python => &["\"\"\"", "'''", "\"", "'"],
    };
    if let Some(quote) = quotes.iter().find(|quote| cursor.eat(quote)) {
        let literal = literal(cursor, quote);
        return Some(Token::Text(match word {
            _ if *quote == "`" && literal.contains("${") => None,
            "" | "u" => unescaped(literal, language),
            "r" | "R" | "String.raw" => Some(literal.to_owned()),
            _ => None,
        }));
    }
    if !word.is_empty() {
        return Some(Token::Word(word));
    }
    let sign = rest.chars().next()?;
    cursor.at += sign.len_utf8();
    Some(Token::Sign(sign))
}

fn skip_comments(cursor: &mut Cursor, language: Language) {
    loop {
        cursor.at = cursor.text.len() - cursor.rest().trim_start().len();
        match language {
            Language::Python if cursor.eat("#") => cursor.skip_line(),
            Language::JavaScript if cursor.eat("//") => cursor.skip_line(),
            Language::JavaScript if cursor.eat("/*") => {
                if cursor.until("*/").is_none() {
                    cursor.at = cursor.text.len();
                }
            }
            _ => return,
        }
    }
}

/// The text up to the closing quote. A line break ends a plain string, so a quote in a regular expression costs one line.
fn literal<'a>(cursor: &mut Cursor<'a>, quote: &str) -> &'a str {
    let start = cursor.at;
    loop {
        let end = cursor.at;
        let is_closed = cursor.eat(quote)
            || match cursor.token() {
                "\n" => matches!(quote, "\"" | "'"),
                token => token.is_empty(),
            };
        if is_closed {
            return &cursor.text[start..end];
        }
    }
}

fn unescaped(literal: &str, language: Language) -> Option<String> {
    let (mut text, mut characters) = (String::new(), literal.chars());
    while let Some(character) = characters.next() {
        if character != '\\' {
            text.push(character);
            continue;
        }
        match characters.next()? {
            'n' => text.push('\n'),
            '\n' | '\r' => {}
            // A backslash that should have been doubled, as in "\beta", or the number of a character.
            letter if letter.is_alphanumeric() && language == Language::JavaScript => return None,
            'a' | 'b' | 'f' | 'r' | 't' | 'v' | 'u' | 'x' | 'N' | 'U' | '0'..='7' => return None,
            sign @ ('\\' | '"' | '\'') => text.push(sign),
            other if language == Language::Python => text.extend(['\\', other]),
            other => text.push(other),
        }
    }
    Some(text)
}
