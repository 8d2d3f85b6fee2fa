//! The commands whose arguments the grammar takes.

use super::Latex;
use super::grids::environment;
use super::lettering::{accented, in_whole_font, text_kind};
use super::parse::{Pair, Pairs, Rule, error, first_token, next_text, span, unbraced};
use super::rows::{argument, paired, push, row};
use crate::notation::{Bracket, Facing, Fault, Kind, Node, Operator, Relation, Row};
use crate::span::Span;

/// Adds what a command stands for. One that is only an annotation adds nothing.
pub(super) fn push_command(nodes: &mut Vec<Node>, pair: Pair) {
    let (whole, text, rule) = (span(&pair), pair.as_str(), pair.as_rule());
    let parts = pair.clone().into_inner();
    let placed = |kind| Node::new(kind, whole);
    let node = match rule {
        Rule::fraction => fraction(parts).map(placed),
        Rule::root if has_round_radicand(&parts) => return push_root_function(nodes, parts, whole),
        Rule::root => root(parts).map(placed),
        Rule::sized => sized(parts).map(placed),
        Rule::accent => accent(parts, whole),
        Rule::environment => Some(placed(environment(&pair))),
        Rule::font => return nodes.extend(font(parts, whole)),
        Rule::text => return nodes.extend(prose(parts).map(placed)),
        Rule::stacked => return nodes.extend(stacked(parts, whole)),
        _ => return,
    };
    let incomplete = || {
        error(
            Fault::MissingArgument {
                command: first_token(text).into(),
            },
            whole,
        )
    };
    nodes.push(node.unwrap_or_else(incomplete));
}

/// The next argument, unless it is missing or empty.
fn filled(parts: &mut Pairs) -> Option<Row> {
    let nodes = argument(parts.next()?);
    (!nodes.is_empty()).then(|| paired(nodes))
}

fn fraction(mut parts: Pairs) -> Option<Kind> {
    let name = next_text(&mut parts);
    let (top, bottom) = (filled(&mut parts)?, filled(&mut parts)?);
    Some(if name.contains("frac") {
        Kind::Fraction(top, bottom)
    } else {
        Kind::Binomial(top, bottom)
    })
}

fn root(mut parts: Pairs) -> Option<Kind> {
    let degree = match parts.peek()?.as_rule() {
        Rule::degree => Some(row(parts.next()?.into_inner())),
        _ => None,
    };
    Some(Kind::Root(degree, filled(&mut parts)?))
}

/// In `\sqrt(x+1)` TeX takes the bracket alone for the radicand, but the author means a function call.
fn has_round_radicand(parts: &Pairs) -> bool {
    parts.peek().is_some_and(|first| first.as_str() == "(")
}

fn push_root_function(nodes: &mut Vec<Node>, parts: Pairs, whole: Span) {
    let name = Span::new(whole.start, whole.end - "(".len());
    nodes.push(Node::new(Kind::Word("sqrt".into()), name));
    parts.for_each(|bracket| push(nodes, bracket));
}

fn sized(mut parts: Pairs) -> Option<Kind> {
    let facing = match next_text(&mut parts) {
        "left" | "bigl" | "Bigl" | "biggl" | "Biggl" => Facing::Opens,
        "right" | "bigr" | "Bigr" | "biggr" | "Biggr" => Facing::Closes,
        _ => Facing::Either,
    };
    Some(match next_text(&mut parts) {
        "." => Kind::Fence(Bracket::Invisible, facing),
        "<" => Kind::Fence(Bracket::Angle, Facing::Opens),
        ">" => Kind::Fence(Bracket::Angle, Facing::Closes),
        delimiter => match Latex::symbol(delimiter)? {
            Kind::Fence(bar, Facing::Either) => Kind::Fence(*bar, facing),
            kind => kind.clone(),
        },
    })
}

fn accent(mut parts: Pairs, whole: Span) -> Option<Node> {
    let name = next_text(&mut parts);
    Some(accented(name, filled(&mut parts)?, whole))
}

fn font(mut parts: Pairs, whole: Span) -> Vec<Node> {
    let name = next_text(&mut parts);
    in_whole_font(parts.next().map(argument).unwrap_or_default(), name, whole)
}

fn prose(mut parts: Pairs) -> Option<Kind> {
    let name = next_text(&mut parts);
    text_kind(name, unbraced(next_text(&mut parts)))
}

fn stacked(mut parts: Pairs, whole: Span) -> Vec<Node> {
    let mark = filled(&mut parts);
    marked(parts.next().map(argument).unwrap_or_default(), mark, whole)
}

/// A mark over or under something may qualify an equals sign, give an operator its range or be an accent. Others
/// only comment.
pub fn marked(mut base: Vec<Node>, mark: Option<Row>, whole: Span) -> Vec<Node> {
    let only = match base.as_mut_slice() {
        [only] => only,
        // The range of `arg max` is that of its last word.
        [first, last] if first.word().is_some() && last.word().is_some() => {
            last.subscript = mark;
            return base;
        }
        _ => return base,
    };
    match (&only.kind, mark.as_deref().and_then(marked_equality)) {
        (Kind::Relation(Relation::Equal), Some(relation)) => {
            vec![Node::new(Kind::Relation(relation), whole)]
        }
        (Kind::Big(_) | Kind::Word(_), _) => vec![Node {
            subscript: mark,
            ..Node::new(only.kind.clone(), whole)
        }],
        (Kind::Letter { .. }, _) if let Some(accent) = mark.as_deref().and_then(accent_like) => {
            vec![accented(accent, base.into(), whole)]
        }
        _ => base,
    }
}

/// The accent command that sets the same mark.
fn accent_like(mark: &[Node]) -> Option<&'static str> {
    let [only] = mark else { return None };
    Some(match only.kind {
        Kind::Operator(Operator::Circle) => "mathring",
        Kind::Operator(Operator::Dot) | Kind::Period => "dot",
        Kind::Operator(Operator::Minus) => "bar",
        Kind::Relation(Relation::Distributed) => "tilde",
        Kind::Relation(Relation::Tends | Relation::Other('⇀')) => "vec",
        Kind::And => "hat",
        _ => return None,
    })
}

/// What an equals sign with this mark means, if more than equality.
fn marked_equality(mark: &[Node]) -> Option<Relation> {
    let only = match mark {
        [d, e, f] if d.is_letter('d') && e.is_letter('e') && f.is_letter('f') => {
            return Some(Relation::Defines);
        }
        [only] => only,
        _ => return None,
    };
    match &only.kind {
        Kind::Letter { .. } if only.is_letter('Δ') => Some(Relation::Defines),
        Kind::Error(Fault::Declined { command, .. }) if command.ends_with("triangle") => {
            Some(Relation::Defines)
        }
        Kind::Operator(Operator::Factorial) => Some(Relation::Posed),
        Kind::Error(Fault::UnknownCharacter { character: '?' }) => Some(Relation::Posed),
        Kind::Word(words) | Kind::Text(words) => match words.trim_end_matches('.') {
            "def" => Some(Relation::Defines),
            "!" | "?" => Some(Relation::Posed),
            _ => None,
        },
        _ => None,
    }
}
