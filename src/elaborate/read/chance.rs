//! Reads events, conditional moments, entropies and extrema.

use super::Reader;
use super::nodes::Rest;
use crate::core::Expr;
use crate::elaborate::unread::Read;
use crate::notation::Node;

impl Reader<'_> {
    /// `None` if the node starts no such notation.
    pub(super) fn chance_notation(&mut self, _node: &Node, _rest: &mut Rest) -> Read<Option<Expr>> {
        Ok(None)
    }
}
