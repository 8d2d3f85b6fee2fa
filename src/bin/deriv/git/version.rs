//! The files of a repository at one time: in a commit, in the index or on disk.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use deriv::{Format, Project};

use super::Snapshot;
use crate::input::{Choice, Input, Origin, Projects};

pub struct Version {
    pub project: Arc<Project>,
    /// Absent for the working tree.
    pub snapshot: Option<Arc<Snapshot>>,
    /// The folder from which files are named.
    here: PathBuf,
}

impl Version {
    pub fn on_disk(root: &Path, here: &Path) -> Version {
        Version {
            project: Projects::new().at(root),
            snapshot: None,
            here: here.to_owned(),
        }
    }

    pub fn in_git(snapshot: Snapshot, root: &Path, here: &Path) -> Version {
        let snapshot = Arc::new(snapshot);
        Version {
            project: Arc::new(Project::new(root.to_owned(), snapshot.clone())),
            snapshot: Some(snapshot),
            here: here.to_owned(),
        }
    }

    /// The note at a path, if there is one.
    pub fn note(&self, path: &Path, choice: Choice) -> Option<Input> {
        let format = Format::of(path)?;
        self.contains(path).then(|| Input {
            name: self.name(path),
            path: path.to_owned(),
            format,
            project: self.project.clone(),
            origin: self.snapshot.clone().map_or(Origin::Disk, Origin::Git),
            choice,
        })
    }

    pub fn contains(&self, path: &Path) -> bool {
        match &self.snapshot {
            Some(snapshot) => snapshot.contains(path),
            None => path.symlink_metadata().is_ok_and(|found| found.is_file()),
        }
    }

    /// The files that git has at or under a path.
    pub fn files_under(&self, path: &Path) -> Vec<PathBuf> {
        let snapshot = self.snapshot.as_ref();
        snapshot.map_or_else(Vec::new, |snapshot| snapshot.files_under(path))
    }

    /// The way from the current folder to a path.
    pub fn name(&self, path: &Path) -> PathBuf {
        let from_ancestor = |(levels, above)| {
            Some(Path::new(&"../".repeat(levels)).join(path.strip_prefix(above).ok()?))
        };
        let mut ancestors = self.here.ancestors().enumerate();
        ancestors
            .find_map(from_ancestor)
            .unwrap_or_else(|| path.to_owned())
    }
}
