//! What a verdict on a note takes for granted.

use super::{name, names};
use crate::argument::Fact;
use crate::core::Domain;
use crate::elaborate::{Blanket, Logarithm, Proposition, Reaching, Reading, Source, Topic};
use crate::judge::{Continuation, Grounds};
use crate::notation::{letter_text, plain};

/// A longer value is left out of its sentence.
const LONGEST_VALUE: usize = 80;

pub fn sentences(grounds: &Grounds) -> Vec<String> {
    let hypothesis = &grounds.hypothesis;
    let mut sentences = Vec::new();
    match grounds.continuation {
        Some(Continuation::Transformed) => {
            return vec![
                "it follows from the equation before it, among positive values".to_owned(),
            ];
        }
        Some(Continuation::Resumed) => {
            sentences.push("the words stand for the end of the chain before".to_owned())
        }
        None => {}
    }
    sentences.extend(hypothesis.facts.iter().map(fact));
    sentences.extend(reading(&hypothesis.reading));
    sentences.extend(
        hypothesis
            .assumptions
            .iter()
            .filter_map(|assumption| proposition(&assumption.proposition)),
    );
    sentences.extend(domain(hypothesis.domain()).map(str::to_owned));
    sentences
}

fn fact(fact: &Fact) -> String {
    let (head, value) = (plain(fact.head()), plain(fact.value()));
    let value = if value.chars().count() > LONGEST_VALUE {
        "…"
    } else {
        &value
    };
    match fact.source {
        Source::Guessed => format!("{head} stands for {value}"),
        Source::Convention => format!("{head} = {value}, as is usual"),
        _ if fact.is_solved => format!("{head} = {value}, by an equation of the note"),
        _ => format!("{head} = {value}, as the note states"),
    }
}

/// `None` for what no search assumes, and for the domain, which comes last.
fn proposition(proposition: &Proposition) -> Option<String> {
    Some(match proposition {
        Proposition::Holds(condition) => format!("{}, as the note states", plain(condition)),
        Proposition::IsSize { symbol, .. } => format!("{} is a dimension", name(symbol)),
        Proposition::Varying(symbols) => {
            format!("the variables of interest are {}", names(symbols))
        }
        Proposition::Tends(trend) => format!(
            "{} tends to {}",
            name(&trend.variable),
            plain(&trend.target)
        ),
        Proposition::Blanket(guess) => blanket(*guess).to_owned(),
        _ => return None,
    })
}

fn blanket(blanket: Blanket) -> &'static str {
    match blanket {
        Blanket::Joint => "the probabilities come from one joint distribution",
        Blanket::Independent => "the random variables are independent",
        Blanket::FixedParameters => "Greek letters under an expectation are not random",
        Blanket::Symmetric => "the square matrices are symmetric",
        Blanket::UpToConstant => "antiderivatives may differ by a constant",
        Blanket::CrossedSigns => "the upper sign of one ± goes with the lower of the other",
    }
}

fn domain(domain: Domain) -> Option<&'static str> {
    Some(match domain {
        Domain::Any => return None,
        Domain::Positive => {
            "the letters are positive, and square matrices that are never transposed are positive definite"
        }
        Domain::UnitInterval => "the letters lie between 0 and 1",
        Domain::Large => "the letters are large",
        Domain::Whole => "the letters are positive whole numbers",
    })
}

/// A clause for each answer that is not the likeliest.
pub(super) fn reading(reading: &Reading) -> impl Iterator<Item = String> {
    reading
        .unusual_answers()
        .iter()
        .map(|(topic, number)| answer(topic, *number))
}

fn answer(topic: &Topic, number: u8) -> String {
    match (topic, number) {
        (Topic::Call(symbol), _) => format!(
            "`{}` before a bracket is read the less usual way, as call or as factor",
            name(symbol)
        ),
        (Topic::Slash(divisor), _) => {
            format!("the slash before `{divisor}` is read with the other grouping")
        }
        (Topic::Argument(function), _) => {
            format!("the argument of `{function}` is read with the other extent")
        }
        (Topic::Constant(letter), _) => format!(
            "`{}` is read the less usual way, as constant or as variable",
            letter_text(*letter)
        ),
        (Topic::Builtin(letter), _) => format!(
            "`{}` is read the less usual way, as built-in or as the note's own",
            letter_text(*letter)
        ),
        (Topic::FactorOfAngle, _) => {
            "the letter after a bracketed angle belongs to the angle".into()
        }
        (Topic::SlashInArgument, _) => "a slash belongs to the argument before it".into(),
        (Topic::LogarithmPower, _) => "the power is read on the other side of the logarithm".into(),
        (Topic::LogarithmBase(Logarithm::Log), 1) => "`log` has the base 2".into(),
        (Topic::LogarithmBase(Logarithm::Log), _) => "`log` has the base 10".into(),
        (Topic::LogarithmBase(Logarithm::Lg), _) => "`lg` has the base 10 and not 2".into(),
        (Topic::Reach(Reaching::Derivative), _) => {
            "a derivative is read with the other reach".into()
        }
        (Topic::Reach(Reaching::EvaluationBar), _) => {
            "an evaluation bar is read with the other reach".into()
        }
        (Topic::Reach(Reaching::ComplexPart), _) => {
            "a real or imaginary part is read with the other reach".into()
        }
        (Topic::SumReach, 1) => "a sum, product or limit ends early".into(),
        (Topic::SumReach, _) => "a sum, product or limit takes in the terms after it".into(),
        (Topic::PrimeOnLetter | Topic::PrimeOnBrackets, _) => {
            "the prime has another of its meanings: derivative, transpose or new name".into()
        }
        (Topic::Bar, _) => "a bar is read the less usual way, as conjugate or as mean".into(),
        (Topic::Spread, 1) => "the Gaussian takes a precision".into(),
        (Topic::Spread, _) => "the Gaussian takes a standard deviation".into(),
        (Topic::Range, 1) => {
            "an integral without limits is read the less usual way, as definite or indefinite"
                .into()
        }
        (Topic::Range, 2) => "an integral without limits runs from 0 to ∞".into(),
        (Topic::Range, _) => "an integral without limits runs from 0 to 1".into(),
        (Topic::Percent, _) => "`%` is a unit, not a factor".into(),
        (Topic::DegreeSign, _) => "`°` is a unit, not a factor".into(),
        (Topic::Degrees, _) => "angles are in degrees".into(),
        (Topic::Comma, _) => "the comma is a decimal comma".into(),
        (Topic::MixedNumber, _) => "a number before a fraction makes a mixed number".into(),
        (Topic::Rounding, _) => "the decimals are rounded".into(),
    }
}
