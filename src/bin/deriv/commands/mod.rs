//! One module for each command.

mod check;
mod explain;
mod fix;
mod hook;

use anyhow::Result;
use clap::CommandFactory;

use crate::arguments::{Arguments, Command};
use crate::checked::Status;
use crate::terminal;

pub fn run(command: Command) -> Result<Status> {
    match command {
        Command::Check(arguments) => {
            return arguments.tuning.pool()?.install(|| check::run(&arguments));
        }
        Command::Explain(arguments) => arguments
            .tuning
            .pool()?
            .install(|| explain::run(&arguments))?,
        Command::Hook(action) => hook::run(action)?,
        Command::Lsp(tuning) => crate::lsp::serve(&tuning.pool()?, tuning.options(true))?,
        Command::Completions { shell } => {
            // The generator panics if it cannot write, so it is not given the pipe itself.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "deriv", &mut script);
            terminal::print(|out| out.write_all(&script))?;
        }
    }
    Ok(Status::Passed)
}
