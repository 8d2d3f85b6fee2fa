//! What LaTeX does not typeset as mathematics, apart from the branches of `\if`.

use crate::document::macros::{Macro, Macros, boolean_key, toggle_key};
use crate::document::tex::Cursor;
use crate::span::Span;

/// Environments that hold code, drawings or text that is not typeset.
const HIDDEN_ENVIRONMENTS: &[&str] = &[
    "verbatim",
    "Verbatim",
    "BVerbatim",
    "alltt",
    "lstlisting",
    "minted",
    "comment",
    "filecontents",
    "pycode",
    "sageblock",
    "tikzpicture",
    "tikzcd",
    "circuitikz",
    "pgfpicture",
    "pspicture",
    "picture",
    "asy",
    "forest",
];

/// Moves past an environment whose `\begin{name}` was just read, if it is hidden.
pub fn skip_environment(cursor: &mut Cursor, name: &str, macros: Option<&Macros>) -> bool {
    let meaning = macros.and_then(|macros| macros.environment("\\begin", name));
    (HIDDEN_ENVIRONMENTS.contains(&name.trim_end_matches('*'))
        || matches!(meaning, Some(Macro::Hidden)))
        && cursor.until(&format!("\\end{{{name}}}")).is_some()
}

/// The branch that is not taken of `\iftoggle{name}{..}{..}` or the like. The cursor moves up to the first branch.
pub fn untaken_branch(cursor: &mut Cursor, command: &str, macros: &Macros) -> Option<Span> {
    cursor.attempt(|cursor| {
        let key = match command {
            "\\iftoggle" | "\\nottoggle" => toggle_key(cursor.group()?),
            "\\ifbool" | "\\notbool" => boolean_key(cursor.group()?),
            "\\ifthenelse" => boolean_key(
                cursor
                    .group()?
                    .trim()
                    .strip_prefix("\\boolean{")?
                    .strip_suffix('}')?,
            ),
            _ => return None,
        };
        let Macro::Switch(Some(is_on)) = macros.get(&key)? else {
            return None;
        };
        let start = cursor.at;
        let (first, second) = (cursor.group_span()?, cursor.group_span()?);
        cursor.at = start;
        Some(if *is_on == command.starts_with("\\not") {
            first
        } else {
            second
        })
    })
}

/// Moves past the code, the address or the drawing that a command takes.
pub fn skip_argument(cursor: &mut Cursor, command: &str) {
    match command {
        "\\url" | "\\href" if cursor.eat("{") => drop(cursor.until("}")),
        "\\tikz" => {
            cursor.optional();
            cursor.group_span().or_else(|| cursor.until(";"));
        }
        "\\verb" | "\\Verb" | "\\lstinline" | "\\mintinline" => {
            cursor.eat("*");
            if command != "\\verb" {
                cursor.optional();
            }
            if command == "\\mintinline" {
                cursor.group();
            }
            let delimiter = cursor.token();
            let end = if delimiter == "{" { "}" } else { delimiter };
            cursor.attempt(|cursor| {
                cursor
                    .until(end)
                    .filter(|code| !cursor.text[code.range()].contains('\n'))
            });
        }
        _ => {}
    }
}
