//! The folder that notes belong to: its settings, and the macros that its files share.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Source;
use super::discovery::{Discovery, Surroundings, assigned_text};
use super::includes::{Library, folder_of};
use super::macros::{Layer, Macros};
use super::memo::Memo;
use super::settings::Settings;

pub(super) const SETTINGS_FILE: &str = "deriv.toml";

/// Read access to files, such as the working tree or what is staged in git. Paths are absolute.
pub trait Files: Send + Sync {
    /// The text of a file, if there is one.
    fn read(&self, path: &Path) -> Option<String>;
    /// The files directly inside a folder.
    fn list(&self, folder: &Path) -> Vec<PathBuf>;
    /// The files at any depth inside a folder, unless it has more than `most` entries. Hidden and ignored ones may be
    /// left out. By default, there are no folders within folders.
    fn walk(&self, folder: &Path, most: usize) -> Option<Vec<PathBuf>> {
        Some(self.list(folder)).filter(|files| files.len() <= most)
    }
}

/// A folder of notes with its `deriv.toml` files. Nothing outside the folder is ever read.
pub struct Project {
    library: Library,
    discovery: Discovery,
    /// The `deriv.toml` that lies directly in each folder.
    settings: Memo<Option<Result<Arc<Settings>, String>>>,
    /// Whether the `conf.py` in each folder has `math` as its default role.
    math_roles: Memo<Option<bool>>,
}

impl Project {
    /// The project in the folder `root`. Files are read when first needed, and once.
    pub fn new(root: PathBuf, files: Arc<dyn Files>) -> Project {
        Project {
            library: Library::new(root, files),
            discovery: Discovery::default(),
            settings: Memo::default(),
            math_roles: Memo::default(),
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

    /// The Typst files that the nearest `deriv.toml` names under `macros`.
    pub(super) fn typst_macro_files(&self, path: &Path) -> Vec<PathBuf> {
        let settings = self.settings(path).and_then(Result::ok);
        settings.map_or_else(Vec::new, |settings| settings.typst_files.clone())
    }

    /// Whether the nearest settings of Sphinx make a formula of any text in single backticks.
    pub(super) fn has_math_as_default_role(&self, path: &Path) -> bool {
        let setting = |folder: &Path| {
            self.math_roles.get(folder, || {
                let script = self.library.read(&folder.join("conf.py"))?;
                Some(assigned_text(&script, "default_role").as_deref() == Some("math"))
            })
        };
        let mut folders = self.library.folders_from(folder_of(path));
        folders.find_map(setting).unwrap_or(false)
    }

    pub(super) fn library(&self) -> &Library {
        &self.library
    }

    /// Gives a note the macros that it has before its first line, and the means to include more.
    pub(super) fn enter(
        &self,
        source: &Source,
        path: &Path,
        macros: &mut Macros,
    ) -> Surroundings<'_> {
        let settings = self.settings(path).and_then(Result::ok);
        let declared = Layer::of_whole(settings.map(|settings| Arc::clone(&settings.macros)));
        self.discovery
            .enter(&self.library, source, path, declared, macros)
    }

    fn settings(&self, path: &Path) -> Option<Result<Arc<Settings>, String>> {
        self.library
            .folders_from(path.parent()?)
            .find_map(|folder| {
                self.settings.get(folder, || {
                    let file = folder.join(SETTINGS_FILE);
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
