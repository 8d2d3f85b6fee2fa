//! Reads one node: numbers, letters, brackets, grids, and the scripts on them.

use super::reader::{Read, Reader, Rest, TakeIf, Unread, unexpected};
use super::reading::Topic;
use super::scope::Sort;
use super::usage::is_transpose_mark;
use crate::core::{Builtin, Expr, Head, Name};
use crate::notation::{Bracket, Kind, Node, Operator, Row, old_spelling, span_of};
use crate::rational::Rational;

/// The most entries of a matrix that is written out.
const MOST_ENTRIES: usize = 2500;

/// A letter with the scripts that belong to its name.
pub(super) struct Named {
    pub name: Name,
    pub indices: Vec<Expr>,
    /// Whether the superscript went into the name or the indices.
    pub took_superscript: bool,
}

impl Reader<'_> {
    pub(super) fn atom(&mut self, node: &Node, rest: &mut Rest) -> Read {
        let value = match &node.kind {
            Kind::Letter { .. } => return self.letter(node, rest),
            Kind::Word(word) => return self.word(word, node, rest),
            Kind::Big(big) => return self.big_operator(*big, node, rest),
            Kind::Partial | Kind::Nabla => return self.nabla(node, rest),
            Kind::Number(digits) => self.number(digits, node, rest)?,
            Kind::Infinity => Expr::infinity(1),
            Kind::Fraction(top, bottom) => match self.leibniz(top, bottom, rest)? {
                Some(derivative) => derivative,
                None => self.expression(top)? / self.expression(bottom)?,
            },
            Kind::Binomial(top, bottom) => {
                Builtin::Binomial.of([self.expression(top)?, self.expression(bottom)?])
            }
            Kind::Root(None, row) => self.expression(row)?.sqrt(),
            Kind::Root(Some(degree), row) => self
                .expression(row)?
                .pow(&self.expression(degree)?.powi(-1)),
            Kind::Accent(crate::core::Accent::Bar, row)
                if !self.is_note
                    || self.usually(self.is_complex_row(row), Topic::Builtin, "bar") =>
            {
                self.expression(row)?.then(Builtin::Conjugate)
            }
            Kind::Accent(..) if self.is_note => {
                self.opaque(&[Node::new(node.kind.clone(), node.span)])
            }
            Kind::Group(open, close, row) => {
                if let Some(evaluated) = self.evaluated(node, *close, row)? {
                    return Ok(evaluated);
                }
                self.group(*open, row, node)?
            }
            Kind::Grid(grid) => self.matrix(grid, node)?,
            Kind::Cases(grid) => self.cases(grid, node)?,
            Kind::Text(text) if self.is_note && text.is_ascii() => {
                Expr::symbol(&Name::new(&format!(r"\text{{{text}}}")))
            }
            _ => return Err(unexpected(node)),
        };
        let value = match (&node.subscript, &node.kind) {
            (None, _) | (_, Kind::Group(Bracket::DoubleBar | Bracket::Angle, ..)) => value,
            (_, Kind::Number(_)) if value.is_zero() || value.is_one() => {
                Builtin::Filled.of([value])
            }
            (Some(script), Kind::Group(..) | Kind::Grid(_)) => {
                match self.indices(script)?.as_slice() {
                    [row] => Builtin::Entry.of([value, row.clone(), Expr::integer(1)]),
                    [row, column] => Builtin::Entry.of([value, row.clone(), column.clone()]),
                    _ => {
                        return Err(Unread::unsupported(
                            node.span,
                            "an entry takes one or two indices",
                        ));
                    }
                }
            }
            _ => {
                return Err(Unread::unsupported(
                    node.span,
                    "this subscript is not understood",
                ));
            }
        };
        let value = self.primed(value, node)?;
        self.raised(value, node)
    }

    fn number(&mut self, digits: &str, node: &Node, rest: &mut Rest) -> Read {
        let groups: Vec<&str> = digits.split(',').collect();
        let has_thousands = groups[1..]
            .iter()
            .all(|group| group.find('.').unwrap_or(group.len()) == 3)
            && groups[0].len() <= 3
            && groups[0] != "0";
        let plain = match groups.len() {
            1 => digits.to_owned(),
            2 if !(digits.contains('.')
                || has_thousands && self.ask(Topic::Comma, ",", 2) == 0) =>
            {
                digits.replace(',', ".")
            }
            2 if groups[0].contains('.') => digits.replace('.', "").replace(',', "."),
            _ => digits.replace(',', ""),
        };
        self.traits.is_guessed |=
            groups.len() > 1 && node.core.end - node.core.start == digits.len() && !has_thousands;
        let value = Rational::from_decimal(&plain)
            .ok_or_else(|| Unread::syntax(node.span, "this is not a number"))?;
        if let Some(
            next @ Node {
                kind: Kind::Number(_),
                ..
            },
        ) = rest.first().filter(|_| node.is_bare())
        {
            return Err(Unread::unsupported(
                node.span.join(next.span),
                "two numbers stand side by side: put an operator between them",
            ));
        }
        if let Some((_, fraction)) = plain.split_once('.') {
            let place = Rational::from(10)
                .power(-(fraction.len() as i64))
                .unwrap_or(Rational::ZERO);
            self.traits.last_places.push(place.clone());
            let significant = plain.trim_start_matches(['0', '.']).replace('.', "").len();
            if self.is_note && significant > 1 && self.ask(Topic::Rounding, "", 2) == 1 {
                return Ok(Builtin::Rounded.of([Expr::number(value), Expr::number(place)]));
            }
        }
        let is_whole = |row: &Row| matches!(&**row, [only] if matches!(only.kind, Kind::Number(_)) && only.is_bare());
        let is_proper = |next: &Node| {
            matches!(&next.kind, Kind::Fraction(top, bottom) if is_whole(top) && is_whole(bottom))
                && next.is_bare()
        };
        if node.is_bare()
            && value.is_integer()
            && rest.first().is_some_and(is_proper)
            && self.ask(Topic::MixedNumber, "", 2) == 1
        {
            let fraction = self.expression(&rest[..1])?;
            *rest = &rest[1..];
            return Ok(Expr::number(value) + fraction);
        }
        Ok(Expr::number(value))
    }

    fn group(&mut self, open: Bracket, row: &Row, node: &Node) -> Read {
        if open == Bracket::Angle {
            return self.angled(row, node);
        }
        if let [
            Node {
                kind: Kind::Word(_) | Kind::Text(_),
                ..
            },
        ] = &**row
            && self.is_note
        {
            return Ok(self.opaque(row));
        }
        let inner = self.expression(row)?;
        Ok(match open {
            Bracket::Bar => inner.then(Builtin::Abs),
            Bracket::Floor => inner.then(Builtin::Floor),
            Bracket::Ceiling => -(-inner).then(Builtin::Floor),
            Bracket::DoubleBar => match node.subscript.as_deref().map(old_spelling).as_deref() {
                None | Some("F") => inner.then(Builtin::Norm),
                Some("2") => Builtin::Norm.of([inner, Expr::integer(2)]),
                Some(order) if self.is_note => Expr::raw(
                    Head::Apply(Name::new(&format!("norm_{{{order}}}")), Vec::new()),
                    vec![inner],
                ),
                Some(_) => {
                    return Err(Unread::unsupported(
                        node.span,
                        "only the Euclidean and Frobenius norms are understood",
                    ));
                }
            },
            _ => inner,
        })
    }

    fn matrix(&mut self, grid: &[Vec<Row>], node: &Node) -> Read {
        let columns = grid.first().map_or(0, Vec::len);
        if columns == 0 || grid.iter().any(|line| line.len() != columns) {
            return Err(Unread::unsupported(
                node.span,
                "the rows of this matrix differ in length",
            ));
        }
        if columns * grid.len() > MOST_ENTRIES {
            return Err(Unread::unsupported(
                node.span,
                format!("this matrix is past the limit of {MOST_ENTRIES} entries"),
            ));
        }
        let entries = grid
            .iter()
            .flatten()
            .map(|cell| self.expression(cell))
            .collect::<Read<_>>()?;
        Ok(Expr::raw(Head::Matrix(columns), entries))
    }

    fn cases(&mut self, grid: &[Vec<Row>], node: &Node) -> Read {
        let is_filler = |node: &Node| {
            matches!(
                node.kind,
                Kind::Text(_)
                    | Kind::Word(_)
                    | Kind::Comma
                    | Kind::Period
                    | Kind::Gap
                    | Kind::Semicolon
                    | Kind::Colon
            )
        };
        let mut branches = Vec::new();
        for (position, line) in grid.iter().enumerate() {
            let cells: Vec<Node> = line
                .iter()
                .flat_map(|cell| {
                    cell.iter()
                        .cloned()
                        .chain([Node::new(Kind::Gap, node.span)])
                })
                .collect();
            let cut = cells
                .iter()
                .position(|node| is_filler(node) && node.word().is_none())
                .unwrap_or(cells.len());
            let (value, mut condition) = cells.split_at(cut);
            while condition
                .split_off_first_if(|node| {
                    is_filler(node) && !node.word().is_some_and(super::call::is_function_word)
                })
                .is_some()
            {}
            while condition.last().is_some_and(is_filler) {
                condition = &condition[..condition.len() - 1];
            }
            let condition = match condition {
                [] if position + 1 == grid.len() => Expr::leaf(Head::And),
                [] => {
                    return Err(Unread::unsupported(
                        node.span,
                        "a condition of these cases is not a formula",
                    ));
                }
                [only] if let Some(inner) = only.bracketed() => self.condition(inner)?,
                _ => self.condition(condition)?,
            };
            branches.extend([condition, self.expression(value)?]);
        }
        Ok(Expr::raw(Head::Cases, branches))
    }

    /// An unknown function of the letters in something that is not understood, named by how it is written.
    pub(super) fn opaque(&mut self, row: &[Node]) -> Expr {
        let mut letters: Vec<Expr> = Vec::new();
        crate::notation::walk(row, &mut |row| {
            let bound = row
                .iter()
                .filter_map(Node::old_name)
                .map(Name::new)
                .filter(|name| self.bound.contains(name));
            letters.extend(bound.map(|name| Expr::symbol(&name)));
        });
        let name = Name::new(&format!(
            r"\text{{{}}}",
            old_spelling(row)
                .replace('_', " ")
                .replace(['{', '}', '\\'], "")
        ));
        if letters.is_empty() {
            Expr::symbol(&name)
        } else {
            Expr::raw(Head::Apply(name, Vec::new()), letters)
        }
    }

    fn is_complex_row(&self, row: &[Node]) -> bool {
        row.iter()
            .any(|node| matches!(node.old_name(), Some("i" | "z")))
    }

    /// Applies the superscript of `node` to a value.
    pub(super) fn raised(&mut self, value: Expr, node: &Node) -> Read {
        let Some(script) = &node.superscript else {
            return Ok(value);
        };
        let transposes = |reader: &mut Self, mark: &[Node]| {
            let is_plain = mark[0].is_letter('T') && !mark[0].is_upright();
            let is_variable = reader.usage.values.contains("T")
                || value.is_constant() && !matches!(value.head(), Head::Matrix(_));
            !is_plain
                || reader.mentions_matrix(&value)
                || reader.usually(reader.is_note && !is_variable, Topic::Constant, "T")
        };
        Ok(match &**script {
            mark if is_transpose_mark(mark) && transposes(self, mark) => {
                value.then(Builtin::Transpose)
            }
            [minus, mark @ ..]
                if minus.operator() == Some(Operator::Minus)
                    && is_transpose_mark(mark)
                    && transposes(self, mark) =>
            {
                value.powi(-1).then(Builtin::Transpose)
            }
            [only] if only.operator() == Some(Operator::Circle) => {
                if self.usually(true, Topic::Scale, "°") {
                    value * Expr::leaf(Head::Pi) / Expr::integer(180)
                } else {
                    value
                }
            }
            [only] if only.operator() == Some(Operator::Star) => {
                self.traits.is_guessed |= self.is_note;
                value.then(Builtin::Conjugate)
            }
            [only] if only.operator() == Some(Operator::Dagger) => {
                self.traits.is_guessed |= self.is_note;
                value.then(Builtin::Conjugate).then(Builtin::Transpose)
            }
            _ => value.pow(&self.expression(script)?),
        })
    }

    /// Applies primes on something other than a letter.
    pub(super) fn primed(&mut self, value: Expr, node: &Node) -> Read {
        if node.primes == 0 {
            return Ok(value);
        }
        if let Kind::Number(_) = node.kind {
            return Err(Unread::unsupported(
                node.span,
                "minutes and feet are not understood",
            ));
        }
        let usual =
            self.usage.has_transposing_prime && self.is_note || self.mentions_matrix(&value);
        if node.primes == 1 && self.usually(usual, Topic::Prime, "()") {
            return Ok(value.then(Builtin::Transpose));
        }
        let variable = self.likely_variable(&value).ok_or_else(|| {
            Unread::unsupported(
                node.span,
                "it is not clear by which variable this prime differentiates: write `\\frac{d}{dx}`",
            )
        })?;
        Ok(value.derivative(&Expr::symbol(&variable), Expr::integer(node.primes.into())))
    }

    /// The name of a letter, and its indices if it is one of a family.
    pub(super) fn named(&mut self, node: &Node, with_primes: bool) -> Read<Named> {
        let letter = node.old_name().map_or_else(
            || format!(r"\mathrm{{{}}}", node.word().unwrap_or_default()),
            str::to_owned,
        );
        let mut text =
            letter.clone() + &"'".repeat(if with_primes { node.primes.into() } else { 0 });
        let mut label = node
            .superscript
            .as_ref()
            .filter(|script| self.is_label(script, &letter));
        let took_superscript = label.is_some();
        let mut indices = Vec::new();
        if let Some(script) = &node.subscript {
            let written = format!("{text}_{{{}}}", old_spelling(script));
            let is_defined = !self.has_bound_letter(script)
                && self.scope.definitions.contains_key(&Name::new(&written));
            if !is_defined && self.is_index(script, &letter) {
                indices = self.indices(script)?;
            } else {
                text = written;
            }
        }
        if let Some(
            [
                Node {
                    kind: Kind::Group(_, _, inner),
                    ..
                },
            ],
        ) = label.map(|script| &**script)
            && self.has_bound_letter(inner)
        {
            indices.extend(self.indices(inner)?);
            (text, label) = (text + "^{()}", None);
        }
        if let Some(script) = label {
            text += &format!("^{{{}}}", old_spelling(script));
        }
        Ok(Named {
            name: Name::new(&text),
            indices,
            took_superscript,
        })
    }

    /// Whether a superscript is part of a name, as in `\theta^{\mathrm{ML}}`, `x^*` and `w^{(1)}`.
    fn is_label(&self, script: &[Node], letter: &str) -> bool {
        let is_complex = self.scope.sort(&Name::new(letter)) == Sort::Complex;
        match script {
            [only] => match &only.kind {
                Kind::Word(_)
                | Kind::Text(_)
                | Kind::Operator(Operator::Plus | Operator::Minus) => true,
                Kind::Letter { letter, is_upright } => {
                    *is_upright && !matches!(letter.as_plain(), Some('T' | 'e' | 'i'))
                }
                Kind::Operator(Operator::Star) => !is_complex,
                Kind::Group(Bracket::Round, _, inner) => {
                    let is_count = |node: &Node| {
                        matches!(&node.kind, Kind::Number(digits) if !digits.contains('.'))
                            || node.old_name().is_some()
                            || node.word().is_some()
                    };
                    letter != "e"
                        && (inner.len() == 1
                            || self.is_note
                                && inner.len() == 3
                                && inner[1].operator() != Some(Operator::Slash)
                                && self
                                    .usage
                                    .indices
                                    .contains(inner[0].old_name().unwrap_or_default()))
                        && is_count(&inner[0])
                }
                _ => false,
            },
            _ => false,
        }
    }

    fn has_bound_letter(&self, script: &[Node]) -> bool {
        let is_bound = |node: &Node| {
            node.old_name().is_some_and(|letter| {
                self.bound
                    .iter()
                    .any(|name| name.text().trim_end_matches('\'') == letter)
            })
        };
        script
            .iter()
            .any(|node| is_bound(node) || node.rows().any(|row| self.has_bound_letter(row)))
    }

    fn is_index(&mut self, script: &[Node], letter: &str) -> bool {
        let is_arithmetic = |node: &Node| match &node.kind {
            Kind::Letter { letter, is_upright } => !is_upright && letter.as_plain().is_some(),
            Kind::Number(_) | Kind::Comma | Kind::Group(Bracket::Round, ..) => true,
            _ => {
                script.len() > 1
                    && matches!(
                        node.operator(),
                        Some(Operator::Plus | Operator::Minus | Operator::Slash)
                    )
            }
        };
        if script.is_empty()
            || !script.iter().all(is_arithmetic)
            || script.last().is_some_and(Node::is_infix)
        {
            return false;
        }
        let letters = || script.iter().filter_map(Node::old_name);
        let is_counter = |letter: &str| {
            self.usage.indices.contains(letter)
                || self.scope.sort(&Name::new(letter)) == Sort::Integer
        };
        let is_range = |letter: &str| {
            self.usage
                .ranges
                .values()
                .any(|(_, last)| last.iter().any(|node| node.old_name() == Some(letter)))
        };
        let name = Name::new(letter);
        let is_family =
            self.usage.families.contains(letter) || self.scope.families.contains_key(&name);
        let is_entry = !self.is_note
            && !name.is_bold()
            && (self.scope.is_matrix(&name)
                || self
                    .usage
                    .values
                    .contains(&*format!(r"\mathbf{{{letter}}}")));
        let is_word = letters().count() > 2
            && !letters().all(is_counter)
            && script.iter().all(|node| node.old_name().is_some());
        if is_word {
            return false;
        }
        if self.has_bound_letter(script)
            && letters().any(|letter| {
                !self.usage.values.contains(letter) || is_counter(letter) || is_family
            })
        {
            return true;
        }
        let is_countable =
            |letter: &str| is_counter(letter) || is_range(letter) || "ijklmn".contains(letter);
        letters().any(is_counter)
            || (is_family || is_entry) && (!self.is_note || letters().all(is_countable))
    }

    /// `ij` and `i, j` are two indices; `2k` and `k + 1` are one.
    pub(super) fn indices(&mut self, script: &[Node]) -> Read<Vec<Expr>> {
        let is_comma = |node: &Node| matches!(node.kind, Kind::Comma);
        let is_listed = script
            .iter()
            .all(|node| node.old_name().is_some() || matches!(node.kind, Kind::Number(_)))
            && !(matches!(script, [Node { kind: Kind::Number(digits), .. }, _] if !["0", "1"].contains(&&**digits)));
        let index = |reader: &mut Self, part: &[Node]| match part {
            [only]
                if only.old_name().is_some()
                    && only.subscript.is_none()
                    && only.superscript.is_none() =>
            {
                let name = reader.named(only, true)?.name;
                let definition = reader
                    .scope
                    .definitions
                    .get(&name)
                    .filter(|_| !reader.bound.contains(&name));
                Ok(definition
                    .map_or_else(|| Expr::symbol(&name), |definition| definition.body.clone()))
            }
            _ => reader.counting(part),
        };
        match script {
            _ if script.iter().any(is_comma) => script
                .split(is_comma)
                .map(|part| index(self, part))
                .collect(),
            [
                Node {
                    kind: Kind::Number(digits),
                    ..
                },
            ] if digits.len() == 2 && !digits.contains('0') => Ok(digits
                .chars()
                .filter_map(|digit| digit.to_digit(10))
                .map(|digit| Expr::integer(digit.into()))
                .collect()),
            _ if is_listed => script.chunks(1).map(|part| index(self, part)).collect(),
            [] => Err(Unread::syntax(span_of(script), "this subscript is empty")),
            _ => Ok(vec![self.counting(script)?]),
        }
    }

    /// Reads an index or a bound, where `i` and `j` count.
    pub(super) fn counting(&mut self, row: &[Node]) -> Read {
        let is_free = |name: &Name| !self.scope.definitions.contains_key(name);
        let counters: Vec<Name> = ["i", "j"]
            .map(Name::new)
            .into_iter()
            .filter(is_free)
            .collect();
        self.binding(&counters, |reader| reader.expression(row))
    }
}
