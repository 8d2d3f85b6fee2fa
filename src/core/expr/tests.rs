//! `proved` rests on equality by fingerprint, and on substitution that captures nothing.

use std::collections::HashMap;

use super::{Approach, Expr, Head, differentiate, isolate};
use crate::core::{Builtin, Purpose, Symbol};

fn variable(number: u8) -> Symbol {
    Symbol::auxiliary(Purpose::Parameter, number)
}

fn variables() -> [Expr; 3] {
    [0, 1, 2].map(|number| Expr::symbol(&variable(number)))
}

/// The given expressions, and every head over every pair of them.
fn grown(smaller: &[Expr]) -> Vec<Expr> {
    let heads = [
        Head::Add,
        Head::Mul,
        Head::Pow,
        Head::Matrix(1),
        Head::Matrix(2),
        Head::Symbol(variable(0)),
        Head::Apply(variable(0), vec![]),
        Head::Apply(variable(0), vec![0]),
        Head::Limit(variable(0), Approach::FromAbove),
        Head::Limit(variable(0), Approach::FromBelow),
    ];
    let mut all = smaller.to_vec();
    for (head, a, b) in itertools::iproduct!(heads, smaller, smaller) {
        all.push(Expr::raw(head, vec![a.clone(), b.clone()]));
    }
    all
}

#[test]
fn different_structures_have_different_fingerprints() {
    let [x, _, _] = variables();
    let leaves = [x, Expr::integer(2), Expr::ratio(1, 2)];
    let mut structures = HashMap::new();
    for expr in grown(&grown(&leaves)) {
        let structure = format!("{expr:?}");
        assert_eq!(
            *structures
                .entry(expr.fingerprint())
                .or_insert(structure.clone()),
            structure
        );
    }
    assert!(structures.len() > 80_000);
}

#[test]
fn a_number_has_one_fingerprint_however_it_was_reached() {
    let huge = Expr::integer(10).powi(30);
    assert_eq!(&huge / &huge * Expr::integer(7), Expr::integer(7));
    assert_eq!(Expr::ratio(2, 4), Expr::ratio(1, 2));
    assert_ne!(&huge + Expr::integer(1), huge);
}

#[test]
fn derived_symbols_are_told_apart() {
    let x = variable(0);
    let kin = [
        x.member(&[1, 2]),
        x.member(&[12]),
        x.member(&[1]).member(&[2]),
        x.entry(&[1, 2]),
        x.at_outcome(1),
        x.weight(1),
        x.twin(),
        x.copy(1),
        x,
    ];
    assert!(itertools::Itertools::all_unique(&mut kin.iter()));
}

#[test]
fn substitution_renames_a_variable_that_would_capture() {
    let [x, y, _] = variables();
    let integral = Expr::raw(
        Head::Integral(variable(0)),
        vec![&x * &y, Expr::integer(0), Expr::integer(1)],
    );
    assert!(integral.with(&variable(1), &x).depends_on(&variable(0)));
    assert!(!integral.unfold(&variable(1), &x).depends_on(&variable(0)));
}

#[test]
fn a_derivative_is_taken_before_a_value_is_put_in() {
    let [x, _, _] = variables();
    let at_three = x
        .powi(2)
        .slope(&variable(0))
        .with(&variable(0), &Expr::integer(3));
    assert!(
        matches!(at_three.parts(), (Head::At(..), [_, point]) if point.as_integer() == Some(3))
    );
}

#[test]
fn the_chain_rule_reaches_through_built_ins() {
    let [x, _, _] = variables();
    let slope = differentiate(&x.powi(2).then(Builtin::Sin), &variable(0));
    assert_eq!(
        slope,
        Some(Expr::integer(2) * x.powi(2).then(Builtin::Cos) * &x)
    );
}

#[test]
fn only_what_occurs_once_is_isolated() {
    let [x, y, z] = variables();
    assert_eq!(isolate(&(&x + &y), &z, &x), Some(&z - &y));
    assert_eq!(isolate(&(&x + &x * &y), &z, &x), None);
}
