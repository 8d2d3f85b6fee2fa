//! Remembers which files and folders a project has looked at, to tell when it is out of date.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

/// When something was last changed, and its size. It is absent if there is no such thing.
type Stamp = Option<(SystemTime, u64)>;

#[derive(Default)]
pub struct Stamps(Mutex<HashMap<PathBuf, Stamp>>);

impl Stamps {
    /// To be called before the path is read, so that no change goes unseen.
    pub fn record(&self, path: &Path) {
        let stamp = stamp(path);
        self.locked().entry(path.to_owned()).or_insert(stamp);
    }

    pub fn has(&self, path: &Path) -> bool {
        self.locked().contains_key(path)
    }

    pub fn are_outdated(&self) -> bool {
        self.locked().iter().any(|(path, old)| stamp(path) != *old)
    }

    fn locked(&self) -> MutexGuard<'_, HashMap<PathBuf, Stamp>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}
