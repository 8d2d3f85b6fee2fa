//! Turns a sequence of the grammar's pairs into a row: groups, switches, numbers and single symbols.

use super::arguments::{Rest, is_script};
use super::commands::push_command;
use super::parse::{Pair, Rule, error, span};
use super::roles::Place;
use super::scripts::{Script, attach, extend_script, small_character};
use super::standard::{self, Command};
use super::switches::Switches;
use super::symbols::{STROKE, letter, symbol};
use super::words::typed_words;
use crate::notation::brackets::pair_brackets;
use crate::notation::{Big, Bracket, Fault, Kind, Node, Operator, Relation, Row};
use crate::span::Span;

/// The longest number. Reading one takes quadratic time.
const MOST_DIGITS: usize = 10_000;
/// Prose outside `\text` is kept up to so many bytes. It is copied for each letter that is added.
const LONGEST_BARE_PROSE: usize = 120;

/// Signs of money, which only say what a number counts.
const CURRENCIES: [&str; 3] = ["€", "£", "¥"];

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
    let pairs: Vec<Pair> = pairs.collect();
    let (mut nodes, mut rest, mut switches) = (Vec::new(), pairs.as_slice(), Switches::default());
    while let Some(pair) = rest.split_off_first() {
        if let Some(command) = standard_command(pair) {
            let mut place = Place {
                nodes: &mut nodes,
                rest: &mut rest,
                switches: &mut switches,
            };
            place.push(pair, command);
        } else if let Some(name) =
            super::prescript::hypergeometric_name(pair, nodes.last(), &mut rest)
        {
            nodes.push(name);
        } else if is_script(pair) {
            push_script(&mut nodes, pair, &mut rest);
        } else if pair.as_rule() == Rule::group {
            push_braced(&mut nodes, group_content(pair.clone()), span(pair), rest);
        } else if pair.as_str() == "**" {
            let exponent = rest
                .split_off_first()
                .map(|exponent| row([exponent.clone()].into_iter()));
            attach(&mut nodes, Script::Upper, exponent, span(pair));
        } else {
            switches.around(pair.clone(), &mut nodes, push);
        }
    }
    switches.end(&mut nodes);
    nodes
}

fn standard_command(pair: &Pair) -> Option<&'static Command> {
    (pair.as_rule() == Rule::command).then(|| standard::command(pair.as_str()))?
}

/// Braces cannot be seen, so they group only under a script or as the argument of an operator.
pub(super) fn push_braced(nodes: &mut Vec<Node>, inner: Vec<Node>, whole: Span, rest: Rest) {
    let is_scripted = rest
        .first()
        .is_some_and(|next| is_script(next) || next.as_str() == "'");
    let is_operand = is_scripted || nodes.last().is_some_and(takes_argument);
    match inner.as_slice() {
        [only] if only.is_bare() => nodes.push(Node::new(only.kind.clone(), whole)),
        [_, ..] if is_operand && !inner.iter().any(parts_sides) => {
            nodes.push(Node::new(Kind::invisible_group(paired(inner)), whole));
        }
        _ => nodes.extend(inner),
    }
}

fn takes_argument(node: &Node) -> bool {
    use Operator::{Modulo, Modulus, Slash};
    matches!(
        node.kind,
        Kind::Word(_)
            | Kind::Big(Big::Sum | Big::Product | Big::Limit)
            | Kind::Operator(Slash | Modulo | Modulus)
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
        Rule::gap => Kind::Gap,
        Rule::wrapper | Rule::row_break => Kind::RowBreak,
        Rule::stray if text == "}" => Kind::Error(Fault::ClosesNothing(Bracket::Invisible)),
        Rule::stray => Kind::Error(Fault::EndsNothing {
            command: text.into(),
        }),
        Rule::command | Rule::sign => return push_symbol(nodes, text, whole),
        _ => return push_command(nodes, pair),
    };
    nodes.push(Node::new(kind, whole));
}

pub fn number(text: &str) -> Kind {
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

/// A command that is a script without braces still takes its arguments, as in `\sum_\substack{..}`.
fn push_script<'a>(nodes: &mut Vec<Node>, pair: &Pair<'a>, rest: &mut Rest<'_, 'a>) {
    let script = if pair.as_rule() == Rule::subscript {
        Script::Lower
    } else {
        Script::Upper
    };
    let mut whole = span(pair);
    let content = pair.clone().into_inner().next().map(|inner| {
        let Some(command) =
            standard_command(&inner).filter(|command| !command.parameters.is_empty())
        else {
            return argument(inner);
        };
        let mut content = Vec::new();
        let mut place = Place {
            nodes: &mut content,
            rest,
            switches: &mut Switches::default(),
        };
        whole = whole.join(place.push(&inner, command));
        content
    });
    if let Some(base) = nodes.last_mut().filter(|_| script == Script::Upper) {
        let follows_empty_base =
            base.subscript.is_some() && pair.get_input()[..whole.start].trim_end().ends_with("{}");
        base.is_lower_first = follows_empty_base || starts_with_space(pair.as_str());
    }
    attach(nodes, script, content.map(paired), whole);
}

/// Whether a script is moved to the right, as in `^{\ \nu}`.
fn starts_with_space(script: &str) -> bool {
    let content = script.trim_start_matches(['^', '{', ' ']);
    [r"\ ", r"\,", r"\;", r"\:", "~", r"\phantom", r"\hphantom"]
        .iter()
        .any(|space| content.starts_with(space))
}

pub fn push_symbol(nodes: &mut Vec<Node>, text: &str, whole: Span) {
    match symbol(text) {
        Some(kind) => push_known(nodes, Node::new(kind.clone(), whole)),
        None if CURRENCIES.contains(&text) => {}
        None => push_unknown(nodes, text, whole),
    }
}

pub fn push_known(nodes: &mut Vec<Node>, mut node: Node) {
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
    if node.relation() == Some(Relation::Equal)
        && let Some(colon) = take_colon(nodes)
    {
        node = Node::new(Kind::Relation(Relation::Defines), colon.join(node.span));
    }
    nodes.push(node);
}

/// Takes the colon of a `:=` whose halves a space or an alignment point parts.
fn take_colon(nodes: &mut Vec<Node>) -> Option<Span> {
    let is_aligned = matches!(nodes.last()?.kind, Kind::Align);
    let position = nodes.len().checked_sub(1 + usize::from(is_aligned))?;
    matches!(nodes[position].kind, Kind::Colon).then(|| nodes.remove(position).span)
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
        (STROKE, '=') => Relation::Unequal,
        (STROKE, glyph) => Relation::Other(struck(glyph).map_or(STROKE, |(_, struck)| struck)),
        ('⊥', '⊥') => Relation::Other('⫫'),
        _ => Relation::Other(first),
    }
}

fn push_unknown(nodes: &mut Vec<Node>, text: &str, whole: Span) {
    let character = text.chars().next().unwrap_or_default();
    if character == '\\' {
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
