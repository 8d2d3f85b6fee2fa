//! The language server's life, from before `initialize` to `exit`, and the messages that are not as they should be.

use serde_json::{Value, json};

use crate::editor::{Editor, framed};
use crate::sandbox::Sandbox;
use crate::{RIGHT, WRONG};

const PARSE_ERROR: i64 = -32700;
const INVALID_REQUEST: i64 = -32600;
const METHOD_NOT_FOUND: i64 = -32601;
const INVALID_PARAMS: i64 = -32602;
const NOT_INITIALIZED: i64 = -32002;
const CANCELLED: i64 = -32800;
const CONTENT_MODIFIED: i64 = -32801;

fn at_start(editor: &Editor) -> Value {
    editor.about(json!({"position": {"line": 0, "character": 0}}))
}

fn hover(editor: &mut Editor) -> Result<Value, i64> {
    editor.request("textDocument/hover", at_start(editor))
}

#[test]
fn requests_count_only_between_initialize_and_shutdown() {
    let sandbox = Sandbox::with(&[]);
    let mut editor = Editor::start(&sandbox, "a.deriv");
    editor.open_text("", WRONG);
    assert_eq!(hover(&mut editor), Err(NOT_INITIALIZED));
    assert_eq!(
        editor.request("shutdown", Value::Null),
        Err(NOT_INITIALIZED)
    );
    editor.initialize(json!({}));
    assert_eq!(hover(&mut editor), Ok(Value::Null));
    assert_eq!(
        editor.request("initialize", json!({})),
        Err(INVALID_REQUEST)
    );
    assert_eq!(editor.request("shutdown", Value::Null), Ok(Value::Null));
    editor.open_text("", WRONG);
    assert_eq!(hover(&mut editor), Err(INVALID_REQUEST));
    assert_eq!(
        editor.request("shutdown", Value::Null),
        Err(INVALID_REQUEST)
    );
    assert_eq!(editor.exit(), Some(0));
}

#[test]
fn the_exit_code_tells_whether_there_was_a_shutdown() {
    let sandbox = Sandbox::with(&[]);
    for leave in [Editor::exit, Editor::vanish] {
        assert_eq!(leave(Editor::start(&sandbox, "a.deriv")), Some(1));
        assert_eq!(leave(Editor::open(&sandbox, "a.deriv", RIGHT)), Some(1));
        let mut editor = Editor::open(&sandbox, "a.deriv", RIGHT);
        editor.request("shutdown", Value::Null).unwrap();
        assert_eq!(leave(editor), Some(0));
    }
}

#[test]
fn a_faulty_message_costs_only_itself() {
    let sandbox = Sandbox::with(&[]);
    let mut editor = Editor::open(&sandbox, "a.deriv", RIGHT);
    let announcing = |length: &str| format!("Content-Length: {length}\r\n\r\n{{\"method\": \"a\"");
    for (bytes, code) in [
        (framed("{ not JSON"), PARSE_ERROR),
        (framed(""), PARSE_ERROR),
        (framed(&"[".repeat(100_000)), PARSE_ERROR),
        (framed("[1, 2]"), INVALID_REQUEST),
        (framed("{}"), INVALID_REQUEST),
        (
            framed(r#"{"id": {}, "method": "shutdown"}"#),
            INVALID_REQUEST,
        ),
        (announcing("99999999999999"), PARSE_ERROR),
        (announcing("99999999999999999999999999"), PARSE_ERROR),
        (announcing("-1"), PARSE_ERROR),
        (announcing("many"), PARSE_ERROR),
        (announcing("100000000"), PARSE_ERROR),
        (announcing("20"), PARSE_ERROR),
        (announcing("3"), PARSE_ERROR),
    ] {
        editor.send_bytes(&bytes);
        editor.send(
            json!({"id": "next", "method": "textDocument/hover", "params": at_start(&editor)}),
        );
        let (complaint, answer) = (editor.response(), editor.response());
        assert_eq!(
            (complaint.get("id"), &complaint["error"]["code"]),
            (Some(&Value::Null), &json!(code)),
            "{bytes}"
        );
        assert!(
            answer["id"] == "next" && answer["result"].is_object(),
            "{answer}"
        );
    }
    editor.send(json!({"id": 7, "method": 7}));
    assert_eq!(editor.response()["id"], 7);
    editor.quit();
}

#[test]
fn stray_bytes_and_further_headers_are_passed_over() {
    let sandbox = Sandbox::with(&[]);
    let mut editor = Editor::open(&sandbox, "a.deriv", RIGHT);
    editor.send_bytes([b"\xff\0 noise\r\n\r\n", &[b'x'; 1000][..]].concat());
    let request = json!({"id": 2, "method": "Content-Length: 5", "jsonrpc": "2.0"});
    let body = format!("{request:#}").replace('\n', "\r\n");
    editor.send_bytes(format!(
        "content-length:{}\r\nContent-Type: application/vscode-jsonrpc; charset=utf-8\r\n\r\n{body}",
        body.len()
    ));
    assert_eq!(editor.response()["error"]["code"], METHOD_NOT_FOUND);
    editor.quit();
}

#[test]
fn bad_parameters_do_not_stop_the_server() {
    let sandbox = Sandbox::with(&[]);
    let mut editor = Editor::open(&sandbox, "a.deriv", RIGHT);
    for method in [
        "textDocument/didChange",
        "notebookDocument/didChange",
        "$/cancelRequest",
    ] {
        editor.notify(method, json!(["nonsense"]));
    }
    editor.edit(&[([9, 9], [7, 7], "\n")]);
    assert_eq!(
        editor.request("textDocument/rename", json!({})),
        Err(METHOD_NOT_FOUND)
    );
    assert_eq!(
        editor.request("textDocument/hover", editor.about(json!({}))),
        Err(INVALID_PARAMS)
    );
    let far_away = editor.about(json!({"position": {"line": 4_000_000_000_u32, "character": 99}}));
    assert_eq!(
        editor.request("textDocument/hover", far_away),
        Ok(Value::Null)
    );
    editor.quit();
}

#[test]
fn a_request_that_waits_for_a_check_is_never_left_open() {
    let sandbox = Sandbox::with(&[]);
    let long_text: String = (1..50_000)
        .map(|number| format!("{number} (x + 1) = {number} x + {number}\n"))
        .collect();
    let mut editor = Editor::open(&sandbox, "a.deriv", &long_text);
    let ask = |editor: &mut Editor| {
        editor.send(json!({"id": 5, "method": "textDocument/hover", "params": at_start(editor)}));
    };
    ask(&mut editor);
    editor.notify("$/cancelRequest", json!({"id": 5}));
    assert_eq!(editor.response()["error"]["code"], CANCELLED);
    ask(&mut editor);
    editor.edit(&[([0, 0], [0, 0], "\n")]);
    assert_eq!(editor.response()["error"]["code"], CONTENT_MODIFIED);
    ask(&mut editor);
    editor.send(json!({"id": 6, "method": "shutdown"}));
    assert_eq!(editor.response()["error"]["code"], CANCELLED);
    assert_eq!(editor.response()["id"], 6);
    assert_eq!(editor.exit(), Some(0));
}
