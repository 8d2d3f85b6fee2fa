//! What opens under a step: why it has its verdict, what that rests on, and how to mend it.

use std::io::{self, Write};

use deriv::{Fix, Span, Step, Use};
use html_escape::encode_safe as escape;

use super::math::{message, with_changes_marked};
use super::plot;
use super::section::Section;
use crate::checked::{Diagnostic, sides};

pub struct Finding<'a> {
    pub section: &'a Section<'a>,
    pub step: &'a Step,
    pub index: usize,
    /// The step as it is typeset.
    pub halves: &'a [String; 2],
}

impl Finding<'_> {
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let (step, verdict) = (self.step, self.step.verdict.name());
        write!(out, r#"<div class="finding">"#)?;
        if self.section.file.is_echo(self.index) {
            let anchor = self.section.anchor(self.index - 1);
            return write!(
                out,
                r##"<p><b>{verdict}</b> for the same reason as <a href="#{anchor}">the step before</a></p></div>"##
            );
        }
        write!(
            out,
            "<div><p><b>{verdict}</b>: {}</p>",
            message(&step.reason)
        )?;
        // The assumptions are typeset below.
        let without_assumptions = Step {
            assuming: Vec::new(),
            ..step.clone()
        };
        for detail in Diagnostic::of_step(&without_assumptions).details() {
            write!(out, "<p>{}</p>", message(&detail))?;
        }
        if let Some(fix) = &step.fix {
            write_list("fixed", self.mended(fix), out)?;
            write_list("edit", [self.edit(fix)], out)?;
        }
        write!(out, "</div>")?;
        let typesetter = self.section.typesetter;
        if let Some(plot) = &step.plot {
            plot::write(plot, typesetter, out)?;
        }
        let assumptions = step.assuming_latex.iter();
        write_list(
            "assuming",
            assumptions.map(|own| typesetter.sentence(own)),
            out,
        )?;
        write_list(
            "rests on",
            step.uses.iter().map(|own| self.citation(own)),
            out,
        )?;
        write!(out, "</div>")
    }

    /// The step as the fix leaves it.
    fn mended(&self, fix: &Fix) -> Option<String> {
        let halves = self
            .section
            .halves(fix.mended.as_ref()?.each_ref().map(String::as_str));
        let [left, right] =
            [0, 1].map(|half| with_changes_marked(&self.halves[half], &halves[half]));
        let omits_left = self.section.continues_chain(self.index) && halves[0] == self.halves[0];
        Some(if omits_left { right } else { left + &right })
    }

    /// The source of the side, with what the fix takes out and puts in.
    fn edit(&self, fix: &Fix) -> String {
        let text = &self.section.file.text;
        let mut spans = sides(self.step).map(|(_, span)| span);
        let around = spans.find(|side| side.covers(fix.span)).unwrap_or(fix.span);
        let before = escape(text.slice(Span::new(around.start, fix.span.start)));
        let after = escape(text.slice(Span::new(fix.span.end, around.end)));
        let (old, new) = (escape(text.slice(fix.span)), escape(&fix.new));
        format!("<pre>{before}<del>{old}</del><ins>{new}</ins>{after}</pre>")
    }

    /// Where a statement stands, and what it says.
    fn citation(&self, used: &Use) -> String {
        let mut place = match used.span {
            Some(span) => format!("line {}", self.section.file.position(span).line),
            None => "deriv.toml".to_owned(),
        };
        if let Some(label) = &used.label {
            place += &format!(" ({})", escape(label));
        }
        let anchor = used.span.and_then(|span| self.section.anchor_within(span));
        if let Some(anchor) = anchor {
            place = format!(r##"<a href="#{anchor}">{place}</a>"##);
        }
        let statement = self
            .section
            .typesetter
            .sentence(used.latex.as_deref().unwrap_or_default());
        format!("<cite>{place}</cite> {statement}")
    }
}

/// Nothing, if there are no items.
fn write_list(
    title: &str,
    items: impl IntoIterator<Item = String>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let items: String = items
        .into_iter()
        .map(|item| format!("<dd>{item}</dd>"))
        .collect();
    if items.is_empty() {
        return Ok(());
    }
    write!(out, "<dl><dt>{title}</dt>{items}</dl>")
}
