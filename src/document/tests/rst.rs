//! What a reStructuredText file shows.

use super::{Fixture, origin, read};
use crate::document::Format::Rst;

#[track_caller]
fn check(text: &str, expected: &[&str]) {
    super::check(Rst, text, expected);
}

#[test]
fn a_directive_holds_one_display() {
    check(
        ".. math:: a\n\n.. math::\n   b\n   + c\n\ntext",
        &["[a]", "[b + c]"],
    );
    check(
        ".. math::\n   :label: one\n   :class: wide\n\n   a\n\n   = b\n",
        &[r"[a \\ = b \label{one}]"],
    );
    check(
        ".. math:: a\n   :name: one\n\n.. math::\n\n\t{b\n\n\tc}",
        &[r"[a \label{one}]", "[{b c}]"],
    );
    check(
        ".. math::\n   :nowrap:\n\n   \\begin{gather} a \\end{gather}",
        &[r"[\begin{gather} a \end{gather}]"],
    );
    check("So\n.. math::\n   a\nand :math:`b`", &["[a]", "b"]);
}

#[test]
fn directives_stand_in_lists_and_in_one_another() {
    check(
        "1. So\n\n   .. math:: a\n\n   and :math:`b`\n2. - .. math::\n\n        c\n\n     d",
        &["[a]", "b", "[c]"],
    );
    check(
        ".. note:: See :math:`a`.\n   :math:`b` too.\n\n   .. math::\n\n      c\n\n   d\n\n.. [1] :math:`e`",
        &["a", "b", "[c]", "e"],
    );
}

#[test]
fn roles_and_dollars_hold_inline_formulas() {
    check(
        "(:math:`a\n+ b`), `c`:math:, `d`, :code:`e` and $f$ for $4 or $6",
        &["a + b", "c", "f"],
    );
    check(
        ".. role:: m(math)\n.. default-role:: math\n\n:m:`a` `b` `link <x>`_\n\n.. default-role::\n\n`c`",
        &["a", "b"],
    );
    check(
        "+-----------+---+\n| :math:`a` | b |\n| :math:`c  | d |\n| e`        | f |\n+-----------+---+",
        &["a"],
    );
}

#[test]
fn comments_and_literal_text_are_not_read() {
    check(
        ".. old: :math:`a`\n\n   .. math:: b\n\n..\n   $c$\n\n..\n\n   $d$",
        &["d"],
    );
    check(
        "Type::\n\n   .. math:: a\n\n   $b$\n\n``:math:`c` $d$`` $e$\n\n::\n\n> $f$\n\n>>> $g$",
        &["e"],
    );
    check(
        ".. code-block:: rst\n   :linenos:\n\n   .. math:: a\n\n.. plot::\n\n   title('$b$')\n\n$c$",
        &["c"],
    );
}

#[test]
fn titles_and_exercises_start_derivations() {
    let text = "=====\n One\n=====\n$a$\n\nTwo\n~~~\n\n$b$\n\n----\n\n$c$\n\n.. exercise:: Three\n\n   $d$\n\n.. solution::\n\n   $e$";
    let document = read(text, Rst);
    assert_eq!(document.titles(), ["One", "Two", "Three"]);
    let sizes: Vec<usize> = document
        .sections
        .iter()
        .map(|section| section.items.len())
        .collect();
    assert_eq!(sizes, [1, 2, 2]);
}

#[test]
fn references_go_to_the_prose() {
    let document = read("By :eq:`one` and :math:numref:`that <two>`, :math:`a`", Rst);
    let lead = &document.formulas().next().unwrap().lead;
    assert_eq!(lead, r"By \ref{one} and \ref{two}, ");
}

#[test]
fn comments_and_blocks_speak_to_the_checker() {
    let text = ".. deriv: assume a > 0\n   let b = a\n\n.. deriv: off\n\n$c$\n\n.. deriv: on\n\n.. code:: deriv\n\n   x = x";
    check(
        text,
        &[
            "statement: assume a > 0",
            "statement: let b = a",
            "block: x = x",
        ],
    );
}

#[test]
fn macros_come_from_the_settings_of_sphinx_and_from_includes() {
    let fixture = Fixture::new(&[
        (
            "conf.py",
            "default_role = 'math'\nmathjax3_config = {'tex': {'macros': {'a': '1'}}}\npreamble = r'\\def\\b{2}'",
        ),
        ("shared.rst", ".. math::\n\n   \\newcommand{\\c}{3}\n"),
        (
            "part/note.rst",
            ".. include:: /shared.rst\n\n.. raw:: latex\n\n   \\def\\d{4}\n\n`\\a + \\b + \\c + \\d`",
        ),
    ]);
    assert_eq!(fixture.read("part/note.rst").summary(), ["1 + 2 + 3 + 4"]);
}

#[test]
fn places_are_those_of_the_file() {
    let text = "\u{feff}é\r\n\r\n.. math::\r\n   :label: x\r\n\r\n   a\r\n\r\n   = b\r\n";
    check(text, &[r"[a \\ = b \label{x}]"]);
    assert_eq!(origin(text, Rst, "= b"), "= b");
}
