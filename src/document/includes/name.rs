//! A file as another one names it.

use std::path::Path;

use crate::document::Mapped;
use crate::document::cleaning::without_comments;
use crate::document::macros::Macros;
use crate::document::tex::{self, Cursor};

/// The text that macros may read and write to make the name of one file, or to include it.
pub const NAME_EXPANSION_BYTES: usize = 4096;

#[derive(Clone, Hash)]
pub struct Include {
    name: String,
    pub(super) kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    Input,
    /// A file that looks for those that it includes in its own folder.
    Import,
    /// The part of a root file before `\begin{document}`.
    Preamble,
    Package,
    Class,
    /// A file that a page or a site's settings name.
    Asset,
}

/// Each command with what it includes, and whether a folder comes before the name.
#[rustfmt::skip]
const COMMANDS: &[(&str, Kind, bool)] = &[
    ("\\input", Kind::Input, false), ("\\include", Kind::Input, false), ("\\InputIfFileExists", Kind::Input, false),
    ("\\subfile", Kind::Import, false), ("\\subfileinclude", Kind::Import, false),
    ("\\import", Kind::Import, true), ("\\subimport", Kind::Import, true),
    ("\\inputfrom", Kind::Import, true), ("\\subinputfrom", Kind::Import, true),
    ("\\includefrom", Kind::Import, true), ("\\subincludefrom", Kind::Import, true),
    ("\\usepackage", Kind::Package, false), ("\\RequirePackage", Kind::Package, false),
    ("\\RequirePackageWithOptions", Kind::Package, false),
    ("\\LoadClass", Kind::Class, false), ("\\LoadClassWithOptions", Kind::Class, false),
];

impl Include {
    pub fn new(name: &str, kind: Kind) -> Include {
        let name = name.trim().trim_matches(['"', '\'']);
        // For a site, a leading slash stands for its own folder.
        let name = if kind == Kind::Asset {
            name.trim_start_matches('/')
        } else {
            name
        };
        Include {
            name: name.to_owned(),
            kind,
        }
    }

    pub fn is_made_by(command: &str) -> bool {
        COMMANDS.iter().any(|(known, ..)| *known == command)
    }

    /// The files that `command`, just read, includes.
    pub fn read(cursor: &mut Cursor, command: &str) -> Option<Vec<Include>> {
        let &(_, kind, has_folder) = COMMANDS.iter().find(|(known, ..)| *known == command)?;
        if command == "\\input" && !cursor.skip_blanks().rest().starts_with('{') {
            return Some(vec![Include::new(bare_name(cursor), kind)]);
        }
        cursor.eat("*");
        cursor.optional();
        let first = cursor.group()?;
        Some(match kind {
            Kind::Package => {
                let names = without_comments(first);
                names
                    .split(',')
                    .map(|name| Include::new(name, kind))
                    .collect()
            }
            _ if has_folder => vec![Include::new(
                Path::new(first).join(cursor.group()?).to_str()?,
                kind,
            )],
            _ => vec![Include::new(first, kind)],
        })
    }

    /// The paths to try, in order.
    pub(super) fn paths(&self, macros: &Macros) -> Vec<String> {
        let Ok(expanded) = macros.expand(Mapped::verbatim(&self.without_gaps(), 0), &mut {
            NAME_EXPANSION_BYTES
        }) else {
            return Vec::new();
        };
        let name = expanded.text().replace(['{', '}'], "");
        match self.kind {
            Kind::Package => vec![format!("{name}.sty")],
            Kind::Class => vec![format!("{name}.cls")],
            Kind::Asset => vec![format!("{name}.md"), name],
            Kind::Input | Kind::Import | Kind::Preamble => vec![format!("{name}.tex"), name],
        }
    }

    /// A space after a command only ends that command, as in `\folder chapter`.
    fn without_gaps(&self) -> String {
        let mut previous = "";
        let mut name = String::new();
        for (_, token) in tex::tokens(&self.name) {
            name += if token == " " && tex::is_control_word(previous) {
                "{}"
            } else {
                token
            };
            previous = token;
        }
        name
    }
}

/// The name after plain TeX's `\input`. Only its start may be a macro, since a later command may as well follow it.
fn bare_name<'a>(cursor: &mut Cursor<'a>) -> &'a str {
    let start = cursor.at;
    cursor.eat("\\");
    let is_end = |end: char| end.is_whitespace() || "\\%}".contains(end);
    cursor.at += cursor.rest().find(is_end).unwrap_or(cursor.rest().len());
    &cursor.text[start..cursor.at]
}
