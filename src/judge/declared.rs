//! Judges `.deriv` text, a closed world: the statements say all there is to know, so a failure is a broken step.

use super::{Judgement, Reason};
use crate::argument::{Hypothesis, Obstacle, Step};
use crate::core::IndexSet;
use crate::decide::Decision;
use crate::elaborate::{Question, Reading};
use crate::numeric::Budget;
use crate::outcome::Verdict;
use crate::repair::{Situation, diagnose};

/// The work on one step under all its readings, and on the step that bypasses a faulty line.
const WORK: i64 = 6_000_000;
const BYPASS_WORK: i64 = 1_600_000;
/// The most disputed notations in one step whose readings are tried in every combination.
const MOST_COMBINED: usize = 4;

pub(super) fn judge(steps: &[Step]) -> Vec<Judgement> {
    let mut judgements = super::in_parallel(steps, judge_step);
    let verdicts: Vec<Verdict> = judgements
        .iter()
        .map(|judgement| judgement.verdict)
        .collect();
    for (position, judgement) in judgements.iter_mut().enumerate() {
        let Reason::Fails(failed) = &judgement.reason else {
            continue;
        };
        judgement.diagnosis = diagnose(
            Situation {
                steps,
                verdicts: &verdicts,
                position,
            },
            failed,
        );
        let flagged_before = position
            .checked_sub(1)
            .filter(|before| verdicts[*before].is_flagged());
        let bypass = flagged_before.and_then(|before| steps[before].bypass(&steps[position]));
        judgement.echoes_previous = bypass
            .is_some_and(|bypass| bypass.holds(&Hypothesis::default(), &Budget::new(BYPASS_WORK)));
    }
    judgements
}

fn judge_step(step: &Step) -> Judgement {
    let (decider, budget) = (step.context.decider, Budget::new(WORK));
    let claims = match step.pose(&Hypothesis::default()) {
        Ok(claims) => claims,
        Err(obstacle) => return obstructed(step, obstacle),
    };
    let (decision, posed) = claims.decide(decider, decider.simplifying(), &budget);
    if let Some(reading) = dissenting_reading(step, &decision, &budget) {
        return Judgement::unchecked(Reason::Ambiguous(reading));
    }
    match (&decision, &posed.caveat) {
        (Decision::Fails(_), Some(caveat)) => Judgement::unchecked(Reason::Caveat(caveat.clone())),
        _ => Judgement::decided(decision, Hypothesis::default(), posed),
    }
}

fn obstructed(step: &Step, obstacle: Obstacle) -> Judgement {
    let verdict = if obstacle.is_clash() && !step.chain.scope.is_incomplete {
        Verdict::Broken
    } else {
        Verdict::Unchecked
    };
    Judgement::new(verdict, Reason::Obstacle(obstacle))
}

/// Where mathematicians disagree, every reading must give the verdict. Elsewhere the usual reading
/// rules, but a step that is true under another is not called broken.
fn dissenting_reading(step: &Step, decision: &Decision, budget: &Budget) -> Option<Reading> {
    if matches!(decision, Decision::Undecided(_)) {
        return None;
    }
    let (disputed, settled): (Vec<Question>, Vec<Question>) = step
        .questions()
        .into_iter()
        .partition(|question| question.topic.is_disputed());
    let mut readings = IndexSet::from_iter([Reading::default()]);
    for (count, question) in disputed.iter().enumerate() {
        let bases = readings.iter().take(if count < MOST_COMBINED {
            readings.len()
        } else {
            1
        });
        let flipped: Vec<Reading> = bases
            .map(|reading| reading.with(&question.topic, 1))
            .collect();
        readings.extend(flipped);
    }
    if !decision.holds() {
        readings.extend(Reading::default().neighbours(&settled));
    }
    let decider = step.context.decider;
    let dissents = |reading: &Reading| {
        let Ok(claims) = step.pose(&Hypothesis::default().with_reading(reading.clone())) else {
            return false;
        };
        match claims.decide(decider, decider.full, budget).0 {
            Decision::Undecided(_) => false,
            other => other.holds() != decision.holds(),
        }
    };
    readings.into_iter().skip(1).find(dissents)
}
