//! Collects the prose between formulas. Its markup is that of Markdown and LaTeX, whatever the format.

use super::Builder;
use crate::span::Span;

impl Builder<'_> {
    /// Takes the text up to `other` as prose, and passes over that.
    pub fn prose_around(&mut self, text: &str, other: Span) {
        self.prose += text.get(self.prose_start..other.start).unwrap_or_default();
        self.prose_start = self.prose_start.max(other.end);
    }

    /// Takes the rest of a file or a cell as prose.
    pub fn end_prose(&mut self, text: &str) {
        self.prose_around(text, Span::new(text.len(), text.len()));
        self.prose += "\n\n";
        self.prose_start = 0;
    }

    /// Takes words that have no markup.
    pub fn words(&mut self, words: &str) {
        self.prose.extend(words.split('\\'));
    }

    pub fn end_paragraph(&mut self) {
        self.prose += "\n\n";
    }

    /// Takes the start of an item of a list.
    pub fn item(&mut self) {
        self.prose += r"\item ";
    }

    /// Takes a reference to what has this label.
    pub fn citation(&mut self, label: &str) {
        self.prose.extend([r"\ref{", label, "}"]);
    }
}
