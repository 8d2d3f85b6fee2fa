//! The claims that a step makes under a hypothesis.

use std::borrow::Cow;

use super::{Hypothesis, Meaning, Method, Step, Tie};
use crate::core::{Builtin, Claim, Comparator, Expr, Head, IndexSet, Legend, Purpose, Symbol};
use crate::decide::{Decider, Decision, Effort, Failure};
use crate::elaborate::{Blanket, Reader, Scope, Source, Typing, Unread, Untypable};
use crate::flint::Ball;
use crate::notation::Operator;
use crate::numeric::{Budget, Evaluated};

/// A claim, with all that ties it to the page.
#[derive(Clone)]
pub struct Posed {
    pub claim: Claim,
    pub legend: Legend,
    /// The sides in written symbols, with the facts put in.
    pub written: [Expr; 2],
    /// Of every assumption that went into it.
    pub sources: IndexSet<Source>,
    pub caveat: Option<Caveat>,
}

/// Why a failure of the claim would not show that the step is false.
#[derive(Clone, Debug)]
pub enum Caveat {
    /// A statement in force could not be read.
    IncompleteScope,
    /// The model cannot hold all the independence that is assumed.
    PartialIndependence,
    MayHaveUnits,
    /// The layout leaves open what belongs to a side, or a remark may restrict it.
    UncertainSide,
    /// Nothing names the variables of interest. This one is a candidate.
    NoVariablesOfInterest(Option<Symbol>),
}

/// A failure, with the claim and the hypothesis that gave it.
#[derive(Clone)]
pub struct FailedClaim {
    pub hypothesis: Hypothesis,
    pub posed: Posed,
    pub failure: Failure,
}

impl FailedClaim {
    pub fn new(hypothesis: Hypothesis, posed: &Posed, failure: Failure) -> FailedClaim {
        FailedClaim {
            hypothesis,
            posed: posed.clone(),
            failure,
        }
    }

    pub fn sides(&self) -> &[Expr; 2] {
        &self.posed.claim.sides
    }

    /// Whether a part of either side passes the test.
    pub fn has(&self, test: impl Fn(&Expr) -> bool) -> bool {
        self.sides().iter().any(|side| side.any(&test))
    }

    /// The nodes of the smaller side.
    pub fn smaller_size(&self) -> u32 {
        self.sides()[0].size().min(self.sides()[1].size())
    }

    pub fn is_arithmetic(&self) -> bool {
        self.sides().iter().all(Expr::is_constant)
    }

    pub fn has_matrices(&self) -> bool {
        self.posed.claim.premises.has_matrices()
    }

    /// The entries of an expression of the claim's symbols, where the claim fails.
    pub fn value(&self, expr: &Expr, budget: &Budget) -> Evaluated<Vec<Ball>> {
        self.failure
            .witness
            .evaluate(&self.posed.claim, expr, None, budget)
    }
}

impl Posed {
    /// Whether the page has a name for this symbol of the claim.
    pub fn is_named(&self, symbol: &Symbol) -> bool {
        self.legend.written(symbol).spelling().is_some()
    }
}

/// Why a step makes no claim that can be decided.
#[derive(Clone, Debug)]
pub enum Obstacle {
    Unread(Unread),
    Untypable(Untypable),
    TooLarge {
        limit: u32,
    },
    ArrowWithoutConditions,
    DifferentRanges,
    DifferentDistributions,
    NoClaim,
    ApproximationWithoutDecimal,
    DifferentVariables([Symbol; 2]),
    ProportionalAntiderivatives,
    ProportionalToZero,
    RemainderWithConstant,
    NoTrend,
    /// An assumed equation ties this variable of interest to several other symbols.
    TiedVariable(Symbol),
}

/// The claims of a step. There are several where it has `±`.
pub struct Claims {
    pub each: Vec<Posed>,
    needs_all: bool,
}

impl Claims {
    /// The decision, with the claim that settled it.
    pub fn decide(&self, decider: &Decider, effort: Effort, budget: &Budget) -> (Decision, &Posed) {
        let mut settled = (
            decider.decide(&self.each[0].claim, effort, budget),
            &self.each[0],
        );
        for posed in &self.each[1..] {
            if settled.0.holds() != self.needs_all {
                break;
            }
            let decision = decider.decide(&posed.claim, effort, budget);
            // Where all must hold, the weakest evidence speaks for them.
            if !(self.needs_all && matches!(decision, Decision::Proved)) {
                settled = (decision, posed);
            }
        }
        settled
    }
}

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
        let scope = self.scope_under(hypothesis);
        let with_facts = |branch: &Expr| {
            hypothesis
                .facts
                .iter()
                .fold(branch.clone(), |expr, fact| fact.definition.apply(&expr))
        };
        let branches = meanings
            .each_ref()
            .map(|meaning| meaning.branches.iter().map(with_facts).collect());
        let (pairs, needs_all) =
            self.pairs(branches, scope.blankets.contains(&Blanket::CrossedSigns));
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
            _ => {
                let pairs = left
                    .iter()
                    .cycle()
                    .zip(right.iter().cycle())
                    .take(left.len().max(right.len()));
                (
                    pairs
                        .map(|(left, right)| [left.clone(), right.clone()])
                        .collect(),
                    true,
                )
            }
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
            .any(|side| is_condition(side) != matches!(self.tie, Tie::Arrow(_)))
        {
            return Err(if self.is_arrow() {
                Obstacle::ArrowWithoutConditions
            } else {
                Obstacle::NoClaim
            });
        }
        let mut sides = match hypothesis.method {
            Method::Whole => written.clone(),
            Method::Integrands => integrands(&written).ok_or(Obstacle::DifferentRanges)?,
        };
        let goal = self.goal(&mut sides, meanings)?;
        let derivation = self.context.derivation;
        let typing = Typing {
            scope,
            usage: &derivation.usage,
            matrices: &derivation.matrices,
            world: derivation.world,
        };
        let typed = typing.typed(sides, legend).map_err(Obstacle::Untypable)?;

        let read_sources = meanings
            .iter()
            .flat_map(|meaning| meaning.traits.sources.iter().copied());
        let caveat = if scope.is_incomplete {
            Some(Caveat::IncompleteScope)
        } else if self.is_uncertain() {
            Some(Caveat::UncertainSide)
        } else if typed.lacks_independence {
            Some(Caveat::PartialIndependence)
        } else {
            meanings
                .iter()
                .any(|meaning| meaning.traits.may_have_units)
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
        };
        self.reduced(posed, scope, typed.trend, typed.is_scalar)
    }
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

/// Whether each side is a product with one integral, over the same range.
pub fn has_comparable_integrands(sides: &[Expr; 2]) -> bool {
    integrands(sides).is_some()
}

/// The sides with their integral signs struck out.
fn integrands(sides: &[Expr; 2]) -> Option<[Expr; 2]> {
    let only_integral = |side: &Expr| {
        let integrals = side
            .factors()
            .iter()
            .filter(|factor| matches!(factor.head(), Head::Integral(_)));
        itertools::Itertools::exactly_one(integrals).ok().cloned()
    };
    let (left, right) = (only_integral(&sides[0])?, only_integral(&sides[1])?);
    if left.head() != right.head() || left.args()[1..] != right.args()[1..] {
        return None;
    }
    let (variable, place) = (
        left.head().bound_variable()?,
        place_between(&left.args()[1], &left.args()[2])?,
    );
    let struck = |side: &Expr, integral: &Expr| {
        side.replace(integral, &integral.args()[0].with(variable, &place))
    };
    Some([struck(&sides[0], &left), struck(&sides[1], &right)])
}

/// Whatever values its new symbols take, the place stays within the range, and it reaches all of it.
fn place_between(lower: &Expr, upper: &Expr) -> Option<Expr> {
    let [u, v] = [0, 1].map(|number| Expr::symbol(&Symbol::auxiliary(Purpose::Place, number)));
    Some(match (lower.infinite_sign(), upper.infinite_sign()) {
        (Some(_), Some(_)) => u - v,
        (None, Some(1)) => lower + u.powi(2),
        (Some(-1), None) => upper - u.powi(2),
        (None, None) => lower + (upper - lower) / (Expr::integer(1) + u.powi(2)),
        _ => return None,
    })
}
