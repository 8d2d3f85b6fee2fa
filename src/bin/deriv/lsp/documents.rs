//! The open files and the checks that are running on them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crossbeam_channel::Sender;
use deriv::{Checker, Format, Options, Source};
use lsp_types::{TextDocumentItem, Url};
use rayon::ThreadPool;

use crate::checked::CheckedFile;
use crate::input::{Projects, format_named};

pub struct Documents<'a> {
    pool: &'a ThreadPool,
    options: Options,
    finished: Sender<Finished>,
    projects: Projects,
    open: HashMap<Url, Document>,
}

/// The result of a check that ran to its end.
pub struct Finished {
    pub uri: Url,
    cancelled: Arc<AtomicBool>,
    file: CheckedFile,
}

struct Document {
    /// Absent for a buffer that is not a file.
    path: Option<PathBuf>,
    format: Format,
    text: String,
    version: i32,
    /// Kept from edit to edit, because it remembers the derivations that did not change.
    checker: Arc<Checker>,
    /// Stops the latest check.
    cancelled: Arc<AtomicBool>,
    /// The verdicts on `text`, once they are known.
    checked: Option<CheckedFile>,
}

impl Drop for Document {
    fn drop(&mut self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }
}

impl<'a> Documents<'a> {
    pub fn new(
        pool: &'a ThreadPool,
        options: Options,
        finished: Sender<Finished>,
    ) -> Documents<'a> {
        Documents {
            pool,
            options,
            finished,
            projects: Projects::new(),
            open: HashMap::new(),
        }
    }

    /// Starts to follow a document, if it is of a kind that can be checked.
    pub fn open(
        &mut self,
        TextDocumentItem {
            uri,
            language_id,
            version,
            text,
        }: TextDocumentItem,
    ) {
        let Some(format) = Format::of(Path::new(uri.path())).or_else(|| format_named(&language_id))
        else {
            return;
        };
        let (path, checker) = (canonical_path(&uri), Arc::new(Checker::new(self.options)));
        let document = Document {
            path,
            format,
            text,
            version,
            checker,
            cancelled: Arc::default(),
            checked: None,
        };
        self.open.insert(uri.clone(), document);
        self.check(&uri);
    }

    pub fn change(&mut self, uri: &Url, version: i32, text: String) {
        if let Some(document) = self.open.get_mut(uri) {
            (document.version, document.text) = (version, text);
            self.check(uri);
        }
    }

    pub fn close(&mut self, uri: &Url) {
        self.open.remove(uri);
    }

    /// Reads macro files and `deriv.toml` again, and rechecks what is open.
    pub fn reload_projects(&mut self) {
        self.projects = Projects::new();
        for uri in self.open.keys().cloned().collect::<Vec<Url>>() {
            self.check(&uri);
        }
    }

    /// Keeps a result and returns it with the version of its text, unless that text has been replaced.
    pub fn finish(&mut self, finished: Finished) -> Option<(&CheckedFile, i32)> {
        let document = self
            .open
            .get_mut(&finished.uri)
            .filter(|_| !finished.cancelled.load(Ordering::Relaxed))?;
        Some((document.checked.insert(finished.file), document.version))
    }

    pub fn checked(&self, uri: &Url) -> Option<&CheckedFile> {
        self.open.get(uri)?.checked.as_ref()
    }

    pub fn is_being_checked(&self, uri: &Url) -> bool {
        self.open
            .get(uri)
            .is_some_and(|document| document.checked.is_none())
    }

    fn check(&mut self, uri: &Url) {
        let Some(document) = self.open.get_mut(uri) else {
            return;
        };
        std::mem::take(&mut document.cancelled).store(true, Ordering::Relaxed);
        document.checked = None;
        let home = document
            .path
            .clone()
            .map(|path| (self.projects.of(&path, None), path));
        let (text, format, checker) = (
            document.text.clone(),
            document.format,
            document.checker.clone(),
        );
        let (uri, cancelled, finished) = (
            uri.clone(),
            document.cancelled.clone(),
            self.finished.clone(),
        );
        self.pool.spawn(move || {
            let home = home
                .as_ref()
                .map(|(project, path)| (&**project, path.as_path()));
            let name = Path::new(uri.path());
            let file = match home.map_or(Ok(false), |(project, path)| project.excludes(path)) {
                Ok(is_excluded) => {
                    let source = Source {
                        text: if is_excluded { "" } else { &text },
                        format,
                        home,
                    };
                    CheckedFile::check(name, &source, &checker, &cancelled)
                }
                Err(message) => Some(CheckedFile::refused(name, message)),
            };
            if let Some(file) = file {
                // Nobody listens once the server has shut down.
                let _ = finished.send(Finished {
                    uri,
                    cancelled,
                    file,
                });
            }
        });
    }
}

/// The file behind a URI, which need not have been saved yet.
fn canonical_path(uri: &Url) -> Option<PathBuf> {
    let path = (uri.scheme() == "file").then(|| uri.to_file_path().ok())??;
    path.canonicalize()
        .ok()
        .or_else(|| Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?)))
}
