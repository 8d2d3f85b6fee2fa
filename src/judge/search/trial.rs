//! Tries one hypothesis.

use super::state::State;
use super::{Depth, FULL_WORK, SCREEN_WORK, Search, interest, posing_work};
use crate::argument::{
    Claims, FailedClaim, Hypothesis, Method, Obstacle, Posed, has_comparable_integrands,
};
use crate::core::{Domain, Expr, NoValue, Work, fingerprint};
use crate::decide::Decision;
use crate::judge::Judgement;
use crate::numeric::Budget;

/// A step as it is written gets a second, longer screening if the first runs out.
const LONG_SCREEN_WORK: i64 = 200_000;
/// What a hypothesis costs before its size counts.
const READING_WORK: i64 = 300;
/// The work on showing that a step needs no guess about its domain.
const GENERAL_WORK: i64 = FULL_WORK / 3;

pub(super) enum Trial {
    Holds(Box<Judgement>),
    Fails(Box<FailedClaim>),
    Hindered(Hindrance),
    NotTried,
}

#[derive(Clone)]
pub(super) enum Hindrance {
    Obstacle(Obstacle),
    NoValue(NoValue),
}

impl Trial {
    fn of(decision: Decision, hypothesis: Hypothesis, posed: &Posed) -> Trial {
        match decision {
            Decision::Fails(failure) => {
                Trial::Fails(Box::new(FailedClaim::new(hypothesis, posed, *failure)))
            }
            Decision::Undecided(why) => Trial::Hindered(Hindrance::NoValue(why)),
            decision => Trial::Holds(Box::new(Judgement::decided(decision, hypothesis, posed))),
        }
    }

    pub fn failed(&self) -> Option<&FailedClaim> {
        match self {
            Trial::Fails(failed) => Some(failed),
            _ => None,
        }
    }
}

impl Search<'_> {
    /// Tries a hypothesis with each choice of the variables of interest, or of the limit, that the step leaves open.
    pub(super) fn settle(&mut self, state: &State, hypothesis: Hypothesis) -> Trial {
        if self.is_spent() {
            return Trial::NotTried;
        }
        let choices = interest::choices(self.step, state, &hypothesis, &self.budget);
        if choices.is_empty() && self.step.is_equality() && has_comparable_integrands(&state.sides)
        {
            match self.attempt(hypothesis.with_method(Method::Integrands)) {
                trial @ Trial::Holds(_) => return trial,
                Trial::Fails(failed) => self.rivals.push(*failed),
                Trial::Hindered(_) | Trial::NotTried => {}
            }
        }
        let mut first = None;
        for choice in choices {
            match self.attempt(hypothesis.guessing(choice)) {
                trial @ Trial::Holds(_) => return trial,
                trial => first = first.or(Some(trial)),
            }
        }
        first.unwrap_or_else(|| self.attempt(hypothesis))
    }

    fn attempt(&mut self, hypothesis: Hypothesis) -> Trial {
        if self.is_spent() {
            return Trial::NotTried;
        }
        let claims = match self.step.pose(&hypothesis) {
            Ok(claims) => claims,
            Err(obstacle) => return Trial::Hindered(Hindrance::Obstacle(obstacle)),
        };
        let is_affordable = self
            .budget
            .spend(
                posing_work(&claims.each[0].claim.sides) + READING_WORK,
                Work::Posing,
            )
            .is_ok();
        let is_new = self.tried.insert(fingerprint(
            &claims
                .each
                .iter()
                .map(|posed| &posed.claim)
                .collect::<Vec<_>>(),
        ));
        if !is_affordable || (self.is_varying && !is_new) {
            return Trial::NotTried;
        }
        let (decision, posed) = self.screened(&claims, &hypothesis);
        if !decision.holds() || self.depth == Depth::Screening {
            return Trial::of(decision, hypothesis, posed);
        }
        self.everywhere(&hypothesis, posed).unwrap_or_else(|| {
            let decider = self.step.context.decider;
            let (decision, posed) = claims.decide(decider, decider.full, &self.full_budget);
            Trial::of(decision, hypothesis, posed)
        })
    }

    fn screened<'c>(&self, claims: &'c Claims, hypothesis: &Hypothesis) -> (Decision, &'c Posed) {
        let decider = self.step.context.decider;
        let screen = |budget: &Budget| claims.decide(decider, decider.screening(), budget);
        let is_as_written = hypothesis.facts.is_empty() && !self.is_varying;
        match self.budget.share(SCREEN_WORK, screen) {
            (Decision::Undecided(NoValue::Exhausted(_)), _)
                if is_as_written && !self.step.is_lone() =>
            {
                self.full_budget.share(LONG_SCREEN_WORK, screen)
            }
            screened => screened,
        }
    }

    /// What holds everywhere needs no guess about the domain.
    fn everywhere(&self, hypothesis: &Hypothesis, posed: &Posed) -> Option<Trial> {
        if hypothesis.domain() != Domain::Positive
            || posed
                .claim
                .sides
                .iter()
                .any(|side| side.any(Expr::is_infinite_process))
        {
            return None;
        }
        let (general, decider) = (hypothesis.within(Domain::Any), self.step.context.decider);
        let claims = self.step.pose(&general).ok()?;
        let (decision, posed) = self.full_budget.share(GENERAL_WORK, |budget| {
            claims.decide(decider, decider.full, budget)
        });
        decision
            .holds()
            .then(|| Trial::of(decision, general, posed))
    }
}
