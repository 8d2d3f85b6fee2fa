//! Reads a row as sums of products.

use super::reading::{Question, Reading, Topic};
use super::scope::Scope;
use super::usage::Usage;
use crate::core::{Builtin, Expr, Head, Name};
use crate::notation::{
    Bracket, Fault, Kind, Latex, Node, Operator, Relation, old_spelling, span_of, walk,
};
use crate::rational::Rational;
use crate::report::english::syntax;
use crate::span::Span;

/// The largest expression, in nodes, once definitions are written out.
const MOST_NODES: u32 = 200_000;
/// The most operators and functions inside one another.
const MOST_DEPTH: usize = 400;

pub type Read<T = Expr> = Result<T, Unread>;

/// Why a row has no meaning.
#[derive(Clone, Debug)]
pub struct Unread {
    pub span: Span,
    pub message: String,
    pub hint: Option<String>,
    /// Whether it is not well-formed, as opposed to not understood.
    pub is_syntax: bool,
    pub fault: Option<Fault>,
}

impl Unread {
    pub fn unsupported(span: Span, message: impl Into<String>) -> Unread {
        Unread {
            span,
            message: message.into(),
            hint: None,
            is_syntax: false,
            fault: None,
        }
    }

    pub fn syntax(span: Span, message: impl Into<String>) -> Unread {
        Unread {
            is_syntax: true,
            ..Unread::unsupported(span, message)
        }
    }

    pub(super) fn of_fault(fault: &Fault, span: Span) -> Unread {
        Unread {
            hint: syntax::hint(fault, &Latex),
            fault: Some(fault.clone()),
            ..Unread::syntax(span, syntax::message(fault, &Latex))
        }
    }

    pub fn has_fault(&self, test: fn(&Fault) -> bool) -> bool {
        self.fault.as_ref().is_some_and(test)
    }
}

/// What was noticed while reading, beyond the value.
#[derive(Clone, Debug, Default)]
pub struct Traits {
    pub asked: Vec<Question>,
    /// Whether `±` occurs.
    pub has_branches: bool,
    /// Whether a pattern or a range was guessed, so that a failure may be the guess's.
    pub is_guessed: bool,
    pub units: Vec<String>,
    /// The place value of the last digit of each decimal.
    pub last_places: Vec<Rational>,
}

pub struct Reader<'a> {
    pub scope: &'a Scope,
    pub usage: &'a Usage,
    pub reading: &'a Reading,
    /// A note declares nothing, so usage and convention fill in what the scope lacks.
    pub is_note: bool,
    /// Whether `±` is read as minus.
    pub takes_lower_sign: bool,
    /// The variables of the chain's integrals, for evaluation bars.
    pub integrated: &'a [Name],
    pub traits: Traits,
    pub(super) bound: Vec<Name>,
    depth: usize,
}

/// The part of a row that is still to be read.
pub(super) type Rest<'a> = &'a [Node];

impl<'a> Reader<'a> {
    pub fn new(
        scope: &'a Scope,
        usage: &'a Usage,
        reading: &'a Reading,
        is_note: bool,
    ) -> Reader<'a> {
        let (traits, bound) = (Traits::default(), Vec::new());
        Reader {
            scope,
            usage,
            reading,
            is_note,
            takes_lower_sign: false,
            integrated: &[],
            traits,
            bound,
            depth: 0,
        }
    }

    /// Reads one side of a step.
    pub fn side(&mut self, row: &[Node]) -> Read {
        let expr = self
            .expression(row)
            .map_err(|unread| first_fault(row).unwrap_or(unread))?;
        if expr.size() > MOST_NODES {
            return Err(Unread::unsupported(
                span_of(row),
                format!("written out, this is past the limit of {MOST_NODES} parts"),
            ));
        }
        Ok(expr)
    }

    /// Reads relations such as `0 < x, y \le 1`, joined by commas, `and` or `or`.
    pub fn condition(&mut self, row: &[Node]) -> Read {
        let is_or = |node: &Node| matches!(node.kind, Kind::Or);
        if row.iter().any(is_or) {
            return Ok(Expr::raw(
                Head::Or,
                row.split(is_or)
                    .map(|part| self.condition(part))
                    .collect::<Read<_>>()?,
            ));
        }
        let mut parts = Vec::new();
        for clause in row
            .split(|node| matches!(node.kind, Kind::And | Kind::Comma))
            .filter(|clause| !clause.is_empty())
        {
            let sides = clause
                .split(|node| node.relation().is_some())
                .map(|side| self.side(side))
                .collect::<Read<Vec<_>>>()?;
            let relations: Vec<_> = clause.iter().filter_map(Node::relation).collect();
            if relations.is_empty()
                || relations
                    .iter()
                    .any(|relation| !relation.is_equality() && !relation.is_inequality())
            {
                return Err(Unread::unsupported(
                    span_of(clause),
                    "this condition is not an equation or an inequality",
                ));
            }
            let plain = |relation: Relation| {
                if relation.is_equality() {
                    Relation::Equal
                } else {
                    relation
                }
            };
            parts.extend(
                sides
                    .windows(2)
                    .zip(relations)
                    .map(|(pair, relation)| pair[0].compare(plain(relation), &pair[1])),
            );
        }
        Ok(if parts.len() == 1 {
            parts.swap_remove(0)
        } else {
            Expr::raw(Head::And, parts)
        })
    }

    pub(super) fn ask(&mut self, topic: Topic, subject: &str, answers: u8) -> u8 {
        if !self
            .traits
            .asked
            .iter()
            .any(|asked| asked.topic == topic && &*asked.subject == subject)
            && self.traits.asked.len() < 64
        {
            self.traits.asked.push(Question {
                topic,
                subject: subject.into(),
                answers,
            });
        }
        self.reading.answer(topic, subject)
    }

    /// `usual`, unless this is a note and the reading says otherwise.
    pub(super) fn usually(&mut self, usual: bool, topic: Topic, subject: &str) -> bool {
        usual != (self.is_note && self.ask(topic, subject, 2) == 1)
    }

    pub(super) fn binding<T>(&mut self, names: &[Name], read: impl FnOnce(&mut Self) -> T) -> T {
        self.bound.extend_from_slice(names);
        let result = read(self);
        self.bound.truncate(self.bound.len() - names.len());
        result
    }

    pub(super) fn expression(&mut self, row: &[Node]) -> Read {
        if row.is_empty() {
            return Err(Unread::syntax(
                Span::default(),
                "an expression is missing here",
            ));
        }
        if let Some(position) = row.iter().rposition(|node| {
            matches!(node.kind, Kind::Fence(Bracket::Bar, _)) && node.subscript.is_some()
        }) {
            return self.barred(row, position);
        }
        let (mut rest, mut terms) = (row, Vec::new());
        while let Some(first) = rest.first() {
            if !terms.is_empty() && !is_sign(first) {
                return Err(unexpected(first));
            }
            let sign = self.signs(&mut rest);
            if let [
                Node {
                    kind: Kind::Dots, ..
                },
                after @ ..,
            ] = rest
                && after.first().is_none_or(is_sign)
            {
                terms.push(None);
                rest = after;
                continue;
            }
            if rest.is_empty() {
                return Err(Unread::syntax(first.span, "this sign has nothing after it"));
            }
            terms.push(Some(Expr::integer(sign) * self.term(&mut rest)?));
        }
        self.fill_dots(Head::Add, terms, span_of(row))
    }

    pub(super) fn signs(&mut self, rest: &mut Rest) -> i64 {
        let mut sign = 1;
        while let Some(node) = rest.split_off_first_if(is_sign) {
            let operator = node.operator();
            self.traits.has_branches |=
                matches!(operator, Some(Operator::PlusMinus | Operator::MinusPlus));
            let negative = if self.takes_lower_sign {
                Operator::PlusMinus
            } else {
                Operator::MinusPlus
            };
            if operator == Some(Operator::Minus) || operator == Some(negative) {
                sign = -sign;
            }
        }
        sign
    }

    /// Reads a product, up to the next sign.
    pub(super) fn term(&mut self, rest: &mut Rest) -> Read {
        let whole = span_of(rest);
        let mut factors: Vec<Option<Expr>> = Vec::new();
        while let Some(first) = rest
            .first()
            .filter(|first| factors.is_empty() || !is_sign(first))
        {
            let operator = first
                .operator()
                .filter(|_| !factors.is_empty() && first.is_infix() && first.is_bare());
            if operator.is_some() {
                *rest = &rest[1..];
            }
            let sign = Expr::integer(self.signs(rest));
            if rest.is_empty() {
                return Err(Unread::syntax(
                    first.span,
                    "this operator has nothing after it",
                ));
            }
            if rest
                .split_off_first_if(|node| matches!(node.kind, Kind::Dots))
                .is_some()
            {
                factors.push(None);
                continue;
            }
            if operator.is_none()
                && factors
                    .last()
                    .is_some_and(|last| last.as_ref().is_some_and(Expr::is_constant))
                && self.skip_units(rest)
            {
                continue;
            }
            let factor = match operator {
                Some(Operator::Slash | Operator::Divide) => {
                    (sign * self.divisor(rest, operator == Some(Operator::Slash))?).powi(-1)
                }
                None | Some(Operator::Cross | Operator::Star) => sign * self.factor(rest)?,
                Some(Operator::Dot)
                    if !factors.last().is_some_and(|last| {
                        last.as_ref().is_some_and(|last| self.mentions_matrix(last))
                    }) =>
                {
                    sign * self.factor(rest)?
                }
                Some(operator) => {
                    let left = self.fill_dots(Head::Mul, std::mem::take(&mut factors), whole)?;
                    let right = sign * self.run(rest)?;
                    match operator {
                        Operator::Dot => Builtin::Dot.of([left, right]),
                        Operator::Kronecker => Builtin::Kronecker.of([left, right]),
                        Operator::Hadamard => Builtin::Hadamard.of([left, right]),
                        Operator::Modulo | Operator::Modulus => {
                            &left - &right * (&left / &right).then(Builtin::Floor)
                        }
                        _ => return Err(unexpected(first)),
                    }
                }
            };
            if matches!(operator, Some(Operator::Cross | Operator::Star)) {
                // Between vectors or signals these are a cross product and a convolution.
                self.traits.is_guessed |= self.mentions_matrix(&factor)
                    || factor.any(|part| matches!(part.head(), Head::Apply(..)));
            }
            // Nobody writes `x2`: a script has been flattened.
            self.traits.is_guessed |= operator.is_none()
                && matches!(first.kind, Kind::Number(_))
                && first.is_bare()
                && factors
                    .last()
                    .is_some_and(|last| last.as_ref().is_some_and(|last| last.as_name().is_some()));
            factors.push(Some(factor));
        }
        self.fill_dots(Head::Mul, factors, whole)
    }

    /// Factors side by side, up to the next operator.
    fn run(&mut self, rest: &mut Rest) -> Read {
        let mut factors = vec![self.factor(rest)?];
        while rest.first().is_some_and(|next| !next.is_infix()) {
            if !(factors.iter().all(Expr::is_constant) && self.skip_units(rest)) {
                factors.push(self.factor(rest)?);
            }
        }
        Ok(Expr::product(factors))
    }

    fn divisor(&mut self, rest: &mut Rest, is_slash: bool) -> Read {
        let start = *rest;
        let first = self.factor(rest)?;
        if first.is_constant() {
            self.skip_units(rest);
        }
        let Some(next) = rest
            .first()
            .filter(|next| !next.is_infix() && !matches!(next.kind, Kind::Dots))
        else {
            return Ok(first);
        };
        let is_tight = is_slash
            && next.old_name().is_some()
            && start[start.len() - rest.len() - 1].span.end + 1 >= next.span.start;
        let subject = old_spelling(&start[..(start.len() - rest.len() + 1).min(3)]);
        Ok(if is_tight != (self.ask(Topic::Slash, &subject, 2) == 1) {
            first * self.run(rest)?
        } else {
            first
        })
    }

    /// Reads one operand with its scripts, arguments and postfix signs.
    pub(super) fn factor(&mut self, rest: &mut Rest) -> Read {
        let Some(node) = rest.split_off_first() else {
            return Err(Unread::syntax(
                Span::default(),
                "an operand is missing here",
            ));
        };
        if self.depth >= MOST_DEPTH {
            return Err(Unread::unsupported(
                node.span,
                format!("this nests deeper than the limit of {MOST_DEPTH} operations"),
            ));
        }
        self.depth += 1;
        let value = self.atom(node, rest);
        self.depth -= 1;
        let mut value = value.map_err(|unread| {
            if unread.span == Span::default() {
                Unread {
                    span: node.span,
                    ..unread
                }
            } else {
                unread
            }
        })?;
        while let Some(postfix) =
            rest.split_off_first_if(|next| next.operator().is_some() && !next.is_infix())
        {
            value = match postfix.operator() {
                Some(Operator::Percent) if self.usually(true, Topic::Scale, "%") => {
                    self.scaled(value, Rational::new(1, 100))
                }
                Some(Operator::Percent) => value,
                _ if rest
                    .first()
                    .is_some_and(|next| next.operator() == Some(Operator::Factorial)) =>
                {
                    *rest = &rest[1..];
                    double_factorial(&value)
                }
                _ => (value + Expr::integer(1)).then(Builtin::Gamma),
            };
            value = self.raised(value, postfix)?;
        }
        if value.size() > MOST_NODES {
            return Err(Unread::unsupported(
                node.span,
                format!("written out, this is past the limit of {MOST_NODES} parts"),
            ));
        }
        Ok(value)
    }

    fn scaled(&mut self, value: Expr, scale: Rational) -> Expr {
        if value.as_number().is_some_and(Rational::is_integer) {
            self.traits.last_places.push(Rational::ONE);
        }
        if let Some(place) = self.traits.last_places.last_mut() {
            *place = &*place * &scale;
        }
        value * Expr::number(scale)
    }

    /// In a note, passes over upright words after a number, as in `3 \mathrm{m/s^2}`.
    fn skip_units(&mut self, rest: &mut Rest) -> bool {
        let is_unit = |nodes: &[Node]| match nodes {
            [first, after @ ..] if after.first().is_none_or(|next| next.bracketed().is_none()) => {
                match &first.kind {
                    Kind::Letter {
                        is_upright: true, ..
                    } => !['e', 'i', 'j', 'd']
                        .iter()
                        .any(|glyph| first.is_letter(*glyph)),
                    Kind::Letter { .. } if first.is_letter('μ') => {
                        after.first().is_some_and(Node::is_upright)
                    }
                    Kind::Letter { .. } => first.is_letter('Ω') && first.is_bare(),
                    Kind::Word(word) => {
                        !super::call::is_function_word(word)
                            && !word.starts_with("const")
                            && first.subscript.is_none()
                    }
                    Kind::Text(_) => true,
                    _ => false,
                }
            }
            _ => false,
        };
        let mut length = 0;
        while self.is_note && length < rest.len() {
            let joins = length > 0
                && matches!(
                    rest[length].operator(),
                    Some(Operator::Slash | Operator::Dot)
                );
            if !is_unit(&rest[length + usize::from(joins)..]) {
                break;
            }
            length += 1 + usize::from(joins);
        }
        if length > 0 {
            self.traits.units.push(old_spelling(&rest[..length]));
            // In `2 h 30 min` and `3 R 2` the next number is no factor.
            self.traits.is_guessed |= rest.get(length).is_some_and(|next| !next.is_infix());
        }
        *rest = &rest[length..];
        length > 0
    }

    pub(super) fn mentions_matrix(&self, expr: &Expr) -> bool {
        expr.any(|part| match part.head() {
            Head::Symbol(name) | Head::Apply(name, _) => self.scope.is_matrix(name),
            Head::Matrix(_) | Head::Call(Builtin::Transpose | Builtin::Identity) => true,
            _ => false,
        })
    }
}

/// Holds for odd and even arguments alike.
fn double_factorial(value: &Expr) -> Expr {
    let (half, pi) = (value * Expr::ratio(1, 2), Expr::leaf(Head::Pi));
    let oddness = (Expr::integer(1) - Expr::integer(-1).pow(value)) * Expr::ratio(1, 4);
    Expr::integer(2).pow(&half)
        * (Expr::integer(2) / pi).pow(&oddness)
        * (half + Expr::integer(1)).then(Builtin::Gamma)
}

pub(super) fn is_sign(node: &Node) -> bool {
    matches!(
        node.operator(),
        Some(Operator::Plus | Operator::Minus | Operator::PlusMinus | Operator::MinusPlus)
    )
}

pub(super) fn unexpected(node: &Node) -> Unread {
    let what = match &node.kind {
        Kind::Error(fault) => return Unread::of_fault(fault, node.span),
        Kind::Fence(..) => return Unread::syntax(node.span, "this bar has no partner"),
        Kind::Operator(_) | Kind::Period | Kind::Colon => {
            return Unread::syntax(node.span, "this sign cannot stand here");
        }
        Kind::Text(_) => "words inside a formula are",
        Kind::Comma | Kind::Semicolon => "a list or a tuple is",
        Kind::Relation(_) | Kind::Arrow(_) => "a relation inside brackets is",
        Kind::Dots => "an ellipsis without a clear pattern is",
        _ => "this notation is",
    };
    Unread::unsupported(node.span, format!("{what} not understood"))
}

/// A malformed piece explains more than whatever the reader stumbled on because of it.
fn first_fault(row: &[Node]) -> Option<Unread> {
    let mut first: Option<(&Fault, Span)> = None;
    walk(row, &mut |row| {
        for node in row {
            if let Kind::Error(fault) = &node.kind
                && first.is_none_or(|(_, span)| node.span < span)
            {
                first = Some((fault, node.span));
            }
        }
    });
    first.map(|(fault, span)| Unread::of_fault(fault, span))
}

pub(super) trait TakeIf<'a> {
    fn split_off_first_if(&mut self, test: impl Fn(&Node) -> bool) -> Option<&'a Node>;
}

impl<'a> TakeIf<'a> for Rest<'a> {
    fn split_off_first_if(&mut self, test: impl Fn(&Node) -> bool) -> Option<&'a Node> {
        self.first()
            .filter(|first| test(first))
            .and_then(|_| self.split_off_first())
    }
}
