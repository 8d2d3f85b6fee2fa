//! Orthogonal polynomials and the higher transcendental functions of balls, on their principal branches.
//!
//! Each `unsafe` block here passes initialised balls to Arb. Arguments for which Arb would work without bound
//! give a ball that is not finite.

use std::ptr::null_mut;

use flint3_sys as ffi;

use super::ball::{Ball, Bits};
use super::integer::Integer;

/// The largest degree or other parameter, in bits.
const LARGEST_PARAMETER: Bits = 11;
/// The largest argument, in bits.
const LARGEST_ARGUMENT: Bits = 1 << 10;

/// Calls an Arb function of these parameters, an argument, perhaps a flag, and a precision.
macro_rules! functions {
    ($($method:ident($($parameter:ident),*) => $function:ident $([$flag:literal])?;)*) => {$(
        pub fn $method(&self, $($parameter: &Ball,)* bits: Bits) -> Ball {
            if self.size() > LARGEST_ARGUMENT $(|| $parameter.size() > LARGEST_PARAMETER)* {
                return Ball::unknown();
            }
            Ball::from(|result| unsafe { ffi::$function(result, $(&$parameter.0,)* &self.0, $($flag,)? bits) })
        }
    )*};
}

impl Ball {
    functions! {
        sinc() => acb_sinc;
        sine_integral() => acb_hypgeom_si;
        cosine_integral() => acb_hypgeom_ci;
        exponential_integral() => acb_hypgeom_ei;
        elliptic_k() => acb_elliptic_k;
        elliptic_e() => acb_elliptic_e;
        hermite(degree) => acb_hypgeom_hermite_h;
        chebyshev(degree) => acb_hypgeom_chebyshev_t;
        gegenbauer(degree, weight) => acb_hypgeom_gegenbauer_c;
        laguerre(degree, weight) => acb_hypgeom_laguerre_l;
        polylogarithm(order) => acb_polylog;
        hurwitz_zeta(order) => acb_hurwitz_zeta;
        confluent(a, b) => acb_hypgeom_m [0];
        hypergeometric(a, b, c) => acb_hypgeom_2f1 [0];
    }

    /// `Ai`, `Ai′`, `Bi` or `Bi′`, by its position in that list.
    pub fn airy(&self, position: usize, bits: Bits) -> Ball {
        if self.size() > LARGEST_ARGUMENT {
            return Ball::unknown();
        }
        Ball::from(|result| {
            // Arb leaves out the functions for which it is given no place.
            let mut places = [null_mut(); 4];
            places[position] = std::ptr::from_mut(result);
            let [ai, ai_slope, bi, bi_slope] = places;
            unsafe { ffi::acb_hypgeom_airy(ai, ai_slope, bi, bi_slope, &self.0, bits) }
        })
    }

    pub fn lambert(&self, branch: i64, bits: Bits) -> Ball {
        let branch = Integer::new(&branch.into());
        Ball::from(|result| unsafe { ffi::acb_lambertw(result, &self.0, &branch.0, 0, bits) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BITS: Bits = 128;

    #[test]
    fn the_airy_functions_have_their_wronskian() {
        let [ai, ai_slope, bi, bi_slope] =
            [0, 1, 2, 3].map(|position| Ball::float(0.75).airy(position, BITS));
        let wronskian = ai.mul(&bi_slope, BITS).sub(&ai_slope.mul(&bi, BITS), BITS);
        let error = wronskian
            .mul(&Ball::pi(BITS), BITS)
            .sub(&Ball::integer(1), BITS);
        assert!(error.contains_zero() && error.size() < -110);
    }

    #[test]
    fn a_vast_degree_is_refused() {
        assert!(
            !Ball::float(0.5)
                .hermite(&Ball::float(1e15), BITS)
                .is_finite()
        );
    }
}
