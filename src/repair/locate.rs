//! Cancels what two sides share as written, and marks what is left.

use std::mem::discriminant;

use crate::notation::{Node, Operator, span_of, spelling};
use crate::span::Span;

/// The smallest parts of each side that the other lacks. Empty where the sides share nothing.
pub fn differences(left: &[Node], right: &[Node]) -> [Vec<Span>; 2] {
    let found = narrow(left, right);
    if found == [vec![span_of(left)], vec![span_of(right)]] {
        Default::default()
    } else {
        found
    }
}

/// The terms of a row, each with its sign.
pub(super) fn terms(row: &[Node]) -> impl Iterator<Item = &[Node]> {
    row.chunk_by(|before, next| {
        before.is_infix() || !matches!(next.operator(), Some(Operator::Plus | Operator::Minus))
    })
}

fn unshared<'a>(own: &[&'a [Node]], other: &[&'a [Node]]) -> Vec<&'a [Node]> {
    let key = |part: &[Node]| spelling(part).trim_start_matches('+').to_owned();
    let mut unmatched: Vec<String> = other.iter().map(|part| key(part)).collect();
    own.iter()
        .copied()
        .filter(|part| {
            unmatched
                .iter()
                .position(|other| *other == key(part))
                .map(|twin| unmatched.swap_remove(twin))
                .is_none()
        })
        .collect()
}

fn narrow(left: &[Node], right: &[Node]) -> [Vec<Span>; 2] {
    let spans =
        |parts: [Vec<&[Node]>; 2]| parts.map(|parts| parts.into_iter().map(span_of).collect());
    let [left_terms, right_terms] =
        [left, right].map(|row| terms(row).take(200).collect::<Vec<_>>());
    let rest = [
        unshared(&left_terms, &right_terms),
        unshared(&right_terms, &left_terms),
    ];
    let ([left], [right]) = (rest[0].as_slice(), rest[1].as_slice()) else {
        return spans(rest);
    };
    let [left_nodes, right_nodes] =
        [left, right].map(|term| term.chunks(1).take(200).collect::<Vec<_>>());
    let nodes = [
        unshared(&left_nodes, &right_nodes),
        unshared(&right_nodes, &left_nodes),
    ];
    match (nodes[0].as_slice(), nodes[1].as_slice()) {
        ([[a]], [[b]])
            if discriminant(&a.kind) == discriminant(&b.kind)
                && a.letter() == b.letter()
                && a.rows().count() == b.rows().count()
                && a.rows().count() > 0 =>
        {
            let inner = a.rows().zip(b.rows()).map(|(a, b)| narrow(a, b));
            inner.fold(
                Default::default(),
                |[left, right]: [Vec<Span>; 2], [more_left, more_right]| {
                    [[left, more_left].concat(), [right, more_right].concat()]
                },
            )
        }
        _ if nodes[0].len() == left.len() && nodes[1].len() == right.len() => spans(rest),
        _ => spans(nodes),
    }
}
