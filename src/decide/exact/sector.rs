//! The simplest fraction between two real algebraic numbers.

use crate::flint::{Bits, Radical};
use crate::rational::Rational;

/// Roots are enclosed ever more closely, from the one precision up to the other.
const FIRST_BITS: Bits = 64;
const LAST_BITS: Bits = 4096;

/// A fraction strictly between the ends, of which a missing one is infinite.
/// It is a whole number if there is one.
pub(super) fn between(lower: Option<&Radical>, upper: Option<&Radical>) -> Option<Rational> {
    let precisions = std::iter::successors(Some(FIRST_BITS), |bits| Some(4 * bits));
    for bits in precisions.take_while(|bits| *bits <= LAST_BITS) {
        let above = lower.map(|lower| bound(lower, 1, bits));
        let below = upper.map(|upper| bound(upper, -1, bits));
        match (above, below) {
            (Some(None), _) | (_, Some(None)) => {}
            (Some(Some(above)), Some(Some(below))) if above >= below => {}
            (above, below) => return Some(simplest(above.flatten(), below.flatten())),
        }
    }
    None
}

/// A fraction at the number or just to this side of it, with no whole number in between.
fn bound(number: &Radical, side: i64, bits: Bits) -> Option<Rational> {
    if let Some(fraction) = number.to_rational() {
        return Some(fraction);
    }
    let ball = number.ball(bits);
    let middle = ball.middle().to_rational()?;
    let radius = &Rational::from(2).power(ball.error_size() + 1)? * &side.into();
    let (bound, opposite) = (&middle + &radius, &middle - &radius);
    let is_clear = bound.floor() == opposite.floor() && !bound.is_integer();
    is_clear.then_some(bound)
}

/// The fraction of least denominator, and then of least size, in an open interval.
fn simplest(lower: Option<Rational>, upper: Option<Rational>) -> Rational {
    let Some(lower) = lower.clone().filter(|lower| !lower.is_negative()) else {
        return match upper {
            Some(upper) if !upper.is_positive() => {
                -&simplest(Some(-&upper), lower.map(|own| -&own))
            }
            _ => Rational::ZERO,
        };
    };
    let whole = lower.floor();
    let next = &whole + &Rational::ONE;
    let Some(upper) = upper.filter(|upper| *upper <= next) else {
        return next;
    };
    // The next term of the continued fraction.
    let rest = simplest(
        (&upper - &whole).reciprocal(),
        (&lower - &whole).reciprocal(),
    );
    &whole + &rest.reciprocal().unwrap_or(Rational::ZERO)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn number(top: i64, bottom: i64) -> Radical {
        Radical::rational(&Rational::new(top, bottom))
    }

    #[test]
    fn the_ends_are_left_out() {
        let simplest = |lower, upper| between(Some(&number(lower, 6)), Some(&number(upper, 6)));
        assert_eq!(simplest(-6, 6), Some(Rational::ZERO));
        assert_eq!(simplest(0, 6), Some(Rational::new(1, 2)));
        assert_eq!(simplest(2, 3), Some(Rational::new(2, 5)));
        assert_eq!(simplest(-30, -12), Some((-3).into()));
        assert_eq!(between(None, Some(&number(0, 1))), Some((-1).into()));
    }

    #[test]
    fn close_irrational_ends_are_told_apart() {
        let root = number(2, 1).power(&Rational::new(1, 2)).unwrap();
        let hair = Radical::rational(&Rational::from(10).power(-40).unwrap());
        let beyond = root.plus(&hair).unwrap();
        let inside = Radical::rational(&between(Some(&root), Some(&beyond)).unwrap());
        assert!(root.compare(&inside).is_lt() && inside.compare(&beyond).is_lt());
    }
}
