//! Commands such as `\bf` and `\over`, which act as far as their group, their cell or their `\left..\right` goes.

use super::arguments::is_cell_end;
use super::lettering::in_font;
use super::parse::{Pair, Rule, first_token};
use super::rows::paired;
use crate::notation::brackets::MOST_NESTING;
use crate::notation::{Fault, Kind, Node, Row, span_of};
use crate::span::Span;

/// Makes a node of what stands above and what stands below.
pub(super) type Stack = fn(Row, Row) -> Kind;

/// The switches that wait for the end of their reach, each with its place among the nodes of the row.
#[derive(Default)]
pub(super) struct Switches {
    innermost: Reach,
    /// Those outside each open `\left`.
    outer: Vec<Reach>,
}

#[derive(Default)]
struct Reach {
    start: usize,
    font: Option<(usize, &'static str)>,
    stack: Option<(usize, Stack, &'static str, Span)>,
}

impl Switches {
    pub fn set_font(&mut self, nodes: &mut Vec<Node>, font: &'static str) {
        self.innermost.end_font(nodes);
        self.innermost.font = Some((nodes.len(), font));
    }

    pub fn set_stack(
        &mut self,
        nodes: &mut Vec<Node>,
        stack: Stack,
        name: &'static str,
        command: Span,
    ) {
        if let Some((_, font)) = self.innermost.font {
            self.set_font(nodes, font);
        }
        self.innermost.stack = Some((nodes.len(), stack, name, command));
    }

    /// Adds the nodes of a pair, which may begin or end a reach.
    pub fn around(&mut self, pair: Pair, nodes: &mut Vec<Node>, push: fn(&mut Vec<Node>, Pair)) {
        let size = (pair.as_rule() == Rule::sized).then(|| first_token(pair.as_str()));
        if size == Some(r"\left") && self.outer.len() < MOST_NESTING {
            push(nodes, pair);
            self.outer.push(std::mem::take(&mut self.innermost));
        } else if size == Some(r"\right")
            && let Some(outer) = self.outer.pop()
        {
            std::mem::replace(&mut self.innermost, outer).end(nodes);
            return push(nodes, pair);
        } else if is_cell_end(&pair) {
            std::mem::take(self).end(nodes);
            push(nodes, pair);
        } else {
            return push(nodes, pair);
        }
        self.innermost.start = nodes.len();
    }

    pub fn end(self, nodes: &mut Vec<Node>) {
        self.innermost.end(nodes);
        for reach in self.outer.into_iter().rev() {
            reach.end(nodes);
        }
    }
}

impl Reach {
    fn end_font(&mut self, nodes: &mut Vec<Node>) {
        if let Some((start, font)) = self.font.take() {
            let reached = take_from(nodes, start);
            nodes.extend(in_font(reached, font));
        }
    }

    fn end(mut self, nodes: &mut Vec<Node>) {
        self.end_font(nodes);
        if let Some((position, stack, name, command)) = self.stack {
            let bottom = take_from(nodes, position);
            let top = take_from(nodes, self.start);
            let filled = [&top, &bottom].into_iter().filter(|part| !part.is_empty());
            let whole = filled.fold(command, |whole, part| whole.join(span_of(part)));
            let (top, bottom) = (paired(top), paired(bottom));
            let kind = if top.is_empty() || bottom.is_empty() {
                Kind::Error(Fault::MissingArgument {
                    command: name.into(),
                })
            } else {
                stack(top, bottom)
            };
            nodes.push(Node::new(kind, whole));
        }
    }
}

fn take_from(nodes: &mut Vec<Node>, start: usize) -> Vec<Node> {
    nodes.split_off(start.min(nodes.len()))
}
