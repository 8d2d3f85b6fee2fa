//! Proofs by induction on the length of a sum.

use crate::core::{Expr, Head, IndexSet, Symbol};
use crate::symbolic::{Normaliser, int};

impl Normaliser<'_> {
    pub(in crate::symbolic) fn is_zero_by_induction(&mut self, expr: &Expr) -> bool {
        let is_finite_sum =
            |part: &Expr| matches!(part.head(), Head::Sum(_)) && !part.is_infinite_process();
        if !expr.any(is_finite_sum) {
            return false;
        }
        let Some(normal) = self.normal(expr) else {
            return false;
        };
        let lengths: IndexSet<Symbol> = normal
            .powers()
            .filter(|power| is_finite_sum(&power.base))
            .filter_map(|power| power.base.args()[2].as_symbol().cloned())
            .collect();
        let difference = self.frozen(&normal);
        lengths
            .iter()
            .any(|length| self.holds_for_every(length, &difference) == Some(true))
    }

    /// A whole number from `first` on, of which nothing else is known, to put for the counter in a body.
    pub(in crate::symbolic) fn any_index_from(
        &mut self,
        first: i64,
        counter: &Symbol,
        body: &Expr,
    ) -> Option<Expr> {
        let (binder, _) = self.bind(
            &Head::Sum(counter.clone()),
            body,
            &[int(first), Expr::infinity(1)],
        )?;
        Some(binder.symbol())
    }

    /// `D(n) = 0` for a whole `n ≥ 1` if `D(1) = 0`, and `D(m + 1) = D(m)` wherever `m ≥ 1`.
    /// The premises say nothing of `m`, so none of them is used at another length.
    fn holds_for_every(&mut self, length: &Symbol, difference: &Expr) -> Option<bool> {
        let written = Expr::symbol(length);
        if !self.is_whole(&written) || !self.is_not_negative(&written) {
            return None;
        }
        let at = |value: Expr| difference.with(length, &value);
        let least = i64::from(self.is_positive(&written));
        if !(least..=1).all(|start| self.is_plainly_zero(&at(int(start)))) {
            return None;
        }
        let (counter, here) = self.bind(
            &Head::Sum(length.clone()),
            difference,
            &[int(1), Expr::infinity(1)],
        )?;
        let next = at(counter.symbol() + int(1));
        Some(self.has_value_at_every_index(&here) && self.is_plainly_zero(&(next - here)))
    }
}
