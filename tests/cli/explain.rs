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

#[test]
fn the_statements_that_a_verdict_uses_are_listed() {
    let text = "assume x > 0\nassume z > 0\nlet u = x^2\nlet v = \\sqrt{u}\nv = x\n";
    let sandbox = Sandbox::with(&[("a.deriv", text)]);
    sandbox
        .deriv(&["explain", "a.deriv:5"])
        .says("uses: the premise on line 1")
        .omits("line 2")
        .says("uses: the definition on line 3");
    let steps = sandbox.deriv(&["check", "--format", "json"]).steps();
    let lines: Vec<_> = steps[0]["uses"]
        .as_array()
        .unwrap()
        .iter()
        .map(|used| used["line"].clone())
        .collect();
    assert_eq!(lines, [1, 3, 4]);
}

#[test]
fn a_failure_in_a_note_names_its_rule_and_its_premises() {
    let note = "$$h = \\frac{1}{2} g t^2 \\tag{1}$$\n\nFrom (1),\n\n$$t = \\sqrt{\\frac{h}{g}}$$\n";
    let outcome = Sandbox::with(&[("a.md", note)]).deriv(&["explain", "a.md:5"]);
    outcome
        .exits(0)
        .says("tried: the step as written")
        .says("compared with: the definition (1) on line 1");
    outcome
        .says("rule: ")
        .says("it gives an unknown of the equation before it");
}
