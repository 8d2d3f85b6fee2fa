//! Tries a claim at a series of points: random ones first, then the edges, where mistakes live.
//! Once it fails, a simpler point is sought at which it does.

mod compile;
mod counts;
mod edges;
mod plan;
mod simplify;
mod tally;
mod witness;

use fastrand::Rng;

use compile::Compiled;

use counts::Counter;
pub use plan::{BASIC_STYLES, Edges, Plan};
pub use tally::Tally;
pub use witness::Witness;

use super::exact::{self, Exact};
use super::{Effort, Failure, SideValue, domain};
use crate::core::{
    Claim, Expr, FailureKind, IndexSet, NoValue, Symbol, Unsettled, Unsupported, fingerprint,
};
use crate::flint::Bits;
use crate::numeric::{Budget, Evaluated, Evaluator, Sampler, Slot, Style, Tensor, Value};

/// A compiled claim at one point.
pub struct Site<'a> {
    pub evaluator: Evaluator<'a>,
    /// The entries of each expression, as compiled and as lowered.
    pub slots: &'a [Vec<Slot>],
    pub lowered: &'a [Tensor],
    pub sampler: &'a Sampler,
    pub inputs: &'a [Symbol],
    pub budget: &'a Budget,
    /// Whether the point is an edge, where a rough comparison will do.
    pub is_edge: bool,
}

impl Site<'_> {
    /// The pairs of entries in which two expressions are to be compared.
    /// A plain zero stands against every entry.
    pub fn entry_pairs(&self, left: usize, right: usize) -> Evaluated<Vec<(Slot, Slot)>> {
        let has_plain_zero =
            self.lowered[left].is_plain_zero() || self.lowered[right].is_plain_zero();
        let (left, right) = (&self.slots[left], &self.slots[right]);
        if left.len() != right.len() && !has_plain_zero {
            return Err(NoValue::Unsupported(Unsupported::DifferentShapes));
        }
        let pairs = left
            .iter()
            .copied()
            .cycle()
            .zip(right.iter().copied().cycle());
        Ok(pairs.take(left.len().max(right.len())).collect())
    }
}

#[expect(
    clippy::large_enum_variant,
    reason = "a finding is returned once and never stored"
)]
pub enum Finding {
    /// It holds here, to so many bits.
    Holds(Bits),
    Fails(FailureKind, [SideValue; 2]),
    Skipped(NoValue),
}

/// Tests the expressions of a claim at the points of the plan, until one fails.
pub fn explore(
    claim: &Claim,
    exprs: &[Expr],
    plan: &Plan,
    effort: Effort,
    budget: &Budget,
    test: &mut dyn FnMut(&mut Site) -> Finding,
) -> Tally {
    let tally = explore_once(claim, exprs, plan, effort, budget, test);
    let has_missed_domain =
        tally.why == Some(NoValue::Undefined) && tally.held < plan.enough() && !tally.is_settled();
    if !has_missed_domain || effort.is_screen || claim.premises.is_complex {
        return tally;
    }
    // The sides have values only far from ordinary points, and the sampler can be told where.
    let bounds = domain::bounds(exprs);
    if bounds.is_empty() {
        return tally;
    }
    let mut narrowed = claim.clone();
    narrowed.premises.conditions.extend(bounds);
    let again = explore_once(&narrowed, exprs, plan, effort, budget, test);
    if again.held > tally.held || again.is_proved || again.failure.is_some() {
        again
    } else {
        tally
    }
}

fn explore_once(
    claim: &Claim,
    exprs: &[Expr],
    plan: &Plan,
    effort: Effort,
    budget: &Budget,
    test: &mut dyn FnMut(&mut Site) -> Finding,
) -> Tally {
    let mut explorer = Explorer {
        claim,
        exprs,
        plan,
        test,
        has_models: exprs.iter().any(|expr| expr.any(Expr::is_arbitrary)),
        tried_counts: IndexSet::default(),
        tally: Tally::default(),
    };
    let counter = match Counter::new(&claim.premises) {
        Ok(counter) => counter,
        Err(why) => {
            explorer.tally.note(why);
            return explorer.tally;
        }
    };
    let mut random = Rng::with_seed(fingerprint(&(&claim.sides, effort.seed)) as u64);
    let before = budget.left();
    explorer.sample(&counter, &mut random, budget);
    let spent = before - budget.left();
    let mut lead = match &plan.edges {
        Edges::Evidence(lead) => lead.clone(),
        Edges::Skipped | Edges::Checked => Vec::new(),
    };
    if plan.seeks_proof && !explorer.tally.is_settled() {
        match exact::decide(claim, budget) {
            Exact::Proved => explorer.tally.is_proved = true,
            Exact::Open(values) => lead = values,
        }
    }
    if !matches!(plan.edges, Edges::Skipped) && !explorer.tally.is_settled() {
        edges::search(&mut explorer, &counter, &lead, effort, spent, budget);
    }
    if effort.simplifies && !explorer.tally.is_constant {
        explorer.simplify(&counter, &mut random, budget);
    }
    explorer.tally
}

struct Explorer<'a> {
    claim: &'a Claim,
    exprs: &'a [Expr],
    plan: &'a Plan,
    test: &'a mut dyn FnMut(&mut Site) -> Finding,
    /// Whether each lowering stands other functions in for the arbitrary ones.
    has_models: bool,
    /// The lengths and sizes at which a random point held.
    tried_counts: IndexSet<Vec<i64>>,
    tally: Tally,
}

/// What came of one point.
enum Outcome {
    Holds(Bits),
    Fails(Box<Failure>),
    Skipped(NoValue),
}

/// What a point is tried for.
#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Random,
    Edge,
}

impl Explorer<'_> {
    /// Tries the plan's styles in turn, and then spare ones until enough points have held.
    fn sample(&mut self, counter: &Counter, random: &mut Rng, budget: &Budget) {
        let has_counts = !self.claim.premises.counts.is_empty();
        let lowers_anew = has_counts || self.has_models;
        let mut turn = 0;
        while self.plan.goes_on(turn, &self.tally) {
            let style = self.plan.count_style(turn, self.has_multiple_integral());
            let compiled = match self.compile(counter, style, random, budget) {
                Ok(compiled) => compiled,
                Err(why) => {
                    self.tally.note(why);
                    if !has_counts {
                        return;
                    }
                    turn = Plan::next_lowering(turn);
                    continue;
                }
            };
            self.tally.is_constant = compiled.program.inputs.is_empty() && !lowers_anew;
            let last = if lowers_anew {
                Plan::next_lowering(turn)
            } else {
                usize::MAX
            };
            while turn < last && self.plan.goes_on(turn, &self.tally) {
                let style = self.plan.style(turn);
                let outcome = self.try_point(&compiled, Stage::Random, budget, |evaluator| {
                    compiled.sampler.draw(evaluator, random, style)
                });
                if has_counts && matches!(outcome, Outcome::Holds(_)) {
                    self.tried_counts.insert(compiled.count_values());
                }
                self.tally.record(outcome);
                turn += 1;
            }
        }
    }

    fn compile(
        &self,
        counter: &Counter,
        style: Style,
        random: &mut Rng,
        budget: &Budget,
    ) -> Evaluated<Compiled> {
        let counts = counter.draw(random, style, budget)?;
        Compiled::new(self.claim, self.exprs, &counts, random.u64(..), budget)
    }

    /// Tests the claim at the point that `place` sets.
    fn try_point(
        &mut self,
        compiled: &Compiled,
        stage: Stage,
        budget: &Budget,
        place: impl FnOnce(&mut Evaluator) -> Evaluated<()>,
    ) -> Outcome {
        let mut site = compiled.site(self.claim, budget);
        site.is_edge = stage == Stage::Edge;
        site.evaluator.tolerance = self.plan.tolerance_at(stage, self.tally.is_constant);
        if let Err(why) = place(&mut site.evaluator) {
            return Outcome::Skipped(why);
        }
        match (self.test)(&mut site) {
            Finding::Holds(bits) => {
                self.tally.is_estimated |= site.evaluator.is_estimated;
                Outcome::Holds(bits)
            }
            Finding::Skipped(why) => Outcome::Skipped(why),
            Finding::Fails(kind, values) => {
                let is_estimated = site.evaluator.is_estimated;
                // A condition may seem to hold, or to fail, only because a gap is too small to see.
                let mut compared = compiled.compared.iter();
                if compared.any(|own| own.is_doubtful(&mut site, &self.claim.premises)) {
                    return Outcome::Skipped(NoValue::Unsettled(Unsettled::Tie));
                }
                let witness = compiled.witness(site.evaluator.inputs());
                Outcome::Fails(Box::new(Failure {
                    kind,
                    values,
                    is_estimated,
                    example: witness.clone(),
                    witness,
                    held_elsewhere: self.tally.held + self.tally.held_at_edges > 0,
                }))
            }
        }
    }

    fn has(&self, test: impl Fn(&Expr) -> bool) -> bool {
        self.exprs.iter().any(|expr| expr.any(&test))
    }

    /// Such an integral's cost grows exponentially with the dimension.
    fn has_multiple_integral(&self) -> bool {
        self.claim.premises.has_matrices() && self.has(Expr::is_infinite_process)
    }
}

/// The expression with those of the values put in that are fractions.
pub fn at_exact_values<'a>(
    expr: &Expr,
    values: impl Iterator<Item = (&'a Symbol, &'a Value)>,
) -> Expr {
    let exact = values.filter_map(|(symbol, value)| match value {
        Value::Exact(number) => Some((symbol.clone(), Expr::number(number.clone()))),
        _ => None,
    });
    expr.substitute(&exact.collect::<Vec<_>>())
}
