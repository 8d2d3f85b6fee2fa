//! The rules for vectors and matrices.
//!
//! A *word* is a product of *factors*. A factor is a symbol, an identity, the column that selects a
//! block, a Kronecker product or a vectorisation of words, a finite sum of a word, a transpose, or an inverse. A word from a
//! row to a column is a scalar, and becomes a kernel under a trace.

mod block;
mod derivative;
mod factor;
mod gaussian;
mod inverse;
mod scalar;
mod word;

pub use derivative::derivative;
pub use gaussian::integral;
pub use inverse::{inverse, restated};
pub use scalar::sign;
pub use word::product;

use crate::core::{Builtin, Expr, Head};
use crate::rational::Rational;
use crate::symbolic::{Monomial, Normaliser, Polynomial};

pub fn normal(normaliser: &mut Normaliser, expr: &Expr) -> Option<Polynomial> {
    use Builtin::*;
    match expr.parts() {
        (Head::Symbol(symbol) | Head::Apply(symbol, _), _) => {
            let factor = normaliser.with_normal_arguments(expr)?;
            Some(match symbol.shape()?.is_scalar() {
                true => Polynomial::kernel(factor),
                false => Polynomial::ordered(vec![factor]),
            })
        }
        (Head::Call(Conjugate), [symbol]) => {
            let factor = normaliser.with_normal_arguments(symbol)?.then(Conjugate);
            (!symbol.head().symbol()?.shape()?.is_scalar())
                .then(|| Polynomial::ordered(vec![factor]))
        }
        (Head::Call(Exponential), [exponent]) => {
            let exponent = normaliser.expanded(exponent).filter(|own| !own.is_zero())?;
            Some(Polynomial::ordered(vec![exponent.then(Exponential)]))
        }
        (Head::Matrix(columns), blocks) => block::from_blocks(normaliser, blocks, *columns),
        (Head::Call(Identity), [size]) => factor::identity(normaliser, size),
        (Head::Call(Filled), [value, ..]) if value.is_zero() => Some(Polynomial::zero()),
        (Head::Call(Filled), [value, rows, columns]) if rows.is_one() && columns.is_one() => {
            normaliser.normal(value)
        }
        (Head::Call(Transpose), [inner]) => wordwise(normaliser, inner, |normaliser, word| {
            let transposed = factor::transposed(normaliser, word)?;
            product(normaliser, &transposed)
        }),
        (Head::Call(Trace), [inner]) => wordwise(normaliser, inner, scalar::trace),
        (Head::Call(Vectorize), [inner]) => wordwise(normaliser, inner, word::vectorised),
        (Head::Call(Kronecker), [a, b]) => wordwise(normaliser, a, |normaliser, left| {
            wordwise(normaliser, b, |normaliser, right| {
                word::kronecker(normaliser, left, right)
            })
        }),
        (Head::Call(Determinant), [inner]) => {
            let matrix = normaliser.normal(inner)?;
            scalar::determinant(normaliser, &matrix)
        }
        (Head::Call(Inner), [a, b]) => normaliser.normal(&(a.then(Transpose) * b).then(Trace)),
        (Head::Call(Norm), [inner]) if !normaliser.premises().is_complex => {
            normaliser.normal(&Inner.of([inner.clone(), inner.clone()]).sqrt())
        }
        (Head::Call(Entry), [matrix, row, column]) => {
            scalar::entry(normaliser, matrix, row, column)
        }
        _ => None,
    }
}

/// Applies a linear map, which is given for words. The word of a scalar is empty.
fn wordwise(
    normaliser: &mut Normaliser,
    expr: &Expr,
    mut map: impl FnMut(&mut Normaliser, &[Expr]) -> Option<Polynomial>,
) -> Option<Polynomial> {
    let polynomial = normaliser.normal(expr)?;
    normaliser.termwise(&polynomial, |normaliser, monomial| {
        let image = map(normaliser, &monomial.ordered)?;
        normaliser.multiply(&scalar_part(monomial), &image)
    })
}

fn scalar_part(monomial: &Monomial) -> Polynomial {
    Polynomial::term(monomial.with_ordered(Vec::new()), Rational::ONE)
}

fn written(word: &[Expr]) -> Expr {
    Expr::product(word.iter().cloned())
}
