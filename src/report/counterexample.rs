//! A failure's point and values as people read them.

use itertools::Itertools;

use super::english::name;
use crate::core::{IndexMap, Legend, Origin, Purpose, Symbol};
use crate::decide::{Failure, SideValue, Witness};
use crate::flint::{Ball, Bits};
use crate::numeric::{SizedMatrix, Value, decimal};
use crate::outcome::Counterexample;

/// The significant digits shown after the first in which two values differ.
const TELLING_DIGITS: u32 = 4;
/// Values that share more leading bits are cut short all the same.
const MOST_SHARED_BITS: Bits = 400;
/// Enough to subtract any two values that a comparison told apart.
const SUBTRACTION_BITS: Bits = 1 << 14;

pub fn counterexample(failure: &Failure, legend: &Legend) -> Counterexample {
    let digits = match &failure.values {
        [SideValue::Number(left), SideValue::Number(right)] => {
            shared_digits(left, right) + TELLING_DIGITS
        }
        _ => TELLING_DIGITS,
    };
    let [left, right] = failure.values.each_ref().map(|value| side(value, digits));
    Counterexample {
        values: values(&failure.example, legend),
        left,
        right,
    }
}

fn shared_digits(left: &Ball, right: &Ball) -> u32 {
    let difference = left.sub(right, SUBTRACTION_BITS);
    if difference.contains_zero() {
        return 0;
    }
    let bits = left
        .size()
        .max(right.size())
        .saturating_sub(difference.size());
    (bits.clamp(0, MOST_SHARED_BITS) as f64 * std::f64::consts::LOG10_2) as u32
}

fn side(value: &SideValue, digits: u32) -> String {
    match value {
        SideValue::Number(number) => decimal(number, digits),
        SideValue::Infinite(1..) => "∞".to_owned(),
        SideValue::Infinite(..0) => "-∞".to_owned(),
        SideValue::Infinite(0) | SideValue::Unknown => "no value".to_owned(),
        SideValue::Truth(truth) => truth.to_string(),
    }
}

/// The counts, then the matrices, then the other letters, then the random variables.
fn values(point: &Witness, legend: &Legend) -> Vec<(String, String)> {
    let counts = point
        .counts
        .iter()
        .map(|(count, value)| (count, value.to_string()));
    let matrices = point
        .matrices
        .iter()
        .map(|matrix| (&matrix.member, entries(matrix, point)));
    let is_entry = |symbol: &Symbol| matches!(symbol.origin(), Origin::Entry(..));
    let scalars = point.values.iter().filter(|(symbol, _)| !is_entry(symbol));
    let scalars = scalars.map(|(symbol, value)| (symbol, value.to_string()));
    let scalars = scalars.sorted_by_cached_key(|(symbol, _)| name(&legend.written(symbol)));

    let mut listing = Vec::new();
    let mut outcomes: IndexMap<String, Vec<(i64, String)>> = IndexMap::default();
    for (symbol, value) in counts.chain(matrices).chain(scalars) {
        let symbol = legend.written(symbol);
        match symbol.origin() {
            Origin::Outcome(variable, outcome) => outcomes
                .entry(name(variable))
                .or_default()
                .push((*outcome, value)),
            _ if is_shown(&symbol) => listing.push((name(&symbol), value)),
            _ => {}
        }
    }
    for (variable, values) in outcomes {
        let values = values
            .into_iter()
            .sorted()
            .map(|(_, value)| value)
            .join(", ");
        listing.push((format!("the outcomes of {variable}"), format!("({values})")));
    }
    listing.extend(odds(point, legend));
    listing
}

/// What the text does not name is left out, but for the length of a sum.
fn is_shown(symbol: &Symbol) -> bool {
    match symbol.origin() {
        Origin::Auxiliary(purpose, _) => *purpose == Purpose::Length,
        Origin::Weight(..) => false,
        _ => true,
    }
}

/// The odds of the outcomes of each group of random variables.
fn odds(point: &Witness, legend: &Legend) -> Vec<(String, String)> {
    let mut groups: IndexMap<&Symbol, Vec<(i64, &Value)>> = IndexMap::default();
    for (symbol, weight) in &point.values {
        if let Origin::Weight(variable, outcome) = symbol.origin()
            && *variable.kind() != crate::core::Kind::JointDistribution
        {
            groups.entry(variable).or_default().push((*outcome, weight));
        }
    }
    let listed = groups.into_iter().map(|(variable, weights)| {
        let weights = weights.into_iter().sorted_by_key(|(outcome, _)| *outcome);
        let title = format!(
            "the odds of the outcomes of {}",
            name(&legend.written(variable))
        );
        (title, weights.map(|(_, weight)| weight).join(" : "))
    });
    listed.collect()
}

fn entries(matrix: &SizedMatrix, point: &Witness) -> String {
    let entry = |row: i64, column: i64| {
        let symbol = matrix.entry(row, column);
        let known = point.values.iter().find(|(own, _)| *own == symbol);
        known.map_or_else(|| "any".to_owned(), |(_, value)| value.to_string())
    };
    let row = |row: i64| {
        (1..=matrix.columns as i64)
            .map(|column| entry(row, column))
            .join(", ")
    };
    format!("[{}]", (1..=matrix.rows as i64).map(row).join("; "))
}
