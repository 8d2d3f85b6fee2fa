//! `--fix` and `--diff`: the fixes that may be applied unattended.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use deriv::{Checker, Fix, Options};
use rayon::prelude::*;
use similar::TextDiff;

use crate::checked::{CheckedFile, extent};
use crate::input::{Input, encode_like};
use crate::terminal::{is_terminal_control, remark};

/// Mends the files on disk, and replaces their verdicts with those on the mended text.
pub fn apply(inputs: &[Input], files: &mut [CheckedFile], options: Options) {
    let mend = |(input, file): (&Input, &mut CheckedFile)| {
        let fixes = unattended_fixes(file);
        if fixes.is_empty() {
            return Vec::new();
        }
        let text = mended(file, &fixes);
        if let Err(error) = replace_text(&input.path, file.text.as_str(), &text) {
            return vec![format!("{}: not fixed: {error:#}", file.name.display())];
        }
        let remarks = fixes
            .iter()
            .map(|fix| format!("{}: fixed: {}", file.place(fix.span), fix.message))
            .collect();
        *file = input.check_text(&text, &Checker::new(options));
        remarks
    };
    let remarks: Vec<String> = inputs.par_iter().zip(files).flat_map_iter(mend).collect();
    remarks.iter().for_each(|line| remark(line));
}

/// Writes what [`apply`] would do as a patch for `git apply` or `patch -p1`.
pub fn write_patch(file: &CheckedFile, out: &mut dyn Write) -> io::Result<()> {
    let fixes = unattended_fixes(file);
    if fixes.is_empty() {
        return Ok(());
    }
    let (name, text) = (file.name.display(), mended(file, &fixes));
    let diff = TextDiff::from_lines(file.text.as_str(), text.as_str());
    // The tab tells `patch` where a name with spaces ends.
    let mut patch = diff
        .unified_diff()
        .header(&format!("a/{name}\t"), &format!("b/{name}\t"))
        .to_string();
    if io::stdout().is_terminal() {
        patch = patch.replace(is_terminal_control, "\u{fffd}");
    }
    out.write_all(patch.as_bytes())
}

/// The fixes that are the only ones found for their steps, in source order. Each was verified by itself, so of two
/// whose steps share a side only the first is taken.
fn unattended_fixes(file: &CheckedFile) -> Vec<&Fix> {
    // By the offset at which the fix and its step start, with the offset at which they end.
    let mut taken: BTreeMap<usize, (usize, &Fix)> = BTreeMap::new();
    for step in file
        .report
        .steps
        .iter()
        .filter(|step| step.verdict.is_flagged())
    {
        let Some(fix) = step.fix.as_ref().filter(|fix| fix.is_only) else {
            continue;
        };
        let reach = extent(step).join(fix.span);
        if taken
            .range(..=reach.end)
            .next_back()
            .is_none_or(|(_, &(end, _))| end < reach.start)
        {
            taken.insert(reach.start, (reach.end, fix));
        }
    }
    taken.into_values().map(|(_, fix)| fix).collect()
}

fn mended(file: &CheckedFile, fixes: &[&Fix]) -> String {
    let (old, mut new, mut copied) = (file.text.as_str(), String::new(), 0);
    for fix in fixes {
        new.extend([&old[copied..fix.span.start], &fix.new]);
        copied = fix.span.end;
    }
    new + &old[copied..]
}

/// Replaces a file in one step, so that a crash leaves either the old text or the new.
fn replace_text(path: &Path, old: &str, new: &str) -> Result<()> {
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
    let mut replacement =
        tempfile::NamedTempFile::new_in(path.parent().context("it is in no folder")?)?;
    replacement.write_all(&encode_like(&stored, new))?;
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
