//! What a step is taken to mean, beyond what its scope says.

use super::{Fact, Link};
use crate::core::{Domain, Expr};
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

#[derive(Clone, Default)]
pub enum Method {
    #[default]
    Whole,
    /// Two integrals over one range are compared by their integrands, which can confirm but not refute.
    Integrands,
    /// The step is an equation, and is compared with an earlier one.
    Following(Link),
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

    pub fn with_facts_in(&self, expr: &Expr) -> Expr {
        self.facts
            .iter()
            .fold(expr.clone(), |expr, fact| fact.apply(&expr))
    }

    pub fn link(&self) -> Option<&Link> {
        match &self.method {
            Method::Following(link) => Some(link),
            _ => None,
        }
    }

    /// Whether it takes for granted some mathematics that the note does not give.
    pub fn is_conditional(&self) -> bool {
        let is_guess = |assumption: &Assumption| {
            assumption.source == Source::Guessed && assumption.proposition.is_mathematical()
        };
        self.assumptions.iter().any(is_guess) || self.reading.guesses_range()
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
        let premise = self.link().map(|link| link.premise.source());
        facts
            .chain(premise)
            .chain(self.assumptions.iter().map(|assumption| assumption.source))
    }
}
