use proptest::prelude::*;

use super::{check, read};
use crate::document::Format::{Deriv, Latex, Markdown, Notebook, Rst, Typst};
use crate::document::{Format, Source, stored_form};
use crate::notation::walk;
use crate::span::Span;

#[rustfmt::skip]
const FRAGMENTS: &[&str] = &[
    "$", "$$", "$a ", "\\", "\\\\", "\\[", "\\]", "\\(", "\\\\(", "\\\\)", "{", "}", "[", "]", "(", "%", "#1", "^", "&",
    "&lt;", "\n", "\n\n", "\r", " ", "\t", "\u{a0}", "é", "語", "a", "1", "=", "`", "```", "```math\n", "> ", "- ", "# ",
    "---\n", "!!! ", ":::", "<!--", "-->", "<pre>", "deriv: skip", "deriv: let ", "{{<", "{{< katex >}}", "](http",
    "\\begin{align}", "\\end{align}", "\\begin{", "\\begin{comment}", "\\section{", "\\text{", "\\intertext{",
    "\\def\\a", "\\def\\a#1{#1\\a}", "\\newcommand{\\a}[1][", "\\let", "\\a", "\\dv", "\\qty(", "\\abs{", "\\verb",
    "\\iffalse", "\\input ", "\\tikz", "\\else", "\\fi", "\\ifa", "\\newif\\ifa", "\\endinput", "\\iftoggle{", "\\def\\csname",
    "\\begin{proof}", "\\end{proof}", "%%", "a <!--", "<script>", "<div hidden>", "::: hidden\n", "macros:{", "\\a{",
];

#[rustfmt::skip]
const RST_FRAGMENTS: &[&str] = &[
    ".. math::", ".. math:: a\n", ".. ", "..\n", "::", "::\n\n", "\n", "\n\n", "\r\n", "   ", "\t", "\u{a0}", "é", "a", "=", "====\n", "- ",
    "#. ", ":math:`", "`", "``", ":", "a:", ":eq:`", ":label: a\n", ":nowrap:\n", "$", "$$", "\\begin{align}", "{", "%", "+--+\n",
    ">>>", ".. deriv: skip", ".. deriv: let ", ".. note::", ".. exercise::\n", ".. code:: deriv\n", ".. [1] ", ".. role:: a(math)\n",
];

#[rustfmt::skip]
const TYPST_FRAGMENTS: &[&str] = &[
    "$", "$ ", "#", "(", ")", "[", "]", "{", "}", ",", ";", ":", "..", ".", "\"", "\\", "\n", "\n\n", "\r\n", " ", "é", "語", "a", "1", "=",
    "/a", "^a", "_", "'", "!", "+a", "= ", "- ", "<a>", "@a", "//", "/*", "*/", "```", "```deriv\n", "// deriv: let ", "// deriv: skip\n",
    "#let ff(x) = ", "#let ff = ", "#let ff = (ff,)\n", "#let ff(x) = $ff(x) ff(x)$\n", "#let ff = $ff ff$\n", "#let ff = ff.with(ff)\n",
    "ff", "#ff", "ff(", "#x", "x => ", "pdv(", "dd(", "mat(", "tensor(", "#import \"a\": *\n", "#if true ", "#for a in a ", "#box[",
];

#[test]
fn runs_of_one_fragment_are_read_or_refused() {
    let read_all = || {
        for (format, fragments) in [(Rst, RST_FRAGMENTS), (Typst, TYPST_FRAGMENTS)] {
            for (start, fragment) in itertools::iproduct!(["", "$a", "#a"], fragments) {
                let run = fragment.repeat((1 << 15) / fragment.len());
                let document = read(&format!("$b$\n\n{start}{run}"), format);
                let first = document
                    .formulas()
                    .next()
                    .map(|formula| formula.text.text());
                assert!(
                    first.is_some_and(|text| text.starts_with('b')) || !document.errors.is_empty(),
                    "{start}{fragment}"
                );
            }
        }
    };
    let thread = std::thread::Builder::new().stack_size(crate::Checker::STACK_SIZE);
    thread.spawn(read_all).unwrap().join().unwrap();
}

#[track_caller]
fn assert_maps_into(text: &str, format: Format) {
    let document = read(text, format);
    for formula in document.formulas() {
        for (at, character) in formula.text.text().char_indices() {
            let origin = formula
                .text
                .origin(Span::new(at, at + character.len_utf8()));
            assert!(text.get(origin.range()).is_some());
        }
        walk(&document.notation.parse(formula.text.text()), &mut |row| {
            assert!(
                row.iter()
                    .all(|node| formula.text.text().get(node.span.range()).is_some())
            );
        });
    }
}

#[test]
fn a_formula_past_a_limit_is_refused_alone() {
    let too_deep = "refused: macros nest more than 64 deep here; one may be calling itself";
    let too_large = "refused: the macros of this formula expand to more than 256 kB";
    check(Latex, r"\def\a{\a} $\a$ $b$", &[too_deep, "b"]);
    check(Latex, r"\def\a#1{\a{#1#1}} $\a x$ $b$", &[too_large, "b"]);
    check(Latex, r"\def\a#1{#1#1} $\a\a$ $b$", &[too_large, "b"]);
    check(
        Latex,
        &format!("${}$ $b$", "a+".repeat(40_000)),
        &["refused: this formula is longer than 64 kB", "b"],
    );
}

#[test]
fn expansion_is_bounded_over_the_whole_file() {
    let summary = read(
        &format!(r"\def\a#1{{\a{{#1#1}}}} {} $b$", r"$\a x$ ".repeat(10_000)),
        Latex,
    )
    .summary();
    assert_eq!(
        summary[9_999..],
        [
            "refused: the macros of this file expand to too much text in all",
            "b"
        ]
    );
}

#[test]
fn a_file_past_the_limit_is_an_error() {
    assert_eq!(
        read(&" ".repeat(Source::MOST_BYTES + 1), Markdown).errors[0].message,
        "this file is larger than 16 MB"
    );
}

/// Quadratic work on any of these would keep the test from ending.
#[test]
fn a_flood_of_one_fragment_is_read_or_refused() {
    for (fragment, format) in FRAGMENTS
        .iter()
        .flat_map(|fragment| [(fragment, Latex), (fragment, Markdown)])
    {
        let document = read(
            &format!("$first$\n\n{}", fragment.repeat((1 << 20) / fragment.len())),
            format,
        );
        assert_eq!(
            document
                .formulas()
                .next()
                .map(|formula| formula.text.text()),
            Some("first"),
            "{fragment:?}"
        );
    }
    for fragment in FRAGMENTS {
        read(&fragment.repeat((1 << 18) / fragment.len()), Deriv);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_formula_maps_into_its_file(fragments in prop::collection::vec(prop::sample::select(FRAGMENTS), 0..40)) {
        let text = fragments.concat();
        let notebook = format!(r#"{{"cells": [{{"cell_type": "markdown", "source": "{}"}}]}}"#, stored_form(&text, Notebook));
        let display = format!("\\[ {text} \\]");
        for (text, format) in [(&text, Latex), (&text, Markdown), (&display, Latex), (&display, Markdown), (&notebook, Notebook)] {
            assert_maps_into(text, format);
        }
    }

    #[test]
    fn every_formula_of_rst_maps_into_its_file(fragments in prop::collection::vec(prop::sample::select(RST_FRAGMENTS), 0..40)) {
        assert_maps_into(&fragments.concat(), Rst);
    }

    #[test]
    fn every_formula_of_typst_maps_into_its_file(fragments in prop::collection::vec(prop::sample::select(TYPST_FRAGMENTS), 0..40)) {
        let text = fragments.concat();
        assert_maps_into(&text, Typst);
        assert_maps_into(&format!("#let ff(x) = $#x + #x$; $ {text} $"), Typst);
    }
}

#[test]
fn hidden_elements_that_share_one_end_are_refused() {
    let text = "a <div hidden>".repeat(100_000) + "</div>";
    assert_eq!(read(&text, Markdown).errors.len(), 1);
}
