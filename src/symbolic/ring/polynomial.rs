//! Sums of products of powers, as data.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::core::{Expr, Head};
use crate::rational::Rational;
use crate::symbolic::{imaginary_unit, int, pi};

/// Terms with distinct monomials in a fixed order, none of them zero.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Polynomial(Rc<[(Monomial, Rational)]>);

/// Powers with distinct bases in a fixed order, and then the factors that do not commute.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Monomial {
    pub powers: Vec<Power>,
    pub ordered: Vec<Expr>,
}

/// A kernel to an exponent in normal form.
///
/// The base -1 stands for the principal power even among real numbers, so `i` is `(-1)^{1/2}`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Power {
    pub base: Expr,
    pub exponent: Expr,
}

impl Power {
    pub fn new(base: Expr, exponent: Expr) -> Power {
        Power { base, exponent }
    }

    pub fn first(base: Expr) -> Power {
        Power::new(base, int(1))
    }

    pub fn imaginary_unit() -> Power {
        Power::new(int(-1), Expr::ratio(1, 2))
    }

    pub fn is_of_minus_one(&self) -> bool {
        self.base.as_integer() == Some(-1)
    }

    pub fn to_expr(&self) -> Expr {
        if !self.is_of_minus_one() {
            self.base.pow(&self.exponent)
        } else if *self == Power::imaginary_unit() {
            imaginary_unit()
        } else {
            (imaginary_unit() * pi() * &self.exponent).exp()
        }
    }
}

impl Monomial {
    pub fn of(mut powers: Vec<Power>) -> Monomial {
        powers.sort();
        Monomial {
            powers,
            ordered: Vec::new(),
        }
    }

    pub fn is_one(&self) -> bool {
        self.powers.is_empty() && self.ordered.is_empty()
    }

    /// The kernel, if the monomial is one to the first power.
    pub fn as_kernel(&self) -> Option<&Expr> {
        match (self.powers.as_slice(), self.ordered.as_slice()) {
            ([power], []) if power.exponent.is_one() => Some(&power.base),
            _ => None,
        }
    }

    pub fn exponent_of(&self, base: &Expr) -> Option<&Expr> {
        let power = self.powers.iter().find(|power| power.base == *base)?;
        Some(&power.exponent)
    }

    pub fn without(&self, base: &Expr) -> Monomial {
        let mut rest = self.clone();
        rest.powers.retain(|power| power.base != *base);
        rest
    }

    /// The same powers before other ordered factors.
    pub fn with_ordered(&self, ordered: Vec<Expr>) -> Monomial {
        Monomial {
            powers: self.powers.clone(),
            ordered,
        }
    }

    pub fn to_expr(&self, coefficient: &Rational) -> Expr {
        Expr::product(
            std::iter::once(Expr::number(coefficient.clone()))
                .chain(self.powers.iter().map(Power::to_expr))
                .chain(self.ordered.iter().cloned()),
        )
    }
}

impl Polynomial {
    pub fn new(mut terms: Vec<(Monomial, Rational)>) -> Polynomial {
        terms.sort_by(|a, b| a.0.cmp(&b.0));
        terms.dedup_by(|later, earlier| {
            let is_alike = later.0 == earlier.0;
            if is_alike {
                earlier.1 = &earlier.1 + &later.1;
            }
            is_alike
        });
        terms.retain(|(_, coefficient)| !coefficient.is_zero());
        Polynomial(terms.into())
    }

    pub fn zero() -> Polynomial {
        Polynomial(Rc::new([]))
    }

    pub fn one() -> Polynomial {
        Polynomial::constant(Rational::ONE)
    }

    pub fn term(monomial: Monomial, coefficient: Rational) -> Polynomial {
        if coefficient.is_zero() {
            Polynomial::zero()
        } else {
            Polynomial(Rc::new([(monomial, coefficient)]))
        }
    }

    pub fn constant(number: Rational) -> Polynomial {
        Polynomial::term(Monomial::default(), number)
    }

    pub fn monomial(monomial: Monomial) -> Polynomial {
        Polynomial::term(monomial, Rational::ONE)
    }

    pub fn kernel(kernel: Expr) -> Polynomial {
        Polynomial::monomial(Monomial::of(vec![Power::first(kernel)]))
    }

    /// The product of ordered factors to which no rule applies.
    pub fn ordered(factors: Vec<Expr>) -> Polynomial {
        Polynomial::monomial(Monomial::default().with_ordered(factors))
    }

    pub fn imaginary_unit() -> Polynomial {
        Polynomial::monomial(Monomial::of(vec![Power::imaginary_unit()]))
    }

    pub fn sum(parts: impl IntoIterator<Item = Polynomial>) -> Polynomial {
        let mut terms = Vec::new();
        for part in parts {
            terms.extend_from_slice(part.terms());
        }
        Polynomial::new(terms)
    }

    pub fn terms(&self) -> &[(Monomial, Rational)] {
        &self.0
    }

    pub fn powers(&self) -> impl Iterator<Item = &Power> {
        self.0.iter().flat_map(|(monomial, _)| &monomial.powers)
    }

    pub fn coefficient_of(&self, monomial: &Monomial) -> Option<&Rational> {
        let position = self.0.binary_search_by(|(own, _)| own.cmp(monomial)).ok()?;
        Some(&self.0[position].1)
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

    pub fn as_integer(&self) -> Option<i64> {
        self.as_number()?.to_integer()
    }

    /// The term that is a plain number.
    pub fn number_term(&self) -> Rational {
        let coefficient = self.coefficient_of(&Monomial::default());
        coefficient.cloned().unwrap_or(Rational::ZERO)
    }

    pub fn has_ordered(&self) -> bool {
        self.0
            .iter()
            .any(|(monomial, _)| !monomial.ordered.is_empty())
    }

    /// Whether some base, exponent or ordered factor passes the test.
    pub fn any_part(&self, test: impl Fn(&Expr) -> bool) -> bool {
        self.powers()
            .any(|power| test(&power.base) || test(&power.exponent))
            || self
                .0
                .iter()
                .any(|(monomial, _)| monomial.ordered.iter().any(&test))
    }

    pub fn scaled(&self, factor: &Rational) -> Polynomial {
        if factor.is_zero() {
            return Polynomial::zero();
        }
        let scale = |(monomial, own): &(Monomial, Rational)| (monomial.clone(), own * factor);
        Polynomial(self.0.iter().map(scale).collect())
    }

    pub fn negated(&self) -> Polynomial {
        self.scaled(&(-1).into())
    }

    pub fn plus(&self, other: &Polynomial) -> Polynomial {
        Polynomial::new([self.terms(), other.terms()].concat())
    }

    pub fn minus(&self, other: &Polynomial) -> Polynomial {
        self.plus(&other.negated())
    }

    pub fn plus_number(&self, number: impl Into<Rational>) -> Polynomial {
        self.plus(&Polynomial::constant(number.into()))
    }

    /// The terms that pass the test, and the others.
    pub fn partition(
        &self,
        mut test: impl FnMut(&Monomial, &Rational) -> bool,
    ) -> (Polynomial, Polynomial) {
        let (passed, others): (Vec<_>, Vec<_>) = self
            .0
            .iter()
            .cloned()
            .partition(|(monomial, coefficient)| test(monomial, coefficient));
        (Polynomial(passed.into()), Polynomial(others.into()))
    }

    /// The coefficient of each numeric power of a kernel, if the kernel occurs in no other way.
    pub fn by_powers_of(&self, kernel: &Expr) -> Option<BTreeMap<Rational, Polynomial>> {
        let mut groups: BTreeMap<Rational, Vec<_>> = BTreeMap::new();
        for (monomial, coefficient) in self.terms() {
            let degree = match monomial.exponent_of(kernel) {
                Some(exponent) => exponent.as_number()?.clone(),
                None => Rational::ZERO,
            };
            let term = (monomial.without(kernel), coefficient.clone());
            groups.entry(degree).or_default().push(term);
        }
        let coefficient = |(degree, terms)| {
            let sum = Polynomial::new(terms);
            (!sum.any_part(|part| part.contains(kernel))).then_some((degree, sum))
        };
        groups.into_iter().map(coefficient).collect()
    }

    /// The coefficients, when the powers that pass the test count as numbers.
    pub fn coefficients_made_of(&self, test: impl Fn(&Power) -> bool) -> Vec<Polynomial> {
        let mut groups: BTreeMap<Monomial, Vec<_>> = BTreeMap::new();
        for (monomial, coefficient) in self.terms() {
            let (passed, powers) = monomial.powers.iter().cloned().partition(&test);
            let others = Monomial {
                powers,
                ordered: monomial.ordered.clone(),
            };
            groups
                .entry(others)
                .or_default()
                .push((Monomial::of(passed), coefficient.clone()));
        }
        groups.into_values().map(Polynomial::new).collect()
    }

    /// The `N` lowest coefficients of a polynomial in a kernel, if it has no others.
    pub fn coefficients<const N: usize>(&self, kernel: &Expr) -> Option<[Expr; N]> {
        let mut coefficients = std::array::from_fn(|_| int(0));
        for (degree, coefficient) in self.by_powers_of(kernel)? {
            let degree = usize::try_from(degree.to_integer()?).ok()?;
            *coefficients.get_mut(degree)? = coefficient.to_expr();
        }
        Some(coefficients)
    }

    pub fn to_expr(&self) -> Expr {
        let term = |(monomial, coefficient): &(Monomial, Rational)| monomial.to_expr(coefficient);
        Expr::sum(self.0.iter().map(term))
    }
}

/// Whether a base is itself a sum or a product, so that its whole powers can be multiplied out.
pub fn is_compound(base: &Expr) -> bool {
    matches!(base.head(), Head::Add | Head::Mul | Head::Pow)
}

/// The number among the terms of an expression.
pub fn constant_term(expr: &Expr) -> Rational {
    let number = expr.terms().last().and_then(Expr::as_number);
    number.cloned().unwrap_or(Rational::ZERO)
}
