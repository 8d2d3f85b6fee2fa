//! The points at which mistakes live, and which random points miss.
//!
//! They depend on the claim alone and never on the seed. There are four kinds: extreme lengths and
//! sizes; corners, at which every value is special; stops along a line in each variable, on and
//! between the places where a formula may change; and, for an inequality, its tightest points.

mod borders;
mod descent;
mod grid;
mod line;
mod sizes;

use std::ops::ControlFlow::{self, Break, Continue};

use fastrand::Rng;

use borders::Borders;
use line::{Line, Reach};

use super::compile::landmarks;
use super::{Compiled, Counter, Edges, Explorer, Outcome, Stage};
use crate::core::{Comparator, Expr, Goal, NoValue, Sort, Symbol, Work};
use crate::decide::{Effort, has_branches};
use crate::numeric::{Budget, Evaluated, Evaluator, Style, Value};
use crate::rational::Rational;

/// The work that each half of the search may take, beyond a multiple of what the random points took.
const BASE_WORK: i64 = 400_000;
const WORK_MULTIPLE: i64 = 3;
/// One edge may take this much more than all the random points. A process converges slowly near an
/// edge, and must not starve the edges after it.
const POINT_WORK: i64 = 150_000;
/// The most variables that are run along a line from one point, in full and when screening.
const MOST_LINES: usize = 6;
const MOST_SCREEN_LINES: usize = 2;
/// A point at which a claim about matrices with properties fails is often one of several nearly
/// singular ones that point in the right directions, as about one in four do.
const NEARLY_SINGULAR_POINTS: usize = 24;

/// Tries the values of the lead and then the edges, given the work that the random points took.
pub(super) fn search(
    explorer: &mut Explorer,
    counter: &Counter,
    lead: &[(Symbol, Value)],
    effort: Effort,
    spent: i64,
    budget: &Budget,
) {
    let mut search = Search {
        nature: Nature::of(explorer),
        landmarks: landmarks(explorer.exprs).into_iter().collect(),
        random: Rng::with_seed(0),
        is_screen: effort.is_screen,
        point_work: POINT_WORK + spent,
        explorer,
    };
    let Ok(typical) = counter.draw(&mut search.random, Style::Brief, budget) else {
        return;
    };
    // A claim that has its evidence already leaves half of the budget to those after it.
    let are_evidence = matches!(search.explorer.plan.edges, Edges::Evidence(_));
    let allowance = |budget: &Budget| {
        if are_evidence {
            budget.left()
        } else {
            (BASE_WORK + WORK_MULTIPLE * spent).min(budget.left() / 2)
        }
    };
    _ = budget.share(allowance(budget), |budget| {
        search.values(&typical, lead, budget)
    });
    if search.explorer.tally.failure.is_none() && !effort.is_screen {
        _ = budget.share(allowance(budget), |budget| {
            search.sizes(counter, &typical, budget)
        });
    }
    if are_evidence && budget.left() <= 0 {
        search
            .explorer
            .tally
            .note(NoValue::Exhausted(Work::Sampling));
    }
}

/// Where a claim can fail without doing so at a random point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Nature {
    /// Both sides are analytic, so they can part only at some whole numbers.
    Analytic,
    /// A side or a premise follows different formulas in different places.
    Piecewise,
    /// An integral, a series or a limit may change its formula at any number that is written.
    /// Each point is dear.
    Process,
    /// It orders values or compares conditions, and may fail anywhere.
    Relation,
}

impl Nature {
    fn of(explorer: &Explorer) -> Nature {
        match explorer.claim.goal {
            Goal::Arrow(_) => Nature::Relation,
            Goal::Asymptotic(..) => Nature::Process,
            _ if explorer.has(Expr::is_infinite_process) => Nature::Process,
            Goal::Ordered(_) => Nature::Relation,
            _ if has_branches(explorer.claim) => Nature::Piecewise,
            _ => Nature::Analytic,
        }
    }

    /// The points that are tried as they are.
    fn corners(self) -> &'static [Style] {
        use Style::*;
        match self {
            Nature::Analytic => &[],
            Nature::Process => &[Least, Uniform],
            Nature::Piecewise => &[Least, Uniform, Greatest, Special, Special, Wide],
            Nature::Relation => &[
                Least, Uniform, Greatest, Special, Special, Special, Special, Wide, Wide, Mixed,
            ],
        }
    }

    /// The points from which lines are run.
    fn bases(self) -> &'static [Style] {
        use Style::*;
        match self {
            Nature::Analytic | Nature::Process => &[Rising],
            Nature::Piecewise => &[Rising, Negative, Uniform],
            Nature::Relation => &[Rising, Negative, Uniform, Falling, Least],
        }
    }
}

struct Search<'a, 'b> {
    explorer: &'a mut Explorer<'b>,
    nature: Nature,
    landmarks: Vec<Rational>,
    random: Rng,
    is_screen: bool,
    point_work: i64,
}

impl Search<'_, '_> {
    /// The edges among the values, at typical lengths and sizes.
    fn values(
        &mut self,
        counts: &[i64],
        lead: &[(Symbol, Value)],
        budget: &Budget,
    ) -> ControlFlow<()> {
        let premises = &self.explorer.claim.premises;
        let is_whole_input =
            |symbol: &Symbol| symbol.sort() == Sort::Integer && !premises.counts.contains(symbol);
        if self.nature == Nature::Analytic && !premises.symbols.iter().any(is_whole_input) {
            return Continue(());
        }
        let Ok(mut compiled) = self.compile(counts, budget) else {
            return Continue(());
        };
        let borders = Borders::of(&mut compiled, &self.explorer.claim.goal, self.nature);
        self.follow_lead(&compiled, lead, budget)?;
        self.corners(&compiled, budget)?;
        // With one variable, every base lies on the same line.
        let is_one_enough = self.is_screen || compiled.program.inputs.len() == 1;
        let bases = self.nature.bases();
        let bases = if is_one_enough { &bases[..1] } else { bases };
        for (turn, style) in bases.iter().enumerate() {
            if let Ok(base) = self.draw(&compiled, *style, budget) {
                self.lines(&compiled, &borders, &base, turn, budget)?;
                self.tightest(&compiled, &base, budget)?;
            }
        }
        Continue(())
    }

    fn follow_lead(
        &mut self,
        compiled: &Compiled,
        lead: &[(Symbol, Value)],
        budget: &Budget,
    ) -> ControlFlow<()> {
        let changes: Vec<_> = lead
            .iter()
            .filter_map(|(symbol, value)| Some((compiled.program.input(symbol)?, value.clone())))
            .collect();
        if changes.is_empty() {
            return Continue(());
        }
        // The lead may be the only admissible point that is known.
        let base = self.draw(compiled, Style::Uniform, budget);
        let ones = || vec![Value::Exact(Rational::ONE); compiled.program.inputs.len()];
        let base = base.unwrap_or_else(|_| ones());
        self.try_edge(compiled, budget, |evaluator| {
            compiled.place(evaluator, &base, &changes)
        })
    }

    fn corners(&mut self, compiled: &Compiled, budget: &Budget) -> ControlFlow<()> {
        if self.is_screen {
            return Continue(());
        }
        let mut styles = self.nature.corners().to_vec();
        if self.nature == Nature::Relation && !self.explorer.claim.premises.properties.is_empty() {
            styles.extend([Style::Wide; NEARLY_SINGULAR_POINTS]);
        }
        styles
            .into_iter()
            .try_for_each(|style| self.try_style(compiled, style, budget))
    }

    /// Runs some variables along a line from the base, and others at the next turn.
    fn lines(
        &mut self,
        compiled: &Compiled,
        borders: &Borders,
        base: &[Value],
        turn: usize,
        budget: &Budget,
    ) -> ControlFlow<()> {
        let sampler = &compiled.sampler;
        let has_edges = |input: &usize| {
            let is_marked = match self.nature {
                Nature::Analytic => false,
                Nature::Piecewise => borders.involve(&compiled.program.inputs[*input]),
                Nature::Process | Nature::Relation => true,
            };
            sampler.is_movable(*input) && (is_marked || sampler.is_whole(*input))
        };
        let inputs: Vec<usize> = (0..base.len()).filter(has_edges).collect();
        let (most, reach) = match turn {
            _ if self.is_screen => (MOST_SCREEN_LINES, Reach::Near),
            0 => (MOST_LINES, Reach::Far),
            _ => (MOST_LINES, Reach::Near),
        };
        for position in 0..inputs.len().min(most) {
            let input = inputs[(turn * most + position) % inputs.len()];
            let line = Line {
                compiled,
                borders,
                landmarks: &self.landmarks,
                nature: self.nature,
                reach,
                base,
                input,
            };
            for stop in line.stops(&mut compiled.evaluator(self.explorer.claim, budget)) {
                self.try_edge(compiled, budget, |evaluator| {
                    compiled.place(evaluator, base, &[(input, stop)])
                })?;
            }
        }
        Continue(())
    }

    /// Descends from the base to where an inequality has the least to spare.
    fn tightest(
        &mut self,
        compiled: &Compiled,
        base: &[Value],
        budget: &Budget,
    ) -> ControlFlow<()> {
        let Goal::Ordered(comparator) = self.explorer.claim.goal else {
            return Continue(());
        };
        if self.nature != Nature::Relation || comparator == Comparator::Unequal || base.len() < 2 {
            return Continue(());
        }
        self.try_edge(compiled, budget, |evaluator| {
            evaluator.set_all(base);
            descent::descend(compiled, evaluator, comparator)
        })
    }

    fn compile(&mut self, counts: &[i64], budget: &Budget) -> Evaluated<Compiled> {
        let Explorer { claim, exprs, .. } = self.explorer;
        Compiled::new(claim, exprs, counts, self.random.u64(..), budget)
    }

    fn draw(
        &mut self,
        compiled: &Compiled,
        style: Style,
        budget: &Budget,
    ) -> Evaluated<Vec<Value>> {
        let mut evaluator = compiled.evaluator(self.explorer.claim, budget);
        let sampler = &compiled.sampler;
        sampler.draw(&mut evaluator, &mut self.random, style)?;
        Ok(evaluator.inputs().to_vec())
    }

    fn try_style(&mut self, compiled: &Compiled, style: Style, budget: &Budget) -> ControlFlow<()> {
        let mut random = self.random.fork();
        self.try_edge(compiled, budget, |evaluator| {
            compiled.sampler.draw(evaluator, &mut random, style)
        })
    }

    /// Breaks off once the claim fails or the budget is spent.
    fn try_edge(
        &mut self,
        compiled: &Compiled,
        budget: &Budget,
        place: impl FnOnce(&mut Evaluator) -> Evaluated<()>,
    ) -> ControlFlow<()> {
        if budget.left() <= 0 {
            return Break(());
        }
        let outcome = budget.share(self.point_work, |budget| {
            self.explorer
                .try_point(compiled, Stage::Edge, budget, place)
        });
        match outcome {
            Outcome::Holds(_) => self.explorer.tally.held_at_edges += 1,
            Outcome::Skipped(_) => {}
            Outcome::Fails(failure) => {
                self.explorer.tally.failure = Some(failure);
                return Break(());
            }
        }
        Continue(())
    }
}
