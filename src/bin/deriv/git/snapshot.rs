//! The files of the index or of a commit, as a checkout would have them: with links followed, and submodules at the
//! commits that are recorded for them.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::Result;
use deriv::{Files, Source};
use itertools::Itertools;

use super::objects::Objects;
use super::repository::{Mode, name, records, split_at};

/// A path that leads through more symbolic links is taken for a loop.
const MOST_LINKS: usize = 40;

pub struct Snapshot {
    root: PathBuf,
    top: Node,
}

struct Node {
    mode: Mode,
    objects: Arc<Objects>,
    id: String,
    /// Those of a commit's folders are read when they are first needed.
    members: OnceLock<Members>,
}

type Members = BTreeMap<OsString, Node>;

impl Snapshot {
    /// What is staged, apart from the files with an unresolved conflict.
    pub fn of_index(objects: &Arc<Objects>) -> Result<Snapshot> {
        let listing = objects.repository.run(&["ls-files", "--stage", "-z"])?;
        let mut top = Node::empty_folder(objects);
        for (fields, path) in records(&listing).filter_map(|record| split_at(record, b'\t')) {
            if let Some((mode, id, b"0")) = fields.split(|&byte| byte == b' ').collect_tuple() {
                let id = String::from_utf8_lossy(id).into_owned();
                top.insert(path, Node::new(Mode::of(mode), objects, id));
            }
        }
        let root = objects.repository.root.clone();
        Ok(Snapshot { root, top })
    }

    pub fn of_tree(objects: &Arc<Objects>, id: String) -> Snapshot {
        Snapshot {
            root: objects.repository.root.clone(),
            top: Node::new(Mode::Folder, objects, id),
        }
    }

    /// The repository's own regular files at or under a path.
    pub fn files_under(&self, path: &Path) -> Vec<PathBuf> {
        let Some((real, node)) = self.resolve(path) else {
            return Vec::new();
        };
        let is_own = Arc::ptr_eq(&node.objects, &self.top.objects);
        let files = node.files(real, &[Mode::Folder]);
        files.take_while(|_| is_own).collect()
    }

    /// Whether a regular file has this very path.
    pub fn contains(&self, path: &Path) -> bool {
        self.resolve(path)
            .is_some_and(|(real, node)| node.mode == Mode::File && real == path)
    }

    pub fn text(&self, path: &Path, limit: usize) -> io::Result<String> {
        match self.resolve(path) {
            Some((_, node)) if node.mode == Mode::File => node.objects.text(&node.id, limit),
            _ => Err(io::ErrorKind::NotFound.into()),
        }
    }

    /// Where a path really leads. Symbolic links lead to other files of the snapshot, never to the disk.
    fn resolve(&self, path: &Path) -> Option<(PathBuf, &Node)> {
        let mut path = normalize(path);
        for _ in 0..MOST_LINKS {
            let mut parts = path.strip_prefix(&self.root).ok()?.iter();
            let (mut reached, mut node) = (self.root.clone(), &self.top);
            while node.mode != Mode::Link {
                let Some(part) = parts.next() else {
                    return Some((reached, node));
                };
                node = node.members(&reached).get(part)?;
                reached.push(part);
            }
            let target = node.objects.text(&node.id, Source::MOST_BYTES).ok()?;
            path = normalize(&reached.with_file_name(target).join(parts.as_path()));
        }
        None
    }
}

impl Files for Snapshot {
    fn read(&self, path: &Path) -> Option<String> {
        self.text(path, Source::MOST_BYTES).ok()
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        let Some((real, node)) = self.resolve(folder) else {
            return Vec::new();
        };
        let is_file = |path: &PathBuf| {
            self.resolve(path)
                .is_some_and(|(_, node)| node.mode == Mode::File)
        };
        let names = node.members(&real).keys();
        names
            .map(|name| folder.join(name))
            .filter(is_file)
            .collect()
    }

    fn walk(&self, folder: &Path, most: usize) -> Option<Vec<PathBuf>> {
        let (real, node) = self.resolve(folder)?;
        let files: Vec<PathBuf> = node
            .files(real.clone(), &[Mode::Folder, Mode::Submodule])
            .take(most + 1)
            .filter_map(|file| Some(folder.join(file.strip_prefix(&real).ok()?)))
            .collect();
        (files.len() <= most).then_some(files)
    }
}

impl Node {
    fn new(mode: Mode, objects: &Arc<Objects>, id: String) -> Node {
        Node {
            mode,
            objects: objects.clone(),
            id,
            members: OnceLock::new(),
        }
    }

    fn empty_folder(objects: &Arc<Objects>) -> Node {
        Node {
            members: Members::new().into(),
            ..Node::new(Mode::Folder, objects, String::new())
        }
    }

    /// Adds a file of the index, and the folders on its path.
    fn insert(&mut self, path: &[u8], file: Node) {
        let Some(members) = self.members.get_mut() else {
            return;
        };
        match split_at(path, b'/') {
            None => _ = members.insert(name(path), file),
            Some((folder, rest)) => members
                .entry(name(folder))
                .or_insert_with(|| Node::empty_folder(&self.objects))
                .insert(rest, file),
        }
    }

    /// What lies directly inside the node, which is at `path`. A submodule that was not fetched is empty.
    fn members(&self, path: &Path) -> &Members {
        let read = || {
            let objects = match self.mode {
                Mode::Folder => self.objects.clone(),
                Mode::Submodule => Arc::new(Objects::new(self.objects.repository.submodule(path)?)),
                _ => return None,
            };
            let entries = objects.entries(&self.id).ok()?.into_iter();
            let nodes =
                entries.map(|entry| (entry.name, Node::new(entry.mode, &objects, entry.id)));
            Some(nodes.collect())
        };
        self.members.get_or_init(|| read().unwrap_or_default())
    }

    /// The regular files at any depth, inside nodes of the kinds that are `entered`.
    fn files(&self, path: PathBuf, entered: &[Mode]) -> impl Iterator<Item = PathBuf> {
        let mut pending = vec![(path, self)];
        std::iter::from_fn(move || {
            loop {
                let (path, node) = pending.pop()?;
                if node.mode == Mode::File {
                    return Some(path);
                }
                if entered.contains(&node.mode) {
                    let members = node.members(&path).iter().rev();
                    pending.extend(members.map(|(name, member)| (path.join(name), member)));
                }
            }
        })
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
