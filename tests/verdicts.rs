//! The verdicts on each folder of examples, as snapshots.

mod checking;

use std::fmt::Write;
use std::path::{Path, PathBuf};

use deriv::{Format, Options, Report, Span, Step, Verdict};

struct Example {
    name: String,
    text: String,
    report: Report,
}

fn examples(folder: &str) -> Vec<Example> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let mut paths: Vec<PathBuf> = ignore::Walk::new(&folder)
        .map(|entry| entry.unwrap().into_path())
        .collect();
    paths.sort();
    let example = |path: &PathBuf| {
        let (format, text) = (Format::of(path)?, std::fs::read_to_string(path).unwrap());
        let report = checking::check(&text, format, Options::default());
        Some(Example {
            name: path.strip_prefix(&folder).unwrap().display().to_string(),
            text,
            report,
        })
    };
    let examples: Vec<Example> = paths.iter().filter_map(example).collect();
    assert!(!examples.is_empty());
    examples
}

fn line_of(text: &str, span: Span) -> usize {
    text[..span.start].matches('\n').count() + 1
}

fn broken_lines(text: &str, report: &Report) -> Vec<usize> {
    let broken = report
        .steps
        .iter()
        .filter(|step| step.verdict == Verdict::Broken);
    broken.map(|step| line_of(text, step.sign)).collect()
}

fn marked_lines(text: &str) -> Vec<usize> {
    (1..)
        .zip(text.lines())
        .filter(|(_, line)| line.contains("% BROKEN"))
        .map(|(number, _)| number)
        .collect()
}

/// Each file with a tally of its verdicts, then its errors and the steps that `is_shown` picks.
fn listing(examples: &[Example], is_shown: impl Fn(&Step) -> bool) -> String {
    let mut listing = String::new();
    for Example { name, text, report } in examples {
        let mut names: Vec<&str> = report
            .steps
            .iter()
            .map(|step| step.verdict.name())
            .collect();
        names.sort_unstable();
        let tally: Vec<String> = names
            .chunk_by(|a, b| a == b)
            .map(|same| format!("{} {}", same.len(), same[0]))
            .collect();
        writeln!(listing, "{name}: {}", tally.join(", ")).unwrap();
        for error in &report.errors {
            let hint = error
                .hint
                .as_ref()
                .map(|hint| format!(" ({hint})"))
                .unwrap_or_default();
            writeln!(
                listing,
                "  {} error: {}{hint}",
                line_of(text, error.span),
                error.message
            )
            .unwrap();
        }
        for step in report.steps.iter().filter(|step| is_shown(step)) {
            writeln!(
                listing,
                "  {} {}: {}",
                line_of(text, step.sign),
                step.verdict.name(),
                step.reason
            )
            .unwrap();
            let example = step.counterexample.iter().map(|example| {
                let values: Vec<String> = example
                    .values
                    .iter()
                    .map(|(name, value)| format!("{name} = {value}"))
                    .collect();
                format!(
                    "at [{}]: {} against {}",
                    values.join(", "),
                    example.left,
                    example.right
                )
            });
            let fix = step
                .fix
                .iter()
                .map(|fix| format!("`{}` becomes `{}`", &text[fix.span.range()], fix.new));
            for detail in example.chain(step.hints.iter().cloned()).chain(fix) {
                writeln!(listing, "      {detail}").unwrap();
            }
        }
    }
    listing
}

#[test]
fn every_derivation_holds() {
    let examples = examples("derivations");
    assert!(
        examples
            .iter()
            .all(|example| example.report.steps.iter().all(|step| step.verdict.holds()))
    );
    insta::assert_snapshot!(listing(&examples, |_| false));
}

#[test]
fn a_spoiled_step_is_caught_in_every_derivation() {
    for Example { name, text, report } in examples("derivations") {
        let is_spoilable = |step: &&Step| step.relation == "=" && step.right.latex != "0";
        let step = report.steps.iter().find(is_spoilable).unwrap();
        let (start, end) = (step.right.span.start, step.right.span.end);
        let spoiled = format!(
            r"{}2 \left( {} \right){}",
            &text[..start],
            &text[start..end],
            &text[end..]
        );
        let report = checking::check(&spoiled, Format::Deriv, Options::default());
        assert_eq!(
            broken_lines(&spoiled, &report).first(),
            Some(&line_of(&text, step.sign)),
            "in {name}"
        );
    }
}

#[test]
fn broken_steps_are_found_and_explained() {
    let examples = examples("tests/broken");
    for Example { name, text, report } in &examples {
        assert_eq!(broken_lines(text, report), marked_lines(text), "in {name}");
    }
    insta::assert_snapshot!(listing(&examples, |step| !step.verdict.holds()));
}

#[test]
fn malformed_text_is_an_error_that_spares_the_rest() {
    insta::assert_snapshot!(listing(&examples("tests/malformed"), |_| false));
}

#[test]
fn unchecked_steps_say_what_to_add() {
    insta::assert_snapshot!(listing(&examples("tests/unchecked"), |step| !step
        .verdict
        .holds()));
}

#[test]
fn notes_are_weighed() {
    insta::assert_snapshot!(listing(&examples("tests/notes"), |step| step.verdict
        != Verdict::Given));
}

#[test]
fn a_failure_in_guessed_notation_is_neither_passed_nor_flagged() {
    let examples = examples("tests/foreign");
    for Example { name, report, .. } in &examples {
        let is_open = |step: &Step| matches!(step.verdict, Verdict::Unchecked | Verdict::Given);
        assert!(report.steps.iter().all(is_open), "in {name}");
    }
    insta::assert_snapshot!(listing(&examples, |_| true));
}

#[test]
fn a_step_means_what_its_statements_and_layout_say() {
    let examples = examples("tests/meanings");
    for Example { name, text, report } in &examples {
        assert_eq!(broken_lines(text, report), marked_lines(text), "in {name}");
    }
    insta::assert_snapshot!(listing(&examples, |_| true));
}

#[test]
fn school_solutions_are_confirmed_and_raise_no_alarm() {
    let examples = examples("tests/school");
    for Example { name, report, .. } in &examples {
        let has_alarm = report.steps.iter().any(|step| step.verdict.is_flagged());
        assert!(!has_alarm && report.errors.is_empty(), "in {name}");
    }
    insta::assert_snapshot!(listing(&examples, |step| step.verdict == Verdict::Unchecked));
}

#[test]
fn what_strangers_write_is_read_as_they_mean_it() {
    let examples = examples("tests/habits");
    for Example { name, report, .. } in &examples {
        let alarms: Vec<&Step> = report
            .steps
            .iter()
            .filter(|step| step.verdict.is_flagged())
            .collect();
        assert!(alarms.is_empty(), "in {name}: {alarms:?}");
    }
    insta::assert_snapshot!(listing(&examples, |step| step.verdict == Verdict::Unchecked));
}

#[test]
fn each_argument_is_followed_and_its_one_slip_is_found() {
    for Example { name, text, report } in examples("tests/arguments") {
        let lines = |report: &Report, text: &str, test: fn(Verdict) -> bool| -> Vec<usize> {
            let steps = report.steps.iter().filter(|step| test(step.verdict));
            steps.map(|step| line_of(text, step.sign)).collect()
        };
        assert_eq!(
            lines(&report, &text, Verdict::is_flagged),
            [0; 0],
            "in {name}"
        );
        let confirmed = lines(&report, &text, Verdict::is_confirmed);
        for (line, slip) in (1..)
            .zip(text.lines())
            .filter_map(|(number, line)| Some((number, line.split_once("% SLIP ")?.1)))
        {
            assert!(confirmed.contains(&line), "{name}:{line} is not confirmed");
            let (right, wrong) = slip.split_once(" -> ").unwrap();
            let spoil = |(number, own): (usize, &str)| {
                if number == line {
                    own.replacen(right, wrong, 1)
                } else {
                    own.to_owned()
                }
            };
            let spoiled = (1..)
                .zip(text.lines())
                .map(spoil)
                .collect::<Vec<_>>()
                .join("\n");
            let report = checking::check(&spoiled, Format::Latex, Options::default());
            assert_eq!(
                lines(&report, &spoiled, Verdict::is_flagged).first(),
                Some(&line),
                "in {name}"
            );
        }
    }
}

#[test]
fn every_example_in_the_docs_has_the_verdicts_that_it_claims() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let pages = ignore::Walk::new(root.join("docs")).map(|entry| entry.unwrap().into_path());
    let mut count = 0;
    for page in pages
        .chain([root.join("README.md")])
        .filter(|page| Format::of(page).is_some())
    {
        let page = std::fs::read_to_string(page).unwrap();
        for (fence, format) in [
            ("```deriv\n", Format::Deriv),
            ("```markdown\n", Format::Markdown),
        ] {
            for block in page
                .split(fence)
                .skip(1)
                .filter_map(|rest| rest.split("```").next())
            {
                let report = checking::check(block, format, Options::default());
                let is_open =
                    |step: &Step| matches!(step.verdict, Verdict::Unchecked | Verdict::Suspect);
                assert!(
                    report.errors.is_empty() && !report.steps.iter().any(is_open),
                    "in {block}"
                );
                assert_eq!(
                    broken_lines(block, &report),
                    marked_lines(block),
                    "in {block}"
                );
                count += 1;
            }
        }
    }
    assert!(count > 15);
}

#[test]
fn the_function_reference_is_up_to_date() {
    let page = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/functions.md");
    if std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
        std::fs::write(&page, deriv::function_reference()).unwrap();
    }
    assert_eq!(
        std::fs::read_to_string(page).unwrap(),
        deriv::function_reference()
    );
}
