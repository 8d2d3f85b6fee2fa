//! The `deriv:` comments, in which the author has the last word.

use super::tex::{self, Cursor};
use crate::notation::{Kind, Latex, Relation};
use crate::span::Span;

pub enum Directive {
    /// A `let` or an `assume`, by its place in the comment.
    Statement(Span),
    Skip(Option<usize>),
    Off,
    On,
    Unknown,
}

/// What the inside of a comment asks for: nothing, unless it starts with `deriv:`.
pub fn directives(comment: &str) -> Vec<Directive> {
    let Some(body) = comment
        .trim_start_matches('%')
        .trim_start()
        .strip_prefix("deriv:")
    else {
        return Vec::new();
    };
    let body = body.trim_start();
    if is_statement(body) {
        return statements(comment, comment.len() - body.len());
    }
    let mut words = body.split_whitespace();
    vec![match [words.next(), words.next(), words.next()] {
        [Some("off"), None, _] => Directive::Off,
        [Some("on"), None, _] => Directive::On,
        [Some("skip"), None, _] => Directive::Skip(None),
        [Some("skip"), Some(step), None] if let Ok(step @ 1..) = step.parse() => {
            Directive::Skip(Some(step))
        }
        _ => Directive::Unknown,
    }]
}

pub fn is_statement(text: &str) -> bool {
    let after_keyword = text
        .strip_prefix("let")
        .or_else(|| text.strip_prefix("assume"));
    after_keyword.is_some_and(|rest| rest.starts_with(char::is_whitespace))
}

/// A statement runs up to the next line that starts with a keyword.
fn statements(comment: &str, start: usize) -> Vec<Directive> {
    let line_starts = comment[start..]
        .match_indices('\n')
        .map(|(offset, _)| start + offset + 1);
    let later =
        line_starts.filter(|line| is_statement(tex::first_line(&comment[*line..]).trim_start()));
    let bounds: Vec<usize> = std::iter::once(start)
        .chain(later)
        .chain([comment.len()])
        .collect();
    bounds
        .windows(2)
        .map(|pair| Directive::Statement(Span::new(pair[0], pair[1])))
        .collect()
}

/// Whether a formula has a step for a `skip` to apply to. The `=` under a sum sign is none.
pub fn holds_relation(formula: &str) -> bool {
    let mut cursor = Cursor::new(formula);
    while !cursor.is_exhausted() {
        match cursor.token() {
            "" => return false,
            token if matches!(token, "_" | "^") || tex::takes_text(token) => drop(cursor.group()),
            token if Latex::symbol(token).is_some_and(looks_like_step) => return true,
            _ => {}
        }
    }
    true
}

/// An author may also mean to skip a rough comparison, though it is never judged. That skip must not pass on to
/// the next formula.
pub fn looks_like_step(kind: &Kind) -> bool {
    let is_rough = matches!(
        kind,
        Kind::Relation(Relation::Distributed | Relation::Other('≪' | '≫'))
    );
    is_rough || kind.is_step_sign()
}
