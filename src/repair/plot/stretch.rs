//! How far curves can be followed from a point: until one has no value, swings too fast to be drawn, or strays so far
//! that it would flatten the rest of the picture, as it does near a pole. This is judged from samples, so a pole too
//! slight to see may be passed.

use itertools::izip;

/// The strides from the centre to an end.
const STRIDES: usize = 16;
/// How often the strides are shortened, when less than half of them can be taken.
const MOST_ZOOMS: usize = 12;
/// Within a stride, a change by less than this share of the leeway does not matter.
const SLIGHT_SHARE: f64 = 0.125;
/// Where a stride is cut, so that no period fits both the stride and its parts.
const GOLDEN_CUT: f64 = 0.381_966;
const MOST_CUTS: usize = 10;
/// The ends are rounded inwards, by at most this share of the width.
const ROUNDING_SHARE: f64 = 0.1;

pub(super) struct Curves<'a> {
    pub heights: &'a dyn Fn(f64) -> Option<Vec<f64>>,
    pub centre: f64,
    pub heights_at_centre: Vec<f64>,
    /// How far a curve may stray from its height at the centre.
    pub leeway: f64,
}

/// A place, with the heights there.
type Point = (f64, Vec<f64>);

impl Curves<'_> {
    /// The part of the window that can be drawn, with round ends. `None` if that is the centre alone.
    pub fn stretch(&self, window: [f64; 2]) -> Option<[f64; 2]> {
        let [low, high] = window.map(|limit| self.end(limit));
        let unit = 10_f64.powf(((high - low) * ROUNDING_SHARE).log10().floor());
        let ends = [
            ((low / unit).ceil() * unit).min(self.centre),
            ((high / unit).floor() * unit).max(self.centre),
        ];
        (ends[0] < ends[1]).then_some(ends)
    }

    fn end(&self, mut limit: f64) -> f64 {
        for _ in 0..MOST_ZOOMS {
            let place =
                |strides| self.centre + (limit - self.centre) * strides as f64 / STRIDES as f64;
            let taken = self.strides_through((1..=STRIDES).map(place));
            if taken >= STRIDES / 2 {
                return place(taken);
            }
            limit = place(taken + 1);
        }
        self.centre
    }

    /// How many of the places are reached, one after the other.
    fn strides_through(&self, places: impl Iterator<Item = f64>) -> usize {
        let start = (self.centre, self.heights_at_centre.clone());
        let stride = |last: &mut Point, place| {
            let next = self.point(place)?;
            let last = std::mem::replace(last, next.clone());
            self.is_passable(last, next).then_some(())
        };
        places.scan(start, stride).count()
    }

    fn point(&self, place: f64) -> Option<Point> {
        let heights = (self.heights)(place)?;
        (climb(&self.heights_at_centre, &heights) <= self.leeway).then_some((place, heights))
    }

    /// Closes in on the steepest place between two points. A slope flattens and a jump stays between its ends, but a
    /// pole or a wave shorter than the stride overshoots them.
    fn is_passable(&self, mut from: Point, mut to: Point) -> bool {
        let slight = SLIGHT_SHARE * self.leeway;
        for _ in 0..MOST_CUTS {
            let Some(inner) = self.point(from.0 + GOLDEN_CUT * (to.0 - from.0)) else {
                return false;
            };
            if overshoot(&from.1, &inner.1, &to.1) > slight {
                return false;
            }
            if climb(&from.1, &to.1) <= slight {
                break;
            }
            if climb(&from.1, &inner.1) > climb(&inner.1, &to.1) {
                to = inner;
            } else {
                from = inner;
            }
        }
        true
    }
}

/// The most that any curve lies outside its heights before and after.
fn overshoot(before: &[f64], heights: &[f64], after: &[f64]) -> f64 {
    let outside = |(before, height, after): (&f64, &f64, &f64)| {
        (height - height.clamp(before.min(*after), before.max(*after))).abs()
    };
    izip!(before, heights, after)
        .map(outside)
        .fold(0.0, f64::max)
}

/// The most that any curve changes.
fn climb(from: &[f64], to: &[f64]) -> f64 {
    let changes = from.iter().zip(to).map(|(from, to)| (to - from).abs());
    changes.fold(0.0, f64::max)
}
