//! Looks for a hypothesis under which a note's step holds: facts to apply, another reading, a narrower domain.
//!
//! Each hypothesis is screened at one rough point, and only one that passes is decided in full. Facts are chosen
//! best first, by how few letters they leave on one side alone.

use super::hypothesis::{Hypothesis, assumptions};
use super::link::Link;
use super::mend::Failing;
use super::rule::Rule;
use super::state::State;
use rustc_hash::FxHashSet;

use crate::core::{Expr, Head};
use crate::elaborate::{Domain, Question, Reading, Unread};
use crate::judge::old_claim::{Decision, Effort};
use crate::notation::Relation;
use crate::numeric::Budget;

/// The work on all screenings of one step, on one of them, on the full decisions, and on posing, per part.
const WORK: i64 = 120_000;
pub(super) const SCREEN_WORK: i64 = 40_000;
const FULL_WORK: i64 = 1_000_000;
const POSING: i64 = 8;
/// A step as it is written gets a second, longer screening if the first runs out.
const LONG_SCREEN_WORK: i64 = 200_000;
/// The most sets of facts that are tried, and that other readings are tried with.
const MOST_STATES: usize = 14;
const MOST_VARIED: usize = 3;

pub enum Outcome {
    Holds {
        decision: Decision,
        assuming: Vec<String>,
        is_restatement: bool,
        /// The failure without facts, if they only pin a letter to a value and so may hide a slip.
        doubt: Option<Box<Miss>>,
    },
    Unread(Unread),
    Missed(Box<Miss>),
}

/// What is known of a step that holds under no hypothesis.
#[derive(Default)]
pub struct Miss {
    /// The failures under the sets of facts that fit best, the best first.
    pub failures: Vec<(Vec<Expr>, Failing)>,
    /// Failures under rarer hypotheses, which count only if a slip of the pen explains them.
    pub rivals: Vec<Failing>,
    /// Why the best-fitting hypothesis was not decided, if it was not.
    pub undecided: Option<String>,
    pub is_guessed: bool,
    pub units: [Vec<String>; 2],
}

pub(super) struct Search<'a> {
    pub link: &'a Link<'a>,
    pub budget: Budget,
    pub full_budget: Budget,
    pub asked: Vec<Question>,
    /// The claims that have been tried.
    pub tried: FxHashSet<u128>,
    pub rivals: Vec<Failing>,
    /// Whether the sets of facts have been tried, and their variations are under way.
    pub is_varying: bool,
    pub depth: Depth,
}

pub(super) enum Trial {
    Holds(Decision, Hypothesis),
    Fails(Box<Failing>),
    Undecided(String),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    /// Without the rarer hypotheses, which a likely definition does not deserve.
    Brief,
    Thorough,
    /// Thorough, but one point is enough: the answer is evidence about other steps, and no verdict.
    Screening,
}

pub fn search(link: &Link, depth: Depth) -> Outcome {
    let is_thorough = depth != Depth::Brief;
    let meanings = match link.meanings(&Reading::default()) {
        Ok(meanings) => meanings,
        Err(unread) => return Outcome::Unread(unread),
    };
    let mut asked: Vec<Question> = Vec::new();
    meanings
        .iter()
        .flat_map(|meaning| &meaning.traits.asked)
        .for_each(|question| asked.extend((!asked.contains(question)).then(|| question.clone())));
    let root = State::new(
        meanings
            .each_ref()
            .map(|meaning| meaning.branches[0].clone()),
        Vec::new(),
        0,
    );
    let mut search = Search {
        link,
        budget: Budget::new(if is_thorough { WORK } else { WORK / 5 }),
        full_budget: Budget::new(FULL_WORK),
        asked,
        tried: FxHashSet::default(),
        rivals: Vec::new(),
        is_varying: false,
        depth,
    };
    let (mut frontier, mut seen) = (vec![root.clone()], FxHashSet::default());
    let mut results: Vec<(State, Hypothesis, Trial)> = Vec::new();
    while let Some(best) = (0..frontier.len())
        .min_by_key(|position| frontier[*position].badness())
        .filter(|_| {
            results.len()
                < if is_thorough {
                    MOST_STATES
                } else {
                    MOST_STATES / 2
                }
        })
    {
        let state = frontier.swap_remove(best);
        if !seen.insert(state.sides.clone()) {
            continue;
        }
        let hypothesis = Hypothesis {
            rules: state.rules.clone(),
            domain: Domain::Positive,
            ..Hypothesis::default()
        };
        let is_hopeless = state.is_hopeless(link) || search.budget.left() < 0;
        let trial = if is_hopeless {
            Trial::Undecided(String::new())
        } else {
            search.settle(&state, hypothesis.clone())
        };
        if let Trial::Holds(decision, hypothesis) = trial {
            return search.holds(decision, &hypothesis, &state, &results);
        }
        if search
            .budget
            .spend(
                POSING * i64::from(state.sides[0].size() + state.sides[1].size()),
                crate::core::Work::Posing,
            )
            .is_ok()
        {
            frontier.extend(search.successors(&state));
        }
        results.push((state, hypothesis, trial));
    }
    let fit = |(state, _, trial): &(State, Hypothesis, Trial)| {
        (
            matches!(trial, Trial::Undecided(why) if why.is_empty()),
            state.lopsided.len(),
            state.cost,
        )
    };
    let plain = results.remove(0);
    results.sort_by_key(fit);
    results.insert(
        results
            .partition_point(|result| fit(result) < fit(&plain))
            .min(MOST_VARIED - 1),
        plain,
    );
    search.is_varying = true;
    let mut is_guessed =
        search.budget.left() < 0 || meanings.iter().any(|meaning| meaning.traits.is_guessed);
    if is_thorough && is_guessed && results[0].0.lopsided.len() <= 1 {
        search.budget = Budget::new(search.budget.left().max(SCREEN_WORK));
    }
    for (state, hypothesis, trial) in results
        .iter()
        .take(if is_thorough { MOST_VARIED } else { 1 })
    {
        let is_promising = state.rules.is_empty() && is_thorough
            || state.lopsided.len() <= 2 && !state.is_hopeless(link);
        for varied in if is_promising && search.budget.left() > 0 {
            search.variations(state, hypothesis, trial)
        } else {
            Vec::new()
        } {
            let is_rival = varied.domain == hypothesis.domain || !matches!(trial, Trial::Fails(_));
            match search.settle(state, varied) {
                Trial::Holds(decision, hypothesis) => {
                    return search.holds(decision, &hypothesis, state, &results);
                }
                Trial::Fails(failing) if is_rival => search.rivals.push(*failing),
                _ => {}
            }
        }
    }
    results.sort_by_key(fit);
    let undecided = match &results[0].2 {
        Trial::Undecided(why) => Some(why.clone()),
        _ => None,
    };
    is_guessed |= search.budget.left() < 0;
    let units = meanings
        .each_ref()
        .map(|meaning| meaning.traits.units.clone());
    Outcome::Missed(Box::new(Miss {
        failures: failures(&results),
        rivals: search.rivals,
        undecided,
        is_guessed,
        units,
    }))
}

fn failures(results: &[(State, Hypothesis, Trial)]) -> Vec<(Vec<Expr>, Failing)> {
    let failure = |(state, _, trial): &(State, Hypothesis, Trial)| match trial {
        Trial::Fails(failing) => Some((
            state
                .lopsided
                .iter()
                .map(|(_, atom, _)| atom.clone())
                .collect(),
            (**failing).clone(),
        )),
        _ => None,
    };
    results.iter().filter_map(failure).collect()
}

impl Search<'_> {
    fn holds(
        &self,
        decision: Decision,
        hypothesis: &Hypothesis,
        state: &State,
        earlier: &[(State, Hypothesis, Trial)],
    ) -> Outcome {
        let written = super::role::expressions(self.link);
        let is_restatement = matches!(state.rules.as_slice(), [only] if written.contains(&Some(&only.head)) && written.contains(&Some(&only.value)));
        let pins = |rule: &Rule| {
            matches!(rule.head.head(), Head::Symbol(_))
                && (rule.value.is_constant() || matches!(rule.value.head(), Head::Symbol(_)))
                && written
                    .iter()
                    .flatten()
                    .all(|side| side.any(|part| part.head() == rule.head.head()))
        };
        let doubt = state.rules.iter().any(pins).then(|| {
            Box::new(Miss {
                rivals: failures(earlier)
                    .into_iter()
                    .map(|(_, failing)| failing)
                    .filter(|failing| !failing.hypothesis.rules.iter().any(pins))
                    .collect(),
                ..Miss::default()
            })
        });
        Outcome::Holds {
            decision,
            assuming: assumptions(hypothesis, &self.asked),
            is_restatement,
            doubt,
        }
    }

    /// Tries a hypothesis with each choice of the variables of interest, or of the limit, that the step leaves open.
    fn settle(&mut self, state: &State, hypothesis: Hypothesis) -> Trial {
        let has = |test: &dyn Fn(&Head) -> bool| {
            state
                .sides
                .iter()
                .any(|side| side.any(|part| test(part.head())))
        };
        let scope = &self.link.run.scope;
        let choices: Vec<Hypothesis> =
            if has(&|head| matches!(head, Head::Order(_))) && scope.trend.is_none() {
                self.trends(state, &hypothesis)
                    .into_iter()
                    .map(|trend| Hypothesis {
                        trend: Some(trend),
                        ..hypothesis.clone()
                    })
                    .collect()
            } else if (self.link.relation() == Some(Relation::Proportional)
                || has(&|head| *head == Head::Constant))
                && scope.varying.is_empty()
            {
                self.interests(state)
                    .into_iter()
                    .map(|varying| Hypothesis {
                        varying,
                        ..hypothesis.clone()
                    })
                    .collect()
            } else {
                Vec::new()
            };
        let is_plain_equality =
            choices.is_empty() && self.link.relation().is_some_and(Relation::is_equality);
        if is_plain_equality && super::open_world::integrands(&state.sides).is_some() {
            match self.attempt(Hypothesis {
                is_under_integral: true,
                ..hypothesis.clone()
            }) {
                trial @ Trial::Holds(..) => return trial,
                Trial::Fails(failing) => self.rivals.push(*failing),
                Trial::Undecided(_) => {}
            }
        }
        let mut first = None;
        for choice in choices {
            match self.attempt(choice) {
                trial @ Trial::Holds(..) => return trial,
                trial => first = first.or(Some(trial)),
            }
        }
        first.unwrap_or_else(|| self.attempt(hypothesis))
    }

    fn attempt(&mut self, hypothesis: Hypothesis) -> Trial {
        if self.budget.left() < 0 {
            return Trial::Undecided(String::new());
        }
        let claims = match self.link.pose(&hypothesis) {
            Ok(claims) => claims,
            Err(obstacle) => return Trial::Undecided(obstacle.message),
        };
        let first = &claims.claims[0];
        let identity = (
            &first.sides,
            hypothesis.domain as u8,
            &hypothesis.conditions,
            hypothesis.is_joint,
            hypothesis.is_independent,
            hypothesis.is_crossed,
            hypothesis.is_symmetric,
            hypothesis.has_greek_parameters,
            hypothesis
                .trend
                .as_ref()
                .map(|trend| (&trend.variable, &trend.target)),
        );
        let size = i64::from(first.sides[0].size() + first.sides[1].size());
        if self
            .budget
            .spend(POSING * size + 300, crate::core::Work::Posing)
            .is_err()
            || !self.tried.insert(crate::core::fingerprint(&identity)) && self.is_varying
        {
            return Trial::Undecided(String::new());
        }
        let effort = self.link.effort();
        let (mut decision, mut claim) = self.budget.share(SCREEN_WORK, |budget| {
            claims.decide(
                Effort {
                    is_screen: true,
                    ..effort
                },
                budget,
            )
        });
        let is_first_try = hypothesis.rules.is_empty() && !self.is_varying;
        if matches!(&decision, Decision::Undecided(why) if why.contains("budget"))
            && is_first_try
            && (self.link.run.signs.len() > 1 || self.link.relation().is_none())
        {
            (decision, claim) = self.full_budget.share(LONG_SCREEN_WORK, |budget| {
                claims.decide(
                    Effort {
                        is_screen: true,
                        ..effort
                    },
                    budget,
                )
            });
        }
        if decision.holds() && self.depth != Depth::Screening {
            // What holds everywhere needs no guess about the domain.
            let unguessed = Hypothesis {
                domain: Domain::Any,
                ..hypothesis.clone()
            };
            let has_process = first
                .sides
                .iter()
                .any(|side| side.any(Expr::is_infinite_process));
            if hypothesis.domain == Domain::Positive
                && !has_process
                && let Ok(general) = self.link.pose(&unguessed)
            {
                let general = self
                    .full_budget
                    .share(FULL_WORK / 3, |budget| general.decide(effort, budget).0);
                if general.holds() {
                    return Trial::Holds(general, unguessed);
                }
            }
            (decision, claim) = claims.decide(effort, &self.full_budget);
        }
        match decision {
            Decision::Fails(failure) => Trial::Fails(Box::new(Failing {
                hypothesis,
                claim: claim.clone(),
                failure: *failure,
            })),
            Decision::Undecided(why) => Trial::Undecided(why),
            decision => Trial::Holds(decision, hypothesis),
        }
    }
}
