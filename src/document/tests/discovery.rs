//! Macros that a note does not load itself.

use super::Fixture;

/// Reads the first file.
#[track_caller]
pub fn check(files: &[(&str, &str)], expected: &[&str]) {
    for line_end in ["\n", "\r\n", "\r"] {
        let stored = |(name, text): &(&str, &str)| {
            (
                name.to_string(),
                format!("\u{feff}{}", text.replace('\n', line_end)),
            )
        };
        let document = Fixture::new(&files.iter().map(stored).collect::<Vec<_>>()).read(files[0].0);
        assert_eq!(document.summary(), expected, "in {files:?}");
        assert_eq!(document.errors, []);
    }
}

#[test]
fn a_chapter_is_found_however_its_root_names_it() {
    for inclusion in [
        r"\def\where{old} \def\where{parts} \input{\where/one}",
        r"\def\where{parts/} \input{\where one}",
        r"\def\file{parts/one} \input\file",
        "\\newcommand{\\week}[2]{\\chapter{#1}\\input{parts/#2}}\n\\week{First}{one}",
        "\\def\\load#1{\\IfFileExists{#1}{\\include{#1}}{}} \\def\\week#1{\\load{parts/#1}}\n  \\week{one}",
        r"\subimport*{parts/}{one}",
    ] {
        let root = format!(
            r"\documentclass{{book}} \def\a{{1}} \begin{{document}} \def\a{{2}} {inclusion} \def\a{{3}}"
        );
        check(&[("parts/one.tex", r"$\a$"), ("main.tex", &root)], &["2"]);
    }
}

#[test]
fn a_root_may_lie_anywhere_and_take_its_class_from_another_file() {
    check(
        &[
            ("text/one.tex", r"$\a \vec b$"),
            (
                "print/main.tex",
                r"\input{head} \begin{document} \input{../text/one}",
            ),
            ("print/head.tex", r"\documentclass{own} \def\vec{\bar}"),
            ("print/own.cls", r"\LoadClass[11pt]{base}"),
            ("print/base.cls", r"\def\a{1}"),
        ],
        &[r"1 \bar b"],
    );
}

#[test]
fn a_name_is_looked_up_where_tex_is_run() {
    check(
        &[
            ("parts/one.tex", r"\input{names} $\a$"),
            ("parts/names.tex", r"\def\a{1}"),
            ("names.tex", r"\def\a{2}"),
            ("main.tex", r"\documentclass{book} \input{parts/one}"),
        ],
        &["2"],
    );
}

#[test]
fn a_subfile_has_the_preamble_that_it_names() {
    check(
        &[
            (
                "a/one.tex",
                r"\documentclass[../b/main]{subfiles} \begin{document} $\a$",
            ),
            (
                "b/main.tex",
                r"\documentclass{book} \def\a{1} \begin{document} \def\a{2}",
            ),
        ],
        &["1"],
    );
}

#[test]
fn a_chapter_that_is_left_out_has_what_the_nearest_preambles_share() {
    check(
        &[
            ("parts/one.tex", r"$\a \b \abs{c} \vec d \late$"),
            (
                "main.tex",
                r"\documentclass{book} \def\a{1} \def\b{2} \def\abs#1{#1} \def\vec{\bar} \begin{document}",
            ),
            (
                "talk.tex",
                r"\documentclass{beamer} \def\a{ 1 } \def\b{3} \def\abs#1{-#1} \begin{document}",
            ),
            ("parts/two.tex", r"\def\late{4} \[ x \]"),
        ],
        &[r"1 \b \abs{c} \vec d \late"],
    );
}

#[test]
fn roots_and_styles_that_disagree_leave_a_command_unknown() {
    check(
        &[
            ("one.tex", r"$\a \b \c$"),
            (
                "book.tex",
                r"\documentclass{book} \def\a{1} \def\b{2} \input{one}",
            ),
            (
                "talk.tex",
                r"\documentclass{beamer} \def\a{1} \def\b{3} \input{one}",
            ),
            ("new.sty", r"\def\c{4}"),
            ("old.sty", r"\def\c{5}"),
        ],
        &[r"1 \b \c"],
    );
}

#[test]
fn a_document_takes_only_the_files_that_it_misses_from_elsewhere() {
    check(
        &[
            (
                "a/paper.tex",
                r"\documentclass{article} \usepackage{own} \input{/home/me/signs} $\one \two \three \alpha$",
            ),
            (
                "texmf/own.sty",
                r"\def\one{\inner} \def\inner{1} \def\alpha{0}",
            ),
            ("shared/signs.tex", r"\def\two{+2}"),
            ("shared/other.sty", r"\def\three{3}"),
        ],
        &[r"1 +2 \three \alpha"],
    );
}

#[test]
fn a_guess_comes_from_the_nearest_macro_files_and_replaces_no_meaning() {
    check(
        &[
            (
                "algebra/notes/one.md",
                r"$\near \torn \local \alpha \frac12 \mathbf x$",
            ),
            (
                "algebra/tex/a.tex",
                r"\def\near{1} \def\torn{2} \def\alpha{0} \def\mathbf{0}",
            ),
            ("algebra/signs.md", r"$\def\torn{3}$"),
            ("algebra/notes/two.md", r"$\def\local{4} \local = 4$"),
            ("physics/a.tex", r"\def\near{5}"),
        ],
        &[r"1 \torn \local \alpha \frac12 \mathbf x"],
    );
}

#[test]
fn the_project_is_searched_only_for_an_unknown_command() {
    let fixture = Fixture::new(&[
        (
            "known.md",
            r"$\left( \frac{\alpha}{\sqrt 2} \right) \text{a} \begin{pmatrix} \sum \hat b \end{pmatrix}$",
        ),
        ("unknown.md", r"$\mystery \enigma$"),
    ]);
    fixture.read("known.md");
    assert!(fixture.disk.walks.lock().unwrap().is_empty());
    fixture.read("unknown.md");
    assert_eq!(fixture.disk.walks.lock().unwrap().len(), 1);
}

#[test]
fn a_switch_reaches_across_files() {
    let chapter = ("one.tex", r"\ifkey $\a$ \else $b$ \fi");
    let root = |rest: &str| {
        format!(
            r"\documentclass{{book}} \newif\ifkey \ifkey \def\a{{1}} \else \def\a{{2}} \fi {rest}"
        )
    };
    check(&[chapter, ("main.tex", &root(r"\input{one}"))], &["b"]);
    check(
        &[
            chapter,
            ("main.tex", &root(r"\input{set} \input{one}")),
            ("set.tex", r"\keytrue"),
        ],
        &["2"],
    );
    check(
        &[
            chapter,
            ("main.tex", &root(r"\input{one} \keytrue \input{one}")),
        ],
        &["2", "b"],
    );
    check(
        &[
            chapter,
            ("main.tex", &root(r"\input{one}")),
            ("key.tex", &root(r"\keytrue \input{one}")),
        ],
        &["2", "b"],
    );
}

#[test]
fn deriv_text_takes_its_own_macros_and_those_of_its_settings() {
    check(
        &[
            (
                "a.deriv",
                "\\newcommand{\\sq}[1]{% why\n  {#1}^2\n}\n# On \\sq x\n\\sq{a\n + b} = \\one \\far % \\sq\nc",
            ),
            ("deriv.toml", "macros = ['m.tex']"),
            ("m.tex", r"\def\one{1}"),
            ("other/m.tex", r"\def\far{2}"),
        ],
        &[r"block: # On \sq x {a + b}^2 = 1 \far % \sq c"],
    );
    check(
        &[("a.md", "$\\def\\a{1}$\n```deriv\n\\a = 1\n```")],
        &["block: 1 = 1"],
    );
    let fixture = Fixture::new(&[(
        "a.deriv",
        "\\renewcommand{\\log}{\\ln}\n\\def\\a{\\a}\n\\a = 1\nb = 2",
    )]);
    let document = fixture.read("a.deriv");
    assert_eq!(
        (document.errors.len(), document.summary()),
        (2, vec!["block: b = 2".to_owned()])
    );
}
