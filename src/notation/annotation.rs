//! Labels and citations. They are kept beside the tree, so that nothing that reads a row has to step over them.

use std::sync::Arc;

use super::tree::Row;
use crate::span::Span;

/// A formula's tree, with the annotations that [`split_chains`](super::split_chains) hands to its chains.
#[derive(Clone, Debug)]
pub struct Annotated {
    pub row: Row,
    /// In the order of the text.
    pub(super) annotations: Vec<Annotation>,
    /// The parts of the text that are framed as results.
    pub boxes: Vec<Span>,
}

/// What a formula is called.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Label {
    /// The name by which the source cites it.
    Key(Reference),
    /// The number or mark that is printed beside it.
    Tag(Reference),
}

/// The name of a formula, where it is given or cited.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reference {
    pub name: Arc<str>,
    /// The whole command that holds the name.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(super) struct Annotation {
    pub content: Content,
    /// The offset at which its row of the source starts.
    pub row_start: usize,
}

#[derive(Clone, Debug)]
pub(super) enum Content {
    Label(Label),
    Citation(Reference),
}
