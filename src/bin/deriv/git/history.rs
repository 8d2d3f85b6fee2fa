//! The files that are checked, and the commits that they come from. It chooses the notes that a commit answers for.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use anyhow::{Result, bail};
use deriv::Format;
use itertools::Itertools;
use rayon::prelude::*;

use super::commit::Commit;
use super::objects::Objects;
use super::snapshot::normalize;
use super::version::Version;
use super::{Repository, Snapshot};
use crate::input::{Choice, Found, Input};

/// Either folder is there while a rebase is under way. `REBASE_HEAD` may outlast it.
const REBASE_FOLDERS: [&str; 2] = ["rebase-merge", "rebase-apply"];

pub struct History {
    objects: Arc<Objects>,
    here: PathBuf,
    pub present: Version,
}

impl History {
    /// That of the index or else of the working tree, in the repository around the current folder.
    pub fn open(is_staged: bool) -> Result<History> {
        let objects = Arc::new(Objects::new(Repository::enclosing()?));
        let (root, here) = (&objects.repository.root, Path::new(".").canonicalize()?);
        let present = if is_staged {
            Version::in_git(Snapshot::of_index(&objects)?, root, &here)
        } else {
            Version::on_disk(root, &here)
        };
        Ok(History {
            objects,
            here,
            present,
        })
    }

    /// The commit that a revision names. If that is `HEAD`, those that are being merged into it follow.
    pub fn commits(&self, revision: &str) -> Result<Vec<Commit>> {
        let repository = &self.objects.repository;
        let trees = match self.objects.id(revision) {
            Some(id) if self.objects.id("HEAD").as_ref() == Some(&id) => {
                [vec![id], self.incoming()?].concat()
            }
            Some(id) => vec![id],
            // Before the first commit, `HEAD` has no files.
            None if revision == "HEAD" => {
                let empty = repository.run(&["hash-object", "-t", "tree", "--stdin"])?;
                vec![String::from_utf8_lossy(&empty).trim().to_owned()]
            }
            None => bail!(
                "git knows no commit `{revision}`; a shallow clone may have to fetch it first"
            ),
        };
        let commit = |tree: String| {
            let snapshot = Snapshot::of_tree(&self.objects, tree.clone());
            let version = Version::in_git(snapshot, &repository.root, &self.here);
            Commit::new(repository, &tree, version, &self.present)
        };
        trees.into_iter().unique().map(commit).collect()
    }

    /// The index's files under the paths.
    pub fn find_staged(&self, names: &[PathBuf]) -> Found {
        let (mut found, mut files, mut named) =
            (Found::default(), BTreeSet::new(), BTreeSet::new());
        for name in names {
            let path = name
                .canonicalize()
                .unwrap_or_else(|_| normalize(&self.here.join(name)));
            let under = self.present.files_under(&path);
            if under.is_empty() && !path.is_dir() {
                let error = io::Error::other("it is not in git's index");
                found.refuse(name, Choice::Named, &error);
            }
            files.extend(under);
            named.insert(path);
        }
        for path in &files {
            let choice = if named.contains(path) {
                Choice::Named
            } else {
                Choice::Found
            };
            match self.present.note(path, choice) {
                Some(note) => _ = found.admit(note),
                None => self.pass_over(path, &mut found),
            }
        }
        found
    }

    /// The notes that none of the parents has with the same text and the same meaning.
    pub fn find_altered(&self, parents: &[Commit]) -> Found {
        let mut found = Found::default();
        let Some(head) = parents.first() else {
            return found;
        };
        let is_edited = |path: &Path| parents.iter().all(|parent| parent.changed.contains(path));
        let has_other_macros: Vec<bool> = parents
            .iter()
            .map(|parent| parent.may_have_other_macros(&self.present))
            .collect();
        let mut candidates = head.changed.clone();
        if has_other_macros[0] {
            let files = head.version.files_under(&self.objects.repository.root);
            candidates.extend(files.into_iter().filter(|path| Format::of(path).is_some()));
        }
        let is_altered = |note: &Input| {
            parents
                .iter()
                .zip(&has_other_macros)
                .all(|(parent, &has_other_macros)| {
                    parent.changed.contains(&note.path)
                        || (has_other_macros && parent.reads_otherwise(note))
                })
        };
        let note = |path: &PathBuf| {
            let choice = if is_edited(path) {
                Choice::Found
            } else {
                Choice::Influenced
            };
            self.present.note(path, choice)
        };
        let notes = candidates.par_iter().filter_map(note);
        found.inputs = notes
            .filter(|note| !note.is_excluded() && is_altered(note))
            .collect();
        for path in &head.changed {
            if Format::of(path).is_none() && is_edited(path) {
                self.pass_over(path, &mut found);
            }
        }
        found
    }

    fn pass_over(&self, path: &Path, found: &mut Found) {
        let present = &self.present;
        let home = || (present.contains(path)).then(|| (present.project.clone(), path.to_owned()));
        found.pass_over(&present.name(path), home);
    }

    /// The commits whose changes the next one takes over, in a merge, a squash, a cherry-pick or a rebase.
    fn incoming(&self) -> Result<Vec<String>> {
        let folder = self.objects.repository.state_folder()?;
        let [merged, squashed] = ["MERGE_HEAD", "SQUASH_MSG"].map(|name| {
            String::from_utf8_lossy(&fs::read(folder.join(name)).unwrap_or_default()).into_owned()
        });
        // A squash is recorded only as a log, which starts with the newest commit.
        let newest_squashed = squashed
            .lines()
            .find_map(|line| line.strip_prefix("commit "));
        let is_rebasing = REBASE_FOLDERS.iter().any(|name| folder.join(name).is_dir());
        let replayed = if is_rebasing {
            "REBASE_HEAD"
        } else {
            "CHERRY_PICK_HEAD"
        };
        let revisions = merged.lines().chain(newest_squashed).chain([replayed]);
        Ok(revisions
            .filter_map(|revision| self.objects.id(revision))
            .collect())
    }
}
