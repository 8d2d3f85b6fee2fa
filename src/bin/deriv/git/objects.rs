//! The contents of a repository's files and folders, read through a single git process. Nothing is asked of an LFS server.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Stdio};
use std::sync::{Mutex, OnceLock, PoisonError};

use itertools::Itertools;

use super::repository::{Mode, Repository, name, split_at};
use crate::input::{Pointer, decode};

pub struct Objects {
    pub repository: Repository,
    batch: Mutex<Option<Batch>>,
    lfs_folder: OnceLock<Option<PathBuf>>,
}

/// A member of a folder.
pub struct Entry {
    pub name: OsString,
    pub mode: Mode,
    pub id: String,
}

impl Objects {
    pub fn new(repository: Repository) -> Objects {
        Objects {
            repository,
            batch: Mutex::default(),
            lfs_folder: OnceLock::new(),
        }
    }

    /// The id of the object that a revision names.
    pub fn id(&self, revision: &str) -> Option<String> {
        Some(self.bytes(revision, usize::MAX).ok()?.0)
    }

    /// The text of a file. If it is in LFS and was not fetched, that is the pointer.
    pub fn text(&self, id: &str, limit: usize) -> io::Result<String> {
        let text = decode(&self.bytes(id, limit + 1)?.1[..], limit)?;
        let contents = Pointer::parse(&text).and_then(|pointer| {
            let folder = self
                .lfs_folder
                .get_or_init(|| self.repository.lfs_folder().ok());
            File::open(pointer.place_in(folder.as_ref()?)).ok()
        });
        contents.map_or(Ok(text), |file| decode(file, limit))
    }

    /// The members of a tree, or of the tree of a commit.
    pub fn entries(&self, id: &str) -> io::Result<Vec<Entry>> {
        let (id, tree) = self.bytes(&format!("{id}^{{tree}}"), usize::MAX)?;
        let mut rest = &tree[..];
        let next_entry = || {
            let (mode, after_mode) = split_at(rest, b' ')?;
            let (member, after_name) = split_at(after_mode, 0)?;
            let (hash, after_hash) = after_name.split_at_checked(id.len() / 2)?;
            rest = after_hash;
            Some(Entry {
                name: name(member),
                mode: Mode::of(mode),
                id: hash.iter().map(|byte| format!("{byte:02x}")).collect(),
            })
        };
        Ok(std::iter::from_fn(next_entry).collect())
    }

    /// An object's id, and up to `most` of its bytes.
    fn bytes(&self, revision: &str, most: usize) -> io::Result<(String, Vec<u8>)> {
        let missing = || io::Error::other(format!("git does not have its object {revision}"));
        if revision.contains('\n') {
            return Err(missing());
        }
        let mut idle = self.batch.lock().unwrap_or_else(PoisonError::into_inner);
        let mut batch = match idle.take() {
            Some(batch) => batch,
            None => Batch::start(&self.repository)?,
        };
        let Some((id, size)) = batch.ask(revision)? else {
            *idle = Some(batch);
            return Err(missing());
        };
        let mut bytes = vec![0; size.min(most)];
        batch.replies.read_exact(&mut bytes)?;
        // Starting git again is quicker than letting it unpack the rest of a huge file.
        if size <= most {
            batch.replies.skip_until(b'\n')?;
            *idle = Some(batch);
        }
        Ok((id, bytes))
    }
}

/// A running `git cat-file --batch`.
struct Batch {
    process: Child,
    replies: BufReader<ChildStdout>,
}

impl Batch {
    fn start(repository: &Repository) -> io::Result<Batch> {
        let mut process = repository
            .command(&["cat-file", "--batch"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()?;
        let replies = process.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?;
        Ok(Batch {
            process,
            replies: BufReader::new(replies),
        })
    }

    /// The id and the size of an object, if there is one. Its bytes come next.
    fn ask(&mut self, revision: &str) -> io::Result<Option<(String, usize)>> {
        let requests = self.process.stdin.as_mut();
        (requests.ok_or(io::ErrorKind::BrokenPipe)?)
            .write_all(format!("{revision}\n").as_bytes())?;
        let mut header = String::new();
        if self.replies.read_line(&mut header)? == 0 {
            return Err(io::Error::other("git stopped"));
        }
        let fields = header.split_whitespace().collect_tuple();
        Ok(fields.and_then(|(id, _kind, size)| Some((id.to_owned(), size.parse().ok()?))))
    }
}

impl Drop for Batch {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}
