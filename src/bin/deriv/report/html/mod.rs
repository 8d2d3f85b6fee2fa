//! One page that needs no network and runs no script.

mod math;
mod plot;

use std::io::{self, Write};

use deriv::{Span, Step, Verdict};
use html_escape::encode_safe as escape;

use self::math::Typesetter;
use super::{Run, TALLIES, summary};
use crate::checked::{CheckedFile, Diagnostic, sides};

pub fn write(run: &Run, out: &mut dyn Write) -> io::Result<()> {
    let summary = summary(run.files);
    write!(
        out,
        r#"<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>deriv: {summary}</title>
<style>
{}</style>
</head>
<body>
<header><h1>deriv</h1><p>{summary}</p>
<p class="legend">"#,
        include_str!("style.css")
    )?;
    for (verdict, _) in TALLIES {
        write!(
            out,
            r#"<span class="{0}">{1} {0}</span> "#,
            verdict.name(),
            mark(verdict)
        )?;
    }
    writeln!(out, "</p></header>")?;
    write_contents(run.files, out)?;
    let typesetter = Typesetter::default();
    for (number, file) in run.files.iter().enumerate() {
        if !file.report.steps.is_empty() || file.problem_diagnostics().next().is_some() {
            Section {
                file,
                number,
                typesetter: &typesetter,
            }
            .write(out)?;
        }
    }
    writeln!(out, "</body>\n</html>")
}

/// Links to the flagged steps, which a long page would bury.
fn write_contents(files: &[CheckedFile], out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "<nav>")?;
    for (number, file) in files.iter().enumerate() {
        for (index, step) in file.report.steps.iter().enumerate() {
            if step.verdict.is_flagged() && !file.is_echo(index) {
                let (class, mark, place) = (
                    step.verdict.name(),
                    mark(step.verdict),
                    file.place(step.sign),
                );
                writeln!(
                    out,
                    r##"<a class="{class}" href="#step-{number}-{index}">{mark} {}</a>"##,
                    escape(&place)
                )?;
            }
        }
    }
    writeln!(out, "</nav>")
}

/// The part of the page that shows one file.
struct Section<'a> {
    file: &'a CheckedFile,
    number: usize,
    typesetter: &'a Typesetter,
}

impl Section<'_> {
    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(
            out,
            "<section>\n<h2>{}</h2>",
            escape(&self.file.name.to_string_lossy())
        )?;
        for problem in self.file.problem_diagnostics() {
            let (kind, line) = (problem.kind, self.file.position(problem.span).line);
            let message = sentence(&problem.full_message("; "));
            writeln!(
                out,
                r#"<p class="finding {kind}">{kind} on line {line}: {message}</p>"#
            )?;
        }
        let mut previous: Option<&Step> = None;
        for (index, step) in self.file.report.steps.iter().enumerate() {
            let starts_derivation =
                previous.is_none_or(|previous| previous.derivation_index != step.derivation_index);
            if starts_derivation && !step.derivation.is_empty() {
                writeln!(out, "<h3>{}</h3>", escape(&step.derivation))?;
            }
            let continues_chain =
                previous.is_some_and(|previous| previous.right.span == step.left.span);
            self.write_step(index, step, continues_chain, out)?;
            previous = Some(step);
        }
        writeln!(out, "</section>")
    }

    fn write_step(
        &self,
        index: usize,
        step: &Step,
        continues_chain: bool,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let (number, verdict, mark) = (self.number, step.verdict.name(), mark(step.verdict));
        let line = self.file.position(step.sign).line;
        let left = if continues_chain {
            String::new()
        } else {
            self.typesetter.html(&step.left.latex)
        };
        // The empty group gives the sign its usual spacing.
        let right = self
            .typesetter
            .html(&format!("{{}}{} {}", step.relation, step.right.latex));
        let class = if continues_chain {
            "step continued"
        } else {
            "step"
        };
        let open = if step.verdict.is_flagged() {
            " open"
        } else {
            ""
        };
        writeln!(
            out,
            r#"<details class="{class} {verdict}" id="step-{number}-{index}"{open}><summary>
<span class="line">{line}</span><span class="mark" role="img" aria-label="{verdict}" title="{verdict}">{mark}</span>
<span class="formula">{left}{right}</span></summary>"#
        )?;
        write!(out, r#"<div class="finding"><div>"#)?;
        if self.file.is_echo(index) {
            write!(
                out,
                "<p><b>{verdict}</b> for the same reason as the step above</p></div>"
            )?;
        } else {
            self.write_finding(step, out)?;
            write!(
                out,
                "</div>{}",
                step.plot.as_ref().and_then(plot::svg).unwrap_or_default()
            )?;
        }
        writeln!(out, "</div></details>")
    }

    fn write_finding(&self, step: &Step, out: &mut dyn Write) -> io::Result<()> {
        write!(
            out,
            "<p><b>{}</b>: {}</p>",
            step.verdict.name(),
            sentence(&step.reason)
        )?;
        for detail in Diagnostic::of_step(step).details() {
            write!(out, "<p>{}</p>", sentence(&detail))?;
        }
        let Some(fix) = &step.fix else { return Ok(()) };
        let text = &self.file.text;
        let side = sides(step)
            .map(|(_, span)| span)
            .find(|side| side.covers(fix.span));
        let around = side.unwrap_or(fix.span);
        let before = escape(text.slice(Span::new(around.start, fix.span.start)));
        let after = escape(text.slice(Span::new(fix.span.end, around.end)));
        let (old, new) = (escape(text.slice(fix.span)), escape(&fix.new));
        write!(
            out,
            "<pre>now:   {before}<del>{old}</del>{after}\nfixed: {before}<ins>{new}</ins>{after}</pre>"
        )
    }
}

/// Escapes a message, and sets what it quotes in backticks as code.
fn sentence(text: &str) -> String {
    let piece = |(index, piece)| match index % 2 {
        0 => escape(piece).into_owned(),
        _ => format!("<code>{}</code>", escape(piece)),
    };
    text.split('`').enumerate().map(piece).collect()
}

fn mark(verdict: Verdict) -> char {
    match verdict {
        Verdict::Proved => '✓',
        Verdict::Agrees => '≈',
        Verdict::Conditional => '◐',
        Verdict::Broken => '✗',
        Verdict::Suspect => '!',
        Verdict::Unchecked => '?',
        Verdict::Given => '•',
    }
}
