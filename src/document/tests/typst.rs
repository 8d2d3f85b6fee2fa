//! What a Typst file shows.

use super::{origin, read};
use crate::document::Format::Typst;

#[track_caller]
fn check(text: &str, expected: &[&str]) {
    super::check(Typst, text, expected);
}

#[test]
fn spaces_inside_the_dollars_make_a_display() {
    check(
        "$a$ and $ b $\n$\n  c \\\n  d\n$",
        &["a", "[b]", r"[c \ d]"],
    );
    check(
        "_$a$_ #figure(table($b$, [$c$]), caption: [$d$])\n- $e$",
        &["a", "b", "c", "d", "e"],
    );
}

#[test]
fn what_is_not_shown_is_not_read() {
    check(
        "// $a$\n/* $b$ /* $c$ */ */ `$d$` ```typ\n$e$\n``` \\$f\\$ $g /* h */ + i$",
        &["g + i"],
    );
    check(
        "#hide[$a$] #cetz.canvas({ content($b$) }) #show \"x\": $c$\n$d$",
        &["d"],
    );
    check(
        "#let aside(body) = none\n#let old(body) = {}\n#aside[$a$] #old[$b$] #other[$c$]",
        &["c"],
    );
    check(
        "#let full = false\n#if full [$a$] else [$b$] #if not full [$c$] #if open [$d$] else [$e$]",
        &["b", "c", "d", "e"],
    );
}

#[test]
fn a_named_formula_is_read_where_it_is_shown() {
    check(
        "#let law = $ a = b $\n#let unused = $c = d$\n$e$ #law",
        &["e", "[a = b]"],
    );
    check("#let same(l, r) = $#l = #r$\n#same($a$, $b$)", &["a = b"]);
    check("#let text = [So $a = b$ holds.]\n#text", &["a = b"]);
}

#[test]
fn a_symbol_that_is_defined_is_no_formula_of_the_note() {
    check(
        "#let is = math.class(\"relation\", $=$)\n$a is b$",
        &["a class(\"relation\", =) b"],
    );
}

#[test]
fn headings_and_exercises_start_derivations() {
    let text = "$a$\n= One\n$b$ #exercise[$c$] #solution[$d$]\n== Two $x$\n$e$\n=== Proof\n$f$";
    let document = read(text, Typst);
    assert_eq!(document.titles(), ["", "One", "exercise", "Two $x$"]);
    let sizes: Vec<usize> = document
        .sections
        .iter()
        .map(|section| section.items.len())
        .collect();
    assert_eq!(sizes, [1, 1, 2, 3]);
}

#[test]
fn a_label_goes_to_its_formula_and_a_reference_to_the_prose() {
    let text = "$ a $ <one> #numbered($ b $)<two> #theorem[$c$] <three>\n\n+ By @one and #ref(<two>), *let* $d$";
    check(text, &["[a #<one>]", "[b #<two>]", "c", "d"]);
    let document = read(text, Typst);
    let lead = &document.formulas().last().unwrap().lead;
    assert_eq!(lead.trim(), r"\item  By \ref{one} and \ref{two}, let");
}

#[test]
fn comments_and_blocks_speak_to_the_checker() {
    let text = "#let size = $n$\n// deriv: assume size is an integer\n/* deriv: off */ $a$ // deriv: on\n```deriv\nx = x\n```";
    check(text, &["statement: assume n is an integer", "block: x = x"]);
    let text = "// deriv: skip\n$sum_(i=1) a$ $ b approx c $";
    assert_eq!(
        &text[read(text, Typst).sections[0].skips[0].region.range()],
        "b approx c"
    );
}

#[test]
fn an_argument_keeps_its_place_and_a_definition_takes_that_of_its_use() {
    let text = "\u{feff}#let twice(x) = $2 #x$\r\n$ twice(y + z) = w $";
    assert_eq!(origin(text, Typst, "+"), "+");
    assert_eq!(origin(text, Typst, "2"), "twice(y + z)");
    assert_eq!(origin(text, Typst, "w"), "w");
}

#[test]
fn a_formula_past_a_limit_is_refused_alone() {
    check("$a$ $b", &["a", "refused: this `$` is never closed"]);
    check(
        &format!("${}$ $b$", "a+".repeat(40_000)),
        &["refused: this formula is longer than 64 kB", "b"],
    );
    let doubling = "#let ff(x) = $#x #x$\n".to_owned() + &"#let ff(x) = ff(ff(x))\n".repeat(6);
    check(
        &(doubling + "$ff(a)$ $b$"),
        &[
            "refused: the macros of this formula expand to more than 256 kB",
            "b",
        ],
    );
}
