//! Finds the small edits under which a failing step holds, and says where and how its sides differ.

use rustc_hash::FxHashMap;

use super::hypothesis::Hypothesis;
use super::link::{Link, Tie};
use crate::core::Expr;
use crate::decide::{Claim, Decision, Effort, Failure, Kind};
use crate::document::stored_form;
use crate::flint::Ball;
use crate::notation::{
    Arrow, Kind as NodeKind, Latex, Node, Notation, Relation, Sources, TextEdit,
};
use crate::numeric::{Budget, Fault, decimal};
use crate::outcome::{Fix, Step, Verdict};
use crate::repair::{
    Discrepancy, Edit, EditKind, Mismatch, Rank, differences, edits, missing_assumption, plot,
};
use crate::report::english::edit::label;
use crate::span::Span;

/// The work on the edits of one step.
const WORK: i64 = 400_000;
/// What it costs to read and pose an edited step, per part of it.
const POSING: i64 = 6;

/// How far a search for an edit goes.
#[derive(Clone, Copy)]
pub struct Reach {
    worst_rank: Rank,
    work: i64,
}

impl Reach {
    pub const SLIPS_OF_THE_PEN: Reach = Reach {
        worst_rank: Rank::VeryLikely,
        work: WORK / 4,
    };
    /// The edits that count as evidence of a slip.
    pub const SMALL_EDITS: Reach = Reach {
        worst_rank: Rank::Plausible,
        work: WORK / 4,
    };
    pub const SMALL_EDITS_OF_A_LONG_FORMULA: Reach = Reach {
        worst_rank: Rank::Plausible,
        work: WORK,
    };
    pub const ALL_EDITS: Reach = Reach {
        worst_rank: Rank::LastResort,
        work: WORK,
    };
}

/// A step that fails under a hypothesis.
#[derive(Clone)]
pub struct Failing {
    pub hypothesis: Hypothesis,
    pub claim: Claim,
    pub failure: Failure,
}

/// An edit of one side under which the step holds.
pub struct Mend {
    pub side: usize,
    pub edit: Edit,
    rendered: TextEdit,
    row: Vec<Node>,
    pub is_only: bool,
}

/// Adds to a flagged step all that helps to mend it.
pub fn explain_failure(
    links: &[Link],
    position: usize,
    verdicts: &[Verdict],
    failing: &Failing,
    step: &mut Step,
) {
    let (link, budget) = (&links[position], Budget::new(WORK));
    let discrepancy = Discrepancy::of(&failing.claim);
    let mend = find_mend(
        links,
        position,
        verdicts,
        failing,
        &discrepancy,
        Reach::ALL_EDITS,
    );
    describe(links, position, verdicts, failing, &discrepancy, mend, step);
    if step.fix.is_none() || failing.failure.diverges {
        let advice = missing_assumption(&failing.claim, &failing.failure, link.effort(), &budget);
        step.fix = step.fix.take().filter(|_| advice.is_none());
        step.hints.extend(advice);
    }
}

pub fn describe(
    links: &[Link],
    position: usize,
    verdicts: &[Verdict],
    failing: &Failing,
    discrepancy: &Discrepancy,
    mend: Option<Mend>,
    step: &mut Step,
) {
    let link = &links[position];
    step.hints.extend(discrepancy.describe());
    let edited = || mend.and_then(|mend| fix(links, position, verdicts, failing, &mend));
    step.fix = if link.relation().is_some() {
        other_sign(link, failing).or_else(edited)
    } else {
        edited().or_else(|| other_sign(link, failing))
    };
    step.fix = step.fix.take().or_else(|| other_digits(link, failing));
    let placed = |(member, spans): (&std::borrow::Cow<super::derivation::Member>, Vec<Span>)| {
        spans
            .into_iter()
            .map(|span| member.text.origin(span))
            .collect::<Vec<_>>()
    };
    step.differences = match &step.fix {
        Some(fix) if fix.span.end > fix.span.start => vec![fix.span],
        _ if link.relation().is_none() => Vec::new(),
        _ => link
            .sides
            .iter()
            .zip(differences(&link.sides[0].row, &link.sides[1].row))
            .flat_map(placed)
            .collect(),
    };
    if link.context.options.plots {
        step.plot = plot(&failing.claim, &failing.failure, &Budget::new(WORK));
    }
}

/// The sides that may be at fault. A side that the step before has confirmed is not.
fn suspects(links: &[Link], position: usize, verdicts: &[Verdict]) -> &'static [usize] {
    let is_confirmed =
        position > 0 && verdicts[position - 1].holds() && links[position - 1].relation().is_some();
    let was_entered_wrongly = position > 0 && verdicts[position - 1].is_flagged();
    match (is_confirmed, was_entered_wrongly) {
        (true, _) => &[1],
        (_, true) => &[0, 1],
        _ => &[1, 0],
    }
}

/// The likeliest edit within reach that mends the step.
pub fn find_mend(
    links: &[Link],
    position: usize,
    verdicts: &[Verdict],
    failing: &Failing,
    discrepancy: &Discrepancy,
    reach: Reach,
) -> Option<Mend> {
    let (link, budget) = (&links[position], Budget::new(reach.work));
    let size = i64::from(failing.claim.sides[0].size() + failing.claim.sides[1].size());
    let mut probe = Probe {
        failing,
        values: FxHashMap::default(),
        budget: &budget,
        effort: link.effort(),
    };
    if reach.worst_rank < Rank::LastResort
        && !failing.claim.setting.shapes.is_empty()
        && probe.is_unaffordable()
    {
        return None;
    }
    let mut candidates: Vec<(usize, Edit)> = Vec::new();
    for side in suspects(links, position, verdicts)
        .iter()
        .copied()
        .filter(|side| !link.sides[*side].is_uncertain && link.sides[*side].row.len() < 400)
    {
        let (own, other) = (&link.sides[side], &link.sides[1 - side]);
        let factor = discrepancy.ratio.as_ref().map(|ratio| {
            if side == 1 {
                ratio.clone()
            } else {
                ratio.powi(-1)
            }
        });
        let term = discrepancy.difference.as_ref().map(|difference| {
            if side == 1 {
                difference.clone()
            } else {
                -difference
            }
        });
        let mismatch = Mismatch {
            side: &own.row,
            other_side: &other.row,
            factor: factor.as_ref(),
            term: term.as_ref(),
            has_matrices: !failing.claim.setting.shapes.is_empty(),
        };
        let proposed = edits(mismatch, &Latex);
        candidates.extend(
            proposed
                .into_iter()
                .filter(|edit| edit.rank <= reach.worst_rank)
                .map(|edit| (side, edit)),
        );
    }
    let first_side = candidates.first()?.0;
    candidates.sort_by_key(|(side, edit)| {
        if *side == first_side {
            edit.rank
        } else {
            edit.rank.demoted()
        }
    });
    let (mut found, mut meanings): (Vec<Mend>, Vec<[Expr; 2]>) = (Vec::new(), Vec::new());
    for (side, edit) in candidates {
        // Rivals are sought only among edits that are about as likely.
        if budget.spend(POSING * size, "edits").is_err()
            || found
                .first()
                .is_some_and(|best| edit.rank > best.edit.rank.demoted() || side != best.side)
        {
            break;
        }
        let Ok(claims) = link
            .with_row(side, edit.change.apply(&link.sides[side].row))
            .pose(&failing.hypothesis)
        else {
            continue;
        };
        let is_empty_equation =
            |part: &Expr| matches!(part.parts(), (crate::core::Head::Compare(_), [a, b]) if a == b);
        if claims.claims[0].sides[side].any(is_empty_equation)
            || !claims.claims.iter().all(|claim| probe.might_hold(claim))
            || meanings.contains(&claims.claims[0].sides)
        {
            continue;
        }
        // What counts is the text as it would be after the edit.
        let (member, text) = (&link.sides[side], link.sides[side].text.text());
        let sources = Sources {
            changed_side: text,
            other_side: link.sides[1 - side].text.text(),
        };
        let rendered = Latex.render(&edit.change, sources);
        let whole = member.span.join(rendered.span);
        let edited = format!(
            "{}{}{}",
            &text[whole.start..rendered.span.start],
            rendered.new,
            &text[rendered.span.end..whole.end]
        );
        let row: Vec<Node> = Latex
            .parse(&edited)
            .iter()
            .filter(|node| !node.is_layout())
            .cloned()
            .collect();
        if holds(&link.with_row(side, row.clone()), &failing.hypothesis) {
            meanings.push(claims.claims[0].sides.clone());
            found.push(Mend {
                side,
                edit,
                rendered,
                row,
                is_only: true,
            });
        }
        if found.len() > 1 {
            break;
        }
    }
    let is_only = found.len() == 1;
    found
        .into_iter()
        .next()
        .map(|mend| Mend { is_only, ..mend })
}

pub fn holds(link: &Link, hypothesis: &Hypothesis) -> bool {
    link.pose(hypothesis).is_ok_and(|claims| {
        claims
            .decide(link.effort(), &Budget::new(4 * WORK))
            .0
            .holds()
    })
}

/// The failure of the step under a hypothesis, if it can be shown.
pub fn refute(link: &Link, hypothesis: Hypothesis) -> Option<Failing> {
    let claims = link.pose(&hypothesis).ok()?;
    let (Decision::Fails(failure), claim) = claims.decide(link.effort(), &Budget::new(2 * WORK))
    else {
        return None;
    };
    Some(Failing {
        hypothesis,
        claim: claim.clone(),
        failure: *failure,
    })
}

/// Tries edited claims at the one point where the step is known to fail.
struct Probe<'a> {
    failing: &'a Failing,
    values: FxHashMap<Expr, Result<Vec<Ball>, Fault>>,
    budget: &'a Budget,
    effort: Effort,
}

impl Probe<'_> {
    fn value(&mut self, claim: &Claim, side: &Expr) -> &Result<Vec<Ball>, Fault> {
        let evaluate = |budget: &Budget| {
            self.failing
                .failure
                .witness
                .evaluate(claim, side, None, budget)
        };
        self.values
            .entry(side.clone())
            .or_insert_with(|| self.budget.share(12_000, evaluate))
    }

    /// Whether even the unedited sides cost too much to evaluate once for each edit.
    fn is_unaffordable(&mut self) -> bool {
        let claim = &self.failing.claim;
        claim
            .sides
            .iter()
            .any(|side| matches!(self.value(claim, side), Err(Fault::Exhausted(_))))
    }

    fn might_hold(&mut self, claim: &Claim) -> bool {
        let effort = Effort {
            is_screen: true,
            ..self.effort
        };
        let screened = |budget: &Budget| crate::decide::decide(claim, effort, budget).holds();
        let is_pointwise = matches!(claim.kind, Kind::Equal | Kind::Invariant(_));
        if matches!(claim.kind, Kind::Arrow(_))
            && !self
                .failing
                .failure
                .witness
                .is_consistent(claim, self.budget)
        {
            return false;
        }
        for side in claim.sides.iter().filter(|_| is_pointwise) {
            self.value(claim, side);
        }
        match claim.sides.each_ref().map(|side| self.values.get(side)) {
            [Some(Ok(left)), Some(Ok(right))] => {
                let agree = |(a, b): (&Ball, &Ball)| {
                    a.sub(b, 128).contains_zero() || a.sub(b, 128).size() < a.size() - 18
                };
                left.iter()
                    .cycle()
                    .zip(right.iter().cycle())
                    .take(left.len().max(right.len()))
                    .all(agree)
            }
            [Some(Err(Fault::Unsupported(_) | Fault::Exhausted(_))), _]
            | [_, Some(Err(Fault::Unsupported(_) | Fault::Exhausted(_)))]
            | [None, _] => self.budget.share(40_000, screened),
            _ => false,
        }
    }
}

fn fix(
    links: &[Link],
    position: usize,
    verdicts: &[Verdict],
    failing: &Failing,
    mend: &Mend,
) -> Option<Fix> {
    let link = &links[position];
    let member = &link.sides[mend.side];
    let (span, old) = (
        member.text.origin(mend.rendered.span),
        &member.text.text()[mend.rendered.span.range()],
    );
    // Text that a macro produced cannot be edited in place.
    let stored = link.context.file.get(span.range())?;
    if stored != old && stored != stored_form(old, link.context.format) {
        return None;
    }
    let neighbour = if mend.side == 1 {
        position + 1
    } else {
        position.wrapping_sub(1)
    };
    let shares_side = |other: &&Link| other.relation().is_some() && link.relation().is_some();
    let neighbour_holds = links.get(neighbour).filter(shares_side).map(|other| {
        holds(
            &other.with_row(1 - mend.side, mend.row.clone()),
            &failing.hypothesis,
        )
    });
    let breaks_neighbour = neighbour_holds == Some(false) && verdicts[neighbour].holds();
    let outcome = match neighbour_holds {
        Some(true) if !verdicts[neighbour].holds() => {
            format!(
                "this step and the {} hold",
                if mend.side == 1 { "next" } else { "one before" }
            )
        }
        _ if breaks_neighbour => {
            "this step holds, and the lines after it need the same change".to_owned()
        }
        _ => "this step holds".to_owned(),
    };
    let new = mend.rendered.new.trim();
    let change = match () {
        () if new.is_empty() => format!("without `{}`", old.trim()),
        () if new.len() > 60 || new.contains('\n') => "with this mended".to_owned(),
        () if old.is_empty() => format!("with `{new}` added here"),
        () => format!("with `{new}` here"),
    };
    let new = stored_form(&mend.rendered.new, link.context.format);
    // Many edits mend an inequality or an arrow, and the first side of a chain is what the author set out from.
    let is_doubtful = link.relation().is_none_or(Relation::is_inequality)
        || mend.side == 0 && link.position == 0
        || mend.side == 0
            && link.sides[1].row.len() == 1
            && matches!(link.sides[1].row[0].kind, NodeKind::Number(_))
        || matches!(failing.claim.kind, Kind::Asymptotic(..));
    Some(Fix {
        span,
        new,
        label: label(mend.edit.kind).to_owned(),
        message: format!("{change}, {outcome}"),
        is_only: mend.is_only && !breaks_neighbour && !is_doubtful,
    })
}

/// The sign may be the slip: an inequality the wrong way round, or an equivalence that is only an implication.
fn other_sign(link: &Link, failing: &Failing) -> Option<Fix> {
    use Relation::*;
    let others: &[Tie] = match link.tie {
        Tie::Relation(Less) => &[Tie::Relation(LessOrEqual), Tie::Relation(Greater)],
        Tie::Relation(Greater) => &[Tie::Relation(GreaterOrEqual), Tie::Relation(Less)],
        Tie::Relation(LessOrEqual) => &[Tie::Relation(GreaterOrEqual)],
        Tie::Relation(GreaterOrEqual) => &[Tie::Relation(LessOrEqual)],
        Tie::Arrow(Arrow::Equivalent) => &[Tie::Arrow(Arrow::Implies)],
        _ => &[],
    };
    let tie = others.iter().find(|tie| {
        holds(
            &Link {
                tie: **tie,
                ..link.clone()
            },
            &failing.hypothesis,
        )
    })?;
    let is_glued = link.context.file[link.sign.end..].starts_with(char::is_alphabetic);
    let new = stored_form(tie.latex(), link.context.format) + if is_glued { " " } else { "" };
    Some(Fix {
        span: link.sign,
        new,
        label: label(EditKind::Sign).to_owned(),
        message: format!("with `{}` here, this step holds", tie.latex()),
        is_only: false,
    })
}

/// A wrong decimal is replaced by the value, to as many places.
fn other_digits(link: &Link, failing: &Failing) -> Option<Fix> {
    let member = &link.sides[1];
    let (
        Kind::Rounded(_),
        Some(
            node @ Node {
                kind: NodeKind::Number(digits),
                ..
            },
        ),
    ) = (
        &failing.claim.kind,
        member.row.iter().find(|node| !node.is_infix()),
    )
    else {
        return None;
    };
    let [value, written] = failing.claim.sides.each_ref().map(|side| {
        failing
            .failure
            .witness
            .evaluate(&failing.claim, side, None, &Budget::new(WORK))
            .ok()
    });
    let scaled = value?[0].div(&written?[0], 128).to_f64() * digits.parse::<f64>().ok()?;
    let significant = digits.replace('.', "").trim_start_matches('0').len();
    let new = Some(decimal(&Ball::float(scaled), significant as u32))
        .filter(|new| scaled.is_finite() && !new.contains(['e', '-']))?;
    let row = member
        .row
        .iter()
        .map(|own| {
            if own.span == node.span {
                Node {
                    kind: NodeKind::Number(new.as_str().into()),
                    ..own.clone()
                }
            } else {
                own.clone()
            }
        })
        .collect();
    let message = format!("with `{new}` here, this step holds");
    holds(&link.with_row(1, row), &failing.hypothesis).then(|| Fix {
        span: member.text.origin(node.core),
        new,
        label: label(EditKind::Digits).to_owned(),
        message,
        is_only: false,
    })
}

/// Marks each step that fails only for leaving the line that the step before it entered.
pub fn join_echoes(steps: &mut [Step]) {
    for position in 1..steps.len() {
        let [before, step] = &mut steps[position - 1..=position] else {
            continue;
        };
        let is_same_slip = before
            .fix
            .as_ref()
            .zip(step.fix.as_ref())
            .is_some_and(|(a, b)| (a.span, &a.new) == (b.span, &b.new));
        step.echoes_previous = (step.echoes_previous || is_same_slip)
            && before.verdict.is_flagged()
            && step.verdict.is_flagged();
    }
}

/// The step that leaves out the side between these two. If it holds, that side is the odd one out.
pub fn bypass<'a>(entering: &Link<'a>, leaving: &Link<'a>) -> Option<Link<'a>> {
    let is_equality = |link: &Link| {
        link.relation()
            .is_some_and(|relation| relation.is_equality() || relation == Relation::Proportional)
    };
    let tie = if entering.relation() == Some(Relation::Proportional) {
        entering.tie
    } else {
        leaving.tie
    };
    (is_equality(entering) && is_equality(leaving) && entering.position + 1 == leaving.position)
        .then(|| Link {
            sides: [entering.sides[0].clone(), leaving.sides[1].clone()],
            tie,
            ..entering.clone()
        })
}
