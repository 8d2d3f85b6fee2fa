//! The language server. One thread answers the editor, and the pool checks.

mod convert;
mod documents;

use anyhow::{Result, bail};
use crossbeam_channel::select;
use deriv::Options;
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{
    DidChangeTextDocument, DidCloseTextDocument, DidOpenTextDocument, DidSaveTextDocument, Exit,
    Notification as NotificationKind, PublishDiagnostics,
};
use lsp_types::request::{CodeActionRequest, HoverRequest, Request as RequestKind};
use lsp_types::{
    CodeActionProviderCapability, HoverProviderCapability, InitializeResult,
    PublishDiagnosticsParams, ServerCapabilities, ServerInfo, TextDocumentSyncKind,
    TextDocumentSyncOptions, Url,
};
use rayon::ThreadPool;

use self::documents::{Documents, Finished};
use crate::checked::CheckedFile;
use crate::terminal::remark;

/// Serves one editor over standard input and output until it asks for a shutdown.
pub fn serve(pool: &ThreadPool, options: Options) -> Result<()> {
    let (connection, io_threads) = Connection::stdio();
    let (id, _) = connection.initialize_start()?;
    connection.initialize_finish(id, serde_json::to_value(introduction())?)?;
    let (sender, finished) = crossbeam_channel::unbounded();
    let mut server = Server {
        connection,
        documents: Documents::new(pool, options, sender),
        waiting: Vec::new(),
    };
    loop {
        select! {
            recv(finished) -> result => server.finish(result?)?,
            recv(server.connection.receiver) -> message => match message {
                Ok(Message::Request(request)) if server.connection.handle_shutdown(&request)? => break,
                Ok(Message::Request(request)) => server.answer(request)?,
                Ok(Message::Notification(notification)) if notification.method != Exit::METHOD => {
                    if let Err(error) = server.notice(notification) {
                        remark(&format!("error: {error:#}"));
                    }
                }
                Ok(Message::Response(_)) => {}
                _ => bail!("the editor left without asking for a shutdown"),
            },
        }
    }
    drop(server);
    Ok(io_threads.join()?)
}

fn introduction() -> InitializeResult {
    let synchronization = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::FULL),
        save: Some(lsp_types::TextDocumentSyncSaveOptions::Supported(true)),
        ..TextDocumentSyncOptions::default()
    };
    InitializeResult {
        capabilities: ServerCapabilities {
            text_document_sync: Some(synchronization.into()),
            hover_provider: Some(HoverProviderCapability::Simple(true)),
            code_action_provider: Some(CodeActionProviderCapability::Simple(true)),
            ..ServerCapabilities::default()
        },
        server_info: Some(ServerInfo {
            name: "deriv".into(),
            version: Some(env!("CARGO_PKG_VERSION").into()),
        }),
    }
}

struct Server<'a> {
    connection: Connection,
    documents: Documents<'a>,
    /// Requests about texts that are still being checked. An answer from older verdicts would edit the wrong place.
    waiting: Vec<Request>,
}

impl Server<'_> {
    fn notice(&mut self, Notification { method, params }: Notification) -> Result<()> {
        match method.as_str() {
            DidOpenTextDocument::METHOD => {
                self.documents
                    .open(parameters::<DidOpenTextDocument>(params)?.text_document);
            }
            DidChangeTextDocument::METHOD => {
                let mut change = parameters::<DidChangeTextDocument>(params)?;
                if let Some(last) = change.content_changes.pop() {
                    self.documents.change(
                        &change.text_document.uri,
                        change.text_document.version,
                        last.text,
                    );
                }
                // They were asked about positions in the text that has just been replaced.
                self.retry_waiting(Some(&change.text_document.uri))?;
            }
            DidSaveTextDocument::METHOD => self.documents.reload_projects(),
            DidCloseTextDocument::METHOD => {
                let uri = parameters::<DidCloseTextDocument>(params)?
                    .text_document
                    .uri;
                self.documents.close(&uri);
                self.retry_waiting(None)?;
                self.publish(PublishDiagnosticsParams::new(uri, Vec::new(), None))?;
            }
            _ => {}
        }
        Ok(())
    }

    fn finish(&mut self, finished: Finished) -> Result<()> {
        let uri = finished.uri.clone();
        let Some((file, version)) = self.documents.finish(finished) else {
            return Ok(());
        };
        let diagnostics = convert::diagnostics(&uri, file);
        self.publish(PublishDiagnosticsParams::new(
            uri,
            diagnostics,
            Some(version),
        ))?;
        self.retry_waiting(None)
    }

    /// Answers the waiting requests that can now be answered, and refuses those about a document that changed.
    fn retry_waiting(&mut self, changed: Option<&Url>) -> Result<()> {
        for request in std::mem::take(&mut self.waiting) {
            if changed.is_some() && subject(&request).as_ref() == changed {
                self.send(Response::new_err(
                    request.id,
                    ErrorCode::ContentModified as i32,
                    "the text changed".into(),
                ))?;
            } else {
                self.answer(request)?;
            }
        }
        Ok(())
    }

    fn answer(&mut self, request: Request) -> Result<()> {
        if subject(&request).is_some_and(|uri| self.documents.is_being_checked(&uri)) {
            self.waiting.push(request);
            return Ok(());
        }
        self.send(match request.method.as_str() {
            HoverRequest::METHOD => self.respond::<HoverRequest>(request, convert::hover),
            CodeActionRequest::METHOD => {
                self.respond::<CodeActionRequest>(request, convert::quick_fixes)
            }
            method => {
                let message = format!("deriv does not support {method}");
                Response::new_err(request.id, ErrorCode::MethodNotFound as i32, message)
            }
        })
    }

    /// Answers from the verdicts on the request's document, or with null if there are none.
    fn respond<R: RequestKind>(
        &self,
        request: Request,
        answer: fn(&CheckedFile, R::Params) -> R::Result,
    ) -> Response {
        let file = subject(&request).and_then(|uri| self.documents.checked(&uri));
        match serde_json::from_value(request.params) {
            Ok(parameters) => {
                Response::new_ok(request.id, file.map(|file| answer(file, parameters)))
            }
            Err(error) => Response::new_err(
                request.id,
                ErrorCode::InvalidParams as i32,
                error.to_string(),
            ),
        }
    }

    fn publish(&self, diagnostics: PublishDiagnosticsParams) -> Result<()> {
        self.send(Notification::new(
            PublishDiagnostics::METHOD.into(),
            diagnostics,
        ))
    }

    fn send(&self, message: impl Into<Message>) -> Result<()> {
        Ok(self.connection.sender.send(message.into())?)
    }
}

fn parameters<N: NotificationKind>(json: serde_json::Value) -> serde_json::Result<N::Params> {
    serde_json::from_value(json)
}

/// The document that a request is about.
fn subject(request: &Request) -> Option<Url> {
    request.params["textDocument"]["uri"].as_str()?.parse().ok()
}
