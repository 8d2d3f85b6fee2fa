//! Common denominators, lowest terms and factorisation.

use std::collections::BTreeMap;

use super::{Monomial, Polynomial, Power, constant_term, is_compound};
use crate::core::{Expr, Head};
use crate::rational::Rational;
use crate::symbolic::{Normaliser, Sign, int};

/// A number times powers, in which sums are not multiplied out.
#[derive(Clone)]
pub struct Factors {
    pub coefficient: Rational,
    pub powers: Vec<Power>,
}

/// A numerator without whole powers of sums, times those powers.
pub(super) struct Fraction {
    pub numerator: Polynomial,
    outside: Vec<(Expr, i64)>,
}

impl Normaliser<'_> {
    /// Equal exponents may be written over different denominators; this makes them look the same.
    pub(in crate::symbolic) fn with_canonical_exponents(
        &mut self,
        polynomial: &Polynomial,
    ) -> Option<Polynomial> {
        let is_power_of_sum =
            |part: &Expr| matches!(part.parts(), (Head::Pow, [base, _]) if is_compound(base));
        if !polynomial
            .powers()
            .any(|power| power.exponent.any(is_power_of_sum))
        {
            return Some(polynomial.clone());
        }
        self.termwise(polynomial, |normaliser, monomial| {
            let mut monomial = monomial.clone();
            for power in &mut monomial.powers {
                power.exponent = normaliser.expanded(&power.exponent)?;
            }
            normaliser.settled(monomial, Rational::ONE)
        })
    }

    /// The one way to write a rational function: in lowest terms, and multiplied out over its denominator.
    pub(in crate::symbolic) fn canonical(&mut self, polynomial: &Polynomial) -> Option<Polynomial> {
        let is_plain =
            polynomial.terms().len() < 2 || !polynomial.powers().any(is_whole_power_of_sum);
        if is_plain || polynomial.has_ordered() {
            return Some(polynomial.clone());
        }
        let Fraction {
            mut numerator,
            outside,
        } = self.together(polynomial)?;
        let mut powers = Vec::new();
        for (base, mut count) in outside {
            let divisor = self.normal(&base)?;
            while count < 0
                && let Some(quotient) = self.divided_in_ring(&numerator, &divisor)
            {
                numerator = quotient;
                count += 1;
            }
            powers.push(Power::new(base, int(count)));
        }
        let outside = self.product_of(powers)?;
        self.multiply(&numerator, &outside)
    }

    /// The polynomial with each sum to one power in all terms.
    pub(in crate::symbolic) fn over_common_denominator(
        &mut self,
        polynomial: &Polynomial,
    ) -> Option<Polynomial> {
        let Fraction { numerator, outside } = self.together(polynomial)?;
        let outside = self.product_of(
            outside
                .into_iter()
                .map(|(base, count)| Power::new(base, int(count)))
                .collect(),
        )?;
        self.multiply(&numerator, &outside)
    }

    pub(in crate::symbolic) fn factorised(&mut self, polynomial: &Polynomial) -> Option<Factors> {
        if polynomial.has_ordered() {
            return None;
        }
        if let [(monomial, coefficient)] = polynomial.terms() {
            return Some(Factors {
                coefficient: coefficient.clone(),
                powers: monomial.powers.clone(),
            });
        }
        let Fraction { numerator, outside } = self.together(polynomial)?;
        if numerator.is_zero() {
            return Some(Factors {
                coefficient: Rational::ZERO,
                powers: Vec::new(),
            });
        }
        let (
            Factors {
                mut coefficient,
                mut powers,
            },
            sums,
        ) = self.factors_in_ring(&numerator)?;
        powers.extend(
            outside
                .into_iter()
                .map(|(base, count)| Power::new(base, int(count))),
        );
        for (sum, multiplicity) in sums {
            let scale = self.scale_of(&sum)?;
            coefficient = &coefficient * &scale.power(multiplicity)?;
            let monic = sum.scaled(&scale.reciprocal()?);
            if monic != Polynomial::one() {
                powers.push(Power::new(self.frozen(&monic), int(multiplicity)));
            }
        }
        let powers = self.merged(powers)?;
        Some(Factors {
            coefficient,
            powers,
        })
    }

    /// The number to divide by, so that all multiples of a sum give one base, a positive one if possible.
    fn scale_of(&mut self, sum: &Polynomial) -> Option<Rational> {
        let (_, first) = sum.terms().first()?;
        let is_opposite_positive = self.sign(&sum.scaled(&-first)) > Sign::Unknown;
        Some(if is_opposite_positive {
            -first
        } else {
            first.clone()
        })
    }

    /// Takes out the largest sum first, since smaller ones may be inside it.
    pub(super) fn together(&mut self, polynomial: &Polynomial) -> Option<Fraction> {
        let mut numerator = polynomial.clone();
        let mut outside = Vec::new();
        loop {
            let sums = numerator
                .powers()
                .filter(|power| is_whole_power_of_sum(power));
            let Some(base) = sums
                .map(|power| &power.base)
                .max_by_key(|base| base.size())
                .cloned()
            else {
                return Some(Fraction { numerator, outside });
            };
            self.spend(1)?;
            let groups = self.by_whole_powers(&numerator, &base)?;
            let least = *groups.keys().next()?;
            let mut parts = Vec::new();
            for (count, terms) in groups {
                let power = self.power(
                    &base,
                    &Polynomial::constant(count.checked_sub(least)?.into()),
                )?;
                parts.push(self.multiply(&Polynomial::new(terms), &power)?);
            }
            numerator = Polynomial::sum(parts);
            outside.push((base, least));
        }
    }

    /// The terms by the whole part of their exponent of a base, without that part.
    fn by_whole_powers(
        &mut self,
        polynomial: &Polynomial,
        base: &Expr,
    ) -> Option<BTreeMap<i64, Vec<(Monomial, Rational)>>> {
        let mut groups: BTreeMap<i64, Vec<_>> = BTreeMap::new();
        for (mut monomial, coefficient) in polynomial.terms().iter().cloned() {
            let mut whole = 0;
            if let Some(power) = monomial.powers.iter_mut().find(|power| power.base == *base) {
                whole = constant_term(&power.exponent).floor().to_integer()?;
                power.exponent = self.exponent_sum(&power.exponent, &int(-whole))?;
            }
            monomial.powers.retain(|power| !power.exponent.is_zero());
            groups
                .entry(whole)
                .or_default()
                .push((monomial, coefficient));
        }
        Some(groups)
    }
}

fn is_whole_power_of_sum(power: &Power) -> bool {
    is_compound(&power.base) && !constant_term(&power.exponent).floor().is_zero()
}
