//! Runs the executable as a user would, in temporary folders and real git repositories.

mod check;
mod editor;
mod explain;
mod fix;
mod formats;
mod git;
mod hook;
mod influence;
mod inputs;
mod lsp;
mod lsp_notebooks;
mod lsp_protocol;
mod macros;
mod merges;
mod moves;
mod sandbox;
mod storage;
mod strays;

/// One step, which holds.
const RIGHT: &str = "(x+1)^2 = x^2 + 2x + 1\n";

/// One step, which is broken.
const WRONG: &str = "(x+1)^2 = x^2 + 1\n";

/// A chain with one wrong sign, on line 3, which breaks the steps into and out of that line.
const TYPO: &str = "# Product\n(x+1)(x+2)\n  = x^2 + 3x - 2\n  = x(x+3) + 2\n";

/// The same chain as a Markdown note, with the wrong sign on line 5.
const TYPO_NOTE: &str = "# 積\n\n$$\\begin{aligned}\n(x+1)(x+2)\n&= x^2 + 3x - 2 \\\\\n&= x(x+3) + 2\n\\end{aligned}$$\n";

/// A note whose one step is false, but stands alone in a sentence.
const SUSPECT_NOTE: &str = "We have $2 + 2 = 5$ apples.\n";

/// A note whose one step holds if `\twice` is defined as in [`MACROS`].
const MACRO_NOTE: &str = "\\input{macros}\n\\[ 5 + 5 = \\twice{5} \\]\n";
const MACROS: &str = "\\newcommand{\\twice}[1]{2 \\cdot #1}\n";

/// Macros under which the step of [`MACRO_NOTE`] is false.
const WRONG_MACROS: &str = "\\newcommand{\\twice}[1]{3 \\cdot #1}\n";

/// A text with the wrong sign of [`TYPO`] put right.
fn mended(text: &str) -> String {
    text.replace("3x - 2", "3x + 2")
}

/// A notebook whose second cell is [`TYPO_NOTE`].
fn typo_notebook() -> String {
    let lines: Vec<&str> = TYPO_NOTE.split_inclusive('\n').collect();
    let cells = serde_json::json!([
        {"cell_type": "code", "source": ["x = 1\n", "y = 2"]},
        {"cell_type": "markdown", "source": lines},
    ]);
    format!("{:#}\n", serde_json::json!({"cells": cells, "nbformat": 4}))
}
