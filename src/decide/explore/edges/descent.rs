//! A descent, one variable at a time, towards the point at which an inequality is tightest.
//! It finds a local minimum at best.

use super::Compiled;
use crate::core::Comparator;
use crate::flint::Bits;
use crate::numeric::{Evaluated, Evaluator, Value};

const ROUNDS: usize = 12;
/// With more variables, the others stay where they are.
const MOST_VARIABLES: usize = 12;
/// The first step, as a share of a variable's size.
const FIRST_STEP: f64 = 0.5;
/// The margin is read as floating point.
const BITS: Bits = 64;

/// Leaves the evaluator at the tightest admissible point found, or at the first one that fails.
pub(super) fn descend(
    compiled: &Compiled,
    evaluator: &mut Evaluator,
    comparator: Comparator,
) -> Evaluated<()> {
    let sampler = &compiled.sampler;
    let mut point = evaluator.inputs().to_vec();
    let mut best = margin(compiled, evaluator, comparator)?;
    let is_free = |input: &usize| sampler.is_movable(*input) && !sampler.is_whole(*input);
    let first_step = |input: usize| (input, FIRST_STEP * point[input].to_f64().abs().max(1.0));
    let free = (0..point.len()).filter(is_free).take(MOST_VARIABLES);
    let mut steps: Vec<(usize, f64)> = free.map(first_step).collect();

    for _ in 0..ROUNDS {
        for (input, step) in &mut steps {
            let change = [(*input, stepped(compiled, *input, &point[*input], *step))];
            let tried = compiled
                .place(evaluator, &point, &change)
                .and_then(|()| margin(compiled, evaluator, comparator));
            match tried {
                Err(why) if why.is_final() => return Err(why),
                Ok(margin) if margin < 0.0 => return Ok(()),
                Ok(margin) if margin < best => {
                    best = margin;
                    point = evaluator.inputs().to_vec();
                    *step *= 1.5;
                }
                _ => *step *= -0.6,
            }
        }
    }
    evaluator.set_all(&point);
    Ok(())
}

/// A step past an end goes most of the way to it instead.
fn stepped(compiled: &Compiled, input: usize, value: &Value, step: f64) -> Value {
    const TOWARDS_END: f64 = 0.9;
    let interval = compiled.sampler.interval(input);
    let from = value.to_f64();
    let mut to = from + step;
    if !interval.contains(to) {
        to = from + TOWARDS_END * (to.clamp(interval.lower, interval.upper) - from);
    }
    let real = interval.unremarkable(to);
    match value {
        Value::Complex(_, imaginary) => Value::Complex(real, imaginary.clone()),
        _ => Value::Exact(real),
    }
}

/// By how much the inequality holds. Between varying sides it is relative, or shrinking both would pay.
fn margin(
    compiled: &Compiled,
    evaluator: &mut Evaluator,
    comparator: Comparator,
) -> Evaluated<f64> {
    let left = evaluator.value(compiled.slots[0][0], BITS)?.to_f64();
    let right = evaluator.value(compiled.slots[1][0], BITS)?.to_f64();
    let excess = if comparator.is_rising() {
        right - left
    } else {
        left - right
    };
    let mut sides = compiled.lowered.iter();
    if sides.any(|side| side.entries[0].is_constant()) || left * right <= 0.0 {
        return Ok(excess);
    }
    Ok(excess / (left.abs() + right.abs()))
}
