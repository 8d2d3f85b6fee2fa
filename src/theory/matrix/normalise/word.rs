//! The rules for neighbouring factors.

use std::ops::Range;

use super::block::Selector;
use super::factor::{
    as_inverse, as_transpose, identity, inverted, is_diagonal, is_identity, is_same_size, shape,
    shape_of_word, transposed,
};
use super::written;
use crate::core::{Builtin, Expr, Head};
use crate::symbolic::{Normaliser, Polynomial};

/// The normal form of a word.
pub fn product(normaliser: &mut Normaliser, word: &[Expr]) -> Option<Polynomial> {
    for (position, [left, right]) in word.array_windows().enumerate() {
        if let Some(joined) =
            joined(normaliser, left, right).or_else(|| commuted(normaliser, left, right))
        {
            return replaced(normaliser, word, position..position + 2, &joined);
        }
    }
    if let Some(sum) = as_one_sum(word) {
        let flat = without_sums(normaliser, word)?;
        if first_scalar(normaliser, &flat).is_some() {
            return normaliser.normal(&sum);
        }
    }
    let Some(part) = first_scalar(normaliser, word) else {
        return Some(Polynomial::ordered(word.to_vec()));
    };
    let form = &word[part.clone()];
    let form = transposed(normaliser, form)?.min(form.to_vec());
    replaced(
        normaliser,
        word,
        part,
        &Polynomial::kernel(written(&form).then(Builtin::Trace)),
    )
}

/// `A (∑ Bₖ) C = ∑ A Bₖ C`, by which a scalar can form across the edge of a sum.
pub fn as_one_sum(word: &[Expr]) -> Option<Expr> {
    word.iter().enumerate().find_map(|(position, factor)| {
        let (Head::Sum(index), [term, first, last]) = factor.parts() else {
            return None;
        };
        let fresh = index.copy(word);
        let mut inside = word.to_vec();
        inside[position] = term.with(index, &Expr::symbol(&fresh));
        Some(Expr::raw(
            Head::Sum(fresh),
            vec![written(&inside), first.clone(), last.clone()],
        ))
    })
}

/// The word with the word of its term in place of each sum.
fn without_sums(normaliser: &mut Normaliser, word: &[Expr]) -> Option<Vec<Expr>> {
    let mut flat = Vec::new();
    for factor in word {
        if let (Head::Sum(_), [term, ..]) = factor.parts() {
            let term = normaliser.normal(term)?;
            flat.extend(without_sums(normaliser, &term.terms().first()?.0.ordered)?);
        } else {
            flat.push(factor.clone());
        }
    }
    Some(flat)
}

/// The part from a row to the next column, with no other row between them.
fn first_scalar(normaliser: &mut Normaliser, word: &[Expr]) -> Option<Range<usize>> {
    let mut start = None;
    for (position, factor) in word.iter().enumerate() {
        let shape = shape(normaliser, factor)?;
        if shape.rows.is_one() {
            start = Some(position);
        } else if shape.columns.is_one()
            && let Some(start) = start
        {
            return Some(start..position + 1);
        }
    }
    None
}

/// The normal form of a word with a part of it replaced.
pub fn replaced(
    normaliser: &mut Normaliser,
    word: &[Expr],
    part: Range<usize>,
    replacement: &Polynomial,
) -> Option<Polynomial> {
    normaliser.termwise(replacement, |normaliser, monomial| {
        normaliser.spend(1)?;
        let ordered = [&word[..part.start], &monomial.ordered, &word[part.end..]].concat();
        normaliser.settled(monomial.with_ordered(ordered), 1.into())
    })
}

/// What two neighbours come to, if that has fewer factors.
pub fn joined(normaliser: &mut Normaliser, left: &Expr, right: &Expr) -> Option<Polynomial> {
    let shapes = [shape(normaliser, left)?, shape(normaliser, right)?];
    // A row that follows anything but a column starts a scalar, as in `I xᵀ y`.
    if shapes[1].rows.is_one() && !shapes[0].columns.is_one() {
        return None;
    }
    if is_identity(left) || is_identity(right) {
        let other = if is_identity(left) { right } else { left };
        return Some(Polynomial::ordered(vec![other.clone()]));
    }
    if inverted(normaliser, left) == *right || inverted(normaliser, right) == *left {
        return identity(normaliser, &shapes[0].rows);
    }
    let kronecker = Head::Call(Builtin::Kronecker);
    match (as_transpose(left).map(Expr::head), right.head()) {
        (Some(Head::Matrix(_)), Head::Matrix(_)) => {
            Selector::of(as_transpose(left)?)?.against(normaliser, &Selector::of(right)?)
        }
        (Some(Head::Call(Builtin::Vectorize)), Head::Call(Builtin::Vectorize)) => {
            inner_product(normaliser, &as_transpose(left)?.args()[0], &right.args()[0])
        }
        (_, Head::Call(Builtin::Kronecker)) if *left.head() == kronecker => {
            mixed_product(normaliser, left.args(), right.args())
        }
        (_, Head::Call(Builtin::Vectorize)) if *left.head() == kronecker => {
            sandwich(normaliser, left.args(), &right.args()[0])
        }
        _ => None,
    }
}

/// Diagonal matrices commute.
fn commuted(normaliser: &mut Normaliser, left: &Expr, right: &Expr) -> Option<Polynomial> {
    // An inverse must stay beside its matrix, so the two sort alike.
    let key = |factor: &Expr| as_inverse(factor).unwrap_or(factor).clone();
    let should_swap =
        key(left) > key(right) && is_diagonal(normaliser, left) && is_diagonal(normaliser, right);
    should_swap.then(|| Polynomial::ordered(vec![right.clone(), left.clone()]))
}

/// `vec(X)ᵀ vec(Y) = tr(Xᵀ Y)` for matrices of one shape.
fn inner_product(normaliser: &mut Normaliser, x: &Expr, y: &Expr) -> Option<Polynomial> {
    let rows = [
        shape_of_word(normaliser, x.factors())?.rows,
        shape_of_word(normaliser, y.factors())?.rows,
    ];
    if !is_same_size(normaliser, &rows[0], &rows[1]) {
        return None;
    }
    normaliser.normal(&Builtin::Inner.of([x.clone(), y.clone()]))
}

/// `(A ⊗ B)(C ⊗ D) = A C ⊗ B D`, where those products exist.
fn mixed_product(normaliser: &mut Normaliser, left: &[Expr], right: &[Expr]) -> Option<Polynomial> {
    if !fits(normaliser, &left[0], &right[0])? || !fits(normaliser, &left[1], &right[1])? {
        return None;
    }
    normaliser.normal(&Builtin::Kronecker.of([&left[0] * &right[0], &left[1] * &right[1]]))
}

/// `(A ⊗ B) vec(X) = vec(B X Aᵀ)`, where that product exists.
fn sandwich(normaliser: &mut Normaliser, kronecker: &[Expr], x: &Expr) -> Option<Polynomial> {
    let after = written(&transposed(normaliser, kronecker[0].factors())?);
    if !fits(normaliser, &kronecker[1], x)? || !fits(normaliser, x, &after)? {
        return None;
    }
    normaliser.normal(&(&kronecker[1] * x * after).then(Builtin::Vectorize))
}

fn fits(normaliser: &mut Normaliser, left: &Expr, right: &Expr) -> Option<bool> {
    let columns = shape_of_word(normaliser, left.factors())?.columns;
    let rows = shape_of_word(normaliser, right.factors())?.rows;
    Some(is_same_size(normaliser, &columns, &rows))
}

pub fn vectorised(normaliser: &mut Normaliser, word: &[Expr]) -> Option<Polynomial> {
    let is_column = shape_of_word(normaliser, word)?.columns.is_one();
    Some(Polynomial::ordered(match is_column {
        true => word.to_vec(),
        false => vec![written(word).then(Builtin::Vectorize)],
    }))
}

pub fn kronecker(normaliser: &mut Normaliser, left: &[Expr], right: &[Expr]) -> Option<Polynomial> {
    match (left, right) {
        ([], word) | (word, []) => Some(Polynomial::ordered(word.to_vec())),
        ([a], [b]) if is_identity(a) && is_identity(b) => {
            identity(normaliser, &(&a.args()[0] * &b.args()[0]))
        }
        _ => {
            let factor = Builtin::Kronecker.of([written(left), written(right)]);
            Some(Polynomial::ordered(vec![factor]))
        }
    }
}
