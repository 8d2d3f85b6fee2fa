//! Inverses, and the identities that follow from `S S⁻¹ = I` for a sum `S`.
//!
//! An inverse arises only from one that is written, or of a matrix that is known to be invertible.

use std::ops::Range;

use super::block::{Blocks, identity_by_blocks, partition};
use super::factor::{
    are_square, as_inverse, as_transpose, identity, inverted, is_identity, properties, shape,
};
use super::word::replaced;
use super::{scalar, scalar_part};
use crate::core::{Builtin, Expr, Head};
use crate::symbolic::{Monomial, Normaliser, Polynomial};

pub fn inverse(normaliser: &mut Normaliser, base: &Polynomial) -> Option<Polynomial> {
    if let Some(by_cofactors) =
        Blocks::of(normaliser, base).and_then(|blocks| blocks.inverse(normaliser))
    {
        return Some(by_cofactors);
    }
    match base.terms() {
        // `(k A B)⁻¹ = B⁻¹ A⁻¹ / k` for square factors.
        [(monomial, coefficient)] if are_square(normaliser, &monomial.ordered) => {
            let scale =
                normaliser.normal(&scalar_part(monomial).scaled(coefficient).to_expr().powi(-1))?;
            monomial
                .ordered
                .iter()
                .rev()
                .try_fold(scale, |product, factor| {
                    let inverse = inverse_of_factor(normaliser, factor)?;
                    normaliser.multiply(&product, &inverse)
                })
        }
        _ => Some(Polynomial::ordered(vec![normaliser.frozen(base).powi(-1)])),
    }
}

fn inverse_of_factor(normaliser: &mut Normaliser, factor: &Expr) -> Option<Polynomial> {
    match factor.parts() {
        (Head::Pow, [inner, _]) => normaliser.normal(inner),
        // `(A ⊗ B)⁻¹ = A⁻¹ ⊗ B⁻¹` for square factors.
        (Head::Call(Builtin::Kronecker), [a, b])
            if are_square(normaliser, a.factors()) && are_square(normaliser, b.factors()) =>
        {
            normaliser.normal(&Builtin::Kronecker.of([a.powi(-1), b.powi(-1)]))
        }
        _ => Some(Polynomial::ordered(vec![inverted(normaliser, factor)])),
    }
}

/// Whether a square matrix is invertible by assumption, or because the claim divides by it or by its determinant.
pub fn is_invertible(normaliser: &mut Normaliser, matrix: &Expr) -> bool {
    let Some(normal) = normaliser.normal(matrix) else {
        return false;
    };
    let divisors = normaliser.divisors();
    let is_it = |divisor: &Expr| {
        let inner = match divisor.parts() {
            (Head::Call(Builtin::Determinant), [inner]) => inner,
            _ => divisor,
        };
        normaliser.normal(inner).as_ref() == Some(&normal)
    };
    if divisors.iter().any(is_it) {
        return true;
    }
    let is_assumed = |factor: &Expr| {
        properties(normaliser, as_transpose(factor).unwrap_or(factor)).is_invertible
    };
    matches!(normal.terms(), [(monomial, _)] if monomial.powers.is_empty() && monomial.ordered.iter().all(is_assumed))
        || normaliser.is_nonzero(&matrix.then(Builtin::Determinant))
}

/// Another polynomial that is zero only if this one is.
pub fn restated(normaliser: &mut Normaliser, polynomial: &Polynomial) -> Option<Polynomial> {
    let is_trace = |part: &Expr| *part.head() == Head::Call(Builtin::Trace);
    if !polynomial.has_ordered() && !polynomial.any_part(is_trace) {
        return None;
    }
    let mut reduced = polynomial.clone();
    loop {
        let next = normaliser.termwise(&reduced, with_inverse_cancelled)?;
        if next == reduced {
            break;
        }
        reduced = next;
    }
    if reduced != *polynomial {
        return Some(reduced);
    }
    with_identity_by_blocks(normaliser, polynomial)
        .or_else(|| with_end_cleared(normaliser, polynomial, End::Left))
        .or_else(|| with_end_cleared(normaliser, polynomial, End::Right))
}

/// One cancellation in the word of a term, or under one of its traces.
fn with_inverse_cancelled(normaliser: &mut Normaliser, monomial: &Monomial) -> Option<Polynomial> {
    normaliser.spend(1)?;
    if let Some((part, replacement)) = cancellation(normaliser, &monomial.ordered) {
        let word = replaced(normaliser, &monomial.ordered, part, &replacement)?;
        return normaliser.multiply(&scalar_part(monomial), &word);
    }
    for power in &monomial.powers {
        let (Head::Call(Builtin::Trace), [inner]) = power.base.parts() else {
            continue;
        };
        if power.exponent.as_integer().is_none_or(|count| count < 0) {
            continue;
        }
        for rotated in scalar::rotations(inner.factors()) {
            if let Some((part, replacement)) = cancellation(normaliser, &rotated) {
                let word = replaced(normaliser, &rotated, part, &replacement)?;
                let trace = normaliser.frozen(&word).then(Builtin::Trace);
                let value = normaliser.normal(&trace.pow(&power.exponent))?;
                return normaliser
                    .multiply(&value, &Polynomial::monomial(monomial.without(&power.base)));
            }
        }
    }
    Some(Polynomial::monomial(monomial.clone()))
}

/// `S⁻¹ W = (I - S⁻¹ R) / c` for `S = c W + R`, where `W` is the longest word and `c ≠ 0`; and its mirror image.
fn cancellation(normaliser: &mut Normaliser, word: &[Expr]) -> Option<(Range<usize>, Polynomial)> {
    word.iter().enumerate().find_map(|(position, factor)| {
        let sum = normaliser.normal(as_inverse(factor)?)?;
        let words = sum.terms().iter().map(|(monomial, _)| &monomial.ordered);
        let longest =
            words.max_by_key(|word| (!word.iter().all(is_identity), word.len(), *word))?;
        let (part, end) = if word[position + 1..].starts_with(longest) {
            (position..position + 1 + longest.len(), End::Left)
        } else if word[..position].ends_with(longest) {
            (position - longest.len()..position + 1, End::Right)
        } else {
            return None;
        };
        let (leading, rest) = sum.partition(|monomial, _| monomial.ordered == *longest);
        let scale = normaliser
            .termwise(&leading, |_, monomial| Some(scalar_part(monomial)))?
            .to_expr();
        if !normaliser.is_nonzero(&scale) {
            return None;
        }
        let others = end.multiply(
            normaliser,
            &Polynomial::ordered(vec![factor.clone()]),
            &rest,
        )?;
        let size = shape(normaliser, factor)?.rows;
        let replacement = identity(normaliser, &size)?.minus(&others);
        let reciprocal = normaliser.normal(&scale.powi(-1))?;
        Some((part, normaliser.multiply(&reciprocal, &replacement)?))
    })
}

fn with_identity_by_blocks(
    normaliser: &mut Normaliser,
    polynomial: &Polynomial,
) -> Option<Polynomial> {
    let (identities, others) = polynomial.partition(
        |monomial, _| matches!(monomial.ordered.as_slice(), [only] if is_identity(only)),
    );
    let size = &identities.terms().first()?.0.ordered[0].args()[0];
    let by_blocks = identity_by_blocks(normaliser, size, &partition(&others)?)?;
    let expanded = normaliser.termwise(&identities, |normaliser, monomial| {
        normaliser.multiply(&scalar_part(monomial), &by_blocks)
    })?;
    Some(others.plus(&expanded))
}

#[derive(Clone, Copy)]
enum End {
    Left,
    Right,
}

impl End {
    /// The product with `outer` at this end.
    fn multiply(
        self,
        normaliser: &mut Normaliser,
        outer: &Polynomial,
        inner: &Polynomial,
    ) -> Option<Polynomial> {
        match self {
            End::Left => normaliser.multiply(outer, inner),
            End::Right => normaliser.multiply(inner, outer),
        }
    }

    /// The factor at this end, and the others.
    fn split(self, word: &[Expr]) -> Option<(&Expr, &[Expr])> {
        match self {
            End::Left => word.split_first(),
            End::Right => word.split_last(),
        }
    }
}

/// `P = 0` if `S P = 0`, where the inverse of `S` stands at the end of a term.
fn with_end_cleared(
    normaliser: &mut Normaliser,
    polynomial: &Polynomial,
    end: End,
) -> Option<Polynomial> {
    let words = polynomial
        .terms()
        .iter()
        .filter_map(|(monomial, _)| end.split(&monomial.ordered));
    let (alone, in_words): (Vec<_>, Vec<_>) = words
        .filter(|(outer, _)| as_inverse(outer).is_some())
        .partition(|(_, others)| others.is_empty());
    // An inverse that stands alone is what an identity is about. Otherwise the simplest adds the fewest terms.
    let size = |(outer, _): &(&Expr, &[Expr])| outer.size();
    let (inverse, _) = alone
        .into_iter()
        .max_by_key(size)
        .or_else(|| in_words.into_iter().min_by_key(size))?;
    let matrix = normaliser.normal(as_inverse(inverse)?)?;
    normaliser.termwise(polynomial, |normaliser, monomial| {
        match end.split(&monomial.ordered)? {
            (outer, []) if outer == inverse => {
                let size = shape(normaliser, inverse)?.rows;
                let identity = identity(normaliser, &size)?;
                normaliser.multiply(&scalar_part(monomial), &identity)
            }
            (outer, others) if outer == inverse => {
                Some(Polynomial::monomial(monomial.with_ordered(others.to_vec())))
            }
            _ => end.multiply(normaliser, &matrix, &Polynomial::monomial(monomial.clone())),
        }
    })
}
