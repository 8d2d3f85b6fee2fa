//! Judges `.deriv` text, a closed world: the statements say all there is to know, so a failure is a broken step.

use super::Context;
use super::hypothesis::Hypothesis;
use super::link::{Link, links};
use super::mend::{Failing, bypass, explain_failure, holds};
use crate::elaborate::{Question, Reading, Topic};
use crate::judge::old_claim::{Decision, Effort, Kind};
use crate::numeric::Budget;
use crate::outcome::{Step, Verdict};

/// The work on one step.
const WORK: i64 = 6_000_000;
/// The most slashes in one step whose readings are all tried.
const MOST_SLASHES: usize = 4;

pub(super) fn judge(context: Context, run: usize) -> Vec<Step> {
    let links = links(context, run);
    let judged: Vec<(Step, Option<Failing>)> = super::in_parallel(&links, judge_link);
    let verdicts: Vec<Verdict> = judged.iter().map(|(step, _)| step.verdict).collect();
    let explained = judged
        .into_iter()
        .enumerate()
        .map(|(position, (mut step, failing))| {
            if let Some(failing) = failing {
                explain_failure(&links, position, &verdicts, &failing, &mut step);
                let past = position
                    .checked_sub(1)
                    .filter(|before| verdicts[*before].is_flagged())
                    .and_then(|before| bypass(&links[before], &links[position]));
                step.echoes_previous =
                    past.is_some_and(|past| holds(&past, &Hypothesis::default()));
            }
            step
        });
    explained.collect()
}

fn judge_link(link: &Link) -> (Step, Option<Failing>) {
    let unchecked = |reason: String| (link.step(Verdict::Unchecked, reason), None);
    let questions: Vec<Question> = match link.meanings(&Reading::default()) {
        Ok(meanings) => meanings
            .iter()
            .flat_map(|meaning| meaning.traits.asked.iter().cloned())
            .collect(),
        Err(unread) => return unchecked(unread.message),
    };
    let budget = Budget::new(WORK);
    let decided = |reading: Reading, simplifies: bool| {
        let claims = link.pose(&Hypothesis {
            reading,
            ..Hypothesis::default()
        })?;
        let (decision, claim) = claims.decide(
            Effort {
                simplifies,
                ..link.effort()
            },
            &budget,
        );
        Ok((decision, claim.clone()))
    };
    let (decision, claim) = match decided(Reading::default(), true) {
        Ok(decided) => decided,
        Err(crate::judge::old_claim::Obstacle {
            message,
            is_clash: true,
        }) if link.run.scope.unread.is_none() => {
            return (link.step(Verdict::Broken, message), None);
        }
        Err(obstacle) => return unchecked(obstacle.message),
    };
    // Where mathematicians disagree, every reading must give the verdict. Elsewhere the usual reading rules, but a
    // step that is true under another is not called broken.
    let (disputed, settled): (Vec<Question>, Vec<Question>) = questions
        .into_iter()
        .partition(|question| matches!(question.topic, Topic::Slash | Topic::LogarithmBase));
    let mut readings = vec![Reading::default()];
    for question in disputed.iter().take(MOST_SLASHES) {
        readings.extend(
            readings
                .iter()
                .map(|reading| reading.with(question, 1))
                .filter(|other| !readings.contains(other))
                .collect::<Vec<_>>(),
        );
    }
    readings.extend(
        Reading::default()
            .neighbours(&settled)
            .filter(|_| matches!(decision, Decision::Fails(_))),
    );
    for reading in readings
        .into_iter()
        .skip(1)
        .filter(|_| !matches!(decision, Decision::Undecided(_)))
    {
        if decided(reading.clone(), false).is_ok_and(|(other, _)| {
            other.holds() != decision.holds()
                && (other.holds() || matches!(other, Decision::Fails(_)))
        }) {
            let differing = reading
                .assumptions(&[disputed, settled].concat())
                .join(", and ");
            return unchecked(format!(
                "the notation is ambiguous, and the verdict changes if {differing}: add brackets"
            ));
        }
    }
    match decision {
        Decision::Fails(_) if let Some(why) = link.run.scope.unread => unchecked(why.to_owned()),
        Decision::Fails(_)
            if matches!(claim.kind, Kind::Invariant(_)) && link.run.scope.varying.is_empty() =>
        {
            let example = claim.sides[0]
                .free_symbols()
                .first()
                .map_or("x".to_owned(), crate::core::Symbol::latex);
            unchecked(format!(
                "it is not said which variables are of interest: name them, as in `assume {example} varies`"
            ))
        }
        Decision::Fails(ref failure) => (
            link.concluded(&decision),
            Some(Failing {
                hypothesis: Hypothesis::default(),
                claim,
                failure: (**failure).clone(),
            }),
        ),
        _ => (link.concluded(&decision), None),
    }
}
