//! The choices that ambiguous notation leaves open.

use std::sync::Arc;

use crate::core::{Letter, Symbol};

/// One ambiguity. Its answers are numbered from 0, the likeliest.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Question {
    pub topic: Topic,
    pub answers: u8,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Topic {
    /// `a(x + 1)`: a call or a product.
    Call(Symbol),
    /// `1/2x`: how far the divisor runs that starts with this text.
    Slash(Arc<str>),
    /// `sin x (1 + y)`: where the argument of this function ends.
    Argument(Arc<str>),
    /// `sin(a + b)x`: whether the letter belongs to the angle.
    FactorOfAngle,
    /// `sin x / 2`: whether a slash belongs to an argument.
    SlashInArgument,
    /// `ln(x)²`: the power of the logarithm, or of its argument.
    LogarithmPower,
    LogarithmBase(Logarithm),
    Reach(Reaching),
    /// How far a sum, product or limit reaches.
    SumReach,
    /// A derivative, a transpose or a new name.
    PrimeOnLetter,
    /// A derivative or a transpose.
    PrimeOnBrackets,
    /// Whether the letter is a constant or a mark, as opposed to a variable.
    Constant(Letter),
    /// Whether the letter is the built-in function of that name.
    Builtin(Letter),
    /// Whether a long bar conjugates.
    Bar,
    /// Whether a Gaussian takes a variance, a precision or a standard deviation.
    Spread,
    /// What an integral without limits runs over.
    Range,
    /// Whether `sinc x` is `sin πx / πx`.
    Sinc,
    /// Whether a convolution runs from 0 to its argument.
    Convolution,
    /// Whether a mean under a conditional distribution also runs over what is given.
    Averaging,
    /// Whether `%` is a factor or a unit.
    Percent,
    /// Whether `°` is a factor or a unit.
    DegreeSign,
    /// Whether the number in `sin 30` is in degrees.
    Degrees,
    /// `1,234`: thousands or a decimal comma.
    Comma,
    /// `3.4`: a decimal or a product.
    Point,
    /// `0.1(6)`: a product or a recurring decimal.
    Period,
    /// `2½`: a product or a sum.
    MixedNumber,
    /// Whether decimals are exact or rounded.
    Rounding,
    /// Whether `∇` differentiates by position, or by the one vector that is written.
    Nabla,
    /// Whether `r` and the angles are spherical or cylindrical.
    Frame,
    /// Whether the flat metric is mostly minus or mostly plus.
    Signature,
}

/// The logarithms whose base is open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Logarithm {
    Log,
    Lg,
}

/// What covers more or less of its neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reaching {
    Derivative,
    EvaluationBar,
    ComplexPart,
}

impl Topic {
    /// Whether it asks what a symbol is, which cannot change from one step of a chain to the next.
    pub fn is_about_symbol(&self) -> bool {
        matches!(
            self,
            Topic::LogarithmBase(_)
                | Topic::Constant(_)
                | Topic::Builtin(_)
                | Topic::Spread
                | Topic::Sinc
        )
    }

    /// Whether mathematicians disagree on it, so that no answer is the usual one.
    pub fn is_disputed(&self) -> bool {
        matches!(self, Topic::Slash(_) | Topic::LogarithmBase(_))
    }
}

/// The answers that differ from the likeliest.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Reading(Vec<(Topic, u8)>);

impl Reading {
    pub fn answer(&self, topic: &Topic) -> u8 {
        let found = self.0.iter().find(|(own, _)| own == topic);
        found.map_or(0, |(_, answer)| *answer)
    }

    pub fn with(&self, topic: &Topic, answer: u8) -> Reading {
        let mut answers = self.0.clone();
        answers.retain(|(own, _)| own != topic);
        if answer > 0 {
            answers.push((topic.clone(), answer));
        }
        Reading(answers)
    }

    /// The readings that differ from this one in one answer.
    pub fn neighbours(&self, questions: &[Question]) -> Vec<Reading> {
        let mut neighbours = Vec::new();
        for Question { topic, answers } in questions {
            let others = (0..*answers).filter(|answer| *answer != self.answer(topic));
            neighbours.extend(others.map(|answer| self.with(topic, answer)));
        }
        neighbours
    }

    /// Whether it supplies the limits of an integral. The first two answers only tell a definite one from an indefinite.
    pub fn guesses_range(&self) -> bool {
        self.answer(&Topic::Range) > 1
    }

    pub fn is_likeliest(&self) -> bool {
        self.0.is_empty()
    }

    pub fn unusual_answers(&self) -> &[(Topic, u8)] {
        &self.0
    }
}
