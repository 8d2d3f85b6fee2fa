//! The tables that a note falls back on. Where candidates of equal rank disagree, the command has no meaning.

use std::sync::{Arc, LazyLock};

use super::{Macro, Macros};

static DISPUTED: LazyLock<Arc<Macro>> = LazyLock::new(|| Arc::new(Macro::Opaque));

/// Tables of equal rank, each as it was at some time.
#[derive(Clone)]
pub struct Layer {
    tables: Vec<(Arc<Macros>, usize)>,
    /// Whether a command that some of the tables lack is left to the layers below.
    needs_all: bool,
}

impl Layer {
    pub fn of(tables: impl IntoIterator<Item = (Arc<Macros>, usize)>) -> Layer {
        let tables = tables.into_iter().collect();
        Layer {
            tables,
            needs_all: false,
        }
    }

    /// The tables as they are at their ends.
    pub fn of_whole(tables: impl IntoIterator<Item = Arc<Macros>>) -> Layer {
        let filled = tables
            .into_iter()
            .filter(|table| !table.meanings.is_empty());
        Layer::of(filled.map(|table| (table, usize::MAX)))
    }

    /// Only what all the tables define.
    pub fn in_common(self) -> Layer {
        Layer {
            needs_all: true,
            ..self
        }
    }

    pub fn is_empty(&self) -> bool {
        self.tables.is_empty()
    }

    pub fn meaning(&self, command: &str) -> Option<&Arc<Macro>> {
        let meanings = || {
            self.tables
                .iter()
                .map(|(table, time)| settled(table, command, *time))
        };
        let meaning = agreed(meanings().flatten())?;
        let is_enough = !self.needs_all
            || Arc::ptr_eq(meaning, &DISPUTED)
            || meanings().all(|meaning| meaning.is_some());
        is_enough.then_some(meaning)
    }
}

/// A book may include a chapter again after it has changed a switch, as for a part with the solutions.
fn settled<'a>(table: &'a Macros, command: &str, time: usize) -> Option<&'a Arc<Macro>> {
    let meaning = table.meaning_at(command, time)?;
    let changes_later = || {
        let last = table
            .meanings
            .get(command)
            .and_then(|meanings| meanings.last());
        last.is_some_and(|(since, _)| *since >= time)
    };
    Some(if meaning.can_hide_text() && changes_later() {
        &DISPUTED
    } else {
        meaning
    })
}

/// The meaning that all the candidates give, or an opaque one if they differ.
pub fn agreed<'a>(mut candidates: impl Iterator<Item = &'a Arc<Macro>>) -> Option<&'a Arc<Macro>> {
    let first = candidates.next()?;
    Some(if candidates.all(|other| other.agrees_with(first)) {
        first
    } else {
        &DISPUTED
    })
}
