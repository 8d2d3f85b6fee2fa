//! Macros in front matter, and in the settings and templates of a site.

use super::discovery::check;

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
fn a_macro_of_mathjax_2_may_name_its_method_first() {
    let script = r#"<script> Macros: {v: ["Macro", "\\vec{#1}", 1], z: ["Macro", "0"]} </script>"#;
    check(
        &[("note.md", &format!(r"{script} $\v x + \z$"))],
        &[r"\vec{x} + 0"],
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
