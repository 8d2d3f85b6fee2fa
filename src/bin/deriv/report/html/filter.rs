//! Lets the reader see only some verdicts, by check boxes and style rules alone.

use std::io::{self, Write};

use deriv::Step;
use itertools::Itertools;

use super::mark;
use crate::checked::CheckedFile;
use crate::report::TALLIES;

/// A box for each verdict that occurs. While none is ticked, every step is shown.
pub fn write_controls(files: &[CheckedFile], out: &mut dyn Write) -> io::Result<()> {
    let steps = files.iter().flat_map(|file| &file.report.steps);
    let counts = steps.counts_by(|step| step.verdict);
    if counts.is_empty() {
        return Ok(());
    }
    writeln!(out, "<fieldset><legend>Show only</legend>")?;
    for (verdict, _) in TALLIES {
        let Some(count) = counts.get(&verdict) else {
            continue;
        };
        let (name, mark) = (verdict.name(), mark(verdict));
        writeln!(
            out,
            r#"<label class="{name}"><input type="checkbox" id="only-{name}"> {mark} {name} <small>{count}</small></label>"#
        )?;
    }
    writeln!(out, "</fieldset>")
}

/// For an element that is hidden unless the reader asks for the verdict of one of these steps.
pub fn attribute<'a>(steps: impl IntoIterator<Item = &'a Step>) -> String {
    let mut names = steps.into_iter().map(|step| step.verdict.name()).unique();
    format!(r#"data-verdicts="{}""#, names.join(" "))
}

/// The rules that show again what `style.css` hides once a box is ticked.
pub fn style() -> String {
    let selectors = TALLIES.map(|(verdict, _)| {
        let name = verdict.name();
        format!(r#"header:has(#only-{name}:checked) + main [data-verdicts~="{name}"]"#)
    });
    format!("{} {{ display: block; }}", selectors.join(",\n"))
}
