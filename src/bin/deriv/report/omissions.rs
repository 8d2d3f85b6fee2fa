//! Warnings about what a run did not check, lest its success be taken for a verdict.

use std::collections::BTreeMap;
use std::path::PathBuf;

use deriv::Verdict;
use itertools::Itertools;

use crate::checked::CheckedFile;
use crate::input::readable_extensions;
use crate::terminal::counted;

pub fn passed_over(formats: &BTreeMap<&str, Vec<PathBuf>>) -> Option<String> {
    let describe = |(format, names): (&&str, &Vec<PathBuf>)| {
        let first = names.first()?.display();
        Some(match names.len() - 1 {
            0 => format!("{format} ({first})"),
            others => format!("{format} ({first} and {others} more)"),
        })
    };
    let count = formats.values().map(Vec::len).sum();
    (count > 0).then(|| {
        format!(
            "passed over {} that deriv cannot read: {}",
            counted(count, "file"),
            formats.iter().filter_map(describe).join(", ")
        )
    })
}

/// Says why, unless there was a claim to check or an error that speaks for itself.
pub fn nothing_to_check(files: &[CheckedFile]) -> Option<String> {
    let steps = || files.iter().flat_map(|file| &file.report.steps);
    let has_error = files.iter().any(|file| !file.report.errors.is_empty());
    if has_error || steps().any(|step| step.verdict != Verdict::Given) {
        return None;
    }
    let reason = if files.is_empty() {
        format!("found no notes; deriv reads {}", readable_extensions())
    } else if steps().next().is_none() {
        format!(
            "found no equation or inequality in {}",
            counted(files.len(), "file")
        )
    } else {
        "every step is a definition, a premise or skipped".to_owned()
    };
    Some(format!("nothing to check: {reason}"))
}
