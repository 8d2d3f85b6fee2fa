//! Rigorous integration along a segment, by Arb's `acb_calc_integrate`: bisection and Gauss–Legendre
//! rules, whose error is bounded from the integrand's size around each piece.

use std::any::Any;
use std::ffi::{c_int, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use flint3_sys as ffi;

use super::ball::{Ball, Bits};

/// The most pieces that may be waiting to be integrated.
const MOST_PIECES: i64 = 2000;

/// What the integrator asks of the integrand over a ball.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Demand {
    /// An enclosure of its values.
    Values,
    /// The same, but a ball that is not finite unless it is analytic throughout.
    Analytic,
}

/// An error ends the integration.
type Integrand<'a, E> = dyn FnMut(&Ball, Demand) -> Result<Ball, E> + 'a;

struct Call<'a, 'b, E> {
    integrand: &'a mut Integrand<'b, E>,
    /// The first error or panic. Neither can pass through C.
    failure: Option<Result<E, Box<dyn Any + Send>>>,
}

/// Encloses the integral. Each piece is wanted to `goal` bits of the whole, or to within two to the
/// power `negligible`. Where the integrand is unbounded or too wild, the ball is wide or not finite.
pub fn enclose_integral<E>(
    integrand: &mut Integrand<E>,
    [from, to]: [&Ball; 2],
    goal: Bits,
    negligible: Bits,
    bits: Bits,
) -> Result<Ball, E> {
    let mut call = Call {
        integrand,
        failure: None,
    };
    let mut options = ffi::acb_calc_integrate_opt_struct {
        depth_limit: MOST_PIECES,
        // The largest error goes first, so that a peak is found before its foot is refined.
        use_heap: 1,
        ..Default::default()
    };
    let tolerance = Ball::zero().widened(&Ball::integer(1).shifted(negligible));
    // SAFETY: all balls are initialised, and `call` outlives the only function that reads it. FLINT
    // calls back on this thread, since it is never given more.
    let integral = Ball::from(|result| unsafe {
        ffi::acb_calc_integrate(
            result,
            Some(evaluate::<E>),
            (&raw mut call).cast(),
            &from.0,
            &to.0,
            goal,
            &tolerance.0.real.rad,
            &raw mut options,
            bits,
        );
    });
    match call.failure {
        None => Ok(integral),
        Some(Ok(error)) => Err(error),
        Some(Err(panic)) => resume_unwind(panic),
    }
}

/// After a failure the integrand is zero, which finishes every piece at once.
unsafe extern "C" fn evaluate<E>(
    result: *mut ffi::acb_struct,
    point: *const ffi::acb_struct,
    call: *mut c_void,
    order: i64,
    _bits: i64,
) -> c_int {
    // SAFETY: this is the `Call` of `enclose_integral`, which does not touch it meanwhile.
    let call = unsafe { &mut *call.cast::<Call<E>>() };
    let mut value = Ball::zero();
    if call.failure.is_none() {
        // SAFETY: Arb passes an initialised ball.
        let point = Ball::from(|copy| unsafe { ffi::acb_set(copy, point) });
        let demand = if order == 0 {
            Demand::Values
        } else {
            Demand::Analytic
        };
        match catch_unwind(AssertUnwindSafe(|| (call.integrand)(&point, demand))) {
            Ok(Ok(own)) => value = own,
            Ok(Err(error)) => call.failure = Some(Ok(error)),
            Err(panic) => call.failure = Some(Err(panic)),
        }
    }
    // SAFETY: as above.
    unsafe { ffi::acb_set(result, &value.0) };
    0
}

#[cfg(test)]
mod tests {
    use super::*;

    fn over_unit_interval(integrand: &mut Integrand<u8>) -> Result<Ball, u8> {
        let ends = [&Ball::zero(), &Ball::integer(1)];
        enclose_integral(integrand, ends, 90, -200, 128)
    }

    #[test]
    fn the_result_encloses_the_integral() {
        let integral = over_unit_interval(&mut |x, _| Ok(x.exp(128))).unwrap();
        let exact = Ball::integer(1).exp(256).sub(&Ball::integer(1), 256);
        assert!(integral.sub(&exact, 256).contains_zero());
        assert!(integral.accuracy() > 80);
    }

    #[test]
    fn a_pole_leaves_no_finite_value() {
        let integral = over_unit_interval(&mut |x, _| Ok(x.pow_integer(-1, 128))).unwrap();
        assert!(!integral.is_finite());
    }

    #[test]
    fn an_error_or_a_panic_comes_back_through_arb() {
        assert_eq!(over_unit_interval(&mut |_, _| Err(7)).err(), Some(7));
        let panicking = catch_unwind(|| over_unit_interval(&mut |_, _| panic!("on purpose")));
        assert!(panicking.is_err());
    }
}
