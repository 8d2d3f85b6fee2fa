//! Notation that looks like arithmetic and is not. Where its theory cannot give it a meaning, a step
//! that has it is neither passed nor broken.

use super::read::state::{bra_label, ket_label};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::conventions;
use super::read::nodes::{function_symbol, is_differential, is_unit};
use super::usage::Letters;
use crate::core::{Expr, Head, IndexSet, Letter, Symbol};
use crate::notation::{Big, Bracket, Fault, Kind, Node, Operator, Relation, any_node, walk};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Foreign {
    Operators,
    Commutator,
    /// What cannot be ordered under a commutation relation.
    Ordering,
    BraKet,
    Indices,
    RepeatedIndex,
    DifferentialOperator,
    AngleBrackets,
    Convolution,
    Differential,
    /// `Δ` or `δ` applied to more than a letter.
    Increment,
}

/// Why a failure may come from how such notation was read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    /// A note may neglect more than the limit that it names.
    Approximation,
    FieldEquations,
    /// Books differ on the sign of the metric, or of `ε` in four dimensions.
    Convention,
    BareTensor,
    /// The operators of a note are taken to be arbitrary.
    Operators,
    Ordering,
    UnknownState,
}

/// What a derivation shows of such notation.
#[derive(Clone, Default)]
pub(super) struct ForeignSigns {
    /// Letters that stand outside scripts somewhere.
    on_the_line: Letters,
    /// Letters, such as `d` and `Δ`, that stand somewhere with nothing after them to act on.
    standalone: Letters,
    /// Letters that follow the `d` of an integral or a derivative.
    differentiated: Letters,
    /// Letters that follow any `d`.
    changing: Letters,
    /// Upright names that stand somewhere other than after a number, and so are no units.
    upright_names: FxHashSet<Symbol>,
    tensor_indices: Letters,
    /// Letters that carry an upper index.
    tensors: Letters,
    /// Letters in commutators, or with a dagger.
    operands: Letters,
    pub has_commutators: bool,
    /// Whether there is `ħ` or a bra-ket.
    pub is_quantum: bool,
}

impl ForeignSigns {
    /// `summed` are the letters that a sum runs over.
    pub fn of(formulas: &[&[Node]], summed: &Letters) -> ForeignSigns {
        let mut signs = ForeignSigns::default();
        let mut lowered = Letters::default();
        for formula in formulas {
            signs.note_line(formula, &mut false);
            walk(formula, &mut |row| {
                let subscripts = row.iter().filter_map(|node| node.subscript.as_deref());
                lowered.extend(subscripts.flatten().filter_map(Node::letter));
            });
        }
        for formula in formulas {
            walk(formula, &mut |row| {
                row.iter()
                    .for_each(|node| signs.note_upper_indices(node, summed, &lowered))
            });
        }
        signs
    }

    fn note_line(&mut self, row: &[Node], has_integral: &mut bool) {
        for (position, node) in row.iter().enumerate() {
            let (previous, next) = (row[..position].last(), row.get(position + 1));
            *has_integral |= matches!(node.kind, Kind::Big(Big::Integral(_)));
            if let Some(letter) = node.letter() {
                self.note_letter(letter, node, next, *has_integral);
            }
            let opens_term = previous.is_none_or(|previous| {
                previous.relation().is_some() || super::read::nodes::is_sign(previous)
            });
            if is_unit(&row[position..]) && opens_term && row.len() > 1 {
                self.upright_names.insert(function_symbol(node));
            }
            match &node.kind {
                Kind::Error(Fault::BraKet(_)) => self.is_quantum = true,
                Kind::Group(Bracket::Bar, Bracket::Angle, _) => self.is_quantum = true,
                Kind::Group(Bracket::Angle, Bracket::Bar, _) => self.note_bra(&row[position + 1..]),
                Kind::Group(Bracket::Square, _, inner) if !previous.is_some_and(takes_brackets) => {
                    self.note_commutator(inner)
                }
                Kind::Fraction(top, bottom) if is_differential(&bottom[0]) && bottom.len() > 1 => {
                    self.differentiated.extend(bottom[1].letter());
                    self.note_line(top.get(1..).unwrap_or_default(), has_integral);
                    continue;
                }
                _ => {}
            }
            let scripts = [&node.subscript, &node.superscript]
                .into_iter()
                .flatten()
                .count();
            for inner in node.rows().take(node.rows().count() - scripts) {
                self.note_line(inner, has_integral);
            }
        }
    }

    fn note_letter(
        &mut self,
        letter: Letter,
        node: &Node,
        next: Option<&Node>,
        is_in_integral: bool,
    ) {
        self.on_the_line.insert(letter);
        self.is_quantum |= conventions::is_quantum(letter);
        if node.subscript.is_none() && !next.is_some_and(is_operand) {
            self.standalone.insert(letter);
        }
        if is_differential(node) {
            self.changing.extend(next.and_then(Node::letter));
        }
        if next.and_then(ket_label).is_some() && conventions::acts_on_states(letter) {
            self.operands.insert(letter);
        }
        if is_in_integral && is_differential(node) {
            self.differentiated.extend(next.and_then(Node::letter));
        }
        if matches!(node.superscript.as_deref(), Some([mark]) if mark.operator() == Some(Operator::Dagger))
        {
            self.operands.insert(letter);
        }
    }

    fn note_bra(&mut self, following: &[Node]) {
        self.is_quantum = true;
        let length = following.iter().position(|node| {
            ket_label(node).or(bra_label(node)).is_some() || node.relation().is_some()
        });
        if let Some(length) = length.filter(|length| ket_label(&following[*length]).is_some()) {
            walk(&following[..length], &mut |row| {
                self.operands.extend(
                    row.iter()
                        .filter_map(Node::letter)
                        .filter(|letter| conventions::is_observable(*letter)),
                )
            });
        }
    }

    /// `[a, b]` is an interval, unless its parts look like operators.
    fn note_commutator(&mut self, inner: &[Node]) {
        let looks_like_operator =
            |letter: Letter| letter.glyph.is_uppercase() || conventions::is_hatted(letter);
        let Some((first, second)) = inner
            .split(|node| matches!(node.kind, Kind::Comma))
            .collect_tuple()
        else {
            return;
        };
        let has_operator = |part: &[Node]| {
            part.iter()
                .filter_map(Node::letter)
                .any(looks_like_operator)
        };

        if has_operator(first) && has_operator(second) {
            self.has_commutators = true;
        }
        if self.has_commutators || self.is_quantum {
            let may_be_operator = |letter: &Letter| {
                looks_like_operator(*letter) || conventions::is_observable(*letter)
            };
            self.operands.extend(
                inner
                    .iter()
                    .filter_map(Node::letter)
                    .filter(may_be_operator),
            );
        }
    }

    fn note_upper_indices(&mut self, node: &Node, summed: &Letters, lowered: &Letters) {
        let Some(script) = &node.superscript else {
            return;
        };
        let base = node.letter();
        let is_carrier = base.is_some_and(|base| base != conventions::EULER)
            || matches!(node.kind, Kind::Partial);
        let Some(letters) = script
            .iter()
            .map(Node::letter)
            .collect::<Option<Vec<Letter>>>()
        else {
            return;
        };
        let is_greek = |letter: &Letter| !letter.glyph.is_ascii();
        let may_be_index = |letter: &Letter| {
            conventions::may_be_tensor_index(*letter)
                && !self.on_the_line.contains(letter)
                && (is_greek(letter) || !summed.contains(letter))
        };
        if !is_carrier || !letters.iter().all(may_be_index) {
            return;
        }
        // `x^{ab}` is a power, but `T^{ab}` is not.
        let has_several = letters.len() > 1
            && (node.subscript.is_some() || base.is_some_and(conventions::may_be_tensor));
        let is_telling = |letter: &Letter| {
            conventions::is_spacetime_index(*letter)
                || (is_greek(letter) && lowered.contains(letter))
        };
        if has_several || letters.iter().any(is_telling) {
            self.tensor_indices.extend(letters);
            self.tensors.extend(base);
        }
    }

    pub fn has_upper_indices(&self) -> bool {
        !self.tensor_indices.is_empty()
    }

    /// Whether the letter, above another, is no power.
    pub fn is_upper_index(&self, letter: Letter) -> bool {
        let is_unused =
            conventions::is_usual_tensor_index(letter) && !self.on_the_line.contains(&letter);
        self.tensor_indices.contains(&letter) || (is_unused && conventions::is_greek(letter))
    }

    /// Whether the symbol has a differential somewhere.
    pub fn changes(&self, symbol: &Symbol) -> bool {
        conventions::bare_letter(symbol).is_some_and(|letter| self.changing.contains(&letter))
    }

    /// Whether the symbol is taken for an operator, in a step that has some.
    pub fn may_be_operator(&self, symbol: &Symbol) -> bool {
        self.is_operand(symbol) || conventions::may_be_operator(symbol)
    }

    /// Whether the superscript of a node is an index, or picks a component.
    pub fn has_upper_index(&self, node: &Node) -> bool {
        let Some(script) = &node.superscript else {
            return false;
        };
        let is_index = |node: &Node| {
            node.letter()
                .is_some_and(|letter| self.tensor_indices.contains(&letter))
        };
        let is_tensor = node
            .letter()
            .is_some_and(|letter| self.tensors.contains(&letter));
        let is_component = script
            .iter()
            .all(|node| node.numeral().is_some() || node.letter().is_some());
        (is_tensor && is_component)
            || (!self.tensor_indices.is_empty() && any_node(script, &is_index))
    }

    /// Whether a `d`, `Δ` or `δ` acts on the next node, and is not a factor.
    pub fn acts_on(&self, letter: Letter, next: Option<&Node>) -> bool {
        let is_known_differential = letter == conventions::DIFFERENTIAL
            && next
                .and_then(Node::letter)
                .is_some_and(|variable| self.differentiated.contains(&variable));
        is_known_differential
            || (next.is_some_and(is_operand) && !self.standalone.contains(&letter))
    }

    pub fn is_upright_name(&self, node: &Node) -> bool {
        self.upright_names.contains(&function_symbol(node))
    }

    /// Whether it has a dagger somewhere, or stands in a commutator.
    pub fn is_operand(&self, symbol: &Symbol) -> bool {
        conventions::letter_of(symbol).is_some_and(|letter| self.operands.contains(&letter))
    }

    fn is_operator(&self, symbol: &Symbol) -> bool {
        let Some(letter) = conventions::letter_of(symbol) else {
            return false;
        };
        let is_operand = self.is_operand(symbol) && (self.is_quantum || self.has_commutators);
        is_operand
            || conventions::is_hatted_operator(letter)
            || (self.is_quantum && conventions::is_hatted(letter))
    }

    /// Whether the sides may depend on the order of factors that need not commute.
    /// `is_open` tells the symbols about which nothing is declared.
    pub fn has_operator_products(&self, sides: &[Expr], is_open: &dyn Fn(&Symbol) -> bool) -> bool {
        let is_doubtful = |symbol: &Symbol| {
            is_open(symbol) && (self.is_operator(symbol) || conventions::may_be_operator(symbol))
        };
        let mut products = Products {
            is_doubtful: &is_doubtful,
            written: IndexSet::default(),
            implied: IndexSet::default(),
        };
        for side in sides {
            products.collect(side);
        }
        let are_operators = |(first, second): &(Symbol, Symbol)| {
            self.is_operator(first) && self.is_operator(second)
        };
        let has_both_orders = |(first, second): &(Symbol, Symbol)| {
            products.written.contains(&(second.clone(), first.clone()))
        };
        products.written.union(&products.implied).any(are_operators)
            || products.written.iter().any(has_both_orders)
    }
}

fn is_operand(node: &Node) -> bool {
    matches!(
        node.kind,
        Kind::Letter { .. }
            | Kind::Word(_)
            | Kind::Group(..)
            | Kind::Fraction(..)
            | Kind::Root(..)
            | Kind::Big(_)
            | Kind::Accent(..)
    )
}

/// Whether square brackets after the node hold its arguments or its interval.
fn takes_brackets(node: &Node) -> bool {
    let is_name = node.word().is_some()
        || node
            .letter()
            .is_some_and(|letter| letter != conventions::IMAGINARY);
    is_name || node.relation() == Some(Relation::In)
}

/// The pairs of different doubtful symbols that are multiplied.
struct Products<'a> {
    is_doubtful: &'a dyn Fn(&Symbol) -> bool,
    /// Those that stand side by side, in their order.
    written: IndexSet<(Symbol, Symbol)>,
    /// Those that meet once a product, a power or a function is expanded.
    implied: IndexSet<(Symbol, Symbol)>,
}

impl Products<'_> {
    fn collect(&mut self, side: &Expr) {
        if self.doubtful_in(side).len() < 2 {
            return;
        }
        side.visit(&mut |part| {
            match part.parts() {
                (Head::Mul, factors) => self.note_product(factors),
                (Head::Pow | Head::Call(_), _) => self.implied.extend(
                    self.doubtful_in(part)
                        .into_iter()
                        .array_combinations()
                        .map(|[earlier, later]| (earlier, later)),
                ),
                _ => {}
            }
            true
        });
    }

    fn note_product(&mut self, factors: &[Expr]) {
        let differ = |(first, second): &(Symbol, Symbol)| first != second;
        let each: Vec<Vec<Symbol>> = factors
            .iter()
            .map(|factor| self.doubtful_in(factor))
            .filter(|own| !own.is_empty())
            .collect();
        for [earlier, later] in each.iter().array_combinations() {
            let pairs = earlier
                .iter()
                .cloned()
                .cartesian_product(later.iter().cloned());
            self.implied.extend(pairs.filter(differ));
        }
        let letters = factors
            .iter()
            .map(Expr::as_symbol)
            .filter(|symbol| symbol.is_none_or(self.is_doubtful));
        let neighbours = letters
            .tuple_windows()
            .filter_map(|(first, second)| Some((first?.clone(), second?.clone())));
        self.written.extend(neighbours.filter(differ));
    }

    fn doubtful_in(&self, expr: &Expr) -> Vec<Symbol> {
        let mut symbols = expr.free_symbols();
        symbols.retain(self.is_doubtful);
        symbols
    }
}
