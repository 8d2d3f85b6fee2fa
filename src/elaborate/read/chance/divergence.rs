//! Reads the entropies and the divergences of distributions.

use itertools::Itertools;

use super::law::Law;
use crate::core::{Builtin, Expr, Head, Stem, Symbol};
use crate::elaborate::read::Reader;
use crate::elaborate::read::nodes::{function_symbol, is_comma};
use crate::elaborate::{Topic, conventions};
use crate::notation::{Kind, Node};

impl Reader<'_> {
    /// `H(p)`, and the cross entropy `H(p, q)`.
    pub(super) fn entropy_of_laws(&mut self, row: &[Node]) -> Option<Expr> {
        match row.split(is_comma).collect_vec().as_slice() {
            [only] => {
                let law = self.first_law(only, only)?;
                Some(cross_entropy(&law, &law.density))
            }
            [first, second] => {
                let law = self.first_law(first, second)?;
                Some(cross_entropy(&law, &self.second_law(&law, second)?.0))
            }
            _ => None,
        }
    }

    pub(super) fn divergence(&mut self, first: &[Node], second: &[Node]) -> Option<Expr> {
        let law = self.first_law(first, second)?;
        let (density, gaussian) = self.second_law(&law, second)?;
        if let (Some(own), Some(other)) = (&law.gaussian, &gaussian) {
            return Some(gaussian_divergence(own, other));
        }
        let logarithm = (&law.density / density).then(Builtin::Ln);
        // Information theory also averages over what is given, and machine learning does not.
        Some(match law.with_conditions() {
            Some(joint) if !self.either(true, Topic::Averaging) => joint.mean(logarithm),
            _ => law.mean(logarithm),
        })
    }

    /// A bare name has the variables of its first call, or those of the other distribution.
    fn first_law(&mut self, row: &[Node], other: &[Node]) -> Option<Law> {
        if let Some(law) = self.law(row, &[], &[]) {
            return Some(law);
        }
        let variables = match self.law(other, &[], &[]) {
            Some(law) => law.variables,
            None => self
                .called_variables(row)
                .unwrap_or_else(|| vec![Symbol::written(conventions::USUAL_VARIABLE)]),
        };
        self.law(row, &variables, &[])
    }

    /// The variables of the `p(x)` that goes with a capital `P`.
    fn called_variables(&mut self, row: &[Node]) -> Option<Vec<Symbol>> {
        let [name] = row else { return None };
        let small = conventions::value_of_variable(&function_symbol(name))?;
        let Stem::Letter(letter) = small.spelling()?.stem else {
            return None;
        };
        Some(
            self.first_call(&Node {
                kind: Kind::italic(letter),
                ..name.clone()
            })?
            .variables,
        )
    }

    /// The density that is compared with a law, and its parameters if it is a Gaussian.
    fn second_law(&mut self, first: &Law, row: &[Node]) -> Option<(Expr, Option<[Expr; 2]>)> {
        let Some(law) = self.law(row, &first.variables, &[]) else {
            let product = self.expression(row).ok()?;
            return product
                .factors()
                .iter()
                .all(Expr::is_probability)
                .then_some((product, None));
        };
        // Outside its support, the formula of a density is not its value.
        let is_within = match (first.range(), law.range()) {
            (_, None | Some([])) => true,
            (Some([lower, upper]), Some([least, most])) => {
                lower == least && (upper == most || most.infinite_sign().is_some())
            }
            _ => false,
        };
        let is_on_same = first
            .variables
            .iter()
            .sorted_by_key(|own| Expr::symbol(own))
            .eq(law.variables.iter().sorted_by_key(|own| Expr::symbol(own)));
        (is_within && is_on_same).then_some((law.density, law.gaussian))
    }
}

pub(super) fn cross_entropy(law: &Law, density: &Expr) -> Expr {
    -law.mean(density.then(Builtin::Ln))
}

/// In `diag(σ²)`, the power is of each entry.
fn with_powers_outside(spread: &Expr) -> Expr {
    match spread.parts() {
        (Head::Call(Builtin::Diagonal), [power])
            if let (Head::Pow, [vector, exponent]) = power.parts() =>
        {
            vector.then(Builtin::Diagonal).pow(exponent)
        }
        _ => spread.clone(),
    }
}

/// The closed form needs no integral over vectors, and is the same for numbers.
fn gaussian_divergence([mean, spread]: &[Expr; 2], [other_mean, other_spread]: &[Expr; 2]) -> Expr {
    let [spread, other_spread] = &[spread, other_spread].map(with_powers_outside);
    let (precision, shift) = (other_spread.powi(-1), mean - other_mean);
    let volume = |spread: &Expr| spread.then(Builtin::Determinant).then(Builtin::Ln);
    let twice = (&precision * spread).then(Builtin::Trace)
        + shift.then(Builtin::Transpose) * precision * &shift
        - mean.then(Builtin::Dimension)
        + volume(other_spread)
        - volume(spread);
    Expr::ratio(1, 2) * twice
}
