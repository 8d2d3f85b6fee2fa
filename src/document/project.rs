//! The folder that notes belong to: its settings, and the macros that its files share.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::includes::{Inclusion, Library};
use super::macros::Macros;
use super::memo::Memo;
use super::settings::Settings;

/// Read access to files, such as the working tree or what is staged in git. Paths are absolute.
pub trait Files: Send + Sync {
    /// The text of a file, if there is one.
    fn read(&self, path: &Path) -> Option<String>;
    /// The files directly inside a folder.
    fn list(&self, folder: &Path) -> Vec<PathBuf>;
}

/// A folder of notes with its `deriv.toml` files. Nothing outside the folder is ever read.
pub struct Project {
    library: Library,
    /// The `deriv.toml` that lies directly in each folder.
    settings: Memo<Option<Result<Arc<Settings>, String>>>,
}

impl Project {
    /// The project in the folder `root`. Files are read when first needed, and once.
    pub fn new(root: PathBuf, files: Arc<dyn Files>) -> Project {
        Project {
            library: Library::new(root, files),
            settings: Memo::default(),
        }
    }

    /// Whether the nearest `deriv.toml` excludes this file; an error says what is wrong with that `deriv.toml`.
    pub fn excludes(&self, path: &Path) -> Result<bool, String> {
        Ok(self
            .settings(path)
            .transpose()?
            .is_some_and(|settings| settings.excludes(path)))
    }

    /// The statements that the nearest `deriv.toml` makes for this file.
    pub(crate) fn statements(&self, path: &Path) -> Vec<String> {
        self.settings(path)
            .and_then(Result::ok)
            .map(|settings| settings.statements.clone())
            .unwrap_or_default()
    }

    /// Gives a note the macros that it has before its first line, and the means to include more.
    pub(super) fn enter(&self, path: &Path, is_latex: bool, macros: &mut Macros) -> Inclusion<'_> {
        let mut inclusion = Inclusion::for_note(&self.library, path);
        let root = if is_latex {
            inclusion.inherit_from_root(path, macros)
        } else {
            None
        };
        if let Some(Ok(settings)) = self.settings(path) {
            macros.inherit(Arc::clone(&settings.macros), usize::MAX);
        }
        if let Some(folder) = root
            .as_deref()
            .unwrap_or(path)
            .parent()
            .filter(|_| is_latex)
        {
            macros.inherit(self.library.styles(folder), usize::MAX);
        }
        inclusion
    }

    fn settings(&self, path: &Path) -> Option<Result<Arc<Settings>, String>> {
        self.library
            .folders_from(path.parent()?)
            .find_map(|folder| {
                self.settings.get(folder, || {
                    let file = folder.join("deriv.toml");
                    let settings =
                        Settings::parse(&self.library.read(&file)?, folder, &self.library);
                    Some(
                        settings
                            .map(Arc::new)
                            .map_err(|error| format!("{}: {error}", file.display())),
                    )
                })
            })
    }
}
