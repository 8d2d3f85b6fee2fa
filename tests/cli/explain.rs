//! `deriv explain`.

use crate::sandbox::Sandbox;
use crate::{RIGHT, TYPO};

#[test]
fn a_step_is_shown_with_its_reading_and_verdict() {
    let outcome = Sandbox::with(&[("a:b.deriv", TYPO)]).deriv(&["explain", "a:b.deriv:3"]);
    outcome
        .exits(0)
        .says("left read as: ")
        .says("right read as: ")
        .says("broken: ")
        .says("counterexample: at x = ");
}

#[test]
fn what_was_assumed_is_listed() {
    let sandbox = Sandbox::with(&[("a.md", "Let $u = x + 1$.\n\n$$ u^2 - 1 = x^2 + 2x $$\n")]);
    sandbox
        .deriv(&["explain", "a.md:3"])
        .exits(0)
        .says("assuming: ");
}

#[test]
fn a_column_picks_one_step_of_a_line() {
    let sandbox = Sandbox::with(&[("a.deriv", "x + x = 2x = x^2 + 1\n")]);
    sandbox
        .deriv(&["explain", "a.deriv:1"])
        .says("proved step")
        .says("broken step");
    sandbox
        .deriv(&["explain", "a.deriv:1:10"])
        .says("proved step")
        .omits("broken step");
    sandbox
        .deriv(&["explain", "a.deriv:1:12"])
        .omits("proved step")
        .says("broken step");
}

#[test]
fn a_line_without_a_step_is_answered_with_the_nearest() {
    let sandbox = Sandbox::with(&[("a.deriv", RIGHT)]);
    sandbox
        .deriv(&["explain", "a.deriv:40"])
        .exits(2)
        .says("the nearest is at a.deriv:1:9");
    sandbox
        .deriv(&["explain", "missing.deriv:1"])
        .exits(2)
        .says("cannot be read");
    sandbox
        .deriv(&["explain", "a.deriv"])
        .exits(2)
        .says("a file and a line");
}
