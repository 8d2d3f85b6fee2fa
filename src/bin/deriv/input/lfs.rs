//! The small texts that Git LFS puts in the place of large files.

use std::path::{Path, PathBuf};

const FIRST_LINE: &str = "version https://git-lfs.github.com/spec/v1";
const MOST_BYTES: usize = 1024;
const HASH_DIGITS: usize = 64;

pub struct Pointer<'a> {
    hash: &'a str,
}

impl Pointer<'_> {
    pub fn parse(text: &str) -> Option<Pointer<'_>> {
        let mut lines = text.lines();
        if text.len() > MOST_BYTES || lines.next()? != FIRST_LINE {
            return None;
        }
        let hash = lines.find_map(|line| line.strip_prefix("oid sha256:"))?;
        let is_hash =
            hash.len() == HASH_DIGITS && hash.bytes().all(|byte| byte.is_ascii_hexdigit());
        is_hash.then_some(Pointer { hash })
    }

    /// Where the contents lie in LFS's folder, once they have been fetched or staged.
    pub fn place_in(&self, storage: &Path) -> PathBuf {
        let steps = ["objects", &self.hash[..2], &self.hash[2..4], self.hash];
        storage.join(PathBuf::from_iter(steps))
    }
}
