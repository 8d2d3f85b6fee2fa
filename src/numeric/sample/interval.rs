//! The ranges of variables, and numbers inside them. They only steer the choice of a point, which
//! is then checked against the conditions, so floating point will do.

use crate::core::Domain;
use crate::rational::Rational;

/// Where the reals and the whole numbers of [`Domain::Large`] begin.
const LARGE_REAL: f64 = 20.0;
const LARGE_WHOLE: f64 = 16.0;
/// An unremarkable number has about this many bits that tell it from 0, its ends and round numbers.
const TELLING_BITS: i64 = 11;
/// The numerator of a binary fraction must fit a machine integer.
const MOST_BITS: i64 = 60;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub lower: f64,
    pub upper: f64,
    /// Whether each end is known to belong to it.
    pub(super) has_lower: bool,
    pub(super) has_upper: bool,
}

impl Interval {
    pub const REAL_LINE: Interval = Interval::open(f64::NEG_INFINITY, f64::INFINITY);

    pub const fn open(lower: f64, upper: f64) -> Interval {
        Interval {
            lower,
            upper,
            has_lower: false,
            has_upper: false,
        }
    }

    pub(super) fn raise_lower(&mut self, bound: f64, is_included: bool) {
        if bound > self.lower || (bound == self.lower && !is_included) {
            (self.lower, self.has_lower) = (bound, is_included);
        }
    }

    pub(super) fn reduce_upper(&mut self, bound: f64, is_included: bool) {
        if bound < self.upper || (bound == self.upper && !is_included) {
            (self.upper, self.has_upper) = (bound, is_included);
        }
    }

    /// A domain that the interval leaves no room for is weakened to the positive numbers.
    pub(super) fn restrict(&mut self, domain: Domain, is_whole: bool) {
        match domain {
            Domain::Any => {}
            Domain::UnitInterval if !is_whole && self.lower < 1.0 => {
                self.raise_lower(0.0, false);
                self.reduce_upper(1.0, false);
            }
            Domain::Large if self.upper > 2.0 * LARGE_REAL => {
                self.raise_lower(if is_whole { LARGE_WHOLE } else { LARGE_REAL }, is_whole);
            }
            _ => self.raise_lower(0.0, false),
        }
    }

    pub fn contains(&self, value: f64) -> bool {
        let is_above = value > self.lower || (self.has_lower && value == self.lower);
        let is_below = value < self.upper || (self.has_upper && value == self.upper);
        is_above && is_below
    }

    pub fn is_bounded(&self) -> bool {
        (self.upper - self.lower).is_finite()
    }

    /// The point at this share of the way up a bounded interval.
    pub fn at(&self, share: f64) -> f64 {
        self.lower + (self.upper - self.lower) * share
    }

    /// The least and the greatest whole number inside, as far as they fit a machine integer.
    pub fn whole_ends(&self) -> (i64, i64) {
        /// Up to here, floating point holds every whole number.
        const LARGEST: f64 = 1e15;
        let mut lower = self.lower.max(-LARGEST).ceil();
        let mut upper = self.upper.min(LARGEST).floor();
        if !self.contains(lower) {
            lower += 1.0;
        }
        if !self.contains(upper) {
            upper -= 1.0;
        }
        (lower.min(LARGEST) as i64, upper.max(-LARGEST) as i64)
    }

    /// A short binary fraction near a value inside the interval. It is exact in ball arithmetic,
    /// and its odd numerator keeps it away from round numbers.
    pub fn unremarkable(&self, value: f64) -> Rational {
        let size = |value: f64| value.abs().clamp(1e-270, 1e300).log2().floor() as i64;
        let clearance = (value - self.lower).min(self.upper - value);
        let finest = clearance.min(value.abs()).min(1.0);
        let places = (TELLING_BITS - size(finest)).min(MOST_BITS - size(value));
        let numerator = (value * 2_f64.powi(places as i32)) as i64 | 1;
        let unit = Rational::from(2).power(-places).unwrap_or(Rational::ONE);
        &Rational::from(numerator) * &unit
    }
}
