//! One claim in; it holds, it fails, or it is undecided. The symbolic stage goes first and only ever proves.

mod arrow;
mod asymptotic;
mod closed;
mod compare;
mod decider;
mod domain;
mod equality;
mod exact;
mod explore;
pub mod forms;
mod inequality;
mod premises;
mod rounded;
mod tie;
mod witnessed;

pub use decider::Decider;
pub use explore::Witness;

use crate::core::{Agreement, Claim, Comparator, Expr, FailureKind, Goal, Head, NoValue};
use crate::flint::Ball;
use crate::numeric::Budget;
use crate::symbolic::Normaliser;
use crate::theory;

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
    Agrees(Agreement),
    Fails(Box<Failure>),
    Undecided(NoValue),
}

#[derive(Clone, Debug)]
pub struct Failure {
    pub kind: FailureKind,
    /// Whether a side came from a method that only estimates its error.
    pub is_estimated: bool,
    /// The sides at `example`.
    pub values: [SideValue; 2],
    /// An unremarkable point at which it fails.
    pub witness: Witness,
    /// The point of the counterexample.
    pub example: Witness,
    /// Whether the claim held at some other point.
    pub held_elsewhere: bool,
}

/// What a side comes to at a point.
#[derive(Clone, Debug)]
pub enum SideValue {
    Number(Ball),
    /// It diverges towards infinity of this sign or, for 0, without one.
    Infinite(i8),
    Truth(bool),
    Unknown,
}

impl Failure {
    pub fn diverges(&self) -> bool {
        self.values
            .iter()
            .any(|value| matches!(value, SideValue::Infinite(_)))
    }
}

impl Decision {
    pub fn holds(&self) -> bool {
        matches!(self, Decision::Proved | Decision::Agrees(_))
    }
}

pub fn decide(claim: &Claim, effort: Effort, budget: &Budget) -> Decision {
    if !effort.is_screen && closed::proves(claim, effort, budget) {
        return Decision::Proved;
    }
    match &claim.goal {
        Goal::Equal | Goal::Invariant(_) => equality::decide(claim, effort, budget),
        Goal::Rounded(_) | Goal::Overlapping => rounded::decide(claim, effort, budget),
        Goal::Ordered(comparator) => inequality::decide(claim, *comparator, effort, budget),
        Goal::Asymptotic(trend, bound) => asymptotic::decide(claim, trend, *bound, effort, budget),
        Goal::Arrow(arrow) => arrow::decide(claim, *arrow, effort, budget),
    }
}

/// A normaliser for the points at which the premises hold and both sides have a value.
pub fn normaliser(claim: &Claim) -> Normaliser<'_> {
    theory::normaliser(&claim.premises, &claim.sides)
}

fn is_infinity(side: &Expr) -> bool {
    side.infinite_sign().is_some()
}

/// A model of an arbitrary function may diverge where the function meant does not.
fn is_arbitrary(side: &Expr) -> bool {
    side.any(Expr::is_arbitrary)
}

fn has_process(claim: &Claim) -> bool {
    let mut sides = claim.sides.iter();
    sides.any(|side| side.any(Expr::is_infinite_process))
}

/// Whether a side may follow different formulas in different places, or the premises may hold on
/// separate pieces.
fn has_branches(claim: &Claim) -> bool {
    let may_branch = |side: &Expr| side.any(|part| part.may_branch(claim.premises.is_complex));
    let may_part = |part: &Expr| matches!(part.head(), Head::Or | Head::Compare(Comparator::Equal));
    let mut conditions = claim.premises.conditions.iter();
    claim.sides.iter().any(may_branch) || conditions.any(|condition| condition.any(may_part))
}
