//! Pairs the brackets and bars of one row, in a single pass.

use super::commas::{join_inside_brackets, join_outside_brackets};
use super::fault::Fault;
use super::signs::{Bracket, Facing};
use super::tree::{Kind, Node, Row, has_relation};
use crate::span::Span;

/// The deepest nesting of brackets, groups and commands. Every later stage recurses over it.
pub(super) const MOST_NESTING: usize = 100;
/// How many nodes ahead the partner of a bar is sought, which keeps the pass linear.
const BAR_LOOKAHEAD: usize = 100;

pub(super) fn pair_brackets(nodes: Vec<Node>) -> Row {
    let mut pairing = Pairing {
        nodes: Vec::with_capacity(nodes.len()),
        open: Vec::new(),
    };
    let mut nodes = nodes.into_iter();
    while let Some(node) = nodes.next() {
        pairing.push(node, nodes.as_slice());
    }
    pairing.abandon(0);
    pairing.nodes.retain(|node| !is_invisible_fence(node));
    join_outside_brackets(pairing.nodes).into()
}

struct Pairing {
    nodes: Vec<Node>,
    /// The fences that are still open, the innermost last.
    open: Vec<Open>,
}

#[derive(Clone, Copy)]
struct Open {
    /// The place of the fence in `nodes`.
    position: usize,
    bracket: Bracket,
    /// Whether it is the bar of a bra, which serves for the ket of `⟨a|b⟩` too.
    is_shared: bool,
}

impl Pairing {
    fn push(&mut self, node: Node, following: &[Node]) {
        if self.open.len() > MOST_NESTING {
            self.open.clear();
            let fault = Fault::BracketsTooDeep {
                limit: MOST_NESTING,
            };
            self.nodes.push(Node::new(Kind::Error(fault), node.span));
        }
        match node.kind {
            Kind::Fence(bracket, facing) => self.fence(node, bracket, facing, following),
            // A bracket left open must not swallow the next step of an alignment.
            Kind::RowBreak if starts_with_relation(following) => {
                self.abandon(0);
                self.nodes.push(node);
            }
            _ => self.nodes.push(node),
        }
    }

    fn fence(&mut self, node: Node, bracket: Bracket, facing: Facing, following: &[Node]) {
        let ends_ket = (bracket, facing) == (Bracket::Angle, Facing::Closes)
            && self.is_innermost(Bracket::Bar);
        if ends_ket {
            return self.close_innermost(node, bracket);
        }
        if bracket.is_bar() || facing != Facing::Opens {
            self.open.pop_if(|open| open.is_shared);
        }
        match (bracket, facing) {
            (Bracket::Bar, _) if self.awaits_end_of_bra() => self.close_bra(node),
            (Bracket::Bar, _) if node.is_bare() && self.starts_ket(following) => {
                self.open(node, bracket)
            }
            (_, Facing::Opens) => self.open(node, bracket),
            (Bracket::Invisible, Facing::Closes) => self.close_invisibly(node, following),
            (Bracket::Invisible, Facing::Either) => {}
            (Bracket::Bar | Bracket::DoubleBar, _) => self.bar(node, bracket, facing, following),
            _ => self.closing_bracket(node, bracket),
        }
    }

    /// In `⟨|x|⟩` and `⟨1 + |x|⟩` the bar opens a modulus, but in `⟨+|` it ends a bra.
    fn awaits_end_of_bra(&self) -> bool {
        let label = self
            .open
            .last()
            .filter(|open| open.bracket == Bracket::Angle)
            .map(|open| &self.nodes[open.position + 1..]);
        match label {
            None | Some([]) => false,
            Some([_]) => true,
            Some([.., last]) => {
                !matches!(last.kind, Kind::Comma)
                    && (!last.is_infix() || self.nodes[self.nodes.len() - 2].is_infix())
            }
        }
    }

    /// Whether a closing angle bracket comes before any other bar or angle bracket, and no angle bracket is open.
    fn starts_ket(&self, following: &[Node]) -> bool {
        let is_end =
            |node: &&Node| matches!(node.kind, Kind::Fence(Bracket::Bar | Bracket::Angle, _));
        let next = following.iter().take(BAR_LOOKAHEAD).find(is_end);
        next.is_some_and(|next| matches!(next.kind, Kind::Fence(Bracket::Angle, Facing::Closes)))
            && self.open.iter().all(|open| open.bracket != Bracket::Angle)
    }

    fn close_bra(&mut self, bar: Node) {
        let end = Span::new(bar.span.end, bar.span.end);
        self.close_innermost(bar, Bracket::Bar);
        self.open.push(Open {
            position: self.nodes.len(),
            bracket: Bracket::Bar,
            is_shared: true,
        });
        self.nodes.push(Node::new(
            Kind::Fence(Bracket::Invisible, Facing::Opens),
            end,
        ));
    }

    /// A bar may open, close, end an evaluation or only separate.
    fn bar(&mut self, node: Node, bar: Bracket, facing: Facing, following: &[Node]) {
        let may_open = facing == Facing::Either && node.is_bare();
        if self.is_innermost(bar) {
            if may_open && !self.is_partner(&node) && self.has_partner_in(following) {
                return self.open(node, bar);
            }
            if facing == Facing::Closes || self.ends_with_operand() {
                return self.close_innermost(node, bar);
            }
        }
        if bar == Bracket::Bar && self.ends_evaluation(&node) {
            self.close_innermost(node, bar);
        } else if may_open {
            self.open(node, bar);
        } else {
            self.nodes.push(node);
        }
    }

    /// Open bars and invisible fences do not keep a bracket from its partner.
    fn closing_bracket(&mut self, node: Node, bracket: Bracket) {
        let is_bracket = |open: &Open| !open.bracket.is_bar() && open.bracket != Bracket::Invisible;
        match self.open.iter().rposition(is_bracket) {
            Some(depth) if closes(self.open[depth].bracket, bracket) => {
                self.abandon(depth + 1);
                self.close_innermost(node, bracket);
            }
            None if self.ends_evaluation(&node) => self.close_innermost(node, Bracket::Bar),
            _ => self.nodes.push(unpaired(&node, bracket, Facing::Closes)),
        }
    }

    fn is_innermost(&self, bracket: Bracket) -> bool {
        self.open.last().is_some_and(|open| open.bracket == bracket)
    }

    /// Whether the fence bears the bounds at which everything since an invisible fence is evaluated.
    fn ends_evaluation(&self, fence: &Node) -> bool {
        fence.subscript.is_some() && self.is_innermost(Bracket::Invisible)
    }

    fn ends_with_operand(&self) -> bool {
        let has_just_opened = self
            .open
            .last()
            .is_some_and(|open| open.position + 1 == self.nodes.len());
        let is_operand =
            |last: &Node| !last.is_infix() && !matches!(last.kind, Kind::Comma | Kind::Word(_));
        !has_just_opened && self.nodes.last().is_some_and(is_operand)
    }

    /// Whether a node is a bar typed like the open one: it closes where that opens, or has the same size.
    fn is_partner(&self, node: &Node) -> bool {
        let (Kind::Fence(bracket, facing), Some(open)) = (&node.kind, self.open.last()) else {
            return false;
        };
        let opener = &self.nodes[open.position];
        let is_alike = match opener.kind {
            Kind::Fence(_, Facing::Opens) => *facing == Facing::Closes,
            _ => *facing == Facing::Either && opener.core.range().len() == node.core.range().len(),
        };
        bracket.is_bar() && is_alike
    }

    fn has_partner_in(&self, following: &[Node]) -> bool {
        following
            .iter()
            .take(BAR_LOOKAHEAD)
            .take_while(|later| later.relation().is_none())
            .any(|later| self.is_partner(later))
    }

    fn open(&mut self, node: Node, bracket: Bracket) {
        self.open.push(Open {
            position: self.nodes.len(),
            bracket,
            is_shared: false,
        });
        self.nodes.push(node);
    }

    /// An invisible fence ends a brace around cases or around a system. It leaves other brackets open, since
    /// they may close on a later row.
    fn close_invisibly(&mut self, node: Node, following: &[Node]) {
        let Some(Open {
            position, bracket, ..
        }) = self.open.last().copied()
        else {
            return;
        };
        let inner = &self.nodes[position + 1..];
        match (bracket, inner) {
            (
                Bracket::Curly,
                [
                    Node {
                        kind: Kind::Grid(grid),
                        ..
                    },
                ],
            ) => {
                let span = self.nodes[position].span.join(node.span);
                self.nodes[position] = Node::new(Kind::Cases(grid.clone()), span);
                self.nodes.pop();
            }
            (Bracket::Curly, _) if following.is_empty() || has_relation(inner) => {
                self.nodes[position].kind = Kind::RowBreak;
            }
            (Bracket::Bar | Bracket::Invisible, _) => {}
            _ => return,
        }
        self.open.pop();
    }

    fn close_innermost(&mut self, closer: Node, closing: Bracket) {
        let Some(open) = self.open.pop() else {
            return;
        };
        let mut inner = self.nodes.split_off(open.position);
        let opener = inner.remove(0);
        inner.retain(|node| !node.is_layout() && !is_invisible_fence(node));
        self.nodes.push(Node {
            kind: group(open.bracket, closing, join_inside_brackets(inner)),
            core: opener.span.join(closer.core),
            span: opener.span.join(closer.span),
            ..closer
        });
    }

    /// Gives up on the fences open from `depth` on. A bar is then a separator, and a bracket a fault.
    fn abandon(&mut self, depth: usize) {
        for Open {
            position, bracket, ..
        } in self.open.drain(depth..)
        {
            if !bracket.is_bar() && bracket != Bracket::Invisible {
                self.nodes[position] = unpaired(&self.nodes[position], bracket, Facing::Opens);
            }
        }
    }
}

fn is_invisible_fence(node: &Node) -> bool {
    matches!(node.kind, Kind::Fence(Bracket::Invisible, _))
}

fn starts_with_relation(nodes: &[Node]) -> bool {
    let first = nodes
        .iter()
        .find(|node| !matches!(node.kind, Kind::Align | Kind::Gap));
    first.and_then(Node::relation).is_some()
}

/// Round and square brackets mix in half-open intervals.
fn closes(open: Bracket, close: Bracket) -> bool {
    use Bracket::{Round, Square};
    open == close || matches!((open, close), (Round, Square) | (Square, Round))
}

/// Two pairs of bars with nothing between them are a norm.
fn group(opening: Bracket, closing: Bracket, inner: Vec<Node>) -> Kind {
    if opening == Bracket::Bar
        && let [only] = inner.as_slice()
        && let Kind::Group(Bracket::Bar, Bracket::Bar, row) = &only.kind
        && only.is_bare()
    {
        return Kind::Group(Bracket::DoubleBar, Bracket::DoubleBar, row.clone());
    }
    Kind::Group(opening, closing, inner.into())
}

fn unpaired(fence: &Node, bracket: Bracket, facing: Facing) -> Node {
    let (fault, span) = match (bracket, facing) {
        (Bracket::Angle, _) => (Fault::BraKet(facing), fence.span),
        (_, Facing::Closes) => (Fault::ClosesNothing(bracket), fence.core),
        _ => (Fault::Unclosed(bracket), fence.core),
    };
    Node::new(Kind::Error(fault), span)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::notation::{Latex, Notation, plain_text};

    /// The row with each pair in guillemets.
    fn pairs(row: &[Node]) -> String {
        let show = |node: &Node| match &node.kind {
            Kind::Group(open, close, inner) => {
                format!(
                    "«{}{}{}»",
                    open.glyphs()[0],
                    pairs(inner),
                    close.glyphs()[1]
                )
            }
            _ => plain_text(std::slice::from_ref(node)),
        };
        row.iter().map(show).collect()
    }

    fn faults(text: &str) -> Vec<Fault> {
        let fault = |node: &Node| match &node.kind {
            Kind::Error(fault) => Some(fault.clone()),
            _ => None,
        };
        Latex.parse(text).iter().filter_map(fault).collect()
    }

    #[test]
    fn brackets_and_bars_find_their_partners() {
        for (text, paired) in [
            ("(a[b])", "«(a«[b]»)»"),
            ("[0, 1)", "«[0,1)»"),
            ("|a| + |b|", "«|a|»+«|b|»"),
            ("|a - |b||", "«|a-«|b|»|»"),
            ("||a||", "«‖a‖»"),
            (r"\big| a |b| \big|", "«|a«|b|»|»"),
            ("p(a|b)", "p«(a|b)»"),
            (r"\langle a|B|c\rangle", "«⟨a|»B«|c⟩»"),
            (r"|\langle a|b\rangle|", "«|«⟨a|»«|b⟩»|»"),
            (r"|0\rangle\langle 0| + |+\rangle", "«|0⟩»«⟨0|»+«|+⟩»"),
            (r"\langle |x| \rangle", "«⟨«|x|»⟩»"),
            (r"\left. f \right|_0^1", "«f|»"),
            (r"\left( a \right. \\ \left. + b \right)", "«(a+b)»"),
        ] {
            assert_eq!(pairs(&Latex.parse(text)), paired, "{text}");
        }
    }

    #[test]
    fn a_bracket_without_a_partner_is_a_fault() {
        assert_eq!(faults("(a"), [Fault::Unclosed(Bracket::Round)]);
        assert_eq!(faults("a]"), [Fault::ClosesNothing(Bracket::Square)]);
        assert_eq!(faults(r"a\rangle"), [Fault::BraKet(Facing::Closes)]);
        assert!(faults(r"\{a")[0].is_unbalanced_visible_bracket());
        assert!(!faults("{a")[0].is_unbalanced_visible_bracket());
    }

    #[test]
    fn an_open_bracket_does_not_reach_into_the_next_step() {
        let expected = [
            Fault::Unclosed(Bracket::Round),
            Fault::ClosesNothing(Bracket::Round),
        ];
        assert_eq!(faults(r"(a \\ &= b)"), expected);
    }
}
