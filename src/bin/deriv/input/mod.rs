//! Finds the files to check and reads them.

mod formats;
mod found;
mod lfs;
mod projects;
mod stamps;
mod text;
mod walk;

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use deriv::{Checker, Format, Project, Source};

pub use formats::{format_named, readable_extensions};
pub use found::Found;
pub use lfs::Pointer;
pub use projects::Projects;
pub use text::{decode, encode_like, size_limit};
pub use walk::{find, find_changed};

use crate::checked::CheckedFile;
use crate::git::Snapshot;

/// A file that is waiting to be checked.
#[derive(Clone)]
pub struct Input {
    /// The path as the user would write it.
    pub name: PathBuf,
    /// The absolute path, without symbolic links.
    pub path: PathBuf,
    pub format: Format,
    pub project: Arc<Project>,
    pub origin: Origin,
    pub choice: Choice,
}

/// Where the bytes of an input come from.
#[derive(Clone)]
pub enum Origin {
    Disk,
    Stdin,
    Git(Arc<Snapshot>),
}

/// Why a file is checked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Choice {
    Named,
    /// It is in a folder or a commit, and may be a note only by its extension.
    Found,
    /// A commit leaves it alone, but changes a macro or a setting that it uses.
    Influenced,
}

impl Input {
    /// Reads and checks the file.
    pub fn check(&self, checker: &Checker) -> CheckedFile {
        match self.read() {
            Ok(text) => self.check_text(&text, checker),
            Err(error) => unreadable(&self.name, self.choice, &error),
        }
    }

    /// Checks a text as if the file held it.
    pub fn check_text(&self, text: &str, checker: &Checker) -> CheckedFile {
        // Without its macros and assumptions, a note could be blamed for steps that are right.
        if let Some(message) = self.fault_in_settings() {
            return CheckedFile::refused(&self.name, message);
        }
        let source = self.source(text);
        let mut file = CheckedFile::check(&self.name, &source, checker, &AtomicBool::new(false))
            .expect("nothing cancels the check");
        file.is_influenced = self.choice == Choice::Influenced;
        if may_be_stray(&self.name, self.choice) && !file.report.errors.is_empty() {
            let refusals = source.refusals();
            file.report.errors.retain(|error| !refusals.contains(error));
            file.report.warnings.extend(refusals);
        }
        file
    }

    /// Whether a text gets the same verdicts in the project of another input.
    pub fn reads_like(&self, other: &Input, text: &str) -> bool {
        self.fault_in_settings() == other.fault_in_settings()
            && self.source(text).fingerprint() == other.source(text).fingerprint()
    }

    pub fn is_excluded(&self) -> bool {
        self.project.excludes(&self.path) == Ok(true)
    }

    pub fn fault_in_settings(&self) -> Option<String> {
        self.project.excludes(&self.path).err()
    }

    /// The size in bytes, where it is cheap to know.
    pub fn size(&self) -> u64 {
        self.path.metadata().map_or(0, |metadata| metadata.len())
    }

    pub fn read(&self) -> io::Result<String> {
        let limit = size_limit(self.format);
        let text = match &self.origin {
            Origin::Disk => decode(File::open(&self.path)?, limit),
            Origin::Stdin => decode(io::stdin().lock(), limit),
            Origin::Git(snapshot) => snapshot.text(&self.path, limit),
        }?;
        if Pointer::parse(&text).is_some() {
            return Err(io::Error::other(
                "it is in Git LFS and has not been fetched; `git lfs pull` does that",
            ));
        }
        Ok(text)
    }

    fn source<'a>(&'a self, text: &'a str) -> Source<'a> {
        Source {
            text,
            format: self.format,
            home: Some((&self.project, &self.path)),
        }
    }
}

/// Whether it is no error if the file cannot be read. A `.deriv` file is always meant to be checked.
fn may_be_stray(name: &Path, choice: Choice) -> bool {
    choice != Choice::Named && Format::of(name) != Some(Format::Deriv)
}

fn unreadable(name: &Path, choice: Choice, error: &io::Error) -> CheckedFile {
    let mut file = CheckedFile::refused(name, format!("cannot be read: {error}"));
    if may_be_stray(name, choice) {
        file.report.warnings.append(&mut file.report.errors);
    }
    file
}
