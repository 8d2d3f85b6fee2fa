//! Compares files with what they were at earlier commits: forgives their old failures, and raises the alarm for new ones.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use deriv::{Checker, Options};
use rayon::prelude::*;

use super::commit::Commit;
use super::failures::Failures;
use super::regression::{held_before, is_in_doubt};
use super::version::Version;
use crate::checked::{CheckedFile, Policy};
use crate::input::{Choice, Input};

pub struct Baseline<'a> {
    present: &'a Version,
    commits: Vec<Commit>,
    policy: Policy,
    /// For each file that has been compared, the failures that it no longer has.
    departed: Mutex<HashMap<PathBuf, Failures>>,
}

impl<'a> Baseline<'a> {
    pub fn new(present: &'a Version, commits: Vec<Commit>, policy: Policy) -> Baseline<'a> {
        Baseline {
            present,
            commits,
            policy,
            departed: Mutex::default(),
        }
    }

    /// Compares a file with its own past. The checker that has just checked it need not judge again what is unchanged.
    pub fn compare(&self, input: &Input, mut file: CheckedFile, checker: Checker) -> CheckedFile {
        if !self.has_new_failure(&file) && !file.report.steps.iter().any(is_in_doubt) {
            return file;
        }
        if self.is_unaltered(input, file.text.as_str()) {
            file.preexisting = file.new_failures(self.policy).collect();
            file.preexisting_errors = file.new_errors().collect();
            return file;
        }
        let earlier = self.earlier(&input.path, &checker);
        let held = held_before(&earlier, &file);
        if !held.is_empty() {
            file = input.check_text(file.text.as_str(), &checker.with_held_before(held));
        }
        let mut failures = Failures::of(&earlier, self.policy);
        failures.forgive(&mut file, self.policy);
        self.departed().insert(input.path.clone(), failures);
        file
    }

    /// Forgives the failures that have come from another file, as when one is renamed, split or joined to another.
    pub fn forgive_moved(&self, files: &mut [CheckedFile], options: Options) {
        if !files.iter().any(|file| self.has_new_failure(file)) {
            return;
        }
        let mut compared = std::mem::take(&mut *self.departed());
        let changed = self.commits.iter().flat_map(|commit| &commit.changed);
        let sources: Vec<(&PathBuf, Option<Failures>)> =
            (changed.collect::<BTreeSet<_>>().into_iter())
                .map(|path| (path, compared.remove(path)))
                .collect();
        let departed: Vec<Failures> = sources
            .into_par_iter()
            .map(|(path, known)| known.unwrap_or_else(|| self.departed_from(path, options)))
            .collect();
        let mut failures = Failures::default();
        departed.into_iter().for_each(|more| failures.absorb(more));
        for file in files {
            failures.forgive(file, self.policy);
        }
    }

    fn departed_from(&self, path: &Path, options: Options) -> Failures {
        let checker = Checker::new(options);
        let mut failures = Failures::of(&self.earlier(path, &checker), self.policy);
        if !failures.is_empty()
            && let Some(note) = self.present.note(path, Choice::Found)
        {
            failures.forgive(&mut note.check(&checker), self.policy);
        }
        failures
    }

    /// The file as it was at each commit that has it.
    fn earlier(&self, path: &Path, checker: &Checker) -> Vec<CheckedFile> {
        let check = |mut note: Input| {
            // A commit that mends `deriv.toml` does not answer for what comes to light.
            if note.fault_in_settings().is_some() {
                let mended = Input {
                    project: self.present.project.clone(),
                    ..note.clone()
                };
                if mended.fault_in_settings().is_none() {
                    note = mended;
                }
            }
            note.check(checker)
        };
        self.versions_of(path).map(check).collect()
    }

    fn is_unaltered(&self, input: &Input, text: &str) -> bool {
        self.versions_of(&input.path)
            .any(|old| old.read().is_ok_and(|old| old == text) && input.reads_like(&old, text))
    }

    fn versions_of(&self, path: &Path) -> impl Iterator<Item = Input> {
        let commits = self.commits.iter();
        commits.filter_map(|commit| commit.version.note(path, Choice::Named))
    }

    fn has_new_failure(&self, file: &CheckedFile) -> bool {
        let mut failures = file.new_failures(self.policy).chain(file.new_errors());
        failures.next().is_some()
    }

    fn departed(&self) -> MutexGuard<'_, HashMap<PathBuf, Failures>> {
        self.departed.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
