//! A member of a recurrence is worked out from the first one on.

use super::Lowerer;
use crate::core::{Builtin, Expr, NoValue, Recurrence, Unsupported, Work};
use crate::numeric::Evaluated;

/// The most members that are worked out. Unless they are numbers, each nests deeper than the last.
const MOST_NUMBERS: usize = 10_000;
const MOST_FORMULAS: usize = 100;
/// A member that is larger when written out would slow all that does not notice its shared parts.
const LARGEST_MEMBER: u32 = 100_000;

/// The members of a recurrence so far.
pub(super) struct Members {
    start: i64,
    values: Vec<Expr>,
}

impl Lowerer<'_> {
    pub(super) fn recurrent(&mut self, recurrence: &Recurrence, index: &Expr) -> Evaluated<Expr> {
        let Some(last) = self.whole(index)? else {
            let closed = recurrence.closed_form(index);
            return self.scalar(&closed.ok_or(NoValue::Unsupported(Unsupported::UnusableIndex))?);
        };
        let place =
            usize::try_from(last.saturating_sub(recurrence.start)).or(Err(NoValue::Undefined))?;
        let initial = recurrence.initial.iter().map(|value| self.scalar(value));
        let mut values = initial.collect::<Evaluated<Vec<_>>>()?;
        for position in recurrence.first_ruled()..=last {
            let latest = &values[values.len() - 1];
            let most = if latest.as_number().is_some() {
                MOST_NUMBERS
            } else {
                MOST_FORMULAS
            };
            if values.len() > most || latest.size() > LARGEST_MEMBER {
                return Err(NoValue::Exhausted(Work::Terms));
            }
            let rule =
                recurrence.rule_at(&Expr::integer(position), &|at| at.then(Builtin::Earlier));
            self.recurrences.push(Members {
                start: recurrence.start,
                values,
            });
            let next = self.scalar(&rule);
            values = self
                .recurrences
                .pop()
                .map_or_else(Vec::new, |members| members.values);
            values.push(next?);
        }
        Ok(values.swap_remove(place))
    }

    /// A member of the innermost recurrence that is under way.
    pub(super) fn earlier(&mut self, index: &Expr) -> Evaluated<Expr> {
        let index = self.index(index)?;
        let member = self
            .recurrences
            .last()
            .and_then(|Members { start, values }| {
                values.get(usize::try_from(index.checked_sub(*start)?).ok()?)
            });
        member
            .cloned()
            .ok_or(NoValue::Unsupported(Unsupported::CircularRecurrence))
    }
}
