//! The choices that ambiguous notation leaves open.

use std::sync::Arc;

/// One ambiguity. Its answers are numbered from 0, the likeliest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Question {
    pub topic: Topic,
    /// The letter or the notation in question.
    pub subject: Arc<str>,
    pub answers: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    /// `a(x + 1)`: a call or a product.
    Call,
    /// `1/2x`: how far the divisor runs.
    Slash,
    /// `\sin x (1 + y)`: where an argument without brackets ends.
    Argument,
    /// `\ln(x)^2`: the power of the logarithm, or of its argument.
    LogarithmPower,
    /// How far `d/dx` or `\Re` reaches.
    OperatorReach,
    /// How far a sum, product or limit reaches.
    SumReach,
    /// A derivative, a transpose or a new name.
    Prime,
    /// Whether `e`, `i`, `j` or `π` is the constant.
    Constant,
    LogarithmBase,
    /// Whether a letter is the built-in function of that name.
    Builtin,
    /// Whether a Gaussian takes a variance or a precision.
    Spread,
    /// What an integral without limits runs over.
    Range,
    /// Whether `%` and `°` are factors or units.
    Scale,
    /// Whether the number in `\sin 30` is in degrees.
    Degrees,
    /// `1,234`: thousands or a decimal comma.
    Comma,
    /// `2\frac{1}{2}`: a product or a sum.
    MixedNumber,
    /// Whether decimals are exact or rounded.
    Rounding,
}

impl Question {
    /// The assumption that an answer other than the likeliest amounts to.
    pub fn describe(&self, answer: u8) -> String {
        let subject = &self.subject;
        match (self.topic, answer) {
            (Topic::Call, _) => {
                format!(
                    "`{subject}` before a bracket is read the less usual way, as call or as factor"
                )
            }
            (Topic::Slash, _) => {
                format!("the slash before `{subject}` is read with the other grouping")
            }
            (Topic::Argument, _) => {
                format!("the argument of `{subject}` is read with the other extent")
            }
            (Topic::LogarithmPower, _) => {
                "the power is read on the other side of the logarithm".to_owned()
            }
            (Topic::OperatorReach, _) => format!("`{subject}` is read with the other reach"),
            (Topic::SumReach, 1) => "a sum, product or limit ends early".to_owned(),
            (Topic::SumReach, _) => {
                "a sum, product or limit takes in the terms after it".to_owned()
            }
            (Topic::Prime, _) => {
                "the prime has another of its meanings: derivative, transpose or new name"
                    .to_owned()
            }
            (Topic::Constant, _) => {
                format!("`{subject}` is read the less usual way, as constant or as variable")
            }
            (Topic::LogarithmBase, _) => format!("`{subject}` has another base: e, 2 or 10"),
            (Topic::Builtin, _) => {
                format!("`{subject}` is read the less usual way, as built-in or as the note's own")
            }
            (Topic::Spread, 1) => "the Gaussian takes a precision".to_owned(),
            (Topic::Spread, _) => "the Gaussian takes a standard deviation".to_owned(),
            (Topic::Range, 1) => {
                "an integral without limits is read the less usual way, as definite or indefinite"
                    .to_owned()
            }
            (Topic::Range, 2) => "an integral without limits runs from 0 to ∞".to_owned(),
            (Topic::Range, _) => "an integral without limits runs from 0 to 1".to_owned(),
            (Topic::Scale, _) => format!("`{subject}` is a unit, not a factor"),
            (Topic::Degrees, _) => "angles are in degrees".to_owned(),
            (Topic::Comma, _) => "the comma is a decimal comma".to_owned(),
            (Topic::MixedNumber, _) => "a number before a fraction makes a mixed number".to_owned(),
            (Topic::Rounding, _) => "the decimals are rounded".to_owned(),
        }
    }
}

/// The answers that differ from the likeliest.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reading(Vec<(Question, u8)>);

impl Reading {
    pub fn answer(&self, topic: Topic, subject: &str) -> u8 {
        let found = self
            .0
            .iter()
            .find(|(question, _)| question.topic == topic && &*question.subject == subject);
        found.map_or(0, |(_, answer)| *answer)
    }

    pub fn with(&self, question: &Question, answer: u8) -> Reading {
        let others = self.0.iter().filter(|(own, _)| own != question).cloned();
        Reading(
            others
                .chain((answer > 0).then(|| (question.clone(), answer)))
                .collect(),
        )
    }

    /// The readings that differ from this one in one answer.
    pub fn neighbours<'a>(
        &'a self,
        questions: &'a [Question],
    ) -> impl Iterator<Item = Reading> + 'a {
        questions.iter().flat_map(move |question| {
            let own = self.answer(question.topic, &question.subject);
            (0..question.answers)
                .filter(move |answer| *answer != own)
                .map(move |answer| self.with(question, answer))
        })
    }

    /// The assumptions made, among the questions that a step raised.
    pub fn assumptions(&self, asked: &[Question]) -> Vec<String> {
        let relevant = self
            .0
            .iter()
            .filter(|(question, _)| asked.contains(question));
        relevant
            .map(|(question, answer)| question.describe(*answer))
            .collect()
    }
}
