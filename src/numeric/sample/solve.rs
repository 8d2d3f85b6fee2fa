//! Moves a point onto assumed equations by Newton's method. Rejection alone would never land on them.
//!
//! The result is only estimated to be a solution, so the caller checks the equations at it.

use crate::core::{IndexSet, NoValue};
use crate::flint::{Ball, Bits, least_squares};
use crate::numeric::roots::ROOT_BITS;
use crate::numeric::{Evaluated, Evaluator, Slot, Value};

/// The step of the difference quotients is two to the minus this.
const STEP: Bits = 150;
/// A difference quotient loses as many bits as its step has.
const BITS: Bits = ROOT_BITS + STEP + 40;
/// A value is solved to `ROOT_BITS` of its size, or of this size if it is smaller: it may be 0.
const SMALLEST_SIZE: Bits = -100;
/// A residual this small may have been solved.
const SOLVED_SIZE: Bits = -ROOT_BITS - 20;
/// An equation that seems to follow from the others may only have a double root. So its residual
/// must vanish to nearly all the bits, and the solution is trusted to fewer than half of them.
const REDUNDANT_SIZE: Bits = 20 - BITS;
const REDUNDANT_ERROR: Bits = 20 - BITS / 2;
/// Stands for the size of zero.
const NO_ERROR: Bits = -4 * BITS;
/// A column that loses this many bits to the others is their combination, up to its truncation error.
const DEPENDENT_BITS: Bits = STEP / 3;
/// Enough to see that loss.
const RANK_BITS: Bits = 128;
/// The estimate of an error may be too small by this much.
const GUARD_BITS: Bits = 10;
const MOST_ROUNDS: usize = 30;
/// Newton's method will not converge if after so many rounds a residual still has this size.
const HOPEFUL_ROUNDS: usize = 12;
const HOPELESS_SIZE: Bits = -4;

/// Makes every residual zero. A direction is a set of inputs that move together, and as few
/// directions are taken as will do, the earlier ones first.
pub(super) fn solve(
    evaluator: &mut Evaluator,
    residuals: &[Slot],
    mut directions: Vec<&[usize]>,
) -> Evaluated<()> {
    // What was solved for before is a starting point like any other, and its error does not carry over.
    let mut moved: IndexSet<usize> = directions.concat().into_iter().collect();
    moved.retain(|input| matches!(evaluator.inputs()[*input], Value::Near(_)));
    for input in &moved {
        shift(evaluator, &[*input], &Ball::zero());
    }
    let least_error = iterate(evaluator, residuals, &mut directions, &mut moved)?;
    for input in moved {
        settle(evaluator, input, least_error);
    }
    Ok(())
}

/// Takes steps until the equations are solved, and tells the size of the error that is left.
fn iterate(
    evaluator: &mut Evaluator,
    residuals: &[Slot],
    directions: &mut [&[usize]],
    moved: &mut IndexSet<usize>,
) -> Evaluated<Bits> {
    for round in 0..MOST_ROUNDS {
        let heights = measure(evaluator, residuals)?;
        let open = heights.iter().filter(|height| !height.contains_zero());
        let size = open.map(Ball::size).max();
        if heights.iter().all(Ball::is_zero) || (size.is_none() && moved.is_empty()) {
            return Ok(NO_ERROR);
        }
        let columns = independent_slopes(evaluator, residuals, &heights, directions)?;
        let (solved_size, least_error) = if columns.len() < residuals.len() {
            (REDUNDANT_SIZE, REDUNDANT_ERROR)
        } else {
            (SOLVED_SIZE, NO_ERROR)
        };
        if size < Some(solved_size)
            && let Some(error) = error_left(evaluator, &columns, &heights, directions)
        {
            return Ok(error.max(least_error));
        }
        if size.is_none() || (round > HOPEFUL_ROUNDS && size > Some(HOPELESS_SIZE)) {
            break;
        }
        let steps = least_squares(&columns, &heights, BITS).ok_or(NoValue::Undefined)?;
        for (direction, step) in directions.iter().zip(steps) {
            shift(evaluator, direction, &step.neg());
            moved.extend(direction.iter().copied());
        }
    }
    Err(NoValue::Undefined)
}

/// The size of the error that such residuals leave in the values, if that is small enough.
/// At a multiple root, or beside far larger terms, a tiny residual leaves a large error.
fn error_left(
    evaluator: &Evaluator,
    columns: &[Vec<Ball>],
    heights: &[Ball],
    directions: &[&[usize]],
) -> Option<Bits> {
    let bound = |height: &Ball| Ball::integer(1).shifted(height.size().max(NO_ERROR));
    let bounds: Vec<Ball> = heights.iter().map(bound).collect();
    let mut largest = NO_ERROR;
    for (error, direction) in least_squares(columns, &bounds, RANK_BITS)?
        .iter()
        .zip(directions)
    {
        let size = evaluator.inputs()[direction[0]].ball(RANK_BITS).size();
        let error = error.size().max(NO_ERROR) + GUARD_BITS;
        if error > size.max(SMALLEST_SIZE) - ROOT_BITS {
            return None;
        }
        largest = largest.max(error);
    }
    Some(largest)
}

fn measure(evaluator: &mut Evaluator, residuals: &[Slot]) -> Evaluated<Vec<Ball>> {
    let heights = residuals.iter().map(|slot| evaluator.value(*slot, BITS));
    heights.collect()
}

fn shift(evaluator: &mut Evaluator, direction: &[usize], step: &Ball) {
    for input in direction {
        let value = evaluator.inputs()[*input].ball(BITS).add(step, BITS);
        evaluator.set(*input, Value::Near(value.middle()));
    }
}

/// Gives a solved input its error, or its exact value if that is a simple fraction.
fn settle(evaluator: &mut Evaluator, input: usize, least_error: Bits) {
    let ball = evaluator.inputs()[input].ball(BITS);
    let error = Ball::integer(1).shifted(least_error.max(ball.size() - ROOT_BITS));
    evaluator.set(input, Value::recognised(ball.widened(&error)));
}

/// The slopes of the residuals along independent directions, which are brought to the front.
fn independent_slopes(
    evaluator: &mut Evaluator,
    residuals: &[Slot],
    heights: &[Ball],
    directions: &mut [&[usize]],
) -> Evaluated<Vec<Vec<Ball>>> {
    let mut columns = Vec::new();
    let mut span = Span::default();
    for position in 0..directions.len() {
        if columns.len() == residuals.len() {
            break;
        }
        let column = slopes(evaluator, residuals, heights, directions[position])?;
        if span.grows_by(&column) {
            directions[columns.len()..=position].rotate_right(1);
            columns.push(column);
        }
    }
    Ok(columns)
}

fn slopes(
    evaluator: &mut Evaluator,
    residuals: &[Slot],
    heights: &[Ball],
    direction: &[usize],
) -> Evaluated<Vec<Ball>> {
    let start = |input: &usize| (*input, evaluator.inputs()[*input].clone());
    let starts: Vec<_> = direction.iter().map(start).collect();
    shift(evaluator, direction, &Ball::integer(1).shifted(-STEP));
    let shifted = measure(evaluator, residuals);
    for (input, value) in starts {
        evaluator.set(input, value);
    }
    let slope = |(after, before): (&Ball, &Ball)| after.sub(before, BITS).shifted(STEP).middle();
    Ok(shifted?.iter().zip(heights).map(slope).collect())
}

/// The space that some columns span, by an orthonormal basis.
#[derive(Default)]
struct Span(Vec<Vec<Ball>>);

impl Span {
    /// Adds the column, unless it lies in the span already.
    fn grows_by(&mut self, column: &[Ball]) -> bool {
        let size = |column: &[Ball]| column.iter().map(Ball::size).max().unwrap_or(Bits::MIN);
        let mut rest = column.to_vec();
        for unit in &self.0 {
            let share = inner_product(unit, &rest);
            for (entry, own) in rest.iter_mut().zip(unit) {
                *entry = entry.sub(&share.mul(own, RANK_BITS), RANK_BITS).middle();
            }
        }
        // At a stationary point, the quotient is about as large as its step.
        let is_flat = size(column) < DEPENDENT_BITS - STEP;
        if is_flat || size(&rest) < size(column) - DEPENDENT_BITS {
            return false;
        }
        let length = inner_product(&rest, &rest).sqrt(RANK_BITS);
        let unit = rest.iter().map(|entry| entry.div(&length, RANK_BITS));
        self.0.push(unit.collect());
        true
    }
}

fn inner_product(left: &[Ball], right: &[Ball]) -> Ball {
    let add = |sum: Ball, (left, right): (&Ball, &Ball)| {
        sum.add(&left.conjugate().mul(right, RANK_BITS), RANK_BITS)
    };
    left.iter().zip(right).fold(Ball::zero(), add).middle()
}
