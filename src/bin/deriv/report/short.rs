//! One line for each message, in the form that editors and `grep` understand.

use std::io::{self, Write};

use super::Run;
use crate::checked::{CheckedFile, Diagnostic};
use crate::terminal::printable;

pub fn write(run: &Run, out: &mut dyn Write) -> io::Result<()> {
    for file in run.files {
        let diagnostics = if run.verbose {
            every_step(file)
        } else {
            run.diagnostics(file)
        };
        for diagnostic in diagnostics {
            write_line(file, &diagnostic, out)?;
        }
    }
    Ok(())
}

pub fn write_line(
    file: &CheckedFile,
    diagnostic: &Diagnostic,
    out: &mut dyn Write,
) -> io::Result<()> {
    let line = format!(
        "{}: {}: {}",
        file.place(diagnostic.span),
        diagnostic.kind,
        diagnostic.full_message("; ")
    );
    writeln!(out, "{}", printable(&line))
}

fn every_step(file: &CheckedFile) -> Vec<Diagnostic<'_>> {
    let steps = file.report.steps.iter().map(Diagnostic::of_step);
    let mut diagnostics: Vec<Diagnostic> = steps.chain(file.problem_diagnostics()).collect();
    diagnostics.sort_by_key(|diagnostic| diagnostic.span.start);
    diagnostics
}
