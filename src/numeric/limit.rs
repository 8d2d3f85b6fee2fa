//! Limits.
//!
//! The expansion of the function encloses its limit, or shows that there is none. Where no expansion
//! is known, a limit is estimated if nothing in the function can keep swinging: by evaluating so near
//! the target that the value is the limit to all the digits wanted or, where that costs too much, by
//! accelerating a sequence. An estimate never shows divergence.

use super::accelerate::{Acceleration, UNSETTLED, seems_to_converge};
use super::form::Form;
use super::process::Approximation;
use super::program::Process;
use super::{Evaluated, Evaluator};
use crate::core::{Approach, Behaviour, Expr, Head, NoValue, Sort, Symbol, Unsettled, Work};
use crate::expansion::{self, Limit, Number, Obstacle, Path, Pattern};
use crate::flint::{Ball, Bits};

/// Beyond this, points near the target need more precision than the digits are worth.
const HIGHEST_TOLERANCE: Bits = 110;
/// The distances of the probes from the target, in halves of the tolerance and the horizon. The later
/// ones serve functions that converge like a root.
const PROBE_DEPTHS: [Bits; 4] = [2, 3, 6, 12];
/// A factor of about 1.2, so that no probe is a round number.
const ODD_FACTOR: (i64, Bits) = (1237, -10);
/// A probe may cancel as a power of its distance up to this.
const HIGHEST_CANCELLED_POWER: Bits = 16;
const MOST_BITS: Bits = 20_000;
const GUARD_BITS: Bits = 64;
/// Where a sequence starts, past the indices at which a formula may have no value.
const FIRST_COUNT: i64 = 4;
/// The longest stride of a sequence whose members take a loop each.
const LONGEST_STRIDE: f64 = 256.0;
/// Estimates from two sides are the same unless their gap is known to so many bits.
const DISTINCT_BITS: Bits = 12;

impl Evaluator<'_> {
    /// A side on which the function has no value is left out.
    pub(super) fn limit(
        &mut self,
        process: &Process,
        approach: Approach,
        bits: Bits,
    ) -> Evaluated<Approximation> {
        let bits = bits + GUARD_BITS;
        let form = self.form(&process.variable, &[process.body]);
        let (target, directions) = match self.end(process.ends[0], bits)? {
            Err(sign) => (None, vec![Number::integer(sign.into())]),
            Ok(_) => {
                let target = self.number(process.ends[0], bits).ok_or(UNSETTLED)?;
                (Some(target), directions(&process.variable, approach))
            }
        };
        let mut whole = Err(NoValue::Undefined);
        for direction in directions {
            let mut side = Side {
                path: self.path(&form, target.clone(), direction, process.is_whole),
                evaluator: self,
                process,
                form: &form,
            };
            whole = joined(whole, side.limit(bits), bits);
        }
        // A few lines are not the whole plane.
        let is_planar = process.variable.sort() == Sort::Complex && target.is_some();
        match whole? {
            limit if is_planar => Ok(Approximation::Estimated(limit.ball().clone())),
            limit => Ok(limit),
        }
    }
}

fn directions(variable: &Symbol, approach: Approach) -> Vec<Number<Ball>> {
    let complex = |real, imaginary| {
        Number::Other(Ball::complex(
            &Ball::integer(real),
            &Ball::integer(imaginary),
        ))
    };
    let (above, below) = (Number::integer(1), Number::integer(-1));
    match approach {
        Approach::FromAbove => vec![above],
        Approach::FromBelow => vec![below],
        Approach::BothSides if variable.sort() == Sort::Complex => {
            vec![above, below, complex(0, 1), complex(0, -1), complex(2, 1)]
        }
        Approach::BothSides => vec![above, below],
    }
}

/// The limit from two sides at once.
fn joined(
    one: Evaluated<Approximation>,
    other: Evaluated<Approximation>,
    bits: Bits,
) -> Evaluated<Approximation> {
    match (one, other) {
        (Err(NoValue::Undefined), side) | (side, Err(NoValue::Undefined)) => side,
        (Ok(one), Ok(other)) => {
            let gap = one.ball().sub(other.ball(), bits);
            if gap.contains_zero() || gap.accuracy() < DISTINCT_BITS {
                Ok(one.combined(other, |a, b| a.union(b, bits)))
            } else {
                Err(NoValue::Infinite(0))
            }
        }
        (Err(NoValue::Infinite(one)), Err(NoValue::Infinite(other))) if one == other => {
            Err(NoValue::Infinite(one))
        }
        (Ok(_) | Err(NoValue::Infinite(_)), Ok(_) | Err(NoValue::Infinite(_))) => {
            Err(NoValue::Infinite(0))
        }
        (Ok(_) | Err(NoValue::Infinite(_)), Err(why)) | (Err(why), _) => Err(why),
    }
}

/// The arguments of the waves and jumps of a function of the variable. Those under an inner sum or
/// integral are averaged there.
pub fn swinging_arguments(body: &Expr, variable: &Symbol) -> Vec<Expr> {
    let mut arguments = Vec::new();
    body.visit(&mut |part| {
        if !part.depends_on(variable) {
            return false;
        }
        match part.parts() {
            (Head::Call(builtin), args)
                if matches!(
                    builtin.behaviour(),
                    Some(Behaviour::Wave | Behaviour::Jumps)
                ) =>
            {
                arguments.extend_from_slice(args);
            }
            (Head::Compare(_), sides) => arguments.extend_from_slice(sides),
            (Head::Pow, [_, exponent]) if exponent.has(&Head::I) => {
                arguments.push(exponent.clone())
            }
            _ => {}
        }
        part.head().bound_variable().is_none()
    });
    arguments
}

/// A limit along one path.
struct Side<'a, 'b> {
    evaluator: &'a mut Evaluator<'b>,
    process: &'a Process,
    form: &'a Form,
    path: Path<Ball>,
}

impl Side<'_, '_> {
    fn limit(&mut self, bits: Bits) -> Evaluated<Approximation> {
        let body = &self.evaluator.program.sources[self.process.body];
        match self.expanded(body, bits) {
            Ok(Limit::Finite(limit)) => return Ok(Approximation::Closed(limit.ball(bits))),
            Ok(Limit::Infinite(sign)) => return Err(NoValue::Infinite(sign)),
            Err(Obstacle::Undefined) => return Err(NoValue::Undefined),
            Err(Obstacle::TooShort | Obstacle::Unknown) => {}
        }
        for argument in swinging_arguments(body, &self.process.variable) {
            if !matches!(self.expanded(&argument, bits), Ok(Limit::Finite(_))) {
                return Err(NoValue::Unsettled(Unsettled::KeepsSwinging));
            }
        }
        self.evaluator.is_estimated = true;
        let tolerance = self.evaluator.tolerance.min(HIGHEST_TOLERANCE);
        if !self.process.is_costly || self.path.target.is_some() {
            match self.close_up(tolerance) {
                Err(
                    NoValue::Imprecise | NoValue::Unsettled(_) | NoValue::Exhausted(Work::Terms),
                ) => {}
                limit => return limit.map(Approximation::Estimated),
            }
        }
        self.extrapolated(tolerance).map(Approximation::Estimated)
    }

    fn expanded(&mut self, function: &Expr, bits: Bits) -> Result<Limit<Ball>, Obstacle> {
        (self.evaluator).expanding(self.form, bits, |field| {
            expansion::limit(field, &self.path, function)
        })
    }

    /// The function at the place on the path that stands for `x`.
    fn at(&mut self, x: &Ball, bits: Bits) -> Evaluated<Ball> {
        let direction = self.path.direction.ball(bits);
        let point = match self.path.target {
            Some(_) => {
                let target = self.evaluator.value(self.process.ends[0], bits)?;
                target.add(&direction.div(x, bits).middle(), bits)
            }
            None => direction.mul(x, bits),
        };
        self.evaluator.body_at(self.process, point, bits)
    }

    /// The value to so many bits, or within that many of zero, whatever cancels on the way.
    fn accurately(&mut self, x: &Ball, wanted: Bits) -> Evaluated<Ball> {
        let most = (HIGHEST_CANCELLED_POWER * x.size()).min(MOST_BITS);
        let mut bits = wanted + 2 * x.size() + GUARD_BITS;
        loop {
            let value = self.at(x, bits);
            let is_accurate =
                |value: &Ball| value.accuracy() > wanted || value.size() < -2 * wanted;
            match value {
                Ok(value) if is_accurate(&value) => return Ok(value),
                Ok(value) if self.process.is_costly && self.evaluator.has_truncated => {
                    return Ok(value);
                }
                Ok(_) | Err(NoValue::Imprecise) if bits < most => bits *= 2,
                Ok(_) => return Err(NoValue::Imprecise),
                Err(why) => return Err(why),
            }
        }
    }

    fn close_up(&mut self, tolerance: Bits) -> Evaluated<Ball> {
        let depth = tolerance + self.evaluator.extent(self.form, GUARD_BITS).horizon;
        let mut earlier: Option<Ball> = None;
        for (turn, halves) in (0..).zip(PROBE_DEPTHS) {
            let round = Ball::integer(ODD_FACTOR.0).shifted(ODD_FACTOR.1 + depth * halves / 2);
            // Whole numbers are odd and even in turn.
            let x = round.add(&Ball::integer(turn), MOST_BITS);
            let latest = self.accurately(&x, tolerance)?;
            if let Some(earlier) = earlier {
                let change = latest.sub(&earlier, 2 * tolerance);
                if change.contains_zero() || change.size() <= latest.size() - tolerance {
                    return Ok(latest.widened(&change));
                }
                let falls_like_power = latest.size() < earlier.size() - depth / 4;
                if falls_like_power && latest.size() < -tolerance {
                    return Ok(Ball::zero().widened(&latest));
                }
            }
            earlier = Some(latest);
        }
        Err(UNSETTLED)
    }

    /// Sums the differences along a sequence that starts past the function's constants.
    fn extrapolated(&mut self, tolerance: Bits) -> Evaluated<Ball> {
        let reach = self.evaluator.extent(self.form, GUARD_BITS).reach();
        let stride = (reach / FIRST_COUNT as f64).max(1.0);
        if stride > LONGEST_STRIDE {
            return Err(NoValue::Unsettled(Unsettled::MayHideMass));
        }
        let mut member = |step: i64, bits: Bits| {
            let x = Ball::integer((FIRST_COUNT + step) * stride as i64);
            self.at(&x, bits + GUARD_BITS)
        };
        let first = member(0, 2 * tolerance)?;
        let mut last: Option<((i64, Bits), Ball)> = None;
        let mut difference = |step: i64, bits: Bits| {
            let before = match last.take() {
                Some((place, value)) if place == (step, bits) => value,
                _ => member(step, bits)?,
            };
            let after = member(step + 1, bits)?;
            last = Some(((step + 1, bits), after.clone()));
            Ok(after.sub(&before, bits))
        };
        if !seems_to_converge(&mut difference)? {
            return Err(UNSETTLED);
        }
        let acceleration = Acceleration {
            tolerance,
            offset: FIRST_COUNT - 1,
            pattern: Pattern::Powers,
        };
        Ok(first.add(&acceleration.sum(&mut difference)?, 2 * tolerance))
    }
}
