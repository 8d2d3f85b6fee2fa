//! Where the generators of sites and books keep the macros of their pages.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::tables;
use crate::document::includes::{Library, has_extension};
use crate::document::macros::Layer;
use crate::document::memo::Memo;

struct Generator {
    /// Any of these files marks the folder of a site, and may hold or name macros.
    settings: &'static [&'static str],
    /// Further such files, which count only in that folder.
    companions: &'static [&'static str],
    /// The folders of the templates and scripts that go into its pages.
    templates: &'static [&'static str],
}

#[rustfmt::skip]
const GENERATORS: &[Generator] = &[
    // Quarto and R Markdown
    Generator { settings: &["_quarto.yml", "_quarto.yaml", "_metadata.yml", "_output.yml", "_site.yml"], companions: &[], templates: &[] },
    // bookdown joins its chapters into one document.
    Generator { settings: &["_bookdown.yml"], companions: &["index.Rmd"], templates: &[] },
    // Pandoc
    Generator { settings: &["metadata.yaml", "metadata.yml", "defaults.yaml"], companions: &[], templates: &[] },
    // MyST
    Generator { settings: &["myst.yml"], companions: &[], templates: &[] },
    // Sphinx
    Generator { settings: &["conf.py"], companions: &[], templates: &["_static", "_templates"] },
    // Jekyll and Jupyter Book
    Generator { settings: &["_config.yml", "_config.yaml"], companions: &[], templates: &["_includes", "_layouts", "assets/js", "_static"] },
    // MkDocs
    Generator { settings: &["mkdocs.yml", "mkdocs.yaml"], companions: &[], templates: &["overrides", "docs/overrides"] },
    // Hugo
    Generator {
        settings: &["hugo.toml", "hugo.yaml", "config.toml", "config.yaml", "config.yml", "config/_default/hugo.toml",
            "config/_default/hugo.yaml", "config/_default/config.toml", "config/_default/config.yaml"],
        companions: &["config/_default/params.toml", "config/_default/params.yaml"],
        templates: &["layouts", "assets/js", "static/js", "themes"],
    },
    // Docusaurus
    Generator { settings: &["docusaurus.config.js", "docusaurus.config.ts"], companions: &[], templates: &[] },
    // Obsidian, whose plugins for MathJax load a preamble.
    Generator { settings: &[".obsidian/app.json"], companions: &["preamble.sty"], templates: &[] },
    // The preview of Visual Studio Code
    Generator { settings: &[".vscode/settings.json"], companions: &[], templates: &[] },
];

const TEMPLATE_EXTENSIONS: &[&str] = &["html", "liquid", "js"];
/// A copy of a renderer defines its own commands as macros.
const RENDERERS: &[&str] = &["mathjax", "katex"];

/// The macros of the site in each folder, by rank.
#[derive(Default)]
pub struct Sites(Memo<Arc<[Layer]>>);

impl Sites {
    /// Those of the nearest site come first.
    pub fn layers(&self, library: &Library, folder: &Path) -> Vec<Layer> {
        let sites = library
            .folders_from(folder)
            .map(|folder| self.0.get(folder, || site(library, folder)));
        sites.flat_map(|layers| layers.to_vec()).collect()
    }
}

/// Whether a file would make its folder that of a site.
pub fn is_site_settings(path: &Path) -> bool {
    let mut names = GENERATORS.iter().flat_map(|generator| generator.settings);
    names.any(|name| path.ends_with(name))
}

fn site(library: &Library, folder: &Path) -> Arc<[Layer]> {
    let present = |names: &[&str]| -> Vec<PathBuf> {
        let is_there = |path: &PathBuf| {
            path.parent()
                .is_some_and(|parent| library.list(parent).binary_search(path).is_ok())
        };
        names
            .iter()
            .map(|name| folder.join(name))
            .filter(is_there)
            .collect()
    };
    let (mut settings, mut templates) = (Vec::new(), Vec::new());
    for generator in GENERATORS {
        let found = present(generator.settings);
        if !found.is_empty() {
            settings.extend(found.into_iter().chain(present(generator.companions)));
            templates.extend(
                generator
                    .templates
                    .iter()
                    .flat_map(|name| templates_in(library, &folder.join(name))),
            );
        }
    }
    // A site's own templates replace those of its theme.
    let (themes, own): (Vec<_>, Vec<_>) = templates
        .into_iter()
        .partition(|path| path.starts_with(folder.join("themes")));
    [settings, own, themes]
        .map(|files| tables(library, files.iter()))
        .into()
}

/// The templates and scripts in a folder that define macros.
fn templates_in(library: &Library, folder: &Path) -> Vec<PathBuf> {
    let is_renderer = |path: &Path| {
        let inside = path
            .strip_prefix(folder)
            .unwrap_or(path)
            .to_string_lossy()
            .to_lowercase();
        let folders = inside
            .rsplit_once(['/', '\\'])
            .map_or("", |(folders, _)| folders);
        has_extension(path, &["js"])
            && (inside.ends_with(".min.js") || RENDERERS.iter().any(|name| folders.contains(name)))
    };
    let tree = library.tree(folder);
    let files = tree
        .iter()
        .filter(|path| has_extension(path, TEMPLATE_EXTENSIONS) && !is_renderer(path));
    let outlines = library.outlines(files).into_iter();
    let defining = outlines
        .filter(|(_, outline)| outline.definitions().next().is_some() && !outline.has_content);
    defining.map(|(path, _)| path.clone()).collect()
}
