//! The readers of `.deriv` text, Markdown, LaTeX and notebooks.
//! What follows a form feed in the input is the text of the files around it.

#![no_main]

use deriv_fuzz::{Format, notebook, read_document};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (text, neighbour) = text.split_once('\u{c}').unwrap_or((text, ""));
    for format in [
        Format::Deriv,
        Format::Markdown,
        Format::Latex,
        Format::Notebook,
    ] {
        read_document(text, format, neighbour);
    }
    read_document(&notebook(text), Format::Notebook, "");
});
