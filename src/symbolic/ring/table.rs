//! The way between normal forms and FLINT's polynomials.
//!
//! A table of kernels says which power each variable of the ring stands for. The ring knows no
//! relation between them, so what holds there holds of the kernels too.

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;

use super::{Factors, Monomial, Polynomial, Power};
use crate::core::{Expr, IndexSet};
use crate::flint::{IntegerPolynomial, Ring, RingElement};
use crate::rational::Rational;
use crate::symbolic::{MOST_WORK, Normaliser};

/// Finer steps between exponents would make the degrees in the ring vast.
const MOST_EXPONENT_DENOMINATOR: i64 = 1 << 12;
/// Carrying a term to the ring or back takes this fraction of a product of two terms.
const TERMS_PER_WORK: usize = 3;
/// Within the ring, so many products of terms take as long as one outside it.
const RING_PRODUCTS_PER_WORK: usize = 100;
const FACTORISATION_WORK_PER_TERM: usize = 20;
const GCD_WORK_PER_TERM: usize = 2;

/// Variable number `k` stands for `base^(steps[k] · unit)`, where `(base, unit)` is `kernels[k]`.
struct Table {
    kernels: IndexSet<(Expr, Monomial)>,
    steps: Vec<Rational>,
}

/// A polynomial as `scale` times the monomial `lowest` times a polynomial over the integers.
struct Entered {
    scale: Rational,
    /// For each variable, the multiple of its unit in the exponent.
    lowest: Vec<Rational>,
    terms: IntegerPolynomial,
}

/// For each term, the variables that occur with the multiples of their units.
type Rows = Vec<Vec<(usize, Rational)>>;

impl Normaliser<'_> {
    /// The product of so many copies of each polynomial.
    pub(super) fn product_in_ring(
        &mut self,
        factors: &[(&Polynomial, usize)],
    ) -> Option<Polynomial> {
        let polynomials: Vec<_> = factors.iter().map(|(factor, _)| *factor).collect();
        let (table, entered) = self.tabulate(&polynomials)?;
        let ring = Ring::new(table.kernels.len())?;
        let mut product = ring.element(&vec![(1.into(), vec![0; table.kernels.len()])])?;
        let mut scale = Rational::ONE;
        let mut lowest = vec![Rational::ZERO; table.kernels.len()];
        for (factor, (_, count)) in entered.iter().zip(factors) {
            let element = ring.element(&factor.terms)?;
            for _ in 0..*count {
                self.spend(
                    1 + product.term_count() * element.term_count() / RING_PRODUCTS_PER_WORK,
                )?;
                product = product.times(&element, MOST_WORK * RING_PRODUCTS_PER_WORK)?;
            }
            scale = &scale * &factor.scale.power(*count as i64)?;
            for (sum, own) in lowest.iter_mut().zip(&factor.lowest) {
                *sum = &*sum + &(own * &(*count as i64).into());
            }
        }
        Some(self.read_back(&table, &product, &lowest)?.scaled(&scale))
    }

    /// The exact quotient, if the greatest common divisor is the divisor itself.
    pub(super) fn divided_in_ring(
        &mut self,
        dividend: &Polynomial,
        divisor: &Polynomial,
    ) -> Option<Polynomial> {
        let (table, entered) = self.tabulate(&[dividend, divisor])?;
        let (top, bottom) = (&entered[0], &entered[1]);
        self.spend(GCD_WORK_PER_TERM * top.terms.len())?;
        let ring = Ring::new(table.kernels.len())?;
        let [_, quotient, rest] = ring
            .element(&top.terms)?
            .cancel(&ring.element(&bottom.terms)?)?;
        if !rest.is_constant() {
            return None;
        }
        let rest = Rational::from(BigRational::from(rest.terms().pop()?.0));
        let lowest: Vec<_> = top
            .lowest
            .iter()
            .zip(&bottom.lowest)
            .map(|(a, b)| a - b)
            .collect();
        let scale = top.scale.over(&(&bottom.scale * &rest))?;
        Some(self.read_back(&table, &quotient, &lowest)?.scaled(&scale))
    }

    /// The number and the powers that the terms share, and the sums that remain, with their
    /// multiplicities. Those are irreducible unless the polynomial is too large.
    pub(super) fn factors_in_ring(
        &mut self,
        polynomial: &Polynomial,
    ) -> Option<(Factors, Vec<(Polynomial, i64)>)> {
        let (table, mut entered) = self.tabulate(&[polynomial])?;
        let Entered {
            scale,
            lowest,
            terms,
        } = entered.pop()?;
        let mut shared = Factors {
            coefficient: scale,
            powers: self.powers_for(&table, lowest.iter().cloned()),
        };
        let none = vec![Rational::ZERO; lowest.len()];
        let stands_alone = |variable: usize| {
            terms
                .iter()
                .map(|(_, exponents)| exponents[variable])
                .sum::<u64>()
                == 1
        };
        let is_irreducible = terms.len() == 1 || (0..lowest.len()).any(stands_alone);
        if !is_irreducible
            && let Some(ring) = Ring::new(lowest.len())
            && let Some(element) = ring.element(&terms)
            && let Some((constant, factors)) = element.factors()
        {
            self.spend(FACTORISATION_WORK_PER_TERM * terms.len())?;
            shared.coefficient = &shared.coefficient * &BigRational::from(constant).into();
            let mut sums = Vec::new();
            for (factor, multiplicity) in factors {
                sums.push((self.read_back(&table, &factor, &none)?, multiplicity));
            }
            return Some((shared, sums));
        }
        Some((shared, vec![(self.read_terms(&table, terms, &none)?, 1)]))
    }

    /// One table for all the polynomials, and each of them in its terms.
    fn tabulate(&mut self, polynomials: &[&Polynomial]) -> Option<(Table, Vec<Entered>)> {
        let mut kernels = IndexSet::default();
        let mut all_rows = Vec::new();
        for polynomial in polynomials {
            all_rows.push(self.rows(polynomial, &mut kernels)?);
        }
        let mut denominators = vec![1_i64; kernels.len()];
        let all_lowest: Vec<_> = all_rows
            .iter()
            .map(|rows| lowest_multiples(rows, kernels.len()))
            .collect();
        for (rows, lowest) in all_rows.iter().zip(&all_lowest) {
            for row in rows {
                for (common, excess) in denominators.iter_mut().zip(excesses(row, lowest)) {
                    let (_, own) = excess.parts()?;
                    if own.max(*common) > MOST_EXPONENT_DENOMINATOR {
                        return None;
                    }
                    *common = common.lcm(&own);
                }
            }
        }
        let mut entered = Vec::new();
        for ((polynomial, rows), lowest) in polynomials.iter().zip(&all_rows).zip(all_lowest) {
            entered.push(enter(polynomial, rows, lowest, &denominators)?);
        }
        let steps = denominators
            .iter()
            .map(|common| Rational::new(1, *common))
            .collect();
        Some((Table { kernels, steps }, entered))
    }

    fn rows(
        &mut self,
        polynomial: &Polynomial,
        kernels: &mut IndexSet<(Expr, Monomial)>,
    ) -> Option<Rows> {
        if polynomial.has_ordered() {
            return None;
        }
        self.spend(polynomial.terms().len() / TERMS_PER_WORK)?;
        let mut rows = Vec::new();
        for (monomial, _) in polynomial.terms() {
            let mut row = Vec::new();
            for Power { base, exponent } in &monomial.powers {
                for (unit, multiple) in self.normal(exponent)?.terms() {
                    let (variable, _) = kernels.insert_full((base.clone(), unit.clone()));
                    row.push((variable, multiple.clone()));
                }
            }
            rows.push(row);
        }
        // The rows are about to be written out in full.
        self.spend(rows.len() * kernels.len() / RING_PRODUCTS_PER_WORK)?;
        Some(rows)
    }

    /// The normal form of an element of the ring times the monomial `lowest`.
    fn read_back(
        &mut self,
        table: &Table,
        element: &RingElement,
        lowest: &[Rational],
    ) -> Option<Polynomial> {
        self.spend(element.term_count() / TERMS_PER_WORK)?;
        self.read_terms(table, element.terms(), lowest)
    }

    fn read_terms(
        &mut self,
        table: &Table,
        terms: IntegerPolynomial,
        lowest: &[Rational],
    ) -> Option<Polynomial> {
        let mut settled = Vec::with_capacity(terms.len());
        for (coefficient, counts) in terms {
            let multiples = counts
                .iter()
                .zip(table.steps.iter().zip(lowest))
                .map(|(count, (step, least))| &(step * &(*count as i64).into()) + least);
            let monomial = Monomial::of(self.powers_for(table, multiples));
            self.settle(
                monomial,
                BigRational::from(coefficient).into(),
                &mut settled,
            )?;
        }
        Some(Polynomial::new(settled))
    }

    /// The powers with these multiples of the units for their exponents.
    fn powers_for(
        &mut self,
        table: &Table,
        multiples: impl Iterator<Item = Rational>,
    ) -> Vec<Power> {
        let mut powers = Vec::new();
        for ((base, unit), multiple) in table.kernels.iter().zip(multiples) {
            if multiple.is_zero() {
                continue;
            }
            let exponent = if unit.is_one() {
                Expr::number(multiple)
            } else {
                self.frozen(&Polynomial::term(unit.clone(), multiple))
            };
            powers.push(Power::new(base.clone(), exponent));
        }
        powers
    }
}

fn written_out(row: &[(usize, Rational)], variables: usize) -> Vec<Rational> {
    let mut multiples = vec![Rational::ZERO; variables];
    for (variable, multiple) in row {
        multiples[*variable] = multiple.clone();
    }
    multiples
}

fn lowest_multiples(rows: &Rows, variables: usize) -> Vec<Rational> {
    let lower =
        |a: Vec<Rational>, b: Vec<Rational>| a.into_iter().zip(b).map(|(a, b)| a.min(b)).collect();
    let lowest = rows
        .iter()
        .map(|row| written_out(row, variables))
        .reduce(lower);
    lowest.unwrap_or_else(|| vec![Rational::ZERO; variables])
}

fn excesses<'a>(
    row: &[(usize, Rational)],
    lowest: &'a [Rational],
) -> impl Iterator<Item = Rational> + use<'a> {
    let multiples = written_out(row, lowest.len());
    multiples
        .into_iter()
        .zip(lowest)
        .map(|(own, least)| &own - least)
}

fn enter(
    polynomial: &Polynomial,
    rows: &Rows,
    lowest: Vec<Rational>,
    denominators: &[i64],
) -> Option<Entered> {
    let numbers = || polynomial.terms().iter().map(|(_, number)| number.big());
    let common = numbers().fold(BigInt::from(1), |common, number| common.lcm(number.denom()));
    let mut terms = Vec::with_capacity(rows.len());
    for (number, row) in numbers().zip(rows) {
        let counts = excesses(row, &lowest)
            .zip(denominators)
            .map(|(excess, steps)| u64::try_from((&excess * &(*steps).into()).to_integer()?).ok());
        terms.push((
            number.numer() * (&common / number.denom()),
            counts.collect::<Option<_>>()?,
        ));
    }
    Some(Entered {
        scale: BigRational::new(1.into(), common).into(),
        lowest,
        terms,
    })
}
