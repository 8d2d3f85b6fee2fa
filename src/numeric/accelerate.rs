//! The sum of a slowly converging series, estimated from a few dozen terms by Levin's u-transform or
//! Wynn's epsilon algorithm. The error is estimated from the transforms of lower order.
//!
//! A divergent series would get a value too, and nothing past the terms used is seen. The caller
//! must know that the series converges, and that its terms keep to one pattern.

use super::Evaluated;
use crate::core::{NoValue, Unsettled};
use crate::expansion::Pattern;
use crate::flint::{Ball, Bits};

pub(super) const UNSETTLED: NoValue = NoValue::Unsettled(Unsettled::SeriesOrLimit);
/// Beyond this, the terms and the precision that they need cost more than the digits are worth.
const HIGHEST_TOLERANCE: Bits = 100;
/// Each term gives a transform about this many bits.
const BITS_PER_TERM: Bits = 3;
/// Terms beyond those that the tolerance asks for, which is also the lowest order of a transform.
const SPARE_TERMS: usize = 10;
/// A transform cancels about as many bits as it gains; these come on top.
const SPARE_BITS: Bits = 76;
/// The least accuracy of a result: eleven digits.
const FEWEST_BITS: Bits = 36;
/// How much lower in order each transform is than the one that it checks.
const ORDER_STEP: usize = 3;
/// Estimates that creep may be a thousand times further from the truth than from each other.
const CREEP_BITS: Bits = 10;
/// Enough to compare sizes.
const ROUGH_BITS: Bits = 128;
/// Terms that are compared with those three times as far out, at no common period.
const PROBES: [i64; 3] = [14, 15, 17];
/// The least powers by which terms must fall to pass for convergent: of one sign, and of both.
const LEAST_DECAY: [f64; 2] = [1.15, 0.2];

/// The term of an index from 0 on, to a precision.
pub(super) type Term<'a> = dyn FnMut(i64, Bits) -> Evaluated<Ball> + 'a;

#[derive(Clone, Copy)]
pub(super) struct Acceleration {
    pub tolerance: Bits,
    /// How many terms of the series came before the first one here.
    pub offset: i64,
    /// Unless the terms are of a kind for which a transform converges to the sum, only an estimate
    /// with most of its digits is trusted.
    pub pattern: Pattern,
}

impl Acceleration {
    pub fn sum(self, term: &mut Term) -> Evaluated<Ball> {
        let tolerance = self.tolerance.min(HIGHEST_TOLERANCE);
        let count = (tolerance / BITS_PER_TERM) as usize + SPARE_TERMS;
        // Terms far out look more alike, so that each order cancels more.
        let likeness = Bits::from((self.offset / count as i64 + 1).ilog2());
        let bits = 2 * tolerance + SPARE_BITS + 2 * likeness * count as Bits;
        let mut terms = |indices: std::ops::Range<usize>| -> Evaluated<Vec<Ball>> {
            indices.map(|index| term(index as i64, bits)).collect()
        };
        let has_bits = |sum: &Ball, wanted: Bits| sum.accuracy() >= wanted || sum.size() < -wanted;
        let good = tolerance * 2 / 3;
        let mut values = terms(0..count)?;
        // Near the zero of a wave, Levin's transforms all agree on one partial sum.
        let has_waves = matches!(self.pattern, Pattern::Waves | Pattern::Mixed);
        let levin = |terms: &[Ball], skipped, offset| match has_waves {
            true => None,
            false => levin(terms, skipped, offset, bits),
        };
        let first = levin(&values, 0, self.offset);
        if let Some(sum) = first.as_ref().filter(|sum| has_bits(sum, good)) {
            return Ok(sum.clone());
        }
        values.extend(terms(count..2 * count)?);
        if values[count..].iter().all(Ball::is_zero) {
            return partial_sums(values.iter(), bits).pop().ok_or(UNSETTLED);
        }
        let pairs = values.chunks(2).map(|pair| pair[0].add(&pair[1], bits));
        let estimates = [
            levin(&values, count, self.offset),
            levin(&pairs.collect::<Vec<_>>(), 0, self.offset / 2),
            wynn(&values, bits),
            first,
        ];
        let fewest = match self.pattern {
            Pattern::Powers | Pattern::Waves => FEWEST_BITS,
            Pattern::Mixed | Pattern::Unknown => good.max(FEWEST_BITS),
        };
        let best = estimates.into_iter().flatten().min_by_key(Ball::error_size);
        best.filter(|sum| has_bits(sum, fewest)).ok_or(UNSETTLED)
    }
}

/// Whether early terms fall as those of a convergent series do. It is evidence for series of which
/// no expansion is known, and its absence shows nothing.
pub(super) fn seems_to_converge(term: &mut Term) -> Evaluated<bool> {
    const STRETCH: i64 = 3;
    let mut sample = |stretch: i64| -> Evaluated<Vec<Ball>> {
        let indices = PROBES.iter().map(|index| index * stretch);
        indices.map(|index| term(index, ROUGH_BITS)).collect()
    };
    let (near, far) = (sample(1)?, sample(STRETCH)?);
    let peak = |terms: &[Ball]| {
        terms
            .iter()
            .map(Ball::log_modulus)
            .fold(f64::NEG_INFINITY, f64::max)
    };
    let sign = near[0].real_sign();
    let has_one_sign =
        sign.is_some() && near.iter().chain(&far).all(|term| term.real_sign() == sign);
    let least_fall = LEAST_DECAY[usize::from(!has_one_sign)] * (STRETCH as f64).log2();
    Ok(peak(&far) <= peak(&near) - least_fall)
}

/// Levin's u-transform of the terms after the first `skipped`, from where they keep their sign or
/// alternate to the end.
fn levin(terms: &[Ball], skipped: usize, offset: i64, bits: Bits) -> Option<Ball> {
    let last_zero = terms.iter().rposition(Ball::contains_zero);
    let last_turn = (terms.windows(3)).rposition(|near| near[0].real_sign() != near[2].real_sign());
    let start = last_zero
        .max(last_turn)
        .map_or(0, |last| last + 1)
        .max(skipped);
    let sums = partial_sums(terms.iter(), bits);
    let transform = |order: usize| {
        let (mut top, mut bottom, mut binomial) = (Ball::zero(), Ball::zero(), Ball::integer(1));
        for (step, position) in (0..=order as i64).zip(start..) {
            let place = Ball::integer(offset + position as i64 + 1);
            let power = place.pow_integer(order as i64 - 2, bits);
            let weight = binomial.mul(&power, bits).div(&terms[position], bits);
            top = top.add(&weight.mul(&sums[position], bits), bits);
            bottom = bottom.add(&weight, bits);
            binomial = binomial
                .mul(&Ball::integer(step - order as i64), bits)
                .div(&Ball::integer(step + 1), bits);
        }
        top.div(&bottom, bits)
    };
    let highest = terms.len().checked_sub(start + 1)?;
    if highest < SPARE_TERMS {
        return None;
    }
    let estimates = [0, 1, 2].map(|steps| transform(highest - steps * ORDER_STEP));
    spread(estimates, bits)
}

fn partial_sums<'a>(terms: impl Iterator<Item = &'a Ball>, bits: Bits) -> Vec<Ball> {
    let sums = terms.scan(Ball::zero(), |sum, term| {
        *sum = sum.add(term, bits);
        Some(sum.clone())
    });
    sums.collect()
}

/// The first of three ever worse estimates, widened by how the others differ from it.
fn spread([best, second, third]: [Ball; 3], bits: Bits) -> Option<Ball> {
    let (near, far) = (best.sub(&second, bits), best.sub(&third, bits));
    let is_closing_in = near.size() < far.size() - 1 || near.contains_zero();
    let error = if is_closing_in {
        near.shifted(1)
    } else {
        near.abs(bits).add(&far.abs(bits), bits).shifted(CREEP_BITS)
    };
    Some(best.widened(&error)).filter(Ball::is_finite)
}

/// Wynn's epsilon algorithm, for terms that oscillate at any frequency. It runs on midpoints, since
/// radii would explode.
fn wynn(terms: &[Ball], bits: Bits) -> Option<Ball> {
    let sums = partial_sums(terms.iter().filter(|term| !term.contains_zero()), bits);
    let mut column: Vec<Ball> = sums.iter().map(Ball::middle).collect();
    let mut before = vec![Ball::zero(); column.len()];
    let mut estimates = Vec::new();
    for order in 1..column.len() {
        let entry = |(pair, earlier): (&[Ball], &Ball)| {
            let reciprocal = pair[1].sub(&pair[0], bits).pow_integer(-1, bits);
            earlier.add(&reciprocal, bits).middle()
        };
        let next: Vec<Ball> = column.windows(2).zip(&before[1..]).map(entry).collect();
        if !next.iter().all(Ball::is_finite) {
            break;
        }
        if order % 2 == 0 {
            estimates.extend(next.last().cloned());
        }
        before = std::mem::replace(&mut column, next);
    }
    let mut latest = estimates.into_iter().rev().step_by(2);
    spread([latest.next()?, latest.next()?, latest.next()?], bits)
}
