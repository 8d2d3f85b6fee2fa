//! The kinds of point, and the numbers that each is made of.

use fastrand::Rng;

use super::Interval;
use crate::numeric::Value;
use crate::rational::Rational;

/// From the simplest to the less simple.
const SIMPLE_NUMBERS: [f64; 10] = [1.0, 2.0, -1.0, 3.0, 0.5, -2.0, 0.0, 4.0, -3.0, 10.0];
const SPECIAL_NUMBERS: [f64; 7] = [0.0, 1.0, 1.0, 2.0, 3.0, 0.5, 1.5];
/// The largest denominator of a number that counts as round.
const ROUND_DENOMINATOR: i64 = 10_000;
/// How far inside an open end its nearest point lies, as a share of the interval or of 1.
const END_CLEARANCE: f64 = 1.0 / 4096.0;
/// `Greatest` lies this many times further out than every number of the claim, and than 1.
const FAR_FACTOR: f64 = 300.0;
/// With fewer whole numbers than this to choose from, any is as good as another.
const FEW_WHOLE_NUMBERS: i64 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Unremarkable positive values.
    Positive,
    /// Positive values that rise, or fall, from the first variable to the last: each pair comes in both orders.
    Rising,
    Falling,
    /// Values well above 1.
    Large,
    Negative,
    /// Unremarkable values of either sign.
    Mixed,
    /// Values between 0 and 1.
    Small,
    /// Magnitudes from thousandths to ten thousands, and matrices that are nearly singular.
    Wide,
    /// Like `Positive`, but dimensions are 2 and other whole numbers 2 or 3, which keeps sums and matrices cheap.
    Brief,
    /// As near to 0 as the premises allow.
    Least,
    /// As large as the premises allow, or far past every number of the claim.
    Greatest,
    /// One value for all: 1, or the middle of a range. Means and norms are extreme there.
    Uniform,
    /// Zero, small whole numbers, halves, the ends of ranges and the numbers of the claim.
    Special,
    /// The simplest numbers, with more variety at each level; they make counterexamples easy to redo by hand.
    Simple(u8),
}

impl Style {
    /// Whether its values are round numbers.
    pub(super) fn is_round(self) -> bool {
        matches!(
            self,
            Style::Simple(_) | Style::Special | Style::Least | Style::Uniform
        )
    }
}

/// The choice of a value for one variable.
pub(super) struct Choice<'a> {
    pub random: &'a mut Rng,
    pub interval: Interval,
    /// Which variable it is, of how many.
    pub position: usize,
    pub variables: usize,
    /// A factor on unremarkable magnitudes.
    pub scale: f64,
    /// The magnitudes of the numbers of the claim.
    pub landmarks: &'a [f64],
}

impl Choice<'_> {
    pub(super) fn real(&mut self, style: Style) -> Rational {
        let interval = self.interval;
        let mut value = self.candidate(style);
        if !interval.contains(value) {
            value = self.brought_inside(value, style);
        }
        let is_end = value == interval.lower || value == interval.upper;
        if (style.is_round() || is_end)
            && let Some(round) = Rational::near(value, ROUND_DENOMINATOR)
        {
            return round;
        }
        interval.unremarkable(value)
    }

    pub(super) fn complex(&mut self, style: Style) -> Value {
        let (real, imaginary) = match style {
            Style::Least | Style::Uniform => (self.real(style), Rational::ZERO),
            Style::Special if self.position.is_multiple_of(2) => (self.real(style), Rational::ZERO),
            Style::Special => (self.real(style), self.real(style)),
            Style::Simple(_) => (self.real(style), &self.real(style) - &Rational::ONE),
            // Past π, the imaginary part reaches other branches.
            Style::Large | Style::Wide => (self.real(Style::Mixed), self.real(style)),
            _ => (self.real(style), self.real(Style::Mixed)),
        };
        Value::Complex(real, imaginary)
    }

    pub(super) fn dimension(&mut self, style: Style) -> i64 {
        let parity = (self.position % 2) as i64;
        let candidate = match style {
            Style::Simple(0 | 1) | Style::Least | Style::Small | Style::Brief => 2,
            Style::Simple(_) => self.random.i64(2..=3),
            // Every dimension is odd once and even once, and differs from the next.
            Style::Rising => 3 - parity,
            Style::Falling => 2 + parity,
            _ => self.one_of(&[2, 3, 3, 4]),
        };
        self.whole_inside(candidate)
    }

    pub(super) fn whole(&mut self, style: Style) -> i64 {
        let (lower, upper) = self.interval.whole_ends();
        let sign = self.sign() as i64;
        let candidate = match style {
            Style::Least => return 0.max(lower).min(upper),
            Style::Uniform => return 1.max(lower).min(upper),
            Style::Greatest => return (self.far() as i64).max(lower).min(upper),
            _ if upper - lower < FEW_WHOLE_NUMBERS => self.random.i64(lower..=upper.max(lower)),
            Style::Brief => self.one_of(&[2, 2, 3]),
            Style::Simple(0) | Style::Small => 1,
            Style::Simple(level) => self.random.i64(2..=1 + i64::from(level)),
            Style::Special => sign * self.random.i64(0..=2),
            Style::Wide => sign * self.random.i64(5..=13),
            Style::Negative => -self.random.i64(1..=6),
            Style::Mixed => sign * self.random.i64(1..=6),
            Style::Rising => self.random.i64(3..=4),
            Style::Falling => self.one_of(&[2, 4]),
            Style::Large => self.random.i64(5..=7),
            Style::Positive => self.random.i64(2..=5),
        };
        self.whole_inside(candidate)
    }

    fn whole_inside(&mut self, candidate: i64) -> i64 {
        let (lower, upper) = self.interval.whole_ends();
        let inside = lower..=upper;
        if inside.contains(&candidate) {
            return candidate;
        }
        if inside.contains(&-candidate) {
            return -candidate;
        }
        let clearance = self.random.i64(0..=candidate.abs());
        if candidate < lower {
            (lower + clearance).min(upper)
        } else {
            (upper - clearance).max(lower)
        }
    }

    /// A value of the style, whatever the interval is.
    fn candidate(&mut self, style: Style) -> f64 {
        match style {
            Style::Positive | Style::Brief => self.ordinary(),
            Style::Rising => self.ranked(self.position),
            Style::Falling => self.ranked(self.variables - 1 - self.position),
            Style::Large => 3.0 + self.ordinary(),
            Style::Negative => -self.ordinary(),
            Style::Mixed => self.sign() * self.ordinary(),
            Style::Small => self.between(0.02, 0.02 + 0.96 * self.scale),
            Style::Wide => self.sign() * self.wide(),
            Style::Least => 0.0,
            Style::Greatest => self.far() * self.between(1.0, 2.0),
            Style::Special => {
                let landmark = self.landmark();
                self.sign() * landmark.unwrap_or_else(|| self.one_of(&SPECIAL_NUMBERS))
            }
            Style::Uniform if self.interval.is_bounded() => self.interval.at(0.5),
            Style::Uniform | Style::Simple(0) => 1.0,
            Style::Simple(1) if self.variables == 1 => 2.0,
            Style::Simple(1) => (self.position % 3 + 1) as f64,
            Style::Simple(2) if self.variables == 1 => -1.0,
            Style::Simple(level) => {
                let variety = SIMPLE_NUMBERS.len().min(usize::from(level) + 1);
                self.one_of(&SIMPLE_NUMBERS[..variety])
            }
        }
    }

    /// A value of the interval that keeps as much of the style as it can.
    fn brought_inside(&mut self, candidate: f64, style: Style) -> f64 {
        let interval = self.interval;
        if matches!(style, Style::Least | Style::Greatest) {
            return self.end(candidate >= interval.upper);
        }
        if interval.is_bounded() {
            return match style {
                Style::Simple(0) => interval.at(0.5),
                Style::Simple(_) => interval.at(self.one_of(&[0.5, 0.25, 0.75])),
                Style::Special | Style::Wide => {
                    let is_upper = self.random.bool();
                    self.end(is_upper)
                }
                _ => interval.at(self.between(0.04, 0.96)),
            };
        }
        let (end, inward) = if interval.lower.is_finite() {
            (interval.lower, 1.0)
        } else {
            (interval.upper, -1.0)
        };
        if style.is_round() {
            return inward * ((inward * end).floor() + candidate.abs());
        }
        // Beside a huge end, a step of about 1 would be lost.
        let unit = (end.abs() * 1e-3).max(1.0);
        end + inward * unit * candidate.abs()
    }

    /// An end of the interval, or a point just inside if the end is left out.
    fn end(&self, is_upper: bool) -> f64 {
        let Interval { lower, upper, .. } = self.interval;
        let (end, inward) = if is_upper {
            (upper, -1.0)
        } else {
            (lower, 1.0)
        };
        if self.interval.contains(end) {
            return end;
        }
        end + inward * END_CLEARANCE * (upper - lower).min(end.abs().max(1.0))
    }

    /// A magnitude of about 1.
    fn ordinary(&mut self) -> f64 {
        (0.3 + 3.2 * self.random.f64() * self.random.f64().sqrt()) * self.scale
    }

    /// An ordinary magnitude that is above those of every lower rank.
    fn ranked(&mut self, rank: usize) -> f64 {
        let share = (rank as f64 + self.between(0.1, 0.9)) / self.variables as f64;
        (0.4 + 2.8 * share) * self.scale
    }

    fn wide(&mut self) -> f64 {
        match self.landmark() {
            Some(landmark) => landmark * self.between(0.4, 2.0),
            None => 10_f64.powf(self.between(-2.8, 4.0) * self.random.f64().sqrt()),
        }
    }

    fn far(&self) -> f64 {
        FAR_FACTOR * self.landmarks.iter().copied().fold(1.0, f64::max)
    }

    /// One of the landmarks, about half of the time.
    fn landmark(&mut self) -> Option<f64> {
        let position = self.random.usize(..=2 * self.landmarks.len());
        self.landmarks.get(position).copied()
    }

    fn sign(&mut self) -> f64 {
        self.one_of(&[1.0, -1.0])
    }

    fn between(&mut self, lower: f64, upper: f64) -> f64 {
        lower + (upper - lower) * self.random.f64()
    }

    fn one_of<T: Copy>(&mut self, values: &[T]) -> T {
        values[self.random.usize(..values.len())]
    }
}
