//! Compares two values, raising the precision until they part or overlap to the digits wanted.
//!
//! There is no absolute tolerance, and a small term beside a large one raises the precision, so it cannot hide.

use super::SideValue;

use crate::core::{NoValue, Unsettled};
use crate::flint::{Ball, Bits};
use crate::numeric::{Evaluator, Slot};

const MOST_BITS: Bits = 1 << 14;
/// The fewest bits to which estimated values must agree.
const FEWEST_BITS: Bits = 33;

pub enum Comparison {
    /// Equal to so many bits.
    Same(Bits),
    Apart(Ball, Ball),
    /// One side or both diverge; the other has this value.
    Diverging([Result<Ball, i8>; 2]),
    Unknown(NoValue),
}

pub fn bits_for(digits: u32) -> Bits {
    (f64::from(digits) * std::f64::consts::LOG2_10).ceil() as Bits
}

pub fn digits_in(bits: Bits) -> Bits {
    (bits as f64 * std::f64::consts::LOG10_2) as Bits
}

pub fn compare(evaluator: &mut Evaluator, left: Slot, right: Slot, wanted: Bits) -> Comparison {
    let (tolerance, mut bits) = (
        evaluator.tolerance,
        (wanted + 64).max(128) / 64 * 64 + if wanted > 64 { 64 } else { 0 },
    );
    let (mut was_around_zero, mut last_error) = (false, Bits::MAX);
    let comparison = loop {
        let (left, right) = match [evaluator.value(left, bits), evaluator.value(right, bits)] {
            [Ok(left), Ok(right)] => (left, right),
            [Err(NoValue::Imprecise), _] | [_, Err(NoValue::Imprecise)] if !evaluator.snaps => {
                if evaluator.gap > MOST_BITS / 4 {
                    break Comparison::Unknown(NoValue::Imprecise);
                }
                (evaluator.snaps, bits) = (true, 2 * bits.max(256).max(evaluator.gap + 128));
                continue;
            }
            sides => {
                let classify = |side| match side {
                    Err(NoValue::Infinite(sign)) => Ok(Err(sign)),
                    side => side.map(Ok),
                };
                break match sides.map(classify) {
                    [Ok(left), Ok(right)] => Comparison::Diverging([left, right]),
                    [Err(NoValue::Undefined), _] | [_, Err(NoValue::Undefined)] => {
                        Comparison::Unknown(NoValue::Undefined)
                    }
                    [Err(fault), _] | [_, Err(fault)] => Comparison::Unknown(fault),
                };
            }
        };
        let difference = left.sub(&right, bits);
        if !difference.contains_zero() {
            // An estimate is trusted only where the gap also dwarfs the error of the refinement before it.
            let is_clear = difference.accuracy()
                > if evaluator.tolerance > tolerance {
                    16
                } else {
                    tolerance.min(90) / 3
                };
            if evaluator.is_estimated && !is_clear {
                if evaluator.tolerance > tolerance {
                    break Comparison::Unknown(NoValue::Unsettled(Unsettled::WithinError));
                }
                evaluator.tolerance += 40;
                evaluator.forget();
            } else if evaluator.snaps && difference.size() < left.size() - 48 {
                // So small a gap may be the work of snapping.
                break Comparison::Unknown(NoValue::Imprecise);
            } else if difference.accuracy() > 8 || bits >= MOST_BITS {
                break Comparison::Apart(left, right);
            }
            bits += 64;
            continue;
        }
        let is_around_zero = left.contains_zero() || right.contains_zero();
        let scale = if is_around_zero {
            evaluator.smallest
        } else {
            left.size().min(right.size())
        };
        let (agreed, needed) = (
            scale.saturating_sub(difference.error_size()),
            wanted.max(evaluator.gap.saturating_add(wanted.min(40))),
        );
        let is_stalled = difference.error_size() > last_error.saturating_sub(16);
        if difference.is_zero()
            || agreed >= needed
                && (!is_around_zero || was_around_zero || evaluator.is_estimated || wanted < 64)
        {
            break Comparison::Same(wanted);
        }
        if evaluator.is_estimated
            && (agreed >= FEWEST_BITS.min(tolerance - 10) && evaluator.gap < agreed || is_stalled)
            || is_stalled && evaluator.gap < 200
        {
            let is_enough = agreed
                >= if evaluator.is_estimated {
                    FEWEST_BITS.min(tolerance - 10)
                } else {
                    wanted.min(120)
                };
            break if is_enough {
                Comparison::Same(agreed.min(wanted))
            } else {
                Comparison::Unknown(NoValue::Unsettled(Unsettled::TooFewDigits))
            };
        }
        if bits >= MOST_BITS || needed > MOST_BITS {
            break Comparison::Unknown(NoValue::Imprecise);
        }
        (was_around_zero, last_error) = (is_around_zero, difference.error_size());
        bits = (2 * bits)
            .max(
                bits.saturating_add(needed.saturating_sub(agreed))
                    .saturating_add(64),
            )
            .min(MOST_BITS);
    };
    (evaluator.snaps, evaluator.tolerance) = (false, tolerance);
    comparison
}

pub fn side_value(side: Result<Ball, i8>) -> SideValue {
    side.map_or_else(SideValue::Infinite, SideValue::Number)
}
