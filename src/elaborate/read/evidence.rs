//! What the formulas of a derivation show about letters that are otherwise read by convention.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::nodes::{is_relation, is_sign, mentions, whole_script};
use crate::core::Letter;
use crate::elaborate::conventions::{self, EULER, IMAGINARY, PI};
use crate::notation::{Kind, Node, Operator, Relation, walk};

/// How many nodes on each side of dots may show their pattern.
const PATTERN_REACH: usize = 12;

#[derive(Clone, Default)]
pub(in crate::elaborate) struct Evidence {
    /// Letters whose members a sum or product with dots runs through, as in `a₁ + … + aₙ`.
    pub families: FxHashSet<Letter>,
    /// Letters in the subscripts of those members.
    pub indices: FxHashSet<Letter>,
    /// Whether `e` is an eccentricity, a charge or the like.
    pub has_own_e: bool,
    is_i_given: bool,
    is_i_imaginary: bool,
}

impl Evidence {
    pub fn of(formulas: &[&[Node]]) -> Evidence {
        let mut evidence = Evidence::default();
        for formula in formulas {
            walk(formula, &mut |row| evidence.note_row(row));
            evidence.has_own_e |= is_given_a_value(formula, EULER);
            evidence.is_i_given |= is_given_a_value(formula, IMAGINARY);
        }
        evidence
    }

    /// Whether `i` is a current, a rate or a counter.
    pub fn has_own_i(&self) -> bool {
        self.is_i_given && !self.is_i_imaginary
    }

    fn note_row(&mut self, row: &[Node]) {
        for (position, node) in row.iter().enumerate() {
            let (before, after) = (&row[..position], &row[position + 1..]);
            let is_in_list = before
                .last()
                .is_none_or(|last| last.is_separator() || is_relation(last) || last.is_layout());
            if matches!(node.kind, Kind::Dots) && !is_in_list {
                self.note_run(
                    &row[position.saturating_sub(PATTERN_REACH)
                        ..row.len().min(position + PATTERN_REACH)],
                );
            }
            self.has_own_e |= shows_eccentricity(node, after) || shows_charge(node, after);
            self.is_i_imaginary |= (node.letter() == Some(EULER)
                && node
                    .superscript
                    .as_deref()
                    .is_some_and(|power| mentions(power, IMAGINARY)))
                || (node.word() == Some("exp")
                    && mentions(&after[..after.len().min(1)], IMAGINARY))
                || (node.letter() == Some(IMAGINARY) && node.superscript.is_some());
        }
    }

    /// The letters that have the subscript 0 or 1 and one with a letter.
    fn note_run(&mut self, near: &[Node]) {
        let mut members = Vec::new();
        walk(near, &mut |row| {
            members.extend(
                row.iter()
                    .filter_map(|node| Some((node.letter()?, node)))
                    .filter(|(_, node)| node.subscript.is_some()),
            );
        });
        for (family, members) in members.into_iter().into_group_map() {
            let scripts = || {
                members
                    .iter()
                    .filter_map(|member| member.subscript.as_deref())
            };
            let has_first = members
                .iter()
                .any(|member| matches!(whole_script(&member.subscript), Some(0 | 1)));
            if has_first && scripts().flatten().any(|node| node.letter().is_some()) {
                self.families.insert(family);
                self.indices
                    .extend(scripts().flatten().filter_map(Node::letter));
            }
        }
    }
}

/// Whether a formula such as `e = 0` or `e < 1` says what neither constant could satisfy.
fn is_given_a_value(formula: &[Node], letter: Letter) -> bool {
    let nodes: Vec<&Node> = formula.iter().filter(|node| !node.is_layout()).collect();
    let ends_side = |position: Option<usize>| {
        let node = position.and_then(|position| nodes.get(position));
        node.is_none_or(|node| is_relation(node) || matches!(node.kind, Kind::Comma | Kind::Period))
    };
    nodes
        .iter()
        .tuple_windows()
        .enumerate()
        .any(|(position, (name, sign, value))| {
            let is_far = |digits: &str| match sign.relation() {
                Some(Relation::Equal) => !digits.starts_with('2'),
                Some(Relation::Less | Relation::LessOrEqual) => digits == "1",
                _ => false,
            };
            name.letter() == Some(letter)
                && name.is_bare()
                && value
                    .numeral()
                    .is_some_and(|numeral| is_far(numeral.as_str()))
                && ends_side(position.checked_sub(1))
                && ends_side(Some(position + 3))
        })
}

fn is_e_squared(node: &Node) -> bool {
    node.letter() == Some(EULER) && whole_script(&node.superscript) == Some(2)
}

fn is_number(node: &Node, number: i64) -> bool {
    node.numeral()
        .is_some_and(|numeral| numeral.whole() == Some(number))
}

/// `√(1 - e²)` or `1 + e cos θ`.
fn shows_eccentricity(node: &Node, after: &[Node]) -> bool {
    match (&node.kind, after) {
        (Kind::Root(None, inner), _) => {
            matches!(&**inner, [one, minus, square] if is_number(one, 1) && minus.operator() == Some(Operator::Minus) && is_e_squared(square))
        }
        (_, [sign, e, cosine, ..]) => {
            is_number(node, 1)
                && is_sign(sign)
                && e.letter() == Some(EULER)
                && e.is_bare()
                && cosine.word() == Some("cos")
        }
        _ => false,
    }
}

/// `e²` over `4π` or `ħ`.
fn shows_charge(node: &Node, after: &[Node]) -> bool {
    let is_coulomb = |below: &[Node]| match below {
        [four, pi, ..] if is_number(four, 4) && pi.letter() == Some(PI) => true,
        _ => below
            .iter()
            .take(2)
            .filter_map(Node::letter)
            .any(conventions::is_quantum),
    };
    match (&node.kind, after) {
        (Kind::Fraction(top, bottom), _) => top.iter().any(is_e_squared) && is_coulomb(bottom),
        (_, [slash, below @ ..]) => {
            is_e_squared(node) && slash.operator() == Some(Operator::Slash) && is_coulomb(below)
        }
        _ => false,
    }
}
