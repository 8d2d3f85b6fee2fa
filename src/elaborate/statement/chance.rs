//! Statements about events, distributions and samples.

use super::Declarer;
use crate::elaborate::unread::Read;
use crate::notation::Node;

/// What a statement says that a symbol is, in probability.
#[derive(Clone, Debug, PartialEq, Hash)]
pub enum Chance {}

impl Declarer<'_> {
    /// Returns whether the words, which follow "is" or "are", speak of probability.
    pub(super) fn chance(&mut self, _subjects: &[&Node], _words: &str) -> Read<bool> {
        Ok(false)
    }
}
