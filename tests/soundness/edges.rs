//! The steps of `edges.txt` get their verdicts whatever the seed is.

use deriv::{Format, Options, Verdict};

use crate::checking;

const SEEDS: std::ops::Range<u64> = 0..3;

#[test]
fn no_verdict_at_an_edge_is_left_to_chance() {
    let lines = include_str!("edges.txt").lines().skip(1);
    let steps: Vec<(&str, &str)> = lines
        .filter(|line| !line.starts_with('#'))
        .filter_map(|line| line.split_once(' '))
        .collect();
    let as_derivation =
        |(_, step): &(&str, &str)| format!("# step\n{}\n", step.trim().replace(" ;; ", "\n"));
    let text: String = steps.iter().map(as_derivation).collect();
    let mut wrong = Vec::new();
    for seed in SEEDS {
        let options = Options {
            seed,
            ..Options::default()
        };
        let report = checking::check(&text, Format::Deriv, options);
        assert_eq!(report.steps.len(), steps.len(), "{:?}", report.errors);
        for ((truth, text), step) in steps.iter().zip(&report.steps) {
            let is_right = match *truth {
                "true" => step.verdict.holds(),
                "open" => step.verdict != Verdict::Broken,
                _ => step.verdict == Verdict::Broken,
            };
            if !is_right {
                wrong.push(format!("{} at seed {seed}: {text}", step.verdict.name()));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
