//! What is said of the place that an edit changes.

use crate::repair::EditKind;

pub fn label(kind: EditKind) -> &'static str {
    match kind {
        EditKind::Sign => "this sign",
        EditKind::MissingSign => "a sign is missing here",
        EditKind::Number => "this number",
        EditKind::Digits => "these digits",
        EditKind::Exponent => "this exponent",
        EditKind::MissingExponent => "an exponent is missing here",
        EditKind::Bound => "this bound",
        EditKind::Letter => "this letter",
        EditKind::StrayLetter => "this letter is stray",
        EditKind::RepeatedStrayLetter => "this letter is stray, each time",
        EditKind::Function => "this function",
        EditKind::Fraction => "this fraction",
        EditKind::Factor => "this factor",
        EditKind::MissingFactor | EditKind::FittedFactor => "a factor is missing here",
        EditKind::FactorOrder => "the order of these factors",
        EditKind::Term => "this term",
        EditKind::MissingTerm => "a term is missing here",
        EditKind::Root => "this root",
        EditKind::MissingRoot => "a root is missing here",
        EditKind::Transpose => "this transpose",
        EditKind::MissingTranspose => "a transpose is missing here",
        EditKind::MissingOperator => "an operator is missing here",
        EditKind::Bracket => "this bracket",
    }
}
