//! The report for a person at a terminal.

use std::io::{self, Write};

use super::{Run, Snippets, coverage, short, summary};
use crate::checked::Diagnostic;
use crate::terminal::printable;

pub fn write(run: &Run, out: &mut dyn Write) -> io::Result<()> {
    let snippets = Snippets::for_stdout();
    for file in run.files {
        if run.verbose && !file.report.steps.is_empty() {
            for step in &file.report.steps {
                short::write_line(file, &Diagnostic::of_step(step), out)?;
            }
            writeln!(out)?;
        }
        for diagnostic in run.diagnostics(file) {
            writeln!(out, "{}\n", snippets.diagnostic(file, &diagnostic))?;
        }
    }
    for line in coverage::lines(run.files) {
        writeln!(out, "{}", printable(&line))?;
    }
    writeln!(out, "{}", summary(run.files))
}
