//! A simple assumption under which a failed step holds.

use itertools::Itertools;

use super::WORK;
use crate::argument::{FailedClaim, Step};
use crate::core::{Comparator, Expr, Kind, Properties, Shape, Sort, Symbol};
use crate::decide::Decision;
use crate::elaborate::Proposition;
use crate::numeric::Budget;

/// The most scalars on which conditions are tried.
const MOST_SCALARS: usize = 5;

/// In written symbols.
#[derive(Clone)]
pub enum Missing {
    Symmetric(Symbol),
    Independent(Vec<Symbol>),
    Conditions(Vec<Expr>),
    /// The step holds only where this count is 1.
    OneTerm(Symbol),
}

impl Missing {
    fn propositions(&self) -> Vec<Proposition> {
        match self {
            Missing::Symmetric(matrix) => {
                vec![Proposition::Has(matrix.clone(), Properties::SYMMETRIC)]
            }
            Missing::Independent(variables) => vec![Proposition::Independent(variables.clone())],
            Missing::Conditions(conditions) => {
                conditions.iter().cloned().map(Proposition::Holds).collect()
            }
            Missing::OneTerm(count) => vec![Proposition::Holds(
                Expr::symbol(count).compare(Comparator::Equal, &Expr::integer(1)),
            )],
        }
    }
}

pub(super) fn missing_assumption(step: &Step, failed: &FailedClaim) -> Option<Missing> {
    let (budget, decider) = (Budget::new(WORK), step.context.decider);
    let holds = |missing: &Missing| {
        let hypothesis = failed
            .hypothesis
            .with(missing.propositions().into_iter().map(Proposition::guessed));
        step.pose(&hypothesis).is_ok_and(|claims| {
            let is_refuted = matches!(
                claims.decide(decider, decider.screening(), &budget).0,
                Decision::Fails(_)
            );
            !is_refuted && claims.decide(decider, decider.full, &budget).0.holds()
        })
    };
    candidates(failed, &budget).into_iter().find(holds)
}

fn candidates(failed: &FailedClaim, budget: &Budget) -> Vec<Missing> {
    let (posed, failure) = (&failed.posed, &failed.failure);
    let premises = &posed.claim.premises;
    let written = |symbol: &Symbol| posed.legend.written(symbol);
    let symbols: Vec<Symbol> = failed
        .sides()
        .iter()
        .flat_map(Expr::free_symbols)
        .unique()
        .filter(|symbol| posed.is_named(symbol))
        .collect();

    let could_be_symmetric = |symbol: &&Symbol| {
        symbol.shape().is_some_and(Shape::is_square)
            && !premises
                .properties_of(symbol)
                .is_some_and(|known| known.is_symmetric)
    };
    let mut candidates: Vec<Missing> = symbols
        .iter()
        .filter(could_be_symmetric)
        .map(written)
        .map(Missing::Symmetric)
        .collect();
    if let [group] = premises.random_groups.as_slice()
        && group.len() > 1
    {
        candidates.push(Missing::Independent(group.iter().map(written).collect()));
    }
    if !failure.held_elsewhere && !failure.diverges() {
        return candidates;
    }
    let is_real_scalar = |symbol: &&Symbol| {
        symbol.sort() != Sort::Complex
            && failure.witness.values.iter().any(|(own, _)| own == *symbol)
    };
    let scalars: Vec<Expr> = symbols
        .iter()
        .filter(is_real_scalar)
        .take(MOST_SCALARS)
        .map(Expr::symbol)
        .collect();
    let is_violated = |condition: &Expr| {
        failed
            .value(condition, budget)
            .is_ok_and(|truth| truth[0].is_zero())
    };
    let excluding = simple_conditions(&scalars)
        .into_iter()
        .filter(|conditions| conditions.iter().any(is_violated));
    candidates.extend(excluding.map(|conditions| {
        Missing::Conditions(
            conditions
                .iter()
                .map(|condition| posed.legend.restore(condition))
                .collect(),
        )
    }));
    let lengths = symbols
        .iter()
        .filter(|symbol| premises.counts.contains(symbol) && *symbol.kind() != Kind::Dimension);
    candidates.extend(lengths.map(written).map(Missing::OneTerm));
    candidates
}

/// The conditions that people leave out, the commonest first.
fn simple_conditions(scalars: &[Expr]) -> Vec<Vec<Expr>> {
    use Comparator::{Greater, GreaterOrEqual, Less};
    let bounded =
        |scalar: &Expr, comparator, bound| scalar.compare(comparator, &Expr::integer(bound));
    let mut all = Vec::new();
    for (comparator, bound) in [(GreaterOrEqual, 0), (Greater, 0), (Less, 0), (Greater, 1)] {
        all.extend(
            scalars
                .iter()
                .map(|scalar| vec![bounded(scalar, comparator, bound)]),
        );
    }
    all.extend(
        scalars
            .iter()
            .map(|scalar| vec![bounded(scalar, Greater, -1), bounded(scalar, Less, 1)]),
    );
    all.extend(
        scalars
            .iter()
            .permutations(2)
            .map(|pair| vec![pair[0].compare(Greater, pair[1])]),
    );
    if scalars.len() > 1 {
        all.push(
            scalars
                .iter()
                .map(|scalar| bounded(scalar, Greater, 0))
                .collect(),
        );
    }
    all
}
