//! Runs the grammar and turns its pairs into nodes.

use pest::Parser;
use pest::iterators::Pair;

use super::lettering::{accented, in_font, push_text};
use super::symbols::{letter, meaning};
use crate::notation::brackets::{MOST_NESTING, pair_brackets};
use crate::notation::tree::{Bracket, Facing, Fault, Kind, Node, Operator, Relation, Row, span_of};
use crate::span::Span;

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/formula.pest"]
struct Grammar;

/// The longest formula, in bytes.
const MOST_BYTES: usize = 1 << 20;
const MOST_DIGITS: usize = 10_000;

/// Parses a formula. It never fails: faults are nodes.
pub fn parse(text: &str) -> Row {
    let whole = Span::new(0, text.len());
    let refusal = |message: String| Row::from([error(Fault::Other(message.into()), whole)]);
    if text.len() > MOST_BYTES {
        return refusal(format!(
            "this formula is longer than the limit of {MOST_BYTES} bytes"
        ));
    }
    if nesting(text) > MOST_NESTING {
        return refusal(format!(
            "this formula nests deeper than the limit of {MOST_NESTING} levels"
        ));
    }
    match Grammar::parse(Rule::formula, text)
        .ok()
        .and_then(|mut pairs| pairs.next())
    {
        Some(formula) => row(formula.into_inner()),
        None => refusal("this is not a formula".to_owned()),
    }
}

/// An upper bound on how deep the grammar recurses. Commands in a row may each be the argument of the last.
fn nesting(text: &str) -> usize {
    let (mut levels, mut depth, mut run, mut deepest) = (Vec::new(), 0_usize, 0, 0);
    let mut rest = text;
    let mut round = 0_usize;
    while let Some(character) = rest.chars().next() {
        rest = &rest[character.len_utf8()..];
        let mut command = "";
        if character == '\\' {
            let length = rest
                .find(|next: char| !next.is_ascii_alphabetic())
                .unwrap_or(rest.len());
            (command, rest) = rest.split_at(rest.ceil_char_boundary(length.max(1)));
        }
        match (character, command) {
            ('{', _) | (_, "begin") => {
                levels.push(run);
                (depth, run) = (depth + run + 1, 0);
            }
            ('}', _) | (_, "end") => {
                run = levels.pop().unwrap_or(0);
                depth = depth.saturating_sub(run + 1);
            }
            ('\\', _) if meaning(&format!("\\{command}")).is_none() && command.len() > 1 => {
                run += 1
            }
            ('+' | '-' | '=' | '&' | ',' | '(' | ')' | '<' | '>', _) | (_, "\\" | "cdot")
                if run < 50 =>
            {
                run = 0
            }
            _ => {}
        }
        round =
            (round + usize::from(character == '(')).saturating_sub(usize::from(character == ')'));
        deepest = deepest.max(depth + run + round / 4);
    }
    deepest / 2
}

fn span(pair: &Pair<Rule>) -> Span {
    Span::new(
        pair.as_span().start(),
        pair.as_span().start() + pair.as_str().trim_end().len(),
    )
}

fn error(fault: Fault, span: Span) -> Node {
    Node::new(Kind::Error(fault), span)
}

fn row<'a>(pairs: impl Iterator<Item = Pair<'a, Rule>>) -> Row {
    pair_brackets(flat(pairs))
}

/// The nodes of a row, with scripts attached but brackets not yet paired.
fn flat<'a>(pairs: impl Iterator<Item = Pair<'a, Rule>>) -> Vec<Node> {
    let mut nodes = Vec::new();
    let mut pairs = pairs.peekable();
    let (mut font, mut infix) = (None, None);
    while let Some(pair) = pairs.next() {
        let whole = span(&pair);
        match (pair.as_rule(), pair.as_str()) {
            (Rule::command, r"\bf" | r"\rm" | r"\cal") => {
                font = Some((nodes.len(), format!("math{}", &pair.as_str()[1..])))
            }
            (Rule::command, r"\over" | r"\choose") => {
                infix = Some((nodes.len(), pair.as_str() == r"\over", whole))
            }
            (Rule::sign, "**") => {
                let exponent = pairs.next().map(|pair| row([pair].into_iter()));
                attach(&mut nodes, false, exponent, whole);
            }
            (Rule::group | Rule::decoration, _) => {
                let is_scripted = pairs.peek().is_some_and(|next| {
                    matches!(next.as_rule(), Rule::subscript | Rule::superscript)
                        || next.as_str() == "'"
                });
                push_braced(&mut nodes, pair, is_scripted);
            }
            _ => push(&mut nodes, pair),
        }
    }
    if let Some((start, font)) = font {
        let rest = nodes.split_off(start.min(nodes.len()));
        nodes.extend(in_font(rest, &font));
    }
    if let Some((start, is_fraction, sign)) = infix {
        let whole = if nodes.is_empty() {
            sign
        } else {
            span_of(&nodes)
        };
        let bottom = pair_brackets(nodes.split_off(start.min(nodes.len())));
        let make = if is_fraction {
            Kind::Fraction
        } else {
            Kind::Binomial
        };
        return vec![Node::new(make(pair_brackets(nodes), bottom), whole)];
    }
    nodes
}

/// Braces cannot be seen, so they group only under a script or as the argument of an operator.
fn push_braced(nodes: &mut Vec<Node>, pair: Pair<Rule>, is_scripted: bool) {
    let whole = span(&pair);
    let content = match pair.as_rule() {
        Rule::group => Some(pair),
        _ => pair
            .into_inner()
            .find(|inner| !matches!(inner.as_rule(), Rule::raw | Rule::caption)),
    };
    let mut inner = content.map(argument).unwrap_or_default();
    let is_argument = nodes.last().is_some_and(|last| {
        matches!(
            last.kind,
            Kind::Word(_) | Kind::Big(_) | Kind::Operator(Operator::Slash | Operator::Modulo)
        )
    });
    let is_sign = inner.iter().any(|node| {
        matches!(
            node.kind,
            Kind::Relation(_) | Kind::Arrow(_) | Kind::RowBreak
        )
    });
    match inner.as_mut_slice() {
        [only] if only.is_bare() => nodes.push(Node::new(only.kind.clone(), whole)),
        [_, ..] if (is_scripted || is_argument) && !is_sign => {
            nodes.push(Node::new(
                Kind::Group(Bracket::Invisible, Bracket::Invisible, pair_brackets(inner)),
                whole,
            ));
        }
        _ => nodes.extend(inner),
    }
}

/// The unpaired nodes of a command's argument.
fn argument(pair: Pair<Rule>) -> Vec<Node> {
    if pair.as_rule() == Rule::typed {
        return flat(pair.into_inner());
    }
    if pair.as_rule() != Rule::group {
        return flat([pair].into_iter());
    }
    let start = span(&pair).start;
    let is_closed = pair
        .clone()
        .into_inner()
        .next_back()
        .is_some_and(|last| last.as_rule() == Rule::closed);
    let mut nodes = flat(pair.into_inner());
    if !is_closed {
        nodes.insert(
            0,
            error(
                Fault::Unbalanced("this `{` is never closed".into()),
                Span::new(start, start + 1),
            ),
        );
    }
    nodes
}

fn push(nodes: &mut Vec<Node>, pair: Pair<Rule>) {
    let (whole, text, rule) = (span(&pair), pair.as_str(), pair.as_rule());
    let mut inner = pair.into_inner();
    let mut name = || inner.next().map_or("", |name| name.as_str());
    let missing = || {
        let command: String = text
            .chars()
            .take(1)
            .chain(text.chars().skip(1).take_while(char::is_ascii_alphabetic))
            .collect();
        Kind::Error(Fault::Other(
            format!("`{command}` lacks an argument").into(),
        ))
    };
    let filled = |pair: Option<Pair<Rule>>| {
        pair.map(argument)
            .filter(|nodes| !nodes.is_empty())
            .map(pair_brackets)
    };
    let kind = match rule {
        Rule::letter => letter(text.as_bytes()[0].into()),
        Rule::number if text.len() > MOST_DIGITS => Kind::Error(Fault::Other(
            format!("this number is longer than the limit of {MOST_DIGITS} digits").into(),
        )),
        Rule::number | Rule::digit => {
            let is_kept =
                |character: &char| character.is_ascii_digit() || ".,".contains(*character);
            Kind::Number(
                text.replace(r"\,", "")
                    .chars()
                    .filter(is_kept)
                    .collect::<String>()
                    .into(),
            )
        }
        Rule::superscript | Rule::subscript => {
            let script = inner.next().map(|pair| pair_brackets(argument(pair)));
            return attach(nodes, rule == Rule::subscript, script, whole);
        }
        Rule::fraction => {
            let make = if name().ends_with("frac") {
                Kind::Fraction
            } else {
                Kind::Binomial
            };
            filled(inner.next())
                .zip(filled(inner.next()))
                .map_or_else(missing, |(top, bottom)| make(top, bottom))
        }
        Rule::root => {
            let degree = inner
                .peek()
                .filter(|first| first.as_rule() == Rule::degree)
                .and_then(|_| inner.next());
            let degree = degree.map(|degree| row(degree.into_inner()));
            match inner.peek() {
                Some(bracket) if bracket.as_str() == "(" && degree.is_none() => {
                    nodes.push(Node::new(
                        Kind::Word("sqrt".into()),
                        Span::new(whole.start, whole.end - 1),
                    ));
                    return push(nodes, bracket);
                }
                radicand => {
                    filled(radicand).map_or_else(missing, |radicand| Kind::Root(degree, radicand))
                }
            }
        }
        Rule::sized => match sized(
            name(),
            inner.next().map_or("", |delimiter| delimiter.as_str()),
        ) {
            Some(kind) => kind,
            None => missing(),
        },
        Rule::font => {
            let font = name();
            let mut styled = in_font(inner.next().map(argument).unwrap_or_default(), font);
            if let [only] = styled.as_mut_slice() {
                (only.span, only.core) = (whole, whole);
            }
            return nodes.extend(styled);
        }
        Rule::accent => match (name(), filled(inner.next())) {
            (accent, Some(content)) => return nodes.push(accented(accent, content, whole)),
            _ => missing(),
        },
        Rule::text => {
            return push_text(
                nodes,
                name(),
                inner.next().map_or("", |raw| raw.as_str()),
                whole,
            );
        }
        Rule::stacked => {
            let (label, base) = (
                filled(inner.next()),
                inner.next().map(argument).unwrap_or_default(),
            );
            let defines = label.as_ref().is_some_and(|label| {
                ["def", "Δ", "!", "Factorial", "?"]
                    .contains(&crate::notation::spelling(label).trim_end_matches('.'))
            });
            match base.as_slice() {
                [only] if only.relation() == Some(Relation::Equal) && defines => {
                    Kind::Relation(Relation::Defines)
                }
                [only] if matches!(only.kind, Kind::Big(_) | Kind::Word(_)) => {
                    return nodes.push(Node {
                        subscript: label,
                        ..Node::new(only.kind.clone(), whole)
                    });
                }
                _ => return nodes.extend(base),
            }
        }
        Rule::environment => environment(name(), inner, whole),
        Rule::wrapper | Rule::row_break => Kind::RowBreak,
        Rule::stray => Kind::Error(Fault::Unbalanced(
            format!("this `{text}` closes nothing").into(),
        )),
        Rule::command | Rule::sign => return push_symbol(nodes, text, whole),
        _ => return,
    };
    nodes.push(Node::new(kind, whole));
}

fn push_symbol(nodes: &mut Vec<Node>, text: &str, whole: Span) {
    let script = |digits: &str| digits.chars().position(|digit| text.starts_with(digit));
    let plain = |index: usize| match index {
        10 => Kind::Operator(Operator::Minus),
        11 => Kind::Operator(Operator::Plus),
        12 => letter('n'),
        13 => Kind::Operator(Operator::Transpose),
        14 => Kind::Operator(Operator::Circle),
        _ => Kind::Number(index.to_string().into()),
    };
    let kind = match meaning(text) {
        Some(None) => return,
        Some(Some(Kind::Operator(Operator::Prime)))
            if nodes.last().is_some_and(|last| !last.is_infix()) =>
        {
            return attach(
                nodes,
                false,
                Some([Node::new(Kind::Operator(Operator::Prime), whole)].into()),
                whole,
            );
        }
        Some(Some(Kind::Relation(relation)))
            if nodes
                .last()
                .is_some_and(|last| last.relation() == Some(Relation::Other)) =>
        {
            nodes.pop();
            Kind::Relation(if relation == Relation::Equal {
                Relation::Unequal
            } else {
                Relation::Other
            })
        }
        Some(Some(kind)) => kind,
        None if text.starts_with(r"\hspace") => Kind::Gap,
        None if text.starts_with('\\') => Kind::Error(Fault::UnknownCommand(text.into())),
        None => match (script("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺ⁿᵀ°"), script("₀₁₂₃₄₅₆₇₈₉₋₊ₙ"))
        {
            (Some(index), _) => return extend_script(nodes, false, Node::new(plain(index), whole)),
            (_, Some(index)) => return extend_script(nodes, true, Node::new(plain(index), whole)),
            _ if text.chars().all(char::is_alphabetic) => match nodes.last_mut() {
                Some(Node {
                    kind: Kind::Text(_),
                    span,
                    ..
                }) => return span.end = whole.end,
                _ => Kind::Text(text.into()),
            },
            _ => Kind::Error(Fault::Other(
                format!("`{}` has no meaning in a formula", text.escape_debug()).into(),
            )),
        },
    };
    nodes.push(Node::new(kind, whole));
}

/// Adds a Unicode script character to the script that the ones before it began.
fn extend_script(nodes: &mut Vec<Node>, is_subscript: bool, mut node: Node) {
    let whole = node.span;
    let earlier = nodes.last_mut().and_then(|last| {
        if is_subscript {
            last.subscript.take()
        } else {
            last.superscript.take()
        }
    });
    let mut script = earlier.map(|script| script.to_vec()).unwrap_or_default();
    if let (
        Some(Node {
            kind: Kind::Number(digits),
            span,
            ..
        }),
        Kind::Number(digit),
    ) = (script.last(), &node.kind)
    {
        node = Node::new(
            Kind::Number(format!("{digits}{digit}").into()),
            span.join(whole),
        );
        script.pop();
    }
    script.push(node);
    attach(
        nodes,
        is_subscript,
        Some(script[script.len().saturating_sub(MOST_NESTING)..].into()),
        whole,
    );
}

fn attach(nodes: &mut Vec<Node>, is_subscript: bool, script: Option<Row>, whole: Span) {
    let fault = |message: &str| error(Fault::Other(message.into()), whole);
    let (Some(script), Some(base)) = (script, nodes.last_mut()) else {
        return nodes.push(fault("this script lacks a base or a content"));
    };
    base.span = base.span.join(whole);
    let primes = script
        .iter()
        .take_while(|node| node.operator() == Some(Operator::Prime))
        .count();
    if primes > 0 && !is_subscript && base.superscript.is_some() {
        // A prime after a power applies to the power.
        let group = Kind::Group(
            Bracket::Invisible,
            Bracket::Invisible,
            [base.clone()].into(),
        );
        *base = Node::new(group, base.span);
    }
    let script = if is_subscript || primes == 0 {
        script
    } else {
        script[primes..].into()
    };
    if !is_subscript {
        base.primes = base.primes.saturating_add(primes.min(255) as u8);
    }
    let slot = if is_subscript {
        &mut base.subscript
    } else {
        &mut base.superscript
    };
    match slot {
        _ if script.is_empty() => {}
        None => *slot = Some(script),
        Some(_) => nodes.push(fault("this is a second script on one base: add braces")),
    }
}

fn sized(size: &str, delimiter: &str) -> Option<Kind> {
    let facing = match size {
        "left" | "bigl" | "Bigl" | "biggl" | "Biggl" => Facing::Opens,
        "right" | "bigr" | "Bigr" | "biggr" | "Biggr" => Facing::Closes,
        _ => Facing::Either,
    };
    match (delimiter, meaning(delimiter)??) {
        (".", _) => Some(Kind::Fence(Bracket::Invisible, facing)),
        ("<", _) => Some(Kind::Fence(Bracket::Angle, Facing::Opens)),
        (">", _) => Some(Kind::Fence(Bracket::Angle, Facing::Closes)),
        (_, Kind::Fence(bar, Facing::Either)) => Some(Kind::Fence(bar, facing)),
        (_, kind) => Some(kind),
    }
}

fn environment<'a>(name: &str, pairs: impl Iterator<Item = Pair<'a, Rule>>, whole: Span) -> Kind {
    let mut is_ended = false;
    let nodes = flat(pairs.inspect(|pair| is_ended |= pair.as_rule() == Rule::ended));
    if !is_ended {
        return Kind::Error(Fault::Unbalanced(
            format!("this `{name}` is never ended").into(),
        ));
    }
    let cells = |line: &[Node]| {
        line.split(|node| matches!(node.kind, Kind::Align))
            .map(|cell| pair_brackets(cell.to_vec()))
            .collect()
    };
    let lines = nodes
        .split(|node| matches!(node.kind, Kind::RowBreak))
        .filter(|line| !line.is_empty());
    let grid: Vec<Vec<Row>> = lines.map(cells).collect();
    let barred =
        |bar: Bracket, grid| Kind::Group(bar, bar, [Node::new(Kind::Grid(grid), whole)].into());
    match name {
        "vmatrix" => barred(Bracket::Bar, grid),
        "Vmatrix" => barred(Bracket::DoubleBar, grid),
        _ if name.ends_with("cases") => Kind::Cases(grid),
        _ => Kind::Grid(grid),
    }
}
