//! The records of what is wrong with a text, as opposed to its mathematics.

use super::english::{self, unread};
use crate::argument::Flaw;
use crate::document::Skip;
use crate::notation::Notation;
use crate::outcome::Problem;
use crate::span::Span;

pub fn error(flaw: &Flaw, notation: &dyn Notation) -> Problem {
    match flaw {
        Flaw::InFile(span, cause) => Problem {
            span: *span,
            message: unread::message(cause, notation),
            hint: unread::hint(cause, notation),
        },
        Flaw::InSettings(statement, cause) => Problem::new(
            Span::default(),
            unread::in_settings(statement, cause, notation),
        ),
    }
}

pub fn needless_skip(skip: &Skip) -> Problem {
    Problem::new(skip.comment, english::NEEDLESS_SKIP)
}
