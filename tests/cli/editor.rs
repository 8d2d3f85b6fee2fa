//! A client of the language server, over its standard input and output.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::Child;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use lsp_types::Url;
use serde_json::{Value, json};

use crate::sandbox::{DERIV, Sandbox};

/// A server that is silent for so long has hung.
const PATIENCE: Duration = Duration::from_secs(60);

/// An editor with one document.
pub struct Editor {
    server: Child,
    replies: Receiver<Value>,
    pub uri: Url,
    version: i32,
}

/// A line and a character.
type Position = [u32; 2];

impl Editor {
    pub fn start(sandbox: &Sandbox, name: &str) -> Editor {
        let mut server = sandbox
            .command(DERIV, "", &["lsp", "--stdio"])
            .spawn()
            .unwrap();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        let (sender, replies) = mpsc::channel();
        std::thread::spawn(move || {
            std::iter::from_fn(|| read_message(&mut output))
                .try_for_each(|message| sender.send(message))
        });
        Editor {
            server,
            replies,
            uri: Url::from_file_path(sandbox.path(name)).unwrap(),
            version: 1,
        }
    }

    pub fn open(sandbox: &Sandbox, name: &str, text: &str) -> Editor {
        let mut editor = Editor::start(sandbox, name);
        editor.initialize(json!({}));
        editor.open_text("", text);
        editor
    }

    /// Returns the server's capabilities.
    pub fn initialize(&mut self, capabilities: Value) -> Value {
        let result = self.request("initialize", json!({"capabilities": capabilities}));
        self.notify("initialized", json!({}));
        result.unwrap()["capabilities"].take()
    }

    pub fn open_text(&mut self, language: &str, text: &str) {
        let document =
            json!({"uri": self.uri, "languageId": language, "version": self.version, "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": document}));
    }

    pub fn change(&mut self, text: &str) {
        self.send_changes(json!([{"text": text}]));
    }

    pub fn edit(&mut self, edits: &[(Position, Position, &str)]) {
        let changes = edits
            .iter()
            .map(|&(start, end, text)| json!({"range": range(start, end), "text": text}));
        self.send_changes(changes.collect());
    }

    /// The next diagnostics that are published.
    pub fn published(&mut self) -> Value {
        let mut message = self.receive();
        assert_eq!(
            message["method"], "textDocument/publishDiagnostics",
            "{message}"
        );
        message["params"].take()
    }

    /// The next diagnostics that are about the latest text.
    pub fn diagnostics(&mut self) -> Vec<Value> {
        loop {
            let published = self.published();
            if published["version"] == self.version {
                return published["diagnostics"].as_array().unwrap().clone();
            }
        }
    }

    /// Parameters about the open document.
    pub fn about(&self, mut parameters: Value) -> Value {
        parameters["textDocument"] = json!({"uri": self.uri});
        parameters
    }

    /// The result, or the code of the error.
    pub fn request(&mut self, method: &str, parameters: Value) -> Result<Value, i64> {
        self.send(json!({"id": 1, "method": method, "params": parameters}));
        let mut response = self.response();
        assert_eq!(response["id"], 1, "{response}");
        let code = response["error"]["code"].as_i64();
        code.map_or_else(|| Ok(response["result"].take()), Err)
    }

    pub fn response(&mut self) -> Value {
        let mut messages = std::iter::repeat_with(|| self.receive());
        messages
            .find(|message| message.get("method").is_none())
            .unwrap()
    }

    pub fn notify(&mut self, method: &str, parameters: Value) {
        self.send(json!({"method": method, "params": parameters}));
    }

    pub fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = json!("2.0");
        self.send_bytes(framed(&message.to_string()));
    }

    pub fn send_bytes(&mut self, bytes: impl AsRef<[u8]>) {
        let input = self.server.stdin.as_mut().unwrap();
        input.write_all(bytes.as_ref()).unwrap();
    }

    pub fn receive(&mut self) -> Value {
        self.replies.recv_timeout(PATIENCE).unwrap()
    }

    /// Tells the server to exit while its input stays open, and returns its exit code.
    pub fn exit(mut self) -> Option<i32> {
        self.notify("exit", Value::Null);
        let _input = self.server.stdin.take();
        self.server.wait().unwrap().code()
    }

    /// Closes the server's input, and returns its exit code.
    pub fn vanish(mut self) -> Option<i32> {
        self.server.wait().unwrap().code()
    }

    pub fn quit(mut self) {
        self.request("shutdown", Value::Null).unwrap();
        assert_eq!(self.exit(), Some(0));
    }

    fn send_changes(&mut self, changes: Value) {
        self.version += 1;
        let document = json!({"uri": self.uri, "version": self.version});
        self.notify(
            "textDocument/didChange",
            json!({"textDocument": document, "contentChanges": changes}),
        );
    }
}

pub fn range(start: Position, end: Position) -> Value {
    let [start, end] =
        [start, end].map(|[line, character]| json!({"line": line, "character": character}));
    json!({"start": start, "end": end})
}

pub fn framed(body: &str) -> String {
    format!("Content-Length: {}\r\n\r\n{body}", body.len())
}

/// `lsp_server` cannot read the answer to a message that had no id.
fn read_message(output: &mut impl BufRead) -> Option<Value> {
    let mut lines = output.lines().map_while(Result::ok);
    let length = lines
        .next()?
        .strip_prefix("Content-Length: ")?
        .parse()
        .ok()?;
    assert_eq!(lines.next()?, "");
    let message: Value = serde_json::from_reader(output.take(length)).ok()?;
    assert_eq!(message["jsonrpc"], "2.0");
    Some(message)
}
