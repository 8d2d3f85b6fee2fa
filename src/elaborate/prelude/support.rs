//! Where the standard densities live. Outside its support, the formula of a density is not its value.

use super::{apply, function, is_density};
use crate::core::{Builtin, Comparator, Expr, Head, Region, Sort};
use crate::elaborate::Definition;

/// The comparisons that bound the first argument of a density, each with that argument on its left.
fn bounds(name: &str, arguments: &[Expr]) -> Vec<Expr> {
    let Some(function) = function(name) else {
        return Vec::new();
    };
    let form = &function.forms[0];
    let variable = &form.parameters()[0];
    let declaration = variable
        .as_symbol()
        .and_then(|symbol| function.scope.get(symbol));
    let conditions = declaration
        .into_iter()
        .flat_map(|declaration| &declaration.conditions);
    let instance = |(condition, _): &(Expr, _)| {
        let oriented = match condition.parts() {
            (Head::Compare(comparator), [end, own]) if own == variable => {
                own.compare(comparator.reversed(), end)
            }
            _ => condition.clone(),
        };
        Definition::new(&form.head, &oriented).at(&[], arguments)
    };
    conditions.filter_map(instance).collect()
}

/// The value of a density, left undefined outside its support. Any other value stays as it is.
pub(in crate::elaborate) fn within_support(name: &str, arguments: &[Expr], value: Expr) -> Expr {
    let bounds = bounds(name, arguments);
    if bounds.is_empty() {
        return value;
    }
    let inside = Expr::raw(
        Head::Cases,
        vec![Expr::raw(Head::And, bounds), Expr::integer(1)],
    );
    Builtin::Where.of([inside, value])
}

/// How the range of a sum or integral lies to one bound of a support.
#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
enum Fit {
    Inside,
    Unknown,
    Outside,
}

/// A sum or integral in which each density of its variable is zero where the range leaves its
/// support, and unguarded where the range cannot.
pub(in crate::elaborate) fn clip_densities(binder: &Expr) -> Expr {
    let (variable, ends) = match binder.parts() {
        (Head::Sum(variable) | Head::Integral(variable), [_, lower, upper]) => {
            (variable, [lower.clone(), upper.clone()])
        }
        (Head::Over(variable, Region::Space), _) => (variable, [-1, 1].map(Expr::infinity)),
        _ => return binder.clone(),
    };
    let body = binder.args()[0].rewrite(&mut |part| {
        let (Head::Call(Builtin::Where), [inside, value]) = part.parts() else {
            return None;
        };
        let support = inside.args().first()?;
        let is_of_variable = |bound: &Expr| bound.args()[0].as_symbol() == Some(variable);
        if !support.args().iter().all(is_of_variable) {
            return None;
        }
        match support.args().iter().map(|bound| fit(bound, &ends)).max()? {
            Fit::Inside => Some(value.clone()),
            Fit::Unknown => None,
            Fit::Outside => Some(Expr::raw(
                Head::Cases,
                vec![
                    support.clone(),
                    value.clone(),
                    Expr::truth(),
                    Expr::integer(0),
                ],
            )),
        }
    });
    binder.with_body(body)
}

fn fit(bound: &Expr, [lower, upper]: &[Expr; 2]) -> Fit {
    let limit = &bound.args()[1];
    let (end, outward) = if is_upper(bound) {
        (upper, 1)
    } else {
        (lower, -1)
    };
    let excess = Expr::integer(outward.into()) * (end - limit);
    match excess.as_number() {
        _ if end == limit => Fit::Inside,
        _ if end.infinite_sign() == Some(outward) => Fit::Outside,
        Some(excess) if excess.is_positive() => Fit::Outside,
        Some(_) => Fit::Inside,
        None => Fit::Unknown,
    }
}

fn is_upper(bound: &Expr) -> bool {
    matches!(bound.head(), Head::Compare(comparator) if Comparator::is_rising(*comparator))
}

/// The sum or integral of a density over its support. The first argument is the variable.
pub(in crate::elaborate) fn total(
    name: &str,
    arguments: &[Expr],
    may_be_vector: bool,
) -> Option<Expr> {
    let function = function(name).filter(|_| is_density(name))?;
    let variable = arguments.first()?.as_symbol()?.clone();
    let density = apply(name, arguments, may_be_vector)?;
    let parameter = function.forms[0].parameters()[0].as_symbol()?;
    let (uppers, lowers): (Vec<Expr>, Vec<Expr>) =
        bounds(name, arguments).into_iter().partition(is_upper);
    let Some(lower) = lowers.first() else {
        let region = if function.scope.matrix(parameter).is_some() {
            Region::PositiveDefinite
        } else {
            Region::Space
        };
        return Some(Expr::raw(Head::Over(variable, region), vec![density]));
    };
    let upper = uppers
        .first()
        .map_or(Expr::infinity(1), |bound| bound.args()[1].clone());
    let head = if function.scope.sort(parameter) == Sort::Integer {
        Head::Sum(variable)
    } else {
        Head::Integral(variable)
    };
    Some(Expr::raw(
        head,
        vec![density, lower.args()[1].clone(), upper],
    ))
}
