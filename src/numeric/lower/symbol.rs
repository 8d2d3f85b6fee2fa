//! Symbols: counts become numbers, and each member, outcome and entry becomes a symbol of its own.

use super::Lowerer;
use crate::core::{Expr, Kind, NoValue, Symbol, Unsupported, fingerprint};
use crate::numeric::{Evaluated, Tensor};

/// The longest of a family of lengths. Three values let them differ, and keep nested sums short.
const LONGEST_MEMBER: u128 = 3;

/// A matrix, or one of a family of them, with the size that it has at a point.
#[derive(Clone, Debug)]
pub struct SizedMatrix {
    /// The symbol that has the properties.
    pub family: Symbol,
    pub member: Symbol,
    pub rows: usize,
    pub columns: usize,
}

impl SizedMatrix {
    /// The entry at a row and a column, both counted from 1. An entry of a vector has one index.
    pub fn entry(&self, row: i64, column: i64) -> Symbol {
        match self.family.shape() {
            Some(shape) if shape.columns.is_one() => self.member.entry(&[row]),
            _ => self.member.entry(&[row, column]),
        }
    }

    /// The entries by rows.
    pub fn entries(&self) -> impl Iterator<Item = Symbol> {
        itertools::iproduct!(1..=self.rows as i64, 1..=self.columns as i64)
            .map(|(row, column)| self.entry(row, column))
    }
}

impl Lowerer<'_> {
    pub(super) fn symbol(&mut self, symbol: &Symbol, indices: &[Expr]) -> Evaluated<Tensor> {
        if indices.is_empty()
            && let Some(value) = self.value_of(symbol)
        {
            return Ok(Tensor::scalar(value.clone()));
        }
        let indices = indices.iter().map(|index| self.index(index));
        let indices = indices.collect::<Evaluated<Vec<_>>>()?;
        let mut member = symbol.clone();
        if !indices.is_empty() {
            member = symbol.member(&indices);
            if *symbol.kind() == Kind::Lengths {
                return Ok(Tensor::scalar(self.length(&member)));
            }
        }
        if let Some(outcome @ 1..) = self.outcome_of(symbol) {
            member = member.at_outcome(outcome);
        }
        if !symbol.is_matrix() {
            return Ok(Tensor::scalar(Expr::symbol(&member)));
        }
        let (rows, columns) = self.sizes_of(symbol)?;
        let matrix = SizedMatrix {
            family: symbol.clone(),
            member,
            rows,
            columns,
        };
        let entries = matrix.entries().map(|entry| Expr::symbol(&entry)).collect();
        if self.matrices.iter().all(|met| met.member != matrix.member) {
            self.matrices.push(matrix);
        }
        Ok(Tensor {
            rows,
            columns,
            entries,
        })
    }

    /// A length that is the same wherever the member is met at this point.
    fn length(&self, member: &Symbol) -> Expr {
        let choice = fingerprint(&(self.seed, member)) % LONGEST_MEMBER;
        Expr::integer(1 + choice as i64)
    }

    /// The rows and columns of a symbol, or of the values of a function.
    pub(super) fn sizes_of(&mut self, symbol: &Symbol) -> Evaluated<(usize, usize)> {
        match symbol.shape() {
            Some(shape) => Ok((self.size(&shape.rows)?, self.size(&shape.columns)?)),
            None => Ok((1, 1)),
        }
    }

    /// A number of rows or columns.
    pub fn size(&mut self, expr: &Expr) -> Evaluated<usize> {
        match usize::try_from(self.index(expr)?) {
            Ok(size @ 1..=Tensor::MOST_SIZE) => Ok(size),
            Ok(0) | Err(_) => Err(NoValue::Undefined),
            Ok(_) => Err(NoValue::Unsupported(Unsupported::LargeMatrix)),
        }
    }
}
