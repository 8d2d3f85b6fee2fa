//! How many claims were checked, and what keeps most of the others from it.

use std::cmp::Reverse;

use deriv::Verdict;
use itertools::Itertools;

use crate::checked::CheckedFile;
use crate::terminal::counted;

const MOST_BLOCKERS: usize = 2;

/// Nothing if every claim was checked, which the tally then shows.
pub fn lines(files: &[CheckedFile]) -> Vec<String> {
    let steps = files.iter().flat_map(|file| &file.report.steps);
    let claims = steps.filter(|step| step.verdict != Verdict::Given);
    let (unchecked, checked): (Vec<_>, Vec<_>) =
        claims.partition(|step| step.verdict == Verdict::Unchecked);
    if unchecked.is_empty() {
        return Vec::new();
    }
    let headline = format!(
        "{} checked, {} not",
        counted(checked.len(), "claim"),
        unchecked.len()
    );
    let blockers = unchecked
        .iter()
        .filter_map(|step| step.blocker.as_ref())
        .counts();
    let commonest = blockers
        .into_iter()
        .sorted_by_key(|(blocker, count)| (Reverse(*count), *blocker));
    let causes = commonest.take(MOST_BLOCKERS).map(|(blocker, count)| {
        format!("  {count} blocked by {}: {}", blocker.cause, blocker.remedy)
    });
    [headline].into_iter().chain(causes).collect()
}
