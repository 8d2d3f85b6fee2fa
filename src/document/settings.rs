//! The contents of a `deriv.toml`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use globset::{Glob, GlobSet, GlobSetBuilder};
use serde::Deserialize;

use super::directive::is_statement;
use super::includes::{Inclusion, Library};
use super::limits;
use super::macros::Macros;
use super::{Format, Mapped, Span};

pub struct Settings {
    folder: PathBuf,
    exclude: GlobSet,
    pub macros: Arc<Macros>,
    /// The macro files that are in Typst.
    pub typst_files: Vec<PathBuf>,
    /// With their macros expanded.
    pub statements: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Written {
    exclude: Vec<String>,
    macros: Vec<String>,
    statements: Vec<String>,
}

impl Settings {
    /// Reads the `deriv.toml` of a folder, and the macro files that it names.
    pub fn parse(text: &str, folder: &Path, library: &Library) -> Result<Settings, String> {
        let written: Written = toml::from_str(text).map_err(|error| {
            let before = text
                .get(..error.span().map_or(0, |span| span.start))
                .unwrap_or("");
            format!(
                "line {}: {}",
                1 + before.matches('\n').count(),
                error.message()
            )
        })?;
        let (typst_files, others): (Vec<_>, Vec<_>) = existing(&written.macros, folder, library)?
            .into_iter()
            .partition(|(_, path)| Format::of(path) == Some(Format::Typst));
        let macros = macros(&others, folder, library)?;
        let mut budget = limits::expansion_bytes(text.len());
        let statements = written
            .statements
            .iter()
            .map(|text| statement(text.trim(), &macros, &mut budget));
        let statements = statements.collect::<Result<_, _>>()?;
        let exclude = globs(&written.exclude).map_err(|error| format!("in `exclude`: {error}"))?;
        Ok(Settings {
            folder: folder.to_owned(),
            exclude,
            macros: Arc::new(macros),
            typst_files: typst_files.into_iter().map(|(_, path)| path).collect(),
            statements,
        })
    }

    /// Whether a pattern matches the file or a folder that it is in.
    pub fn excludes(&self, path: &Path) -> bool {
        let is_match = |path: &Path| !path.as_os_str().is_empty() && self.exclude.is_match(path);
        path.strip_prefix(&self.folder)
            .is_ok_and(|relative| relative.ancestors().any(is_match))
    }
}

fn globs(patterns: &[String]) -> Result<GlobSet, globset::Error> {
    let mut globs = GlobSetBuilder::new();
    for pattern in patterns {
        globs.add(Glob::new(
            pattern.trim_start_matches("./").trim_matches('/'),
        )?);
    }
    globs.build()
}

/// Each name with its file.
fn existing<'a>(
    names: &'a [String],
    folder: &Path,
    library: &Library,
) -> Result<Vec<(&'a str, PathBuf)>, String> {
    let with_file = |name: &'a String| match library.existing(&folder.join(name)) {
        Some(path) => Ok((name.as_str(), path)),
        None => Err(format!(
            "in `macros`: there is no file `{name}` inside the project's folder"
        )),
    };
    names.iter().map(with_file).collect()
}

fn macros(files: &[(&str, PathBuf)], folder: &Path, library: &Library) -> Result<Macros, String> {
    let (mut macros, mut inclusion) = (Macros::default(), Inclusion::new(library, folder));
    for (name, path) in files {
        inclusion
            .load(path, true, &mut macros)
            .map_err(|limit| format!("in `{name}`: {}", limit.at(Span::default()).message))?;
    }
    Ok(macros)
}

fn statement(text: &str, macros: &Macros, budget: &mut usize) -> Result<String, String> {
    if !is_statement(text) {
        return Err(format!(
            "in `statements`: `{text}` does not start with `let` or `assume`"
        ));
    }
    match macros.expand(Mapped::verbatim(text, 0), budget) {
        Ok(expanded) => Ok(expanded.text().to_owned()),
        Err(limit) => Err(format!(
            "in `{text}`: {}",
            limit.at(Span::default()).message
        )),
    }
}
