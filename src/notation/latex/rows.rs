//! Turns a sequence of the grammar's pairs into a row: groups, switches, numbers and single symbols.

use super::commands::push_command;
use super::lettering::in_font;
use super::parse::{Pair, Rule, error, span};
use super::scripts::{Script, attach, extend_script, small_character};
use super::symbols::{Meaning, STROKE, letter, meaning};
use super::words::typed_words;
use crate::notation::brackets::pair_brackets;
use crate::notation::{Bracket, Fault, Kind, Node, Operator, Relation, Row, span_of};
use crate::span::Span;

/// The longest number. Reading one takes quadratic time.
const MOST_DIGITS: usize = 10_000;
/// Prose outside `\text` is kept up to so many bytes. It is copied for each letter that is added.
const LONGEST_BARE_PROSE: usize = 120;

/// Relation signs, and the same struck out.
const UNSTRUCK: &str = "∈∋≡≈≅∼<>≤≥≺≻⪯⪰⊂⊃⊆⊇→←↔∥∃≍";
const STRUCK: &str = "∉∌≢≉≇≁≮≯≰≱⊀⊁⋠⋡⊄⊅⊈⊉↛↚↮∦∄≭";

pub(super) fn row<'a>(pairs: impl Iterator<Item = Pair<'a>>) -> Row {
    paired(flat(pairs))
}

pub(super) fn paired(nodes: Vec<Node>) -> Row {
    pair_brackets(typed_words(nodes))
}

/// The nodes of a row, with scripts attached but brackets not yet paired.
pub(super) fn flat<'a>(pairs: impl Iterator<Item = Pair<'a>>) -> Vec<Node> {
    let mut nodes = Vec::new();
    let mut pairs = pairs.peekable();
    // These commands act on the rest of their group, so each waits with its place in `nodes`.
    let (mut font_switch, mut infix) = (None, None);
    while let Some(pair) = pairs.next() {
        match (pair.as_rule(), pair.as_str()) {
            (Rule::command, r"\bf") => font_switch = Some((nodes.len(), "mathbf")),
            (Rule::command, r"\rm") => font_switch = Some((nodes.len(), "mathrm")),
            (Rule::command, r"\cal") => font_switch = Some((nodes.len(), "mathcal")),
            (Rule::command, r"\over" | r"\choose") => infix = Some((nodes.len(), pair)),
            (Rule::sign, "**") => {
                let exponent = pairs.next().map(|exponent| row([exponent].into_iter()));
                attach(&mut nodes, Script::Upper, exponent, span(&pair));
            }
            (Rule::group | Rule::decoration, _) => {
                let is_scripted = pairs.peek().is_some_and(is_script);
                push_braced(&mut nodes, pair, is_scripted);
            }
            _ => push(&mut nodes, pair),
        }
    }
    if let Some((start, font)) = font_switch {
        let rest = nodes.split_off(start.min(nodes.len()));
        nodes.extend(in_font(rest, font));
    }
    match infix {
        Some((position, command)) => vec![stack_at(nodes, position, &command)],
        None => nodes,
    }
}

fn is_script(pair: &Pair) -> bool {
    matches!(pair.as_rule(), Rule::subscript | Rule::superscript) || pair.as_str() == "'"
}

/// `\over` and `\choose` set what is before them above what is after them.
fn stack_at(mut nodes: Vec<Node>, position: usize, command: &Pair) -> Node {
    let whole = if nodes.is_empty() {
        span(command)
    } else {
        span_of(&nodes)
    };
    let bottom = paired(nodes.split_off(position.min(nodes.len())));
    let kind = match command.as_str() {
        r"\over" => Kind::Fraction(paired(nodes), bottom),
        _ => Kind::Binomial(paired(nodes), bottom),
    };
    Node::new(kind, whole)
}

/// Braces cannot be seen, so they group only under a script or as the argument of an operator.
fn push_braced(nodes: &mut Vec<Node>, pair: Pair, is_scripted: bool) {
    let whole = span(&pair);
    let is_content = |inner: &Pair| !matches!(inner.as_rule(), Rule::raw | Rule::caption);
    let content = match pair.as_rule() {
        Rule::group => Some(pair),
        _ => pair.into_inner().find(is_content),
    };
    let inner = content.map(argument).unwrap_or_default();
    let is_operand = is_scripted || nodes.last().is_some_and(takes_argument);
    match inner.as_slice() {
        [only] if only.is_bare() => nodes.push(Node::new(only.kind.clone(), whole)),
        [_, ..] if is_operand && !inner.iter().any(parts_sides) => {
            let group = Kind::Group(Bracket::Invisible, Bracket::Invisible, paired(inner));
            nodes.push(Node::new(group, whole));
        }
        _ => nodes.extend(inner),
    }
}

fn takes_argument(node: &Node) -> bool {
    use Operator::{Modulo, Modulus, Slash};
    matches!(
        node.kind,
        Kind::Word(_) | Kind::Big(_) | Kind::Operator(Slash | Modulo | Modulus)
    )
}

fn parts_sides(node: &Node) -> bool {
    matches!(
        node.kind,
        Kind::Relation(_) | Kind::Arrow(_) | Kind::RowBreak
    )
}

/// The unpaired nodes of a command's argument.
pub(super) fn argument(pair: Pair) -> Vec<Node> {
    match pair.as_rule() {
        Rule::typed => flat(pair.into_inner()),
        Rule::group => group_content(pair),
        _ => flat([pair].into_iter()),
    }
}

fn group_content(group: Pair) -> Vec<Node> {
    let start = span(&group).start;
    let inner = group.into_inner();
    let is_closed = inner
        .clone()
        .next_back()
        .is_some_and(|last| last.as_rule() == Rule::closed);
    let mut nodes = flat(inner);
    if !is_closed {
        nodes.insert(
            0,
            error(
                Fault::Unclosed(Bracket::Invisible),
                Span::new(start, start + 1),
            ),
        );
    }
    nodes
}

pub(super) fn push(nodes: &mut Vec<Node>, pair: Pair) {
    let (whole, text) = (span(&pair), pair.as_str());
    let kind = match pair.as_rule() {
        Rule::letter => letter(text.as_bytes()[0].into()),
        Rule::number | Rule::digit => number(text),
        Rule::wrapper | Rule::row_break => Kind::RowBreak,
        Rule::stray if text == "}" => Kind::Error(Fault::ClosesNothing(Bracket::Invisible)),
        Rule::stray => Kind::Error(Fault::EndsNothing {
            command: text.into(),
        }),
        Rule::subscript => return push_script(nodes, Script::Lower, pair),
        Rule::superscript => return push_script(nodes, Script::Upper, pair),
        Rule::command | Rule::sign => return push_symbol(nodes, text, whole),
        _ => return push_command(nodes, pair),
    };
    nodes.push(Node::new(kind, whole));
}

fn number(text: &str) -> Kind {
    let is_kept = |character: char| character.is_ascii_digit() || matches!(character, '.' | ',');
    if text.len() > MOST_DIGITS {
        Kind::Error(Fault::TooManyDigits { limit: MOST_DIGITS })
    } else if text.chars().all(is_kept) {
        Kind::Number(text.into())
    } else {
        let mut digits = text.replace(r"\,", "");
        digits.retain(is_kept);
        Kind::Number(digits.as_str().into())
    }
}

fn push_script(nodes: &mut Vec<Node>, script: Script, pair: Pair) {
    let whole = span(&pair);
    let content = pair.into_inner().next().map(argument).map(paired);
    attach(nodes, script, content, whole);
}

fn push_symbol(nodes: &mut Vec<Node>, text: &str, whole: Span) {
    match meaning(text) {
        Meaning::Symbol(kind) => push_known(nodes, Node::new(kind.clone(), whole)),
        Meaning::Ignored => {}
        Meaning::Unknown => push_unknown(nodes, text, whole),
    }
}

fn push_known(nodes: &mut Vec<Node>, mut node: Node) {
    let follows_operand = nodes.last().is_some_and(|last| !last.is_infix());
    if node.operator() == Some(Operator::Prime) && follows_operand {
        let whole = node.span;
        return attach(nodes, Script::Upper, Some([node].into()), whole);
    }
    if let Some(second) = node.relation()
        && let Some(Relation::Other(first)) = nodes.last().and_then(Node::relation)
    {
        nodes.pop();
        node.kind = Kind::Relation(composed(first, second));
    }
    nodes.push(node);
}

/// The one sign that two make, as `\not` and `=` do.
fn composed(first: char, second: Relation) -> Relation {
    let struck = |glyph| {
        UNSTRUCK
            .chars()
            .zip(STRUCK.chars())
            .find(|(own, _)| *own == glyph)
    };
    match (first, second.glyph()) {
        _ if second == Relation::Equal => Relation::Unequal,
        (STROKE, glyph) => Relation::Other(struck(glyph).map_or(STROKE, |(_, struck)| struck)),
        ('⊥', '⊥') => Relation::Other('⫫'),
        _ => Relation::Other(first),
    }
}

fn push_unknown(nodes: &mut Vec<Node>, text: &str, whole: Span) {
    let character = text.chars().next().unwrap_or_default();
    if text.starts_with(r"\hspace") {
        nodes.push(Node::new(Kind::Gap, whole));
    } else if character == '\\' {
        nodes.push(error(
            Fault::UnknownCommand {
                command: text.into(),
            },
            whole,
        ));
    } else if let Some((script, kind)) = small_character(character) {
        extend_script(nodes, script, Node::new(kind, whole));
    } else if character.is_alphabetic() {
        push_prose(nodes, text, whole);
    } else {
        nodes.push(error(Fault::UnknownCharacter { character }, whole));
    }
}

/// Letters of other scripts are prose, even outside `\text`.
fn push_prose(nodes: &mut Vec<Node>, letter: &str, whole: Span) {
    let Some(Node {
        kind: Kind::Text(words),
        span,
        ..
    }) = nodes.last_mut()
    else {
        return nodes.push(Node::new(Kind::Text(letter.into()), whole));
    };
    span.end = whole.end;
    if words.len() < LONGEST_BARE_PROSE {
        *words = format!("{words}{letter}").into();
    }
}
