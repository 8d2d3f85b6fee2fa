//! Runs the sums, products, integrals and limits of a program through their methods.

use super::evaluate::Mode;
use super::form::Form;
use super::program::{Process, ProcessKind, Slot};
use super::range::Ranges;
use super::{Evaluated, Evaluator};
use crate::core::{Approach, NoValue};
use crate::flint::{Ball, Bits, Interval};

/// Below this tolerance a claim is only being screened, and estimates are not examined.
const LEAST_CAREFUL_TOLERANCE: Bits = 40;
/// From this tolerance on, a claim is being decided in full.
const FULL_TOLERANCE: Bits = 90;
/// Fifty digits, as for closed forms.
const CLOSED_FORM_TOLERANCE: Bits = 170;
/// Enough to bound a function.
pub(super) const CELL_BITS: Bits = 64;

/// What a method found, and how far it can be trusted.
#[derive(Clone, Debug)]
pub(super) enum Approximation {
    /// The true value lies in the ball, which more precision would shrink.
    Closed(Ball),
    /// The true value lies in the ball, which is as wide as the tolerance allows.
    Enclosed(Ball),
    /// The radius includes a guess at the method's error.
    Estimated(Ball),
}

impl Approximation {
    pub fn ball(&self) -> &Ball {
        let (Self::Closed(ball) | Self::Enclosed(ball) | Self::Estimated(ball)) = self;
        ball
    }

    pub fn map(self, change: impl FnOnce(&Ball) -> Ball) -> Approximation {
        self.combined(Self::Closed(Ball::zero()), |ball, _| change(ball))
    }

    /// The result is as trustworthy as the weaker of the two.
    pub fn combined(self, other: Self, combine: impl FnOnce(&Ball, &Ball) -> Ball) -> Self {
        let ball = combine(self.ball(), other.ball());
        match (self, other) {
            (Self::Estimated(_), _) | (_, Self::Estimated(_)) => Self::Estimated(ball),
            (Self::Enclosed(_), _) | (_, Self::Enclosed(_)) => Self::Enclosed(ball),
            _ => Self::Closed(ball),
        }
    }

    /// The sum of the parts of a series or an integral, which diverges if one of them does. Its sign
    /// is then known only if all the others are.
    pub fn total(parts: impl IntoIterator<Item = Evaluated<Self>>, bits: Bits) -> Evaluated<Self> {
        let mut total = Ok(Self::Closed(Ball::zero()));
        for part in parts {
            total = match (total, part) {
                (Ok(total), Ok(part)) => Ok(total.combined(part, |a, b| a.add(b, bits))),
                (Err(NoValue::Infinite(one)), Err(NoValue::Infinite(other))) if one != other => {
                    Err(NoValue::Infinite(0))
                }
                (_, Err(why @ NoValue::Infinite(_))) | (Err(why), Ok(_)) => Err(why),
                (_, Err(why)) => return Err(why),
            };
        }
        total
    }
}

impl Evaluator<'_> {
    pub(super) fn run(&mut self, process: &Process, bits: Bits) -> Evaluated<Ball> {
        if let ProcessKind::At(_) = process.kind
            && self.mode != Mode::Plain
        {
            let point = self.value(process.ends[0], bits)?;
            return self.body_at(process, point, bits);
        }
        // Any other process inside a continued function is one of its constants.
        let mode = std::mem::replace(&mut self.mode, Mode::Plain);
        let approximation = match process.kind {
            ProcessKind::Sum | ProcessKind::Product => self.series(process, bits),
            ProcessKind::Integral => self.integral(process, bits),
            ProcessKind::Limit(approach) => self.limit(process, approach, bits),
            ProcessKind::Extremum(extreme, sought) => {
                self.extremum(process, (extreme, sought), bits)
            }
            ProcessKind::At(approach) => self.value_or_limit(process, approach, bits),
        };
        self.mode = mode;
        let approximation = approximation?;
        self.has_truncated |= !matches!(approximation, Approximation::Closed(_));
        self.is_estimated |= matches!(approximation, Approximation::Estimated(_));
        Ok(approximation.ball().clone())
    }

    fn value_or_limit(
        &mut self,
        process: &Process,
        approach: Approach,
        bits: Bits,
    ) -> Evaluated<Approximation> {
        let point = self.value(process.ends[0], bits);
        match point.and_then(|point| self.body_at(process, point, bits)) {
            Err(NoValue::Undefined | NoValue::Infinite(_)) => {
                match self.limit(process, approach, bits) {
                    Err(NoValue::Undefined) => self.limit(process, Approach::BothSides, bits),
                    limit => limit,
                }
            }
            Err(NoValue::Imprecise) if self.snaps => self.limit(process, approach, bits),
            value => value.map(Approximation::Closed),
        }
    }

    pub(super) fn is_rough(&self) -> bool {
        self.tolerance < LEAST_CAREFUL_TOLERANCE
    }

    /// The accuracy for a method whose digits are cheap.
    pub(super) fn tolerance_for_enclosure(&self) -> Bits {
        if self.tolerance >= FULL_TOLERANCE {
            self.tolerance.max(CLOSED_FORM_TOLERANCE)
        } else {
            self.tolerance
        }
    }

    pub(super) fn body_at(
        &mut self,
        process: &Process,
        point: Ball,
        bits: Bits,
    ) -> Evaluated<Ball> {
        self.bind(process.binder, point);
        self.value(process.body, bits)
    }

    /// An end's value, or the sign of its infinity.
    pub(super) fn end(&mut self, slot: Slot, bits: Bits) -> Evaluated<Result<Ball, i8>> {
        match self.value(slot, bits) {
            Err(NoValue::Infinite(sign @ (1 | -1))) => Ok(Err(sign)),
            value => value.map(Ok),
        }
    }

    /// Encloses the body between two real points, in a ball that need not be finite.
    pub(super) fn over_cell(
        &mut self,
        process: &Process,
        form: &Form,
        ends: [&Ball; 2],
        bits: Bits,
    ) -> Ball {
        if process.is_costly {
            return Ball::unknown();
        }
        if !self.is_complex {
            let cell = Interval::of(ends[0]).hull(&Interval::of(ends[1]));
            let range = Ranges::new(self, form, cell).of(process.body).to_ball();
            if range.is_finite() {
                return range;
            }
        }
        // Balls have the precision for what cancels. Over a cell, nothing may be snapped to a point.
        let snaps = std::mem::take(&mut self.snaps);
        let values = self.body_at(process, ends[0].union(ends[1], bits), bits);
        self.snaps = snaps;
        values.unwrap_or_else(|_| Ball::unknown())
    }

    /// Encloses the body over a region around part of the real line. The ball is finite only if the
    /// body is analytic there.
    pub(super) fn over_region(&mut self, process: &Process, region: Ball, bits: Bits) -> Ball {
        let outer = std::mem::replace(&mut self.mode, Mode::Analytic);
        let snaps = std::mem::take(&mut self.snaps);
        let value = self.body_at(process, region, bits);
        self.mode = outer;
        self.snaps = snaps;
        value.unwrap_or_else(|_| Ball::unknown())
    }
}
