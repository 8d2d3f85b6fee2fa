//! Turns a file into derivations of formula texts. Nothing here knows what a formula means.

mod builder;
mod cleaning;
mod conditionals;
mod delimiters;
mod deriv_file;
mod directive;
mod discovery;
mod includes;
mod influence;
mod latex;
mod limits;
mod macros;
mod mapped;
mod markdown;
mod memo;
mod notebook;
mod project;
mod prose;
mod rst;
mod sectioning;
mod settings;
#[cfg(test)]
mod tests;
mod tex;
mod typst;

use std::path::Path;

pub use deriv_file::read_deriv;
pub use mapped::Mapped;
pub use notebook::notebook_cells;
pub use project::{Files, Project};
pub use prose::is_written_without_spaces;

use self::builder::Builder;
use self::markdown::Dialect;
use crate::notation::{Latex, Notation, Typst};
use crate::outcome::Problem;
use crate::span::Span;

/// A kind of file that can be checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    /// The `.deriv` language.
    Deriv,
    /// Markdown in any dialect, and plain text.
    Markdown,
    /// LaTeX.
    Latex,
    /// A Jupyter notebook.
    Notebook,
    /// reStructuredText, with the mathematics of Sphinx.
    Rst,
    /// Typst.
    Typst,
}

impl Format {
    /// Each file extension, in lower case, with the format that it stands for.
    pub const EXTENSIONS: &[(&str, Format)] = &[
        ("deriv", Format::Deriv),
        ("md", Format::Markdown),
        ("markdown", Format::Markdown),
        ("qmd", Format::Markdown),
        ("rmd", Format::Markdown),
        ("txt", Format::Markdown),
        ("tex", Format::Latex),
        ("ipynb", Format::Notebook),
        ("rst", Format::Rst),
        ("rest", Format::Rst),
        ("typ", Format::Typst),
    ];

    /// The format that a file's extension stands for.
    pub fn of(path: &Path) -> Option<Format> {
        let extension = path.extension()?;
        let is_match = |(name, _): &&(&str, Format)| extension.eq_ignore_ascii_case(name);
        Some(Format::EXTENSIONS.iter().find(is_match)?.1)
    }

    fn notation(self) -> &'static dyn Notation {
        match self {
            Format::Typst => &Typst,
            _ => &Latex,
        }
    }
}

/// A text to check.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    /// The whole file. The spans of the report are offsets into it.
    pub text: &'a str,
    /// How to read it.
    pub format: Format,
    /// The project around it and its absolute path there, which supply macros and statements.
    pub home: Option<(&'a Project, &'a Path)>,
}

impl Source<'_> {
    /// The size of the largest text that is read, unless it is a notebook.
    pub const MOST_BYTES: usize = limits::FILE_BYTES;
    /// The size of the largest notebook, which holds its pictures.
    pub const MOST_NOTEBOOK_BYTES: usize = notebook::MOST_BYTES;
}

#[derive(Debug)]
pub struct Document {
    /// How its formulas are typed.
    pub notation: &'static dyn Notation,
    /// The statements of `deriv.toml`, which hold in every section.
    pub project_statements: Vec<String>,
    pub sections: Vec<Section>,
    pub errors: Vec<Problem>,
    pub warnings: Vec<Problem>,
}

impl Default for Document {
    fn default() -> Document {
        Document {
            notation: &Latex,
            project_statements: Vec::new(),
            sections: Vec::new(),
            errors: Vec::new(),
            warnings: Vec::new(),
        }
    }
}

/// One derivation: the text under a heading, or an exercise or theorem with its solution or proof.
#[derive(Debug, Default)]
pub struct Section {
    pub title: String,
    pub items: Vec<Item>,
    pub skips: Vec<Skip>,
    /// The prose after its last formula.
    pub closing: String,
}

#[derive(Debug)]
pub enum Item {
    Formula(Formula),
    /// A `let` or an `assume`, with its keyword.
    Statement(Mapped),
    /// The body of a fenced `deriv` block.
    Block(Mapped),
    /// A formula that went past a limit, and so was not read.
    Refused(Problem),
}

/// One piece of mathematics, without its dollars or comments, and with macros expanded.
#[derive(Debug)]
pub struct Formula {
    pub text: Mapped,
    pub is_display: bool,
    /// The prose since the formula before it, with its markup.
    pub lead: String,
}

/// A `deriv: skip` comment.
#[derive(Clone, Copy, Debug)]
pub struct Skip {
    pub comment: Span,
    /// Where the signs of the steps that it covers stand.
    pub region: Span,
    /// The one step to skip there, counted from 1; all of them when absent.
    pub step: Option<usize>,
}

/// Reads a file. `.deriv` text comes as one block.
pub fn read(source: &Source) -> Document {
    if source.text.len() > Source::MOST_BYTES && source.format != Format::Notebook {
        return Document {
            errors: vec![limits::Limit::FileSize.at(Span::default())],
            ..Document::default()
        };
    }
    let text = tex::with_line_feeds(source.text.trim_start_matches('\u{feff}'));
    let file = Mapped::verbatim(&text, source.text.len() - text.len());
    let mut builder = Builder::new(&Source {
        text: &text,
        ..*source
    });
    match source.format {
        Format::Latex => latex::read(&file, &mut builder),
        Format::Notebook => notebook::read(&file, &mut builder),
        Format::Deriv => builder.block(file),
        Format::Typst => typst::read(&file, source.home, &mut builder),
        Format::Rst => {
            let is_math_default = source
                .home
                .is_some_and(|(project, path)| project.has_math_as_default_role(path));
            rst::read(
                &file,
                rst::Settings {
                    is_math_default,
                    is_hidden: false,
                },
                &mut builder,
            );
        }
        Format::Markdown => {
            let dialect = source
                .home
                .map_or(Dialect::Common, |(_, path)| Dialect::of(path));
            markdown::read(&file, dialect, &mut builder);
        }
    }
    builder.finish()
}

/// Writes a formula as a file of this format must store it.
pub fn stored_form(formula: &str, format: Format) -> String {
    match format {
        Format::Notebook => notebook::escape(formula),
        _ => formula.to_owned(),
    }
}
