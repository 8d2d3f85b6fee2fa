//! Finite stand-ins for random variables and for unspecified distributions.
//!
//! Their outcomes and weights are symbols, so that each point chooses another distribution.

use std::ops::RangeInclusive;

use crate::core::{
    Claim, Expr, Head, IndexSet, Kind, NoValue, Origin, Region, Symbol, Unsupported, Work,
};
use crate::numeric::{Evaluated, Lowerer, Tensor};

/// The outcomes of a group of random variables: enough that no identity of low moments holds by accident.
const OUTCOMES: RangeInclusive<i64> = 1..=4;
/// The number of values of a variable of an unspecified distribution.
const STATES: i64 = 2;
/// The table of a joint distribution doubles with each variable.
const MOST_JOINT_VARIABLES: usize = 6;
/// The work of reading one cell of that table.
const CELL_WORK: i64 = 10;

pub(in crate::theory) struct Model {
    /// The variables of the joint distribution.
    joint: IndexSet<Expr>,
    /// Whether something unspecified is integrated over part of its range, which no finite sum can be compared with.
    has_partial_integral: bool,
}

impl Model {
    pub(in crate::theory) fn of(claim: &Claim) -> Model {
        let mut joint = IndexSet::default();
        if claim.premises.symbols.iter().any(is_joint) {
            let universal = claim.premises.universal.iter().map(|own| &own.condition);
            let exprs = claim.sides.iter().chain(&claim.premises.conditions);
            let is_from_joint = |part: &Expr| part.head().symbol().is_some_and(is_joint);
            for probability in exprs
                .chain(universal)
                .flat_map(|own| own.find(is_from_joint))
            {
                joint.extend(probability.args().iter().filter_map(variable_of));
            }
        }
        let is_partial = |part: &Expr| matches!(part.head(), Head::Integral(variable) if is_of_arbitrary(part, variable) && !is_marginal(part, variable));
        Model {
            has_partial_integral: joint.is_empty()
                && claim.sides.iter().any(|side| side.any(is_partial)),
            joint,
        }
    }

    pub(in crate::theory) fn lower(
        &self,
        lowerer: &mut Lowerer,
        expr: &Expr,
    ) -> Option<Evaluated<Tensor>> {
        Some(match expr.parts() {
            (Head::Expectation, [body]) => mean(lowerer, &groups_in(lowerer, body), body),
            (Head::Probability(distribution, events), args) if is_joint(distribution) => self
                .conditional(lowerer, distribution, args, *events)
                .map(Tensor::scalar),
            (Head::Probability(density, _), args) => lowerer
                .scalar_arguments(args)
                .map(|arguments| Tensor::scalar(lowerer.positive_model(density, &arguments))),
            (Head::Over(variable, _) | Head::Integral(variable), [body, ..])
                if lowerer.premises.processes_exist
                    && !self.has_partial_integral
                    && is_marginal(expr, variable) =>
            {
                sum_over_states(lowerer, variable, body)
            }
            _ => return None,
        })
    }

    /// The probability of the first so many arguments, given the others.
    fn conditional(
        &self,
        lowerer: &Lowerer,
        distribution: &Symbol,
        args: &[Expr],
        events: usize,
    ) -> Evaluated<Expr> {
        let states = args.iter().map(|arg| self.state(lowerer, arg));
        let states = states.collect::<Option<Vec<_>>>();
        let states = states.ok_or(NoValue::Unsupported(Unsupported::Event))?;
        if self.joint.len() > MOST_JOINT_VARIABLES {
            return Err(NoValue::Unsupported(Unsupported::LargeJointDistribution));
        }
        let cells = STATES.pow(self.joint.len() as u32);
        let budget = lowerer.budget;
        budget.spend(cells * CELL_WORK, Work::DistributionModels)?;
        let mass = |fixed: &[(u32, i64)]| {
            let fits = |cell: &i64| {
                let digit = |position: u32| cell / STATES.pow(position) % STATES;
                fixed
                    .iter()
                    .all(|(position, state)| digit(*position) == *state)
            };
            let weight = |cell: i64| Expr::symbol(&distribution.weight(cell));
            Expr::sum((0..cells).filter(fits).map(weight))
        };
        Ok(mass(&states) / mass(&states[events..]))
    }

    /// The position of an argument's variable in the joint distribution, and the state that it is in.
    fn state(&self, lowerer: &Lowerer, argument: &Expr) -> Option<(u32, i64)> {
        let position = self.joint.get_index_of(&variable_of(argument)?)?;
        let symbol = argument.head().symbol()?;
        let is_twin = matches!(symbol.origin(), Origin::Twin(_));
        let state = lowerer.outcome_of(symbol).unwrap_or(is_twin.into());
        Some((position as u32, state))
    }
}

/// A condition on random variables binds every outcome that they can have together.
pub(in crate::theory) fn at_each_outcome(
    lowerer: &mut Lowerer,
    condition: &Expr,
) -> Evaluated<Vec<Expr>> {
    if lowerer.premises.random_groups.is_empty() {
        return Ok(Vec::new());
    }
    let outside_means = condition
        .rewrite(&mut |part| (*part.head() == Head::Expectation).then(|| Expr::integer(1)));
    let groups = groups_in(lowerer, &outside_means);
    let mut instances = Vec::new();
    if !groups.is_empty() {
        gather_instances(lowerer, &groups, condition, &mut instances)?;
    }
    Ok(instances)
}

fn gather_instances(
    lowerer: &mut Lowerer,
    groups: &[&[Symbol]],
    condition: &Expr,
    instances: &mut Vec<Expr>,
) -> Evaluated<()> {
    let Some((group, others)) = groups.split_first() else {
        instances.push(lowerer.scalar(condition)?);
        return Ok(());
    };
    for outcome in OUTCOMES {
        lowerer.at_outcome(group, outcome, |lowerer| {
            gather_instances(lowerer, others, condition, instances)
        })?;
    }
    Ok(())
}

/// The independent groups of random variables that occur.
fn groups_in<'a>(lowerer: &Lowerer<'a>, expr: &Expr) -> Vec<&'a [Symbol]> {
    let groups = lowerer.premises.random_groups.iter().map(Vec::as_slice);
    groups
        .filter(|group| group.iter().any(|variable| expr.depends_on(variable)))
        .collect()
}

/// The weighted mean over the outcomes of each group.
fn mean(lowerer: &mut Lowerer, groups: &[&[Symbol]], body: &Expr) -> Evaluated<Tensor> {
    let Some((group, others)) = groups.split_first() else {
        return lowerer.lower(body);
    };
    let mut weights = Vec::new();
    let mut terms = Vec::new();
    for outcome in OUTCOMES {
        let weight = Expr::symbol(&group[0].weight(outcome));
        let value = lowerer.at_outcome(group, outcome, |lowerer| mean(lowerer, others, body))?;
        terms.push(value.scaled(&weight));
        weights.push(weight);
    }
    Ok(Tensor::zip(&terms, Expr::sum)?.scaled(&Expr::sum(weights).powi(-1)))
}

fn is_joint(symbol: &Symbol) -> bool {
    *symbol.kind() == Kind::JointDistribution
}

/// The random variable that an argument of a probability is a value of. A twin is another value.
fn variable_of(argument: &Expr) -> Option<Expr> {
    let (Head::Symbol(symbol), indices) = argument.parts() else {
        return None;
    };
    match symbol.origin() {
        Origin::Twin(variable) => {
            variable_of(&Expr::raw(Head::Symbol(variable.clone()), indices.to_vec()))
        }
        _ => Some(argument.clone()),
    }
}

/// Whether an integral runs over every value of an argument of something unspecified.
fn is_marginal(integral: &Expr, variable: &Symbol) -> bool {
    let is_everywhere = match integral.parts() {
        (Head::Over(_, region), _) => matches!(region, Region::Space | Region::Support),
        (_, [_, lower, upper]) => {
            upper.infinite_sign().is_some() && (lower.is_zero() || lower.infinite_sign().is_some())
        }
        _ => false,
    };
    is_everywhere && is_of_arbitrary(integral, variable)
}

fn is_of_arbitrary(integral: &Expr, variable: &Symbol) -> bool {
    integral.args()[0].any(|part| part.is_arbitrary() && part.depends_on(variable))
}

/// A finite sum obeys every law of a marginal but integration by parts.
fn sum_over_states(lowerer: &mut Lowerer, variable: &Symbol, body: &Expr) -> Evaluated<Tensor> {
    let is_slope =
        |part: &Expr| *part.head() == Head::Derivative && part.args()[1].depends_on(variable);
    if body.any(is_slope) {
        return Err(NoValue::Unsupported(Unsupported::IntegralOfArbitrary));
    }
    let variables = std::slice::from_ref(variable);
    let terms = (0..STATES).map(|state| {
        lowerer.with_bound(variable, |lowerer| {
            lowerer.at_outcome(variables, state, |lowerer| lowerer.lower(body))
        })
    });
    Tensor::zip(&terms.collect::<Evaluated<Vec<_>>>()?, Expr::sum)
}
