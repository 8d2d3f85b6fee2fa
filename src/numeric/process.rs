//! Runs the sums, products, integrals and limits of a program through the numerical methods.

use std::cmp::Ordering;

use super::limit::{Target, limit};
use super::program::{Process, ProcessKind, Slot};
use super::quadrature::{End, Integrand, integrate, panel};
use super::roots::zeros;
use super::series::{Terms, sum_series};
use super::{Evaluated, Evaluator, Value};
use crate::core::{Approach, NoValue, Unsettled, Work};
use crate::flint::{Ball, Bits};

/// The most kinks and singular points of one integrand.
const MOST_BREAKS: usize = 40;
/// The accuracy, in bits, of an integral with another inside it.
const NESTED_TOLERANCE: Bits = 50;

impl Evaluator<'_> {
    pub(super) fn run(&mut self, process: &Process, bits: Bits) -> Evaluated<Ball> {
        match process.kind {
            ProcessKind::Sum | ProcessKind::Product => self.series(process, bits),
            ProcessKind::Integral => {
                let outer = self.tolerance;
                self.tolerance = if process.is_costly {
                    outer.min(NESTED_TOLERANCE)
                } else {
                    outer
                };
                let bits = bits.min(self.tolerance + 38).max(128);
                let value = match self.integral(process, bits, false) {
                    Err(NoValue::Unsettled(_))
                        if !process.critical.is_empty() && !process.is_costly =>
                    {
                        self.integral(process, bits, true)
                    }
                    value => value,
                };
                self.tolerance = outer;
                self.is_estimated = true;
                self.has_truncated = true;
                value
            }
            ProcessKind::At(approach) => {
                match self
                    .value(process.ends[0], bits)
                    .and_then(|point| self.body_at(process, point, bits))
                {
                    Err(NoValue::Undefined | NoValue::Infinite(_)) => {
                        self.limit(process, approach).or_else(|fault| match fault {
                            NoValue::Undefined => self.limit(process, Approach::BothSides),
                            _ => Err(fault),
                        })
                    }
                    Err(NoValue::Imprecise) if self.snaps => self.limit(process, approach),
                    value => value,
                }
            }
            ProcessKind::Limit(approach) => self.limit(process, approach),
        }
    }

    fn body_at(&mut self, process: &Process, point: Ball, bits: Bits) -> Evaluated<Ball> {
        self.bind(process.binder, point);
        self.value(process.body, bits)
    }

    /// An end's value, or the sign of its infinity.
    fn end(&mut self, slot: Slot, bits: Bits) -> Evaluated<Result<Ball, i8>> {
        match self.value(slot, bits) {
            Err(NoValue::Infinite(sign @ (1 | -1))) => Ok(Err(sign)),
            value => value.map(Ok),
        }
    }

    fn limit(&mut self, process: &Process, approach: Approach) -> Evaluated<Ball> {
        self.is_estimated = true;
        self.has_truncated = true;
        let (tolerance, is_costly) = (self.tolerance, process.is_costly);
        let targets = match (self.end(process.ends[0], 64)?, approach) {
            (Err(sign), _) => vec![Target::Infinity {
                sign,
                is_whole: process.is_whole,
            }],
            (_, Approach::FromAbove) => vec![Target::Point(1)],
            (_, Approach::FromBelow) => vec![Target::Point(-1)],
            _ => vec![Target::Point(1), Target::Point(-1)],
        };
        let mut sides = Vec::new();
        for target in targets {
            let mut at = |offset: &Ball, bits: Bits| {
                let point = if let Target::Point(_) = target {
                    self.value(process.ends[0], bits)?.add(offset, bits)
                } else {
                    offset.clone()
                };
                self.body_at(process, point, bits)
            };
            sides.push(limit(&mut at, target, tolerance, is_costly));
        }
        sides.retain(|side| !matches!(side, Err(NoValue::Undefined)));
        match sides.as_slice() {
            [] => Err(NoValue::Undefined),
            [Ok(above), Ok(below)]
                if above.sub(below, 256).contains_zero()
                    || above.sub(below, 256).accuracy() < 12 =>
            {
                Ok(above.union(below, 256))
            }
            [Err(NoValue::Infinite(above)), Err(NoValue::Infinite(below))] if above == below => {
                Err(NoValue::Infinite(*above))
            }
            [
                Ok(_) | Err(NoValue::Infinite(_)),
                Ok(_) | Err(NoValue::Infinite(_)),
            ] => Err(NoValue::Infinite(0)),
            [Ok(_) | Err(NoValue::Infinite(_)), Err(fault)] => Err(*fault),
            _ => sides.swap_remove(0),
        }
    }

    fn series(&mut self, process: &Process, bits: Bits) -> Evaluated<Ball> {
        let is_sum = process.kind == ProcessKind::Sum;
        let combine = |a: &Ball, b: &Ball| {
            if is_sum {
                a.add(b, bits)
            } else {
                a.mul(b, bits)
            }
        };
        let mut whole = |slot: Slot| match self.end(slot, bits)? {
            Ok(end) if end.is_integer() && end.to_integer().is_none() => {
                Err(NoValue::Exhausted(Work::Terms))
            }
            Ok(end) => end.to_integer().map(Ok).ok_or(NoValue::Undefined),
            Err(sign) => Ok(Err(sign)),
        };
        let tails = match (whole(process.ends[0])?, whole(process.ends[1])?) {
            (Ok(first), Ok(last)) => {
                self.budget.spend((last - first).max(0), Work::Terms)?;
                let neutral = Ball::integer((!is_sum).into());
                return (first..=last).try_fold(neutral, |total, index| {
                    Ok(combine(
                        &total,
                        &self.body_at(process, Ball::integer(index), bits)?,
                    ))
                });
            }
            (Ok(first), Err(1)) => vec![(first, 1)],
            (Err(-1), Ok(last)) => vec![(last, -1)],
            (Err(-1), Err(1)) => vec![(0, 1), (-1, -1)],
            _ => return Err(NoValue::Undefined),
        };
        self.is_estimated = true;
        self.has_truncated = true;
        let terms = Terms {
            tolerance: self.tolerance,
            reaches_far: !process.is_costly,
        };
        let mut totals = Vec::new();
        for (start, direction) in tails {
            self.budget.spend(5000, Work::Series)?;
            let mut at = |step: i64, bits: Bits| {
                self.body_at(process, Ball::integer(start + direction * step), bits)
            };
            totals.push(if is_sum {
                sum_series(&mut at, terms)?
            } else {
                // The first factors may be negative; later ones are near 1 if the product converges.
                const DIRECT: i64 = 12;
                let head = (0..DIRECT).try_fold(Ball::integer(1), |product, step| {
                    Ok(combine(&product, &at(step, bits)?))
                })?;
                let mut logarithm = |step: i64, bits: Bits| {
                    Some(at(step + DIRECT, bits + 128)?.ln(bits))
                        .filter(Ball::is_finite)
                        .ok_or(NoValue::Undefined)
                };
                match sum_series(&mut logarithm, terms) {
                    Err(NoValue::Infinite(-1)) => Ball::zero(),
                    sum => head.mul(&sum?.exp(bits), bits),
                }
            });
        }
        totals
            .into_iter()
            .reduce(|a, b| combine(&a, &b))
            .ok_or(NoValue::Undefined)
    }

    /// Looking for dips costs more than most integrals, so it is a second resort.
    fn integral(&mut self, process: &Process, bits: Bits, with_dips: bool) -> Evaluated<Ball> {
        let position = |end: &Result<Ball, i8>| {
            end.as_ref()
                .map_or_else(|sign| f64::from(*sign) * f64::INFINITY, Ball::to_f64)
        };
        let ends = [
            self.end(process.ends[0], bits)?,
            self.end(process.ends[1], bits)?,
        ];
        if ends
            .iter()
            .flatten()
            .any(|end| !end.is_real() || end.size() > 1000)
        {
            return Err(NoValue::Unsettled(Unsettled::UnusableEnd));
        }
        let (from, to) = (position(&ends[0]), position(&ends[1]));
        let is_reversed = match &ends {
            [Ok(lower), Ok(upper)] => upper.sub(lower, bits).sign() == Some(Ordering::Less),
            _ if from == to => return Err(NoValue::Undefined),
            _ => from > to,
        };
        let mut stops: Vec<End> = ends
            .iter()
            .zip(&process.ends)
            .map(|(end, slot)| {
                end.as_ref()
                    .map_or_else(|sign| End::Infinite(*sign), |_| End::Computed(*slot))
            })
            .collect();
        if is_reversed {
            stops.reverse();
        }
        let mut breaks = self.breaks(process, from.min(to), from.max(to), with_dips)?;
        if breaks.is_empty() && from.is_infinite() && to.is_infinite() {
            breaks.push(Value::Exact(0.into()));
        }
        stops.splice(1..1, breaks.into_iter().map(End::Fixed));
        let (mut total, mut infinite) = (Ball::zero(), None);
        for pair in stops.windows(2) {
            match self.stretch(process, &pair[0], &pair[1], bits) {
                Ok(part) => total = total.add(&part, bits),
                Err(NoValue::Infinite(sign)) => {
                    infinite = Some(if infinite.is_none_or(|other| other == sign) {
                        sign
                    } else {
                        0
                    })
                }
                Err(fault) => return Err(fault),
            }
        }
        match infinite {
            Some(sign) => Err(NoValue::Infinite(if is_reversed { -sign } else { sign })),
            None => Ok(if is_reversed { total.neg() } else { total }),
        }
    }

    /// The integral between two neighbouring stops.
    fn stretch(
        &mut self,
        process: &Process,
        lower: &End,
        upper: &End,
        bits: Bits,
    ) -> Evaluated<Ball> {
        let tolerance = self.tolerance;
        let plain = integrate(
            &mut Body {
                evaluator: self,
                process,
            },
            lower,
            upper,
            tolerance,
            bits,
        );
        let (start, direction) = match (lower, upper) {
            (End::Infinite(_), start) => (start, -1),
            (start, End::Infinite(_)) => (start, 1),
            _ => return plain,
        };
        let (Err(NoValue::Unsettled(_) | NoValue::Imprecise), Some(frequency)) =
            (&plain, process.frequency)
        else {
            return plain;
        };
        // A slowly dying wave is summed half a period at a time.
        let frequency = self.value(frequency, 512)?;
        if frequency.contains_zero() {
            return plain;
        }
        let mut body = Body {
            evaluator: self,
            process,
        };
        let (step, origin) = (
            Ball::pi(512)
                .div(&frequency, 512)
                .mul(&Ball::integer(direction), 512),
            body.position(start, 512)?,
        );
        let stop = |count: i64| {
            origin
                .add(&step.mul(&Ball::integer(count), 512), 512)
                .middle()
        };
        const DIRECT: i64 = 2;
        let near = End::Fixed(Value::Near(stop(DIRECT)));
        let (lower, upper) = if direction > 0 {
            (start, &near)
        } else {
            (&near, start)
        };
        let head = integrate(&mut body, lower, upper, tolerance.min(100), bits)?;
        let mut term = |count: i64, bits: Bits| {
            panel(
                &mut body,
                &stop(count + DIRECT),
                &stop(count + DIRECT + 1),
                bits,
            )
        };
        let tail = sum_series(
            &mut term,
            Terms {
                tolerance: tolerance.min(88),
                reaches_far: true,
            },
        )?;
        Ok(head.add(&tail.mul(&Ball::integer(direction), bits), bits))
    }

    /// The points strictly between the ends at which the integrand is not smooth, in order.
    fn breaks(
        &mut self,
        process: &Process,
        lower: f64,
        upper: f64,
        with_dips: bool,
    ) -> Evaluated<Vec<Value>> {
        let mut breaks: Vec<Value> = Vec::new();
        let margin = if (upper - lower).is_finite() {
            (upper - lower) * 1e-12
        } else {
            1e-12
        };
        for critical in &process.critical {
            let mut at = |point: &Ball, bits: Bits| {
                self.bind(process.binder, point.clone());
                self.value(*critical, bits)
            };
            let enclosure = Ball::float(lower + margin).union(&Ball::float(upper - margin), 64);
            if !with_dips
                && (upper - lower).is_finite()
                && at(&enclosure, 64).is_ok_and(|range| !range.contains_zero())
            {
                continue;
            }
            breaks.extend(zeros(
                &mut at,
                &grid(lower, upper, margin),
                with_dips,
                MOST_BREAKS,
            )?);
            if breaks.len() >= MOST_BREAKS {
                return Err(NoValue::Unsettled(Unsettled::TooManyKinks));
            }
        }
        breaks.sort_by(|a, b| a.to_f64().total_cmp(&b.to_f64()));
        breaks.dedup_by(|a, b| (a.to_f64() - b.to_f64()).abs() < margin);
        Ok(breaks)
    }
}

/// Points between the ends, evenly spread or, towards infinity, ever further apart.
fn grid(lower: f64, upper: f64, margin: f64) -> Vec<f64> {
    let outward = || (-6..16).map(|step| 1.9_f64.powi(step)).chain([1e6, 1e12]);
    match (lower.is_finite(), upper.is_finite()) {
        (true, true) => (0..=23)
            .map(|step| lower + margin + (upper - lower - 2.0 * margin) * f64::from(step) / 23.0)
            .collect(),
        (true, false) => [margin * lower.abs().max(1.0)]
            .into_iter()
            .chain(outward())
            .map(|offset| lower + offset)
            .collect(),
        (false, true) => grid(-upper, f64::INFINITY, margin)
            .into_iter()
            .rev()
            .map(|point| -point)
            .collect(),
        (false, false) => outward()
            .rev()
            .map(|point| -point)
            .chain(outward())
            .collect(),
    }
}

struct Body<'a, 'b> {
    evaluator: &'a mut Evaluator<'b>,
    process: &'a Process,
}

impl Integrand for Body<'_, '_> {
    fn at(&mut self, point: Ball, bits: Bits) -> Evaluated<Ball> {
        self.evaluator.budget.spend(6, Work::Quadrature)?;
        self.evaluator
            .body_at(self.process, point, bits)
            .map_err(|fault| match fault {
                NoValue::Exhausted(_) => NoValue::Exhausted(Work::Quadrature),
                other => other,
            })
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
