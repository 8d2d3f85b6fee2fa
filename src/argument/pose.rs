//! The claims that a step makes under a hypothesis.

use crate::elaborate::units::{self, Measure};
use std::borrow::Cow;

use super::integrands::integrands;
use super::{Caveat, Claims, Hypothesis, Meaning, Method, Obstacle, Posed, Step};
use crate::core::{Builtin, Claim, Comparator, Expr, Goal, Head, IndexSet, Legend, Sort, Symbol};
use crate::elaborate::{Blanket, Doubt, Proposition, Reader, Scope, Source, Traits, Typing};
use crate::notation::{Operator, Relation};
use crate::numeric::Budget;

impl Step<'_> {
    pub fn pose(&self, hypothesis: &Hypothesis) -> Result<Claims, Obstacle> {
        self.pose_beside(hypothesis, &Legend::default())
    }

    /// Keeps the numbers of another claim's symbols, so that its points serve for this one too.
    pub fn pose_beside(
        &self,
        hypothesis: &Hypothesis,
        legend: &Legend,
    ) -> Result<Claims, Obstacle> {
        let meanings = self
            .meanings(&hypothesis.reading)
            .map_err(Obstacle::Unread)?;
        let subscripts: IndexSet<&String> = meanings
            .iter()
            .flat_map(|meaning| &meaning.traits.mean_subscripts)
            .collect();
        if subscripts.len() > 1 {
            return Err(Obstacle::DifferentDistributions);
        }
        let mut scope = self.scope_under(hypothesis);
        for unknown in meanings
            .iter()
            .flat_map(|meaning| complex_unknowns(&meaning.branches[0]))
        {
            if scope.get(&unknown).is_none() {
                scope
                    .to_mut()
                    .assume(&Proposition::Sort(unknown, Sort::Complex).by(Source::Convention));
            }
        }
        let with_facts = |branch: &Expr| hypothesis.with_facts_in(branch);
        let branches = meanings
            .each_ref()
            .map(|meaning| meaning.branches.iter().map(with_facts).collect());
        let (pairs, needs_all) = match hypothesis.link() {
            Some(link) if link.way.is_backward() => (each_with_each(&branches), true),
            _ => self.pairs(branches, scope.blankets.contains(&Blanket::CrossedSigns)),
        };
        let each = pairs
            .into_iter()
            .map(|sides| self.posed(sides, &meanings, &scope, hypothesis, legend.continued()));
        Ok(Claims {
            each: each.collect::<Result<_, _>>()?,
            needs_all,
        })
    }

    /// The claim that its sign would make between other sides, in written symbols.
    pub fn pose_between(
        &self,
        sides: [Expr; 2],
        hypothesis: &Hypothesis,
    ) -> Result<Posed, Obstacle> {
        let meanings = self
            .meanings(&hypothesis.reading)
            .map_err(Obstacle::Unread)?;
        self.posed(
            sides,
            &meanings,
            &self.scope_under(hypothesis),
            hypothesis,
            Legend::default(),
        )
    }

    /// What it says of these sides, as a condition. `≈` counts as `=`.
    pub fn comparison(&self, [left, right]: &[Expr; 2]) -> Expr {
        left.compare(
            self.relation()
                .and_then(Relation::comparator)
                .unwrap_or(Comparator::Equal),
            right,
        )
    }

    /// Whether it holds under the hypothesis.
    pub fn holds(&self, hypothesis: &Hypothesis, budget: &Budget) -> bool {
        let decider = self.context.decider;
        self.pose(hypothesis)
            .is_ok_and(|claims| claims.decide(decider, decider.full, budget).0.holds())
    }

    fn scope_under(&self, hypothesis: &Hypothesis) -> Cow<'_, Scope> {
        let mut scope = Cow::Borrowed(&self.chain.scope);
        for assumption in &hypothesis.assumptions {
            scope.to_mut().assume(assumption);
        }
        scope
    }

    /// The pairs of sides to compare, and whether all of them must hold.
    fn pairs(
        &self,
        [left, mut right]: [Vec<Expr>; 2],
        are_crossed: bool,
    ) -> (Vec<[Expr; 2]>, bool) {
        if self.is_arrow() {
            let either = |mut branches: Vec<Expr>| {
                if branches.len() == 1 {
                    branches.remove(0)
                } else {
                    Expr::raw(Head::Or, branches)
                }
            };
            return (vec![[either(left), either(right)]], true);
        }
        if are_crossed {
            right.reverse();
        }
        // `(±2)² = 4` speaks of both signs, but `x = ±2` and `±2 = x` of either.
        let leads_with_branches = matches!(
            self.sides[0].row[0].operator(),
            Some(Operator::PlusMinus | Operator::MinusPlus)
        );
        match (left.as_slice(), right.as_slice()) {
            ([only], [upper, lower]) if self.is_equality() || self.is_approximation() => (
                choices(only, upper, lower)
                    .map(|choice| [only.clone(), choice])
                    .to_vec(),
                false,
            ),
            ([upper, lower], [only]) if self.is_equality() && leads_with_branches => (
                choices(only, upper, lower)
                    .map(|choice| [choice, only.clone()])
                    .to_vec(),
                false,
            ),
            _ => (each_with_each(&[left, right]), true),
        }
    }

    fn posed(
        &self,
        written: [Expr; 2],
        meanings: &[Cow<Meaning>; 2],
        scope: &Scope,
        hypothesis: &Hypothesis,
        legend: Legend,
    ) -> Result<Posed, Obstacle> {
        if written.iter().any(|side| side.size() > Reader::MOST_NODES) {
            return Err(Obstacle::TooLarge {
                limit: Reader::MOST_NODES,
            });
        }
        let is_condition =
            |side: &Expr| matches!(side.head(), Head::Compare(_) | Head::And | Head::Or);
        if written
            .iter()
            .any(|side| is_condition(side) != self.is_arrow())
        {
            return Err(if self.is_arrow() {
                Obstacle::ArrowWithoutConditions
            } else {
                Obstacle::NoClaim
            });
        }
        let (sides, goal) = match &hypothesis.method {
            Method::Whole => (written.clone(), None),
            Method::Integrands => (integrands(&written).ok_or(Obstacle::DifferentRanges)?, None),
            Method::Following(link) => {
                let premise = hypothesis.with_facts_in(&link.premise.condition);
                link.way.claim(
                    &premise,
                    &self.comparison(&written),
                    self.context.derivation,
                )?
            }
        };
        let (mut sides, scope) = self.by_methods(sides, scope, &hypothesis.reading)?;
        let scope = &*scope;
        let is_measured = sides.iter().any(units::has_unit);
        let measure = measure(&sides, scope, self.context.derivation.is_note());
        if is_measured
            && !self.context.derivation.is_note()
            && let Some(dimensions) = units::unlike_dimensions(&sides)
        {
            return Err(Obstacle::Dimensions(dimensions));
        }
        if is_measured {
            sides = measure.apply(sides);
        }
        let is_in_limit = goal.is_none() && self.is_in_limit(&sides, scope);
        let goal = match goal {
            _ if is_in_limit => Goal::Equal,
            Some(goal) => goal,
            None => self.goal(&mut sides, meanings)?,
        };
        let derivation = self.context.derivation;
        let typing = Typing {
            scope,
            usage: &derivation.usage,
            matrices: &derivation.matrices,
            world: derivation.world,
            reading: &hypothesis.reading,
            goal: &goal,
        };
        let typed = typing
            .typed(sides, legend, is_in_limit)
            .map_err(Obstacle::Untypable)?;

        let read_sources = meanings
            .iter()
            .flat_map(|meaning| meaning.traits.sources.iter().copied());
        let caveat = if scope.is_incomplete {
            Some(Caveat::IncompleteScope)
        } else if self.is_uncertain() {
            Some(Caveat::UncertainSide)
        } else if typed.lacks_independence {
            Some(Caveat::PartialIndependence)
        } else if let Some(doubt) = typed.doubt {
            Some(Caveat::Doubt(doubt))
        } else if meanings
            .iter()
            .any(|meaning| meaning.traits.has_unknown_state)
        {
            Some(Caveat::Doubt(Doubt::UnknownState))
        } else if is_in_limit && derivation.is_note() {
            Some(Caveat::Doubt(Doubt::Approximation))
        } else {
            let compares_dimensions = is_measured && measure == Measure::Quantities;
            let is_doubtful = |traits: &Traits| {
                traits.may_have_units || (traits.has_unknown_units && compares_dimensions)
            };
            meanings
                .iter()
                .any(|meaning| is_doubtful(&meaning.traits))
                .then_some(Caveat::MayHaveUnits)
        };
        let posed = Posed {
            claim: Claim {
                goal,
                sides: typed.sides,
                premises: typed.premises,
            },
            legend: typed.legend,
            written,
            sources: read_sources
                .chain(hypothesis.sources())
                .chain(typed.sources)
                .collect(),
            caveat,
            has_components: typed.has_components,
        };
        if is_in_limit {
            return self.in_limit(posed, scope, typed.trend);
        }
        self.reduced(posed, scope, typed.trend, typed.is_scalar)
    }
}

/// In a note, a unit on one side alone only says what the other side counts.
fn measure(sides: &[Expr; 2], scope: &Scope, is_note: bool) -> Measure {
    let chosen = scope.blankets.iter().find_map(|blanket| match blanket {
        Blanket::Units(measure) => Some(*measure),
        _ => None,
    });
    chosen.unwrap_or(if !is_note || sides.iter().all(units::has_unit) {
        Measure::Quantities
    } else {
        Measure::Labels
    })
}

/// The upper signs together, and the lower signs together.
fn each_with_each([left, right]: &[Vec<Expr>; 2]) -> Vec<[Expr; 2]> {
    let pairs = left
        .iter()
        .cycle()
        .zip(right.iter().cycle())
        .take(left.len().max(right.len()));
    pairs
        .map(|(left, right)| [left.clone(), right.clone()])
        .collect()
}

/// The `x` of a condition such as `x = 1 + 2i`.
fn complex_unknowns(condition: &Expr) -> Vec<Symbol> {
    let unknown = |equation: &Expr| match equation.args() {
        [unknown, value] if value.has(&Head::I) => unknown.as_symbol().cloned(),
        _ => None,
    };
    condition
        .find(|part| *part.head() == Head::Compare(Comparator::Equal))
        .iter()
        .filter_map(unknown)
        .collect()
}

/// One branch everywhere, the other everywhere, or at each point the one that is nearer to the value.
fn choices(value: &Expr, upper: &Expr, lower: &Expr) -> [Expr; 3] {
    let [to_upper, to_lower] = [upper, lower].map(|branch| (value - branch).then(Builtin::Abs));
    let nearer = vec![
        to_upper.compare(Comparator::LessOrEqual, &to_lower),
        upper.clone(),
        Expr::truth(),
        lower.clone(),
    ];
    [upper.clone(), lower.clone(), Expr::raw(Head::Cases, nearer)]
}
