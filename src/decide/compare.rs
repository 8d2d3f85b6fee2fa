//! Compares two values, raising the precision until they part or overlap to the digits wanted.
//!
//! There is no absolute tolerance, and a small term beside a large one raises the precision, so it cannot hide.

use std::cmp::Ordering;

use crate::flint::{Ball, Bits};
use crate::numeric::{Evaluator, Fault, Slot, decimal};

const MOST_BITS: Bits = 1 << 14;
/// The fewest bits to which estimated values must agree.
const FEWEST_BITS: Bits = 33;

pub enum Comparison {
    /// Equal to so many bits.
    Same(Bits),
    Apart(Ball, Ball),
    /// One side or both diverge; the other has this value.
    Diverging([Result<Ball, i8>; 2]),
    Unknown(Fault),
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
            [Err(Fault::Imprecise), _] | [_, Err(Fault::Imprecise)] if !evaluator.snaps => {
                if evaluator.gap > MOST_BITS / 4 {
                    break Comparison::Unknown(Fault::Imprecise);
                }
                (evaluator.snaps, bits) = (true, 2 * bits.max(256).max(evaluator.gap + 128));
                continue;
            }
            sides => {
                let classify = |side| match side {
                    Err(Fault::Infinite(sign)) => Ok(Err(sign)),
                    side => side.map(Ok),
                };
                break match sides.map(classify) {
                    [Ok(left), Ok(right)] => Comparison::Diverging([left, right]),
                    [Err(Fault::Undefined), _] | [_, Err(Fault::Undefined)] => {
                        Comparison::Unknown(Fault::Undefined)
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
                    break Comparison::Unknown(Fault::Unsettled(
                        "the sides differ by about the error of the numerical method",
                    ));
                }
                evaluator.tolerance += 40;
                evaluator.forget();
            } else if evaluator.snaps && difference.size() < left.size() - 48 {
                // So small a gap may be the work of snapping.
                break Comparison::Unknown(Fault::Imprecise);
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
                Comparison::Unknown(Fault::Unsettled("a numerical method gave too few digits"))
            };
        }
        if bits >= MOST_BITS || needed > MOST_BITS {
            break Comparison::Unknown(Fault::Imprecise);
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

/// Both values, with enough digits to tell them apart.
pub fn shown(left: &Ball, right: &Ball) -> (String, String) {
    let shared = left
        .size()
        .max(right.size())
        .saturating_sub(left.sub(right, MOST_BITS).size());
    let digits = (digits_in(shared.clamp(0, 400)) + 4) as u32;
    (decimal(left, digits), decimal(right, digits))
}

pub fn shown_limit(side: &Result<Ball, i8>) -> String {
    match side.as_ref().map_err(|sign| sign.cmp(&0)) {
        Ok(value) => decimal(value, 4),
        Err(Ordering::Greater) => "∞".to_owned(),
        Err(Ordering::Less) => "-∞".to_owned(),
        Err(Ordering::Equal) => "no value".to_owned(),
    }
}
