//! Laws that hold of the whole checker.

mod notes;

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::RngSeed;

use super::{Checker, Options};
use crate::argument::{Context, Equations, Facts, Hypothesis, derivations, steps};
use crate::decide::{Decider, Decision, Effort};
use crate::document::{self, Format, Source};
use crate::numeric::Budget;
use crate::outcome::{Report, Verdict};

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

/// Derivations, true and false, that declare the letter `@`.
const DECLARING: [&str; 16] = [
    "assume @ is real\n@^2 \\ge 0\n@^2 = -1\n\\ln @^2 = 2",
    "assume @ is positive\n\\sqrt{@^2} = @\n@ (x + 1) = @ x + @\n@ (x) = x @",
    "assume @ is an integer\n(-1)^{2 @} = 1\n(-1)^{@} = 1",
    "assume @ \\in \\mathbb{N}\n\\sum_{q=1}^{@} q = \\frac{@ (@ + 1)}{2}\nx^{@} x = x^{@ + 1}",
    "assume @ \\in \\mathbb{C}\n|@|^2 = @ \\overline{@ + 0}\n|@|^2 = @^2",
    "assume @ \\in \\mathbb{R}\n\\frac{\\partial}{\\partial @} @^3 = 3 @^2\nx^{@} y^{@} = y^{@} x^{@}\n@ [x] = x @",
    "let @ = 3\n@^2 = 9\n2^{@} = 8\n@ (x + 1) = 3x + 1",
    "let @ = x + 1\n@^2 = x^2 + 2x + 1\n\\int_0^1 @ \\, \\mathrm{d}x = 1",
    "let @(x) = x^2\n@(3) = 9\n@'(x) = 2x\n@(x + y) = @(x) + @(y)",
    "let @(x, y) = x - y\n@(1, 2) = -1\n@(x, y) = @(y, x)",
    "assume @ is a function\n@(x) + @(x) = 2 @(x)\n@(2x) = 2 @(x)",
    "assume @ is a random variable\n\\mathbb{E}[2 @] = 2 \\mathbb{E}[@]\n\\mathbb{E}[@^2] = \\mathbb{E}[@]^2",
    "assume @ \\in \\mathbb{R}^{3 \\times 3}\n(@^\\top)^\\top = @\n@^\\top = @\n\\operatorname{tr}(@) = 3",
    "assume @ is symmetric\n@^\\top = @\n@ @ = @",
    "assume @ \\in \\mathbb{R}^3\n@^\\top @ \\ge 0\n\\|@\\|^2 = 2 @^\\top @",
    "assume @ \\in (0, 1)\n@^2 < @\n\\sum_{q=0}^\\infty @^q = \\frac{1}{1 + @}",
];
/// Most of these mean something else where they are not declared.
const LETTERS: [&str; 22] = [
    "e", "i", "j", "d", "f", "p", "n", "o", "B", "C", "E", "H", "I", "N", "O", "P", "T", r"\pi",
    r"\delta", r"\Gamma", r"\psi", r"\zeta",
];

/// Parts of a file, of which later ones use earlier ones.
const NOTE_PARTS: [&str; 10] = [
    "# One\n",
    "$$u = x + 1$$\n",
    "$$u = x + 2$$\n",
    "Prose.\n",
    "<!-- deriv: assume x > 0 -->\n",
    "# Two\n",
    "$$u^2 = (x + 1)^2 = x^2 + 2x - 1$$\n",
    "<!-- deriv: skip -->\n",
    "$$\\sqrt{x^2} + 1 = x + 1 = u$$\n",
    "```deriv\nlet a = 2\na^2 = 5\n```\n",
];
const DERIV_PARTS: [&str; 10] = [
    "assume x > 0\n",
    "let u = x + 1\n",
    "% A remark\n",
    "# One\n",
    "let u = x + 2\n",
    "u^2 = x^2 + 2x + 1\n",
    "# Two\n",
    "% deriv: skip\n",
    "\\sqrt{x^2} = x = u - 1\n",
    "\\sum_{n=1}^N x_n = N x_1 +\n",
];

fn check(checker: &Checker, text: &str, format: Format) -> Report {
    checker.check(&Source {
        text,
        format,
        home: None,
    })
}

fn verdicts(text: &str) -> Vec<Verdict> {
    let report = check(&Checker::default(), text, Format::Deriv);
    report.steps.iter().map(|step| step.verdict).collect()
}

/// The decision on the text's one step. A screening only evaluates, and tries no proof unless that is undecided.
fn decision(text: &str, seed: u64, is_screen: bool) -> Decision {
    let derivations = derivations(document::read(&Source {
        text,
        format: Format::Deriv,
        home: None,
    }));
    let (equations, last) = (Equations::of(&derivations), derivations.len() - 1);
    let (facts, decider) = (
        Facts::new(&derivations, last, &equations),
        Decider::new(seed, Options::default().digits),
    );
    let context = Context {
        derivation: &derivations[last],
        facts: &facts,
        decider: &decider,
        file: text,
        format: Format::Deriv,
    };
    let claims = steps(context, 0)[0]
        .pose(&Hypothesis::default())
        .ok()
        .unwrap();
    claims
        .decide(
            &decider,
            Effort {
                is_screen,
                ..decider.full
            },
            &Budget::new(1_000_000),
        )
        .0
}

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(0),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

fn versions(parts: &'static [&'static str]) -> impl Strategy<Value = Vec<String>> {
    proptest::collection::vec(
        subsequence(parts, 4..=parts.len()).prop_map(|parts| parts.concat()),
        2..5,
    )
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn what_is_proved_also_agrees_numerically(
        rewriting in select(&REWRITINGS[..]),
        (a, b) in (select(&TERMS[..]), select(&TERMS[..])),
        assumption in select(&ASSUMPTIONS[..]),
    ) {
        let step = rewriting.replace('A', &format!("({a})")).replace('B', &format!("({b})"));
        let text = format!("assume {assumption}\n{step}\n");
        if matches!(decision(&text, 0, false), Decision::Proved) {
            for seed in 0..12 {
                prop_assert!(!matches!(decision(&text, seed, true), Decision::Fails(_)), "{text}");
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn renaming_a_declared_letter_changes_no_verdict(
        derivation in select(&DECLARING[..]),
        letter in select(&LETTERS[..]),
    ) {
        let [plain, renamed] = ["w", letter].map(|letter| derivation.replace('@', letter));
        prop_assert_eq!(verdicts(&renamed), verdicts(&plain), "{}", renamed);
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn a_reused_checker_answers_like_a_fresh_one(
        notes in versions(&NOTE_PARTS),
        files in versions(&DERIV_PARTS),
    ) {
        let reused = Checker::default();
        let notes = notes.iter().map(|text| (text, Format::Markdown));
        for (text, format) in notes.chain(files.iter().map(|text| (text, Format::Deriv))) {
            let [own, fresh] = [&reused, &Checker::default()].map(|checker| check(checker, text, format));
            prop_assert_eq!(format!("{own:?}"), format!("{fresh:?}"), "{}", text);
        }
    }
}
