//! The reader of Typst and the parser of its formulas. What follows a form feed in the input is any file that it imports.

#![no_main]

use deriv_fuzz::{Format, Typst, parse_formula, read_document};

const DEFINITIONS: &str =
    "#import \"other.typ\": *\n#let ff(x, by: 2) = $#x^by$\n#let gg = $a + b$";

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (text, neighbour) = text.split_once('\u{c}').unwrap_or((text, ""));
    parse_formula(text, &Typst);
    read_document(text, Format::Typst, neighbour);
    read_document(
        &format!("{DEFINITIONS}\n$ {text} $"),
        Format::Typst,
        neighbour,
    );
});
