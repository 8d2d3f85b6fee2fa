//! Real intervals with separate ends, which may be infinite. Unlike a ball, `[1, 10¹⁰⁰]` keeps clear
//! of zero, so these bound a function over a long stretch.
//!
//! Each `unsafe` block here passes initialised floats to a function that accepts any float.

use std::cmp::Ordering;

use flint3_sys as ffi;

use super::ball::{Ball, Bits};

const BITS: Bits = 64;
const DOWN: ffi::arf_rnd_t = ffi::arf_rnd_t_ARF_RND_FLOOR;
const UP: ffi::arf_rnd_t = ffi::arf_rnd_t_ARF_RND_CEIL;

/// A float or an infinity, kept as the middle of a ball.
#[derive(Clone, Debug)]
struct End(Ball);

impl End {
    fn new(fill: impl FnOnce(*mut ffi::arf_struct)) -> End {
        End(Ball::from(|ball| fill(&mut ball.real.mid)))
    }

    fn float(value: f64) -> End {
        End::new(|end| unsafe { ffi::arf_set_d(end, value) })
    }

    fn raw(&self) -> &ffi::arf_struct {
        &self.0.0.real.mid
    }

    fn order(&self, other: &End) -> Ordering {
        unsafe { ffi::arf_cmp(self.raw(), other.raw()) }.cmp(&0)
    }

    fn sign(&self) -> Ordering {
        self.order(&End(Ball::zero()))
    }

    fn least(self, other: End) -> End {
        std::cmp::min_by(self, other, End::order)
    }

    fn most(self, other: End) -> End {
        std::cmp::max_by(self, other, End::order)
    }

    fn times(&self, other: &End, rounding: ffi::arf_rnd_t) -> End {
        // An infinite end is never reached, so zero times it is zero.
        if self.0.is_zero() || other.0.is_zero() {
            return End(Ball::zero());
        }
        End::new(|end| {
            _ = unsafe { ffi::arf_mul_rnd_any(end, self.raw(), other.raw(), BITS, rounding) }
        })
    }
}

/// Every operation encloses its result at each point of its operands.
#[derive(Clone, Debug)]
pub struct Interval {
    low: End,
    high: End,
}

impl Interval {
    pub fn between(low: f64, high: f64) -> Interval {
        Interval {
            low: End::float(low),
            high: End::float(high),
        }
    }

    pub fn everything() -> Interval {
        Interval::between(f64::NEG_INFINITY, f64::INFINITY)
    }

    /// The real part of a ball.
    pub fn of(ball: &Ball) -> Interval {
        if !ball.is_finite() {
            return Interval::everything();
        }
        Interval {
            low: End::new(|end| unsafe { ffi::arb_get_lbound_arf(end, &ball.0.real, BITS) }),
            high: End::new(|end| unsafe { ffi::arb_get_ubound_arf(end, &ball.0.real, BITS) }),
        }
    }

    /// The lower end, as a ball that is not finite if the end is not.
    pub fn low(&self) -> &Ball {
        &self.low.0
    }

    pub fn high(&self) -> &Ball {
        &self.high.0
    }

    pub fn to_ball(&self) -> Ball {
        if self.low().is_finite() && self.high().is_finite() {
            self.low().union(self.high(), BITS)
        } else {
            Ball::unknown()
        }
    }

    /// How its two ends stand to zero.
    pub fn signs(&self) -> [Ordering; 2] {
        [self.low.sign(), self.high.sign()]
    }

    pub fn hull(&self, other: &Interval) -> Interval {
        Interval {
            low: self.low.clone().least(other.low.clone()),
            high: self.high.clone().most(other.high.clone()),
        }
    }

    pub fn max(&self, other: &Interval) -> Interval {
        Interval {
            low: self.low.clone().most(other.low.clone()),
            high: self.high.clone().most(other.high.clone()),
        }
    }

    pub fn neg(&self) -> Interval {
        Interval {
            low: End(self.high().neg()),
            high: End(self.low().neg()),
        }
    }

    pub fn abs(&self) -> Interval {
        self.max(&self.neg()).max(&Interval::between(0.0, 0.0))
    }

    pub fn add(&self, other: &Interval) -> Interval {
        let sum = |a: &End, b: &End, rounding| {
            End::new(|end| _ = unsafe { ffi::arf_add(end, a.raw(), b.raw(), BITS, rounding) })
        };
        Interval {
            low: sum(&self.low, &other.low, DOWN),
            high: sum(&self.high, &other.high, UP),
        }
    }

    pub fn mul(&self, other: &Interval) -> Interval {
        let corners = |rounding, pick: fn(End, End) -> End| {
            let [first, second] = [&self.low, &self.high].map(|own| {
                pick(
                    own.times(&other.low, rounding),
                    own.times(&other.high, rounding),
                )
            });
            pick(first, second)
        };
        Interval {
            low: corners(DOWN, End::least),
            high: corners(UP, End::most),
        }
    }

    pub fn reciprocal(&self) -> Interval {
        match self.signs() {
            [Ordering::Less, Ordering::Greater] => Interval::everything(),
            [Ordering::Less, _] => self.neg().reciprocal().neg(),
            _ => {
                let negated = |end: &Ball, bits| end.pow_integer(-1, bits).neg();
                self.rising(negated, [f64::NEG_INFINITY, 0.0]).neg()
            }
        }
    }

    /// The image under a function that never falls here, and whose values lie within these limits.
    pub fn rising(&self, function: impl Fn(&Ball, Bits) -> Ball, limits: [f64; 2]) -> Interval {
        let image = |end: &Ball| {
            if end.is_finite() {
                Interval::of(&function(end, BITS))
            } else {
                Interval::everything()
            }
        };
        Interval {
            low: image(self.low()).low.most(End::float(limits[0])),
            high: image(self.high()).high.least(End::float(limits[1])),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const INFINITY: f64 = f64::INFINITY;

    fn ends(interval: &Interval) -> [f64; 2] {
        [interval.low().to_f64(), interval.high().to_f64()]
    }

    #[test]
    fn a_wide_interval_keeps_clear_of_zero() {
        let growth = Interval::between(0.0, 1e9).rising(Ball::exp, [0.0, INFINITY]);
        let sigmoid = growth.add(&Interval::between(1.0, 1.0)).reciprocal();
        assert_eq!(ends(&sigmoid)[1], 0.5);
        assert_eq!(sigmoid.signs(), [Ordering::Greater; 2]);
    }

    #[test]
    fn ends_may_be_infinite() {
        let far = Interval::between(4.0, INFINITY);
        assert_eq!(ends(&far.reciprocal()), [0.0, 0.25]);
        assert_eq!(ends(&far.neg().reciprocal()), [-0.25, 0.0]);
        let product = far.mul(&Interval::between(-1.0, 0.0));
        assert_eq!(ends(&product), [-INFINITY, 0.0]);
        assert!(!product.to_ball().is_finite());
    }

    #[test]
    fn an_interval_around_zero_has_no_bounded_reciprocal() {
        let around = Interval::between(-3.0, 2.0);
        assert_eq!(ends(&around.reciprocal()), [-INFINITY, INFINITY]);
        assert_eq!(ends(&around.abs()), [0.0, 3.0]);
    }
}
