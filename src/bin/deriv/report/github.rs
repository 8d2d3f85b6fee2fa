//! Workflow commands, which GitHub Actions shows as annotations on the changed lines.

use std::io::{self, Write};

use super::{Run, summary};
use crate::checked::Position;
use crate::terminal::is_terminal_control;

pub fn write(run: &Run, out: &mut dyn Write) -> io::Result<()> {
    for file in run.files {
        let path = escape_property(&file.name.to_string_lossy());
        for diagnostic in run.diagnostics(file) {
            let level = diagnostic.severity.name();
            let Position { line, column } = file.position(diagnostic.span);
            let title = escape_property(&diagnostic.title());
            let message = escape_message(&diagnostic.full_message("\n"));
            writeln!(
                out,
                "::{level} file={path},line={line},col={column},title={title}::{message}"
            )?;
        }
    }
    writeln!(out, "{}", summary(run.files))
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
