//! Common denominators, the test for zero, and factorisation.

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;

use super::polynomial::{Monomial, Polynomial, constant_term, is_compound};
use super::{Normaliser, Sign};
use crate::core::{Expr, Head};
use crate::flint::{IntegerPolynomial, factor};
use crate::rational::Rational;

/// A number times powers, in which sums stay unexpanded.
#[derive(Clone)]
pub struct Product {
    pub coefficient: Rational,
    pub powers: Vec<(Expr, Expr)>,
}

/// The base and the exponent that each variable of an integer polynomial stands for.
type Variables = Vec<(Expr, Polynomial)>;

impl Product {
    pub fn to_expr(&self) -> Expr {
        Monomial {
            powers: self.powers.clone(),
            matrices: Vec::new(),
        }
        .to_expr(&self.coefficient)
    }
}

fn whole_part(exponent: &Expr) -> Option<i64> {
    constant_term(exponent).floor().to_integer()
}

fn has_whole_powers_of_sums(polynomial: &Polynomial) -> bool {
    polynomial
        .powers()
        .any(|(base, exponent)| is_compound(base) && whole_part(exponent) != Some(0))
}

impl Normaliser<'_> {
    pub(super) fn vanishes(&mut self, polynomial: &Polynomial) -> bool {
        let cleared = self
            .with_canonical_exponents(polynomial)
            .and_then(|polynomial| self.together(&polynomial));
        cleared.is_some_and(|(numerator, _)| numerator.is_zero())
    }

    /// Equal exponents may be written with different denominators; this makes them look the same.
    pub(super) fn with_canonical_exponents(
        &mut self,
        polynomial: &Polynomial,
    ) -> Option<Polynomial> {
        let has_denominator = |exponent: &Expr| {
            exponent.any(|part| matches!(part.parts(), (Head::Pow, [base, _]) if is_compound(base)))
        };
        if !polynomial
            .powers()
            .any(|(_, exponent)| has_denominator(exponent))
        {
            return Some(polynomial.clone());
        }
        let mut terms = Vec::new();
        for (mut monomial, coefficient) in polynomial.terms().iter().cloned() {
            for (_, exponent) in monomial
                .powers
                .iter_mut()
                .filter(|(_, exponent)| has_denominator(exponent))
            {
                let written = self.normal(exponent)?;
                let canonical = self.canonical(&written)?;
                *exponent = self.frozen(&canonical);
            }
            self.settle(monomial, coefficient, &mut terms)?;
        }
        Some(Polynomial::new(terms))
    }

    /// The one way to write a rational function: a numerator in lowest terms, multiplied out over its denominator.
    pub(super) fn canonical(&mut self, polynomial: &Polynomial) -> Option<Polynomial> {
        if polynomial.terms().len() < 2
            || !has_whole_powers_of_sums(polynomial)
            || polynomial.has_matrices()
        {
            return Some(polynomial.clone());
        }
        let Product {
            coefficient,
            powers,
        } = self.factorised(polynomial)?;
        self.product_of(powers, coefficient)
    }

    /// A numerator without whole powers of sums, and the powers that were taken out of it.
    fn together(&mut self, polynomial: &Polynomial) -> Option<(Polynomial, Vec<(Expr, Expr)>)> {
        let (mut numerator, mut outside) = (polynomial.clone(), Vec::new());
        for _ in 0..40 {
            let wanted = numerator
                .powers()
                .filter(|(base, exponent)| is_compound(base) && whole_part(exponent) != Some(0));
            let Some(base) = wanted
                .map(|(base, _)| base)
                .max_by_key(|base| base.size())
                .cloned()
            else {
                return Some((numerator, outside));
            };
            let wholes = numerator
                .terms()
                .iter()
                .map(|(monomial, _)| monomial.exponent_of(&base).map_or(Some(0), whole_part));
            let wholes: Vec<i64> = wholes.collect::<Option<_>>()?;
            let least = *wholes.iter().min()?;
            let mut groups: std::collections::BTreeMap<i64, Vec<_>> = Default::default();
            for ((monomial, coefficient), whole) in numerator.terms().iter().zip(wholes) {
                let mut monomial = monomial.clone();
                for (_, exponent) in monomial.powers.iter_mut().filter(|(own, _)| *own == base) {
                    *exponent = self.exponent_sum(exponent, &Expr::integer(-whole))?;
                }
                monomial.powers.retain(|(_, exponent)| !exponent.is_zero());
                groups
                    .entry(whole.checked_sub(least)?)
                    .or_default()
                    .push((monomial, coefficient.clone()));
            }
            let mut parts = Vec::new();
            for (count, terms) in groups {
                let power = self.power_of(&base, &Polynomial::constant(count.into()))?;
                parts.push(self.multiply(&Polynomial::new(terms), &power)?);
            }
            numerator = Polynomial::sum(parts);
            outside.extend((least != 0).then(|| (base, Expr::integer(least))));
        }
        None
    }

    pub(super) fn factorised(&mut self, polynomial: &Polynomial) -> Option<Product> {
        if let [(monomial, coefficient)] = polynomial.terms() {
            return monomial.matrices.is_empty().then(|| Product {
                coefficient: coefficient.clone(),
                powers: monomial.powers.clone(),
            });
        }
        let (numerator, mut powers) = self
            .together(polynomial)
            .filter(|_| !polynomial.has_matrices())?;
        if numerator.is_zero() {
            return Some(Product {
                coefficient: Rational::ZERO,
                powers: Vec::new(),
            });
        }
        let (variables, whole, mut coefficient) =
            self.as_integer_polynomial(&numerator, &mut powers)?;
        let is_linear_in = |variable: usize| {
            whole
                .iter()
                .map(|(_, exponents)| exponents[variable])
                .sum::<u64>()
                == 1
        };
        let is_irreducible = whole.len() == 1 || (0..variables.len()).any(is_linear_in);
        self.spend(if is_irreducible { 1 } else { 20 * whole.len() })?;
        let (constant, factors) = (!is_irreducible)
            .then(|| factor(&whole))
            .flatten()
            .unwrap_or_else(|| (1.into(), vec![(whole, 1)]));
        coefficient = &coefficient * &BigRational::from(constant).into();
        for (factor, multiplicity) in factors {
            let mut terms = Vec::new();
            for (number, exponents) in factor {
                let used = variables
                    .iter()
                    .zip(exponents)
                    .filter(|(_, count)| *count > 0);
                let powers = used
                    .map(|((base, unit), count)| {
                        (
                            base.clone(),
                            self.frozen(&unit.scaled(&(count as i64).into())),
                        )
                    })
                    .collect();
                self.settle(
                    Monomial {
                        powers,
                        matrices: Vec::new(),
                    },
                    BigRational::from(number).into(),
                    &mut terms,
                )?;
            }
            let factor = Polynomial::new(terms);
            let mut leading = factor.terms().first()?.1.clone();
            if self.sign(&factor.scaled(&-&leading)) > Sign::Unknown {
                leading = -&leading;
            }
            coefficient = &coefficient * &leading.power(multiplicity)?;
            let monic = factor.scaled(&leading.reciprocal()?);
            if monic != Polynomial::one() {
                powers.push((self.frozen(&monic), Expr::integer(multiplicity)));
            }
        }
        Some(Product {
            coefficient,
            powers: self.merged(powers)?,
        })
    }

    /// Takes each power with one term of an exponent for a variable. Common powers go to `outside`.
    fn as_integer_polynomial(
        &mut self,
        polynomial: &Polynomial,
        outside: &mut Vec<(Expr, Expr)>,
    ) -> Option<(Variables, IntegerPolynomial, Rational)> {
        let count = polynomial.terms().len();
        let mut columns: Vec<(Expr, Monomial, Vec<Rational>)> = Vec::new();
        for (row, (monomial, _)) in polynomial.terms().iter().enumerate() {
            for (base, exponent) in &monomial.powers {
                for (unit, multiple) in self.normal(exponent)?.terms() {
                    let known = columns
                        .iter()
                        .position(|(own, own_unit, _)| own == base && own_unit == unit);
                    let column = known.unwrap_or_else(|| {
                        columns.push((base.clone(), unit.clone(), vec![Rational::ZERO; count]));
                        columns.len() - 1
                    });
                    columns[column].2[row] = multiple.clone();
                }
            }
        }
        self.spend(count * columns.len() / 8)?;
        let denominator = polynomial
            .terms()
            .iter()
            .fold(BigInt::from(1), |common, (_, number)| {
                common.lcm(number.big().denom())
            });
        let scaled =
            |number: &Rational| number.big().numer() * (&denominator / number.big().denom());
        let mut whole: IntegerPolynomial = polynomial
            .terms()
            .iter()
            .map(|(_, number)| (scaled(number), Vec::new()))
            .collect();
        let mut variables = Vec::new();
        for (base, unit, multiples) in columns {
            let least = multiples.iter().min()?.clone();
            let steps: Vec<(i64, i64)> = multiples
                .iter()
                .map(|multiple| (multiple - &least).parts())
                .collect::<Option<_>>()?;
            let common = steps.iter().try_fold(1_i64, |common, (_, bottom)| {
                (*bottom < 1 << 12 && common < 1 << 12).then(|| common.lcm(bottom))
            })?;
            if !least.is_zero() {
                outside.push((
                    base.clone(),
                    self.frozen(&Polynomial::term(unit.clone(), least)),
                ));
            }
            for ((_, exponents), (top, bottom)) in whole.iter_mut().zip(steps) {
                exponents.push(u64::try_from(top.checked_mul(common / bottom)?).ok()?);
            }
            variables.push((base, Polynomial::term(unit, Rational::new(1, common))));
        }
        Some((
            variables,
            whole,
            BigRational::new(1.into(), denominator).into(),
        ))
    }
}
