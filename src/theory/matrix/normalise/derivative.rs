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
    let slope = normaliser.termwise(&change, |normaliser, term| {
        slope_of_term(normaliser, term, &direction, &shape.rows)
    })?;
    (!slope.any_part(|part| part.contains(&direction))).then_some(slope)
}

/// The Jacobian `W` of `W H`, the gradient `Wᵀ` of `tr(W H)`, or the Jacobian `v W` of `v tr(W H)`.
/// The term is linear in the direction `H`, which has so many rows.
fn slope_of_term(
    normaliser: &mut Normaliser,
    term: &Monomial,
    direction: &Expr,
    rows: &Expr,
) -> Option<Polynomial> {
    if let Some((last, before)) = term.ordered.split_last()
        && last == direction
    {
        let slope = word_or_identity(normaliser, before, rows)?;
        return normaliser.multiply(&scalar_part(term), &slope);
    }
    let moving = term
        .powers
        .iter()
        .find(|power| power.base.contains(direction) && power.exponent.is_one())?;
    let gradient = gradient_of_kernel(normaliser, &moving.base, direction, rows)?;
    let slope = if term.ordered.is_empty() {
        gradient
    } else {
        gradient.then(Builtin::Transpose)
    };
    let slope = normaliser.normal(&slope)?;
    normaliser.multiply(&Polynomial::monomial(term.without(&moving.base)), &slope)
}

fn gradient_of_kernel(
    normaliser: &mut Normaliser,
    kernel: &Expr,
    direction: &Expr,
    rows: &Expr,
) -> Option<Expr> {
    match kernel.parts() {
        (Head::Call(Builtin::Trace), [word]) => {
            let mirrored = transposed(normaliser, word.factors())?;
            let mut forms = rotations(word.factors()).chain(rotations(&mirrored));
            let form = forms.find(|form| form.last() == Some(direction))?;
            let before = word_or_identity(normaliser, &form[..form.len() - 1], rows)?;
            Some(normaliser.frozen(&before).then(Builtin::Transpose))
        }
        (Head::Sum(_), [summand, ..]) => {
            let summand = normaliser.normal(summand)?;
            let gradient = normaliser.termwise(&summand, |normaliser, term| {
                slope_of_term(normaliser, term, direction, rows)
            })?;
            Some(kernel.with_body(gradient.to_expr()))
        }
        _ => None,
    }
}

fn word_or_identity(normaliser: &mut Normaliser, word: &[Expr], size: &Expr) -> Option<Polynomial> {
    if word.is_empty() {
        identity(normaliser, size)
    } else {
        product(normaliser, word)
    }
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
            // A fixed block stays as a factor of zero, so that it is not taken for a scalar.
            (Head::Matrix(_), _) => expr
                .try_map(|block| {
                    Ok::<_, ()>(self.of(normaliser, block).ok_or(())? + Expr::integer(0) * block)
                })
                .ok(),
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
