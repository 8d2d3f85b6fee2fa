//! Statements that give a letter to a special function.

use super::Declarer;
use crate::elaborate::unread::Read;
use crate::notation::Node;

/// What a statement says that a function or a family is.
#[derive(Clone, Debug, PartialEq, Hash)]
pub enum Special {}

impl Declarer<'_> {
    /// Returns whether the words, which follow "is" or "are", name a special function.
    pub(super) fn special(&mut self, _subjects: &[&Node], _words: &str) -> Read<bool> {
        Ok(false)
    }
}
