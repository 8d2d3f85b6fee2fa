//! The names of the formats that deriv reads, and of those that it has to pass over.

use std::path::Path;

use deriv::Format;
use itertools::Itertools;

/// The names that users and editors give to formats, where those are not extensions.
const NAMES: &[(&str, &str)] = &[
    ("latex", "tex"),
    ("plaintex", "tex"),
    ("notebook", "ipynb"),
    ("quarto", "qmd"),
    ("typst", "typ"),
    ("restructuredtext", "rst"),
];

/// Formats in which people write mathematics. PDF and HTML are left out, for they are mostly made from the notes.
const FOREIGN_FORMATS: &[(&str, &[&str])] = &[
    ("AsciiDoc", &["adoc", "asciidoc"]),
    ("ConTeXt", &["mkiv", "mkxl"]),
    ("Djot", &["dj"]),
    ("LaTeX under another extension", &["latex", "ltx"]),
    ("LyX", &["lyx"]),
    ("Maple", &["mw"]),
    (
        "Markdown under another extension",
        &["mdown", "mkd", "jmd", "myst"],
    ),
    ("Mathematica", &["nb"]),
    ("MATLAB live script", &["mlx"]),
    ("MDX", &["mdx"]),
    ("MediaWiki", &["mediawiki", "wiki"]),
    ("OneNote", &["one"]),
    ("OpenDocument", &["odt", "fodt"]),
    ("Org", &["org"]),
    ("Pages", &["pages"]),
    ("PreTeXt", &["ptx"]),
    ("RTF", &["rtf"]),
    ("Sweave", &["rnw", "rtex"]),
    ("TeXmacs", &["tm", "tmu"]),
    ("Word", &["docx", "doc"]),
];

/// The format with this name, or with this file extension.
pub fn format_named(name: &str) -> Option<Format> {
    let named = NAMES.iter().find(|(known, _)| *known == name);
    let extension = named.map_or(name, |(_, extension)| extension);
    Format::of(Path::new(&format!("file.{extension}")))
}

/// Such as `.deriv, .md, .tex`.
pub fn readable_extensions() -> String {
    let extensions = Format::EXTENSIONS.iter();
    extensions.map(|(name, _)| format!(".{name}")).join(", ")
}

/// The name of the format of a file that deriv cannot read, if it is likely to be a note.
pub fn foreign_format(path: &Path) -> Option<&'static str> {
    let extension = path.extension()?.to_str()?.to_ascii_lowercase();
    let mut formats = FOREIGN_FORMATS.iter();
    Some(formats.find(|(_, known)| known.contains(&&*extension))?.0)
}
