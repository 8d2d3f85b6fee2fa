//! The statements that a verdict rests on, in their present places.

use rustc_hash::FxHashMap;

use super::{Entry, latex};
use crate::argument::{Chain, Derivation, Statement};
use crate::core::IndexSet;
use crate::elaborate::StatementId;
use crate::notation::Notation;
use crate::outcome::{Step, Use};

/// A long tower of definitions would otherwise be listed whole for each of its steps.
const MOST_USES: usize = 64;
/// Of those, so many of the nearest are quoted on a page, if they have at most so many bytes.
const MOST_QUOTED: usize = 12;
const LONGEST_QUOTED: usize = 2000;

pub struct Statements<'a>(FxHashMap<StatementId, Citable<'a>>);

struct Citable<'a> {
    statement: &'a Statement,
    /// Unless it is a `let` or an `assume`.
    chain: Option<&'a Chain>,
    notation: &'a dyn Notation,
}

impl<'a> Statements<'a> {
    pub fn of(derivations: &'a [Derivation]) -> Statements<'a> {
        let mut all = FxHashMap::default();
        for derivation in derivations {
            let chains = derivation.chains.iter();
            let chains: FxHashMap<_, _> = chains.map(|chain| (chain.statement, chain)).collect();
            for statement in &derivation.statements {
                let citable = Citable {
                    statement,
                    chain: chains.get(&statement.id).copied(),
                    notation: derivation.notation,
                };
                all.insert(statement.id, citable);
            }
        }
        Statements(all)
    }

    /// The entry's step, with the statements that it used and those that they used, in source order.
    pub fn cited_in(&self, entry: Entry) -> Step {
        let mut wanted: IndexSet<StatementId> = entry.used.into_iter().collect();
        let mut uses = Vec::new();
        for position in 0..MOST_USES {
            let Some(id) = wanted.get_index(position) else {
                break;
            };
            let Some(citable) = self.0.get(id) else {
                continue;
            };
            wanted.extend(&citable.statement.uses);
            uses.push(citable.citation(entry.is_quoting && position < MOST_QUOTED));
        }
        uses.sort_by_key(|used| used.span);
        let compared = entry.compared_with.iter().filter_map(|id| self.0.get(id));
        Step {
            uses,
            compared_with: compared.map(|citable| citable.citation(false)).collect(),
            ..entry.step
        }
    }
}

impl Citable<'_> {
    fn citation(&self, is_quoted: bool) -> Use {
        Use {
            role: self.statement.role,
            span: self.statement.span,
            label: self.statement.label.as_deref().map(str::to_owned),
            latex: is_quoted
                .then(|| self.latex())
                .flatten()
                .filter(|latex| latex.len() <= LONGEST_QUOTED),
        }
    }

    fn latex(&self) -> Option<String> {
        match &self.statement.text {
            Some(text) => Some(latex::declaration(text, self.notation)),
            None => Some(latex::chain(self.chain?, self.notation)),
        }
    }
}
