//! The output formats.

use serde_json::json;

use crate::sandbox::{DERIV, Outcome, Sandbox, run};
use crate::{RIGHT, TYPO, WRONG, typo_notebook};

fn report(format: &str, name: &str, text: &str) -> Outcome {
    Sandbox::with(&[(name, text)]).deriv(&["check", "--format", format])
}

#[test]
fn the_human_report_of_a_typo() {
    insta::assert_snapshot!(report("human", "product.deriv", TYPO).stdout);
}

#[test]
fn marks_line_up_under_wide_characters() {
    let outcome = report(
        "human",
        "a.md",
        "面積は $$(x+1)(x+2) = x^2 + 3x - 2 = x(x+3) + 2$$\n",
    );
    let mut lines = outcome
        .stdout
        .lines()
        .skip_while(|line| !line.contains("面積"));
    let mut column_of = |mark| {
        unicode_width::UnicodeWidthStr::width(lines.next().unwrap().split(mark).next().unwrap())
    };
    assert_eq!(column_of('-'), column_of('^'), "{}", outcome.stdout);
}

#[test]
fn colour_is_used_only_where_it_is_wanted() {
    let sandbox = Sandbox::with(&[("a.deriv", WRONG)]);
    sandbox.deriv(&["check"]).omits("\x1b");
    run(
        sandbox
            .command(DERIV, "", &["check"])
            .env("CLICOLOR_FORCE", "1"),
        "",
    )
    .says("\x1b[");
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let controls = ["\x1b", "\x07", "\u{9b}", "\u{202e}"];
    let text = format!(
        "# Title {0}\n{1} % {0}\n",
        controls.concat(),
        WRONG.trim_end()
    );
    for format in ["human", "short", "github"] {
        let outcome = report(format, "a\x1b.deriv", &text);
        for control in controls {
            outcome.exits(1).omits(control);
        }
    }
}

#[test]
fn short_is_one_line_for_each_message() {
    let outcome = report("short", "a.deriv", &format!("{RIGHT}{WRONG}"));
    assert!(outcome.stdout.starts_with("a.deriv:2:9: broken: "));
    assert_eq!(outcome.stdout.lines().count(), 1);
}

#[test]
fn the_json_report_of_a_typo() {
    insta::assert_snapshot!(format!(
        "{:#}",
        report("json", "product.deriv", TYPO).json()
    ));
}

#[test]
fn json_columns_count_characters_however_long_the_line() {
    let steps = report(
        "json",
        "a.md",
        &format!("{} $${}$$\n", "😀é字".repeat(1000), RIGHT.trim_end()),
    )
    .steps();
    assert_eq!(
        (&steps[0]["line"], &steps[0]["column"]),
        (&json!(1), &json!(3012))
    );
}

#[test]
fn a_step_of_a_notebook_has_its_line_in_the_file_and_in_the_cell() {
    let notebook = typo_notebook();
    let line = notebook
        .lines()
        .position(|line| line.contains("3x - 2"))
        .unwrap()
        + 1;
    let step = &report("json", "a.ipynb", &notebook).steps()[0];
    assert_eq!(
        [&step["line"], &step["cell"], &step["cell_line"]],
        [line, 2, 5]
    );
    report("human", "a.ipynb", &notebook).says("in cell 2, line 5");
}

#[test]
fn github_escapes_what_would_end_a_command() {
    let outcome = report("github", "a, b.deriv", &format!("# Ratio 1:2\n{WRONG}"));
    outcome
        .says("::error file=a%2C b.deriv,line=2,col=9,title=broken step in \"Ratio 1%3A2\"::")
        .says("%0A");
    assert_eq!(outcome.stdout.lines().count(), 2);
}

#[test]
fn sarif_locates_a_step_and_its_fix() {
    let log = report("sarif", "積 1.deriv", TYPO).json();
    let [result] = log["runs"][0]["results"].as_array().unwrap().as_slice() else {
        panic!("{log:#}")
    };
    assert_eq!([&result["ruleId"], &result["level"]], ["broken", "error"]);
    let region = |column: u32| json!({"startLine": 3, "startColumn": column, "endLine": 3, "endColumn": column + 1});
    let location = json!({"artifactLocation": {"uri": "%E7%A9%8D%201.deriv"}, "region": region(3)});
    assert_eq!(result["locations"][0]["physicalLocation"], location);
    let replacement = json!({"deletedRegion": region(14), "insertedContent": {"text": "+"}});
    assert_eq!(
        result["fixes"][0]["artifactChanges"][0]["replacements"][0],
        replacement
    );
}

#[test]
fn html_marks_every_step_and_shows_the_evidence() {
    let page = report("html", "a.deriv", &format!("{RIGHT}{TYPO}"));
    assert_eq!(page.stdout.matches(r#"class="mark""#).count(), 3);
    page.exits(1)
        .says("<msup>")
        .says("<svg")
        .says("<del>-</del>")
        .says("<ins>+</ins>")
        .omits("<script")
        .omits("://");
}

#[test]
fn html_keeps_text_as_text() {
    let note =
        "# <script>\n\n$$ 1 + \\text{<script>} = 2 $$\n\n$$ 1 + \\mystery{<script>} = 3 $$\n";
    report("html", "<script>.md", note)
        .omits("<script")
        .says("&lt;script&gt;")
        .says("<code>");
}

/// A chain in Typst with one wrong sign, which uses a definition from another file.
const TYPST_NOTE: &str = "#import \"defs.typ\": *\n$ sq((alpha + beta)) &= alpha^2 + 2 alpha beta + beta^2 \\\n  &= alpha (alpha + 2 beta) - beta^2 \\\n  &= alpha^2 + beta (2 alpha + beta) $\n";

fn typst_project() -> Sandbox {
    Sandbox::with(&[
        ("note.typ", TYPST_NOTE),
        ("defs.typ", "#let sq(x) = $#x^2$\n"),
    ])
}

#[test]
fn a_typst_note_is_found_checked_and_fixed() {
    let sandbox = typst_project();
    sandbox
        .deriv(&["check", "--format", "short"])
        .exits(1)
        .says("note.typ:3:4: broken");
    sandbox.deriv(&["check", "--fix"]);
    assert_eq!(
        sandbox.read("note.typ"),
        TYPST_NOTE.replace("- beta", "+ beta")
    );
    sandbox.deriv(&["check"]).exits(0).says("3 proved");
}

#[test]
fn the_page_typesets_typst() {
    let page = typst_project().deriv(&["check", "--format", "html"]);
    page.says("<msup><mi>α</mi><mn>2</mn></msup>");
}

#[test]
fn a_restructured_text_note_is_found_and_checked() {
    let note = "Square\n======\n\n.. math::\n\n   (x+1)^2 = (x+1)(x+1)\n\n   = x^2 + 2x - 1\n\n   = x(x+2) + 1\n";
    report("short", "note.rst", note)
        .exits(1)
        .says("note.rst:8:4: broken");
}
