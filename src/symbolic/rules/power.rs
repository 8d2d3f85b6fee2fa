//! The laws of powers.
//!
//! Among real numbers an odd root of a negative number is real, and an even one has no value.
//! Among complex numbers a power is the principal one.

use num_rational::BigRational;
use num_traits::ToPrimitive;

use crate::core::{Builtin, Expr, Head};
use crate::rational::Rational;
use crate::symbolic::ring::Factors;
use crate::symbolic::{Monomial, Normaliser, Polynomial, Power, Sign, imaginary_unit, int, pi};

/// Trial division stops here; what remains serves as if it were prime.
const LARGEST_PRIME: i64 = 1000;
/// The words in a higher power of a sum of ordered factors are too many to list.
const HIGHEST_ORDERED_POWER: u64 = 16;

/// A base, sorted by whether an exponent may be multiplied into each of its powers.
struct Radicand {
    is_negative: bool,
    free: Vec<Power>,
    tied: Vec<Power>,
}

impl Normaliser<'_> {
    pub(in crate::symbolic) fn power(
        &mut self,
        base: &Expr,
        exponent: &Polynomial,
    ) -> Option<Polynomial> {
        if exponent.has_ordered() {
            return None;
        }
        if *base.head() == Head::E {
            return self.exponential(exponent);
        }
        let count = exponent.as_integer();
        if let Some(count @ ..0) = count
            && let Some(reciprocal) = self.reciprocal_of_product(base, count)
        {
            return self.normal(&reciprocal);
        }
        let base = self.normal(base)?;
        match count {
            _ if base.has_ordered() => self.ordered_power(&base, count?),
            Some(count @ 0..) if base.terms().len() != 1 => self.repeated(&base, count as usize),
            _ if base.is_zero() => (self.factored_sign(exponent) == Sign::Positive).then_some(base),
            _ => self.power_of_factors(&base, exponent),
        }
    }

    /// `(x y)⁻ⁿ = x⁻ⁿ y⁻ⁿ` and `(xᵐ)⁻ⁿ = x⁻ᵐⁿ` for scalars, which spares factorising the product again.
    fn reciprocal_of_product(&self, base: &Expr, count: i64) -> Option<Expr> {
        let reciprocal = match base.parts() {
            (Head::Mul, factors) => Expr::product(factors.iter().map(|factor| factor.powi(count))),
            (Head::Pow, [inner, own]) => inner.powi(own.as_integer()?.checked_mul(count)?),
            _ => return None,
        };
        (!self.involves_ordered(base)).then_some(reciprocal)
    }

    fn ordered_power(&mut self, base: &Polynomial, count: i64) -> Option<Polynomial> {
        let unit = match count {
            _ if count.unsigned_abs() > HIGHEST_ORDERED_POWER => return None,
            ..0 => self.extension.inverse(self, base)?,
            0 => return None,
            1.. => base.clone(),
        };
        self.repeated(&unit, count.unsigned_abs() as usize)
    }

    /// `(x y)ᵇ = xᵇ yᵇ` for a whole `b`, or for `x ≥ 0`.
    fn power_of_factors(&mut self, base: &Polynomial, exponent: &Polynomial) -> Option<Polynomial> {
        let is_whole = exponent.is_whole();
        let Factors {
            coefficient,
            powers,
        } = if is_whole {
            self.factorised(base)?
        } else {
            self.real_factors(base)?
        };
        if coefficient.is_zero() {
            return None;
        }
        let mut radicand = Radicand {
            is_negative: coefficient.is_negative(),
            free: Vec::new(),
            tied: Vec::new(),
        };
        if is_whole {
            radicand.free = powers;
        } else {
            for power in powers {
                self.sort_into(&mut radicand, power)?;
            }
        }
        let mut result = self.power_of_tied(&radicand, exponent)?;
        match exponent.as_integer() {
            Some(count) => result = result.scaled(&coefficient.abs().power(count)?),
            None => radicand.free.extend(prime_powers(&coefficient.abs())),
        }
        let free = self.raised(radicand.free, exponent)?;
        self.multiply(&result, &free)
    }

    /// `(xᵃ)ᵇ = xᵃᵇ` for `x ≥ 0` and a real `a`.
    fn sort_into(&mut self, radicand: &mut Radicand, power: Power) -> Option<()> {
        let Power { base, exponent } = &power;
        let count = exponent.as_integer();
        let is_even = count.is_some_and(|count| count % 2 == 0);
        let is_real_root = is_even_root(exponent) && self.power_sign(&power) > Sign::Unknown;
        if is_real_root || (self.base_sign(base) > Sign::Unknown && self.is_real(exponent)) {
            radicand.free.push(power);
        } else if count.is_some() && self.base_sign(&-base) > Sign::Unknown {
            // `xⁿ = ±(-x)ⁿ`.
            if !is_even {
                radicand.is_negative = !radicand.is_negative;
            }
            radicand
                .free
                .push(Power::new(self.opposite(base)?, exponent.clone()));
        } else if is_even && self.is_real(base) {
            // `x²ⁿ = |x|²ⁿ`.
            radicand
                .free
                .push(Power::new(base.then(Builtin::Abs), exponent.clone()));
        } else {
            radicand.tied.push(power);
        }
        Some(())
    }

    /// The power of the sign and of the factors whose signs are not known.
    fn power_of_tied(&mut self, radicand: &Radicand, exponent: &Polynomial) -> Option<Polynomial> {
        let sign = Rational::from(if radicand.is_negative { -1 } else { 1 });
        let is_complex = self.premises.is_complex;
        let whole = match radicand.tied.as_slice() {
            [] if !radicand.is_negative => return Some(Polynomial::one()),
            [] if is_complex || exponent.is_whole() => Power::first(int(-1)),
            // `(-1)^{p/q} = (-1)^p` among real numbers, for an odd `q`.
            [] => {
                let (top, bottom) = exponent.as_number()?.parts()?;
                return (bottom % 2 == 1).then_some(Polynomial::constant(sign.power(top)?));
            }
            // `(xⁿ)ᵇ = xⁿᵇ` among real numbers, for an odd `n`.
            [
                Power {
                    base,
                    exponent: own,
                },
            ] if !is_complex && own.as_integer().is_some_and(|count| count % 2 != 0) => {
                let signed = self.normal(base)?.scaled(&sign);
                Power::new(self.frozen(&signed), own.clone())
            }
            tied if is_complex && let Some(half_turns) = half_turns(tied, radicand.is_negative) => {
                Power::new(int(-1), Expr::number(half_turns))
            }
            tied => Power::first(Monomial::of(tied.to_vec()).to_expr(&sign)),
        };
        self.raised(vec![whole], exponent)
    }

    /// The product of the powers with their exponents multiplied by another.
    fn raised(&mut self, powers: Vec<Power>, exponent: &Polynomial) -> Option<Polynomial> {
        let mut plain = Vec::new();
        let mut in_exponential = Vec::new();
        for Power {
            base,
            exponent: own,
        } in powers
        {
            let own = self.normal(&own)?;
            let product = self.multiply(&own, exponent)?;
            let has_logarithm = product
                .powers()
                .any(|power| *power.base.head() == Head::Call(Builtin::Ln));
            if *base.head() == Head::E {
                in_exponential.push(product);
            } else if base.as_integer() == Some(-1)
                && product
                    .powers()
                    .any(|power| *power == Power::imaginary_unit())
            {
                // `(-1)ᵃ = e^{iπa}`, in which `i` may cancel.
                let half_turn = self.normal(&(imaginary_unit() * pi()))?;
                in_exponential.push(self.multiply(&product, &half_turn)?);
            } else if has_logarithm && base.as_number().is_some_and(Rational::is_positive) {
                // `pᵃ = e^{a ln p}`, in which `ln p` may cancel.
                in_exponential
                    .push(self.multiply(&product, &Polynomial::kernel(base.then(Builtin::Ln)))?);
            } else {
                plain.push(Power::new(base, self.frozen(&product)));
            }
        }
        let plain = self.product_of(plain)?;
        if in_exponential.is_empty() {
            return Some(plain);
        }
        let exponential = self.exponential(&Polynomial::sum(in_exponential))?;
        self.multiply(&plain, &exponential)
    }

    /// The factors, unless they might be complex where the whole is not: then the whole stays one factor.
    pub(super) fn real_factors(&mut self, polynomial: &Polynomial) -> Option<Factors> {
        let is_lone_complex_term = polynomial.terms().len() == 1 && self.premises.is_complex;
        if is_lone_complex_term || polynomial.is_zero() {
            return self.factorised(polynomial);
        }
        if polynomial.powers().all(|power| self.is_real_power(power)) {
            let factors = self.factorised(polynomial)?;
            if factors.powers.iter().all(|power| self.is_real_power(power)) {
                return Some(factors);
            }
        }
        if polynomial.has_ordered() {
            return None;
        }
        let polynomial = self.canonical(polynomial)?;
        let coefficient = polynomial.terms().first()?.1.abs();
        let whole = self.frozen(&polynomial.scaled(&coefficient.reciprocal()?));
        Some(Factors {
            coefficient,
            powers: vec![Power::first(whole)],
        })
    }

    pub(super) fn opposite(&mut self, base: &Expr) -> Option<Expr> {
        let opposite = self.normal(base)?.negated();
        Some(self.frozen(&opposite))
    }
}

pub fn is_even_root(exponent: &Expr) -> bool {
    let parts = exponent.as_number().and_then(Rational::parts);
    parts.is_some_and(|(_, denominator)| denominator % 2 == 0)
}

/// The principal argument over `π`, if the signed product is a root of unity.
pub(super) fn half_turns(powers: &[Power], is_negative: bool) -> Option<Rational> {
    let turned = match powers {
        [] => Rational::ZERO,
        [power] if power.is_of_minus_one() => power.exponent.as_number()?.clone(),
        _ => return None,
    };
    let turned = if is_negative {
        &turned + &Rational::ONE
    } else {
        turned
    };
    // Into (-1, 1].
    let turns = (&(&Rational::ONE - &turned) * &Rational::new(1, 2)).floor();
    Some(&turned + &(&turns + &turns))
}

/// The prime factors of a positive fraction.
pub(super) fn prime_powers(number: &Rational) -> Vec<Power> {
    let mut powers = Vec::new();
    let big = number.big();
    for (part, direction) in [(big.numer(), 1), (big.denom(), -1)] {
        let Some(mut rest) = part.to_i64() else {
            let whole = Expr::number(BigRational::from(part.clone()).into());
            powers.push(Power::new(whole, int(direction)));
            continue;
        };
        let mut prime = 2;
        while rest > 1 {
            if prime > LARGEST_PRIME || prime * prime > rest {
                prime = rest;
            }
            let mut count = 0;
            while rest % prime == 0 {
                rest /= prime;
                count += 1;
            }
            if count > 0 {
                powers.push(Power::new(int(prime), int(direction * count)));
            }
            prime = prime.saturating_add(1);
        }
    }
    powers
}
