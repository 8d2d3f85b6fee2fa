//! An earlier commit, and how the files that are checked differ from it.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::Result;
use itertools::Itertools;

use super::repository::{Mode, Repository, name, records};
use super::version::Version;
use crate::input::{Choice, Input};

pub struct Commit {
    pub version: Version,
    /// The paths that were added, edited or removed since.
    pub changed: BTreeSet<PathBuf>,
    /// Whether one of them is a link or a submodule, which can put any file in the place of another.
    is_rewired: bool,
}

impl Commit {
    /// `version` holds the files of the tree with this id.
    pub fn new(
        repository: &Repository,
        tree: &str,
        version: Version,
        present: &Version,
    ) -> Result<Commit> {
        let mut diff = vec![
            "diff",
            "--raw",
            "-z",
            "--no-renames",
            "--ignore-submodules=dirty",
        ];
        diff.extend(present.snapshot.as_ref().map(|_| "--cached"));
        diff.extend([tree, "--"]);
        let (mut changed, mut is_rewired) = (BTreeSet::new(), false);
        for (fields, path) in records(&repository.run(&diff)?).tuples() {
            // The old and the new mode come first, after a colon.
            let mut modes = fields[1..]
                .split(|&byte| byte == b' ')
                .take(2)
                .map(Mode::of);
            is_rewired |= modes.any(|mode| matches!(mode, Mode::Link | Mode::Submodule));
            changed.insert(repository.root.join(name(path)));
        }
        Ok(Commit {
            version,
            changed,
            is_rewired,
        })
    }

    /// Whether a note that has not changed since could mean something else now. Most commits leave every macro alone,
    /// and this spares them the reading of all the notes.
    pub fn may_have_other_macros(&self, present: &Version) -> bool {
        let offers_differ =
            |path: &PathBuf| self.version.project.offer(path) != present.project.offer(path);
        self.is_rewired || self.changed.iter().any(offers_differ)
    }

    /// Whether a note that has not changed since does mean something else now.
    pub fn reads_otherwise(&self, note: &Input) -> bool {
        let earlier = self.version.note(&note.path, Choice::Found);
        let both = earlier.zip(note.read().ok());
        both.is_some_and(|(earlier, text)| !note.reads_like(&earlier, &text))
    }
}
