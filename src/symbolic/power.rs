//! The laws of powers and logarithms, each under the conditions that make it true.

use num_traits::ToPrimitive;

use super::polynomial::{Monomial, Polynomial};
use super::rational_function::Product;
use super::{Normaliser, Sign};
use crate::core::{Builtin, Expr, Head};
use crate::rational::Rational;

/// Trial division stops here; what remains serves as if it were prime.
const LARGEST_PRIME: u64 = 1000;

impl Normaliser<'_> {
    pub(super) fn power_of(&mut self, base: &Expr, exponent: &Polynomial) -> Option<Polynomial> {
        if *base.head() == Head::E {
            return self.exponential(exponent);
        }
        let count = exponent.as_number().and_then(|number| number.to_integer());
        // A product is inverted factor by factor, which spares multiplying it out and factorising it again.
        if let (Some(..0), true) = (count, !self.premises.has_matrices()) {
            match base.parts() {
                (Head::Mul, factors) => {
                    return self.normal(&Expr::product(
                        factors.iter().map(|factor| factor.powi(count.unwrap_or(1))),
                    ));
                }
                (Head::Pow, [inner, power]) if power.as_integer().is_some() => {
                    return self.normal(&inner.pow(&(power * Expr::integer(count?))));
                }
                _ => {}
            }
        }
        let base = self.normal(base)?;
        match count {
            Some(count) if base.has_matrices() => self.matrix_power(&base, count),
            Some(count @ 0..) if base.terms().len() != 1 => (0..count)
                .try_fold(Polynomial::one(), |power, _| {
                    self.spend(1).and_then(|()| self.multiply(&power, &base))
                }),
            _ if base.is_zero() => (self.deep_sign(exponent) == Sign::Positive).then_some(base),
            _ => self.power(&base, exponent),
        }
    }

    fn power(&mut self, base: &Polynomial, exponent: &Polynomial) -> Option<Polynomial> {
        let is_whole = self.is_whole(exponent);
        let Product {
            coefficient,
            powers,
        } = self
            .real_factors(base, is_whole)
            .filter(|product| !product.coefficient.is_zero())?;
        let (mut raised, mut rest) = (Vec::new(), Vec::new());
        let mut is_negative = coefficient.is_negative();
        for (base, own) in powers {
            let is_even = own.as_integer().is_some_and(|count| count % 2 == 0);
            match () {
                // (x^a)^b = x^{ab} for a whole b, or for x ≥ 0 and a real a.
                () if is_whole
                    || self.base_sign(&base) > Sign::Unknown && self.is_real_expr(&own) =>
                {
                    raised.push((base, own))
                }
                () if own.as_integer().is_some() && self.base_sign(&-&base) > Sign::Unknown => {
                    is_negative ^= !is_even;
                    let opposite = self.normal(&-&base)?;
                    raised.push((self.frozen(&opposite), own));
                }
                // (x^2)^b = |x|^{2b} for a real x.
                () if is_even && self.is_real_expr(&base) => {
                    raised.push((base.then(Builtin::Abs), own))
                }
                // An even root shows that its radicand is not negative.
                () if !is_even && self.power_sign(&base, &own) > Sign::Unknown => {
                    raised.push((base, own))
                }
                () => rest.push((base, own)),
            }
        }
        let sign = Rational::from(if is_negative { -1 } else { 1 });
        match rest.as_slice() {
            [] if !is_negative => {}
            [] if is_whole || self.premises.is_complex => {
                raised.push((Expr::integer(-1), Expr::integer(1)))
            }
            [] => return None,
            [(base, own)] if !self.premises.is_complex && own.as_integer().is_some() => {
                let signed = self.normal(base)?.scaled(&sign);
                raised.push((self.frozen(&signed), own.clone()));
            }
            _ => raised.push((Monomial::of(rest).to_expr(&sign), Expr::integer(1))),
        }
        let mut result = match exponent.as_number().and_then(|number| number.to_integer()) {
            Some(count) => Polynomial::constant(coefficient.abs().power(count)?),
            None => {
                raised.extend(prime_powers(&coefficient.abs()));
                Polynomial::one()
            }
        };
        let mut plain = Vec::new();
        for (base, own) in raised {
            let own = self.normal(&own)?;
            let product = self.multiply(&own, exponent)?;
            let is_positive_number = base.as_number().is_some_and(Rational::is_positive);
            if *base.head() == Head::E
                || is_positive_number
                    && product
                        .powers()
                        .any(|(kernel, _)| *kernel.head() == Head::Call(Builtin::Ln))
            {
                let logarithm = if is_positive_number {
                    Polynomial::kernel(base.then(Builtin::Ln))
                } else {
                    Polynomial::one()
                };
                let power = self
                    .multiply(&product, &logarithm)
                    .and_then(|argument| self.exponential(&argument))?;
                result = self.multiply(&result, &power)?;
            } else {
                plain.push((base, self.frozen(&product)));
            }
        }
        let plain = self.product_of(plain, Rational::ONE)?;
        self.multiply(&result, &plain)
    }

    /// The factors, unless they might be complex where the whole is not: then the whole stays one factor.
    fn real_factors(&mut self, polynomial: &Polynomial, may_be_complex: bool) -> Option<Product> {
        if may_be_complex
            || polynomial.terms().len() == 1 && self.premises.is_complex
            || self.is_real_expr(&polynomial.to_expr())
        {
            return self.factorised(polynomial);
        }
        let polynomial = self
            .canonical(polynomial)
            .filter(|polynomial| !polynomial.has_matrices())?;
        let scale = polynomial.terms().first()?.1.abs();
        let base = self.frozen(&polynomial.scaled(&scale.reciprocal()?));
        Some(Product {
            coefficient: scale,
            powers: vec![(base, Expr::integer(1))],
        })
    }

    /// `e^{a \ln x} = x^a` and `e^{i \pi a} = (-1)^a`.
    pub(super) fn exponential(&mut self, exponent: &Polynomial) -> Option<Polynomial> {
        let (mut powers, mut rest) = (Vec::new(), Vec::new());
        let (unit, pi) = (
            (Expr::integer(-1), Expr::ratio(1, 2)),
            (Expr::leaf(Head::Pi), Expr::integer(1)),
        );
        for (monomial, coefficient) in exponent.terms().iter().filter(|_| !exponent.has_matrices())
        {
            let without = |gone: &[&(Expr, Expr)]| {
                Polynomial::term(
                    Monomial::of(
                        monomial
                            .powers
                            .iter()
                            .filter(|power| !gone.contains(power))
                            .cloned()
                            .collect(),
                    ),
                    coefficient.clone(),
                )
            };
            let logarithm = monomial
                .powers
                .iter()
                .find(|(base, power)| *base.head() == Head::Call(Builtin::Ln) && power.is_one());
            match logarithm {
                Some(power) => {
                    powers.push((power.0.args()[0].clone(), self.frozen(&without(&[power]))))
                }
                None if monomial.powers.contains(&unit) && monomial.powers.contains(&pi) => {
                    powers.push((unit.0.clone(), self.frozen(&without(&[&unit, &pi]))));
                }
                None => rest.push((monomial.clone(), coefficient.clone())),
            }
        }
        powers.push((Expr::leaf(Head::E), self.frozen(&Polynomial::new(rest))));
        self.product_of(powers, Rational::ONE)
            .filter(|_| !exponent.has_matrices())
    }

    /// Among real numbers `\ln u = \ln |u|` wherever it is defined, so every product splits.
    pub(super) fn logarithm(&mut self, argument: &Polynomial) -> Option<Polynomial> {
        let Product {
            coefficient,
            powers,
        } = self
            .real_factors(argument, false)
            .filter(|product| !product.coefficient.is_zero())?;
        let (mut terms, mut rest) = (Vec::new(), Vec::new());
        for (base, exponent) in powers.into_iter().chain(prime_powers(&coefficient.abs())) {
            let is_positive = self.base_sign(&base) > Sign::Unknown && self.is_real_expr(&exponent);
            let logarithm = match base.parts() {
                _ if !is_positive && self.premises.is_complex => {
                    rest.push((base, exponent));
                    continue;
                }
                (Head::E, _) => Polynomial::one(),
                (Head::Number(number), _) if number.is_negative() => return None,
                (Head::Product(index), [factor, ends @ ..])
                    if !base.is_infinite_process() && !self.premises.is_complex =>
                {
                    self.normal(&Expr::raw(
                        Head::Sum(index.clone()),
                        [&[factor.then(Builtin::Abs).then(Builtin::Ln)], ends].concat(),
                    ))?
                }
                _ if is_positive => Polynomial::kernel(base.then(Builtin::Ln)),
                _ if self.base_sign(&-&base) > Sign::Unknown => {
                    let opposite = self.normal(&-&base)?;
                    Polynomial::kernel(self.frozen(&opposite).then(Builtin::Ln))
                }
                _ => Polynomial::kernel(base.then(Builtin::Abs).then(Builtin::Ln)),
            };
            let exponent = self.normal(&exponent)?;
            terms.push(self.multiply(&exponent, &logarithm)?);
        }
        if self.premises.is_complex && (coefficient.is_negative() || !rest.is_empty()) {
            let sign = Rational::from(if coefficient.is_negative() { -1 } else { 1 });
            let inner = Monomial::of(rest).to_expr(&sign);
            terms.push(Polynomial::kernel(inner.then(Builtin::Ln)));
        } else if coefficient.is_negative() && argument.as_number().is_some() {
            return None;
        }
        Some(Polynomial::sum(terms))
    }

    /// The modulus of a product is the product of the moduli.
    pub(super) fn modulus(&mut self, argument: &Polynomial) -> Option<Polynomial> {
        if let Some(signed) = [argument.clone(), argument.negated()]
            .into_iter()
            .find(|signed| self.sign(signed) > Sign::Unknown)
        {
            return Some(signed);
        }
        let Product {
            coefficient,
            powers,
        } = self.real_factors(argument, false)?;
        let mut moduli = Vec::new();
        for (base, exponent) in powers {
            match () {
                () if self.power_sign(&base, &exponent) > Sign::Unknown => {
                    moduli.push((base, exponent))
                }
                () if !self.is_real_expr(&exponent) => return None,
                () if base.as_integer() == Some(-1) => {}
                () => moduli.push((base.then(Builtin::Abs), exponent)),
            }
        }
        self.product_of(moduli, coefficient.abs())
    }
}

/// The prime factors of a positive fraction.
fn prime_powers(number: &Rational) -> Vec<(Expr, Expr)> {
    let mut powers = Vec::new();
    let big = number.big();
    for (part, direction) in [(big.numer(), 1), (big.denom(), -1)] {
        let Some(mut rest) = part.to_u64().filter(|rest| *rest < 1 << 62) else {
            powers.push((
                Expr::number(num_rational::BigRational::from(part.clone()).into()),
                Expr::integer(direction),
            ));
            continue;
        };
        let mut prime = 2;
        while rest > 1 {
            prime = if prime > LARGEST_PRIME || prime * prime > rest {
                rest
            } else {
                prime
            };
            let mut count = 0;
            while rest % prime == 0 {
                (rest, count) = (rest / prime, count + 1);
            }
            powers.extend((count > 0).then(|| {
                (
                    Expr::integer(prime as i64),
                    Expr::integer(direction * count),
                )
            }));
            prime += 1;
        }
    }
    powers
}
