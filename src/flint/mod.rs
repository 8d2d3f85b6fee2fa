//! Safe, owning wrappers around FLINT and Arb: the only `unsafe` code.
//!
//! FLINT aborts the process on a zero divisor or an absurd size, so each wrapper checks before it calls.
#![allow(unsafe_code)]

mod algebraic;
mod ball;
mod elimination;
mod higher;
mod integer;
mod integrate;
mod interval;
mod matrix;
mod polynomial;
mod radical;
mod special;

pub use ball::{Ball, Bits};
pub use elimination::ideal_basis;
pub use integer::{is_prime, lowest_terms};
pub use integrate::{Demand, enclose_integral};
pub use interval::Interval;
pub use matrix::{exponential, least_squares};
pub use polynomial::{IntegerPolynomial, Ring, RingElement};
pub use radical::Radical;
pub use special::{bernoulli, legendre_node};

struct Caches;

impl Drop for Caches {
    fn drop(&mut self) {
        // SAFETY: frees only this thread's caches, which FLINT rebuilds on demand.
        unsafe { flint3_sys::flint_cleanup() }
    }
}

/// Arranges for FLINT's caches on this thread to be freed when the thread ends.
pub fn clean_up_with_thread() {
    thread_local!(static CACHES: Caches = const { Caches });
    CACHES.with(|_| ());
}
