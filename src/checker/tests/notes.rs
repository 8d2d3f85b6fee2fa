//! Laws of the verdicts on generated notes.

use proptest::prelude::*;
use proptest::sample::{select, subsequence};

use super::{REWRITINGS, TERMS, check, seeded, verdicts};
use crate::checker::Checker;
use crate::document::Format;
use crate::outcome::{Step, Verdict};

/// Each gives both letters a range, and so leaves no room for a guess.
const RANGES: [[&str; 2]; 5] = [
    ["x < 0", "y > 0"],
    ["x < 0", "y < 0"],
    ["x > 0", "y < 0"],
    ["x < -1", "y > 2"],
    ["x > 1", "y < -3"],
];
/// Sentences that state the ranges `@` and `#` before a display.
const WORDINGS: [&str; 4] = [
    "Let $@$ and $#$. Then",
    "Für $@$ und $#$ gilt",
    "Olkoon $@$, $#$.",
    "$@$，$#$ 时，",
];

/// Each rules out that `X` and `Y` are independent.
const DEPENDENCES: [&str; 4] = [
    r"Let $\operatorname{Cov}(X, Y) = \rho$.",
    r"Here $\operatorname{Cov}(X, Y) = -2$.",
    "Put $Y = 3X + 1$.",
    "The variables $X$ and $Y$ are correlated.",
];
const NEEDING_INDEPENDENCE: [&str; 3] = [
    r"\operatorname{Var}(X + Y) = \operatorname{Var}(X) + \operatorname{Var}(Y)",
    r"\operatorname{Var}(X + Y) = \operatorname{Var}(X) + \operatorname{Var}(Y) + \operatorname{Cov}(X, Y)",
    r"\mathbb{E}[X Y] = \mathbb{E}[X] \mathbb{E}[Y]",
];

/// Formulas of which each follows from some of the others.
const ENTANGLED: [&str; 9] = [
    "$$u = v + 1$$",
    "So $$v = u - 1$$",
    "$$2u - 2v = 2$$",
    "where $w = u v$.",
    "$$u^2 - u = u (u - 1) = w$$",
    r"$$\frac{w}{u} = v, \quad u = v + 1$$",
    "Hence $$w = v^2 + v$$",
    r"$$w + v = v (u + 1) = u^2 - 1, \text{ where } v = u - 1$$",
    r"$$\boxed{u - v = 1}$$",
];

fn last_verdict(note: &str) -> Verdict {
    let report = check(&Checker::default(), note, Format::Markdown);
    report
        .steps
        .last()
        .map(|step| step.verdict)
        .unwrap_or_default()
}

fn rests_on(step: &Step, other: &Step) -> bool {
    step.verdict.is_confirmed()
        && step
            .uses
            .iter()
            .filter_map(|used| used.span)
            .any(|span| span.covers(other.sign))
}

/// Strikes out the steps that rest on none of the others, until only circles are left.
fn has_circle(mut steps: Vec<&Step>) -> bool {
    while let Some(free) = steps
        .iter()
        .position(|step| !steps.iter().any(|other| rests_on(step, other)))
    {
        steps.remove(free);
    }
    !steps.is_empty()
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn no_guess_contradicts_a_stated_range(
        rewriting in select(&REWRITINGS[..]),
        (a, b) in (select(&TERMS[..]), select(&TERMS[..])),
        [first, second] in select(&RANGES[..]),
        wording in select(&WORDINGS[..]),
    ) {
        let step = rewriting.replace('A', &format!("({a})")).replace('B', &format!("({b})"));
        let note = format!("{}\n\n$${step}$$\n", wording.replace('@', first).replace('#', second));
        let is_false = verdicts(&format!("assume {first}, {second}\n{step}\n")) == [Verdict::Broken];
        prop_assert!(!(is_false && last_verdict(&note).is_confirmed()), "{note}");
    }

    #[test]
    fn no_support_is_circular(formulas in subsequence(&ENTANGLED[..], 2..=7).prop_shuffle()) {
        let note = formulas.join("\n\n");
        let report = check(&Checker::default(), &note, Format::Markdown);
        prop_assert!(!has_circle(report.steps.iter().collect()), "{note}");
    }
}

#[test]
fn no_guess_contradicts_a_stated_dependence() {
    for (dependence, step) in itertools::iproduct!(DEPENDENCES, NEEDING_INDEPENDENCE) {
        let note = format!("{dependence}\n\n$${step}$$\n");
        assert!(!last_verdict(&note).is_confirmed(), "{note}");
    }
}
