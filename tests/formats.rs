//! The notes in `tests/formats`, each of which is written in LaTeX, Typst and reStructuredText.

mod checking;

use std::fmt::Write;
use std::path::{Path, PathBuf};

use deriv::{Format, Options, Report, Step};

const OTHER_EXTENSIONS: [&str; 2] = ["typ", "rst"];

fn latex_notes() -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats");
    let entries = std::fs::read_dir(folder).unwrap();
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| Format::of(path) == Some(Format::Latex));
    paths.sort();
    paths
}

fn checked(path: &Path, text: &str) -> Report {
    let options = Options {
        details: true,
        ..Options::default()
    };
    let report = checking::check(text, Format::of(path).unwrap(), options);
    assert_eq!(
        [&report.errors[..], &report.warnings].concat(),
        [],
        "{path:?}"
    );
    report
}

fn read(path: &Path) -> String {
    std::fs::read_to_string(path).unwrap()
}

fn verdicts(report: &Report) -> Vec<String> {
    let line = |step: &Step| {
        let labels: Vec<_> = step.uses.iter().flat_map(|used| &used.label).collect();
        let resting = if labels.is_empty() {
            String::new()
        } else {
            format!(", by {labels:?}")
        };
        format!("{} {}{resting}", step.relation, step.verdict.name())
    };
    report.steps.iter().map(line).collect()
}

#[test]
fn a_note_gets_the_same_verdicts_in_every_format() {
    let mut listing = String::new();
    for latex in latex_notes() {
        let expected = verdicts(&checked(&latex, &read(&latex)));
        for other in OTHER_EXTENSIONS.map(|extension| latex.with_extension(extension)) {
            assert_eq!(
                verdicts(&checked(&other, &read(&other))),
                expected,
                "{other:?}"
            );
        }
        let name = latex.file_stem().unwrap().display();
        writeln!(listing, "{name}\n  {}", expected.join("\n  ")).unwrap();
    }
    insta::assert_snapshot!(listing);
}

#[test]
fn the_way_that_a_file_is_saved_changes_no_verdict() {
    for latex in latex_notes() {
        for path in OTHER_EXTENSIONS.map(|extension| latex.with_extension(extension)) {
            let text = read(&path);
            let saved = format!("\u{feff}{}", text.replace('\n', " \r\n"));
            assert_eq!(
                verdicts(&checked(&path, &saved)),
                verdicts(&checked(&path, &text)),
                "{path:?}"
            );
        }
    }
}

#[test]
fn a_fix_is_written_in_the_notation_of_its_note_and_mends_it() {
    let mut listing = String::new();
    for latex in latex_notes() {
        for path in OTHER_EXTENSIONS.map(|extension| latex.with_extension(extension)) {
            let mut text = read(&path);
            let mut steps = checked(&path, &text).steps.into_iter();
            let Some(fix) = steps.find_map(|step| step.fix) else {
                continue;
            };
            let (name, old) = (path.file_name().unwrap().display(), &text[fix.span.range()]);
            writeln!(listing, "{name}: `{old}` becomes `{}`", fix.new).unwrap();
            text.replace_range(fix.span.range(), &fix.new);
            let mended = checked(&path, &text);
            assert!(
                mended.steps.iter().all(|step| step.verdict.holds()),
                "{text}"
            );
        }
    }
    insta::assert_snapshot!(listing);
}

#[test]
fn the_reading_of_a_typst_side_is_typst_for_the_same_value() {
    for path in latex_notes()
        .iter()
        .map(|latex| latex.with_extension("typ"))
    {
        let text = read(&path);
        let steps = checked(&path, &text).steps;
        for step in steps
            .iter()
            .filter(|step| step.relation == "=" && step.verdict.holds())
        {
            let (typed, reading) = (
                &text[step.left.span.range()],
                step.left.reading.as_ref().unwrap(),
            );
            let again = checked(&path, &format!("{text}\n$ {typed} = {reading} $"));
            assert!(again.steps.last().unwrap().verdict.holds(), "{reading}");
        }
    }
}
