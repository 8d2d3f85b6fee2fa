//! McCallum's projection: for each variable, the polynomials at whose roots the roots in the later
//! variables may meet, appear or run off to infinity.

use itertools::Itertools;

use super::System;
use crate::core::IndexSet;
use crate::flint::{IntegerPolynomial, RingElement};

/// The polynomials of one variable are paired off, and each adds cells to all those above it.
const MOST_PER_VARIABLE: usize = 40;
/// The work of factorising, for each term and each degree.
const FACTORING_WORK: usize = 20;

/// For each variable, the irreducible polynomials whose main variable it is.
pub(super) fn project<'a>(system: &System<'a>) -> Option<Vec<Vec<RingElement<'a>>>> {
    let mut factors = Factors {
        system,
        levels: system.variables.iter().map(|_| Vec::new()).collect(),
        known: IndexSet::default(),
    };
    for polynomial in &system.polynomials {
        factors.add(&system.ring.element(polynomial)?)?;
    }
    for variable in (1..system.variables.len()).rev() {
        let level = std::mem::take(&mut factors.levels[variable]);
        for polynomial in &level {
            // Below a coefficient that never vanishes, the degree cannot drop.
            let coefficients = polynomial.coefficients_in(variable);
            let is_variable = |own: &&RingElement| !own.is_constant() || own.term_count() == 0;
            for coefficient in coefficients.iter().take_while(is_variable) {
                factors.add(coefficient)?;
            }
            if coefficients.len() > 2 {
                factors.add_resultant(polynomial, &polynomial.derivative(variable), variable)?;
            }
        }
        for [first, second] in level.iter().array_combinations() {
            factors.add_resultant(first, second, variable)?;
        }
        factors.levels[variable] = level;
    }
    Some(factors.levels)
}

struct Factors<'a, 'b> {
    system: &'b System<'a>,
    levels: Vec<Vec<RingElement<'a>>>,
    known: IndexSet<IntegerPolynomial>,
}

impl<'a> Factors<'a, '_> {
    fn add(&mut self, polynomial: &RingElement<'a>) -> Option<()> {
        let Some(main) = polynomial.main_variable() else {
            return Some(());
        };
        let size = polynomial.term_count() * polynomial.degree_in(main) as usize;
        self.system.spend(FACTORING_WORK * size)?;
        // FLINT gives each factor a positive leading coefficient, so equal ones look alike.
        for (factor, _) in polynomial.factors()?.1 {
            let level = &mut self.levels[factor.main_variable()?];
            if self.known.insert(factor.terms()) {
                level.push(factor);
            }
            if level.len() > MOST_PER_VARIABLE {
                return None;
            }
        }
        Some(())
    }

    fn add_resultant(
        &mut self,
        first: &RingElement<'a>,
        second: &RingElement,
        variable: usize,
    ) -> Option<()> {
        self.add(&self.system.resultant(first, second, variable)?)
    }
}

impl<'a> System<'a> {
    pub(super) fn resultant(
        &self,
        first: &RingElement<'a>,
        second: &RingElement,
        variable: usize,
    ) -> Option<RingElement<'a>> {
        /// The work of a resultant, for each pair of terms and each pair of degrees.
        const RESULTANT_WORK: usize = 8;
        let degrees = first.degree_in(variable) * second.degree_in(variable);
        let terms = first.term_count() * second.term_count();
        self.spend(RESULTANT_WORK * terms * degrees as usize)?;
        first.resultant(second, variable)
    }
}
