//! One claim in; it holds, it fails, or it is undecided. The symbolic stage goes first and only ever proves.

mod arrow;
mod asymptotic;
mod claim;
mod compare;
mod equality;
mod explore;
mod inequality;

pub use claim::{Claim, Kind, Obstacle};
pub use explore::Witness;

use crate::core::{Expr, Head};
use crate::numeric::Budget;
use crate::outcome::Counterexample;

/// How thoroughly to decide.
#[derive(Clone, Copy, Debug, Hash)]
pub struct Effort {
    pub seed: u64,
    pub digits: u32,
    /// One rough point: enough to refute, and to tell which hypotheses deserve the full treatment.
    pub is_screen: bool,
    /// Whether to look for a counterexample in simple numbers once the claim has failed.
    pub simplifies: bool,
}

#[derive(Clone, Debug)]
pub enum Decision {
    Proved,
    Agrees(String),
    Fails(Box<Failure>),
    Undecided(String),
}

#[derive(Clone, Debug)]
pub struct Failure {
    pub reason: String,
    pub counterexample: Counterexample,
    /// An unremarkable point at which it fails.
    pub witness: Witness,
    /// The point of the counterexample.
    pub example: Witness,
    /// Whether the claim held at some other point.
    pub held_elsewhere: bool,
    /// Whether a side diverges there.
    pub diverges: bool,
}

impl Decision {
    pub fn holds(&self) -> bool {
        matches!(self, Decision::Proved | Decision::Agrees(_))
    }
}

pub fn decide(claim: &Claim, effort: Effort, budget: &Budget) -> Decision {
    match &claim.kind {
        Kind::Equal | Kind::Invariant(_) => equality::decide(claim, effort, budget),
        Kind::Rounded(_) | Kind::Overlapping => equality::decide_roughly(claim, effort, budget),
        Kind::Ordered(relation) => inequality::decide(claim, *relation, effort, budget),
        Kind::Asymptotic(trend, bound) => asymptotic::decide(claim, trend, *bound, effort, budget),
        Kind::Arrow(arrow) => arrow::decide(claim, *arrow, effort, budget),
    }
}

fn has_process(expr: &Expr) -> bool {
    expr.any(Expr::is_infinite_process)
}

fn is_arbitrary(expr: &Expr) -> bool {
    expr.any(|part| matches!(part.head(), Head::Apply(..) | Head::Probability(..)))
}
