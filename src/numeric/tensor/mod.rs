//! Matrices of scalar expressions.

mod square;
#[cfg(test)]
mod tests;

use itertools::{Itertools, iproduct};

use super::Evaluated;
use crate::core::{Expr, NoValue, Unsupported};

const MISFIT: NoValue = NoValue::Unsupported(Unsupported::Misfit);

/// A scalar is a 1 by 1 tensor.
#[derive(Clone, Debug)]
pub struct Tensor {
    pub rows: usize,
    pub columns: usize,
    /// By rows.
    pub entries: Vec<Expr>,
}

impl Tensor {
    /// The most rows or columns, since a product takes their cube.
    pub const MOST_SIZE: usize = 100;

    pub fn scalar(value: Expr) -> Tensor {
        Tensor::column(vec![value])
    }

    pub fn column(entries: Vec<Expr>) -> Tensor {
        Tensor {
            rows: entries.len(),
            columns: 1,
            entries,
        }
    }

    pub fn from_fn(
        rows: usize,
        columns: usize,
        mut entry: impl FnMut(usize, usize) -> Expr,
    ) -> Tensor {
        let entries = iproduct!(0..rows, 0..columns).map(|(row, column)| entry(row, column));
        Tensor {
            rows,
            columns,
            entries: entries.collect(),
        }
    }

    pub fn from_diagonal(diagonal: &[Expr]) -> Tensor {
        Tensor::from_fn(diagonal.len(), diagonal.len(), |row, column| {
            if row == column {
                diagonal[row].clone()
            } else {
                Expr::integer(0)
            }
        })
    }

    pub fn identity(size: usize) -> Tensor {
        Tensor::from_diagonal(&vec![Expr::integer(1); size])
    }

    pub fn from_blocks(blocks: &[Tensor], per_row: usize) -> Evaluated<Tensor> {
        let mut whole = Tensor {
            rows: 0,
            columns: blocks[..per_row].iter().map(|block| block.columns).sum(),
            entries: Vec::new(),
        };
        for band in blocks.chunks(per_row) {
            let height = band[0].rows;
            let mut under_top = band.iter().zip(blocks);
            if under_top.any(|(block, top)| block.rows != height || block.columns != top.columns) {
                return Err(MISFIT);
            }
            for (row, block) in iproduct!(0..height, band) {
                whole.entries.extend_from_slice(block.row(row));
            }
            whole.rows += height;
        }
        Ok(whole)
    }

    pub fn at(&self, row: usize, column: usize) -> &Expr {
        &self.entries[row * self.columns + column]
    }

    fn row(&self, row: usize) -> &[Expr] {
        &self.entries[row * self.columns..][..self.columns]
    }

    pub fn diagonal(&self) -> Vec<Expr> {
        let places = 0..self.rows.min(self.columns);
        places.map(|place| self.at(place, place).clone()).collect()
    }

    pub fn is_scalar(&self) -> bool {
        self.entries.len() == 1
    }

    /// Whether it is the scalar 0, which an empty sum gives whatever the shape of its terms.
    pub fn is_plain_zero(&self) -> bool {
        self.is_scalar() && self.entries[0].is_zero()
    }

    pub fn into_scalar(self) -> Evaluated<Expr> {
        self.entries.into_iter().exactly_one().map_err(|_| MISFIT)
    }

    pub fn map(&self, change: impl FnMut(&Expr) -> Expr) -> Tensor {
        Tensor {
            entries: self.entries.iter().map(change).collect(),
            ..*self
        }
    }

    pub fn try_map(&self, change: impl FnMut(&Expr) -> Evaluated<Expr>) -> Evaluated<Tensor> {
        Ok(Tensor {
            entries: self.entries.iter().map(change).collect::<Evaluated<_>>()?,
            ..*self
        })
    }

    /// Combines the entries at each position. A plain zero fits any shape.
    pub fn zip(tensors: &[Tensor], combine: impl FnMut(Vec<Expr>) -> Expr) -> Evaluated<Tensor> {
        let largest = tensors.iter().max_by_key(|tensor| tensor.entries.len());
        let largest = largest.ok_or(MISFIT)?;
        let fits = |tensor: &Tensor| {
            (tensor.rows, tensor.columns) == (largest.rows, largest.columns)
                || tensor.is_plain_zero()
        };
        if !tensors.iter().all(fits) {
            return Err(MISFIT);
        }
        let operands = (0..largest.entries.len()).map(|position| {
            let entry = |tensor: &Tensor| tensor.entries[position % tensor.entries.len()].clone();
            tensors.iter().map(entry).collect()
        });
        Ok(Tensor {
            entries: operands.map(combine).collect(),
            ..*largest
        })
    }

    pub fn transposed(&self) -> Tensor {
        Tensor::from_fn(self.columns, self.rows, |row, column| {
            self.at(column, row).clone()
        })
    }

    pub fn times(&self, other: &Tensor) -> Evaluated<Tensor> {
        if self.columns != other.rows {
            return Err(MISFIT);
        }
        Ok(Tensor::from_fn(self.rows, other.columns, |row, column| {
            Expr::sum((0..self.columns).map(|inner| {
                Expr::pruned_product([self.at(row, inner).clone(), other.at(inner, column).clone()])
            }))
        }))
    }

    /// The product from left to right, in which a 1 by 1 factor or result is a scalar.
    pub fn product(factors: Vec<Tensor>) -> Evaluated<Tensor> {
        let mut scalars = Vec::new();
        let mut matrix: Option<Tensor> = None;
        for mut factor in factors {
            if !factor.is_scalar()
                && let Some(left) = matrix.take()
            {
                factor = left.times(&factor)?;
            }
            if factor.is_scalar() {
                scalars.append(&mut factor.entries);
            } else {
                matrix = Some(factor);
            }
        }
        let scale = Expr::product(scalars);
        Ok(match matrix {
            Some(matrix) => matrix.scaled(&scale),
            None => Tensor::scalar(scale),
        })
    }

    /// Zeros stay plain, so that later products can prune them.
    pub fn scaled(&self, scale: &Expr) -> Tensor {
        self.map(|entry| {
            if entry.is_zero() {
                entry.clone()
            } else {
                scale * entry
            }
        })
    }

    pub fn kronecker(&self, other: &Tensor) -> Tensor {
        let entry = |row: usize, column: usize| {
            Expr::pruned_product([
                self.at(row / other.rows, column / other.columns).clone(),
                other.at(row % other.rows, column % other.columns).clone(),
            ])
        };
        Tensor::from_fn(self.rows * other.rows, self.columns * other.columns, entry)
    }
}
