//! A cache that threads share.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

/// A value for each path, computed once. A computation must not ask the same `Memo` for another value.
pub struct Memo<T>(Mutex<FxHashMap<PathBuf, Arc<OnceLock<T>>>>);

impl<T> Default for Memo<T> {
    fn default() -> Memo<T> {
        Memo(Mutex::default())
    }
}

impl<T: Clone> Memo<T> {
    pub fn get(&self, path: &Path, compute: impl FnOnce() -> T) -> T {
        // The map is unlocked during the computation, so only threads that want the same path wait for it.
        let slot = Arc::clone(
            self.0
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .entry(path.to_owned())
                .or_default(),
        );
        slot.get_or_init(compute).clone()
    }
}
