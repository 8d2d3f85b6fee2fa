//! The open files and notebooks. At most one check runs on each, so a text that is replaced meanwhile costs nothing.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crossbeam_channel::Sender;
use deriv::{Checker, Format, Options, Project, Source};
use lsp_types::{
    FileChangeType, FileEvent, TextDocumentContentChangeEvent, TextDocumentItem, Url,
    VersionedTextDocumentIdentifier,
};
use rayon::ThreadPool;

use super::buffer;
use super::notebook::{DidChangeNotebook, DidOpenNotebook, Notebook};
use super::part::{Part, Verdicts, View};
use crate::checked::CheckedFile;
use crate::input::{Projects, format_named};

/// The URI of a cell that VS Code sends by itself has this scheme, and the path of its notebook.
const CELL_SCHEME: &str = "vscode-notebook-cell";

pub struct Documents<'a> {
    pool: &'a ThreadPool,
    options: Options,
    finished: Sender<Finished>,
    projects: Projects,
    open: HashMap<Url, Document>,
}

/// The end of a check.
pub struct Finished {
    uri: Url,
    cancelled: Arc<AtomicBool>,
    /// Absent if it gave up.
    verdicts: Option<Verdicts>,
}

struct Document {
    /// Absent for a buffer that is not a file.
    path: Option<PathBuf>,
    contents: Contents,
    /// Kept from edit to edit, because it remembers the derivations that did not change.
    checker: Arc<Checker>,
    /// Stops the check that is running, if there is one.
    running: Option<Arc<AtomicBool>>,
    /// Those on the present contents, once they are known.
    verdicts: Option<Verdicts>,
}

enum Contents {
    Text(TextDocumentItem, Format),
    Notebook(Notebook),
}

impl Document {
    fn outdate(&mut self) {
        self.verdicts = None;
        if let Some(cancelled) = &self.running {
            cancelled.store(true, Ordering::Relaxed);
        }
    }

    fn has_cell(&self, uri: &Url) -> bool {
        matches!(&self.contents, Contents::Notebook(notebook) if notebook.buffers.contains_key(uri))
    }
}

impl Drop for Document {
    fn drop(&mut self) {
        self.outdate();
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

    /// Starts to follow a text, if it is of a kind that can be checked.
    pub fn open_text(&mut self, buffer: TextDocumentItem) {
        let is_cell = buffer.uri.scheme() == CELL_SCHEME || buffer.uri.fragment().is_some();
        let by_extension = Format::of(Path::new(buffer.uri.path())).filter(|_| !is_cell);
        if let Some(format) = by_extension.or_else(|| format_named(&buffer.language_id)) {
            self.insert(buffer.uri.clone(), Contents::Text(buffer, format));
        }
    }

    pub fn open_notebook(&mut self, opening: DidOpenNotebook) {
        let (uri, notebook) = opening.into_notebook();
        self.insert(uri, Contents::Notebook(notebook));
    }

    pub fn change_text(
        &mut self,
        VersionedTextDocumentIdentifier { uri, version }: &VersionedTextDocumentIdentifier,
        changes: Vec<TextDocumentContentChangeEvent>,
    ) {
        if let Some(Contents::Text(buffer, _)) = self.contents_to_change(uri) {
            buffer::edit(buffer, *version, changes);
        }
    }

    pub fn change_notebook(&mut self, change: DidChangeNotebook) {
        if let Some(Contents::Notebook(notebook)) =
            self.contents_to_change(&change.notebook_document.uri)
        {
            notebook.change(change);
        }
    }

    /// Returns the buffers that are gone.
    pub fn close(&mut self, uri: &Url) -> Vec<Url> {
        match self
            .open
            .remove(uri)
            .as_ref()
            .map(|document| &document.contents)
        {
            Some(Contents::Notebook(notebook)) => notebook.buffers.keys().cloned().collect(),
            _ => vec![uri.clone()],
        }
    }

    pub fn close_all(&mut self) {
        self.open.clear();
    }

    /// Has macro files and `deriv.toml` read again, and what is open checked again.
    pub fn reload_projects(&mut self) {
        self.projects = Projects::new();
        self.open.values_mut().for_each(Document::outdate);
    }

    pub fn look_at_disk(&mut self) {
        if self.projects.are_outdated() {
            self.reload_projects();
        }
    }

    /// Takes the changes on disk that the editor has seen.
    pub fn notice_files(&mut self, events: &[FileEvent]) {
        let matters = |event: &FileEvent| {
            let alters_folder = event.typ != FileChangeType::CHANGED;
            canonical_path(&event.uri).is_some_and(|path| {
                let folder = path.parent().filter(|_| alters_folder);
                self.projects.have_consulted(&path)
                    || folder.is_some_and(|folder| self.projects.have_consulted(folder))
            })
        };
        if events.iter().any(matters) {
            self.reload_projects();
        }
    }

    /// Starts a check of each document that lacks verdicts, unless an earlier one has yet to stop.
    pub fn start_checks(&mut self) {
        let is_due =
            |document: &Document| document.verdicts.is_none() && document.running.is_none();
        for (uri, document) in self
            .open
            .iter_mut()
            .filter(|(_, document)| is_due(document))
        {
            let ((text, parts), format) = match &document.contents {
                Contents::Text(buffer, format) => {
                    ((buffer.text.clone(), vec![Part::whole(buffer)]), *format)
                }
                Contents::Notebook(notebook) => (notebook.stored(), Format::Notebook),
            };
            let home = (document.path.clone()).map(|path| (self.projects.of(&path, None), path));
            let cancelled = document.running.insert(Arc::default()).clone();
            let (uri, checker, finished) =
                (uri.clone(), document.checker.clone(), self.finished.clone());
            self.pool.spawn(move || {
                let home = home
                    .as_ref()
                    .map(|(project, path)| (&**project, path.as_path()));
                let source = Source {
                    text: &text,
                    format,
                    home,
                };
                let file = check(Path::new(uri.path()), source, &checker, &cancelled);
                // Nobody listens once the server has ended.
                let _ = finished.send(Finished {
                    uri,
                    cancelled,
                    verdicts: file.map(|file| Verdicts { file, parts }),
                });
            });
        }
    }

    /// Keeps the verdicts of a check and returns them, unless its text has been replaced.
    pub fn finish(&mut self, finished: Finished) -> Option<&Verdicts> {
        let document = self.open.get_mut(&finished.uri)?;
        // The document may have been closed and opened again.
        let cancelled =
            (document.running).take_if(|running| Arc::ptr_eq(running, &finished.cancelled))?;
        document.verdicts = finished
            .verdicts
            .filter(|_| !cancelled.load(Ordering::Relaxed));
        document.verdicts.as_ref()
    }

    pub fn view(&self, buffer: &Url) -> Option<View<'_>> {
        let mut views = self.owner(buffer)?.verdicts.as_ref()?.views();
        views.find(|view| view.part.uri == *buffer)
    }

    pub fn is_being_checked(&self, buffer: &Url) -> bool {
        self.owner(buffer)
            .is_some_and(|document| document.verdicts.is_none())
    }

    fn owner(&self, buffer: &Url) -> Option<&Document> {
        let notebook = || {
            self.open
                .values()
                .find(|document| document.has_cell(buffer))
        };
        self.open.get(buffer).or_else(notebook)
    }

    fn contents_to_change(&mut self, uri: &Url) -> Option<&mut Contents> {
        let document = self.open.get_mut(uri)?;
        document.outdate();
        Some(&mut document.contents)
    }

    fn insert(&mut self, uri: Url, contents: Contents) {
        let document = Document {
            path: canonical_path(&uri),
            contents,
            checker: Arc::new(Checker::new(self.options)),
            running: None,
            verdicts: None,
        };
        self.open.insert(uri, document);
    }
}

fn check(
    name: &Path,
    source: Source,
    checker: &Checker,
    cancelled: &AtomicBool,
) -> Option<CheckedFile> {
    let excludes = |(project, path): (&Project, &Path)| project.excludes(path);
    match source.home.map_or(Ok(false), excludes) {
        Ok(true) => CheckedFile::check(name, &Source { text: "", ..source }, checker, cancelled),
        Ok(false) => CheckedFile::check(name, &source, checker, cancelled),
        Err(message) => Some(CheckedFile::refused(name, message)),
    }
}

/// The file behind a URI, which need not have been saved yet.
fn canonical_path(uri: &Url) -> Option<PathBuf> {
    let is_local = ["file", CELL_SCHEME].contains(&uri.scheme());
    let path = is_local.then(|| uri.to_file_path().ok())??;
    path.canonicalize()
        .ok()
        .or_else(|| Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?)))
}
