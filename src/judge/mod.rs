//! A chain in, a judgement on each of its steps out.
//!
//! [`declared`] takes the statements of `.deriv` text at their word. [`notes`] looks for a
//! hypothesis under which a step holds ([`search`]), and weighs what a failure proves ([`alarm`]).

mod alarm;
mod declared;
mod judgement;
mod notes;
mod search;

use rayon::prelude::*;

pub use judgement::{Continuation, Grounds, Judgement, Reason};

use crate::argument::Step;

/// The steps must be all those of one chain, in order.
pub fn judge(steps: &[Step]) -> Vec<Judgement> {
    let mut judgements = match steps.first() {
        Some(step) if step.context.derivation.is_note() => notes::judge(steps),
        _ => declared::judge(steps),
    };
    for position in 1..judgements.len() {
        let [before, own] = &mut judgements[position - 1..=position] else {
            continue;
        };
        let are_flagged = before.verdict.is_flagged() && own.verdict.is_flagged();
        own.echoes_previous = are_flagged && (own.echoes_previous || own.shares_mend_with(before));
    }
    judgements
}

/// The steps of a chain are shared between threads, since one may cost as much as a whole note.
fn in_parallel<T: Send>(steps: &[Step], judge: impl Fn(&Step) -> T + Sync + Send) -> Vec<T> {
    steps.par_iter().with_max_len(1).map(judge).collect()
}
