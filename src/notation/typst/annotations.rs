//! Finds the labels, references and frames within a formula.

use typst_syntax::{SyntaxKind, ast};

use super::syntax::Part;
use crate::notation::Row;
use crate::notation::annotation::{Annotated, Annotation, Content, Label, Reference};

pub(super) fn annotated(row: Row, formula: Option<Part>) -> Annotated {
    let (mut annotations, mut boxes, mut row_start) = (Vec::new(), Vec::new(), 0);
    let mut taken = 0;
    let mut note = |part: Part| {
        if part.kind() == SyntaxKind::Linebreak {
            row_start = part.span().end;
        }
        boxes.extend(framed(part).map(|_| part.span()));
        if let Some(content) = reference(part).filter(|_| part.span().start >= taken) {
            annotations.push(Annotation { content, row_start });
            taken = part.span().end;
        }
    };
    formula.inspect(|formula| formula.visit(&mut note));
    Annotated {
        row,
        annotations,
        boxes,
    }
}

/// The label `#<name>`, or the citation `#ref(<name>)`.
pub(super) fn reference(part: Part) -> Option<Content> {
    let named = |label: Part| {
        Some(Reference {
            name: label.node.cast::<ast::Label>()?.get().into(),
            span: part.span(),
        })
    };
    match argument_of("ref", part) {
        Some(label) => named(label).map(Content::Citation),
        None => named(part).map(|key| Content::Label(Label::Key(key))),
    }
}

/// What `#rect(..)` frames.
pub(super) fn framed(part: Part) -> Option<Part> {
    argument_of("rect", part)
}

fn argument_of<'a>(function: &str, call: Part<'a>) -> Option<Part<'a>> {
    let callee = call.parts().next()?;
    (call.kind() == SyntaxKind::FuncCall && callee.text() == function).then_some(())?;
    let mut arguments = call.arguments().into_iter();
    Some(arguments.find(|argument| argument.name.is_none())?.value)
}
