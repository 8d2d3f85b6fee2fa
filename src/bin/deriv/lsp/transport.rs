//! Messages as bytes. The reader of `lsp_server` gives up at the first fault and believes any length, so this one
//! takes its place: a faulty message costs only itself, and reading goes on at the next header.

use std::io::{self, BufRead, Read, Write};

use lsp_server::{ErrorCode, Message};
use serde::Serialize;
use serde_json::{Value, json};

const LENGTH_HEADER: &[u8] = b"content-length:";
const MOST_MESSAGE_BYTES: usize = 512 << 20;
/// A header is looked for only this far back from the end of a line.
const MOST_HEADER_BYTES: usize = 256;

/// What is wrong with a message, as the editor is told.
pub struct Fault {
    /// That of the request, or null.
    id: Value,
    code: ErrorCode,
    message: String,
}

impl Fault {
    fn unreadable(message: impl ToString) -> Fault {
        Fault {
            id: Value::Null,
            code: ErrorCode::ParseError,
            message: message.to_string(),
        }
    }

    pub fn response(&self) -> Value {
        json!({"id": self.id, "error": {"code": self.code as i32, "message": self.message}})
    }
}

/// The messages of a stream, up to its end.
pub struct Messages<R> {
    input: R,
    /// The last bytes that were read and belong to no message. A header may have begun in them.
    tail: Vec<u8>,
}

impl<R: BufRead> Iterator for Messages<R> {
    type Item = Result<Message, Fault>;

    fn next(&mut self) -> Option<Self::Item> {
        let length = self.header()?;
        let Some(length) = length
            .parse()
            .ok()
            .filter(|&length| length <= MOST_MESSAGE_BYTES)
        else {
            let most = MOST_MESSAGE_BYTES >> 20;
            let message =
                format!("the Content-Length `{length}` is no number of bytes up to {most} MB");
            return Some(Err(Fault::unreadable(message)));
        };
        let body = self.body(length)?;
        Some(
            match serde_json::from_str(&String::from_utf8_lossy(&body)) {
                Ok(json) => message(json),
                Err(error) => {
                    self.tail = end_of(&body).to_vec();
                    Err(Fault::unreadable(error))
                }
            },
        )
    }
}

impl<R: BufRead> Messages<R> {
    pub fn new(input: R) -> Messages<R> {
        Messages {
            input,
            tail: Vec::new(),
        }
    }

    /// Reads past the blank line that ends the next header, and returns the length that it announces.
    fn header(&mut self) -> Option<String> {
        let (mut read, mut length) = (std::mem::take(&mut self.tail), None);
        loop {
            length = announced_length(&read).or(length);
            if length.is_some() && (read.ends_with(b"\n\r\n") || read.ends_with(b"\n\n")) {
                return length;
            }
            read = end_of(&read).to_vec();
            self.read_line(&mut read, MOST_HEADER_BYTES)?;
        }
    }

    /// So many bytes, or fewer if the next header comes first.
    fn body(&mut self, length: usize) -> Option<Vec<u8>> {
        let mut body = Vec::new();
        while body.len() < length && announced_length(&body).is_none() {
            let missing = length - body.len();
            self.read_line(&mut body, missing)?;
        }
        Some(body)
    }

    fn read_line(&mut self, bytes: &mut Vec<u8>, most: usize) -> Option<()> {
        let count = self
            .input
            .by_ref()
            .take(most as u64)
            .read_until(b'\n', bytes);
        (count.ok()? > 0).then_some(())
    }
}

fn end_of(bytes: &[u8]) -> &[u8] {
    &bytes[bytes.len().saturating_sub(MOST_HEADER_BYTES)..]
}

/// The value of the header that the bytes end with. No line of JSON ends so, since its strings close on their line.
fn announced_length(bytes: &[u8]) -> Option<String> {
    let line = end_of(bytes).strip_suffix(b"\n")?;
    let start = line
        .windows(LENGTH_HEADER.len())
        .rposition(|name| name.eq_ignore_ascii_case(LENGTH_HEADER))?;
    let value = String::from_utf8_lossy(&line[start + LENGTH_HEADER.len()..]);
    (!value.contains(['"', '\n'])).then(|| value.trim().to_owned())
}

fn message(json: Value) -> Result<Message, Fault> {
    let id = json["id"].clone();
    let message = match (json.get("method"), &id) {
        (None, _) => serde_json::from_value(json).map(Message::Response),
        (Some(_), Value::Null) => serde_json::from_value(json).map(Message::Notification),
        (Some(_), _) => serde_json::from_value(json).map(Message::Request),
    };
    message.map_err(|error| Fault {
        id: if id.is_number() || id.is_string() {
            id
        } else {
            Value::Null
        },
        code: ErrorCode::InvalidRequest,
        message: error.to_string(),
    })
}

pub fn send(message: impl Serialize) -> io::Result<()> {
    let mut json = serde_json::to_value(message)?;
    json["jsonrpc"] = "2.0".into();
    let (body, mut out) = (json.to_string(), io::stdout().lock());
    write!(out, "Content-Length: {}\r\n\r\n{body}", body.len())?;
    out.flush()
}
