use super::{origin, read};
use crate::document::Format::Latex;

#[track_caller]
fn check(text: &str, expected: &[&str]) {
    super::check(Latex, text, expected);
    super::check(Latex, &text.replace('\n', "\r\n"), expected);
}

#[test]
fn every_delimiter_is_found() {
    check(
        r"$a$ $$b$$ \(c\) \[d\] \ensuremath{e} \$ \\[2pt] $ f $",
        &["a", "[b]", "c", "[d]", "e", "f"],
    );
    check(
        r"\begin{math}a\end{math}\begin{displaymath}b\end{displaymath}",
        &["a", "[b]"],
    );
    let kept = r"\begin{alignat}{2} a &= b \label{x} \\ &= \text{c} \tag{1} \end{alignat}";
    check(kept, &[&format!("[{kept}]")]);
}

#[test]
fn hidden_text_holds_no_formulas() {
    check("% $a$\n5\\% $b % $c$\n+ 5% d\n$", &["b + 5"]);
    check(r"\verb|$| $a$ \lstinline{$x$} \url{a%20$} $b$", &["a", "b"]);
    check(
        r"\begin{minted}{sh} $a$ \end{minted} \begin{tikzpicture} $b$ \end{tikzpicture} \tikz \node {$c$}; $d$",
        &["d"],
    );
    check(
        r"\iffalse $a \iff b$ \ifx\a\b \fi $c$ \else $d$ \fi $e \iffalse = 1 \fi$",
        &["d", "e"],
    );
    check(
        r"\newif\ifold \ifold $a$ \else $b$ \fi \oldtrue \ifold $c$ \fi \if0 $d$ \fi",
        &["b", "c"],
    );
    check("\\ifx\\a\\b\\endinput\\fi $a$\n\\endinput\n$b$", &["a"]);
    check(
        r"\newcommand{\aside}[1]{} \newcommand{\x}{$a$} \aside{$b$} $c$ \end{document} $d$",
        &["c"],
    );
}

#[test]
fn a_stray_delimiter_costs_one_formula() {
    check("$a = 1 and so $b$ and $c$\n\n$d\n\n$e$", &["b", "c", "e"]);
    check(
        r"\[ a \[ b \]",
        &[r"refused: this `\[` is never closed", "[b]"],
    );
    check(
        r"\begin{align} a \begin{align} b \end{align}",
        &[
            r"refused: this `\begin{align}` is never closed",
            r"[\begin{align} b \end{align}]",
        ],
    );
}

#[test]
fn formulas_between_rows_follow_their_display() {
    let text = r"\begin{align} a \intertext{as $b = 1$ and \(c\)} &= d \end{align}";
    check(
        &format!("{text} $e$"),
        &[&format!("[{text}]"), "b = 1", "c", "e"],
    );
}

#[test]
fn wrappers_of_displays_are_seen_through() {
    let equation = r"[\begin{equation}a\end{equation}]";
    check(
        r"\def\be{\begin{equation}}\def\ee{\end{equation}} \be a\ee",
        &[r"[\begin{equation} a\end{equation}]"],
    );
    check(
        r"\newenvironment{eq}{\small\begin{equation}}{\end{equation}\par} \begin{eq}a\end{eq}",
        &[equation],
    );
    check(
        r"\newenvironment{eq}{\equation}{\endequation} \begin{eq}a\end{eq}",
        &[equation],
    );
    check(r"\newcommand{\show}[1]{\[#1\]} \show{a} $b$", &["[a]", "b"]);
}

#[test]
fn a_solution_stays_with_its_exercise() {
    let document = read(
        r"\section*[short]{On $a$} \begin{Mquestion} $b$ \end{Mquestion} $c$ \begin{solution} $d$ \end{solution}
          \begin{lemma}[Name] $e$ \end{lemma} \paragraph{Proof.} $f$",
        Latex,
    );
    assert_eq!(document.titles(), ["On $a$", "Mquestion", "lemma"]);
    assert_eq!(
        document
            .sections
            .iter()
            .map(|section| section.items.len())
            .collect::<Vec<_>>(),
        [1, 3, 2]
    );
}

#[test]
fn positions_survive_comments() {
    assert_eq!(origin("ü \\[ a % é\n = b \\]", Latex, "= b"), "= b");
}
