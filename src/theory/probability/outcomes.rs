//! Finite stand-ins for random variables: each group has a few outcomes, with a weight for each.
//!
//! An event such as `X = c` or `X < c` turns on whether `X` is exactly `c`, so some outcomes are *pinned* there.

use crate::core::{
    Claim, Comparator, Expr, Head, IndexMap, IndexSet, NoValue, Symbol, Unsupported, isolate,
};
use crate::numeric::{Evaluated, Lowerer, Tensor};

/// The outcomes of a group of random variables: enough that no identity of low moments holds by accident.
const FREE_OUTCOMES: i64 = 4;
/// The outcomes for each way to pin the variables of a group.
const OUTCOMES_PER_PINNING: i64 = 2;
const MOST_OUTCOMES: i64 = 128;

pub(super) struct Outcomes {
    /// The values that events compare each variable with.
    pins: IndexMap<Symbol, IndexSet<Expr>>,
    /// The premises that bind each outcome.
    bounds: Vec<Expr>,
    /// Whether an event is an equation that no outcome would meet.
    has_unmet_event: bool,
}

impl Outcomes {
    pub fn of(claim: &Claim) -> Outcomes {
        let premises = &claim.premises;
        let mut outcomes = Outcomes {
            pins: IndexMap::default(),
            bounds: Vec::new(),
            has_unmet_event: false,
        };
        if premises.random_groups.is_empty() {
            return outcomes;
        }
        let is_random = |expr: &Expr| {
            expr.free_symbols()
                .iter()
                .any(|own| premises.is_random(own))
        };
        let bounds = premises.conditions.iter();
        outcomes.bounds = bounds
            .filter(|own| is_random(&outside_means(own)))
            .cloned()
            .collect();
        let is_tied = |variable: &Symbol| {
            let ties = |bound: &Expr| is_equation(bound) && bound.depends_on(variable);
            outcomes.bounds.iter().any(ties)
        };
        for whole in claim.sides.iter().chain(&premises.conditions) {
            let is_fixed = |value: &Expr| {
                !is_random(value) && value.free_symbols().iter().all(|own| whole.depends_on(own))
            };
            let events = whole.find(|part| *part.head() == Head::Indicator);
            let is_comparison = |part: &Expr| matches!(part.head(), Head::Compare(_));
            for comparison in events.iter().flat_map(|event| event.find(is_comparison)) {
                let [left, right] = comparison.args() else {
                    continue;
                };
                let pinned = comparison.free_symbols().into_iter().find_map(|variable| {
                    let own = Expr::symbol(&variable);
                    let may_pin = premises.is_random(&variable)
                        && !variable.is_matrix()
                        && !is_tied(&variable);
                    // An equation with a function of the variable may have other solutions.
                    let is_whole = !is_equation(&comparison) || comparison.args().contains(&own);
                    let value =
                        isolate(left, right, &own).or_else(|| isolate(right, left, &own))?;
                    (may_pin && is_whole && is_fixed(&value)).then_some((variable, value))
                });
                match pinned {
                    Some((variable, value)) => {
                        outcomes.pins.entry(variable).or_default().insert(value);
                    }
                    None => {
                        outcomes.has_unmet_event |=
                            is_equation(&comparison) && is_random(&comparison)
                    }
                }
            }
        }
        outcomes
    }

    pub fn mean(&self, lowerer: &mut Lowerer, body: &Expr) -> Evaluated<Tensor> {
        if self.has_unmet_event {
            return Err(NoValue::Unsupported(Unsupported::Event));
        }
        self.mean_over(lowerer, &groups_in(lowerer, body), body)
    }

    /// The value at which the variable is pinned at its present outcome, if it is.
    pub fn pinned(&self, lowerer: &Lowerer, variable: &Symbol) -> Option<&Expr> {
        let values = self.pins.get(variable)?;
        let group = lowerer
            .premises
            .random_groups
            .iter()
            .find(|group| group.contains(variable))?;
        let before = &group[..group.iter().position(|own| own == variable)?];
        let pinning = (lowerer.outcome_of(variable)? - 1) / self.pinnings(before);
        let choice = pinning as usize % (values.len() + 1);
        values.get_index(choice.checked_sub(1)?)
    }

    /// A condition on random variables binds every outcome that they can have together.
    pub fn instances(&self, lowerer: &mut Lowerer, condition: &Expr) -> Evaluated<Vec<Expr>> {
        if lowerer.premises.random_groups.is_empty() {
            return Ok(Vec::new());
        }
        let groups = groups_in(lowerer, &outside_means(condition));
        let mut instances = Vec::new();
        if !groups.is_empty() {
            self.gather_instances(lowerer, &groups, condition, &mut instances)?;
        }
        Ok(instances)
    }

    fn gather_instances(
        &self,
        lowerer: &mut Lowerer,
        groups: &[&[Symbol]],
        condition: &Expr,
        instances: &mut Vec<Expr>,
    ) -> Evaluated<()> {
        let Some((group, others)) = groups.split_first() else {
            if !self.has_pinned(lowerer, condition) {
                instances.push(lowerer.scalar(condition)?);
            }
            return Ok(());
        };
        for outcome in 1..=self.count(group)? {
            lowerer.at_outcome(group, outcome, |lowerer| {
                self.gather_instances(lowerer, others, condition, instances)
            })?;
        }
        Ok(())
    }

    fn has_pinned(&self, lowerer: &Lowerer, bound: &Expr) -> bool {
        let is_pinned = |own: &Symbol| self.pinned(lowerer, own).is_some();
        outside_means(bound).free_symbols().iter().any(is_pinned)
    }

    /// The number of ways to pin the variables or to leave them free.
    fn pinnings(&self, variables: &[Symbol]) -> i64 {
        let choices = variables.iter().filter_map(|own| self.pins.get(own));
        choices.fold(1, |count: i64, values| {
            count.saturating_mul(values.len() as i64 + 1)
        })
    }

    fn count(&self, group: &[Symbol]) -> Evaluated<i64> {
        match self.pinnings(group).saturating_mul(OUTCOMES_PER_PINNING) {
            count @ ..=MOST_OUTCOMES => Ok(count.max(FREE_OUTCOMES)),
            _ => Err(NoValue::Unsupported(Unsupported::LargeJointDistribution)),
        }
    }

    /// The weighted mean over the outcomes of each group.
    fn mean_over(
        &self,
        lowerer: &mut Lowerer,
        groups: &[&[Symbol]],
        body: &Expr,
    ) -> Evaluated<Tensor> {
        let Some((group, others)) = groups.split_first() else {
            return lowerer.lower(body);
        };
        let mut weights = Vec::new();
        let mut terms = Vec::new();
        for outcome in 1..=self.count(group)? {
            let weight = Expr::symbol(&group[0].weight(outcome));
            lowerer.at_outcome(group, outcome, |lowerer| {
                let value = self.mean_over(lowerer, others, body)?.scaled(&weight);
                let allowed = self.pinned_bounds(lowerer, group)?;
                terms.push(value.map(|entry| only_if(&allowed, entry)));
                weights.push(only_if(&allowed, &weight));
                Ok(())
            })?;
        }
        Ok(Tensor::zip(&terms, Expr::sum)?.scaled(&Expr::sum(weights).powi(-1)))
    }

    /// An outcome cannot move onto the premises where it is pinned, so it counts only if it meets them.
    fn pinned_bounds(&self, lowerer: &mut Lowerer, group: &[Symbol]) -> Evaluated<Vec<Expr>> {
        let mut bounds = Vec::new();
        for bound in &self.bounds {
            let is_own = group.iter().any(|variable| bound.depends_on(variable));
            if is_own && self.has_pinned(lowerer, bound) {
                bounds.push(lowerer.scalar(bound)?);
            }
        }
        Ok(bounds)
    }
}

/// The value where the conditions hold, and zero elsewhere.
pub(super) fn only_if(conditions: &[Expr], value: &Expr) -> Expr {
    if conditions.is_empty() {
        return value.clone();
    }
    let all = Expr::raw(Head::And, conditions.to_vec());
    Expr::raw(
        Head::Cases,
        vec![all, value.clone(), Expr::truth(), Expr::integer(0)],
    )
}

fn is_equation(condition: &Expr) -> bool {
    matches!(
        condition.head(),
        Head::Compare(Comparator::Equal | Comparator::Unequal)
    )
}

fn outside_means(expr: &Expr) -> Expr {
    expr.rewrite(&mut |part| (*part.head() == Head::Expectation).then(|| Expr::leaf(Head::Pi)))
}

/// The independent groups of random variables that occur.
fn groups_in<'a>(lowerer: &Lowerer<'a>, expr: &Expr) -> Vec<&'a [Symbol]> {
    let groups = lowerer.premises.random_groups.iter().map(Vec::as_slice);
    groups
        .filter(|group| group.iter().any(|variable| expr.depends_on(variable)))
        .collect()
}
