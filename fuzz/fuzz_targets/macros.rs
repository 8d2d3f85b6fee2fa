//! The macro expander. The first line of the input defines macros, and the rest is a formula that uses them.

#![no_main]

use deriv_fuzz::{Format, read_document};

const DEFINITIONS: &str = r"\usepackage{physics} \def\a#1{#1\b} \newcommand{\c}[2][x]{#2^{#1}}";

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (definitions, formula) = text.split_once('\n').unwrap_or(("", text));
    read_document(
        &format!("{DEFINITIONS} {definitions}\n\\[ {formula} \\]"),
        Format::Latex,
        "",
    );
});
