//! Where each of the editor's buffers stands in the text that was checked: all of a file, or a cell of a notebook.

use deriv::Span;
use lsp_types::{Position, Range, TextDocumentItem, Url};
use serde_json::Value;

use super::buffer;
use crate::checked::{CheckedFile, Text};

pub struct Verdicts {
    pub file: CheckedFile,
    /// In the order of the text.
    pub parts: Vec<Part>,
}

pub struct Part {
    pub uri: Url,
    pub version: i32,
    cell: Option<Cell>,
}

struct Cell {
    text: Text,
    /// Its start, and the end of each escape. Between two of these, the cell and the JSON have the same bytes.
    anchors: Vec<Anchor>,
    end_in_json: usize,
}

struct Anchor {
    in_cell: usize,
    in_json: usize,
}

/// The verdicts as one buffer sees them.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub file: &'a CheckedFile,
    pub part: &'a Part,
}

impl Part {
    pub fn whole(buffer: &TextDocumentItem) -> Part {
        Part {
            uri: buffer.uri.clone(),
            version: buffer.version,
            cell: None,
        }
    }

    /// Writes a cell into a JSON string that has been opened.
    pub fn append_cell(buffer: &TextDocumentItem, json: &mut String) -> Part {
        let anchor = |in_cell, json: &String| Anchor {
            in_cell,
            in_json: json.len(),
        };
        let mut anchors = vec![anchor(0, json)];
        for (at, character) in buffer.text.char_indices() {
            if character.is_ascii_control() || matches!(character, '"' | '\\') {
                let quoted = Value::from(character.to_string()).to_string();
                json.push_str(&quoted[1..quoted.len() - 1]);
                anchors.push(anchor(at + 1, json));
            } else {
                json.push(character);
            }
        }
        let cell = Cell {
            text: Text::new(buffer.text.clone()),
            anchors,
            end_in_json: json.len(),
        };
        Part {
            cell: Some(cell),
            ..Part::whole(buffer)
        }
    }
}

impl Verdicts {
    pub fn views(&self) -> impl Iterator<Item = View<'_>> {
        let file = &self.file;
        self.parts.iter().map(move |part| View { file, part })
    }

    /// The index of the part that shows a span. What is about the whole notebook goes to its first cell.
    pub fn part_at(&self, span: Span) -> usize {
        let is_past = |part: &Part| {
            part.cell
                .as_ref()
                .is_some_and(|cell| cell.end_in_json < span.start)
        };
        self.parts.partition_point(is_past)
    }
}

impl View<'_> {
    pub fn range(self, span: Span) -> Range {
        let [start, end] = [span.start, span.end].map(|offset| match &self.part.cell {
            None => buffer::position(&self.file.text, offset),
            Some(cell) => {
                let after = cell
                    .anchors
                    .partition_point(|anchor| anchor.in_json <= offset);
                let anchor = &cell.anchors[after.saturating_sub(1)];
                buffer::position(
                    &cell.text,
                    anchor.in_cell + offset.saturating_sub(anchor.in_json),
                )
            }
        });
        Range::new(start, end)
    }

    /// The offset in the text that was checked.
    pub fn offset(self, position: Position) -> usize {
        let Some(cell) = &self.part.cell else {
            return buffer::offset(&self.file.text, position);
        };
        let offset = buffer::offset(&cell.text, position);
        let anchor = &cell.anchors[cell
            .anchors
            .partition_point(|anchor| anchor.in_cell <= offset)
            - 1];
        anchor.in_json + offset - anchor.in_cell
    }

    /// A fix's text as the buffer must hold it.
    pub fn replacement(self, stored: &str) -> Option<String> {
        match self.part.cell {
            None => Some(stored.to_owned()),
            Some(_) => serde_json::from_str(&format!("\"{stored}\"")).ok(),
        }
    }
}
