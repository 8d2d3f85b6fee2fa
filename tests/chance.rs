//! Steps of probability and information get their verdicts, in `.deriv` text and in notes.

mod checking;

use deriv::Verdict::{Agrees, Broken, Given, Proved, Suspect, Unchecked};
use deriv::{Format, Options, Verdict};

fn allowed(label: &str) -> &'static [Verdict] {
    match label {
        "proved" => &[Proved],
        "true" => &[Proved, Agrees],
        "false" => &[Broken],
        "flagged" => &[Broken, Suspect],
        "open" => &[Unchecked, Given],
        _ => panic!("an unknown label: {label}"),
    }
}

/// Checks each labelled line after the title above it, and compares the verdict on its last step with its label.
fn assert_verdicts(table: &str, format: Format, text: fn(&str, &str) -> String) {
    let mut wrong = Vec::new();
    for section in table.split("\n# ").skip(1) {
        let (title, lines) = section.split_once('\n').expect("a title has steps");
        for (label, step) in lines.lines().filter_map(|line| line.split_once(' ')) {
            let report = checking::check(&text(title, step), format, Options::default());
            assert!(report.errors.is_empty(), "{step}: {:?}", report.errors);
            let verdict = report.steps.last().expect("a line has a step").verdict;
            if !allowed(label).contains(&verdict) {
                wrong.push(format!("{label}, yet {}: {step}", verdict.name()));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn declared_steps_get_their_verdicts() {
    assert_verdicts(
        include_str!("chance/steps.txt"),
        Format::Deriv,
        |statements, step| format!("{statements} ;; {step}").replace(" ;; ", "\n"),
    );
}

#[test]
fn rows_of_notes_get_their_verdicts() {
    assert_verdicts(
        include_str!("chance/rows.txt"),
        Format::Markdown,
        |prose, chain| format!("{prose}\n\n$$r = {chain}$$\n"),
    );
}
