//! What each function of Typst's mathematics adds to its row.

use typst_syntax::SyntaxKind;

use super::names::{self, Meaning, Role};
use super::rows::Builder;
use super::syntax::{Argument, Part};
use crate::core::Font;
use crate::notation::latex::building::{accented, in_whole_font};
use crate::notation::{Bracket, Facing, Kind, Node};
use crate::span::Span;

impl Builder<'_> {
    /// A symbol that is no function just stands before its brackets.
    pub fn call(&mut self, call: Part) {
        let Some(callee) = call.parts().next() else {
            return;
        };
        let name = self.source(callee);
        let Some(meaning) = names::function(name) else {
            return call.parts().for_each(|part| self.push(part));
        };
        let arguments = call.arguments();
        let is_plain =
            |argument: &Argument| !argument.is_spread && argument.value.kind() != SyntaxKind::Error;
        let understood = arguments.iter().all(is_plain).then_some(meaning);
        if understood
            .and_then(|meaning| self.understand(meaning, &arguments, call.span()))
            .is_none()
        {
            self.decline(name, call.span());
        }
    }

    /// The role of the function that a part calls.
    pub fn role_of(&self, part: Part) -> Option<Role> {
        let callee = part.parts().next();
        let callee = callee.filter(|_| part.kind() == SyntaxKind::MathCall)?;
        Some(names::function(self.source(callee))?.role)
    }

    /// `None` declines the call. Named arguments change only the look, unless they are asked for.
    fn understand(&mut self, meaning: Meaning, arguments: &[Argument], span: Span) -> Option<()> {
        let unnamed = arguments.iter().filter(|argument| argument.name.is_none());
        let values: Vec<Part> = unnamed.map(|argument| argument.value).collect();
        match (meaning.role, &values[..]) {
            (Role::Font, [content]) => self.font(meaning.target, *content, span),
            (Role::Accent, [content]) => self.accent(meaning.target, *content, span)?,
            (Role::AnyAccent, [content, mark]) => {
                let mark = names::function(self.source(*mark).trim_matches('"'))?;
                (mark.role == Role::Accent).then_some(())?;
                self.accent(mark.target, *content, span)?;
            }
            (Role::Between, [content]) => self.between(meaning.target, *content, span)?,
            (Role::Shown | Role::Struck, [.., content])
            | (Role::Under | Role::Over, [content, ..]) => self.show(*content, span),
            (Role::Fraction, [top, bottom]) => self.add(
                Kind::Fraction(self.filled(*top)?, self.filled(*bottom)?),
                span,
            ),
            (Role::Binomial, [top, bottom]) => self.add(
                Kind::Binomial(self.filled(*top)?, self.filled(*bottom)?),
                span,
            ),
            (Role::Root, [radicand]) => self.add(Kind::Root(None, self.filled(*radicand)?), span),
            (Role::Root, [degree, radicand]) => self.add(
                Kind::Root(self.filled(*degree), self.filled(*radicand)?),
                span,
            ),
            (Role::Sized, _) => self.sized(&values, span),
            (Role::Attach, _) => self.attach_named(arguments, span)?,
            // With one entry it is likelier to be an arrow, as some packages redefine it.
            (Role::Column, [_, _, ..]) => self.add(self.column(arguments, span)?, span),
            (Role::Matrix, [_, ..]) => self.add(self.matrix(arguments, span)?, span),
            (Role::Cases, [_, ..]) => self.add(self.cases(&values), span),
            _ => return None,
        }
        Some(())
    }

    /// A bold letter is one symbol, whether it is upright or slanted.
    fn font(&mut self, command: &str, content: Part, span: Span) {
        let mut nodes = in_whole_font(self.flat(content), command, span);
        for node in &mut nodes {
            if let Some(letter) = node.letter().filter(|letter| letter.font != Font::Plain) {
                node.kind = Kind::italic(letter);
            }
        }
        self.nodes.extend(nodes);
    }

    fn accent(&mut self, command: &str, content: Part, span: Span) -> Option<()> {
        let content = self.filled(content)?;
        self.nodes.push(accented(command, content, span));
        Some(())
    }

    fn show(&mut self, content: Part, span: Span) {
        match &*self.flat(content) {
            [only] if only.is_bare() => self.add(only.kind.clone(), span),
            nodes => self.nodes.extend_from_slice(nodes),
        }
    }

    fn between(&mut self, brackets: &str, content: Part, span: Span) -> Option<()> {
        let (opening, closing) = brackets.split_once(',')?;
        let mut inner = Builder::new(self.text);
        inner.character(
            opening.parse().ok(),
            Span::new(span.start, content.span().start),
        );
        inner.push(content);
        inner.character(
            closing.parse().ok(),
            Span::new(content.span().end, span.end),
        );
        self.enclosed(inner.nodes, span);
        Some(())
    }

    fn sized(&mut self, values: &[Part], span: Span) {
        let mut inner = Builder::new(self.text);
        for (position, value) in values.iter().enumerate() {
            if position > 0 {
                let gap = Span::new(values[position - 1].span().end, value.span().start);
                inner.add(Kind::Comma, gap);
            }
            inner.push(*value);
        }
        let mut nodes = inner.nodes;
        if is_evaluation(&nodes) {
            let opening = Kind::Fence(Bracket::Invisible, Facing::Opens);
            nodes.insert(0, Node::new(opening, Span::new(span.start, span.start)));
        }
        self.enclosed(nodes, span);
    }

    /// Adds nodes of which the first and the last are delimiters, typed together at `span`.
    fn enclosed(&mut self, mut nodes: Vec<Node>, span: Span) {
        if let [first, .., last] = nodes.as_mut_slice() {
            let [start, end] = [span.start, span.end].map(|offset| Span::new(offset, offset));
            face(first, Facing::Opens, start);
            face(last, Facing::Closes, end);
        }
        self.nodes.extend(nodes);
    }
}

/// Whether the content of `lr(..)` ends with a bar that has neither a bar nor an angle bracket for a partner.
fn is_evaluation(nodes: &[Node]) -> bool {
    let is_bar = |node: &Node| matches!(node.kind, Kind::Fence(Bracket::Bar, Facing::Either));
    let [first, .., last] = nodes else {
        return false;
    };
    let is_bra = matches!(first.kind, Kind::Fence(Bracket::Angle, _));
    let bars = nodes.iter().filter(|node| is_bar(node)).count();
    is_bar(last) && !is_bra && bars % 2 == 1
}

fn face(node: &mut Node, side: Facing, edge: Span) {
    if let Kind::Fence(_, facing) = &mut node.kind {
        if *facing == Facing::Either {
            *facing = side;
        }
        (node.core, node.span) = (node.core.join(edge), node.span.join(edge));
    }
}
