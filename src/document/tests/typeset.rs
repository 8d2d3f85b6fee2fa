//! What is shown is read, and what is hidden is not.

use super::{Fixture, read};
use crate::document::Format::{self, Latex, Markdown, Notebook};

#[track_caller]
fn check(format: Format, text: &str, expected: &[&str]) {
    for line_end in ["\n", "\r\n", "\r"] {
        super::check(format, &text.replace('\n', line_end), expected);
    }
}

#[test]
fn a_branch_that_is_sure_to_be_left_out_is_hidden() {
    for text in [
        r"\iftrue $a$ \else $b$ \fi",
        r"\ifnum 1 > 2 $b$ \else $a$ \fi",
        r"\newif\ifold \oldtrue \ifold{$a$}\else $b$ \fi \unless\ifold $b$ \fi",
        r"\let\ifold=\iffalse \ifold $b$ \ifnum\n=1 \else $b$ \fi \fi $a$",
        r"\iffalse \ifdefstring\a{b}{}{} \ifnumless{1}{2}{}{} \newif\ifnew $b$ \fi $a$",
        r"\iffalse $\ifft b$ \fi $a$",
        r"\newtoggle{t} \iftoggle{t}{$b$}{\toggletrue{u}} \newbool{v} \booltrue{v} \ifbool{v}{$a$}{$b$}",
        r"\newboolean{v} \setboolean{v}{false} \ifthenelse{\boolean{v}}{$b$}{$a$}",
        r"\excludecomment{key} \NewEnviron{off}{} \begin{key} $b$ \end{key} \begin{off} $b$ \end{off} $a$",
        "% $b$\n\\relax\\endinput $a$\n$b$",
        "$a$ \\bye $b$",
        r"\newif\ifold $\ifold b \else a \fi$",
    ] {
        check(Latex, text, &["a"]);
    }
}

#[test]
fn a_branch_that_may_be_typeset_is_read() {
    for setting in [
        r"\ifdefined\key \oldtrue \else \oldfalse \fi",
        r"\oldtrue {\oldfalse}",
        r"\oldtrue \begin{quote} \oldfalse \end{quote}",
        r"\newcommand{\reveal}{\oldtrue} \oldfalse \reveal",
        r"\DeclareOption{old}{\oldtrue}",
        "\\ifx\\ifold\\undefined\n\\endinput\n\\fi \\ifpdf\\oldtrue\\fi",
    ] {
        check(
            Latex,
            &format!(r"\newif\ifold {setting} \ifold $a$ \else $b$ \fi"),
            &["a", "b"],
        );
    }
    check(Latex, r"\iffalse $a$", &["a"]);
    check(
        Latex,
        r"\excludecomment{key} \includecomment{key} \begin{key} $a$ \end{key}",
        &["a"],
    );
}

#[test]
fn any_wrapper_of_a_display_is_seen_through() {
    for text in [
        r"\def\on{$$} \def\off{$$} \on a \off",
        r"\def\on{$$} \on a $$",
        r"\def\off{\]} \[ a \off",
        r"\let\on\[ \let\off\] \on a \off",
        r"\def\show#1{$$#1$$} \show{a}",
        r"\def\on#1\off{\[#1\]} \on a \off",
        r"\def\inner#1{\[#1\]} \def\outer#1{\small\inner{#1}} \outer{a}",
        r"\newenvironment{eq}{$$}{$$} \newenvironment{boxed}{\begin{eq}}{\end{eq}} \begin{boxed} a \end{boxed}",
        r"\NewDocumentEnvironment{eq}{o}{\[}{\]} \begin{eq}[name] a \end{eq}",
        r"\NewDocumentEnvironment{eq}{+b}{\[#1\]}{} \begin{eq} a \end{eq}",
        r"\NewEnviron{eq}{\[\BODY\]} \begin{eq} a \end{eq}",
        r"\NewDocumentCommand\eq{s m}{\[#2\]} \eq*{a}",
    ] {
        check(Latex, &format!("{text} $b$"), &["[a]", "b"]);
    }
}

#[test]
fn a_macro_may_test_its_arguments_and_its_mode() {
    for (definition, formula, expected) in [
        (
            r"\NewDocumentCommand\f{s o m}{\IfBooleanT{#1}{-}#3\IfNoValueF{#2}{^#2}}",
            r"\f*[2]{a} + \f b",
            "-a^2 + b",
        ),
        (
            r"\NewDocumentCommand\f{d() g}{\IfValueTF{#1}{#1}{#2}}",
            r"\f(a) + \f{b}",
            "a+ b",
        ),
        (
            r"\newcommand\f[1][]{\ifthenelse{\equal{#1}{}}{0}{#1}}",
            r"\f[a] + \f",
            "a + 0",
        ),
        (r"\def\f{\@ifstar{a}{b}}", r"\f* + \f", "a + b"),
        (r"\def\f{\ifmmode a\else$b$\fi}", r"\f", "a"),
        (
            r"\DeclarePairedDelimiterX\f[2]{(}{)}{#1-#2}",
            r"\f*{a}{b}",
            r"\left( a-b \right)",
        ),
        (
            r"\DeclarePairedDelimiterXPP\f[1]{g}[]{^2}{#1}",
            r"\f[\big]{a}",
            r"g \left[ a \right] ^2",
        ),
        (r"\expandafter\def\csname f\endcsname{a}", r"\f", "a"),
    ] {
        let read = read(&format!("{definition} ${formula}$"), Latex)
            .summary()
            .concat();
        assert_eq!(
            read.replace(' ', ""),
            expected.replace(' ', ""),
            "{definition}"
        );
    }
}

#[test]
fn the_comments_of_every_dialect_are_hidden() {
    for text in [
        "So %% $b$\n$b$ %% $a$",
        "%% first\n\n$$b$$\nlast %%\n$a$",
        "So %%\n\n$$b$$\n\n%%\n$a$",
        "So\n% $$b$$\n$a$",
        "[//]: # ($b$)\n$a$",
        "::: {.content-hidden}\n::: note\n$b$\n:::\n$b$\n:::\n$a$",
        "<p hidden>$b$</p> $a$",
    ] {
        check(Markdown, text, &["a"]);
    }
    let pandoc = Fixture::new(&[("page.qmd", "So <!-- $b$\n\n$b$ --> $a$")]);
    assert_eq!(pandoc.read("page.qmd").summary(), ["a"]);
}

#[test]
fn what_only_looks_like_a_comment_or_code_is_read() {
    for text in [
        "Type <!-- to begin.\n\n$a$\n\nThen --> ends it.",
        "The <code> tag.\n\n$a$\n\nIts end is </code>.",
        "The remainder is x %% y.\n\n$a$\n\nOr z %% 2 here.",
        "About 50\n% of $a$",
        "````{grid} 2\n```{grid-item-card} Title\n$a$\n```\n````",
        "```{solution-start} one\n$a$\n```",
        "```ad-note\n$a$\n```",
        "(@good) First.\n\n    $a$",
        "::: {.content-hidden when-format=\"pdf\"}\n$a$\n:::",
        "<script type=\"math/tex\">a</script>",
    ] {
        check(Markdown, text, &["a"]);
    }
}

#[test]
fn a_blank_line_separates_the_equations_of_a_directive() {
    check(
        Markdown,
        "```{math}\na\n\n\\begin{split} b\n\nc \\end{split}\n```\n```math\nd\n\ne\n```",
        &[r"[a \\ \begin{split} b c \end{split}]", "[d e]"],
    );
    check(
        Markdown,
        "```{eval-rst}\n.. math::\n   :label: one\n\n   a\n\n   b\n\nSo :math:`c`.\n```",
        &[r"[a \\ b \label{one}]", "c"],
    );
}

#[test]
fn a_notebook_typesets_more_than_its_markdown() {
    let notebook = r#"{"cells": [{"cell_type": "raw", "source": "\\def\\a{1} $b$"},
        {"cell_type": "code", "source": ["%%latex\n", "$\\a$"]},
        {"cell_type": "code", "source": "'%%latex $b$'"},
        {"cell_type": "markdown", "source": "% $b$\r$c$"}]}"#;
    check(Notebook, notebook, &["1", "c"]);
}

#[test]
fn a_second_response_of_one_kind_starts_a_derivation() {
    let sizes = |text: &str, format| -> Vec<usize> {
        read(text, format)
            .sections
            .iter()
            .map(|section| section.items.len())
            .collect()
    };
    let block = |name: &str, inside: &str| format!(r"\begin{{{name}}} {inside} \end{{{name}}} ");
    let (proof, solution) = (block("proof", "$a$"), block("solution", "$a$"));
    assert_eq!(
        sizes(&format!("$a$ {proof} $b$ $b$ {proof}{proof}"), Latex),
        [2, 3, 1]
    );
    assert_eq!(
        sizes(
            &[
                block("hint", "$a$").repeat(2),
                block("answer", "$a$"),
                solution.clone()
            ]
            .concat(),
            Latex
        ),
        [4]
    );
    assert_eq!(sizes(&block("proof", &proof.repeat(2)), Latex), [2]);
    assert_eq!(sizes(&block("exercise", &solution.repeat(2)), Latex), [2]);
    assert_eq!(
        sizes(
            &format!("$a$ {}", (block("subproblem", "") + &solution).repeat(2)),
            Latex
        ),
        [3]
    );
    assert_eq!(
        sizes(&"$a$\n::: proof\n$b$\n:::\n".repeat(2), Markdown),
        [2, 2]
    );
    assert_eq!(sizes(&"## Solution\n$a$\n".repeat(2), Markdown), [1, 1]);

    let document = read(
        &format!("{} Next, $b$ {proof}", block("proof", "$a$ as claimed.")),
        Latex,
    );
    assert!(document.sections[0].closing.contains("as claimed"));
    assert_eq!(document.formulas().nth(1).unwrap().lead.trim(), "Next, $");
}
