//! Judges a note, an open world: a step holds if some hypothesis confirms it, is given if it only
//! defines or poses something, and is otherwise unchecked unless there is evidence of a slip.

use std::borrow::Cow;

use super::alarm::Case;
use super::search::{Depth, Miss, Outcome, search};
use super::{Continuation, Judgement, Reason};
use crate::argument::{Hypothesis, Obstacle, Role, Side, Step, Tie, condition, previous_equation};
use crate::core::{Arrow, Domain, Expr, Stem};
use crate::elaborate::{Cause, Unread, is_moment, is_term, terms};
use crate::notation::{Fault, Joint, Operator, Relation};
use crate::numeric::Budget;
use crate::outcome::Verdict;
use crate::repair::Situation;

/// The work on screening, and then on deciding, a step that is most likely only posed.
const POSED_SCREEN_WORK: i64 = 15_000;
const POSED_WORK: i64 = 200_000;

/// A step as it stands without evidence of a slip, and what was tried if it may have one.
type Standing = (Judgement, Option<Box<Miss>>);

pub(super) fn judge(steps: &[Step]) -> Vec<Judgement> {
    let (mut judgements, misses): (Vec<_>, Vec<_>) =
        super::in_parallel(steps, confirm).into_iter().unzip();
    let fails = |position: usize| {
        misses
            .get(position)
            .and_then(Option::as_ref)
            .is_some_and(|miss| !miss.failures.is_empty())
    };
    let enters_odd_side = |position: usize| {
        let may_be_odd =
            fails(position) && fails(position + 1) && steps[position].role() != Role::Definition;
        let bypass = may_be_odd
            .then(|| steps[position].bypass(&steps[position + 1]))
            .flatten();
        bypass.is_some_and(|bypass| matches!(search(&bypass, Depth::Screening), Outcome::Holds(_)))
    };
    let entering: Vec<bool> = (0..steps.len()).map(enters_odd_side).collect();
    let mut verdicts: Vec<Verdict> = judgements
        .iter()
        .map(|judgement| judgement.verdict)
        .collect();
    for (position, miss) in misses.iter().enumerate() {
        let Some(miss) = miss else { continue };
        let is_echo = position > 0 && entering[position - 1];
        let case = Case {
            situation: Situation {
                steps,
                verdicts: &verdicts,
                position,
            },
            miss,
            is_bypassed: entering[position] || is_echo,
        };
        if let Some(alarm) = case.alarm() {
            verdicts[position] = alarm.verdict;
            judgements[position] = Judgement {
                echoes_previous: is_echo,
                ..alarm
            };
        }
    }
    judgements
}

fn given(step: &Step) -> Judgement {
    Judgement::new(Verdict::Given, Reason::Role(step.role()))
}

fn confirm(step: &Step) -> Standing {
    if let Some(judgement) = without_search(step) {
        return (judgement, None);
    }
    let role = step.role();
    let is_about_chance =
        step.expressions()[0].is_some_and(|left| is_moment(left) || left.is_probability());
    let is_thorough = role == Role::Claim
        || (step.chain.is_display && (role == Role::Premise || is_about_chance));
    match search(
        step,
        if is_thorough {
            Depth::Thorough
        } else {
            Depth::Brief
        },
    ) {
        Outcome::Holds(found) if found.is_restatement && role != Role::Claim && step.is_lone() => {
            (Judgement::new(Verdict::Given, Reason::Restatement), None)
        }
        Outcome::Holds(found) => (found.judgement, found.doubt),
        Outcome::Unread(unread) => (unread_step(step, unread), None),
        Outcome::Missed(miss)
            if role == Role::Claim || (role == Role::Premise && miss.is_foreign()) =>
        {
            (Judgement::unchecked(miss.reason()), Some(miss))
        }
        Outcome::Missed(miss) => match transformed(step).or_else(|| resumed(step)) {
            Some(judgement) => (judgement, None),
            None => (given(step), Some(miss)),
        },
    }
}

/// The judgement on a step whose form says all.
fn without_search(step: &Step) -> Option<Judgement> {
    let [left, right] = step.expressions();
    let is_condition = step.is_inequality() && step.role() == Role::Premise;
    let bounds_term = is_condition
        && step.position == 0
        && [left, right].iter().any(|side| side.is_none_or(is_term));
    let is_number_for_letter =
        left.and_then(Expr::as_symbol).is_some() && right.and_then(Expr::as_number).is_some();
    let sets_value = step.role() == Role::Definition
        && step.is_lone()
        && !step.chain.is_display
        && is_number_for_letter;
    if bounds_term || sets_value {
        return Some(given(step));
    }
    if is_congruence(step) {
        let has_letters = |side: &Side| {
            step.context
                .derivation
                .expression(step.chain, side)
                .is_none_or(|side| !side.is_constant())
        };
        let is_posed = step.role() != Role::Claim && step.chain.sides.iter().any(has_letters);
        return Some(if is_posed {
            given(step)
        } else {
            Judgement::unchecked(Reason::Congruence)
        });
    }
    // A lone inequality is a condition, unless it holds whatever the letters are.
    (is_condition && step.is_lone())
        .then(|| cheaply_confirmed(step, Hypothesis::default()).unwrap_or_else(|| given(step)))
}

fn is_congruence(step: &Step) -> bool {
    let has_remainder = step.sides.iter().any(|side| {
        side.row
            .iter()
            .any(|node| node.operator() == Some(Operator::Modulo))
    });
    step.chain.has_modulus || (has_remainder && step.relation() == Some(Relation::Identical))
}

fn unread_step(step: &Step, unread: Unread) -> Judgement {
    if unread.has_fault(Fault::is_unbalanced) && is_malformed(step) {
        Judgement::new(Verdict::Suspect, Reason::Malformed(unread))
    } else if step.role() == Role::Definition && !matches!(unread.cause, Cause::Panic) {
        given(step)
    } else {
        Judgement::unchecked(Reason::Obstacle(Obstacle::Unread(unread)))
    }
}

/// Whether the side that the step enters is the only one of a displayed chain whose brackets do not balance.
fn is_malformed(step: &Step) -> bool {
    let (derivation, entered) = (step.context.derivation, &step.sides[1]);
    let is_unbalanced = |side: &Side| {
        derivation
            .likeliest(step.chain, side)
            .as_ref()
            .is_err_and(|unread| unread.has_fault(Fault::is_unbalanced_visible_bracket))
    };
    let is_only = is_unbalanced(entered)
        && step
            .chain
            .sides
            .iter()
            .filter(|side| is_unbalanced(side))
            .count()
            == 1;
    step.chain.is_display
        && !step.is_arrow()
        && is_only
        && !entered.is_uncertain
        && derivation.notation.has_uneven_brackets(entered.text.text())
}

fn cheaply_confirmed(step: &Step, hypothesis: Hypothesis) -> Option<Judgement> {
    let (claims, decider) = (step.pose(&hypothesis).ok()?, step.context.decider);
    if !claims
        .decide(
            decider,
            decider.screening(),
            &Budget::new(POSED_SCREEN_WORK),
        )
        .0
        .holds()
    {
        return None;
    }
    let (decision, posed) = claims.decide(decider, decider.full, &Budget::new(POSED_WORK));
    decision
        .holds()
        .then(|| Judgement::decided(decision, hypothesis, posed))
}

/// Confirms a displayed equation that has the solutions of the one before it.
fn transformed(step: &Step) -> Option<Judgement> {
    let derivation = step.context.derivation;
    if step.position > 0 || step.chain.joint != Joint::Row || !step.chain.is_display {
        return None;
    }
    let before = previous_equation(&derivation.chains, step.chain_index)?;
    let sides = [
        condition(derivation, before, Role::Premise),
        condition(derivation, step.chain_index, Role::Claim),
    ];
    let arrow = step
        .with_sides(sides.map(Cow::Owned))
        .with_tie(Tie::Arrow(Arrow::Equivalent));
    let [Some(known), Some(own)] = arrow.expressions().map(|side| side.map(terms)) else {
        return continued(&arrow, before);
    };
    let is_related = !own.is_empty() && own.keys().all(|key| known.contains_key(key));
    is_related.then(|| continued(&arrow, before))?
}

fn continued(arrow: &Step, before: usize) -> Option<Judgement> {
    let before = &arrow.context.derivation.chains[before];
    if before.signs.last()?.relation.is_inequality()
        != arrow.chain.signs[0].relation.is_inequality()
    {
        return None;
    }
    let judgement = cheaply_confirmed(arrow, Hypothesis::default().within(Domain::Positive))?;
    Some(judgement.continuing(before, Continuation::Transformed))
}

/// Confirms a chain whose head is words, such as "(the above)", from where the chain before it ended.
fn resumed(step: &Step) -> Option<Judgement> {
    let chains = &step.context.derivation.chains;
    let head = step.expressions()[0]?.as_symbol()?.spelling()?;
    let is_words = step.position == 0 && matches!(head.stem, Stem::Phrase(_));
    let before = &chains[previous_equation(chains, step.chain_index).filter(|_| is_words)?];
    let sides = [Cow::Borrowed(before.sides.last()?), step.sides[1].clone()];
    let Outcome::Holds(found) = search(&step.with_sides(sides), Depth::Thorough) else {
        return None;
    };
    Some(found.judgement.continuing(before, Continuation::Resumed))
}
