//! A commit answers for the notes whose macros or settings it changes.

use crate::sandbox::Sandbox;
use crate::{MACRO_NOTE, MACROS, RIGHT, WRONG, WRONG_MACROS};

const PAGE: &str = "$$5 + 5 = \\twice{5}$$\n";

#[test]
fn a_change_to_macros_that_breaks_a_note_is_refused_wherever_they_are() {
    let book = format!(
        "\\documentclass{{book}}\n{MACROS}\\begin{{document}}\n\\input{{a}}\n\\end{{document}}\n"
    );
    let template = r#"<script>MathJax = {tex: {macros: {twice: "2 \\cdot #1"}}}</script>"#;
    for (note, (file, macros), settings) in [
        (
            ("a.tex", MACRO_NOTE),
            ("macros.tex", MACROS),
            ("deriv.toml", ""),
        ),
        (("a.tex", PAGE), ("book.tex", &book), ("deriv.toml", "")),
        (("a.tex", PAGE), ("style.sty", MACROS), ("deriv.toml", "")),
        (
            ("a.md", PAGE),
            ("tex/found.tex", MACROS),
            ("deriv.toml", ""),
        ),
        (
            ("a.md", PAGE),
            ("_includes/math.html", template),
            ("_config.yml", ""),
        ),
        (
            ("a.deriv", "x + x = \\twice{x}\n"),
            ("m.def", MACROS),
            ("deriv.toml", "macros = [\"m.def\"]"),
        ),
    ] {
        let sandbox = Sandbox::with_history(&[note, (file, macros), settings]);
        sandbox.write(file, macros.replace('2', "3"));
        sandbox
            .commit_all()
            .exits(1)
            .says(note.0)
            .says("the commit changes a macro");
    }
}

#[test]
fn typst_imports_and_the_settings_of_sphinx_count_too() {
    let typst = "#import \"m.typ\": *\n$ 5 + 5 = twice(5) $\n";
    let rst = ".. math::\n\n   5 + 5 = \\twice{5}\n";
    let sphinx = r#"mathjax3_config = {"tex": {"macros": {"twice": ["2 \\cdot #1", 1]}}}"#;
    for (note, (file, macros)) in [
        (("a.typ", typst), ("m.typ", "#let twice(x) = $2 dot #x$\n")),
        (("a.rst", rst), ("conf.py", sphinx)),
    ] {
        let sandbox = Sandbox::with_history(&[note, (file, macros)]);
        sandbox.write(file, macros.replace('2', "3"));
        sandbox.commit_all().exits(1).says(note.0);
    }
}

#[test]
fn an_empty_file_counts_if_it_makes_a_site() {
    let template = r#"<script>MathJax = {tex: {macros: {twice: "3 \\cdot #1"}}}</script>"#;
    let sandbox = Sandbox::with_history(&[
        ("a.md", PAGE),
        ("m.tex", MACROS),
        ("_includes/math.html", template),
    ]);
    sandbox.write("_config.yml", "");
    sandbox.commit_all().exits(1).says("a.md:1");
}

#[test]
fn a_change_to_the_statements_of_deriv_toml_counts() {
    let settings = "statements = [\"assume x > 0\"]\n";
    let sandbox =
        Sandbox::with_history(&[("a.deriv", "\\sqrt{x^2} = x\n"), ("deriv.toml", settings)]);
    sandbox.git(&["rm", "deriv.toml"]);
    sandbox.commit().exits(1).says("broken step");
}

#[test]
fn a_step_that_held_is_broken_even_if_a_macro_changes_both_of_its_sides() {
    let note = "Let $s = a + b$. We have $s^2 - \\B^2 = a^2 + 2a \\B$.\n";
    let sandbox = Sandbox::with_history(&[("a.md", note), ("m.tex", "\\def\\B{b}\n")]);
    sandbox.write("m.tex", "\\def\\B{(b + 1)}\n");
    sandbox.deriv(&["check"]).exits(0);
    sandbox.commit_all().exits(1).says("broken step");
}

#[test]
fn only_the_notes_that_use_the_macro_are_checked_and_their_old_slips_are_forgiven() {
    let slip = MACRO_NOTE.replace("5 + 5", "5 + 6");
    let other = format!("\\input{{macros}}\n\\[ {RIGHT} \\]\n");
    let sandbox = Sandbox::with_history(&[
        ("macros.tex", MACROS),
        ("a.tex", &slip),
        ("b.tex", &other),
        ("c.deriv", WRONG),
    ]);
    sandbox.stage("macros.tex", &MACROS.replace("\\cdot", "\\times"));
    let outcome = sandbox.deriv(&["check", "--staged", "--format", "json"]);
    assert_eq!(outcome.exits(0).paths(), ["a.tex", "macros.tex"]);
    sandbox.commit().exits(0).says("1 step that failed before");
}

#[test]
fn a_hook_manager_names_the_changed_files_and_the_others_are_found() {
    let sandbox =
        Sandbox::with_history(&[("a.tex", PAGE), ("style.sty", MACROS), ("old.deriv", WRONG)]);
    sandbox
        .deriv(&["check", "--changed"])
        .exits(0)
        .says("no notes to check");
    sandbox.deriv(&["check", "--changed", "old.deriv"]).exits(1);
    sandbox
        .deriv(&["check", "--changed", "--since", "HEAD", "old.deriv"])
        .exits(0);
    sandbox.stage("style.sty", WRONG_MACROS);
    for paths in [&["style.sty"][..], &["style.sty", "a.tex"]] {
        let outcome = sandbox.deriv(&[&["check", "--changed", "--format", "json"], paths].concat());
        assert_eq!(outcome.exits(1).paths(), ["a.tex"]);
    }
}
