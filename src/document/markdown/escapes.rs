//! Undoes what authors do to a formula so that a Markdown parser lets it through.

use std::borrow::Cow;

use crate::document::Mapped;
use crate::document::tex::{self, Cursor};

/// Longer than any entity that stands for a mathematical sign.
const MOST_ENTITY_BYTES: usize = 12;

pub fn unescape(formula: Mapped, is_display: bool, has_doubled_delimiters: bool) -> Mapped {
    let text = formula.text();
    let has_doubles = text.contains(r"\\");
    let has_no_rows = !is_display && !text.contains(r"\begin") && !text.contains(r"\substack");
    let doubles_words = has_doubles && doubles_every_word(text, has_no_rows);
    let doubles_signs = has_doubles
        && (doubles_words || has_doubled_delimiters || has_no_rows || doubles_signs(text));

    let (mut cursor, mut edits, mut name_end) = (Cursor::new(text), Vec::new(), 0);
    while let Some((start, token)) = cursor.token_at(|byte| matches!(byte, b'\\' | b'&')) {
        let next = cursor.rest().chars().next().unwrap_or(' ');
        let replacement: Cow<str> = match token {
            r"\\" if cursor.eat(r"\\") => r"\\".into(),
            // Markdown makes two backslashes of three, if nothing follows them.
            r"\\"
                if next == '\\'
                    && cursor.rest()[1..].starts_with(['\r', '\n'])
                    && cursor.eat("\\") =>
            {
                r"\\".into()
            }
            r"\\" if doubles_signs && "{},;:!|%#$".contains(next) => "\\".into(),
            r"\\" if doubles_words && next.is_ascii_alphabetic() => "\\".into(),
            r"\_" if start >= name_end => "_".into(),
            r"\*" => "*".into(),
            "&" if let Some(character) = cursor.attempt(entity) => character.into(),
            // In a name, `\_` is TeX's own way to write an underscore.
            _ if tex::takes_text(token) || matches!(token, r"\operatorname" | r"\mathtt") => {
                let after_command = cursor.at;
                if start >= name_end && !cursor.is_exhausted() {
                    name_end = cursor.group_span().map_or(0, |name| name.end);
                }
                cursor.at = after_command;
                continue;
            }
            _ => continue,
        };
        edits.push((cursor.since(start), replacement));
    }
    formula.edited(&edits)
}

/// Whether there is a `\\` that makes no sense as a row break.
fn doubles_signs(text: &str) -> bool {
    let has_doubled_percent = text
        .match_indices(r"\\%")
        .any(|(at, _)| text[..at].ends_with(|last: char| last.is_ascii_digit()));
    has_doubled_percent
        || (text.contains(r"\\{") && text.contains(r"\\}"))
        || [r"\\\\", r"\\,", r"\\;", r"\\!", r"\left\\", r"\right\\"]
            .iter()
            .any(|sign| text.contains(sign))
}

/// Whether commands are written as `\\frac`. Rows may start with a letter or two, but hardly with more.
fn doubles_every_word(text: &str, has_no_rows: bool) -> bool {
    let fewest_letters = if has_no_rows { 2 } else { 3 };
    let is_doubled_word = |(at, token): (usize, &str)| {
        token == r"\\"
            && text[at + 2..]
                .bytes()
                .take_while(u8::is_ascii_alphabetic)
                .count()
                >= fewest_letters
    };
    !tex::tokens(text).any(|(_, token)| tex::is_control_word(token))
        && tex::tokens(text).any(is_doubled_word)
}

/// What the HTML entity whose `&` was just read stands for.
fn entity(cursor: &mut Cursor) -> Option<String> {
    let length = cursor
        .rest()
        .bytes()
        .take(MOST_ENTITY_BYTES)
        .position(|byte| byte == b';')?;
    let entity = &cursor.text[cursor.at - 1..=cursor.at + length];
    cursor.at += length + 1;
    let decoded = html_escape::decode_html_entities(entity);
    (decoded.chars().count() == 1).then(|| decoded.into_owned())
}
