//! Which steps hold only modulo something, and the sides of a step without the notation of a methods course.

use std::borrow::Cow;

use super::{Obstacle, Step};
use crate::core::Expr;
use crate::elaborate::{Reading, Scope, Source, Unread, methods};
use crate::notation::{Node, Operator, Relation, split_modulus};

impl Step<'_> {
    /// The modulus that ends its right side or, in a chain of congruences, the nearest other side.
    pub fn modulus(&self) -> Option<&[Node]> {
        let chain = self.chain;
        let [left, right] = &self.sides;
        let is_congruence = match self.relation()? {
            Relation::Identical => true,
            // `a mod n = b mod n` compares remainders, and so does `r = a \bmod n`.
            Relation::Equal => {
                let has_sign = |row: &[Node]| {
                    row.iter()
                        .any(|node| node.operator() == Some(Operator::Modulus))
                };
                let is_loose = || {
                    self.context.derivation.is_note()
                        || chain
                            .signs
                            .iter()
                            .all(|sign| sign.relation != Relation::Identical)
                };
                let is_qualified = has_sign(&right.row)
                    || (chain.sides.last().is_some_and(|last| has_sign(&last.row)) && is_loose());
                is_qualified
                    && split_modulus(&left.row)
                        .is_none_or(|_| self.position > 0 && has_sign(&left.row))
            }
            _ => false,
        };
        if !is_congruence {
            return None;
        }
        let (earlier, later) = chain.sides.split_at(self.position + 1);
        let others = later.iter().skip(1).chain(earlier.iter().skip(1).rev());
        let mut sides = [&**right].into_iter().chain(others);
        sides
            .find_map(|side| split_modulus(&side.row))
            .map(|(_, modulus)| modulus)
    }

    /// The sides as remainders if it is a congruence, with transforms, impulses and recurrences written out; and the
    /// scope with what that notation takes for granted.
    pub(super) fn by_methods<'s>(
        &self,
        mut sides: [Expr; 2],
        scope: &'s Scope,
        reading: &Reading,
    ) -> Result<([Expr; 2], Cow<'s, Scope>), Obstacle> {
        let derivation = self.context.derivation;
        if let Some(modulus) = self.modulus() {
            let modulus = derivation
                .read(self.chain, modulus, reading)
                .map_err(Obstacle::Unread)?;
            sides = sides.map(|side| methods::reduced(&side, &modulus.branches[0]));
        }
        let written = methods::written_out(sides, scope, derivation.world, self.is_equality())
            .map_err(|what| Obstacle::Unread(Unread::at(self.sign, what)))?;
        let mut scope = Cow::Borrowed(scope);
        for proposition in written.propositions {
            scope.to_mut().assume(&proposition.by(Source::Convention));
        }
        Ok((written.sides, scope))
    }
}
