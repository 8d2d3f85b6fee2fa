//! Finds the macros of a note that does not say where they are.

mod books;
mod guesses;
mod script;
mod settings;
mod sites;

use std::path::Path;

use self::books::Books;
pub use self::guesses::Guesser;
use self::guesses::{Index, Reach};
pub use self::script::{Language, assigned_text, script_entries};
pub use self::settings::{Syntax, settings_entries};
use self::sites::Sites;
pub use self::sites::is_site_settings;
use super::includes::{Inclusion, Library, Outline, folder_of, has_extension, normalized};
use super::macros::{Layer, Macros};
use super::{Format, Source, limits};

/// All that has been found out about one project.
#[derive(Default)]
pub struct Discovery {
    books: Books,
    sites: Sites,
    index: Index,
}

/// The means by which a note gets more macros while it is read.
pub struct Surroundings<'a> {
    pub inclusion: Inclusion<'a>,
    pub guesser: Guesser<'a>,
}

impl Discovery {
    /// Gives a note the macros that it has before its first line. `declared` are those of its `deriv.toml`.
    pub fn enter<'a>(
        &'a self,
        library: &'a Library,
        source: &Source,
        path: &Path,
        declared: Layer,
        macros: &mut Macros,
    ) -> Surroundings<'a> {
        let path = normalized(path);
        let (mut books, mut layers) = (Vec::new(), vec![declared]);
        let reach = match source.format {
            Format::Deriv | Format::Typst => Reach::Nothing,
            Format::Markdown | Format::Notebook | Format::Rst => {
                layers.extend(self.sites.layers(library, folder_of(&path)));
                Reach::MacroFiles
            }
            Format::Latex => {
                let outline = Outline::of_tex(source.text);
                let roots = self.books.roots_of(library, &path, &outline);
                books.extend(roots.iter().map(|root| self.books.book(library, root)));
                layers.insert(0, books::in_force_at(&path, &books));
                let is_stray = roots.is_empty() && !outline.is_document;
                if is_stray {
                    layers.push(self.books.nearest_preambles(library, folder_of(&path)));
                }
                layers.push(styles(library, folder_of(roots.first().unwrap_or(&path))));
                if is_stray {
                    Reach::MacroFilesAndDocuments
                } else {
                    Reach::MissingFiles
                }
            }
        };
        layers.into_iter().for_each(|layer| macros.inherit(layer));
        Surroundings {
            inclusion: Inclusion::for_note(library, &path, books),
            guesser: Guesser::new(library, &self.index, path, reach),
        }
    }
}

/// The `.sty` files of a folder count, for the package that loads them is often installed elsewhere.
fn styles(library: &Library, folder: &Path) -> Layer {
    let listing = library.list(folder);
    tables(
        library,
        listing.iter().filter(|path| has_extension(path, &["sty"])),
    )
}

/// The macros of files of equal rank. There are none if the files are too many to be asked for each command.
fn tables(library: &Library, paths: impl Iterator<Item = impl AsRef<Path>>) -> Layer {
    let paths: Vec<_> = paths.take(limits::CANDIDATES + 1).collect();
    let are_few = paths.len() <= limits::CANDIDATES;
    Layer::of_whole(
        paths
            .iter()
            .filter(|_| are_few)
            .map(|path| library.table(path.as_ref())),
    )
}
