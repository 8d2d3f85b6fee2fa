//! Attaches subscripts, superscripts and primes to their bases.

use super::parse::error;
use super::symbols::letter;
use crate::notation::{Bracket, Fault, Kind, Node, Operator, Row};
use crate::span::Span;

/// The most nodes in a script of small characters. It is copied for each one that is added.
const LONGEST_SMALL_SCRIPT: usize = 100;

/// The small characters, and what they stand for.
const RAISED: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺ⁿᵀ°";
const LOWERED: &str = "₀₁₂₃₄₅₆₇₈₉₋₊ₙ";
const FULL_SIZE: &str = "0123456789-+n⊤∘";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Script {
    Lower,
    Upper,
}

impl Script {
    fn of(self, node: &mut Node) -> &mut Option<Row> {
        match self {
            Script::Lower => &mut node.subscript,
            Script::Upper => &mut node.superscript,
        }
    }
}

/// Makes `content`, typed at `whole`, a script of the last node.
pub fn attach(nodes: &mut Vec<Node>, script: Script, content: Option<Row>, whole: Span) {
    let (Some(mut content), Some(base)) = (content, nodes.last_mut()) else {
        return nodes.push(error(Fault::IncompleteScript, whole));
    };
    base.span = base.span.join(whole);
    let primes = content
        .iter()
        .take_while(|node| node.operator() == Some(Operator::Prime))
        .count();
    if script == Script::Upper && primes > 0 {
        add_primes(base, primes);
        content = content[primes..].into();
    }
    match script.of(base) {
        _ if content.is_empty() => {}
        slot @ None => *slot = Some(content),
        Some(_) => nodes.push(error(Fault::SecondScript, whole)),
    }
}

fn add_primes(base: &mut Node, primes: usize) {
    // A prime after a power applies to the power.
    if base.superscript.is_some() {
        let power = Kind::Group(
            Bracket::Invisible,
            Bracket::Invisible,
            [base.clone()].into(),
        );
        *base = Node::new(power, base.span);
    }
    base.primes = base
        .primes
        .saturating_add(primes.try_into().unwrap_or(u8::MAX));
}

/// Where a character such as `²` stands, and what it is there.
pub(super) fn small_character(character: char) -> Option<(Script, Kind)> {
    let enlarged = |small: &str| {
        small
            .chars()
            .zip(FULL_SIZE.chars())
            .find(|(own, _)| *own == character)
    };
    let (script, (_, full_size)) = match enlarged(RAISED) {
        Some(found) => (Script::Upper, found),
        None => (Script::Lower, enlarged(LOWERED)?),
    };
    let kind = match full_size {
        '-' => Kind::Operator(Operator::Minus),
        '+' => Kind::Operator(Operator::Plus),
        '⊤' => Kind::Operator(Operator::Transpose),
        '∘' => Kind::Operator(Operator::Circle),
        'n' => letter('n'),
        digit => Kind::Number(digit.to_string().as_str().into()),
    };
    Some((script, kind))
}

/// Adds a small character to the script that the ones before it began.
pub(super) fn extend_script(nodes: &mut Vec<Node>, script: Script, node: Node) {
    let whole = node.span;
    let earlier = nodes.last_mut().and_then(|base| script.of(base).take());
    let mut content = earlier.map(|row| row.to_vec()).unwrap_or_default();
    if let Some(last) = content.last_mut()
        && let (Some(digits), Some(digit)) = (last.numeral(), node.numeral())
    {
        let digits = [digits.as_str(), digit.as_str()].concat();
        *last = Node::new(Kind::Number(digits.as_str().into()), last.span.join(whole));
    } else {
        content.push(node);
    }
    let kept = &content[content.len().saturating_sub(LONGEST_SMALL_SCRIPT)..];
    attach(nodes, script, Some(kept.into()), whole);
}
