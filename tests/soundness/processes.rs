//! The steps of `processes.txt` get the verdicts that their titles allow.

use deriv::Verdict::{Agrees, Broken, Proved, Unchecked};
use deriv::{Format, Options, Verdict};

use crate::checking;

fn allowed(title: &str) -> &'static [Verdict] {
    match title {
        "proved" => &[Proved],
        "true" => &[Proved, Agrees],
        "false" => &[Broken],
        "true, but hard" => &[Proved, Agrees, Unchecked],
        "false, but hard" => &[Broken, Unchecked],
        _ => panic!("an unknown title: {title}"),
    }
}

#[test]
fn limits_series_integrals_and_orders_get_their_verdicts() {
    let mut wrong = Vec::new();
    for section in include_str!("processes.txt").split("\n# ").skip(1) {
        let (title, steps) = section.split_once('\n').expect("a title has steps");
        for line in steps.lines() {
            let text = line.replace(" ;; ", "\n");
            let report = checking::check(&text, Format::Deriv, Options::default());
            let [step] = report.steps.as_slice() else {
                panic!("not one step: {line}");
            };
            if !allowed(title).contains(&step.verdict) {
                wrong.push(format!("{title}, yet {}: {line}", step.verdict.name()));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
