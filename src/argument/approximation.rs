//! What `≈` and `∼` claim in a limit.

use super::{Obstacle, Posed, Step};
use crate::core::{Bound, Builtin, Claim, Expr, Goal, Head, IndexSet, Symbol, Trend};
use crate::elaborate::Scope;
use crate::notation::Relation;
use crate::rational::Rational;
use crate::theory::normaliser;

impl Step<'_> {
    /// Whether its sign speaks of a limit that is assumed, and not of digits.
    pub(super) fn is_in_limit(&self, sides: &[Expr; 2], scope: &Scope) -> bool {
        let has_variable =
            |(trend, _): &(Trend, _)| sides.iter().any(|side| side.depends_on(&trend.variable));
        matches!(
            self.relation(),
            Some(Relation::Approximate | Relation::Distributed)
        ) && scope.trend.as_ref().is_some_and(has_variable)
            && !sides.iter().any(|side| side.any(Expr::is_order))
    }

    /// The difference of the sides is small beside the last term kept or, for `∼`, beside a whole side.
    pub(super) fn in_limit(
        &self,
        mut posed: Posed,
        scope: &Scope,
        trend: Option<Trend>,
    ) -> Result<Posed, Obstacle> {
        let trend = trend.ok_or(Obstacle::NoTrend)?;
        let [left, right] = &posed.claim.sides;
        let gauge = match self.relation() {
            Some(Relation::Distributed) => right.clone(),
            _ => last_term(&posed.claim, &trend),
        };
        posed.claim.sides = [left - right, gauge];
        posed
            .claim
            .premises
            .counts
            .retain(|count| *count != trend.variable);
        posed.claim.goal = Goal::Asymptotic(trend, Bound::LittleO);
        posed
            .sources
            .extend(scope.trend.as_ref().map(|(_, source)| *source));
        Ok(posed)
    }
}

/// What vanishes as fast as the smallest term of the side that is cut short.
fn last_term(claim: &Claim, trend: &Trend) -> Expr {
    let variable = &trend.variable;
    let is_far = trend.target.infinite_sign().is_some();
    let centre = if is_far {
        Expr::integer(0)
    } else {
        trend.target.clone()
    };
    let shifted =
        |expr: &Expr, shift: &Expr| expr.with(variable, &(Expr::symbol(variable) + shift));
    let [left, right] = claim
        .sides
        .each_ref()
        .map(|side| scales(shifted(side, &centre), claim, variable));
    // Of two sides that are written out as far, the approximation is the shorter, and then the right one.
    let intricacy = |scales: &IndexSet<Expr>| {
        (
            scales.iter().any(|scale| !is_simple_scale(scale, variable)),
            scales.len(),
        )
    };
    let kept = if intricacy(&left) < intricacy(&right) {
        left
    } else {
        right
    };
    let powers: Option<Vec<_>> = kept
        .iter()
        .map(|scale| Some((exponent(scale, variable)?, scale)))
        .collect();
    let last = powers.and_then(|powers| {
        if is_far {
            powers.into_iter().min()
        } else {
            powers.into_iter().max()
        }
    });
    let gauge = match last {
        Some((_, power)) => power.clone(),
        None if kept.len() == 1 => kept[0].clone(),
        None => Expr::sum(kept.iter().map(|scale| scale.then(Builtin::Abs).powi(-1))).powi(-1),
    };
    shifted(&gauge, &-centre)
}

/// The terms of a side, multiplied out, without their constant factors.
fn scales(side: Expr, claim: &Claim, variable: &Symbol) -> IndexSet<Expr> {
    let expanded = normaliser(&claim.premises, &[])
        .normal(&side)
        .map_or(side, |sum| sum.to_expr());
    let scale = |term: &Expr| {
        Expr::product(
            term.factors()
                .iter()
                .filter(|factor| factor.depends_on(variable))
                .cloned(),
        )
    };
    expanded.terms().iter().map(scale).collect()
}

/// Whether it is a product of powers of the variable and of its logarithm.
fn is_simple_scale(scale: &Expr, variable: &Symbol) -> bool {
    match scale.parts() {
        (Head::Mul, factors) => factors
            .iter()
            .all(|factor| is_simple_scale(factor, variable)),
        (Head::Pow, [base, exponent]) => {
            !exponent.depends_on(variable) && is_simple_scale(base, variable)
        }
        (Head::Call(Builtin::Ln), [inner]) => inner.as_symbol().is_some(),
        (_, args) => args.is_empty(),
    }
}

/// The power of the variable that a scale is.
fn exponent(scale: &Expr, variable: &Symbol) -> Option<Rational> {
    match scale.parts() {
        (Head::Pow, [base, exponent]) if base.as_symbol() == Some(variable) => {
            exponent.as_number().cloned()
        }
        _ if scale.as_symbol() == Some(variable) => Some(1.into()),
        _ => scale.is_one().then(|| 0.into()),
    }
}
