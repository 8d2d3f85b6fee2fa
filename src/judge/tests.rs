//! The two ways of deciding an equality must not contradict each other.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::facts::{Facts, Inheritance};
use super::hypothesis::Hypothesis;
use super::{Context, Options, derivation, link};
use crate::document::{self, Format, Source};
use crate::judge::old_claim::{Decision, Effort};
use crate::numeric::Budget;

/// Rewritings of `A` and `B`, most of which hold for some signs only.
const REWRITINGS: [&str; 14] = [
    r"\sqrt{A^2} = A",
    r"\sqrt{A^2} = |A|",
    r"\sqrt{A B} = \sqrt{A} \sqrt{B}",
    r"\sqrt{\frac{A^2}{B^2}} = \frac{A}{B}",
    r"\sqrt{A^2 B^4} = -A B^2",
    r"(A^2)^{3/2} = A^3",
    r"\ln(A^2) = 2 \ln |A|",
    r"\ln(A^2 B^2) = 2 \ln(A B)",
    r"|A B| = A |B|",
    r"|A + B| = |A| + |B|",
    r"e^{A} e^{B} = e^{A + B}",
    r"\max(A, B) = A",
    r"\frac{A^2 - B^2}{A - B} = A + B",
    r"\frac{d}{dx} |A| = \frac{d}{dx} A",
];
const TERMS: [&str; 9] = [
    "x", "y", "-x", "x y", "x + y", "x - y", "x^2 + 1", "x / y", "x - 1",
];
const ASSUMPTIONS: [&str; 6] = [
    "x > 0, y > 0",
    "x < 0, y > 0",
    "x < 0, y < 0",
    "x > y, y > 0",
    "x > 1",
    "x < y",
];

/// The decision on the text's one step. A screening only evaluates, and tries no proof unless that is undecided.
fn decision(text: &str, seed: u64, is_screen: bool) -> Decision {
    let source = Source {
        text,
        format: Format::Deriv,
        home: None,
    };
    let derivations = derivation::prepare(document::read(&source), &mut Vec::new());
    let inheritance = Inheritance::of(&derivations);
    let facts = Facts::new(&derivations, 0, &inheritance);
    let options = Options {
        seed,
        ..Options::default()
    };
    let context = Context {
        options,
        format: source.format,
        file: text,
        derivation: &derivations[0],
        facts: &facts,
        memory: &Default::default(),
    };
    let link = link::links(context, 0).remove(0);
    let claims = link.pose(&Hypothesis::default()).ok().unwrap();
    claims
        .decide(
            Effort {
                is_screen,
                ..link.effort()
            },
            &Budget::new(1_000_000),
        )
        .0
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn what_is_proved_also_agrees_numerically(
        rewriting in select(&REWRITINGS[..]),
        (a, b) in (select(&TERMS[..]), select(&TERMS[..])),
        assumption in select(&ASSUMPTIONS[..]),
    ) {
        let step = rewriting.replace('A', &format!(r"({a})")).replace('B', &format!(r"({b})"));
        let text = format!("assume {assumption}\n{step}\n");
        if matches!(decision(&text, 0, false), Decision::Proved) {
            for seed in 0..12 {
                prop_assert!(!matches!(decision(&text, seed, true), Decision::Fails(_)), "{text}");
            }
        }
    }
}
