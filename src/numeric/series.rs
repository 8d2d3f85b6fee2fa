//! Sums and products, finite or not.
//!
//! The expansion of the term decides whether a series converges; probes never show that it does not.
//! Terms that fall geometrically are added up until the rest is negligible: the sum is enclosed if
//! the rest has a bound, and estimated if it is only seen to be small up to the horizon. Slower series
//! are accelerated, from an index past the term's constants.

use std::f64::consts::LN_2;

use super::accelerate::{Acceleration, UNSETTLED, seems_to_converge};
use super::form::Form;
use super::process::{Approximation, CELL_BITS};
use super::program::{Process, ProcessKind};
use super::{Evaluated, Evaluator};
use crate::core::{Builtin, Head, NoValue, Unsettled, Work};
use crate::expansion::{self, Convergence, Number, Pattern};
use crate::flint::{Ball, Bits};

/// The most terms that are added one by one.
const MOST_TERMS: i64 = 20_000;
/// The same for terms with a loop of their own.
const MOST_COSTLY_TERMS: i64 = 200;
/// A geometric series that needs more terms than this is accelerated.
const MOST_GEOMETRIC_TERMS: f64 = 3000.0;
/// After so many small terms in a row, the rest is examined.
const SMALL_RUN: i64 = 5;
/// Unexamined, a run must be this long before any term that is not zero.
const ZERO_RUN: i64 = 60;
/// A term is small if it is this far below the tolerance, which leaves room for the rest.
const SMALL_MARGIN: Bits = 12;
/// Precision beyond the tolerance, for rounding.
const GUARD_BITS: Bits = 38;
/// The highest precision for terms that cancel.
const MOST_BITS: Bits = 8000;
/// The first factors of a product may be negative, and so are multiplied without a logarithm.
const FIRST_FACTORS: i64 = 12;
/// The logarithm of a factor near 1 loses as many bits as the factor is near.
const LOGARITHM_BITS: Bits = 128;
/// The most blocks of indices over which the rest of a series is bounded.
const MOST_BLOCKS: usize = 2000;

impl Evaluator<'_> {
    pub(super) fn series(&mut self, process: &Process, bits: Bits) -> Evaluated<Approximation> {
        let mut end = |place: usize| match self.end(process.ends[place], bits)? {
            Ok(end) if !end.is_integer() => Err(NoValue::Undefined),
            Ok(end) => end
                .to_integer()
                .map(Ok)
                .ok_or(NoValue::Exhausted(Work::Terms)),
            Err(sign) => Ok(Err(sign)),
        };
        match (end(0)?, end(1)?) {
            (Ok(first), Ok(last)) => {
                let total = self.finite(process, first, 1, last - first + 1, bits)?;
                Ok(Approximation::Closed(total))
            }
            (Ok(first), Err(1)) => self.one_way(process, first, 1, bits),
            (Err(-1), Ok(last)) => self.one_way(process, last, -1, bits),
            (Err(-1), Err(1)) => {
                let halves = [(0, 1), (-1, -1)]
                    .map(|(start, direction)| self.one_way(process, start, direction, bits));
                match (process.kind, halves) {
                    (ProcessKind::Sum, halves) => Approximation::total(halves, bits),
                    (_, [up, down]) => Ok(up?.combined(down?, |a, b| a.mul(b, bits))),
                }
            }
            _ => Err(NoValue::Undefined),
        }
    }

    /// The sum or the product of so many terms.
    fn finite(
        &mut self,
        process: &Process,
        start: i64,
        direction: i64,
        count: i64,
        bits: Bits,
    ) -> Evaluated<Ball> {
        self.budget.spend(count.max(0), Work::Terms)?;
        let is_sum = process.kind == ProcessKind::Sum;
        let combine = if is_sum { Ball::add } else { Ball::mul };
        (0..count).try_fold(Ball::integer((!is_sum).into()), |total, step| {
            let term = self.body_at(process, Ball::integer(start + direction * step), bits)?;
            Ok(combine(&total, &term, bits))
        })
    }

    fn one_way(
        &mut self,
        process: &Process,
        start: i64,
        direction: i64,
        bits: Bits,
    ) -> Evaluated<Approximation> {
        let is_sum = process.kind == ProcessKind::Sum;
        let form = self.form(&process.variable, &[process.body]);
        let mut series = Series {
            evaluator: self,
            process,
            form: if is_sum { form } else { form.under_function() },
            start,
            direction,
        };
        if is_sum {
            series.term(0, bits)?;
            return series.sum();
        }
        let count = series.first_steps()?.max(FIRST_FACTORS);
        let head = (series.evaluator).finite(process, start, direction, count, bits)?;
        series.start = series.index(count);
        if head.is_zero() {
            return Ok(Approximation::Closed(head));
        }
        match series.sum() {
            Err(NoValue::Infinite(-1)) => Ok(Approximation::Closed(Ball::zero())),
            Err(NoValue::Infinite(1)) => match head.real_sign() {
                Some(sign) => Err(NoValue::Infinite(sign as i8)),
                None => Err(UNSETTLED),
            },
            logarithm => Ok(logarithm?.map(|logarithm| head.mul(&logarithm.exp(bits), bits))),
        }
    }
}

/// The terms of a sum in one direction, or the logarithms of the factors of a product.
struct Series<'a, 'b> {
    evaluator: &'a mut Evaluator<'b>,
    process: &'a Process,
    form: Form,
    start: i64,
    direction: i64,
}

impl Series<'_, '_> {
    fn is_product(&self) -> bool {
        self.process.kind == ProcessKind::Product
    }

    fn index(&self, step: i64) -> i64 {
        self.start + self.direction * step
    }

    fn term(&mut self, step: i64, bits: Bits) -> Evaluated<Ball> {
        let index = Ball::integer(self.index(step));
        if !self.is_product() {
            return self.evaluator.body_at(self.process, index, bits);
        }
        let factor = (self.evaluator).body_at(self.process, index, bits + LOGARITHM_BITS)?;
        Some(factor.ln(bits))
            .filter(Ball::is_finite)
            .ok_or(UNSETTLED)
    }

    fn sum(&mut self) -> Evaluated<Approximation> {
        let body = &self.evaluator.program.sources[self.process.body];
        let term = if self.is_product() {
            body.then(Builtin::Ln)
        } else {
            body.clone()
        };
        let path = (self.evaluator).path(&self.form, None, Number::integer(self.direction), true);
        let was_estimated = self.evaluator.is_estimated;
        let convergence = (self.evaluator).expanding(&self.form, 0, |field| {
            expansion::convergence(field, &path, &term)
        });
        // Here the expansion only chooses a method, which answers for its own result.
        if let Ok(Convergence::Geometric(_)) = convergence {
            self.evaluator.is_estimated = was_estimated;
        }
        let needed = self.evaluator.tolerance as f64 * LN_2;
        match convergence {
            Ok(Convergence::Diverges(sign)) => Err(NoValue::Infinite(sign)),
            Ok(Convergence::Slow(pattern)) => self.accelerated(pattern),
            Ok(Convergence::Geometric(Some(rate)))
                if needed > MOST_GEOMETRIC_TERMS * rate.ball(GUARD_BITS).to_f64().abs() =>
            {
                self.accelerated(Pattern::Unknown)
            }
            Ok(Convergence::Geometric(_)) => self.directly(MOST_TERMS),
            Err(_) => {
                if !seems_to_converge(&mut |step, bits| self.term(step, bits))? {
                    return Err(UNSETTLED);
                }
                match self.directly(MOST_COSTLY_TERMS) {
                    Err(UNSETTLED) => self.accelerated(Pattern::Unknown),
                    sum => sum,
                }
            }
        }
    }

    /// How many terms come before the term's constants can no longer change its pattern.
    fn first_steps(&mut self) -> Evaluated<i64> {
        let reach = self.evaluator.extent(&self.form, LOGARITHM_BITS).reach();
        let steps = (reach - (self.direction * self.start) as f64).max(0.0);
        if steps > self.most_terms() as f64 {
            return Err(NoValue::Unsettled(Unsettled::MayHideMass));
        }
        Ok(steps as i64)
    }

    fn most_terms(&self) -> i64 {
        if self.process.is_costly {
            MOST_COSTLY_TERMS
        } else {
            MOST_TERMS
        }
    }

    fn accelerated(&mut self, pattern: Pattern) -> Evaluated<Approximation> {
        let body = &self.evaluator.program.sources[self.process.body];
        let keeps_jumping = body.any(|part| {
            matches!(part.head(), Head::Call(Builtin::Floor | Builtin::Gcd))
                && part.depends_on(&self.process.variable)
        });
        if keeps_jumping {
            return Err(NoValue::Unsettled(Unsettled::MayHideMass));
        }
        let tolerance = self.evaluator.tolerance;
        let (skipped, bits) = (self.first_steps()?, tolerance + LOGARITHM_BITS);
        let acceleration = Acceleration {
            tolerance,
            offset: skipped + (self.direction * self.start - 1).max(0),
            pattern,
        };
        let mut sum = acceleration.sum(&mut |step, bits| self.term(skipped + step, bits))?;
        for step in 0..skipped {
            sum = sum.add(&self.term(step, bits)?, bits);
        }
        Ok(Approximation::Estimated(sum))
    }

    /// Adds up the terms, at ever higher precision if they cancel.
    fn directly(&mut self, most_terms: i64) -> Evaluated<Approximation> {
        let tolerance = self.evaluator.tolerance_for_enclosure();
        let mut bits = tolerance + GUARD_BITS;
        loop {
            let sum = self.added_up(most_terms.min(self.most_terms()), tolerance, bits)?;
            let ball = sum.ball();
            if ball.accuracy() >= tolerance - SMALL_MARGIN || ball.is_zero() || 3 * bits > MOST_BITS
            {
                return Ok(sum);
            }
            bits *= 3;
        }
    }

    fn added_up(
        &mut self,
        most_terms: i64,
        tolerance: Bits,
        bits: Bits,
    ) -> Evaluated<Approximation> {
        let (mut sum, mut small_run) = (Ball::zero(), 0);
        for step in 0..most_terms {
            let term = self.term(step, bits)?;
            sum = sum.add(&term, bits);
            // There is no use in terms below the rounding error of what has cancelled.
            let negligible = (sum.size() - tolerance).max(sum.error_size());
            let is_small = term.is_zero() || term.size() < negligible - SMALL_MARGIN;
            small_run = if is_small { small_run + 1 } else { 0 };
            if small_run < SMALL_RUN + step / 8 {
                continue;
            }
            let error = if sum.is_zero() {
                Ball::zero()
            } else {
                Ball::integer(1).shifted(negligible)
            };
            if self.evaluator.is_rough() {
                if sum.is_zero() && small_run < ZERO_RUN {
                    continue;
                }
                return Ok(Approximation::Estimated(sum.widened(&error)));
            }
            match self.rest_bound(step + 1) {
                Some(rest) if rest.size() <= negligible => {
                    return Ok(Approximation::Enclosed(sum.widened(&rest)));
                }
                None if self.is_negligible_onward(step + 1, negligible) => {
                    return Ok(Approximation::Estimated(sum.widened(&error)));
                }
                _ => small_run = 0,
            }
        }
        Err(UNSETTLED)
    }

    fn rest_bound(&mut self, step: i64) -> Option<Ball> {
        if self.is_product() {
            return None;
        }
        let index = self.index(step);
        (self.evaluator).tail_bound(self.process, &self.form, index, self.direction)
    }

    /// Whether the terms from this step to the horizon add up to less than the given size. Terms that
    /// cannot be bounded over blocks of indices must instead be past their constants.
    fn is_negligible_onward(&mut self, step: i64, negligible: Bits) -> bool {
        let by_blocks = match self.is_product() {
            true => None,
            false => self.is_negligible_by_blocks(step, negligible),
        };
        by_blocks.unwrap_or_else(|| self.first_steps().is_ok_and(|first| first <= step))
    }

    /// `None` if the bounds are too loose to tell.
    fn is_negligible_by_blocks(&mut self, step: i64, negligible: Bits) -> Option<bool> {
        let horizon = self.evaluator.extent(&self.form, LOGARITHM_BITS).horizon;
        let last = (horizon as f64).exp2().max(4.0 * step as f64);
        let is_small = |terms: &Ball, count: f64| {
            terms.is_zero()
                || (terms.is_finite() && terms.size() + count.log2() as Bits <= negligible)
        };
        let (mut first, mut length) = (step as f64, 1.0);
        for _ in 0..MOST_BLOCKS {
            if first > last {
                return Some(true);
            }
            let [from, to] = [first, first + length - 1.0]
                .map(|step| Ball::float(self.start as f64 + self.direction as f64 * step));
            let terms =
                (self.evaluator).over_cell(self.process, &self.form, [&from, &to], CELL_BITS);
            if is_small(&terms, length) {
                first += length;
                length *= 2.0;
            } else if length > 1.0 {
                length /= 2.0;
            } else {
                let bits = LOGARITHM_BITS + (-negligible).clamp(0, MOST_BITS);
                let term = self.evaluator.body_at(self.process, from, bits).ok()?;
                return if is_small(&term, 1.0) {
                    None
                } else {
                    Some(false)
                };
            }
        }
        None
    }
}
