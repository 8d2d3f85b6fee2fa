//! The numbers and units of `siunitx`. What has no single value, such as a number with an uncertainty, is declined.

use super::arguments::{Call, Rest, take_argument};
use super::parse::{Pair, Rule, span};
use super::rows::{argument, flat, number, paired};
use super::standard::Role;
use crate::notation::{Kind, Node, Operator, Row};
use crate::span::Span;

/// The longest symbol, in bytes. A longer run of letters is no unit.
const LONGEST_SYMBOL: usize = 40;

/// The number of `\num`, `\ang` or `\qty`, followed by its units.
pub(super) fn quantity(call: &Call, role: Role) -> Option<Vec<Node>> {
    let mut nodes = amount(call.arguments.first()?)?;
    let units = match (role, call.arguments.get(1)) {
        (Role::Angle, _) => vec![Node::new(Kind::Unit("°".into()), call.span)],
        (_, Some(typed)) => units(typed)?,
        _ => Vec::new(),
    };
    match units.as_slice() {
        [
            Node {
                kind: Kind::Unit(symbol),
                superscript: None,
                span,
                ..
            },
        ] if &**symbol == "°" => {
            let circle = Node::new(Kind::Operator(Operator::Circle), *span);
            let amount = match nodes.as_slice() {
                [only] if only.is_bare() => only.kind.clone(),
                _ => Kind::invisible_group(nodes.into()),
            };
            return Some(vec![raised(
                Node::new(amount, call.span),
                Some([circle].into()),
            )]);
        }
        _ => nodes.extend(units),
    }
    (!nodes.is_empty()).then_some(nodes)
}

/// The `units` package has a command of the same name, whose option is the number.
pub(super) fn lone_unit(call: &Call) -> Option<Vec<Node>> {
    let is_amount = call
        .option
        .first()
        .is_some_and(|first| first.as_rule() != Rule::letter);
    let amount = flat(call.option.iter().filter(|_| is_amount).cloned());
    Some([amount, units(call.arguments.first()?)?].concat())
}

fn raised(node: Node, superscript: Option<Row>) -> Node {
    Node {
        superscript,
        ..node
    }
}

/// The pairs of an argument, with or without braces.
fn inside<'a>(argument: &Pair<'a>) -> Vec<Pair<'a>> {
    match argument.as_rule() {
        Rule::group => argument
            .clone()
            .into_inner()
            .filter(|pair| pair.as_rule() != Rule::closed)
            .collect(),
        _ => vec![argument.clone()],
    }
}

/// A number such as `-1,5e3`.
fn amount(typed: &Pair) -> Option<Vec<Node>> {
    let pairs = inside(typed);
    let is_exponent_mark = |pair: &Pair| matches!(pair.as_str(), "e" | "E" | "d" | "D");
    let Some(position) = pairs.iter().position(is_exponent_mark) else {
        return signed(&pairs);
    };
    let mut nodes = signed(&pairs[..position])?;
    let exponent = signed(&pairs[position + 1..])
        .filter(|exponent| exponent.last().is_some_and(|last| last.numeral().is_some()))?;
    let whole = span(&pairs[position]).join(exponent.last()?.span);
    if nodes.last().is_some_and(|last| last.numeral().is_some()) {
        nodes.push(Node::new(
            Kind::Operator(Operator::Cross),
            Span::new(whole.start, whole.start),
        ));
    }
    nodes.push(raised(
        Node::new(number("10"), whole),
        Some(exponent.into()),
    ));
    Some(nodes)
}

/// A sign and a decimal, of which either may be absent. A comma is a decimal point, and spaces mean nothing.
fn signed(pairs: Rest) -> Option<Vec<Node>> {
    let is_sign = |pair: &&Pair| matches!(pair.as_str(), "+" | "-" | r"\pm" | r"\mp");
    let (sign, digits) = pairs.split_at(pairs.iter().take(1).filter(is_sign).count());
    let mut nodes = flat(sign.iter().cloned());
    let Some((first, last)) = digits.first().zip(digits.last()) else {
        return Some(nodes);
    };
    let typed: String = digits.iter().map(Pair::as_str).collect();
    let decimal = typed.replace(r"\,", "").replace(',', ".");
    let decimal = decimal.strip_suffix('.').unwrap_or(&decimal);
    let all_digits = decimal.replacen('.', "", 1);
    if all_digits.is_empty() || !all_digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    nodes.push(Node::new(number(decimal), span(first).join(span(last))));
    Some(nodes)
}

/// Units such as `\kilo\metre\per\hour` or `kg.m/s^2`, each with its own power.
fn units(typed: &Pair) -> Option<Vec<Node>> {
    let pairs = inside(typed);
    let (mut rest, mut units) = (pairs.as_slice(), Units::default());
    while let Some(pair) = rest.split_off_first() {
        units.take(pair, &mut rest)?;
    }
    let is_finished =
        units.next.symbol.is_empty() && units.next.power.is_none() && !units.next.is_inverse;
    is_finished.then(|| units.all.into_iter().map(Unit::node).collect())
}

#[derive(Default)]
struct Units {
    all: Vec<Unit>,
    /// What has been said so far of the unit to come.
    next: Unit,
    /// Whether a slash has passed, which divides by all that follows it.
    is_divided: bool,
}

#[derive(Default)]
struct Unit {
    symbol: String,
    power: Option<Row>,
    is_inverse: bool,
    span: Span,
}

impl Units {
    fn take<'a>(&mut self, pair: &Pair<'a>, rest: &mut Rest<'_, 'a>) -> Option<()> {
        let whole = span(pair);
        let digit = |digit| Row::from([Node::new(number(digit), whole)]);
        let power = |pair: Pair| paired(argument(pair));
        match (pair.as_rule(), pair.as_str()) {
            (Rule::superscript, _) => {
                self.raise(power(pair.clone().into_inner().next()?), whole)?
            }
            (_, "/") => self.is_divided = true,
            (_, "." | r"\cdot" | r"\cancel") => {}
            (_, r"\per") => self.next.is_inverse = true,
            (_, r"\square") => self.next.power = Some(digit("2")),
            (_, r"\cubic") => self.next.power = Some(digit("3")),
            (_, r"\raiseto") => self.next.power = Some(power(take_argument(rest)?.clone())),
            (_, r"\squared") => self.raise(digit("2"), whole)?,
            (_, r"\cubed") => self.raise(digit("3"), whole)?,
            (_, r"\tothe") => {
                let exponent = take_argument(rest)?;
                self.raise(power(exponent.clone()), span(exponent))?;
            }
            (_, r"\highlight") => _ = take_argument(rest)?,
            (Rule::letter, letter) => self.letter(letter, whole)?,
            (Rule::sign, glyph) if glyph.chars().all(char::is_alphabetic) => {
                self.letter(&glyph.replace('µ', "μ"), whole)?
            }
            (Rule::command, r"\of") => return None,
            (Rule::command, command) => self.named(&command[1..], whole),
            _ => return None,
        }
        Some(())
    }

    fn named(&mut self, name: &str, whole: Span) {
        let (prefixes, units) = include_str!("siunitx.txt")
            .split_once("[units]")
            .unwrap_or_default();
        let find = |list: &'static str| {
            list.split_whitespace()
                .find_map(|entry| entry.strip_prefix(name)?.strip_prefix('='))
        };
        match find(prefixes) {
            Some(prefix) => self.next.symbol += prefix,
            None => self.finish(find(units).unwrap_or(name), whole),
        }
    }

    /// Letters that touch spell one symbol.
    fn letter(&mut self, letter: &str, whole: Span) -> Option<()> {
        match self.all.last_mut() {
            Some(last) if last.span.end == whole.start && last.power.is_none() => {
                last.symbol += letter;
                last.span.end = whole.end;
                (last.symbol.len() <= LONGEST_SYMBOL).then_some(())?;
            }
            _ => self.finish(letter, whole),
        }
        Some(())
    }

    fn finish(&mut self, symbol: &str, whole: Span) {
        let mut unit = std::mem::take(&mut self.next);
        unit.symbol += symbol;
        unit.is_inverse |= self.is_divided;
        unit.span = unit
            .power
            .iter()
            .flat_map(|power| power.iter())
            .fold(whole, |whole, node| whole.join(node.span));
        self.all.push(unit);
    }

    fn raise(&mut self, power: Row, whole: Span) -> Option<()> {
        let last = self.all.last_mut().filter(|last| last.power.is_none())?;
        (last.power, last.span) = (Some(power), last.span.join(whole));
        Some(())
    }
}

impl Unit {
    fn node(self) -> Node {
        let start = Span::new(self.span.start, self.span.start);
        let power = match (self.is_inverse, self.power) {
            (false, power) => power,
            (true, power) => {
                let size = power.map_or(number("1"), Kind::invisible_group);
                Some(
                    [
                        Node::new(Kind::Operator(Operator::Minus), start),
                        Node::new(size, self.span),
                    ]
                    .into(),
                )
            }
        };
        let kind = match self.symbol.as_str() {
            "%" if power.is_none() => Kind::Operator(Operator::Percent),
            symbol => Kind::Unit(symbol.into()),
        };
        raised(Node::new(kind, self.span), power)
    }
}
