//! The files of a project. Each is read once, and none outside the project's folder is asked for.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use typst_syntax::SyntaxNode;

use super::{Inclusion, Outline};
use crate::document::macros::Macros;
use crate::document::memo::Memo;
use crate::document::{Files, limits, tex};
use crate::notation::typst_syntax::within_depth;

/// Folders of other people's code.
const FOREIGN_FOLDERS: &[&str] = &["node_modules", "site-packages", "vendor"];

pub struct Library {
    root: PathBuf,
    files: Arc<dyn Files>,
    outlines: Memo<Option<Arc<Outline>>>,
    listings: Memo<Arc<[PathBuf]>>,
    trees: Memo<Arc<[PathBuf]>>,
    tables: Memo<Arc<Macros>>,
    typst_trees: Memo<Option<SyntaxNode>>,
}

impl Library {
    pub fn new(root: PathBuf, files: Arc<dyn Files>) -> Library {
        let (outlines, listings, trees, tables, typst_trees) = Default::default();
        Library {
            root: normalized(&root),
            files,
            outlines,
            listings,
            trees,
            tables,
            typst_trees,
        }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// A folder and those above it, as far as the project goes.
    pub fn folders_from<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = &'a Path> {
        folder
            .ancestors()
            .take_while(|folder| self.contains(folder))
    }

    pub fn read(&self, path: &Path) -> Option<String> {
        self.contains(path)
            .then(|| self.files.read(path))?
            .filter(|text| text.len() <= limits::FILE_BYTES)
    }

    /// The plain form of a path, if it names a file of the project.
    pub fn existing(&self, path: &Path) -> Option<PathBuf> {
        Some(normalized(path)).filter(|path| self.outline(path).is_some())
    }

    /// The files directly inside a folder, in order.
    pub fn list(&self, folder: &Path) -> Arc<[PathBuf]> {
        self.listings.get(folder, || {
            let mut paths = if self.contains(folder) {
                self.files.list(folder)
            } else {
                Vec::new()
            };
            paths.sort();
            paths.into()
        })
    }

    /// The project's own files at any depth inside a folder, in order. There are none if there are too many.
    pub fn tree(&self, folder: &Path) -> Arc<[PathBuf]> {
        let is_foreign = |part: Component| {
            let name = part.as_os_str().to_string_lossy();
            name.starts_with('.') || FOREIGN_FOLDERS.contains(&&*name)
        };
        self.trees.get(folder, || {
            let found = self
                .contains(folder)
                .then(|| self.files.walk(folder, limits::SEARCHED_FILES));
            let mut paths = found.flatten().unwrap_or_default();
            paths.retain(|path| {
                path.strip_prefix(folder)
                    .is_ok_and(|inside| !inside.components().any(is_foreign))
            });
            paths.sort();
            paths.into()
        })
    }

    pub fn outline(&self, path: &Path) -> Option<Arc<Outline>> {
        self.outlines.get(path, || {
            let text = self.read(path)?;
            let text = tex::with_line_feeds(text.trim_start_matches('\u{feff}'));
            Some(Arc::new(Outline::of(path, &text)))
        })
    }

    /// The syntax of a Typst file.
    pub fn typst_tree(&self, path: &Path) -> Option<SyntaxNode> {
        self.typst_trees.get(path, || {
            let text = self.read(path)?;
            within_depth(typst_syntax::parse(text.trim_start_matches('\u{feff}')))
        })
    }

    /// The outlines of some files. There are none if they are too much to read, for a part could hide a conflict.
    pub fn outlines<'a>(
        &self,
        paths: impl Iterator<Item = &'a PathBuf>,
    ) -> Vec<(&'a PathBuf, Arc<Outline>)> {
        let mut bytes = 0;
        let outlines = paths
            .filter_map(|path| Some((path, self.outline(path)?)))
            .map(|found| {
                bytes += found.1.bytes;
                (bytes <= limits::SEARCHED_BYTES).then_some(found)
            });
        outlines.collect::<Option<_>>().unwrap_or_default()
    }

    /// The macros of a file and of all that it includes, for a note that does not include it itself.
    pub fn table(&self, path: &Path) -> Arc<Macros> {
        self.tables.get(path, || {
            let (mut macros, mut inclusion) = (Macros::default(), Inclusion::new(self, path));
            // The file that includes too deeply is told so when it is checked itself.
            let _ = inclusion.load(path, false, &mut macros);
            Arc::new(macros)
        })
    }

    fn contains(&self, path: &Path) -> bool {
        normalized(path).starts_with(&self.root)
    }
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| {
        extensions
            .iter()
            .any(|known| found.eq_ignore_ascii_case(known))
    })
}

/// A path without `.` and `..`, worked out from its text alone.
pub fn normalized(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => drop(plain.pop()),
            Component::CurDir => {}
            _ => plain.push(component),
        }
    }
    plain
}
