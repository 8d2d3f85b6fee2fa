//! Integrals over one interval without inner kinks. The error is estimated from successive refinements.
//!
//! A smooth integrand on a finite interval gets Gauss–Legendre rules. Anything else gets the double-exponential
//! rules of Takahasi and Mori, which tolerate singular ends and slow tails, and whose terms grow when the
//! integral diverges.

use std::borrow::Cow;
use std::sync::OnceLock;

use super::program::Slot;
use super::{Evaluated, Value};
use crate::core::{NoValue, Unsettled};
use crate::flint::{Ball, Bits, legendre_node};

pub(super) enum End {
    Computed(Slot),
    Fixed(Value),
    Infinite(i8),
}

pub(super) trait Integrand {
    fn at(&mut self, point: Ball, bits: Bits) -> Evaluated<Ball>;
    fn position(&mut self, end: &End, bits: Bits) -> Evaluated<Ball>;
    /// Whether large terms may cancel, so that they show no divergence.
    fn oscillates(&self) -> bool;
}

const UNSETTLED: NoValue = NoValue::Unsettled(Unsettled::Integral);
const GAUSS_COUNTS: [u64; 5] = [6, 12, 20, 32, 48];
/// Nodes lie at multiples of one over this.
const FINEST: i64 = 128;
/// The highest precision for a node near a singular end.
const MOST_BITS: Bits = 4096;

pub(super) fn integrate(
    integrand: &mut impl Integrand,
    lower: &End,
    upper: &End,
    tolerance: Bits,
    bits: Bits,
) -> Evaluated<Ball> {
    let (ends, width) = match (lower, upper) {
        (End::Infinite(_), start) => ([(start, -1), (start, -1)], None),
        (start, End::Infinite(_)) => ([(start, 1), (start, 1)], None),
        _ => {
            let (from, to) = (
                integrand.position(lower, bits)?,
                integrand.position(upper, bits)?,
            );
            let width = to.sub(&from, bits);
            if width.contains_zero() {
                return Ok(width);
            }
            if let Some(value) = gauss(integrand, &from, &to, tolerance, bits)? {
                return Ok(value);
            }
            ([(lower, 1), (upper, -1)], Some(width))
        }
    };
    let has_waves = integrand.oscillates();
    let outcome = DoubleExponential {
        integrand,
        ends,
        width,
        tolerance,
        bits,
        largest: Bits::MIN / 2,
    }
    .integrate();
    outcome.map_err(|fault| {
        if has_waves && matches!(fault, NoValue::Infinite(_)) && ends[0].1 == ends[1].1 {
            UNSETTLED
        } else {
            fault
        }
    })
}

/// One Gauss–Legendre rule, and the size of its largest term.
fn gauss_rule(
    integrand: &mut impl Integrand,
    from: &Ball,
    to: &Ball,
    rule: usize,
    bits: Bits,
) -> Evaluated<(Ball, Bits)> {
    type Rule = OnceLock<Vec<(Ball, Ball)>>;
    static NODES: [[Rule; 2]; 5] = [const { [const { OnceLock::new() }; 2] }; 5];
    let (count, is_fine) = (GAUSS_COUNTS[rule], bits > 128);
    let nodes = NODES[rule][usize::from(is_fine)].get_or_init(|| {
        (0..count / 2)
            .map(|index| legendre_node(count, index, if is_fine { 384 } else { 128 }))
            .collect()
    });
    let (middle, half) = (
        from.add(to, bits).shifted(-1),
        to.sub(from, bits).shifted(-1),
    );
    let (mut sum, mut largest) = (Ball::zero(), Bits::MIN / 2);
    for (node, weight) in nodes {
        let offset = half.mul(node, bits);
        for point in [middle.sub(&offset, bits), middle.add(&offset, bits)] {
            let term = integrand.at(point.middle(), bits)?.mul(weight, bits);
            largest = largest.max(term.size());
            sum = sum.add(&term, bits);
        }
    }
    Ok((sum.mul(&half, bits), largest.saturating_add(half.size())))
}

/// Half a period of a wave, far from any singularity, where a fixed rule is good to the working precision.
pub(super) fn panel(
    integrand: &mut impl Integrand,
    from: &Ball,
    to: &Ball,
    bits: Bits,
) -> Evaluated<Ball> {
    Ok(gauss_rule(integrand, from, to, if bits > 128 { 3 } else { 2 }, bits)?.0)
}

/// `None` when the rules converge too slowly, which a singularity at or near the interval causes.
fn gauss(
    integrand: &mut impl Integrand,
    from: &Ball,
    to: &Ball,
    tolerance: Bits,
    bits: Bits,
) -> Evaluated<Option<Ball>> {
    let (mut previous, mut earlier_agreement): (Option<Ball>, Bits) = (None, 0);
    for (rule, count) in GAUSS_COUNTS.into_iter().enumerate() {
        let (sum, largest) = match gauss_rule(integrand, from, to, rule, bits) {
            Err(NoValue::Imprecise) => return Ok(None),
            outcome => outcome?,
        };
        if let Some(previous) = previous {
            let change = sum.sub(&previous, bits);
            let agreement = if change.is_zero() {
                bits
            } else {
                largest.saturating_sub(change.size()).min(bits)
            };
            // Each rule has over one and a half times the nodes of the last, and gains digits in step.
            let is_geometric = rule > 1 && agreement * 10 >= earlier_agreement * 14;
            let gain = if is_geometric { agreement / 4 } else { 0 };
            if agreement + gain >= tolerance && (rule > 1 || agreement >= bits - 20) {
                return Ok(Some(sum.widened(&change.shifted(-gain))));
            }
            if rule > 1 && (!is_geometric || agreement * 60 < tolerance * count as Bits * 6 / 10) {
                return Ok(None);
            }
            earlier_agreement = agreement;
        }
        previous = Some(sum);
    }
    Ok(None)
}

struct DoubleExponential<'a, I> {
    integrand: &'a mut I,
    /// For negative and for positive steps: the end that distances are measured from, and in which direction.
    ends: [(&'a End, i64); 2],
    /// Absent for an infinite interval.
    width: Option<Ball>,
    tolerance: Bits,
    bits: Bits,
    /// The size of the largest term so far.
    largest: Bits,
}

impl<I: Integrand> DoubleExponential<'_, I> {
    fn integrate(mut self) -> Evaluated<Ball> {
        let (bits, mut step) = (self.bits, FINEST / 2);
        let mut sum = self.term(0)?;
        let (mut reach, mut lost) = ([0, 0], Ball::zero());
        let mut tails = Vec::new();
        for direction in [-1, 1] {
            tails.push(self.tail(direction * step));
        }
        if let [Err(NoValue::Infinite(a)), Err(NoValue::Infinite(b))] = tails[..] {
            return Err(NoValue::Infinite(if a == b { a } else { 0 }));
        }
        for (tail, reach) in tails.into_iter().zip(&mut reach) {
            let terms = tail?;
            let needed = terms
                .iter()
                .rposition(|term| !self.is_negligible(term))
                .map_or(0, |last| last + 1);
            *reach = (needed + 1).min(terms.len()) as i64 * step;
            lost = lost.widened(
                &terms
                    .get(needed)
                    .or(terms.last())
                    .ok_or(NoValue::Imprecise)?
                    .shifted(3),
            );
            sum = terms.iter().fold(sum, |sum, term| sum.add(term, bits));
        }
        let scaled = |sum: &Ball, step: i64| {
            sum.mul(&Ball::integer(step), bits)
                .div(&Ball::integer(FINEST), bits)
        };
        let mut earlier_agreement = 0;
        while step > 1 {
            let previous = scaled(&sum, step);
            step /= 2;
            for node in (step - reach[0]..reach[1]).step_by(2 * step as usize) {
                sum = sum.add(&self.term(node)?, bits);
            }
            let current = scaled(&sum, step);
            let change = current.sub(&previous, bits);
            let scale = if current.contains_zero() {
                self.largest
            } else {
                current.size().max(self.largest - 8)
            };
            let agreement = if change.is_zero() {
                bits
            } else {
                scale.saturating_sub(change.size()).min(bits)
            };
            // Halving the step about doubles the digits, once it has begun to.
            let gain = if agreement * 10 >= earlier_agreement * 16 && earlier_agreement > 8 {
                agreement / 2
            } else {
                0
            };
            let is_stuck = change.contains_zero() || change.size() < lost.size() || step == 1;
            if step <= FINEST / 8
                && (agreement + gain >= self.tolerance || is_stuck && agreement > 36)
            {
                return Ok(current.widened(&change.shifted(-gain)).widened(&lost));
            }
            if self.integrand.oscillates() && step <= FINEST / 32 && agreement < 20 {
                break;
            }
            earlier_agreement = agreement;
        }
        Err(UNSETTLED)
    }

    fn is_negligible(&self, term: &Ball) -> bool {
        term.size() < self.largest - self.tolerance - 6
    }

    /// The terms in one direction, until they are negligible or cannot be computed.
    fn tail(&mut self, step: i64) -> Evaluated<Vec<Ball>> {
        let mut terms: Vec<Ball> = Vec::new();
        let is_outward = self.width.is_none() && step > 0;
        for count in 1..=170 {
            let is_growing = |terms: &[Ball], over: usize| match terms {
                [.., last] if terms.len() > over => {
                    last.size() >= terms[terms.len() - 1 - over].size() && !last.contains_zero()
                }
                _ => false,
            };
            let diverges = |terms: &[Ball]| {
                let signs: Vec<_> = terms
                    .iter()
                    .rev()
                    .take(3)
                    .map(|term| term.sign().filter(|_| term.is_real()))
                    .collect();
                signs[0]
                    .filter(|_| signs.iter().all(|sign| *sign == signs[0]))
                    .map_or(UNSETTLED, |sign| NoValue::Infinite(sign as i8))
            };
            match self.term(count * step) {
                Err(NoValue::Imprecise)
                    if count > 7 && is_growing(&terms, 1) && is_growing(&terms, 3) =>
                {
                    return Err(diverges(&terms));
                }
                Err(NoValue::Imprecise | NoValue::Unsettled(_) | NoValue::Infinite(_))
                    if count > 5 =>
                {
                    break;
                }
                term => terms.push(term?),
            }
            let is_done = terms
                .iter()
                .rev()
                .take(2)
                .all(|term| self.is_negligible(term) || term.is_zero());
            if count >= 6 && is_done {
                break;
            }
            if is_outward && count > 8 && self.integrand.oscillates() {
                return Err(UNSETTLED);
            }
            let has_exploded =
                count >= 8 && terms[terms.len() - 1].size() > terms[0].size().max(0) + 4000;
            if is_growing(&terms, 1) && (has_exploded || count == 32 && is_growing(&terms, 8)) {
                return Err(diverges(&terms));
            }
        }
        Ok(terms)
    }

    /// The weighted integrand at a node. Near a singular end it takes more precision to tell the point from the end.
    fn term(&mut self, node: i64) -> Evaluated<Ball> {
        let is_finite = self.width.is_some();
        let entry = nodes(
            if is_finite { node.abs() } else { node },
            is_finite,
            self.bits > 128,
        );
        let scaled = |part: &Ball| {
            self.width
                .as_ref()
                .map_or_else(|| part.clone(), |width| part.mul(width, self.bits))
        };
        let (end, direction) = self.ends[usize::from(node > 0)];
        let (distance, weight) = (scaled(&entry.0).middle(), scaled(&entry.1));
        let distance = if direction < 0 {
            distance.neg()
        } else {
            distance
        };
        let mut bits = self.bits;
        loop {
            let point = self.integrand.position(end, bits)?.add(&distance, bits);
            let term = self
                .integrand
                .at(point, bits)
                .map(|value| value.mul(&weight, self.bits));
            match term {
                Ok(term)
                    if term.error_size()
                        < self.largest.max(term.size()) - self.tolerance.min(self.bits - 30)
                        || term.is_zero()
                        || bits > self.bits && term.accuracy() > 30 =>
                {
                    self.largest = self.largest.max(if term.contains_zero() {
                        self.largest
                    } else {
                        term.size()
                    });
                    return Ok(term);
                }
                Ok(term) if bits >= MOST_BITS && node.abs() < FINEST * 2 => return Ok(term),
                Ok(_) | Err(NoValue::Imprecise) if bits < MOST_BITS => {
                    bits = (2 * bits)
                        .max((self.bits - distance.size().max(-MOST_BITS)) / 128 * 128 + 128)
                }
                Ok(_) => return Err(NoValue::Imprecise),
                Err(fault) => return Err(fault),
            }
        }
    }
}

/// A node's distance from its end, and its weight.
fn nodes(node: i64, is_finite: bool, is_fine: bool) -> Cow<'static, (Ball, Ball)> {
    const KEPT: i64 = 6 * FINEST;
    type Table = [OnceLock<Box<(Ball, Ball)>>; 2 * KEPT as usize];
    static TABLES: [Table; 4] = [const { [const { OnceLock::new() }; 2 * KEPT as usize] }; 4];
    let compute = || {
        let bits = if is_fine { 320 } else { 128 } + if node.abs() < KEPT { 0 } else { 192 };
        let growth = Ball::integer(node)
            .div(&Ball::integer(FINEST), bits)
            .exp(bits);
        let (decay, scale) = (
            growth.pow_integer(-1, bits),
            Ball::pi(bits).shifted(if is_finite { -1 } else { -2 }),
        );
        let (far, slope) = (
            growth.sub(&decay, bits).mul(&scale, bits).exp(bits),
            growth.add(&decay, bits).mul(&scale, bits),
        );
        let distance = if is_finite {
            far.add(&Ball::integer(1), bits).pow_integer(-1, bits)
        } else {
            far.clone()
        };
        let weight = slope.mul(&far, bits);
        let weight = if is_finite {
            weight.mul(&distance.pow_integer(2, bits), bits)
        } else {
            weight
        };
        (distance.middle(), weight.middle())
    };
    match TABLES[2 * usize::from(is_finite) + usize::from(is_fine)].get((node + KEPT) as usize) {
        Some(cell) => Cow::Borrowed(cell.get_or_init(|| Box::new(compute()))),
        None => Cow::Owned(compute()),
    }
}
