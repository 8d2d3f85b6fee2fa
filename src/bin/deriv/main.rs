//! The command line. Files, git, colour and exit codes live here; the library takes text and returns verdicts.

mod arguments;
mod checked;
mod commands;
mod git;
mod input;
mod lsp;
mod report;
mod terminal;

use std::process::ExitCode;

use clap::Parser;

use crate::arguments::Arguments;
use crate::checked::Status;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    std::panic::set_hook(Box::new(report_panic));
    commands::run(Arguments::parse().command).unwrap_or_else(|error| {
        terminal::remark(&format!("error: {error:#}"));
        Status::Error.into()
    })
}

/// The checker catches its panics and leaves the step unchecked, so one line is enough.
fn report_panic(panic: &std::panic::PanicHookInfo) {
    let place = panic
        .location()
        .map(|place| format!(" at {place}"))
        .unwrap_or_default();
    terminal::remark(&format!(
        "internal error{place}: {}",
        panic.payload_as_str().unwrap_or("no message")
    ));
}
