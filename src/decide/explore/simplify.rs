//! Looks for a counterexample that is easy to redo by hand.

use fastrand::Rng;
use itertools::Itertools;

use super::{Compiled, Counter, Explorer, Outcome, Stage};
use crate::decide::Failure;
use crate::numeric::{Budget, Evaluated, Style, Value};
use crate::rational::Rational;

/// The levels of simple numbers that are tried, in turn.
const LEVELS: [u8; 8] = [0, 1, 2, 3, 4, 5, 7, 9];
/// The work that each of the two ways may take.
const WORK: i64 = 200_000;
/// A value that needs more significant digits to fail is left as it is.
const MOST_DIGITS: i32 = 6;
/// A fraction with a denominator up to this is simple already.
const SIMPLE_DENOMINATOR: i64 = 20;

impl Explorer<'_> {
    /// Tries points of simple numbers, and if none fails, rounds the point that did.
    pub(super) fn simplify(&mut self, counter: &Counter, random: &mut Rng, budget: &Budget) {
        let Some(mut failure) = self.tally.failure.take() else {
            return;
        };
        let is_simple = budget.share(WORK, |budget| {
            self.try_simple_points(&mut failure, counter, random, budget)
        });
        if !is_simple {
            // If the budget runs out, the values rounded so far stay so.
            _ = budget.share(WORK, |budget| self.round(&mut failure, budget));
        }
        self.tally.failure = Some(failure);
    }

    fn try_simple_points(
        &mut self,
        failure: &mut Failure,
        counter: &Counter,
        random: &mut Rng,
        budget: &Budget,
    ) -> bool {
        let mut compiled = Err(crate::core::NoValue::Undefined);
        for style in LEVELS.map(Style::Simple) {
            if compiled.is_err() || !self.claim.premises.counts.is_empty() {
                compiled = self.compile(counter, style, random, budget);
            }
            let Ok(compiled) = &compiled else {
                continue;
            };
            match self.try_point(compiled, Stage::Random, budget, |evaluator| {
                compiled.sampler.draw(evaluator, random, style)
            }) {
                Outcome::Holds(_) => failure.held_elsewhere = true,
                Outcome::Skipped(_) => {}
                Outcome::Fails(simpler) => {
                    adopt(failure, *simpler);
                    return true;
                }
            }
        }
        false
    }

    /// Gives each value in turn as few digits as the failure allows.
    fn round(&mut self, failure: &mut Failure, budget: &Budget) -> Evaluated<()> {
        let example = &failure.example;
        let counts: Vec<i64> = example.counts.iter().map(|(_, count)| *count).collect();
        let compiled = Compiled::new(self.claim, self.exprs, &counts, example.model_seed, budget)?;
        for input in 0..compiled.program.inputs.len() {
            let values = failure.example.values.iter();
            let point: Vec<Value> = values.map(|(_, value)| value.clone()).collect();
            for rounded in roundings(&point[input]) {
                let change = [(input, rounded)];
                match self.try_point(&compiled, Stage::Edge, budget, |evaluator| {
                    compiled.place(evaluator, &point, &change)
                }) {
                    Outcome::Fails(simpler) => {
                        adopt(failure, *simpler);
                        break;
                    }
                    Outcome::Skipped(why) if why.is_final() => return Err(why),
                    Outcome::Skipped(_) | Outcome::Holds(_) => {}
                }
            }
        }
        Ok(())
    }
}

/// The unremarkable witness stays, since a mend that fits at a simple point may do so by chance.
fn adopt(failure: &mut Failure, simpler: Failure) {
    failure.kind = simpler.kind;
    failure.values = simpler.values;
    failure.example = simpler.example;
    failure.is_estimated = simpler.is_estimated;
}

/// Simpler values near this one, the simplest first. There are none if it is simple.
fn roundings(value: &Value) -> Vec<Value> {
    match value {
        Value::Exact(number) if is_simple(number) => Vec::new(),
        Value::Complex(real, imaginary) if is_simple(real) && is_simple(imaginary) => Vec::new(),
        Value::Complex(real, imaginary) => {
            let parts = decimals(real.to_f64())
                .into_iter()
                .zip(decimals(imaginary.to_f64()));
            parts
                .map(|(real, imaginary)| Value::Complex(real, imaginary))
                .collect()
        }
        Value::Near(ball) if !ball.is_real() => Vec::new(),
        _ => decimals(value.to_f64())
            .into_iter()
            .map(Value::Exact)
            .collect(),
    }
}

fn is_simple(number: &Rational) -> bool {
    number.denominator() <= SIMPLE_DENOMINATOR.into()
        && number.to_f64().abs() < 10_f64.powi(MOST_DIGITS)
}

/// The decimals on either side of a value, the shortest first.
fn decimals(value: f64) -> Vec<Rational> {
    if !value.is_normal() {
        return vec![Rational::ZERO];
    }
    let leading_place = value.abs().log10().floor() as i32;
    let mut roundings = Vec::new();
    for place in (leading_place + 1 - MOST_DIGITS..=leading_place).rev() {
        let units = value / 10_f64.powi(place);
        let Some(unit) = Rational::from(10).power(place.into()) else {
            continue;
        };
        let neighbours = [units.round(), units.floor(), units.ceil()];
        roundings.extend(neighbours.map(|units| &Rational::from(units as i64) * &unit));
    }
    roundings.into_iter().unique().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shortest_and_nearest_decimal_comes_first() {
        let roundings = decimals(-2.7217);
        let expected = [(-3, 1), (-2, 1), (-27, 10), (-28, 10)];
        assert_eq!(roundings[..4], expected.map(|(a, b)| Rational::new(a, b)));
    }

    #[test]
    fn a_simple_fraction_is_kept() {
        assert!(roundings(&Value::Exact(Rational::new(7, 3))).is_empty());
    }
}
