use super::Layout::{Loose, Strict};
use super::*;
use crate::notation::{Fault, Latex, Notation, plain_text};

fn chains(text: &str, layout: Layout) -> Vec<Chain> {
    split_chains(&Latex.parse_annotated(text), layout)
}

/// Each chain in plain text, with `?` after an uncertain side.
fn cut(text: &str, layout: Layout) -> Vec<String> {
    let show = |chain: &Chain| {
        let mut text = String::new();
        for (position, side) in chain.sides.iter().enumerate() {
            text += &plain_text(&side.row);
            text += if side.is_uncertain { "?" } else { "" };
            text.extend(chain.signs.get(position).map(|sign| sign.relation.glyph()));
        }
        text
    };
    chains(text, layout).iter().map(show).collect()
}

/// For each chain its keys, its tags in brackets, and its citations after an `@`.
fn annotations(text: &str) -> Vec<String> {
    let show_label = |label: &Label| match label {
        Label::Key(key) => key.name.to_string(),
        Label::Tag(tag) => format!("({})", tag.name),
    };
    let show = |chain: &Chain| {
        let citations = chain
            .citations
            .iter()
            .map(|citation| format!("@{}", citation.name));
        chain
            .labels
            .iter()
            .map(show_label)
            .chain(citations)
            .collect::<Vec<_>>()
            .join(" ")
    };
    chains(text, Loose).iter().map(show).collect()
}

#[test]
fn a_row_that_cannot_stand_alone_continues_the_chain() {
    for layout in [Strict, Loose] {
        assert_eq!(cut(r"a &= b \\ &= c \\ &+ d", layout), ["a=b=c+d"]);
        assert_eq!(cut(r"a = b + \\ c", layout), ["a=b+c"]);
        assert_eq!(
            cut(r"a = b = \\ = c \times \\ \cdot d", layout),
            ["a=b=c·d"]
        );
        assert_eq!(cut(r"a &= b \\ -c &= d", layout), ["a=b", "-c=d"]);
    }
}

#[test]
fn punctuation_prose_and_arrows_part_chains() {
    let text = r"a = b, c = d \text{ if } e > 0 \implies f = 1 \text{ or } f = 2";
    let joints: Vec<Joint> = chains(text, Loose)
        .iter()
        .map(|chain| chain.joint)
        .collect();
    assert!(matches!(
        joints[..],
        [
            Joint::Row,
            Joint::Beside,
            Joint::Aside,
            Joint::Arrow(Arrow::Implies, _),
            Joint::Or
        ]
    ));
}

#[test]
fn only_a_loose_layout_makes_chains_of_remarks() {
    assert_eq!(cut(r"a = b \quad c", Strict), ["a=bc"]);
    assert_eq!(cut(r"a = b \quad c", Loose), ["a=b?", "c"]);
    assert_eq!(cut(r"a = 1 \quad (b > 0)", Strict), ["a=1?"]);
    assert_eq!(cut(r"a = 1 \quad (b > 0)", Loose), ["a=1", "b>0"]);
    assert_eq!(cut(r"a = b \\ c", Loose), ["a=bc?"]);
}

#[test]
fn a_strict_layout_refuses_what_stands_apart() {
    let chains = chains("a = b, c", Strict);
    assert!(matches!(
        chains[0].sides[1].row[1].kind,
        Kind::Error(Fault::StandsApart)
    ));
}

#[test]
fn a_system_is_unwrapped_and_cases_are_not() {
    assert_eq!(
        cut(r"\begin{cases} a = 1 \\ b = 2 \end{cases}", Loose),
        ["a=1", "b=2"]
    );
    assert_eq!(
        chains(
            r"f = \begin{cases} 1 & x > 0 \\ 2 & x < 0 \end{cases}",
            Loose
        )
        .len(),
        1
    );
}

#[test]
fn labels_go_to_the_chain_of_their_row() {
    assert_eq!(
        annotations(r"a &= b \label{x} \\ \tag*{2} c &= d \\ &= e \label{eq:y}"),
        ["x", "(2) eq:y"]
    );
    assert_eq!(
        annotations(r"\label{x} \begin{aligned} a &= b \end{aligned} \tag{1} \\ c = d"),
        ["x (1)", ""]
    );
    assert_eq!(
        annotations(r"a = \begin{pmatrix} 1 \\ 2 \end{pmatrix} \tag{1} \\ c = d"),
        ["(1)", ""]
    );
    assert_eq!(annotations(r"a = b \quad (b > 0) \tag{1}"), ["(1)", ""]);
}

#[test]
fn citations_are_found_over_signs_and_in_prose() {
    let text = r"a \overset{\eqref{x}}{=} b \\ c = d \quad \text{by \ref{y}}";
    assert_eq!(annotations(text), ["@x", "@y"]);
    assert_eq!(
        &text[chains(text, Loose)[1].citations[0].span.range()],
        r"\ref{y}"
    );
}

#[test]
fn labels_are_no_part_of_a_side() {
    assert_eq!(
        cut(r"\label{x} a \tag{1} ^2 = b \eqref{y}", Strict),
        ["a²=b"]
    );
}

#[test]
fn a_mark_over_an_equals_sign_may_pose_or_define() {
    assert_eq!(
        cut(
            r"a \overset{!}{=} b \stackrel{?}{=} c \overset{\text{!}}= d",
            Loose
        ),
        ["a≟b≟c≟d"]
    );
    assert_eq!(
        cut(
            r"a \overset{def}{=} b \overset{\text{def.}}{=} c \overset\Delta= d",
            Loose
        ),
        ["a≔b≔c≔d"]
    );
    assert_eq!(
        cut(r"a \overset{(1)}{=} b \overset{!}{<} c", Loose),
        ["a=b<c"]
    );
}
