//! `--fix` and `--diff`: the fixes that may be applied unattended.

mod interrupts;
mod patch;
mod replace;

use std::collections::BTreeMap;

use anyhow::Result;
use deriv::Fix;
use rayon::prelude::*;

pub use patch::write_patch;

use self::interrupts::Interrupts;
use crate::checked::{CheckedFile, extent};
use crate::input::Input;
use crate::terminal::remark;

/// Mends the files on disk, and replaces their verdicts with those on the mended text.
pub fn apply(
    inputs: &[Input],
    files: &mut [CheckedFile],
    check: impl Fn(&Input) -> CheckedFile + Sync,
) -> Result<()> {
    let interrupts = Interrupts::install()?;
    let mut changed = Vec::new();
    for (input, file) in inputs.iter().zip(files) {
        if interrupts.held_during(|| mend(input, file))? {
            changed.push((input, file));
        }
    }
    changed
        .into_par_iter()
        .for_each(|(input, file)| *file = check(input));
    Ok(())
}

/// Lists each edit, and tells whether the file was changed.
fn mend(input: &Input, file: &CheckedFile) -> bool {
    let fixes = unattended_fixes(file);
    if fixes.is_empty() {
        return false;
    }
    let text = mended(file, &fixes);
    if let Err(error) = replace::replace_text(&input.path, file.text.as_str(), &text) {
        remark(&format!("{}: not fixed: {error:#}", file.name.display()));
        return false;
    }
    for fix in fixes {
        remark(&format!("{}: fixed: {}", file.place(fix.span), fix.message));
    }
    true
}

/// The fixes that are certain, in source order. Each was verified by itself, so of two
/// whose steps share a side only the first is taken.
fn unattended_fixes(file: &CheckedFile) -> Vec<&Fix> {
    // By the offset at which the fix and its step start, with the offset at which they end.
    let mut taken: BTreeMap<usize, (usize, &Fix)> = BTreeMap::new();
    for step in &file.report.steps {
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
