//! What a step is taken to mean, beyond what its scope says.

use super::Fact;
use crate::core::Domain;
use crate::elaborate::{Assumption, Proposition, Reading, Source};

/// `.deriv` text needs nothing but a reading.
#[derive(Clone, Default)]
pub struct Hypothesis {
    pub reading: Reading,
    /// To be substituted, in order.
    pub facts: Vec<Fact>,
    pub assumptions: Vec<Assumption>,
    pub method: Method,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Method {
    #[default]
    Whole,
    /// Two integrals over one range are compared by their integrands, which can confirm but not refute.
    Integrands,
}

impl Hypothesis {
    pub fn with(&self, assumptions: impl IntoIterator<Item = Assumption>) -> Hypothesis {
        let mut changed = self.clone();
        changed.assumptions.extend(assumptions);
        changed
    }

    pub fn guessing(&self, proposition: Proposition) -> Hypothesis {
        self.with([proposition.guessed()])
    }

    pub fn with_reading(&self, reading: Reading) -> Hypothesis {
        Hypothesis {
            reading,
            ..self.clone()
        }
    }

    pub fn with_method(&self, method: Method) -> Hypothesis {
        Hypothesis {
            method,
            ..self.clone()
        }
    }

    pub fn domain(&self) -> Domain {
        let domain = |assumption: &Assumption| match assumption.proposition {
            Proposition::Everywhere(domain) => Some(domain),
            _ => None,
        };
        self.assumptions.iter().find_map(domain).unwrap_or_default()
    }

    /// The same with this guess about the domain in place of any other.
    pub fn within(&self, domain: Domain) -> Hypothesis {
        let mut changed = self.clone();
        changed
            .assumptions
            .retain(|assumption| !matches!(assumption.proposition, Proposition::Everywhere(_)));
        if domain != Domain::Any {
            changed
                .assumptions
                .push(Proposition::Everywhere(domain).guessed());
        }
        changed
    }

    /// Only what the text itself says, in its likeliest reading.
    pub fn without_guesses(&self) -> Hypothesis {
        let mut stated = self.with_reading(Reading::default());
        stated
            .facts
            .retain(|fact| fact.source.statement().is_some());
        stated
            .assumptions
            .retain(|assumption| assumption.source != Source::Guessed);
        stated
    }

    pub fn sources(&self) -> impl Iterator<Item = Source> {
        let facts = self.facts.iter().map(|fact| fact.source);
        facts.chain(self.assumptions.iter().map(|assumption| assumption.source))
    }
}
