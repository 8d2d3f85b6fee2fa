//! A claim and all its premises, lowered and compiled for one choice of lengths and sizes.

use itertools::Itertools;

use super::{Site, Witness};
use crate::core::{Claim, Expr, IndexSet, NoValue, Premises, Symbol, Work};
use crate::numeric::{
    Budget, Evaluated, Evaluator, Lowerer, Program, Sampler, SizedMatrix, Slot, Tensor, Value,
};
use crate::rational::Rational;
use crate::theory::Lowering;

/// The work of lowering a universal condition for one choice of its indices.
const INSTANCE_WORK: i64 = 20;

pub(super) struct Compiled {
    pub program: Program,
    pub sampler: Sampler,
    pub lowered: Vec<Tensor>,
    pub slots: Vec<Vec<Slot>>,
    pub conditions: Vec<Expr>,
    pub matrices: Vec<SizedMatrix>,
    counts: Vec<(Symbol, i64)>,
    model_seed: u64,
}

impl Compiled {
    pub(super) fn new(
        claim: &Claim,
        exprs: &[Expr],
        counts: &[i64],
        model_seed: u64,
        budget: &Budget,
    ) -> Evaluated<Compiled> {
        let premises = &claim.premises;
        let symbols = premises.counts.iter().cloned();
        let counts: Vec<_> = symbols.zip(counts.iter().copied()).collect();
        let theories = Lowering::of(claim);
        let mut lowerer = Lowerer::new(premises, &theories, &counts, model_seed, budget);
        let lowered = lowerer.each(exprs)?;

        let mut program = Program::default();
        let slots = lowered.iter().map(|own| add_entries(&mut program, own));
        let slots = slots.collect::<Evaluated<_>>()?;
        let conditions = lowered_conditions(&mut lowerer, premises, &program.inputs)?;
        let matrices = lowerer.matrices;
        let landmarks = landmarks(exprs).iter().map(Rational::to_f64).collect();
        let sampler = Sampler::new(&mut program, premises, &conditions, &matrices, landmarks)?;
        budget.spend(program.cost(), Work::Lowering)?;
        Ok(Compiled {
            program,
            sampler,
            lowered,
            slots,
            conditions,
            matrices,
            counts,
            model_seed,
        })
    }

    pub(super) fn evaluator<'a>(&'a self, claim: &Claim, budget: &'a Budget) -> Evaluator<'a> {
        Evaluator::new(&self.program, claim.premises.is_complex, budget)
    }

    pub(super) fn site<'a>(&'a self, claim: &Claim, budget: &'a Budget) -> Site<'a> {
        Site {
            evaluator: self.evaluator(claim, budget),
            slots: &self.slots,
            lowered: &self.lowered,
            sampler: &self.sampler,
            inputs: &self.program.inputs,
            budget,
            is_edge: false,
        }
    }

    /// Sets the evaluator to a point with some values changed, unless the premises exclude that.
    pub(super) fn place(
        &self,
        evaluator: &mut Evaluator,
        point: &[Value],
        changes: &[(usize, Value)],
    ) -> Evaluated<()> {
        evaluator.set_all(point);
        if self.sampler.moved(evaluator, changes)? {
            Ok(())
        } else {
            Err(NoValue::Undefined)
        }
    }

    pub(super) fn count_values(&self) -> Vec<i64> {
        self.counts.iter().map(|(_, value)| *value).collect()
    }

    pub(super) fn witness(&self, point: &[Value]) -> Witness {
        let inputs = self.program.inputs.iter().cloned();
        Witness {
            counts: self.counts.clone(),
            matrices: self.matrices.clone(),
            values: inputs.zip(point.iter().cloned()).collect(),
            model_seed: self.model_seed,
        }
    }
}

pub(super) fn add_entries(program: &mut Program, tensor: &Tensor) -> Evaluated<Vec<Slot>> {
    let slots = tensor.entries.iter().map(|entry| program.add(entry));
    slots.collect()
}

/// The magnitudes of the numbers written, but for those that nearly every formula has.
pub(super) fn landmarks(exprs: &[Expr]) -> IndexSet<Rational> {
    let commonplace = [Rational::ZERO, Rational::new(1, 2), Rational::ONE, 2.into()];
    let mut landmarks = IndexSet::default();
    for expr in exprs {
        expr.visit(&mut |part| {
            if let Some(magnitude) = part.as_number().map(Rational::abs)
                && !commonplace.contains(&magnitude)
                && magnitude.to_f64().is_normal()
            {
                landmarks.insert(magnitude);
            }
            true
        });
    }
    landmarks
}

/// Every premise as conditions on scalars. Of those that stand for many, only the instances are
/// left out that no chain of shared symbols connects with the claim.
fn lowered_conditions(
    lowerer: &mut Lowerer,
    premises: &Premises,
    inputs: &[Symbol],
) -> Evaluated<Vec<Expr>> {
    let mut conditions = Vec::new();
    let mut instances = Vec::new();
    for condition in &premises.conditions {
        conditions.push(lowerer.scalar(condition)?);
        instances.extend(lowerer.consequences(condition)?);
    }
    if instances.is_empty() && premises.universal.is_empty() {
        return Ok(conditions);
    }
    let mut known: IndexSet<Symbol> = inputs.iter().cloned().collect();
    known.extend(conditions.iter().flat_map(Expr::free_symbols));
    let places = known.iter().flat_map(Symbol::indices).chain([1]);
    let (first, last) = places.minmax().into_option().unwrap_or((1, 1));

    for universal in &premises.universal {
        let ranges = std::iter::repeat_n(first..=last, universal.indices.len());
        for places in ranges.multi_cartesian_product() {
            lowerer.budget.spend(INSTANCE_WORK, Work::Universals)?;
            let indices: Vec<_> = universal.indices.iter().cloned().zip(places).collect();
            let lowered = lowerer.with_indices(&indices, |lowerer| {
                instances.push(lowerer.scalar(&universal.condition)?);
                instances.extend(lowerer.consequences(&universal.condition)?);
                Ok(())
            });
            match lowered {
                // The indices are past the end of a matrix.
                Ok(()) | Err(NoValue::Undefined) => {}
                Err(why) => return Err(why),
            }
        }
    }
    conditions.extend(connected(instances, known));
    Ok(conditions)
}

/// The instances that share a symbol with the known ones or with each other, or have none.
fn connected(instances: Vec<Expr>, mut known: IndexSet<Symbol>) -> Vec<Expr> {
    let with_symbols = |instance: Expr| (instance.free_symbols(), instance);
    let mut waiting: Vec<_> = instances.into_iter().unique().map(with_symbols).collect();
    let mut connected = Vec::new();
    loop {
        let joins = |(symbols, _): &mut (Vec<Symbol>, Expr)| {
            symbols.is_empty() || symbols.iter().any(|symbol| known.contains(symbol))
        };
        let joining: Vec<_> = waiting.extract_if(.., joins).collect();
        if joining.is_empty() {
            return connected;
        }
        for (symbols, instance) in joining {
            known.extend(symbols);
            connected.push(instance);
        }
    }
}
