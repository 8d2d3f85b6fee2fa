//! Looks for a hypothesis under which a note's step holds: facts to apply, another reading, a narrower domain.
//!
//! Each hypothesis is screened at one rough point, and only one that passes is decided in full.
//! Facts are chosen best first, by how few terms they leave on one side alone.

mod conditions;
mod facts;
mod interest;
mod miss;
mod state;
mod trial;
mod variations;

use itertools::Itertools;
use rustc_hash::FxHashSet;

pub use miss::{Mismatched, Miss};

use self::state::State;
use self::trial::Trial;
use super::Judgement;
use crate::argument::{Fact, FailedClaim, Hypothesis, Step};
use crate::core::{Domain, Expr, Head, Work};
use crate::elaborate::{Reading, Unread};
use crate::numeric::Budget;

/// The work on all screenings of one step, and of one that is likely a definition.
const WORK: i64 = 120_000;
const BRIEF_WORK: i64 = WORK / 5;
/// The work on one screening, on all full decisions, and on posing, per node.
const SCREEN_WORK: i64 = 40_000;
const FULL_WORK: i64 = 1_000_000;
const POSING_WORK: i64 = 8;
/// The most sets of facts that are tried, and that other readings are tried with.
const MOST_STATES: usize = 14;
const MOST_VARIED: usize = 3;
/// With more terms on one side alone, no other reading will make the sides agree.
const MOST_LOPSIDED: usize = 2;

#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    /// Without the rarer hypotheses, which a likely definition does not deserve.
    Brief,
    Thorough,
    /// Thorough, but one point is enough: the answer is evidence about other steps, and no verdict.
    Screening,
}

pub enum Outcome {
    Holds(Box<Found>),
    Unread(Unread),
    Missed(Box<Miss>),
}

pub struct Found {
    pub judgement: Judgement,
    /// Whether the one fact that it needs says the same as the step.
    pub is_restatement: bool,
    /// The failures without facts that pin a letter to a value, which may hide a slip.
    pub doubt: Option<Box<Miss>>,
}

struct Search<'a> {
    step: &'a Step<'a>,
    depth: Depth,
    budget: Budget,
    full_budget: Budget,
    /// The fingerprints of the claims that have been tried.
    tried: FxHashSet<u128>,
    rivals: Vec<FailedClaim>,
    /// Whether the sets of facts have been tried, and their variations are under way.
    is_varying: bool,
}

/// One set of facts, and how the step fared with it.
struct Attempt {
    state: State,
    trial: Trial,
}

impl Attempt {
    /// The least is the best.
    fn fit(&self) -> (bool, usize, usize) {
        (
            matches!(self.trial, Trial::NotTried),
            self.state.lopsided.len(),
            self.state.cost,
        )
    }
}

pub fn search(step: &Step, depth: Depth) -> Outcome {
    let meanings = match step.meanings(&Reading::default()) {
        Ok(meanings) => meanings,
        Err(unread) => return Outcome::Unread(unread),
    };
    let mut search = Search {
        step,
        depth,
        budget: Budget::new(if depth == Depth::Brief {
            BRIEF_WORK
        } else {
            WORK
        }),
        full_budget: Budget::new(FULL_WORK),
        tried: FxHashSet::default(),
        rivals: Vec::new(),
        is_varying: false,
    };
    let mut attempts = Vec::new();
    let written = State::new(
        meanings
            .each_ref()
            .map(|meaning| meaning.branches[0].clone()),
        Vec::new(),
        0,
    );
    if let Some(judgement) = search.with_facts(written, &mut attempts) {
        return search.found(judgement, &attempts);
    }
    let is_guessed = search.is_spent() || meanings.iter().any(|meaning| meaning.traits.is_guessed);
    if let Some(judgement) = search.with_variations(&attempts, is_guessed) {
        return search.found(judgement, &attempts);
    }
    attempts.sort_by_key(Attempt::fit);
    let is_guessed = is_guessed || search.is_spent();
    Outcome::Missed(Box::new(Miss::new(&attempts, search.rivals, is_guessed)))
}

impl Search<'_> {
    fn is_spent(&self) -> bool {
        self.budget.left() < 0
    }

    fn is_thorough(&self) -> bool {
        self.depth != Depth::Brief
    }

    /// Tries the step as it is written, and then with ever more facts.
    fn with_facts(&mut self, written: State, attempts: &mut Vec<Attempt>) -> Option<Judgement> {
        let most_states = if self.is_thorough() {
            MOST_STATES
        } else {
            MOST_STATES / 2
        };
        let (mut frontier, mut seen) = (vec![written], FxHashSet::default());
        while attempts.len() < most_states {
            let state = frontier.swap_remove(
                frontier
                    .iter()
                    .position_min_by_key(|state| state.badness())?,
            );
            if !seen.insert(state.sides.clone()) {
                continue;
            }
            let trial = if state.is_hopeless(self.step) {
                Trial::NotTried
            } else {
                self.settle(&state, state.hypothesis())
            };
            if let Trial::Holds(judgement) = trial {
                return Some(*judgement);
            }
            if self
                .budget
                .spend(posing_work(&state.sides), Work::Posing)
                .is_ok()
            {
                frontier.extend(facts::successors(self.step, &state));
            }
            attempts.push(Attempt { state, trial });
        }
        None
    }

    /// Varies the hypotheses of the attempts that fit best, and of the step as it is written.
    fn with_variations(&mut self, attempts: &[Attempt], is_guessed: bool) -> Option<Judgement> {
        let (written, others) = attempts.split_first()?;
        let mut ranked: Vec<&Attempt> = others
            .iter()
            .sorted_by_key(|attempt| attempt.fit())
            .collect();
        let place = ranked.partition_point(|attempt| attempt.fit() < written.fit());
        ranked.insert(place.min(MOST_VARIED - 1), written);
        ranked.truncate(if self.is_thorough() { MOST_VARIED } else { 1 });
        if self.is_thorough() && is_guessed && ranked[0].state.lopsided.len() < MOST_LOPSIDED {
            self.budget = Budget::new(self.budget.left().max(SCREEN_WORK));
        }
        self.is_varying = true;
        ranked.into_iter().find_map(|attempt| self.vary(attempt))
    }

    fn vary(&mut self, Attempt { state, trial }: &Attempt) -> Option<Judgement> {
        let is_close = state.lopsided.len() <= MOST_LOPSIDED && !state.is_hopeless(self.step);
        let is_promising = is_close || (state.facts.is_empty() && self.is_thorough());
        if !is_promising || self.is_spent() {
            return None;
        }
        for varied in variations::variations(self.step, state, trial.failed()) {
            // What fails among positive values fails in other domains for the same reason.
            let is_rival = varied.domain() == Domain::Positive || trial.failed().is_none();
            match self.settle(state, varied) {
                Trial::Holds(judgement) => return Some(*judgement),
                Trial::Fails(failed) if is_rival => self.rivals.push(*failed),
                _ => {}
            }
        }
        None
    }

    fn found(&self, judgement: Judgement, attempts: &[Attempt]) -> Outcome {
        let (written, facts) = (self.step.expressions(), &judgement.grounds.hypothesis.facts);
        let is_restatement = matches!(facts.as_slice(), [only] if written.contains(&Some(only.head())) && written.contains(&Some(only.value())));
        let is_letter = |expr: &Expr| matches!(expr.head(), Head::Symbol(_));
        let pins = |fact: &Fact| {
            let is_on_both_sides = written
                .iter()
                .flatten()
                .all(|side| side.has(fact.head().head()));
            is_letter(fact.head())
                && (fact.value().is_constant() || is_letter(fact.value()))
                && is_on_both_sides
        };
        let doubt = facts.iter().any(pins).then(|| {
            let failures = attempts.iter().filter_map(|attempt| attempt.trial.failed());
            let rivals = failures
                .filter(|failed| !failed.hypothesis.facts.iter().any(pins))
                .cloned()
                .collect();
            Box::new(Miss::new(&[], rivals, false))
        });
        Outcome::Holds(Box::new(Found {
            judgement,
            is_restatement,
            doubt,
        }))
    }
}

impl State {
    fn hypothesis(&self) -> Hypothesis {
        Hypothesis {
            facts: self.facts.clone(),
            ..Hypothesis::default()
        }
        .within(Domain::Positive)
    }
}

fn posing_work(sides: &[Expr; 2]) -> i64 {
    POSING_WORK * i64::from(sides[0].size() + sides[1].size())
}
