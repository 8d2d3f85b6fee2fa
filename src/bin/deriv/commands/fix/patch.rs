//! `--diff`: what `--fix` would do, as a patch for `git apply` or `patch -p1`.

use std::fs;
use std::io::{self, IsTerminal, Write};
use std::path::{Component, Path, PathBuf};

use similar::TextDiff;

use super::{mended, unattended_fixes};
use crate::checked::CheckedFile;
use crate::terminal::is_terminal_control;

const BYTE_ORDER_MARK: &str = "\u{feff}";

pub fn write_patch(file: &CheckedFile, out: &mut dyn Write) -> io::Result<()> {
    let fixes = unattended_fixes(file);
    if fixes.is_empty() {
        return Ok(());
    }
    // The mark is no part of the text, but a patch must match the first line byte for byte.
    let has_mark =
        fs::read(&file.name).is_ok_and(|stored| stored.starts_with(BYTE_ORDER_MARK.as_bytes()));
    let texts = [file.text.as_str(), &mended(file, &fixes)]
        .map(|text| [if has_mark { BYTE_ORDER_MARK } else { "" }, text].concat());
    let [old, new] = texts
        .each_ref()
        .map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let diff = TextDiff::configure()
        .newline_terminated(true)
        .diff_slices(&old, &new);
    let name = name_in_patch(&file.name);
    // The tab tells `patch` where a name with spaces ends.
    let [before, after] = ["a", "b"].map(|side| format!("{side}/{}\t", name.display()));
    let mut patch = diff.unified_diff().header(&before, &after).to_string();
    if io::stdout().is_terminal() {
        patch = patch.replace(is_terminal_control, "\u{fffd}");
    }
    out.write_all(patch.as_bytes())
}

/// A patch may hold neither `.`, `..` nor a link. It applies in the working folder or, for a file
/// elsewhere, at the root of the file's repository.
fn name_in_patch(name: &Path) -> PathBuf {
    let Ok(path) = name.canonicalize() else {
        return name.to_owned();
    };
    let working_folder = Path::new(".")
        .canonicalize()
        .ok()
        .filter(|folder| path.starts_with(folder));
    let base = working_folder
        .as_deref()
        .or_else(|| path.ancestors().find(|folder| folder.join(".git").exists()));
    let relative = base
        .and_then(|base| path.strip_prefix(base).ok())
        .unwrap_or(&path);
    relative
        .components()
        .filter(|part| matches!(part, Component::Normal(_)))
        .collect()
}
