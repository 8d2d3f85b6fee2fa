//! Sums of products of powers, and their multiplication.

use std::rc::Rc;

use super::Normaliser;
use crate::core::{Builtin, Expr, Head};
use crate::rational::Rational;

/// Powers with distinct bases in a fixed order, then matrices in the order of their product.
///
/// The base -1 stands for the principal power, so that `i` is `(-1)^{1/2}`. An exponent is a normal form.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Monomial {
    pub powers: Vec<(Expr, Expr)>,
    pub matrices: Vec<Expr>,
}

pub type Term = (Monomial, Rational);

/// Terms with distinct monomials in a fixed order, none of them zero.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Polynomial(Rc<[Term]>);

impl Monomial {
    pub fn of(mut powers: Vec<(Expr, Expr)>) -> Monomial {
        powers.sort();
        Monomial {
            powers,
            matrices: Vec::new(),
        }
    }

    pub fn is_one(&self) -> bool {
        self.powers.is_empty() && self.matrices.is_empty()
    }

    pub fn exponent_of(&self, base: &Expr) -> Option<&Expr> {
        self.powers
            .iter()
            .find(|(own, _)| own == base)
            .map(|(_, exponent)| exponent)
    }

    pub fn to_expr(&self, coefficient: &Rational) -> Expr {
        let power = |(base, exponent): &(Expr, Expr)| match base.as_integer() {
            Some(-1) if *exponent == Expr::ratio(1, 2) => Expr::leaf(Head::I),
            Some(-1) => (Expr::leaf(Head::I) * Expr::leaf(Head::Pi) * exponent).exp(),
            _ => base.pow(exponent),
        };
        Expr::product(
            [Expr::number(coefficient.clone())]
                .into_iter()
                .chain(self.powers.iter().map(power))
                .chain(self.matrices.iter().cloned()),
        )
    }
}

/// Whether a base is itself a sum or a product, so that its whole powers can be multiplied out.
pub fn is_compound(base: &Expr) -> bool {
    matches!(base.head(), Head::Add | Head::Mul | Head::Pow)
}

/// The number among the terms of an exponent.
pub fn constant_term(exponent: &Expr) -> Rational {
    exponent
        .terms()
        .last()
        .and_then(Expr::as_number)
        .cloned()
        .unwrap_or(Rational::ZERO)
}

impl Polynomial {
    pub fn new(mut terms: Vec<Term>) -> Polynomial {
        terms.sort_by(|a, b| a.0.cmp(&b.0));
        terms.dedup_by(|later, earlier| {
            later.0 == earlier.0 && {
                earlier.1 = &earlier.1 + &later.1;
                true
            }
        });
        terms.retain(|(_, coefficient)| !coefficient.is_zero());
        Polynomial(terms.into())
    }

    pub fn term(monomial: Monomial, coefficient: Rational) -> Polynomial {
        if coefficient.is_zero() {
            Polynomial(Rc::new([]))
        } else {
            Polynomial(Rc::new([(monomial, coefficient)]))
        }
    }

    pub fn constant(number: Rational) -> Polynomial {
        Polynomial::term(Monomial::default(), number)
    }

    pub fn one() -> Polynomial {
        Polynomial::constant(Rational::ONE)
    }

    pub fn kernel(kernel: Expr) -> Polynomial {
        Polynomial::term(
            Monomial::of(vec![(kernel, Expr::integer(1))]),
            Rational::ONE,
        )
    }

    pub fn matrix(matrix: Expr) -> Polynomial {
        Polynomial::term(
            Monomial {
                powers: Vec::new(),
                matrices: vec![matrix],
            },
            Rational::ONE,
        )
    }

    pub fn imaginary_unit() -> Polynomial {
        Polynomial::term(
            Monomial::of(vec![(Expr::integer(-1), Expr::ratio(1, 2))]),
            Rational::ONE,
        )
    }

    pub fn sum(parts: impl IntoIterator<Item = Polynomial>) -> Polynomial {
        let mut terms = Vec::new();
        parts
            .into_iter()
            .for_each(|part| terms.extend_from_slice(&part.0));
        Polynomial::new(terms)
    }

    pub fn terms(&self) -> &[Term] {
        &self.0
    }

    pub fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    pub fn as_number(&self) -> Option<Rational> {
        match self.terms() {
            [] => Some(Rational::ZERO),
            [(monomial, coefficient)] if monomial.is_one() => Some(coefficient.clone()),
            _ => None,
        }
    }

    pub fn has_matrices(&self) -> bool {
        self.0
            .iter()
            .any(|(monomial, _)| !monomial.matrices.is_empty())
    }

    pub fn powers(&self) -> impl Iterator<Item = &(Expr, Expr)> {
        self.0.iter().flat_map(|(monomial, _)| &monomial.powers)
    }

    pub fn scaled(&self, factor: &Rational) -> Polynomial {
        let terms = self.0.iter().filter(|_| !factor.is_zero());
        Polynomial(
            terms
                .map(|(monomial, coefficient)| (monomial.clone(), coefficient * factor))
                .collect(),
        )
    }

    pub fn negated(&self) -> Polynomial {
        self.scaled(&(-1).into())
    }

    pub fn plus(&self, other: &Polynomial) -> Polynomial {
        Polynomial::new([self.terms(), other.terms()].concat())
    }

    pub fn to_expr(&self) -> Expr {
        Expr::sum(
            self.0
                .iter()
                .map(|(monomial, coefficient)| monomial.to_expr(coefficient)),
        )
    }
}

impl Normaliser<'_> {
    /// The polynomial as an expression that normalises back to it without work.
    pub(super) fn frozen(&mut self, polynomial: &Polynomial) -> Expr {
        let expr = polynomial.to_expr();
        if expr.as_number().is_none() {
            self.done
                .entry(expr.clone())
                .or_insert_with(|| polynomial.clone());
        }
        expr
    }

    pub(super) fn multiply(&mut self, left: &Polynomial, right: &Polynomial) -> Option<Polynomial> {
        match (left.as_number(), right.as_number()) {
            (Some(number), _) if number.is_one() => return Some(right.clone()),
            (Some(number), _) => return Some(right.scaled(&number)),
            (_, Some(number)) => return Some(left.scaled(&number)),
            _ => self.spend(left.terms().len() * right.terms().len())?,
        }
        let mut terms = Vec::with_capacity(left.terms().len() * right.terms().len());
        for (a, p) in left.terms() {
            for (b, q) in right.terms() {
                let mut powers = Vec::with_capacity(a.powers.len() + b.powers.len());
                powers.extend(a.powers.iter().chain(&b.powers).cloned());
                self.settle(
                    Monomial {
                        powers,
                        matrices: [a.matrices.as_slice(), &b.matrices].concat(),
                    },
                    p * q,
                    &mut terms,
                )?;
            }
        }
        Some(Polynomial::new(terms))
    }

    /// The product of these powers, in normal form.
    pub(super) fn product_of(
        &mut self,
        powers: Vec<(Expr, Expr)>,
        coefficient: Rational,
    ) -> Option<Polynomial> {
        let mut terms = Vec::new();
        self.settle(
            Monomial {
                powers,
                matrices: Vec::new(),
            },
            coefficient,
            &mut terms,
        )?;
        Some(Polynomial::new(terms))
    }

    pub(super) fn exponent_sum(&mut self, a: &Expr, b: &Expr) -> Option<Expr> {
        if let (Some(a), Some(b)) = (a.as_number(), b.as_number()) {
            return Some(Expr::number(a + b));
        }
        let sum = self.normal(a)?.plus(&self.normal(b)?);
        Some(self.frozen(&sum))
    }

    /// The powers in order, with one for each base: `x^a x^b = x^{a+b}`.
    pub(super) fn merged(&mut self, mut powers: Vec<(Expr, Expr)>) -> Option<Vec<(Expr, Expr)>> {
        powers.sort_by(|a, b| a.0.cmp(&b.0));
        let mut merged: Vec<(Expr, Expr)> = Vec::with_capacity(powers.len());
        for (base, exponent) in powers {
            match merged.last_mut() {
                Some((last, sum)) if *last == base => *sum = self.exponent_sum(sum, &exponent)?,
                _ => merged.push((base, exponent)),
            }
        }
        merged.retain(|(_, exponent)| !exponent.is_zero());
        Some(merged)
    }

    /// Pushes the terms that a product of any powers comes to.
    pub(super) fn settle(
        &mut self,
        mut monomial: Monomial,
        mut coefficient: Rational,
        terms: &mut Vec<Term>,
    ) -> Option<()> {
        if monomial.matrices.len() > 1 {
            self.contract(&mut monomial)?;
        }
        let mut merged = self.merged(std::mem::take(&mut monomial.powers))?;
        let mut expansions: Vec<(Expr, i64)> = Vec::new();
        for (base, exponent) in &mut merged {
            let whole = match base.parts() {
                // A whole power of a number joins the coefficient.
                (Head::Number(number), _) => {
                    let whole = constant_term(exponent).floor().to_integer()?;
                    coefficient = &coefficient * &number.power(whole)?;
                    if number.is_negative() && exponent.as_number().is_none() {
                        *exponent = self.modulo_two(exponent)?;
                    }
                    whole
                }
                // An even power of a modulus is that power of the real number.
                (Head::Call(Builtin::Abs), [inner])
                    if exponent.as_number().is_some() && self.is_real_expr(inner) =>
                {
                    let even = constant_term(exponent).floor().to_integer()?.div_euclid(2) * 2;
                    expansions.extend((even != 0).then(|| (inner.clone(), even)));
                    even
                }
                _ if is_compound(base)
                    && let Some(count @ 1..) = exponent.as_integer() =>
                {
                    expansions.push((base.clone(), count));
                    count
                }
                _ => 0,
            };
            if whole != 0 {
                *exponent = self.exponent_sum(exponent, &Expr::integer(-whole))?;
            }
        }
        merged.retain(|(_, exponent)| !exponent.is_zero());
        monomial.powers = merged;
        if coefficient.bits() > 4096 {
            return None;
        }
        if expansions.is_empty() {
            terms.push((monomial, coefficient));
            return Some(());
        }
        let mut product = Polynomial::term(monomial, coefficient);
        for (base, count) in expansions {
            let power = self.power_of(&base, &Polynomial::constant(count.into()))?;
            product = self.multiply(&product, &power)?;
        }
        terms.extend_from_slice(product.terms());
        Some(())
    }

    /// Drops even multiples of whole numbers from an exponent of -1.
    fn modulo_two(&mut self, exponent: &Expr) -> Option<Expr> {
        let mut terms = self.normal(exponent)?.terms().to_vec();
        for (_, coefficient) in terms
            .iter_mut()
            .filter(|(monomial, _)| !monomial.is_one() && self.is_whole_monomial(monomial))
        {
            *coefficient =
                &*coefficient - &(&(&*coefficient * &Rational::new(1, 2)).floor() * &2.into());
        }
        Some(self.frozen(&Polynomial::new(terms)))
    }
}
