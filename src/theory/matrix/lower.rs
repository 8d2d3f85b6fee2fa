//! Operations on matrices, written out entry by entry.

use crate::core::{Builtin, Expr, Head, NoValue, Work};
use crate::numeric::{Evaluated, Lowerer, Tensor};

/// The work of one step of an elimination.
const ELIMINATION_WORK: i64 = 4;

/// Symbols and functions are left to the lowerer, which gives every shape its entries.
pub(in crate::theory) fn lower(lowerer: &mut Lowerer, expr: &Expr) -> Option<Evaluated<Tensor>> {
    match expr.parts() {
        (Head::Matrix(columns), blocks) => {
            let blocks = lowerer.each(blocks);
            Some(blocks.and_then(|blocks| Tensor::from_blocks(&blocks, *columns)))
        }
        (Head::Call(builtin), args) => Some(call(lowerer, *builtin, args)),
        _ => None,
    }
}

fn call(lowerer: &mut Lowerer, builtin: Builtin, args: &[Expr]) -> Evaluated<Tensor> {
    match (builtin, args) {
        (Builtin::Identity, [size]) => lowerer.size(size).map(Tensor::identity),
        (Builtin::Basis, [index, size]) => {
            let (index, size) = (lowerer.size(index)?, lowerer.size(size)?);
            Ok(Tensor::from_fn(size, 1, |row, _| {
                Expr::integer((row + 1 == index).into())
            }))
        }
        (Builtin::Filled, [value, rows, columns]) => {
            let (rows, columns) = (lowerer.size(rows)?, lowerer.size(columns)?);
            Ok(Tensor::from_fn(rows, columns, |_, _| value.clone()))
        }
        (Builtin::Entry, [matrix, row, column]) => {
            let matrix = lowerer.lower(matrix)?;
            let entry = entry(&matrix, lowerer.index(row)?, lowerer.index(column)?);
            entry.map(Tensor::scalar).ok_or(NoValue::Undefined)
        }
        _ => {
            let operands = lowerer.each(args)?;
            operation(lowerer, builtin, &operands)
        }
    }
}

/// The entry at a row and a column counted from 1. The one index of a vector comes as its row.
fn entry(matrix: &Tensor, row: i64, column: i64) -> Option<Expr> {
    let (row, column) = match (matrix.rows, column) {
        (1, 1) => (column, row),
        _ => (row, column),
    };
    let row = usize::try_from(row).ok()?.checked_sub(1)?;
    let column = usize::try_from(column).ok()?.checked_sub(1)?;
    (row < matrix.rows && column < matrix.columns).then(|| matrix.at(row, column).clone())
}

fn operation(lowerer: &Lowerer, builtin: Builtin, operands: &[Tensor]) -> Evaluated<Tensor> {
    match (builtin, operands) {
        (Builtin::Transpose, [matrix]) => Ok(matrix.transposed()),
        (Builtin::Determinant, [matrix]) => {
            let work = ELIMINATION_WORK * matrix.rows.pow(3) as i64;
            lowerer.budget.spend(work, Work::Lowering)?;
            matrix.determinant().map(Tensor::scalar)
        }
        (Builtin::Exponential, [matrix]) => {
            lowerer
                .budget
                .spend(matrix.rows.pow(4) as i64, Work::Lowering)?;
            Ok(Tensor::from_fn(
                matrix.rows,
                matrix.columns,
                |row, column| {
                    let place = [row, column].map(|index| Expr::integer(index as i64));
                    Builtin::ExponentialEntry.of([place.as_slice(), &matrix.entries].concat())
                },
            ))
        }
        (Builtin::Trace, [matrix]) => Ok(Tensor::scalar(Expr::sum(matrix.diagonal()))),
        (Builtin::Norm, [matrix]) => Ok(Tensor::scalar(norm(matrix, lowerer.premises.is_complex))),
        (Builtin::Vectorize, [matrix]) => Ok(Tensor::column(matrix.transposed().entries)),
        (Builtin::Diagonal, [vector]) if vector.columns == 1 => {
            Ok(Tensor::from_diagonal(&vector.entries))
        }
        (Builtin::Diagonal, [matrix]) => Ok(Tensor::column(matrix.diagonal())),
        (Builtin::Kronecker, [left, right]) => {
            if (left.rows * right.rows).max(left.columns * right.columns) > Tensor::MOST_SIZE {
                return Err(NoValue::Exhausted(Work::Lowering));
            }
            Ok(left.kronecker(right))
        }
        (Builtin::Hadamard, _) => Tensor::zip(operands, Expr::product),
        (Builtin::Inner, _) => {
            let products = Tensor::zip(operands, Expr::product)?;
            Ok(Tensor::scalar(Expr::sum(products.entries)))
        }
        _ => Tensor::zip(operands, |args| builtin.of(args)),
    }
}

fn norm(matrix: &Tensor, is_complex: bool) -> Expr {
    let square = |entry: &Expr| {
        if is_complex {
            entry.then(Builtin::Abs).powi(2)
        } else {
            entry.powi(2)
        }
    };
    Expr::sum(matrix.entries.iter().map(square)).sqrt()
}
