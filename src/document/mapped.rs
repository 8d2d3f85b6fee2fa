//! Text that remembers where in the user's file each of its bytes came from.

use crate::span::Span;

/// Text after unescaping and macro expansion, with the way back to the file.
#[derive(Clone, Debug, Default)]
pub struct Mapped {
    text: String,
    pieces: Vec<Piece>,
}

/// A run of text from `start` to the next piece. A verbatim one maps byte for byte, any other as a whole.
#[derive(Clone, Copy, Debug)]
struct Piece {
    start: usize,
    origin: Span,
    verbatim: bool,
}

impl Mapped {
    /// Text that stands unchanged at `offset` in the file.
    pub fn verbatim(text: &str, offset: usize) -> Mapped {
        let mut mapped = Mapped::default();
        mapped.push_verbatim(text, offset);
        mapped
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn push_verbatim(&mut self, text: &str, offset: usize) {
        let origin = Span::new(offset, offset + text.len());
        match self.pieces.last_mut() {
            _ if text.is_empty() => {}
            Some(last) if last.verbatim && last.origin.end == offset => {
                last.origin.end = origin.end
            }
            _ => self.pieces.push(Piece {
                start: self.text.len(),
                origin,
                verbatim: true,
            }),
        }
        self.text.push_str(text);
    }

    /// Appends text that stands for the whole of `origin`, such as the body of a macro.
    pub fn push_replacement(&mut self, text: &str, origin: Span) {
        if !text.is_empty() {
            self.pieces.push(Piece {
                start: self.text.len(),
                origin,
                verbatim: false,
            });
            self.text.push_str(text);
        }
    }

    /// Appends a part of another text, keeping its origins.
    pub fn push_slice(&mut self, other: &Mapped, span: Span) {
        for (piece, part) in other.parts(span) {
            if piece.verbatim {
                self.push_verbatim(
                    &other.text[part.range()],
                    piece.origin.start + part.start - piece.start,
                );
            } else {
                self.push_replacement(&other.text[part.range()], piece.origin);
            }
        }
    }

    pub fn slice(&self, span: Span) -> Mapped {
        let mut slice = Mapped::default();
        slice.push_slice(self, span);
        slice
    }

    /// The place of all of it in the file.
    pub fn whole(&self) -> Span {
        self.origin(Span::new(0, self.text().len()))
    }

    /// The text without the white space around it.
    pub fn trimmed(self) -> Mapped {
        let mut end = self.text.trim_end().len();
        // The space of a final `\ ` is part of that command.
        if self.text[..end]
            .bytes()
            .rev()
            .take_while(|byte| *byte == b'\\')
            .count()
            % 2
            == 1
        {
            end = self.text.ceil_char_boundary(end + 1);
        }
        let start = end - self.text[..end].trim_start().len();
        if end - start == self.text.len() {
            self
        } else {
            self.slice(Span::new(start, end))
        }
    }

    /// The text with some parts replaced. The parts are in order and do not overlap.
    pub fn edited(self, edits: &[(Span, impl AsRef<str>)]) -> Mapped {
        if edits.is_empty() {
            return self;
        }
        let mut edited = Mapped::default();
        let mut copied = 0;
        for (span, replacement) in edits {
            edited.push_slice(&self, Span::new(copied, span.start));
            edited.push_replacement(replacement.as_ref(), self.origin(*span));
            copied = span.end;
        }
        edited.push_slice(&self, Span::new(copied, self.text.len()));
        edited
    }

    /// The part of the file that a part of this text came from.
    pub fn origin(&self, span: Span) -> Span {
        let origins = self.parts(span).map(|(piece, part)| {
            let shift = |offset: usize| piece.origin.start + offset - piece.start;
            if piece.verbatim {
                Span::new(shift(part.start), shift(part.end))
            } else {
                piece.origin
            }
        });
        origins.reduce(Span::join).unwrap_or_default()
    }

    /// The pieces that overlap `span`, each with the overlap. An empty span overlaps the piece that it lies in.
    fn parts(&self, span: Span) -> impl Iterator<Item = (Piece, Span)> {
        let first = self
            .pieces
            .partition_point(|piece| piece.start <= span.start)
            .saturating_sub(1);
        let overlapping =
            move |index: &usize| *index == first || self.pieces[*index].start < span.end;
        (first..self.pieces.len())
            .take_while(overlapping)
            .map(move |index| {
                let piece = self.pieces[index];
                let end = self
                    .pieces
                    .get(index + 1)
                    .map_or(self.text.len(), |next| next.start);
                (
                    piece,
                    Span::new(
                        span.start.clamp(piece.start, end),
                        span.end.clamp(piece.start, end),
                    ),
                )
            })
    }
}
