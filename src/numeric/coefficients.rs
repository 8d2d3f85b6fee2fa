//! The coefficients of an expansion at one point: fractions where they are short, and otherwise balls.

use std::cmp::Ordering;

use super::evaluate::{Fractions, exact_call, exact_power};
use super::form::Form;
use super::{Evaluator, Slot, Value};
use crate::core::{Builtin, Expr, Head, Work};
use crate::expansion::{Expanded, Field, Number, Obstacle};
use crate::flint::{Ball, Bits};
use crate::rational::Rational;

/// The least precision of coefficients. It is above that of a root that is no fraction.
pub(super) const COEFFICIENT_BITS: Bits = 320;
/// A coefficient that cancels to this many bits is taken for zero, which makes the result an estimate.
const CANCELLED_BITS: Bits = 150;
/// The most operations on terms in one expansion.
const MOST_EXPANSION_WORK: usize = 30_000;
/// The cost of an operation on terms or on coefficients, in multiplications.
const TERM_COST: i64 = 2;
/// A larger formula, such as a determinant, is far dearer as a fraction than as a ball.
const LARGEST_EXACT_CONSTANT: u32 = 24;

impl Evaluator<'_> {
    /// Runs an expansion whose coefficients are numbers.
    pub(super) fn expanding<T>(
        &mut self,
        form: &Form,
        bits: Bits,
        task: impl FnOnce(&mut dyn Field<Ball>) -> Expanded<T>,
    ) -> Expanded<T> {
        let mut numbers = Numbers {
            evaluator: self,
            form,
            fractions: Fractions::default(),
            bits: bits.max(COEFFICIENT_BITS),
            work: 0,
            has_snapped: false,
        };
        let outcome = task(&mut numbers);
        self.is_estimated |= numbers.has_snapped && outcome.is_ok();
        outcome
    }

    /// The value as a coefficient.
    pub(super) fn number(&mut self, slot: Slot, bits: Bits) -> Option<Number<Ball>> {
        match self.fractions([slot]) {
            [Some(fraction)] => Some(Number::Fraction(fraction)),
            [None] => self
                .value(slot, bits.max(COEFFICIENT_BITS))
                .ok()
                .map(Number::Other),
        }
    }
}

impl Number<Ball> {
    pub(super) fn ball(&self, bits: Bits) -> Ball {
        match self {
            Number::Fraction(fraction) => Ball::rational(fraction, bits),
            Number::Other(ball) => ball.clone(),
        }
    }
}

impl From<&Value> for Number<Ball> {
    fn from(value: &Value) -> Number<Ball> {
        match value {
            Value::Exact(fraction) => Number::Fraction(fraction.clone()),
            _ => Number::Other(value.ball(COEFFICIENT_BITS)),
        }
    }
}

/// Coefficients as balls.
struct Numbers<'a, 'b> {
    evaluator: &'a mut Evaluator<'b>,
    form: &'a Form,
    fractions: Fractions,
    bits: Bits,
    work: usize,
    has_snapped: bool,
}

impl Numbers<'_, '_> {
    /// The ball, without a real or an imaginary part that is only noise beside the given size.
    fn denoised(&mut self, ball: Ball, scale: Bits) -> Expanded<Number<Ball>> {
        if !ball.is_finite() {
            return Err(Obstacle::Unknown);
        }
        let is_noise = |part: &Ball| {
            !part.is_zero() && part.contains_zero() && part.size() < scale - CANCELLED_BITS
        };
        let ball = match [ball.real(), ball.imaginary()] {
            [real, imaginary] if is_noise(&real) || is_noise(&imaginary) => {
                self.has_snapped = true;
                let kept = |part: Ball| if is_noise(&part) { Ball::zero() } else { part };
                Ball::complex(&kept(real), &kept(imaginary))
            }
            _ => ball,
        };
        Ok(match ball.to_rational() {
            Some(fraction) => Number::Fraction(fraction),
            None => Number::Other(ball),
        })
    }

    fn floor(&mut self, value: &Ball) -> Expanded<Number<Ball>> {
        let floor = value.floor(self.bits).to_integer();
        let is_on_jump = floor.is_none() && value.error_size() < -CANCELLED_BITS;
        self.has_snapped |= is_on_jump;
        let whole = if is_on_jump {
            value.nearest_integer()
        } else {
            floor
        };
        whole.map(Number::integer).ok_or(Obstacle::Unknown)
    }
}

impl Field<Ball> for Numbers<'_, '_> {
    fn constant(&mut self, expr: &Expr) -> Option<Number<Ball>> {
        let slot = *self.form.constants.get(expr)?;
        if expr.size() <= LARGEST_EXACT_CONSTANT
            && let Some(fraction) = self.evaluator.fraction(slot, &mut self.fractions)
        {
            return Some(Number::Fraction(fraction));
        }
        let value = self.evaluator.value(slot, self.bits).ok()?;
        let scale = value.size().max(0);
        if value.contains_zero() {
            self.denoised(value, scale).ok()
        } else {
            Some(Number::Other(value))
        }
    }

    fn apply(&mut self, head: &Head, args: &[Number<Ball>]) -> Expanded<Number<Ball>> {
        self.spend(1)?;
        if let Some(fraction) = exactly(head, args) {
            return Ok(Number::Fraction(fraction));
        }
        let bits = self.bits;
        let balls: Vec<Ball> = args.iter().map(|arg| arg.ball(bits)).collect();
        let value = match (head, balls.as_slice()) {
            (Head::Pi, _) => Ball::pi(bits),
            (Head::E, _) => Ball::integer(1).exp(bits),
            (Head::I, _) => Ball::imaginary_unit(),
            (Head::Add, [a, b]) => a.add(b, bits),
            (Head::Mul, [a, b]) => a.mul(b, bits),
            (Head::Pow, [base, exponent]) => base.pow(exponent, bits),
            (Head::Call(Builtin::Floor), [value]) => return self.floor(value),
            (Head::Call(builtin), _) if let Some(native) = builtin.native() => {
                (native.evaluate)(&balls.iter().collect::<Vec<_>>(), bits)
            }
            _ => return Err(Obstacle::Unknown),
        };
        let largest_operand = balls.iter().map(Ball::size).max().unwrap_or(0);
        let scale = match head {
            Head::Add | Head::Call(Builtin::Re | Builtin::Im) => largest_operand,
            Head::Call(_) => value.size().max(largest_operand.min(0)),
            _ => value.size(),
        };
        self.denoised(value, scale)
    }

    fn sign(&mut self, value: &Ball) -> Option<Ordering> {
        value.real_sign()
    }

    fn is_nonzero(&mut self, value: &Ball) -> bool {
        !value.contains_zero()
    }

    fn is_real(&mut self, value: &Ball) -> bool {
        value.is_real()
    }

    fn spend(&mut self, work: usize) -> Expanded<()> {
        self.work += work;
        let spent = (self.evaluator.budget).spend(TERM_COST * work as i64, Work::Expansion);
        if spent.is_ok() && self.work <= MOST_EXPANSION_WORK {
            Ok(())
        } else {
            Err(Obstacle::Unknown)
        }
    }
}

fn exactly(head: &Head, args: &[Number<Ball>]) -> Option<Rational> {
    let fractions = args.iter().map(|arg| arg.as_fraction().cloned());
    let fractions: Vec<Rational> = fractions.collect::<Option<_>>()?;
    match (head, fractions.as_slice()) {
        (Head::Pow, [base, exponent]) => exact_power(base, exponent),
        (Head::Call(builtin), _) => exact_call(*builtin, &fractions),
        _ => None,
    }
}
