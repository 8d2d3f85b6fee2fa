//! Means under a named distribution, as sums and integrals. An event narrows their range.

use super::event::by_parts;
use super::{conjunctions, indicator};
use crate::core::{Builtin, Comparator, Expr, Head, Region, Symbol, differentiate};

/// `total` is the sum or the integral of a density over its own variable.
pub fn mean_under(total: &Expr, value: &Expr) -> Expr {
    if !value.has(&Head::Indicator) {
        return total.with_body(&total.args()[0] * value);
    }
    let of_term = |term: &Expr| {
        on_events(total, term).unwrap_or_else(|| total.with_body(&total.args()[0] * term))
    };
    Expr::sum(value.terms().iter().map(of_term))
}

/// The mean of a product in which some factors are indicators.
fn on_events(total: &Expr, term: &Expr) -> Option<Expr> {
    let variable = total
        .head()
        .bound_variable()
        .filter(|own| !own.is_matrix())?;
    let factors = term.factors().iter().cloned();
    let (events, others): (Vec<_>, Vec<_>) =
        factors.partition(|own| *own.head() == Head::Indicator);
    let events = events.iter().map(|event| by_parts(&event.args()[0]));
    let weighted = &total.args()[0] * Expr::product(others);
    let mut terms = Vec::new();
    for (count, comparisons) in conjunctions(&Expr::raw(Head::And, events.collect()))? {
        let mut range = Range::of(total)?;
        let (mut outside, mut inside) = (Expr::integer(count), weighted.clone());
        for comparison in comparisons {
            match bound_on(variable, &comparison) {
                Some((comparator, bound)) => range.narrow(comparator, &bound),
                None if comparison.depends_on(variable) => inside = inside * indicator(comparison),
                None => outside = outside * indicator(comparison),
            }
        }
        terms.push(outside * range.total(variable, inside));
    }
    Some(Expr::sum(terms))
}

/// The comparison solved for the variable, if it is linear with a number for its slope.
fn bound_on(variable: &Symbol, comparison: &Expr) -> Option<(Comparator, Expr)> {
    let (Head::Compare(comparator), [left, right]) = comparison.parts() else {
        return None;
    };
    let difference = left - right;
    let is_curved = |part: &Expr| {
        !matches!(part.head(), Head::Add | Head::Mul | Head::Symbol(_)) && part.depends_on(variable)
    };
    let slope = differentiate(&difference, variable).filter(|_| !difference.any(is_curved))?;
    let is_falling = slope
        .as_number()
        .filter(|own| !own.is_zero())?
        .is_negative();
    let comparator = if is_falling {
        comparator.reversed()
    } else {
        *comparator
    };
    Some((
        comparator,
        -difference.with(variable, &Expr::integer(0)) / slope,
    ))
}

struct Range {
    is_whole: bool,
    lower: Expr,
    upper: Expr,
}

impl Range {
    fn of(total: &Expr) -> Option<Range> {
        let (lower, upper) = match total.parts() {
            (Head::Sum(_) | Head::Integral(_), [_, lower, upper]) => (lower.clone(), upper.clone()),
            (Head::Over(_, Region::Space), _) => (Expr::infinity(-1), Expr::infinity(1)),
            _ => return None,
        };
        Some(Range {
            is_whole: matches!(total.head(), Head::Sum(_)),
            lower,
            upper,
        })
    }

    fn narrow(&mut self, comparator: Comparator, bound: &Expr) {
        let is_plain = |part: &Expr| {
            matches!(part.head(), Head::Symbol(_) | Head::Add | Head::Mul)
                || part.as_integer().is_some()
        };
        let (floor, ceiling) = if self.is_whole && bound.any(|part| !is_plain(part)) {
            (bound.then(Builtin::Floor), -(-bound).then(Builtin::Floor))
        } else {
            (bound.clone(), bound.clone())
        };
        let step = Expr::integer(self.is_whole.into());
        let (lower, upper) = match comparator {
            Comparator::Less => (None, Some(ceiling - step)),
            Comparator::LessOrEqual => (None, Some(floor)),
            Comparator::Greater => (Some(floor + step), None),
            Comparator::GreaterOrEqual => (Some(ceiling), None),
            Comparator::Equal | Comparator::Unequal => (Some(ceiling), Some(floor)),
        };
        if let Some(lower) = lower {
            self.lower = larger(&self.lower, &lower);
        }
        if let Some(upper) = upper {
            self.upper = -larger(&-&self.upper, &-upper);
        }
    }

    /// An empty sum is zero, but an integral would run backwards.
    fn total(self, variable: &Symbol, body: Expr) -> Expr {
        let (head, upper) = match (self.is_whole, self.upper.infinite_sign()) {
            (true, _) => (Head::Sum(variable.clone()), self.upper),
            (false, Some(_)) => (Head::Integral(variable.clone()), self.upper),
            (false, None) => (
                Head::Integral(variable.clone()),
                larger(&self.lower, &self.upper),
            ),
        };
        Expr::raw(head, vec![body, self.lower, upper])
    }
}

/// The first may be minus infinity.
fn larger(first: &Expr, second: &Expr) -> Expr {
    match (first - second).as_number() {
        _ if first.infinite_sign().is_some() => second.clone(),
        Some(excess) if excess.is_negative() => second.clone(),
        Some(_) => first.clone(),
        None => Builtin::Max.of([first.clone(), second.clone()]),
    }
}
