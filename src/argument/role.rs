//! What each sign of a chain is for, as far as its place and the form of its sides tell.

use super::{Chain, Derivation, Role};
use crate::core::{Expr, Head};
use crate::elaborate::is_term;
use crate::notation::{Joint, Relation};

/// In `.deriv` text every sign makes a claim.
pub(super) fn roles(derivation: &Derivation, chain: &Chain) -> Vec<Role> {
    let role = |position: usize| {
        if !derivation.is_note() {
            return Role::Claim;
        }
        let [left, right] =
            [position, position + 1].map(|side| derivation.expression(chain, &chain.sides[side]));
        let is_first = position == 0 || !chain.signs[position - 1].relation.is_step();
        let is_last = position + 1 == chain.signs.len();
        Place {
            chain,
            relation: chain.signs[position].relation,
            left,
            right,
            is_first,
            is_last,
        }
        .role()
    };
    (0..chain.signs.len()).map(role).collect()
}

/// One sign in its chain. A side that cannot be read is absent.
struct Place<'a> {
    chain: &'a Chain,
    relation: Relation,
    left: Option<&'a Expr>,
    right: Option<&'a Expr>,
    is_first: bool,
    is_last: bool,
}

impl Place<'_> {
    fn role(&self) -> Role {
        if self.relation == Relation::Defines || (self.is_first && self.names(self.left)) {
            Role::Definition
        } else if !self.has_letters() && self.relation != Relation::Posed {
            Role::Claim
        } else if self.is_last && !self.is_first && self.names(self.right) {
            Role::Definition
        } else if self.poses() {
            Role::Premise
        } else {
            Role::Claim
        }
    }

    fn has_letters(&self) -> bool {
        let has_letters = |side: &Expr| !side.free_symbols().is_empty() || side.any(is_term);
        [self.left, self.right]
            .into_iter()
            .any(|side| side.is_none_or(has_letters))
    }

    /// Whether the side is a name that the sign could give a meaning.
    fn names(&self, side: Option<&Expr>) -> bool {
        let Some(side) = side.filter(|_| !self.relation.is_inequality()) else {
            return false;
        };
        let is_derivative = |part: &Expr| match part.head() {
            Head::Apply(_, positions) => !positions.is_empty(),
            head => *head == Head::Derivative,
        };
        match side.parts() {
            (Head::I | Head::E | Head::Pi, _) => self.is_first && self.relation.is_equality(),
            (Head::Apply(..), args) if args.iter().any(Expr::is_constant) => false,
            _ => is_term(side) && !side.any(is_derivative),
        }
    }

    fn poses(&self) -> bool {
        let is_subject =
            |left: &Expr| is_term(left) || left.is_constant() || left.any(Expr::is_probability);
        let opens_equation = self.is_last
            || self.left.is_none_or(is_subject)
            || matches!(self.chain.joint, Joint::Arrow(..));
        let is_set_to_zero = self.is_last && self.right.is_some_and(Expr::is_zero);
        let is_range = matches!(&*self.chain.signs, [first, second] if first.relation.is_inequality() && second.relation.is_inequality());
        self.relation == Relation::Posed
            || (self.is_first && opens_equation)
            || is_set_to_zero
            || is_range
    }
}
