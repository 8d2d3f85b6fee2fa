//! Multiplication, and the rules that act on the powers within one term.

use super::{Monomial, Polynomial, Power, constant_term, is_compound};
use crate::core::{Builtin, Expr, Head};
use crate::rational::Rational;
use crate::symbolic::{Normaliser, int};

/// With fewer products of terms, the way to FLINT and back costs more than it saves.
const LEAST_PRODUCTS_IN_RING: usize = 48;
/// Enough for 1000!. Longer numbers would make the cost of a product of terms unbounded.
const MOST_COEFFICIENT_BITS: u64 = 10_000;

/// A term on its way to the normal form.
struct Draft {
    coefficient: Rational,
    powers: Vec<Power>,
    /// Factors that must be multiplied out.
    sums: Vec<Polynomial>,
}

impl Normaliser<'_> {
    pub fn multiply(&mut self, left: &Polynomial, right: &Polynomial) -> Option<Polynomial> {
        match (left.as_number(), right.as_number()) {
            (Some(number), _) if number.is_one() => return Some(right.clone()),
            (Some(number), _) => return Some(right.scaled(&number)),
            (_, Some(number)) => return Some(left.scaled(&number)),
            _ => {}
        }
        let products = left.terms().len() * right.terms().len();
        let has_like_terms = left.terms().len().min(right.terms().len()) > 1;
        if has_like_terms
            && products >= LEAST_PRODUCTS_IN_RING
            && let Some(product) = self.product_in_ring(&[(left, 1), (right, 1)])
        {
            return Some(product);
        }
        self.spend(products)?;
        let mut terms = Vec::with_capacity(products);
        for (first, first_coefficient) in left.terms() {
            for (second, second_coefficient) in right.terms() {
                let monomial = Monomial {
                    powers: [first.powers.as_slice(), &second.powers].concat(),
                    ordered: [first.ordered.as_slice(), &second.ordered].concat(),
                };
                self.settle(monomial, first_coefficient * second_coefficient, &mut terms)?;
            }
        }
        Some(Polynomial::new(terms))
    }

    /// The product of so many copies.
    pub(in crate::symbolic) fn repeated(
        &mut self,
        base: &Polynomial,
        count: usize,
    ) -> Option<Polynomial> {
        let products = base.terms().len().saturating_pow(count.try_into().ok()?);
        if count > 1
            && products >= LEAST_PRODUCTS_IN_RING
            && let Some(power) = self.product_in_ring(&[(base, count)])
        {
            return Some(power);
        }
        (0..count).try_fold(Polynomial::one(), |power, _| {
            self.spend(1)?;
            self.multiply(&power, base)
        })
    }

    /// The normal form of a term whose bases and ordered factors are normal, but may combine.
    pub fn settled(&mut self, monomial: Monomial, coefficient: Rational) -> Option<Polynomial> {
        let mut terms = Vec::new();
        self.settle(monomial, coefficient, &mut terms)?;
        Some(Polynomial::new(terms))
    }

    pub fn product_of(&mut self, powers: Vec<Power>) -> Option<Polynomial> {
        self.settled(Monomial::of(powers), Rational::ONE)
    }

    /// Applies a linear map to the monomial of each term.
    pub fn termwise(
        &mut self,
        polynomial: &Polynomial,
        mut map: impl FnMut(&mut Self, &Monomial) -> Option<Polynomial>,
    ) -> Option<Polynomial> {
        let mut images = Vec::new();
        for (monomial, coefficient) in polynomial.terms() {
            images.push(map(self, monomial)?.scaled(coefficient));
        }
        Some(Polynomial::sum(images))
    }

    pub(super) fn exponent_sum(&mut self, a: &Expr, b: &Expr) -> Option<Expr> {
        if let (Some(a), Some(b)) = (a.as_number(), b.as_number()) {
            return Some(Expr::number(a + b));
        }
        let sum = self.normal(a)?.plus(&self.normal(b)?);
        Some(self.frozen(&sum))
    }

    /// `xᵃ xᵇ = xᵃ⁺ᵇ`.
    pub(in crate::symbolic) fn merged(&mut self, mut powers: Vec<Power>) -> Option<Vec<Power>> {
        powers.sort_by(|a, b| a.base.cmp(&b.base));
        let mut merged: Vec<Power> = Vec::with_capacity(powers.len());
        for power in powers {
            match merged.last_mut() {
                Some(last) if last.base == power.base => {
                    last.exponent = self.exponent_sum(&last.exponent, &power.exponent)?;
                }
                _ => merged.push(power),
            }
        }
        merged.retain(|power| !power.exponent.is_zero());
        Some(merged)
    }

    /// Pushes the terms of [`Normaliser::settled`].
    pub(super) fn settle(
        &mut self,
        monomial: Monomial,
        coefficient: Rational,
        terms: &mut Vec<(Monomial, Rational)>,
    ) -> Option<()> {
        let Monomial {
            powers,
            mut ordered,
        } = monomial;
        let mut draft = Draft {
            coefficient,
            powers: self.merged(powers)?,
            sums: Vec::new(),
        };
        if ordered.len() > 1 {
            let product = self.extension.product(self, &ordered)?;
            let is_unchanged = matches!(product.terms(), [(only, _)] if only.ordered == ordered);
            if !is_unchanged {
                ordered.clear();
                draft.sums.push(product);
            }
        }
        for position in 0..draft.powers.len() {
            self.reduce_exponent(&mut draft, position)?;
        }
        if draft.coefficient.bits() > MOST_COEFFICIENT_BITS {
            return None;
        }
        draft.powers.retain(|power| !power.exponent.is_zero());
        let monomial = Monomial {
            powers: draft.powers,
            ordered,
        };
        if draft.sums.is_empty() {
            terms.push((monomial, draft.coefficient));
            return Some(());
        }
        let mut product = Polynomial::term(monomial, draft.coefficient);
        for sum in &draft.sums {
            product = self.multiply(&product, sum)?;
        }
        terms.extend_from_slice(product.terms());
        Some(())
    }

    /// Takes out of a power the whole part of its exponent that has a simpler form.
    fn reduce_exponent(&mut self, draft: &mut Draft, position: usize) -> Option<()> {
        let Power { base, exponent } = &mut draft.powers[position];
        let taken = match base.parts() {
            // A whole power of a number joins the coefficient.
            (Head::Number(number), _) => {
                let whole = constant_term(exponent).floor().to_integer()?;
                draft.coefficient = &draft.coefficient * &number.power(whole)?;
                if number.is_negative() && exponent.as_number().is_none() {
                    *exponent = self.modulo_two(exponent)?;
                }
                whole
            }
            // `|z|² = z z̄`.
            (Head::Call(Builtin::Abs), [inner]) if let Some(number) = exponent.as_number() => {
                let pairs = number.floor().to_integer()?.div_euclid(2);
                if pairs != 0
                    && let Some(conjugate) = self.conjugate(inner)
                {
                    draft.sums.push(self.normal(&inner.powi(pairs))?);
                    draft.sums.push(self.normal(&conjugate.powi(pairs))?);
                    2 * pairs
                } else {
                    0
                }
            }
            // `δ² = δ`.
            (Head::Call(Builtin::Delta), _) if let Some(count @ 2..) = exponent.as_integer() => {
                count - 1
            }
            // A whole power of a sum is multiplied out.
            _ if is_compound(base)
                && let Some(count @ 1..) = exponent.as_integer() =>
            {
                draft.sums.push(self.normal(&base.powi(count))?);
                count
            }
            _ => 0,
        };
        if taken != 0 {
            *exponent = self.exponent_sum(exponent, &int(-taken))?;
        }
        Some(())
    }

    /// `(-1)^{2n} = 1` for a whole `n`.
    fn modulo_two(&mut self, exponent: &Expr) -> Option<Expr> {
        let mut terms = self.normal(exponent)?.terms().to_vec();
        for (monomial, coefficient) in &mut terms {
            if !monomial.is_one() && monomial.is_whole() {
                let pairs = (&*coefficient * &Rational::new(1, 2)).floor();
                *coefficient = &*coefficient - &(&pairs + &pairs);
            }
        }
        Some(self.frozen(&Polynomial::new(terms)))
    }
}
