//! The edges among lengths and sizes: the least, equal ones, those written, and long ones.

use std::ops::ControlFlow::{self, Continue};

use super::{Counter, Nature, Search};
use crate::core::{Expr, Head, IndexSet, Kind};
use crate::numeric::{Budget, Style};
use crate::rational::Rational;

/// Lengths and sizes are all made equal to each of these.
const COMMON_COUNTS: [i64; 3] = [1, 2, 3];
/// Just past those of the random points.
const LARGE_DIMENSION: i64 = 5;
const LARGE_LENGTH: i64 = 7;
/// For a claim that may fail late. Each entry and each member of a family is a variable of its own.
const LARGEST_DIMENSION: i64 = 8;
const LONGEST_FAMILY: i64 = 24;
/// For a sum that stays a loop. The last is long enough for a logarithm to pass 10.
const LOOP_LENGTHS: [i64; 5] = [10, 30, 200, 2_000, 25_000];

impl Search<'_, '_> {
    pub(super) fn sizes(
        &mut self,
        counter: &Counter,
        typical: &[i64],
        budget: &Budget,
    ) -> ControlFlow<()> {
        for counts in self.edge_counts(counter, typical, budget) {
            let is_covered =
                self.nature != Nature::Relation && self.explorer.tried_counts.contains(&counts);
            if is_covered {
                continue;
            }
            let Ok(compiled) = self.compile(&counts, budget) else {
                continue;
            };
            let styles: &[Style] = match self.nature {
                _ if compiled.program.inputs.is_empty() => &[Style::Rising],
                Nature::Analytic | Nature::Process => &[Style::Rising],
                Nature::Piecewise => &[Style::Rising, Style::Negative],
                Nature::Relation => &[Style::Uniform, Style::Rising, Style::Mixed, Style::Large],
            };
            for style in styles {
                self.try_style(&compiled, *style, budget)?;
            }
        }
        Continue(())
    }

    /// The admissible choices of counts to try, the cheapest first.
    fn edge_counts(&self, counter: &Counter, typical: &[i64], budget: &Budget) -> Vec<Vec<i64>> {
        if typical.is_empty() {
            return Vec::new();
        }
        let least = self.least_counts(counter);
        let mut changes: Vec<Vec<(usize, i64)>> = vec![least.iter().copied().enumerate().collect()];
        if !self.explorer.has_multiple_integral() {
            for common in COMMON_COUNTS {
                let raised = least.iter().map(|least| common.max(*least));
                changes.push(raised.enumerate().collect());
            }
            for (position, least) in least.iter().enumerate() {
                let values = [*least, least + 1].into_iter();
                let values = values.chain(self.large_counts(position));
                changes.extend(values.map(|value| vec![(position, value)]));
            }
        }
        let moved = |change| counter.moved(typical, change, budget);
        let mut choices: IndexSet<Vec<i64>> = changes.into_iter().filter_map(moved).collect();
        choices.sort_by_cached_key(|counts| counts.iter().max().copied());
        choices.into_iter().collect()
    }

    /// A vector of one entry is lowered as a scalar, by which a derivative has another shape.
    fn least_counts(&self, counter: &Counter) -> Vec<i64> {
        let has_derivative = self.explorer.has(|part| *part.head() == Head::Derivative);
        let mut counts = counter.least();
        for (position, count) in counts.iter_mut().enumerate() {
            if self.is_dimension(position) {
                *count = (*count).max(1 + i64::from(has_derivative));
            }
        }
        counts
    }

    fn large_counts(&self, position: usize) -> Vec<i64> {
        let (large, late): (i64, &[i64]) = if self.is_dimension(position) {
            (LARGE_DIMENSION, &[LARGEST_DIMENSION])
        } else if self.explorer.has(makes_length_dear) {
            (LARGE_LENGTH, &[LONGEST_FAMILY / 2, LONGEST_FAMILY])
        } else {
            (LARGE_LENGTH, &LOOP_LENGTHS)
        };
        let mut counts = vec![large];
        let written = self.landmarks.iter().filter_map(Rational::to_integer);
        let affordable = written.filter(|written| late.iter().any(|late| written < late));
        counts.extend(affordable.flat_map(|written| [written, written + 1]));
        if self.nature == Nature::Relation || self.explorer.has(Expr::is_piecewise) {
            counts.extend(late);
        }
        counts
    }

    fn is_dimension(&self, position: usize) -> bool {
        *self.explorer.claim.premises.counts[position].kind() == Kind::Dimension
    }
}

/// Whether a part keeps the cost of a long sum from growing merely with its length.
fn makes_length_dear(part: &Expr) -> bool {
    let is_binder = |expr: &Expr| expr.head().bound_variable().is_some();
    part.is_indexed()
        || part.is_infinite_process()
        || *part.head() == Head::Derivative
        || crate::theory::Theory::of(part).is_some()
        || (is_binder(part) && part.args()[0].any(is_binder))
}
