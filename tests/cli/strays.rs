//! Files that only look like notes, and notebooks of every kind, at a commit and in a folder.

use serde_json::json;

use crate::sandbox::Sandbox;
use crate::{TYPO_NOTE, WRONG, mended};

const LARGE: usize = 18 << 20;

/// Notebooks with this Markdown cell, each odd in its own way.
fn notebooks(note: &str) -> [String; 4] {
    let (picture, cell) = (
        "iVBO".repeat(LARGE / 4),
        json!({"cell_type": "markdown", "source": note}),
    );
    let with_output = |data| {
        let code = json!({"cell_type": "code", "source": "plot()", "outputs": [{"data": data}]});
        json!({"nbformat": 4, "cells": [code, cell]}).to_string()
    };
    let pasted =
        json!({"cell_type": "markdown", "source": format!("![](data:image/png;base64,{picture})")});
    [
        with_output(json!({"image/png": picture})),
        json!({"nbformat": 4, "cells": [pasted, cell]}).to_string(),
        with_output(json!({"application/json": "numbers"}))
            .replace("\"numbers\"", "[NaN, -Infinity]"),
        json!({"nbformat": 3, "worksheets": [{"cells": [cell]}]}).to_string(),
    ]
}

#[test]
fn ordinary_notebooks_are_read() {
    let sandbox = Sandbox::with_history(&[]);
    for notebook in notebooks(TYPO_NOTE) {
        sandbox.write("a.ipynb", notebook);
        sandbox
            .commit_all()
            .exits(1)
            .says("broken step")
            .says(", line 5");
    }
    sandbox.write("a.ipynb", &notebooks(&mended(TYPO_NOTE))[0]);
    sandbox.write("empty.ipynb", "");
    sandbox
        .commit_all()
        .exits(0)
        .says("2 proved")
        .omits("warning");
    sandbox
        .deriv(&["check", "a.ipynb", "empty.ipynb"])
        .exits(0)
        .says("2 proved");
}

#[test]
fn a_stray_file_is_a_warning_unless_it_is_named() {
    let (large, log) = ("1,2\n".repeat(LARGE / 4), "<!-- $$ ".repeat(5000));
    let pointer = format!(
        "version https://git-lfs.github.com/spec/v1\noid sha256:{}\nsize 9\n",
        "ab".repeat(32)
    );
    for (name, text, reason) in [
        ("data.txt", &*large, "16 MB"),
        ("dump.txt", "\x7fELF\0\0", "binary file"),
        ("log.txt", &log, "too many delimiters"),
        ("cut.ipynb", "{\"cells\": [", "not a notebook"),
        ("pointer.ipynb", &pointer, "git lfs pull"),
    ] {
        let sandbox = Sandbox::with_history(&[]);
        sandbox.write(name, text);
        sandbox
            .deriv(&["check"])
            .exits(0)
            .says("warning: ")
            .says(reason);
        sandbox
            .deriv(&["check", "--changed", name])
            .exits(0)
            .says(reason);
        sandbox.deriv(&["check", name]).exits(2).says(reason);
        sandbox.commit_all().exits(0).says(name).says(reason);
    }
}

#[test]
fn deriv_text_is_never_stray() {
    let sandbox = Sandbox::with_history(&[]);
    sandbox.write("a.deriv", WRONG.replace(' ', "\0"));
    sandbox.commit_all().exits(1).says("error: cannot be read");
    sandbox.git(&["rm", "--force", "a.deriv"]);
    sandbox.write("a.md", "```deriv\n(x = 1\n```\n");
    sandbox.commit_all().exits(1).says("never closed");
}

#[test]
fn a_commit_without_notes_says_so() {
    let sandbox = Sandbox::with_history(&[("a.deriv", WRONG)]);
    sandbox.write("script.py", "x = 1\n");
    sandbox
        .commit_all()
        .exits(0)
        .says("no notes to check")
        .omits("warning");
}
