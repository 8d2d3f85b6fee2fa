//! When a line goes on from the one above it: the rule that lines of a file and rows of a display share.

use super::signs::Operator;
use super::tree::Kind;

/// How a line starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opening {
    /// A relation sign or an arrow.
    Sign,
    /// An operator other than a minus.
    Operator,
    /// A minus, which may subtract or negate, on a line without a relation sign.
    Minus,
    /// A minus on a line with a relation sign, which may well be an equation of its own.
    NegativeEquation,
    Operand,
}

impl Opening {
    pub fn of(first: &Kind, has_relation: bool) -> Opening {
        match first {
            Kind::Relation(_) | Kind::Arrow(_) => Opening::Sign,
            Kind::Operator(Operator::Minus) if has_relation => Opening::NegativeEquation,
            Kind::Operator(Operator::Minus) => Opening::Minus,
            Kind::Operator(_) => Opening::Operator,
            _ => Opening::Operand,
        }
    }

    /// Whether one of the two lines makes no sense without the other. If both do, only their layout can tell.
    pub fn must_continue(self, above_awaits_operand: bool) -> bool {
        above_awaits_operand || matches!(self, Opening::Sign | Opening::Operator)
    }
}
