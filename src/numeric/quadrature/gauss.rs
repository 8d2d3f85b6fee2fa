//! Gauss–Legendre rules, for integrands that are smooth on a finite interval. The error is estimated
//! from successive rules, and nothing between their nodes is seen.

use std::sync::OnceLock;

use super::{Evaluated, Integrand, NO_SIZE, USUAL_BITS, agreement};
use crate::core::NoValue;
use crate::flint::{Ball, Bits, legendre_node};

/// Each rule has about one and a half times the nodes of the last.
const COUNTS: [u64; 5] = [6, 12, 20, 32, 48];
/// The precision of the nodes, where the usual one is not enough.
const FINE_BITS: Bits = 384;
/// Rules that converge geometrically gain bits in step with their nodes: this many times at least.
const GEOMETRIC_GAIN: f64 = 1.4;
/// A rule is then better than its change from the last by this share of their agreement at least.
const CREDITED_SHARE: f64 = 0.25;
/// The bits that a rule is good to, over the bits that it shares with the last, at best.
const BEST_GAIN: f64 = 2.1;
/// Two rules that agree to within this of the working precision are both exact.
const ROUNDING_BITS: Bits = 20;

/// One rule's sum, and the size of its largest term.
fn rule(
    integrand: &mut impl Integrand,
    [from, to]: [&Ball; 2],
    place: usize,
    bits: Bits,
) -> Evaluated<(Ball, Bits)> {
    type Nodes = OnceLock<Vec<(Ball, Ball)>>;
    static NODES: [[Nodes; 2]; COUNTS.len()] = [const { [const { OnceLock::new() }; 2] }; _];
    let (count, is_fine) = (COUNTS[place], bits > USUAL_BITS);
    let nodes = NODES[place][usize::from(is_fine)].get_or_init(|| {
        let bits = if is_fine { FINE_BITS } else { USUAL_BITS };
        let indices = 0..count / 2;
        indices
            .map(|index| legendre_node(count, index, bits))
            .collect()
    });
    let middle = from.add(to, bits).shifted(-1);
    let half = to.sub(from, bits).shifted(-1);
    let (mut sum, mut largest) = (Ball::zero(), NO_SIZE);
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

/// Half a period of a wave, far from any singularity, where one rule is good to the precision.
pub(in crate::numeric) fn panel(
    integrand: &mut impl Integrand,
    ends: [&Ball; 2],
    bits: Bits,
) -> Evaluated<Ball> {
    let place = if bits > USUAL_BITS { 3 } else { 2 };
    Ok(rule(integrand, ends, place, bits)?.0)
}

/// `None` when the rules converge too slowly, as with a singularity at or near the interval.
pub(super) fn integrate(
    integrand: &mut impl Integrand,
    ends: [&Ball; 2],
    tolerance: Bits,
    bits: Bits,
) -> Evaluated<Option<Ball>> {
    let mut previous: Option<Ball> = None;
    let mut earlier_agreement: Option<f64> = None;
    for (place, count) in COUNTS.into_iter().enumerate() {
        let (sum, largest) = match rule(integrand, ends, place, bits) {
            Err(NoValue::Imprecise) => return Ok(None),
            outcome => outcome?,
        };
        let Some(previous) = previous.replace(sum.clone()) else {
            continue;
        };
        let change = sum.sub(&previous, bits);
        let agreed = agreement(&change, largest, bits);
        if agreed >= tolerance.max(bits - ROUNDING_BITS) {
            return Ok(Some(sum.widened(&change)));
        }
        let Some(earlier) = earlier_agreement.replace(agreed as f64) else {
            continue;
        };
        let is_geometric = agreed as f64 >= GEOMETRIC_GAIN * earlier;
        let credit = if is_geometric {
            (agreed as f64 * CREDITED_SHARE) as Bits
        } else {
            0
        };
        if agreed + credit >= tolerance {
            return Ok(Some(sum.widened(&change.shifted(-credit))));
        }
        let best_to_come =
            agreed as f64 * BEST_GAIN * COUNTS[COUNTS.len() - 1] as f64 / count as f64;
        if !is_geometric || best_to_come < tolerance as f64 {
            break;
        }
    }
    Ok(None)
}
