//! `--fix` and `--diff`.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::sandbox::{Sandbox, run};
use crate::{TYPO, TYPO_NOTE, mended, typo_notebook};

#[test]
fn the_report_describes_the_mended_file() {
    let sandbox = Sandbox::with(&[("a.deriv", TYPO)]);
    sandbox
        .deriv(&["check", "--fix"])
        .exits(0)
        .says("a.deriv:3:14: fixed: ")
        .says("2 steps: 2 proved");
    assert_eq!(sandbox.read("a.deriv"), mended(TYPO));
}

#[test]
fn no_other_byte_changes() {
    let encodings: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.trim_end().replace('\n', "\r\n").into(),
        |text| format!("\u{feff}{text}").into(),
        |text| {
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        },
        |text| {
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_be_bytes)
                .collect()
        },
    ];
    for (name, text) in [("a.md", TYPO_NOTE), ("a.ipynb", &typo_notebook())] {
        for encode in encodings {
            let sandbox = Sandbox::with(&[]);
            sandbox.write(name, encode(text));
            sandbox.deriv(&["check", "--fix"]).exits(0);
            assert_eq!(fs::read(sandbox.path(name)).unwrap(), encode(&mended(text)));
        }
    }
}

#[test]
fn a_file_that_does_not_round_trip_is_left_alone() {
    let (sandbox, bytes) = (
        Sandbox::with(&[]),
        [b"Gr\xf6\xdfe\n\n", TYPO_NOTE.as_bytes()].concat(),
    );
    sandbox.write("a.md", &bytes);
    sandbox
        .deriv(&["check", "--fix"])
        .exits(1)
        .says("a.md: not fixed");
    assert_eq!(fs::read(sandbox.path("a.md")).unwrap(), bytes);
}

#[test]
fn a_link_stays_a_link_and_its_target_keeps_its_permissions() {
    let sandbox = Sandbox::with(&[("real/a.deriv", TYPO)]);
    let target = sandbox.path("real/a.deriv");
    fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&target, sandbox.path("link.deriv")).unwrap();
    sandbox.deriv(&["check", "--fix", "link.deriv"]).exits(0);
    assert!(sandbox.path("link.deriv").is_symlink());
    assert_eq!(sandbox.read("real/a.deriv"), mended(TYPO));
    assert_eq!(
        target.metadata().unwrap().permissions().mode() & 0o777,
        0o640
    );
    assert_eq!(fs::read_dir(sandbox.path("real")).unwrap().count(), 1);
}

#[test]
fn a_step_with_two_possible_fixes_is_left_to_the_author() {
    let either_sign = "x - y - y = x\n";
    let sandbox = Sandbox::with(&[("a.deriv", either_sign)]);
    sandbox.deriv(&["check", "--fix"]).exits(1).omits("fixed");
    assert_eq!(sandbox.read("a.deriv"), either_sign);
}

#[test]
fn diff_changes_nothing_and_prints_a_patch_that_git_applies() {
    let twice = TYPO.repeat(2);
    let sandbox = Sandbox::repository(&[("my notes/a.deriv", &twice)]);
    let patch = sandbox.deriv(&["check", "--diff"]).exits(1).stdout.clone();
    assert_eq!(sandbox.read("my notes/a.deriv"), twice);
    run(&mut sandbox.command("git", "", &["apply"]), &patch).exits(0);
    assert_eq!(sandbox.read("my notes/a.deriv"), mended(&twice));
}

#[test]
fn a_first_side_or_an_arrow_is_never_rewritten() {
    let text = "# Limit\n\\lim_{n\\to\\infty} (1-\\frac{2}{n})^n = e^{2}\n# Roots\nx^3 = x \\iff x^2 = 1\n";
    let sandbox = Sandbox::with(&[("a.deriv", text)]);
    sandbox.deriv(&["check", "--fix"]).exits(1).says("2 broken");
    assert_eq!(sandbox.read("a.deriv"), text);
}

#[test]
fn a_hard_link_sees_the_mended_text() {
    let grows = "# Square\n(x+1)^2\n = x + 2x + 1\n = x(x+2) + 1\n";
    for (text, expected) in [
        (TYPO, mended(TYPO)),
        (grows, grows.replace("x + 2x", "x^2 + 2x")),
    ] {
        let sandbox = Sandbox::with(&[("a.deriv", text)]);
        fs::hard_link(sandbox.path("a.deriv"), sandbox.path("other")).unwrap();
        sandbox.deriv(&["check", "--fix", "a.deriv"]).exits(0);
        assert_eq!(sandbox.read("other"), expected);
    }
}

#[test]
fn a_patch_applies_however_the_file_is_named_or_saved() {
    let one_line = "(x+1)(x+2) = x^2 + 3x - 2 = x(x+3) + 2";
    for text in [
        TYPO.to_owned(),
        TYPO.replace('\n', "\r\n"),
        format!("\u{feff}{one_line}"),
    ] {
        let sandbox = Sandbox::repository(&[("sub/b.deriv", "")]);
        let absolute = sandbox.path("a.deriv").display().to_string();
        for (folder, name) in [("", "./a.deriv"), ("", &absolute), ("sub", "../a.deriv")] {
            sandbox.write("a.deriv", &text);
            let patch = sandbox.deriv_in(folder, &["check", "--diff", name]).stdout;
            run(&mut sandbox.command("git", "", &["apply"]), &patch).exits(0);
            assert_eq!(sandbox.read("a.deriv"), mended(&text));
        }
    }
}

#[test]
fn only_a_typo_that_the_argument_singles_out_is_mended() {
    let left_alone = [
        // Either side may have the wrong sign.
        ("a.deriv", "(x-1)^2 = x^2 + 2x + 1"),
        ("a.deriv", "(x+1)(y+1) = xy + x + 1"),
        // The mended step would say nothing.
        ("a.deriv", "\\sin x + 1 = \\sin x - 1"),
        // The next line carries the slip on.
        (
            "a.deriv",
            "x(x+1) + 2(x+1) = (x+1)(x+2) = x^2 + 3x - 2 = x(x+3) - 2",
        ),
        // Either sign may be the wrong one.
        ("a.deriv", "2 - 2 = 0 = -\\frac{1}{4} - \\frac{1}{4}"),
        // The left side may as well have lost its 2.
        (
            "a.deriv",
            "\\left(\\frac{a}{b}\\right)^3 = \\frac{a^3}{(2b)^3}",
        ),
        // The typo may be in the definition.
        ("a.md", "$$u = x^3$$\n\n$$y = (u + 1) x - x = x^3$$"),
        // Either the 5 or the 3 may be wrong.
        ("a.deriv", "x (3 + 3) + 1 = 5x + 3x + 1 = 6x + 1"),
        // The second slip only follows from the first.
        (
            "a.md",
            "$x_0=1$\n\n$$c_1 = hx_0 = h$$\n$$c_2 = h(x_0 + c_1) = h - h^2$$\n$$c_3 = h(x_0 + c_2) = h + h^2 + h^3$$",
        ),
        // It is only suspect.
        ("a.md", "So $(x+1)(x+2) = x^2 + 3x - 2$ holds."),
        // The mend holds only for positive values.
        (
            "a.md",
            "$$\\sqrt{x^2 y^2} + 1 = \\sqrt{(xy)^2} + 1 = xy - 1$$",
        ),
    ];
    for (name, text) in left_alone {
        let sandbox = Sandbox::with(&[(name, text)]);
        sandbox.deriv(&["check", "--fix"]).omits("fixed");
        assert_eq!(sandbox.read(name), text);
    }
}
