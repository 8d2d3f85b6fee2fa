//! A formula on polynomials with whole coefficients, and whether it has a solution.

use num_bigint::BigInt;

use super::translate::{Role, Variable};
use super::{Formula, cells, ideal};
use crate::core::{Comparator, Expr, Head, IndexSet, Symbol, Work};
use crate::flint::{Bits, IntegerPolynomial, Radical, Ring, RingElement};
use crate::numeric::{Budget, Value};

/// No method here gets far with a longer polynomial.
const MOST_TERMS: usize = 300;
/// The work of an operation on polynomials, beyond that for its terms.
const CALL_WORK: i64 = 10;
/// More than any comparison asks of a point.
const POINT_BITS: Bits = 1024;

pub(super) enum Solution {
    None,
    /// Values for some of the claim's symbols. The others are free.
    Point(Vec<(Symbol, Value)>),
    Unknown,
}

pub(super) struct System<'a> {
    pub ring: &'a Ring,
    pub variables: &'a [Variable],
    pub budget: &'a Budget,
    /// The polynomials that the formula's atoms number.
    pub polynomials: IndexSet<IntegerPolynomial>,
}

/// A numerator and a denominator.
type Fraction<'a> = [RingElement<'a>; 2];

impl<'a> System<'a> {
    pub(super) fn solve(
        formula: &Formula<Expr>,
        variables: &[Variable],
        budget: &Budget,
    ) -> Solution {
        let Some(ring) = Ring::new(variables.len()) else {
            return Solution::Unknown;
        };
        let mut system = System {
            ring: &ring,
            variables,
            budget,
            polynomials: IndexSet::default(),
        };
        let Some(formula) = formula.try_map(&mut |own, sign| system.atom(own, sign)) else {
            return Solution::Unknown;
        };
        if ideal::is_contradictory(&system, &formula) {
            return Solution::None;
        }
        cells::search(&system, &formula)
    }

    pub(super) fn spend(&self, work: usize) -> Option<()> {
        self.budget
            .spend(CALL_WORK + work as i64, Work::Algebra)
            .ok()
    }

    /// The values of the claim's symbols among those of the first variables.
    pub(super) fn point(&self, values: &[&Radical]) -> Solution {
        let value = |number: &Radical| match number.to_rational() {
            Some(fraction) => Value::Exact(fraction),
            None => Value::Near(number.ball(POINT_BITS)),
        };
        let given = self.variables.iter().zip(values);
        let given = given.filter(|(variable, _)| variable.role == Role::Given);
        Solution::Point(
            given
                .map(|(own, number)| (own.symbol.clone(), value(number)))
                .collect(),
        )
    }

    /// The polynomial in one variable with these coefficients, from the constant up.
    pub(super) fn univariate(
        &self,
        variable: usize,
        coefficients: Vec<BigInt>,
    ) -> Option<RingElement<'a>> {
        let term = |(coefficient, power): (BigInt, u64)| {
            let mut exponents = vec![0; self.variables.len()];
            exponents[variable] = power;
            (coefficient, exponents)
        };
        self.ring
            .element(&coefficients.into_iter().zip(0..).map(term).collect())
    }

    /// Where a quotient has a value, it has the sign of the product.
    fn atom(&mut self, rational: &Expr, comparator: Comparator) -> Option<Formula<usize>> {
        let [top, bottom] = self.fraction(rational)?;
        let polynomial = match comparator {
            Comparator::Equal | Comparator::Unequal => top,
            _ => self.times(&top, &bottom)?,
        };
        let (number, _) = self.polynomials.insert_full(polynomial.terms());
        Some(Formula::Atom(number, comparator))
    }

    fn fraction(&self, expr: &Expr) -> Option<Fraction<'a>> {
        let constant = |value: BigInt| self.univariate(0, vec![value]);
        let one = || Some([constant(1.into())?, constant(1.into())?]);
        match expr.parts() {
            (Head::Number(number), _) => {
                let (top, bottom) = number.big().into_owned().into_raw();
                Some([constant(top)?, constant(bottom)?])
            }
            (Head::Symbol(symbol), []) => {
                let variable = self
                    .variables
                    .iter()
                    .position(|own| own.symbol == *symbol)?;
                let top = self.univariate(variable, vec![0.into(), 1.into()])?;
                Some([top, constant(1.into())?])
            }
            (Head::Add, [first, others @ ..]) => {
                others.iter().try_fold(self.fraction(first)?, |sum, term| {
                    self.sum(&sum, &self.fraction(term)?)
                })
            }
            (Head::Mul, factors) => factors.iter().try_fold(one()?, |product, own| {
                self.product(&product, &self.fraction(own)?)
            }),
            (Head::Pow, [base, exponent]) => {
                let count = exponent.as_integer()?;
                let mut base = self.fraction(base)?;
                if count < 0 {
                    base.reverse();
                }
                (0..count.abs()).try_fold(one()?, |power, _| self.product(&power, &base))
            }
            _ => None,
        }
    }

    /// Over the least common denominator, which vanishes only where one of the two does.
    fn sum(
        &self,
        [top, bottom]: &Fraction<'a>,
        [other_top, other_bottom]: &Fraction<'a>,
    ) -> Option<Fraction<'a>> {
        let [_, rest, other_rest] = bottom.cancel(other_bottom)?;
        let sum = self
            .times(top, &other_rest)?
            .plus(&self.times(other_top, &rest)?);
        Some([sum, self.times(bottom, &other_rest)?])
    }

    fn product(&self, left: &Fraction<'a>, right: &Fraction<'a>) -> Option<Fraction<'a>> {
        Some([
            self.times(&left[0], &right[0])?,
            self.times(&left[1], &right[1])?,
        ])
    }

    fn times(&self, left: &RingElement<'a>, right: &RingElement) -> Option<RingElement<'a>> {
        self.spend(left.term_count() * right.term_count())?;
        left.times(right, MOST_TERMS)
    }
}
