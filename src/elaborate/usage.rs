//! How a derivation uses its letters, gathered from the syntax alone. It ranks the readings of each of them.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::notation::{Big, Bracket, Kind, Node, Operator, Relation, Row, old_spelling, walk};

type Letters = FxHashSet<Arc<str>>;

#[derive(Clone, Default)]
pub struct Usage {
    /// Letters that a sum or product runs over.
    pub indices: Letters,
    /// Letters that carry such an index somewhere.
    pub families: Letters,
    /// The first written bounds of a sum over each index, and over each family.
    pub ranges: FxHashMap<Arc<str>, (Row, Row)>,
    /// Letters that stand before a bracket as only a function would, with the first such arguments.
    pub calls: FxHashMap<Arc<str>, Row>,
    /// Letters that open a formula as a function that is being defined.
    pub heads: Letters,
    /// Letters that occur as values: not called, and not as a lone superscript or subscript.
    pub values: Letters,
    /// Letters in places where a matrix cannot stand.
    pub scalars: Letters,
    /// Variables of derivatives, in order of appearance.
    pub differentiated_by: Vec<Arc<str>>,
    /// Whether a prime stands between factors, as only a transpose would.
    pub has_transposing_prime: bool,
    /// Whether a real or imaginary part is taken, which settles what `i` is.
    pub has_complex_parts: bool,
}

impl Usage {
    pub fn of<'a>(formulas: impl Iterator<Item = &'a [Node]> + Clone) -> Usage {
        let mut usage = Usage::default();
        for formula in formulas.clone() {
            // A letter that the prose mentions alone may be anything.
            if formula.len() > 1
                || formula
                    .first()
                    .is_some_and(|only| only.old_name().is_none())
            {
                usage.note_row(formula);
            }
            let mut start = formula
                .iter()
                .filter(|node| !matches!(node.kind, Kind::RowBreak | Kind::Align));
            if let [Some(letter), Some(brackets), Some(sign)] =
                [start.next(), start.next(), start.next()]
                && sign.relation().is_some_and(Relation::is_equality)
                && brackets.bracketed().is_some_and(|row| {
                    row.iter()
                        .all(|node| node.old_name().is_some() || node.is_separator())
                })
            {
                usage.heads.extend(name(letter));
            }
        }
        formulas.for_each(|formula| walk(formula, &mut |row| usage.note_families(row)));
        usage
    }

    /// What the statements that open a file pass on to its derivations.
    pub fn of_statements(&self) -> Usage {
        Usage::default().after(self)
    }

    /// The usage of a derivation, given that of the statements before every derivation.
    pub fn after(mut self, preamble: &Usage) -> Usage {
        self.indices.extend(preamble.indices.iter().cloned());
        self.families.extend(preamble.families.iter().cloned());
        self
    }

    fn note_row(&mut self, row: &[Node]) {
        for (position, node) in row.iter().enumerate() {
            let next = row.get(position + 1);
            match &node.kind {
                Kind::Big(Big::Sum | Big::Product) => self.note_sum(node),
                Kind::Word(word) => self.has_complex_parts |= ["Re", "Im"].contains(&&**word),
                Kind::Letter { .. } => {
                    let name: Arc<str> = node.old_name().unwrap_or_default().into();
                    match next
                        .filter(|next| is_argument_list(node, next))
                        .and_then(Node::bracketed)
                    {
                        Some(arguments) => drop(
                            self.calls
                                .entry(call_key(node))
                                .or_insert_with(|| arguments.clone()),
                        ),
                        None if next.is_some_and(|next| next.bracketed().is_some())
                            && node.superscript.is_none() => {}
                        None => drop(self.values.insert(name.clone())),
                    }
                }
                Kind::Fraction(_, bottom) if is_differential(&bottom[0]) => {
                    self.differentiated_by.extend(
                        bottom
                            .iter()
                            .filter(|node| !is_differential(node))
                            .filter_map(name),
                    );
                }
                Kind::Fraction(_, row) | Kind::Root(_, row) => self.note_scalars(row),
                _ => {}
            }
            let is_capital = |node: &Node| {
                node.old_name()
                    .is_some_and(|name| name.chars().all(char::is_uppercase))
            };
            let is_matrix = |node: &Node| {
                is_capital(node)
                    || node
                        .old_name()
                        .is_some_and(|name| name.starts_with(r"\mathbf"))
            };
            self.has_transposing_prime |= node.primes == 1
                && next.is_some_and(|next| {
                    is_matrix(next) || is_matrix(node) && next.old_name().is_some()
                })
                && row
                    .get(position + 2)
                    .is_none_or(|after| after.bracketed().is_none() || is_matrix(node));
            if let (
                Some(name),
                Some(
                    [
                        Node {
                            kind: Kind::Number(_),
                            ..
                        },
                    ],
                ),
            ) = (name(node), node.superscript.as_deref())
                && !is_capital(node)
            {
                self.scalars.insert(name);
            }
            for inner in node.rows() {
                let is = |script: &Option<Row>| {
                    script
                        .as_ref()
                        .is_some_and(|script| Arc::ptr_eq(script, inner))
                };
                if is(&node.superscript) && (inner.len() > 1 || matches!(node.kind, Kind::Big(_)))
                    || !is(&node.superscript) && !is(&node.subscript)
                {
                    self.note_row(inner);
                }
                if is(&node.superscript) && inner.iter().all(|node| node.old_name() != Some("T")) {
                    self.note_scalars(inner);
                }
            }
        }
    }

    fn note_scalars(&mut self, row: &[Node]) {
        let is_transposed = |node: &Node| {
            node.primes > 0
                || node
                    .superscript
                    .as_ref()
                    .is_some_and(|script| is_transpose_mark(script))
        };
        if !row.iter().any(is_transposed) {
            self.scalars.extend(
                row.iter()
                    .filter(|node| node.subscript.is_none())
                    .filter_map(name),
            );
        }
    }

    fn note_sum(&mut self, sum: &Node) {
        let Some(under) = &sum.subscript else { return };
        let sign = under
            .iter()
            .position(|node| node.relation().is_some())
            .unwrap_or(under.len());
        let is_between = under
            .iter()
            .filter(|node| node.relation().is_some())
            .count()
            > 1;
        let indices: Vec<_> = if is_between {
            &under[sign..under.len() - 1]
        } else {
            &under[..sign]
        }
        .iter()
        .filter_map(name)
        .collect();
        if let (Some(Relation::Equal), Some(last)) =
            (under.get(sign).and_then(Node::relation), &sum.superscript)
        {
            for index in &indices {
                self.ranges
                    .entry(index.clone())
                    .or_insert_with(|| (under[sign + 1..].into(), last.clone()));
            }
        }
        self.indices.extend(indices);
    }

    fn note_families(&mut self, row: &[Node]) {
        for node in row {
            let (Some(family), Some(script)) = (name(node), &node.subscript) else {
                continue;
            };
            let is_shifted = script.len() > 2
                && script
                    .iter()
                    .any(|node| matches!(node.operator(), Some(Operator::Plus | Operator::Minus)));
            let index = script
                .iter()
                .filter_map(name)
                .find(|letter| self.indices.contains(letter) || is_shifted);
            if let Some(index) = index {
                if let (Some(range), 1) = (self.ranges.get(&index).cloned(), script.len()) {
                    self.ranges
                        .entry(format!("{family}_").into())
                        .or_insert(range);
                }
                self.families.insert(family);
            }
        }
    }
}

fn name(node: &Node) -> Option<Arc<str>> {
    match &node.kind {
        Kind::Letter {
            is_upright: false, ..
        } => node.old_name().map(Arc::from),
        _ => None,
    }
}

/// A function's letter with its subscript.
pub fn call_key(node: &Node) -> Arc<str> {
    match (node.old_name(), &node.subscript) {
        (Some(letter), Some(script)) => format!("{letter}_{{{}}}", old_spelling(script)).into(),
        (letter, _) => letter.or(node.word()).unwrap_or_default().into(),
    }
}

pub fn is_differential(node: &Node) -> bool {
    matches!(node.kind, Kind::Partial) || node.old_name() == Some("d") && node.subscript.is_none()
}

/// `T`, `\top` and the like, as a whole superscript.
pub fn is_transpose_mark(script: &[Node]) -> bool {
    matches!(script, [only] if only.operator() == Some(Operator::Transpose) || matches!(only.old_name(), Some("T" | r"\mathbf{T}")))
}

/// Whether nobody would write these brackets for a product.
fn is_argument_list(letter: &Node, brackets: &Node) -> bool {
    let Kind::Group(Bracket::Round | Bracket::Square, _, inner) = &brackets.kind else {
        return false;
    };
    let is_single = match &**inner {
        [only] => {
            only.old_name().is_some() && only.superscript.is_none()
                || matches!(only.kind, Kind::Number(_)) && only.is_bare()
        }
        [function, _] => {
            function.old_name().is_some()
                && inner[1].bracketed().is_some_and(|inner| inner.len() == 1)
        }
        _ => false,
    };
    letter.superscript.is_none()
        && (is_single && brackets.is_bare() || inner.iter().any(Node::is_separator))
}
