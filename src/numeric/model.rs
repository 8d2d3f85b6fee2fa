//! Random stand-ins for what a claim leaves arbitrary: smooth functions, random variables and distributions.

use super::{Evaluated, Fault, Lowerer, Tensor};
use crate::core::{Builtin, Expr, Fingerprinter, Head, Name, Region, differentiate};
use crate::elaborate::Domain;
use crate::notation::Relation;

/// The outcomes of a group of random variables: enough that no identity of low moments holds by accident.
const OUTCOMES: i64 = 4;
/// The values of a variable of an unspecified distribution.
const STATES: i64 = 2;
const MOST_JOINT_VARIABLES: usize = 6;

/// A positive number that is drawn like any variable.
fn weight(label: &str) -> Expr {
    Expr::symbol(&Name::new(&format!("#weight{label}")))
}

/// `c'` is another value of `c`.
fn variable_of(argument: &Expr) -> Option<Name> {
    let Head::Symbol(name) = argument.head() else {
        return None;
    };
    let indices: String = argument.args().iter().map(Expr::latex).collect();
    Some(Name::new(&(name.text().replace('\'', "") + &indices)))
}

pub(super) fn joint_variables(exprs: &[Expr]) -> Vec<Name> {
    let probabilities = exprs
        .iter()
        .flat_map(|expr| expr.find(|part| matches!(part.head(), Head::Probability(..))));
    let mut variables: Vec<Name> = probabilities
        .flat_map(|probability| {
            probability
                .args()
                .iter()
                .filter_map(variable_of)
                .collect::<Vec<_>>()
        })
        .collect();
    variables.sort_by(|a, b| a.text().cmp(b.text()));
    variables.dedup();
    variables
}

impl Lowerer<'_> {
    /// A smooth function that is neither monotonic, symmetric nor a polynomial, and takes both signs unless `is_positive`.
    fn model(&self, key: impl std::hash::Hash, arguments: &[Expr], is_positive: bool) -> Expr {
        let mut random = fastrand::Rng::with_seed(Fingerprinter::of(&(key, self.seed)) as u64);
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
                Head::Compare(Relation::Equal)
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
        name: &Name,
        positions: &[u8],
        args: &[Expr],
    ) -> Evaluated<Tensor> {
        let arguments = self.flat_arguments(args)?;
        if !positions.is_empty() && arguments.len() != args.len() {
            return Err(Fault::Unsupported(
                "a prime on a function of a vector is not understood",
            ));
        }
        let parameters: Vec<Name> = (0..arguments.len())
            .map(|position| Name::new(&format!("#argument{position}")))
            .collect();
        let (symbols, values): (Vec<_>, Vec<_>) = (
            parameters.iter().map(Expr::symbol).collect(),
            parameters.iter().cloned().zip(arguments).collect(),
        );
        let is_positive = self.setting.domain != Domain::Any;
        self.budget.spend(
            100 * (1 + symbols.len() as i64),
            "modelling arbitrary functions",
        )?;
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
                .ok_or(Fault::Exhausted("differentiation"))
        })
    }

    pub(super) fn probability(
        &mut self,
        name: &Name,
        count: usize,
        args: &[Expr],
    ) -> Evaluated<Expr> {
        if !self.setting.is_joint {
            // The order of the variables on either side of the bar means nothing.
            let label = |arg: &Expr| {
                variable_of(
                    arg.args()
                        .first()
                        .filter(|_| matches!(arg.head(), Head::Compare(_)))
                        .unwrap_or(arg),
                )
                .map(|name| name.letter().to_ascii_lowercase())
            };
            let mut sorted: Vec<_> = args
                .iter()
                .enumerate()
                .map(|(position, arg)| {
                    (
                        (
                            position >= count,
                            label(arg),
                            matches!(arg.head(), Head::Compare(relation) if relation.is_inequality()),
                        ),
                        arg.clone(),
                    )
                })
                .collect();
            sorted.sort_by_key(|(key, _)| *key);
            let (key, sorted): (Vec<_>, Vec<_>) = sorted.into_iter().unzip();
            let arguments = self.flat_arguments(&sorted)?;
            return Ok(self.model((name, key), &arguments, true));
        }
        let mut states = Vec::new();
        for arg in args {
            let (Head::Symbol(own), Some(variable)) = (arg.head(), variable_of(arg)) else {
                return Err(Fault::Unsupported(
                    "a probability of an event is not modelled",
                ));
            };
            let state = self
                .outcomes
                .iter()
                .rfind(|(bound, _)| bound == own)
                .map_or(i64::from(own.text().contains('\'')), |(_, state)| *state);
            states.push((
                self.joint
                    .iter()
                    .position(|known| *known == variable)
                    .unwrap_or(0),
                state,
            ));
        }
        if self.joint.len() > MOST_JOINT_VARIABLES {
            return Err(Fault::Unsupported(
                "a joint distribution has too many variables to model",
            ));
        }
        let cells = STATES.pow(self.joint.len() as u32);
        self.budget.spend(cells * 10, "modelling a distribution")?;
        let family = if name.letter() == 'q' {
            name.text()
        } else {
            "p"
        };
        let mass = |fixed: &[(usize, i64)]| {
            let fits = |cell: &i64| {
                fixed
                    .iter()
                    .all(|(position, state)| cell / STATES.pow(*position as u32) % STATES == *state)
            };
            Expr::sum(
                (0..cells)
                    .filter(fits)
                    .map(|cell| weight(&format!("{family}{cell}"))),
            )
        };
        Ok(mass(&states) / mass(&states[count..]))
    }

    /// Whether a sum or integral over all values of an unspecified function is modelled by a finite sum.
    pub(super) fn is_modelled_by_outcomes(&self, binder: &Expr, variable: &Name) -> bool {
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
        self.setting.is_note && is_everywhere && binder.args()[0].any(is_arbitrary)
    }

    fn at_outcome(
        &mut self,
        names: &[Name],
        outcome: i64,
        task: impl FnOnce(&mut Self) -> Evaluated<Tensor>,
    ) -> Evaluated<Tensor> {
        self.outcomes
            .extend(names.iter().map(|name| (name.clone(), outcome)));
        let result = task(self);
        self.outcomes.truncate(self.outcomes.len() - names.len());
        result
    }

    pub(super) fn over_outcomes(&mut self, variable: &Name, body: &Expr) -> Evaluated<Tensor> {
        if body.any(|part| *part.head() == Head::Derivative && part.args()[1].depends_on(variable))
        {
            return Err(Fault::Unsupported(
                "an integral of an unspecified function cannot be evaluated",
            ));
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
            .setting
            .random_groups
            .iter()
            .filter(|group| group.iter().any(|name| body.depends_on(name)));
        self.mean_over(&occurring.collect::<Vec<_>>(), body)
    }

    fn mean_over(&mut self, groups: &[&Vec<Name>], body: &Expr) -> Evaluated<Tensor> {
        let Some((group, others)) = groups.split_first() else {
            return self.lower(body);
        };
        let weights: Vec<Expr> = (1..=OUTCOMES)
            .map(|outcome| weight(&format!("({}@ω{outcome})", group[0].text())))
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
