//! Small changes of a tree. Each can be tried on the tree alone, and written as text by any notation.

use std::sync::Arc;

use super::Notation;
use super::signs::{Bracket, Operator};
use super::tree::{Kind, Node, Row, span_of};
use crate::core::Expr;
use crate::span::Span;

/// A change of a side. Its nodes are those of the side, whose spans say where it applies.
#[derive(Clone, Debug)]
pub enum Change {
    /// Takes out each of these runs of neighbouring nodes, given in the order of the text.
    Remove(Vec<Span>),
    /// Puts a number, an operator or a word in the place of a node, under the same scripts.
    Replace(Node, Kind),
    /// Puts a letter, with its subscript and primes, in the place of a node, under the same superscript.
    Rename(Node, Borrowed),
    Prefix(Node, Prefix),
    /// Adds or subtracts 1 after a node.
    Shift(Node, Operator),
    /// Adds a term after a node.
    Append(Node, Printed),
    /// Gives a node this superscript in the place of any that it has.
    Raise(Node, Exponent),
    DropExponent(Node),
    /// Exchanges two neighbours.
    Swap(Node, Node),
    /// Exchanges the top and the bottom of a fraction.
    Flip {
        fraction: Span,
        top: Row,
        bottom: Row,
    },
    /// Puts a root in the place of a node, over the node itself or over what it holds in brackets.
    Root {
        node: Span,
        radicand: Row,
    },
    /// Puts a row from inside a node in the node's place.
    Unwrap {
        node: Span,
        inner: Row,
        needs_brackets: bool,
    },
    /// Moves the closing bracket of a group, so that `inside` is in the group and `outside` follows it.
    /// Together they are the old content and perhaps some of the nodes after it.
    MoveBracket {
        group: Node,
        inside: Row,
        outside: Row,
    },
}

/// What may be missing before a node.
#[derive(Clone, Debug)]
pub enum Prefix {
    /// A minus that negates.
    Negation,
    /// An operator that joins the node to the one before it.
    Operator(Operator),
    Two,
    Half,
    Letter(Borrowed),
    Factor(Printed),
}

/// A transpose holds the mark that the author uses elsewhere, if there is one.
#[derive(Clone, Debug)]
pub enum Exponent {
    Square,
    Inverse,
    Transpose(Option<Borrowed>),
    InverseTranspose(Option<Borrowed>),
}

/// A node from elsewhere in the step, which is typed again as it is typed there. It has no superscript.
#[derive(Clone, Debug)]
pub struct Borrowed {
    pub node: Node,
    pub owner: Owner,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    ChangedSide,
    OtherSide,
}

/// An expression that stands nowhere in the step, as text and as a tree.
#[derive(Clone, Debug)]
pub struct Printed {
    pub text: Arc<str>,
    pub row: Row,
}

/// The texts into which the spans of the two sides point. They are often the same.
#[derive(Clone, Copy, Debug)]
pub struct Sources<'a> {
    pub changed_side: &'a str,
    pub other_side: &'a str,
}

/// Replaces a span of the changed side's text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextEdit {
    pub span: Span,
    pub new: String,
}

impl Printed {
    pub fn new(expr: &Expr, notation: &dyn Notation) -> Printed {
        let text = notation.print(expr);
        Printed {
            row: notation.parse(&text),
            text: text.into(),
        }
    }

    pub fn is_negative(&self) -> bool {
        self.row.first().and_then(Node::operator) == Some(Operator::Minus)
    }
}

impl Change {
    /// The side after the change. The spans of new nodes mean nothing.
    pub fn apply(&self, side: &[Node]) -> Vec<Node> {
        match self {
            Change::Remove(runs) => runs
                .iter()
                .rfold(side.to_vec(), |row, run| splice(&row, *run, &[])),
            _ => splice(side, self.target(), &self.replacement()),
        }
    }

    /// The span of all the nodes that change.
    pub fn target(&self) -> Span {
        match self {
            Change::Remove(runs) => runs.iter().copied().reduce(Span::join).unwrap_or_default(),
            Change::Replace(node, _)
            | Change::Rename(node, _)
            | Change::Prefix(node, _)
            | Change::Shift(node, _)
            | Change::Append(node, _)
            | Change::Raise(node, _)
            | Change::DropExponent(node) => node.span,
            Change::Swap(first, second) => first.span.join(second.span),
            Change::Flip { fraction: node, .. }
            | Change::Root { node, .. }
            | Change::Unwrap { node, .. } => *node,
            Change::MoveBracket { group, inside, .. } => group.span.join(span_of(inside)),
        }
    }

    fn replacement(&self) -> Vec<Node> {
        let placed = |kind| Node::new(kind, self.target());
        match self {
            Change::Remove(_) => Vec::new(),
            Change::Replace(node, kind) => vec![Node {
                kind: kind.clone(),
                ..node.clone()
            }],
            Change::Rename(node, letter) => vec![raised(&letter.node, node.superscript.clone())],
            Change::Prefix(node, prefix) => [prefix.nodes(), vec![node.clone()]].concat(),
            Change::Shift(node, sign) => vec![node.clone(), operator(*sign), number(1)],
            Change::Append(node, term) if term.is_negative() => {
                [std::slice::from_ref(node), &term.row].concat()
            }
            Change::Append(node, term) => {
                [&[node.clone(), operator(Operator::Plus)], &*term.row].concat()
            }
            Change::Raise(node, exponent) => vec![raised(node, Some(exponent.row()))],
            Change::DropExponent(node) => vec![raised(node, None)],
            Change::Swap(first, second) => vec![second.clone(), first.clone()],
            Change::Flip { top, bottom, .. } => {
                vec![placed(Kind::Fraction(bottom.clone(), top.clone()))]
            }
            Change::Root { radicand, .. } => vec![placed(Kind::Root(None, radicand.clone()))],
            Change::Unwrap {
                inner,
                needs_brackets: true,
                ..
            } => {
                vec![placed(Kind::Group(
                    Bracket::Round,
                    Bracket::Round,
                    inner.clone(),
                ))]
            }
            Change::Unwrap { inner, .. } => inner.to_vec(),
            Change::MoveBracket {
                group,
                inside,
                outside,
            } => [&[refilled(group, inside)], &**outside].concat(),
        }
    }
}

impl Prefix {
    fn nodes(&self) -> Vec<Node> {
        match self {
            Prefix::Negation => vec![operator(Operator::Minus)],
            Prefix::Operator(sign) => vec![operator(*sign)],
            Prefix::Two => vec![number(2)],
            Prefix::Half => vec![new(Kind::Fraction([number(1)].into(), [number(2)].into()))],
            // Without an operator, a letter before a bracket might be read as a function.
            Prefix::Letter(letter) => vec![letter.node.clone(), operator(Operator::Cross)],
            Prefix::Factor(factor) => [&*factor.row, &[operator(Operator::Dot)]].concat(),
        }
    }
}

impl Exponent {
    fn row(&self) -> Row {
        match self {
            Exponent::Square => [number(2)].into(),
            Exponent::Inverse => [operator(Operator::Minus), number(1)].into(),
            Exponent::Transpose(_) => [operator(Operator::Transpose)].into(),
            Exponent::InverseTranspose(_) => {
                [Operator::Minus, Operator::Transpose].map(operator).into()
            }
        }
    }
}

fn new(kind: Kind) -> Node {
    Node::new(kind, Span::default())
}

fn operator(operator: Operator) -> Node {
    new(Kind::Operator(operator))
}

fn number(whole: i64) -> Node {
    new(Kind::Number(whole.into()))
}

fn raised(node: &Node, superscript: Option<Row>) -> Node {
    Node {
        superscript,
        ..node.clone()
    }
}

fn refilled(group: &Node, content: &Row) -> Node {
    let mut group = group.clone();
    if let Kind::Group(_, _, inner) = &mut group.kind {
        *inner = content.clone();
    }
    group
}

/// Replaces the neighbouring nodes that fill `target`, in whichever row they stand.
fn splice(row: &[Node], target: Span, new: &[Node]) -> Vec<Node> {
    let first = row.iter().position(|node| node.span.start == target.start);
    let last = row.iter().rposition(|node| node.span.end == target.end);
    if let (Some(first), Some(last)) = (first, last)
        && first <= last
    {
        return [&row[..first], new, &row[last + 1..]].concat();
    }
    let mut row = row.to_vec();
    for node in row.iter_mut().filter(|node| node.span.covers(target)) {
        for inner in node
            .rows_mut()
            .filter(|inner| span_of(inner).covers(target))
        {
            *inner = splice(inner, target, new).into();
        }
    }
    row
}
