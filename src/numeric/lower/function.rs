//! Random smooth stand-ins for arbitrary functions.

use std::hash::Hash;
use std::ops::Range;

use fastrand::Rng;

use super::Lowerer;
use crate::core::{
    Builtin, Comparator, Domain, Expr, Head, NoValue, Purpose, Sort, Symbol, Unsupported, Work,
    differentiate, fingerprint,
};
use crate::numeric::{Evaluated, Tensor};

/// Coefficients are binary fractions of about 1, so that they are exact and no argument is drowned.
const NUMERATORS: Range<i64> = 20..90;
const DENOMINATOR: i64 = 64;
/// The work of building a model, for each argument.
const MODEL_WORK: i64 = 100;

impl Lowerer<'_> {
    pub(super) fn function(
        &mut self,
        function: &Symbol,
        positions: &[u8],
        args: &[Expr],
    ) -> Evaluated<Tensor> {
        let arguments = self.scalar_arguments(args)?;
        if !positions.is_empty() && arguments.len() != args.len() {
            return Err(NoValue::Unsupported(Unsupported::PrimeOnFunctionOfVector));
        }
        let work = MODEL_WORK * (1 + arguments.len() as i64);
        self.budget.spend(work, Work::FunctionModels)?;
        let parameters: Vec<Symbol> = (0..arguments.len())
            .map(|position| Symbol::auxiliary(Purpose::Parameter, position))
            .collect();
        let variables: Vec<Expr> = parameters.iter().map(Expr::symbol).collect();
        let values: Vec<_> = parameters.iter().cloned().zip(arguments).collect();

        let (rows, columns) = self.sizes_of(function)?;
        let models = Tensor::from_fn(rows, columns, |row, column| {
            let key = (function, row, column);
            match self.premises.domain {
                _ if function.sort() == Sort::Complex => {
                    let [real, imaginary] =
                        [false, true].map(|part| self.signed_model((key, part), &variables));
                    real + Expr::leaf(Head::I) * imaginary
                }
                Domain::Any => self.signed_model(key, &variables),
                _ => self.positive_model(key, &variables),
            }
        });
        models.try_map(|model| {
            let derivative = positions.iter().try_fold(model.clone(), |model, position| {
                differentiate(&model, parameters.get(usize::from(*position))?)
            });
            let derivative = derivative.ok_or(NoValue::Exhausted(Work::Differentiation))?;
            Ok(derivative.substitute(&values))
        })
    }

    /// Every scalar that the arguments of a function or a density hold.
    pub fn scalar_arguments(&mut self, args: &[Expr]) -> Evaluated<Vec<Expr>> {
        let mut scalars = Vec::new();
        for arg in args {
            scalars.extend(match arg.parts() {
                // In `p(x = 1)` the symbol only says which variable is meant.
                (Head::Compare(Comparator::Equal), [variable, value])
                    if matches!(variable.head(), Head::Symbol(_)) =>
                {
                    self.lower(value)?.entries
                }
                (Head::Compare(_) | Head::And | Head::Or, parts) => self.scalar_arguments(parts)?,
                _ => self.lower(arg)?.entries,
            });
        }
        Ok(scalars)
    }

    /// A positive smooth function that is neither monotonic, symmetric nor a polynomial.
    /// Equal keys give the same one.
    pub fn positive_model(&self, key: impl Hash, arguments: &[Expr]) -> Expr {
        let [wave, growth, _] = self.ingredients(key, arguments);
        (wave + Expr::integer(2)) * growth
    }

    /// The same, but it takes both signs.
    fn signed_model(&self, key: impl Hash, arguments: &[Expr]) -> Expr {
        let [wave, growth, slope] = self.ingredients(key, arguments);
        wave * Expr::integer(2) + growth * slope * Expr::ratio(1, 4)
    }

    /// A sine, an exponential and a linear function, each in a direction of its own.
    fn ingredients(&self, key: impl Hash, arguments: &[Expr]) -> [Expr; 3] {
        let mut random = Rng::with_seed(fingerprint(&(key, self.seed)) as u64);
        let mut coefficient = || {
            let magnitude = Expr::ratio(random.i64(NUMERATORS), DENOMINATOR);
            if random.bool() { magnitude } else { -magnitude }
        };
        let mut linear =
            || Expr::sum(arguments.iter().map(|argument| coefficient() * argument)) + coefficient();
        [
            linear().then(Builtin::Sin),
            (linear() * Expr::ratio(1, 2)).exp(),
            linear(),
        ]
    }
}
