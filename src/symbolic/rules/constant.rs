//! Normal forms without symbols: their signs by enclosure, and exact tests for zero.

use std::cmp::Ordering;

use crate::core::{Builtin, Cost, Expr, Head};
use crate::flint::{Ball, Bits, Radical};
use crate::rational::Rational;
use crate::symbolic::{Normaliser, Polynomial, Power, imaginary_unit, int};

/// The second precision is for differences that cancel to a few hundred digits.
const PRECISIONS: [Bits; 2] = [64, 1024];
/// A function of an argument of more bits may take long.
const LARGEST_ARGUMENT: Bits = 24;
const LARGEST_ARGUMENT_OF_SPECIAL: Bits = 8;
/// An operation on algebraic numbers factorises a polynomial.
const EXACT_WORK_PER_PART: usize = 150;

impl Normaliser<'_> {
    /// The sign of a real constant, if an enclosure shows it.
    pub(in crate::symbolic) fn sign_by_enclosure(&mut self, constant: &Expr) -> Option<Ordering> {
        let ball = self.enclosure_without_zero(constant)?;
        if !ball.is_real() && !self.is_real(constant) {
            return None;
        }
        ball.real().sign()
    }

    pub(in crate::symbolic) fn enclosure_without_zero(&mut self, constant: &Expr) -> Option<Ball> {
        for bits in PRECISIONS {
            self.spend(constant.size() as usize)?;
            let ball = enclosure(constant, bits)?;
            if !ball.contains_zero() {
                return Some(ball);
            }
        }
        None
    }

    pub(in crate::symbolic) fn is_zero_constant(&mut self, constant: &Polynomial) -> bool {
        let expr = constant.to_expr();
        let may_be_zero = enclosure(&expr, PRECISIONS[0]).is_some_and(|ball| ball.contains_zero());
        may_be_zero
            && (self.is_zero_radical(constant) == Some(true)
                || self.is_zero_angle(constant) == Some(true))
    }

    /// Whether the algebraic numbers that multiply each product of the other constants add up to zero.
    fn is_zero_radical(&mut self, constant: &Polynomial) -> Option<bool> {
        let is_algebraic =
            |power: &Power| is_radical(&power.base) && power.exponent.as_number().is_some();
        for coefficient in constant.coefficients_made_of(is_algebraic) {
            let monic = coefficient.scaled(&coefficient.terms().first()?.1.reciprocal()?);
            if !self.exact_value(&monic)?.is_zero() {
                return Some(false);
            }
        }
        Some(true)
    }

    fn exact_value(&mut self, constant: &Polynomial) -> Option<Radical> {
        let mut sum = Radical::rational(&Rational::ZERO);
        for (monomial, coefficient) in constant.terms() {
            let mut product = Radical::rational(coefficient);
            for power in &monomial.powers {
                self.spend(EXACT_WORK_PER_PART)?;
                let exponent = power.exponent.as_number()?;
                let value = if power.is_of_minus_one() {
                    Radical::root_of_unity(exponent)?
                } else if is_radical(&power.base) {
                    // The enclosure has shown that every root is a principal one.
                    let base = self.normal(&power.base)?;
                    self.exact_value(&base)?.power(exponent)?
                } else {
                    return None;
                };
                product = product.times(&value)?;
            }
            sum = sum.plus(&product)?;
        }
        Some(sum)
    }

    /// An angle is zero if a multiple of it is less than a turn and has the exponential 1.
    fn is_zero_angle(&mut self, angle: &Polynomial) -> Option<bool> {
        let is_inverse_function =
            |part: &Expr| matches!(part.head(), Head::Call(Builtin::Atan | Builtin::Asin));
        if !angle.any_part(is_inverse_function) {
            return Some(false);
        }
        let mut multiple = angle.clone();
        while let Some((_, fraction)) = multiple.terms().iter().find(|(monomial, coefficient)| {
            !coefficient.is_integer() && monomial.as_kernel().is_some_and(is_inverse_function)
        }) {
            multiple = multiple.scaled(&fraction.denominator());
        }
        let multiple = self.frozen(&multiple);
        let is_small = enclosure(&multiple, PRECISIONS[0])?.size() < 0;
        let excess = self.normal(&((imaginary_unit() * multiple).exp() - int(1)))?;
        Some(is_small && !excess.to_expr().any(is_inverse_function) && self.vanishes(&excess))
    }
}

/// Whether a base is built from fractions and `i` by sums, products and numeric powers, or is a root of unity.
fn is_radical(base: &Expr) -> bool {
    match base.parts() {
        (Head::Number(_) | Head::I, _) => true,
        (Head::Add | Head::Mul, args) => args.iter().all(is_radical),
        (Head::Pow, [inner, exponent]) if *inner.head() == Head::E => {
            matches!(exponent.factors(), [number, unit, pi]
                if number.as_number().is_some() && *unit.head() == Head::I && *pi.head() == Head::Pi)
        }
        (Head::Pow, [inner, exponent]) => exponent.as_number().is_some() && is_radical(inner),
        _ => false,
    }
}

/// A ball that holds the value. It takes roots of positive numbers only, on which real and complex claims agree.
fn enclosure(constant: &Expr, bits: Bits) -> Option<Ball> {
    let args: Vec<Ball> = constant
        .args()
        .iter()
        .map(|arg| enclosure(arg, bits))
        .collect::<Option<_>>()?;
    let is_within = |largest: Bits| args.iter().all(|arg| arg.size() <= largest);
    let ball = match (constant.head(), args.as_slice()) {
        (Head::Number(number), _) => Ball::rational(number, bits),
        (Head::Pi, _) => Ball::pi(bits),
        (Head::E, _) => Ball::integer(1).exp(bits),
        (Head::I, _) => Ball::imaginary_unit(),
        (Head::Add, terms) => terms
            .iter()
            .fold(Ball::zero(), |sum, term| sum.add(term, bits)),
        (Head::Mul, factors) => factors.iter().fold(Ball::integer(1), |product, factor| {
            product.mul(factor, bits)
        }),
        (Head::Pow, [base, exponent]) if exponent.size() <= LARGEST_ARGUMENT => {
            match constant.args()[1].as_integer() {
                Some(count) => base.pow_integer(count, bits),
                None if base.real().sign() == Some(Ordering::Greater) => base.pow(exponent, bits),
                None => return None,
            }
        }
        (Head::Call(builtin), _) => {
            let native = builtin.native()?;
            let is_affordable = match native.cost {
                Cost::Flat => true,
                Cost::Elementary => is_within(LARGEST_ARGUMENT),
                Cost::Special => is_within(LARGEST_ARGUMENT_OF_SPECIAL),
            };
            if !is_affordable {
                return None;
            }
            (native.evaluate)(&args.iter().collect::<Vec<_>>(), bits)
        }
        _ => return None,
    };
    ball.is_finite().then_some(ball)
}
