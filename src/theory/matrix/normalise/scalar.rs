//! The scalars that are made from matrices: traces, determinants and entries, and their signs.

use super::block::Blocks;
use super::factor::{
    are_square, as_inverse, is_identity, properties, shape, shape_of_word, transposed,
};
use super::inverse::is_invertible;
use super::word::{as_one_sum, joined, product, replaced};
use super::{scalar_part, written};
use crate::core::{Builtin, Expr, Head};
use crate::symbolic::{Normaliser, Polynomial, Sign};

pub fn rotations(word: &[Expr]) -> impl Iterator<Item = Vec<Expr>> {
    (0..word.len()).map(|start| [&word[start..], &word[..start]].concat())
}

/// A trace is unchanged by rotation and by transposition.
pub fn trace(normaliser: &mut Normaliser, word: &[Expr]) -> Option<Polynomial> {
    let (first, last) = match word {
        [] => return Some(Polynomial::one()),
        [only] if is_identity(only) => return normaliser.normal(&only.args()[0]),
        [only]
            if let (Head::Call(Builtin::Kronecker), [a, b]) = only.parts()
                && are_square(normaliser, a.factors()) =>
        {
            return normaliser.normal(&(a.then(Builtin::Trace) * b.then(Builtin::Trace)));
        }

        _ => (word.first()?, word.last()?),
    };
    if word.len() > 1
        && let Some(joined) = joined(normaliser, last, first)
    {
        let rotated = rotations(word).last()?;
        let shorter = replaced(normaliser, &rotated, 0..2, &joined)?;
        let shorter = normaliser.frozen(&shorter);
        return normaliser.normal(&shorter.then(Builtin::Trace));
    }
    if let Some(sum) = as_one_sum(word) {
        return normaliser.normal(&sum.with_body(sum.args()[0].then(Builtin::Trace)));
    }
    let mut forms = Vec::new();
    for rotated in rotations(word) {
        // Cut between a column and a row, the word is a scalar.
        if shape(normaliser, &rotated[0])?.rows.is_one() {
            return product(normaliser, &rotated);
        }
        forms.extend([transposed(normaliser, &rotated)?, rotated]);
    }
    Some(Polynomial::kernel(
        written(&forms.into_iter().min()?).then(Builtin::Trace),
    ))
}

/// `det(k A B) = kⁿ det A det B` for square factors.
pub fn determinant(normaliser: &mut Normaliser, matrix: &Polynomial) -> Option<Polynomial> {
    if !matrix.has_ordered() {
        return Some(matrix.clone());
    }
    if let Some(by_blocks) =
        Blocks::of(normaliser, matrix).and_then(|blocks| blocks.determinant(normaliser))
    {
        return Some(by_blocks);
    }
    match matrix.terms() {
        [(monomial, coefficient)] if are_square(normaliser, &monomial.ordered) => {
            let size = shape_of_word(normaliser, &monomial.ordered)?.rows;
            let scale = normaliser.normal(
                &scalar_part(monomial)
                    .scaled(coefficient)
                    .to_expr()
                    .pow(&size),
            )?;
            monomial.ordered.iter().try_fold(scale, |product, factor| {
                let own = determinant_of_factor(normaliser, factor)?;
                normaliser.multiply(&product, &own)
            })
        }
        _ if let Some(by_lemma) = determinant_of_update(normaliser, matrix) => Some(by_lemma),
        _ => {
            let plain = normaliser.frozen(matrix);
            let transposed = normaliser.expanded(&plain.then(Builtin::Transpose))?;
            Some(Polynomial::kernel(
                plain.min(transposed).then(Builtin::Determinant),
            ))
        }
    }
}

/// `det(A + u vᵀ) = det(A) (1 + vᵀ A⁻¹ u)` for an invertible `A`.
fn determinant_of_update(normaliser: &mut Normaliser, matrix: &Polynomial) -> Option<Polynomial> {
    let mut is_column =
        |factor: &Expr| shape(normaliser, factor).is_some_and(|shape| shape.columns.is_one());
    let (update, rest) = matrix.partition(|term, _| term.ordered.iter().any(&mut is_column));
    let rest = normaliser.frozen(&rest);
    if update.terms().len() != 1 || rest.is_zero() || !is_invertible(normaliser, &rest) {
        return None;
    }
    let trace = (rest.powi(-1) * update.to_expr()).then(Builtin::Trace);
    normaliser.normal(&(rest.then(Builtin::Determinant) * (Expr::integer(1) + trace)))
}

fn determinant_of_factor(normaliser: &mut Normaliser, factor: &Expr) -> Option<Polynomial> {
    let determinant = |matrix: &Expr| matrix.then(Builtin::Determinant);
    match factor.parts() {
        (Head::Call(Builtin::Identity), _) => Some(Polynomial::one()),
        (Head::Call(Builtin::Transpose), [inner]) => normaliser.normal(&determinant(inner)),
        (Head::Pow, [inner, _]) => normaliser.normal(&determinant(inner).powi(-1)),
        // `det(A ⊗ B) = det(A)ⁿ det(B)ᵐ` for `A` of size `m` and `B` of size `n`.
        (Head::Call(Builtin::Kronecker), [a, b])
            if are_square(normaliser, a.factors()) && are_square(normaliser, b.factors()) =>
        {
            let [m, n] = [a, b].map(|word| Some(shape_of_word(normaliser, word.factors())?.rows));
            normaliser.normal(&(determinant(a).pow(&n?) * determinant(b).pow(&m?)))
        }
        _ => Some(Polynomial::kernel(determinant(factor))),
    }
}

/// An entry of a symbol is a kernel, and that of a symmetric one has its indices in order.
pub fn entry(
    normaliser: &mut Normaliser,
    matrix: &Expr,
    row: &Expr,
    column: &Expr,
) -> Option<Polynomial> {
    if !matches!(matrix.head(), Head::Symbol(_)) {
        return None;
    }
    let mut indices = [normaliser.expanded(row)?, normaliser.expanded(column)?];
    if properties(normaliser, matrix).is_symmetric {
        indices.sort();
    }
    let [row, column] = indices;
    Some(Polynomial::kernel(Builtin::Entry.of([
        normaliser.with_normal_arguments(matrix)?,
        row,
        column,
    ])))
}

pub fn sign(normaliser: &mut Normaliser, kernel: &Expr) -> Sign {
    if normaliser.premises().is_complex {
        return Sign::Unknown;
    }
    match kernel.parts() {
        (Head::Call(Builtin::Determinant), [matrix]) => definiteness(normaliser, matrix),
        (Head::Call(Builtin::Trace), [word]) => {
            let signs =
                rotations(word.factors()).map(|rotated| definiteness_of_word(normaliser, &rotated));
            signs.max().unwrap_or(Sign::Unknown)
        }
        _ => Sign::Unknown,
    }
}

/// The sign of the eigenvalues of a real symmetric matrix. Nothing is known of any other.
pub fn definiteness(normaliser: &mut Normaliser, matrix: &Expr) -> Sign {
    let Some(sum) = normaliser.normal(matrix) else {
        return Sign::Unknown;
    };
    let mut best = Sign::NotNegative;
    for (monomial, coefficient) in sum.terms() {
        let scale = normaliser.sign_of(&scalar_part(monomial).scaled(coefficient).to_expr());
        match scale.min(definiteness_of_word(normaliser, &monomial.ordered)) {
            Sign::Unknown => return Sign::Unknown,
            sign => best = best.max(sign),
        }
    }
    best
}

/// `Wᵀ P W` is semidefinite if `P` is.
fn definiteness_of_word(normaliser: &mut Normaliser, word: &[Expr]) -> Sign {
    match word {
        [] => Sign::Positive,
        [only] if is_identity(only) || properties(normaliser, only).is_positive_definite => {
            Sign::Positive
        }
        [only] if let (Head::Sum(_), [term, ..]) = only.parts() => {
            definiteness(normaliser, term).min(Sign::NotNegative)
        }
        [only] => as_inverse(only).map_or(Sign::Unknown, |inverted| {
            match definiteness(normaliser, inverted) {
                Sign::Unknown => Sign::Unknown,
                _ => Sign::Positive,
            }
        }),
        [first, middle @ .., last] => {
            let is_mirrored = transposed(normaliser, std::slice::from_ref(first))
                .is_some_and(|mirror| mirror[0] == *last);
            if is_mirrored {
                definiteness_of_word(normaliser, middle).min(Sign::NotNegative)
            } else {
                Sign::Unknown
            }
        }
    }
}
