//! Definite integrals, cut into stretches at the kinks and singular points that can be found.
//!
//! A stretch on which the integrand is analytic up to both ends is enclosed by Arb. Any other is
//! estimated, and the estimate is trusted only after a [`survey`]. Whether a singular or infinite end
//! diverges is decided by the integrand's expansion there, and never by probes.

mod stretch;
mod survey;
mod wave;

use std::cmp::Ordering;

use super::form::Form;
use super::process::{Approximation, CELL_BITS};
use super::program::Process;
use super::quadrature::{End, Integrand, USUAL_BITS};
use super::roots::zeros;
use super::{Evaluated, Evaluator, Value};
use crate::core::{NoValue, Unsettled, Work};
use crate::flint::{Ball, Bits};

/// The most kinks and singular points that are looked for. Arb finds any others by bisection.
const MOST_BREAKS: usize = 40;
/// The tolerance of an integral with a loop inside it, and of that loop.
const NESTED_TOLERANCE: Bits = 50;
/// Precision beyond the tolerance, for rounding.
const GUARD_BITS: Bits = 38;
/// Breaks are looked for among floats, which reach no further.
const LARGEST_END: Bits = 1000;
/// The exponential of a larger point may be too large for a ball.
const FAR_SIZE: Bits = 64;
/// The share of the interval within which a break is the same as an end, or as another.
const MARGIN: f64 = 1e-12;
/// The cost of one node, in multiplications, besides the integrand.
const NODE_COST: i64 = 6;

/// An integral under way.
struct Integral<'a, 'b> {
    evaluator: &'a mut Evaluator<'b>,
    process: &'a Process,
    /// Gathered when it is first needed, which a rough estimate seldom does.
    form: Option<std::rc::Rc<Form>>,
    bits: Bits,
}

impl Evaluator<'_> {
    pub(super) fn integral(&mut self, process: &Process, bits: Bits) -> Evaluated<Approximation> {
        let outer = self.tolerance;
        if process.is_costly {
            self.tolerance = outer.min(NESTED_TOLERANCE);
        }
        let mut integral = Integral {
            bits: bits.min(self.tolerance + GUARD_BITS).max(USUAL_BITS),
            evaluator: self,
            process,
            form: None,
        };
        let mut value = integral.whole(false);
        // Looking for dips costs more than most integrals, so it is a second resort.
        let may_have_dips = !process.critical.is_empty() && !process.is_costly;
        if may_have_dips && matches!(value, Err(NoValue::Unsettled(_) | NoValue::Imprecise)) {
            value = integral.whole(true);
        }
        self.tolerance = outer;
        value
    }
}

impl Integral<'_, '_> {
    fn form(&mut self) -> std::rc::Rc<Form> {
        let Process { variable, body, .. } = self.process;
        let gather = || self.evaluator.form(variable, &[*body]).into();
        self.form.get_or_insert_with(gather).clone()
    }

    fn whole(&mut self, with_dips: bool) -> Evaluated<Approximation> {
        let ([mut lower, mut upper], is_reversed) = self.ends()?;
        if is_reversed {
            std::mem::swap(&mut lower, &mut upper);
        }
        let mut breaks = self.breaks(lower.1, upper.1, with_dips)?;
        if breaks.is_empty() && lower.1.is_infinite() && upper.1.is_infinite() {
            breaks.push(Value::Exact(0.into()));
        }
        let inner = breaks.into_iter().map(End::Fixed);
        let stops: Vec<End> = [lower.0]
            .into_iter()
            .chain(inner)
            .chain([upper.0])
            .collect();
        let bits = self.evaluator.tolerance_for_enclosure() + USUAL_BITS;
        let parts = stops
            .windows(2)
            .map(|pair| self.stretch([&pair[0], &pair[1]]));
        match Approximation::total(parts, bits) {
            Ok(total) if is_reversed => Ok(total.map(Ball::neg)),
            Err(NoValue::Infinite(sign)) if is_reversed => Err(NoValue::Infinite(-sign)),
            total => total,
        }
    }

    /// The ends with their rough positions, and whether the first is the upper.
    fn ends(&mut self) -> Evaluated<([(End, f64); 2], bool)> {
        let slots = [self.process.ends[0], self.process.ends[1]];
        let [from, to] = slots.map(|slot| self.evaluator.end(slot, self.bits));
        let values = [from?, to?];
        let is_unusable = |end: &Ball| !end.is_real() || end.size() > LARGEST_END;
        if values.iter().flatten().any(is_unusable) {
            return Err(NoValue::Unsettled(Unsettled::UnusableEnd));
        }
        let ends = [0, 1].map(|place| match &values[place] {
            Ok(value) => (End::Computed(slots[place]), value.to_f64()),
            Err(sign) => (End::Infinite(*sign), f64::from(*sign) * f64::INFINITY),
        });
        let is_reversed = match &values {
            [Ok(from), Ok(to)] => to.sub(from, self.bits).sign() == Some(Ordering::Less),
            [Err(from), Err(to)] if from == to => return Err(NoValue::Undefined),
            _ => ends[0].1 > ends[1].1,
        };
        Ok((ends, is_reversed))
    }

    /// The points strictly between the ends at which the integrand is not smooth, in order.
    fn breaks(&mut self, lower: f64, upper: f64, with_dips: bool) -> Evaluated<Vec<Value>> {
        let is_finite = (upper - lower).is_finite();
        let margin = if is_finite {
            (upper - lower) * MARGIN
        } else {
            MARGIN
        };
        let mut breaks: Vec<Value> = Vec::new();
        for critical in &self.process.critical {
            let mut at = |point: &Ball, bits: Bits| {
                self.evaluator.bind(self.process.binder, point.clone());
                self.evaluator.value(*critical, bits)
            };
            let inside = Ball::float(lower + margin).union(&Ball::float(upper - margin), CELL_BITS);
            if is_finite && at(&inside, CELL_BITS).is_ok_and(|range| !range.contains_zero()) {
                continue;
            }
            let grid = grid(lower, upper, margin);
            breaks.extend(zeros(&mut at, &grid, with_dips, MOST_BREAKS)?);
        }
        breaks.sort_by(|a, b| a.to_f64().total_cmp(&b.to_f64()));
        breaks.dedup_by(|a, b| (a.to_f64() - b.to_f64()).abs() < margin);
        Ok(breaks)
    }
}

/// Points between the ends, evenly spread or, towards infinity, ever further apart.
fn grid(lower: f64, upper: f64, margin: f64) -> Vec<f64> {
    /// A prime, and a ratio that is no round number, keep the points off likely zeros.
    const STEPS: u8 = 23;
    const RATIO: f64 = 1.9;
    const POWERS: std::ops::Range<i32> = -6..16;
    const FURTHEST: [f64; 2] = [1e6, 1e12];
    let outward = || POWERS.map(|power| RATIO.powi(power)).chain(FURTHEST);
    match (lower.is_finite(), upper.is_finite()) {
        (true, true) => {
            let spacing = (upper - lower - 2.0 * margin) / f64::from(STEPS);
            let point = |step| lower + margin + spacing * f64::from(step);
            (0..=STEPS).map(point).collect()
        }
        (true, false) => {
            let offsets = [margin * lower.abs().max(1.0)].into_iter().chain(outward());
            offsets.map(|offset| lower + offset).collect()
        }
        (false, true) => {
            let mirrored = grid(-upper, f64::INFINITY, margin);
            mirrored.into_iter().rev().map(|point| -point).collect()
        }
        (false, false) => outward()
            .rev()
            .map(|point| -point)
            .chain(outward())
            .collect(),
    }
}

impl Integrand for Integral<'_, '_> {
    fn at(&mut self, point: Ball, bits: Bits) -> Evaluated<Ball> {
        self.evaluator.budget.spend(NODE_COST, Work::Quadrature)?;
        let far_point = (point.size() > FAR_SIZE).then(|| point.clone());
        match self.evaluator.body_at(self.process, point, bits) {
            Err(NoValue::Exhausted(_)) => Err(NoValue::Exhausted(Work::Quadrature)),
            // The reciprocal of what is too large for a ball still has a bound.
            Err(NoValue::Imprecise) if let Some(point) = far_point => {
                let form = self.form();
                let bound = self
                    .evaluator
                    .over_cell(self.process, &form, [&point; 2], CELL_BITS);
                Some(bound)
                    .filter(Ball::is_finite)
                    .ok_or(NoValue::Imprecise)
            }
            // What diverges at one node may do so there alone.
            Err(NoValue::Infinite(sign)) => {
                self.evaluator.is_estimated = true;
                Err(NoValue::Infinite(sign))
            }
            value => value,
        }
    }

    fn position(&mut self, end: &End, bits: Bits) -> Evaluated<Ball> {
        match end {
            End::Computed(slot) => self.evaluator.value(*slot, bits),
            End::Fixed(value) => Ok(value.ball(bits)),
            End::Infinite(sign) => Err(NoValue::Infinite(*sign)),
        }
    }

    fn oscillates(&self) -> bool {
        self.process.oscillates
    }
}
