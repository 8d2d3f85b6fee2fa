//! The sides of a step after some facts have been applied.

use crate::argument::{Fact, Step};
use crate::core::{Expr, Head};
use crate::elaborate::{TermKey, is_moment, terms};

/// Facts that make a side larger are not followed.
const MOST_NODES: u32 = 4000;
/// A term on one side alone is as bad as facts of this cost.
const LOPSIDED_COST: usize = 3;

#[derive(Clone)]
pub(super) struct State {
    pub sides: [Expr; 2],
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
            facts,
            lopsided,
            shared,
            cost,
        }
    }

    /// `None` if the facts change nothing, or too much.
    pub fn after(&self, facts: &[Fact], cost: usize) -> Option<State> {
        let apply = |side: Expr, fact: &Fact| {
            Some(fact.definition.apply(&side)).filter(|side| side.size() < MOST_NODES)
        };
        let [left, right] = self
            .sides
            .each_ref()
            .map(|side| facts.iter().try_fold(side.clone(), apply));
        let sides = [left?, right?];
        (sides != self.sides)
            .then(|| State::new(sides, [&self.facts, facts].concat(), self.cost + cost))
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

    pub fn badness(&self) -> usize {
        LOPSIDED_COST * self.lopsided.len() + self.cost
    }
}
