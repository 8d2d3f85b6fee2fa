//! What kind of thing a symbol stands for.

use super::Expr;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Type {
    /// Of the value itself, or of its entries.
    pub sort: Sort,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Sort {
    Integer,
    #[default]
    Real,
    Complex,
}

/// A function has the kind of its values.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Kind {
    #[default]
    Scalar,
    /// A scalar that is positive by its nature, such as a weight.
    Positive,
    /// A number of rows or columns.
    Dimension,
    /// A family, such as the group sizes `nᵢ`, whose members are the lengths of sums.
    Lengths,
    /// A vector is a matrix with one column.
    Matrix(Shape),
    /// A positive function about which nothing else is known.
    Density,
    /// One distribution, from which all its marginal and conditional probabilities follow.
    JointDistribution,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    pub rows: Expr,
    pub columns: Expr,
}

impl Type {
    pub const POSITIVE: Type = Type {
        sort: Sort::Real,
        kind: Kind::Positive,
    };

    pub fn scalar(sort: Sort) -> Type {
        Type {
            sort,
            kind: Kind::Scalar,
        }
    }
}

impl Shape {
    pub fn scalar() -> Shape {
        Shape::column(Expr::integer(1))
    }

    pub fn column(rows: Expr) -> Shape {
        Shape {
            rows,
            columns: Expr::integer(1),
        }
    }

    pub fn square(size: Expr) -> Shape {
        Shape {
            rows: size.clone(),
            columns: size,
        }
    }

    pub fn transposed(self) -> Shape {
        Shape {
            rows: self.columns,
            columns: self.rows,
        }
    }

    pub fn map(&self, mut change: impl FnMut(&Expr) -> Expr) -> Shape {
        Shape {
            rows: change(&self.rows),
            columns: change(&self.columns),
        }
    }

    pub fn is_scalar(&self) -> bool {
        self.rows.is_one() && self.columns.is_one()
    }

    pub fn is_square(&self) -> bool {
        self.rows == self.columns
    }
}
