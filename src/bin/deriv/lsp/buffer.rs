//! A text that the editor has open. The protocol counts lines from 0, and columns in UTF-16 units from 0.

use lsp_types::{TextDocumentContentChangeEvent, TextDocumentItem};

use crate::checked::{Position, Text, Unit};

pub fn edit(
    buffer: &mut TextDocumentItem,
    version: i32,
    changes: Vec<TextDocumentContentChangeEvent>,
) {
    buffer.version = version;
    for change in changes {
        let Some(range) = change.range else {
            buffer.text = change.text;
            continue;
        };
        let text = Text::new(std::mem::take(&mut buffer.text));
        let (start, end) = (offset(&text, range.start), offset(&text, range.end));
        buffer.text = text.into_string();
        buffer
            .text
            .replace_range(start.min(end)..start.max(end), &change.text);
    }
}

pub fn offset(text: &Text, position: lsp_types::Position) -> usize {
    let position = Position {
        line: position.line as usize + 1,
        column: position.character as usize + 1,
    };
    text.offset(position, Unit::Utf16)
}

pub fn position(text: &Text, offset: usize) -> lsp_types::Position {
    let Position { line, column } = text.position(offset, Unit::Utf16);
    lsp_types::Position::new(line as u32 - 1, column as u32 - 1)
}
