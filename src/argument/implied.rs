//! Facts that no equation states: a subscript that differentiates, and the moments of a stated distribution.

use itertools::Itertools;

use super::{Fact, Facts, Said};
use crate::core::{Expr, Head, Symbol};
use crate::elaborate::{Source, TermKey, conventions, is_moment, unindexed};
use crate::theory::covariance;

impl Facts<'_> {
    pub(super) fn implied_by_notation(&self, term: &Expr, chain: usize) -> Option<Fact> {
        match term.as_symbol() {
            Some(symbol) => self.partial_derivative(symbol, chain),
            None if is_moment(term) => self.moment(term, chain),
            None => None,
        }
    }

    /// After `u(x, t) = ...`, `uₓₓ` is its second derivative by `x`.
    fn partial_derivative(&self, symbol: &Symbol, chain: usize) -> Option<Fact> {
        let (function, variables) = conventions::subscripted_letters(symbol)?;
        let key = TermKey::of(&Expr::symbol(&function));
        let is_formula = |head: &Expr| {
            let has_variable = |variable: &Symbol| head.args().contains(&Expr::symbol(variable));
            matches!(head.head(), Head::Apply(_, order) if order.is_empty())
                && head.args().len() > 1
                && head
                    .args()
                    .iter()
                    .all(|parameter| parameter.as_symbol().is_some())
                && variables.iter().all(has_variable)
        };
        let before = self.before(key, chain);
        let definition = before
            .iter()
            .find(|equation| equation.defines(key) && is_formula(&equation.left))?;
        let derivative = variables
            .iter()
            .fold(definition.right.clone(), |body, variable| {
                body.slope(variable)
            });
        Some(Fact {
            is_remote: self.is_remote(definition, chain),
            ..Fact::new(
                &Expr::symbol(symbol),
                &derivative,
                Source::Stated(definition.statement),
            )
        })
    }

    /// The moment as a sum or an integral, if one variable in it has a distribution and the others are its parameters
    /// or Greek letters.
    fn moment(&self, moment: &Expr, chain: usize) -> Option<Fact> {
        let remarks = self.derivation.remarks_at(&self.derivation.chains[chain]);
        let distributions = remarks.filter_map(|remark| match &remark.said {
            Said::Distribution(variable, total) if moment.depends_on(variable) => {
                Some((variable, total, remark.source))
            }
            _ => None,
        });
        let (variable, total, source) = distributions
            .unique_by(|(variable, ..)| *variable)
            .exactly_one()
            .ok()?;
        let members = moment.find(|part| *part.head() == Head::Symbol(variable.clone()));
        let member = members.into_iter().exactly_one().ok()?;
        let whole = moment.replace(&member, &unindexed(&member));
        let is_fixed = |other: &Symbol| {
            other == variable || total.depends_on(other) || conventions::is_parameter(other)
        };
        if !whole.free_symbols().iter().all(is_fixed)
            || whole.args().iter().any(|inner| inner.any(is_moment))
        {
            return None;
        }
        let mean = |value: Expr| Ok::<_, ()>(total.with_body(&total.args()[0] * value));
        let value = match whole.args() {
            [value] => mean(value.clone()),
            [first, second] => covariance(first, second, mean),
            _ => return None,
        };
        Some(Fact::new(moment, &value.ok()?, source))
    }
}
