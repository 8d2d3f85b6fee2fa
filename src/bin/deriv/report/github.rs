//! Workflow commands, which GitHub Actions shows as annotations on the changed lines.

use std::io::{self, Write};

use itertools::Itertools;

use super::{Run, summary};
use crate::checked::{CheckedFile, Diagnostic, Position};
use crate::terminal::is_terminal_control;

/// Of each level, GitHub shows only the first so many annotations of a step of a job.
const MOST_SHOWN: usize = 10;

struct Annotation<'a> {
    file: &'a CheckedFile,
    diagnostic: Diagnostic<'a>,
}

pub fn write(run: &Run, out: &mut dyn Write) -> io::Result<()> {
    let mut all: Vec<Annotation> = run
        .files
        .iter()
        .flat_map(|file| annotations(run, file))
        .collect();
    // The few places go to what is new, and to steps before remarks on the text.
    all.sort_by_key(|annotation| {
        (
            annotation.diagnostic.is_preexisting,
            annotation.diagnostic.step.is_none(),
        )
    });
    for annotation in &all {
        annotation.write(out)?;
    }
    let counts = all.iter().counts_by(Annotation::level);
    if counts.values().any(|count| *count > MOST_SHOWN) {
        writeln!(
            out,
            "GitHub annotates only the first {MOST_SHOWN} messages of each level: the others are in this log."
        )?;
    }
    writeln!(out, "{}", summary(run.files))
}

fn annotations<'a>(run: &Run, file: &'a CheckedFile) -> impl Iterator<Item = Annotation<'a>> {
    let annotation = move |diagnostic: Diagnostic<'a>| Annotation { file, diagnostic };
    run.diagnostics(file).into_iter().map(annotation)
}

impl Annotation<'_> {
    /// An old failure has a level of its own, so that it never takes the place of a new one.
    fn level(&self) -> &'static str {
        if self.diagnostic.is_preexisting {
            "notice"
        } else {
            self.diagnostic.severity.name()
        }
    }

    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let level = self.level();
        let path = escape_property(&self.file.name.to_string_lossy());
        let Position { line, column } = self.file.position(self.diagnostic.span);
        let title = escape_property(&self.diagnostic.title());
        let message = escape_message(&self.diagnostic.full_message("\n"));
        writeln!(
            out,
            "::{level} file={path},line={line},col={column},title={title}::{message}"
        )
    }
}

fn escape_message(text: &str) -> String {
    text.replace('%', "%25")
        .replace('\r', "%0D")
        .replace('\n', "%0A")
        .replace(is_terminal_control, "\u{fffd}")
}

fn escape_property(text: &str) -> String {
    escape_message(text).replace(':', "%3A").replace(',', "%2C")
}
