//! A rigorous bound on the rest of a series.
//!
//! The term is bounded by a smooth majorant, whose logarithmic derivative is bounded over the whole
//! half-line. If that is negative, the rest lies under a geometric series.

use std::cmp::Ordering;

use super::Evaluator;
use super::form::Form;
use super::program::{Operation, Process, Slot};
use super::range::{Ranges, digamma, exponential, logarithm};
use crate::core::Builtin;
use crate::flint::{Ball, Bits, Interval};

const BITS: Bits = 128;
/// A larger term is not searched for a majorant, since shared parts would be walked again and again.
const LARGEST_TERM: u32 = 400;

/// A function that is at least the modulus of another.
struct Majorant {
    /// Its value at the first index.
    first: Interval,
    /// Its logarithmic derivative, from there on.
    slope: Interval,
    /// Whether it is the modulus itself, so that its reciprocal bounds that of the function.
    is_tight: bool,
}

impl Evaluator<'_> {
    /// A bound on the sum of the moduli of the terms from an index on, in the direction of the sign.
    pub(super) fn tail_bound(
        &mut self,
        process: &Process,
        form: &Form,
        index: i64,
        direction: i64,
    ) -> Option<Ball> {
        if self.is_complex || self.program.sources[process.body].size() > LARGEST_TERM {
            return None;
        }
        self.bind(process.binder, Ball::integer(index));
        let direction = Interval::between(direction as f64, direction as f64);
        let onward = Interval::between(0.0, f64::INFINITY).mul(&direction);
        let indices = onward.add(&Interval::of(&Ball::integer(index)));
        let mut tail = Tail {
            ranges: Ranges::new(self, form, indices),
            direction,
        };
        let Majorant { first, slope, .. } = tail.majorant(process.body)?;
        if slope.signs()[1] != Ordering::Less {
            return None;
        }
        let shortfall = Ball::integer(1).sub(exponential(&slope).high(), BITS);
        Some(first.high().div(&shortfall, BITS)).filter(Ball::is_finite)
    }
}

struct Tail<'a, 'b> {
    ranges: Ranges<'a, 'b>,
    direction: Interval,
}

fn level() -> Interval {
    Interval::between(0.0, 0.0)
}

impl Tail<'_, '_> {
    fn majorant(&mut self, slot: Slot) -> Option<Majorant> {
        self.by_rule(slot).or_else(|| {
            let first = self.ranges.of(slot).abs();
            first.high().is_finite().then(|| Majorant {
                first,
                slope: level(),
                is_tight: false,
            })
        })
    }

    fn by_rule(&mut self, slot: Slot) -> Option<Majorant> {
        let slope = match &self.ranges.evaluator.program.operations[slot] {
            _ if self.ranges.is_constant(slot) => level(),
            Operation::Add(terms) => return self.of_sum(slot, terms),
            Operation::Mul(factors) => {
                let factors: Option<Vec<_>> =
                    factors.iter().map(|own| self.majorant(*own)).collect();
                return factors?.into_iter().reduce(|a, b| Majorant {
                    first: a.first.mul(&b.first),
                    slope: a.slope.add(&b.slope),
                    is_tight: a.is_tight && b.is_tight,
                });
            }
            Operation::WholePower(base, count) => {
                return self.of_power(*base, &Interval::of(&Ball::integer(*count)));
            }
            Operation::Power(base, exponent, _) if self.ranges.is_constant(*exponent) => {
                let exponent = self.ranges.of(*exponent);
                return self.of_power(*base, &exponent);
            }
            Operation::Power(base, exponent, _) if self.ranges.is_constant(*base) => {
                let rate = logarithm(&self.ranges.of(*base).abs());
                rate.mul(&self.derivative(*exponent)?)
            }
            Operation::Exp(exponent) => self.derivative(*exponent)?,
            Operation::Variable(_) => self.ranges.of(slot).reciprocal().mul(&self.direction),
            Operation::Call(Builtin::Gamma, args) => {
                let argument = self.ranges.of(args[0]);
                if argument.signs()[0] != Ordering::Greater {
                    return None;
                }
                digamma(&argument).mul(&self.derivative(args[0])?)
            }
            _ => return None,
        };
        self.tight(slot, slope)
    }

    fn tight(&mut self, slot: Slot, slope: Interval) -> Option<Majorant> {
        let first = self.ranges.evaluator.value(slot, BITS).ok()?;
        let is_usable = self.ranges.is_constant(slot) || !first.contains_zero();
        is_usable.then(|| Majorant {
            first: Interval::of(&first).abs(),
            slope,
            is_tight: true,
        })
    }

    /// The logarithmic derivative of a sum of majorants is a weighted mean of theirs.
    fn of_sum(&mut self, slot: Slot, terms: &[Slot]) -> Option<Majorant> {
        let whole = self.ranges.of(slot);
        let is_linear = |slope: &Interval| slope.to_ball().is_finite();
        if let Some(derivative) = self.derivative(slot).filter(is_linear)
            && whole.signs()[0] == Ordering::Greater
        {
            return self.tight(slot, derivative.mul(&whole.reciprocal()));
        }
        let mut parts = Vec::new();
        for term in terms {
            let mut part = self.majorant(*term)?;
            part.is_tight &= self.ranges.of(*term).signs()[0].is_ge();
            if !part.first.high().is_zero() {
                parts.push(part);
            }
        }
        parts.into_iter().reduce(|a, b| Majorant {
            first: a.first.add(&b.first),
            slope: a.slope.hull(&b.slope),
            is_tight: a.is_tight && b.is_tight,
        })
    }

    fn of_power(&mut self, base: Slot, exponent: &Interval) -> Option<Majorant> {
        let base = self.majorant(base)?;
        let keeps_bound = base.is_tight || exponent.signs()[0] == Ordering::Greater;
        keeps_bound.then(|| Majorant {
            first: exponential(&exponent.mul(&logarithm(&base.first))),
            slope: base.slope.mul(exponent),
            is_tight: base.is_tight,
        })
    }

    /// The derivative of a polynomial, along the series.
    fn derivative(&mut self, slot: Slot) -> Option<Interval> {
        match &self.ranges.evaluator.program.operations[slot] {
            _ if self.ranges.is_constant(slot) => Some(level()),
            Operation::Variable(_) => Some(self.direction.clone()),
            Operation::Add(terms) => terms
                .iter()
                .try_fold(level(), |sum, term| Some(sum.add(&self.derivative(*term)?))),
            Operation::Mul(factors) => self.product_rule(factors),
            Operation::WholePower(base, 2) => self.product_rule(&[*base, *base]),
            _ => None,
        }
    }

    fn product_rule(&mut self, factors: &[Slot]) -> Option<Interval> {
        let (mut product, mut derivative) = (Interval::between(1.0, 1.0), level());
        for factor in factors {
            let range = self.ranges.of(*factor);
            derivative = (derivative.mul(&range)).add(&product.mul(&self.derivative(*factor)?));
            product = product.mul(&range);
        }
        Some(derivative)
    }
}
