//! Arrows between equations and inequalities: the solutions are compared where both are defined.
//!
//! Polynomial conditions are compared exactly. As for others, random points miss the solutions of an
//! equation, but the edges include them, as the zeros of
//! the difference of its sides. A system is assumed instead, and its consequence tested.

mod listing;
mod rescaling;

use super::exact::{self, Exact};
use super::explore::{BASIC_STYLES, Edges, Finding, Plan, Site, Tally, explore};
use super::tie::TRUTH_BITS;
use super::witnessed::witnessed;
use super::{Decision, Effort, SideValue};
use crate::core::{
    Agreement, Arrow, Claim, Comparator, Expr, FailureKind, Head, NoValue, Symbol, Unsettled,
};

use crate::numeric::{Budget, Evaluated, Style, Value};

/// The starting points for solving a system. Large complex ones reach the roots off the real line.
const SOLVING_STYLES: [Style; 5] = [
    Style::Mixed,
    Style::Positive,
    Style::Negative,
    Style::Large,
    Style::Mixed,
];
const SOLVING_SPARES: usize = 2;

pub(super) fn decide(claim: &Claim, arrow: Arrow, effort: Effort, budget: &Budget) -> Decision {
    if let Some(failure) = listing::stray_solution(claim, arrow, effort, budget) {
        return Decision::Fails(failure);
    }
    if rescaling::is_rescaling(claim) {
        return witnessed(claim, effort, budget);
    }
    let search = Search {
        claim,
        arrow,
        effort,
        budget,
    };
    // Most claims that are screened fail at the first solution found.
    let screened = effort.is_screen.then(|| search.numerically());
    if let Some(decided @ (Decision::Fails(_) | Decision::Agrees(_))) = screened {
        return decided;
    }
    match exact::decide(claim, budget) {
        Exact::Proved => witnessed(claim, effort, budget),
        Exact::Open(lead) if lead.is_empty() => screened.unwrap_or_else(|| search.numerically()),
        Exact::Open(lead) => match search.along_lines(lead) {
            failed @ Decision::Fails(_) => failed,
            _ => screened.unwrap_or_else(|| search.numerically()),
        },
    }
}

fn is_equation(condition: &Expr) -> bool {
    *condition.head() == Head::Compare(Comparator::Equal)
}

/// Whether a condition joins equations, which no line in one variable is likely to meet together.
fn is_system(condition: &Expr) -> bool {
    condition.any(|part| {
        let equations = part.conjuncts().iter().filter(|own| own.any(is_equation));
        equations.count() > 1
    })
}

/// The alternatives of a condition, or the condition alone.
fn alternatives(condition: &Expr) -> &[Expr] {
    match condition.parts() {
        (Head::Or, alternatives) => alternatives,
        _ => std::slice::from_ref(condition),
    }
}

/// The failure of an arrow at a point where this side holds and the other does not.
fn offence(source: usize) -> FailureKind {
    [FailureKind::SolutionLost, FailureKind::SolutionGained][source]
}

/// The claim with one more premise.
fn narrowed(claim: &Claim, condition: &Expr) -> Claim {
    let mut narrowed = claim.clone();
    narrowed.premises.conditions.push(condition.clone());
    narrowed
}

struct Search<'a> {
    claim: &'a Claim,
    arrow: Arrow,
    effort: Effort,
    budget: &'a Budget,
}

impl Search<'_> {
    fn numerically(&self) -> Decision {
        let premises = &self.claim.premises;
        if premises.has_matrices() || self.claim.sides.iter().any(is_system) {
            return self.by_assuming();
        }
        let decision = self.along_lines(Vec::new());
        // A line is real, and leaves the equations that are assumed.
        let lines_may_miss = premises.is_complex || premises.conditions.iter().any(is_equation);
        if !lines_may_miss || self.effort.is_screen || matches!(decision, Decision::Fails(_)) {
            return decision;
        }
        match self.by_assuming() {
            Decision::Undecided(_) => decision,
            decided => decided,
        }
    }

    fn along_lines(&self, lead: Vec<(Symbol, Value)>) -> Decision {
        let mut plan = Plan::new(BASIC_STYLES, self.effort);
        plan.spares = 0;
        plan.edges = Edges::Evidence(lead);
        let tally = self.explore(self.claim, &plan);
        tally.decision_on_solutions(Agreement::Solutions(self.arrow))
    }

    /// Assumes each alternative of each source in turn. One that has no solution is no evidence.
    fn by_assuming(&self) -> Decision {
        let mut plan = Plan::with_edges(SOLVING_STYLES, self.effort);
        plan.spares = SOLVING_SPARES;
        let mut decision = Decision::Agrees(Agreement::AtSolutions);
        for source in self.arrow.sources() {
            for alternative in alternatives(&self.claim.sides[*source]) {
                let tally = self.explore(&narrowed(self.claim, alternative), &plan);
                match tally.decision(self.effort, |_| Agreement::AtSolutions) {
                    failed @ Decision::Fails(_) => return failed,
                    undecided @ Decision::Undecided(_) => decision = undecided,
                    Decision::Proved | Decision::Agrees(_) => {}
                }
            }
        }
        decision
    }

    fn explore(&self, claim: &Claim, plan: &Plan) -> Tally {
        let mut test = |site: &mut Site| self.test(site).unwrap_or_else(Finding::Skipped);
        explore(
            claim,
            &claim.sides,
            plan,
            self.effort,
            self.budget,
            &mut test,
        )
    }

    fn test(&self, site: &mut Site) -> Evaluated<Finding> {
        let truths = [
            site.evaluator.truth(site.slots[0][0], TRUTH_BITS)?,
            site.evaluator.truth(site.slots[1][0], TRUTH_BITS)?,
        ];
        let offends = |source: &&usize| truths[**source] && !truths[1 - **source];
        match self.arrow.sources().iter().find(offends) {
            Some(source) => {
                let values = truths.map(SideValue::Truth);
                Ok(Finding::Fails(offence(*source), values))
            }
            None if truths.contains(&true) => Ok(Finding::Holds(0)),
            None => Err(NoValue::Unsettled(Unsettled::NoSolution)),
        }
    }
}
