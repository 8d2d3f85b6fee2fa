//! Reads the units after a number.

use super::Reader;
use super::nodes::{Rest, function_symbol, is_unit};
use crate::core::{Expr, Stem, Symbol};
use crate::elaborate::unread::Read;
use crate::elaborate::{conventions, units};
use crate::notation::{Kind, Node, Operator};

impl Reader<'_> {
    /// Upright letters and words after a number are units, unless the text uses them as names.
    pub(super) fn is_at_unit(&self, rest: Rest) -> bool {
        let is_name = |node: &Node| {
            self.usage.foreign.is_upright_name(node) || self.scope.is_own(&function_symbol(node))
        };
        is_unit(rest) && (rest[0].is_unit() || !is_name(&rest[0]))
    }

    /// Takes a run such as `kg m/s²`, in which a slash divides by all that follows it.
    pub(super) fn units(&mut self, rest: &mut Rest) -> Read {
        let (mut factors, mut is_divided) = (Vec::new(), false);
        loop {
            let operator = rest.first().and_then(Node::operator);
            let joins = matches!(operator, Some(Operator::Slash | Operator::Dot));
            let mut after = &rest[usize::from(joins)..];
            if !is_unit(after) {
                return Ok(Expr::product(factors));
            }
            is_divided |= operator == Some(Operator::Slash);
            let mut names = String::new();
            if after[0].letter() == Some(conventions::MICRO) {
                names.push(conventions::MICRO.glyph);
                after = &after[1..];
            }
            let node = &after[0];
            match &node.kind {
                Kind::Word(text) | Kind::Text(text) | Kind::Unit(text) => names += text.trim(),
                _ => names.extend(node.letter().map(|letter| letter.glyph)),
            }
            *rest = &after[1..];
            for (number, quotient) in names.split('/').enumerate() {
                is_divided |= number > 0;
                let mut own: Vec<Expr> = quotient
                    .split([' ', '·'])
                    .filter(|name| !name.is_empty())
                    .map(|name| self.unit(name))
                    .collect();
                if names.ends_with(quotient)
                    && let Some(last) = own.pop()
                {
                    own.push(self.raised(last, node)?);
                }
                factors.push(Expr::product(own).powi(if is_divided { -1 } else { 1 }));
            }
        }
    }

    /// What the author marks as a unit is one wherever it stands. In `.deriv` text it is a name, as other units are.
    pub(super) fn marked_unit(&mut self, symbol: &str) -> Expr {
        if self.is_note() {
            return self.unit(symbol);
        }
        self.traits.may_have_units = true;
        Expr::symbol(&Symbol::written(Stem::Word(symbol.into())))
    }

    fn unit(&mut self, name: &str) -> Expr {
        units::named(name).unwrap_or_else(|| {
            self.traits.has_unknown_units = true;
            units::unknown(name)
        })
    }
}
