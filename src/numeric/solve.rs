//! Moves a point onto assumed equations by Newton's method. Rejection alone would never land on them.

use super::roots::ROOT_BITS;
use super::{Evaluated, Evaluator, Slot, Value};
use crate::core::NoValue;
use crate::flint::{Ball, Bits};

const BITS: Bits = ROOT_BITS + 190;
/// The step of the difference quotients is two to the minus this.
const STEP: Bits = 150;
const MOST_ROUNDS: usize = 30;

/// Changes as few of the `adjustable` inputs as it takes, the earlier ones first, so that every residual is zero.
pub(super) fn solve(
    evaluator: &mut Evaluator,
    residuals: &[Slot],
    adjustable: &[usize],
) -> Evaluated<()> {
    let measure = |evaluator: &mut Evaluator| {
        residuals
            .iter()
            .map(|slot| evaluator.value(*slot, BITS))
            .collect::<Evaluated<Vec<_>>>()
    };
    let is_small = |ball: &Ball| ball.contains_zero() || ball.size() < -ROOT_BITS - 20;
    let (mut unknowns, mut moved) = (adjustable.to_vec(), Vec::<usize>::new());
    for round in 0..MOST_ROUNDS {
        let heights = measure(evaluator)?;
        if heights.iter().all(is_small) {
            for unknown in moved {
                let ball = evaluator.inputs()[unknown].ball(BITS);
                let error = Ball::integer(1).shifted(ball.size().max(0) - ROOT_BITS);
                evaluator.set(unknown, Value::recognised(ball.widened(&error)));
            }
            return Ok(());
        }
        if round > 12 && heights.iter().any(|height| height.size() > -4) {
            break;
        }
        // Gauss–Jordan elimination, one column at a time, so that only the columns needed are computed.
        let mut pivots: Vec<(usize, usize, Vec<Ball>)> = Vec::new();
        let eliminate = |mut column: Vec<Ball>, pivots: &[(usize, usize, Vec<Ball>)]| {
            for (_, row, pivot) in pivots {
                let share = column[*row].div(&pivot[*row], BITS).middle();
                for (position, (entry, own)) in column.iter_mut().zip(pivot).enumerate() {
                    *entry = if position == *row {
                        share.clone()
                    } else {
                        entry.sub(&share.mul(own, BITS), BITS).middle()
                    };
                }
            }
            column
        };
        for unknown in &unknowns {
            if pivots.len() == residuals.len() {
                break;
            }
            let start = evaluator.inputs()[*unknown].clone();
            evaluator.set(
                *unknown,
                Value::Near(start.ball(BITS).add(&Ball::integer(1).shifted(-STEP), BITS)),
            );
            let shifted = measure(evaluator);
            evaluator.set(*unknown, start);
            let slopes = shifted?
                .iter()
                .zip(&heights)
                .map(|(after, before)| after.sub(before, BITS).shifted(STEP).middle())
                .collect();
            let column = eliminate(slopes, &pivots);
            let free_rows =
                (0..column.len()).filter(|row| pivots.iter().all(|(_, taken, _)| taken != row));
            if let Some(row) = free_rows
                .max_by_key(|row| column[*row].size())
                .filter(|row| column[*row].size() > -STEP / 3)
            {
                pivots.push((*unknown, row, column));
            }
        }
        let steps = eliminate(heights, &pivots);
        for (unknown, row, _) in &pivots {
            let value = evaluator.inputs()[*unknown]
                .ball(BITS)
                .sub(&steps[*row], BITS)
                .middle();
            evaluator.set(*unknown, Value::Near(value));
            if !moved.contains(unknown) {
                moved.push(*unknown);
            }
        }
        if pivots.is_empty() {
            break;
        }
        unknowns.sort_by_key(|unknown| !moved.contains(unknown));
    }
    Err(NoValue::Undefined)
}
