//! What is known of a step that holds under no hypothesis.

use itertools::Itertools;

use super::Attempt;
use super::trial::{Hindrance, Trial};
use crate::argument::{FailedClaim, Hypothesis, Obstacle};
use crate::core::{Domain, Expr, Head};
use crate::elaborate::{Assumption, Proposition, StatementId, Untypable, terms};
use crate::judge::Reason;

/// How many failures of each kind are kept to be weighed.
const MOST_DIRECT: usize = 3;
const MOST_LINKED: usize = 3;
const MOST_RIVALS: usize = 5;

pub struct Miss {
    /// The failures that may be the slip: of the step by itself, against earlier equations, and under rarer
    /// hypotheses. Of each kind, the one that fits best comes first.
    pub candidates: Vec<Candidate>,

    /// Whether the search ran out of work, or could not decide a hypothesis that leaves no term on one side alone.
    pub is_incomplete: bool,
    pub tried: Tried,
    /// Why the hypothesis that fits best was not decided.
    hindrance: Option<Hindrance>,
}

pub struct Candidate {
    pub failed: FailedClaim,
    /// The two sides or, with a premise, the two equations, with the facts put in.
    pub compared: [Expr; 2],
    /// The terms that stand on one side alone, or in only one of two equations.
    pub lopsided: Vec<Expr>,
    /// Whether no other failure of its kind fits better.
    pub is_best_fit: bool,
    /// Whether it is under a rarer reading or assumption, and so counts only if a typo explains it.
    pub is_rival: bool,
}

/// How far the search went.
#[derive(Clone, Default)]
pub struct Tried {
    pub fact_sets: usize,
    pub premises: Vec<StatementId>,
    pub variations: usize,
}

impl Candidate {
    /// Moments and probabilities come and go by their own laws, so only letters and functions count.
    pub fn lopsided_letters(&self) -> usize {
        self.lopsided
            .iter()
            .filter(|term| matches!(term.head(), Head::Symbol(_) | Head::Apply(..)))
            .count()
    }

    fn rival(failed: FailedClaim) -> Candidate {
        let [left, right] = failed.posed.written.each_ref().map(terms);
        let both = left.iter().chain(&right);
        let lopsided = both.filter(|(key, _)| left.contains_key(*key) != right.contains_key(*key));
        Candidate {
            lopsided: lopsided.map(|(_, term)| term.clone()).collect(),
            compared: failed.posed.written.clone(),
            is_best_fit: only_makes_sense(&failed.hypothesis),
            is_rival: !only_makes_sense(&failed.hypothesis),
            failed,
        }
    }
}

/// To name a dimension, or to keep to where a series converges, is no rarer hypothesis.
fn only_makes_sense(hypothesis: &Hypothesis) -> bool {
    let names_size =
        |assumption: &Assumption| matches!(assumption.proposition, Proposition::IsSize { .. });
    hypothesis.assumptions.iter().any(names_size) || hypothesis.domain() == Domain::UnitInterval
}

/// The attempts must be in the order of their fit.
fn candidates<'a>(
    attempts: impl IntoIterator<Item = &'a Attempt>,
) -> impl Iterator<Item = Candidate> {
    let failures = attempts
        .into_iter()
        .filter_map(|attempt| Some((attempt.trial.failed()?, &attempt.state)));
    failures
        .enumerate()
        .map(|(rank, (failed, state))| Candidate {
            failed: failed.clone(),
            compared: state.sides.clone(),
            lopsided: state
                .lopsided
                .iter()
                .map(|term| term.instance.clone())
                .collect(),
            is_best_fit: rank == 0,
            is_rival: false,
        })
}

impl Miss {
    pub(super) fn new(
        direct: &[Attempt],
        linked: &[Attempt],
        rivals: Vec<FailedClaim>,
        is_cut_short: bool,
    ) -> Miss {
        let is_undecided = |attempt: &Attempt| {
            attempt.state.lopsided.is_empty() && matches!(attempt.trial, Trial::Hindered(_))
        };
        let hindrance = match direct.first().map(|best| &best.trial) {
            Some(Trial::Hindered(hindrance)) => Some(hindrance.clone()),
            _ => None,
        };
        let compared = linked
            .iter()
            .filter(|attempt| !matches!(attempt.trial, Trial::NotTried));
        let premises =
            compared.filter_map(|attempt| Some(attempt.state.premise.as_ref()?.statement));
        let tried = Tried {
            fact_sets: direct.len() - 1,
            premises: premises.unique().collect(),
            variations: rivals.len(),
        };
        let rivals = rivals
            .into_iter()
            .map(Candidate::rival)
            .sorted_by_key(Candidate::lopsided_letters);
        let closest = candidates(linked)
            .take(MOST_LINKED)
            .chain(candidates(direct).take(MOST_DIRECT));
        Miss {
            candidates: closest.chain(rivals.take(MOST_RIVALS)).collect(),
            is_incomplete: is_cut_short || direct.iter().any(is_undecided),
            tried,
            hindrance,
        }
    }

    /// How a step that holds under a guess fails without it.
    pub(super) fn behind_guess(failed: FailedClaim) -> Miss {
        Miss {
            candidates: vec![Candidate {
                is_best_fit: true,
                is_rival: false,
                ..Candidate::rival(failed)
            }],

            is_incomplete: false,
            tried: Tried::default(),
            hindrance: None,
        }
    }

    pub fn is_hindered(&self) -> bool {
        self.hindrance.is_some()
    }

    pub fn has_unmatched_shapes(&self) -> bool {
        matches!(
            self.hindrance,
            Some(Hindrance::Obstacle(Obstacle::Untypable(Untypable::Shapes(
                _
            ))))
        )
    }

    pub fn is_foreign(&self) -> bool {
        matches!(
            self.hindrance,
            Some(Hindrance::Obstacle(Obstacle::Untypable(
                Untypable::Foreign(_) | Untypable::Space(_)
            )))
        )
    }

    /// The failure of the step by itself that fits best.
    pub fn direct(&self) -> Option<&Candidate> {
        self.candidates
            .iter()
            .find(|candidate| candidate.is_best_fit && candidate.failed.hypothesis.link().is_none())
    }

    /// Why the step stays unchecked.
    pub fn reason(&self) -> Reason {
        match (self.hindrance.clone(), self.direct()) {
            (Some(Hindrance::Obstacle(obstacle)), _) => Reason::Obstacle(obstacle),
            (Some(Hindrance::NoValue(why)), _) => Reason::Undecided(why),
            (Some(Hindrance::OldRemark), _) => Reason::AgainstOldRemark,
            _ if !self.tried.premises.is_empty() => Reason::NoConsequence,
            (None, Some(Candidate { lopsided, .. })) if !lopsided.is_empty() => {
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
