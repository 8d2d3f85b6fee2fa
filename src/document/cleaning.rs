//! Takes out of a formula what is not mathematics: comments, definitions and stray kinds of white space.

use super::Mapped;
use super::delimiters::Host;
use super::limits::Limit;
use super::macros::Definition;
use super::tex::Cursor;
use crate::span::Span;

pub struct Cleaned {
    pub text: Mapped,
    /// Each with its `%`.
    pub comments: Vec<Mapped>,
    pub definitions: Vec<Definition>,
}

pub fn clean(formula: Mapped, host: Host) -> Result<Cleaned, Limit> {
    let (mut edits, mut comments, mut definitions) = (Vec::new(), Vec::new(), Vec::new());
    let mut cursor = Cursor::new(formula.text());
    // The bytes from 0xC2 up start the characters outside ASCII.
    while let Some((start, token)) =
        cursor.token_at(|byte| matches!(byte, b'\\' | b'%' | b'\r' | 0xC2..))
    {
        let replacement = match token {
            _ if cursor.is_exhausted() => return Err(Limit::Search),
            "%" if host == Host::Markdown
                && cursor.text[..start].ends_with(|last: char| last.is_ascii_digit()) =>
            {
                "\\%"
            }
            "%" => {
                cursor.skip_line();
                comments.push(formula.slice(cursor.since(start)));
                ""
            }
            "\r" | "\u{200b}" | "\u{feff}" => "",
            "\\\r" => "\\",
            _ if token.starts_with(char::is_whitespace) => " ",
            _ if token.ends_with(|last: char| last.is_whitespace() && !last.is_ascii()) => "\\ ",
            _ => {
                let Some(found) = Definition::read(&mut cursor, token) else {
                    continue;
                };
                definitions.extend(found);
                " "
            }
        };
        edits.push((cursor.since(start), replacement));
    }
    Ok(Cleaned {
        text: formula.edited(&edits),
        comments,
        definitions,
    })
}

/// A macro's body without its comments.
pub fn without_comments(body: &str) -> String {
    let mut cursor = Cursor::new(body);
    let mut edits: Vec<(Span, &str)> = Vec::new();
    while let Some((start, token)) = cursor.token_at(|byte| matches!(byte, b'\\' | b'%' | b'\r')) {
        if token == "%" {
            cursor.skip_line();
        }
        if !token.starts_with('\\') {
            edits.push((cursor.since(start), ""));
        }
    }
    Mapped::verbatim(body, 0)
        .edited(&edits)
        .trimmed()
        .text()
        .to_owned()
}
