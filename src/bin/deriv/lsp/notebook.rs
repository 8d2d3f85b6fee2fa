//! A notebook that the editor sends cell by cell, and the messages for that, which `lsp_types` lacks.

use std::collections::HashMap;

use lsp_types::{
    TextDocumentContentChangeEvent, TextDocumentIdentifier, TextDocumentItem, Url,
    VersionedTextDocumentIdentifier,
};
use serde::Deserialize;

use super::buffer;
use super::part::Part;

/// The `kind` of a cell that is not code.
const MARKUP: u8 = 1;

pub struct Notebook {
    cells: Vec<Cell>,
    pub buffers: HashMap<Url, TextDocumentItem>,
}

#[derive(Deserialize)]
struct Cell {
    kind: u8,
    document: Url,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DidOpenNotebook {
    notebook_document: NotebookDocument,
    cell_text_documents: Vec<TextDocumentItem>,
}

#[derive(Deserialize)]
struct NotebookDocument {
    uri: Url,
    cells: Vec<Cell>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DidCloseNotebook {
    pub notebook_document: TextDocumentIdentifier,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DidChangeNotebook {
    pub notebook_document: TextDocumentIdentifier,
    change: Change,
}

#[derive(Deserialize)]
struct Change {
    #[serde(default)]
    cells: CellChanges,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct CellChanges {
    structure: Structure,
    /// The cells whose properties have changed.
    data: Vec<Cell>,
    text_content: Vec<Edits>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Structure {
    array: Splice,
    did_open: Vec<TextDocumentItem>,
    did_close: Vec<TextDocumentIdentifier>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Splice {
    start: usize,
    delete_count: usize,
    cells: Vec<Cell>,
}

#[derive(Deserialize)]
struct Edits {
    document: VersionedTextDocumentIdentifier,
    changes: Vec<TextDocumentContentChangeEvent>,
}

impl DidOpenNotebook {
    pub const METHOD: &str = "notebookDocument/didOpen";

    pub fn into_notebook(self) -> (Url, Notebook) {
        let NotebookDocument { uri, cells } = self.notebook_document;
        let buffers = by_uri(self.cell_text_documents).collect();
        (uri, Notebook { cells, buffers })
    }
}

impl DidCloseNotebook {
    pub const METHOD: &str = "notebookDocument/didClose";
}

impl DidChangeNotebook {
    pub const METHOD: &str = "notebookDocument/didChange";

    pub fn edited_cells(&self) -> Vec<Url> {
        let edits = self.change.cells.text_content.iter();
        edits.map(|edits| edits.document.uri.clone()).collect()
    }

    pub fn closed_cells(&self) -> Vec<Url> {
        let closed = self.change.cells.structure.did_close.iter();
        closed.map(|cell| cell.uri.clone()).collect()
    }
}

impl Notebook {
    pub fn change(&mut self, change: DidChangeNotebook) {
        let CellChanges {
            structure,
            data,
            text_content,
        } = change.change.cells;
        let Splice {
            start,
            delete_count,
            cells,
        } = structure.array;
        let [start, end] =
            [start, start.saturating_add(delete_count)].map(|index| index.min(self.cells.len()));
        self.cells.splice(start..end, cells);
        for closed in structure.did_close {
            self.buffers.remove(&closed.uri);
        }
        self.buffers.extend(by_uri(structure.did_open));
        for changed in data {
            if let Some(cell) = self
                .cells
                .iter_mut()
                .find(|cell| cell.document == changed.document)
            {
                *cell = changed;
            }
        }
        for Edits { document, changes } in text_content {
            if let Some(buffer) = self.buffers.get_mut(&document.uri) {
                buffer::edit(buffer, document.version, changes);
            }
        }
    }

    /// The notebook as a file would hold it, so that it gets the verdicts of that file, and where each cell is in it.
    pub fn stored(&self) -> (String, Vec<Part>) {
        let (mut json, mut parts) = (r#"{"cells": ["#.to_owned(), Vec::new());
        for cell in &self.cells {
            let Some(buffer) = self.buffers.get(&cell.document) else {
                continue;
            };
            let cell_type = match (cell.kind, buffer.language_id.as_str()) {
                (MARKUP, _) => "markdown",
                (_, "raw") => "raw",
                _ => "code",
            };
            json += if parts.is_empty() { "\n" } else { ",\n" };
            json += &format!(r#"{{"cell_type": "{cell_type}", "source": ""#);
            parts.push(Part::append_cell(buffer, &mut json));
            json += "\"}";
        }
        (json + "]}", parts)
    }
}

fn by_uri(buffers: Vec<TextDocumentItem>) -> impl Iterator<Item = (Url, TextDocumentItem)> {
    buffers
        .into_iter()
        .map(|buffer| (buffer.uri.clone(), buffer))
}
