//! The sides of a step after some facts have been applied.

use std::sync::Arc;

use crate::argument::{Bond, Fact, Premise, Step, solves_for_function};
use crate::core::{Expr, Head};
use crate::elaborate::{StatementId, TermKey, is_moment, terms};

/// Facts that make a side larger are not followed.
const MOST_NODES: u32 = 4000;
/// A term on one side alone is as bad as facts of this cost.
const LOPSIDED_COST: usize = 3;
/// The most terms of a premise that may drop out of its consequence.
const MOST_CANCELLED: usize = 4;

#[derive(Clone)]
pub(super) struct State {
    /// With a premise, they are its condition and the step's.
    pub sides: [Expr; 2],
    pub premise: Option<Arc<Premise>>,
    pub facts: Vec<Fact>,
    /// The terms on one side alone, and those on both.
    pub lopsided: Vec<Term>,
    pub shared: Vec<Term>,
    /// How unlikely the facts are.
    pub cost: usize,
}

#[derive(Clone)]
pub(super) struct Term {
    pub key: TermKey,
    /// Its first instance, and the side of that.
    pub instance: Expr,
    pub side: usize,
}

impl State {
    pub fn new(sides: [Expr; 2], facts: Vec<Fact>, cost: usize) -> State {
        let each = sides.each_ref().map(terms);
        let (mut lopsided, mut shared) = (Vec::new(), Vec::new());
        for (side, own) in each.iter().enumerate() {
            for (key, instance) in own {
                let term = Term {
                    key: *key,
                    instance: instance.clone(),
                    side,
                };
                if !each[1 - side].contains_key(key) {
                    lopsided.push(term);
                } else if side == 0 {
                    shared.push(term);
                }
            }
        }
        State {
            sides,
            premise: None,
            facts,
            lopsided,
            shared,
            cost,
        }
    }

    pub fn against(self, premise: Option<Arc<Premise>>) -> State {
        State { premise, ..self }
    }

    pub fn has_applied(&self, statement: StatementId) -> bool {
        self.facts
            .iter()
            .any(|fact| fact.source.statement() == Some(statement))
    }

    /// `None` if the facts change nothing, or too much.
    pub fn after(&self, facts: &[Fact], cost: usize) -> Option<State> {
        let apply = |side: Expr, fact: &Fact| {
            Some(fact.apply(&side)).filter(|side| side.size() < MOST_NODES)
        };
        let [left, right] = self
            .sides
            .each_ref()
            .map(|side| facts.iter().try_fold(side.clone(), apply));
        let sides = [left?, right?];
        (sides != self.sides).then(|| {
            State::new(sides, [&self.facts, facts].concat(), self.cost + cost)
                .against(self.premise.clone())
        })
    }

    pub fn terms(&self) -> impl Iterator<Item = &Term> {
        self.lopsided.iter().chain(&self.shared)
    }

    /// Whether a part of either side passes the test.
    pub fn has(&self, test: impl Fn(&Expr) -> bool) -> bool {
        self.sides.iter().any(|side| side.any(&test))
    }

    /// A bare term equals nothing that lacks it, and terms seldom cancel from both sides at once.
    pub fn is_hopeless(&self, step: &Step) -> bool {
        if self.premise.is_some() {
            return self.is_unrelated();
        }
        let is_loose = |part: &Expr| {
            is_moment(part)
                || matches!(
                    part.head(),
                    Head::Constant | Head::Order(_) | Head::Probability(..)
                )
        };
        let has_bare_term = self
            .lopsided
            .iter()
            .any(|term| term.instance == self.sides[term.side]);
        let differs_on_both_sides = [0, 1]
            .iter()
            .all(|side| self.lopsided.iter().any(|term| term.side == *side));
        let has_drifted = !self.facts.is_empty()
            && differs_on_both_sides
            && self.lopsided.len() > super::MOST_LOPSIDED;
        step.is_equality() && (has_bare_term || has_drifted) && !self.has(is_loose)
    }

    /// Terms of a premise may cancel, and both sides may be multiplied by a new one. A solution of a differential
    /// equation brings its own constants.
    fn is_unrelated(&self) -> bool {
        let [dropped, new] = [0, 1].map(|side| {
            self.lopsided
                .iter()
                .filter(|term| term.side == side)
                .count()
        });
        let is_solution = self.sides[1]
            .args()
            .first()
            .is_some_and(|subject| solves_for_function(&self.sides[0], subject));
        self.shared.is_empty() || dropped > MOST_CANCELLED || (new > 1 && !is_solution)
    }

    pub fn badness(&self) -> usize {
        // The author says that a cited equation is needed, however many of its terms must first be put in.
        let is_cited = self
            .premise
            .as_ref()
            .is_some_and(|premise| premise.bond == Bond::Cited);
        let cost_of_term = if is_cited { 1 } else { LOPSIDED_COST };
        cost_of_term * self.lopsided.len() + self.cost
    }
}
