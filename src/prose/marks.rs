//! Reduces prose, with its Markdown or LaTeX, to cues, punctuation, references and the starts of parts.

use std::sync::Arc;

use super::lexicon::{Cue, Phrase, phrases};
use crate::notation::first_token;

/// The longest name of an equation between round brackets, such as `10.123a`.
const LONGEST_NUMBER: usize = 8;
/// The longest argument of a command that is looked for.
const LONGEST_KEY: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Mark {
    Phrase(Phrase),
    Comma,
    /// The end of a sentence.
    Stop,
    Question,
    Paragraph,
    /// The start of an item, a case or a part of an exercise.
    Part,
    Citation(Arc<str>),
    /// The name that Quarto gives the display before it.
    Label(Arc<str>),
}

pub(super) fn marks(prose: &str) -> Vec<Mark> {
    let mut scanner = Scanner {
        rest: prose,
        words: String::new(),
        marks: Vec::new(),
    };
    while let Some(character) = scanner.rest.chars().next() {
        scanner.take(character);
    }
    scanner.end_words();
    scanner.marks
}

struct Scanner<'a> {
    rest: &'a str,
    /// The text since the last mark.
    words: String,
    marks: Vec<Mark>,
}

impl<'a> Scanner<'a> {
    fn take(&mut self, character: char) {
        if character == '\\' {
            return self.command();
        }
        self.rest = &self.rest[character.len_utf8()..];
        match character {
            '\n' => self.line_start(),
            ',' | ';' | '，' | '；' | '、' => self.push(Mark::Comma),
            '。' | '．' | '！' => self.push(Mark::Stop),
            '.' | '!' if self.is_at_sentence_end() => self.push(Mark::Stop),
            '?' | '？' => self.push(Mark::Question),
            '(' | '（' if let Some(number) = self.equation_number() => self.cite(number),
            '{' if self.rest.starts_with("eq}`") => {
                self.rest = &self.rest["eq}`".len()..];
                self.up_to('`').into_iter().for_each(|key| self.cite(key));
            }
            '{' if self.rest.starts_with("#eq") => {
                let key = self
                    .up_to('}')
                    .map(|key| Mark::Label(key[1..].trim().into()));
                key.into_iter().for_each(|label| self.push(label));
            }
            '@' if self.rest.starts_with("eq") => {
                let is_key = |next: char| next.is_alphanumeric() || "-_:".contains(next);
                let after = self.rest.trim_start_matches(is_key);
                let key = &self.rest[..self.rest.len() - after.len()];
                self.rest = after;
                self.cite(key.trim_end_matches(':'));
            }
            _ => self.words.push(character),
        }
    }

    /// The point of an abbreviation has more of its sentence after it.
    fn is_at_sentence_end(&self) -> bool {
        let after = self.rest.trim_start_matches(['*', '_', '}', ')']);
        let goes_on = |next: char| next.is_lowercase() || next.is_ascii_digit() || next == '(';
        after.chars().next().is_none_or(char::is_whitespace)
            && !after.trim_start().starts_with(goes_on)
    }

    fn line_start(&mut self) {
        self.words.push(' ');
        let line = self.rest.trim_start_matches([' ', '\t', '\r', '>']);
        if line.starts_with('\n') {
            self.push(Mark::Paragraph);
        } else if let Some(after) = after_item_number(line) {
            self.rest = after;
            self.push(Mark::Part);
        }
    }

    fn command(&mut self) {
        let command = first_token(self.rest);
        self.rest = &self.rest[command.len()..];
        self.words.push(' ');
        match command {
            r"\item" | r"\part" | r"\subpart" => self.push(Mark::Part),
            r"\par" => self.push(Mark::Paragraph),
            r"\eqref" | r"\ref" | r"\cref" | r"\Cref" | r"\autoref" => {
                let keys = self.argument().unwrap_or_default();
                keys.split(',').for_each(|key| self.cite(key.trim()));
            }
            r"\begin" | r"\end" | r"\label" | r"\cite" | r"\index" | r"\vspace" | r"\hspace" => {
                self.argument();
            }
            _ => {}
        }
    }

    fn argument(&mut self) -> Option<&'a str> {
        self.rest = self.rest.strip_prefix('{')?;
        self.up_to('}')
    }

    fn up_to(&mut self, closer: char) -> Option<&'a str> {
        let near = &self.rest[..self.rest.floor_char_boundary(LONGEST_KEY)];
        let (inside, _) = near.split_once(closer)?;
        self.rest = &self.rest[inside.len() + closer.len_utf8()..];
        Some(inside)
    }

    /// The `3` of `(3)`, or the `2.5a` of `(2.5a)`.
    fn equation_number(&mut self) -> Option<&'a str> {
        let is_inside = |next: &char| next.is_ascii_alphanumeric() || matches!(next, '.' | '-');
        let length = self
            .rest
            .chars()
            .take(LONGEST_NUMBER)
            .take_while(is_inside)
            .count();
        let (number, after) = self.rest.split_at(length);
        number
            .starts_with(|first: char| first.is_ascii_digit())
            .then_some(())?;
        self.rest = after.strip_prefix([')', '）'])?;
        Some(number)
    }

    fn cite(&mut self, key: &str) {
        self.push(Mark::Citation(key.into()));
    }

    fn push(&mut self, mark: Mark) {
        self.end_words();
        self.marks.push(mark);
    }

    fn end_words(&mut self) {
        let phrases = phrases(&self.words);
        self.words.clear();
        let opens_paragraph = self.marks.last() == Some(&Mark::Paragraph);
        if opens_paragraph && phrases.first() == Some(&Phrase::Cue(Cue::Parts)) {
            self.marks.push(Mark::Part);
        }
        self.marks.extend(phrases.into_iter().map(Mark::Phrase));
    }
}

/// What follows the `(a)`, `b)`, `(ii)` or `2.` that opens a line, in bold face or not.
/// A plain `(1)` there is likelier to cite an equation.
fn after_item_number(line: &str) -> Option<&str> {
    let plain = line.trim_start_matches(r"\noindent").trim_start();
    let emphasised = plain
        .trim_start_matches(r"\textbf{")
        .trim_start_matches('*');
    let inside = emphasised.strip_prefix(['(', '（']);
    let text = inside.unwrap_or(emphasised);
    let after = text.trim_start_matches(|next: char| next.is_ascii_alphanumeric());
    let name = &text[..text.len() - after.len()];
    let is_number = matches!(name.len(), 1 | 2) && name.bytes().all(|byte| byte.is_ascii_digit());
    let is_roman = matches!(name.len(), 2..=4) && name.bytes().all(|byte| b"ivx".contains(&byte));
    let is_citation = is_number && inside.is_some() && emphasised.len() == plain.len();
    let after = after.strip_prefix([')', '）', '.'])?;
    let is_set_off = !after.starts_with(|next: char| next.is_ascii_alphanumeric());
    ((is_number || is_roman || name.len() == 1) && is_set_off && !is_citation).then_some(after)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn citations(prose: &str) -> Vec<String> {
        let key = |mark| match mark {
            Mark::Citation(key) => Some(key.to_string()),
            _ => None,
        };
        marks(prose).into_iter().filter_map(key).collect()
    }

    #[test]
    fn references_are_found_in_every_dialect() {
        let prose = r"by (2.5a), \eqref{one}, \cref{a, b}, @eq-two and {eq}`three` (see above)";
        assert_eq!(
            citations(prose),
            ["2.5a", "one", "a", "b", "eq-two", "three"]
        );
    }

    #[test]
    fn items_begin_parts_and_references_do_not() {
        for prose in [
            "\n(a) go",
            "\n**2.** go",
            r"\item go",
            "\n\nCase 2: go",
            "\n(iii) go",
        ] {
            assert!(marks(prose).contains(&Mark::Part), "{prose}");
        }
        for prose in ["\n(1) gives", "\ni.e. this", "\n2.5 is", "in this case"] {
            assert!(!marks(prose).contains(&Mark::Part), "{prose}");
        }
    }

    #[test]
    fn an_abbreviation_ends_no_sentence() {
        assert!(!marks("by Eq. (3), i.e. the law").contains(&Mark::Stop));
        assert!(marks("as shown. Next").contains(&Mark::Stop));
    }
}
