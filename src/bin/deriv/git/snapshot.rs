//! The files of the index or of a commit, read through a single git process.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Component, Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Stdio};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, bail};
use deriv::Files;

use super::{Repository, git, records};
use crate::input::decode;

/// A longer chain of symbolic links is taken for a loop.
const MOST_LINKS: usize = 8;

pub struct Snapshot {
    entries: BTreeMap<PathBuf, Entry>,
    objects: Mutex<Objects>,
}

struct Entry {
    object: String,
    is_link: bool,
}

impl Snapshot {
    /// What is staged.
    pub fn of_index(repository: &Repository) -> Result<Snapshot> {
        Snapshot::of_listing(repository, &repository.run(&["ls-files", "--stage", "-z"])?)
    }

    /// The files of a commit. Before the first commit, `HEAD` has none.
    pub fn of_revision(repository: &Repository, revision: &str) -> Result<Snapshot> {
        let tree = format!("{revision}^{{tree}}");
        let listing = match repository.run(&[
            "rev-parse",
            "--verify",
            "--quiet",
            "--end-of-options",
            &tree,
        ]) {
            Ok(id) => {
                repository.run(&["ls-tree", "-r", "-z", String::from_utf8_lossy(&id).trim()])?
            }
            Err(_) if revision == "HEAD" => Vec::new(),
            Err(_) => bail!(
                "git knows no commit `{revision}`; a shallow clone may have to fetch it first"
            ),
        };
        Snapshot::of_listing(repository, &listing)
    }

    fn of_listing(repository: &Repository, listing: &[u8]) -> Result<Snapshot> {
        let entry = |record: &[u8]| {
            let tab = record.iter().position(|&byte| byte == b'\t')?;
            let fields: Vec<&str> = str::from_utf8(&record[..tab]).ok()?.split(' ').collect();
            // A tree lists mode, type and object; the index lists mode, object and stage, which is 0 once merged.
            let (&[mode, "blob", object] | &[mode, object, "0"]) = fields.as_slice() else {
                return None;
            };
            let is_submodule = mode == "160000";
            let entry = Entry {
                object: object.to_owned(),
                is_link: mode == "120000",
            };
            (!is_submodule).then(|| (repository.path(&record[tab + 1..]), entry))
        };
        let objects = Objects::open(&repository.root).context("cannot run git")?;
        Ok(Snapshot {
            entries: records(listing).filter_map(entry).collect(),
            objects: Mutex::new(objects),
        })
    }

    /// The regular files at or under a path.
    pub fn files_under<'a>(&'a self, path: &'a Path) -> impl Iterator<Item = &'a Path> {
        self.entries_under(path)
            .filter(|(_, entry)| !entry.is_link)
            .map(|(path, _)| path.as_path())
    }

    pub fn contains(&self, path: &Path) -> bool {
        self.entries.contains_key(path)
    }

    /// The text of a file. Symbolic links lead to other files of the snapshot, never to the disk.
    pub fn text(&self, path: &Path) -> io::Result<String> {
        let mut path = normalize(path);
        for _ in 0..MOST_LINKS {
            let entry = self.entries.get(&path).ok_or(io::ErrorKind::NotFound)?;
            let text = self
                .objects
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .text(&entry.object)?;
            if !entry.is_link {
                return Ok(text);
            }
            path = normalize(&path.with_file_name(text));
        }
        Err(io::Error::other("too many levels of symbolic links"))
    }

    fn entries_under<'a>(
        &'a self,
        path: &'a Path,
    ) -> impl Iterator<Item = (&'a PathBuf, &'a Entry)> {
        self.entries
            .range(path.to_owned()..)
            .take_while(move |(candidate, _)| candidate.starts_with(path))
    }
}

impl Files for Snapshot {
    fn read(&self, path: &Path) -> Option<String> {
        self.text(path).ok()
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        let folder = normalize(folder);
        let paths = self.entries_under(&folder).map(|(path, _)| path);
        paths
            .filter(|path| path.parent() == Some(&folder))
            .cloned()
            .collect()
    }

    fn walk(&self, folder: &Path, most: usize) -> Option<Vec<PathBuf>> {
        let folder = normalize(folder);
        let files: Vec<_> = self
            .files_under(&folder)
            .take(most + 1)
            .map(Path::to_owned)
            .collect();
        (files.len() <= most).then_some(files)
    }
}

/// Resolves `..` in an absolute path without looking at the disk.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => _ = normal.pop(),
            component => normal.push(component),
        }
    }
    normal
}

/// A running `git cat-file --batch`, which ends when its input is dropped.
struct Objects {
    requests: ChildStdin,
    replies: BufReader<ChildStdout>,
}

impl Objects {
    fn open(root: &Path) -> io::Result<Objects> {
        let Child { stdin, stdout, .. } = git(root, &["cat-file", "--batch"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let (requests, replies) = stdin.zip(stdout).ok_or(io::ErrorKind::BrokenPipe)?;
        Ok(Objects {
            requests,
            replies: BufReader::new(replies),
        })
    }

    fn text(&mut self, object: &str) -> io::Result<String> {
        self.requests.write_all(format!("{object}\n").as_bytes())?;
        let mut header = String::new();
        self.replies.read_line(&mut header)?;
        let size: u64 = (header
            .split_whitespace()
            .nth(2)
            .and_then(|size| size.parse().ok()))
        .ok_or_else(|| io::Error::other(format!("git does not have its object {object}")))?;
        let mut contents = self.replies.by_ref().take(size);
        let text = decode(&mut contents);
        // The rest of a refused file and the line break after it stand before the next reply.
        contents.set_limit(contents.limit() + 1);
        io::copy(&mut contents, &mut io::sink())?;
        text
    }
}
