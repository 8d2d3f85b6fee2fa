use super::*;
use crate::notation::{Latex, Sources, Typst, plain_text};

/// Each edit of `side`, with the text that it leaves.
fn edited(side: &str, other_side: &str) -> Vec<(Edit, String)> {
    edited_in(&Latex, side, other_side)
}

fn edited_in(notation: &dyn Notation, side: &str, other_side: &str) -> Vec<(Edit, String)> {
    let mismatch = Mismatch {
        side: &notation.parse(side),
        other_side: &notation.parse(other_side),
        factor: None,
        term: None,
        has_matrices: true,
    };
    let with_text = |edit: Edit| {
        let rendered = notation.render(
            &edit.change,
            Sources {
                changed_side: side,
                other_side,
            },
        );
        let mut text = side.to_owned();
        text.replace_range(rendered.span.range(), &rendered.new);
        (edit, text)
    };
    edits(mismatch, notation)
        .into_iter()
        .map(with_text)
        .collect()
}

#[track_caller]
fn assert_proposes(kind: EditKind, side: &str, other_side: &str, expected: &str) {
    let of_kind = edited(side, other_side)
        .into_iter()
        .filter(|(edit, _)| edit.kind == kind);
    let texts: Vec<String> = of_kind.map(|(_, text)| text).collect();
    assert!(
        texts.iter().any(|text| text.trim() == expected),
        "{expected} is not among {texts:?}"
    );
}

#[test]
fn an_edit_keeps_the_authors_text() {
    assert_proposes(
        EditKind::Bracket,
        r"\left(a + b\right) c",
        "a",
        r"\left(a + b c\right)",
    );
    assert_proposes(
        EditKind::Bracket,
        r"\bigl(a + b\bigr)",
        "a",
        r"\bigl(a\bigr) + b",
    );
    assert_proposes(
        EditKind::Letter,
        "x^2",
        r"\boldsymbol\mu_{ML}",
        r"\boldsymbol\mu_{ML}^2",
    );
    assert_proposes(EditKind::Letter, "x", r"\hat{y_i}", r"\hat{y_i}");
    assert_proposes(EditKind::Fraction, r"\dfrac{a}{b}", "a", r"\dfrac{b}{a}");
    assert_proposes(
        EditKind::Function,
        r"\operatorname{Re} z",
        "z",
        r"\operatorname{Im} z",
    );
    assert_proposes(
        EditKind::RepeatedStrayLetter,
        r"\sin iA + \sin iB",
        "A",
        r"\sin A + \sin B",
    );
}

#[test]
fn a_transpose_gets_the_authors_mark() {
    assert_proposes(EditKind::MissingTranspose, "Ax", "B^T", "A^Tx");
    assert_proposes(
        EditKind::MissingTranspose,
        "A",
        r"B^\mathsf{T}",
        r"A^{\mathsf{T}}",
    );
    assert_proposes(
        EditKind::MissingTranspose,
        "A^{-1}",
        r"B^\intercal",
        r"A^{-\intercal}",
    );
    assert_proposes(EditKind::MissingTranspose, "Ax", "Bᵀ", r"A^\top x");
}

#[test]
fn new_text_gets_the_braces_and_spaces_that_it_needs() {
    assert_proposes(EditKind::Exponent, "x^n", "x", "x^{n+1}");
    assert_proposes(EditKind::Exponent, "x^9", "x", "x^{10}");
    assert_proposes(EditKind::Letter, "ab", r"\mu", r"\mu b");
    assert_proposes(
        EditKind::MissingFactor,
        r"\sqrt x",
        "x",
        r"\sqrt {\frac{1}{2}x}",
    );
}

#[test]
fn an_edit_leaves_nothing_idle() {
    for (side, dropped) in [
        ("v^2", "v"),
        ("v^{-1}", "v"),
        ("v^{2}_i", "v_i"),
        ("v²", "v"),
        (r"\hat{v^2}", r"\hat{v}"),
    ] {
        let proposed = edited(side, "v");
        assert!(
            proposed
                .iter()
                .any(|(edit, text)| edit.is_slip_of_the_pen() && text == dropped),
            "{side}"
        );
        assert!(
            proposed
                .iter()
                .all(|(_, text)| !text.ends_with("^1") && !text.contains("^{1}")),
            "{side}"
        );
    }
    assert_proposes(
        EditKind::MissingRoot,
        r"\left(a + b\right)",
        "a",
        r"\sqrt{a + b}",
    );
    assert_proposes(EditKind::Number, r"2 \cdot x", "x", "x");
    assert_proposes(EditKind::Number, r"\frac{1}{2} x", "x", "x");
    assert_proposes(EditKind::Number, r"c - \frac{a + b}{2}", "a", "c - (a + b)");
    assert_proposes(EditKind::Fraction, r"\frac{1}{x}", "x", "x");
    assert_proposes(EditKind::MissingFactor, "1 + y", "x", "x + y");
}

#[test]
fn a_long_base_is_no_part_of_an_edit_of_its_exponent() {
    let side = r"\left( a + b + c \right)^{2}";
    let change = Change::DropExponent(Latex.parse(side)[0].clone());
    let rendered = Latex.render(
        &change,
        Sources {
            changed_side: side,
            other_side: "",
        },
    );
    assert_eq!((&side[rendered.span.range()], &*rendered.new), ("^{2}", ""));
}

#[track_caller]
fn assert_edits_parse_to_their_trees(notation: &dyn Notation, sides: &[&str], other_side: &str) {
    // The tree has a product sign after a new factor where the text needs none.
    let look = |row: &[Node]| plain_text(row).replace(['×', '·'], "");
    for side in sides {
        let row = notation.parse(side);
        for (edit, text) in edited_in(notation, side, other_side) {
            let changed = edit.change.apply(&row);
            assert_eq!(look(&changed), look(&notation.parse(&text)), "{text}");
        }
    }
}

#[test]
fn the_text_of_an_edit_parses_to_its_tree() {
    let sides = [
        r"-\frac{1}{2}\left(x - \mu\right)^\top A^{-1} (x + 3y) z",
        r"\sum_{i=1}^n a_{i+1}^2 \cdot 2 - \sqrt{b + c}\,\sin\theta",
        r"e^{-x^2/2} + f'(x)^{\frac{1}{2}}",
    ];
    assert_edits_parse_to_their_trees(&Latex, &sides, r"\lambda_0 + k^n");
}

#[test]
fn the_typst_of_an_edit_parses_to_its_tree() {
    let sides = [
        "-1/2 (x - mu)^top A^(-1) (x + 3y) z",
        "sum_(i=1)^n a_(i+1)^2 dot 2 - sqrt(b + c) sin theta",
        "e^(-x^2/2) + f'(x)^(1/2)",
        "a/b c^n-2pi x_k/(y+1)+g(t)/3",
        "lr((a+b+c+d+e+f+g))^2 abs(u)/sin(v)^3 - frac(p, 2q)",
    ];
    assert_edits_parse_to_their_trees(&Typst, &sides, "lambda_0 + k^n");
}

#[test]
fn new_typst_gets_the_brackets_and_spaces_that_it_needs() {
    for (side, other_side, expected) in [
        ("x^n", "x", "x^(n+1)"),
        ("2a", "mu", "2mu"),
        ("a/b", "a", "a/(2 b)"),
        ("(a + b)/c", "a", "c/(a + b)"),
        ("A x", "B^T", "A^T x"),
        ("lr((a + b)) c", "a", "lr((a + b c))"),
    ] {
        let texts: Vec<_> = edited_in(&Typst, side, other_side)
            .into_iter()
            .map(|(_, text)| text)
            .collect();
        assert!(
            texts.iter().any(|text| text == expected),
            "{expected} is not among {texts:?}"
        );
    }
}
