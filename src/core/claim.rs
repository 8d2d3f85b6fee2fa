//! What a step claims, and under which premises. A claim holds no spelling.

use std::hash::{Hash, Hasher};

use super::{Approach, Arrow, Bound, Comparator, Expr, Symbol};
use crate::rational::Rational;

#[derive(Clone, Debug, Hash)]
pub struct Claim {
    pub goal: Goal,
    pub sides: [Expr; 2],
    pub premises: Premises,
}

/// How the sides of a claim must relate, wherever both are defined and the premises hold.
#[derive(Clone, Debug, Hash)]
pub enum Goal {
    Equal,
    /// The sides are one quantity at two values of the variables of interest.
    Invariant(Quantity),
    /// The right side is the left, rounded or cut to this place value.
    Rounded(Rational),
    /// The sides are equal within the uncertainty of their decimals.
    Overlapping,
    Ordered(Comparator),
    /// The left side is a remainder of the order of the right.
    Asymptotic(Trend, Bound),
    /// The sides are conditions.
    Arrow(Arrow),
}

/// What `∝` and `const` hold fixed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Quantity {
    Ratio,
    Difference,
}

/// The limit in which `O` and `o` are meant.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Trend {
    pub variable: Symbol,
    pub target: Expr,
    pub approach: Approach,
}

/// All that a claim may take for granted, wherever it came from.
#[derive(Clone, Debug, Default)]
pub struct Premises {
    /// Every symbol of the claim.
    pub symbols: Vec<Symbol>,
    /// The integers that fix a length, a dimension or an index, and so are chosen before lowering.
    pub counts: Vec<Symbol>,
    /// Comparisons, and conjunctions and disjunctions of them.
    pub conditions: Vec<Expr>,
    pub universal: Vec<Universal>,
    pub properties: Vec<(Symbol, Properties)>,
    /// Random variables, in groups that are independent of each other.
    pub random_groups: Vec<Vec<Symbol>>,
    /// Where the symbols lie that no condition bounds.
    pub domain: Domain,
    /// Whether values may be complex.
    pub is_complex: bool,
    /// Whether every integral, series and limit is taken to exist, so that linearity holds.
    pub processes_exist: bool,
}

/// A condition that holds for every value of its indices.
#[derive(Clone, Debug, Hash)]
pub struct Universal {
    pub indices: Vec<Symbol>,
    pub condition: Expr,
}

/// What is assumed of a square matrix.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Properties {
    pub is_symmetric: bool,
    pub is_positive_definite: bool,
    pub is_invertible: bool,
    pub is_orthogonal: bool,
    pub is_diagonal: bool,
    pub is_antisymmetric: bool,
    pub is_hermitian: bool,
    pub is_unitary: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Domain {
    #[default]
    Any,
    Positive,
    UnitInterval,
    Large,
    /// Positive whole numbers.
    Whole,
}

impl Premises {
    /// Whether some symbol is a vector or a matrix.
    pub fn has_matrices(&self) -> bool {
        self.symbols.iter().any(Symbol::is_matrix)
    }

    pub fn properties_of(&self, matrix: &Symbol) -> Option<Properties> {
        let known = self.properties.iter().find(|(own, _)| own == matrix);
        known.map(|(_, properties)| *properties)
    }

    pub fn is_random(&self, symbol: &Symbol) -> bool {
        self.random_groups
            .iter()
            .any(|group| group.contains(symbol))
    }
}

/// A symbol's hash leaves out its type, on which a decision depends.
impl Hash for Premises {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let Premises {
            symbols,
            counts,
            conditions,
            universal,
            properties,
            random_groups,
            domain,
            is_complex,
            processes_exist,
        } = self;
        let typed: Vec<_> = symbols.iter().map(|symbol| (symbol, symbol.ty())).collect();
        (typed, counts, conditions, universal, properties).hash(state);
        (random_groups, domain, is_complex, processes_exist).hash(state);
    }
}

impl Properties {
    pub const NONE: Properties = Properties {
        is_symmetric: false,
        is_positive_definite: false,
        is_invertible: false,
        is_orthogonal: false,
        is_diagonal: false,
        is_antisymmetric: false,
        is_hermitian: false,
        is_unitary: false,
    };
    pub const SYMMETRIC: Properties = Properties {
        is_symmetric: true,
        ..Properties::NONE
    };
    pub const POSITIVE_DEFINITE: Properties = Properties {
        is_positive_definite: true,
        ..Properties::SYMMETRIC
    };
    pub const DIAGONAL: Properties = Properties {
        is_diagonal: true,
        ..Properties::SYMMETRIC
    };
    pub const INVERTIBLE: Properties = Properties {
        is_invertible: true,
        ..Properties::NONE
    };
    pub const ORTHOGONAL: Properties = Properties {
        is_orthogonal: true,
        ..Properties::NONE
    };

    pub const ANTISYMMETRIC: Properties = Properties {
        is_antisymmetric: true,
        ..Properties::NONE
    };
    pub const HERMITIAN: Properties = Properties {
        is_hermitian: true,
        ..Properties::NONE
    };
    pub const UNITARY: Properties = Properties {
        is_unitary: true,
        ..Properties::INVERTIBLE
    };

    /// Whether they are those of a complex matrix.
    pub fn is_complex(self) -> bool {
        self.is_hermitian || self.is_unitary
    }

    /// The properties of both.
    pub fn and(self, other: Properties) -> Properties {
        Properties {
            is_symmetric: self.is_symmetric || other.is_symmetric,
            is_positive_definite: self.is_positive_definite || other.is_positive_definite,
            is_invertible: self.is_invertible || other.is_invertible,
            is_orthogonal: self.is_orthogonal || other.is_orthogonal,
            is_diagonal: self.is_diagonal || other.is_diagonal,
            is_antisymmetric: self.is_antisymmetric || other.is_antisymmetric,
            is_hermitian: self.is_hermitian || other.is_hermitian,
            is_unitary: self.is_unitary || other.is_unitary,
        }
    }
}
