//! The quick prover of signs, on which the side conditions of all rules rest.

use std::cmp::Ordering;

use super::Sign;
use super::facts::Inequality;
use crate::core::{Builtin, Expr, Head};
use crate::rational::Rational;
use crate::symbolic::ring::is_compound;
use crate::symbolic::rules::is_even_root;
use crate::symbolic::{Monomial, Normaliser, Polynomial, Power, int};

/// How many inequalities one argument may chain, as in `0 < a < b < c`.
const MOST_CHAINED: u8 = 3;
/// So few inequalities seldom settle more terms than this.
const MOST_DOUBTFUL_TERMS: usize = 4;
/// Completing a square multiplies the coefficients together.
const LONGEST_QUADRATIC: usize = 10;

impl Normaliser<'_> {
    /// The sign, as far as the terms, the factors and the premises show it.
    pub fn sign_of(&mut self, expr: &Expr) -> Sign {
        self.normal(expr)
            .map_or(Sign::Unknown, |polynomial| self.strongest_sign(&polynomial))
    }

    pub fn is_nonzero(&mut self, expr: &Expr) -> bool {
        let Some(polynomial) = self.normal(expr) else {
            return false;
        };
        if let Some(number) = polynomial.as_number() {
            return !number.is_zero();
        }
        if self.has_strict_sign(&polynomial) {
            return true;
        }
        self.factorise_divisors();
        self.factorised(&polynomial).is_some_and(|factors| {
            !factors.coefficient.is_zero()
                && factors
                    .powers
                    .iter()
                    .all(|power| self.is_nonzero_base(&power.base))
        })
    }

    pub(in crate::symbolic) fn is_positive(&mut self, expr: &Expr) -> bool {
        self.sign_of(expr) == Sign::Positive
    }

    pub(in crate::symbolic) fn is_not_negative(&mut self, expr: &Expr) -> bool {
        self.normal(expr)
            .is_some_and(|polynomial| self.factored_sign(&polynomial) > Sign::Unknown)
    }

    /// Also draws on what is known not to be zero.
    pub(super) fn strongest_sign(&mut self, polynomial: &Polynomial) -> Sign {
        let sign = self.factored_sign(polynomial);
        if sign != Sign::NotNegative || polynomial.is_zero() {
            return sign;
        }
        self.factorise_divisors();
        sign.max(self.factored_sign(polynomial))
    }

    /// Also tries the factors.
    pub(in crate::symbolic) fn factored_sign(&mut self, polynomial: &Polynomial) -> Sign {
        let plain = self.sign(polynomial);
        if plain == Sign::Positive || polynomial.terms().len() < 2 {
            return plain;
        }
        let factored = match self.factorised(polynomial) {
            None => Sign::Unknown,
            Some(factors) if factors.coefficient.is_zero() => Sign::NotNegative,
            Some(factors) => self.term_sign(&Monomial::of(factors.powers), &factors.coefficient),
        };
        plain.max(factored)
    }

    pub(in crate::symbolic) fn sign(&mut self, polynomial: &Polynomial) -> Sign {
        let sign = self.sign_within(polynomial, MOST_CHAINED);
        if sign > Sign::Unknown || polynomial.terms().len() > LONGEST_QUADRATIC {
            return sign;
        }
        // Multiplying out hides the sign of `c + (x - y)²`.
        self.without_a_square(polynomial)
            .map_or(sign, |rest| self.sign(&rest))
    }

    /// `4ac - b²`, whose sign `a t² + b t + c` has at least, for `a > 0` and real `t` and `b`.
    pub(super) fn without_a_square(&mut self, polynomial: &Polynomial) -> Option<Polynomial> {
        let mut least_in = |kernel: &Expr| {
            let mut coefficients = polynomial.by_powers_of(kernel)?;
            let (degree, a) = coefficients.pop_last()?;
            let half = &degree * &Rational::new(1, 2);
            let b = coefficients.remove(&half)?;
            let c = coefficients.remove(&Rational::ZERO)?;
            let applies = coefficients.is_empty()
                && self.is_real_power(&Power::new(kernel.clone(), Expr::number(half)))
                && b.powers().all(|power| self.is_real_power(power))
                && self.sign_within(&a, MOST_CHAINED) == Sign::Positive;
            if !applies {
                return None;
            }
            let product = self.multiply(&a.scaled(&4.into()), &c)?;
            Some(product.minus(&self.multiply(&b, &b)?))
        };
        let is_halved_elsewhere = |power: &&Power| {
            let half = power
                .exponent
                .as_number()
                .map(|degree| degree * &Rational::new(1, 2));
            half.is_some_and(|half| {
                polynomial.powers().any(|other| {
                    other.base == power.base && other.exponent.as_number() == Some(&half)
                })
            })
        };
        if polynomial.has_ordered() {
            return None;
        }
        polynomial
            .powers()
            .filter(is_halved_elsewhere)
            .find_map(|power| least_in(&power.base))
    }

    fn has_strict_sign(&mut self, polynomial: &Polynomial) -> bool {
        self.sign(polynomial) == Sign::Positive
            || self.sign(&polynomial.negated()) == Sign::Positive
    }

    fn is_nonzero_base(&mut self, base: &Expr) -> bool {
        if self.facts.nonzero.contains(base) {
            return true;
        }
        if let (Head::Call(Builtin::Abs), [inner]) = base.parts() {
            return self.is_nonzero(inner);
        }
        if base.is_constant() {
            return self.enclosure_without_zero(base).is_some();
        }
        let parts = if self.is_real(base) {
            vec![base.clone()]
        } else {
            vec![base.then(Builtin::Re), base.then(Builtin::Im)]
        };
        parts.iter().any(|part| {
            self.normal(part)
                .is_some_and(|part| self.has_strict_sign(&part))
        })
    }

    /// A sum of terms that are not negative is not negative, nor is such a sum plus a multiple of a known excess.
    fn sign_within(&mut self, polynomial: &Polynomial, chained: u8) -> Sign {
        let mut doubtful = Vec::new();
        let mut best = Sign::NotNegative;
        let mut has_unknown_term = false;
        for (monomial, coefficient) in polynomial.terms() {
            let sign = self.term_sign(monomial, coefficient);
            if sign != Sign::Positive {
                doubtful.push(monomial);
            }
            has_unknown_term |= sign == Sign::Unknown;
            best = best.max(sign);
        }
        if has_unknown_term {
            best = self.sign_of_constant_sum(polynomial);
        }
        if chained == 0 || doubtful.len() > MOST_DOUBTFUL_TERMS {
            return best;
        }
        for position in 0..self.facts.inequalities.len() {
            let inequality = self.facts.inequalities[position].clone();
            for multiple in useful_multiples(&inequality, polynomial, &doubtful) {
                if best == Sign::Positive || self.spend(1).is_none() {
                    return best;
                }
                let rest = polynomial.plus(&inequality.excess.scaled(&-&multiple));
                let sign = self.sign_within(&rest, chained - 1);
                if sign > Sign::Unknown {
                    best = best.max(sign).max(inequality.sign);
                }
            }
        }
        best
    }

    fn sign_of_constant_sum(&mut self, polynomial: &Polynomial) -> Sign {
        let is_constant_sum =
            polynomial.terms().len() > 1 && !polynomial.any_part(|part| !part.is_constant());
        positive_if(
            is_constant_sum
                && self.sign_by_enclosure(&polynomial.to_expr()) == Some(Ordering::Greater),
        )
    }

    pub(super) fn term_sign(&mut self, monomial: &Monomial, coefficient: &Rational) -> Sign {
        if !monomial.ordered.is_empty() {
            return Sign::Unknown;
        }
        let mut sign = Sign::Positive;
        let mut is_negative = coefficient.is_negative();
        for power in &monomial.powers {
            let mut own = self.power_sign(power);
            if own == Sign::Unknown
                && power
                    .exponent
                    .as_integer()
                    .is_some_and(|count| count % 2 != 0)
            {
                own = self.base_sign(&-&power.base);
                is_negative = !is_negative;
            }
            sign = sign.min(own);
            if sign == Sign::Unknown {
                break;
            }
        }
        if is_negative { Sign::Unknown } else { sign }
    }

    pub(in crate::symbolic) fn power_sign(&mut self, power: &Power) -> Sign {
        let Power { base, exponent } = power;
        if power.is_of_minus_one() || !self.is_real(exponent) {
            return Sign::Unknown;
        }
        let sign = self.base_sign(base);
        if sign == Sign::Positive {
            return sign;
        }
        let is_even = self
            .normal(exponent)
            .is_some_and(|exponent| exponent.scaled(&Rational::new(1, 2)).is_whole());
        let is_real_root = is_even_root(exponent) && !self.premises.is_complex;
        if sign == Sign::Unknown && !((is_even || is_real_root) && self.is_real(base)) {
            Sign::Unknown
        } else if self.facts.nonzero.contains(base) || self.base_sign(&-base) == Sign::Positive {
            Sign::Positive
        } else {
            Sign::NotNegative
        }
    }

    pub(in crate::symbolic) fn base_sign(&mut self, base: &Expr) -> Sign {
        if let Some(number) = base.as_number() {
            return positive_if(number.is_positive());
        }
        if let Some(known) = self.facts.signs.get(base) {
            return *known;
        }
        // While it is being worked out, nothing is known of it.
        self.facts.signs.insert(base.clone(), Sign::Unknown);
        let mut sign = self.kernel_sign(base);
        if sign != Sign::Positive {
            let polynomial = if is_compound(base) {
                self.normal(base)
            } else {
                Some(Polynomial::kernel(base.clone()))
            };
            sign = polynomial.map_or(sign, |polynomial| sign.max(self.sign(&polynomial)));
        }
        if sign == Sign::NotNegative && self.facts.nonzero.contains(base) {
            sign = Sign::Positive;
        }
        self.facts.signs.insert(base.clone(), sign);
        sign
    }

    /// The sign that a kernel has by its nature.
    fn kernel_sign(&mut self, kernel: &Expr) -> Sign {
        match kernel.parts() {
            (Head::Pi | Head::E, _) => Sign::Positive,
            _ if self.extension.owns(kernel) => self.extension.sign(self, kernel),
            (Head::Call(Builtin::Abs), [inner]) => {
                let is_nonzero =
                    self.facts.nonzero.contains(inner) || self.facts.nonzero.contains(&-inner);
                positive_if(is_nonzero).max(Sign::NotNegative)
            }
            (Head::Call(Builtin::Delta), _) => Sign::NotNegative,
            (Head::Call(Builtin::Gamma), [inner]) => positive_if(self.is_positive(inner)),
            (Head::Call(Builtin::BesselI), [order, x]) if order.is_zero() => {
                positive_if(self.is_real(x))
            }
            (Head::Call(Builtin::BesselI | Builtin::BesselK), [order, x]) => {
                positive_if(self.is_not_negative(order) && self.is_positive(x))
            }
            (Head::Call(Builtin::Atan | Builtin::Erf), [inner]) => self.sign_of(inner),
            (Head::Call(Builtin::Floor), [inner]) => self.sign_of(inner).min(Sign::NotNegative),
            (Head::Call(Builtin::Ln), [inner]) => self.sign_of(&(inner - int(1))),
            // `-ln x` for `x ≤ 1`.
            (Head::Mul, [factor, logarithm])
                if factor.as_integer() == Some(-1)
                    && *logarithm.head() == Head::Call(Builtin::Ln) =>
            {
                let inner = &logarithm.args()[0];
                if self.is_not_negative(inner) {
                    self.sign_of(&(int(1) - inner))
                } else {
                    Sign::Unknown
                }
            }
            // An empty sum is zero.
            (Head::Sum(_), [term, first, last]) => {
                let has_terms = self.is_not_negative(&(last - first));
                self.sign_of(term)
                    .min(positive_if(has_terms).max(Sign::NotNegative))
            }
            (Head::Product(_), [factor, ..]) if !kernel.is_infinite_process() => {
                self.sign_of(factor)
            }
            (Head::Integral(_), [integrand, lower, upper]) => {
                self.sign_of(&(upper - lower)).min(self.sign_of(integrand))
            }
            _ => Sign::Unknown,
        }
    }
}

fn positive_if(condition: bool) -> Sign {
    if condition {
        Sign::Positive
    } else {
        Sign::Unknown
    }
}

/// The positive multiples of an excess whose subtraction takes a doubtful term out of the polynomial.
fn useful_multiples(
    inequality: &Inequality,
    polynomial: &Polynomial,
    doubtful: &[&Monomial],
) -> Vec<Rational> {
    let terms = inequality.excess.terms();
    let mut multiples = Vec::new();
    for (monomial, coefficient) in terms {
        // Nearly every inequality has a number, so sharing that alone is no sign of use.
        let is_useful = doubtful.contains(&monomial)
            && (!monomial.is_one()
                || terms
                    .iter()
                    .all(|(own, _)| polynomial.coefficient_of(own).is_some()));
        if is_useful
            && let Some(multiple) = polynomial
                .coefficient_of(monomial)
                .and_then(|own| own.over(coefficient))
            && multiple.is_positive()
            && !multiples.contains(&multiple)
        {
            multiples.push(multiple);
        }
    }
    let is_out_of_scope = |variable| !polynomial.any_part(|part| part.depends_on(variable));
    if !multiples.is_empty() && inequality.scope.as_ref().is_some_and(is_out_of_scope) {
        multiples.clear();
    }
    multiples
}
