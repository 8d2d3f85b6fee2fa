//! Finds labels, tags, citations and boxes. It is a pass of its own, since they also stand in text that the tree leaves out.

use pest::Parser;

use super::parse::{Grammar, Rule, first_token, span, unbraced};
use crate::notation::Row;
use crate::notation::annotation::{Annotated, Annotation, Content, Label, Reference};
use crate::span::Span;

/// The text must be within the parser's limits.
pub(super) fn annotated(row: Row, text: &str) -> Annotated {
    let (mut annotations, mut boxes) = (Vec::new(), Vec::new());
    let (mut end, mut row_start) = (0, 0);
    while let Some(distance) = text[end..].find('\\') {
        let start = end + distance;
        let command = first_token(&text[start..]);
        end = start + command.len();
        let content: fn(Reference) -> Content = match command {
            r"\label" => |key| Content::Label(Label::Key(key)),
            r"\tag" => |tag| Content::Label(Label::Tag(tag)),
            r"\eqref" | r"\ref" => Content::Citation,
            r"\boxed" | r"\Aboxed" => {
                boxes.extend(reference_at(text, start).map(|content| content.span));
                continue;
            }
            r"\\" | r"\cr" | r"\newline" => {
                row_start = end;
                continue;
            }
            _ => continue,
        };
        if let Some(reference) = reference_at(text, start) {
            end = reference.span.end;
            annotations.push(Annotation {
                content: content(reference),
                row_start,
            });
        }
    }
    Annotated {
        row,
        annotations,
        boxes,
    }
}

fn reference_at(text: &str, start: usize) -> Option<Reference> {
    let argument = Grammar::parse(Rule::naming, &text[start..]).ok()?.next()?;
    Some(Reference {
        name: unbraced(argument.as_str()).trim().into(),
        span: Span::new(start, start + span(&argument).end),
    })
}
