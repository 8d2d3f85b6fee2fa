//! Matrices of scalar expressions.

use super::Evaluated;
use crate::core::{Expr, NoValue, Unsupported};

/// A scalar is a 1 by 1 tensor.
#[derive(Clone, Debug)]
pub struct Tensor {
    pub rows: usize,
    pub columns: usize,
    /// By rows.
    pub entries: Vec<Expr>,
}

pub(super) const MISFIT: NoValue = NoValue::Unsupported(Unsupported::Misfit);

impl Tensor {
    pub fn scalar(value: Expr) -> Tensor {
        Tensor {
            rows: 1,
            columns: 1,
            entries: vec![value],
        }
    }

    pub fn from_fn(
        rows: usize,
        columns: usize,
        mut entry: impl FnMut(usize, usize) -> Expr,
    ) -> Tensor {
        Tensor {
            rows,
            columns,
            entries: (0..rows * columns)
                .map(|position| entry(position / columns, position % columns))
                .collect(),
        }
    }

    pub fn identity(size: usize) -> Tensor {
        Tensor::from_fn(size, size, |row, column| {
            Expr::integer((row == column).into())
        })
    }

    pub fn at(&self, row: usize, column: usize) -> &Expr {
        &self.entries[row * self.columns + column]
    }

    pub fn is_scalar(&self) -> bool {
        self.entries.len() == 1
    }

    pub fn into_scalar(mut self) -> Evaluated<Expr> {
        self.entries
            .pop()
            .filter(|_| self.entries.is_empty())
            .ok_or(MISFIT)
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
    pub fn zip(
        tensors: &[Tensor],
        mut combine: impl FnMut(Vec<Expr>) -> Expr,
    ) -> Evaluated<Tensor> {
        let model = tensors
            .iter()
            .max_by_key(|tensor| tensor.entries.len())
            .ok_or(MISFIT)?;
        let fits = |tensor: &Tensor| {
            (tensor.rows, tensor.columns) == (model.rows, model.columns)
                || tensor.is_scalar() && tensor.entries[0].is_zero()
        };
        let at = |position: usize| {
            combine(
                tensors
                    .iter()
                    .map(|tensor| tensor.entries[position % tensor.entries.len()].clone())
                    .collect(),
            )
        };
        tensors
            .iter()
            .all(fits)
            .then(|| Tensor {
                entries: (0..model.entries.len()).map(at).collect(),
                ..*model
            })
            .ok_or(MISFIT)
    }

    pub fn transposed(&self) -> Tensor {
        Tensor::from_fn(self.columns, self.rows, |row, column| {
            self.at(column, row).clone()
        })
    }

    pub fn times(&self, other: &Tensor) -> Evaluated<Tensor> {
        let entry = |row, column| {
            Expr::sum((0..self.columns).map(|inner| {
                Expr::pruned_product([self.at(row, inner).clone(), other.at(inner, column).clone()])
            }))
        };
        (self.columns == other.rows)
            .then(|| Tensor::from_fn(self.rows, other.columns, entry))
            .ok_or(MISFIT)
    }

    pub fn kronecker(&self, other: &Tensor) -> Tensor {
        Tensor::from_fn(
            self.rows * other.rows,
            self.columns * other.columns,
            |row, column| {
                Expr::pruned_product([
                    self.at(row / other.rows, column / other.columns).clone(),
                    other.at(row % other.rows, column % other.columns).clone(),
                ])
            },
        )
    }

    pub fn from_blocks(blocks: &[Tensor], per_row: usize) -> Evaluated<Tensor> {
        let mut whole = Tensor {
            rows: 0,
            columns: blocks[..per_row].iter().map(|block| block.columns).sum(),
            entries: Vec::new(),
        };
        for band in blocks.chunks(per_row) {
            if band
                .iter()
                .zip(blocks)
                .any(|(block, top)| block.rows != band[0].rows || block.columns != top.columns)
            {
                return Err(MISFIT);
            }
            for row in 0..band[0].rows {
                whole.entries.extend(
                    band.iter()
                        .flat_map(|block| &block.entries[row * block.columns..][..block.columns])
                        .cloned(),
                );
            }
            whole.rows += band[0].rows;
        }
        Ok(whole)
    }

    fn minor(&self, row: usize, column: usize) -> Tensor {
        Tensor::from_fn(self.rows - 1, self.columns - 1, |r, c| {
            self.at(r + usize::from(r >= row), c + usize::from(c >= column))
                .clone()
        })
    }

    fn cofactor(&self, row: usize, column: usize) -> Evaluated<Expr> {
        Ok(Expr::integer(if (row + column).is_multiple_of(2) {
            1
        } else {
            -1
        }) * self.minor(row, column).determinant()?)
    }

    /// Small determinants are expanded, so that they are defined wherever the entries are.
    pub fn determinant(&self) -> Evaluated<Expr> {
        match self.rows {
            size if size != self.columns => Err(MISFIT),
            0 => Ok(Expr::integer(1)),
            1..=4 => {
                let term = |column: usize| {
                    Ok(Expr::pruned_product([
                        self.at(0, column).clone(),
                        self.cofactor(0, column)?,
                    ]))
                };
                Ok(Expr::sum(
                    (0..self.columns).map(term).collect::<Evaluated<Vec<_>>>()?,
                ))
            }
            size => Ok(self
                .eliminated(&Tensor::from_fn(size, 0, |_, _| Expr::integer(0)))
                .map_or(Expr::integer(0), |(determinant, _)| determinant)),
        }
    }

    pub fn inverse(&self) -> Evaluated<Tensor> {
        if self.rows > 3 && self.rows == self.columns {
            return self
                .eliminated(&Tensor::identity(self.rows))
                .map(|(_, inverse)| inverse)
                .ok_or(NoValue::Undefined);
        }
        let scale = self.determinant()?.powi(-1);
        let cofactors = (0..self.entries.len()).map(|position| {
            Ok(self.cofactor(position % self.rows, position / self.rows)? * &scale)
        });
        Ok(Tensor {
            entries: cofactors.collect::<Evaluated<_>>()?,
            ..*self
        })
    }

    /// The determinant and the solution for these right sides, by Gauss–Jordan elimination.
    /// A point at which a pivot vanishes has no value, and is passed over like any other such point.
    fn eliminated(&self, right: &Tensor) -> Option<(Expr, Tensor)> {
        let size = self.rows;
        let line = |row: usize| {
            [
                &self.entries[row * size..][..size],
                &right.entries[row * right.columns..][..right.columns],
            ]
            .concat()
        };
        let mut lines: Vec<Vec<Expr>> = (0..size).map(line).collect();
        // Long sums would be flattened into every later entry; a first power keeps them whole.
        let whole = |expr: Expr| {
            if expr.terms().len() > 2 || expr.factors().len() > 2 {
                Expr::raw(crate::core::Head::Pow, vec![expr, Expr::integer(1)])
            } else {
                expr
            }
        };
        let mut determinant = Vec::new();
        for step in 0..size {
            let chosen = (step..size).find(|row| !lines[*row][step].is_zero())?;
            lines.swap(step, chosen);
            determinant
                .push(Expr::integer(if chosen == step { 1 } else { -1 }) * &lines[step][step]);
            let scale = lines[step][step].powi(-1);
            let pivot: Vec<Expr> = lines[step]
                .iter()
                .map(|entry| whole(Expr::pruned_product([entry.clone(), scale.clone()])))
                .collect();
            for line in &mut lines[if right.columns == 0 { step } else { 0 }..] {
                let share = -&line[step];
                for (entry, own) in line.iter_mut().zip(&pivot).skip(step + 1) {
                    *entry = whole(&*entry + Expr::pruned_product([share.clone(), own.clone()]));
                }
            }
            lines[step] = pivot;
        }
        Some((
            Expr::product(determinant),
            Tensor::from_fn(size, right.columns, |row, column| {
                lines[row][size + column].clone()
            }),
        ))
    }

    /// The lower triangle `L` with `L Lᵀ` equal to this symmetric matrix. It has no real value unless that is positive definite.
    pub fn cholesky(&self) -> Tensor {
        let mut lower = Tensor::from_fn(self.rows, self.rows, |_, _| Expr::integer(0));
        for row in 0..self.rows {
            for column in 0..=row {
                let rest = self.at(row, column)
                    - Expr::sum(
                        (0..column).map(|inner| lower.at(row, inner) * lower.at(column, inner)),
                    );
                lower.entries[row * self.rows + column] = if row == column {
                    rest.sqrt()
                } else {
                    rest / lower.at(column, column)
                };
            }
        }
        lower
    }
}
