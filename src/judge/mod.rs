//! A derivation in, a judgement on each of its steps out.
//!
//! [`declared`] takes the statements of `.deriv` text at their word. [`notes`] looks for what each step of a note
//! follows from ([`search`]), and then weighs what the failures prove ([`alarm`]).

mod alarm;
mod declared;
mod judgement;
mod notes;
mod search;
mod standing;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;

pub use alarm::{Feature, Weighing};
pub use judgement::{Grounds, Judgement, Reason};
pub use search::Tried;

use crate::argument::Step;
use crate::span::Span;

/// The steps of each chain of one derivation, and what else bears on them.
#[derive(Clone, Copy)]
pub struct Docket<'a> {
    pub chains: &'a [Vec<Step<'a>>],
    /// The signs of the steps that held in an earlier version of the text.
    pub held_before: &'a [Span],
    pub cancelled: &'a AtomicBool,
}

/// The judgements on the steps of each chain. `None` if the work was cancelled.
pub fn judge(docket: Docket) -> Option<Vec<Vec<Judgement>>> {
    let is_note = docket
        .chains
        .iter()
        .flatten()
        .next()
        .is_some_and(|step| step.context.derivation.is_note());
    let mut chains = if is_note {
        notes::judge(docket)?
    } else {
        docket.each_chain(
            |index| declared::judge(&docket.chains[index]),
            Judgement::after_panic,
        )?
    };
    chains
        .iter_mut()
        .for_each(|judgements| mark_echoes(judgements));
    Some(chains)
}

impl Docket<'_> {
    /// Works on the chains in parallel. A fault in the checker costs one chain, never the file.
    fn each_chain<T: Send>(
        self,
        work: impl Fn(usize) -> Vec<T> + Sync,
        after_panic: fn() -> T,
    ) -> Option<Vec<Vec<T>>> {
        let guarded = |index: usize| {
            catch_unwind(AssertUnwindSafe(|| work(index)))
                .unwrap_or_else(|_| self.chains[index].iter().map(|_| after_panic()).collect())
        };
        let indices = (0..self.chains.len()).into_par_iter().with_max_len(1);
        indices
            .map(|index| (!self.cancelled.load(Ordering::Relaxed)).then(|| guarded(index)))
            .collect()
    }
}

fn mark_echoes(judgements: &mut [Judgement]) {
    for position in 1..judgements.len() {
        let [before, own] = &mut judgements[position - 1..=position] else {
            continue;
        };
        let are_flagged = before.verdict.is_flagged() && own.verdict.is_flagged();
        own.echoes_previous = are_flagged && (own.echoes_previous || own.shares_mend_with(before));
    }
}

/// The steps of a chain are shared between threads, since one may cost as much as a whole note.
fn in_parallel<T: Send>(steps: &[Step], judge: impl Fn(&Step) -> T + Sync + Send) -> Vec<T> {
    steps.par_iter().with_max_len(1).map(judge).collect()
}
