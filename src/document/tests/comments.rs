use super::{check, read};
use crate::document::Format::{Latex, Markdown};

#[test]
fn statements_have_their_macros_expanded() {
    check(
        Latex,
        "\\def\\w{\\omega}\n%% deriv: assume \\w > 0 % why\n$a$",
        &[r"statement: assume \omega > 0", "a"],
    );
    check(
        Markdown,
        "<!-- deriv: let a = 1\n + 2\n assume b > 0 -->",
        &["statement: let a = 1 + 2", "statement: assume b > 0"],
    );
}

#[test]
fn a_skip_goes_on_the_next_formula_with_a_step() {
    let text =
        "% deriv: skip 2\r\n$x$ $\\sum_{i=1}^n i$ $a \\le b$ $c = d$ \\[ % deriv: skip\n e = f \\]";
    let document = read(text, Latex);
    let skips = document.sections[0].skips.iter().map(|skip| {
        (
            &text[skip.comment.range()],
            skip.step,
            &text[skip.region.range()],
        )
    });
    assert_eq!(
        skips.collect::<Vec<_>>(),
        [
            ("% deriv: skip 2", Some(2), r"a \le b"),
            ("% deriv: skip", None, "e = f")
        ]
    );
}

#[test]
fn off_hides_formulas_but_not_their_macros() {
    check(
        Markdown,
        "<!-- deriv: off -->\n$\\def\\a{b} c$\n# Next\n$$\n\nword <!--deriv:on--> $\\a$",
        &["b"],
    );
}

#[test]
fn a_comment_that_does_nothing_is_a_warning() {
    let text =
        "<!-- deriv: skp --> <!-- deriv: skip 0 --> <!-- derivation --> <!-- deriv: skip --> $x$";
    let warned: Vec<_> = read(text, Markdown)
        .warnings
        .iter()
        .map(|warning| &text[warning.span.range()])
        .collect();
    assert_eq!(
        warned,
        [
            "<!-- deriv: skp -->",
            "<!-- deriv: skip 0 -->",
            "<!-- deriv: skip -->"
        ]
    );
}

#[test]
fn a_deriv_block_loses_the_indentation_of_its_fence() {
    let document = read("- item\n\n   ```deriv\n   a\n     = b\n   ```", Markdown);
    assert!(
        matches!(document.items().next(), Some(crate::document::Item::Block(body)) if body.text() == "a\n  = b\n")
    );
}
