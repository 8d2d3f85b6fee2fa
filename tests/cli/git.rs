//! `--staged` and `--since`.

use std::fs;

use crate::sandbox::Sandbox;
use crate::{MACRO_NOTE, MACROS, RIGHT, WRONG};

const STAGED: [&str; 4] = ["check", "--staged", "--format", "json"];
const SINCE: [&str; 3] = ["check", "--since", "HEAD"];

#[test]
fn what_is_staged_counts_and_the_working_tree_does_not() {
    let sandbox = Sandbox::repository(&[("a.deriv", WRONG)]);
    sandbox.write("a.deriv", RIGHT);
    sandbox.deriv(&STAGED).exits(1);
    sandbox.stage("a.deriv", RIGHT);
    sandbox.write("a.deriv", WRONG);
    sandbox.write("untracked.deriv", WRONG);
    assert_eq!(sandbox.deriv(&STAGED).exits(0).paths(), ["a.deriv"]);
    sandbox
        .deriv(&["check", "--staged", "untracked.deriv"])
        .exits(2)
        .says("not in git's index");
}

#[test]
fn macros_and_settings_are_the_staged_ones_too() {
    let sandbox = Sandbox::repository(&[
        ("a.tex", MACRO_NOTE),
        ("macros.tex", MACROS),
        ("deriv.toml", "exclude = [\"draft.deriv\"]\n"),
        ("draft.deriv", WRONG),
    ]);
    sandbox.write("macros.tex", MACROS.replace('2', "3"));
    fs::remove_file(sandbox.path("deriv.toml")).unwrap();
    sandbox
        .deriv(&["check", "--staged"])
        .exits(0)
        .says("1 step: 1 proved");
}

#[test]
fn only_changed_files_are_checked_unless_paths_are_named() {
    let files = [
        ("kept.deriv", WRONG),
        ("deleted.deriv", WRONG),
        ("notes/old.deriv", RIGHT),
    ];
    let sandbox = Sandbox::repository(&files);
    sandbox.commit().exits(0);
    sandbox.git(&["rm", "deleted.deriv"]);
    sandbox.git(&["mv", "notes/old.deriv", "演習 1.deriv"]);
    assert_eq!(sandbox.deriv(&STAGED).exits(0).paths(), ["演習 1.deriv"]);
    assert_eq!(
        sandbox
            .deriv(&[&STAGED[..], &["."]].concat())
            .exits(1)
            .paths(),
        ["kept.deriv", "演習 1.deriv"]
    );
    sandbox.stage("sub/a.deriv", RIGHT);
    assert_eq!(
        sandbox.deriv_in("sub", &STAGED).paths(),
        ["a.deriv", "../演習 1.deriv"]
    );
}

#[test]
fn a_refused_blob_does_not_spoil_those_after_it() {
    let sandbox = Sandbox::repository(&[("a.txt", &" ".repeat(17 << 20)), ("b.deriv", RIGHT)]);
    sandbox
        .deriv(&["check", "--staged", "--jobs", "1"])
        .exits(0)
        .says("16 MB")
        .says("1 proved");
}

#[test]
fn an_old_mistake_does_not_fail_wherever_it_has_moved() {
    let sandbox = Sandbox::repository(&[("a.deriv", WRONG)]);
    sandbox.commit().exits(0);
    sandbox.write(
        "a.deriv",
        format!("# Title\n{RIGHT}{}", WRONG.replace(' ', "")),
    );
    sandbox
        .deriv(&SINCE)
        .exits(0)
        .says("1 step that failed before")
        .omits("broken step");
    sandbox
        .deriv(&["check", "--since", "HEAD", "--all"])
        .exits(0)
        .says("warning: broken step");
    fs::rename(sandbox.path("a.deriv"), sandbox.path("演習 1.deriv")).unwrap();
    sandbox.deriv(&SINCE).exits(0);
    sandbox.git(&["add", "--all"]);
    assert_eq!(
        sandbox
            .deriv(&[&STAGED[..], &SINCE[1..]].concat())
            .exits(0)
            .steps()[1]["preexisting"],
        true
    );
}

#[test]
fn a_new_mistake_fails_even_behind_an_old_one_or_as_its_copy() {
    let sandbox = Sandbox::repository(&[("a.deriv", WRONG)]);
    sandbox.commit().exits(0);
    for added in ["(y+2)^2 = y^2 + 4\n", WRONG] {
        sandbox.write("a.deriv", format!("{WRONG}{added}"));
        sandbox
            .deriv(&SINCE)
            .exits(1)
            .says("a.deriv:2:9")
            .omits("a.deriv:1:9");
    }
    sandbox.write("a.deriv", WRONG);
    sandbox.write("copy.deriv", WRONG);
    sandbox.deriv(&SINCE).exits(1).says("copy.deriv:1:9");
}

#[test]
fn an_unchanged_step_that_an_edit_elsewhere_breaks_is_new() {
    let step = "\\sqrt{x^2} = x\n";
    let sandbox = Sandbox::repository(&[("a.deriv", &format!("assume x > 0\n{step}"))]);
    sandbox.commit().exits(0);
    sandbox.write("a.deriv", step);
    sandbox.deriv(&SINCE).exits(1);
}

#[test]
fn a_missing_repository_or_revision_is_an_error() {
    Sandbox::with(&[])
        .deriv(&STAGED)
        .exits(2)
        .says("not a git repository");
    Sandbox::repository(&[])
        .deriv(&["check", "--since", "nowhere"])
        .exits(2)
        .says("no commit `nowhere`");
}

#[test]
fn a_step_of_a_note_that_held_before_and_fails_now_is_broken() {
    let note = |power: &str| format!("Let $s = a + b$. We have $s^2 - b^2 = {power} + 2ab$.\n");
    let sandbox = Sandbox::repository(&[("a.md", &note("a^2"))]);
    sandbox.commit().exits(0);
    sandbox.write("a.md", note("a^2 + b"));
    sandbox.deriv(&["check"]).exits(0);
    sandbox.deriv(&SINCE).exits(1).says("broken step");

    sandbox.write("a.md", "Let $s = a + b$. We have $s^2 - b^2 = 7$.\n");
    sandbox.deriv(&SINCE).exits(0);
}
