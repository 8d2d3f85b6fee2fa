//! A commit that takes over the work of another branch does not answer for that branch's slips.

use crate::sandbox::Sandbox;
use crate::{MACRO_NOTE, MACROS, RIGHT, WRONG, WRONG_MACROS};

const OUR_SLIP: &str = "(y+2)^2 = y^2 + 4\n";
const NEW_SLIP: &str = "(z+3)^2 = z^2 + 9\n";

/// Commits the files on a new branch, and returns to `main`.
fn branch(sandbox: &Sandbox, name: &str, files: &[(&str, &str)]) {
    sandbox.git(&["switch", "--create", name]);
    for (name, text) in files {
        sandbox.write(name, text);
    }
    sandbox.commit_unchecked();
    sandbox.git(&["switch", "main"]);
}

/// Two branches that have each added a slip at the same place.
fn in_conflict() -> Sandbox {
    let sandbox = Sandbox::with_history(&[("a.deriv", RIGHT)]);
    branch(
        &sandbox,
        "side",
        &[("a.deriv", WRONG), ("b.deriv", "(x = 1\n")],
    );
    sandbox.write("a.deriv", OUR_SLIP);
    sandbox.commit_unchecked();
    sandbox
}

#[test]
fn only_a_slip_of_the_resolution_stops_it() {
    for command in [
        &["merge", "side"][..],
        &["merge", "--squash", "side"],
        &["cherry-pick", "side"],
        &["rebase", "side"],
    ] {
        let sandbox = in_conflict();
        sandbox.git_in("", command).says("CONFLICT");
        sandbox.write("a.deriv", [OUR_SLIP, WRONG, NEW_SLIP].concat());
        sandbox
            .commit_all()
            .exits(1)
            .says("a.deriv:3:9")
            .omits("b.deriv");
        sandbox.write("a.deriv", [OUR_SLIP, WRONG].concat());
        sandbox
            .commit_all()
            .exits(0)
            .says("2 steps that failed before");
    }
}

#[test]
fn once_a_merge_is_given_up_the_other_branch_excuses_nothing() {
    for (command, abort) in [
        (&["merge", "side"][..], ["merge", "--abort"]),
        (&["merge", "--squash", "side"], ["reset", "--hard"]),
    ] {
        let sandbox = in_conflict();
        sandbox.git_in("", command).says("CONFLICT");
        sandbox.git(&abort);
        sandbox.write("a.deriv", WRONG);
        sandbox.commit_all().exits(1).says("broken step");
    }
}

#[test]
fn every_branch_of_an_octopus_counts_in_a_worktree_too() {
    let sandbox = Sandbox::with_history(&[("a.deriv", RIGHT), (".gitignore", "second\n")]);
    branch(&sandbox, "one", &[("b.deriv", WRONG)]);
    branch(&sandbox, "two", &[("c.deriv", OUR_SLIP)]);
    sandbox.git(&["worktree", "add", "second"]);
    sandbox
        .git_in("second", &["merge", "--no-ff", "--no-commit", "one", "two"])
        .exits(0);
    sandbox
        .deriv_in("second", &["check", "--since", "HEAD"])
        .exits(0)
        .says("2 steps that failed before");
    sandbox.commit_in("second", &[]).exits(0);
}

#[test]
fn a_merge_answers_for_a_note_of_one_branch_that_the_macros_of_the_other_break() {
    let sandbox = Sandbox::with_history(&[("macros.tex", MACROS)]);
    branch(&sandbox, "side", &[("a.tex", MACRO_NOTE)]);
    sandbox.write("macros.tex", WRONG_MACROS);
    sandbox.commit_all().exits(0);
    sandbox.git(&["merge", "--no-commit", "side"]);
    sandbox.commit().exits(1).says("a.tex:2");
}
