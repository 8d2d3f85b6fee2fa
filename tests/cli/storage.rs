//! Notes and macros that git does not keep as plain files: in a submodule, behind a link, or in LFS.

use std::fs;
use std::os::unix::fs::symlink;

use crate::sandbox::Sandbox;
use crate::{MACROS, RIGHT, TYPO_NOTE, WRONG_MACROS, mended, typo_notebook};

/// Its step holds if the macros are in the folder `shared`.
const NOTE: &str = "\\input{shared/macros}\n\n```deriv\nx + x = \\twice{x}\n```\n";
const CHAPTER: &str = "\\input{shared/macros}\n\\[ 5 + 5 = \\twice{5} \\]\n";
const SETTINGS: (&str, &str) = ("deriv.toml", "macros = [\"shared/macros.tex\"]\n");

fn add_submodule(sandbox: &Sandbox, origin: &Sandbox, name: &str) {
    sandbox.git(&["config", "--global", "protocol.file.allow", "always"]);
    sandbox.git(&["submodule", "add", origin.path("").to_str().unwrap(), name]);
    sandbox.git(&["submodule", "update", "--init", "--recursive"]);
}

fn assert_hook_sees_macros(sandbox: &Sandbox) {
    sandbox.write("a.tex", CHAPTER.replace("5 + 5", "5 + 6"));
    sandbox.commit_all().exits(1).says("broken step");
    sandbox.write("a.tex", CHAPTER);
    sandbox.write("a.md", NOTE);
    sandbox.write(SETTINGS.0, SETTINGS.1);
    sandbox.commit_all().exits(0).says("2 proved");
}

#[test]
fn a_submodule_is_read_at_the_commit_that_is_staged() {
    let origin = Sandbox::with_history(&[("macros.tex", MACROS), ("theirs.md", TYPO_NOTE)]);
    let sandbox = Sandbox::with_history(&[]);
    add_submodule(&sandbox, &origin, "shared");
    assert_hook_sees_macros(&sandbox);

    sandbox.write("shared/macros.tex", WRONG_MACROS);
    sandbox.commit_in("shared", &["--all"]).exits(0);
    sandbox.write("a.tex", CHAPTER.repeat(2));
    sandbox.commit_in("", &["a.tex"]).exits(0).says("2 proved");
    sandbox
        .commit_in("", &["--all"])
        .exits(1)
        .says("a.tex:2")
        .says("a.md:4")
        .omits("theirs.md");
}

#[test]
fn a_submodule_may_lie_in_another_and_need_not_be_checked_out() {
    let (inner, outer) = (
        Sandbox::with_history(&[("m.tex", MACROS)]),
        Sandbox::with_history(&[]),
    );
    add_submodule(&outer, &inner, "inner");
    outer.write("macros.tex", "\\input{inner/m}\n");
    outer.commit_unchecked();
    let sandbox = Sandbox::with_history(&[]);
    add_submodule(&sandbox, &outer, "shared");
    assert_hook_sees_macros(&sandbox);
    sandbox.git(&["submodule", "deinit", "--force", "shared"]);
    sandbox
        .deriv(&["check", "--staged", "."])
        .exits(0)
        .says("2 proved");
}

#[test]
fn a_linked_folder_is_followed_within_the_commit() {
    let sandbox = Sandbox::with_history(&[
        ("tex/right/macros.tex", MACROS),
        ("tex/wrong/macros.tex", WRONG_MACROS),
    ]);
    symlink("../tex/right", sandbox.path("tex/chosen")).unwrap();
    symlink("tex/chosen/", sandbox.path("shared")).unwrap();
    symlink("loop", sandbox.path("loop")).unwrap();
    assert_hook_sees_macros(&sandbox);

    sandbox.write("tex/right/macros.tex", WRONG_MACROS);
    sandbox.commit_all().exits(1).says("a.tex:2");
    sandbox.git(&["reset", "--hard"]);
    fs::remove_file(sandbox.path("tex/chosen")).unwrap();
    symlink("wrong", sandbox.path("tex/chosen")).unwrap();
    sandbox.commit_all().exits(1).says("a.tex:2");
}

#[test]
fn notes_and_macros_in_lfs_are_read_as_staged() {
    for storage in ["lfs", "elsewhere"] {
        let sandbox = Sandbox::with_history(&[]);
        sandbox.git(&["config", "lfs.storage", storage]);
        sandbox.git(&["lfs", "install", "--local"]);
        sandbox.git(&["lfs", "track", "*.ipynb", "*.tex"]);
        sandbox.write("shared/macros.tex", MACROS);
        assert_hook_sees_macros(&sandbox);
        sandbox
            .git_in("", &["show", "HEAD:a.tex"])
            .says("oid sha256:");

        sandbox.stage("a.ipynb", &typo_notebook());
        sandbox.write("a.ipynb", mended(&typo_notebook()));
        sandbox.commit().exits(1).says("in cell 2, line 5");
        sandbox.commit_in("", &["--no-verify"]).exits(0);
        sandbox.write("a.ipynb", typo_notebook().replace("x = 1", "x = 3"));
        sandbox
            .commit_all()
            .exits(0)
            .says("2 steps that failed before");
        sandbox.write("shared/macros.tex", WRONG_MACROS);
        sandbox.commit_all().exits(1).says("a.tex:2");
    }
}

#[test]
fn a_note_that_lfs_has_not_fetched_is_a_warning() {
    let origin = Sandbox::with_history(&[]);
    origin.git(&["lfs", "install", "--local"]);
    origin.git(&["lfs", "track", "*.md"]);
    origin.write("a.md", TYPO_NOTE);
    origin.write("b.deriv", RIGHT);
    origin.commit_unchecked();
    let clone = Sandbox::with(&[]);
    clone.git(&["clone", origin.path("").to_str().unwrap(), "."]);
    for arguments in [&["check"][..], &["check", "--staged", "."]] {
        clone
            .deriv(arguments)
            .exits(0)
            .says("git lfs pull")
            .says("1 proved");
    }
}
