//! The greatest value of a function of one number, as an estimate.
//!
//! The summits are the zeros of the slope that show on a grid, which closes in on the ends of the range and on the
//! edges of where the function has values. A narrow peak between two points of the grid is missed.

use std::cmp::Ordering;

use itertools::Itertools;

use super::process::{Approximation, CELL_BITS};
use super::program::Process;
use super::{Evaluated, Evaluator, zeros};
use crate::core::{Extreme, NoValue, Sought, Unsettled};
use crate::flint::{Ball, Bits};

const UNSETTLED: NoValue = NoValue::Unsettled(Unsettled::Extremum);
/// The grid is even up to this size, with so many points for each unit.
const EVEN_REACH: i32 = 4;
const POINTS_PER_UNIT: i32 = 4;
/// Beyond that its sizes are two to these powers, in both directions.
const EXPONENTS: [i32; 14] = [3, 4, 5, 6, 7, 8, 10, 13, 17, 24, 34, 48, 70, 100];
/// The even parts of a finite range.
const PARTS: i32 = 16;
/// Enough to find an edge as closely as a float can.
const BISECTIONS: usize = 52;
/// A function that still gains this share of its height in the last step towards an edge does not level off there.
const LEAST_ENDLESS_RISE: f64 = 1e-4;

/// A point of the grid at which the function has a value, and which way it rises.
struct Station {
    place: f64,
    height: Ball,
    rise: Option<Ordering>,
}

impl Evaluator<'_> {
    /// The one critical slot of the process holds the slope of its body.
    pub(super) fn extremum(
        &mut self,
        process: &Process,
        (extreme, sought): (Extreme, Sought),
        bits: Bits,
    ) -> Evaluated<Approximation> {
        let ends = [
            self.end(process.ends[0], bits)?,
            self.end(process.ends[1], bits)?,
        ];
        let range = ends.each_ref().map(|end| match end {
            Ok(end) => end.to_f64(),
            Err(sign) => f64::from(*sign) * f64::INFINITY,
        });
        let mut climb = Climb {
            evaluator: self,
            process,
            extreme,
        };
        let stretches = climb.stretches(&grid(range))?;
        let mut places: Vec<Ball> = ends.into_iter().flatten().collect();
        for stretch in &stretches {
            places.extend(climb.summits(stretch, bits)?);
        }
        let mut candidates = Vec::new();
        for place in places {
            candidates.extend(climb.height(&place, bits)?.map(|height| (place, height)));
        }
        let order = |a: &Ball, b: &Ball| a.sub(b, bits).sign().unwrap_or(Ordering::Equal);
        let mut best = candidates.iter().max_set_by(|a, b| order(&a.1, &b.1));
        let highest = stretches
            .iter()
            .flatten()
            .max_by(|a, b| order(&a.height, &b.height));
        let highest = highest.ok_or(NoValue::Undefined)?;
        best.retain(|(_, height)| order(height, &highest.height).is_ge());
        let found = match (best.as_slice(), sought) {
            ([], _) => return Err(climb.escape(&stretches, highest)),
            ([(place, _)], Sought::Place) => place.clone(),
            (_, Sought::Place) => return Err(UNSETTLED),
            ([(_, height), ..], Sought::Value) => climb.signed(height.clone()),
        };
        Ok(Approximation::Estimated(found))
    }
}

/// The search for a maximum, of the body or of its negative.
struct Climb<'a, 'e> {
    evaluator: &'a mut Evaluator<'e>,
    process: &'a Process,
    extreme: Extreme,
}

impl Climb<'_, '_> {
    fn signed(&self, value: Ball) -> Ball {
        match self.extreme {
            Extreme::Greatest => value,
            Extreme::Least => value.neg(),
        }
    }

    fn height(&mut self, place: &Ball, bits: Bits) -> Evaluated<Option<Ball>> {
        match self.evaluator.body_at(self.process, place.clone(), bits) {
            Err(why) if why.is_final() => Err(why),
            height => Ok(height.ok().map(|height| self.signed(height))),
        }
    }

    fn slope(&mut self, place: &Ball, bits: Bits) -> Evaluated<Ball> {
        self.evaluator.bind(self.process.binder, place.clone());
        let slope = self.evaluator.value(self.process.critical[0], bits)?;
        Ok(self.signed(slope))
    }

    fn station(&mut self, place: f64) -> Evaluated<Option<Station>> {
        let point = Ball::float(place);
        let Some(height) = self.height(&point, CELL_BITS)? else {
            return Ok(None);
        };
        let rise = self
            .slope(&point, CELL_BITS)
            .ok()
            .and_then(|slope| slope.sign());
        Ok(Some(Station {
            place,
            height,
            rise: rise.filter(|rise| rise.is_ne()),
        }))
    }

    /// The runs of stations between the points without a value.
    fn stretches(&mut self, grid: &[f64]) -> Evaluated<Vec<Vec<Station>>> {
        let mut stretches: Vec<Vec<Station>> = Vec::new();
        let mut previous: Option<(f64, bool)> = None;
        for &place in grid {
            let station = self.station(place)?;
            let has_value = station.is_some();
            let mut found = match previous {
                Some((before, false)) if has_value => self.towards_edge(place, before)?,
                Some((before, true)) if !has_value => self.towards_edge(before, place)?,
                _ => Vec::new(),
            };
            found.extend(station);
            found.sort_by(|a, b| a.place.total_cmp(&b.place));
            match (previous, stretches.last_mut()) {
                (Some((_, true)), Some(stretch)) => stretch.extend(found),
                _ if has_value => stretches.push(found),
                _ => {}
            }
            previous = Some((place, has_value));
        }
        Ok(stretches)
    }

    fn towards_edge(&mut self, mut inside: f64, mut outside: f64) -> Evaluated<Vec<Station>> {
        let mut stations = Vec::new();
        for _ in 0..BISECTIONS {
            let middle = inside.midpoint(outside);
            match self.station(middle)? {
                Some(station) => {
                    inside = middle;
                    stations.push(station);
                }
                None => outside = middle,
            }
        }
        Ok(stations)
    }

    fn summits(&mut self, stretch: &[Station], bits: Bits) -> Evaluated<Vec<Ball>> {
        let sloping = stretch
            .iter()
            .filter_map(|own| Some((own.place, own.rise?)));
        let mut summits = Vec::new();
        for ((left, rise), (right, fall)) in sloping.tuple_windows() {
            if rise.is_gt() && fall.is_lt() {
                let roots = zeros(
                    &mut |place, bits| self.slope(place, bits),
                    &[left, right],
                    false,
                    1,
                )?;
                summits.push(roots.first().ok_or(UNSETTLED)?.ball(bits));
            }
        }
        Ok(summits)
    }

    /// There is no maximum if the function is still rising as it leaves the grid. At an edge, it may have one.
    fn escape(&mut self, stretches: &[Vec<Station>], highest: &Station) -> NoValue {
        let leaves = |stretch: &Vec<Station>| {
            let outer = [
                (stretch.first(), Ordering::Less),
                (stretch.last(), Ordering::Greater),
            ];
            outer.into_iter().any(|(station, outward)| {
                station.is_some_and(|own| own.place == highest.place && own.rise == Some(outward))
            })
        };
        let is_far = highest.place.abs() >= 2_f64.powi(EXPONENTS[EXPONENTS.len() - 1]);
        let is_steep = || {
            let nearby = stretches.iter().flatten().map(|own| own.height.to_f64());
            let mut tops = nearby.sorted_by(|a, b| b.total_cmp(a)).dedup();
            let (top, next) = (tops.next().unwrap_or(0.0), tops.next().unwrap_or(0.0));
            top - next > LEAST_ENDLESS_RISE * top.abs()
        };
        if !stretches.iter().any(leaves) || !(is_far || is_steep()) {
            return UNSETTLED;
        }
        self.evaluator.is_estimated = true;
        NoValue::Infinite(self.extreme.sign())
    }
}

/// Points strictly inside the range, in order.
fn grid([lower, upper]: [f64; 2]) -> Vec<f64> {
    let even = (1..=EVEN_REACH * POINTS_PER_UNIT)
        .map(|count| f64::from(count) / f64::from(POINTS_PER_UNIT));
    let powers = EXPONENTS
        .iter()
        .flat_map(|own| [*own, -own])
        .map(|own| 2_f64.powi(own));
    let sizes: Vec<f64> = even.chain(powers).collect();
    let around = |centre: f64| {
        sizes
            .iter()
            .flat_map(move |size| [centre - size, centre + size])
    };
    let parts = (1..PARTS).map(|part| lower + (upper - lower) * f64::from(part) / f64::from(PARTS));
    let points = [0.0, lower, upper]
        .into_iter()
        .flat_map(around)
        .chain([0.0])
        .chain(parts);
    let inside = points.filter(|point| lower < *point && *point < upper);
    inside.sorted_by(f64::total_cmp).dedup().collect()
}
