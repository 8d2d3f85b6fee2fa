//! Chooses the files that `--staged` checks.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use deriv::{Format, Project};

use super::snapshot::normalize;
use super::{Repository, Snapshot, records};
use crate::input::{Found, Input, Origin};

impl Repository {
    /// The index's files under the paths or, without any path, those that the next commit would change.
    pub fn find_staged(&self, index: &Arc<Snapshot>, paths: &[PathBuf]) -> Result<Found> {
        let here = Path::new(".").canonicalize()?;
        let mut found = Found::default();
        let mut wanted = Vec::new();
        if paths.is_empty() {
            let changed = self.run(&[
                "diff",
                "--cached",
                "--name-only",
                "--no-renames",
                "--diff-filter=d",
                "-z",
            ])?;
            wanted.extend(records(&changed).map(|name| self.path(name)));
        }
        for name in paths {
            let path = name
                .canonicalize()
                .unwrap_or_else(|_| normalize(&here.join(name)));
            if index.files_under(&path).next().is_none() && !path.is_dir() {
                found.refuse(name, "is not in git's index".to_owned());
            }
            wanted.push(path);
        }
        let project = Arc::new(Project::new(self.root.clone(), index.clone()));
        for path in wanted
            .iter()
            .flat_map(|path| index.files_under(path))
            .collect::<BTreeSet<&Path>>()
        {
            let Some(format) = Format::of(path) else {
                continue;
            };
            let (name, origin) = (relative(path, &here), Origin::Git(index.clone()));
            found.admit(Input {
                name,
                path: path.to_owned(),
                format,
                project: project.clone(),
                origin,
            });
        }
        Ok(found)
    }
}

/// The way from a folder to a path.
fn relative(path: &Path, folder: &Path) -> PathBuf {
    let from_ancestor = |(levels, above)| {
        Some(Path::new(&"../".repeat(levels)).join(path.strip_prefix(above).ok()?))
    };
    folder
        .ancestors()
        .enumerate()
        .find_map(from_ancestor)
        .unwrap_or_else(|| path.to_owned())
}
