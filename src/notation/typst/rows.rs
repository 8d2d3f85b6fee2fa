//! Turns the nodes of `typst-syntax` into a row. Brackets stay single nodes until the row is complete.

use typst_syntax::{SyntaxKind, ast};

use super::annotations::{framed, reference};
use super::syntax::Part;
use crate::notation::brackets::pair_brackets;
use crate::notation::latex::building::{number, text_kind};
use crate::notation::{Fault, Kind, Node, Operator, Row};
use crate::span::Span;

/// A row while it is being built.
pub(super) struct Builder<'a> {
    /// The whole formula.
    pub text: &'a str,
    pub nodes: Vec<Node>,
}

impl<'a> Builder<'a> {
    pub fn new(text: &'a str) -> Builder<'a> {
        let nodes = Vec::new();
        Builder { text, nodes }
    }

    pub fn source(&self, part: Part) -> &'a str {
        &self.text[part.span().range()]
    }

    /// The unpaired nodes of a part by itself.
    pub fn flat(&self, part: Part) -> Vec<Node> {
        let mut inner = Builder::new(self.text);
        inner.push(part);
        inner.nodes
    }

    pub fn row(&self, part: Part) -> Row {
        let mut nodes = self.flat(part);
        mark_modulus(&mut nodes);
        pair_brackets(nodes)
    }

    /// The same, unless it is empty.
    pub fn filled(&self, part: Part) -> Option<Row> {
        Some(self.row(part)).filter(|row| !row.is_empty())
    }

    pub fn add(&mut self, kind: Kind, span: Span) {
        self.nodes.push(Node::new(kind, span));
    }

    pub fn push(&mut self, part: Part) {
        use SyntaxKind::*;
        let span = part.span();
        match part.kind() {
            Math if part.has_hidden_brackets() => self.push_inside(part),
            Math | MathDelimited | MathArgs => self.push_all(part.parts()),
            MathText | LeftParen | RightParen | Comma | Semicolon | MathPrimes => {
                self.characters(part.text(), span)
            }
            MathIdent | MathFieldAccess => self.name(self.source(part), span),
            MathShorthand => self.character(part.node.cast().map(ast::MathShorthand::get), span),
            Escape => self.character(part.node.cast().map(ast::Escape::get), span),
            Str => self.words(part),
            MathAlignPoint => self.add(Kind::Align, span),
            Linebreak => self.add(Kind::RowBreak, span),
            MathAttach => self.attachment(part),
            MathFrac => self.operator(self.fraction(part), "/", span),
            MathRoot => self.operator(self.root(part), "√", span),
            MathCall => self.call(part),
            Equation => self.push_inside(part),
            FuncCall if let Some(content) = framed(part) => self.push(content),
            _ if reference(part).is_some() => {}
            Error => self.add(Kind::Error(Fault::NotAFormula), span),
            _ => self.unknown(self.source(part), span),
        }
    }

    fn push_all<'p>(&mut self, parts: impl Iterator<Item = Part<'p>>) {
        parts.for_each(|part| self.push(part));
    }

    /// Adds what stands between its delimiters.
    fn push_inside(&mut self, part: Part) {
        use SyntaxKind::{Dollar, LeftParen, RightParen};
        let is_delimiter = |inner: &Part| matches!(inner.kind(), Dollar | LeftParen | RightParen);
        self.push_all(part.parts().filter(|inner| !is_delimiter(inner)));
    }

    fn words(&mut self, string: Part) {
        let words = string.node.cast().map(ast::Str::get).unwrap_or_default();
        if let Some(kind) = text_kind("text", &words) {
            self.add(kind, string.span());
        }
    }

    fn operator(&mut self, kind: Option<Kind>, sign: &str, span: Span) {
        let command = sign.into();
        let incomplete = Kind::Error(Fault::MissingArgument { command });
        self.add(kind.unwrap_or(incomplete), span);
    }

    fn fraction(&self, part: Part) -> Option<Kind> {
        let (top, bottom) = (part.parts().next()?, part.parts().nth(2)?);
        Some(Kind::Fraction(self.filled(top)?, self.filled(bottom)?))
    }

    fn root(&self, part: Part) -> Option<Kind> {
        let index = part.node.cast::<ast::MathRoot>()?.index();
        let sign = part.parts().next()?.span();
        let degree = index.map(|index| [Node::new(number(&index.to_string()), sign)].into());
        Some(Kind::Root(degree, self.filled(part.parts().nth(1)?)?))
    }

    pub fn unknown(&mut self, name: &str, span: Span) {
        let command = name.into();
        self.add(Kind::Error(Fault::UnknownCommand { command }), span);
    }

    /// Adds a name that Typst knows and that has no meaning here. `span` has its arguments too.
    pub fn decline(&mut self, name: &str, span: Span) {
        let (command, typed) = (name.into(), self.text[span.range()].into());
        self.add(Kind::Error(Fault::Declined { command, typed }), span);
    }
}

/// Typst has one `mod` for the remainder and for the modulus of a congruence. That comes after the last sign of a line.
fn mark_modulus(nodes: &mut [Node]) {
    for line in nodes.split_mut(|node| matches!(node.kind, Kind::RowBreak)) {
        let Some(sign) = line.iter().rposition(|node| node.relation().is_some()) else {
            continue;
        };
        let is_remainder = |node: &&mut Node| node.operator() == Some(Operator::Modulo);
        if let Some(last) = line[sign..].iter_mut().rfind(is_remainder) {
            last.kind = Kind::Operator(Operator::Modulus);
        }
    }
}
