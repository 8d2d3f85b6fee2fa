use super::*;

/// The framings of a text in which `#` is an inline formula and `§` a display.
fn framed(text: &str) -> Vec<Framing> {
    let pieces: Vec<&str> = text.split(['#', '§']).collect();
    let passages: Vec<Passage> = text
        .matches(['#', '§'])
        .zip(&pieces)
        .map(|(formula, lead)| Passage {
            lead,
            is_display: formula == "§",
        })
        .collect();
    framings(&passages, pieces[passages.len()])
}

fn moods(text: &str) -> Vec<Mood> {
    framed(text).iter().map(|framing| framing.mood).collect()
}

#[test]
fn the_last_cue_before_a_formula_sets_its_mood() {
    use Mood::{Defined, Derived, Plain, Posed};
    assert_eq!(
        moods("Let # and #, so that § where #."),
        [Defined, Defined, Derived, Defined]
    );
    assert_eq!(
        moods("If #, § Solve § We have §"),
        [Posed, Plain, Posed, Plain]
    );
    assert_eq!(moods("The formula for the area is §"), [Plain]);
    assert_eq!(moods("Multiply out the bracket.\n\n§"), [Derived]);
    assert_eq!(moods("# とする。整理して § を得る。"), [Posed, Derived]);
    assert_eq!(moods("Buradan # bulunur."), [Plain]);
}

#[test]
fn a_quoted_mistake_is_denied_from_either_side() {
    for text in ["A common mistake is §", "One might write #. That is wrong."] {
        assert!(framed(text)[0].is_denied, "{text}");
    }
    assert!(!framed("We expand § Next, the wrong way is §")[0].is_denied);
}

#[test]
fn qualities_go_to_the_letters_that_they_describe() {
    let qualities = |text| {
        framed(text)
            .into_iter()
            .map(|framing| framing.qualities)
            .collect::<Vec<_>>()
    };
    let (independent, positive) = (vec![Quality::Independent], vec![Quality::Positive]);
    assert_eq!(
        qualities("Let # and # be independent."),
        [independent.clone(), independent]
    );
    assert_eq!(
        qualities("Here # is positive if # holds."),
        [positive.clone(), vec![]]
    );
    assert_eq!(qualities("For positive #, §"), [positive, vec![]]);
    assert_eq!(
        qualities("But # is not symmetric."),
        [vec![Quality::Asymmetric]]
    );
}

#[test]
fn references_and_parts_are_recorded() {
    let framings = framed("By (1) we get §\n\n(b) Now §");
    assert_eq!(framings[0].citations, [Arc::from("1")]);
    assert!(framings[1].citations.is_empty());
    assert_eq!((framings[0].part, framings[1].part), (0, 1));
}
