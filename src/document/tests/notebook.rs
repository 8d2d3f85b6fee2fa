use super::{check, origin, read};
use crate::document::Format::{Latex, Notebook};
use crate::document::stored_form;

const NOTEBOOK: &str = r##"{"cells": [
  {"source": ["# \u00c9t\u00e9 \ud83d\ude00\n", "$$\\def\\h{2} \\pi r\n", "= \"c\"$$ \ud83d $open"], "cell_type": "markdown"},
  {"cell_type": "code", "source": "'$code$'", "outputs": [{"source": "$output$"}]},
  {"cell_type": "markdown", "source": "closed$ then\n$\\h \u2264 x$"}
]}"##;

#[test]
fn only_markdown_cells_are_read() {
    check(Notebook, NOTEBOOK, &[r#"[\pi r = "c"]"#, "2 ≤ x"]);
    assert_eq!(read(NOTEBOOK, Notebook).titles(), ["Été 😀"]);
}

#[test]
fn positions_are_those_of_the_json() {
    assert_eq!(origin(NOTEBOOK, Notebook, r"\pi r"), r"\\pi r");
    assert_eq!(origin(NOTEBOOK, Notebook, "r\n="), r#"r\n", "="#);
    assert_eq!(origin(NOTEBOOK, Notebook, "2 ≤"), r"\\h \u2264");
}

#[test]
fn bad_json_is_an_error_at_its_place() {
    let text = "{\"cells\":\n [é]}";
    assert_eq!(
        read(text, Notebook).errors[0].span.start,
        text.find('é').unwrap()
    );
}

#[test]
fn a_fix_is_stored_as_json() {
    assert_eq!(stored_form("\\pi \"a\"\n", Notebook), r#"\\pi \"a\"\n"#);
    assert_eq!(stored_form(r"\pi", Latex), r"\pi");
}

#[test]
fn numbers_that_only_python_writes_are_passed_over() {
    let notebook = r#"{"cells": [
      {"cell_type": "code", "source": [], "outputs": [{"data": {"y": [NaN, Infinity, -Infinity]}}]},
      {"cell_type": "markdown", "source": "$\\mathrm{NaN} = Infinity$"}]}"#;
    check(Notebook, notebook, &[r"\mathrm{NaN} = Infinity"]);
}

#[test]
fn an_empty_notebook_has_no_cells() {
    for text in ["", " \r\n", "\u{feff}", "{}", r#"{"cells": []}"#] {
        check(Notebook, text, &[]);
    }
}

#[test]
fn the_third_format_has_worksheets_and_cells_for_headings() {
    let notebook = r#"{"nbformat": 3, "worksheets": [
      {"cells": [{"cell_type": "heading", "level": 2, "source": ["Waves"]},
                 {"cell_type": "markdown", "source": ["$a$"]}]},
      {"cells": [{"cell_type": "heading", "level": 1, "source": "Rays"},
                 {"cell_type": "code", "input": ["'$code$'"]},
                 {"cell_type": "code", "input": ["%%latex\n", "$b$"]}]}]}"#;
    check(Notebook, notebook, &["a", "b"]);
    assert_eq!(read(notebook, Notebook).titles(), ["Waves", "Rays"]);
}
