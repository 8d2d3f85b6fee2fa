//! Lowers the premises of a claim to conditions on scalars.

use itertools::Itertools;

use crate::core::{Expr, IndexSet, NoValue, Premises, Symbol, Work};
use crate::numeric::{Evaluated, Lowerer};

/// The work of lowering a universal condition for one choice of its indices.
const INSTANCE_WORK: i64 = 20;

/// Every premise as conditions on scalars. Of those that stand for many, only the instances are
/// left out that no chain of shared symbols connects with the claim.
pub(super) fn lowered_conditions(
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
