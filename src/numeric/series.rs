//! Infinite series. Convergence is judged first, from terms far out, because acceleration would also give a
//! divergent series a value. Quick series are then summed directly, and slow ones by Levin's u-transform or
//! Wynn's epsilon algorithm, with the error estimated from two orders.

use super::Evaluated;
use crate::core::{NoValue, Unsettled};
use crate::flint::{Ball, Bits};

pub(super) type Term<'a> = dyn FnMut(i64, Bits) -> Evaluated<Ball> + 'a;

#[derive(Clone, Copy)]
pub(super) struct Terms {
    pub tolerance: Bits,
    /// Whether a term with an index in the billions is as cheap as any.
    pub reaches_far: bool,
}

const UNSETTLED: NoValue = NoValue::Unsettled(Unsettled::SeriesOrLimit);
const MOST_DIRECT_TERMS: i64 = 20_000;

/// The sum of the terms from 0 on.
pub(super) fn sum_series(term: &mut Term, terms: Terms) -> Evaluated<Ball> {
    let is_quick = decay(term, terms.reaches_far)?;
    if is_quick && let Some(sum) = directly(term, terms)? {
        return Ok(sum);
    }
    let tolerance = terms.tolerance.min(100);
    let count = (tolerance / 3 + 10) as usize;
    let bits = 2 * tolerance + 76;
    let mut values = (0..count as i64)
        .map(|index| term(index, bits))
        .collect::<Evaluated<Vec<_>>>()?;
    let mut best = levin(&values, 0, bits);
    let is_good = |best: &Option<Ball>, wanted: Bits| {
        best.as_ref()
            .is_some_and(|best| best.accuracy() >= wanted || best.size() < -wanted)
    };
    if !is_good(&best, tolerance * 2 / 3) {
        for index in count..2 * count {
            values.push(term(index as i64, bits)?);
        }
        let pairs: Vec<Ball> = values
            .chunks(2)
            .map(|pair| pair[0].add(&pair[1], bits))
            .collect();
        let others = [
            levin(&values, count, bits),
            levin(&pairs, 0, bits),
            wynn(&values, bits),
        ];
        best = others
            .into_iter()
            .chain([best])
            .flatten()
            .min_by_key(Ball::error_size);
    }
    if is_good(&best, 36) {
        best.ok_or(UNSETTLED)
    } else {
        Err(UNSETTLED)
    }
}

/// The base-2 logarithm of the modulus.
fn magnitude(ball: &Ball) -> f64 {
    ball.size() as f64 + ball.abs(64).shifted(-ball.size()).to_f64().log2()
}

/// Whether the terms fall faster than any power; an error if the series diverges.
fn decay(term: &mut Term, reaches_far: bool) -> Evaluated<bool> {
    let (indices, factor): (&[i64], i64) = if reaches_far {
        (&[32_768, 40_961, 36_866, 51_203, 45_061, 59_393], 32_769)
    } else {
        (&[14, 15, 17], 3)
    };
    let mut sample = |scale: i64| {
        indices
            .iter()
            .map(|index| term(index * scale, 128))
            .collect::<Evaluated<Vec<_>>>()
    };
    let (near, far) = match sample(1).and_then(|near| Ok((sample(factor)?, near))) {
        Ok((far, near)) => (near, far),
        Err(fault @ NoValue::Exhausted(_)) => return Err(fault),
        Err(_) if reaches_far => return decay(term, false),
        Err(fault) => return Err(fault),
    };
    let peak = |terms: &[Ball]| {
        terms
            .iter()
            .filter(|term| !term.contains_zero())
            .map(magnitude)
            .fold(f64::NEG_INFINITY, f64::max)
    };
    let power = (peak(&near) - peak(&far)) / (factor as f64).log2();
    let signs: Vec<_> = near
        .iter()
        .chain(&far)
        .map(|term| term.sign().filter(|_| term.is_real()))
        .collect();
    let sign = signs[0]
        .filter(|_| signs.iter().all(|sign| *sign == signs[0]))
        .map_or(0, |sign| sign as i8);
    let slowest = if sign == 0 { 0.02 } else { 1.000_01 };
    match () {
        () if reaches_far && (power < slowest && (sign != 0 || power < 1e-4)) => {
            Err(NoValue::Infinite(sign))
        }
        () if !reaches_far && power < 0.5 && sign != 0 => Err(if power.abs() < 0.01 {
            NoValue::Infinite(sign)
        } else {
            UNSETTLED
        }),
        () if power < if reaches_far { slowest } else { 0.2 }
            || !reaches_far && sign != 0 && power < 1.15 =>
        {
            Err(UNSETTLED)
        }
        () => Ok(power.is_nan() || power > if reaches_far { 40.0 } else { 8.0 }),
    }
}

/// `None` if too many terms would be needed.
fn directly(
    term: &mut Term,
    Terms {
        tolerance,
        reaches_far,
    }: Terms,
) -> Evaluated<Option<Ball>> {
    // Digits are cheap here, so a full decision takes as many as for a closed form.
    let tolerance = if tolerance >= 90 {
        tolerance.max(170)
    } else {
        tolerance
    };
    let mut bits = (tolerance + 38).max(128);
    loop {
        let (mut sum, mut small_run, mut largest) = (Ball::zero(), 0, Bits::MIN / 2);
        for index in 0..if reaches_far { MOST_DIRECT_TERMS } else { 200 } {
            let value = term(index, bits)?;
            sum = sum.add(&value, bits);
            largest = largest.max(value.size());
            let scale = sum.size().max(largest - bits);
            let is_small = value.size() < scale - tolerance - 12 || value.is_zero() && index > 60;
            small_run = if is_small { small_run + 1 } else { 0 };
            if small_run > 4 + index / 8 {
                break;
            }
            // A ratio close to 1 is left to acceleration.
            if index == 400 && value.size() < largest && value.size() > largest - 24 {
                return Ok(None);
            }
        }
        if small_run < 5 {
            return Ok(None);
        }
        if sum.accuracy() >= tolerance || bits > 1000 || sum.is_zero() {
            let error = sum.shifted(-tolerance - 6);
            return Ok(Some(sum.widened(&error)));
        }
        bits *= 3;
    }
}

/// Levin's u-transform of the terms after the first `skipped`.
fn levin(terms: &[Ball], skipped: usize, bits: Bits) -> Option<Ball> {
    let start = terms
        .iter()
        .rposition(Ball::contains_zero)
        .map_or(0, |zero| zero + 1)
        .max(skipped);
    let mut partial = terms[..start]
        .iter()
        .fold(Ball::zero(), |sum, term| sum.add(term, bits));
    let mut entries = Vec::new();
    for (position, term) in terms.iter().enumerate().skip(start) {
        partial = partial.add(term, bits);
        entries.push((Ball::integer(position as i64 + 1), partial.clone(), term));
    }
    let transform = |order: usize| {
        let (mut top, mut bottom, mut binomial) = (Ball::zero(), Ball::zero(), Ball::integer(1));
        for (step, (place, partial, term)) in entries[..=order].iter().enumerate() {
            let weight = binomial
                .mul(&place.pow_integer(order as i64 - 2, bits), bits)
                .div(term, bits);
            (top, bottom) = (
                top.add(&weight.mul(partial, bits), bits),
                bottom.add(&weight, bits),
            );
            binomial = binomial
                .mul(&Ball::integer(step as i64 - order as i64), bits)
                .div(&Ball::integer(step as i64 + 1), bits);
        }
        top.div(&bottom, bits)
    };
    let order = entries.len().checked_sub(1).filter(|order| *order >= 10)?;
    spread([order, order - 3, order - 6].map(transform), bits)
}

/// The first of three ever worse estimates, widened by how the others differ from it.
fn spread([best, second, third]: [Ball; 3], bits: Bits) -> Option<Ball> {
    let (near, far) = (best.sub(&second, bits), best.sub(&third, bits));
    // Estimates that creep may be much further from the truth than from each other.
    let error = if near.size() < far.size() - 1 || near.contains_zero() {
        near.shifted(1)
    } else {
        near.abs(64).add(&far.abs(64), 64).shifted(10)
    };
    Some(best.widened(&error)).filter(Ball::is_finite)
}

/// Wynn's epsilon algorithm, for terms that oscillate at any frequency. It runs on midpoints, as radii would explode.
fn wynn(terms: &[Ball], bits: Bits) -> Option<Ball> {
    let mut partial = Ball::zero();
    let nonzero = terms.iter().filter(|term| !term.contains_zero());
    let mut column: Vec<Ball> = nonzero
        .map(|term| {
            partial = partial.add(term, bits).middle();
            partial.clone()
        })
        .collect();
    let (mut before, mut estimates) = (vec![Ball::zero(); column.len()], Vec::new());
    for order in 1..column.len() {
        let next = |index: usize| {
            before[index + 1]
                .add(
                    &column[index + 1]
                        .sub(&column[index], bits)
                        .pow_integer(-1, bits),
                    bits,
                )
                .middle()
        };
        let next: Vec<Ball> = (0..column.len() - 1).map(next).collect();
        if !next.iter().all(Ball::is_finite) {
            break;
        }
        estimates.extend(next.last().filter(|_| order % 2 == 0).cloned());
        before = std::mem::replace(&mut column, next);
    }
    let mut latest = estimates.into_iter().rev().step_by(2);
    spread([latest.next()?, latest.next()?, latest.next()?], bits)
}
