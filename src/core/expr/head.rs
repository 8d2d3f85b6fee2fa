//! The operations that expressions are made of.

use std::sync::Arc;

use crate::core::{Builtin, Comparator, Operation, Symbol};
use crate::rational::Rational;

/// What an expression is. The comments list the arguments; a variable is bound in the first alone.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Head {
    Number(Rational),
    Pi,
    E,
    I,
    Infinity,
    /// Its indices, if any.
    Symbol(Symbol),
    Add,
    /// The factors, whose order matters among matrices.
    Mul,
    /// Base, exponent.
    Pow,
    Call(Builtin),
    Operation(Operation),
    /// The arguments of an arbitrary function, which is differentiated by those at these positions.
    Apply(Symbol, Vec<u8>),
    /// Term, first index, last index.
    Sum(Symbol),
    /// Factor, first index, last index.
    Product(Symbol),
    /// Integrand, lower end, upper end.
    Integral(Symbol),
    /// Integrand.
    Over(Symbol, Region),
    /// Integrand. The variable stays free.
    Antiderivative(Symbol),
    /// Body, target.
    Limit(Symbol, Approach),
    /// Body, point: the value there, or the limit where there is none.
    At(Symbol, Approach),
    /// Body, variable, order.
    Derivative,
    /// Entries or blocks by rows, in that many columns.
    Matrix(usize),
    /// Condition, value, condition, value, ...
    Cases,
    /// Left side, right side.
    Compare(Comparator),
    /// Any number of conditions. With none it is true: see [`Expr::truth`](super::Expr::truth).
    And,
    Or,
    /// The random quantity.
    Expectation,
    /// The two random quantities. A claim has it written out as expectations.
    Covariance,
    /// So many random quantities, one for a mean and two for a covariance, and then the variables and
    /// the events that are given. A claim has it written out.
    Conditional(usize),
    /// A condition: 1 where it holds, and 0 elsewhere.
    Indicator,
    /// The formula of what a note calls by this name, such as an entropy. A claim has the formula alone.
    Titled(Arc<str>),
    /// Body, lower end, upper end.
    Extremum(Symbol, Extreme, Sought),
    /// The variables of an unspecified distribution, of which the first so many are not conditions.
    Probability(Symbol, usize),
    /// The function that bounds a remainder.
    Order(Bound),
    /// `const`.
    Constant,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Extreme {
    Greatest,
    Least,
}

/// What is asked of an extremum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sought {
    Value,
    Place,
}

impl Extreme {
    /// The factor that makes it a maximum.
    pub fn sign(self) -> i8 {
        match self {
            Extreme::Greatest => 1,
            Extreme::Least => -1,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Region {
    /// All real numbers, or all vectors.
    Space,
    PositiveDefinite,
    /// Every value that a variable of an unspecified distribution takes.
    Support,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Approach {
    BothSides,
    FromAbove,
    FromBelow,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Bound {
    BigO,
    LittleO,
    Theta,
    Omega,
}

impl Head {
    pub fn bound_variable(&self) -> Option<&Symbol> {
        match self {
            Head::Sum(variable)
            | Head::Product(variable)
            | Head::Integral(variable)
            | Head::Over(variable, _)
            | Head::Limit(variable, _)
            | Head::Extremum(variable, ..)
            | Head::At(variable, _) => Some(variable),
            _ => None,
        }
    }

    /// The symbol that the head names or binds.
    pub fn symbol(&self) -> Option<&Symbol> {
        match self {
            Head::Symbol(symbol)
            | Head::Apply(symbol, _)
            | Head::Antiderivative(symbol)
            | Head::Probability(symbol, _) => Some(symbol),
            _ => self.bound_variable(),
        }
    }

    /// The same head with another symbol in place of its own.
    pub fn with_symbol(&self, symbol: Symbol) -> Head {
        match self {
            Head::Symbol(_) => Head::Symbol(symbol),
            Head::Apply(_, positions) => Head::Apply(symbol, positions.clone()),
            Head::Antiderivative(_) => Head::Antiderivative(symbol),
            Head::Probability(_, events) => Head::Probability(symbol, *events),
            Head::Sum(_) => Head::Sum(symbol),
            Head::Product(_) => Head::Product(symbol),
            Head::Integral(_) => Head::Integral(symbol),
            Head::Over(_, region) => Head::Over(symbol, *region),
            Head::Limit(_, approach) => Head::Limit(symbol, *approach),
            Head::At(_, approach) => Head::At(symbol, *approach),
            Head::Extremum(_, extreme, sought) => Head::Extremum(symbol, *extreme, *sought),
            other => other.clone(),
        }
    }

    /// The symbol that occurs free here: a variable, a family or a function.
    pub(super) fn free_symbol(&self) -> Option<&Symbol> {
        match self {
            Head::Symbol(symbol) | Head::Antiderivative(symbol) | Head::Apply(symbol, _) => {
                Some(symbol)
            }
            _ => None,
        }
    }
}
