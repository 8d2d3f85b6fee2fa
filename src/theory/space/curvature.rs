//! An arbitrary metric.
//!
//! A linear change of coordinates makes it flat at any one point, and leaves its derivatives there arbitrary. A formula
//! whose indices are all paired or free keeps its form under that change, so it is compared at such a point.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Space, Unwritable, Written, slope};
use crate::core::{Expr, Head, Level, Origin, Symbol};

pub(super) struct Curvature<'a> {
    space: &'a Space<'a>,
    inverse: Symbol,
    done: FxHashMap<Expr, Expr>,
}

impl<'a> Curvature<'a> {
    pub(super) fn new(space: &'a Space) -> Curvature<'a> {
        Curvature {
            space,
            inverse: space.metric_symbol.copy(Level::Upper),
            done: FxHashMap::default(),
        }
    }

    /// The diagonal at the flat point.
    pub(super) fn sign(value: usize) -> Expr {
        Expr::integer(if value == 0 { -1 } else { 1 })
    }

    /// An entry of the metric or, with upper indices, of its inverse, as a function of position.
    pub(super) fn entry(&self, level: Level, mut place: [usize; 2]) -> Expr {
        place.sort_unstable();
        let whole = if level == Level::Upper {
            &self.inverse
        } else {
            &self.space.metric_symbol
        };
        Expr::call(
            &whole.member(&place.map(|value| value as i64)),
            self.space.field_arguments(),
        )
    }

    /// The level and the place of an entry, and the positions of the coordinates that differentiate it.
    fn as_entry<'e>(&self, expr: &'e Expr) -> Option<(Level, [usize; 2], &'e [u8])> {
        let Head::Apply(member, positions) = expr.head() else {
            return None;
        };
        let Origin::Member(whole, place) = member.origin() else {
            return None;
        };
        let level = if *whole == self.inverse {
            Level::Upper
        } else {
            (*whole == self.space.metric_symbol).then_some(Level::Lower)?
        };
        Some((
            level,
            place.iter().map(|value| *value as usize).collect_array()?,
            positions,
        ))
    }

    pub(super) fn at_flat_point(&mut self, expr: &Expr) -> Written<Expr> {
        self.flattened(&self.space.carried_out(expr)?)
    }

    fn flattened(&mut self, expr: &Expr) -> Written<Expr> {
        if let Some(done) = self.done.get(expr) {
            return Ok(done.clone());
        }
        let moves_point = matches!(expr.head(), Head::Derivative | Head::Antiderivative(_))
            || expr.head().bound_variable().is_some();
        let value = match self.as_entry(expr) {
            None if moves_point && expr.any(|part| self.as_entry(part).is_some()) => {
                return Err(Unwritable::NotCovariant);
            }
            None if *expr.head() == Head::Mul => expr
                .args()
                .iter()
                .map(|factor| self.flattened(factor))
                .process_results(|factors| Expr::pruned_product(factors))?,
            None => expr.try_map(|arg| self.flattened(arg))?,
            Some((_, [row, column], [])) if row == column => Curvature::sign(row),
            Some((_, _, [])) => Expr::integer(0),
            Some((Level::Lower, ..)) => expr.clone(),
            Some((Level::Upper, place, positions)) => {
                self.flattened(&self.slope_of_inverse(place, positions)?)?
            }
        };
        self.done.insert(expr.clone(), value.clone());
        Ok(value)
    }

    /// `∂(g⁻¹) = -g⁻¹ (∂g) g⁻¹`, differentiated by the other coordinates.
    fn slope_of_inverse(&self, [row, column]: [usize; 2], positions: &[u8]) -> Written<Expr> {
        let arguments = self.space.field_arguments();
        let by = |expr: Expr, position: &u8| {
            slope(
                &expr,
                arguments[usize::from(*position)]
                    .as_symbol()
                    .ok_or(Unwritable::Operation)?,
            )
        };
        let mut terms = Vec::new();
        for (first, second) in self
            .space
            .range
            .values()
            .cartesian_product(self.space.range.values())
        {
            let middle = by(self.entry(Level::Lower, [first, second]), &positions[0])?;
            terms.push(
                -self.entry(Level::Upper, [row, first])
                    * middle
                    * self.entry(Level::Upper, [second, column]),
            );
        }
        positions[1..].iter().try_fold(Expr::sum(terms), by)
    }
}
