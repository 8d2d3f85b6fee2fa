//! The one-sided Laplace transform, which has a value only to the right of the rates at which its function grows.
//!
//! Both it and its inverse hold their function as the body of an integral, which only binds the variable.

use itertools::Itertools;

use super::Stretch;
use crate::core::{Builtin, Comparator, Expr, Head, Symbol, differentiate};
use crate::elaborate::Scope;

/// The most rates that are kept for one function.
const MOST_RATES: usize = 16;

/// Writes each transform as its integral. Where that converges goes into `conditions`, unless it depends on a variable
/// that is `bound` around it.
pub(super) fn as_integrals(
    expr: &Expr,
    scope: &Scope,
    bound: &[Symbol],
    conditions: &mut Vec<Expr>,
) -> Expr {
    let inside = [bound, expr.head().bound_variable().cloned().as_slice()].concat();
    let expr = expr.map(|part| as_integrals(part, scope, &inside, conditions));
    let Some((time, function, point)) = parts(&expr, Builtin::Laplace) else {
        return expr;
    };
    // The point may be written with the letter of the time.
    let own = time.copy(&expr);
    let function = function.with(time, &Expr::symbol(&own));
    let real = |value: Expr| {
        if scope.is_complex(&value) {
            value.then(Builtin::Re)
        } else {
            value
        }
    };
    let converges = rates(&function, &own)
        .into_iter()
        .map(|rate| real(point.clone()).compare(Comparator::Greater, &real(rate)));
    let (local, free): (Vec<_>, Vec<_>) = converges
        .partition(|condition| bound.iter().any(|variable| condition.depends_on(variable)));
    conditions.extend(free);
    let integrand = function * (-point * Expr::symbol(&own)).exp();
    let stretch = Stretch {
        variable: own,
        ends: [Expr::integer(0), Expr::infinity(1)],
        includes: [true, false],
    };
    let integral = stretch
        .sifted(&integrand)
        .unwrap_or_else(|| stretch.integral(integrand));
    if local.is_empty() {
        integral
    } else {
        Expr::raw(Head::Cases, vec![Expr::raw(Head::And, local), integral])
    }
}

/// The variable, the function and the point of a transform of this kind.
fn parts(expr: &Expr, kind: Builtin) -> Option<(&Symbol, &Expr, &Expr)> {
    let [binder, point] = expr.args() else {
        return None;
    };
    (*expr.head() == Head::Call(kind)).then_some(())?;
    Some((
        binder.head().bound_variable()?,
        binder.args().first()?,
        point,
    ))
}

/// Rates `r`, not all real, such that the function grows no faster than the fastest `e^{rt}` times a power. What is
/// not known to grow or to decay counts as level.
fn rates(function: &Expr, time: &Symbol) -> Vec<Expr> {
    let level = || vec![Expr::integer(0)];
    let slope = |inner: &Expr| differentiate(inner, time).filter(|slope| !slope.depends_on(time));
    let of_each = |parts: &[Expr]| parts.iter().flat_map(|part| rates(part, time)).collect();
    let found: Vec<Expr> = match function.parts() {
        _ if !function.depends_on(time) => level(),
        (Head::Add, terms) => of_each(terms),
        (Head::Mul, factors) => factors.iter().fold(level(), |sums, factor| {
            let pairs = sums.iter().cartesian_product(rates(factor, time));
            pairs
                .map(|(sum, rate)| sum + rate)
                .unique()
                .take(MOST_RATES)
                .collect()
        }),
        (Head::Pow, [base, exponent]) if !base.depends_on(time) => {
            let logarithm = if *base.head() == Head::E {
                Expr::integer(1)
            } else {
                base.then(Builtin::Ln)
            };
            slope(exponent).map_or_else(level, |slope| vec![slope * logarithm])
        }
        (Head::Pow, [base, exponent])
            if exponent
                .as_number()
                .is_some_and(|count| count.is_positive()) =>
        {
            rates(base, time)
                .into_iter()
                .map(|rate| Expr::pruned_product([rate, exponent.clone()]))
                .collect()
        }
        (Head::Cases | Head::Derivative | Head::Call(Builtin::Abs), parts) => of_each(parts),
        // An unspecified function is taken to be of exponential order, and its models grow no faster than this.
        (Head::Call(Builtin::BesselI) | Head::Apply(..), [.., argument]) => {
            slope(argument).map_or_else(level, |slope| vec![slope.then(Builtin::Abs)])
        }
        // An integral up to the time, or a convolution, is largest where its variable is 0 or the time.
        (Head::Integral(inner) | Head::Over(inner, _), [body, ..]) => {
            of_each(&[Expr::integer(0), Expr::symbol(time)].map(|end| body.with(inner, &end)))
        }
        _ => level(),
    };
    found.into_iter().unique().take(MOST_RATES).collect()
}

/// The transforms of both sides, which are equal just if the sides are at positive times.
pub(super) fn transformed(sides: &[Expr; 2]) -> Option<[Expr; 2]> {
    let inverse = sides.iter().flat_map(|side| side.find(is_inverse)).next()?;
    let (frequency, _, time) = parts(&inverse, Builtin::InverseLaplace)?;
    let time = time
        .as_symbol()
        .filter(|_| !sides.iter().any(|side| side.depends_on(frequency)))?;
    let [left, right] = sides
        .each_ref()
        .map(|side| transform(side, time, &Expr::symbol(frequency)));
    Some([left?, right?])
}

fn is_inverse(part: &Expr) -> bool {
    *part.head() == Head::Call(Builtin::InverseLaplace)
}

fn transform(function: &Expr, time: &Symbol, point: &Expr) -> Option<Expr> {
    if !function.any(is_inverse) {
        let binder = Expr::raw(
            Head::Integral(time.clone()),
            vec![function.clone(), Expr::integer(0), Expr::infinity(1)],
        );
        return Some(Builtin::Laplace.of([binder, point.clone()]));
    }
    match function.parts() {
        (Head::Add, terms) => terms
            .iter()
            .map(|term| transform(term, time, point))
            .collect::<Option<Vec<_>>>()
            .map(Expr::sum),
        (Head::Mul, factors) => {
            let (inverses, others): (Vec<_>, Vec<_>) =
                factors.iter().partition(|factor| factor.any(is_inverse));
            let (mut scale, mut point) = (Expr::integer(1), point.clone());
            for factor in others {
                if factor.depends_on(time) {
                    // A factor `e^{at}` shifts the transform by `a`.
                    let (Head::Pow, [base, exponent]) = factor.parts() else {
                        return None;
                    };
                    point = point
                        - differentiate(exponent, time)
                            .filter(|slope| *base.head() == Head::E && !slope.depends_on(time))?;
                }
                scale = scale * factor.with(time, &Expr::integer(0));
            }
            Some(scale * transform(inverses.into_iter().exactly_one().ok()?, time, &point)?)
        }
        _ => {
            let (frequency, image, at) = parts(function, Builtin::InverseLaplace)?;
            let is_plain =
                at.as_symbol() == Some(time) && !image.depends_on(time) && !image.any(is_inverse);
            is_plain.then(|| image.with(frequency, point))
        }
    }
}
