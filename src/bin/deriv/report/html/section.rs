//! The part of the page that shows one file.

use std::io::{self, Write};

use deriv::{Span, Step};
use html_escape::encode_safe as escape;

use super::finding::Finding;
use super::math::{Typesetter, message};
use super::{filter, mark};
use crate::checked::CheckedFile;

pub struct Section<'a> {
    pub file: &'a CheckedFile,
    pub number: usize,
    pub typesetter: &'a Typesetter,
}

impl Section<'_> {
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let steps = &self.file.report.steps;
        // A message about the text has no verdict, and no filter hides it.
        let verdicts = match self.file.problem_diagnostics().next() {
            Some(_) => String::new(),
            None if steps.is_empty() => return Ok(()),
            None => filter::attribute(steps),
        };
        let name = self.file.name.to_string_lossy();
        writeln!(out, "<section {verdicts}>\n<h2>{}</h2>", escape(&name))?;
        for problem in self.file.problem_diagnostics() {
            let (kind, line) = (problem.kind, self.file.position(problem.span).line);
            let message = message(&problem.full_message("; "));
            writeln!(
                out,
                r#"<p class="finding {kind}">{kind} on line {line}: {message}</p>"#
            )?;
        }
        let mut first = 0;
        for derivation in steps.chunk_by(|one, next| one.derivation_index == next.derivation_index)
        {
            writeln!(out, "<div {}>", filter::attribute(derivation))?;
            if !derivation[0].derivation.is_empty() {
                writeln!(out, "<h3>{}</h3>", escape(&derivation[0].derivation))?;
            }
            for index in first..first + derivation.len() {
                self.write_step(index, out)?;
            }
            first += derivation.len();
            writeln!(out, "</div>")?;
        }
        writeln!(out, "</section>")
    }

    pub fn anchor(&self, index: usize) -> String {
        format!("step-{}-{index}", self.number)
    }

    /// The anchor of the first step in a part of the file.
    pub fn anchor_within(&self, span: Span) -> Option<String> {
        let steps = &self.file.report.steps;
        let index = steps.partition_point(|step| step.sign.start < span.start);
        span.covers(steps.get(index)?.sign)
            .then(|| self.anchor(index))
    }

    /// Whether the step's left side is the right side of the one before it.
    pub fn continues_chain(&self, index: usize) -> bool {
        let steps = &self.file.report.steps;
        index > 0 && steps[index - 1].right.span == steps[index].left.span
    }

    /// The left side, and the sign with the right side, so that a line can break between them.
    pub fn halves(&self, [left, sign, right]: [&str; 3]) -> [String; 2] {
        // The empty group gives the sign its usual spacing.
        [left, &format!("{{}}{sign} {right}")].map(|latex| self.typesetter.html(latex))
    }

    fn write_step(&self, index: usize, out: &mut dyn Write) -> io::Result<()> {
        let step: &Step = &self.file.report.steps[index];
        let (verdict, mark) = (step.verdict.name(), mark(step.verdict));
        let (anchor, verdicts) = (self.anchor(index), filter::attribute([step]));
        let line = self.file.position(step.sign).line;
        // A continued step keeps its left side too, for when a filter hides the step above.
        let halves = self.halves([&step.left.latex, &step.relation, &step.right.latex]);
        let [left, right] = &halves;
        let continued = if self.continues_chain(index) {
            " continued"
        } else {
            ""
        };
        let open = if step.verdict.is_flagged() {
            " open"
        } else {
            ""
        };
        writeln!(
            out,
            r#"<details class="step {verdict}{continued}" id="{anchor}" {verdicts}{open}><summary>
<span class="line">{line}</span><span class="mark" role="img" aria-label="{verdict}" title="{verdict}">{mark}</span>
<span class="formula"><span class="first">{left}</span>{right}</span></summary>"#
        )?;
        let finding = Finding {
            section: self,
            step,
            index,
            halves: &halves,
        };
        finding.write(out)?;
        writeln!(out, "</details>")
    }
}
