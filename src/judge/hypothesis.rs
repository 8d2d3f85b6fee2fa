//! What a step is taken to mean, and how that is told to the author.

use super::rule::Rule;
use crate::core::{Expr, Symbol as Name};
use crate::elaborate::Question;
use crate::elaborate::{Domain, Reading, Trend};

/// What a step is taken to mean. Declared text needs nothing but a reading.
#[derive(Clone, Default)]
pub struct Hypothesis {
    pub reading: Reading,
    pub rules: Vec<Rule>,
    pub domain: Domain,
    /// Conditions and constraints that the note states.
    pub conditions: Vec<Expr>,
    pub varying: Vec<Name>,
    pub trend: Option<Trend>,
    /// A letter, and the dimension that it stands for.
    pub dimensions: Vec<(Name, Name)>,
    pub is_joint: bool,
    pub is_independent: bool,
    /// Whether Greek letters under an expectation are parameters, not random variables.
    pub has_greek_parameters: bool,
    /// Whether square matrices are symmetric even where they are transposed.
    pub is_symmetric: bool,
    pub is_up_to_constant: bool,
    /// Whether two integrals over one range are compared by their integrands, which can confirm but not refute.
    pub is_under_integral: bool,
    /// Whether the upper sign of one `±` goes with the lower sign of the other side's.
    pub is_crossed: bool,
}

/// Everything that a hypothesis guesses, as sentences.
pub fn assumptions(hypothesis: &Hypothesis, asked: &[Question]) -> Vec<String> {
    let list = |names: &[Name]| names.iter().map(Name::plain).collect::<Vec<_>>().join(", ");
    let domain = match hypothesis.domain {
        Domain::Any => None,
        Domain::Positive => Some(
            "the letters are positive, and square matrices that are never transposed are positive definite",
        ),
        Domain::UnitInterval => Some("the letters lie between 0 and 1"),
        Domain::Large => Some("the letters are large"),
        Domain::Whole => Some("the letters are positive whole numbers"),
    };
    let flags = [
        (
            hypothesis.is_joint,
            "the probabilities come from one joint distribution",
        ),
        (
            hypothesis.is_independent,
            "the random variables are independent",
        ),
        (
            hypothesis.has_greek_parameters,
            "Greek letters under an expectation are not random",
        ),
        (hypothesis.is_symmetric, "the square matrices are symmetric"),
        (
            hypothesis.is_up_to_constant,
            "antiderivatives may differ by a constant",
        ),
        (
            hypothesis.is_crossed,
            "the upper sign of one ± goes with the lower of the other",
        ),
    ];
    let mut sentences: Vec<String> = hypothesis.rules.iter().map(Rule::describe).collect();
    sentences.extend(
        hypothesis
            .conditions
            .iter()
            .map(|condition| format!("{}, as the note states", condition.plain())),
    );
    sentences.extend(hypothesis.reading.assumptions(asked));
    sentences.extend(
        hypothesis
            .dimensions
            .iter()
            .map(|(letter, _)| format!("{} is a dimension", letter.plain())),
    );
    sentences.extend((!hypothesis.varying.is_empty()).then(|| {
        format!(
            "the variables of interest are {}",
            list(&hypothesis.varying)
        )
    }));
    sentences.extend(hypothesis.trend.iter().map(|trend| {
        format!(
            "{} tends to {}",
            trend.variable.plain(),
            trend.target.plain()
        )
    }));
    sentences.extend(
        flags
            .into_iter()
            .filter(|(is_set, _)| *is_set)
            .map(|(_, sentence)| sentence)
            .chain(domain)
            .map(str::to_owned),
    );
    sentences
}
