//! Random stand-ins for what a claim leaves arbitrary: smooth functions, random variables and distributions.

use super::{Evaluated, Lowerer, Tensor};
use crate::core::{
    Builtin, Comparator, Domain, Expr, Head, IndexSet, Kind, NoValue, Origin, Purpose, Region,
    Symbol, Unsupported, Work, differentiate, fingerprint,
};

/// The outcomes of a group of random variables: enough that no identity of low moments holds by accident.
const OUTCOMES: i64 = 4;
/// The values of a variable of an unspecified distribution.
const STATES: i64 = 2;
const MOST_JOINT_VARIABLES: usize = 6;

/// The random variable that an argument of a probability is a value of. A twin is another value.
fn variable_of(argument: &Expr) -> Option<Expr> {
    let Head::Symbol(symbol) = argument.head() else {
        return None;
    };
    Some(match symbol.origin() {
        Origin::Twin(variable) => variable_of(&Expr::raw(
            Head::Symbol(variable.clone()),
            argument.args().to_vec(),
        ))?,
        _ => argument.clone(),
    })
}

pub(super) fn joint_variables(exprs: &[Expr]) -> Vec<Expr> {
    let is_joint = |part: &Expr| matches!(part.head(), Head::Probability(symbol, _) if *symbol.kind() == Kind::JointDistribution);
    let mut variables = IndexSet::default();
    for probability in exprs.iter().flat_map(|expr| expr.find(is_joint)) {
        variables.extend(probability.args().iter().filter_map(variable_of));
    }
    variables.into_iter().collect()
}

impl Lowerer<'_> {
    /// A smooth function that is neither monotonic, symmetric nor a polynomial, and takes both signs unless `is_positive`.
    fn model(&self, key: impl std::hash::Hash, arguments: &[Expr], is_positive: bool) -> Expr {
        let mut random = fastrand::Rng::with_seed(fingerprint(&(key, self.seed)) as u64);
        let mut draw = || Expr::ratio(random.i64(20..90) * if random.bool() { 1 } else { -1 }, 64);
        let mut line = || Expr::sum(arguments.iter().map(|argument| draw() * argument)) + draw();
        let (wave, growth) = (
            line().then(Builtin::Sin),
            (line() * Expr::ratio(1, 2)).exp(),
        );
        if is_positive {
            (wave + Expr::integer(2)) * growth
        } else {
            wave * Expr::integer(2) + growth * line() * Expr::ratio(1, 4)
        }
    }

    fn flat_arguments(&mut self, args: &[Expr]) -> Evaluated<Vec<Expr>> {
        let mut flat = Vec::new();
        for arg in args {
            match arg.head() {
                // In `p(x = 1)` the letter only names the variable.
                Head::Compare(Comparator::Equal)
                    if matches!(arg.args()[0].head(), Head::Symbol(_)) =>
                {
                    flat.extend(self.lower(&arg.args()[1])?.entries)
                }
                Head::Compare(_) | Head::And | Head::Or => {
                    flat.extend(self.flat_arguments(arg.args())?)
                }
                _ => flat.extend(self.lower(arg)?.entries),
            }
        }
        Ok(flat)
    }

    pub(super) fn function(
        &mut self,
        name: &Symbol,
        positions: &[u8],
        args: &[Expr],
    ) -> Evaluated<Tensor> {
        let arguments = self.flat_arguments(args)?;
        if !positions.is_empty() && arguments.len() != args.len() {
            return Err(NoValue::Unsupported(Unsupported::PrimeOnFunctionOfVector));
        }
        let parameters: Vec<Symbol> = (0..arguments.len())
            .map(|position| Symbol::auxiliary(Purpose::Parameter, position))
            .collect();
        let (symbols, values): (Vec<_>, Vec<_>) = (
            parameters.iter().map(Expr::symbol).collect(),
            parameters.iter().cloned().zip(arguments).collect(),
        );
        let is_positive = self.premises.domain != Domain::Any;
        self.budget
            .spend(100 * (1 + symbols.len() as i64), Work::FunctionModels)?;
        self.shaped(name, |place| {
            Expr::sum(
                place
                    .iter()
                    .zip([1, 1000])
                    .map(|(index, scale)| Expr::integer(index * scale)),
            )
        })?
        .try_map(|place| {
            let model = self.model((name, place), &symbols, is_positive);
            let derivative = positions.iter().try_fold(model, |model, position| {
                differentiate(&model, parameters.get(usize::from(*position))?)
            });
            derivative
                .map(|derivative| derivative.substitute(&values))
                .ok_or(NoValue::Exhausted(Work::Differentiation))
        })
    }

    pub(super) fn probability(
        &mut self,
        name: &Symbol,
        count: usize,
        args: &[Expr],
    ) -> Evaluated<Expr> {
        if *name.kind() != Kind::JointDistribution {
            let arguments = self.flat_arguments(args)?;
            return Ok(self.model(name, &arguments, true));
        }
        let mut states = Vec::new();
        for arg in args {
            let (Head::Symbol(own), Some(variable)) = (arg.head(), variable_of(arg)) else {
                return Err(NoValue::Unsupported(Unsupported::Event));
            };
            let state = self
                .outcomes
                .iter()
                .rfind(|(bound, _)| bound == own)
                .map_or(
                    i64::from(matches!(own.origin(), Origin::Twin(_))),
                    |(_, state)| *state,
                );
            states.push((
                self.joint
                    .iter()
                    .position(|known| *known == variable)
                    .unwrap_or(0),
                state,
            ));
        }
        if self.joint.len() > MOST_JOINT_VARIABLES {
            return Err(NoValue::Unsupported(Unsupported::LargeJointDistribution));
        }
        let cells = STATES.pow(self.joint.len() as u32);
        self.budget.spend(cells * 10, Work::DistributionModels)?;

        let mass = |fixed: &[(usize, i64)]| {
            let fits = |cell: &i64| {
                fixed
                    .iter()
                    .all(|(position, state)| cell / STATES.pow(*position as u32) % STATES == *state)
            };
            Expr::sum(
                (0..cells)
                    .filter(fits)
                    .map(|cell| Expr::symbol(&name.weight(cell))),
            )
        };
        Ok(mass(&states) / mass(&states[count..]))
    }

    /// Whether a sum or integral over all values of an unspecified function is modelled by a finite sum.
    pub(super) fn is_modelled_by_outcomes(&self, binder: &Expr, variable: &Symbol) -> bool {
        let is_arbitrary = |part: &Expr| {
            matches!(part.head(), Head::Probability(..) | Head::Apply(..))
                && part.depends_on(variable)
        };
        let is_everywhere = matches!(
            binder.head(),
            Head::Over(_, Region::Space | Region::Support)
        ) || binder
            .args()
            .last()
            .is_some_and(|end| end.infinite_sign().is_some());
        self.premises.processes_exist && is_everywhere && binder.args()[0].any(is_arbitrary)
    }

    fn at_outcome(
        &mut self,
        names: &[Symbol],
        outcome: i64,
        task: impl FnOnce(&mut Self) -> Evaluated<Tensor>,
    ) -> Evaluated<Tensor> {
        self.outcomes
            .extend(names.iter().map(|name| (name.clone(), outcome)));
        let result = task(self);
        self.outcomes.truncate(self.outcomes.len() - names.len());
        result
    }

    pub(super) fn over_outcomes(&mut self, variable: &Symbol, body: &Expr) -> Evaluated<Tensor> {
        if body.any(|part| *part.head() == Head::Derivative && part.args()[1].depends_on(variable))
        {
            return Err(NoValue::Unsupported(Unsupported::IntegralOfArbitrary));
        }
        let at = |state: i64| {
            self.under(variable, None, |lowerer| {
                lowerer.at_outcome(std::slice::from_ref(variable), state, |lowerer| {
                    lowerer.lower(body)
                })
            })
        };
        Tensor::zip(
            &(0..STATES).map(at).collect::<Evaluated<Vec<_>>>()?,
            Expr::sum,
        )
    }

    /// A weighted mean over the outcomes of each independent group that occurs.
    pub(super) fn expectation(&mut self, body: &Expr) -> Evaluated<Tensor> {
        let occurring = self
            .premises
            .random_groups
            .iter()
            .filter(|group| group.iter().any(|name| body.depends_on(name)));
        self.mean_over(&occurring.collect::<Vec<_>>(), body)
    }

    fn mean_over(&mut self, groups: &[&Vec<Symbol>], body: &Expr) -> Evaluated<Tensor> {
        let Some((group, others)) = groups.split_first() else {
            return self.lower(body);
        };
        let weights: Vec<Expr> = (1..=OUTCOMES)
            .map(|outcome| Expr::symbol(&group[0].weight(outcome)))
            .collect();
        let values = (1..=OUTCOMES).map(|outcome| {
            self.at_outcome(group, outcome, |lowerer| lowerer.mean_over(others, body))
        });
        let total = Expr::sum(weights.iter().cloned());
        Tensor::zip(&values.collect::<Evaluated<Vec<_>>>()?, |values| {
            Expr::sum(
                values
                    .iter()
                    .zip(&weights)
                    .map(|(value, weight)| weight * value),
            ) / &total
        })
    }
}
