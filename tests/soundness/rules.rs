//! The rules prove the steps of `theorems.txt`, and none of those of `fallacies.txt`.

use deriv::{Format, Options, Verdict};

use crate::checking;

#[test]
fn every_theorem_is_proved() {
    let unproved = steps_where(include_str!("theorems.txt"), |verdict| {
        verdict != Verdict::Proved
    });
    assert!(unproved.is_empty(), "not proved:\n{}", unproved.join("\n"));
}

#[test]
fn no_fallacy_is_proved() {
    let proved = steps_where(include_str!("fallacies.txt"), |verdict| {
        verdict == Verdict::Proved
    });
    assert!(proved.is_empty(), "proved:\n{}", proved.join("\n"));
}

fn steps_where(list: &str, test: impl Fn(Verdict) -> bool) -> Vec<&str> {
    let passes = |line: &&str| {
        let report = checking::check(
            &line.replace(" ;; ", "\n"),
            Format::Deriv,
            Options::default(),
        );
        let [step] = report.steps.as_slice() else {
            panic!("not one step: {line}");
        };
        test(step.verdict)
    };
    let is_step = |line: &&str| !line.is_empty() && !line.starts_with('#');
    list.lines()
        .skip(1)
        .filter(is_step)
        .filter(passes)
        .collect()
}
