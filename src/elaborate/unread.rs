//! Why a piece of text has no meaning.

use std::sync::Arc;

use super::Foreign;
use crate::core::Symbol;
use crate::notation::Fault;
use crate::span::Span;

pub type Read<T = crate::core::Expr> = Result<T, Unread>;

#[derive(Clone, Debug)]
pub struct Unread {
    /// Absent where the fault is that something is missing.
    pub span: Option<Span>,
    pub cause: Cause,
}

#[derive(Clone, Debug)]
pub enum Cause {
    Fault(Fault),
    Malformed(Malformed),
    NotUnderstood(NotUnderstood),
    Foreign(Foreign),
    /// A bug in the reader.
    Panic,
}

/// Text that no reading could make sense of.
#[derive(Clone, Debug)]
pub enum Malformed {
    MissingExpression,
    MissingOperand,
    MissingSide,
    MissingRelation,
    DanglingSign,
    DanglingOperator,
    LoneBar,
    MisplacedSign,
    NotANumber,
    EmptySubscript,
    NoArgument(Arc<str>),
    ArgumentCount { function: Symbol, parameters: usize },
    NoKeyword,
    EmptyAssumption,
    NoSubject,
    UnknownProperty(Arc<str>),
    NotACondition,
    NotADefinition,
    NotAParameter,
}

/// Text that may well be good mathematics.
#[derive(Clone, Debug)]
pub enum NotUnderstood {
    Notation,
    Words,
    List,
    InnerRelation,
    MissingSide,
    TooLarge {
        limit: u32,
    },
    TooDeep {
        limit: usize,
    },
    Condition,
    CaseCondition,
    Ellipsis,
    MatrixEllipsis,
    Colon,
    Composition,
    /// A stop between two letters, as in `x.key`.
    Attribute,
    /// The dot in `f(·)`.
    Placeholder,
    AdjacentNumbers,
    PrimedNumber,
    PrimeVariable,
    Subscript,
    EntryIndices,
    Norm,
    SpaceDimension,
    RaggedMatrix,
    LargeMatrix {
        limit: usize,
    },
    UnknownFunction(Arc<str>),
    FunctionSubscript(Arc<str>),
    ArgumentCount(Arc<str>),
    SubscriptAfterArguments,
    InverseFunction,
    DerivativeVariable,
    DerivativeOrders,
    NothingToDifferentiate,
    /// Nothing says how the symbol depends on the variable of a derivative.
    Dependence(Symbol),
    /// An assumed equation ties the symbol to the variable of a derivative.
    ImplicitDependence(Symbol),
    GradientVariable,
    NoDifferential,
    /// `d³x`, or one differential for several integral signs.
    VolumeElement,
    Region,
    /// Dirac's impulse where it cannot be integrated out or compared.
    Impulse,
    InverseTransform,
    Residue,
    /// `Pₗᵐ` or `K′`, on which books differ.
    DisputedFunction,
    /// Recurrences that rest on each other, or on matrices.
    Recurrence,
    NoLowerLimit,
    NoLimits,
    EvaluationVariable,
    BoundVariable,
    Range,
    NoBounds,
    LimitTarget,
    ConditionalMean,
    Information,
    /// An event or a distribution where a number should stand.
    Chance,
    ExtremumRange,
    MeanSubscript,
    NothingRandom,
    JointDistribution,
    Distribution,
    Set,
    AmbiguousSlash(Arc<str>),
    /// A definition with `±`.
    TwoValues,
}

impl Unread {
    pub fn at(span: Span, cause: impl Into<Cause>) -> Unread {
        Unread {
            span: Some(span),
            cause: cause.into(),
        }
    }

    pub(super) fn nowhere(cause: impl Into<Cause>) -> Unread {
        Unread {
            span: None,
            cause: cause.into(),
        }
    }

    /// The same, at this place if it has none yet.
    pub(super) fn within(self, span: Span) -> Unread {
        Unread {
            span: self.span.or(Some(span)),
            ..self
        }
    }

    pub fn has_fault(&self, test: impl FnOnce(&Fault) -> bool) -> bool {
        matches!(&self.cause, Cause::Fault(fault) if test(fault))
    }

    /// Whether the text is not well-formed, as opposed to not understood.
    pub fn is_syntax_error(&self) -> bool {
        match self.cause {
            Cause::Fault(Fault::Declined { .. }) => false,
            Cause::Fault(_) | Cause::Malformed(_) => true,
            _ => false,
        }
    }
}

impl From<Fault> for Cause {
    fn from(fault: Fault) -> Cause {
        match fault {
            Fault::BraKet(_) => Cause::Foreign(Foreign::BraKet),
            fault => Cause::Fault(fault),
        }
    }
}

impl From<Malformed> for Cause {
    fn from(malformed: Malformed) -> Cause {
        Cause::Malformed(malformed)
    }
}

impl From<NotUnderstood> for Cause {
    fn from(what: NotUnderstood) -> Cause {
        Cause::NotUnderstood(what)
    }
}

impl From<Foreign> for Cause {
    fn from(notation: Foreign) -> Cause {
        Cause::Foreign(notation)
    }
}
