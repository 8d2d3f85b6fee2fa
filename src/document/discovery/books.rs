//! Finds the root files that a LaTeX file is a chapter of.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use crate::document::includes::{Book, Inclusion, Library, Outline, folder_of, has_extension};
use crate::document::limits;
use crate::document::macros::{Layer, Macros};
use crate::document::memo::Memo;

#[derive(Default)]
pub struct Books {
    by_root: Memo<Arc<Book>>,
    by_folder: Memo<Arc<Shelf>>,
    everywhere: OnceLock<Shelf>,
}

/// Some root files, and those of them that reach each chapter.
#[derive(Default)]
struct Shelf {
    roots: Vec<PathBuf>,
    chapters: FxHashMap<PathBuf, Vec<PathBuf>>,
}

impl Books {
    /// Those in the nearest folder that has any. The rest of the project is searched only for a file that needs one.
    pub fn roots_of(&self, library: &Library, path: &Path, outline: &Outline) -> Vec<PathBuf> {
        if outline.has_class {
            return Vec::new();
        }
        let elsewhere = || {
            (!outline.is_document).then_some(())?;
            let shelf = self
                .everywhere
                .get_or_init(|| self.shelf(library, &library.tree(library.root())));
            shelf.chapters.get(path).cloned()
        };
        library
            .folders_from(folder_of(path))
            .find_map(|folder| self.shelf_in(library, folder).chapters.get(path).cloned())
            .or_else(elsewhere)
            .unwrap_or_default()
    }

    /// What the preambles of the nearest root files have in common, for a chapter that is left out for the moment.
    pub fn nearest_preambles(&self, library: &Library, folder: &Path) -> Layer {
        let nearest = library
            .folders_from(folder)
            .map(|folder| self.shelf_in(library, folder))
            .find(|shelf| !shelf.roots.is_empty())
            .filter(|shelf| shelf.roots.len() <= limits::CANDIDATES);
        let preambles = nearest
            .iter()
            .flat_map(|shelf| &shelf.roots)
            .filter_map(|root| {
                let book = self.book(library, root);
                Some((Arc::clone(&book.macros), book.trail.end_of_preamble?))
            });
        Layer::of(preambles).in_common()
    }

    pub fn book(&self, library: &Library, root: &Path) -> Arc<Book> {
        self.by_root.get(root, || {
            let (mut macros, mut inclusion) = (Macros::default(), Inclusion::new(library, root));
            // The root file is told that it includes too deeply when it is checked itself.
            let _ = inclusion.load(root, true, &mut macros);
            Arc::new(Book {
                macros: Arc::new(macros),
                trail: inclusion.trail,
            })
        })
    }

    fn shelf_in(&self, library: &Library, folder: &Path) -> Arc<Shelf> {
        self.by_folder.get(folder, || {
            Arc::new(self.shelf(library, &library.list(folder)))
        })
    }

    fn shelf(&self, library: &Library, files: &[PathBuf]) -> Shelf {
        let (mut shelf, mut definitions) = (Shelf::default(), 0);
        let outlines = library.outlines(files.iter().filter(|path| has_extension(path, &["tex"])));
        for (root, _) in outlines
            .into_iter()
            .filter(|(_, outline)| outline.is_document)
        {
            let book = self.book(library, root);
            for chapter in book.trail.entered.keys().filter(|chapter| *chapter != root) {
                let roots = shelf.chapters.entry(chapter.clone()).or_default();
                if roots.len() < limits::CANDIDATES {
                    roots.push(root.clone());
                }
            }
            shelf.roots.push(root.clone());
            definitions += book.macros.age();
            if definitions > limits::SEARCHED_DEFINITIONS {
                break;
            }
        }
        shelf
    }
}

/// The macros in force where the books include a chapter.
pub fn in_force_at(chapter: &Path, books: &[Arc<Book>]) -> Layer {
    let at_chapter = |book: &Arc<Book>| {
        Some((
            Arc::clone(&book.macros),
            book.trail.entered.get(chapter)?.time,
        ))
    };
    Layer::of(books.iter().filter_map(at_chapter))
}
