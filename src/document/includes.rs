//! Follows `\input` and its relatives for the sake of their macros, in both directions.
//!
//! Each file is read once and cut down to an outline. No file outside the project's folder is asked for.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Files;
use super::latex::{Event, next_event};
use super::limits::{self, Limit};
use super::macros::{Definition, Macros};
use super::memo::Memo;
use super::tex::Cursor;

/// A file as another one names it.
pub struct Include {
    name: String,
    /// What TeX tries after the name.
    extension: &'static str,
}

impl Include {
    pub fn new(name: &str, extension: &'static str) -> Include {
        Include {
            name: name.trim().trim_matches('"').to_owned(),
            extension,
        }
    }

    /// The files that `command`, just read, includes.
    pub fn read(cursor: &mut Cursor, command: &str) -> Option<Vec<Include>> {
        match command {
            "\\input" if cursor.eat(" ") && !cursor.rest().starts_with('{') => {
                let name = cursor
                    .rest()
                    .split(|end: char| end.is_whitespace() || "\\%}".contains(end))
                    .next()?;
                cursor.at += name.len();
                Some(vec![Include::new(name, "tex")])
            }
            "\\input" | "\\include" | "\\subfile" => {
                Some(vec![Include::new(cursor.group()?, "tex")])
            }
            "\\import" | "\\subimport" => {
                let path = Path::new(cursor.group()?).join(cursor.group()?);
                Some(vec![Include::new(path.to_str()?, "tex")])
            }
            "\\usepackage" | "\\RequirePackage" => {
                cursor.optional();
                Some(
                    cursor
                        .group()?
                        .split(',')
                        .map(|name| Include::new(name, "sty"))
                        .collect(),
                )
            }
            _ => None,
        }
    }
}

/// What a file offers to others.
#[derive(Default)]
struct Outline {
    is_root: bool,
    entries: Vec<Entry>,
}

enum Entry {
    Definition(Definition),
    Include(Include),
}

impl Outline {
    fn of(text: &str) -> Outline {
        let (mut cursor, mut outline) = (Cursor::new(text), Outline::default());
        while let Some(event) = next_event(&mut cursor, None) {
            match event {
                Event::Definitions(found) => outline
                    .entries
                    .extend(found.into_iter().map(Entry::Definition)),
                Event::Includes(found, _) => outline
                    .entries
                    .extend(found.into_iter().map(Entry::Include)),
                Event::DocumentClass => outline.is_root = true,
                _ => {}
            }
        }
        outline
    }
}

/// The macros of a root file and all that it includes, shared by its chapters.
struct Book {
    macros: Arc<Macros>,
    entered: Entered,
}

/// The time at which each file was entered, by the clock of its [`Macros`].
type Entered = FxHashMap<PathBuf, usize>;

/// The files of a project, and all that is worked out from them.
pub struct Library {
    root: PathBuf,
    files: Arc<dyn Files>,
    outlines: Memo<Option<Arc<Outline>>>,
    /// For a folder, the files that its root files include, each with that root file.
    chapters: Memo<Arc<FxHashMap<PathBuf, PathBuf>>>,
    books: Memo<Arc<Book>>,
    styles: Memo<Arc<Macros>>,
}

impl Library {
    pub fn new(root: PathBuf, files: Arc<dyn Files>) -> Library {
        let (outlines, chapters, books, styles) = Default::default();
        Library {
            root: normalized(&root),
            files,
            outlines,
            chapters,
            books,
            styles,
        }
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

    /// The macros of all the `.sty` files of a folder. They are a last resort, for the package that loads them is
    /// often installed elsewhere.
    pub fn styles(&self, folder: &Path) -> Arc<Macros> {
        self.styles.get(folder, || {
            let (mut macros, mut inclusion) = (Macros::default(), Inclusion::new(self, folder));
            for path in self.list(folder, "sty") {
                // The file that includes too deeply is told so when it is checked itself.
                let _ = inclusion.load(&path, &mut macros);
            }
            Arc::new(macros)
        })
    }

    fn contains(&self, path: &Path) -> bool {
        normalized(path).starts_with(&self.root)
    }

    fn list(&self, folder: &Path, extension: &str) -> Vec<PathBuf> {
        let mut paths = if self.contains(folder) {
            self.files.list(folder)
        } else {
            Vec::new()
        };
        paths.retain(|path| path.extension().is_some_and(|found| found == extension));
        paths.sort();
        paths
    }

    fn outline(&self, path: &Path) -> Option<Arc<Outline>> {
        self.outlines
            .get(path, || Some(Arc::new(Outline::of(&self.read(path)?))))
    }

    /// TeX looks in the folder of the root file, which is this one or one above it.
    fn resolve(&self, include: &Include, folder: &Path) -> Option<PathBuf> {
        let with_extension = format!("{}.{}", include.name, include.extension);
        let names = [
            Some(&with_extension),
            Some(&include.name).filter(|_| include.extension != "sty"),
        ];
        self.folders_from(folder).find_map(|folder| {
            names
                .iter()
                .flatten()
                .find_map(|name| self.existing(&folder.join(name)))
        })
    }

    fn root_of(&self, path: &Path) -> Option<PathBuf> {
        let chapters = |folder| {
            self.chapters
                .get(folder, || Arc::new(self.find_chapters(folder)))
        };
        self.folders_from(path.parent()?)
            .find_map(|folder| chapters(folder).get(path).cloned())
    }

    /// A file belongs to the first root file that reaches it, so none is walked twice.
    fn find_chapters(&self, folder: &Path) -> FxHashMap<PathBuf, PathBuf> {
        let mut chapters = FxHashMap::default();
        let is_root = |path: &PathBuf| self.outline(path).is_some_and(|outline| outline.is_root);
        for root in self.list(folder, "tex").into_iter().filter(is_root) {
            let (mut pending, mut followed) = (vec![root.clone()], 0..limits::INCLUDES);
            while let Some(path) = pending.pop() {
                let (Some(outline), Some(folder)) = (self.outline(&path), path.parent()) else {
                    continue;
                };
                for entry in &outline.entries {
                    if let Entry::Include(include) = entry
                        && followed.next().is_some()
                        && let Some(chapter) = self.resolve(include, folder)
                        && !is_root(&chapter)
                        && !chapters.contains_key(&chapter)
                    {
                        chapters.insert(chapter.clone(), root.clone());
                        pending.push(chapter);
                    }
                }
            }
        }
        chapters
    }

    fn book(&self, root: &Path) -> Arc<Book> {
        self.books.get(root, || {
            let (mut macros, mut inclusion) = (Macros::default(), Inclusion::new(self, root));
            // The root file is told that it includes too deeply when it is checked itself.
            let _ = inclusion.load(root, &mut macros);
            Arc::new(Book {
                macros: Arc::new(macros),
                entered: inclusion.entered,
            })
        })
    }
}

/// The files that one text has included so far. None is entered twice, which also ends cycles.
pub struct Inclusion<'a> {
    library: &'a Library,
    folder: PathBuf,
    entered: Entered,
    followed: usize,
    /// The book that the text is a chapter of, and the time at which that enters it.
    book: Option<(Arc<Book>, usize)>,
}

impl<'a> Inclusion<'a> {
    pub fn new(library: &'a Library, folder: &Path) -> Inclusion<'a> {
        Inclusion {
            library,
            folder: folder.to_owned(),
            entered: Entered::default(),
            followed: 0,
            book: None,
        }
    }

    pub fn for_note(library: &'a Library, path: &Path) -> Inclusion<'a> {
        let path = normalized(path);
        let mut inclusion = Inclusion::new(library, path.parent().unwrap_or(&path));
        inclusion.entered.insert(path, 0);
        inclusion
    }

    /// Inherits the macros in force where a root file includes this note, and names that root file.
    pub fn inherit_from_root(&mut self, path: &Path, macros: &mut Macros) -> Option<PathBuf> {
        let path = normalized(path);
        let root = self.library.root_of(&path)?;
        let book = self.library.book(&root);
        let time = *book.entered.get(&path)?;
        macros.inherit(Arc::clone(&book.macros), time);
        self.book = Some((book, time));
        Some(root)
    }

    pub fn include(&mut self, includes: &[Include], macros: &mut Macros) -> Result<(), Limit> {
        let paths: Vec<_> = includes
            .iter()
            .filter_map(|include| self.library.resolve(include, &self.folder))
            .collect();
        paths.iter().try_for_each(|path| self.load(path, macros))
    }

    pub fn load(&mut self, path: &Path, macros: &mut Macros) -> Result<(), Limit> {
        self.enter(path, macros, 0)
    }

    fn enter(&mut self, path: &Path, macros: &mut Macros, depth: usize) -> Result<(), Limit> {
        let is_inherited =
            |(book, time): &(Arc<Book>, usize)| book.entered.get(path).is_some_and(|at| at < time);
        if self.entered.contains_key(path) || self.book.as_ref().is_some_and(is_inherited) {
            return Ok(());
        }
        if depth == limits::INCLUDE_DEPTH {
            return Err(Limit::IncludeDepth);
        }
        self.entered.insert(path.to_owned(), macros.tick());
        let (Some(outline), Some(folder)) = (self.library.outline(path), path.parent()) else {
            return Ok(());
        };
        let mut outcome = Ok(());
        for entry in &outline.entries {
            match entry {
                Entry::Definition(definition) => macros.define(definition),
                Entry::Include(_) if self.followed == limits::INCLUDES => {
                    outcome = outcome.and(Err(Limit::Includes))
                }
                Entry::Include(include) => {
                    self.followed += 1;
                    if let Some(path) = self.library.resolve(include, folder) {
                        outcome = outcome.and(self.enter(&path, macros, depth + 1));
                    }
                }
            }
        }
        outcome
    }
}

/// A path without `.` and `..`, worked out from its text alone.
fn normalized(path: &Path) -> PathBuf {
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
