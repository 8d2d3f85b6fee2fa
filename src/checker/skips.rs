//! Withdraws the verdicts that `skip` comments cover.

use crate::document::Skip;
use crate::outcome::{Problem, Step, Verdict};
use crate::report;

/// The steps must be in source order. Returns a warning for each comment that is not needed.
pub(super) fn apply(skips: &[Skip], steps: &mut [Step]) -> Vec<Problem> {
    let mut needless = Vec::new();
    for skip in skips {
        let first = steps.partition_point(|step| step.sign.start < skip.region.start);
        let in_region = steps[first..]
            .iter_mut()
            .take_while(|step| skip.region.covers(step.sign));
        let (passed, covered) = skip.step.map_or((0, usize::MAX), |number| (number - 1, 1));
        let mut is_needed = false;
        for step in in_region.skip(passed).take(covered) {
            is_needed |= step.verdict.is_flagged() || step.verdict == Verdict::Unchecked;
            *step = report::skipped(std::mem::take(step));
        }
        if !is_needed {
            needless.push(report::needless_skip(skip));
        }
    }
    for position in 1..steps.len() {
        steps[position].echoes_previous &= steps[position - 1].verdict.is_flagged();
    }
    needless
}
