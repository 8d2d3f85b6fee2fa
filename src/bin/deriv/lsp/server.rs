//! What the server does with each message about a document.

use std::collections::HashMap;
use std::io;

use lsp_server::{ErrorCode, Notification, Request, RequestId, Response};
use lsp_types::notification::{
    Cancel, DidChangeTextDocument, DidChangeWatchedFiles, DidCloseTextDocument,
    DidOpenTextDocument, DidSaveTextDocument, Notification as NotificationKind, PublishDiagnostics,
};
use lsp_types::request::{CodeActionRequest, HoverRequest, Request as RequestKind};
use lsp_types::{PublishDiagnosticsParams, Url};
use serde_json::{Value, from_value};

use super::documents::{Documents, Finished};
use super::notebook::{DidChangeNotebook, DidCloseNotebook, DidOpenNotebook};
use super::part::View;
use super::transport::send;
use super::{convert, refuse};
use crate::terminal::remark;

pub struct Server<'a> {
    pub documents: Documents<'a>,
    /// Requests about texts that are still being checked. An answer from older verdicts would edit the wrong place.
    waiting: Vec<Request>,
    published: HashMap<Url, PublishDiagnosticsParams>,
}

/// What a notification has done.
#[derive(Default)]
struct Effects {
    edited: Vec<Url>,
    closed: Vec<Url>,
    cancelled: Option<RequestId>,
}

impl<'a> Server<'a> {
    pub fn new(documents: Documents<'a>) -> Server<'a> {
        Server {
            documents,
            waiting: Vec::new(),
            published: HashMap::new(),
        }
    }

    pub fn notice(&mut self, Notification { method, params }: Notification) -> io::Result<()> {
        let effects = self.apply(&method, params).unwrap_or_else(|error| {
            remark(&format!("error: in {method}: {error}"));
            Effects::default()
        });
        for uri in effects.closed {
            self.published.remove(&uri);
            publish(&PublishDiagnosticsParams::new(uri, Vec::new(), None))?;
        }
        for request in std::mem::take(&mut self.waiting) {
            if effects.cancelled.as_ref() == Some(&request.id) {
                refuse(request, ErrorCode::RequestCanceled, "cancelled")?;
            } else if subject(&request).is_some_and(|uri| effects.edited.contains(&uri)) {
                refuse(request, ErrorCode::ContentModified, "the text changed")?;
            } else {
                self.answer(request)?;
            }
        }
        Ok(())
    }

    pub fn finish(&mut self, finished: Finished) -> io::Result<()> {
        let Some(verdicts) = self.documents.finish(finished) else {
            return Ok(());
        };
        let parts = convert::diagnostics(verdicts);
        let has_cells = parts.len() > 1;
        for diagnostics in parts {
            // An edit leaves most cells of a notebook as they were.
            if !has_cells || self.published.get(&diagnostics.uri) != Some(&diagnostics) {
                publish(&diagnostics)?;
                self.published.insert(diagnostics.uri.clone(), diagnostics);
            }
        }
        let mut waiting = std::mem::take(&mut self.waiting).into_iter();
        waiting.try_for_each(|request| self.answer(request))
    }

    pub fn answer(&mut self, request: Request) -> io::Result<()> {
        match request.method.as_str() {
            HoverRequest::METHOD => self.respond::<HoverRequest>(request, convert::hover),
            CodeActionRequest::METHOD => {
                self.respond::<CodeActionRequest>(request, convert::quick_fixes)
            }
            method => {
                let message = format!("deriv does not support {method}");
                refuse(request, ErrorCode::MethodNotFound, &message)
            }
        }
    }

    /// Stops all checks, and leaves no request without an answer.
    pub fn shut_down(&mut self) -> io::Result<()> {
        self.documents.close_all();
        let mut waiting = self.waiting.drain(..);
        waiting.try_for_each(|request| {
            refuse(
                request,
                ErrorCode::RequestCanceled,
                "the server is shutting down",
            )
        })
    }

    fn apply(&mut self, method: &str, json: Value) -> serde_json::Result<Effects> {
        let (documents, mut effects) = (&mut self.documents, Effects::default());
        match method {
            DidOpenTextDocument::METHOD => {
                documents.open_text(parameters::<DidOpenTextDocument>(json)?.text_document);
            }
            DidChangeTextDocument::METHOD => {
                let change = parameters::<DidChangeTextDocument>(json)?;
                documents.change_text(&change.text_document, change.content_changes);
                effects.edited.push(change.text_document.uri);
            }
            DidCloseTextDocument::METHOD => {
                effects.closed =
                    documents.close(&parameters::<DidCloseTextDocument>(json)?.text_document.uri);
            }
            DidOpenNotebook::METHOD => documents.open_notebook(from_value(json)?),
            DidChangeNotebook::METHOD => {
                let change: DidChangeNotebook = from_value(json)?;
                (effects.edited, effects.closed) = (change.edited_cells(), change.closed_cells());
                documents.change_notebook(change);
            }
            DidCloseNotebook::METHOD => {
                effects.closed =
                    documents.close(&from_value::<DidCloseNotebook>(json)?.notebook_document.uri);
            }
            DidSaveTextDocument::METHOD => documents.reload_projects(),
            DidChangeWatchedFiles::METHOD => {
                documents.notice_files(&parameters::<DidChangeWatchedFiles>(json)?.changes);
            }
            Cancel::METHOD => effects.cancelled = Some(from_value(json["id"].clone())?),
            _ => {}
        }
        Ok(effects)
    }

    /// Answers from the verdicts on the request's document, or with null if there are none.
    fn respond<R: RequestKind>(
        &mut self,
        request: Request,
        answer: fn(View, R::Params) -> R::Result,
    ) -> io::Result<()> {
        let uri = subject(&request);
        if uri
            .as_ref()
            .is_some_and(|uri| self.documents.is_being_checked(uri))
        {
            self.waiting.push(request);
            return Ok(());
        }
        let view = uri.and_then(|uri| self.documents.view(&uri));
        match from_value(request.params.clone()) {
            Ok(parameters) => send(Response::new_ok(
                request.id,
                view.map(|view| answer(view, parameters)),
            )),
            Err(error) => refuse(request, ErrorCode::InvalidParams, &error.to_string()),
        }
    }
}

fn publish(diagnostics: &PublishDiagnosticsParams) -> io::Result<()> {
    send(Notification::new(
        PublishDiagnostics::METHOD.into(),
        diagnostics,
    ))
}

fn parameters<N: NotificationKind>(json: Value) -> serde_json::Result<N::Params> {
    from_value(json)
}

/// The document or the cell that a request is about.
fn subject(request: &Request) -> Option<Url> {
    request.params["textDocument"]["uri"].as_str()?.parse().ok()
}
