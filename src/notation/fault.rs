//! Why a piece of a formula cannot be read.

use std::sync::Arc;

use super::signs::{Bracket, Facing};

/// Commands and names are held as they were typed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    UnknownCommand {
        command: Arc<str>,
    },
    /// A standard command that has no meaning here. `typed` has its arguments too.
    Declined {
        command: Arc<str>,
        typed: Arc<str>,
    },
    UnknownCharacter {
        character: char,
    },
    MissingArgument {
        command: Arc<str>,
    },
    Unclosed(Bracket),
    ClosesNothing(Bracket),
    /// A matrix or a list of cases that begins and does not end.
    Unended {
        environment: Arc<str>,
    },
    /// The end of a matrix or a list of cases that did not begin.
    EndsNothing {
        command: Arc<str>,
    },
    /// An angle bracket without its partner.
    BraKet(Facing),
    /// A script without a base or without content.
    IncompleteScript,
    SecondScript,
    /// Something beside a chain that is neither joined to it nor prose.
    StandsApart,
    /// The limit is in bytes.
    TooLong {
        limit: usize,
    },
    TooManyDigits {
        limit: usize,
    },
    TooDeep {
        limit: usize,
    },
    BracketsTooDeep {
        limit: usize,
    },
    NotAFormula,
}

impl Fault {
    /// Whether a reader of the typeset page would see a bracket without its partner.
    pub fn is_unbalanced_visible_bracket(&self) -> bool {
        match self {
            Fault::Unclosed(bracket) | Fault::ClosesNothing(bracket) => {
                *bracket != Bracket::Invisible
            }
            _ => false,
        }
    }

    pub fn is_unknown_command(&self) -> bool {
        matches!(self, Fault::UnknownCommand { .. })
    }
}
