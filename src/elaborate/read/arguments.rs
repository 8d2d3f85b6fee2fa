//! Reads the arguments in the brackets after a function.

use super::Reader;
use super::nodes::{Rest, arguments, take_if};
use crate::core::Expr;
use crate::elaborate::unread::{Malformed, NotUnderstood, Read, Unread};
use crate::notation::{Bracket, Kind, Node};

impl Reader<'_> {
    /// Takes the brackets that come next as arguments. Their scripts apply to the result.
    pub(super) fn applied(
        &mut self,
        rest: &mut Rest,
        apply: impl FnOnce(&mut Self, Vec<Expr>) -> Read,
    ) -> Read {
        self.applied_by(Self::each_argument, rest, apply)
    }

    pub(super) fn each_argument(&mut self, parts: &[&[Node]]) -> Read<Vec<Expr>> {
        parts.iter().map(|part| self.expression(part)).collect()
    }

    pub(super) fn applied_by(
        &mut self,
        read_arguments: impl FnOnce(&mut Self, &[&[Node]]) -> Read<Vec<Expr>>,
        rest: &mut Rest,
        apply: impl FnOnce(&mut Self, Vec<Expr>) -> Read,
    ) -> Read {
        let missing = || Unread::nowhere(Malformed::MissingOperand);
        let brackets = take_if(rest, |next| next.bracketed().is_some()).ok_or_else(missing)?;
        let mut row = brackets.bracketed().ok_or_else(missing)?;
        // Braces around brackets make two pairs.
        while let ([only], Kind::Group(Bracket::Invisible, ..)) = (&**row, &brackets.kind)
            && only.is_bare()
            && let Some(inner) = only.bracketed()
        {
            row = inner;
        }
        let values = read_arguments(self, &arguments(row))?;
        let value = apply(self, values)?;
        if brackets.subscript.is_some() {
            return Err(Unread::at(
                brackets.span,
                NotUnderstood::SubscriptAfterArguments,
            ));
        }
        let value = self.primed(value, brackets)?;
        self.raised(value, brackets)
    }
}
