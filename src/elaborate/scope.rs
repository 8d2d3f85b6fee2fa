//! What `let` and `assume` have said so far.

use imbl::{HashMap, HashSet, Vector};

use super::setting::Trend;
use super::shape::Shape;
use crate::core::{Expr, Symbol as Name};

/// Cloning is cheap, so each step keeps the scope of its line.
#[derive(Clone, Default)]
pub struct Scope {
    pub definitions: HashMap<Name, Definition>,
    /// Definitions of whole families, such as `let s_n = ...`.
    pub families: HashMap<Name, Definition>,
    /// Arbitrary functions.
    pub functions: HashSet<Name>,
    /// Every letter that a statement is about; it hides a constant or built-in of the same name.
    pub declared: HashSet<Name>,
    pub sorts: HashMap<Name, Sort>,
    pub shapes: HashMap<Name, Shape>,
    /// Letters whose shape was declared with an index, which then counts vectors and not entries.
    pub vector_families: Vec<Name>,
    pub properties: HashMap<Name, Properties>,
    /// Each condition, under every name in it.
    pub conditions: HashMap<Name, Vector<Expr>>,
    pub randoms: HashMap<Name, Random>,
    pub varying: Vec<Name>,
    pub trend: Option<Trend>,
    /// Why a statement in force could not be read. Steps that depend on it cannot be judged.
    pub unread: Option<&'static str>,
}

#[derive(Clone, Debug)]
pub struct Definition {
    pub parameters: Vec<Name>,
    pub body: Expr,
}

pub use crate::core::{Properties, Sort};

#[derive(Clone, Debug, Default)]
pub struct Random {
    /// The variables that it is declared independent of.
    pub independent_of: Vec<Name>,
    /// For a named distribution: a sum or integral of its density over its own name.
    pub total: Option<Expr>,
}

impl Scope {
    pub fn assume(&mut self, condition: Expr) {
        for name in condition.free_symbols() {
            self.conditions
                .entry(name)
                .or_default()
                .push_back(condition.clone());
        }
    }

    pub fn is_matrix(&self, name: &Name) -> bool {
        name.is_bold() || self.shapes.contains_key(name) || self.properties.contains_key(name)
    }

    pub fn sort(&self, name: &Name) -> Sort {
        self.sorts.get(name).copied().unwrap_or_default()
    }
}
