//! What the points came to, and the decision that follows.

use super::Outcome;
use crate::core::{Agreement, NoValue, Points};
use crate::decide::{Decision, Effort, Failure};
use crate::flint::Bits;

/// One point may agree by coincidence.
const FEWEST_POINTS: usize = 2;
/// A search that was cut short has missed some styles, and must show more.
const FEWEST_POINTS_IF_EXHAUSTED: usize = 3;

#[derive(Default)]
pub struct Tally {
    /// At how many random points the claim held, and to how many bits at the worst.
    pub held: usize,
    pub least_bits: Option<Bits>,
    /// Edges are special, so holding there alone shows nothing of the other points.
    pub held_at_edges: usize,
    pub failure: Option<Box<Failure>>,
    /// The most telling reason for which a point was passed over.
    pub why: Option<NoValue>,
    /// Whether there was nothing to vary, so that one point settles it.
    pub is_constant: bool,
    /// Whether the claim was proved exactly, wherever it applies.
    pub is_proved: bool,
    /// Whether it held at some point by an estimate.
    pub is_estimated: bool,
}

impl Tally {
    /// The decision, given how to describe agreement.
    pub fn decision(self, effort: Effort, describe: impl FnOnce(&Tally) -> Agreement) -> Decision {
        let needed = if self.is_constant || effort.is_screen {
            1
        } else if self.is_exhausted() {
            FEWEST_POINTS_IF_EXHAUSTED
        } else {
            FEWEST_POINTS
        };
        match self.failure {
            Some(failure) => Decision::Fails(failure),
            None if self.held >= needed => Decision::Agrees(self.qualified(describe(&self))),
            None => Decision::Undecided(self.why.unwrap_or(NoValue::Undefined)),
        }
    }

    /// The decision where the edges are the evidence. An equation may have one solution alone, but
    /// a search that was cut short may have missed another.
    pub fn decision_on_solutions(self, agreement: Agreement) -> Decision {
        let has_held = self.held + self.held_at_edges > 0;
        let agreement = self.qualified(agreement);
        match (self.failure, self.why) {
            (Some(failure), _) => Decision::Fails(failure),
            (None, Some(why)) if why.is_final() => Decision::Undecided(why),
            (None, _) if has_held => Decision::Agrees(agreement),
            (None, why) => Decision::Undecided(why.unwrap_or(NoValue::Undefined)),
        }
    }

    fn qualified(&self, agreement: Agreement) -> Agreement {
        let digits = match agreement {
            _ if !self.is_estimated => return agreement,
            Agreement::Digits { digits, .. } => Some(digits),
            _ => None,
        };
        let points = self.points();
        Agreement::Estimated { digits, points }
    }

    /// Whether the claim held at the only point that there is.
    pub fn holds_as_constant(&self) -> bool {
        self.is_constant && self.held > 0
    }

    pub fn points(&self) -> Points {
        (!self.is_constant).then_some(self.held)
    }

    /// Whether no further point could change the decision.
    pub(super) fn is_settled(&self) -> bool {
        let has_outcome = self.held > 0 || self.why.is_some();
        self.failure.is_some()
            || self.is_proved
            || (self.is_constant && has_outcome)
            || matches!(self.why, Some(NoValue::Unsupported(_)))
    }

    pub(super) fn is_exhausted(&self) -> bool {
        matches!(self.why, Some(NoValue::Exhausted(_)))
    }

    pub(super) fn record(&mut self, outcome: Outcome) {
        match outcome {
            Outcome::Holds(bits) => {
                self.held += 1;
                self.least_bits = Some(self.least_bits.map_or(bits, |least| least.min(bits)));
            }
            Outcome::Fails(failure) => self.failure = Some(failure),
            Outcome::Skipped(why) => self.note(why),
        }
    }

    pub(super) fn note(&mut self, why: NoValue) {
        if self.why.is_none_or(|known| weight(why) > weight(known)) {
            self.why = Some(why);
        }
    }
}

/// How much a reason tells of why a claim is undecided.
fn weight(why: NoValue) -> u8 {
    match why {
        NoValue::Imprecise => 0,
        NoValue::Undefined => 1,
        NoValue::Infinite(_) | NoValue::Unsettled(_) => 2,
        NoValue::Unsupported(_) => 3,
        NoValue::Exhausted(_) => 4,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::core::{Unsettled, Work};

    fn decided(outcomes: impl IntoIterator<Item = Outcome>, held_at_edges: usize) -> Decision {
        let mut tally = Tally {
            held_at_edges,
            ..Tally::default()
        };
        for outcome in outcomes {
            tally.record(outcome);
        }
        let effort = Effort {
            seed: 0,
            digits: 50,
            is_screen: false,
            simplifies: false,
        };
        tally.decision(effort, |tally| Agreement::Ordered(tally.points()))
    }

    #[test]
    fn agreement_takes_several_random_points() {
        assert!(decided([Outcome::Holds(0), Outcome::Holds(0)], 0).holds());
        assert!(!decided([Outcome::Holds(0)], 10).holds());
        let exhausted = Outcome::Skipped(NoValue::Exhausted(Work::Terms));
        assert!(!decided([Outcome::Holds(0), Outcome::Holds(0), exhausted], 0).holds());
    }

    #[test]
    fn the_most_telling_reason_is_given() {
        let telling = NoValue::Unsettled(Unsettled::Integral);
        let reasons = [NoValue::Undefined, telling, NoValue::Imprecise];
        let decision = decided(reasons.map(Outcome::Skipped), 0);
        assert!(matches!(decision, Decision::Undecided(why) if why == telling));
    }
}
