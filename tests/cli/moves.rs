//! Old slips and old errors that move from one file to another.

use crate::sandbox::Sandbox;
use crate::{RIGHT, TYPO_NOTE, WRONG};

const MALFORMED: &str = "(x + 1 = x\n";

#[test]
fn a_file_may_be_split_and_joined_again() {
    let whole = format!("# Kept\n\n$${RIGHT}$$\n\n{TYPO_NOTE}");
    let sandbox = Sandbox::with_history(&[("a.md", &whole), ("other.md", "Words.\n")]);
    sandbox.write("a.md", whole.replace(TYPO_NOTE, ""));
    sandbox.write("part.md", TYPO_NOTE);
    sandbox
        .deriv(&["check", "--since", "HEAD", "part.md"])
        .exits(0);
    sandbox
        .commit_all()
        .exits(0)
        .says("2 steps that failed before");
    sandbox.git(&["rm", "part.md"]);
    sandbox.write("other.md", format!("Words.\n\n{TYPO_NOTE}"));
    sandbox
        .commit_all()
        .exits(0)
        .says("2 steps that failed before");
}

#[test]
fn a_slip_that_is_copied_while_it_moves_is_new() {
    let sandbox = Sandbox::with_history(&[("a.deriv", &[RIGHT, WRONG].concat())]);
    sandbox.write("a.deriv", WRONG);
    sandbox.write("b.deriv", WRONG);
    sandbox.commit_all().exits(1).says("b.deriv:1:9");
    sandbox.write("a.deriv", RIGHT);
    sandbox.write("c.deriv", WRONG);
    sandbox
        .commit_all()
        .exits(1)
        .says("c.deriv:1:9")
        .omits("b.deriv");
}

#[test]
fn an_old_syntax_error_stops_no_commit_and_a_new_one_does() {
    let sandbox = Sandbox::with_history(&[("a.deriv", MALFORMED)]);
    sandbox.write("a.deriv", [RIGHT, MALFORMED].concat());
    let since = ["check", "--since", "HEAD", "--all"];
    sandbox.deriv(&since).exits(0).says("warning: this `(`");
    let report = sandbox
        .deriv(&[&since[..], &["--format", "json"]].concat())
        .json();
    assert_eq!(report["files"][0]["errors"][0]["preexisting"], true);
    sandbox.commit_all().exits(0).says("1 error from before");

    sandbox.write("a.deriv", RIGHT);
    sandbox.write("b.deriv", MALFORMED);
    sandbox.commit_all().exits(0);
    for text in [MALFORMED.repeat(2), MALFORMED.replace('x', "y")] {
        sandbox.write("b.deriv", text);
        sandbox.commit_all().exits(1).says("error: this `(`");
    }
}

#[test]
fn only_the_commit_that_spoils_deriv_toml_answers_for_it() {
    let sandbox = Sandbox::with_history(&[("a.deriv", WRONG)]);
    sandbox.write("deriv.toml", "exclude = [");
    sandbox.commit_all().exits(1).says("deriv.toml");
    sandbox.commit_unchecked();
    sandbox.write("a.deriv", [RIGHT, WRONG].concat());
    sandbox
        .commit_all()
        .exits(0)
        .says("warning: ")
        .says("deriv.toml");
    sandbox.write("deriv.toml", "exclude = []");
    sandbox
        .commit_all()
        .exits(0)
        .says("1 step that failed before");
}
