//! The statements that a verdict rests on, in their present places.

use rustc_hash::FxHashMap;

use super::Entry;
use crate::argument::{Derivation, Statement};
use crate::core::IndexSet;
use crate::elaborate::StatementId;
use crate::outcome::{Step, Use};

/// A long tower of definitions would otherwise be listed whole for each of its steps.
const MOST_USES: usize = 64;

pub struct Statements<'a>(FxHashMap<StatementId, &'a Statement>);

impl<'a> Statements<'a> {
    pub fn of(derivations: &'a [Derivation]) -> Statements<'a> {
        let all = derivations
            .iter()
            .flat_map(|derivation| &derivation.statements);
        Statements(all.map(|statement| (statement.id, statement)).collect())
    }

    /// The entry's step, with the statements that it used and those that they used, in source order.
    pub fn cited_in(&self, entry: Entry) -> Step {
        let mut wanted: IndexSet<StatementId> = entry.used.into_iter().collect();
        let mut uses = Vec::new();
        for position in 0..MOST_USES {
            let Some(id) = wanted.get_index(position) else {
                break;
            };
            let Some(statement) = self.0.get(id) else {
                continue;
            };
            wanted.extend(&statement.uses);
            uses.push(citation(statement));
        }
        uses.sort_by_key(|used| used.span);
        let compared = entry.compared_with.iter().filter_map(|id| self.0.get(id));
        Step {
            uses,
            compared_with: compared.map(|statement| citation(statement)).collect(),
            ..entry.step
        }
    }
}

fn citation(statement: &Statement) -> Use {
    Use {
        role: statement.role,
        span: statement.span,
        label: statement.label.as_deref().map(str::to_owned),
    }
}
