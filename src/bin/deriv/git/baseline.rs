//! Finds the steps that already failed at an earlier commit. They are known by their formulas, so they may move.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::Result;
use deriv::{Checker, Format, Options, Project, Source, Step, Verdict};
use rayon::prelude::*;

use super::{Repository, Snapshot};
use crate::checked::{CheckedFile, Policy};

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
            options: Options {
                details: false,
                plots: false,
                ..options
            },
            policy,
        })
    }

    /// Marks the old failures of files, given with their absolute paths. `exists` tells which paths are still there.
    pub fn mark(&self, mut files: Vec<(&Path, &mut CheckedFile)>, exists: impl Fn(&Path) -> bool) {
        files.retain(|(_, file)| {
            file.report
                .steps
                .iter()
                .any(|step| self.policy.reports(step))
        });
        let (kept, added): (Vec<_>, Vec<_>) = files
            .into_iter()
            .partition(|(path, _)| self.snapshot.contains(path));
        kept.into_par_iter()
            .for_each(|(path, file)| self.mark_file(file, &mut self.failures(&[path])));
        if !added.is_empty() {
            // A new file may be any vanished one under another name, however much it was edited on the way.
            let notes = self
                .snapshot
                .files_under(&self.root)
                .filter(|path| Format::of(path).is_some());
            let mut failures =
                self.failures(&notes.filter(|path| !exists(path)).collect::<Vec<_>>());
            for (_, file) in added {
                self.mark_file(file, &mut failures);
            }
        }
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

    fn failures(&self, paths: &[&Path]) -> Failures {
        let steps: Vec<Step> = paths
            .par_iter()
            .filter_map(|path| self.steps(path))
            .flatten_iter()
            .collect();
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
                &Checker::new(self.options),
                &AtomicBool::new(false),
            )?
            .report
            .steps,
        )
    }
}

/// What a step says, apart from its spacing and alignment.
fn claim(step: &Step) -> String {
    let formula = format!(
        "{}\0{}\0{}",
        step.left.latex, step.relation, step.right.latex
    );
    formula.replace(r"\\", "").replace(
        |character: char| character.is_whitespace() || character == '&',
        "",
    )
}
