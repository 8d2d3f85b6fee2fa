//! The language server, spoken to over its standard input and output.

use std::io::BufReader;
use std::process::{Child, ChildStdout};

use lsp_server::{Message, Notification, Request, ResponseError};
use lsp_types::Url;
use serde_json::{Value, json};

use crate::sandbox::{DERIV, Sandbox};
use crate::{MACRO_NOTE, MACROS, RIGHT, WRONG, mended};

/// The emoji is one character, two UTF-16 units and four bytes, so each way of counting puts the wrong sign elsewhere.
const NOTE: &str = "# 積\r\n\r\n😀積は $$(x+1)(x+2) = x^2 + 3x - 2 = x(x+3) + 2$$\r\n";

/// An editor with one open document.
struct Editor {
    server: Child,
    replies: BufReader<ChildStdout>,
    uri: Url,
    version: i32,
}

impl Editor {
    fn open(sandbox: &Sandbox, name: &str, text: &str) -> Editor {
        let mut server = sandbox.command(DERIV, "", &["lsp"]).spawn().unwrap();
        let replies = BufReader::new(server.stdout.take().unwrap());
        let mut editor = Editor {
            server,
            replies,
            uri: Url::from_file_path(sandbox.path(name)).unwrap(),
            version: 1,
        };
        editor
            .request("initialize", json!({"capabilities": {}}))
            .unwrap();
        editor.notify("initialized", json!({}));
        let document = json!({"uri": editor.uri, "languageId": "", "version": 1, "text": text});
        editor.notify("textDocument/didOpen", json!({"textDocument": document}));
        editor
    }

    fn change(&mut self, text: &str) {
        self.version += 1;
        let document = json!({"uri": self.uri, "version": self.version});
        self.notify(
            "textDocument/didChange",
            json!({"textDocument": document, "contentChanges": [{"text": text}]}),
        );
    }

    /// The next diagnostics that are published.
    fn published(&mut self) -> Value {
        let Message::Notification(notification) = self.receive() else {
            panic!("expected diagnostics")
        };
        notification.params
    }

    /// The next diagnostics that are about the latest text.
    fn diagnostics(&mut self) -> Vec<Value> {
        loop {
            let published = self.published();
            if published["version"] == self.version {
                return published["diagnostics"].as_array().unwrap().clone();
            }
        }
    }

    /// Parameters about the open document.
    fn about(&self, mut parameters: Value) -> Value {
        parameters["textDocument"] = json!({"uri": self.uri});
        parameters
    }

    fn request(&mut self, method: &str, parameters: Value) -> Result<Value, ResponseError> {
        self.send(Request::new(1.into(), method.to_owned(), parameters).into());
        loop {
            if let Message::Response(response) = self.receive() {
                return response.response_result;
            }
        }
    }

    fn notify(&mut self, method: &str, parameters: Value) {
        self.send(Notification::new(method.to_owned(), parameters).into());
    }

    fn send(&mut self, message: Message) {
        message.write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn receive(&mut self) -> Message {
        Message::read(&mut self.replies)
            .unwrap()
            .expect("the server is running")
    }

    fn quit(mut self) {
        self.request("shutdown", Value::Null).unwrap();
        self.notify("exit", Value::Null);
        assert!(self.server.wait().unwrap().success());
    }
}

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
    sandbox.write("macros.tex", MACROS.replace('2', "3"));
    editor.notify("textDocument/didSave", editor.about(json!({})));
    assert_eq!(editor.diagnostics().len(), 1);
    editor.notify("textDocument/didClose", editor.about(json!({})));
    assert_eq!(editor.published()["diagnostics"], json!([]));
    editor.quit();
}

#[test]
fn bad_messages_do_not_stop_the_server() {
    let sandbox = Sandbox::with(&[]);
    let mut editor = Editor::open(&sandbox, "a.deriv", RIGHT);
    editor.notify("textDocument/didChange", json!({"nonsense": true}));
    assert_eq!(
        editor
            .request("textDocument/rename", json!({}))
            .unwrap_err()
            .code,
        -32601
    );
    assert_eq!(
        editor
            .request("textDocument/hover", editor.about(json!({})))
            .unwrap_err()
            .code,
        -32602
    );
    let far_away = editor.about(json!({"position": {"line": 4_000_000_000_u32, "character": 99}}));
    assert_eq!(
        editor.request("textDocument/hover", far_away).unwrap(),
        Value::Null
    );
    editor.quit();
}
