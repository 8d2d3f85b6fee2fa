//! Standard output and standard error, which may be terminals, or pipes that nobody reads any more.

use std::io::{self, BufWriter, ErrorKind, IsTerminal, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anyhow::Context;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

/// Work that ends sooner shows no progress bar.
const PATIENCE: Duration = Duration::from_millis(400);

/// Writes to standard output. A reader that has seen enough and left is no error.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> anyhow::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

/// Writes a line to standard error, if anyone is listening.
pub fn remark(line: &str) {
    let _ = writeln!(io::stderr(), "{}", printable(line));
}

/// Runs work that counts its files on a bar, which appears only if the work lasts and someone is watching.
pub fn with_progress<T>(files: usize, work: impl FnOnce(&ProgressBar) -> T) -> T {
    let bar = &ProgressBar::with_draw_target(Some(files as u64), ProgressDrawTarget::hidden());
    std::thread::scope(|scope| {
        let (_working, ended) = mpsc::channel::<()>();
        if io::stderr().is_terminal() {
            scope.spawn(move || {
                let style =
                    ProgressStyle::with_template("checking {bar:30} {pos}/{len} files, {elapsed}");
                bar.set_style(style.expect("the template is valid"));
                while ended.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
                    if bar.is_hidden() {
                        bar.set_draw_target(ProgressDrawTarget::stderr());
                    }
                    bar.tick();
                }
                bar.finish_and_clear();
            });
        }
        work(bar)
    })
}

/// The text as one line that cannot move the cursor, change colours or reverse the direction of writing.
pub fn printable(text: &str) -> String {
    text.replace(['\n', '\r', '\t'], " ")
        .replace(is_terminal_control, "\u{fffd}")
}

/// Whether a terminal would act on this character instead of showing it.
pub fn is_terminal_control(character: char) -> bool {
    let is_directional = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    (character.is_control() || is_directional) && !matches!(character, '\n' | '\r' | '\t')
}

/// A count with its noun, such as "1 step" or "2 steps".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
