//! Expressions as text. This file places the parts and their brackets; a [`Style`] spells them.

mod operation;
mod plain;
mod symbol;
mod typeset;

use itertools::Itertools;

pub use plain::plain;
pub use typeset::typeset;

use super::Relation;
use crate::core::{
    Approach, Bound, Builtin, Comparator, Expr, Extreme, Head, Letter, Region, Sought, Spelling,
    Stem, Symbol,
};
use crate::rational::Rational;

/// Larger expressions are not written out.
const MOST_NODES: u32 = 4000;

/// How tightly a text holds together.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Binding {
    Sum,
    Product,
    Power,
    Atom,
}

pub(super) type Piece = (String, Binding);

#[derive(Clone, Copy)]
pub(super) enum Mark {
    Infinity,
    Constant,
    Sum,
    Product,
    Integral,
    Differential,
    Limit,
    Partial,
    And,
    Or,
    Otherwise,
    Mean,
    Given,
    Transpose,
    Kronecker,
    Hadamard,
    Dot,
    Ellipsis,
}

#[derive(Clone, Copy)]
pub(super) enum Enclosure {
    Bars,
    Angles,
    EvaluationBar,
    Matrix,
    Cases,
}

pub(super) trait Style {
    fn letter(&self, letter: Letter) -> String;
    fn spelling(&self, spelling: &Spelling) -> String;
    fn function(&self, name: &str) -> String;
    fn mark(&self, mark: Mark) -> &'static str;
    fn relation(&self, relation: Relation) -> String;
    fn subscript(&self, script: &str) -> String;
    fn superscript(&self, script: &str) -> String;
    fn fraction(&self, top: &str, bottom: &str) -> Piece;
    fn enclosed(&self, enclosure: Enclosure, content: &str) -> String;
    /// What stands between the cells of a row, and between rows.
    fn grid_separators(&self) -> [&'static str; 2];
    /// The factors, of which the first is not a negative number.
    fn product(&self, printer: Printer, factors: &[Expr]) -> String;
    fn power(&self, printer: Printer, base: &Expr, exponent: &Expr) -> String;

    fn bracketed(&self, text: &str) -> String {
        format!("({text})")
    }
}

#[derive(Clone, Copy)]
pub(super) struct Printer<'a>(pub &'a dyn Style);

impl Printer<'_> {
    pub fn whole(self, expr: &Expr) -> String {
        if expr.size() > MOST_NODES {
            self.mark(Mark::Ellipsis)
        } else {
            self.at(expr, Binding::Sum)
        }
    }

    /// In brackets, unless it binds at least this tightly.
    pub fn at(self, expr: &Expr, needed: Binding) -> String {
        let (text, binding) = self.piece(expr);
        if binding < needed {
            self.0.bracketed(&text)
        } else {
            text
        }
    }

    fn mark(self, mark: Mark) -> String {
        self.0.mark(mark).to_owned()
    }

    fn glyph(self, glyph: char) -> String {
        self.0.letter(Letter::plain(glyph))
    }

    fn list(self, exprs: &[Expr], separator: &str) -> String {
        exprs.iter().map(|expr| self.whole(expr)).join(separator)
    }

    fn called(self, function: String, arguments: &[Expr]) -> String {
        function + &self.0.bracketed(&self.list(arguments, ", "))
    }

    fn indexed(self, base: String, indices: &[Expr]) -> String {
        base + &self.0.subscript(&self.list(indices, ","))
    }

    fn piece(self, expr: &Expr) -> Piece {
        let open = |text: String| (text, Binding::Sum);
        match expr.parts() {
            _ if expr.factors()[0]
                .as_number()
                .is_some_and(Rational::is_negative) =>
            {
                let (text, binding) = self.piece(&-expr);
                let needs_brackets = binding < Binding::Product && expr.as_number().is_none();
                open(if needs_brackets {
                    format!("-{}", self.0.bracketed(&text))
                } else {
                    format!("-{text}")
                })
            }
            (Head::Number(number), _) => match number.to_string().split_once('/') {
                Some((top, bottom)) => self.0.fraction(top, bottom),
                None => (number.to_string(), Binding::Atom),
            },
            (Head::Add, terms) => open(self.sum(terms)),
            (Head::Mul, factors) => (self.0.product(self, factors), Binding::Product),
            (Head::Pow, [base, exponent]) => (self.0.power(self, base, exponent), Binding::Power),
            (Head::Call(builtin), args) => self.builtin(*builtin, args),
            (Head::Operation(operation), args) => self.operation(*operation, args),
            (Head::At(variable, _), [body, point]) => {
                let place = self.0.subscript(&format!(
                    "{} = {}",
                    self.symbol(variable),
                    self.whole(point)
                ));
                (
                    self.0.enclosed(Enclosure::EvaluationBar, &self.whole(body)) + &place,
                    Binding::Power,
                )
            }
            (Head::Compare(comparator), sides) => open(self.list(
                sides,
                &format!(" {} ", self.0.relation((*comparator).into())),
            )),
            (Head::And, parts @ [_, ..]) => open(
                parts
                    .iter()
                    .map(|part| self.conjunct(part))
                    .join(self.0.mark(Mark::And)),
            ),
            (Head::Or, parts) => open(self.list(parts, self.0.mark(Mark::Or))),
            _ => self
                .operator(expr)
                .map_or_else(|| (self.atom(expr), Binding::Atom), open),
        }
    }

    fn conjunct(self, part: &Expr) -> String {
        self.at(
            part,
            if *part.head() == Head::Or {
                Binding::Atom
            } else {
                Binding::Sum
            },
        )
    }

    fn sum(self, terms: &[Expr]) -> String {
        let mut text = String::new();
        for term in terms {
            let reaches_on = term.head().bound_variable().is_some();
            let own = self.at(
                term,
                if reaches_on {
                    Binding::Product
                } else {
                    Binding::Sum
                },
            );
            match own.strip_prefix('-') {
                _ if text.is_empty() => text = own,
                Some(rest) => text.extend([" - ", rest]),
                None => text.extend([" + ", &own]),
            }
        }
        text
    }

    /// A sum, product, integral, limit or derivative, with its body.
    fn operator(self, expr: &Expr) -> Option<String> {
        let range = |mark: Mark, below: String, above: &Expr| {
            self.mark(mark) + &self.0.subscript(&below) + &self.0.superscript(&self.whole(above))
        };
        let start =
            |index: &Symbol, first: &Expr| format!("{}={}", self.symbol(index), self.whole(first));
        let (sign, integrated) = match expr.parts() {
            (Head::Sum(index), [_, first, last]) => {
                (range(Mark::Sum, start(index, first), last), None)
            }
            (Head::Product(index), [_, first, last]) => {
                (range(Mark::Product, start(index, first), last), None)
            }
            (Head::Integral(variable), [_, lower, upper]) => (
                range(Mark::Integral, self.whole(lower), upper),
                Some(variable),
            ),
            (Head::Over(variable, Region::Space), _) => (
                range(
                    Mark::Integral,
                    self.whole(&Expr::infinity(-1)),
                    &Expr::infinity(1),
                ),
                Some(variable),
            ),
            (Head::Over(variable, Region::PositiveDefinite), _) => {
                let region = format!(
                    "{} {} 0",
                    self.symbol(variable),
                    self.0.relation(Relation::Succeeds)
                );
                (
                    self.mark(Mark::Integral) + &self.0.subscript(&region),
                    Some(variable),
                )
            }
            (Head::Over(variable, Region::Support) | Head::Antiderivative(variable), _) => {
                (self.mark(Mark::Integral), Some(variable))
            }
            (Head::Limit(variable, approach), [_, target]) => {
                (self.limit(variable, *approach, target), None)
            }
            (Head::Extremum(variable, extreme, sought), _) => {
                let name = match (extreme, sought) {
                    (Extreme::Greatest, Sought::Value) => "max",
                    (Extreme::Least, Sought::Value) => "min",
                    (Extreme::Greatest, Sought::Place) => "argmax",
                    (Extreme::Least, Sought::Place) => "argmin",
                };
                let under = self.0.subscript(&self.symbol(variable));
                (self.0.function(name) + &under, None)
            }
            (Head::Derivative, [_, variable, order]) => {
                let order = if order.is_one() {
                    String::new()
                } else {
                    self.0.superscript(&self.whole(order))
                };
                let partial = self.mark(Mark::Partial);
                (
                    self.0
                        .fraction(
                            &format!("{partial}{order}"),
                            &format!("{partial}{}{order}", self.whole(variable)),
                        )
                        .0,
                    None,
                )
            }
            _ => return None,
        };
        let differential =
            integrated.map(|variable| self.mark(Mark::Differential) + &self.symbol(variable));
        Some(format!(
            "{sign} {}{}",
            self.at(&expr.args()[0], Binding::Product),
            differential.unwrap_or_default()
        ))
    }

    fn limit(self, variable: &Symbol, approach: Approach, target: &Expr) -> String {
        let target = match approach {
            Approach::BothSides => self.whole(target),
            Approach::FromAbove => self.at(target, Binding::Atom) + &self.0.superscript("+"),
            Approach::FromBelow => self.at(target, Binding::Atom) + &self.0.superscript("-"),
        };
        let trend = format!(
            "{} {} {target}",
            self.symbol(variable),
            self.0.relation(Relation::Tends)
        );
        self.mark(Mark::Limit) + &self.0.subscript(&trend)
    }

    fn atom(self, expr: &Expr) -> String {
        match expr.parts() {
            (Head::Pi, _) => self.glyph('π'),
            (Head::E, _) => self.glyph('e'),
            (Head::I, _) => self.glyph('i'),
            (Head::Infinity, _) => self.mark(Mark::Infinity),
            (Head::Constant, _) => self.mark(Mark::Constant),
            (Head::And, _) => self.mark(Mark::Otherwise),
            (Head::Symbol(symbol), []) => self.symbol(symbol),
            (Head::Symbol(family), indices) => self.member(family, &self.list(indices, ",")),
            (Head::Apply(function, positions), args) if args.len() == 1 || positions.is_empty() => {
                self.called(self.symbol(function) + &"'".repeat(positions.len()), args)
            }
            (Head::Apply(function, positions), args) => {
                let orders = format!(
                    "({})",
                    positions.iter().map(|position| position + 1).join(",")
                );
                self.called(self.symbol(function) + &self.0.superscript(&orders), args)
            }
            (Head::Matrix(columns), entries) => self.grid(
                Enclosure::Matrix,
                entries.chunks(*columns).map(<[Expr]>::to_vec),
            ),
            (Head::Cases, branches) => self.grid(
                Enclosure::Cases,
                branches
                    .chunks(2)
                    .map(|case| case.iter().rev().cloned().collect()),
            ),
            (Head::Expectation, args) => {
                format!("{}[{}]", self.mark(Mark::Mean), self.list(args, ", "))
            }
            (Head::Covariance, args) => self.called(self.0.function("cov"), args),
            (Head::Probability(density, events), args) => {
                format!("{}({})", self.symbol(density), self.given(args, *events))
            }
            (Head::Conditional(1), args) => {
                format!("{}[{}]", self.mark(Mark::Mean), self.given(args, 1))
            }
            (Head::Conditional(count), args) => {
                format!("{}({})", self.0.function("cov"), self.given(args, *count))
            }
            (Head::Indicator, args) => self.called(self.bold('1'), args),
            (Head::Titled(title), _) => self.symbol(&Symbol::written(Stem::Phrase(title.clone()))),
            (Head::Order(bound), args) => {
                let glyph = match bound {
                    Bound::BigO => 'O',
                    Bound::LittleO => 'o',
                    Bound::Theta => 'Θ',
                    Bound::Omega => 'Ω',
                };
                self.called(self.glyph(glyph), args)
            }
            _ => self.mark(Mark::Ellipsis),
        }
    }

    /// The first so many arguments, and the others after a bar.
    fn given(self, args: &[Expr], count: usize) -> String {
        let parts = <[&[Expr]; 2]>::from(args.split_at(count));
        parts
            .iter()
            .filter(|part| !part.is_empty())
            .map(|part| self.list(part, ", "))
            .join(self.0.mark(Mark::Given))
    }

    fn grid(self, enclosure: Enclosure, rows: impl Iterator<Item = Vec<Expr>>) -> String {
        let [between_cells, between_rows] = self.0.grid_separators();
        self.0.enclosed(
            enclosure,
            &rows
                .map(|row| self.list(&row, between_cells))
                .join(between_rows),
        )
    }

    fn builtin(self, builtin: Builtin, args: &[Expr]) -> Piece {
        let tight = |expr: &Expr| self.at(expr, Binding::Atom);
        let infix = |mark: Mark| format!("({})", args.iter().map(tight).join(self.0.mark(mark)));
        let text = match (builtin, args) {
            (Builtin::Where, [_, value])
            | (Builtin::Rounded | Builtin::Unit, [value, _])
            | (Builtin::ByShape, [_, _, value]) => return self.piece(value),
            (Builtin::Transpose, [matrix]) => {
                return (tight(matrix) + self.0.mark(Mark::Transpose), Binding::Power);
            }
            (Builtin::Abs, _) => self.0.enclosed(Enclosure::Bars, &self.list(args, ", ")),
            (Builtin::Inner, _) => self.0.enclosed(Enclosure::Angles, &self.list(args, ", ")),
            (Builtin::Delta, _) => self.indexed(self.glyph('δ'), args),
            (Builtin::Kronecker, _) => infix(Mark::Kronecker),
            (Builtin::Hadamard, _) => infix(Mark::Hadamard),
            (Builtin::Dot, _) => infix(Mark::Dot),
            (Builtin::Entry, [matrix, indices @ ..]) => {
                self.indexed(format!("({})", self.whole(matrix)), indices)
            }
            (Builtin::Exponential, _) => self.called(self.0.function("exp"), args),
            (Builtin::Identity, _) => self.bold('I'),
            (Builtin::Filled, [value, ..]) => self.bold(if value.is_zero() { '0' } else { '1' }),
            _ => self.named(builtin.name().unwrap_or_default(), args),
        };
        (text, Binding::Atom)
    }

    fn bold(self, glyph: char) -> String {
        self.0
            .letter(Letter::in_font(glyph, crate::core::Font::Bold))
    }

    /// A name that ends in `_` takes its first argument as a subscript.
    fn named(self, name: &str, args: &[Expr]) -> String {
        let stem = name.trim_end_matches('_');
        let function = stem
            .parse()
            .map_or_else(|_| self.0.function(stem), |glyph| self.glyph(glyph));
        if stem == name {
            self.called(function, args)
        } else {
            self.called(self.indexed(function, &args[..1]), &args[1..])
        }
    }
}

impl From<Comparator> for Relation {
    fn from(comparator: Comparator) -> Relation {
        match comparator {
            Comparator::Equal => Relation::Equal,
            Comparator::Unequal => Relation::Unequal,
            Comparator::Less => Relation::Less,
            Comparator::LessOrEqual => Relation::LessOrEqual,
            Comparator::Greater => Relation::Greater,
            Comparator::GreaterOrEqual => Relation::GreaterOrEqual,
        }
    }
}
