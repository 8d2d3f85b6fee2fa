//! Makes sure that no peak hides between the nodes of an estimate.
//!
//! The stretch is covered by cells that double in length with their distance from its finite ends, out
//! to the horizon of the integrand's constants. On each, the integrand must be negligible, or else
//! analytic and of ordinary size in a region around it: a narrow peak is enormous just off the real
//! line, however little mass it has. Cells that fail are left to Arb, and only the rest is estimated.

use super::{Integral, LARGEST_END};
use crate::core::NoValue;
use crate::flint::{Ball, Bits};
use crate::numeric::process::{Approximation, CELL_BITS};
use crate::numeric::quadrature::{End, Integrand, NO_SIZE, UNSETTLED};
use crate::numeric::{Evaluated, Value};

/// A region reaches a quarter of its cell's length off the real line.
const HEIGHT: Bits = -2;
/// How much more than the whole integral a region may hold. A bell curve that passes is wider than a
/// twentieth of its distance from the end, and so is seen by some node.
const ORDINARY_EXCESS: Bits = 12;
/// How often a cell is halved, since shorter pieces give tighter bounds.
const MOST_HALVINGS: u8 = 3;

/// The points at distances `unit · 2ᵏ` from an end.
struct Ray {
    origin: Ball,
    /// With the sign of the direction.
    unit: Ball,
    bits: Bits,
}

impl Ray {
    fn at(&self, power: Bits) -> Ball {
        self.origin
            .add(&self.unit.shifted(power), self.bits)
            .middle()
    }

    fn stop(&self, power: Bits) -> End {
        End::Fixed(Value::Near(self.at(power)))
    }
}

impl Integral<'_, '_> {
    pub(super) fn surveyed(&mut self, ends: [&End; 2]) -> Evaluated<Approximation> {
        let form = self.form();
        let extent = self.evaluator.extent(&form, self.bits);
        // An end near 0 may be as near to a singularity.
        let finite_ends = ends.map(|end| self.position(end, self.bits).ok());
        let sizes = finite_ends
            .iter()
            .flatten()
            .filter(|end| !end.contains_zero())
            .map(Ball::size);
        let horizon = extent.horizon - sizes.min().unwrap_or(0).clamp(-LARGEST_END, 0);
        let estimate = match self.estimate(ends, NO_SIZE, 0) {
            Err(NoValue::Unsettled(_) | NoValue::Imprecise) => None,
            estimate => Some(estimate?),
        };
        let whole = estimate.as_ref().map(|estimate| Mass {
            // Where the parts cancel, the error still shows how large they were.
            size: match estimate.contains_zero() {
                true => estimate.error_size() + self.evaluator.tolerance,
                false => estimate.size(),
            },
            is_near_nodes: extent.is_moderate(),
        });
        let Some(Core {
            ends: [from, to],
            unit,
        }) = self.core(ends, horizon, whole)?
        else {
            return estimate.map(Approximation::Estimated).ok_or(UNSETTLED);
        };
        let mut sum = self.enclosed([&from, &to], self.evaluator.tolerance, horizon)?;
        let size = sum.size();
        for outer in [[ends[0], &from], [&to, ends[1]]] {
            sum = sum.add(&self.estimate(outer, size, unit)?, self.bits);
        }
        Ok(Approximation::Estimated(sum))
    }

    /// The part of the stretch that holds every cell on which the estimate cannot be trusted.
    fn core(
        &mut self,
        ends: [&End; 2],
        horizon: Bits,
        whole: Option<Mass>,
    ) -> Evaluated<Option<Core>> {
        /// The power of the length at which the core stops short of an end without trouble.
        const QUARTER: Bits = -2;
        let bits = CELL_BITS + 2 * horizon;
        match ends.map(|end| self.position(end, bits)) {
            [Ok(from), Ok(to)] => {
                let length = to.sub(&from, bits);
                let powers = -horizon - length.size().max(0)..-1;
                let rays = [(from, length.clone()), (to, length.neg())].map(|(origin, unit)| Ray {
                    origin,
                    unit,
                    bits,
                });
                let troubles = rays
                    .each_ref()
                    .map(|ray| self.trouble(ray, powers.clone(), whole));
                let stop =
                    |side: usize| rays[side].stop(troubles[side].map_or(QUARTER, |own| own[0]));
                Ok((troubles != [None, None]).then(|| Core {
                    ends: [stop(0), stop(1)],
                    unit: 0,
                }))
            }
            [Ok(origin), Err(NoValue::Infinite(sign))]
            | [Err(NoValue::Infinite(sign)), Ok(origin)] => {
                let powers = -horizon..horizon.max(origin.size() + 2);
                let unit = Ball::integer(sign.into());
                let ray = Ray { origin, unit, bits };
                Ok(self.trouble(&ray, powers, whole).map(|[near, far]| {
                    let mut ends = [ray.stop(near), ray.stop(far)];
                    if sign < 0 {
                        ends.reverse();
                    }
                    Core { ends, unit: far }
                }))
            }
            [Err(why), _] | [_, Err(why)] => Err(why),
        }
    }

    /// The powers between which all the cells lie that the estimate cannot be trusted on.
    fn trouble(
        &mut self,
        ray: &Ray,
        powers: std::ops::Range<Bits>,
        whole: Option<Mass>,
    ) -> Option<[Bits; 2]> {
        let Some(whole) = whole else {
            return Some([powers.start, powers.end]);
        };
        let mut is_troubled = |power: &Bits| {
            let height = ray.unit.shifted(power + HEIGHT);
            let cell = [ray.at(*power), ray.at(power + 1)];
            !self.is_harmless(cell, &height, whole, ray.bits, MOST_HALVINGS)
        };
        let first = powers.clone().find(&mut is_troubled)?;
        let last = (first + 1..powers.end).rev().find(&mut is_troubled);
        Some([first - 1, last.unwrap_or(first) + 2])
    }

    fn is_harmless(
        &mut self,
        cell: [Ball; 2],
        height: &Ball,
        whole: Mass,
        bits: Bits,
        halvings: u8,
    ) -> bool {
        let [from, to] = cell;
        let length = to.sub(&from, CELL_BITS).size();
        if whole.is_near_nodes {
            let span = from.union(&to, bits);
            let region = Ball::complex(&span, &Ball::zero().widened(height));
            let values = self.evaluator.over_region(self.process, region, bits);
            if values.is_finite() && values.size() + length <= whole.size + ORDINARY_EXCESS {
                return true;
            }
        }
        let form = self.form();
        let values = self
            .evaluator
            .over_cell(self.process, &form, [&from, &to], bits);
        let is_negligible = values.size() + length <= whole.size - self.evaluator.tolerance;
        if values.is_zero() || (values.is_finite() && is_negligible) {
            return true;
        }
        let middle = from.add(&to, bits).shifted(-1);
        let halves = [[from, middle.clone()], [middle, to]];
        halvings > 0
            && (halves.into_iter())
                .all(|half| self.is_harmless(half, height, whole, bits, halvings - 1))
    }
}

struct Core {
    ends: [End; 2],
    /// The size of its far end's distance, and so the scale of an infinite tail beyond it.
    unit: Bits,
}

/// What a cell is measured against.
#[derive(Clone, Copy)]
struct Mass {
    size: Bits,
    /// Whether all cells that matter are near enough for their nodes to be close together.
    is_near_nodes: bool,
}
