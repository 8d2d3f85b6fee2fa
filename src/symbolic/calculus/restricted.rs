//! Sums over the indices that meet a condition.

use super::binder::Binder;
use crate::core::{Builtin, Comparator, Expr, Head};
use crate::symbolic::{Normaliser, Polynomial, int};

/// The condition and the term of a body that is 0 wherever the condition fails.
pub(super) fn restriction(body: &Expr) -> Option<(&Expr, &Expr)> {
    match body.parts() {
        (Head::Cases, [condition, term, otherwise, zero])
            if *otherwise == Expr::truth() && zero.is_zero() =>
        {
            Some((condition, term))
        }
        _ => None,
    }
}

impl Normaliser<'_> {
    /// A term that has a value at the index that is left out is taken away again. Otherwise the sum is only linear.
    pub(super) fn restricted_sum(
        &mut self,
        binder: &Binder,
        condition: &Expr,
        term: &Expr,
    ) -> Option<Polynomial> {
        if let Some(is_met) = self.truth(condition) {
            return self.sum(binder, &if is_met { term.clone() } else { int(0) });
        }
        if *condition.head() == Head::Compare(Comparator::Unequal)
            && self.has_value_at_every_index(term)
        {
            return self.sum(
                binder,
                &((int(1) - Builtin::Delta.of(condition.args())) * term),
            );
        }
        let term = self.normal_body(term)?;
        self.linear_in(binder, &term, |normaliser, monomial| {
            let varying = normaliser.frozen(&Polynomial::monomial(monomial.clone()));
            let kernel = binder.around(Expr::raw(
                Head::Cases,
                vec![condition.clone(), varying, Expr::truth(), int(0)],
            ));
            normaliser.has_open_process |= kernel.is_infinite_process();
            Some(Polynomial::kernel(kernel))
        })
    }
}
