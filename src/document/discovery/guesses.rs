//! The last resort for a command that means nothing: a definition elsewhere in the project.
//!
//! A guess never replaces a meaning, and the project is searched only when a note has such a command.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::document::includes::{Inclusion, Library, folder_of, has_extension};
use crate::document::macros::{Macro, Macros, agreed};
use crate::document::tex::{self, Cursor};
use crate::notation::{Fault, Kind, Latex, Notation};

const DEFINING_EXTENSIONS: &[&str] = &["tex", "sty", "cls", "md", "qmd", "rmd"];

/// The files that may supply a guess.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    Nothing,
    /// Those with the name of a file that the document loads in vain, as when `TEXINPUTS` tells TeX where it is.
    MissingFiles,
    /// Those that hold definitions and no mathematics of their own.
    MacroFiles,
    MacroFilesAndDocuments,
}

/// Where in the project each command is defined, and where each file lies.
#[derive(Default)]
pub struct Index {
    candidates: OnceLock<FxHashMap<String, Vec<Candidate>>>,
    by_name: OnceLock<FxHashMap<OsString, Vec<PathBuf>>>,
}

#[derive(Clone)]
struct Candidate {
    file: Arc<Path>,
    meaning: Arc<Macro>,
    is_in_document: bool,
}

pub struct Guesser<'a> {
    library: &'a Library,
    index: &'a Index,
    path: PathBuf,
    reach: Reach,
    asked: FxHashSet<String>,
}

impl<'a> Guesser<'a> {
    pub fn new(library: &'a Library, index: &'a Index, path: PathBuf, reach: Reach) -> Guesser<'a> {
        Guesser {
            library,
            index,
            path,
            reach,
            asked: FxHashSet::default(),
        }
    }

    /// Defines what it can of the unknown commands of an expanded formula, and tells whether there was any.
    pub fn adopt(&mut self, formula: &str, inclusion: &Inclusion, macros: &mut Macros) -> bool {
        let (mut cursor, mut has_adopted) = (Cursor::new(formula), false);
        while self.reach != Reach::Nothing
            && let Some((_, command)) = cursor.token_at(|byte| byte == b'\\')
        {
            if self.asked.contains(command) {
                continue;
            }
            self.asked.insert(command.to_owned());
            if macros.get(command).is_none()
                && is_unknown(command)
                && let Some(meaning) = self.nearest(&self.candidates(command, inclusion))
            {
                macros.bind(command, meaning);
                has_adopted = true;
            }
        }
        has_adopted
    }

    fn candidates(&self, command: &str, inclusion: &Inclusion) -> Vec<Candidate> {
        if self.reach == Reach::MissingFiles {
            let trails = inclusion
                .books
                .iter()
                .map(|book| &book.trail)
                .chain([&inclusion.trail]);
            let names = trails.flat_map(|trail| &trail.missing);
            let files = names
                .filter_map(|name| self.index.by_name(self.library).get(name))
                .flatten();
            let candidate = |file: &PathBuf| {
                let meaning = Arc::clone(self.library.table(file).defined(command)?);
                Some(Candidate {
                    file: file.as_path().into(),
                    meaning,
                    is_in_document: false,
                })
            };
            return files.filter_map(candidate).collect();
        }
        let is_within_reach = |candidate: &&Candidate| {
            *candidate.file != self.path
                && (!candidate.is_in_document || self.reach == Reach::MacroFilesAndDocuments)
        };
        let all = self.index.candidates(self.library).get(command);
        all.into_iter()
            .flatten()
            .filter(is_within_reach)
            .cloned()
            .collect()
    }

    /// The meaning on which the candidates agree, in the nearest folder that holds any.
    fn nearest(&self, candidates: &[Candidate]) -> Option<Arc<Macro>> {
        let meaning = self
            .library
            .folders_from(folder_of(&self.path))
            .find_map(|folder| {
                let inside = candidates
                    .iter()
                    .filter(|candidate| candidate.file.starts_with(folder));
                agreed(inside.map(|candidate| &candidate.meaning))
            })?;
        matches!(
            **meaning,
            Macro::Template(_) | Macro::Primitive(_) | Macro::Variadic(_)
        )
        .then(|| Arc::clone(meaning))
    }
}

impl Index {
    fn candidates(&self, library: &Library) -> &FxHashMap<String, Vec<Candidate>> {
        self.candidates.get_or_init(|| {
            let mut candidates: FxHashMap<String, Vec<Candidate>> = FxHashMap::default();
            let tree = library.tree(library.root());
            let files = tree
                .iter()
                .filter(|path| has_extension(path, DEFINING_EXTENSIONS));
            for (path, outline) in library.outlines(files) {
                if outline.has_content && !outline.is_document {
                    continue;
                }
                let (mut macros, file) = (Macros::default(), Arc::<Path>::from(path.as_path()));
                outline
                    .definitions()
                    .for_each(|definition| macros.define(definition));
                for (command, meaning) in macros.history() {
                    candidates
                        .entry(command.to_owned())
                        .or_default()
                        .push(Candidate {
                            file: Arc::clone(&file),
                            meaning: Arc::clone(meaning),
                            is_in_document: outline.is_document,
                        });
                }
            }
            candidates
        })
    }

    fn by_name(&self, library: &Library) -> &FxHashMap<OsString, Vec<PathBuf>> {
        self.by_name.get_or_init(|| {
            let mut files: FxHashMap<OsString, Vec<PathBuf>> = FxHashMap::default();
            for path in library.tree(library.root()).iter() {
                let name = path.file_name().unwrap_or_default();
                files.entry(name.to_owned()).or_default().push(path.clone());
            }
            files
        })
    }
}

/// Whether the parser makes nothing of a command, even with arguments after it.
fn is_unknown(command: &str) -> bool {
    let is_refused = |arguments: &str| {
        let row = Latex.parse(&format!("{command}{arguments}"));
        row.first()
            .is_some_and(|node| matches!(node.kind, Kind::Error(Fault::UnknownCommand { .. })))
    };
    tex::is_control_word(command) && Latex::symbol(command).is_none() && is_refused("{a}{a}{a}")
}
