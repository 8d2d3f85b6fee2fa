//! Finds the cell of a notebook that an offset into its JSON lies in.

use std::fmt;

use deriv::Span;

#[derive(Default)]
pub struct Cells {
    /// The JSON value that holds each cell's source.
    sources: Vec<Span>,
    /// The offset of every `\n` escape in those values.
    line_breaks: Vec<usize>,
}

/// A cell of any kind and a line in it, both counted from 1.
#[derive(Clone, Copy)]
pub struct CellPosition {
    pub cell: usize,
    pub line: usize,
}

impl Cells {
    /// The cells of a notebook; none if it is malformed, which the checker reports.
    pub fn of(json: &str) -> Cells {
        let (sources, mut line_breaks) = (deriv::notebook_cells(json), Vec::new());
        for source in &sources {
            let mut bytes = json[source.range()].bytes().enumerate();
            while let Some((index, byte)) = bytes.next() {
                if byte == b'\\' && bytes.next().is_some_and(|(_, escaped)| escaped == b'n') {
                    line_breaks.push(source.start + index);
                }
            }
        }
        Cells {
            sources,
            line_breaks,
        }
    }

    pub fn position(&self, offset: usize) -> Option<CellPosition> {
        let index = self.sources.partition_point(|source| source.end <= offset);
        let source = self
            .sources
            .get(index)
            .filter(|source| source.start <= offset)?;
        let breaks_before = |offset| {
            self.line_breaks
                .partition_point(|&line_break| line_break < offset)
        };
        Some(CellPosition {
            cell: index + 1,
            line: breaks_before(offset) - breaks_before(source.start) + 1,
        })
    }
}

impl fmt::Display for CellPosition {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "cell {}, line {}", self.cell, self.line)
    }
}
