use super::origin;
use crate::document::Format::{Latex, Markdown};

#[track_caller]
fn check(definitions: &str, formula: &str, expected: &str) {
    super::check(Latex, &format!("{definitions} ${formula}$"), &[expected]);
}

#[test]
fn every_form_of_definition_is_read() {
    check(
        r"\newcommand*\p[2][n]{#2^{#1}}",
        r"\p{a} + \p[3]b",
        "a^{n} + b^{3}",
    );
    check(
        r"\newcommand{\a}{1} \providecommand{\a}{2} \providecommand{\b}{3}",
        r"\a + \b",
        "1 + 3",
    );
    check("\\def\\a{1} \\renewcommand{\\a}{% two\n 2}", r"\a", "2");
    check(
        r"\gdef\pair(#1,#2){#1 - #2}",
        r"\pair(a,{b,c})",
        "a - {b,c}",
    );
    check(
        r"\def\a{1} \edef\a{\a+1} \let\b=\a \def\a{3}",
        r"\b - \a",
        "1+1 - 3",
    );
    check(
        r"\DeclareMathOperator*{\diag}{diag}",
        r"\diag A",
        r"\operatorname{diag} A",
    );
    check(
        r"\DeclarePairedDelimiter\up\lceil\rceil",
        r"\up*{a}\up[\big]{b}",
        r"\left\lceil a \right\rceil\left\lceil b \right\rceil",
    );
    check(r"\NewDocumentCommand{\p}{O{2} m}{#2^#1}", r"\p{a}", "a^2");
    check(
        r"\newcommand{\R}{\ensuremath{\mathbb{R}}\xspace}",
        r"\R",
        r"\mathbb{R}",
    );
    check(
        r"\newenvironment{m}{\begin{pmatrix}}{\end{pmatrix}}",
        r"\begin{m}a\end{m}",
        r"\begin{pmatrix}a\end{pmatrix}",
    );
}

#[test]
fn definitions_in_markdown_apply_from_there_on() {
    let text =
        "$\\a$\n\n$$\n\\newcommand{\\a}{x}\n$$\n\n\\def\\b{y}\n\n$\\gdef\\c{z} \\a + \\b + \\c$";
    super::check(Markdown, text, &[r"\a", "x + y + z"]);
}

#[test]
fn tokens_stay_apart() {
    check(
        r"\def\s#1{\alpha#1}",
        r"\s{x} + \s\beta",
        r"\alpha x + \alpha\beta",
    );
    check(
        r"\def\j#1#2{#1#2} \def\x{x}",
        r"\j{\pi}{r} + \pi\x",
        r"\pi r + \pi x",
    );
}

#[test]
fn a_bare_argument_stays_one_argument_but_a_script_takes_one_character() {
    check(
        r"\def\m{n+1}",
        r"x^\m + \frac\m\m + \frac{1}\m + \m",
        r"x^n+1 + \frac{n+1}{n+1} + \frac{1}{n+1} + n+1",
    );
    check(
        r"\def\b{\mathbf} \def\m{n+1}",
        r"x_\b{k} \m",
        r"x_\mathbf{k} n+1",
    );
}

#[test]
fn harmless_redefinitions_do_no_harm() {
    check(
        r"\renewcommand{\Re}{\mathfrak{R}} \def\sin{\mathop{\rm sen}}",
        r"\Re \sin x",
        r"\Re \sin x",
    );
    check(
        r"\let\arrow\vec \renewcommand{\vec}[1]{\arrow{#1}}",
        r"\vec v",
        r"\vec{v}",
    );
    check(
        r"\def\vec#1{\ifcat#1a\mathbf{#1}\else\bm{#1}\fi} \def\pi@x{3}",
        r"\vec{v} \pi",
        r"\vec{v} \pi",
    );
    super::check(
        Latex,
        r"\def\[{\begin{equation}} \def\]{\end{equation}} \[a\]",
        &["[a]"],
    );
}

#[test]
fn unknown_commands_and_incomplete_calls_are_left_alone() {
    check(
        r"\def\f#1#2{#1}",
        r"\mystery{a} \div {\f{b}} \qty{3}{m}",
        r"\mystery{a} \div {\f{b}} \qty{3}{m}",
    );
}

#[test]
fn physics_is_built_in() {
    for (formula, expected) in [
        (r"\dv{f}{x}", r"\frac{\mathrm{d} f}{\mathrm{d} x}"),
        (
            r"\dv[3]{t}(g)",
            r"\frac{\mathrm{d}^{3}}{\mathrm{d} t^{3}}(g)",
        ),
        (r"\pdv[2]{f}{x}", r"\frac{\partial^{2} f}{\partial x^{2}}"),
        (
            r"\pdv{f}{x}{y}",
            r"\frac{\partial^2 f}{\partial x \partial y}",
        ),
        (
            r"\dd{x} \dd y \dd[3]{r}",
            r"\mathrm{d} x \mathrm{d} y \mathrm{d}^{3} r",
        ),
        (
            r"\qty(a(b)) \qty[c] \qty{d}",
            r"\left( a(b) \right) \left[ c \right] \left\{ d \right\}",
        ),
        (
            r"\eval{f}_0^1 \eval(g|_2",
            r"\left. f \right|_0^1 \left. g \right|_2",
        ),
        (
            r"\abs*{\norm{\vb{v}}}",
            r"\left| \left\| \mathbf{v} \right\| \right|",
        ),
        (r"\bra{a}\ket{b}", r"\left\langle a | b \right\rangle"),
        (r"\braket{a|b}", r"\left\langle a|b \right\rangle"),
        (r"\expval{H}{n}", r"\left\langle n | H | n \right\rangle"),
        (
            r"\Tr \mqty(a & b) \order{h}",
            r"\operatorname{Tr} \begin{pmatrix} a & b \end{pmatrix} O\left( h \right)",
        ),
        (
            r"\matrixquantity[\grad]",
            r"\begin{bmatrix} \nabla \end{bmatrix}",
        ),
    ] {
        check("", formula, expected);
    }
    check(r"\newcommand{\dd}{\delta}", r"\dd{x}", r"\delta{x}");
}

#[test]
fn arguments_keep_their_place_and_bodies_take_that_of_the_call() {
    let text = r"\def\inner#1{\sqrt{#1}} \def\outer#1{\inner{#1} - 7} $u = \outer{p + q} + w$";
    assert_eq!(origin(text, Latex, "p + q"), "p + q");
    assert_eq!(origin(text, Latex, r"\sqrt"), r"\outer{p + q}");
    assert_eq!(origin(text, Latex, "- 7 + w"), r"\outer{p + q} + w");
    assert_eq!(origin(text, Latex, "="), "=");
}
