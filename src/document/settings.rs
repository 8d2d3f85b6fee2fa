//! The contents of a `deriv.toml`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use globset::{Glob, GlobSet, GlobSetBuilder};
use serde::Deserialize;

use super::directive::is_statement;
use super::includes::{Inclusion, Library};
use super::limits;
use super::macros::Macros;
use super::{Mapped, Span};

pub struct Settings {
    folder: PathBuf,
    exclude: GlobSet,
    pub macros: Arc<Macros>,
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
        let macros = macros(&written.macros, folder, library)?;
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

fn macros(names: &[String], folder: &Path, library: &Library) -> Result<Macros, String> {
    let (mut macros, mut inclusion) = (Macros::default(), Inclusion::new(library, folder));
    for name in names {
        let path = library.existing(&folder.join(name));
        let path = path.ok_or_else(|| {
            format!("in `macros`: there is no file `{name}` inside the project's folder")
        })?;
        inclusion
            .load(&path, true, &mut macros)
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
