//! Reads means and covariances that are given events or random variables.

use std::cell::RefCell;

use itertools::Itertools;

use crate::core::{Expr, Head, Symbol};
use crate::elaborate::conventions::Moment;
use crate::elaborate::read::Reader;
use crate::elaborate::read::nodes::is_comma;
use crate::elaborate::read::probability::miscounted;
use crate::elaborate::typing::{are_mutually_independent, is_event, is_sampled};
use crate::elaborate::unread::{NotUnderstood, Read, Unread};
use crate::notation::Node;
use crate::theory::{covariance, indicator};

impl Reader<'_> {
    /// `𝔼[own | given]`, and the same for a variance or a covariance.
    pub(in crate::elaborate::read) fn conditional_moment(
        &mut self,
        moment: Moment,
        own: &[Node],
        given: &[Node],
        node: &Node,
    ) -> Read {
        let own = self.each_argument(&own.split(is_comma).collect_vec())?;
        let given = self.givens(given)?;
        match (moment, own.as_slice()) {
            (Moment::Mean, [value]) => self.mean_given(value.clone(), &given, node),
            (Moment::Covariance, [a @ b] | [a, b]) if self.guesses_randomness() => Ok(Expr::raw(
                Head::Conditional(2),
                [vec![a.clone(), b.clone()], given].concat(),
            )),
            (Moment::Covariance, [a @ b] | [a, b]) => {
                let reader = RefCell::new(self);
                covariance(a, b, |value| {
                    reader.borrow_mut().mean_given(value, &given, node)
                })
            }
            _ => Err(miscounted(node)),
        }
    }

    /// The mean, given some events and random variables.
    pub(super) fn mean_given(&mut self, value: Expr, given: &[Expr], node: &Node) -> Read {
        let all = [std::slice::from_ref(&value), given].concat();
        self.note_randomness(&all);
        let mut randoms = self.random_symbols(&Expr::raw(Head::And, all.clone()));
        let is_named = |symbol: &Symbol| {
            self.scope
                .random(symbol)
                .is_some_and(|random| random.total.is_some())
        };
        let unread = |cause| Unread::at(node.span, cause);
        let (variables, events): (Vec<Expr>, Vec<Expr>) =
            given.iter().cloned().partition(|own| !is_event(own));
        if given.is_empty() {
            return self.mean(value).map_err(unread);
        }
        if !self.guesses_randomness() {
            let is_variable = |own: &Expr| {
                own.as_symbol()
                    .is_some_and(|symbol| randoms.contains(symbol))
            };
            if !variables.iter().all(is_variable) {
                return Err(unread(NotUnderstood::ConditionalMean));
            }
            if randoms
                .iter()
                .any(|own| is_named(own) || is_sampled(own, self.scope))
            {
                if !are_mutually_independent(&randoms, self.scope) {
                    return Err(unread(NotUnderstood::JointDistribution));
                }
                // What is given and independent of the rest is as good as a constant.
                randoms.retain(|own| !variables.contains(&Expr::symbol(own)));
                if !variables.is_empty() && !randoms.iter().all(is_named) {
                    return Err(unread(NotUnderstood::JointDistribution));
                }
                let mean = |value: Expr| {
                    let mut own = randoms.clone();
                    own.retain(|symbol| value.depends_on(symbol));
                    self.mean_over(value, &own).map_err(unread)
                };
                if events.is_empty() {
                    return mean(value);
                }
                let event = indicator(Expr::raw(Head::And, events));
                return Ok(mean(value * &event)? / mean(event)?);
            }
        }
        Ok(Expr::raw(Head::Conditional(1), all))
    }
}
