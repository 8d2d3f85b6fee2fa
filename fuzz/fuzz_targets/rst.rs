//! The reader of reStructuredText. What follows a form feed in the input is the text of the files around it.

#![no_main]

use deriv_fuzz::{Format, read_document};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (text, neighbour) = text.split_once('\u{c}').unwrap_or((text, ""));
    read_document(text, Format::Rst, neighbour);
});
