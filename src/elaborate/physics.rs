//! What statements can say of space, indices, operators and units.

use super::Source;
use crate::core::{Frame, Metric, Symbol};

/// A statement that switches notation on.
#[derive(Clone, Debug, PartialEq, Hash)]
pub enum Setting {
    Coordinates(Frame),
    SummedIndices,
    Metric(Symbol, Metric),
    PauliMatrices,
    SiUnits,
    /// An assumption speaks of a state with a number, so that `|0⟩` and `|1⟩` are no qubits.
    OwnStates,
}

/// What a symbol is, where its shape does not tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Nature {
    ScalarField,
    VectorField,
    Operator,
}

/// The settings in force.
#[derive(Clone, Default)]
pub struct Settings {
    pub frame: Option<Frame>,
    pub sums_indices: bool,
    pub metrics: Vec<(Symbol, Metric)>,
    pub has_pauli_matrices: bool,
    pub has_si_units: bool,
    pub has_own_states: bool,
    pub has_fields: bool,
    pub sources: Vec<Source>,
}

impl Settings {
    pub(super) fn take(&mut self, setting: Setting, source: Source) {
        match setting {
            Setting::Coordinates(frame) => self.frame = Some(frame),
            Setting::SummedIndices => self.sums_indices = true,
            Setting::Metric(symbol, metric) => {
                self.sums_indices = true;
                self.metrics.push((symbol, metric));
            }
            Setting::PauliMatrices => self.has_pauli_matrices = true,
            Setting::OwnStates => self.has_own_states = true,
            Setting::SiUnits => self.has_si_units = true,
        }
        self.sources.push(source);
    }

    pub fn is_metric(&self, symbol: &Symbol) -> bool {
        self.metrics.iter().any(|(own, _)| own == symbol)
    }

    /// The metric that raises and lowers indices: a curved one if there is one, and otherwise the latest.
    pub fn metric(&self) -> Option<&(Symbol, Metric)> {
        let is_curved = |(_, metric): &&(Symbol, Metric)| *metric == Metric::Curved;
        self.metrics.iter().max_by_key(is_curved)
    }
}
