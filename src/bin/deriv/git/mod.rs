//! What deriv asks of git, which it runs only for `--staged`, `--since` and `hook`.

mod baseline;
mod regression;
mod snapshot;
mod staged;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

pub use baseline::Baseline;
pub use snapshot::Snapshot;

/// The work tree around the current folder.
pub struct Repository {
    /// Its canonical path.
    pub root: PathBuf,
}

impl Repository {
    pub fn enclosing() -> Result<Repository> {
        let root = Repository {
            root: PathBuf::from("."),
        }
        .ask_path(&["--show-toplevel"])?;
        Ok(Repository {
            root: root.canonicalize()?,
        })
    }

    /// The folder that git takes hooks from: `core.hooksPath`, or the one that all worktrees share.
    pub fn hooks_folder(&self) -> Result<PathBuf> {
        self.ask_path(&["--git-path", "hooks"])
    }

    fn ask_path(&self, question: &[&str]) -> Result<PathBuf> {
        let answer = self.run(&[&["rev-parse"], question].concat())?;
        Ok(self.path(answer.strip_suffix(b"\n").unwrap_or(&answer)))
    }

    /// The place of a path that git printed.
    fn path(&self, bytes: &[u8]) -> PathBuf {
        #[cfg(unix)]
        let name = <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes);
        #[cfg(not(unix))]
        let name = &*String::from_utf8_lossy(bytes);
        self.root.join(name)
    }

    fn run(&self, arguments: &[&str]) -> Result<Vec<u8>> {
        let output = git(&self.root, arguments)
            .output()
            .context("cannot run git")?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        ensure!(
            output.status.success(),
            "git: {}",
            complaint.trim().trim_start_matches("fatal: ")
        );
        Ok(output.stdout)
    }
}

/// The environment is passed on, because during a commit it names the index that is being committed.
fn git(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new("git");
    command.current_dir(folder).args(arguments);
    command
}

/// The records of a listing that was made with `-z`.
fn records(listing: &[u8]) -> impl Iterator<Item = &[u8]> {
    listing
        .split(|&byte| byte == 0)
        .filter(|record| !record.is_empty())
}
