//! Which guesses a note leaves room for, and the fewest under which a step holds.

use itertools::Itertools;

use super::conditions::Remarked;
use super::state::State;
use super::trial::Trial;
use super::{FULL_WORK, Search};
use crate::argument::{Equation, Hypothesis, Said, Step};
use crate::core::{Comparator, Domain, Expr, Head, IndexSet, Symbol};
use crate::elaborate::{Proposition, Source, conventions, is_moment};
use crate::prose::Quality;

/// The work on showing that a step needs no guess about its domain.
const GENERAL_WORK: i64 = FULL_WORK / 3;

impl Search<'_> {
    /// Decides in full a hypothesis that has passed a screening: without its guess about the domain, then with what
    /// the note remarks, and last with as much of the guess as those remarks allow.
    pub(super) fn with_fewest_guesses(&mut self, state: &State, hypothesis: Hypothesis) -> Trial {
        let general = hypothesis.within(Domain::Any);
        let may_hold_everywhere = matches!(hypothesis.domain(), Domain::Positive);
        if may_hold_everywhere {
            match self.in_full(&general, GENERAL_WORK) {
                holds @ Trial::Holds(_) => return holds,
                trial => self.unguessed = trial.failed().cloned(),
            }
        }
        let remarked = Remarked::on(self.step, state);
        if remarked.is_empty() || hypothesis.domain() == Domain::Any {
            return self.in_full(&hypothesis, FULL_WORK);
        }
        let unused = remarked
            .assumptions
            .iter()
            .filter(|own| !hypothesis.assumptions.contains(own))
            .cloned()
            .collect_vec();
        let as_stated = self.in_full(&general.with(unused.clone()), GENERAL_WORK);
        if matches!(as_stated, Trial::Holds(_)) {
            return as_stated;
        }
        match self.in_full(
            &self.within_remarks(&hypothesis.with(unused), state, &remarked),
            FULL_WORK,
        ) {
            holds @ Trial::Holds(_) => holds,
            _ => as_stated.with_old_remark(remarked.is_old),
        }
    }

    /// A guessed domain leaves out the symbols that are bounded, and cannot leave out others. So there it is spelt out.
    fn within_remarks(
        &self,
        hypothesis: &Hypothesis,
        state: &State,
        remarked: &Remarked,
    ) -> Hypothesis {
        let has_exceptions = !remarked.unrestricted.is_empty();
        let is_open = |symbol: &Symbol| {
            let is_scalar = !self
                .step
                .context
                .derivation
                .is_matrix(&Expr::symbol(symbol));
            is_scalar
                && !remarked.unrestricted.contains(symbol)
                && (has_exceptions || remarked.bounds(symbol))
        };
        let terms = state.terms().filter_map(|term| term.instance.as_symbol());
        let positive =
            terms.filter(|symbol| hypothesis.domain() == Domain::Positive && is_open(symbol));
        let guesses = positive.map(|symbol| {
            Proposition::Holds(Expr::symbol(symbol).compare(Comparator::Greater, &Expr::integer(0)))
                .guessed()
        });
        hypothesis
            .within(if has_exceptions {
                Domain::Any
            } else {
                hypothesis.domain()
            })
            .with(guesses)
    }
}

fn qualities<'a>(
    step: &'a Step,
    symbols: &'a IndexSet<Symbol>,
) -> impl Iterator<Item = Quality> + 'a {
    // What is said of `X₁, …, Xₙ` holds for `Xᵢ`.
    let is_meant = |described: &Symbol| {
        symbols
            .iter()
            .any(|own| conventions::letter_of(own) == conventions::letter_of(described))
    };
    let described = step
        .context
        .derivation
        .remarks_at(step.chain)
        .filter_map(move |remark| match &remark.said {
            Said::Quality(symbol, quality) if is_meant(symbol) => Some(*quality),
            _ => None,
        });
    described.chain(step.chain.framing.general_qualities.iter().copied())
}

/// On whose word the random variables of the step may be taken to be independent. `None` if the note says otherwise.
pub(super) fn independence(step: &Step, state: &State) -> Option<Source> {
    let moments = state
        .sides
        .iter()
        .flat_map(|side| side.find(is_moment))
        .collect_vec();
    let symbols: IndexSet<Symbol> = moments.iter().flat_map(Expr::free_symbols).collect();
    let is_between_own = |expr: &Expr| {
        let own = expr.free_symbols();
        own.len() > 1 && own.iter().all(|symbol| symbols.contains(symbol))
    };
    let ties_them = |equation: &Equation| match equation.left.head() {
        Head::Covariance => {
            is_between_own(&equation.left)
                && !equation.right.is_zero()
                && !equation.right.any(is_moment)
        }
        _ => {
            !equation.left.any(is_moment)
                && is_between_own(&equation.condition())
                && !state.has_applied(equation.statement)
        }
    };
    let said = qualities(step, &symbols)
        .find(|quality| matches!(quality, Quality::Independent | Quality::Dependent));
    match said {
        Some(Quality::Dependent) => None,
        _ if step.context.facts.recent(step.chain_index).any(ties_them) => None,
        Some(_) => Some(Source::Prose),
        None => Some(Source::Guessed),
    }
}

/// Whether the Greek letters under the moments may be constants. Each moment must keep something random.
pub(super) fn may_have_fixed_parameters(step: &Step, state: &State) -> bool {
    let moments = state
        .sides
        .iter()
        .flat_map(|side| side.find(is_moment))
        .collect_vec();
    let (parameters, others): (IndexSet<Symbol>, IndexSet<Symbol>) = moments
        .iter()
        .flat_map(Expr::free_symbols)
        .partition(conventions::is_parameter);
    let is_said_random = |remark: &crate::argument::Remark| match &remark.said {
        Said::Quality(symbol, Quality::Random) | Said::Distribution(symbol, _) => {
            parameters.contains(symbol)
        }
        _ => false,
    };
    let is_calculation = !step.is_lone();
    !parameters.is_empty()
        && (!others.is_empty() || is_calculation)
        && !step
            .context
            .derivation
            .remarks_at(step.chain)
            .any(is_said_random)
}

/// On whose word all square matrices of the step may be taken to be symmetric. `None` if the note says otherwise.
pub(super) fn symmetry(step: &Step, state: &State) -> Option<Source> {
    let symbols: IndexSet<Symbol> = state.sides.iter().flat_map(Expr::free_symbols).collect();
    let is_denied = qualities(step, &symbols).any(|quality| quality == Quality::Asymmetric);
    (!is_denied).then_some(Source::Guessed)
}
