//! What is said of a formula that cannot be read.

use crate::notation::{Fault, Notation};

pub fn message(fault: &Fault, notation: &dyn Notation) -> String {
    match fault {
        Fault::UnknownCommand { command } => format!("`{command}` is not a known command"),
        Fault::Declined { command, .. } => format!("`{command}` is not understood"),
        Fault::UnknownCharacter { character } => {
            format!("`{}` has no meaning in a formula", character.escape_debug())
        }
        Fault::MissingArgument { command } => format!("`{command}` lacks an argument"),
        Fault::Unclosed(bracket) => {
            let [opening, _] = notation.bracket_signs(*bracket);
            format!("this `{opening}` is never closed")
        }
        Fault::ClosesNothing(bracket) => {
            let [_, closing] = notation.bracket_signs(*bracket);
            format!("this `{closing}` closes nothing")
        }
        Fault::Unended { environment } => format!("this `{environment}` is never ended"),
        Fault::EndsNothing { command } => format!("this `{command}` closes nothing"),
        Fault::BraKet(_) => "bra-ket notation is not understood".to_owned(),
        Fault::IncompleteScript => "this script lacks a base or a content".to_owned(),
        Fault::SecondScript => "this is a second script on one base: add braces".to_owned(),
        Fault::StandsApart => format!(
            "this stands apart from the chain: join it with an operator, or put it in `{}`",
            notation.prose("..")
        ),
        Fault::TooLong { limit } => {
            format!("this formula is longer than the limit of {limit} bytes")
        }
        Fault::TooManyDigits { limit } => {
            format!("this number is longer than the limit of {limit} digits")
        }
        Fault::TooDeep { limit } => {
            format!("this formula nests deeper than the limit of {limit} levels")
        }
        Fault::BracketsTooDeep { limit } => {
            format!("these brackets nest deeper than the limit of {limit} levels")
        }
        Fault::NotAFormula => "this is not a formula".to_owned(),
    }
}

pub fn hint(fault: &Fault, notation: &dyn Notation) -> Option<String> {
    let Fault::UnknownCommand { command } = fault else {
        return None;
    };
    let known = notation.nearest_command(command)?;
    Some(format!("did you mean `{known}`?"))
}
