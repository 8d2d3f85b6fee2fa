//! The shapes, properties, transposes and inverses of single factors.

use super::{block, written};
use crate::core::{Builtin, Expr, Head, Properties, Shape, Sort};
use crate::symbolic::{Normaliser, Polynomial};

pub fn identity(normaliser: &mut Normaliser, size: &Expr) -> Option<Polynomial> {
    let size = normaliser.expanded(size)?;
    Some(match size.is_one() {
        true => Polynomial::one(),
        false => Polynomial::ordered(vec![size.then(Builtin::Identity)]),
    })
}

pub fn is_identity(factor: &Expr) -> bool {
    *factor.head() == Head::Call(Builtin::Identity)
}

/// The matrix that a factor is the inverse of.
pub fn as_inverse(factor: &Expr) -> Option<&Expr> {
    (*factor.head() == Head::Pow).then(|| &factor.args()[0])
}

pub fn as_transpose(factor: &Expr) -> Option<&Expr> {
    (*factor.head() == Head::Call(Builtin::Transpose)).then(|| &factor.args()[0])
}

/// What is assumed of a symbol, with what follows from that. Only real matrices have these properties.
pub fn properties(normaliser: &Normaliser, factor: &Expr) -> Properties {
    let mut known = match factor.head() {
        Head::Symbol(symbol) if symbol.shape().is_some_and(Shape::is_square) => {
            let mut stated = normaliser
                .premises()
                .properties_of(symbol)
                .unwrap_or_default();
            stated.is_positive_definite &= symbol.sort() != Sort::Complex;
            stated
        }
        _ => Properties::default(),
    };
    known.is_symmetric |= known.is_positive_definite || known.is_diagonal;
    known.is_invertible |= known.is_positive_definite || known.is_orthogonal;
    known
}

pub fn is_diagonal(normaliser: &mut Normaliser, factor: &Expr) -> bool {
    let Some(inverted) = as_inverse(factor) else {
        return is_identity(factor) || properties(normaliser, factor).is_diagonal;
    };
    normaliser.normal(inverted).is_some_and(|sum| {
        let mut factors = sum
            .terms()
            .iter()
            .flat_map(|(monomial, _)| &monomial.ordered);
        factors.all(|factor| is_diagonal(normaliser, factor))
    })
}

pub fn shape(normaliser: &mut Normaliser, factor: &Expr) -> Option<Shape> {
    match factor.parts() {
        (Head::Symbol(symbol) | Head::Apply(symbol, _), _) => symbol.shape().cloned(),
        (Head::Call(Builtin::Identity), [size]) => Some(Shape::square(size.clone())),
        (Head::Call(Builtin::Conjugate), [inner]) => shape(normaliser, inner),
        (Head::Call(Builtin::Transpose), [inner]) => {
            shape(normaliser, inner).map(Shape::transposed)
        }
        (Head::Call(Builtin::Vectorize), [inner]) => {
            let inner = shape_of_word(normaliser, inner.factors())?;
            Some(Shape::column(inner.rows * inner.columns))
        }
        (Head::Call(Builtin::Kronecker), [a, b]) => {
            let [a, b] = [a, b].map(|word| shape_of_word(normaliser, word.factors()));
            let (a, b) = (a?, b?);
            Some(Shape {
                rows: a.rows * b.rows,
                columns: a.columns * b.columns,
            })
        }
        (Head::Sum(_), [term, ..]) => {
            let term = normaliser.normal(term)?;
            shape_of_sum(normaliser, &term)
        }
        (Head::Matrix(_), _) => block::Selector::of(factor).map(|selector| selector.shape()),
        (Head::Pow | Head::Call(Builtin::Exponential), [inner, ..]) => {
            let inner = normaliser.normal(inner)?;
            Some(Shape::square(shape_of_sum(normaliser, &inner)?.rows))
        }
        _ => None,
    }
}

pub fn shape_of_word(normaliser: &mut Normaliser, word: &[Expr]) -> Option<Shape> {
    let (Some(first), Some(last)) = (word.first(), word.last()) else {
        return Some(Shape::scalar());
    };
    Some(Shape {
        rows: shape(normaliser, first)?.rows,
        columns: shape(normaliser, last)?.columns,
    })
}

/// Zero has no shape.
pub fn shape_of_sum(normaliser: &mut Normaliser, sum: &Polynomial) -> Option<Shape> {
    shape_of_word(normaliser, &sum.terms().last()?.0.ordered)
}

pub fn is_same_size(normaliser: &mut Normaliser, a: &Expr, b: &Expr) -> bool {
    a == b
        || normaliser
            .normal(&(a - b))
            .is_some_and(|difference| difference.is_zero())
}

pub fn are_square(normaliser: &mut Normaliser, factors: &[Expr]) -> bool {
    factors.iter().all(|factor| {
        shape(normaliser, factor)
            .is_some_and(|shape| is_same_size(normaliser, &shape.rows, &shape.columns))
    })
}

/// `(A B)ᵀ = Bᵀ Aᵀ`.
pub fn transposed(normaliser: &mut Normaliser, word: &[Expr]) -> Option<Vec<Expr>> {
    word.iter()
        .rev()
        .map(|factor| transposed_factor(normaliser, factor))
        .collect()
}

fn transposed_factor(normaliser: &mut Normaliser, factor: &Expr) -> Option<Expr> {
    Some(match factor.parts() {
        (Head::Call(Builtin::Transpose), [inner]) => inner.clone(),
        (Head::Pow, [inner, _]) => {
            let inner = normaliser.normal(&inner.then(Builtin::Transpose))?;
            normaliser.frozen(&inner).powi(-1)
        }
        (Head::Call(Builtin::Kronecker), [a, b]) => {
            let [a, b] = [a, b].map(|word| transposed(normaliser, word.factors()));
            Builtin::Kronecker.of([written(&a?), written(&b?)])
        }
        (Head::Sum(_), [term, ..]) => {
            let sum = normaliser
                .normal(&factor.with_body(term.then(Builtin::Transpose)))?
                .to_expr();
            matches!(sum.head(), Head::Sum(_)).then_some(sum)?
        }
        _ if is_identity(factor) || properties(normaliser, factor).is_symmetric => factor.clone(),
        _ => factor.then(Builtin::Transpose),
    })
}

/// The inverse of a square factor. It is a factor too, unless the factor is the inverse of a sum.
pub fn inverted(normaliser: &mut Normaliser, factor: &Expr) -> Expr {
    let known = properties(normaliser, as_transpose(factor).unwrap_or(factor));
    match (as_inverse(factor), as_transpose(factor)) {
        (Some(inner), _) => inner.clone(),
        (_, Some(inner)) if known.is_orthogonal => inner.clone(),
        _ if is_identity(factor) || (known.is_orthogonal && known.is_symmetric) => factor.clone(),
        _ if known.is_orthogonal => factor.then(Builtin::Transpose),
        _ => factor.powi(-1),
    }
}
