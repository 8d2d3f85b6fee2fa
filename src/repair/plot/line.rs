//! The sides along one variable, with the others held at the counterexample.

use itertools::Itertools;

use super::gauge::{Gauge, Reading};
use super::stretch::Curves;
use crate::argument::FailedClaim;
use crate::core::{Sort, Symbol};
use crate::flint::Ball;
use crate::numeric::{Budget, Value};

const SAMPLES: usize = 64;
/// How far the axis reaches to each side at least, where it may pass 0.
const LEAST_REACH: f64 = 2.0;
/// The share of the way to 0 that it takes where it may not.
const SHARE_TOWARDS_ZERO: f64 = 0.95;
/// How many whole numbers are tried to each side.
const WHOLE_REACH: i32 = 6;
const LEAST_DOTS: usize = 3;

pub(super) struct Line<'a> {
    pub failed: &'a FailedClaim,
    pub gauge: &'a Gauge,
    pub budget: &'a Budget,
    pub variable: &'a Symbol,
    /// Its value at the counterexample.
    pub centre: f64,
    /// A note seldom says in a formula that a rate or a mass is positive, so its letters are not taken past 0.
    pub keeps_sign: bool,
}

impl Line<'_> {
    pub fn is_whole(&self) -> bool {
        self.variable.sort() == Sort::Integer
    }

    /// In rising order, the counterexample among them. `None` if there are too few to draw.
    pub fn readings(&self) -> Option<Vec<(f64, Reading)>> {
        let mut readings = if self.is_whole() {
            self.dots()?
        } else {
            self.curve()?
        };
        readings.push((self.centre, self.gauge.centre));
        readings.sort_by(|(one, _), (other, _)| one.total_cmp(other));
        Some(readings)
    }

    fn curve(&self) -> Option<Vec<(f64, Reading)>> {
        let curves = Curves {
            heights: &|place| Some(self.gauge.heights(&self.reading(place)?)),
            centre: self.centre,
            heights_at_centre: self.gauge.heights(&self.gauge.centre),
            leeway: self.gauge.leeway(),
        };
        let [low, high] = curves.stretch(self.window())?;
        let places =
            (0..=SAMPLES).map(|number| low + (high - low) * number as f64 / SAMPLES as f64);
        let others = places.filter(|place| *place != self.centre);
        let readings = others.filter_map(|place| Some((place, self.reading(place)?)));
        // Running out of work would cut the curves short.
        Some(readings.collect_vec()).filter(|_| self.budget.left() > 0)
    }

    fn dots(&self) -> Option<Vec<(f64, Reading)>> {
        let outward = |direction: i32| {
            let places =
                (1..=WHOLE_REACH).map(move |count| self.centre + f64::from(direction * count));
            places
                .take_while(|place| !self.keeps_sign || place * self.centre.signum() > 0.0)
                .map_while(|place| Some((place, self.reading(place)?)))
        };
        let readings = outward(-1).chain(outward(1)).collect_vec();
        (readings.len() + 1 >= LEAST_DOTS).then_some(readings)
    }

    /// The widest range that is tried.
    fn window(&self) -> [f64; 2] {
        let (centre, size) = (self.centre, self.centre.abs());
        if self.keeps_sign && centre != 0.0 {
            let [near, far] = [centre * (1.0 - SHARE_TOWARDS_ZERO), 2.0 * centre];
            [near.min(far), near.max(far)]
        } else {
            [
                centre - size.max(LEAST_REACH),
                centre + size.max(LEAST_REACH),
            ]
        }
    }

    /// `None` where a premise fails or a side has no value.
    fn reading(&self, place: f64) -> Option<Reading> {
        let value = Value::Exact(Ball::float(place).to_rational()?);
        let (claim, example) = (&self.failed.posed.claim, &self.failed.failure.example);
        let changed = Some((self.variable, value));
        let sides = example.sides(claim, changed, self.gauge.bits, self.budget);
        self.gauge.read(&sides.ok()?)
    }
}
