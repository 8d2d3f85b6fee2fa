//! Events, which are conditions on random variables.

use itertools::{Itertools, iproduct};

use crate::core::{Builtin, Comparator, Expr, Head};

/// Inclusion and exclusion doubles the terms with each alternative.
const MOST_TERMS: usize = 256;

/// Comparisons that hold together, and how often their probability counts.
pub type Conjunction = (i64, Vec<Expr>);

pub fn indicator(event: Expr) -> Expr {
    Expr::raw(Head::Indicator, vec![event])
}

pub fn complement(event: &Expr) -> Expr {
    let parts = || event.args().iter().map(complement).collect();
    match event.head() {
        Head::Compare(comparator) => {
            Expr::raw(Head::Compare(comparator.negated()), event.args().to_vec())
        }
        Head::And => Expr::raw(Head::Or, parts()),
        _ => Expr::raw(Head::And, parts()),
    }
}

/// The indicator of an event as a sum over conjunctions without `≠`, by inclusion and exclusion.
pub fn conjunctions(event: &Expr) -> Option<Vec<Conjunction>> {
    let certain = || vec![(1, Vec::new())];
    let opposite = |terms: Vec<Conjunction>| terms.into_iter().map(|(count, all)| (-count, all));
    match event.parts() {
        (Head::Compare(Comparator::Unequal), _) => {
            Some(vec![(1, Vec::new()), (-1, vec![complement(event)])])
        }
        (Head::And, parts) => parts
            .iter()
            .try_fold(certain(), |all, part| both(&all, &conjunctions(part)?)),
        (Head::Or, parts) => parts.iter().try_fold(Vec::new(), |mut any, part| {
            let own = conjunctions(part)?;
            let overlap = both(&any, &own)?;
            any.extend(own.into_iter().chain(opposite(overlap)));
            Some(any)
        }),
        _ => Some(vec![(1, vec![event.clone()])]),
    }
}

fn both(first: &[Conjunction], second: &[Conjunction]) -> Option<Vec<Conjunction>> {
    let joined = |((m, one), (n, other)): (&Conjunction, &Conjunction)| {
        (m * n, one.iter().chain(other).unique().cloned().collect())
    };
    (first.len() * second.len() <= MOST_TERMS)
        .then(|| iproduct!(first, second).map(joined).collect())
}

/// `max(a, b) < c` is `a < c` and `b < c`. A minimum is the negative of a maximum, and `|a|` is `max(a, -a)`.
pub(super) fn by_parts(event: &Expr) -> Expr {
    event.rewrite(&mut |part| {
        let (Head::Compare(comparator), [left, bound]) = part.parts() else {
            return None;
        };
        let (comparator, largest, bound) = match left.factors() {
            [sign, largest] if sign.as_integer() == Some(-1) => {
                (comparator.reversed(), largest, -bound)
            }
            _ => (*comparator, left, bound.clone()),
        };
        let values = match largest.parts() {
            (Head::Call(Builtin::Abs), [inner]) => vec![inner.clone(), -inner],
            (Head::Call(Builtin::Max), values) => values.to_vec(),
            _ => return None,
        };
        let connective = match comparator {
            Comparator::Less | Comparator::LessOrEqual => Head::And,
            Comparator::Greater | Comparator::GreaterOrEqual => Head::Or,
            Comparator::Equal | Comparator::Unequal => return None,
        };
        let each = values
            .iter()
            .map(|own| by_parts(&own.compare(comparator, &bound)));
        Some(Expr::raw(connective, each.collect()))
    })
}
