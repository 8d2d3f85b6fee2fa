//! One step with its surroundings.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use super::Context;
use super::derivation::{Member, Run};
use crate::core::Expr;
use crate::decide::{Decision, Effort};
use crate::notation::{Arrow, Joint, Kind as NodeKind, Node, Relation, old_spelling, span_of};
use crate::outcome::{Side, Step, Verdict};
use crate::span::Span;

#[derive(Clone)]
pub struct Link<'a> {
    pub context: Context<'a>,
    pub run: &'a Run,
    pub run_index: usize,
    /// Which sign of the run it is.
    pub position: usize,
    pub tie: Tie,
    pub sign: Span,
    pub sides: [Cow<'a, Member>; 2],
}

#[derive(Clone, Copy, PartialEq)]
pub enum Tie {
    Relation(Relation),
    Arrow(Arrow),
}

impl Tie {
    pub fn latex(self) -> &'static str {
        match self {
            Tie::Relation(relation) => relation.latex(),
            Tie::Arrow(arrow) => {
                crate::notation::Notation::arrow_sign(&crate::notation::Latex, arrow)
            }
        }
    }
}

/// The steps that a run answers for: the arrow that leads to it, then its own signs unless they are only posed.
pub fn links(context: Context<'_>, run_index: usize) -> Vec<Link<'_>> {
    let runs = &context.derivation.runs;
    let run = &runs[run_index];
    let link = |position, tie, sign, sides| Link {
        context,
        run,
        run_index,
        position,
        tie,
        sign,
        sides,
    };
    let mut links = Vec::new();
    if let Joint::Arrow(arrow, sign) = run.joint {
        let is_near = |before: &usize| {
            !context.derivation.is_declared || runs[*before].formula == run.formula
        };
        let before = previous_equation(runs, run_index)
            .filter(is_near)
            .map(|before| posed(context, before, true));
        let nothing = || Member {
            row: Arc::new([]),
            meaning: OnceLock::new(),
            ..run.members[0].clone()
        };
        links.push(link(
            0,
            Tie::Arrow(arrow),
            sign,
            [
                before.unwrap_or_else(nothing),
                posed(context, run_index, false),
            ]
            .map(Cow::Owned),
        ));
    }
    let is_in_formula = |other: &&Run| other.formula == run.formula;
    let mut neighbours = runs[run_index..]
        .iter()
        .take_while(is_in_formula)
        .take(8)
        .chain(
            runs[..run_index]
                .iter()
                .rev()
                .take_while(is_in_formula)
                .take(8),
        );
    if context.derivation.is_declared
        && neighbours.any(|other| matches!(other.joint, Joint::Arrow(..)))
    {
        return links;
    }
    let own = run
        .signs
        .iter()
        .enumerate()
        .filter(|(_, (relation, _))| relation.is_step() || context.derivation.is_declared);
    links.extend(own.map(|(position, (relation, sign))| {
        link(
            position,
            Tie::Relation(*relation),
            *sign,
            [position, position + 1].map(|member| Cow::Borrowed(&run.members[member])),
        )
    }));
    links
}

fn is_attached(run: &Run) -> bool {
    matches!(
        run.joint,
        Joint::Or | Joint::And | Joint::Beside | Joint::Aside
    )
}

/// The run that begins the equation, or list of equations, before this run.
pub fn previous_equation(runs: &[Run], run_index: usize) -> Option<usize> {
    let is_main = |before: &usize| {
        !is_attached(&runs[*before])
            && !runs[*before].signs.is_empty()
            && (runs[*before].is_display || !runs[run_index].is_display)
    };
    (run_index.saturating_sub(12)..run_index)
        .rev()
        .find(is_main)
}

/// The condition that a run poses, with the alternatives or companions beside it, as one side of an arrow.
pub fn posed(context: Context, run_index: usize, is_premise: bool) -> Member {
    let runs = &context.derivation.runs;
    let first = &runs[run_index];
    let companions = runs[run_index + 1..]
        .iter()
        .take_while(|run| run.formula == first.formula && is_attached(run))
        .take(12);
    let mut row: Vec<Node> = Vec::new();
    let mut is_uncertain = false;
    for run in [first].into_iter().chain(companions) {
        let solves_the_same = run.members[0].row.is_empty()
            || old_spelling(&run.members[0].row) == old_spelling(&first.members[0].row);
        let is_equation = run.signs.iter().all(|(relation, _)| relation.is_equality());
        let is_alternative =
            run.joint == Joint::Or || is_equation && solves_the_same && run.joint != Joint::And;
        if !row.is_empty() {
            if run.joint == Joint::Aside && !is_alternative || run.signs.is_empty() && !is_equation
            {
                is_uncertain = true;
                continue;
            }
            row.push(Node::new(
                if is_alternative || run.signs.is_empty() {
                    NodeKind::Or
                } else {
                    NodeKind::And
                },
                Span::default(),
            ));
            if run.signs.is_empty() {
                // In `x = 1, 2` the second value borrows the left side.
                row.extend(first.members[0].row.iter().cloned().chain([Node::new(
                    NodeKind::Relation(Relation::Equal),
                    Span::default(),
                )]));
            }
        }
        // In a note, the middle of a chain of equalities is working, not part of what is posed.
        let last = run.members.len() - 1;
        let ends_in_number = run.members[last]
            .row
            .iter()
            .all(|node| matches!(node.kind, NodeKind::Number(_)));
        let kept = match last {
            2.. if is_equation && !context.derivation.is_declared && !is_premise => vec![0, 1],
            2.. if is_equation && !context.derivation.is_declared => vec![
                if ends_in_number
                    && run.members[0].row.len()
                        + run.members[0]
                            .row
                            .first()
                            .map_or(0, |node| node.rows().count())
                        > 1
                {
                    last - 1
                } else {
                    0
                },
                last,
            ],
            _ => (0..=last).collect(),
        };
        for member in kept {
            if member > 0
                && !row
                    .last()
                    .is_none_or(|last| matches!(last.kind, NodeKind::Or | NodeKind::And))
            {
                row.push(Node::new(
                    NodeKind::Relation(run.signs[member - 1].0),
                    Span::default(),
                ));
            }
            row.extend(run.members[member].row.iter().cloned());
            is_uncertain |= run.members[member].is_uncertain
                && is_equation == context.derivation.is_declared
                || !Arc::ptr_eq(&run.members[member].text, &first.members[0].text);
        }
    }
    let is_one_text = first
        .members
        .iter()
        .all(|member| Arc::ptr_eq(&member.text, &first.members[0].text));
    let span = if is_one_text && !row.is_empty() {
        span_of(&row)
    } else {
        first.members[0].span
    };
    Member {
        row: row.into(),
        span,
        text: first.members[0].text.clone(),
        is_uncertain,
        meaning: OnceLock::new(),
    }
}

impl<'a> Link<'a> {
    pub fn is_note(&self) -> bool {
        !self.context.derivation.is_declared
    }

    pub fn relation(&self) -> Option<Relation> {
        match self.tie {
            Tie::Relation(relation) => Some(relation),
            Tie::Arrow(_) => None,
        }
    }

    pub fn effort(&self) -> Effort {
        Effort {
            seed: self.context.options.seed,
            digits: self.context.options.digits,
            is_screen: false,
            simplifies: false,
        }
    }

    pub fn step(&self, verdict: Verdict, reason: impl Into<String>) -> Step {
        let side = |member: &Member| {
            let reading = self
                .context
                .options
                .details
                .then(|| self.context.derivation.expression(self.run, member))
                .flatten()
                .map(Expr::latex);
            Side {
                span: if member.row.is_empty() {
                    self.sign
                } else {
                    member.place()
                },
                latex: member.latex().to_owned(),
                reading,
            }
        };
        let (left, right) = (side(&self.sides[0]), side(&self.sides[1]));
        Step {
            declared: !self.is_note(),
            sign: self.sign,
            relation: self.tie.latex().to_owned(),
            left,
            right,
            verdict,
            reason: reason.into(),
            ..Step::default()
        }
    }

    /// The step that a decision in its favour, or none, makes.
    pub fn concluded(&self, decision: &Decision) -> Step {
        match decision {
            Decision::Proved
                if self
                    .relation()
                    .is_some_and(|relation| !relation.is_inequality()) =>
            {
                self.step(Verdict::Proved, "the sides have the same normal form")
            }
            Decision::Proved => self.step(
                Verdict::Proved,
                "it follows from the signs of the normal forms",
            ),
            Decision::Agrees(how) => self.step(Verdict::Agrees, how),
            Decision::Undecided(why) => self.step(Verdict::Unchecked, why),
            Decision::Fails(failure) => Step {
                counterexample: Some(failure.counterexample.clone()),
                ..self.step(Verdict::Broken, &failure.reason)
            },
        }
    }

    /// The same step with one side replaced.
    pub fn with_row(&self, side: usize, row: Vec<Node>) -> Link<'_> {
        let changed = Member {
            row: row.into(),
            span: self.sides[side].span,
            text: self.sides[side].text.clone(),
            is_uncertain: false,
            meaning: OnceLock::new(),
        };
        let mut sides = self.sides.each_ref().map(|member| Cow::Borrowed(&**member));
        sides[side] = Cow::Owned(changed);
        Link {
            sides,
            context: self.context,
            run: self.run,
            run_index: self.run_index,
            position: self.position,
            tie: self.tie,
            sign: self.sign,
        }
    }
}
