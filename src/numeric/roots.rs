//! Zeros of a real function of one variable. Only those that show on a grid, as a change of sign or a dip, are found.

use std::cmp::Ordering;

use super::{Evaluated, Value};
use crate::core::NoValue;
use crate::flint::{Ball, Bits};
use crate::rational::Rational;

type Function<'a> = dyn FnMut(&Ball, Bits) -> Evaluated<Ball> + 'a;

/// The precision of a root that is no simple fraction.
pub(super) const ROOT_BITS: Bits = 260;

/// The points at which the sign changes, at most so many and nearest to 0 first; and the bottoms of a few dips, where it may touch zero.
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
    brackets.sort_by(|a, b| a.0.abs().total_cmp(&b.0.abs()));
    let mut roots: Vec<Value> = brackets
        .into_iter()
        .take(most)
        .filter_map(|bracket| refine_root(function, bracket))
        .collect();
    let is_dip = |near: &[f64]| {
        near[1].abs() < near[0].abs()
            && near[1].abs() <= near[2].abs()
            && near[0] * near[1] > 0.0
            && near[1] * near[2] > 0.0
    };
    for dip in (0..heights.len().saturating_sub(2))
        .filter(|start| with_dips && is_dip(&heights[*start..]))
        .take(4)
    {
        let mut slope = |point: &Ball, bits: Bits| {
            let (step, bits) = (Ball::integer(1).shifted(-bits), 3 * bits);
            Ok(function(&point.add(&step, bits), bits)?
                .sub(&function(&point.sub(&step, bits), bits)?, bits)
                .div(&step, bits)
                .widened(&step))
        };
        let Some(bottom) = refine_root(&mut slope, (grid[dip], grid[dip + 2])) else {
            continue;
        };
        // Two roots close together lie on either side of the bottom.
        let halves = sign_changes(function, &[grid[dip], bottom.to_f64(), grid[dip + 2]])?;
        roots.extend(
            halves
                .into_iter()
                .filter_map(|half| refine_root(function, half))
                .chain([bottom]),
        );
    }
    Ok(roots)
}

/// Neighbouring grid points between which the sign changes.
fn sign_changes(function: &mut Function, grid: &[f64]) -> Evaluated<Vec<(f64, f64)>> {
    let mut brackets: Vec<(f64, f64)> = Vec::new();
    let mut last: Option<(f64, Ordering)> = None;
    for point in grid {
        match function(&Ball::float(*point), 64).map(|value| value.sign()) {
            Err(fault @ (NoValue::Exhausted(_) | NoValue::Unsupported(_))) => return Err(fault),
            Ok(Some(sign)) if sign.is_ne() => {
                brackets.extend(
                    last.filter(|(_, before)| *before != sign)
                        .map(|(before, _)| (before, *point)),
                );
                last = Some((*point, sign));
            }
            _ => {}
        }
    }
    Ok(brackets)
}

/// The point of a bracket at which the sign changes: a zero, a pole or a jump.
fn refine_root(function: &mut Function, (mut lower, mut upper): (f64, f64)) -> Option<Value> {
    let mut rough = |point: f64| function(&Ball::float(point), 64).ok();
    let (first, last) = (rough(lower)?, rough(upper)?);
    let (lower_sign, mut heights) = (first.sign(), [first.to_f64(), last.to_f64()]);
    let mut middle = lower;
    for round in 0..200 {
        let secant = lower + (upper - lower) * heights[0] / (heights[0] - heights[1]);
        middle = match () {
            () if lower < 0.0 && upper > 0.0 && round == 0 => 0.0,
            () if round % 3 != 2 && secant > lower && secant < upper => secant,
            () => lower.midpoint(upper),
        };
        let Some(value) = rough(middle).filter(|value| !value.contains_zero()) else {
            break;
        };
        let side = usize::from(value.sign() != lower_sign);
        (lower, upper) = if side == 0 {
            (middle, upper)
        } else {
            (lower, middle)
        };
        (heights[side], heights[1 - side]) = (value.to_f64(), heights[1 - side] / 2.0);
        if upper - lower <= 4e-15 * upper.abs().max(lower.abs()) {
            break;
        }
    }
    let simple = if middle == 0.0 {
        Some(Rational::ZERO)
    } else {
        Rational::near(middle, 1 << 14)
    };
    let bits = ROOT_BITS + 60;
    if let Some(simple) = simple.filter(|simple| {
        function(&Ball::rational(simple, bits), bits)
            .ok()
            .is_none_or(|value| value.contains_zero())
    }) {
        return Some(Value::Exact(simple));
    }
    let (mut before, mut point) = (Ball::float(middle * (1.0 + 1e-13)), Ball::float(middle));
    let mut height = function(&before, bits).ok()?;
    for _ in 0..12 {
        let next_height = function(&point, bits).ok()?;
        let step = next_height
            .mul(&point.sub(&before, bits), bits)
            .div(&next_height.sub(&height, bits), bits);
        if next_height.contains_zero() || step.is_finite() && step.size() < point.size() - ROOT_BITS
        {
            let error = point.shifted(10 - ROOT_BITS);
            return Some(Value::Near(point.widened(&error)));
        }
        if !step.is_finite() || step.size() > point.size() - 20 {
            break;
        }
        let next = point.sub(&step, bits).middle();
        (before, point, height) = (point, next, next_height);
    }
    Some(Value::Near(
        Ball::float(middle).widened(&Ball::float(middle * 1e-14)),
    ))
}
