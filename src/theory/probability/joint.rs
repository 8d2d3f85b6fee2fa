//! A finite stand-in for an unspecified joint distribution: a table with a weight in each cell.
//!
//! Each variable has a few *states*. It is in state 0 unless a sum moves it, and a twin is in the next state.

use itertools::Itertools;

use crate::core::{
    Claim, Expr, Goal, Head, IndexMap, IndexSet, Kind, NoValue, Origin, Symbol, Unsupported, Work,
};
use crate::numeric::{Evaluated, Lowerer};

/// The states of a variable about which only probabilities are asked.
pub(super) const FEWEST_STATES: i64 = 2;
/// The states of a variable whose values occur. Every function of two values is linear.
const VALUED_STATES: i64 = 3;
/// A bound such as `H(X) ≤ 1` holds in a small table by accident, so an inequality gets a table of this size.
const CELLS_FOR_BOUNDS: i64 = 9;
const MOST_CELLS: i64 = 108;
/// The work of reading one cell.
const CELL_WORK: i64 = 10;

#[derive(Default)]
pub(super) struct Joint {
    /// Each variable, with its number of states.
    states: IndexMap<Expr, i64>,
    /// What is given and differentiated by. It has no states: the weights are smooth functions of it.
    parameters: IndexSet<Expr>,
}

impl Joint {
    pub fn of(claim: &Claim) -> Joint {
        let mut joint = Joint::default();
        if !claim.premises.symbols.iter().any(is_joint) {
            return joint;
        }
        let universal = claim.premises.universal.iter().map(|own| &own.condition);
        let exprs = claim.sides.iter().chain(&claim.premises.conditions);
        let whole = Expr::raw(Head::And, exprs.chain(universal).cloned().collect());
        let derivatives = whole.find(|part| *part.head() == Head::Derivative);
        joint.parameters = derivatives
            .iter()
            .map(|own| own.args()[1].clone())
            .collect();
        let values = whole.rewrite(&mut |part| is_from_joint(part).then(Expr::truth));
        let valued = values.find(|part| matches!(part.head(), Head::Symbol(_)));
        let valued = valued.iter().filter_map(variable_of).collect_vec();
        for argument in whole.find(is_from_joint).iter().flat_map(Expr::args) {
            let Some(variable) =
                variable_of(argument).filter(|_| !joint.parameters.contains(argument))
            else {
                continue;
            };
            let least = if valued.contains(&variable) {
                VALUED_STATES
            } else {
                FEWEST_STATES
            };
            let states = joint.states.entry(variable).or_insert(least);
            *states = (*states).max(argument.head().symbol().map_or(0, twin_depth) + 1);
        }
        if matches!(claim.goal, Goal::Ordered(_)) {
            joint.widen();
        }
        joint
    }

    fn widen(&mut self) {
        for position in (0..self.states.len()).cycle() {
            if self.cells() >= CELLS_FOR_BOUNDS {
                return;
            }
            self.states[position] += 1;
        }
    }

    pub fn is_empty(&self) -> bool {
        self.states.is_empty()
    }

    fn cells(&self) -> i64 {
        self.states
            .values()
            .fold(1, |cells, states| cells.saturating_mul(*states))
    }

    /// `None` if the symbol is no value of one of the variables.
    pub fn states_of(&self, value: &Symbol) -> Option<i64> {
        self.states
            .get(&variable_of(&Expr::symbol(value))?)
            .copied()
    }

    /// The probability of the first so many arguments, given the others.
    pub fn probability(
        &self,
        lowerer: &mut Lowerer,
        distribution: &Symbol,
        args: &[Expr],
        events: usize,
    ) -> Evaluated<Expr> {
        let (parameters, given): (Vec<Expr>, Vec<Expr>) = args[events..]
            .iter()
            .cloned()
            .partition(|own| self.parameters.contains(own));
        let states = args[..events]
            .iter()
            .chain(&given)
            .map(|arg| self.state(lowerer, arg));
        let states = states.collect::<Option<Vec<_>>>();
        let states = states.ok_or(NoValue::Unsupported(Unsupported::Event))?;
        if self.cells() > MOST_CELLS {
            return Err(NoValue::Unsupported(Unsupported::LargeJointDistribution));
        }
        lowerer
            .budget
            .spend(self.cells() * CELL_WORK, Work::DistributionModels)?;
        let parameters = lowerer.scalar_arguments(&parameters)?;
        let weight = |cell: i64| match parameters.as_slice() {
            [] => Expr::symbol(&distribution.weight(cell)),
            parameters => lowerer.positive_model((distribution, cell), parameters),
        };
        let mass = |fixed: &[(usize, i64)]| {
            let fits = |cell: &i64| {
                fixed
                    .iter()
                    .all(|(position, state)| self.digit(*cell, *position) == *state)
            };
            Expr::sum((0..self.cells()).filter(fits).map(weight))
        };
        Ok(mass(&states) / mass(&states[events..]))
    }

    /// The state that a variable has in a cell.
    fn digit(&self, cell: i64, position: usize) -> i64 {
        let stride: i64 = self.states.values().take(position).product();
        cell / stride % self.states[position]
    }

    /// The position of an argument's variable in the table, and the state that it is in.
    fn state(&self, lowerer: &Lowerer, argument: &Expr) -> Option<(usize, i64)> {
        let position = self.states.get_index_of(&variable_of(argument)?)?;
        Some((position, state_of(lowerer, argument.head().symbol()?)))
    }

    /// A condition on the variables holds in each of their states, unless it compares two values of one.
    pub fn instances(&self, lowerer: &mut Lowerer, condition: &Expr) -> Evaluated<Vec<Expr>> {
        let mut values = condition.free_symbols();
        values.retain(|value| self.states_of(value).is_some());
        if values.is_empty() || !values.iter().map(original).all_unique() {
            return Ok(Vec::new());
        }
        let mut instances = Vec::new();
        self.gather_instances(lowerer, &values, condition, &mut instances)?;
        Ok(instances)
    }

    fn gather_instances(
        &self,
        lowerer: &mut Lowerer,
        values: &[Symbol],
        condition: &Expr,
        instances: &mut Vec<Expr>,
    ) -> Evaluated<()> {
        let Some((value, others)) = values.split_first() else {
            instances.push(lowerer.scalar(condition)?);
            return Ok(());
        };
        for state in 0..self.states_of(value).unwrap_or(FEWEST_STATES) {
            lowerer.at_outcome(std::slice::from_ref(value), state, |lowerer| {
                self.gather_instances(lowerer, others, condition, instances)
            })?;
        }
        Ok(())
    }
}

pub(super) fn state_of(lowerer: &Lowerer, value: &Symbol) -> i64 {
    lowerer
        .outcome_of(value)
        .unwrap_or_else(|| twin_depth(value))
}

pub(super) fn is_joint(symbol: &Symbol) -> bool {
    *symbol.kind() == Kind::JointDistribution
}

pub(super) fn is_from_joint(expr: &Expr) -> bool {
    matches!(expr.head(), Head::Probability(distribution, _) if is_joint(distribution))
}

fn twin_depth(value: &Symbol) -> i64 {
    match value.origin() {
        Origin::Twin(variable) => 1 + twin_depth(variable),
        _ => 0,
    }
}

/// The variable of which a twin or a copy is another value.
pub(super) fn original(value: &Symbol) -> &Symbol {
    match value.origin() {
        Origin::Twin(variable) | Origin::Copy(variable, _) => original(variable),
        _ => value,
    }
}

/// The random variable that an argument of a probability is a value of.
fn variable_of(argument: &Expr) -> Option<Expr> {
    let (Head::Symbol(symbol), indices) = argument.parts() else {
        return None;
    };
    Some(Expr::raw(
        Head::Symbol(original(symbol).clone()),
        indices.to_vec(),
    ))
}
