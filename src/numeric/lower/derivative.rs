//! Derivatives by scalars, vectors and matrices, carried out entry by entry.

use itertools::iproduct;

use super::{Lowerer, NODE_WORK};
use crate::core::{Builtin, Expr, Head, NoValue, Unsupported, Work, differentiate};
use crate::numeric::{Evaluated, Tensor};

/// Each further order can double the size of the expression.
const HIGHEST_ORDER: i64 = 64;

impl Lowerer<'_> {
    pub(super) fn derivative(
        &mut self,
        body: &Expr,
        variable: &Expr,
        order: &Expr,
    ) -> Evaluated<Tensor> {
        let order = match self.index(order)? {
            ..0 => return Err(NoValue::Undefined),
            order @ 0..=HIGHEST_ORDER => order,
            _ => return Err(NoValue::Unsupported(Unsupported::HighDerivative)),
        };
        if let Some(symbol) = variable.as_symbol()
            && self.value_of(symbol).is_some()
        {
            return Err(NoValue::Unsupported(Unsupported::DerivativeByInteger));
        }
        let function = self.lower(body)?;
        let variable = self.lower(variable)?;
        let mut derivative = function.clone();
        for _ in 0..order {
            derivative = self.jacobian(&derivative, &variable)?;
        }
        Ok(where_defined(&function.entries[0], derivative))
    }

    /// The derivative has the shape of whichever is no scalar, or else a row for each entry of the function.
    fn jacobian(&self, function: &Tensor, variable: &Tensor) -> Evaluated<Tensor> {
        let (rows, columns) = if variable.is_scalar() {
            (function.rows, function.columns)
        } else if function.is_scalar() {
            (variable.rows, variable.columns)
        } else {
            (function.entries.len(), variable.entries.len())
        };
        let entries = iproduct!(&function.entries, &variable.entries)
            .map(|(function, variable)| self.slope(function, variable))
            .collect::<Evaluated<_>>()?;
        Ok(Tensor {
            rows,
            columns,
            entries,
        })
    }

    fn slope(&self, function: &Expr, variable: &Expr) -> Evaluated<Expr> {
        let mut operands = 0;
        function.visit(&mut |part| {
            operands += part.args().len() as i64;
            !part.is_constant()
        });
        self.budget
            .spend(2 * NODE_WORK * operands, Work::Differentiation)?;
        let derivative = match variable.head() {
            Head::Symbol(symbol) => differentiate(function, symbol),
            // By `σ²` or `ln x`: the quotient of two derivatives.
            _ if let [symbol] = variable.free_symbols().as_slice() => {
                differentiate(function, symbol)
                    .zip(differentiate(variable, symbol))
                    .map(|(top, bottom)| top / bottom)
            }
            _ => None,
        };
        derivative.ok_or(NoValue::Unsupported(Unsupported::UnknownDerivative))
    }
}

/// A derivative has a value only where its function has one, which is checked unless that is costly.
fn where_defined(function: &Expr, derivative: Tensor) -> Tensor {
    let is_costly =
        |part: &Expr| part.is_infinite_process() || matches!(part.head(), Head::Antiderivative(_));
    if function.any(is_costly) {
        return derivative;
    }
    derivative.map(|entry| Builtin::Where.of([function.clone(), entry.clone()]))
}
