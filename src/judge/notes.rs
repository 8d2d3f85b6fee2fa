//! Judges a note, an open world: a step holds if some hypothesis confirms it, is given if it only defines or poses
//! something, and is otherwise unchecked unless [`super::weigh`] finds evidence of a slip.

use super::Context;
use super::atoms::{atoms, is_name};
use super::hypothesis::Hypothesis;
use super::link::{Link, Tie, links, posed, previous_equation};
use super::mend::bypass;
use super::role::{Role, expressions, role};
use super::search::{Depth, Miss, Outcome, search};
use super::weigh::Case;
use crate::core::{Expr, Head};
use crate::decide::{Decision, Effort};
use crate::notation::{Arrow, Fault, Joint, Latex, Notation, Operator, Relation};
use crate::numeric::Budget;
use crate::outcome::{Step, Verdict};
use std::borrow::Cow;

pub(super) fn judge(context: Context, run: usize) -> Vec<Step> {
    let links = links(context, run);
    let (mut steps, misses): (Vec<Step>, Vec<Option<Box<Miss>>>) =
        super::in_parallel(&links, confirm).into_iter().unzip();
    let fails = |position: usize| {
        misses
            .get(position)
            .is_some_and(|miss| miss.as_ref().is_some_and(|miss| !miss.failures.is_empty()))
    };
    let is_bypassed = |position: usize| {
        let past =
            (fails(position) && fails(position + 1) && role(&links[position]) != Role::Naming)
                .then(|| bypass(&links[position], &links[position + 1]));
        past.flatten()
            .is_some_and(|past| matches!(search(&past, Depth::Screening), Outcome::Holds { .. }))
    };
    let bypassed: Vec<bool> = (0..links.len()).map(is_bypassed).collect();
    let mut verdicts: Vec<Verdict> = steps.iter().map(|step| step.verdict).collect();
    for (position, miss) in misses.iter().enumerate() {
        let Some(miss) = miss else { continue };
        let is_echo = position > 0 && bypassed[position - 1];
        let case = Case {
            links: &links,
            position,
            verdicts: &verdicts,
            miss,
            is_bypassed: bypassed[position] || is_echo,
        };
        if let Some(step) = case.weigh() {
            steps[position] = Step {
                echoes_previous: is_echo,
                ..step
            };
        }
        verdicts[position] = steps[position].verdict;
    }
    steps
}

/// The step as it stands without evidence of a slip, and what was tried if it does not hold.
fn confirm(link: &Link) -> (Step, Option<Box<Miss>>) {
    let role = role(link);
    let given = || {
        link.step(
            Verdict::Given,
            if role == Role::Naming {
                "a definition"
            } else {
                "a condition or an equation that is posed"
            },
        )
    };
    let [left, right] = expressions(link);
    let is_bound = link.relation().is_some_and(Relation::is_inequality)
        && role == Role::Posing
        && link.position == 0
        && [left, right].iter().any(|side| side.is_none_or(is_name));
    let is_value = role == Role::Naming
        && link.run.signs.len() == 1
        && left.is_some_and(|left| left.as_name().is_some())
        && right.is_some_and(|right| right.as_number().is_some())
        && !link.run.is_display;
    if is_bound || is_value {
        return (given(), None);
    }
    if is_congruence(link) {
        let has_letters = |member| {
            link.context
                .derivation
                .expression(link.run, member)
                .is_none_or(|side| !side.is_constant())
        };
        if role != Role::Claiming && link.run.members.iter().any(has_letters) {
            return (given(), None);
        }
        return (
            link.step(
                Verdict::Unchecked,
                "congruences are not understood: write `a \\bmod n = b \\bmod n`",
            ),
            None,
        );
    }
    // A lone inequality is a condition, unless it holds whatever the letters are.
    if role == Role::Posing
        && link.relation().is_some_and(Relation::is_inequality)
        && link.run.signs.len() == 1
    {
        let decision = screened(link, &Hypothesis::default());
        return (
            decision.map_or_else(given, |decision| link.concluded(&decision)),
            None,
        );
    }
    let is_about_chance =
        left.is_some_and(|left| matches!(left.head(), Head::Probability(..) | Head::Expectation));
    let is_thorough =
        role == Role::Claiming || link.run.is_display && (role == Role::Posing || is_about_chance);
    match search(
        link,
        if is_thorough {
            Depth::Thorough
        } else {
            Depth::Brief
        },
    ) {
        Outcome::Holds {
            is_restatement: true,
            ..
        } if role != Role::Claiming && link.run.signs.len() == 1 => (
            link.step(Verdict::Given, "it restates an earlier formula"),
            None,
        ),
        Outcome::Holds {
            decision,
            assuming,
            doubt,
            ..
        } => (
            Step {
                assuming,
                ..link.concluded(&decision)
            },
            doubt,
        ),
        Outcome::Unread(unread) if unread.has_fault(Fault::is_unbalanced) && is_malformed(link) => {
            (
                link.step(
                    Verdict::Suspect,
                    format!("the formula is malformed: {}", unread.message),
                ),
                None,
            )
        }
        Outcome::Unread(_) if role == Role::Naming => (given(), None),
        Outcome::Unread(unread) => {
            let advice = if unread.has_fault(Fault::is_unknown_command) {
                ": define the macro, or name its file under `macros` in deriv.toml"
            } else {
                ""
            };
            (link.step(Verdict::Unchecked, unread.message + advice), None)
        }
        Outcome::Missed(miss) if role == Role::Claiming => (
            link.step(Verdict::Unchecked, why_unchecked(&miss)),
            Some(miss),
        ),
        Outcome::Missed(miss) => transformed(link)
            .or_else(|| resumed(link))
            .map_or_else(|| (given(), Some(miss)), |step| (step, None)),
    }
}

/// Whether the chain is a congruence, which is true or false only modulo something.
fn is_congruence(link: &Link) -> bool {
    let is_modulus = |member: &super::derivation::Member| {
        let congruences = &link.context.derivation.congruences;
        congruences
            .iter()
            .any(|text| std::sync::Arc::ptr_eq(text, &member.text))
            || member
                .row
                .iter()
                .any(|node| node.operator() == Some(Operator::Modulo))
                && link.relation() == Some(Relation::Identical)
    };
    link.sides.iter().any(|member| is_modulus(member))
}

/// Whether the side that the step enters has brackets that do not balance, in a displayed chain.
fn is_malformed(link: &Link) -> bool {
    let is_odd = |member: &super::derivation::Member| {
        link.context
            .derivation
            .likeliest(link.run, member)
            .as_ref()
            .is_err_and(|unread| unread.has_fault(Fault::is_unbalanced_visible_bracket))
    };
    let odd = link
        .run
        .members
        .iter()
        .filter(|member| is_odd(member))
        .count();
    link.run.is_display
        && link.relation().is_some()
        && odd == 1
        && is_odd(&link.sides[1])
        && Latex.has_uneven_brackets(link.sides[1].text.text())
        && !link.sides[1].is_uncertain
}

/// The step from the equation before to this one, where no arrow joins them.
fn from_previous<'a>(link: &Link<'a>) -> Option<Link<'a>> {
    let runs = &link.context.derivation.runs;
    let before = previous_equation(runs, link.run_index)
        .filter(|_| link.position == 0 && link.run.joint == Joint::Row && link.run.is_display)?;
    let sides = [
        posed(link.context, before, true),
        posed(link.context, link.run_index, false),
    ]
    .map(Cow::Owned);
    let step = Link {
        tie: Tie::Arrow(Arrow::Equivalent),
        sides,
        ..link.clone()
    };
    let [left, right] = expressions(&step).map(|side| {
        side.map(|side| {
            atoms(side)
                .into_iter()
                .map(|(key, _)| key)
                .collect::<Vec<_>>()
        })
    });
    let is_same_kind =
        runs[before].signs.last()?.0.is_inequality() == link.relation()?.is_inequality();
    let is_related = left.zip(right).is_none_or(|(left, right)| {
        !right.is_empty() && right.iter().all(|key| left.contains(key))
    });
    (is_same_kind && is_related).then_some(step)
}

/// The decision, if the step holds under this one hypothesis and that is cheap to show.
fn screened(link: &Link, hypothesis: &Hypothesis) -> Option<Decision> {
    let claims = link.pose(hypothesis).ok()?;
    let decided = |is_screen, work| {
        claims
            .decide(
                Effort {
                    is_screen,
                    ..link.effort()
                },
                &Budget::new(work),
            )
            .0
    };
    decided(true, 15_000)
        .holds()
        .then(|| decided(false, 200_000))
        .filter(Decision::holds)
}

/// Confirms an equation that has the solutions of the one before it.
fn transformed(link: &Link) -> Option<Step> {
    let step = from_previous(link)?;
    let decision = screened(
        &step,
        &Hypothesis {
            domain: crate::elaborate::Domain::Positive,
            ..Hypothesis::default()
        },
    )?;
    Some(Step {
        assuming: vec!["it follows from the equation before it, among positive values".to_owned()],
        ..link.concluded(&decision)
    })
}

/// Confirms a chain whose head is words, such as "(the above)", from where the chain before it ended.
fn resumed(link: &Link) -> Option<Step> {
    let runs = &link.context.derivation.runs;
    let is_words = link.position == 0
        && expressions(link)[0]?
            .as_name()?
            .text()
            .starts_with(r"\text");
    let before = previous_equation(runs, link.run_index).filter(|_| is_words)?;
    let Outcome::Holds {
        decision, assuming, ..
    } = search(
        &Link {
            sides: [
                Cow::Borrowed(runs[before].members.last()?),
                link.sides[1].clone(),
            ],
            ..link.clone()
        },
        Depth::Thorough,
    )
    else {
        return None;
    };
    Some(Step {
        assuming: [
            vec!["the words stand for the end of the chain before".to_owned()],
            assuming,
        ]
        .concat(),
        ..link.concluded(&decision)
    })
}

fn why_unchecked(miss: &Miss) -> String {
    let list = |atoms: &[Expr]| {
        atoms
            .iter()
            .take(4)
            .map(Expr::plain)
            .collect::<Vec<_>>()
            .join(", ")
    };
    match (miss.undecided.as_deref(), miss.failures.first()) {
        (Some(why), _) if !why.is_empty() => why.to_owned(),
        (_, Some((lopsided, _))) if !lopsided.is_empty() => {
            format!(
                "nothing ties {} to the other side: state it in a formula, or add a comment `deriv: let ...`",
                list(lopsided)
            )
        }
        (_, Some(_)) => {
            "it fails as written, but may rest on something that no formula states: add a comment `deriv: assume ...`"
                .to_owned()
        }
        _ => "one side is a name that no formula defines: add a comment `deriv: let ...`".to_owned(),
    }
}
