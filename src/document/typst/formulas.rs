//! Hands on the equations and the `deriv:` comments of a Typst file, with their names expanded.

use typst_syntax::SyntaxKind;

use super::markup::Reader;
use super::output::Output;
use super::value::{Setting, Value};
use crate::document::Mapped;
use crate::document::directive::looks_like_step;
use crate::document::limits::{self, Limit};
use crate::notation::typst_syntax::{Part, within_depth};
use crate::notation::{Kind, Node, Notation, Typst};
use crate::span::Span;

impl Reader<'_, '_> {
    pub(super) fn equation(&mut self, equation: Part) {
        let origin = self.evaluator.origin(equation);
        if let Some(opener) = equation
            .parts()
            .next()
            .filter(|first| first.kind() == SyntaxKind::Error)
        {
            return self.builder.unclosed(self.file, opener.span());
        }
        if equation.node.len() > limits::FORMULA_BYTES {
            return self.builder.refuse(Limit::FormulaSize, origin);
        }
        equation.visit(&mut |part| {
            if matches!(
                part.kind(),
                SyntaxKind::LineComment | SyntaxKind::BlockComment
            ) {
                self.comment(part);
            }
        });
        self.show(equation);
    }

    /// Takes the value of an expression, if it is a formula.
    pub(super) fn show(&mut self, expression: Part) {
        let origin = self.evaluator.origin(expression);
        match self.evaluator.evaluate(expression) {
            Ok(Value::Content(content)) if content.setting != Setting::Text => {
                let mut output = Output::default();
                output.push(&content.text, origin);
                let mut text = output.finish().trimmed();
                if let Some(label) = self.label.take() {
                    let end = text.whole().end;
                    text.push_replacement(&format!(" #<{label}>"), Span::new(end, end));
                }
                self.builder
                    .add_formula(text, content.setting == Setting::Display, has_step);
            }
            Ok(_) => {}
            Err(limit) => self.builder.refuse(limit, origin),
        }
    }

    pub(super) fn comment(&mut self, comment: Part) {
        let whole = comment.span();
        let inside = comment.text()["//".len()..].trim_end_matches("*/");
        let start = whole.start + "//".len();
        for statement in self
            .builder
            .obey(self.file, whole, Span::new(start, start + inside.len()))
        {
            let origin = statement.whole();
            let expanded = self.statement(&statement, origin);
            self.builder.statement(expanded, origin);
        }
    }

    /// The words of a statement pass for unknown names, and so stay as they are.
    fn statement(&mut self, text: &Mapped, origin: Span) -> Result<Mapped, Limit> {
        if text.text().len() > limits::FORMULA_BYTES {
            return Err(Limit::FormulaSize);
        }
        let tree = within_depth(typst_syntax::parse_math(text.text())).ok_or(Limit::Depth)?;
        let offset = std::mem::replace(&mut self.evaluator.offset, origin.start);
        let expanded = self.evaluator.expanded(Part::root(&tree));
        self.evaluator.offset = offset;
        expanded
    }
}

/// Whether a formula has a step for a `skip` to apply to.
fn has_step(formula: &str) -> bool {
    fn holds_step(node: &Node) -> bool {
        match &node.kind {
            Kind::Grid(grid) | Kind::Cases(grid) => grid
                .iter()
                .flatten()
                .flat_map(|cell| cell.iter())
                .any(holds_step),
            kind => looks_like_step(kind),
        }
    }
    Typst.parse(formula).iter().any(holds_step)
}
