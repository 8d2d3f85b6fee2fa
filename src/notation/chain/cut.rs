//! Cuts one line into parts, at punctuation, arrows, prose, remarks and gaps.

use super::{Joint, Layout, holds_condition, is_all_words, is_space, visible};
use crate::notation::signs::{Operator, Relation};
use crate::notation::tree::{Kind, Node, any_node, has_relation};

/// How many spaces are looked past for the next node. Like the next limit, it keeps the cutting linear.
const SPACE_LOOKAHEAD: usize = 8;
/// How many nodes ahead a part's own relation sign is sought.
const SIGN_LOOKAHEAD: usize = 64;
/// A unit is as short as "square metres".
const MOST_UNIT_WORDS: usize = 2;

pub(super) struct Part<'a> {
    /// They may be blank.
    pub nodes: &'a [Node],
    /// The node that ends the part, and how it ties on what follows. The last part has none.
    pub cut: Option<(&'a Node, Joint)>,
}

pub(super) fn parts(line: &[Node], layout: Layout) -> Vec<Part<'_>> {
    let mut parts: Vec<Part> = Vec::new();
    let (mut start, mut last, mut has_sign) = (0, None, false);
    for (position, node) in line.iter().enumerate() {
        let spot = Spot {
            node,
            last,
            has_sign,
            rest: &line[position + 1..],
            follows_connective: parts
                .last()
                .and_then(|part| part.cut)
                .is_some_and(|(cut, _)| is_connective(cut)),
            layout,
        };
        if let Some(joint) = spot.cut() {
            parts.push(Part {
                nodes: &line[start..position],
                cut: Some((node, joint)),
            });
            (start, last, has_sign) = (position + 1, None, false);
        } else if !is_space(node) {
            last = Some(node);
            has_sign |= node.relation().is_some();
        }
    }
    parts.push(Part {
        nodes: &line[start..],
        cut: None,
    });
    parts
}

/// A node at which the line might be cut.
struct Spot<'a> {
    node: &'a Node,
    /// The visible node before it in its part.
    last: Option<&'a Node>,
    /// Whether its part has a relation sign before it.
    has_sign: bool,
    rest: &'a [Node],
    /// Whether its part begins at an arrow, an "and" or an "or".
    follows_connective: bool,
    layout: Layout,
}

impl Spot<'_> {
    /// How what follows is tied on, if the line is cut here.
    fn cut(&self) -> Option<Joint> {
        match &self.node.kind {
            Kind::Arrow(arrow) => Some(Joint::Arrow(*arrow, self.node.span)),
            Kind::Or => Some(Joint::Or),
            Kind::And => Some(Joint::And),
            Kind::Comma | Kind::Semicolon => Some(Joint::Beside),
            Kind::Period if self.ends_sentence() => Some(Joint::Beside),
            Kind::Colon if self.last.is_none() || self.next().is_none() => Some(Joint::Beside),
            Kind::Gap | Kind::Align if self.parts_formulas() => Some(Joint::Beside),
            Kind::Text(words) if self.is_prose(words) => Some(Joint::Aside),
            Kind::Word(_) if self.is_lone_word() => Some(Joint::Aside),
            Kind::Group(_, _, inner) if self.is_remark(inner) => Some(Joint::Aside),
            _ => None,
        }
    }

    fn ends_sentence(&self) -> bool {
        let Some(next) = self.next() else {
            return true;
        };
        let is_set_off = self.is_loose() && self.rest.first().is_some_and(is_space);
        is_set_off || matches!(next.kind, Kind::Text(_) | Kind::Word(_))
    }

    /// Words that are neither a unit nor an operand.
    fn is_prose(&self, words: &str) -> bool {
        if self.is_loose() && self.is_unit(words) && !self.own_sign_follows() {
            return false;
        }
        let leads_in =
            self.last.is_none() && self.next().is_some_and(|next| next.relation().is_none());
        leads_in || !self.is_operand()
    }

    /// A word or two straight after something without letters.
    fn is_unit(&self, words: &str) -> bool {
        let is_letter = |node: &Node| node.letter().is_some();
        let is_numeric =
            |last: &Node| !last.is_infix() && !any_node(std::slice::from_ref(last), &is_letter);
        self.last.is_some_and(is_numeric)
            && words.split_whitespace().count() <= MOST_UNIT_WORDS
            && !words.starts_with('(')
    }

    fn is_lone_word(&self) -> bool {
        self.last.is_none() && !self.is_operand() && self.rest.first().is_none_or(is_space)
    }

    /// Brackets that hold a condition or prose, and are no argument of what stands before them.
    fn is_remark(&self, inner: &[Node]) -> bool {
        if self.is_operand() || self.is_connected_condition() {
            return false;
        }
        let opens_with_quantifier = matches!(
            inner.first().and_then(Node::relation),
            Some(Relation::Other(_))
        );
        if self.is_loose() && opens_with_quantifier {
            return true;
        }
        let has_prose = inner.iter().any(|node| matches!(node.kind, Kind::Text(_)));
        self.node.is_bare() && !self.follows_function() && (has_prose || has_relation(inner))
    }

    fn is_connected_condition(&self) -> bool {
        let is_connected = self.follows_connective || self.next().is_some_and(is_connective);
        self.last.is_none() && holds_condition(self.node) && is_connected
    }

    fn follows_function(&self) -> bool {
        match self.last {
            Some(Node {
                kind: Kind::Letter { .. } | Kind::Word(_),
                ..
            }) => true,
            Some(last) => last.bracketed().is_some() && !self.has_sign,
            None => false,
        }
    }

    /// Whether a gap or an alignment point stands between two formulas, and not inside one.
    fn parts_formulas(&self) -> bool {
        if self.last.is_none_or(Node::awaits_operand) {
            return false;
        }
        if self.is_operand() {
            let starts_negative = self.next().and_then(Node::operator) == Some(Operator::Minus);
            return self.is_loose() && starts_negative && self.is_between_equations();
        }
        if matches!(self.node.kind, Kind::Align) && !self.has_sign {
            return false;
        }
        self.is_loose() || self.comment_follows() || self.is_between_equations()
    }

    /// A closing word, or brackets with words or a condition.
    fn comment_follows(&self) -> bool {
        match self.next().map(|next| &next.kind) {
            Some(Kind::Word(_)) => {
                let after_word = visible(self.rest).nth(1);
                after_word.is_none_or(|node| matches!(node.kind, Kind::Period))
            }
            Some(Kind::Group(_, _, inner)) => is_all_words(inner) || has_relation(inner),
            _ => false,
        }
    }

    fn is_between_equations(&self) -> bool {
        self.has_sign && self.own_sign_follows()
    }

    /// Whether what follows has a relation sign before anything else could cut it.
    fn own_sign_follows(&self) -> bool {
        let may_cut = |node: &Node| {
            matches!(
                node.kind,
                Kind::Gap | Kind::Comma | Kind::Arrow(_) | Kind::Text(_)
            )
        };
        self.rest
            .iter()
            .skip_while(|node| is_space(node))
            .take_while(|node| !may_cut(node))
            .take(SIGN_LOOKAHEAD)
            .any(|node| node.relation().is_some())
    }

    /// Whether an operator or a relation sign on either side needs what stands here.
    fn is_operand(&self) -> bool {
        let binds = |next: &Node| next.is_infix() && !matches!(next.kind, Kind::Arrow(_));
        self.last.is_some_and(Node::is_infix) || self.next().is_some_and(binds)
    }

    fn next(&self) -> Option<&Node> {
        self.rest
            .iter()
            .take(SPACE_LOOKAHEAD)
            .find(|node| !is_space(node))
    }

    fn is_loose(&self) -> bool {
        self.layout == Layout::Loose
    }
}

fn is_connective(node: &Node) -> bool {
    matches!(node.kind, Kind::Arrow(_) | Kind::And | Kind::Or)
}
