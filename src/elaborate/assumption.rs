//! What is taken for granted, and on whose word.

use super::units::Measure;
use super::{Chance, Definition, Nature, Setting, Special};
use crate::core::{Domain, Expr, Properties, Shape, Sort, Symbol, Trend};

/// Tells a statement from the others of its file, and stays the same while the statement moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StatementId(pub u128);

#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Assumption {
    pub proposition: Proposition,
    pub source: Source,
}

/// From the strongest to the weakest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    /// A `let` or an `assume`.
    Declared(StatementId),
    /// A formula of a note.
    Stated(StatementId),
    /// The words of a note.
    Prose,
    /// What the notation usually means.
    Convention,
    Guessed,
}

#[derive(Clone, Debug, PartialEq, Hash)]
pub enum Proposition {
    Defines(Definition),
    /// A comparison, or a conjunction or disjunction of them.
    Holds(Expr),
    /// The symbol is the text's own, whatever constant or built-in is written the same way.
    Own(Symbol),
    Sort(Symbol, Sort),
    Shape(Symbol, Shape),
    /// The index of the symbol counts vectors or matrices, not entries.
    FamilyOfMatrices(Symbol),
    Has(Symbol, Properties),
    /// An arbitrary smooth function.
    Function(Symbol),
    Special(Symbol, Special),
    Chance(Symbol, Chance),
    Nature(Symbol, Nature),
    Setting(Setting),
    Random(Symbol),
    /// A random variable, with the sum or integral of its density over its own symbol.
    Distributed(Symbol, Expr),
    /// Random variables that are mutually independent.
    Independent(Vec<Symbol>),
    /// The variables of interest for `∝` and `const`.
    Varying(Vec<Symbol>),
    Tends(Trend),
    /// A symbol stands for an unnamed number of rows or columns.
    IsSize {
        symbol: Symbol,
        size: Symbol,
    },
    /// Every symbol that no condition bounds lies here.
    Everywhere(Domain),
    Blanket(Blanket),
}

/// A proposition about the whole of a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Blanket {
    /// All unspecified probabilities come from one joint distribution.
    Joint,
    Independent,
    /// Parameters under an expectation are not random.
    FixedParameters,
    /// Square matrices are symmetric even where they are transposed.
    Symmetric,
    /// The sides are antiderivatives, which may differ by a constant.
    UpToConstant,
    /// The upper sign of one side's `±` goes with the lower sign of the other's.
    CrossedSigns,
    /// The sides of `≈` need only agree up to the last term that is kept.
    Truncated,
    Units(Measure),
}

impl Source {
    pub fn statement(self) -> Option<StatementId> {
        match self {
            Source::Declared(statement) | Source::Stated(statement) => Some(statement),
            Source::Prose | Source::Convention | Source::Guessed => None,
        }
    }
}

impl Proposition {
    pub fn by(self, source: Source) -> Assumption {
        Assumption {
            proposition: self,
            source,
        }
    }

    /// Whether it narrows the values that a step is about, and does not just settle what its notation means.
    pub fn is_mathematical(&self) -> bool {
        matches!(
            self,
            Proposition::Holds(_)
                | Proposition::Has(..)
                | Proposition::Everywhere(_)
                | Proposition::Blanket(
                    Blanket::Independent | Blanket::Symmetric | Blanket::Truncated
                )
        )
    }

    pub fn guessed(self) -> Assumption {
        self.by(Source::Guessed)
    }
}
