//! Matrices that are written out, by entries or by blocks.
//!
//! Such a matrix is `∑ Jᵢ Aᵢⱼ Jⱼᵀ`, where the *selector* `Jᵢ` is the `i`-th block column of the identity.

use itertools::Itertools;

use super::factor::{as_transpose, identity, is_same_size, shape_of_sum};
use super::inverse::is_invertible;
use crate::core::{Builtin, Expr, Head, Shape};
use crate::symbolic::{Normaliser, Polynomial};
use crate::theory::Theory;

/// Cofactor expansion takes factorial time.
const LARGEST_EXPANDED: usize = 5;

pub struct Selector {
    /// The sizes of the blocks.
    pub sizes: Vec<Expr>,
    chosen: usize,
}

impl Selector {
    pub fn of(factor: &Expr) -> Option<Selector> {
        let (Head::Matrix(1), blocks) = factor.parts() else {
            return None;
        };
        let size = |block: &Expr| match block.parts() {
            (Head::Call(Builtin::Identity), [size])
            | (Head::Call(Builtin::Filled), [_, size, _]) => size.clone(),
            _ => Expr::integer(1),
        };
        Some(Selector {
            sizes: blocks.iter().map(size).collect(),
            chosen: blocks.iter().position(|block| {
                block.is_one() || *block.head() == Head::Call(Builtin::Identity)
            })?,
        })
    }

    pub fn shape(&self) -> Shape {
        Shape {
            rows: Expr::sum(self.sizes.iter().cloned()),
            columns: self.sizes[self.chosen].clone(),
        }
    }

    /// `Jᵢᵀ Jⱼ = δᵢⱼ I`, for the same sizes.
    pub fn against(&self, normaliser: &mut Normaliser, other: &Selector) -> Option<Polynomial> {
        if self.sizes != other.sizes {
            return None;
        }
        match self.chosen == other.chosen {
            true => identity(normaliser, &self.sizes[self.chosen]),
            false => Some(Polynomial::zero()),
        }
    }
}

/// The selector as a word, which is empty if there is one block.
fn selector(sizes: &[Expr], chosen: usize, is_transposed: bool) -> Polynomial {
    let width = &sizes[chosen];
    let block = |(position, size): (usize, &Expr)| match (
        position == chosen,
        size.is_one() && width.is_one(),
    ) {
        (is_chosen, true) => Expr::integer(is_chosen.into()),
        (true, false) => size.then(Builtin::Identity),
        (false, false) => Builtin::Filled.of([Expr::integer(0), size.clone(), width.clone()]),
    };
    let column = Expr::raw(
        Head::Matrix(1),
        sizes.iter().enumerate().map(block).collect(),
    );
    match (sizes.len(), is_transposed) {
        (1, _) => Polynomial::one(),
        (_, true) => Polynomial::ordered(vec![column.then(Builtin::Transpose)]),
        (_, false) => Polynomial::ordered(vec![column]),
    }
}

fn product_of_three(
    normaliser: &mut Normaliser,
    [a, b, c]: [&Polynomial; 3],
) -> Option<Polynomial> {
    let left = normaliser.multiply(a, b)?;
    normaliser.multiply(&left, c)
}

pub fn from_blocks(
    normaliser: &mut Normaliser,
    blocks: &[Expr],
    columns: usize,
) -> Option<Polynomial> {
    let mut values = Vec::new();
    let mut shapes = Vec::new();
    for block in blocks {
        let value = normaliser.normal(block)?;
        let shape = match block.parts() {
            (Head::Call(Builtin::Filled), [_, rows, columns]) => Shape {
                rows: rows.clone(),
                columns: columns.clone(),
            },
            _ if value.is_zero() && !block.any(|part| Theory::of(part).is_some()) => {
                Shape::scalar()
            }
            _ => shape_of_sum(normaliser, &value)?,
        };
        shapes.push(Shape {
            rows: normaliser.expanded(&shape.rows)?,
            columns: normaliser.expanded(&shape.columns)?,
        });
        values.push(value);
    }
    let heights: Vec<_> = shapes
        .iter()
        .step_by(columns)
        .map(|shape| shape.rows.clone())
        .collect();
    let widths: Vec<_> = shapes
        .iter()
        .take(columns)
        .map(|shape| shape.columns.clone())
        .collect();
    let fills_its_place = |(place, shape): (usize, &Shape)| {
        shape.rows == heights[place / columns] && shape.columns == widths[place % columns]
    };
    if blocks.len() != heights.len() * columns || !shapes.iter().enumerate().all(fills_its_place) {
        return None;
    }
    assembled(normaliser, &values, &heights, &widths)
}

fn assembled(
    normaliser: &mut Normaliser,
    blocks: &[Polynomial],
    heights: &[Expr],
    widths: &[Expr],
) -> Option<Polynomial> {
    let mut terms = Vec::new();
    for (place, block) in blocks.iter().enumerate() {
        let before = selector(heights, place / widths.len(), false);
        let after = selector(widths, place % widths.len(), true);
        terms.push(product_of_three(normaliser, [&before, block, &after])?);
    }
    Some(Polynomial::sum(terms))
}

/// The sizes of the blocks of rows that some term starts with, or of columns that one ends with.
pub fn partition(matrix: &Polynomial) -> Option<Vec<Expr>> {
    matrix.terms().iter().find_map(|(monomial, _)| {
        let at_start = Selector::of(monomial.ordered.first()?);
        let selector =
            at_start.or_else(|| Selector::of(as_transpose(monomial.ordered.last()?)?))?;
        Some(selector.sizes)
    })
}

/// `I = ∑ Jᵢ Jᵢᵀ`.
pub fn identity_by_blocks(
    normaliser: &mut Normaliser,
    size: &Expr,
    sizes: &[Expr],
) -> Option<Polynomial> {
    if !is_same_size(normaliser, size, &Expr::sum(sizes.iter().cloned())) {
        return None;
    }
    let projection = |chosen: usize| {
        normaliser.multiply(
            &selector(sizes, chosen, false),
            &selector(sizes, chosen, true),
        )
    };
    (0..sizes.len())
        .map(projection)
        .collect::<Option<Vec<_>>>()
        .map(Polynomial::sum)
}

/// A square matrix cut into blocks, with square ones on the diagonal.
pub struct Blocks {
    sizes: Vec<Expr>,
    /// By rows.
    blocks: Vec<Expr>,
}

impl Blocks {
    /// The blocks of a square matrix that is written out.
    pub fn of(normaliser: &mut Normaliser, matrix: &Polynomial) -> Option<Blocks> {
        let sizes = partition(matrix).filter(|sizes| sizes.len() <= LARGEST_EXPANDED)?;
        let mut blocks = Vec::new();
        for (row, column) in (0..sizes.len()).cartesian_product(0..sizes.len()) {
            let [before, after] = [selector(&sizes, row, true), selector(&sizes, column, false)];
            let block = product_of_three(normaliser, [&before, matrix, &after])?;
            blocks.push(normaliser.frozen(&block));
        }
        // A selector that is left over belongs to another way of cutting.
        let is_selector = |part: &Expr| matches!(part.head(), Head::Matrix(_));
        (!blocks.iter().any(|block| block.any(is_selector))).then_some(Blocks { sizes, blocks })
    }

    fn has_scalar_entries(&self) -> bool {
        self.sizes.iter().all(Expr::is_one)
    }

    /// By cofactors, or for two blocks by `det A · det(D - C A⁻¹ B)` where `A` is invertible.
    pub fn determinant(&self, normaliser: &mut Normaliser) -> Option<Polynomial> {
        let all: Vec<_> = (0..self.sizes.len()).collect();
        let determinant = |block: &Expr| block.then(Builtin::Determinant);
        let value = match self.blocks.as_slice() {
            _ if self.has_scalar_entries() => self.minor(&all, &all),
            [a, b, c, d] if b.is_zero() || c.is_zero() => determinant(a) * determinant(d),
            [a, b, c, d] if is_invertible(normaliser, a) => {
                determinant(a) * determinant(&(d - c * a.powi(-1) * b))
            }
            [a, b, c, d] if is_invertible(normaliser, d) => {
                determinant(d) * determinant(&(a - b * d.powi(-1) * c))
            }
            _ => return None,
        };
        normaliser.normal(&value)
    }

    /// The cofactors over the determinant.
    pub fn inverse(&self, normaliser: &mut Normaliser) -> Option<Polynomial> {
        if !self.has_scalar_entries() {
            return None;
        }
        let all: Vec<_> = (0..self.sizes.len()).collect();
        let without = |gone: usize| {
            all.iter()
                .copied()
                .filter(|own| *own != gone)
                .collect::<Vec<_>>()
        };
        let reciprocal = self.minor(&all, &all).powi(-1);
        let mut entries = Vec::new();
        for (row, column) in all.iter().copied().cartesian_product(all.iter().copied()) {
            let cofactor = alternating(row + column) * self.minor(&without(column), &without(row));
            entries.push(normaliser.normal(&(cofactor * &reciprocal))?);
        }
        assembled(normaliser, &entries, &self.sizes, &self.sizes)
    }

    fn minor(&self, rows: &[usize], columns: &[usize]) -> Expr {
        let Some((row, later_rows)) = rows.split_first() else {
            return Expr::integer(1);
        };
        Expr::sum(columns.iter().enumerate().map(|(position, column)| {
            let others = [&columns[..position], &columns[position + 1..]].concat();
            alternating(position)
                * &self.blocks[row * self.sizes.len() + column]
                * self.minor(later_rows, &others)
        }))
    }
}

fn alternating(count: usize) -> Expr {
    Expr::integer(if count.is_multiple_of(2) { 1 } else { -1 })
}
