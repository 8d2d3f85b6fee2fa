//! Displayed formulas that look like definitions, and cannot be right.

use super::Case;
use crate::argument::Fact;
use crate::core::{Expr, Head};
use crate::elaborate::is_term;
use crate::judge::search::Mismatched;
use crate::judge::{Judgement, Reason};
use crate::notation::Relation;
use crate::outcome::Verdict;
use crate::repair::{Discrepancy, Reach};

/// So long a formula, or so long a derivative, is not one edit from another by chance.
const LEAST_FORMULA_NODES: u32 = 20;
const LEAST_DERIVATIVE_NODES: u32 = 6;

impl Case<'_> {
    fn is_displayed_equation(&self) -> bool {
        self.step().chain.is_display && self.step().relation() == Some(Relation::Equal)
    }

    /// A formula for something that the note has defined, or for its derivative, that is one edit from the definition.
    pub(super) fn miscopy_alarm(&self) -> Option<Judgement> {
        let step = self.step();
        let head = step.expressions()[0]
            .filter(|head| is_term(head) && step.position == 0 && self.is_displayed_equation())?;
        let is_derivative = *head.head() == Head::Derivative;
        let defines_head = |fact: &Fact| match fact.head().head() {
            _ if fact.is_remote => false,
            Head::Probability(..) => is_derivative || fact.head() == head,
            Head::Symbol(_) => fact.head() == head,
            _ => false,
        };
        let (least_nodes, most_tried) = if is_derivative {
            (LEAST_DERIVATIVE_NODES, super::MOST_MENDED)
        } else {
            (LEAST_FORMULA_NODES, 1)
        };
        let fits = |Mismatched { failed, lopsided }: &&Mismatched| {
            let facts = &failed.hypothesis.facts;
            let is_defined = facts.iter().any(defines_head) && facts.iter().all(Fact::can_refute);
            lopsided.is_empty()
                && failed.smaller_size() >= least_nodes
                && is_defined
                && failed.posed.caveat.is_none()
        };
        let mut fitting = self
            .miss
            .failures
            .iter()
            .filter(fits)
            .take(most_tried)
            .map(|fitting| &fitting.failed);
        let failed = fitting.find(|failed| {
            self.likeliest_edit(
                failed,
                &Discrepancy::of(&failed.posed),
                Reach::SMALL_EDITS_OF_A_LONG_FORMULA,
            )
            .is_some()
        })?;
        self.flagged(Verdict::Suspect, failed, failed)
    }

    /// A definite integral cannot equal a formula in its own variable.
    pub(super) fn leftover_alarm(&self) -> Option<Judgement> {
        let [Some(left), Some(right)] = self.step().expressions() else {
            return None;
        };
        let (Head::Integral(variable) | Head::Over(variable, _)) = left.head() else {
            return None;
        };
        let sign = &self.step().sides[0].row[0];
        let is_definite =
            sign.subscript.is_some() && sign.superscript.is_some() && !left.depends_on(variable);
        let is_closed_form = !right.any(|part: &Expr| {
            part.head().bound_variable().is_some() || matches!(part.head(), Head::Apply(..))
        });
        let is_left_over = is_definite
            && is_closed_form
            && right.depends_on(variable)
            && self.is_displayed_equation();
        is_left_over
            .then(|| Judgement::new(Verdict::Suspect, Reason::LeftoverVariable(variable.clone())))
    }
}
