//! What is known of a step that holds under no hypothesis.

use super::Attempt;
use super::trial::{Hindrance, Trial};
use crate::argument::{FailedClaim, Obstacle};
use crate::core::{Expr, Head};
use crate::elaborate::Untypable;
use crate::judge::Reason;

pub struct Miss {
    /// The failures under the sets of facts that fit best, the best first.
    pub failures: Vec<Mismatched>,
    /// Failures under rarer hypotheses, which count only if a slip of the pen explains them.
    pub rivals: Vec<FailedClaim>,
    /// Whether a pattern was guessed or the search was cut short.
    pub is_guessed: bool,
    /// Why the hypothesis that fits best was not decided.
    hindrance: Option<Hindrance>,
}

pub struct Mismatched {
    pub failed: FailedClaim,
    /// The terms that stand on one side alone.
    pub lopsided: Vec<Expr>,
}

impl Mismatched {
    /// Moments and probabilities come and go by their own laws, so only letters and functions count.
    pub fn lopsided_letters(&self) -> usize {
        self.lopsided
            .iter()
            .filter(|term| matches!(term.head(), Head::Symbol(_) | Head::Apply(..)))
            .count()
    }
}

impl Miss {
    /// The attempt that fits best comes first.
    pub(super) fn new(attempts: &[Attempt], rivals: Vec<FailedClaim>, is_guessed: bool) -> Miss {
        let mismatched = |attempt: &Attempt| {
            let lopsided = attempt
                .state
                .lopsided
                .iter()
                .map(|term| term.instance.clone())
                .collect();
            Some(Mismatched {
                failed: attempt.trial.failed()?.clone(),
                lopsided,
            })
        };
        let hindrance = match attempts.first().map(|best| &best.trial) {
            Some(Trial::Hindered(hindrance)) => Some(hindrance.clone()),
            _ => None,
        };
        Miss {
            failures: attempts.iter().filter_map(mismatched).collect(),
            rivals,
            is_guessed,
            hindrance,
        }
    }

    pub fn is_hindered(&self) -> bool {
        self.hindrance.is_some()
    }

    pub fn is_foreign(&self) -> bool {
        matches!(
            self.hindrance,
            Some(Hindrance::Obstacle(Obstacle::Untypable(
                Untypable::Foreign(_)
            )))
        )
    }

    /// Why the step stays unchecked.
    pub fn reason(&self) -> Reason {
        match (self.hindrance.clone(), self.failures.first()) {
            (Some(Hindrance::Obstacle(obstacle)), _) => Reason::Obstacle(obstacle),
            (Some(Hindrance::NoValue(why)), _) => Reason::Undecided(why),
            (None, Some(Mismatched { lopsided, .. })) if !lopsided.is_empty() => {
                Reason::Untied(lopsided.clone())
            }
            (None, Some(best)) => best
                .failed
                .posed
                .caveat
                .clone()
                .map_or(Reason::Unexplained, Reason::Caveat),
            (None, None) => Reason::UndefinedName,
        }
    }
}
