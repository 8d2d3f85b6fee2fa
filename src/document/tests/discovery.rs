//! Macros that a note does not load itself.

use super::Fixture;

/// Reads the first file.
#[track_caller]
fn check(files: &[(&str, &str)], expected: &[&str]) {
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

/// `\vec` has a meaning already, so no guess could stand in for the site's settings.
#[test]
fn each_generator_supplies_its_macros() {
    let script = r#"window.MathJax = { tex: { macros: { vec: ["\\bar{#1}", 1] } } };"#;
    let page = &format!("<p>It's here.</p>\n<script>\n{script}\n</script>");
    let tex = r"\renewcommand{\vec}[1]{\bar{#1}}";
    let sites: &[&[(&str, &str)]] = &[
        &[
            (
                "_quarto.yml",
                "format:\n  html:\n    include-in-header:\n      - file: head.txt\n  pdf:\n    include-in-header: print.tex",
            ),
            ("head.txt", page),
            ("print.tex", r"\def\vec{\symbf}"),
        ],
        &[
            ("_quarto.yml", "metadata-files: [more.yml]"),
            (
                "more.yml",
                &format!("include-before-body:\n  text: |\n    {tex}"),
            ),
        ],
        &[
            (
                "_output.yml",
                "pdf_book:\n  includes:\n    in_header: tex/head.tex",
            ),
            ("tex/head.tex", tex),
        ],
        &[
            ("_bookdown.yml", ""),
            ("index.Rmd", &format!("{tex} $a = b$")),
        ],
        &[(
            "myst.yml",
            "project:\n  math:\n    '\\vec':\n      macro: '\\bar{#1}'",
        )],
        &[(
            "conf.py",
            "# it's\nmathjax3_config = {'tex': {'macros': {\n  'vec': (r'\\bar{#1}', 1), # why\n}}}",
        )],
        &[("conf.py", &format!("katex_macros = r'''\n{tex}\n'''"))],
        &[("conf.py", ""), ("_static/setup.js", script)],
        &[(
            "_config.yml",
            "sphinx:\n  config:\n    mathjax_config:\n      TeX:\n        Macros:\n          vec: ['\\bar{#1}', 1]",
        )],
        &[
            ("_config.yml", ""),
            ("_includes/head/math.html", page),
            ("assets/js/katex/katex.js", "macros = {'\\\\vec': 'x'}"),
        ],
        &[
            (
                "mkdocs.yml",
                "a: !!python/name:b.c\nextra_javascript: [js/m.js, 'https://example.org/m.js']",
            ),
            ("docs/js/m.js", script),
        ],
        &[("hugo.toml", "[params.katex.macros]\n'\\vec' = '\\bar{#1}'")],
        &[
            ("config/_default/hugo.toml", ""),
            ("layouts/partials/math.html", page),
            (
                "themes/a/layouts/math.html",
                "<script>macros = {vec: 'x'}</script>",
            ),
        ],
        &[(".obsidian/app.json", "{}"), ("preamble.sty", tex)],
        &[(
            ".vscode/settings.json",
            "{ // why\n\"markdown.math.macros\": {\"\\\\vec\": \"\\\\bar{#1}\"}}",
        )],
    ];
    for site in sites {
        check(
            &[&[("docs/a/note.md", r"$\vec x$")], *site].concat(),
            &[r"\bar{x}"],
        );
    }
}

#[test]
fn a_page_may_hold_or_name_its_macros() {
    for head in [
        "---\nheader-includes:\n  - \\usepackage{tex/own}\n---",
        "---\nheader-includes: |\n  ```{=latex}\n  \\def\\vec{\\bar}\n  ```\n---",
        "---\nmath:\n  '\\vec': '\\bar'\n---",
        "\\input{tex/own.sty}",
        "::: {.hidden}\n$$\n{{< include /tex/own.sty >}}\n$$\n$a = b$\n:::",
        "{% include outer.html %}",
        "```{include} ../_includes/outer.html\n```",
        "```{r child = 'tex/own.sty'}\n```",
        "--8<-- \"tex/own.sty\"",
        "<div style=\"display: none\">\n\\(\\def\\vec{\\bar} a = b\\)\n</div>",
        "<script>MathJax = {tex: {macros: {vec: String.raw`\\bar`}}}</script>",
    ] {
        check(
            &[
                ("a/note.md", &format!("{head}\n\n$\\vec x$")),
                ("tex/own.sty", r"\def\vec{\bar}"),
                ("_includes/outer.html", "{% include inner.html %}"),
                (
                    "_includes/inner.html",
                    "<div>\n\n      $$\\def\\vec{\\bar}$$</div>",
                ),
            ],
            &[r"\bar x"],
        );
    }
}

#[test]
fn only_the_literal_macros_of_a_script_are_taken() {
    let script = r##"<script> /* macros: {ghost: "0"} */ s.replace(/'/, "");
        macros: { power: ["#2^{#1}", 2, "n"], joined: "a" + b, called: f("c", {d: 1}), slip: "\theta",
        // gone: "0",
        cut: ["#1", 1, [null, "."]], last: '9', } </script>"##;
    check(
        &[(
            "note.md",
            &format!(r"{script} $\ghost \power x \joined \called \slip \gone \cut \last$"),
        )],
        &[r"\ghost x^{n} \joined \called \slip \gone \cut 9"],
    );
}

#[test]
fn settings_that_are_malformed_or_endless_supply_nothing() {
    let copies = (1..40).map(|level| format!("a{level}: &a{level} [*a{0}, *a{0}]\n", level - 1));
    for settings in [
        "macros: {a: [".to_owned(),
        "- ".repeat(100_000),
        format!("a0: &a0 x\n{}", copies.collect::<String>()),
        "metadata-files: [_quarto.yml, ../other.yml]".to_owned(),
    ] {
        check(
            &[("note.md", r"$\a$"), ("_quarto.yml", &settings)],
            &[r"\a"],
        );
    }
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
