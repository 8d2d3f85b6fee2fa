//! Which method gives a process its value, and how far that can be trusted.

use super::{Budget, Evaluated, Evaluator, Program};
use crate::core::{Approach, Builtin, Expr, Head, NoValue, Purpose, Symbol, Unsettled};
use crate::flint::{Ball, Bits};

const BITS: Bits = 256;

fn variable() -> Symbol {
    Symbol::auxiliary(Purpose::Bound, ())
}

fn x() -> Expr {
    Expr::symbol(&variable())
}

fn int(value: i64) -> Expr {
    Expr::integer(value)
}

fn pi() -> Expr {
    Expr::leaf(Head::Pi)
}

fn integral(body: Expr, upper: Expr) -> Expr {
    Expr::raw(Head::Integral(variable()), vec![body, int(0), upper])
}

fn series(term: Expr) -> Expr {
    Expr::raw(Head::Sum(variable()), vec![term, int(1), Expr::infinity(1)])
}

fn limit(body: Expr, target: Expr) -> Expr {
    Expr::raw(
        Head::Limit(variable(), Approach::BothSides),
        vec![body, target],
    )
}

/// The value, and whether it is estimated.
fn evaluated(expr: &Expr) -> Evaluated<(Ball, bool)> {
    let mut program = Program::default();
    let slot = program.add(expr)?;
    let budget = Budget::new(6_000_000);
    let mut evaluator = Evaluator::new(&program, false, &budget);
    Ok((evaluator.value(slot, BITS)?, evaluator.is_estimated))
}

/// Checks the value to 24 digits, and says whether it is estimated.
#[track_caller]
fn is_estimate_of(process: Expr, exact: Expr) -> bool {
    let (value, is_estimated) = evaluated(&process).unwrap();
    let error = value.sub(&evaluated(&exact).unwrap().0, BITS);
    assert!(
        error.contains_zero() && error.size() < value.size() - 80,
        "{value:?}"
    );
    is_estimated
}

#[test]
fn an_analytic_integrand_is_enclosed_with_its_peak() {
    let peak = int(10_000).powi(2) / (int(1) + (int(10_000).powi(2) * (x() - int(1))).powi(2));
    let exact = int(10_000).powi(2).then(Builtin::Atan)
        + (int(2) * int(10_000).powi(2)).then(Builtin::Atan);
    assert!(!is_estimate_of(integral(peak, int(3)), exact));
}

#[test]
fn an_improper_integral_is_estimated_with_its_far_peak() {
    let body = (-x()).exp() + (-(x() - int(4000)).powi(2)).exp();
    assert!(is_estimate_of(
        integral(body, Expr::infinity(1)),
        int(1) + pi().sqrt()
    ));
}

#[test]
fn a_geometric_tail_is_enclosed() {
    let term = int(300).pow(&x()) / (x() + int(1)).then(Builtin::Gamma);
    assert!(!is_estimate_of(series(term), int(300).exp() - int(1)));
}

#[test]
fn a_slow_series_is_estimated() {
    assert!(is_estimate_of(series(x().powi(-2)), pi().powi(2) / int(6)));
}

#[test]
fn a_limit_is_enclosed_by_its_expansion() {
    let quotient = (x().then(Builtin::Sin) - x()) / x().powi(3);
    assert!(!is_estimate_of(limit(quotient, int(0)), Expr::ratio(-1, 6)));
}

#[test]
fn divergence_is_seen_however_late_it_sets_in() {
    let faint = int(10).powi(-90);
    let term = (-x()).exp() - faint / (x() + int(1));
    assert_eq!(
        evaluated(&series(term.clone())).err(),
        Some(NoValue::Infinite(-1))
    );
    assert_eq!(
        evaluated(&integral(term, Expr::infinity(1))).err(),
        Some(NoValue::Infinite(-1))
    );
}

#[test]
fn a_wave_has_no_limit_or_none_that_probes_could_show() {
    let wave = x().then(Builtin::Sin);
    let at_infinity = |body: Expr| evaluated(&limit(body, Expr::infinity(1))).err();
    assert_eq!(at_infinity(wave.clone()), Some(NoValue::Infinite(0)));
    let touching = (int(1) + x() * wave.powi(2)).powi(-1);
    assert_eq!(
        at_infinity(touching),
        Some(NoValue::Unsettled(Unsettled::KeepsSwinging))
    );
}
