//! Flags and exit codes.

use crate::sandbox::{DERIV, Sandbox, run};
use crate::{RIGHT, SUSPECT_NOTE, TYPO, WRONG};

/// No point satisfies the assumptions, so the step can be neither confirmed nor refuted.
const UNDECIDABLE: &str = "assume x > 1, x < 0\n\\sin x = x\n";

#[test]
fn the_exit_code_is_the_first_that_applies() {
    let sandbox = Sandbox::with(&[
        ("right.deriv", RIGHT),
        ("undecidable.deriv", UNDECIDABLE),
        ("wrong.deriv", WRONG),
        ("malformed.deriv", "(x + 1 = x\n"),
    ]);
    sandbox
        .deriv(&["check", "right.deriv"])
        .exits(0)
        .says("1 step: 1 proved");
    sandbox
        .deriv(&["check", "right.deriv", "undecidable.deriv"])
        .exits(3)
        .says("unchecked step");
    sandbox
        .deriv(&["check", "wrong.deriv", "undecidable.deriv"])
        .exits(1);
    sandbox
        .deriv(&["check"])
        .exits(2)
        .says("malformed.deriv:1:")
        .says("1 broken");
}

#[test]
fn wrong_usage_exits_with_2() {
    let sandbox = Sandbox::with(&[]);
    let mistakes: [&[&str]; 5] = [
        &["--digits", "0"],
        &["--digits", "1001"],
        &["--jobs", "0"],
        &["--fix", "--staged"],
        &["--fix", "-"],
    ];
    for flags in mistakes {
        sandbox
            .deriv(&[&["check"], flags].concat())
            .exits(2)
            .says("error:");
    }
}

#[test]
fn a_suspect_step_is_shown_but_fails_only_on_request() {
    let sandbox = Sandbox::with(&[("note.md", SUSPECT_NOTE)]);
    sandbox
        .deriv(&["check"])
        .exits(0)
        .says("warning: suspect step");
    sandbox
        .deriv(&["check", "--deny", "suspect"])
        .exits(3)
        .says("error: suspect step");
    sandbox.deriv(&["check", "--strict"]).exits(3);
}

#[test]
fn an_unchecked_step_of_a_note_is_shown_only_when_strict() {
    let sandbox = Sandbox::with(&[("note.md", "$$ x + 1 = \\mystery{x} + 2 $$\n")]);
    sandbox
        .deriv(&["check", "--deny", "suspect"])
        .exits(0)
        .says("1 unchecked")
        .omits("unchecked step");
    sandbox
        .deriv(&["check", "--strict"])
        .exits(3)
        .says("error: unchecked step");
}

#[test]
fn only_the_first_broken_step_of_a_derivation_is_shown_by_default() {
    let sandbox = Sandbox::with(&[(
        "a.deriv",
        &format!("# One\n{WRONG}{WRONG}{WRONG}# Two\n{WRONG}"),
    )]);
    let first = sandbox.deriv(&["check"]);
    first
        .says("a.deriv:2:9")
        .says("2 more broken steps")
        .omits("a.deriv:3:9")
        .says("a.deriv:6:9");
    sandbox
        .deriv(&["check", "--all"])
        .says("a.deriv:3:9")
        .says("a.deriv:4:9")
        .omits("more broken");
}

#[test]
fn one_typo_is_one_message() {
    let outcome = Sandbox::with(&[("a.deriv", TYPO)]).deriv(&["check", "--all"]);
    outcome
        .says("the next step, on line 4, fails for the same reason")
        .says("2 broken");
    assert_eq!(outcome.stdout.matches("error:").count(), 1);
}

#[test]
fn verbose_gives_every_step_a_line() {
    let sandbox = Sandbox::with(&[("a.deriv", RIGHT)]);
    sandbox
        .deriv(&["check", "--verbose"])
        .says("a.deriv:1:9: proved: ");
    sandbox
        .deriv(&["check", "--verbose", "--format", "short"])
        .says("a.deriv:1:9: proved: ");
}

#[test]
fn standard_input_is_read_in_the_format_that_is_named() {
    let sandbox = Sandbox::with(&[]);
    run(&mut sandbox.command(DERIV, "", &["check", "-"]), WRONG)
        .exits(1)
        .says("<stdin>:1:9");
    let as_markdown = ["check", "--stdin-format", "markdown", "-"];
    run(&mut sandbox.command(DERIV, "", &as_markdown), SUSPECT_NOTE)
        .exits(0)
        .says("1 suspect");
}

#[test]
fn the_report_does_not_depend_on_the_number_of_threads() {
    let sandbox = Sandbox::with(&[]);
    for number in 1..10 {
        sandbox.write(&format!("{number}.deriv"), WRONG.repeat(number));
    }
    let [one, four] =
        ["1", "4"].map(|jobs| sandbox.deriv(&["check", "--format", "json", "--jobs", jobs]));
    assert_eq!(one.stdout, four.stdout);
    assert!(one.paths().is_sorted());
}

#[test]
fn a_closed_pipe_changes_nothing_but_the_output() {
    let sandbox = Sandbox::with(&[("a.deriv", WRONG)]);
    for (arguments, code) in [
        (&["check"][..], 1),
        (&["check", "--format", "json"], 1),
        (&["completions", "zsh"], 0),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(
            run(sandbox.command(DERIV, "", arguments).stdout(writer), "")
                .exits(code)
                .stderr,
            ""
        );
    }
}

#[test]
fn completions_know_the_flags() {
    Sandbox::with(&[])
        .deriv(&["completions", "bash"])
        .exits(0)
        .says("--stdin-format");
}

#[test]
fn a_conditional_step_passes_unless_it_is_denied() {
    let sandbox = Sandbox::with(&[("a.md", r"$$r = \sqrt{a^2 b^2} + 1 = a b + 1$$")]);
    sandbox
        .deriv(&["check", "--strict"])
        .exits(0)
        .says("1 conditional");
    sandbox
        .deriv(&["check", "--deny", "conditional"])
        .exits(3)
        .says("assuming: the letters are positive");
    for format in ["short", "json", "github", "sarif", "html"] {
        sandbox
            .deriv(&["check", "--deny", "conditional", "--format", format])
            .exits(3)
            .says("conditional");
    }
}

#[test]
fn the_summary_names_what_blocks_the_most_claims() {
    let note = r"$$y = \mine{A} + 1 = 1 + \mine{A} = \mine{A} + 2 - 1$$ $$z = 2 (x + 1) = 2x + 2 = q + 2$$";
    let outcome = Sandbox::with(&[("a.md", note)]).deriv(&["check"]);
    outcome.exits(0).says("1 claim checked, 3 not");
    outcome
        .says(r"2 blocked by the unknown command `\mine`: name the file")
        .says("1 blocked by letters that no formula defines");
}
