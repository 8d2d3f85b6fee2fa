//! The parser of LaTeX formulas.

#![no_main]

use deriv_fuzz::{Latex, parse_formula};

libfuzzer_sys::fuzz_target!(|text: &str| parse_formula(text, &Latex));
