//! Pairs the brackets and bars of one row, in a single pass.

use super::tree::{Bracket, Facing, Fault, Kind, Node, Operator, Row, span_of};

/// The deepest nesting of brackets, braces and commands.
pub(super) const MOST_NESTING: usize = 100;

/// Words that people type without a backslash.
const TYPED_WORDS: [&str; 19] = [
    "arcsin", "arccos", "arctan", "sqrt", "sinh", "cosh", "tanh", "sin", "cos", "tan", "cot",
    "exp", "log", "ln", "abs", "erf", "det", "max", "min",
];

pub(super) fn pair_brackets(nodes: Vec<Node>) -> Row {
    let mut pairing = Pairing {
        nodes: Vec::with_capacity(nodes.len()),
        open: Vec::new(),
    };
    let is_layout = |node: &Node| matches!(node.kind, Kind::Align | Kind::Gap);
    let mut nodes = typed_words(nodes).into_iter();
    while let Some(node) = nodes.next() {
        if pairing.open.len() > MOST_NESTING {
            let message =
                format!("these brackets nest deeper than the limit of {MOST_NESTING} levels");
            pairing.open.clear();
            pairing.nodes.push(Node::new(
                Kind::Error(Fault::Other(message.into())),
                node.span,
            ));
        }
        let following = nodes.as_slice();
        match node.kind {
            Kind::Fence(bracket, facing) => pairing.fence(node, bracket, facing, following),
            // A bracket left open must not swallow the next step of an alignment.
            Kind::RowBreak
                if following
                    .iter()
                    .find(|next| !is_layout(next))
                    .is_some_and(|next| next.relation().is_some()) =>
            {
                pairing.abandon(0);
                pairing.nodes.push(node);
            }
            _ => pairing.nodes.push(node),
        }
    }
    pairing.abandon(0);
    let mut nodes = pairing.nodes;
    nodes.retain(|node| !matches!(node.kind, Kind::Fence(Bracket::Invisible, _)));
    join_numbers(nodes).into()
}

struct Pairing {
    nodes: Vec<Node>,
    /// The positions in `nodes` of the fences that are still open.
    open: Vec<(usize, Bracket)>,
}

fn is_bar(bracket: Bracket) -> bool {
    matches!(bracket, Bracket::Bar | Bracket::DoubleBar)
}

impl Pairing {
    fn fence(&mut self, node: Node, bracket: Bracket, facing: Facing, following: &[Node]) {
        let top = self.open.last().copied();
        let ends_operand = self.nodes.last().is_some_and(|last| {
            let is_open = top.is_some_and(|(position, _)| position + 1 == self.nodes.len());
            !is_open && !last.is_infix() && !matches!(last.kind, Kind::Comma | Kind::Word(_))
        });
        let top_is = |wanted: Bracket| top.is_some_and(|(_, open)| open == wanted);
        match (bracket, facing) {
            (Bracket::Invisible, Facing::Closes) => self.close_invisibly(node, following),
            (Bracket::Invisible, Facing::Either) => {}
            (_, Facing::Opens) => self.push_open(node, bracket),
            _ if is_bar(bracket)
                && top_is(bracket)
                && self.has_later_partner(&node, facing, following)
                && !self.is_partner(&node, facing) =>
            {
                self.push_open(node, bracket)
            }
            _ if is_bar(bracket)
                && top_is(bracket)
                && (ends_operand || facing == Facing::Closes) =>
            {
                self.close(self.open.len() - 1, node, bracket);
            }
            (Bracket::Bar, _) if node.subscript.is_some() && top_is(Bracket::Invisible) => {
                self.close(self.open.len() - 1, node, bracket);
            }
            (_, Facing::Either) if node.is_bare() => self.push_open(node, bracket),
            _ if is_bar(bracket) => self.nodes.push(node),
            _ => match self
                .open
                .iter()
                .rposition(|(_, open)| !is_bar(*open) && *open != Bracket::Invisible)
            {
                Some(depth) if closes(self.open[depth].1, bracket) => {
                    self.close(depth, node, bracket)
                }
                None if top_is(Bracket::Invisible) && node.subscript.is_some() => {
                    self.close(self.open.len() - 1, node, Bracket::Bar);
                }
                _ if bracket == Bracket::Angle => self
                    .nodes
                    .push(fault(node, "bra-ket notation is not understood")),
                _ => self.nodes.push(unbalanced(node, bracket, "closes nothing")),
            },
        }
    }

    /// Whether a bar is written like the open one: `\bigl|` pairs with `\bigr|`, and `\big|` with `\big|`.
    fn is_partner(&self, bar: &Node, facing: Facing) -> bool {
        let width = |node: &Node| node.core.end - node.core.start;
        self.open
            .last()
            .map(|(position, _)| &self.nodes[*position])
            .is_some_and(|opener| match opener.kind {
                Kind::Fence(_, Facing::Opens) => facing == Facing::Closes,
                _ => facing == Facing::Either && width(opener) == width(bar),
            })
    }

    fn has_later_partner(&self, bar: &Node, facing: Facing, following: &[Node]) -> bool {
        let is_partner = |later: &Node| matches!(later.kind, Kind::Fence(Bracket::Bar | Bracket::DoubleBar, facing) if self.is_partner(later, facing));
        facing == Facing::Either
            && bar.is_bare()
            && following
                .iter()
                .take(100)
                .take_while(|later| later.relation().is_none())
                .any(is_partner)
    }

    fn push_open(&mut self, node: Node, bracket: Bracket) {
        self.open.push((self.nodes.len(), bracket));
        self.nodes.push(node);
    }

    /// `\right.` ends a brace around cases or around a system. Anywhere else it only balances TeX's books.
    fn close_invisibly(&mut self, node: Node, following: &[Node]) {
        match self.open.last().copied() {
            Some((position, Bracket::Curly)) => {
                if let [
                    Node {
                        kind: Kind::Grid(grid),
                        ..
                    },
                ] = &self.nodes[position + 1..]
                {
                    let cases = Node::new(
                        Kind::Cases(grid.clone()),
                        self.nodes[position].span.join(node.span),
                    );
                    self.nodes.truncate(position);
                    self.nodes.push(cases);
                    self.open.pop();
                } else if self.nodes[position..]
                    .iter()
                    .any(|inner| inner.relation().is_some())
                    || following.is_empty()
                {
                    self.nodes[position].kind = Kind::RowBreak;
                    self.open.pop();
                }
            }
            Some((_, Bracket::Bar | Bracket::Invisible)) => drop(self.open.pop()),
            _ => {}
        }
    }

    fn close(&mut self, depth: usize, closer: Node, bracket: Bracket) {
        self.abandon(depth + 1);
        let Some((position, opening)) = self.open.pop() else {
            return;
        };
        let mut inner = self.nodes.split_off(position);
        let opener = inner.remove(0);
        let is_layout = |node: &Node| {
            matches!(
                node.kind,
                Kind::Align | Kind::Gap | Kind::RowBreak | Kind::Fence(Bracket::Invisible, _)
            )
        };
        inner.retain(|node| !is_layout(node));
        if inner.iter().any(|node| node.operator().is_some())
            && !inner.iter().any(|node| matches!(node.kind, Kind::Dots))
        {
            inner = join_thousands(inner);
        }
        let kind = match (opening, inner.as_slice()) {
            (
                Bracket::Bar,
                [
                    only @ Node {
                        kind: Kind::Group(Bracket::Bar, Bracket::Bar, row),
                        ..
                    },
                ],
            ) if only.is_bare() => Kind::Group(Bracket::DoubleBar, Bracket::DoubleBar, row.clone()),
            _ => Kind::Group(opening, bracket, inner.into()),
        };
        self.nodes.push(Node {
            kind,
            core: opener.span.join(closer.core),
            span: opener.span.join(closer.span),
            ..closer
        });
    }

    /// Gives up on the fences open from `depth` on. A bar is then a separator, and any other a fault.
    fn abandon(&mut self, depth: usize) {
        for (position, bracket) in self.open.drain(depth..) {
            let opener = self.nodes[position].clone();
            match bracket {
                Bracket::Bar | Bracket::DoubleBar | Bracket::Invisible => {}
                Bracket::Angle => {
                    self.nodes[position] = fault(opener, "bra-ket notation is not understood")
                }
                _ => self.nodes[position] = unbalanced(opener, bracket, "is never closed"),
            }
        }
    }
}

/// Round and square brackets mix in half-open intervals.
fn closes(open: Bracket, close: Bracket) -> bool {
    open == close
        || [open, close]
            .iter()
            .all(|bracket| matches!(bracket, Bracket::Round | Bracket::Square))
}

fn fault(node: Node, message: &str) -> Node {
    Node::new(Kind::Error(Fault::Other(message.into())), node.span)
}

fn unbalanced(node: Node, bracket: Bracket, complaint: &str) -> Node {
    let pair = match bracket {
        Bracket::Round => ["(", ")"],
        Bracket::Square => ["[", "]"],
        Bracket::Floor => [r"\lfloor", r"\rfloor"],
        Bracket::Ceiling => [r"\lceil", r"\rceil"],
        _ => [r"\{", r"\}"],
    };
    let spelling = pair[usize::from(matches!(node.kind, Kind::Fence(_, Facing::Closes)))];
    Node::new(
        Kind::Error(Fault::Unbalanced(
            format!("this `{spelling}` {complaint}").into(),
        )),
        node.core,
    )
}

/// Turns `sin`, typed as three letters, into the word.
fn typed_words(nodes: Vec<Node>) -> Vec<Node> {
    let spells = |run: &[Node], word: &str| {
        run.len() > word.len()
            && run
                .iter()
                .zip(word.as_bytes())
                .all(|(node, byte)| node.letter().is_some_and(|name| name.as_bytes() == [*byte]))
            && run[..word.len()]
                .windows(2)
                .all(|pair| pair[0].is_bare() && pair[0].span.end == pair[1].span.start)
            && (run[word.len()].operator().is_none() || word.len() > 2)
            && (!["abs", "max", "min", "det"].contains(&word)
                || matches!(run[word.len()].kind, Kind::Fence(..)))
    };
    let mut joined = Vec::with_capacity(nodes.len());
    let mut nodes = nodes.into_iter();
    while let Some(first) = nodes.as_slice().first() {
        let rest = nodes.as_slice();
        let may_start =
            first.letter().is_some() && rest.get(1).is_some_and(|next| next.letter().is_some());
        match may_start
            .then(|| TYPED_WORDS.iter().find(|word| spells(rest, word)))
            .flatten()
        {
            Some(word) => {
                let (span, core) = (
                    span_of(&rest[..word.len()]),
                    first.span.join(rest[word.len() - 1].core),
                );
                joined.extend(nodes.nth(word.len() - 1).map(|last| Node {
                    kind: Kind::Word((*word).into()),
                    span,
                    core,
                    ..last
                }));
            }
            None => joined.extend(nodes.next()),
        }
    }
    joined
}

/// The digits before and after a comma that has no space around it, if `nodes` ends so.
fn comma_number(nodes: &[Node]) -> Option<(&str, &str)> {
    let [.., first, comma, last] = nodes else {
        return None;
    };
    let is_tight =
        first.is_bare() && first.span.end == comma.span.start && comma.span.end == last.span.start;
    match (&first.kind, &comma.kind, &last.kind) {
        (Kind::Number(before), Kind::Comma, Kind::Number(after))
            if is_tight && !before.contains('.') =>
        {
            Some((before, after))
        }
        _ => None,
    }
}

fn join_where(
    nodes: Vec<Node>,
    joins: impl Fn(&[Node], &str, &str, Option<&Node>) -> bool,
) -> Vec<Node> {
    if !nodes.iter().any(|node| matches!(node.kind, Kind::Comma)) {
        return nodes;
    }
    let mut joined: Vec<Node> = Vec::with_capacity(nodes.len());
    let mut nodes = nodes.into_iter();
    while let Some(node) = nodes.next() {
        joined.push(node);
        let Some((before, after)) = comma_number(&joined) else {
            continue;
        };
        let start = joined.len() - 3;
        if before.len() < 100 && joins(&joined[..start], before, after, nodes.as_slice().first()) {
            let (kind, span) = (
                Kind::Number(format!("{before},{after}").into()),
                span_of(&joined[start..]),
            );
            let last = joined.split_off(start).swap_remove(2);
            joined.push(Node {
                kind,
                span,
                core: span,
                ..last
            });
        }
    }
    joined
}

/// `240,000` is one number.
fn join_thousands(nodes: Vec<Node>) -> Vec<Node> {
    join_where(nodes, |_, before, after, _| {
        after.find('.').unwrap_or(after.len()) == 3
            && before.find(',').unwrap_or(before.len()) <= 3
            && before != "0"
    })
}

/// Outside brackets and lists, `3,5` is one number too.
fn join_numbers(nodes: Vec<Node>) -> Vec<Node> {
    let has_arithmetic = nodes
        .iter()
        .any(|node| node.relation().is_some() || node.operator() == Some(Operator::Dot));
    join_where(join_thousands(nodes), |earlier, before, after, next| {
        let is_comma =
            |node: Option<&Node>| node.is_some_and(|node| matches!(node.kind, Kind::Comma));
        has_arithmetic
            && !before.contains(',')
            && !after.contains('.')
            && !is_comma(earlier.last())
            && !is_comma(next)
    })
}
