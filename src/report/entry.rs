//! The record of one step.

use super::counterexample::counterexample;
use super::english::{self, Formulas, advice, grounds, reason, ruling};
use super::latex;
use crate::argument::{self, Obstacle};
use crate::document::stored_form;
use crate::elaborate::StatementId;
use crate::judge::{Judgement, Reason};
use crate::outcome::{Fix, Problem, Side, Step, Verdict};
use crate::repair::{Suggestion, plot};

/// The parts of a record that take time and are seldom wanted.
#[derive(Clone, Copy, Default)]
pub struct Detail {
    pub readings: bool,
    /// Plots, and all else that only a page shows.
    pub plots: bool,
}

/// A record that does not yet say where the statements that it used stand. They may move without it.
#[derive(Clone)]
pub struct Entry {
    pub step: Step,
    pub(super) used: Vec<StatementId>,
    pub(super) compared_with: Vec<StatementId>,
    /// Whether the statements that it used are wanted as text too.
    pub(super) is_quoting: bool,
}

impl Entry {
    pub fn new(step: &argument::Step, judgement: &Judgement, detail: Detail) -> Entry {
        let (derivation, diagnosis) = (step.context.derivation, &judgement.diagnosis);
        let failed = match &judgement.reason {
            Reason::Fails(failed) => Some(&**failed),
            _ => None,
        };
        let is_unreadable = matches!(&judgement.reason, Reason::Obstacle(Obstacle::Unread(unread)) if unread.is_syntax_error());
        let [left, right] = step.sides.each_ref().map(|own| side(step, own, detail));
        let record = Step {
            declared: !derivation.is_note(),
            sign: step.sign,
            relation: derivation.notation.latex(step.typed_sign()),
            left,
            right,
            verdict: judgement.verdict,
            reason: reason::reason(&judgement.reason, step),
            counterexample: failed
                .map(|failed| counterexample(&failed.failure, &failed.posed.legend)),
            differences: diagnosis.differences.clone(),
            hints: advice::hints(diagnosis, derivation.notation),
            fix: diagnosis
                .suggestion
                .as_ref()
                .map(|suggestion| fix(step, suggestion, judgement.verdict, detail)),
            echoes_previous: judgement.echoes_previous,
            assuming: grounds::sentences(&judgement.grounds, Formulas::Plain),
            assuming_latex: if detail.plots {
                let has_matrices = judgement.grounds.has_matrices;
                grounds::sentences(&judgement.grounds, Formulas::Typeset { has_matrices })
            } else {
                Vec::new()
            },
            tried: judgement.tried.as_ref().map(ruling::tried),
            ruling: judgement.weighing.as_ref().map(ruling::ruling),
            blocker: english::blocker::blocker(judgement),
            has_syntax_error: is_unreadable && !derivation.is_note(),
            plot: failed
                .filter(|_| detail.plots)
                .and_then(|failed| plot(step, failed)),
            ..Step::default()
        };
        Entry {
            step: record,
            is_quoting: detail.plots,
            compared_with: judgement
                .tried
                .iter()
                .flat_map(|tried| tried.premises.clone())
                .collect(),
            used: judgement
                .grounds
                .sources
                .iter()
                .filter_map(|source| source.statement())
                .collect(),
        }
    }
}

fn side(step: &argument::Step, side: &argument::Side, detail: Detail) -> Side {
    let derivation = step.context.derivation;
    let expression = detail
        .readings
        .then(|| derivation.expression(step.chain, side))
        .flatten();
    Side {
        span: if side.row.is_empty() {
            step.sign
        } else {
            side.place()
        },
        latex: derivation.notation.latex(side.source()),
        reading: expression.map(|expr| derivation.notation.print(expr)),
    }
}

fn fix(step: &argument::Step, suggestion: &Suggestion, verdict: Verdict, detail: Detail) -> Fix {
    Fix {
        span: suggestion.span,
        new: stored_form(&suggestion.new, step.context.format),
        label: english::edit::label(suggestion.kind).to_owned(),
        message: advice::suggestion(suggestion),
        is_only: suggestion.is_certain && verdict == Verdict::Broken,
        mended: detail
            .plots
            .then(|| latex::mended(step, suggestion))
            .flatten(),
    }
}

/// A formula that went past a limit counts as one unchecked step.
pub fn refusal(problem: &Problem) -> Step {
    let side = Side {
        span: problem.span,
        ..Side::default()
    };
    Step {
        sign: problem.span,
        left: side.clone(),
        right: side,
        reason: problem.message.clone(),
        ..Step::default()
    }
}

/// The step without its verdict.
pub fn skipped(step: Step) -> Step {
    let Step {
        declared,
        sign,
        relation,
        left,
        right,
        ..
    } = step;
    Step {
        declared,
        sign,
        relation,
        left,
        right,
        verdict: Verdict::Given,
        reason: english::SKIPPED.to_owned(),
        ..Step::default()
    }
}
