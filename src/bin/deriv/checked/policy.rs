//! Which verdicts fail a run.

use std::process::ExitCode;

use deriv::{Step, Verdict};

use super::CheckedFile;

/// How a run ended, from best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Passed,
    /// No step is broken, but one that had to be confirmed was not.
    Unconfirmed,
    Broken,
    Error,
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> ExitCode {
        ExitCode::from(match status {
            Status::Passed => 0,
            Status::Broken => 1,
            Status::Error => 2,
            Status::Unconfirmed => 3,
        })
    }
}

/// What fails a run besides errors, broken steps and unchecked steps of `.deriv` text.
#[derive(Clone, Copy, Default)]
pub struct Policy {
    pub deny_suspect: bool,
    pub deny_unchecked: bool,
    pub deny_conditional: bool,
}

impl Policy {
    pub fn status_of_step(self, step: &Step) -> Status {
        match step.verdict {
            Verdict::Broken => Status::Broken,
            Verdict::Suspect if self.deny_suspect => Status::Unconfirmed,
            Verdict::Unchecked if self.deny_unchecked || step.declared => Status::Unconfirmed,
            Verdict::Conditional if self.deny_conditional => Status::Unconfirmed,
            _ => Status::Passed,
        }
    }

    /// Whether people are told of this step without asking for it.
    pub fn reports(self, step: &Step) -> bool {
        step.verdict.is_flagged() || self.status_of_step(step) != Status::Passed
    }

    pub fn status_of_file(self, file: &CheckedFile) -> Status {
        if file.new_errors().next().is_some() {
            return Status::Error;
        }
        let new_steps = file
            .report
            .steps
            .iter()
            .enumerate()
            .filter(|(index, _)| !file.preexisting.contains(index));
        new_steps
            .map(|(_, step)| self.status_of_step(step))
            .max()
            .unwrap_or(Status::Passed)
    }
}
