//! No true step is flagged and no false one is passed, on steps that were generated without the checker's help.
//!
//! `DERIV_SOUNDNESS_STEPS` sets how many steps of each kind are tried, and `DERIV_SOUNDNESS_SEED` which ones.
//! With `--nocapture` the verdicts are counted by topic.

#[path = "../checking/mod.rs"]
mod checking;
mod edges;
mod latex;
mod law;
mod methods;
mod polynomials;
mod processes;
mod properties;
mod rewrite;
mod rules;
mod term;

use std::collections::BTreeMap;

use deriv::{Format, Options, Verdict};
use fastrand::Rng;

const STEPS_IN_A_FILE: usize = 200;
/// Without such a floor, a checker that decides nothing would pass.
const LEAST_DECIDED_PERCENT: usize = 95;

#[test]
fn no_true_step_is_flagged() {
    assert_sound(true);
}

#[test]
fn no_spoiled_step_is_passed() {
    assert_sound(false);
}

fn assert_sound(is_true: bool) {
    let (count, topics) = (setting("DERIV_SOUNDNESS_STEPS", 1100), law::topics());
    let mut random = Rng::with_seed(setting("DERIV_SOUNDNESS_SEED", 0) as u64);
    let mut tally: BTreeMap<&str, BTreeMap<Verdict, usize>> = BTreeMap::new();
    let (mut wrong, mut undecided) = (0, 0);
    for first in (0..count).step_by(STEPS_IN_A_FILE) {
        let topics = (first..count)
            .take(STEPS_IN_A_FILE)
            .map(|index| &topics[index % topics.len()]);
        let steps: Vec<_> = topics
            .map(|topic| (topic.name, topic.step(is_true, &mut random)))
            .collect();
        let text: String = steps
            .iter()
            .map(|(topic, step)| format!("# {topic}\n{step}\n"))
            .collect();
        let report = checking::check(&text, Format::Deriv, Options::default());
        assert_eq!(
            report.steps.len(),
            steps.len(),
            "each law makes one step: {:?}",
            report.errors
        );
        for ((topic, text), step) in steps.iter().zip(&report.steps) {
            *tally
                .entry(topic)
                .or_default()
                .entry(step.verdict)
                .or_default() += 1;
            if step.verdict == Verdict::Unchecked {
                undecided += 1;
                println!("# undecided, {is_true}: {}\n{text}", step.reason);
            } else if step.verdict.holds() != is_true {
                wrong += 1;
                println!(
                    "# {}, but {is_true}: {}\n{text}",
                    step.verdict.name(),
                    step.reason
                );
            }
        }
    }
    tally
        .iter()
        .for_each(|(topic, verdicts)| println!("% {is_true} steps of {topic}: {verdicts:?}"));
    assert_eq!(wrong, 0, "wrong verdicts among {count}");
    assert!(
        100 * (count - undecided) >= LEAST_DECIDED_PERCENT * count,
        "{undecided} of {count} are undecided"
    );
}

fn setting(variable: &str, default: usize) -> usize {
    std::env::var(variable).map_or(default, |value| {
        value.parse().expect("the setting is a whole number")
    })
}
