//! Members of recurrences, and proofs of their closed forms by induction.

use itertools::Itertools;

use crate::core::{Expr, Recurrence, Symbol};
use crate::symbolic::{Normaliser, Polynomial, int};

/// The most times that the rule is applied: from an index with a letter, and from a number.
const MOST_SHIFTS: i64 = 8;
const MOST_MEMBERS: i64 = 200;

impl Normaliser<'_> {
    /// The rule is applied as long as the index is known to be past the initial members.
    pub(super) fn recurrent(
        &mut self,
        recurrence: &Recurrence,
        index: &Expr,
    ) -> Option<Polynomial> {
        let index = self.normal(index)?;
        if let Some(last) = index.as_integer() {
            return self.numbered_member(recurrence, last);
        }
        let is_near = index.number_term().abs() <= MOST_SHIFTS.into();
        let (is_whole, index) = (index.is_whole(), self.frozen(&index));
        let is_ruled =
            is_whole && is_near && self.is_not_negative(&(&index - int(recurrence.first_ruled())));
        if is_ruled && self.looks_back(recurrence, &index) {
            return self.normal(&recurrence.rule_at(&index, &|at| recurrence.at(at)));
        }
        Some(Polynomial::kernel(recurrence.at(&index)))
    }

    fn numbered_member(&mut self, recurrence: &Recurrence, last: i64) -> Option<Polynomial> {
        let place = usize::try_from(last.checked_sub(recurrence.start)?).ok()?;
        if let Some(initial) = recurrence.initial.get(place) {
            return self.normal(initial);
        }
        if last > MOST_MEMBERS || !self.looks_back(recurrence, &int(last)) {
            return None;
        }
        // In this order each member finds those before it done, and the recursion stays shallow.
        for earlier in recurrence.first_ruled()..last {
            self.normal(&recurrence.at(&int(earlier)))?;
        }
        self.normal(&recurrence.rule_at(&int(last), &|at| recurrence.at(at)))
    }

    /// Whether the rule reaches back a fixed number of places, and no further than there are initial members.
    fn looks_back(&mut self, recurrence: &Recurrence, index: &Expr) -> bool {
        let reached = std::cell::RefCell::new(Vec::new());
        recurrence.rule_at(index, &|at| {
            reached.borrow_mut().push(index - at);
            at.clone()
        });
        reached.into_inner().iter().all(|lag| {
            let lag = self.normal(lag).and_then(|lag| lag.as_integer());
            lag.is_some_and(|lag| (1..=recurrence.initial.len() as i64).contains(&lag))
        })
    }

    /// An equation for one member holds if its solution has the initial members and obeys the rule.
    pub(in crate::symbolic) fn is_zero_by_recurrence(&mut self, expr: &Expr) -> bool {
        let is_member = |part: &Expr| Recurrence::of(part).is_some();
        let mut is_solved = || {
            let normal = self.normal(expr)?;
            let member = normal
                .to_expr()
                .find(is_member)
                .into_iter()
                .exactly_one()
                .ok()?;
            let [rest, coefficient] = normal.coefficients(&member)?;
            let (recurrence, index) = Recurrence::of(&member)?;
            let counter = index.free_symbols().into_iter().exactly_one().ok()?;
            let shift = self
                .normal(&(index - Expr::symbol(&counter)))?
                .as_integer()?;
            let solution =
                (-rest / &coefficient).with(&counter, &(Expr::symbol(&counter) - int(shift)));
            let is_usable = !coefficient.depends_on(&counter)
                && self.is_nonzero(&coefficient)
                && !recurrence.at(&int(0)).depends_on(&counter)
                && !solution.any(is_member);
            is_usable.then(|| self.solves(&recurrence, &counter, &solution))?
        };
        expr.any(is_member) && is_solved() == Some(true)
    }

    /// The premises say nothing of the index at which the rule is tried, so none is used at another place.
    fn solves(
        &mut self,
        recurrence: &Recurrence,
        counter: &Symbol,
        solution: &Expr,
    ) -> Option<bool> {
        let at = |index: &Expr| solution.with(counter, index);
        let mut initial = (recurrence.start..).zip(&recurrence.initial);
        if !initial.all(|(index, value)| self.is_plainly_zero(&(at(&int(index)) - value))) {
            return None;
        }
        let index = self.any_index_from(recurrence.first_ruled(), counter, solution)?;
        let follows = self.is_plainly_zero(&(at(&index) - recurrence.rule_at(&index, &at)));
        Some(
            follows
                && self.looks_back(recurrence, &index)
                && self.has_value_at_every_index(&at(&index)),
        )
    }
}
