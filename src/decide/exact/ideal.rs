//! Shows that equations have no common solution, even a complex one, at which other polynomials are
//! not zero. By the Nullstellensatz that is so just when they generate 1.

use std::cmp::Ordering;

use num_bigint::BigInt;

use super::{Formula, System};
use crate::core::Comparator;
use crate::flint::{IntegerPolynomial, ideal_basis};

/// Each branch of the formula takes a basis of its own.
const MOST_BRANCHES: usize = 32;

pub(super) fn is_contradictory(system: &System, formula: &Formula<usize>) -> bool {
    let Some(branches) = formula.branches(MOST_BRANCHES) else {
        return false;
    };
    let mut branches = branches.iter();
    branches.all(|branch| generates_one(system, branch) == Some(true))
}

/// Of a strict inequality, only that it is no equation is used, and of any other nothing.
fn generates_one(system: &System, atoms: &[(&usize, Comparator)]) -> Option<bool> {
    let polynomials = |test: fn(Comparator) -> bool| {
        let chosen = atoms.iter().filter(|(_, comparator)| test(*comparator));
        let numbers = itertools::Itertools::unique(chosen.map(|(number, _)| **number));
        numbers
            .map(|number| &system.polynomials[number])
            .collect::<Vec<_>>()
    };
    let zero = polynomials(|comparator| comparator == Comparator::Equal);
    let nonzero = polynomials(|comparator| !comparator.admits(Ordering::Equal));
    if nonzero.iter().any(|polynomial| polynomial.is_empty()) {
        return Some(true);
    }
    if zero.is_empty() {
        return Some(false);
    }
    let variables = system.variables.len() + nonzero.len();
    let mut generators: Vec<_> = zero.iter().map(|own| widened(own, variables)).collect();
    for (reciprocal, polynomial) in (system.variables.len()..).zip(nonzero) {
        generators.push(has_reciprocal(widened(polynomial, variables), reciprocal));
    }
    let basis = ideal_basis(&generators)?;
    // Each pair of the basis was reduced by all of it.
    let terms: usize = basis.iter().map(Vec::len).sum();
    system.spend(basis.len().pow(2) * terms)?;
    Some(basis.iter().any(is_nonzero_constant))
}

fn widened(polynomial: &IntegerPolynomial, variables: usize) -> IntegerPolynomial {
    let mut polynomial = polynomial.clone();
    for (_, exponents) in &mut polynomial {
        exponents.resize(variables, 0);
    }
    polynomial
}

/// `t p - 1`, for a variable `t` that occurs nowhere else. It has a zero just where `p` has none.
fn has_reciprocal(mut polynomial: IntegerPolynomial, reciprocal: usize) -> IntegerPolynomial {
    let variables = polynomial[0].1.len();
    for (_, exponents) in &mut polynomial {
        exponents[reciprocal] = 1;
    }
    polynomial.push((BigInt::from(-1), vec![0; variables]));
    polynomial
}

fn is_nonzero_constant(polynomial: &IntegerPolynomial) -> bool {
    matches!(polynomial.as_slice(), [(_, exponents)] if exponents.iter().all(|power| *power == 0))
}
