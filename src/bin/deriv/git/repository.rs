//! Runs git in a repository, or in one of its submodules.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

/// The variables by which git tells a hook where the parts of its own repository are.
const LOCAL_VARIABLES: &[&str] = &[
    "GIT_COMMON_DIR",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
];

pub struct Repository {
    /// The canonical path of its work tree.
    pub root: PathBuf,
    /// The `.git` of a submodule, whose work tree need not exist.
    submodule_store: Option<PathBuf>,
}

impl Repository {
    /// The one around the current folder.
    pub fn enclosing() -> Result<Repository> {
        let at = |root| Repository {
            root,
            submodule_store: None,
        };
        let root = at(PathBuf::from(".")).ask_path(&["--show-toplevel"])?;
        Ok(at(root.canonicalize()?))
    }

    /// The submodule at a path, if it was ever fetched. Git keeps it after its folder is moved or emptied.
    pub fn submodule(&self, path: &Path) -> Option<Repository> {
        let kept = || {
            let name = path.strip_prefix(&self.root).ok()?;
            Some(self.shared_folder().ok()?.join("modules").join(name))
        };
        let checked_out = Some(path.join(".git")).filter(|store| store.exists());
        Some(Repository {
            root: path.to_owned(),
            submodule_store: Some(checked_out.or_else(kept)?),
        })
    }

    /// The folder that git takes hooks from: `core.hooksPath`, or the one that all worktrees share.
    pub fn hooks_folder(&self) -> Result<PathBuf> {
        self.ask_path(&["--git-path", "hooks"])
    }

    /// The folder with the state of this worktree, such as a merge that is under way.
    pub fn state_folder(&self) -> Result<PathBuf> {
        self.ask_path(&["--git-dir"])
    }

    /// The folder in which Git LFS keeps the contents of files.
    pub fn lfs_folder(&self) -> Result<PathBuf> {
        let storage = self.run(&["config", "--default", "lfs", "--get", "lfs.storage"])?;
        Ok(self.shared_folder()?.join(name(storage.trim_ascii_end())))
    }

    /// The environment is passed on, because during a commit it names the index that is being committed.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new("git");
        command.args(arguments);
        match &self.submodule_store {
            None => _ = command.current_dir(&self.root),
            Some(store) => {
                // Git would otherwise enter the work tree that the submodule's settings name.
                command.env("GIT_DIR", store).env("GIT_WORK_TREE", ".");
                for variable in LOCAL_VARIABLES {
                    command.env_remove(variable);
                }
            }
        }
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Result<Vec<u8>> {
        let output = self.command(arguments).output().context("cannot run git")?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        ensure!(
            output.status.success(),
            "git: {}",
            complaint.trim().trim_start_matches("fatal: ")
        );
        Ok(output.stdout)
    }

    fn shared_folder(&self) -> Result<PathBuf> {
        self.ask_path(&["--git-common-dir"])
    }

    fn ask_path(&self, question: &[&str]) -> Result<PathBuf> {
        let answer = self.run(&[&["rev-parse"], question].concat())?;
        let line = answer.strip_suffix(b"\n").unwrap_or(&answer);
        Ok(self.root.join(name(line)))
    }
}

/// A name or a path that git printed.
pub fn name(bytes: &[u8]) -> OsString {
    #[cfg(unix)]
    return std::os::unix::ffi::OsStringExt::from_vec(bytes.to_vec());
    #[cfg(not(unix))]
    return String::from_utf8_lossy(bytes).into_owned().into();
}

/// The records of a listing that was made with `-z`.
pub fn records(listing: &[u8]) -> impl Iterator<Item = &[u8]> {
    listing
        .split(|&byte| byte == 0)
        .filter(|record| !record.is_empty())
}

/// What stands before and after the first `separator`.
pub fn split_at(bytes: &[u8], separator: u8) -> Option<(&[u8], &[u8])> {
    let at = bytes.iter().position(|&byte| byte == separator)?;
    Some((&bytes[..at], &bytes[at + 1..]))
}

/// What an entry of a tree or of the index is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Absent,
    File,
    Link,
    Folder,
    Submodule,
}

impl Mode {
    pub fn of(octal: &[u8]) -> Mode {
        match octal {
            b"000000" => Mode::Absent,
            b"120000" => Mode::Link,
            b"40000" | b"040000" => Mode::Folder,
            b"160000" => Mode::Submodule,
            _ => Mode::File,
        }
    }
}
