//! The bounds that keep reading linear in the size of a file, and the refusal that each one gives.

use crate::notation::typst_syntax::MOST_DEPTH;
use crate::outcome::Problem;
use crate::span::Span;

pub const FILE_BYTES: usize = 16 << 20;
pub const FORMULA_BYTES: usize = 64 << 10;
pub const MACRO_DEPTH: usize = 64;
/// The nodes of Typst that are open at once, through all the definitions that call one another.
pub const TYPST_DEPTH: usize = 2 * MOST_DEPTH;
/// The text that macros may read and write in one formula.
pub const FORMULA_EXPANSION_BYTES: usize = 256 << 10;
pub const INCLUDE_DEPTH: usize = 32;
/// The includes that are followed from one file. Links to folders can give a file endlessly many names.
pub const INCLUDES: usize = 5000;

/// The entries of a folder, at any depth, among which macro files are looked for.
pub const SEARCHED_FILES: usize = 20_000;
/// The text that one search for macros reads.
pub const SEARCHED_BYTES: usize = 64 << 20;
/// The definitions that are carried out in one search for the root files of chapters.
pub const SEARCHED_DEFINITIONS: usize = 1 << 20;
/// The files of equal rank that are asked for the meaning of a command.
pub const CANDIDATES: usize = 64;
/// A larger script or file of settings is a program or data.
pub const SETTINGS_BYTES: usize = 256 << 10;
pub const SETTINGS_DEPTH: usize = 32;

/// The text that macros may read and write in a whole file.
pub fn expansion_bytes(file_bytes: usize) -> usize {
    (4 << 20) + 8 * file_bytes
}

/// The text that may be searched for closing delimiters. Well-formed text is searched about once.
pub fn search_bytes(text_bytes: usize) -> usize {
    32 * text_bytes
}

/// A bound that was reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    FileSize,
    FormulaSize,
    MacroDepth,
    FormulaExpansion,
    FileExpansion,
    IncludeDepth,
    Includes,
    Search,
    Depth,
}

impl Limit {
    pub fn at(self, span: Span) -> Problem {
        let message = match self {
            Limit::FileSize => format!("this file is larger than {} MB", FILE_BYTES >> 20),
            Limit::FormulaSize => format!("this formula is longer than {} kB", FORMULA_BYTES >> 10),
            Limit::MacroDepth => {
                format!("macros nest more than {MACRO_DEPTH} deep here; one may be calling itself")
            }
            Limit::FormulaExpansion => {
                format!(
                    "the macros of this formula expand to more than {} kB",
                    FORMULA_EXPANSION_BYTES >> 10
                )
            }
            Limit::FileExpansion => {
                "the macros of this file expand to too much text in all".to_owned()
            }
            Limit::IncludeDepth => {
                format!("files include one another more than {INCLUDE_DEPTH} deep here")
            }
            Limit::Includes => format!("more than {INCLUDES} files are included from here"),
            Limit::Depth => format!("this text nests more than {MOST_DEPTH} deep"),
            Limit::Search => {
                "too many delimiters are left open; the text from here on was not read".to_owned()
            }
        };
        Problem::new(span, message)
    }
}
