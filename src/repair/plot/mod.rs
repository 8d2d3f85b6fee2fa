//! A failed claim along one variable, around its counterexample and where its premises hold.

mod gauge;
mod line;
mod stretch;

use itertools::Itertools;

use self::gauge::Gauge;
use self::line::Line;
use super::WORK;
use crate::argument::{FailedClaim, Step};
use crate::core::{Expr, Origin, Sort, Symbol};
use crate::notation::typeset;
use crate::numeric::Budget;
use crate::outcome::Plot;

/// A plot takes about 150 values of each side.
const PLOT_WORK: i64 = 16 * WORK;
const MOST_VARIABLES: usize = 6;

/// The plot along a variable on which the gap between the sides depends or, failing that, along any.
pub fn plot(step: &Step, failed: &FailedClaim) -> Option<Plot> {
    let budget = Budget::new(PLOT_WORK);
    let gauge = Gauge::at_counterexample(failed, &budget)?;
    let mut with_even_gap = None;
    for (variable, centre) in variables(step, failed).take(MOST_VARIABLES) {
        let line = Line {
            failed,
            gauge: &gauge,
            budget: &budget,
            variable,
            centre,
            keeps_sign: step.context.derivation.is_note(),
        };
        let Some(readings) = line.readings().filter(|own| gauge.is_telling(own)) else {
            continue;
        };
        let plot = Plot {
            variable: typeset(&Expr::symbol(&failed.posed.legend.written(variable)), false),
            is_whole: line.is_whole(),
            counterexample: centre,
            plotted: gauge.plotted,
            entry: gauge.entry,
            complex_part: gauge.complex_part,
            samples: (readings.iter())
                .map(|(place, reading)| (*place, gauge.heights(reading)))
                .collect(),
        };
        if gauge.gap_varies(&readings) {
            return Some(plot);
        }
        with_even_gap.get_or_insert(plot);
    }
    with_even_gap
}

/// The variables with their values at the counterexample: real ones before whole ones, and those that the step
/// shows, in its order, before those that definitions bring in.
fn variables<'a>(step: &Step, failed: &'a FailedClaim) -> impl Iterator<Item = (&'a Symbol, f64)> {
    let (example, legend) = (&failed.failure.example, &failed.posed.legend);
    let sides = step.expressions().into_iter().flatten();
    let shown: Vec<Symbol> = sides.flat_map(Expr::free_symbols).collect();
    let rank = |symbol: &Symbol| {
        let written = legend.written(symbol);
        let position = shown.iter().position(|own| *own == written);
        (symbol.sort() != Sort::Real, position.unwrap_or(shown.len()))
    };
    let values = example.values.iter();
    let values = values.map(|(symbol, value)| (symbol, value.to_f64()));
    let counts = example.counts.iter();
    values
        .chain(counts.map(|(symbol, count)| (symbol, *count as f64)))
        .filter(|(symbol, _)| symbol.sort() != Sort::Complex && has_name(&legend.written(symbol)))
        .sorted_by_cached_key(|(symbol, _)| rank(symbol))
}

fn has_name(written: &Symbol) -> bool {
    match written.origin() {
        Origin::Member(whole, _) | Origin::Entry(whole, _) => has_name(whole),
        origin => matches!(origin, Origin::Written(_)),
    }
}
