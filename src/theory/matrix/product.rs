//! How a product of matrices associates.
//!
//! It runs from left to right, but a row that follows anything other than a column starts a
//! scalar, as in `A xᵀ y`. Shape inference makes that grouping explicit for every later stage.

use crate::core::{Builtin, Expr, Shape};
use crate::theory::infer::{Inference, Mismatch, Shaped};

/// A shape without its sizes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outline {
    Scalar,
    Column,
    Row,
    Matrix,
}

impl Outline {
    pub fn of(shape: &Shape) -> Outline {
        Outline::with_single(shape.rows.is_one(), shape.columns.is_one())
    }

    fn with_single(row: bool, column: bool) -> Outline {
        match (row, column) {
            (true, true) => Outline::Scalar,
            (false, true) => Outline::Column,
            (true, false) => Outline::Row,
            (false, false) => Outline::Matrix,
        }
    }

    pub fn transposed(self) -> Outline {
        match self {
            Outline::Column => Outline::Row,
            Outline::Row => Outline::Column,
            other => other,
        }
    }

    /// Whether a factor multiplies the one before it, and does not start a scalar.
    fn continues(self, left: Outline) -> bool {
        self != Outline::Row || left == Outline::Column
    }

    pub fn of_product(factors: impl IntoIterator<Item = Outline>) -> Outline {
        let mut open: Vec<Outline> = Vec::new();
        for mut factor in factors
            .into_iter()
            .filter(|factor| *factor != Outline::Scalar)
        {
            if let Some(left) = open.pop_if(|left| factor.continues(*left)) {
                factor = Outline::with_single(left == Outline::Row, factor == Outline::Column);
            }
            if factor != Outline::Scalar {
                open.push(factor);
            }
        }
        open.pop().unwrap_or(Outline::Scalar)
    }
}

/// Neighbouring factors that have been multiplied, but do not yet make a scalar.
struct Group {
    /// The positions of the factors.
    members: Vec<usize>,
    shape: Shape,
}

impl Inference<'_> {
    pub(in crate::theory) fn product(&mut self, factors: &[Expr]) -> Result<Shaped, Mismatch> {
        let mut typed: Vec<Expr> = Vec::new();
        let mut open: Vec<Group> = Vec::new();
        for (position, factor) in factors.iter().enumerate() {
            let (factor, shape) = self.infer(factor)?;
            typed.push(factor);
            if shape.is_scalar() {
                continue;
            }
            let mut group = Group {
                members: vec![position],
                shape,
            };
            let outline = |group: &Group| Outline::of(&self.sizes.current(&group.shape));
            if let Some(left) = open.pop_if(|left| outline(&group).continues(outline(left))) {
                group = self.multiplied(left, group)?;
            }
            if !group.shape.is_scalar() {
                open.push(group);
            } else if !open.is_empty() {
                close_inner_scalar(&mut typed, &group.members);
            }
        }
        let shapes: Vec<Shape> = open
            .iter()
            .map(|group| self.sizes.current(&group.shape))
            .collect();
        match shapes.as_slice() {
            [] => Ok((Expr::product(typed), Shape::scalar())),
            [only] => Ok((Expr::product(typed), only.clone())),
            [left, right, ..] => Err(Mismatch::Product([left.clone(), right.clone()])),
        }
    }

    fn multiplied(&mut self, left: Group, right: Group) -> Result<Group, Mismatch> {
        let [first, second] = [&left.shape, &right.shape].map(|shape| self.sizes.current(shape));
        // Unification would make the right factor a row, which it is not meant to be.
        let is_column_times_tall = first.columns.is_one() && !second.rows.is_one();
        if is_column_times_tall || !self.sizes.unify(&first.columns, &second.rows) {
            return Err(Mismatch::Product([first, second]));
        }
        let shape = Shape {
            rows: first.rows,
            columns: second.columns,
        };
        Ok(Group {
            members: [left.members, right.members].concat(),
            shape: self.sizes.current(&shape),
        })
    }
}

/// Makes one factor of those that form a scalar inside a longer product: the trace of a 1 by 1 matrix.
fn close_inner_scalar(factors: &mut [Expr], members: &[usize]) {
    let taken = members
        .iter()
        .map(|position| std::mem::replace(&mut factors[*position], Expr::integer(1)));
    let scalar = Expr::product(taken).then(Builtin::Trace);
    factors[members[0]] = scalar;
}
