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
