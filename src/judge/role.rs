//! What a sign in a note is for: it may name something, pose an equation or make a claim.

use super::atoms::is_name;
use super::link::Link;
use crate::core::{Expr, Head};
use crate::notation::{Joint, Relation};

/// What a sign is for, as far as its place and the form of its sides tell.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// It may name something.
    Naming,
    /// It may pose an equation or a condition.
    Posing,
    Claiming,
}

pub(super) fn expressions<'a>(link: &'a Link) -> [Option<&'a Expr>; 2] {
    link.sides
        .each_ref()
        .map(|member| link.context.derivation.expression(link.run, member))
}

pub(super) fn role(link: &Link) -> Role {
    let Some(relation) = link.relation() else {
        return Role::Claiming;
    };
    let [left, right] = expressions(link);
    let (is_first, is_last) = (
        link.position == 0 || !link.run.signs[link.position - 1].0.is_step(),
        link.position + 1 == link.run.signs.len(),
    );
    let is_plain_name = |side: Option<&Expr>| {
        side.is_some_and(|side| {
            matches!(side.head(), Head::I | Head::E | Head::Pi)
                && relation.is_equality()
                && is_first
                || is_name(side) && !side.any(|part| {
                    *part.head() == Head::Derivative
                        || matches!(part.head(), Head::Apply(_, positions) if !positions.is_empty())
                })
                    && side
                        .args()
                        .iter()
                        .all(|arg| !arg.is_constant() || !matches!(side.head(), Head::Apply(..)))
        })
    };
    let has_letters = [left, right]
        .iter()
        .any(|side| side.is_none_or(|side| !side.free_names().is_empty() || side.any(is_name)));
    match () {
        () if matches!(relation, Relation::Defines | Relation::Posed)
            || is_first && is_plain_name(left) && !relation.is_inequality() =>
        {
            Role::Naming
        }
        () if !has_letters => Role::Claiming,
        () if is_last && is_plain_name(right) && !relation.is_inequality() && !is_first => {
            Role::Naming
        }
        () if is_first
            && (is_last
                || left.is_none_or(|left| {
                    is_name(left)
                        || left.any(|part| matches!(part.head(), Head::Probability(..)))
                        || left.is_constant()
                })) =>
        {
            Role::Posing
        }
        () if is_first && matches!(link.run.joint, Joint::Arrow(..))
            || is_last && right.is_some_and(Expr::is_zero) =>
        {
            Role::Posing
        }
        () if relation.is_inequality()
            && link.run.signs.len() == 2
            && link.run.signs.iter().all(|(own, _)| own.is_inequality()) =>
        {
            Role::Posing
        }
        () => Role::Claiming,
    }
}
