//! Short sums and products are written out. Other binders stay, with one for each entry of their body.

use super::Lowerer;
use crate::core::{Builtin, Expr, Head, NoValue, Region, Symbol, Unsupported, Work};
use crate::numeric::{Evaluated, Tensor, multiple};

/// A longer sum stays a loop, unless its terms have indices.
const MOST_UNROLLED: i64 = 40;

impl Lowerer<'_> {
    pub(super) fn binder(&mut self, binder: &Expr, variable: &Symbol) -> Evaluated<Tensor> {
        match binder.parts() {
            (Head::Sum(_) | Head::Product(_), [body, first, last])
                if let (Some(first), Some(last)) = (self.whole(first)?, self.whole(last)?)
                    && (last.saturating_sub(first) <= MOST_UNROLLED
                        || is_indexed_by(body, variable)) =>
            {
                self.unrolled(binder, variable, first, last)
            }
            (Head::Over(_, Region::Support), _) => {
                Err(NoValue::Unsupported(Unsupported::UnboundedSum))
            }
            (Head::Over(_, region), [body]) => {
                let (variable, body) = self.with_bound(variable, |lowerer| {
                    Ok((lowerer.symbol(variable, &[])?, lowerer.lower(body)?))
                })?;
                multiple::integral(&variable, *region, &body, self.budget)
            }
            (Head::Integral(_), _) if variable.is_matrix() => {
                Err(NoValue::Unsupported(Unsupported::VectorIntegralRange))
            }
            (head, args) => {
                let ends = args[1..].iter().map(|end| self.scalar(end));
                let ends = ends.collect::<Evaluated<Vec<_>>>()?;
                let body = self.with_bound(variable, |lowerer| lowerer.lower(&args[0]))?;
                Ok(body.map(|entry| {
                    Expr::raw(head.clone(), [std::slice::from_ref(entry), &ends].concat())
                }))
            }
        }
    }

    fn unrolled(
        &mut self,
        binder: &Expr,
        index: &Symbol,
        first: i64,
        last: i64,
    ) -> Evaluated<Tensor> {
        let length = last.saturating_sub(first).max(0);
        self.budget.spend(length, Work::Terms)?;
        let body = &binder.args()[0];
        let operands = (first..=last).map(|value| {
            self.with_indices(&[(index.clone(), value)], |lowerer| lowerer.lower(body))
        });
        let operands = operands.collect::<Evaluated<Vec<_>>>()?;
        match binder.head() {
            Head::Sum(_) if operands.is_empty() => Ok(Tensor::scalar(Expr::integer(0))),
            Head::Sum(_) => Tensor::zip(&operands, Expr::sum),
            _ => Tensor::product(operands),
        }
    }
}

/// Whether the index picks a member of a family or an entry of a matrix.
fn is_indexed_by(body: &Expr, index: &Symbol) -> bool {
    body.any(|part| {
        matches!(part.head(), Head::Symbol(_) | Head::Call(Builtin::Entry))
            && part.args().iter().any(|arg| arg.depends_on(index))
    })
}
