//! Estimates of an integral over one interval without inner kinks.
//!
//! A smooth integrand on a finite interval gets Gauss–Legendre rules. Anything else gets the
//! double-exponential rules of Takahasi and Mori, which tolerate singular ends and slow tails. The
//! error is estimated from successive refinements. Nothing between the nodes or past the last of them
//! is seen, and an integral that does not settle is not thereby shown to diverge.

pub(super) mod gauss;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::sync::OnceLock;

use super::program::Slot;
use super::{Evaluated, Value};
use crate::core::{NoValue, Unsettled};
use crate::flint::{Ball, Bits};

pub(super) const UNSETTLED: NoValue = NoValue::Unsettled(Unsettled::Integral);
/// Below the size of any term, with room to subtract.
pub(super) const NO_SIZE: Bits = Bits::MIN / 2;
/// The precision for the usual tolerance.
pub(super) const USUAL_BITS: Bits = 128;
/// The precision of the nodes, where the usual one is not enough.
const FINE_BITS: Bits = 320;
/// The highest precision for a node near a singular end.
const MOST_BITS: Bits = 4096;
/// What a term may lose to rounding.
const ROUNDING_BITS: Bits = 30;
/// Nodes lie at multiples of one over this.
const FINEST: i64 = 128;
/// The first step: one half.
const FIRST_STEP: i64 = FINEST / 2;
/// With a longer step, two sums may agree by chance.
const LONGEST_TRUSTED_STEP: i64 = FINEST / 8;
/// A wave that has not begun to settle at this step never will.
const SHORTEST_WAVE_STEP: i64 = FINEST / 32;
/// Agreement that shows a beginning.
const FIRST_AGREEMENT: Bits = 20;
/// The least agreement of a result that refinement no longer improves: eleven digits.
const FEWEST_BITS: Bits = 36;
/// Halving the step doubles the digits, once it has begun to: this many times at least.
const DOUBLING_GAIN: f64 = 1.6;
/// Less agreement than this is chance, and its growth shows nothing.
const CHANCE_AGREEMENT: Bits = 8;
/// The sum is of the size of its largest term at least, unless it cancels by more than this.
const CANCELLATION: Bits = 8;
/// A term is negligible this far below the tolerance, which leaves room for those after it.
const NEGLIGIBLE_MARGIN: Bits = 6;
/// All the terms from a negligible one on come to less than eight times that one.
const TAIL_FACTOR: Bits = 3;
/// So many first steps reach from 10⁻⁷ to 10⁷, and are always taken.
const FEWEST_STEPS: i64 = 6;
/// After so many, the nodes are further apart than any wave's crests.
const MOST_WAVE_STEPS: i64 = 8;
/// Terms that still grow here, at a distance of `e^(10⁶)`, will not turn.
const MOST_GROWING_STEPS: i64 = 32;
/// Nor will those that have grown by so many bits.
const EXPLOSION: Bits = 4000;
/// Enough for a tail like `1 / (x ln² x)`.
const MOST_STEPS: i64 = 170;

#[derive(Clone)]
pub(super) enum End {
    Computed(Slot),
    Fixed(Value),
    Infinite(i8),
}

pub(super) trait Integrand {
    fn at(&mut self, point: Ball, bits: Bits) -> Evaluated<Ball>;
    fn position(&mut self, end: &End, bits: Bits) -> Evaluated<Ball>;
    fn oscillates(&self) -> bool;
}

#[derive(Clone, Copy)]
pub(super) struct Accuracy {
    pub tolerance: Bits,
    pub bits: Bits,
    /// The size of a larger whole, relative to which the tolerance is meant.
    pub whole: Bits,
    /// The size of the distance at which a half-line's nodes are closest together.
    pub unit: Bits,
}

/// To how many bits a change leaves something of this size as it is.
pub(super) fn agreement(change: &Ball, size: Bits, bits: Bits) -> Bits {
    if change.is_zero() {
        bits
    } else {
        size.saturating_sub(change.size()).min(bits)
    }
}

/// One end at most may be infinite.
pub(super) fn integrate(
    integrand: &mut impl Integrand,
    [lower, upper]: [&End; 2],
    accuracy: Accuracy,
) -> Evaluated<Ball> {
    let Accuracy {
        tolerance, bits, ..
    } = accuracy;
    let (ends, length) = match (lower, upper) {
        (End::Infinite(_), start) => ([(start, -1); 2], None),
        (start, End::Infinite(_)) => ([(start, 1); 2], None),
        _ => {
            let from = integrand.position(lower, bits)?;
            let to = integrand.position(upper, bits)?;
            let length = to.sub(&from, bits);
            if length.contains_zero() {
                return Ok(length);
            }
            if let Some(value) = gauss::integrate(integrand, [&from, &to], tolerance, bits)? {
                return Ok(value);
            }
            ([(lower, 1), (upper, -1)], Some(length))
        }
    };
    let rule = DoubleExponential {
        integrand,
        ends,
        is_finite: length.is_some(),
        unit: length.unwrap_or_else(|| Ball::integer(1).shifted(accuracy.unit)),
        tolerance,
        bits,
        largest: accuracy.whole,
    };
    rule.integrate()
}

struct DoubleExponential<'a, I> {
    integrand: &'a mut I,
    /// For negative and for positive steps: the end that distances are measured from, and their sign.
    ends: [(&'a End, i64); 2],
    is_finite: bool,
    /// What distances are multiplied by.
    unit: Ball,
    tolerance: Bits,
    bits: Bits,
    /// The size of the largest term so far.
    largest: Bits,
}

impl<I: Integrand> DoubleExponential<'_, I> {
    fn integrate(mut self) -> Evaluated<Ball> {
        let mut sum = self.term(0)?;
        let tails = [self.tail(-FIRST_STEP)?, self.tail(FIRST_STEP)?];
        let (mut reach, mut lost) = ([0, 0], Ball::zero());
        for (terms, reach) in tails.iter().zip(&mut reach) {
            let last_needed = terms.iter().rposition(|term| !self.is_negligible(term));
            let kept = last_needed.map_or(1, |last| last + 2).min(terms.len());
            *reach = kept as i64 * FIRST_STEP;
            lost = lost.widened(&terms[kept - 1].shifted(TAIL_FACTOR));
            sum = terms.iter().fold(sum, |sum, term| sum.add(term, self.bits));
        }
        self.refined(sum, reach, &lost)
    }

    /// Halves the step within the reach on either side, past which so much is lost.
    fn refined(&mut self, mut sum: Ball, reach: [i64; 2], lost: &Ball) -> Evaluated<Ball> {
        let bits = self.bits;
        let scaled =
            |sum: &Ball, step: i64| sum.mul(&Ball::float(step as f64 / FINEST as f64), bits);
        let (mut step, mut earlier_agreement) = (FIRST_STEP, 0);
        while step > 1 {
            let previous = scaled(&sum, step);
            step /= 2;
            for node in (step - reach[0]..reach[1]).step_by(2 * step as usize) {
                sum = sum.add(&self.term(node)?, bits);
            }
            let current = scaled(&sum, step);
            let change = current.sub(&previous, bits);
            let size = if current.contains_zero() {
                self.largest
            } else {
                current.size().max(self.largest - CANCELLATION)
            };
            let agreed = agreement(&change, size, bits);
            let is_doubling = earlier_agreement > CHANCE_AGREEMENT
                && agreed as f64 >= DOUBLING_GAIN * earlier_agreement as f64;
            let credit = if is_doubling { agreed / 2 } else { 0 };
            let is_stuck = change.contains_zero() || change.size() < lost.size() || step == 1;
            let is_settled =
                agreed + credit >= self.tolerance || (is_stuck && agreed > FEWEST_BITS);
            if is_settled && step <= LONGEST_TRUSTED_STEP {
                return Ok(current.widened(&change.shifted(-credit)).widened(lost));
            }
            if self.integrand.oscillates() && step <= SHORTEST_WAVE_STEP && agreed < FIRST_AGREEMENT
            {
                break;
            }
            earlier_agreement = agreed;
        }
        Err(UNSETTLED)
    }

    fn is_negligible(&self, term: &Ball) -> bool {
        term.is_zero() || term.size() < self.largest - self.tolerance - NEGLIGIBLE_MARGIN
    }

    /// The terms in one direction, until they are negligible or cannot be computed. There is one at least.
    fn tail(&mut self, step: i64) -> Evaluated<Vec<Ball>> {
        let is_outward_wave = !self.is_finite && step > 0 && self.integrand.oscillates();
        let mut terms: Vec<Ball> = Vec::new();
        let mut is_growing = false;
        for count in 1..=MOST_STEPS {
            let term = match self.term(count * step) {
                Err(NoValue::Imprecise | NoValue::Unsettled(_) | NoValue::Infinite(_))
                    if count >= FEWEST_STEPS =>
                {
                    return if is_growing {
                        Err(UNSETTLED)
                    } else {
                        Ok(terms)
                    };
                }
                term => term?,
            };
            let before = terms.last().unwrap_or(&term);
            is_growing = term.log_modulus() >= before.log_modulus() && !term.contains_zero();
            let is_done = self.is_negligible(before) && self.is_negligible(&term);
            let growth = term.size() - terms.first().map_or(0, Ball::size).max(0);
            terms.push(term);
            if is_done && count >= FEWEST_STEPS {
                break;
            }
            let has_exploded = count > FEWEST_STEPS && growth > EXPLOSION;
            let will_not_turn = is_growing && (has_exploded || count == MOST_GROWING_STEPS);
            if will_not_turn || (is_outward_wave && count > MOST_WAVE_STEPS) {
                return Err(UNSETTLED);
            }
        }
        Ok(terms)
    }

    /// The weighted integrand at a node. Near a singular end it takes more precision to tell the point
    /// from the end.
    fn term(&mut self, node: i64) -> Evaluated<Ball> {
        let place = if self.is_finite { node.abs() } else { node };
        let entry = Node::at(place, self.is_finite, self.bits > USUAL_BITS);
        let (end, sign) = self.ends[usize::from(node > 0)];
        let weight = entry.weight.mul(&self.unit, self.bits);
        let distance = entry.distance.mul(&self.unit, self.bits).middle();
        let offset = if sign < 0 { distance.neg() } else { distance };
        let is_central = node.abs() < 2 * FINEST;
        let mut bits = self.bits;
        loop {
            let point = self.integrand.position(end, bits)?.add(&offset, bits);
            let value = self.integrand.at(point, bits);
            match value.map(|value| value.mul(&weight, self.bits)) {
                Ok(term) if self.is_accurate(&term, bits) => {
                    if !term.contains_zero() {
                        self.largest = self.largest.max(term.size());
                    }
                    return Ok(term);
                }
                Ok(_) | Err(NoValue::Imprecise) if bits < MOST_BITS => {
                    let to_tell_apart = self.bits - offset.size().max(-MOST_BITS);
                    bits = (2 * bits).max((to_tell_apart / USUAL_BITS + 1) * USUAL_BITS);
                }
                Ok(term) if is_central => return Ok(term),
                Ok(_) => return Err(NoValue::Imprecise),
                Err(why) => return Err(why),
            }
        }
    }

    fn is_accurate(&self, term: &Ball, bits: Bits) -> bool {
        let wanted = self.tolerance.min(self.bits - ROUNDING_BITS);
        let is_as_good_as_it_gets = bits > self.bits && term.accuracy() > ROUNDING_BITS;
        term.is_zero()
            || term.error_size() < self.largest.max(term.size()) - wanted
            || is_as_good_as_it_gets
    }
}

/// A node of the rule on an interval of length 1, or on a half-line.
#[derive(Clone)]
struct Node {
    /// From the nearer end.
    distance: Ball,
    weight: Ball,
}

impl Node {
    fn at(place: i64, is_finite: bool, is_fine: bool) -> Cow<'static, Node> {
        /// Only logarithmic tails need nodes further out.
        const KEPT: i64 = 6 * FINEST;
        type Table = [OnceLock<Box<Node>>; 2 * KEPT as usize];
        static TABLES: [[Table; 2]; 2] =
            [const { [const { [const { OnceLock::new() }; _] }; 2] }; 2];
        let bits = if is_fine { FINE_BITS } else { USUAL_BITS };
        let table = &TABLES[usize::from(is_finite)][usize::from(is_fine)];
        match table.get((place + KEPT) as usize) {
            Some(cell) => {
                Cow::Borrowed(cell.get_or_init(|| Box::new(Node::new(place, is_finite, bits))))
            }
            // The outer exponential loses as many bits as the inner one has before the point.
            None => Cow::Owned(Node::new(place, is_finite, bits + FINE_BITS - USUAL_BITS)),
        }
    }

    /// At `t`, the distance is `1 / (1 + exp(π sinh t))`, or on a half-line `exp(π/2 sinh t)`.
    fn new(place: i64, is_finite: bool, bits: Bits) -> Node {
        let growth = Ball::float(place as f64 / FINEST as f64).exp(bits);
        let decay = growth.pow_integer(-1, bits);
        let factor = Ball::pi(bits).shifted(if is_finite { -1 } else { -2 });
        let mut distance = growth.sub(&decay, bits).mul(&factor, bits).exp(bits);
        let mut weight = growth
            .add(&decay, bits)
            .mul(&factor, bits)
            .mul(&distance, bits);
        if is_finite {
            distance = distance.add(&Ball::integer(1), bits).pow_integer(-1, bits);
            weight = weight.mul(&distance.pow_integer(2, bits), bits);
        }
        Node {
            distance: distance.middle(),
            weight: weight.middle(),
        }
    }
}
