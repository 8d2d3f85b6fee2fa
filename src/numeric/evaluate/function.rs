//! Powers and built-in functions: their domains, and where they are analytic.

use std::cmp::Ordering;
use std::f64::consts::LOG2_E;

use super::Evaluator;
use crate::core::{Builtin, Cost, NoValue, Unsettled};
use crate::flint::{Ball, Bits};
use crate::numeric::{Evaluated, Slot};

/// Arguments of special functions have at most this many bits before the point.
const LARGEST_ARGUMENT: Bits = 1 << 13;
/// Arb refuses larger orders, so beyond this size an infinite value shows no pole.
const LARGEST_POLE: Bits = 10;
/// A smaller floor is exact unless its argument lies on a jump.
const LARGEST_EXACT_FLOOR: Bits = 59;
// Costs, in multiplications.
const ROOT_COST: usize = 4;
const ELEMENTARY_COST: usize = 8;
const POWER_COST: usize = 18;
const SPECIAL_COST: usize = 60;

impl Evaluator<'_> {
    /// Evaluates arguments that must be finite, since a function of infinity may be anything.
    fn arguments(&mut self, slots: &[Slot], bits: Bits) -> Evaluated<()> {
        match slots.iter().try_for_each(|slot| self.ensure(*slot, bits)) {
            Err(NoValue::Infinite(_)) => Err(NoValue::Unsettled(Unsettled::FunctionOfDivergent)),
            outcome => outcome,
        }
    }

    pub(super) fn exp(&mut self, exponent: Slot, bits: Bits) -> Evaluated<Ball> {
        match self.ensure(exponent, bits) {
            Err(NoValue::Infinite(-1)) => return Ok(Ball::zero()),
            outcome => outcome?,
        }
        self.charge(ELEMENTARY_COST, bits)?;
        self.note_small(exponent);
        self.checked(self.at(exponent).exp(bits))
    }

    /// Among real values, a negative base has whole powers and odd roots alone.
    pub(super) fn power(
        &mut self,
        base: Slot,
        exponent: Slot,
        fraction: Option<(i64, i64)>,
        bits: Bits,
    ) -> Evaluated<Ball> {
        self.arguments(&[base, exponent], bits)?;
        let is_root = matches!(fraction, Some((_, 2)));
        self.charge(if is_root { ROOT_COST } else { POWER_COST }, bits)?;
        self.note_small(exponent);
        let base = self.at(base);
        let exponent = &self.whole_if_near(self.at(exponent));
        if base.is_zero() && exponent.sign() == Some(Ordering::Less) {
            return Err(NoValue::Undefined);
        }
        if exponent.size() > LARGEST_ARGUMENT {
            return Err(NoValue::Imprecise);
        }
        let is_continued = self.is_continued(base);
        let stands_for_real = base.is_real() || (is_continued && !self.is_complex);
        let is_negative = stands_for_real && base.sign() == Some(Ordering::Less);
        let signed = |is_odd: bool| {
            let power = base.neg().pow(exponent, bits);
            if is_odd { power.neg() } else { power }
        };
        self.checked(match fraction {
            _ if is_negative && exponent.is_integer() => signed(!exponent.shifted(-1).is_integer()),
            Some((top, bottom)) if is_negative && !self.is_complex && bottom % 2 == 1 => {
                signed(top % 2 != 0)
            }
            None if is_negative && !self.is_complex && exponent.contains_integer() => {
                return Err(NoValue::Imprecise);
            }
            _ if is_negative && !self.is_complex => return Err(NoValue::Undefined),
            _ if is_continued && !exponent.is_integer() && meets_negative_axis(base) => {
                return Err(NoValue::Imprecise);
            }
            Some((top, 2)) => base.sqrt(bits).pow_integer(top, bits),
            _ => base.pow(exponent, bits),
        })
    }

    pub(super) fn call(&mut self, builtin: Builtin, args: &[Slot], bits: Bits) -> Evaluated<Ball> {
        self.arguments(args, bits)?;
        let native = builtin.native().ok_or(NoValue::Undefined)?;
        let cost = match native.cost {
            Cost::Flat | Cost::Elementary => ELEMENTARY_COST,
            Cost::Special => SPECIAL_COST,
        };
        self.charge(cost, bits)?;
        let is_enormous = |arg: &Slot| self.at(*arg).size() > LARGEST_ARGUMENT;
        if native.cost != Cost::Flat && args.iter().any(is_enormous) {
            return Err(NoValue::Imprecise);
        }
        if args.iter().any(|arg| self.is_continued(self.at(*arg))) {
            let args: Vec<&Ball> = args.iter().map(|arg| self.at(*arg)).collect();
            let value = continued(builtin, &args, self.is_complex, bits);
            return self.checked(value.ok_or(NoValue::Imprecise)?);
        }
        let last = args[args.len() - 1];
        self.note_small(last);
        if self.depth == 0 {
            self.gap = self.gap.max(saturation(builtin, self.at(last)));
        }
        let value = match args {
            [only] if !self.snaps => (native.evaluate)(&[self.at(*only)], bits),
            _ => {
                let snapped = |arg: &Slot| self.whole_if_near(self.at(*arg));
                let args: Vec<Ball> = args.iter().map(snapped).collect();
                (native.evaluate)(&args.iter().collect::<Vec<_>>(), bits)
            }
        };
        if builtin == Builtin::Floor && !value.is_integer() && value.size() <= LARGEST_EXACT_FLOOR {
            return Err(NoValue::Imprecise);
        }
        let may_be_pole =
            |arg: &Slot| self.at(*arg).is_integer() && self.at(*arg).size() <= LARGEST_POLE;
        if !value.is_finite() && args.iter().all(may_be_pole) {
            return Err(NoValue::Undefined);
        }
        self.checked(self.snapped(value, self.at(last).size().min(0)))
    }

    /// A function of a tiny argument differs from its first terms by the argument's square.
    fn note_small(&mut self, slot: Slot) {
        if self.depth == 0 && !self.at(slot).contains_zero() {
            self.gap = self.gap.max(self.at(slot).size().saturating_mul(-2));
        }
    }
}

/// By how many bits a function that levels off is near its limit.
fn saturation(builtin: Builtin, argument: &Ball) -> Bits {
    let bits = match builtin {
        Builtin::Erf => argument.to_f64().powi(2) * LOG2_E,
        Builtin::Zeta => argument.to_f64(),
        Builtin::Atan => argument.size() as f64,
        _ => 0.0,
    };
    // The conversion saturates.
    (bits as i32).into()
}

fn meets_negative_axis(region: &Ball) -> bool {
    region.sign() != Some(Ordering::Greater) && region.imaginary().contains_zero()
}

/// A function continued from the real line over a region, if it is analytic there. Poles need no
/// test, since they leave no finite value.
///
/// The conjugate of `f` continues as the conjugate of `f` at the mirror image, and the region is its
/// own mirror image.
fn continued(builtin: Builtin, args: &[&Ball], is_complex: bool, bits: Bits) -> Option<Ball> {
    use Builtin::*;
    let last = args[args.len() - 1];
    let real_part = |ball: &Ball| match is_complex {
        true => ball.add(&ball.conjugate(), bits).shifted(-1),
        false => ball.clone(),
    };
    let side = |ball: &Ball| ball.sign().filter(|sign| sign.is_ne());
    let is_under_one =
        |part: Ball| side(&Ball::integer(1).sub(&part.abs(bits), bits)) == Some(Ordering::Greater);
    let is_analytic = match builtin {
        Abs if is_complex => {
            let square = last.mul(&last.conjugate(), bits);
            return (!meets_negative_axis(&square)).then(|| square.sqrt(bits));
        }
        Abs => return Some(last.mul(&Ball::integer(side(last)? as i64), bits)),
        Sign if is_complex => return Some(last.div(&continued(Abs, args, true, bits)?, bits)),
        Sign => return Some(Ball::integer(side(last)? as i64)),
        Floor => return (!last.real().contains_integer()).then(|| last.floor(bits)),
        Max => {
            let is_first_larger = side(&args[0].sub(last, bits))?.is_gt();
            return Some(real_part(if is_first_larger { args[0] } else { last }));
        }
        Re => return Some(real_part(last)),
        Im if is_complex => return Some(real_part(&last.div(&Ball::imaginary_unit(), bits))),
        Im | Argument | Gcd | PowerModulo | QuotientModulo | Prime => false,
        Hypergeometric | Polylogarithm
            if args[..args.len() - 1]
                .iter()
                .all(|parameter| parameter.is_real()) =>
        {
            !meets_negative_axis(&Ball::integer(1).sub(last, bits))
        }
        Hypergeometric | Polylogarithm => false,
        Lambert => {
            let past_branch_point = last.add(&Ball::integer(-1).exp(bits), bits);
            args[0].is_zero() && !meets_negative_axis(&past_branch_point)
        }
        Hurwitz => side(last) == Some(Ordering::Greater),
        Ln | BesselY | BesselK | CosineIntegral | ExponentialIntegral => !meets_negative_axis(last),
        BesselJ | BesselI => args[0].is_integer() || !meets_negative_axis(last),
        Asin => is_under_one(last.real()) || !last.imaginary().contains_zero(),
        Atan => is_under_one(last.imaginary()) || !last.real().contains_zero(),
        Polygamma => args[0].is_integer(),
        _ => true,
    };
    let evaluate = builtin.native()?.evaluate;
    is_analytic.then(|| evaluate(args, bits))
}
