//! `deriv check`: find the files, check them, mend them if asked, and report.

use std::cmp::Reverse;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};
use deriv::{Checker, Options};
use rayon::prelude::*;

use super::fix;
use crate::arguments::{CheckArguments, Deniable};
use crate::checked::{CheckedFile, Policy, Selection, Status};
use crate::git::{Baseline, Repository, Snapshot};
use crate::input::{self, Found, Input};
use crate::report::{OutputFormat, Run};
use crate::terminal;

pub fn run(arguments: &CheckArguments) -> Result<Status> {
    let writes_fixes = arguments.fix && !arguments.diff;
    let reads_stdin = arguments.paths.iter().any(|path| path == Path::new("-"));
    ensure!(
        !(writes_fixes && reads_stdin),
        "--fix cannot write to standard input; --diff shows the fixes"
    );
    let denies = |verdict| arguments.strict || arguments.deny.contains(&verdict);
    let policy = Policy {
        deny_suspect: denies(Deniable::Suspect),
        deny_unchecked: denies(Deniable::Unchecked),
        deny_conditional: arguments.deny.contains(&Deniable::Conditional),
    };

    let files = checked_files(arguments, policy, writes_fixes)?;
    let selection = if arguments.all {
        Selection::All
    } else {
        Selection::First
    };
    let run = Run {
        files: &files,
        policy,
        selection,
        verbose: arguments.verbose,
    };
    if arguments.diff {
        // A patch alone would not explain the exit code.
        let _ = OutputFormat::Short.write(&run, &mut std::io::stderr());
        terminal::print(|out| {
            files
                .iter()
                .try_for_each(|file| fix::write_patch(file, out))
        })?;
    } else {
        terminal::print(|out| arguments.format.write(&run, out))?;
    }
    Ok(files
        .iter()
        .map(|file| policy.status_of_file(file))
        .max()
        .unwrap_or(Status::Passed))
}

/// The checked files in the order in which they were found, then those that could not be opened.
fn checked_files(
    arguments: &CheckArguments,
    policy: Policy,
    writes_fixes: bool,
) -> Result<Vec<CheckedFile>> {
    let details = arguments.format.needs_details();
    let options = deriv::Options {
        plots: details,
        ..arguments.tuning.options(details)
    };
    let repository = (arguments.staged || arguments.since.is_some())
        .then(Repository::enclosing)
        .transpose()?;
    let baseline = (repository.as_ref().zip(arguments.since.as_deref()))
        .map(|(repository, revision)| Baseline::at(repository, revision, options, policy))
        .transpose()?;
    let (Found { inputs, refused }, index) = match &repository {
        Some(repository) if arguments.staged => {
            let index = Arc::new(Snapshot::of_index(repository)?);
            (
                repository.find_staged(&index, &arguments.paths)?,
                Some(index),
            )
        }
        _ => (input::find(&arguments.paths, arguments.stdin_format), None),
    };

    let mut files = check_all(&inputs, options);
    if writes_fixes {
        fix::apply(&inputs, &mut files, options)?;
    }
    if let Some(baseline) = baseline {
        let exists = |path: &Path| {
            index
                .as_ref()
                .map_or_else(|| path.exists(), |index| index.contains(path))
        };
        baseline.mark(inputs.iter().zip(&mut files).collect(), exists);
    }
    files.extend(refused);
    Ok(files)
}

/// Checks in parallel, and returns the files in the order of the inputs.
fn check_all(inputs: &[Input], options: Options) -> Vec<CheckedFile> {
    let mut queue: Vec<(usize, &Input)> = inputs.iter().enumerate().collect();
    // A big file that started last would leave the other threads idle.
    queue.sort_by_cached_key(|(_, input)| Reverse(input.size()));
    let mut files: Vec<(usize, CheckedFile)> = terminal::with_progress(inputs.len(), |progress| {
        let checks = queue
            .into_iter()
            .par_bridge()
            .map(|(index, input)| (index, input.check(&Checker::new(options))));
        checks.inspect(|_| progress.inc(1)).collect()
    });
    files.sort_by_key(|&(index, _)| index);
    files.into_iter().map(|(_, file)| file).collect()
}
