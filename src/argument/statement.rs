//! What a verdict can rest on.

use std::sync::Arc;

use crate::elaborate::StatementId;
use crate::outcome::Role;
use crate::span::Span;

/// A chain, a `let` or an `assume`.
#[derive(Clone, Debug)]
pub struct Statement {
    pub id: StatementId,
    pub role: Role,
    pub extent: Extent,
    /// Its place in the file. One from the project's settings has none.
    pub span: Option<Span>,
    /// Its printed tag, or else the key by which the text cites it.
    pub label: Option<Arc<str>>,
    /// Of a `let` or an `assume`: as it is typed, with macros expanded.
    pub text: Option<Arc<str>>,
    /// The definitions that were written out in reading it.
    pub uses: Vec<StatementId>,
}

/// Where a statement is in force, from its own place on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    Derivation,
    File,
    Project,
}
