//! Derivatives of matrices, and by them, from the change in an arbitrary direction.
//!
//! The entries of a variable move independently, whatever is assumed of it.

use super::factor::{identity, shape_of_sum, transposed};
use super::inverse::is_invertible;
use super::scalar::rotations;
use super::scalar_part;
use super::word::product;
use crate::core::{Builtin, Expr, Head, Symbol};
use crate::symbolic::{Monomial, Normaliser, Polynomial};

/// A power of a matrix is differentiated as a product.
const HIGHEST_POWER: i64 = 8;

pub fn derivative(normaliser: &mut Normaliser, body: &Expr, variable: &Expr) -> Option<Polynomial> {
    let symbol = variable.as_symbol()?;
    if normaliser.premises().is_complex
        || body.any(|part| normaliser.defeats_calculus(part, symbol))
    {
        return None;
    }
    let Some(shape) = symbol.shape() else {
        let change = Change {
            variable: symbol,
            direction: Expr::integer(1),
        }
        .of(normaliser, body)?;
        return normaliser.normal(&change);
    };
    let direction = Expr::symbol(&symbol.copy(body));
    let change = Change {
        variable: symbol,
        direction: direction.clone(),
    }
    .of(normaliser, body)?;
    let change = normaliser.normal(&change)?;
    if change.has_ordered() {
        let is_jacobian =
            shape.columns.is_one() && shape_of_sum(normaliser, &change)?.columns.is_one();
        if !is_jacobian {
            return None;
        }
    }
    normaliser.termwise(&change, |normaliser, monomial| {
        slope_of_term(normaliser, monomial, &direction, &shape.rows)
    })
}

/// The gradient `Wᵀ` of `tr(W H)`, the Jacobian `v W` of `v tr(W H)`, or the Jacobian `W` of `W H`.
fn slope_of_term(
    normaliser: &mut Normaliser,
    term: &Monomial,
    direction: &Expr,
    rows: &Expr,
) -> Option<Polynomial> {
    let moves = |part: &Expr| part.contains(direction);
    let (fixed, before) = match term.ordered.split_last() {
        Some((last, before)) if last == direction => {
            (term.with_ordered(Vec::new()), before.to_vec())
        }
        _ => {
            let trace = term
                .powers
                .iter()
                .find(|power| moves(&power.base) && power.exponent.is_one())?;
            let (Head::Call(Builtin::Trace), [word]) = trace.base.parts() else {
                return None;
            };
            let mirrored = transposed(normaliser, word.factors())?;
            let mut before = rotations(word.factors())
                .chain(rotations(&mirrored))
                .find(|word| word.last() == Some(direction))?;
            before.pop();
            let is_gradient = term.ordered.is_empty();
            (
                term.without(&trace.base),
                if is_gradient {
                    transposed(normaliser, &before)?
                } else {
                    before
                },
            )
        }
    };
    if Polynomial::monomial(fixed.clone()).any_part(moves) || before.iter().any(moves) {
        return None;
    }
    let slope = match [fixed.ordered.as_slice(), &before].concat().as_slice() {
        [] => identity(normaliser, rows)?,
        word => product(normaliser, word)?,
    };
    normaliser.multiply(&scalar_part(&fixed), &slope)
}

/// The first-order change of an expression as a variable moves in a direction.
struct Change<'a> {
    variable: &'a Symbol,
    direction: Expr,
}

impl Change<'_> {
    fn of(&self, normaliser: &mut Normaliser, expr: &Expr) -> Option<Expr> {
        use Builtin::*;
        if !expr.depends_on(self.variable) {
            return Some(Expr::integer(0));
        }
        normaliser.spend(1)?;
        match expr.parts() {
            (Head::Symbol(_), []) => Some(self.direction.clone()),
            (Head::Add, terms) => terms
                .iter()
                .map(|term| self.of(normaliser, term))
                .collect::<Option<Vec<_>>>()
                .map(Expr::sum),
            (Head::Mul | Head::Call(Transpose | Trace | Vectorize | Inner | Kronecker), _) => {
                self.of_multilinear(normaliser, expr)
            }
            (Head::Pow, [base, exponent]) => self.of_power(normaliser, base, exponent),
            (Head::Call(Norm), [inner]) => {
                self.of(normaliser, &Inner.of([inner.clone(), inner.clone()]).sqrt())
            }
            // Jacobi's formula.
            (Head::Call(Determinant), [inner]) if is_invertible(normaliser, inner) => {
                Some(expr * (inner.powi(-1) * self.of(normaliser, inner)?).then(Trace))
            }
            (Head::Call(function), args @ [parameters @ .., last])
                if self.are_fixed(parameters) =>
            {
                Some((function.native()?.derivative)(args)? * self.of(normaliser, last)?)
            }
            (Head::Sum(_), [term, ends @ ..])
                if !expr.is_infinite_process() && self.are_fixed(ends) =>
            {
                Some(expr.with_body(self.of(normaliser, term)?))
            }
            // Derivatives commute.
            (Head::Derivative, [body, variable, _]) if variable.as_symbol().is_some() => {
                Some(expr.with_body(self.of(normaliser, body)?))
            }
            _ => None,
        }
    }

    fn are_fixed(&self, exprs: &[Expr]) -> bool {
        !exprs.iter().any(|expr| expr.depends_on(self.variable))
    }

    /// The product rule.
    fn of_multilinear(&self, normaliser: &mut Normaliser, expr: &Expr) -> Option<Expr> {
        let mut terms = Vec::new();
        for (position, arg) in expr.args().iter().enumerate() {
            if arg.depends_on(self.variable) {
                let mut args = expr.args().to_vec();
                args[position] = self.of(normaliser, arg)?;
                terms.push(Expr::raw(expr.head().clone(), args));
            }
        }
        Some(Expr::sum(terms))
    }

    fn of_power(&self, normaliser: &mut Normaliser, base: &Expr, exponent: &Expr) -> Option<Expr> {
        if normaliser.normal(base)?.has_ordered() {
            let count = exponent
                .as_integer()
                .filter(|count| count.abs() <= HIGHEST_POWER)?;
            if count == -1 {
                return Some(-base.powi(-1) * self.of(normaliser, base)? * base.powi(-1));
            }
            let factors =
                std::iter::repeat_n(base.powi(count.signum()), count.unsigned_abs() as usize);
            return self.of_multilinear(normaliser, &Expr::raw(Head::Mul, factors.collect()));
        }
        let by_base =
            exponent * base.pow(&(exponent - Expr::integer(1))) * self.of(normaliser, base)?;
        if !exponent.depends_on(self.variable) {
            return Some(by_base);
        }
        Some(
            by_base
                + base.pow(exponent) * base.then(Builtin::Ln) * self.of(normaliser, exponent)?,
        )
    }
}
