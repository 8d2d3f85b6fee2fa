//! Applies subscripts, primes and superscripts to a value.

use super::Reader;
use super::nodes::is_transpose_mark;
use crate::core::{Builtin, Expr, Head};
use crate::elaborate::unread::{NotUnderstood, Read, Unread};
use crate::elaborate::{Foreign, Topic, conventions};
use crate::notation::{Bracket, Kind, Node, Operator};
use crate::theory::Outline;

const HALF_TURN_IN_DEGREES: i64 = 180;

pub(super) fn radians(degrees: &Expr) -> Expr {
    degrees * Expr::leaf(Head::Pi) / Expr::integer(HALF_TURN_IN_DEGREES)
}

impl Reader<'_> {
    /// Applies the subscript of something other than a letter.
    pub(super) fn lowered(&mut self, value: Expr, node: &Node) -> Read {
        match (&node.subscript, &node.kind) {
            // These have read their own subscripts.
            (None, _) | (_, Kind::Group(Bracket::DoubleBar | Bracket::Angle, ..)) => Ok(value),
            (_, Kind::Number(_)) if value.is_zero() || value.is_one() => {
                Ok(value.then(Builtin::Filled))
            }
            (Some(script), Kind::Group(Bracket::Round | Bracket::Square, ..)) if matches!(&**script, [only] if only.operator() == Some(Operator::Plus)) => {
                Ok(Builtin::Max.of([value, Expr::integer(0)]))
            }
            (Some(script), Kind::Group(..) | Kind::Grid(_)) => {
                Expr::entry(&value, &self.indices(script)?)
                    .ok_or_else(|| Unread::at(node.span, NotUnderstood::EntryIndices))
            }
            _ => Err(Unread::at(node.span, NotUnderstood::Subscript)),
        }
    }

    /// Applies the primes of something other than a letter.
    pub(super) fn primed(&mut self, value: Expr, node: &Node) -> Read {
        if node.primes == 0 {
            return Ok(value);
        }
        if node.numeral().is_some() {
            return Err(Unread::at(node.span, NotUnderstood::PrimedNumber));
        }
        let is_transpose =
            (self.is_note() && self.usage.has_transposing_prime) || self.mentions_matrix(&value);
        if node.primes == 1 && self.usually(is_transpose, Topic::PrimeOnBrackets) {
            return Ok(value.then(Builtin::Transpose));
        }
        let variable = self
            .likely_variable(&value)
            .ok_or_else(|| Unread::at(node.span, NotUnderstood::PrimeVariable))?;
        Ok(value.derivative(&Expr::symbol(&variable), Expr::integer(node.primes.into())))
    }

    /// Applies the superscript of `node`.
    pub(super) fn raised(&mut self, value: Expr, node: &Node) -> Read {
        let Some(script) = &node.superscript else {
            return Ok(value);
        };
        if self.is_note() && self.usage.foreign.has_upper_index(node) {
            return Err(Unread::at(node.span, Foreign::Indices));
        }
        Ok(match &**script {
            mark if self.transposes(mark, &value) => value.then(Builtin::Transpose),
            [minus, mark @ ..]
                if minus.operator() == Some(Operator::Minus) && self.transposes(mark, &value) =>
            {
                value.powi(-1).then(Builtin::Transpose)
            }
            [mark] if mark.operator() == Some(Operator::Circle) => {
                if self.usually(true, Topic::DegreeSign) {
                    radians(&value)
                } else {
                    value
                }
            }
            [mark] if mark.operator() == Some(Operator::Star) => {
                self.guess_in_note();
                value.then(Builtin::Conjugate)
            }
            [mark, power @ ..]
                if mark.operator() == Some(Operator::Dagger) && !power.is_empty() =>
            {
                self.guess_in_note();
                value.adjoint().pow(&self.expression(power)?)
            }
            [mark] if self.is_adjoint_mark(mark, &value) => {
                self.guess_in_note();
                value.adjoint()
            }
            _ => {
                let had_bare_number = self.traits.has_bare_number;
                let exponent = self.expression(script)?;
                // An exponent has no unit to lack.
                self.traits.has_bare_number = had_bare_number;
                if self.keeps_powers
                    && value.as_number().is_some()
                    && exponent.as_integer().is_some_and(i64::is_positive)
                {
                    Expr::raw(Head::Pow, vec![value, exponent])
                } else {
                    value.pow(&exponent)
                }
            }
        })
    }

    /// An italic `T` above a scalar may be a power.
    fn transposes(&mut self, mark: &[Node], value: &Expr) -> bool {
        if !is_transpose_mark(mark) {
            return false;
        }
        let may_be_power =
            mark[0].letter() == Some(conventions::TRANSPOSE) && !mark[0].is_upright();
        if !may_be_power || self.mentions_matrix(value) {
            return true;
        }
        let is_variable = self.is_taken(conventions::TRANSPOSE)
            || self.usage.values.contains(&conventions::TRANSPOSE);
        // Nobody raises a capital to a power `T` that stands nowhere else.
        if self.is_note()
            && !is_variable
            && value.free_symbols().iter().any(conventions::is_capital)
        {
            return true;
        }
        self.usually(
            self.is_note() && !is_variable && !value.is_constant(),
            Topic::Constant(conventions::TRANSPOSE),
        )
    }

    pub(super) fn is_adjoint_mark(&self, mark: &Node, value: &Expr) -> bool {
        let is_letter = mark.letter() == Some(conventions::CONJUGATE_TRANSPOSE)
            && !self.is_taken(conventions::CONJUGATE_TRANSPOSE);
        mark.operator() == Some(Operator::Dagger)
            || (is_letter && self.outline(value) != Outline::Scalar)
    }
}
