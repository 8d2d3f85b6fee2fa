//! The values of the functions of whole numbers.

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::Signed;

use super::no_value;
use crate::flint::{Ball, Bits};
use crate::rational::Rational;

/// The remainder of a power. A negative power needs a base that is prime to the modulus.
pub fn power_modulo(base: &Rational, exponent: &Rational, modulus: &Rational) -> Option<Rational> {
    let [base, exponent, modulus] = [base, exponent, modulus].map(whole);
    Some(fraction(power(&base?, &exponent?, &modulus?)?))
}

fn power(base: &BigInt, exponent: &BigInt, modulus: &BigInt) -> Option<BigInt> {
    if !modulus.is_positive() {
        return None;
    }
    let base = if exponent.is_negative() {
        base.modinv(modulus)?
    } else {
        base.clone()
    };
    Some(base.modpow(&exponent.abs(), modulus))
}

fn whole(number: &Rational) -> Option<BigInt> {
    number.is_integer().then(|| number.big().to_integer())
}

fn fraction(number: BigInt) -> Rational {
    BigRational::from(number).into()
}

/// Applies a function of exact whole numbers.
fn exactly<const N: usize>(
    args: &[&Ball],
    bits: Bits,
    function: impl FnOnce([BigInt; N]) -> Option<BigInt>,
) -> Ball {
    let numbers: Option<Vec<BigInt>> = args.iter().map(|arg| whole(&arg.to_rational()?)).collect();
    let value = numbers.and_then(|numbers| function(numbers.try_into().ok()?));
    value.map_or_else(no_value, |value| Ball::rational(&fraction(value), bits))
}

pub(super) fn greatest_common_divisor(args: &[&Ball], bits: Bits) -> Ball {
    exactly(args, bits, |[a, b]| Some(a.gcd(&b)))
}

pub(super) fn power_remainder(args: &[&Ball], bits: Bits) -> Ball {
    exactly(args, bits, |[base, exponent, modulus]| {
        power(&base, &exponent, &modulus)
    })
}

/// What cancels needs no inverse, so `n (n + 1) / 2` has a remainder by 4.
pub(super) fn quotient_remainder(args: &[&Ball], bits: Bits) -> Ball {
    exactly(args, bits, |[top, bottom, modulus]| {
        let quotient = fraction(top).over(&fraction(bottom))?;
        let quotient = quotient.big();
        let inverse = power(quotient.denom(), &(-1).into(), &modulus)?;
        Some((quotient.numer() * inverse).mod_floor(&modulus))
    })
}

pub(super) fn primality(args: &[&Ball], _: Bits) -> Ball {
    let number = args[0].to_integer();
    number.map_or_else(no_value, |number| {
        Ball::integer(crate::flint::is_prime(number).into())
    })
}

pub(super) fn kronecker_delta(args: &[&Ball], bits: Bits) -> Ball {
    let difference = args[0].sub(args[1], bits);
    if difference.contains_zero() && !difference.is_zero() {
        no_value()
    } else {
        Ball::integer(difference.is_zero().into())
    }
}

/// Up to here a product is quicker than three gamma functions, and has no poles.
const LONGEST_PRODUCT: i64 = 40;

pub(super) fn binomial(args: &[&Ball], bits: Bits) -> Ball {
    let (top, bottom, one) = (args[0], args[1], Ball::integer(1));
    match bottom.to_integer() {
        Some(..0) => Ball::zero(),
        Some(count @ 0..=LONGEST_PRODUCT) => (0..count).fold(one, |product, index| {
            product
                .mul(&top.sub(&Ball::integer(index), bits), bits)
                .div(&Ball::integer(index + 1), bits)
        }),
        // Reflection keeps clear of the poles of the gamma function.
        _ if bottom.is_integer()
            && [top.sign(), bottom.neg().sign()] == [Some(std::cmp::Ordering::Less); 2] =>
        {
            let reflected = bottom.sub(top, bits).sub(&one, bits);
            binomial(&[&reflected, bottom], bits).mul(&one.neg().pow(bottom, bits), bits)
        }
        _ => {
            let divisors = [bottom.clone(), top.sub(bottom, bits)]
                .map(|part| part.add(&one, bits).reciprocal_gamma(bits));
            top.add(&one, bits)
                .gamma(bits)
                .mul(&divisors[0], bits)
                .mul(&divisors[1], bits)
        }
    }
}
