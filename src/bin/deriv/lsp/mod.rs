//! The language server. One thread reads messages, one answers them, and the pool checks.

mod buffer;
mod convert;
mod documents;
mod notebook;
mod part;
mod server;
mod transport;

use std::io;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use crossbeam_channel::{after, select_biased, unbounded};
use deriv::Options;
use lsp_server::{ErrorCode, Message, Request, Response};
use lsp_types::notification::{
    DidChangeWatchedFiles, Exit, Initialized, Notification as NotificationKind,
};
use lsp_types::request::{Initialize, RegisterCapability, Request as RequestKind, Shutdown};
use rayon::ThreadPool;
use serde_json::{Value, json};

use self::documents::Documents;
use self::server::Server;
use self::transport::{Messages, send};

/// The least time between two looks at the disk, for the changes that an editor does not report.
const REST_BETWEEN_LOOKS: Duration = Duration::from_secs(1);
/// In a huge project, the rest is this many times as long as the look.
const REST_PER_LOOK: u32 = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Uninitialized,
    Running,
    ShutDown,
}

struct Session<'a> {
    phase: Phase,
    /// Whether the editor would watch files if it were asked to, and has not been asked yet.
    offers_to_watch: bool,
    server: Server<'a>,
}

/// Serves one editor over standard input and output. It succeeds if the editor asks for a shutdown before it leaves.
pub fn serve(pool: &ThreadPool, options: Options) -> ExitCode {
    // Neither channel has a bound, so an editor that writes without reading cannot block the server.
    let ((received, messages), (checked, finished)) = (unbounded(), unbounded());
    std::thread::spawn(move || {
        Messages::new(io::stdin().lock()).try_for_each(|message| received.send(message).ok())
    });
    let mut session = Session {
        phase: Phase::Uninitialized,
        offers_to_watch: false,
        server: Server::new(Documents::new(pool, options, checked)),
    };
    let mut next_look = after(REST_BETWEEN_LOOKS);
    loop {
        // A text is checked only when no edit is waiting to replace it.
        if messages.is_empty() {
            session.server.documents.start_checks();
        }
        let sent = select_biased! {
            recv(messages) -> message => match message {
                Ok(Ok(Message::Notification(notification))) if notification.method == Exit::METHOD => break,
                Ok(Ok(message)) => session.receive(message),
                Ok(Err(fault)) => send(fault.response()),
                Err(_) => break,
            },
            recv(finished) -> result => result.map_or(Ok(()), |result| session.server.finish(result)),
            recv(next_look) -> _ => {
                let start = Instant::now();
                session.server.documents.look_at_disk();
                next_look = after(REST_BETWEEN_LOOKS.max(start.elapsed() * REST_PER_LOOK));
                Ok(())
            }
        };
        if sent.is_err() {
            break;
        }
    }
    match session.phase {
        Phase::ShutDown => ExitCode::SUCCESS,
        _ => ExitCode::FAILURE,
    }
}

impl Session<'_> {
    fn receive(&mut self, message: Message) -> io::Result<()> {
        match message {
            Message::Request(request) => self.answer(request),
            Message::Notification(notification) if self.phase == Phase::Running => {
                if notification.method == Initialized::METHOD
                    && std::mem::take(&mut self.offers_to_watch)
                {
                    send(request_to_watch())?;
                }
                self.server.notice(notification)
            }
            Message::Notification(_) | Message::Response(_) => Ok(()),
        }
    }

    fn answer(&mut self, request: Request) -> io::Result<()> {
        match (self.phase, request.method.as_str()) {
            (Phase::Uninitialized, Initialize::METHOD) => {
                let watching =
                    &request.params["capabilities"]["workspace"]["didChangeWatchedFiles"];
                self.offers_to_watch = watching["dynamicRegistration"] == true;
                self.phase = Phase::Running;
                send(Response::new_ok(request.id, introduction()))
            }
            (Phase::Uninitialized, _) => refuse(
                request,
                ErrorCode::ServerNotInitialized,
                "the first request must be `initialize`",
            ),
            (Phase::Running, Initialize::METHOD) => refuse(
                request,
                ErrorCode::InvalidRequest,
                "the server is initialized already",
            ),
            (Phase::Running, Shutdown::METHOD) => {
                self.phase = Phase::ShutDown;
                self.server.shut_down()?;
                send(Response::new_ok(request.id, ()))
            }
            (Phase::Running, _) => self.server.answer(request),
            (Phase::ShutDown, _) => refuse(
                request,
                ErrorCode::InvalidRequest,
                "the server has shut down",
            ),
        }
    }
}

fn refuse(request: Request, code: ErrorCode, message: &str) -> io::Result<()> {
    send(Response::new_err(
        request.id,
        code as i32,
        message.to_owned(),
    ))
}

fn introduction() -> Value {
    let change = lsp_types::TextDocumentSyncKind::INCREMENTAL;
    json!({
        "capabilities": {
            "textDocumentSync": {"openClose": true, "change": change, "save": true},
            "notebookDocumentSync": {"notebookSelector": [{"notebook": "jupyter-notebook"}]},
            "hoverProvider": true,
            "codeActionProvider": true,
        },
        "serverInfo": {"name": "deriv", "version": env!("CARGO_PKG_VERSION")},
    })
}

/// A file of any name may hold macros.
fn request_to_watch() -> Request {
    let registration = json!({
        "id": "macros",
        "method": DidChangeWatchedFiles::METHOD,
        "registerOptions": {"watchers": [{"globPattern": "**/*"}]},
    });
    let parameters = json!({"registrations": [registration]});
    Request::new(1.into(), RegisterCapability::METHOD.to_owned(), parameters)
}
