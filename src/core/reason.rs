//! Why a claim holds, fails or stays undecided. `report::english` puts these into words.

use super::{Arrow, Quantity};

/// The evidence for a claim that is not proved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Agreement {
    Digits {
        digits: i64,
        points: Points,
    },
    /// It held, to so many digits if it is an equality, by a method that only estimates its error.
    Estimated {
        digits: Option<i64>,
        points: Points,
    },
    BothInfinite(Points),
    /// The normal forms are equal, provided that each integral, series and limit exists.
    ByLinearity,
    DigitsShown,
    /// An inequality held.
    Ordered(Points),
    /// A remainder had its order, as far as it was followed.
    Remainder,
    /// An arrow held at the solutions that were found along lines.
    Solutions(Arrow),
    /// One side of an arrow held at the solutions of the other.
    AtSolutions,
}

/// At how many points a claim held; `None` if it had nothing to vary.
pub type Points = Option<usize>;

/// How a claim fails at a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FailureKind {
    Differ,
    /// The entry at this position, counted by rows from 1, differs.
    EntryDiffers {
        position: usize,
        entries: usize,
    },
    NotConstant(Quantity),
    DigitsDiffer,
    Diverges(Hand),
    /// A strict inequality fails.
    Equal,
    LeftSmaller,
    LeftLarger,
    SolutionLost,
    SolutionGained,
    /// How a remainder over its stated order moves.
    Remainder(Movement),
}

/// One of the two sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Hand {
    Left,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Movement {
    Grows,
    Vanishes,
    Stays,
}

/// Why an expression has no value at a point, or a claim none at any.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoValue {
    Undefined,
    /// More precision might give one.
    Imprecise,
    /// It diverges towards infinity of this sign or, for 0, without one.
    Infinite(i8),
    /// A numerical method did not settle at this point.
    Unsettled(Unsettled),
    /// No point will do.
    Unsupported(Unsupported),
    /// The budget ran out during this work.
    Exhausted(Work),
}

impl NoValue {
    /// Whether there is no use in trying another point.
    pub fn is_final(self) -> bool {
        matches!(self, NoValue::Unsupported(_) | NoValue::Exhausted(_))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unsettled {
    NoSolution,
    WholeSolutions,
    SlowRemainder,
    WithinError,
    TooFewDigits,
    NoAdmissiblePoint,
    ArbitraryProcess,
    TooManyDigitsShown,
    Tie,
    FunctionOfDivergent,
    UnusableEnd,
    /// A peak or late mass may lie where no probe looks.
    MayHideMass,
    /// A wave or a jump goes on all the way to the limit.
    KeepsSwinging,
    Integral,
    SeriesOrLimit,
    Extremum,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unsupported {
    DifferentShapes,
    NewSymbol,
    MatrixInequality,
    UnusableIndex,
    LargeMatrix,
    FractionalMatrixPower,
    UnboundedSum,
    /// The rule of a recurrence needs a member that comes no earlier.
    CircularRecurrence,
    VectorIntegralRange,
    HighDerivative,
    DerivativeByInteger,
    UnknownDerivative,
    PrimeOnFunctionOfVector,
    Event,
    LargeJointDistribution,
    ExtremumForm,
    IntegralOfArbitrary,
    MultipleIntegralForm,
    InnerAntiderivative,
    StrayRemainder,
    /// The variable that tends to a limit is no plain number.
    TrendVariable,
    Misfit,
}

/// What a budget is spent on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Work {
    Algebra,
    Arithmetic,
    Universals,
    Lowering,
    Terms,
    Differentiation,
    FunctionModels,
    DistributionModels,
    MultipleIntegrals,
    Expansion,
    Quadrature,
    Nesting,
    Sampling,
    Posing,
}
