//! Which files are checked, and what happens to those that cannot be.

use std::os::unix::fs::symlink;

use crate::sandbox::Sandbox;
use crate::{MACRO_NOTE, MACROS, RIGHT, WRONG};

const JSON: [&str; 3] = ["check", "--format", "json"];

#[test]
fn ignored_excluded_hidden_and_foreign_files_are_passed_over() {
    let sandbox = Sandbox::with(&[
        (".gitignore", "build/\n"),
        ("deriv.toml", "exclude = [\"drafts/**\"]\n"),
        ("build/a.deriv", WRONG),
        ("drafts/a.deriv", WRONG),
        (".cache/a.deriv", WRONG),
        ("script.py", WRONG),
        ("notes/a.deriv", RIGHT),
    ]);
    assert_eq!(sandbox.deriv(&JSON).exits(0).paths(), ["notes/a.deriv"]);
    sandbox.deriv(&["check", "build/a.deriv"]).exits(1);
    sandbox
        .deriv(&["check", "drafts/a.deriv"])
        .exits(0)
        .says("deriv.toml excludes it");
    sandbox
        .deriv(&["check", "script.py"])
        .exits(2)
        .says("extension");
}

#[test]
fn a_malformed_deriv_toml_is_an_error() {
    Sandbox::with(&[("deriv.toml", "exclude = ["), ("a.md", "text")])
        .deriv(&["check"])
        .exits(2)
        .says("deriv.toml");
}

#[test]
fn a_file_with_several_names_is_checked_once() {
    let sandbox = Sandbox::with(&[("a.deriv", RIGHT)]);
    symlink("a.deriv", sandbox.path("b.deriv")).unwrap();
    assert_eq!(
        sandbox
            .deriv(&["check", "--format", "json", "a.deriv", "."])
            .paths(),
        ["a.deriv"]
    );
}

#[test]
fn files_that_cannot_be_read_do_not_stop_the_rest() {
    let sandbox = Sandbox::with(&[("right.deriv", RIGHT), ("binary.md", "\x7fELF\0\0")]);
    sandbox.write("huge.txt", vec![b' '; (16 << 20) + 1]);
    symlink("loop.md", sandbox.path("loop.md")).unwrap();
    symlink(".", sandbox.path("folder-loop")).unwrap();
    let outcome = sandbox.deriv(&["check", ".", "missing.md"]);
    outcome
        .exits(2)
        .says("binary file")
        .says("16 MB")
        .says("loop.md")
        .says("missing.md");
    outcome.says("1 step: 1 proved; 1 error");
    sandbox
        .deriv(&["check"])
        .exits(0)
        .says("warning: cannot be read");
    sandbox.deriv(&["check", "binary.md"]).exits(2);
}

#[test]
fn encodings_and_line_ends_change_no_verdict_or_position() {
    let text = format!("# 平方\n{WRONG}");
    let utf16 = |to_bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{text}")
            .encode_utf16()
            .flat_map(to_bytes)
            .collect()
    };
    let variants: [Vec<u8>; 4] = [
        text.replace('\n', "\r\n").into(),
        format!("\u{feff}{text}").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    let sandbox = Sandbox::with(&[("a.deriv", &text)]);
    let expected = sandbox.deriv(&JSON).exits(1).steps();
    for bytes in variants {
        sandbox.write("a.deriv", bytes);
        assert_eq!(sandbox.deriv(&JSON).steps(), expected);
    }
}

#[test]
fn prose_in_a_legacy_encoding_does_not_matter() {
    let sandbox = Sandbox::with(&[]);
    sandbox.write(
        "a.tex",
        [b"Gr\xf6\xdfe\n\\[", RIGHT.as_bytes(), b"\\]"].concat(),
    );
    sandbox.deriv(&["check"]).exits(0).says("1 proved");
}

#[test]
fn macros_are_read_from_inside_the_project_only() {
    let sandbox = Sandbox::with(&[
        ("macros.tex", MACROS),
        ("beside.tex", MACRO_NOTE),
        ("inner/linked.tex", MACRO_NOTE),
        (
            "inner/climbing.tex",
            &MACRO_NOTE.replace("{macros}", "{../macros}"),
        ),
    ]);
    symlink("../macros.tex", sandbox.path("inner/macros.tex")).unwrap();
    sandbox.deriv(&["check"]).says("3 steps: 3 proved");
    sandbox
        .deriv_in("inner", &["check"])
        .says("2 steps: 2 unchecked")
        .says("outside the project");
    sandbox.write("deriv.toml", "");
    sandbox
        .deriv_in("inner", &["check"])
        .says("2 steps: 2 proved");
    sandbox.git(&["init", "inner"]);
    sandbox
        .deriv_in("inner", &["check"])
        .says("2 steps: 2 unchecked");
}

#[test]
fn a_run_with_nothing_to_check_says_why_in_every_format() {
    let sandbox = Sandbox::with(&[("script.py", "x = 1\n")]);
    for format in ["human", "short", "json", "sarif"] {
        let outcome = sandbox.deriv(&["check", "--format", format]);
        assert!(
            outcome
                .exits(0)
                .stderr
                .contains("nothing to check: found no notes")
        );
        for (extension, _) in deriv::Format::EXTENSIONS {
            outcome.says(&format!(".{extension}"));
        }
    }
    sandbox.write("a.md", "Only words about $x$.\n");
    sandbox
        .deriv(&["check"])
        .exits(0)
        .says("no equation or inequality in 1 file");
    sandbox.write("a.md", "Let $x = 2$.\n");
    sandbox
        .deriv(&["check"])
        .exits(0)
        .says("every step is a definition");
    sandbox.write("a.deriv", RIGHT);
    assert_eq!(sandbox.deriv(&["check"]).exits(0).stderr, "");
}

#[test]
fn notes_in_other_formats_are_counted_unless_they_are_excluded() {
    let files =
        ["a.org", "sub/b.ORG", "c.lyx", "figure.png", "old/d.adoc"].map(|name| (name, WRONG));
    let sandbox = Sandbox::with(&files);
    sandbox.write("deriv.toml", "exclude = [\"old\"]\n");
    sandbox.write("right.deriv", RIGHT);
    let warning = "warning: passed over 3 files that deriv cannot read: LyX (c.lyx), Org (a.org and 1 more)\n";
    assert_eq!(sandbox.deriv(&JSON).exits(0).stderr, warning);
    sandbox.git(&["init"]);
    sandbox.git(&["add", "."]);
    assert_eq!(
        sandbox.deriv(&["check", "--staged"]).exits(0).stderr,
        warning
    );
    assert_eq!(
        sandbox.deriv(&["check", "--staged", "."]).exits(0).stderr,
        warning
    );
}
