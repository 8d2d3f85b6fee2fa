//! Compares the steps of files with those at an earlier commit. They are known by their formulas, so they may move.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::Result;
use deriv::{Checker, Format, Options, Project, Source, Step, Verdict};
use rayon::prelude::*;

use super::regression::{claim, held_before, is_in_doubt};
use super::{Repository, Snapshot};
use crate::checked::{CheckedFile, Policy};
use crate::input::Input;

pub struct Baseline {
    root: PathBuf,
    snapshot: Arc<Snapshot>,
    project: Project,
    options: Options,
    policy: Policy,
}

/// How often each claim got each failing verdict. A mistake that was copied since is a new mistake.
type Failures = HashMap<(String, Verdict), usize>;

impl Baseline {
    pub fn at(
        repository: &Repository,
        revision: &str,
        options: Options,
        policy: Policy,
    ) -> Result<Baseline> {
        let root = repository.root.clone();
        let snapshot = Arc::new(Snapshot::of_revision(repository, revision)?);
        let project = Project::new(root.clone(), snapshot.clone());
        Ok(Baseline {
            root,
            snapshot,
            project,
            options,
            policy,
        })
    }

    /// Marks the old failures of files, and raises the alarm for new ones. `exists` tells which paths are still there.
    pub fn mark(&self, mut files: Vec<(&Input, &mut CheckedFile)>, exists: impl Fn(&Path) -> bool) {
        files.retain(|(input, file)| self.may_matter(&input.path, file));
        let (kept, added): (Vec<_>, Vec<_>) = files
            .into_iter()
            .partition(|(input, _)| self.snapshot.contains(&input.path));
        kept.into_par_iter().for_each(|(input, file)| {
            let old = self.steps(&input.path).unwrap_or_default();
            let held = held_before(&old, &file.report.steps);
            if !held.is_empty() {
                *file = input.check(&Checker::new(self.options).with_held_before(held));
            }
            self.mark_file(file, &mut self.failures(&old));
        });
        if !added.is_empty() {
            // A new file may be any vanished one under another name, however much it was edited on the way.
            let notes = self
                .snapshot
                .files_under(&self.root)
                .filter(|path| Format::of(path).is_some());
            let vanished: Vec<&Path> = notes.filter(|path| !exists(path)).collect();
            let old: Vec<Step> = vanished
                .par_iter()
                .filter_map(|path| self.steps(path))
                .flatten_iter()
                .collect();
            let mut failures = self.failures(&old);
            for (_, file) in added {
                self.mark_file(file, &mut failures);
            }
        }
    }

    /// Whether the earlier text could change what is said of this file.
    fn may_matter(&self, path: &Path, file: &CheckedFile) -> bool {
        let steps = &file.report.steps;
        let is_edited = || {
            self.snapshot
                .text(path)
                .is_ok_and(|old| *old != *file.text.as_str())
        };
        steps.iter().any(|step| self.policy.reports(step))
            || (steps.iter().any(is_in_doubt) && is_edited())
    }

    fn mark_file(&self, file: &mut CheckedFile, failures: &mut Failures) {
        for (index, step) in file
            .report
            .steps
            .iter()
            .enumerate()
            .filter(|(_, step)| self.policy.reports(step))
        {
            // A step that was broken has got no worse, whatever it is now.
            for verdict in [step.verdict, Verdict::Broken] {
                if let Some(count @ 1..) = failures.get_mut(&(claim(step), verdict)) {
                    *count -= 1;
                    file.preexisting.insert(index);
                    break;
                }
            }
        }
    }

    fn failures(&self, steps: &[Step]) -> Failures {
        let mut failures = Failures::new();
        for step in steps.iter().filter(|step| self.policy.reports(step)) {
            *failures.entry((claim(step), step.verdict)).or_default() += 1;
        }
        failures
    }

    fn steps(&self, path: &Path) -> Option<Vec<Step>> {
        let text = self.snapshot.text(path).ok()?;
        let source = Source {
            text: &text,
            format: Format::of(path)?,
            home: Some((&self.project, path)),
        };
        Some(
            CheckedFile::check(
                path,
                &source,
                &Checker::new(Options {
                    details: false,
                    plots: false,
                    ..self.options
                }),
                &AtomicBool::new(false),
            )?
            .report
            .steps,
        )
    }
}
