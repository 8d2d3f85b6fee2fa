//! What is drawn of the sides, so that the gap at the counterexample can be seen.

use itertools::Itertools;

use crate::argument::FailedClaim;
use crate::core::{Goal, Quantity};
use crate::flint::{Ball, Bits};
use crate::numeric::Budget;
use crate::outcome::{ComplexPart, Plotted};

/// The second is for a gap that the first cannot see. No smaller one fits floating point.
const PRECISIONS: [Bits; 2] = [128, 1024];
/// Sides that are closer than this share of their size would be drawn as one curve.
const LEAST_VISIBLE_GAP: f64 = 0.05;
/// How many times the gap a curve may stray from its height at the counterexample.
const LEEWAY_IN_GAPS: f64 = 4.0;
/// A change of less than this share may be the error of an integral.
const LEAST_CHANGE: f64 = 1e-4;

/// One real part of one entry of the sides, at one point.
#[derive(Clone, Copy)]
pub(super) struct Reading {
    left: f64,
    right: f64,
    /// Taken before the sides are rounded.
    difference: f64,
}

pub(super) struct Gauge {
    pub plotted: Plotted,
    pub entry: Option<usize>,
    pub complex_part: Option<ComplexPart>,
    pub centre: Reading,
    pub bits: Bits,
    /// Whether the claim is that the left side does not change, and the right is its value at another point.
    is_invariance: bool,
}

impl Gauge {
    /// `None` if the sides are not numbers there, or no picture could show that the claim fails.
    pub fn at_counterexample(failed: &FailedClaim, budget: &Budget) -> Option<Gauge> {
        let may_lack_gap = matches!(failed.posed.claim.goal, Goal::Ordered(_));
        let mut gauges = PRECISIONS
            .into_iter()
            .map_while(|bits| Gauge::with_precision(failed, bits, budget));
        gauges.find(|gauge| gauge.centre.gap() > 0.0 || may_lack_gap)
    }

    fn with_precision(failed: &FailedClaim, bits: Bits, budget: &Budget) -> Option<Gauge> {
        let claim = &failed.posed.claim;
        let sides = failed
            .failure
            .example
            .sides(claim, None, bits, budget)
            .ok()?;
        let (entry, complex_part, centre) = widest_gap(&sides)?;
        let size = centre.left.abs().max(centre.right.abs());
        let plotted = match claim.goal {
            Goal::Asymptotic(..) | Goal::Arrow(_) => return None,
            // Matrices have no ratio.
            Goal::Invariant(Quantity::Ratio) if entry.is_some() => return None,
            Goal::Invariant(Quantity::Ratio) => Plotted::Ratio,
            Goal::Invariant(Quantity::Difference) => Plotted::Difference,
            _ if centre.gap() > 0.0 && centre.gap() < size * LEAST_VISIBLE_GAP => {
                Plotted::Difference
            }
            _ => Plotted::Sides,
        };
        Some(Gauge {
            plotted,
            entry,
            complex_part,
            centre,
            bits,
            is_invariance: matches!(claim.goal, Goal::Invariant(_)),
        })
    }

    pub fn read(&self, sides: &[Vec<Ball>; 2]) -> Option<Reading> {
        Reading::of(sides, self.entry, self.complex_part)
    }

    /// The height of each curve.
    pub fn heights(&self, reading: &Reading) -> Vec<f64> {
        match self.plotted {
            Plotted::Sides => vec![reading.left, reading.right],
            _ if self.is_invariance => vec![reading.left],
            _ => vec![reading.difference],
        }
    }

    /// How far a curve may stray from its height at the counterexample.
    pub fn leeway(&self) -> f64 {
        // A strict inequality may fail with no gap at all.
        let scales = [self.centre.gap(), self.centre.left.abs()];
        let scale = scales.into_iter().find(|scale| *scale > 0.0);
        LEEWAY_IN_GAPS * scale.unwrap_or(1.0)
    }

    /// Whether the variable along which these were read has a part in the failure.
    pub fn is_telling(&self, readings: &[(f64, Reading)]) -> bool {
        let right_varies = varies(readings, |reading| reading.right);
        if self.is_invariance {
            self.gap_varies(readings) && !right_varies
        } else {
            right_varies || varies(readings, |reading| reading.left) || self.gap_varies(readings)
        }
    }

    pub fn gap_varies(&self, readings: &[(f64, Reading)]) -> bool {
        varies(readings, |reading| reading.difference)
    }
}

impl Reading {
    fn of(
        sides: &[Vec<Ball>; 2],
        entry: Option<usize>,
        part: Option<ComplexPart>,
    ) -> Option<Reading> {
        let value = |side: &Vec<Ball>| {
            // A lone entry stands for all entries, as a `0` does for a matrix.
            let number = side.iter().cycle().nth(entry.unwrap_or(0))?;
            Some(match part {
                Some(ComplexPart::Imaginary) => number.imaginary(),
                Some(ComplexPart::Real) | None => number.real(),
            })
        };
        let (left, right) = (value(&sides[0])?, value(&sides[1])?);
        let difference = left.sub(&right, PRECISIONS[0]);
        let reading = Reading {
            left: left.to_f64(),
            right: right.to_f64(),
            difference: if difference.contains_zero() {
                0.0
            } else {
                difference.to_f64()
            },
        };
        (reading.left - reading.right)
            .is_finite()
            .then_some(reading)
    }

    fn gap(&self) -> f64 {
        self.difference.abs()
    }
}

/// The entry and the part in which the sides differ most. Each is `None` if there is no other.
fn widest_gap(sides: &[Vec<Ball>; 2]) -> Option<(Option<usize>, Option<ComplexPart>, Reading)> {
    let entries = sides[0].len().max(sides[1].len());
    let is_real = |number: &Ball| number.imaginary().contains_zero();
    let parts = if sides.iter().flatten().all(is_real) {
        vec![None]
    } else {
        vec![Some(ComplexPart::Real), Some(ComplexPart::Imaginary)]
    };
    (0..entries)
        .map(|entry| (entries > 1).then_some(entry))
        .cartesian_product(parts)
        .filter_map(|(entry, part)| Some((entry, part, Reading::of(sides, entry, part)?)))
        .max_by(|(.., one), (.., other)| one.gap().total_cmp(&other.gap()))
}

fn varies(readings: &[(f64, Reading)], value: impl Fn(&Reading) -> f64) -> bool {
    let values = readings.iter().map(|(_, reading)| value(reading));
    let range = values.minmax().into_option();
    range.is_some_and(|(low, high)| high - low > LEAST_CHANGE * low.abs().max(high.abs()))
}
