//! The reference of named functions, written from the tables that the reader uses.

use crate::elaborate::{CatalogueEntry, catalogue};

const INTRODUCTION: &str = "\
# Functions

Every function that deriv knows by name. Write a name as a command (`\\sin`), in `\\operatorname{..}` or in
`\\mathrm{..}`. Notation that is not a name, such as sums, integrals and bars, is in [the language](language.md).
A function without a definition here is evaluated by FLINT, or entry by entry.

This page is generated from `src/core/builtin.rs` and `src/elaborate/prelude/prelude.deriv`: after a change to either,
run the tests with `INSTA_UPDATE=always`.

| Names | What it is | Definition |
|---|---|---|
";

/// A Markdown page that lists every function that formulas may use by name.
pub fn function_reference() -> String {
    let code = |text: &str| format!("`{}`", text.replace('|', "\\|"));
    let row = |CatalogueEntry {
                   names,
                   about,
                   definition,
               }| {
        let names = names.into_iter().map(code).collect::<Vec<_>>().join(", ");
        format!(
            "| {names} | {} | {} |\n",
            about.replace('|', "\\|"),
            definition.map(code).unwrap_or_default()
        )
    };
    INTRODUCTION.to_owned() + &catalogue().map(row).collect::<String>()
}
