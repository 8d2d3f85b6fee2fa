//! Square matrices that have their assumed properties exactly.
//!
//! Each is a diagonal matrix between two others that are invertible, so the diagonal alone makes
//! it singular, definite or indefinite.

use std::ops::Range;

use fastrand::Rng;

use super::Style;
use crate::core::{Expr, NoValue, Properties};
use crate::numeric::{Evaluated, Tensor, Value};
use crate::rational::Rational;

/// Unremarkable entries are odd binary fractions of about 1.
const NUMERATORS: Range<i64> = 40..220;
const DENOMINATOR: i64 = 128;
/// Reflections in small whole vectors keep the fractions of a rotation short.
const LARGEST_NORMAL: i64 = 9;
/// The work of one product of fractions.
const PRODUCT_WORK: usize = 8;
/// The factor by which a matrix is tiny, huge or nearly singular.
const EXTREME_FACTOR: i64 = 1 << 12;

pub(super) struct MatrixChoice<'a> {
    pub random: &'a mut Rng,
    pub style: Style,
    pub size: usize,
    pub properties: Properties,
    /// Whether to take the eigenvalues of a symmetric matrix positive, though nothing says so.
    pub prefers_positive: bool,
}

impl MatrixChoice<'_> {
    /// The entries by rows.
    pub(super) fn entries(&mut self) -> Evaluated<Vec<Value>> {
        let numbers = |matrix: Tensor| -> Evaluated<Vec<Rational>> {
            matrix
                .entries
                .iter()
                .map(|entry| entry.as_number().cloned().ok_or(NoValue::Imprecise))
                .collect()
        };
        let has_real_property = self.properties.is_symmetric
            || self.properties.is_orthogonal
            || self.properties.is_antisymmetric;
        if !self.properties.is_complex() || has_real_property {
            self.properties.is_orthogonal |= self.properties.is_unitary;
            self.properties.is_symmetric |= self.properties.is_hermitian;
            return Ok(numbers(self.matrix()?)?
                .into_iter()
                .map(Value::Exact)
                .collect());
        }
        let [real, imaginary] = self.complex_matrix()?.map(numbers);
        Ok(real?
            .into_iter()
            .zip(imaginary?)
            .map(|(real, imaginary)| Value::Complex(real, imaginary))
            .collect())
    }

    /// The real and the imaginary part of `U D V`, for unitary `U` and `V`. A hermitian one has `V = U†`.
    fn complex_matrix(&mut self) -> Evaluated<[Tensor; 2]> {
        let left = self.unitary()?;
        if !self.properties.is_hermitian {
            return Ok(left);
        }
        self.properties.is_orthogonal = self.properties.is_unitary;
        let diagonal: Vec<Expr> = (0..self.size).map(|place| self.pivot(place)).collect();
        let diagonal = Tensor::from_diagonal(&diagonal);
        let [real, imaginary] = left.each_ref().map(Tensor::transposed);
        let adjoint = [real, imaginary.scaled(&Expr::integer(-1))];
        complex_product(
            &[left[0].times(&diagonal)?, left[1].times(&diagonal)?],
            &adjoint,
        )
    }

    /// Phases between two rotations. They are the points of the unit circle with rational parts.
    fn unitary(&mut self) -> Evaluated<[Tensor; 2]> {
        let slopes: Vec<Expr> = (0..self.size).map(|_| self.entry()).collect();
        let part = |top: &dyn Fn(&Expr) -> Expr| {
            let entries = slopes
                .iter()
                .map(|slope| top(slope) / (Expr::integer(1) + slope.powi(2)));
            Tensor::from_diagonal(&entries.collect::<Vec<_>>())
        };
        let phases = [
            part(&|slope| Expr::integer(1) - slope.powi(2)),
            part(&|slope| Expr::integer(2) * slope),
        ];
        let (left, right) = (self.rotation()?, self.rotation()?);
        let [real, imaginary] = phases.map(|part| left.times(&part)?.times(&right));
        Ok([real?, imaginary?])
    }

    pub(super) fn matrix(&mut self) -> Evaluated<Tensor> {
        let properties = self.properties;
        if properties.is_antisymmetric {
            let triangle = self.unit_triangle();
            return Tensor::zip(&[triangle.transposed(), triangle], |pair| {
                &pair[0] - &pair[1]
            });
        }
        let diagonal: Vec<Expr> = (0..self.size).map(|place| self.pivot(place)).collect();
        let diagonal = Tensor::from_diagonal(&diagonal);
        if properties.is_diagonal || self.style == Style::Uniform {
            return Ok(diagonal);
        }
        let is_symmetric = properties.is_symmetric || properties.is_positive_definite;
        let left = if properties.is_orthogonal {
            self.rotation()?
        } else {
            self.unit_triangle()
        };
        let right = if is_symmetric {
            left.transposed()
        } else if properties.is_orthogonal {
            Tensor::identity(self.size)
        } else {
            self.unit_triangle().transposed()
        };
        left.times(&diagonal)?.times(&right)
    }

    pub(super) fn work(&self) -> i64 {
        let products = if self.properties.is_orthogonal || self.properties.is_complex() {
            2 + self.size
        } else {
            2
        };
        (PRODUCT_WORK * products * self.size.pow(3)) as i64
    }

    /// An entry of the diagonal.
    fn pivot(&mut self, place: usize) -> Expr {
        let properties = self.properties;
        let is_positive =
            properties.is_positive_definite || (self.prefers_positive && !properties.is_orthogonal);
        let is_negative = match self.style {
            _ if is_positive => false,
            Style::Uniform | Style::Rising => false,
            Style::Negative => true,
            Style::Falling => place == 0,
            _ => self.random.bool(),
        };
        let may_vanish = !is_positive && !properties.is_invertible;
        let magnitude = match self.style {
            _ if properties.is_orthogonal => Expr::integer(1),
            Style::Uniform => Expr::integer(1),
            Style::Least if may_vanish => Expr::integer(0),
            Style::Special if may_vanish && place > 0 => Expr::integer(0),
            Style::Least => Expr::ratio(1, EXTREME_FACTOR),
            Style::Wide if place > 0 => self.magnitude() * Expr::ratio(1, EXTREME_FACTOR),
            Style::Greatest => self.magnitude() * Expr::integer(EXTREME_FACTOR),
            _ => self.magnitude(),
        };
        if is_negative { -magnitude } else { magnitude }
    }

    fn unit_triangle(&mut self) -> Tensor {
        Tensor::from_fn(self.size, self.size, |row, column| {
            if row > column {
                self.entry()
            } else {
                Expr::integer((row == column).into())
            }
        })
    }

    /// An even number of reflections, and enough to make any rotation.
    fn rotation(&mut self) -> Evaluated<Tensor> {
        let mut rotation = Tensor::identity(self.size);
        for _ in 0..self.size / 2 * 2 {
            let largest = if self.style.is_round() {
                2
            } else {
                LARGEST_NORMAL
            };
            let mut part = || {
                Expr::integer(
                    self.random.i64(1..=largest) * if self.random.bool() { 1 } else { -1 },
                )
            };
            let normal: Vec<Expr> = (0..self.size).map(|_| part()).collect();
            let scale = Expr::integer(-2) / Expr::sum(normal.iter().map(|part| part.powi(2)));
            let reflection = Tensor::from_fn(self.size, self.size, |row, column| {
                Expr::integer((row == column).into()) + &scale * &normal[row] * &normal[column]
            });
            rotation = rotation.times(&reflection)?;
        }
        Ok(rotation)
    }

    fn entry(&mut self) -> Expr {
        let mut magnitude = self.magnitude();
        // Steep and shallow entries point a nearly singular matrix in every direction.
        if self.style == Style::Wide {
            magnitude = magnitude.powi(3);
        }
        if self.random.bool() {
            magnitude
        } else {
            -magnitude
        }
    }

    fn magnitude(&mut self) -> Expr {
        if self.style.is_round() {
            Expr::integer(self.random.i64(1..=2))
        } else {
            Expr::ratio(self.random.i64(NUMERATORS) | 1, DENOMINATOR)
        }
    }
}

/// Each matrix is its real and its imaginary part.
fn complex_product([a, b]: &[Tensor; 2], [c, d]: &[Tensor; 2]) -> Evaluated<[Tensor; 2]> {
    let real = Tensor::zip(&[a.times(c)?, b.times(d)?], |pair| &pair[0] - &pair[1])?;
    Ok([real, Tensor::zip(&[a.times(d)?, b.times(c)?], Expr::sum)?])
}
