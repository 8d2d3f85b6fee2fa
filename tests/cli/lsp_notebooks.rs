//! Notebooks, in both ways in which VS Code sends them.

use serde_json::{Value, json};

use crate::editor::{Editor, range};
use crate::sandbox::Sandbox;
use crate::{MACROS, TYPO_NOTE, WRONG_MACROS};

const MARKUP: u8 = 1;
const CODE: u8 = 2;

/// Each of these takes more bytes in a notebook's JSON, or fewer units in the protocol.
const STEP: &str = "\"😀\"\t\\\r\nSo $$\\twice{x} (x + 2) = 2x^2 - 4x = 2 (x^2 + 2x)$$";

fn cell_uri(editor: &Editor, handle: usize) -> String {
    format!(
        "vscode-notebook-cell:{}#W{handle}sZmlsZQ%3D%3D",
        editor.uri.path()
    )
}

/// The cell, and its text document.
fn cell(editor: &Editor, handle: usize, kind: u8, text: &str) -> (Value, Value) {
    let uri = cell_uri(editor, handle);
    let language = if kind == MARKUP { "markdown" } else { "python" };
    (
        json!({"kind": kind, "document": uri}),
        json!({"uri": uri, "languageId": language, "version": 1, "text": text}),
    )
}

fn open_notebook(sandbox: &Sandbox, cells: &[(u8, &str)]) -> Editor {
    let mut editor = Editor::start(sandbox, "演習 1.ipynb");
    assert!(editor.initialize(json!({}))["notebookDocumentSync"]["notebookSelector"].is_array());
    let (cells, texts): (Vec<Value>, Vec<Value>) = (cells.iter().enumerate())
        .map(|(handle, &(kind, text))| cell(&editor, handle, kind, text))
        .unzip();
    let notebook = json!({"uri": editor.uri, "notebookType": "jupyter-notebook", "version": 1, "cells": cells});
    editor.notify(
        "notebookDocument/didOpen",
        json!({"notebookDocument": notebook, "cellTextDocuments": texts}),
    );
    editor
}

fn change_cells(editor: &mut Editor, cells: Value) {
    let notebook = json!({"uri": editor.uri, "version": 2});
    editor.notify(
        "notebookDocument/didChange",
        json!({"notebookDocument": notebook, "change": {"cells": cells}}),
    );
}

fn diagnostics_of(editor: &mut Editor, handle: usize) -> Vec<Value> {
    let uri = cell_uri(editor, handle);
    let published =
        std::iter::repeat_with(|| editor.published()).find(|published| published["uri"] == uri);
    published.unwrap()["diagnostics"]
        .as_array()
        .unwrap()
        .clone()
}

#[test]
fn a_typo_in_a_cell_is_underlined_explained_and_mended_there() {
    let sandbox = Sandbox::with(&[]);
    let definition = format!("${MACROS}$");
    let mut editor = open_notebook(
        &sandbox,
        &[(MARKUP, &definition), (CODE, "'$$1 = 2$$'"), (MARKUP, STEP)],
    );
    assert_eq!(diagnostics_of(&mut editor, 1).len(), 0);
    let sign = range([1, 30], [1, 31]);
    let [diagnostic] = &diagnostics_of(&mut editor, 2)[..] else {
        panic!("one typo is one message")
    };
    assert_eq!(diagnostic["range"], sign);
    assert!(
        diagnostic["message"]
            .to_string()
            .contains("the next step, in cell 3, line 2")
    );

    let (uri, document) = (
        cell_uri(&editor, 2),
        json!({"uri": cell_uri(&editor, 2), "version": 2}),
    );
    let hover = editor.request(
        "textDocument/hover",
        json!({"textDocument": document, "position": sign["start"]}),
    );
    assert_eq!(hover.unwrap()["range"], range([1, 5], [1, 34]));
    let selection =
        json!({"textDocument": document, "range": sign, "context": {"diagnostics": []}});
    let actions = editor
        .request("textDocument/codeAction", selection)
        .unwrap();
    assert_eq!(
        actions[0]["edit"]["changes"][uri],
        json!([{"range": sign, "newText": "+"}])
    );

    let edits = json!([{"document": document, "changes": [{"range": sign, "text": "+"}]}]);
    change_cells(&mut editor, json!({"textContent": edits}));
    let published = editor.published();
    assert_eq!(
        (&published["version"], &published["diagnostics"]),
        (&json!(2), &json!([]))
    );
    editor.quit();
}

#[test]
fn a_fix_reaches_a_cell_without_the_escapes_of_json() {
    let sandbox = Sandbox::with(&[]);
    let text = r"$$(x + 1) \cos y = x \cos y + \sin y = \cos y + x \cos y$$";
    let mut editor = open_notebook(&sandbox, &[(MARKUP, text)]);
    let selection = json!({
        "textDocument": {"uri": cell_uri(&editor, 0)}, "range": range([0, 0], [1, 0]), "context": {"diagnostics": []},
    });
    let actions = editor
        .request("textDocument/codeAction", selection)
        .unwrap();
    assert_eq!(
        actions[0]["edit"]["changes"][cell_uri(&editor, 0)],
        json!([{"range": range([0, 30], [0, 34]), "newText": r"\cos"}])
    );
    editor.quit();
}

#[test]
fn cells_come_move_and_go() {
    let sandbox = Sandbox::with(&[]);
    let mut editor = open_notebook(&sandbox, &[(MARKUP, r"$$5 + 5 = \twice{5}$$")]);
    assert_eq!(diagnostics_of(&mut editor, 0).len(), 0);

    let (definition, text) = cell(&editor, 1, MARKUP, &format!("${WRONG_MACROS}$"));
    let array = json!({"start": 0, "deleteCount": 0, "cells": [definition]});
    change_cells(
        &mut editor,
        json!({"structure": {"array": array, "didOpen": [text]}}),
    );
    assert_eq!(diagnostics_of(&mut editor, 0).len(), 1);

    let as_code = cell(&editor, 1, CODE, "").0;
    change_cells(&mut editor, json!({"data": [as_code]}));
    assert_eq!(diagnostics_of(&mut editor, 0).len(), 0);

    let array = json!({"start": 0, "deleteCount": 1, "cells": [definition]});
    change_cells(&mut editor, json!({"structure": {"array": array}}));
    assert_eq!(diagnostics_of(&mut editor, 0).len(), 1);

    let closed = json!([{"uri": cell_uri(&editor, 0)}]);
    change_cells(
        &mut editor,
        json!({"structure": {"array": {"start": 1, "deleteCount": 9}, "didClose": closed}}),
    );
    assert_eq!(diagnostics_of(&mut editor, 0).len(), 0);
    editor.quit();
}

#[test]
fn closing_a_notebook_clears_its_cells() {
    let sandbox = Sandbox::with(&[]);
    let mut editor = open_notebook(&sandbox, &[(MARKUP, TYPO_NOTE)]);
    assert_eq!(diagnostics_of(&mut editor, 0).len(), 1);
    let closing = json!({"notebookDocument": {"uri": editor.uri}, "cellTextDocuments": []});
    editor.notify("notebookDocument/didClose", closing);
    assert_eq!(diagnostics_of(&mut editor, 0).len(), 0);
    editor.quit();
}

#[test]
fn a_cell_that_comes_alone_is_read_by_its_language_with_the_macros_of_its_project() {
    let sandbox = Sandbox::with(&[("m.tex", MACROS), ("deriv.toml", "macros = [\"m.tex\"]\n")]);
    let mut editor = Editor::start(&sandbox, "演習 1.ipynb");
    editor.initialize(json!({}));
    for (handle, kind) in [CODE, MARKUP].into_iter().enumerate() {
        let text = cell(&editor, handle, kind, STEP).1;
        editor.notify("textDocument/didOpen", json!({"textDocument": text}));
    }
    let published = editor.published();
    assert_eq!(published["uri"], cell_uri(&editor, 1));
    assert_eq!(
        published["diagnostics"][0]["range"],
        range([1, 30], [1, 31])
    );
    editor.quit();
}
