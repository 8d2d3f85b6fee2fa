//! Chooses the lengths, sizes and indices, which come before lowering.

use fastrand::Rng;

use crate::core::{Expr, Premises};
use crate::numeric::{Budget, Evaluated, Evaluator, Program, Sampler, Style, Value, conjuncts};

/// Draws values for the counts, in their order, under the conditions that speak of them alone.
/// The other conditions are checked once the claim is lowered.
pub(super) struct Counter {
    program: Program,
    sampler: Sampler,
}

impl Counter {
    pub(super) fn new(premises: &Premises) -> Evaluated<Counter> {
        let mut program = Program::default();
        let mut conditions = Vec::new();
        if !premises.counts.is_empty() {
            for count in &premises.counts {
                program.add(&Expr::symbol(count))?;
            }
            let all = conjuncts(&premises.conditions).into_iter();
            conditions.extend(all.filter(|own| is_about_counts(own, premises)).cloned());
        }
        let sampler = Sampler::new(&mut program, premises, &conditions, &[], Vec::new())?;
        Ok(Counter { program, sampler })
    }

    pub(super) fn draw(
        &self,
        random: &mut Rng,
        style: Style,
        budget: &Budget,
    ) -> Evaluated<Vec<i64>> {
        if self.program.inputs.is_empty() {
            return Ok(Vec::new());
        }
        let mut evaluator = Evaluator::new(&self.program, false, budget);
        self.sampler.draw(&mut evaluator, random, style)?;
        Ok(wholes(&evaluator))
    }

    /// The counts nearest to 0, each by its own bounds.
    pub(super) fn least(&self) -> Vec<i64> {
        let least = |input: usize| {
            let (lower, upper) = self.sampler.interval(input).whole_ends();
            0.max(lower).min(upper)
        };
        (0..self.program.inputs.len()).map(least).collect()
    }

    /// These counts with some of them changed, if the conditions can be kept.
    pub(super) fn moved(
        &self,
        counts: &[i64],
        changes: impl IntoIterator<Item = (usize, i64)>,
        budget: &Budget,
    ) -> Option<Vec<i64>> {
        let value = |count: i64| Value::Exact(count.into());
        let mut evaluator = Evaluator::new(&self.program, false, budget);
        evaluator.set_all(&counts.iter().copied().map(value).collect::<Vec<_>>());
        let changes = changes
            .into_iter()
            .map(|(input, count)| (input, value(count)));
        let moved = self
            .sampler
            .moved(&mut evaluator, &changes.collect::<Vec<_>>());
        (moved == Ok(true)).then(|| wholes(&evaluator))
    }
}

fn wholes(evaluator: &Evaluator) -> Vec<i64> {
    let values = evaluator.inputs().iter();
    values.map(|value| value.to_f64() as i64).collect()
}

fn is_about_counts(condition: &Expr, premises: &Premises) -> bool {
    let needs_lowering = |part: &Expr| {
        part.is_indexed()
            || part.is_arbitrary()
            || part.head().bound_variable().is_some()
            || crate::theory::Theory::of(part).is_some()
    };
    let mut symbols = condition.free_symbols().into_iter();
    symbols.all(|symbol| premises.counts.contains(&symbol)) && !condition.any(needs_lowering)
}
