//! The entries of the derivations of the last text, by all that they depend on.

use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use crate::argument::Context;
use crate::core::fingerprint;
use crate::report::Entry;
use crate::span::Span;

#[derive(Default)]
pub(super) struct Memory(Mutex<FxHashMap<u128, Remembered>>);

struct Remembered {
    /// Where the derivation then began.
    start: usize,
    entries: Vec<Entry>,
    is_in_use: bool,
}

impl Memory {
    /// The entries of a derivation, which are made only if it is new.
    pub fn recall(
        &self,
        context: Context,
        make: impl FnOnce() -> Option<Vec<Entry>>,
    ) -> Option<Vec<Entry>> {
        let derivation = context.derivation;
        let (start, stored_text) = (
            derivation.span.start,
            &context.file[derivation.span.range()],
        );
        let key = fingerprint(&(
            derivation.fingerprint,
            stored_text,
            context.format,
            context.facts.inherited_fingerprint(),
        ));
        if let Some(known) = self.locked().get_mut(&key) {
            known.is_in_use = true;
            return Some(
                known
                    .entries
                    .iter()
                    .map(|entry| moved(entry.clone(), known.start, start))
                    .collect(),
            );
        }
        let entries = make()?;
        self.locked().insert(
            key,
            Remembered {
                start,
                entries: entries.clone(),
                is_in_use: true,
            },
        );
        Some(entries)
    }

    /// Keeps only what was recalled since the last call.
    pub fn forget_unused(&self) {
        self.locked()
            .retain(|_, known| std::mem::take(&mut known.is_in_use));
    }

    fn locked(&self) -> MutexGuard<'_, FxHashMap<u128, Remembered>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn moved(mut entry: Entry, from: usize, to: usize) -> Entry {
    let step = &mut entry.step;
    let own = [&mut step.sign, &mut step.left.span, &mut step.right.span];
    for span in own
        .into_iter()
        .chain(&mut step.differences)
        .chain(step.fix.as_mut().map(|fix| &mut fix.span))
    {
        *span = Span::new(span.start + to - from, span.end + to - from);
    }
    entry
}
