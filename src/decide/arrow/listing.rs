//! A listed solution at which the equation has no value is no solution of it.

use super::{alternatives, narrowed, offence};
use crate::core::{Arrow, Claim, Comparator, Expr, Head, NoValue, Symbol};
use crate::decide::domain::limit_of_domain;
use crate::decide::explore::{Finding, Plan, Site, explore};
use crate::decide::tie::TRUTH_BITS;
use crate::decide::{Effort, Failure, SideValue};
use crate::numeric::{Budget, Style};
use crate::symbolic::Sign;
use crate::theory;

/// The failure at a listed solution that lies outside the domain of the other side, whatever the
/// other symbols are. One that does so only for some of their values is compared where it does not.
pub(super) fn stray_solution(
    claim: &Claim,
    arrow: Arrow,
    effort: Effort,
    budget: &Budget,
) -> Option<Box<Failure>> {
    if claim.premises.has_matrices() {
        return None;
    }
    for source in arrow.sources() {
        let equation = &claim.sides[1 - source];
        for listed in alternatives(&claim.sides[*source]) {
            let Some(values) = solved_values(listed) else {
                continue;
            };
            if !has_no_value(equation, &values, claim) {
                continue;
            }
            let mut test =
                |site: &mut Site| match site.evaluator.truth(site.slots[0][0], TRUTH_BITS) {
                    Err(NoValue::Undefined) => {
                        let mut values = [SideValue::Unknown, SideValue::Unknown];
                        values[*source] = SideValue::Truth(true);
                        Finding::Fails(offence(*source), values)
                    }
                    Err(why) => Finding::Skipped(why),
                    Ok(_) => Finding::Holds(0),
                };
            let mut plan = Plan::new([Style::Rising], effort);
            plan.spares = 0;
            let exprs = std::slice::from_ref(equation);
            let tally = explore(
                &narrowed(claim, listed),
                exprs,
                &plan,
                effort,
                budget,
                &mut test,
            );
            if tally.failure.is_some() {
                return tally.failure;
            }
        }
    }
    None
}

/// The value of each symbol, if the condition does nothing but give them.
fn solved_values(condition: &Expr) -> Option<Vec<(Symbol, Expr)>> {
    let solved = |part: &Expr| {
        let (Head::Compare(Comparator::Equal), [left, value]) = part.parts() else {
            return None;
        };
        let symbol = left.as_symbol()?;
        (!value.depends_on(symbol)).then(|| (symbol.clone(), value.clone()))
    };
    let values: Vec<_> = condition
        .conjuncts()
        .iter()
        .map(solved)
        .collect::<Option<_>>()?;
    (!values.is_empty()).then_some(values)
}

/// Whether the values may put the equation outside its domain for all values of the other symbols.
/// Where none are left, one evaluation will tell.
fn has_no_value(equation: &Expr, values: &[(Symbol, Expr)], claim: &Claim) -> bool {
    let is_listed = |part: &Expr| values.iter().any(|(symbol, _)| part.depends_on(symbol));
    let partial = equation.find(|part| limit_of_domain(part).is_some() && is_listed(part));
    if partial.is_empty() {
        return false;
    }
    if equation.substitute(values).is_constant() {
        return true;
    }
    let mut normaliser = theory::normaliser(&claim.premises, &[]);
    partial.iter().filter_map(limit_of_domain).any(|limit| {
        let argument = limit.argument.substitute(values);
        let excludes_negative = limit.excludes_negative && !claim.premises.is_complex;
        (limit.excludes_zero && normaliser.is_zero(&argument))
            || (excludes_negative && normaliser.sign_of(&-argument) == Sign::Positive)
    })
}
