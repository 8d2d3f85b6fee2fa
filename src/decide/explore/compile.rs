//! A claim and all its premises, lowered and compiled for one choice of lengths and sizes.

use super::{Site, Witness};
use crate::core::{Claim, Expr, Head, IndexSet, NoValue, Symbol, Work};
use crate::decide::premises::lowered_conditions;
use crate::decide::tie::{Compared, Pair};
use crate::numeric::{
    Budget, Evaluated, Evaluator, Lowerer, Program, Sampler, SizedMatrix, Slot, Tensor, Value,
};
use crate::rational::Rational;
use crate::theory::Lowering;

pub(super) struct Compiled {
    pub program: Program,
    pub sampler: Sampler,
    pub lowered: Vec<Tensor>,
    pub slots: Vec<Vec<Slot>>,
    pub conditions: Vec<Expr>,
    pub matrices: Vec<SizedMatrix>,
    /// What the conditions compare, among the premises and the expressions.
    pub compared: Vec<Compared>,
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
        let mut compared = Vec::new();
        for condition in conditions
            .iter()
            .chain(lowered.iter().map(|own| &own.entries[0]))
        {
            add_compared(&mut program, condition, &mut compared)?;
        }
        budget.spend(program.cost(), Work::Lowering)?;
        Ok(Compiled {
            program,
            sampler,
            lowered,
            slots,
            conditions,
            matrices,
            compared,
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

fn add_compared(
    program: &mut Program,
    condition: &Expr,
    compared: &mut Vec<Compared>,
) -> Evaluated<()> {
    match condition.parts() {
        (Head::Compare(comparator), [left, right]) => compared.push(Compared {
            pair: Pair {
                exprs: [left.clone(), right.clone()],
                slots: [program.add(left)?, program.add(right)?],
            },
            comparator: *comparator,
            slot: program.add(condition)?,
        }),
        (Head::And | Head::Or, parts) => {
            for part in parts {
                add_compared(program, part, compared)?;
            }
        }
        _ => {}
    }
    Ok(())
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
