//! `deriv hook`, with real commits.

use crate::sandbox::Sandbox;
use crate::{RIGHT, SUSPECT_NOTE, WRONG};

const INSTALL: [&str; 2] = ["hook", "install"];
const UNINSTALL: [&str; 2] = ["hook", "uninstall"];
const HOOK: &str = ".git/hooks/pre-commit";

fn with_hook(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::repository(files);
    sandbox.deriv(&INSTALL).exits(0);
    sandbox
}

#[test]
fn the_first_commit_waits_until_the_mended_step_is_staged() {
    let sandbox = with_hook(&[("演習 1.deriv", WRONG)]);
    sandbox.write("演習 1.deriv", RIGHT);
    sandbox.commit().exits(1).says("演習 1.deriv:1:9");
    sandbox.git(&["add", "."]);
    sandbox.commit().exits(0);
}

#[test]
fn the_hook_sees_the_temporary_index_of_a_commit() {
    let sandbox = with_hook(&[("sub/a.deriv", RIGHT), ("b.deriv", RIGHT)]);
    sandbox.commit().exits(0);
    sandbox.write("sub/a.deriv", WRONG);
    sandbox
        .commit_in("sub", &["--all"])
        .exits(1)
        .says("broken step");
    sandbox
        .commit_in("sub", &["a.deriv"])
        .exits(1)
        .says("broken step");
    sandbox.git(&["add", "."]);
    sandbox.write("b.deriv", RIGHT.repeat(2));
    sandbox.commit_in("", &["b.deriv"]).exits(0);
}

#[test]
fn old_mistakes_renames_and_deletions_block_nothing() {
    let sandbox = with_hook(&[("a.deriv", WRONG), ("b.deriv", WRONG)]);
    sandbox.commit_in("", &["--no-verify"]).exits(0);
    sandbox.stage("a.deriv", &format!("{RIGHT}{WRONG}"));
    sandbox.commit().exits(0);
    sandbox.git(&["mv", "a.deriv", "c d.deriv"]);
    sandbox.git(&["rm", "b.deriv"]);
    sandbox.commit().exits(0);
}

#[test]
fn a_suspect_step_is_shown_and_the_commit_goes_through() {
    with_hook(&[("a.md", SUSPECT_NOTE)])
        .commit()
        .exits(0)
        .says("suspect step");
}

#[test]
fn a_worktree_shares_the_hook_and_has_its_own_index() {
    let sandbox = Sandbox::repository(&[("a.deriv", RIGHT)]);
    sandbox.commit().exits(0);
    sandbox.git(&["worktree", "add", "second"]);
    sandbox.deriv_in("second", &INSTALL).exits(0);
    assert!(sandbox.path(HOOK).is_file());
    sandbox.write("second/a.deriv", WRONG);
    sandbox
        .commit_in("second", &["--all"])
        .exits(1)
        .says("broken step");
    sandbox.commit_in("", &["--allow-empty"]).exits(0);
}

#[test]
fn the_hook_goes_where_core_hooks_path_says() {
    let sandbox = Sandbox::repository(&[("sub/a.deriv", WRONG)]);
    sandbox.git(&["config", "core.hooksPath", "my hooks"]);
    sandbox.deriv_in("sub", &INSTALL).exits(0);
    assert!(sandbox.path("my hooks/pre-commit").is_file() && !sandbox.path(HOOK).exists());
    sandbox.commit().exits(1).says("broken step");
}

#[test]
fn installing_and_removing_can_be_repeated() {
    let sandbox = with_hook(&[("a.deriv", WRONG)]);
    sandbox.deriv(&INSTALL).exits(0);
    sandbox.deriv(&UNINSTALL).exits(0).says("removed");
    sandbox.deriv(&UNINSTALL).exits(0).says("no hook");
    sandbox.commit().exits(0);
}

#[test]
fn a_foreign_or_edited_hook_is_never_touched() {
    let sandbox = with_hook(&[]);
    let edited = sandbox.read(HOOK).replace("exec ", "make lint\nexec ");
    for script in ["#!/bin/sh\nmake lint\n", &edited] {
        sandbox.write(HOOK, script);
        sandbox
            .deriv(&INSTALL)
            .exits(2)
            .says("deriv check --staged");
        sandbox.deriv(&UNINSTALL).exits(2).says("left alone");
        assert_eq!(sandbox.read(HOOK), script);
    }
}
