//! Puts new text into a user's file, and changes nothing else about it.

use std::fs::{self, Metadata, OpenOptions};
use std::io::{Seek, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::input::encode_like;

pub fn replace_text(path: &Path, old: &str, new: &str) -> Result<()> {
    let metadata = fs::metadata(path)?;
    ensure!(
        metadata.is_file() && !metadata.permissions().readonly(),
        "it is read-only"
    );
    let stored = fs::read(path)?;
    ensure!(
        encode_like(&stored, old) == stored,
        "it is not valid UTF-8 or UTF-16, or it changed during the check"
    );
    let bytes = encode_like(&stored, new);
    if has_other_names(&metadata) {
        overwrite(path, stored.len(), &bytes)
    } else {
        swap(path, &metadata, &bytes)
    }
}

#[cfg(unix)]
fn has_other_names(metadata: &Metadata) -> bool {
    std::os::unix::fs::MetadataExt::nlink(metadata) > 1
}

#[cfg(not(unix))]
fn has_other_names(_: &Metadata) -> bool {
    false
}

/// Replaces the file in one step, so that a crash leaves either the old text or the new.
fn swap(path: &Path, metadata: &Metadata, bytes: &[u8]) -> Result<()> {
    let mut replacement =
        tempfile::NamedTempFile::new_in(path.parent().context("it is in no folder")?)?;
    replacement.write_all(bytes)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away; anyone else becomes its owner, as with an editor.
        let _ = fchown(
            replacement.as_file(),
            Some(metadata.uid()),
            Some(metadata.gid()),
        );
    }
    replacement
        .as_file()
        .set_permissions(metadata.permissions())?;
    replacement.as_file().sync_all()?;
    replacement.persist(path)?;
    Ok(())
}

/// Keeps hard links. The file grows first, so that a full disk stops it before any old byte is lost.
fn overwrite(path: &Path, old_length: usize, bytes: &[u8]) -> Result<()> {
    let mut file = OpenOptions::new().write(true).open(path)?;
    let (start, growth) = bytes.split_at(old_length.min(bytes.len()));
    file.seek(std::io::SeekFrom::End(0))?;
    if let Err(error) = file.write_all(growth) {
        file.set_len(old_length as u64)?;
        return Err(error.into());
    }
    file.rewind()?;
    file.write_all(start)?;
    file.set_len(bytes.len() as u64)?;
    Ok(file.sync_all()?)
}
