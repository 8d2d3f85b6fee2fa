//! Decisions that have been made before. An edit changes few claims, even in the derivation that it is in.

use std::sync::Mutex;

use rustc_hash::FxHashMap;

use crate::core::fingerprint;
use crate::judge::old_claim::{Claim, Decision, Effort, decide};
use crate::numeric::Budget;

/// Past this many decisions, all are forgotten.
const MOST_DECISIONS: usize = 20_000;

/// Each decision with the work that it took, by all that it depends on.
#[derive(Default)]
pub struct Memory(Mutex<FxHashMap<u128, (Decision, i64)>>);

impl Memory {
    /// A remembered decision is charged like a new one, so that remembering changes no verdict.
    pub fn decide(&self, claim: &Claim, effort: Effort, budget: &Budget) -> Decision {
        let (key, before) = (fingerprint(&(claim, effort, budget.left())), budget.left());
        if let Some((decision, work)) = self
            .0
            .lock()
            .ok()
            .and_then(|known| known.get(&key).cloned())
        {
            _ = budget.spend(work, crate::core::Work::Posing);
            return decision;
        }
        let decision = decide(claim, effort, budget);
        if let Ok(mut known) = self.0.lock() {
            if known.len() == MOST_DECISIONS {
                known.clear();
            }
            known.insert(key, (decision.clone(), before - budget.left()));
        }
        decision
    }
}
