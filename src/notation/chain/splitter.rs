//! Decides for each part of a line whether it continues a chain, starts one or is only a remark.

use super::cut::{Part, parts};
use super::draft::Draft;
use super::lines::Line;
use super::{
    Chain, Joint, Layout, holds_condition, is_all_words, is_space, starts_with_relation, visible,
};
use crate::notation::continuation::Opening;
use crate::notation::fault::Fault;
use crate::notation::signs::Relation;
use crate::notation::tree::{Kind, Node, has_relation};

pub(super) struct Splitter {
    layout: Layout,
    drafts: Vec<Draft>,
    /// The chain that the next line may continue.
    main: Option<usize>,
    /// An arrow that still waits for its equation.
    pending_arrow: Option<Joint>,
    /// Whether equations have stood side by side, each aligned at its sign.
    has_columns: bool,
}

/// A part of a line that is not blank.
#[derive(Clone, Copy)]
struct Piece<'a> {
    nodes: &'a [Node],
    /// The first visible node.
    head: &'a Node,
    joint: Joint,
    is_first_on_line: bool,
}

impl Splitter {
    pub fn new(layout: Layout) -> Splitter {
        Splitter {
            layout,
            drafts: Vec::new(),
            main: None,
            pending_arrow: None,
            has_columns: false,
        }
    }

    pub fn finish(self) -> Vec<Chain> {
        self.drafts.into_iter().filter_map(Draft::finish).collect()
    }

    pub fn push_line(&mut self, line: &Line) {
        let (mut joint, mut is_first_on_line) = (Joint::Row, true);
        for Part { nodes, cut } in parts(line.nodes, self.layout) {
            let head = visible(nodes).next();
            if let Some(head) = head {
                let joint = self.pending_arrow.take().unwrap_or(joint);
                self.place(
                    Piece {
                        nodes,
                        head,
                        joint,
                        is_first_on_line,
                    },
                    line,
                );
                is_first_on_line = false;
            }
            if let Some((node, next_joint)) = cut {
                // A comma or a gap straight after another cut adds nothing to it.
                if head.is_some() || next_joint != Joint::Beside {
                    joint = next_joint;
                }
                self.pass_cut(node, next_joint);
            }
        }
        self.annotate(line);
    }

    fn place(&mut self, piece: Piece, line: &Line) {
        match piece.joint {
            Joint::Arrow(..) => self.begin_main(piece.nodes, piece.joint),
            Joint::Row if piece.is_first_on_line => self.lead(piece, line),
            Joint::Aside if piece.is_first_on_line && starts_with_relation(piece.nodes) => {
                self.lead(piece, line)
            }
            _ => self.beside(piece),
        }
    }

    fn pass_cut(&mut self, node: &Node, joint: Joint) {
        match &node.kind {
            Kind::Arrow(_) => self.pending_arrow = Some(joint),
            Kind::Comma | Kind::Period | Kind::Semicolon => {
                if let Some(main) = self.main {
                    self.drafts[main].is_closed = true;
                }
            }
            Kind::Group(_, _, remark) if self.layout == Layout::Loose => self.remark(remark),
            Kind::Group(_, _, remark) if has_relation(remark) => {
                if let Some(draft) = self.drafts.last_mut() {
                    draft.doubt_end();
                }
            }
            _ => {}
        }
    }

    fn annotate(&mut self, line: &Line) {
        let draft = match self.main {
            Some(main) => self.drafts.get_mut(main),
            None => self.drafts.last_mut(),
        };
        if let Some(draft) = draft {
            line.annotations
                .iter()
                .for_each(|annotation| draft.annotate(annotation));
        }
    }

    /// The first piece of a line continues the chain above, or starts one.
    fn lead(&mut self, piece: Piece, line: &Line) {
        let opening = Opening::of(&piece.head.kind, has_relation(piece.nodes));
        match self.main {
            Some(main) if self.continues(&self.drafts[main], piece, opening, line) => {
                self.continue_draft(main, piece, opening);
            }
            _ => self.begin_main(piece.nodes, Joint::Row),
        }
    }

    fn continues(&self, above: &Draft, piece: Piece, opening: Opening, line: &Line) -> bool {
        // A line that is aligned at a sign of its own has a left side of its own.
        let is_aligned = is_aligned_at_sign(piece.nodes);
        if opening.must_continue(above.awaits_operand() && !is_aligned) {
            return true;
        }
        let is_indented = is_space(&piece.nodes[0]);
        let is_strict = self.layout == Layout::Strict;
        let heads_next_line = line.is_above_sign && !is_indented;
        match opening {
            Opening::Minus => is_strict || !heads_next_line,
            Opening::NegativeEquation => {
                (is_strict || is_indented) && !is_aligned && !above.is_closed
            }
            _ => !has_relation(piece.nodes) && !above.is_closed && !heads_next_line,
        }
    }

    fn continue_draft(&mut self, main: usize, piece: Piece, opening: Opening) {
        let draft = &mut self.drafts[main];
        let is_juxtaposed = !piece.head.is_infix() && !draft.awaits_operand();
        let is_guess = is_juxtaposed || opening == Opening::NegativeEquation;
        if is_guess && self.layout == Layout::Loose {
            draft.doubt_end();
        }
        draft.drop_repeated_sign(piece.head);
        let columns = piece
            .nodes
            .iter()
            .filter(|node| matches!(node.kind, Kind::Align))
            .count();
        if self.has_columns && self.layout == Layout::Loose && columns > 1 {
            // Each of its signs may go on with another column.
            for part in piece.nodes.chunk_by(|_, next| next.relation().is_none()) {
                draft.extend(part);
                draft.doubt_end();
            }
        } else {
            draft.extend(piece.nodes);
        }
        draft.is_closed = false;
    }

    /// A piece further along a line, or after prose.
    fn beside(&mut self, piece: Piece) {
        let resumes =
            piece.joint == Joint::Aside && piece.head.relation().is_some_and(Relation::is_step);
        if resumes && let Some(draft) = self.drafts.last_mut() {
            draft.doubt_end();
            draft.extend(piece.nodes);
        } else if has_relation(piece.nodes) || holds_condition(piece.head) {
            self.has_columns |= piece.joint == Joint::Beside && is_aligned_at_sign(piece.nodes);
            let is_first_chain = piece.is_first_on_line && self.main.is_none();
            if is_first_chain || piece.joint == Joint::Or {
                self.main = Some(self.drafts.len());
            }
            self.begin(piece.nodes, piece.joint);
        } else if !self.is_comment(piece.nodes) {
            self.stray_expression(piece);
        }
    }

    fn is_comment(&self, nodes: &[Node]) -> bool {
        visible(nodes).all(|node| match &node.kind {
            Kind::Group(_, _, inner) => self.layout == Layout::Loose || is_all_words(inner),
            _ => node.word().is_some(),
        })
    }

    /// An expression without a sign may have been meant as part of the side before it.
    fn stray_expression(&mut self, piece: Piece) {
        match (self.layout, self.drafts.last_mut()) {
            (Layout::Strict, Some(draft)) if has_relation(&draft.nodes) => {
                let fault = Node::new(Kind::Error(Fault::StandsApart), piece.head.span);
                return draft.nodes.push(fault);
            }
            (Layout::Loose, Some(draft)) if !piece.is_first_on_line => draft.doubt_end(),
            _ => {}
        }
        self.main.get_or_insert(self.drafts.len());
        self.begin(piece.nodes, piece.joint);
    }

    /// Conditions and facts in a bracketed remark count as chains of their own.
    fn remark(&mut self, remark: &[Node]) {
        let is_cut = |node: &Node| {
            matches!(
                node.kind,
                Kind::Text(_) | Kind::Comma | Kind::Relation(Relation::Other(_))
            )
        };
        for part in remark.split(is_cut).filter(|part| has_relation(part)) {
            self.begin(part, Joint::Aside);
        }
    }

    fn begin_main(&mut self, nodes: &[Node], joint: Joint) {
        self.main = Some(self.drafts.len());
        self.begin(nodes, joint);
    }

    fn begin(&mut self, nodes: &[Node], joint: Joint) {
        self.drafts.push(Draft::new(nodes, joint));
    }
}

fn is_aligned_at_sign(nodes: &[Node]) -> bool {
    nodes.windows(2).any(|pair| {
        matches!(
            (&pair[0].kind, &pair[1].kind),
            (Kind::Align, Kind::Relation(_)) | (Kind::Relation(_), Kind::Align)
        )
    })
}
