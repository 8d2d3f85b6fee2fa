//! Tests of the readers, all through [`read`], and what they share.

mod comments;
mod discovery;
mod hostile;
mod latex;
mod macros;
mod markdown;
mod notebook;
mod project;
mod rst;
mod sites;
mod typeset;
mod typst;
mod typst_definitions;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::{Document, Files, Format, Formula, Item, Project, Source};
use crate::span::Span;

pub fn read(text: &str, format: Format) -> Document {
    super::read(&Source {
        text,
        format,
        home: None,
    })
}

impl Document {
    pub fn items(&self) -> impl Iterator<Item = &Item> {
        self.sections.iter().flat_map(|section| &section.items)
    }

    pub fn formulas(&self) -> impl Iterator<Item = &Formula> {
        self.items().filter_map(|item| {
            if let Item::Formula(formula) = item {
                Some(formula)
            } else {
                None
            }
        })
    }

    /// Each item on one line: a display in `[..]`, an inline formula bare, anything else with its kind.
    pub fn summary(&self) -> Vec<String> {
        let line = |item: &Item| match item {
            Item::Formula(formula) if formula.is_display => format!("[{}]", formula.text.text()),
            Item::Formula(formula) => formula.text.text().to_owned(),
            Item::Statement(text) => format!("statement: {}", text.text()),
            Item::Block(text) => format!("block: {}", text.text()),
            Item::Refused(problem) => format!("refused: {}", problem.message),
        };
        self.items()
            .map(|item| line(item).split_whitespace().collect::<Vec<_>>().join(" "))
            .collect()
    }

    pub fn titles(&self) -> Vec<&str> {
        self.sections
            .iter()
            .map(|section| section.title.as_str())
            .collect()
    }
}

#[track_caller]
pub fn check(format: Format, text: &str, expected: &[&str]) {
    let document = read(text, format);
    assert_eq!(document.summary(), expected, "in {text:?}");
    assert_eq!(document.errors, []);
}

/// The text of the file that the first `part` of any formula maps to.
pub fn origin<'a>(text: &'a str, format: Format, part: &str) -> &'a str {
    let find = |formula: &Formula| {
        formula
            .text
            .text()
            .find(part)
            .map(|at| formula.text.origin(Span::new(at, at + part.len())))
    };
    &text[read(text, format)
        .formulas()
        .find_map(find)
        .expect("a formula holds the part")
        .range()]
}

/// Files in memory, with a record of what was read.
pub struct Disk {
    files: BTreeMap<PathBuf, String>,
    pub reads: Mutex<Vec<PathBuf>>,
    pub walks: Mutex<Vec<PathBuf>>,
}

impl Files for Disk {
    fn read(&self, path: &Path) -> Option<String> {
        self.reads.lock().unwrap().push(path.to_owned());
        self.files.get(path).cloned()
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        self.files
            .keys()
            .filter(|path| path.parent() == Some(folder))
            .cloned()
            .collect()
    }

    fn walk(&self, folder: &Path, most: usize) -> Option<Vec<PathBuf>> {
        self.walks.lock().unwrap().push(folder.to_owned());
        let inside = self.files.keys().filter(|path| path.starts_with(folder));
        Some(inside.cloned().collect::<Vec<_>>()).filter(|files| files.len() <= most)
    }
}

/// A project in the folder `/notes`.
pub struct Fixture {
    pub disk: Arc<Disk>,
    pub project: Project,
}

impl Fixture {
    pub fn new(files: &[(impl AsRef<str>, impl AsRef<str>)]) -> Fixture {
        let files = files
            .iter()
            .map(|(name, text)| (Fixture::path(name.as_ref()), text.as_ref().to_owned()))
            .collect();
        let disk = Arc::new(Disk {
            files,
            reads: Mutex::default(),
            walks: Mutex::default(),
        });
        Fixture {
            project: Project::new(PathBuf::from("/notes"), disk.clone()),
            disk,
        }
    }

    pub fn path(name: &str) -> PathBuf {
        Path::new("/notes").join(name)
    }

    pub fn read(&self, name: &str) -> Document {
        let path = Fixture::path(name);
        let format = Format::of(&path).expect("the name has a known extension");
        super::read(&Source {
            text: &self.disk.files[&path],
            format,
            home: Some((&self.project, &path)),
        })
    }
}
