//! Expressions as functions of the variables of a multiple integral.

use rustc_hash::FxHashMap;

use crate::core::{Builtin, Expr, Head, Symbol, differentiate};
use crate::numeric::Tensor;

/// No rule integrates a higher power, and the bound keeps degrees from overflowing.
const HIGHEST_POWER: i64 = 20;

pub(super) struct Space {
    variables: Vec<Symbol>,
    degrees: FxHashMap<Expr, Option<i64>>,
}

impl Space {
    pub(super) fn of(variable: &Tensor) -> Space {
        let symbols = variable.entries.iter().filter_map(Expr::as_symbol);
        Space {
            variables: symbols.cloned().collect(),
            degrees: FxHashMap::default(),
        }
    }

    pub(super) fn variables(&self) -> &[Symbol] {
        &self.variables
    }

    pub(super) fn dimension(&self) -> usize {
        self.variables.len()
    }

    pub(super) fn is_fixed(&mut self, expr: &Expr) -> bool {
        self.degree(expr) == Some(0)
    }

    /// A bound on the degree, if the expression is a polynomial in the variables.
    pub(super) fn degree(&mut self, expr: &Expr) -> Option<i64> {
        if let Some(known) = self.degrees.get(expr) {
            return *known;
        }
        let parts: Vec<Option<i64>> = expr.args().iter().map(|arg| self.degree(arg)).collect();
        let degree = match expr.parts() {
            (Head::Symbol(symbol), _) => Some(self.variables.contains(symbol).into()),
            _ if parts.iter().all(|part| *part == Some(0)) => Some(0),
            (Head::Add, _) => parts
                .iter()
                .try_fold(0, |most, part| Some(most.max((*part)?))),
            (Head::Mul, _) => parts.into_iter().sum(),
            (Head::Pow, [base, exponent]) => self.degree_of_power(base, exponent),
            (Head::Call(Builtin::Ln), [inner]) => self
                .exponent(inner)
                .and_then(|exponent| self.degree(&exponent)),
            (Head::Call(Builtin::Where), _) => parts[1],
            _ => None,
        };
        self.degrees.insert(expr.clone(), degree);
        degree
    }

    fn degree_of_power(&mut self, base: &Expr, exponent: &Expr) -> Option<i64> {
        match (base.parts(), exponent.as_integer()?) {
            // The square of a norm.
            ((Head::Pow, [radicand, half]), 2) if *half == Expr::ratio(1, 2) => {
                self.degree(radicand)
            }
            (_, count @ 0..HIGHEST_POWER) => self.degree(base)?.checked_mul(count),
            _ => None,
        }
    }

    /// The `q` for which the expression is a constant times `e^q`.
    pub(super) fn exponent(&mut self, expr: &Expr) -> Option<Expr> {
        match expr.parts() {
            _ if self.is_fixed(expr) => Some(Expr::integer(0)),
            (Head::Pow, [base, exponent]) if *base.head() == Head::E => Some(exponent.clone()),
            (Head::Pow, [base, exponent]) if self.is_fixed(exponent) => {
                Some(self.exponent(base)? * exponent)
            }
            (Head::Mul, factors) => {
                let exponents = factors.iter().map(|factor| self.exponent(factor));
                exponents.collect::<Option<Vec<_>>>().map(Expr::sum)
            }
            _ => None,
        }
    }

    pub(super) fn at(&self, expr: &Expr, point: &[Expr]) -> Expr {
        let variables = self.variables.iter().cloned();
        expr.substitute(&variables.zip(point.iter().cloned()).collect::<Vec<_>>())
    }

    pub(super) fn at_origin(&self, expr: &Expr) -> Expr {
        self.at(expr, &vec![Expr::integer(0); self.dimension()])
    }

    pub(super) fn gradient_at_origin(&self, expr: &Expr) -> Option<Vec<Expr>> {
        let slope = |variable: &Symbol| Some(self.at_origin(&differentiate(expr, variable)?));
        self.variables.iter().map(slope).collect()
    }
}
