//! The integral between two neighbouring breaks: which method applies, and whether it converges.

use super::{GUARD_BITS, Integral, NESTED_TOLERANCE, NODE_COST};
use crate::core::{Builtin, Expr, Head, NoValue, Unsettled, Work};
use crate::expansion::{self, Convergence, Number};
use crate::flint::{Ball, Bits, Demand, enclose_integral};
use crate::numeric::Evaluated;
use crate::numeric::coefficients::COEFFICIENT_BITS;
use crate::numeric::process::{Approximation, CELL_BITS};
use crate::numeric::quadrature::{self, Accuracy, End, Integrand, NO_SIZE, UNSETTLED};

/// Bounds take every occurrence of the variable for independent, so those of a longer formula, such
/// as the inverse of a matrix, are of no use.
const MOST_BOUNDED_PARTS: usize = 60;
/// An end is regular if the integrand is analytic within this many halvings of the length from it.
const REGULAR_MARGIN: Bits = 12;
/// Points at which the integrand's size is sampled, as shares of the interval. None is a round number.
const SAMPLED_SHARES: [f64; 3] = [0.23, 0.53, 0.83];
/// The errors of so many doublings of the number of pieces still add up to the tolerance.
const PIECES_BITS: Bits = 6;
/// An enclosure is of use if its radius is this far below its largest part.
const FEWEST_BITS: Bits = 24;
/// Bisection towards a peak or an end meets a cell without a bound at each halving. Many more such
/// cells show an integrand that has no bounds.
const UNBOUNDED_CELLS_PER_BIT: i64 = 2;
/// A ball with fewer certain bits is a cell, over which intervals give better bounds.
const POINT_ACCURACY: Bits = 20;

impl Integral<'_, '_> {
    pub(super) fn stretch(&mut self, ends: [&End; 2]) -> Evaluated<Approximation> {
        let is_nested = self.evaluator.tolerance <= NESTED_TOLERANCE;
        if self.process.is_costly && !self.evaluator.is_rough() {
            let form = self.form();
            if !self.evaluator.extent(&form, self.bits).is_moderate() {
                return Err(NoValue::Unsettled(Unsettled::MayHideMass));
            }
        }
        // A rough estimate is not examined, and an inner one is vouched for by the outermost form.
        if is_nested || self.is_vouched_for_by_form() {
            return match self.estimate(ends, NO_SIZE, 0) {
                Err(NoValue::Unsettled(_) | NoValue::Imprecise) => {
                    let is_slow = self.converges_slowly(ends, [false; 2])?;
                    self.by_half_periods(ends, is_slow.ok_or(UNSETTLED)?)
                }
                estimate => estimate.map(Approximation::Estimated),
            };
        }
        let mut is_regular = [false; 2];
        if let [Ok(from), Ok(to)] = ends.map(|end| self.position(end, self.bits)) {
            let length = to.sub(&from, self.bits);
            if length.contains_zero() {
                return Ok(Approximation::Closed(length));
            }
            is_regular = [&from, &to].map(|end| self.is_analytic_near(end, &length));
            if is_regular == [true; 2] {
                let goal = self.evaluator.tolerance_for_enclosure();
                return self.enclosed(ends, goal, 0).map(Approximation::Enclosed);
            }
        }
        match self.converges_slowly(ends, is_regular)? {
            Some(true) if self.process.turning.is_some() => {
                match self.by_half_periods(ends, true) {
                    Err(NoValue::Unsettled(_) | NoValue::Imprecise) => self.surveyed(ends),
                    sum => sum,
                }
            }
            _ => self.surveyed(ends),
        }
    }

    /// Whether it is too long to have useful bounds, but smooth and with moderate constants.
    fn is_vouched_for_by_form(&mut self) -> bool {
        let form = self.form();
        let has_kink = |part: &Expr| {
            let is_kink = matches!(part.head(), Head::Call(Builtin::Max | Builtin::Abs));
            (is_kink || part.is_piecewise()) && part.depends_on(&form.variable)
        };
        form.varying_parts > MOST_BOUNDED_PARTS
            && !self.evaluator.program.sources[self.process.body].any(has_kink)
            && self.evaluator.extent(&form, self.bits).is_moderate()
    }

    pub(super) fn estimate(&mut self, ends: [&End; 2], whole: Bits, unit: Bits) -> Evaluated<Ball> {
        let accuracy = Accuracy {
            tolerance: self.evaluator.tolerance,
            bits: self.bits,
            whole,
            unit,
        };
        quadrature::integrate(self, ends, accuracy)
    }

    fn is_analytic_near(&mut self, end: &Ball, length: &Ball) -> bool {
        let radius = Ball::zero().widened(&length.shifted(-REGULAR_MARGIN));
        let region = Ball::complex(&end.add(&radius, CELL_BITS), &radius);
        // The constants are first computed as what they are.
        self.at(end.clone(), self.bits).is_ok()
            && (self.evaluator.over_region(self.process, region, CELL_BITS)).is_finite()
    }

    /// An error if the integral diverges. Otherwise, where it has an infinite end and is known to
    /// converge there, whether it does so more slowly than geometrically.
    fn converges_slowly(
        &mut self,
        ends: [&End; 2],
        is_regular: [bool; 2],
    ) -> Evaluated<Option<bool>> {
        let (mut is_slow, mut signs, mut is_known) = (None, Vec::new(), true);
        for ((end, inward), is_regular) in ends.into_iter().zip([1, -1]).zip(is_regular) {
            if is_regular {
                continue;
            }
            match (self.convergence(end, inward), end) {
                (Some(Convergence::Diverges(sign)), _) => signs.push(sign),
                (Some(Convergence::Slow(_)), End::Infinite(_)) => is_slow = Some(true),
                (Some(Convergence::Geometric(_)), End::Infinite(_)) => is_slow = Some(false),
                (known, _) => is_known &= known.is_some(),
            }
        }
        match signs[..] {
            [] => Ok(is_slow),
            [one, other] if one != other => Err(NoValue::Infinite(0)),
            [sign, ..] if is_known || sign == 0 => Err(NoValue::Infinite(sign)),
            _ => Err(UNSETTLED),
        }
    }

    fn convergence(&mut self, end: &End, inward: i64) -> Option<Convergence<Ball>> {
        let (target, direction) = match end {
            End::Infinite(sign) => (None, i64::from(*sign)),
            End::Computed(slot) => (
                Some(self.evaluator.number(*slot, COEFFICIENT_BITS)?),
                inward,
            ),
            End::Fixed(value) => (Some(value.into()), inward),
        };
        let form = self.form();
        let path = (self.evaluator).path(&form, target, Number::integer(direction), false);
        let body = &self.evaluator.program.sources[self.process.body];
        let convergence = (self.evaluator).expanding(&form, self.bits, |field| {
            expansion::convergence(field, &path, body)
        });
        convergence.ok()
    }

    /// A rigorous enclosure between finite ends, to about so many bits of its largest part. The
    /// precision allows for what cancels as near to an end as the horizon.
    pub(super) fn enclosed(
        &mut self,
        ends: [&End; 2],
        goal: Bits,
        horizon: Bits,
    ) -> Evaluated<Ball> {
        let bits = goal + GUARD_BITS + horizon;
        let [from, to] = [self.position(ends[0], bits)?, self.position(ends[1], bits)?];
        let length = to.sub(&from, bits);
        let mut largest = NO_SIZE / 2;
        for share in SAMPLED_SHARES {
            let point = from.add(&length.mul(&Ball::float(share), bits), bits);
            match self.at(point.middle(), bits) {
                Ok(value) => largest = largest.max(value.size() + length.size()),
                Err(NoValue::Imprecise) => {}
                Err(why) => return Err(why),
            }
        }
        let snaps = std::mem::take(&mut self.evaluator.snaps);
        let mut patience = UNBOUNDED_CELLS_PER_BIT * bits;
        let integrand = &mut |ball: &Ball, demand| {
            let values = self.over(ball, demand, bits)?;
            patience -= Bits::from(demand == Demand::Values && !values.is_finite());
            if patience < 0 {
                Err(UNSETTLED)
            } else {
                Ok(values)
            }
        };
        let goal = goal + PIECES_BITS;
        let integral = enclose_integral(integrand, [&from, &to], goal, largest - goal, bits);
        self.evaluator.snaps = snaps;
        let integral = integral?;
        let is_of_use = integral.is_zero()
            || integral.error_size() < largest.max(integral.size()) - FEWEST_BITS;
        if !integral.is_finite() || !is_of_use {
            Err(UNSETTLED)
        } else if self.evaluator.is_complex {
            Ok(integral)
        } else {
            Ok(integral.real())
        }
    }

    /// What Arb asks for: the integrand over a node, a cell or a region.
    fn over(&mut self, ball: &Ball, demand: Demand, bits: Bits) -> Evaluated<Ball> {
        self.evaluator.budget.spend(NODE_COST, Work::Quadrature)?;
        if demand == Demand::Analytic {
            return Ok(self.evaluator.over_region(self.process, ball.clone(), bits));
        }
        if ball.accuracy() >= POINT_ACCURACY {
            match self.evaluator.body_at(self.process, ball.clone(), bits) {
                Err(NoValue::Imprecise) => {}
                value => return value,
            }
        }
        let form = self.form();
        let values = self
            .evaluator
            .over_cell(self.process, &form, [ball, ball], bits);
        // No further bisection will part a pole from its surroundings.
        let is_hopeless = !values.is_finite() && ball.accuracy() > bits - GUARD_BITS;
        if is_hopeless {
            Err(UNSETTLED)
        } else {
            Ok(values)
        }
    }
}
