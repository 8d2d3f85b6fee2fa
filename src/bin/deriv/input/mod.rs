//! Finds the files to check and reads them.

mod projects;
mod text;
mod walk;

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use deriv::{Checker, Format, Project, Source};

pub use projects::Projects;
pub use text::{decode, encode_like};
pub use walk::find;

use crate::checked::CheckedFile;
use crate::git::Snapshot;

/// A file that is waiting to be checked.
pub struct Input {
    /// The path as the user would write it.
    pub name: PathBuf,
    /// The absolute path, without symbolic links.
    pub path: PathBuf,
    pub format: Format,
    pub project: Arc<Project>,
    pub origin: Origin,
}

/// Where the bytes of an input come from.
pub enum Origin {
    Disk,
    Stdin,
    Git(Arc<Snapshot>),
}

/// The outcome of a search for files.
#[derive(Default)]
pub struct Found {
    pub inputs: Vec<Input>,
    /// What could not be opened, each with its error.
    pub refused: Vec<CheckedFile>,
}

impl Input {
    /// Reads and checks the file.
    pub fn check(&self, checker: &Checker) -> CheckedFile {
        match self.read() {
            Ok(text) => self.check_text(&text, checker),
            Err(error) => CheckedFile::refused(&self.name, unreadable(&error)),
        }
    }

    /// Checks a text as if the file held it.
    pub fn check_text(&self, text: &str, checker: &Checker) -> CheckedFile {
        let source = Source {
            text,
            format: self.format,
            home: Some((&self.project, &self.path)),
        };
        CheckedFile::check(&self.name, &source, checker, &AtomicBool::new(false))
            .expect("nothing cancels the check")
    }

    /// The size in bytes, where it is cheap to know.
    pub fn size(&self) -> u64 {
        self.path.metadata().map_or(0, |metadata| metadata.len())
    }

    fn read(&self) -> io::Result<String> {
        match &self.origin {
            Origin::Disk => decode(File::open(&self.path)?),
            Origin::Stdin => decode(io::stdin().lock()),
            Origin::Git(snapshot) => snapshot.text(&self.path),
        }
    }
}

impl Found {
    /// Adds the input unless a `deriv.toml` excludes it, and tells which it was.
    pub fn admit(&mut self, input: Input) -> bool {
        match input.project.excludes(&input.path) {
            Ok(true) => return false,
            Ok(false) => self.inputs.push(input),
            // Without its macros and assumptions, a note could be blamed for steps that are right.
            Err(message) => self.refuse(&input.name, message),
        }
        true
    }

    pub fn refuse(&mut self, name: &Path, message: String) {
        self.refused.push(CheckedFile::refused(name, message));
    }
}

/// The format with this name, or with this file extension.
pub fn format_named(name: &str) -> Option<Format> {
    match name {
        "latex" => Some(Format::Latex),
        "notebook" => Some(Format::Notebook),
        "quarto" => Some(Format::Markdown),
        extension => Format::of(Path::new(&format!("file.{extension}"))),
    }
}

fn unreadable(error: &io::Error) -> String {
    format!("cannot be read: {error}")
}
