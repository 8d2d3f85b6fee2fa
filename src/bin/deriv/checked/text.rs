//! Converts between byte offsets and lines and columns, in time that does not grow with the length of a line.

use deriv::Span;

/// How many bytes lie between the offsets at which running counts are kept.
const STRIDE: usize = 512;

/// A text with an index of its lines, which end in LF, CRLF or CR.
pub struct Text {
    string: String,
    line_starts: Vec<usize>,
    /// For each multiple of [`STRIDE`], the count before it in each [`Unit`].
    counts: Vec<[usize; 2]>,
}

/// A line and a column, both counted from 1.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// What a column counts.
#[derive(Clone, Copy)]
pub enum Unit {
    Character,
    Utf16,
}

impl Unit {
    /// Counts each character at its first byte, so the bytes may be cut anywhere.
    fn count(self, bytes: &[u8]) -> usize {
        let width = |byte: &u8| match (byte, self) {
            (0x80..0xc0, _) => 0,
            (0xf0.., Unit::Utf16) => 2,
            _ => 1,
        };
        bytes.iter().map(width).sum()
    }
}

impl Text {
    pub fn new(string: String) -> Text {
        let bytes = string.as_bytes();
        let ends_line = |at: &usize| {
            bytes[*at] == b'\n' || (bytes[*at] == b'\r' && bytes.get(at + 1) != Some(&b'\n'))
        };
        let line_starts = std::iter::once(0)
            .chain((0..bytes.len()).filter(ends_line).map(|at| at + 1))
            .collect();
        let mut counts = vec![[0, 0]];
        for chunk in bytes.chunks(STRIDE) {
            let [characters, utf16] = counts[counts.len() - 1];
            counts.push([
                characters + Unit::Character.count(chunk),
                utf16 + Unit::Utf16.count(chunk),
            ]);
        }
        Text {
            string,
            line_starts,
            counts,
        }
    }

    pub fn as_str(&self) -> &str {
        &self.string
    }

    pub fn into_string(self) -> String {
        self.string
    }

    /// The smallest span of whole characters of the text that covers this one.
    pub fn clamp(&self, span: Span) -> Span {
        Span::new(
            self.string.floor_char_boundary(span.start),
            self.string.ceil_char_boundary(span.end.max(span.start)),
        )
    }

    pub fn slice(&self, span: Span) -> &str {
        &self.string[self.clamp(span).range()]
    }

    /// A line without its terminator; past the last line, the end of the text.
    pub fn line(&self, line: usize) -> Span {
        let start_of = |index: usize| {
            self.line_starts
                .get(index)
                .copied()
                .unwrap_or(self.string.len())
        };
        let start = start_of(line.saturating_sub(1));
        Span::new(
            start,
            start
                + self.string[start..start_of(line)]
                    .trim_end_matches(['\r', '\n'])
                    .len(),
        )
    }

    /// The line on which a span starts, as far as `margin` bytes to each side of that start.
    pub fn line_around(&self, span: Span, margin: usize) -> Span {
        let line = self.line(self.position(span.start, Unit::Character).line);
        let start = line.start.max(span.start.saturating_sub(margin));
        self.clamp(Span::new(
            start,
            line.end.min(span.start + margin).max(start),
        ))
    }

    pub fn position(&self, offset: usize, unit: Unit) -> Position {
        let offset = self.string.floor_char_boundary(offset);
        let line = self.line_starts.partition_point(|&start| start <= offset);
        let column = self.count_before(offset, unit)
            - self.count_before(self.line_starts[line - 1], unit)
            + 1;
        Position { line, column }
    }

    /// The offset of a position; a column past the end of its line stands for that end.
    pub fn offset(&self, position: Position, unit: Unit) -> usize {
        let line = self.line(position.line);
        let mut column = 1;
        let reached = self.slice(line).char_indices().find(|(_, character)| {
            column += unit.count(character.encode_utf8(&mut [0; 4]).as_bytes());
            column > position.column
        });
        reached.map_or(line.end, |(index, _)| line.start + index)
    }

    fn count_before(&self, offset: usize, unit: Unit) -> usize {
        let chunk = offset / STRIDE;
        self.counts[chunk][unit as usize]
            + unit.count(&self.string.as_bytes()[chunk * STRIDE..offset])
    }
}
