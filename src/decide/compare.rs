//! Compares two values, raising the precision until they part or overlap to the digits wanted.
//!
//! There is no absolute tolerance, and a small term beside a large one raises the precision, so it
//! cannot hide. Enclosed values that part are certainly different. Values that overlap may still
//! differ further down, unless the comparison is a [`Comparison::Tie`].

use std::ops::ControlFlow::{self, Break, Continue};

use super::SideValue;
use crate::core::{NoValue, Unsettled};
use crate::flint::{Ball, Bits};
use crate::numeric::{Evaluated, Evaluator, Slot};

/// The highest working precision.
const MOST_BITS: Bits = 1 << 14;
/// Arb computes in words of this length, so a precision in between saves nothing.
const WORD: Bits = 64;
/// Ten digits: no slip of the pen leaves the result of a numerical method as close as that.
const FEWEST_METHOD_BITS: Bits = 33;
/// What a method may fall short of its tolerance by, in a rough comparison.
const METHOD_SHORTFALL: Bits = 10;
/// Half the bits of a root that is no fraction, for what an ill-conditioned formula loses of them.
const FEWEST_STALLED_BITS: Bits = 120;
/// The smallest term of a sum is itself compared to so many bits.
const SMALL_TERM_BITS: Bits = 40;
/// A term that is smaller than its neighbour by more than this is lost in the error of a root.
const WIDEST_STALLED_GAP: Bits = 200;
/// Each round adds a word at least. An error that shrinks by less than this has another source.
const LEAST_PROGRESS: Bits = 16;
/// A difference is known well enough to be shown when its first two digits are.
const SHOWN_BITS: Bits = 8;
/// A gap of ten digits over an estimated error is not the method's doing.
const CLEAR_MARGIN: Bits = 30;
/// A narrower gap is tried again with the tolerance raised by this.
const SECOND_OPINION: Bits = 40;
/// The margin for a gap that both tolerances show.
const CONFIRMED_MARGIN: Bits = 16;
/// A relative gap below this may be the work of snapping to a whole number.
const SNAPPING_NOISE: Bits = 48;
/// Snapping needs a radius far below any gap that is meant.
const LEAST_SNAPPING_BITS: Bits = 512;

#[derive(Debug)]
pub enum Comparison {
    /// Exactly equal.
    Tie,
    /// Equal to so many bits. A smaller gap would not be seen.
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

pub fn side_value(side: Result<Ball, i8>) -> SideValue {
    side.map_or_else(SideValue::Infinite, SideValue::Number)
}

/// Compares in ball arithmetic, which shows a tie only between binary fractions.
pub fn compare(evaluator: &mut Evaluator, left: Slot, right: Slot, wanted: Bits) -> Comparison {
    let spare_words = if wanted > WORD { 2 } else { 1 };
    let mut rounds = Rounds {
        sides: [left, right],
        wanted,
        bits: (wanted / WORD + spare_words).max(2) * WORD,
        tolerance: evaluator.tolerance,
        was_around_zero: false,
        last_error: Bits::MAX,
        evaluator,
    };
    let comparison = loop {
        if let Break(comparison) = rounds.next() {
            break comparison;
        }
    };
    rounds.evaluator.snaps = false;
    rounds.evaluator.tolerance = rounds.tolerance;
    comparison
}

/// As [`compare`], but values that overlap are also compared as fractions, where they are such.
pub fn compare_exactly(
    evaluator: &mut Evaluator,
    left: Slot,
    right: Slot,
    wanted: Bits,
) -> Comparison {
    let comparison = compare(evaluator, left, right, wanted);
    if !matches!(
        comparison,
        Comparison::Same(_)
            | Comparison::Unknown(NoValue::Imprecise | NoValue::Unsettled(Unsettled::TooFewDigits))
    ) {
        return comparison;
    }
    if left == right && matches!(comparison, Comparison::Same(_)) {
        return Comparison::Tie;
    }
    match evaluator.fractions([left, right]) {
        [Some(left), Some(right)] if left == right => Comparison::Tie,
        [Some(left), Some(right)] => {
            let bits = 2 * (left.bits() + right.bits()) as Bits + WORD;
            Comparison::Apart(Ball::rational(&left, bits), Ball::rational(&right, bits))
        }
        _ => comparison,
    }
}

/// One comparison, between its rounds of rising precision.
struct Rounds<'a, 'b> {
    evaluator: &'a mut Evaluator<'b>,
    sides: [Slot; 2],
    wanted: Bits,
    bits: Bits,
    /// The evaluator's tolerance before any second opinion.
    tolerance: Bits,
    was_around_zero: bool,
    /// The size of the difference's radius in the round before.
    last_error: Bits,
}

impl Rounds<'_, '_> {
    fn next(&mut self) -> ControlFlow<Comparison> {
        match self.sides.map(|side| self.evaluator.value(side, self.bits)) {
            [Ok(left), Ok(right)] => {
                let difference = left.sub(&right, self.bits);
                if difference.contains_zero() {
                    self.overlapping(&left, &right, &difference)
                } else {
                    self.parted(left, right, &difference)
                }
            }
            [Err(NoValue::Imprecise), _] | [_, Err(NoValue::Imprecise)]
                if !self.evaluator.snaps =>
            {
                self.start_snapping()
            }
            sides => Break(without_two_values(sides)),
        }
    }

    /// A value that precision alone cannot give usually sits on a jump or a pole.
    fn start_snapping(&mut self) -> ControlFlow<Comparison> {
        let past_small_terms = 2 * self.evaluator.gap.saturating_add(2 * WORD).min(MOST_BITS);
        if past_small_terms > MOST_BITS / 2 {
            return Break(Comparison::Unknown(NoValue::Imprecise));
        }
        self.evaluator.snaps = true;
        self.bits = past_small_terms.max(2 * self.bits).max(LEAST_SNAPPING_BITS);
        Continue(())
    }

    fn parted(&mut self, left: Ball, right: Ball, difference: &Ball) -> ControlFlow<Comparison> {
        let is_second_opinion = self.evaluator.tolerance > self.tolerance;
        let margin = if is_second_opinion {
            CONFIRMED_MARGIN
        } else {
            CLEAR_MARGIN.min(self.tolerance / 3)
        };
        let is_doubtful = self.evaluator.is_estimated && difference.accuracy() <= margin;
        let is_final = self.evaluator.has_truncated || self.bits >= MOST_BITS;
        if is_doubtful && is_second_opinion {
            let why = NoValue::Unsettled(Unsettled::WithinError);
            return Break(Comparison::Unknown(why));
        } else if is_doubtful {
            self.evaluator.tolerance += SECOND_OPINION;
            self.evaluator.forget();
        } else if self.evaluator.snaps && difference.size() < left.size() - SNAPPING_NOISE {
            return Break(Comparison::Unknown(NoValue::Imprecise));
        } else if difference.accuracy() > SHOWN_BITS || is_final {
            return Break(Comparison::Apart(left, right));
        }
        self.bits += WORD;
        Continue(())
    }

    fn overlapping(
        &mut self,
        left: &Ball,
        right: &Ball,
        difference: &Ball,
    ) -> ControlFlow<Comparison> {
        let evaluator = &*self.evaluator;
        if difference.is_zero() {
            let is_certain = !evaluator.snaps && !evaluator.is_estimated;
            return Break(if is_certain {
                Comparison::Tie
            } else {
                Comparison::Same(self.wanted)
            });
        }
        // Zero has no digits, so it is measured against the smallest term that went into it.
        let is_around_zero = left.contains_zero() || right.contains_zero();
        let scale = if is_around_zero {
            evaluator.smallest
        } else {
            left.size().min(right.size())
        };
        let agreed = scale.saturating_sub(difference.error_size());
        let for_small_term = evaluator
            .gap
            .saturating_add(self.wanted.min(SMALL_TERM_BITS));
        let needed = self.wanted.max(for_small_term);
        // A true zero shrinks with the precision, which takes a second round to see.
        let is_thorough = self.wanted >= WORD && !evaluator.has_truncated;
        let awaits_second_round = is_around_zero && !self.was_around_zero && is_thorough;
        if agreed >= needed && !awaits_second_round {
            return Break(Comparison::Same(self.wanted));
        }
        if let Some(comparison) = self.at_limit_of_accuracy(agreed, difference) {
            return Break(comparison);
        }
        if self.bits >= MOST_BITS || needed > MOST_BITS {
            return Break(Comparison::Unknown(NoValue::Imprecise));
        }
        self.was_around_zero = is_around_zero;
        self.last_error = difference.error_size();
        let missing = needed.saturating_sub(agreed).saturating_add(WORD);
        self.bits = (self.bits.saturating_add(missing.max(self.bits))).min(MOST_BITS);
        Continue(())
    }

    /// The outcome, if a numerical method or an inexact input has given all the bits that it can.
    fn at_limit_of_accuracy(&self, agreed: Bits, difference: &Ball) -> Option<Comparison> {
        let evaluator = &*self.evaluator;
        let is_stalled = difference.error_size() > self.last_error.saturating_sub(LEAST_PROGRESS);
        let (fewest, is_at_limit) = if evaluator.has_truncated {
            let fewest = FEWEST_METHOD_BITS.min(self.tolerance - METHOD_SHORTFALL);
            let shows_every_term = agreed >= fewest && agreed > evaluator.gap;
            let is_out_of_reach = evaluator.gap > MOST_BITS - SMALL_TERM_BITS;
            (fewest, shows_every_term || is_stalled || is_out_of_reach)
        } else {
            let fewest = self.wanted.min(FEWEST_STALLED_BITS);
            (fewest, is_stalled && evaluator.gap < WIDEST_STALLED_GAP)
        };
        is_at_limit.then(|| {
            if agreed >= fewest {
                Comparison::Same(agreed.min(self.wanted))
            } else {
                Comparison::Unknown(NoValue::Unsettled(Unsettled::TooFewDigits))
            }
        })
    }
}

fn without_two_values(sides: [Evaluated<Ball>; 2]) -> Comparison {
    let finite_or_infinite = |side| match side {
        Err(NoValue::Infinite(sign)) => Ok(Err(sign)),
        side => side.map(Ok),
    };
    match sides.map(finite_or_infinite) {
        [Ok(left), Ok(right)] => Comparison::Diverging([left, right]),
        [Err(NoValue::Undefined), _] | [_, Err(NoValue::Undefined)] => {
            Comparison::Unknown(NoValue::Undefined)
        }
        [Err(why), _] | [_, Err(why)] => Comparison::Unknown(why),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::core::{Builtin, Expr, Head};
    use crate::numeric::{Budget, Program};

    const WANTED: Bits = 167;

    fn compared(left: Expr, right: Expr) -> Comparison {
        let mut program = Program::default();
        let [left, right] = [left, right].map(|side| program.add(&side).unwrap());
        let budget = Budget::new(1_000_000);
        let mut evaluator = Evaluator::new(&program, false, &budget);
        compare_exactly(&mut evaluator, left, right, WANTED)
    }

    fn int(value: i64) -> Expr {
        Expr::integer(value)
    }

    fn pi() -> Expr {
        Expr::leaf(Head::Pi)
    }

    #[test]
    fn equal_fractions_tie() {
        let root = Expr::ratio(4, 9).sqrt();
        assert!(matches!(compared(root, Expr::ratio(2, 3)), Comparison::Tie));
        assert!(matches!(compared(int(0).exp(), int(1)), Comparison::Tie));
    }

    #[test]
    fn equal_irrationals_are_only_the_same_to_the_bits_wanted() {
        let comparison = compared(int(4) * int(1).then(Builtin::Atan), pi());
        assert!(matches!(comparison, Comparison::Same(WANTED)));
    }

    #[test]
    fn a_gap_out_of_sight_is_no_tie() {
        let angle = int(100_000).exp().then(Builtin::Atan);
        let comparison = compared(angle, pi() / int(2));
        assert!(matches!(
            comparison,
            Comparison::Same(_) | Comparison::Unknown(_)
        ));
    }

    #[test]
    fn a_small_term_does_not_hide_beside_a_large_one() {
        let comparison = compared(int(1000).exp() + int(1), int(1000).exp());
        assert!(matches!(comparison, Comparison::Apart(..)));
    }

    #[test]
    fn a_function_that_saturates_parts_from_its_limit() {
        for value in [int(30).then(Builtin::Erf), int(400).then(Builtin::Zeta)] {
            assert!(matches!(compared(value, int(1)), Comparison::Apart(..)));
        }
    }

    #[test]
    fn there_is_no_absolute_tolerance() {
        let comparison = compared(int(-900).exp(), int(-901).exp());
        assert!(matches!(comparison, Comparison::Apart(..)));
    }

    #[test]
    fn a_jump_is_read_at_its_exact_place() {
        let logarithm = int(8).then(Builtin::Ln) / int(2).then(Builtin::Ln);
        let comparison = compared(logarithm.then(Builtin::Floor), int(3));
        assert!(matches!(comparison, Comparison::Same(_)));
    }

    #[test]
    fn sides_without_a_value_say_why() {
        assert!(matches!(
            compared(Expr::infinity(-1), int(1)),
            Comparison::Diverging([Err(-1), Ok(_)])
        ));
        assert!(matches!(
            compared(int(-1).sqrt(), Expr::infinity(1)),
            Comparison::Unknown(NoValue::Undefined)
        ));
    }
}
