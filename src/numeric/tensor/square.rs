//! Determinants, inverses, powers and factors of square matrices.

use super::{MISFIT, Tensor};
use crate::core::{Expr, Head, NoValue};
use crate::numeric::Evaluated;

/// Expansion by cofactors has a value wherever the entries have, but takes factorial time.
const LARGEST_EXPANDED: usize = 4;

impl Tensor {
    pub fn determinant(&self) -> Evaluated<Expr> {
        let size = self.side()?;
        if size <= LARGEST_EXPANDED {
            return Ok(self.expanded_determinant());
        }
        let eliminated = self.eliminated(&Tensor::from_fn(size, 0, |_, _| Expr::integer(0)));
        Ok(eliminated.map_or(Expr::integer(0), |(determinant, _)| determinant))
    }

    pub fn inverse(&self) -> Evaluated<Tensor> {
        let size = self.side()?;
        if size >= LARGEST_EXPANDED {
            let eliminated = self.eliminated(&Tensor::identity(size));
            let (_, inverse) = eliminated.ok_or(NoValue::Undefined)?;
            return Ok(inverse);
        }
        let scale = self.expanded_determinant().powi(-1);
        Ok(Tensor::from_fn(size, size, |row, column| {
            self.cofactor(column, row) * &scale
        }))
    }

    pub fn power(self, exponent: i64) -> Evaluated<Tensor> {
        let base = if exponent < 0 { self.inverse()? } else { self };
        (0..exponent.unsigned_abs())
            .try_fold(Tensor::identity(base.rows), |power, _| power.times(&base))
    }

    /// The lower triangle `L` with `L Lᵀ` equal to this symmetric matrix.
    /// It has no real value unless the matrix is positive definite.
    pub fn cholesky(&self) -> Tensor {
        let mut lower = Tensor::from_fn(self.rows, self.rows, |_, _| Expr::integer(0));
        for row in 0..self.rows {
            for column in 0..=row {
                let known = (0..column).map(|inner| lower.at(row, inner) * lower.at(column, inner));
                let rest = self.at(row, column) - Expr::sum(known);
                lower.entries[row * self.rows + column] = if row == column {
                    rest.sqrt()
                } else {
                    rest / lower.at(column, column)
                };
            }
        }
        lower
    }

    fn side(&self) -> Evaluated<usize> {
        if self.rows == self.columns {
            Ok(self.rows)
        } else {
            Err(MISFIT)
        }
    }

    fn expanded_determinant(&self) -> Expr {
        if self.rows == 0 {
            return Expr::integer(1);
        }
        Expr::sum((0..self.columns).map(|column| {
            Expr::pruned_product([self.at(0, column).clone(), self.cofactor(0, column)])
        }))
    }

    fn cofactor(&self, row: usize, column: usize) -> Expr {
        let skipping = |place: usize, skipped: usize| place + usize::from(place >= skipped);
        let minor = Tensor::from_fn(self.rows - 1, self.columns - 1, |down, across| {
            self.at(skipping(down, row), skipping(across, column))
                .clone()
        });
        let determinant = minor.expanded_determinant();
        if (row + column).is_multiple_of(2) {
            determinant
        } else {
            -determinant
        }
    }

    /// The determinant and the solution for these right sides, by Gauss–Jordan elimination, or
    /// `None` if the matrix is singular as written. They have no value where a pivot vanishes.
    fn eliminated(&self, right: &Tensor) -> Option<(Expr, Tensor)> {
        let size = self.rows;
        let mut lines: Vec<Vec<Expr>> = (0..size)
            .map(|row| [self.row(row), right.row(row)].concat())
            .collect();
        let mut determinant = Vec::new();
        for step in 0..size {
            let chosen = (step..size).find(|row| !lines[*row][step].is_zero())?;
            if chosen != step {
                lines.swap(step, chosen);
                determinant.push(Expr::integer(-1));
            }
            determinant.push(lines[step][step].clone());
            let scale = lines[step][step].powi(-1);
            let pivot_line: Vec<Expr> = lines[step]
                .iter()
                .map(|entry| nested_product(entry, &scale))
                .collect();
            // A determinant needs only the lines below the pivot.
            let first_line = if right.columns == 0 { step } else { 0 };
            for line in &mut lines[first_line..] {
                let share = nested_product(&Expr::integer(-1), &line[step]);
                for (entry, own) in line.iter_mut().zip(&pivot_line).skip(step + 1) {
                    *entry = nested_sum(entry, &nested_product(&share, own));
                }
            }
            lines[step] = pivot_line;
        }
        let solution = Tensor::from_fn(size, right.columns, |row, column| {
            lines[row][size + column].clone()
        });
        Some((Expr::product(determinant), solution))
    }
}

/// A sum that keeps its operands whole. Flattening would copy their terms into every later entry,
/// where a shared operand is computed once.
fn nested_sum(left: &Expr, right: &Expr) -> Expr {
    let are_numbers = left.as_number().is_some() && right.as_number().is_some();
    if are_numbers || left.is_zero() || right.is_zero() {
        return left + right;
    }
    Expr::raw(Head::Add, vec![left.clone(), right.clone()])
}

/// The same for a product.
fn nested_product(left: &Expr, right: &Expr) -> Expr {
    let are_numbers = left.as_number().is_some() && right.as_number().is_some();
    if are_numbers || left.is_zero() || right.is_zero() {
        return Expr::pruned_product([left.clone(), right.clone()]);
    }
    Expr::raw(Head::Mul, vec![left.clone(), right.clone()])
}
