//! The language server, spoken to over its standard input and output.

use lsp_types::Url;
use serde_json::{Value, json};

use crate::editor::Editor;
use crate::sandbox::Sandbox;
use crate::{MACRO_NOTE, MACROS, RIGHT, WRONG, WRONG_MACROS, mended};

/// The emoji is one character, two UTF-16 units and four bytes, so each way of counting puts the wrong sign elsewhere.
const NOTE: &str = "# 積\r\n\r\n😀積は $$(x+1)(x+2) = x^2 + 3x - 2 = x(x+3) + 2$$\r\n";

#[test]
fn a_typo_is_underlined_explained_and_mended() {
    let sandbox = Sandbox::with(&[]);
    let mut editor = Editor::open(&sandbox, "演習 1.md", NOTE);
    let sign = json!({"start": {"line": 2, "character": 29}, "end": {"line": 2, "character": 30}});
    let [diagnostic] = &editor.diagnostics()[..] else {
        panic!("one typo is one message")
    };
    assert_eq!(
        (&diagnostic["range"], &diagnostic["code"]),
        (&sign, &json!("broken"))
    );

    let hover = editor
        .request(
            "textDocument/hover",
            editor.about(json!({"position": sign["start"]})),
        )
        .unwrap();
    let text = hover["contents"]["value"].as_str().unwrap();
    assert!(
        text.contains("broken: ") && text.contains("right read as: "),
        "{text}"
    );

    let selection = editor.about(json!({"range": sign, "context": {"diagnostics": []}}));
    let actions = editor
        .request("textDocument/codeAction", selection)
        .unwrap();
    assert_eq!(
        actions[0]["edit"]["changes"][editor.uri.as_str()],
        json!([{"range": sign, "newText": "+"}])
    );

    editor.change(&mended(NOTE));
    assert_eq!(editor.diagnostics(), [] as [Value; 0]);
    editor.quit();
}

#[test]
fn after_a_burst_of_edits_the_answers_are_about_the_last() {
    let sandbox = Sandbox::with(&[]);
    let mut editor = Editor::open(&sandbox, "a.deriv", WRONG);
    for count in 1..20 {
        editor.change(&WRONG.repeat(count));
    }
    editor.change(RIGHT);
    let start = editor.about(json!({"position": {"line": 0, "character": 0}}));
    let hover = editor.request("textDocument/hover", start).unwrap();
    assert!(
        hover["contents"]["value"]
            .as_str()
            .unwrap()
            .contains("proved: ")
    );
    editor.quit();
}

#[test]
fn saving_rereads_macros_and_closing_clears_the_diagnostics() {
    let sandbox = Sandbox::with(&[("macros.tex", MACROS)]);
    let mut editor = Editor::open(&sandbox, "a.tex", MACRO_NOTE);
    assert_eq!(editor.diagnostics().len(), 0);
    sandbox.write("macros.tex", WRONG_MACROS);
    editor.notify("textDocument/didSave", editor.about(json!({})));
    assert_eq!(editor.diagnostics().len(), 1);
    editor.notify("textDocument/didClose", editor.about(json!({})));
    assert_eq!(editor.published()["diagnostics"], json!([]));
    editor.quit();
}

#[test]
fn edits_to_ranges_add_up() {
    let sandbox = Sandbox::with(&[]);
    let mut editor = Editor::open(&sandbox, "a.md", NOTE);
    assert_eq!(editor.diagnostics().len(), 1);
    editor.edit(&[([2, 29], [2, 30], "+"), ([0, 0], [2, 0], "")]);
    assert_eq!(editor.diagnostics().len(), 0);
    editor.edit(&[([0, 29], [0, 30], "-"), ([0, 0], [0, 0], "😀\n")]);
    assert_eq!(
        editor.diagnostics()[0]["range"]["start"],
        json!({"line": 1, "character": 29})
    );
    editor.quit();
}

/// A check of each version would keep the test from ending.
#[test]
fn a_thousand_quick_edits_cost_few_checks() {
    let sandbox = Sandbox::with(&[]);
    let steps = (1..500).map(|number| format!("(x + {number}) y = x y + {number} y\n"));
    let mut editor = Editor::open(&sandbox, "a.deriv", &steps.collect::<String>());
    for _ in 0..1000 {
        editor.edit(&[([0, 0], [0, 0], RIGHT)]);
    }
    editor.change(WRONG);
    let superseded = std::iter::repeat_with(|| editor.published())
        .position(|published| published["version"] == 1002);
    assert!(superseded < Some(100), "{superseded:?}");
    editor.quit();
}

#[test]
fn an_editor_that_can_watch_files_is_asked_to() {
    let sandbox = Sandbox::with(&[("macros.tex", MACROS)]);
    let mut editor = Editor::start(&sandbox, "a.tex");
    editor
        .initialize(json!({"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": true}}}));
    let request = editor.receive();
    assert_eq!(
        request["params"]["registrations"][0]["method"],
        "workspace/didChangeWatchedFiles"
    );
    editor.send(json!({"id": request["id"], "result": null}));
    editor.open_text("latex", MACRO_NOTE);
    assert_eq!(editor.diagnostics().len(), 0);

    // With its size and its time unchanged, only the editor's word tells of the change.
    let path = sandbox.path("macros.tex");
    let time = path.metadata().unwrap().modified().unwrap();
    sandbox.write("macros.tex", WRONG_MACROS);
    std::fs::File::open(&path)
        .unwrap()
        .set_modified(time)
        .unwrap();
    let changes = json!([{"uri": Url::from_file_path(path).unwrap(), "type": 2}]);
    editor.notify(
        "workspace/didChangeWatchedFiles",
        json!({"changes": changes}),
    );
    assert_eq!(editor.diagnostics().len(), 1);
    editor.quit();
}

#[test]
fn the_server_sees_macro_files_come_change_and_go_by_itself() {
    let sandbox = Sandbox::with(&[]);
    let mut editor = Editor::open(&sandbox, "a.tex", MACRO_NOTE);
    assert_eq!(editor.diagnostics().len(), 0);
    for (name, text, count) in [
        ("macros.tex", WRONG_MACROS, 1),
        ("macros.tex", MACROS, 0),
        ("deriv.toml", "macros = [\"macros.tex\", \"gone.tex\"]\n", 1),
    ] {
        sandbox.write(name, text);
        while editor.diagnostics().len() != count {}
    }
    std::fs::remove_file(sandbox.path("deriv.toml")).unwrap();
    while !editor.diagnostics().is_empty() {}
    editor.quit();
}
