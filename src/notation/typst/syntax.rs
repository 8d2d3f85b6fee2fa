//! The trees of `typst-syntax`, with a place in the text for each node and a bound on their depth.

use itertools::Itertools;
use typst_syntax::{SyntaxKind, SyntaxNode};

use crate::span::Span;

/// The deepest tree that is walked. The parser bounds brackets, but not a run such as `a/b/c/..`.
pub const MOST_DEPTH: usize = 400;

/// The tree, unless it is too deep to recurse over.
pub fn within_depth(root: SyntaxNode) -> Option<SyntaxNode> {
    let mut open = vec![root.children()];
    while let Some(siblings) = open.last_mut() {
        match siblings.next() {
            Some(node) => open.push(node.children()),
            None => drop(open.pop()),
        }
        if open.len() > MOST_DEPTH {
            dismantle(root);
            return None;
        }
    }
    Some(root)
}

/// Frees a tree without recursion: each node is dropped while its children are still shared.
fn dismantle(root: SyntaxNode) {
    let mut pending = vec![root];
    while let Some(node) = pending.pop() {
        pending.extend(node.children().cloned());
    }
}

/// A node, and where it starts.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub node: &'a SyntaxNode,
    start: usize,
    /// Whether it is code after a `#`.
    pub is_embedded: bool,
}

/// One argument of a call, in mathematics or in code.
#[derive(Clone, Copy)]
pub struct Argument<'a> {
    pub name: Option<&'a str>,
    pub value: Part<'a>,
    pub is_spread: bool,
    pub is_in_formula: bool,
    /// Whether a semicolon follows it, as after a row of a matrix.
    pub ends_row: bool,
}

impl<'a> Part<'a> {
    pub fn root(node: &'a SyntaxNode) -> Part<'a> {
        Part {
            node,
            start: 0,
            is_embedded: false,
        }
    }

    pub fn kind(self) -> SyntaxKind {
        self.node.kind()
    }

    pub fn span(self) -> Span {
        Span::new(self.start, self.start + self.node.len())
    }

    /// The text of a leaf. Other nodes have none.
    pub fn text(self) -> &'a str {
        self.node.leaf_text()
    }

    /// All children but the `#` before embedded code and the `;` that ends it.
    pub fn children(self) -> impl Iterator<Item = Part<'a>> {
        let (mut start, mut earlier) = (self.start, [SyntaxKind::End; 2]);
        self.node.children().filter_map(move |node| {
            let is_embedded = earlier[1] == SyntaxKind::Hash;
            let part = Part {
                node,
                start,
                is_embedded,
            };
            let ends_code = node.kind() == SyntaxKind::Semicolon && earlier[0] == SyntaxKind::Hash;
            (start, earlier) = (start + node.len(), [earlier[1], node.kind()]);
            (node.kind() != SyntaxKind::Hash && !ends_code).then_some(part)
        })
    }

    /// The same without white space and comments.
    pub fn parts(self) -> impl Iterator<Item = Part<'a>> {
        self.children().filter(|part| !part.kind().is_trivia())
    }

    pub fn find(self, kind: SyntaxKind) -> Option<Part<'a>> {
        self.parts().find(|part| part.kind() == kind)
    }

    /// Visits it and all that is in it, in the order of the text.
    pub fn visit(self, visitor: &mut impl FnMut(Part<'a>)) {
        visitor(self);
        self.children().for_each(|child| child.visit(visitor));
    }

    /// Whether it is an operand in round brackets that Typst leaves off the page, as in `x^(a + b)`.
    pub fn has_hidden_brackets(self) -> bool {
        let first = self.parts().next().map(Part::kind);
        self.kind() == SyntaxKind::Math && first == Some(SyntaxKind::LeftParen)
    }

    pub fn holds_one_token(self) -> bool {
        use SyntaxKind::{MathCall, MathFieldAccess, MathIdent, MathShorthand, MathText, Str};
        let kinds: Vec<SyntaxKind> = self.parts().take(2).map(Part::kind).collect();
        matches!(
            kinds[..],
            [MathText | MathIdent | MathFieldAccess | MathShorthand | MathCall | Str]
        )
    }

    /// Whether it takes its neighbours for operands.
    pub fn binds_operands(self) -> bool {
        use SyntaxKind::{MathAttach, MathFrac, MathRoot};
        matches!(self.kind(), MathFrac | MathAttach | MathRoot)
    }

    pub fn callee_and_arguments(self) -> Option<(Part<'a>, Part<'a>)> {
        let is_call = matches!(self.kind(), SyntaxKind::MathCall | SyntaxKind::FuncCall);
        is_call.then(|| self.parts().next_tuple())?
    }

    pub fn subject_and_field(self) -> Option<(Part<'a>, &'a str)> {
        let is_field = matches!(
            self.kind(),
            SyntaxKind::FieldAccess | SyntaxKind::MathFieldAccess
        );
        let (subject, _, field) = is_field.then(|| self.parts().next_tuple())??;
        Some((subject, field.text()))
    }

    /// The arguments of a call.
    pub fn arguments(self) -> Vec<Argument<'a>> {
        self.parts().last().map_or_else(Vec::new, Part::items)
    }

    /// The members of a list of arguments or parameters, or of an array.
    pub fn items(self) -> Vec<Argument<'a>> {
        let mut items: Vec<Argument> = Vec::new();
        for part in self.parts() {
            let is_named = part.kind() == SyntaxKind::Named;
            let is_spread = part.kind() == SyntaxKind::Spread;
            match (part.kind(), items.last_mut()) {
                (SyntaxKind::Semicolon, Some(last)) => last.ends_row = true,
                (SyntaxKind::LeftParen | SyntaxKind::RightParen | SyntaxKind::Comma, _) => {}
                _ => items.push(Argument {
                    name: part.parts().next().filter(|_| is_named).map(Part::text),
                    value: part
                        .parts()
                        .last()
                        .filter(|_| is_named || is_spread)
                        .unwrap_or(part),
                    is_spread,
                    is_in_formula: self.kind() == SyntaxKind::MathArgs,
                    ends_row: false,
                }),
            }
        }
        items
    }
}
