//! Zeros of a real function of one variable. Only those that show on a grid, as a change of sign or a
//! dip, are found, and their radius is estimated.

use std::cmp::Ordering;

use itertools::Itertools;

use super::{Evaluated, Value};
use crate::flint::{Ball, Bits};
use crate::rational::Rational;

type Function<'a> = dyn FnMut(&Ball, Bits) -> Evaluated<Ball> + 'a;

/// The precision of a root that is no simple fraction.
pub(super) const ROOT_BITS: Bits = 260;
/// The precision of the function on the way to it.
const WORKING_BITS: Bits = ROOT_BITS + 60;
/// The radius of such a root is this far above its last step.
const SAFETY_BITS: Bits = 10;
/// Enough for a sign.
const ROUGH_BITS: Bits = 64;
/// The bottom of a dip costs as much as several roots.
const MOST_DIPS: usize = 4;
/// Enough for the bisections among them to reach the last bit of a float.
const MOST_ROUNDS: usize = 200;
/// The relative width at which floats can narrow a bracket no further.
const FLOAT_WIDTH: f64 = 4e-15;
/// The relative error of a root that is known from its bracket alone.
const BRACKET_ERROR: f64 = 1e-14;
/// The relative distance between the first two points of the secant method.
const FIRST_SECANT: f64 = 1e-13;
/// The secant method gains 1.6 times the bits at each step, so this is ample at a simple root.
const MOST_SECANT_STEPS: usize = 12;
/// A step that is not this far below the point is running away from a pole or a jump.
const LEAST_SECANT_BITS: Bits = 20;
/// The largest denominator that is tried for an exact root.
const LARGEST_DENOMINATOR: i64 = 1 << 14;

/// The points at which the sign changes, at most so many, and the bottoms of a few dips, where it may
/// touch zero. Those nearest to 0 are taken.
pub fn zeros(
    function: &mut Function,
    grid: &[f64],
    with_dips: bool,
    most: usize,
) -> Evaluated<Vec<Value>> {
    let mut heights = Vec::new();
    let mut recording = |point: &Ball, bits: Bits| {
        let value = function(point, bits);
        heights.push(value.as_ref().map_or(f64::NAN, Ball::to_f64));
        value
    };
    let mut brackets = sign_changes(&mut recording, grid)?;
    brackets.sort_by(|a, b| a[0].abs().total_cmp(&b[0].abs()));
    let nearest = brackets.into_iter().take(most);
    let mut roots: Vec<Value> = nearest
        .filter_map(|bracket| root(function, bracket))
        .collect();
    if with_dips {
        let around = grid.windows(3).zip(heights.windows(3));
        let dips = around
            .filter(|(_, heights)| is_dip(heights))
            .map(|(points, _)| points);
        for points in dips
            .sorted_by(|a, b| a[1].abs().total_cmp(&b[1].abs()))
            .take(MOST_DIPS)
        {
            roots.extend(roots_in_dip(function, [points[0], points[2]])?);
        }
    }
    Ok(roots)
}

/// Whether the middle of three heights of one sign is the nearest to zero.
fn is_dip(heights: &[f64]) -> bool {
    let has_one_sign = heights[0] * heights[1] > 0.0 && heights[1] * heights[2] > 0.0;
    has_one_sign && heights[1].abs() < heights[0].abs() && heights[1].abs() <= heights[2].abs()
}

/// The bottom of a dip, after the two roots beside it if it reaches past zero.
fn roots_in_dip(function: &mut Function, [lower, upper]: [f64; 2]) -> Evaluated<Vec<Value>> {
    let mut slope = |point: &Ball, wanted: Bits| {
        let step = Ball::integer(1).shifted(-wanted);
        // The difference cancels the bits of the step, and near the bottom as many again.
        let bits = 3 * wanted;
        let above = function(&point.add(&step, bits), bits)?;
        let below = function(&point.sub(&step, bits), bits)?;
        Ok(above.sub(&below, bits).div(&step, bits).widened(&step))
    };
    let Some(bottom) = root(&mut slope, [lower, upper]) else {
        return Ok(Vec::new());
    };
    let halves = sign_changes(function, &[lower, bottom.to_f64(), upper])?;
    let roots = halves.into_iter().filter_map(|half| root(function, half));
    Ok(roots.chain([bottom]).collect())
}

/// Neighbouring grid points between which the sign changes.
fn sign_changes(function: &mut Function, grid: &[f64]) -> Evaluated<Vec<[f64; 2]>> {
    let mut signs: Vec<(f64, Ordering)> = Vec::new();
    for point in grid {
        match function(&Ball::float(*point), ROUGH_BITS).map(|value| value.sign()) {
            Err(why) if why.is_final() => return Err(why),
            Ok(Some(sign)) if sign.is_ne() => signs.push((*point, sign)),
            _ => {}
        }
    }
    let changes = signs.windows(2).filter(|pair| pair[0].1 != pair[1].1);
    Ok(changes.map(|pair| [pair[0].0, pair[1].0]).collect())
}

/// The point of a bracket at which the sign changes: a zero, a pole or a jump.
fn root(function: &mut Function, bracket: [f64; 2]) -> Option<Value> {
    let rough = narrowed(function, bracket)?;
    let simple = if rough == 0.0 {
        Some(Rational::ZERO)
    } else {
        Rational::near(rough, LARGEST_DENOMINATOR)
    };
    if let Some(simple) = simple {
        let value = function(&Ball::rational(&simple, WORKING_BITS), WORKING_BITS);
        if value.ok().is_none_or(|value| value.contains_zero()) {
            return Some(Value::Exact(simple));
        }
    }
    polished(function, rough).map(Value::Near)
}

/// The Illinois method in floats, with a bisection every third round.
fn narrowed(function: &mut Function, mut ends: [f64; 2]) -> Option<f64> {
    let mut rough = |point: f64| function(&Ball::float(point), ROUGH_BITS).ok();
    let (first, last) = (rough(ends[0])?, rough(ends[1])?);
    let mut heights = [first.to_f64(), last.to_f64()];
    let mut middle = ends[0];
    for round in 0..MOST_ROUNDS {
        let [lower, upper] = ends;
        if upper - lower <= FLOAT_WIDTH * upper.abs().max(lower.abs()) {
            break;
        }
        let secant = lower + (upper - lower) * heights[0] / (heights[0] - heights[1]);
        middle = if lower < 0.0 && upper > 0.0 {
            0.0
        } else if round % 3 != 2 && secant > lower && secant < upper {
            secant
        } else {
            lower.midpoint(upper)
        };
        let Some(value) = rough(middle).filter(|value| !value.contains_zero()) else {
            break;
        };
        let side = usize::from(value.sign() != first.sign());
        ends[side] = middle;
        heights[side] = value.to_f64();
        heights[1 - side] /= 2.0;
    }
    Some(middle)
}

/// The secant method in balls. Where it fails, the float stands.
fn polished(function: &mut Function, rough: f64) -> Option<Ball> {
    let bits = WORKING_BITS;
    let mut before = Ball::float(rough * (1.0 + FIRST_SECANT));
    let mut height_before = function(&before, bits).ok()?;
    let mut point = Ball::float(rough);
    for _ in 0..MOST_SECANT_STEPS {
        let height = function(&point, bits).ok()?;
        let run = point.sub(&before, bits);
        let step = height
            .mul(&run, bits)
            .div(&height.sub(&height_before, bits), bits);
        let has_settled = step.is_finite() && step.size() < point.size() - ROOT_BITS;
        if height.contains_zero() || has_settled {
            let error = point.shifted(SAFETY_BITS - ROOT_BITS);
            return Some(point.widened(&error));
        }
        if !step.is_finite() || step.size() > point.size() - LEAST_SECANT_BITS {
            break;
        }
        let next = point.sub(&step, bits).middle();
        before = std::mem::replace(&mut point, next);
        height_before = height;
    }
    Some(Ball::float(rough).widened(&Ball::float(rough * BRACKET_ERROR)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(function: impl Fn(&Ball, Bits) -> Ball) -> Vec<Value> {
        let grid: Vec<f64> = (-60..60).map(|step| f64::from(step) * 0.7 + 0.1).collect();
        zeros(&mut |x, bits| Ok(function(x, bits)), &grid, true, 2).unwrap()
    }

    #[test]
    fn simple_roots_are_exact_and_others_precise() {
        let square_less =
            |number| found(move |x, bits| x.mul(x, bits).sub(&Ball::float(number), bits));
        assert!(matches!(
            &square_less(2.25)[..],
            [Value::Exact(_), Value::Exact(_)]
        ));
        let root = square_less(2.0)[0].ball(ROOT_BITS);
        assert!(root.accuracy() > 240 && root.mul(&root, 300).contains_integer());
    }

    #[test]
    fn the_dips_nearest_to_zero_are_found() {
        let roots = found(|x, bits| x.cos(bits).add(&Ball::integer(1), bits));
        assert!((roots[0].to_f64().abs() - std::f64::consts::PI).abs() < 1e-12);
    }
}
