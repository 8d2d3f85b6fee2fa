//! What helps to mend a step.

use itertools::Itertools;

use super::{name, typed};
use crate::core::{Expr, Head};
use crate::notation::{Notation, plain};
use crate::rational::Rational;
use crate::repair::{Diagnosis, Discrepancy, Effect, Missing, Suggestion};

/// A longer replacement is shown in the source, and not quoted.
const LONGEST_QUOTE: usize = 60;

pub fn hints(diagnosis: &Diagnosis, notation: &dyn Notation) -> Vec<String> {
    let missing = diagnosis
        .missing
        .as_ref()
        .map(|missing| missing_assumption(missing, notation));
    discrepancy(&diagnosis.discrepancy)
        .into_iter()
        .chain(missing)
        .collect()
}

pub fn suggestion(suggestion: &Suggestion) -> String {
    let change = match (suggestion.old.trim(), suggestion.new.trim()) {
        (old, "") => format!("without `{old}`"),
        (_, new) if new.len() > LONGEST_QUOTE || new.contains('\n') => {
            "with this mended".to_owned()
        }
        ("", new) => format!("with `{new}` added here"),
        (_, new) => format!("with `{new}` here"),
    };
    let effect = match suggestion.effect {
        Effect::Nothing => "this step holds",
        Effect::MendsNext => "this step and the next hold",
        Effect::MendsPrevious => "this step and the one before hold",
        Effect::BreaksNext => "this step holds, and the lines after it need the same change",
    };
    format!("{change}, {effect}")
}

fn is_negative(expr: &Expr) -> bool {
    expr.factors()[0]
        .as_number()
        .is_some_and(Rational::is_negative)
}

/// The shorter of the ratio and the difference.
fn discrepancy(Discrepancy { ratio, difference }: &Discrepancy) -> Option<String> {
    let is_shorter = |ratio: &&Expr| {
        difference
            .as_ref()
            .is_none_or(|difference| ratio.size() < difference.size())
    };
    if let Some(ratio) = ratio.as_ref().filter(is_shorter) {
        return Some(factor(ratio));
    }
    let difference = difference.as_ref()?;
    let magnitude = if is_negative(difference) {
        -difference
    } else {
        difference.clone()
    };
    Some(format!("they differ by {}", plain(&magnitude)))
}

fn factor(ratio: &Expr) -> String {
    let inverse = match ratio.parts() {
        _ if ratio.as_integer() == Some(-1) => return "the sides differ in sign".to_owned(),
        (Head::Pow, [base, exponent]) if is_negative(exponent) => base.pow(&-exponent),
        (Head::Number(number), _) if number.abs() < Rational::ONE => ratio.powi(-1),
        _ => return format!("the left side is the right times {}", plain(ratio)),
    };
    format!("the right side is the left times {}", plain(&inverse))
}

fn missing_assumption(missing: &Missing, notation: &dyn Notation) -> String {
    match missing {
        Missing::Symmetric(matrix) => format!(
            "holds if {} is symmetric: add `assume {} is symmetric`",
            name(matrix),
            typed(matrix, notation)
        ),
        Missing::Independent(variables) => {
            let list = variables
                .iter()
                .map(|variable| typed(variable, notation))
                .join(", ");
            format!("holds for independent variables: add `assume {list} are independent`")
        }
        Missing::Conditions(conditions) => {
            let statement = conditions
                .iter()
                .map(|condition| notation.print(condition))
                .join(", ");
            format!(
                "holds for {}: add `assume {statement}`",
                conditions.iter().map(plain).join(", ")
            )
        }
        Missing::OneTerm(count) => {
            format!("holds when {0} = 1, but not for every {0}", name(count))
        }
    }
}
