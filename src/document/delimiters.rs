//! Finds where a formula ends, in the delimiters that LaTeX and Markdown share.
//!
//! A search gives up at the first sign that its opener was a stray, so that the formulas after it are still found.

use super::prose::{has_math_sign, longest_phrase};
use super::tex::{self, Cursor};
use crate::span::Span;

/// This many words in a row are a sentence. Two may still be a formula, as in `dx dy`.
const SENTENCE_WORDS: usize = 3;

/// The kind of text that a formula stands in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Host {
    Latex,
    Markdown,
}

pub enum Found {
    Formula {
        content: Span,
        is_display: bool,
    },
    /// The opener of a display that has no end.
    Unclosed(Span),
}

/// Whether an environment makes a display, and so never stands inside one.
pub fn is_display_only(name: &str) -> bool {
    const NAMES: &[&str] = &[
        "equation",
        "align",
        "alignat",
        "flalign",
        "xalignat",
        "xxalignat",
        "subeqnarray",
        "eqnarray",
        "gather",
        "multline",
        "IEEEeqnarray",
        "dmath",
        "displaymath",
        "empheq",
    ];
    NAMES.contains(&name.trim_end_matches('*'))
}

/// MathJax also typesets the inner alignments when they stand bare.
fn is_math_environment(name: &str) -> bool {
    is_display_only(name)
        || matches!(
            name,
            "math" | "aligned" | "alignedat" | "gathered" | "split"
        )
}

/// The formula that `token`, just read at `start`, opens. The cursor moves past it, or past a stray opener.
pub fn formula(cursor: &mut Cursor, start: usize, token: &str, host: Host) -> Option<Found> {
    let (content, is_display) = match token {
        "$" if cursor.eat("$") => (cursor.attempt(|cursor| double_dollars(cursor, host)), true),
        "$" => (cursor.attempt(|cursor| single_dollars(cursor, host)), false),
        "\\(" => (between(cursor, "\\(", "\\)", host), false),
        "\\[" => (between(cursor, "\\[", "\\]", host), true),
        "\\begin" => {
            let name =
                cursor.attempt(|cursor| cursor.group().filter(|name| is_math_environment(name)))?;
            let inside = environment(cursor, name, host);
            let is_only_a_delimiter = matches!(name, "math" | "displaymath");
            (
                inside.map(|inside| {
                    if is_only_a_delimiter {
                        inside
                    } else {
                        cursor.since(start)
                    }
                }),
                name != "math",
            )
        }
        _ => return None,
    };
    match content {
        Some(content) => Some(Found::Formula {
            content,
            is_display,
        }),
        None => is_display.then(|| Found::Unclosed(cursor.since(start))),
    }
}

/// The inside of an environment whose `\begin{name}` was just read.
pub fn environment(cursor: &mut Cursor, name: &str, host: Host) -> Option<Span> {
    cursor.attempt(|cursor| {
        let start = cursor.at;
        loop {
            let (end, command) = next_command(cursor, host)?;
            if matches!(command, "\\begin" | "\\end") && cursor.group() == Some(name) {
                return (command == "\\end").then_some(Span::new(start, end));
            }
        }
    })
}

/// The text up to `close`, unless `open` comes again first. Both start with a backslash.
pub fn between(cursor: &mut Cursor, open: &str, close: &str, host: Host) -> Option<Span> {
    cursor.attempt(|cursor| {
        let start = cursor.at;
        loop {
            let (end, _) = next_command(cursor, host)?;
            let (before, rest) = cursor.text.split_at(end);
            if rest.starts_with(close) {
                cursor.at = end + close.len();
                return Some(Span::new(start, end));
            }
            // An escaped row break with a length ends in the opener `\\[`.
            if rest.starts_with(open) && !before.ends_with('\\') {
                return None;
            }
        }
    })
}

/// The next command outside comments, unless a block that no formula can hold comes first.
fn next_command<'a>(cursor: &mut Cursor<'a>, host: Host) -> Option<(usize, &'a str)> {
    std::iter::from_fn(|| next_mark(cursor, host)).find(|(_, token)| token.starts_with('\\'))
}

/// The next command, brace, dollar sign or line break, on the same terms as [`next_command`].
pub fn next_mark<'a>(cursor: &mut Cursor<'a>, host: Host) -> Option<(usize, &'a str)> {
    while !cursor.is_exhausted() {
        match cursor.token_at(|byte| matches!(byte, b'\\' | b'{' | b'}' | b'$' | b'%' | b'\n'))? {
            (_, "%") if host == Host::Latex => cursor.skip_line(),
            (_, "%") => {}
            (_, "\n") if host == Host::Markdown && starts_block(cursor.rest()) => return None,
            mark => return Some(mark),
        }
    }
    None
}

fn starts_block(line: &str) -> bool {
    let line = line.trim_start_matches([' ', '\t']);
    line.starts_with("```")
        || (line.starts_with('#') && line.trim_start_matches('#').starts_with(' '))
}

/// The line at the cursor without the marks of a block quote.
fn line_ahead<'a>(cursor: &Cursor<'a>) -> &'a str {
    tex::first_line(cursor.rest())
        .trim_start_matches(|mark: char| mark == '>' || mark.is_whitespace())
}

fn double_dollars(cursor: &mut Cursor, host: Host) -> Option<Span> {
    let (start, mut depth, mut follows_gap) = (cursor.at, 0_usize, false);
    loop {
        match next_mark(cursor, host)? {
            (end, "$") if cursor.eat("$") => return Some(Span::new(start, end)),
            (_, "$") if depth == 0 => return None,
            (_, "{") => depth += 1,
            (_, "}") => depth = depth.saturating_sub(1),
            (_, "\n") => {
                let line = line_ahead(cursor);
                let words = line.split("$$").next().unwrap_or(line);
                let fewest_words = if follows_gap { 1 } else { SENTENCE_WORDS };
                let is_prose =
                    depth == 0 && !has_math_sign(words) && longest_phrase(words) >= fewest_words;
                if (is_prose && !line.starts_with('%'))
                    || (follows_gap && opens_display(cursor, line))
                {
                    return None;
                }
                follows_gap = line.is_empty();
                depth = if follows_gap { 0 } else { depth };
            }
            _ => {}
        }
    }
}

/// Whether the line at the cursor starts with a `$$` that has mathematics straight after it.
fn opens_display(cursor: &Cursor, line: &str) -> bool {
    let Some(after) = line.strip_prefix("$$").map(str::trim) else {
        return false;
    };
    let content = if after.is_empty() {
        cursor.rest().lines().nth(1).unwrap_or("")
    } else {
        after
    };
    has_math_sign(content) && !content.starts_with("{#") && longest_phrase(content) < 2
}

fn single_dollars(cursor: &mut Cursor, host: Host) -> Option<Span> {
    let start = cursor.at;
    loop {
        match next_mark(cursor, host)? {
            (end, "$") => {
                let content = Span::new(start, end);
                return is_inline_formula(cursor.text, content, host).then_some(content);
            }
            (_, "\n") if line_ahead(cursor).is_empty() => return None,
            // The code of a package names the dollar sign as a character.
            (_, "\\catcode") => return None,
            // Text within a formula may hold dollar signs of its own.
            (_, command) if tex::takes_text(command) => drop(cursor.group()),
            _ => {}
        }
    }
}

/// Whether the text between two dollar signs is a formula, and not what lies between two prices or two formulas.
fn is_inline_formula(text: &str, span: Span, host: Host) -> bool {
    let (before, content, after) = (
        &text[..span.start - 1],
        &text[span.range()],
        &text[span.end + 1..],
    );
    let is_digit = |character: char| character.is_ascii_digit();
    let (starts_loose, ends_loose) = (
        content.starts_with(char::is_whitespace),
        content.ends_with(char::is_whitespace),
    );
    let formula_could_follow =
        after.starts_with(|next: char| next.is_ascii_alphanumeric() || "\\$([{|-".contains(next));
    let closer_could_open = formula_could_follow && (ends_loose || content.ends_with('('));
    if host == Host::Markdown {
        let lead_prices =
            content.starts_with(is_digit) && (closer_could_open || after.starts_with(is_digit));
        let trail_prices = before.ends_with(is_digit)
            && content.trim_end().ends_with(is_digit)
            && !content.starts_with(char::is_alphabetic)
            && !content.contains('\\');
        if lead_prices || trail_prices || content.contains('`') {
            return false;
        }
    }
    // The more the dollar signs look misplaced, the fewer words it takes to make the text a sentence.
    let is_plain = !has_math_sign(content);
    let could_be_sentence = (starts_loose || ends_loose || content.starts_with(is_digit))
        && content
            .trim()
            .contains(|gap: char| gap == ' ' || !gap.is_ascii());
    if closer_could_open && !content.contains(char::is_alphanumeric) {
        false
    } else if (closer_could_open && (is_plain || !starts_loose)) || (is_plain && could_be_sentence)
    {
        longest_phrase(content) == 0
    } else {
        !(is_plain || starts_loose || ends_loose || formula_could_follow)
            || longest_phrase(content) < SENTENCE_WORDS
    }
}
