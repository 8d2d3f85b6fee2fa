//! The reasons why a true step of a note may fail as it is written.

use super::{Case, habit};
use crate::argument::{Equation, Fact, FailedClaim, Tie, previous_equation};
use crate::core::{Arrow, Domain, Expr, Head, IndexSet};
use crate::elaborate::{TermKey, terms};
use crate::judge::search::{Depth, Outcome, search};
use crate::notation::Relation;
use crate::numeric::Budget;

/// The work on deciding an arrow in one direction.
const ONE_WAY_WORK: i64 = 300_000;
/// How many recent equations may constrain a step. A longer chain is a calculation, and no constraint.
const MOST_RECENT: usize = 16;
const MOST_CONSTRAINT_SIGNS: usize = 2;

impl Case<'_> {
    /// Whether an everyday convention explains the failure.
    pub(super) fn is_excused(&self, failed: &FailedClaim) -> bool {
        failed.posed.caveat.is_some()
            || habit::explains(self.step(), failed)
            || self.holds_one_way(failed)
    }

    /// People pick one root, or square an equation, under any arrow.
    fn holds_one_way(&self, failed: &FailedClaim) -> bool {
        let step = self.step();
        let has_several_letters = failed
            .sides()
            .iter()
            .all(|side| side.free_symbols().len() > 1);
        let holds = |arrow: Arrow, domain: Domain| {
            step.with_tie(Tie::Arrow(arrow)).holds(
                &failed.hypothesis.within(domain),
                &Budget::new(ONE_WAY_WORK),
            )
        };
        let holds_anywhere = |arrow: Arrow| {
            holds(arrow, Domain::Any)
                || (has_several_letters && holds(arrow, failed.hypothesis.domain()))
        };
        step.is_arrow()
            && [Arrow::Implies, Arrow::Follows]
                .into_iter()
                .any(holds_anywhere)
    }

    /// A fact refutes only if it is the derivation's one definition of its term.
    pub(super) fn rests_on_sole_definitions(&self, failed: &FailedClaim) -> bool {
        let step = self.step();
        // A number for a letter is usually meant for one example, unless it leaves nothing but numbers.
        let is_example = |fact: &Fact| {
            fact.value().is_constant()
                && fact.head().as_symbol().is_some()
                && !failed.is_arithmetic()
        };
        let is_sole = |fact: &Fact| {
            !fact.is_remote
                && step
                    .context
                    .facts
                    .has_one_definition(fact.head(), step.chain_index)
        };
        failed
            .hypothesis
            .facts
            .iter()
            .all(|fact| fact.can_refute() && !is_example(fact) && is_sole(fact))
    }

    /// Whether the step is about data or has cases, or a nearby equation that could not be applied relates its terms.
    pub(super) fn is_constrained(&self, failed: &FailedClaim) -> bool {
        let step = self.step();
        let chains = &step.context.derivation.chains;
        let own: IndexSet<TermKey> = failed
            .posed
            .written
            .iter()
            .flat_map(|side| terms(side).into_keys())
            .collect();
        let premise = previous_equation(chains, step.chain_index).filter(|_| step.is_arrow());
        let relates = |equation: &Equation| {
            let theirs = terms(&equation.condition());
            let is_independent =
                premise.is_none_or(|premise| equation.chain != premise && own.len() > 1);
            let is_about_own = !theirs.is_empty()
                && theirs.iter().all(|(key, term)| {
                    own.contains(key)
                        || (term.as_symbol().is_some() && equation.left.args().contains(term))
                });
            let is_applied = failed
                .hypothesis
                .facts
                .iter()
                .any(|fact| *fact.head() == equation.left);
            is_independent
                && is_about_own
                && !is_applied
                && chains[equation.chain].signs.len() <= MOST_CONSTRAINT_SIGNS
        };
        let depends_on_case = |part: &Expr| {
            part.is_piecewise() || (matches!(part.head(), Head::Call(_)) && part.may_branch(false))
        };
        failed.has(Expr::is_indexed)
            || failed.has(depends_on_case)
            || step
                .context
                .facts
                .recent(step.chain_index)
                .take(MOST_RECENT)
                .any(relates)
    }

    /// People write `=` between a density and its kernel.
    pub(super) fn is_merely_proportional(&self, failed: &FailedClaim) -> bool {
        let step = self.step();
        let head = step
            .context
            .derivation
            .expression(step.chain, &step.chain.sides[0]);
        let is_density = head.is_some_and(Expr::is_probability);
        let is_proportional = || {
            matches!(
                search(
                    &step.with_tie(Tie::Relation(Relation::Proportional)),
                    Depth::Brief
                ),
                Outcome::Holds(_)
            )
        };
        is_density && step.is_equality() && !failed.failure.diverges() && is_proportional()
    }
}
