//! Reads `dx` and `d(...)` outside integrals and derivatives.

use super::Reader;
use super::derivative::is_differential_quotient;
use super::nodes::{Rest, round, without_superscript};
use crate::core::{Expr, Operation};
use crate::elaborate::unread::Read;
use crate::elaborate::{conventions, differentials};
use crate::notation::{Kind, Node};

impl Reader<'_> {
    /// `None` unless the node is a `d` that acts on what follows it.
    pub(super) fn differential(&mut self, mark: &Node, rest: &mut Rest) -> Read<Option<Expr>> {
        let is_mark = mark.letter() == Some(conventions::DIFFERENTIAL)
            && mark.is_bare()
            && (mark.is_upright() || !self.is_taken(conventions::DIFFERENTIAL));
        let has_one_operand = round(rest).is_none_or(|row| !row.iter().any(Node::is_separator));
        let Some(next) = rest.first().filter(|next| !next.is_infix()) else {
            return Ok(None);
        };
        if !is_mark || !has_one_operand || is_differential_quotient(rest) {
            return Ok(None);
        }
        let acts = mark.is_upright()
            || self
                .usage
                .foreign
                .acts_on(conventions::DIFFERENTIAL, Some(next));
        if (self.is_note() && !acts) || (!self.is_note() && self.scope.varying.is_none()) {
            return Ok(None);
        }
        // `dx²` is the square of `dx`.
        let is_power = next.superscript.is_some()
            && next.letter().is_some()
            && !self.named(next)?.took_superscript
            && !self.has_indices(next);
        let mut after = *rest;
        let operand = match &next.kind {
            _ if is_power => {
                after = &rest[1..];
                self.factor(&mut std::slice::from_ref(&without_superscript(next)))?
            }
            // In `dx (1 + y)` the brackets are a factor.
            Kind::Letter { .. } if !self.is_function_name(next) => {
                after = &rest[1..];
                self.factor(&mut &rest[..1])?
            }
            _ => self.factor(&mut after)?,
        };
        let differential = if self.is_note() {
            self.guess_in_note();
            Operation::Differential.of([operand])
        } else {
            let Some(total) = self
                .total_differential(&operand)
                .or(acts.then(|| Expr::integer(0)))
            else {
                return Ok(None);
            };
            total
        };
        *rest = after;
        if is_power {
            self.raised(differential, next)
        } else {
            Ok(differential)
        }
        .map(Some)
    }

    /// Whether a letter starts a differential, a vector, an operator or a unit, which is never part of an angle before it.
    pub(super) fn starts_physical_factor(&self, letter: &Node, after: Rest) -> bool {
        let symbol = super::nodes::function_symbol(letter);
        let has_differentials = self.is_note() || self.scope.varying.is_some();
        let is_differential = has_differentials
            && letter.letter() == Some(conventions::DIFFERENTIAL)
            && self
                .usage
                .foreign
                .acts_on(conventions::DIFFERENTIAL, after.first());
        let is_pauli_matrix = conventions::pauli_axis(&symbol).is_some()
            && (self.scope.settings.has_pauli_matrices || self.usage.foreign.is_quantum);
        let is_identity = conventions::is_identity_operator(&symbol)
            && (self.scope.settings.has_pauli_matrices || self.usage.foreign.is_quantum);
        let is_vector = self.is_spatial_vector(&Expr::symbol(&symbol));
        is_differential
            || is_pauli_matrix
            || is_identity
            || is_vector
            || self.scope.is_operator(&symbol)
            || self.scope.is_field(&symbol)
            || self.is_at_si_unit(std::slice::from_ref(letter))
    }

    fn is_function_name(&self, node: &Node) -> bool {
        let symbol = super::nodes::function_symbol(node);
        let has_parameters = self
            .scope
            .definition(&symbol)
            .is_some_and(|(definition, _)| !definition.parameters().is_empty());
        has_parameters
            || self.scope.is_function(&symbol)
            || (self.is_note() && self.usage.calls.contains_key(&symbol))
    }

    /// `None` if nothing in the operand is said to vary.
    fn total_differential(&mut self, operand: &Expr) -> Option<Expr> {
        let (varying, source) = self.scope.varying.as_ref()?;
        let total = differentials::total(operand, &|symbol| varying.contains(symbol), &|symbol| {
            self.scope.matrix(symbol).is_some()
        })?;
        self.traits.sources.insert(*source);
        Some(total)
    }
}
