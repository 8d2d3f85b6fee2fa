//! What must hold of any text: no panic, no hang, and spans that lie in the text.
//!
//! The modules under test are private, so they are compiled in by path. The targets never call into FLINT, which
//! holds all the unsafe code, so run them without a sanitizer:
//!
//! ```text
//! cargo +nightly fuzz run formula --sanitizer none --debug-assertions -- -dict=fuzz/latex.dict -timeout=10
//! ```
//!
//! The targets `typst` and `rst` have dictionaries of their own.

// Most of the modules' items serve stages that are left out here.
#![allow(dead_code, unused_imports)]

#[path = "../../src/core/mod.rs"]
mod core;
#[path = "../../src/document/mod.rs"]
mod document;
#[path = "../../src/flint/mod.rs"]
mod flint;
#[path = "../../src/notation/mod.rs"]
mod notation;
#[path = "../../src/outcome.rs"]
mod outcome;
#[path = "../../src/rational.rs"]
mod rational;
#[path = "../../src/span.rs"]
mod span;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use document::Format;
use document::{Files, Item, Mapped, Project, Section, Source};
pub use notation::{Latex, Typst};
use notation::{Layout, Notation};
use span::Span;

/// Parses a formula and cuts it into chains.
pub fn parse_formula(text: &str, notation: &dyn Notation) {
    let formula = notation.parse_annotated(text);
    notation::plain_text(&formula.row);
    notation.latex(text);
    notation::walk(&formula.row, &mut |nodes| {
        nodes.iter().for_each(|node| assert_within(text, node.span))
    });
    for chain in [Layout::Strict, Layout::Loose]
        .into_iter()
        .flat_map(|layout| notation::split_chains(&formula, layout))
    {
        assert_eq!(chain.sides.len(), chain.signs.len() + 1);
        chain
            .sides
            .iter()
            .for_each(|side| assert_within(text, side.span));
        chain
            .signs
            .iter()
            .for_each(|sign| assert_within(text, sign.span));
    }
}

/// Reads a file in a folder whose other files, `deriv.toml` among them, all hold `neighbour`.
pub fn read_document(text: &str, format: Format, neighbour: &str) {
    let project = Project::new(
        PathBuf::from("/notes"),
        Arc::new(Neighbours(neighbour.to_owned())),
    );
    let document = document::read(&Source {
        text,
        format,
        home: Some((&project, Path::new("/notes/note"))),
    });
    document
        .errors
        .iter()
        .chain(&document.warnings)
        .for_each(|problem| assert_within(text, problem.span));
    assert_sections_within(text, &document.sections);
}

/// A notebook with one Markdown cell.
pub fn notebook(cell: &str) -> String {
    serde_json::json!({ "cells": [{ "cell_type": "markdown", "source": [cell] }] }).to_string()
}

struct Neighbours(String);

impl Files for Neighbours {
    fn read(&self, path: &Path) -> Option<String> {
        (!self.0.is_empty() && path.parent() == Some(Path::new("/notes"))).then(|| self.0.clone())
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        ["main.tex", "macros.sty", "conf.py"]
            .map(|name| folder.join(name))
            .into()
    }
}

fn assert_sections_within(file: &str, sections: &[Section]) {
    for item in sections.iter().flat_map(|section| &section.items) {
        match item {
            Item::Formula(formula) => assert_maps_into(file, &formula.text),
            Item::Statement(statement) => assert_maps_into(file, statement),
            Item::Block(block) => assert_sections_within(file, &document::read_deriv(block)),
            Item::Refused(problem) => assert_within(file, problem.span),
        }
    }
}

fn assert_maps_into(file: &str, mapped: &Mapped) {
    for (start, character) in mapped.text().char_indices() {
        assert_within(
            file,
            mapped.origin(Span::new(start, start + character.len_utf8())),
        );
    }
}

#[track_caller]
fn assert_within(text: &str, span: Span) {
    assert!(
        text.get(span.range()).is_some(),
        "{span:?} is no part of {text:?}"
    );
}
