//! Cuts a formula into chains: expressions joined by relation signs.

use super::tree::{Arrow, Fault, Kind, Node, Operator, Relation, Row, span_of, walk};
use crate::span::Span;

/// Sides with a sign between each two. A chain that goes on from an earlier formula has an empty first side.
#[derive(Clone, Debug)]
pub struct Chain {
    pub sides: Vec<Side>,
    pub signs: Vec<Sign>,
    pub joint: Joint,
}

#[derive(Clone, Debug)]
pub struct Side {
    pub row: Row,
    pub span: Span,
    /// Whether the layout leaves open where the side begins or ends, so that a failure proves nothing.
    pub is_uncertain: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Sign {
    pub relation: Relation,
    pub span: Span,
}

/// How a chain is tied to the one before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Joint {
    /// It starts a row.
    Row,
    /// It stands further along a row, after a comma or a gap.
    Beside,
    /// It is a remark on its row: in brackets, or after prose.
    Aside,
    Or,
    And,
    Arrow(Arrow, Span),
}

/// Splits a formula. In declared text nothing but prose is left out; in a note, remarks beside a row are too.
pub fn split_chains(formula: &[Node], is_declared: bool) -> Vec<Chain> {
    let mut splitter = Splitter {
        drafts: Vec::new(),
        main: None,
        is_declared,
        pending: None,
    };
    let nodes = unwrap_layout(formula);
    let rows: Vec<&[Node]> = nodes
        .split(|node| matches!(node.kind, Kind::RowBreak))
        .filter(|row| first(row).is_some())
        .collect();
    for (index, row) in rows.iter().enumerate() {
        let next = rows.get(index + 1).and_then(|row| first(row));
        splitter.row(row, next.is_some_and(|next| next.relation().is_some()));
    }
    splitter
        .drafts
        .into_iter()
        .filter_map(Draft::finish)
        .collect()
}

fn is_space(node: &Node) -> bool {
    matches!(node.kind, Kind::Align | Kind::Gap)
}

fn first(row: &[Node]) -> Option<&Node> {
    row.iter().find(|node| !is_space(node))
}

fn has_relation(row: &[Node]) -> bool {
    row.iter().any(|node| node.relation().is_some())
}

/// An array or a brace that holds equations, and is not itself a side, only lays them out.
fn unwrap_layout(formula: &[Node]) -> Vec<Node> {
    let mut nodes: Vec<Node> = Vec::with_capacity(formula.len());
    let mut is_operand = false;
    for node in formula {
        match &node.kind {
            Kind::Grid(grid) | Kind::Cases(grid) if !is_operand && holds_equations(node, grid) => {
                for line in grid {
                    for cell in line {
                        nodes.extend(cell.iter().cloned());
                        nodes.push(Node::new(Kind::Align, node.span));
                    }
                    nodes.push(Node::new(Kind::RowBreak, node.span));
                }
            }
            _ => nodes.push(node.clone()),
        }
        if !is_space(node) {
            is_operand = !matches!(
                node.kind,
                Kind::RowBreak | Kind::Arrow(_) | Kind::Comma | Kind::Text(_)
            );
        }
    }
    nodes
}

/// Cases have their relations in the second column.
fn holds_equations(node: &Node, grid: &[Vec<Row>]) -> bool {
    let starts_with_sign =
        |cell: &Row| cell.first().is_some_and(|first| first.relation().is_some());
    grid.iter().any(|line| match node.kind {
        Kind::Cases(_) => {
            has_relation(&line[0]) && line.len() == 1
                || line.iter().any(starts_with_sign)
                || has_relation(&line[0]) && grid.iter().all(|line| has_relation(&line[0]))
        }
        _ => line.iter().any(|cell| has_relation(cell)),
    })
}

struct Draft {
    nodes: Vec<Node>,
    joint: Joint,
    /// Positions in `nodes` near which the layout is unclear.
    doubts: Vec<usize>,
    is_closed: bool,
}

impl Draft {
    fn awaits_operand(&self) -> bool {
        self.nodes.last().is_some_and(Node::is_infix)
    }

    fn finish(self) -> Option<Chain> {
        let (mut sides, mut signs, mut start) = (Vec::new(), Vec::new(), 0);
        for end in 0..=self.nodes.len() {
            let sign = self.nodes.get(end).map(|node| {
                node.relation().map(|relation| Sign {
                    relation,
                    span: node.span,
                })
            });
            if let None | Some(Some(_)) = sign {
                let row = &self.nodes[start..end];
                let anchor = self.nodes.get(end).or(self.nodes.last())?.span;
                let doubt = self.doubts.partition_point(|doubt| *doubt < start);
                let is_uncertain = self.doubts.get(doubt).is_some_and(|doubt| *doubt <= end);
                sides.push(Side {
                    row: row.into(),
                    span: if row.is_empty() { anchor } else { span_of(row) },
                    is_uncertain,
                });
                signs.extend(sign.flatten());
                start = end + 1;
            }
        }
        Some(Chain {
            sides,
            signs,
            joint: self.joint,
        })
    }
}

struct Splitter {
    drafts: Vec<Draft>,
    /// The chain that a row starting with a sign continues.
    main: Option<usize>,
    is_declared: bool,
    /// An arrow that still waits for its equation.
    pending: Option<Joint>,
}

impl Splitter {
    fn row(&mut self, row: &[Node], next_starts_with_sign: bool) {
        let (mut joint, mut start, mut is_first) = (Joint::Row, 0, true);
        let mut last: Option<&Node> = None;
        let mut has_sign = false;
        for end in 0..=row.len() {
            let cut = match row.get(end) {
                Some(node) => self.cut(node, last, has_sign, &row[end + 1..]),
                None => Some(Joint::Row),
            };
            let Some(next_joint) = cut else {
                last = Some(&row[end]).filter(|node| !is_space(node)).or(last);
                has_sign |= row[end].relation().is_some();
                continue;
            };
            let part = &row[start..end];
            if first(part).is_some() {
                let tie = self.pending.take().unwrap_or(joint);
                match tie {
                    Joint::Arrow(..) => self.begin(part, tie, true),
                    Joint::Row | Joint::Aside
                        if is_first
                            && (tie == Joint::Row
                                || first(part).is_some_and(|node| node.relation().is_some())) =>
                    {
                        self.lead(part, next_starts_with_sign);
                    }
                    _ => self.beside(part, tie, is_first),
                }
                (is_first, joint) = (false, next_joint);
            } else if joint == Joint::Row || joint == Joint::Beside || next_joint != Joint::Beside {
                joint = if is_first && next_joint == Joint::Beside {
                    joint
                } else {
                    next_joint
                };
            }
            match row.get(end) {
                Some(Node {
                    kind: Kind::Arrow(_),
                    ..
                }) => self.pending = Some(next_joint),
                Some(Node {
                    kind: Kind::Comma | Kind::Period | Kind::Semicolon,
                    ..
                }) => {
                    self.main
                        .into_iter()
                        .for_each(|main| self.drafts[main].is_closed = true);
                }
                Some(Node {
                    kind: Kind::Group(_, _, remark),
                    ..
                }) if !self.is_declared => self.remark(remark),
                _ => {}
            }
            (start, last, has_sign) = (end + 1, None, false);
        }
    }

    /// Whether the row is cut at `node`, and how what follows is then tied on.
    fn cut(
        &self,
        node: &Node,
        last: Option<&Node>,
        has_sign: bool,
        rest: &[Node],
    ) -> Option<Joint> {
        let next = first(&rest[..rest.len().min(8)]);
        let wants_operand = last.is_some_and(Node::is_infix);
        let is_operand = wants_operand
            || next.is_some_and(|next| next.is_infix() && !matches!(next.kind, Kind::Arrow(_)));
        let own_sign_follows = || {
            let ends = |node: &&Node| {
                !matches!(
                    node.kind,
                    Kind::Gap | Kind::Comma | Kind::Arrow(_) | Kind::Text(_)
                )
            };
            rest.iter()
                .skip_while(|node| is_space(node))
                .take_while(ends)
                .take(64)
                .any(|node| node.relation().is_some())
        };
        match &node.kind {
            Kind::Arrow(arrow) => Some(Joint::Arrow(*arrow, node.span)),
            Kind::Comma | Kind::Semicolon => Some(Joint::Beside),
            Kind::Period
                if next.is_none() || !self.is_declared && rest.first().is_some_and(is_space) =>
            {
                Some(Joint::Beside)
            }
            Kind::Period
                if next.is_some_and(|next| matches!(next.kind, Kind::Text(_) | Kind::Word(_))) =>
            {
                Some(Joint::Beside)
            }
            Kind::Colon if last.is_none() || next.is_none() => Some(Joint::Beside),
            Kind::Or => Some(Joint::Or),
            Kind::And => Some(Joint::And),
            Kind::Text(_) if is_unit(last, node) && !self.is_declared && !own_sign_follows() => {
                None
            }
            Kind::Text(_) => (!is_operand
                || last.is_none() && next.is_some_and(|next| next.relation().is_none()))
            .then_some(Joint::Aside),
            Kind::Word(_) if last.is_none() && !is_operand && rest.first().is_none_or(is_space) => {
                Some(Joint::Aside)
            }
            Kind::Group(_, _, inner)
                if !self.is_declared
                    && !is_operand
                    && inner
                        .first()
                        .is_some_and(|first| first.relation() == Some(Relation::Other)) =>
            {
                Some(Joint::Aside)
            }
            Kind::Group(_, _, inner)
                if last.is_some_and(|last| last.letter().is_none() && last.word().is_none())
                    || last.is_none() =>
            {
                let is_remark =
                    |node: &Node| node.relation().is_some() || matches!(node.kind, Kind::Text(_));
                let is_call = last.is_some_and(|last| last.bracketed().is_some() && !has_sign);
                (!is_operand && !is_call && node.is_bare() && inner.iter().any(is_remark))
                    .then_some(Joint::Aside)
            }
            Kind::Gap | Kind::Align if last.is_none() || wants_operand => None,
            Kind::Gap | Kind::Align if is_operand => {
                let starts_negative =
                    next.is_some_and(|next| next.operator() == Some(Operator::Minus));
                (has_sign && starts_negative && own_sign_follows() && !self.is_declared)
                    .then_some(Joint::Beside)
            }
            Kind::Align if !has_sign => None,
            Kind::Gap | Kind::Align => {
                let is_prose = next.is_some_and(|next| match &next.kind {
                    Kind::Word(_) => rest
                        .iter()
                        .filter(|node| !is_space(node))
                        .nth(1)
                        .is_none_or(|after| matches!(after.kind, Kind::Period)),
                    Kind::Group(_, _, inner) => {
                        inner.iter().all(|node| node.word().is_some()) || has_relation(inner)
                    }
                    _ => false,
                });
                (!self.is_declared || is_prose || has_sign && own_sign_follows())
                    .then_some(Joint::Beside)
            }
            _ => None,
        }
    }

    /// The first part of a row continues the chain above, or starts one.
    fn lead(&mut self, part: &[Node], next_starts_with_sign: bool) {
        let (Some(main), Some(head)) = (self.main, first(part)) else {
            return self.begin(part, Joint::Row, true);
        };
        let draft = &mut self.drafts[main];
        let is_indented = is_space(&part[0]);
        let is_aligned = part.windows(2).any(|pair| {
            matches!(pair[0].kind, Kind::Align) && pair[1].relation().is_some()
                || pair[0].relation().is_some() && matches!(pair[1].kind, Kind::Align)
        });
        let continues = match head.operator() {
            _ if head.relation().is_some() || draft.awaits_operand() && !is_aligned => true,
            Some(Operator::Minus) if has_relation(part) => {
                !is_aligned && (is_indented || self.is_declared) && !draft.is_closed
            }
            Some(Operator::Minus) => is_indented || self.is_declared || !next_starts_with_sign,
            Some(_) => true,
            None => {
                !has_relation(part) && !draft.is_closed && (is_indented || !next_starts_with_sign)
            }
        };
        if !continues {
            return self.begin(part, Joint::Row, true);
        }
        let is_juxtaposed = !head.is_infix() && !draft.awaits_operand();
        if !self.is_declared
            && (is_juxtaposed || head.operator() == Some(Operator::Minus) && has_relation(part))
        {
            draft.doubts.push(draft.nodes.len());
        }
        // A sign that ends one row is often repeated at the start of the next.
        let repeats = |last: &Node| {
            let is_product =
                |node: &Node| matches!(node.operator(), Some(Operator::Dot | Operator::Cross));
            last.relation().is_some() && last.relation() == head.relation()
                || last.is_infix()
                    && last.operator().is_some()
                    && last.operator() == head.operator()
                || is_product(last) && is_product(head)
        };
        if draft.nodes.last().is_some_and(repeats) {
            draft.nodes.pop();
        }
        draft
            .nodes
            .extend(part.iter().filter(|node| !is_space(node)).cloned());
        draft.is_closed = false;
    }

    fn beside(&mut self, part: &[Node], joint: Joint, is_first: bool) {
        let is_remark = part.iter().all(|node| match &node.kind {
            Kind::Group(_, _, inner) => {
                inner.iter().all(|node| node.word().is_some()) || !self.is_declared
            }
            _ => is_space(node) || node.word().is_some(),
        });
        match (first(part), self.drafts.last_mut()) {
            (Some(head), Some(draft))
                if head.relation().is_some_and(Relation::is_step) && joint == Joint::Aside =>
            {
                draft.doubts.push(draft.nodes.len());
                draft
                    .nodes
                    .extend(part.iter().filter(|node| !is_space(node)).cloned());
            }
            _ if has_relation(part) => self.begin(
                part,
                joint,
                is_first && self.main.is_none() || joint == Joint::Or,
            ),
            _ if is_remark => {}
            (Some(head), Some(draft))
                if self.is_declared && draft.nodes.iter().any(|node| node.relation().is_some()) =>
            {
                let message = "this stands apart from the chain: join it with an operator, or put it in `\\text{..}`";
                draft.nodes.push(Node::new(
                    Kind::Error(Fault::Other(message.into())),
                    head.span,
                ));
            }
            (_, draft) => {
                if let Some(draft) = draft.filter(|_| !is_first && !self.is_declared) {
                    draft.doubts.push(draft.nodes.len());
                }
                self.begin(part, joint, self.main.is_none());
            }
        }
    }

    /// Conditions and facts in a bracketed remark count as chains of their own.
    fn remark(&mut self, remark: &[Node]) {
        let is_cut = |node: &Node| {
            matches!(
                node.kind,
                Kind::Text(_) | Kind::Comma | Kind::Relation(Relation::Other)
            )
        };
        remark
            .split(is_cut)
            .filter(|part| has_relation(part))
            .for_each(|part| self.begin(part, Joint::Aside, false));
    }

    fn begin(&mut self, part: &[Node], joint: Joint, is_main: bool) {
        if is_main {
            self.main = Some(self.drafts.len());
        }
        let nodes = part
            .iter()
            .filter(|node| !is_space(node))
            .cloned()
            .collect();
        self.drafts.push(Draft {
            nodes,
            joint,
            doubts: Vec::new(),
            is_closed: false,
        });
    }
}

/// Whether the text is a short word or two straight after a number.
fn is_unit(last: Option<&Node>, text: &Node) -> bool {
    let mut is_numeric = last.is_some_and(|last| !last.is_infix());
    if let Some(last) = last {
        walk(std::slice::from_ref(last), &mut |row| {
            is_numeric &= row.iter().all(|node| node.letter().is_none())
        });
    }
    is_numeric
        && matches!(&text.kind, Kind::Text(words) if words.split_whitespace().count() <= 2 && !words.starts_with('('))
}
