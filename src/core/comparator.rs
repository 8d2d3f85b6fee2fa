//! The signs that compare values, and the arrows that compare conditions.

use std::cmp::Ordering;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparator {
    Equal,
    Unequal,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl Comparator {
    /// Whether it says that the left side is below the right.
    pub fn is_rising(self) -> bool {
        matches!(self, Comparator::Less | Comparator::LessOrEqual)
    }

    /// The same comparison, with its sides swapped.
    pub fn reversed(self) -> Comparator {
        match self {
            Comparator::Less => Comparator::Greater,
            Comparator::LessOrEqual => Comparator::GreaterOrEqual,
            Comparator::Greater => Comparator::Less,
            Comparator::GreaterOrEqual => Comparator::LessOrEqual,
            Comparator::Equal | Comparator::Unequal => self,
        }
    }

    /// The comparison that holds where this one fails.
    pub fn negated(self) -> Comparator {
        match self {
            Comparator::Less => Comparator::GreaterOrEqual,
            Comparator::LessOrEqual => Comparator::Greater,
            Comparator::Greater => Comparator::LessOrEqual,
            Comparator::GreaterOrEqual => Comparator::Less,
            Comparator::Equal => Comparator::Unequal,
            Comparator::Unequal => Comparator::Equal,
        }
    }

    /// Whether it holds between sides that stand in this order.
    pub fn admits(self, order: Ordering) -> bool {
        match self {
            Comparator::Equal => order.is_eq(),
            Comparator::Unequal => order.is_ne(),
            Comparator::Less => order.is_lt(),
            Comparator::LessOrEqual => order.is_le(),
            Comparator::Greater => order.is_gt(),
            Comparator::GreaterOrEqual => order.is_ge(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arrow {
    Equivalent,
    Implies,
    Follows,
}

impl Arrow {
    /// The positions of the sides from which it concludes the other.
    pub fn sources(self) -> &'static [usize] {
        match self {
            Arrow::Equivalent => &[0, 1],
            Arrow::Implies => &[0],
            Arrow::Follows => &[1],
        }
    }
}
