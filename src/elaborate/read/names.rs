//! Tells which scripts of a letter belong to its name, and which are indices.

use super::Reader;
use super::nodes::{bracketed_superscript, is_comma, stem};
use crate::core::{Expr, Head, Letter, Sort, Spelling, Symbol};
use crate::elaborate::unread::{Malformed, NotUnderstood, Read, Unread};
use crate::elaborate::{Chance, conventions};
use crate::notation::{Bracket, Kind, Node, Operator, Relation, any_node, plain_text};

/// More letters in a subscript spell a word, unless all of them count.
const MOST_INDEX_LETTERS: usize = 2;
/// Stays in the name of a symbol whose bracketed superscript is an index.
const UPPER_INDEX_MARK: &str = "(·)";

/// A letter with the scripts that belong to its name.
pub struct Named {
    pub symbol: Symbol,
    pub indices: Vec<Expr>,
    /// Whether the superscript went into the name or the indices.
    pub took_superscript: bool,
}

impl Named {
    pub fn to_expr(&self) -> Expr {
        Expr::raw(Head::Symbol(self.symbol.clone()), self.indices.clone())
    }
}

impl Reader<'_> {
    /// The name of a letter or a word, with its primes.
    pub(in crate::elaborate) fn named(&mut self, node: &Node) -> Read<Named> {
        self.named_as(
            Spelling {
                primes: node.primes,
                ..stem(node).into()
            },
            node,
        )
    }

    /// The name that starts as `spelling`, and takes the scripts of the node.
    pub(super) fn named_as(&mut self, mut spelling: Spelling, node: &Node) -> Read<Named> {
        let mut indices = Vec::new();
        if let Some(script) = &node.subscript {
            let labelled = Spelling {
                subscript: Some(plain_text(script).into()),
                ..spelling.clone()
            };
            let is_defined = !self.has_bound_letter(script)
                && self
                    .scope
                    .definition(&Symbol::written(labelled.clone()))
                    .is_some();
            if !is_defined && self.is_index(script, node) {
                indices = self.indices(script)?;
            } else {
                spelling = labelled;
            }
        }
        let label = node
            .superscript
            .as_deref()
            .filter(|script| self.is_label(script, node));
        match (label, bracketed_superscript(node)) {
            (Some(_), Some(inner)) if self.has_bound_letter(inner) => {
                indices.extend(self.indices(inner)?);
                spelling.superscript = Some(UPPER_INDEX_MARK.into());
            }
            (Some(script), _) => spelling.superscript = Some(plain_text(script).into()),
            (None, _) => {}
        }
        Ok(Named {
            symbol: Symbol::written(spelling),
            indices,
            took_superscript: label.is_some(),
        })
    }

    /// The symbol of a variable that an operator binds.
    pub(in crate::elaborate) fn variable(&mut self, node: &Node) -> Read<Symbol> {
        let named = self.named(node)?;
        let has_power = node.superscript.is_some() && !named.took_superscript;
        if node.letter().is_none() || !named.indices.is_empty() || has_power {
            return Err(Unread::at(node.span, NotUnderstood::BoundVariable));
        }
        Ok(named.symbol)
    }

    /// Whether a superscript is part of a name, as in `θ^ML`, `x*` and `w⁽¹⁾`.
    fn is_label(&self, script: &[Node], base: &Node) -> bool {
        let [only] = script else { return false };
        let symbol = Symbol::written(stem(base));
        match &only.kind {
            Kind::Word(_) | Kind::Text(_) | Kind::Operator(Operator::Plus | Operator::Minus) => {
                true
            }
            Kind::Relation(Relation::Other(_)) => true,
            Kind::Letter {
                letter,
                is_upright: true,
            } => {
                let is_meaningful = [
                    conventions::TRANSPOSE,
                    conventions::EULER,
                    conventions::IMAGINARY,
                ]
                .contains(letter);
                !is_meaningful && !self.is_adjoint_mark(only, &Expr::symbol(&symbol))
            }
            Kind::Operator(Operator::Star) => {
                self.scope.sort(&symbol) != Sort::Complex && !self.usage.foreign.is_quantum
            }
            Kind::Group(Bracket::Round, _, inner) => {
                base.letter() != Some(conventions::EULER) && self.is_count(inner)
            }
            _ => false,
        }
    }

    /// Whether a bracketed superscript numbers something, as `(1)`, `(old)` and `(t + 1)` do.
    fn is_count(&self, inner: &[Node]) -> bool {
        match inner {
            [only] => {
                only.numeral().is_some_and(|numeral| !numeral.has_point())
                    || only.letter().is_some()
                    || only.word().is_some()
            }
            [index, operator, _] => {
                self.is_note()
                    && operator.operator() != Some(Operator::Slash)
                    && index
                        .letter()
                        .is_some_and(|letter| self.usage.indices.contains(&letter))
            }
            _ => false,
        }
    }

    pub(super) fn has_bound_letter(&self, script: &[Node]) -> bool {
        let is_bound = |letter: Letter| {
            let mut spellings = self.bound.iter().filter_map(Symbol::spelling);
            spellings.any(|own| own.letter() == Some(letter) && own.subscript.is_none())
        };
        !self.bound.is_empty() && any_node(script, &|node| node.letter().is_some_and(is_bound))
    }

    /// Whether a subscript picks a member or an entry, as opposed to labelling the letter.
    fn is_index(&self, script: &[Node], base: &Node) -> bool {
        if !is_arithmetic(script) {
            return false;
        }
        let letters: Vec<Letter> = script.iter().filter_map(Node::letter).collect();
        let counts = |letter: &Letter| {
            self.usage.indices.contains(letter)
                || self.scope.sort(&Symbol::written(*letter)) == Sort::Integer
        };
        let is_word = letters.len() > MOST_INDEX_LETTERS
            && letters.len() == script.len()
            && !letters.iter().all(counts);
        if is_word {
            return false;
        }
        let symbol = Symbol::written(stem(base));
        let is_family = base
            .letter()
            .is_some_and(|letter| self.usage.families.contains(&letter))
            || self.scope.family(&symbol).is_some()
            || self.scope.has_chance(&symbol, &Chance::Sample);
        let is_no_value = |letter: &Letter| !self.usage.values.contains(letter);
        let runs = self.has_bound_letter(script) && (is_family || letters.iter().any(is_no_value));
        if runs || letters.iter().any(counts) {
            return true;
        }
        if self.is_note() {
            let may_count = |letter: &Letter| {
                self.usage.is_in_upper_bound(*letter)
                    || conventions::is_index(*letter)
                    || self.usage.evidence.indices.contains(letter)
            };
            return is_family && letters.iter().all(may_count);
        }
        is_family || self.has_entries(&symbol)
    }

    /// Whether a plain symbol is a matrix, or is written for the entries of a bold one.
    fn has_entries(&self, symbol: &Symbol) -> bool {
        let bold = conventions::bolded(symbol)
            .as_ref()
            .and_then(conventions::letter_of);
        !conventions::is_bold_symbol(symbol)
            && (self.scope.matrix(symbol).is_some()
                || bold.is_some_and(|letter| self.usage.values.contains(&letter)))
    }

    /// `ij`, `12` and `i, j` are two indices; `2k`, `10` and `k + 1` are one.
    pub(super) fn indices(&mut self, script: &[Node]) -> Read<Vec<Expr>> {
        let is_single = |node: &Node| node.letter().is_some() || node.numeral().is_some();
        let is_multiple = matches!(script, [factor, _] if factor.numeral().is_some_and(|numeral| !matches!(numeral.whole(), Some(0 | 1))));
        match script {
            [] => Err(Unread::nowhere(Malformed::EmptySubscript)),
            _ if script.iter().any(is_comma) => script
                .split(is_comma)
                .map(|part| self.index(part))
                .collect(),
            [only] if let Some(digits) = two_digits(only) => Ok(digits.map(Expr::integer).to_vec()),
            _ if script.iter().all(is_single) && !is_multiple => {
                script.chunks(1).map(|part| self.index(part)).collect()
            }
            _ => Ok(vec![self.counting(script)?]),
        }
    }

    fn index(&mut self, part: &[Node]) -> Read {
        match part {
            [only]
                if only.letter().is_some()
                    && only.subscript.is_none()
                    && only.superscript.is_none() =>
            {
                let symbol = self.named(only)?.symbol;
                Ok(self.definition(&symbol).map_or_else(
                    || Expr::symbol(&symbol),
                    |definition| definition.value.clone(),
                ))
            }
            _ => self.counting(part),
        }
    }

    /// Reads an index or a bound, where `i` and `j` count.
    pub(in crate::elaborate) fn counting(&mut self, row: &[Node]) -> Read {
        let mut counters = [conventions::IMAGINARY, conventions::OTHER_IMAGINARY]
            .map(Symbol::written)
            .to_vec();
        counters.retain(|symbol| self.scope.definition(symbol).is_none());
        self.binding(&counters, |reader| reader.expression(row))
    }
}

fn is_arithmetic(script: &[Node]) -> bool {
    let fits = |node: &Node| match &node.kind {
        Kind::Letter { letter, is_upright } => !is_upright && letter.as_plain().is_some(),
        Kind::Number(_) | Kind::Comma | Kind::Group(Bracket::Round, ..) => true,
        Kind::Operator(operator) => {
            matches!(operator, Operator::Plus | Operator::Minus | Operator::Slash)
        }
        _ => false,
    };
    script.iter().all(fits) && script.last().is_some_and(|last| !last.is_infix())
}

/// A row and a column, written as one number.
fn two_digits(node: &Node) -> Option<[i64; 2]> {
    let number @ 11..=99 = node.numeral()?.whole()? else {
        return None;
    };
    (number % 10 != 0).then_some([number / 10, number % 10])
}
