//! A file with its verdicts: where each one is, what it means for the run, and what to say about it.

mod cells;
mod diagnostic;
mod policy;
mod text;

use std::collections::HashSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use deriv::{Checker, Format, Problem, Report, Source, Span, Step};
use itertools::Itertools;

pub use diagnostic::{Diagnostic, Selection, Severity, explanation};
pub use policy::{Policy, Status};
pub use text::{Position, Text, Unit};

use self::cells::{CellPosition, Cells};

pub struct CheckedFile {
    /// The path as the user would write it.
    pub name: PathBuf,
    pub text: Text,
    pub report: Report,
    /// The indices of the steps that already failed at the commit given to `--since`.
    pub preexisting: HashSet<usize>,
    /// Likewise, the indices of its errors.
    pub preexisting_errors: HashSet<usize>,
    /// Whether it is checked only because a macro or a setting has changed.
    pub is_influenced: bool,
    cells: Cells,
}

impl CheckedFile {
    /// Checks a text, unless `cancelled` is set meanwhile. A panic costs this file alone.
    pub fn check(
        name: &Path,
        source: &Source,
        checker: &Checker,
        cancelled: &AtomicBool,
    ) -> Option<CheckedFile> {
        match catch_unwind(AssertUnwindSafe(|| checker.check_unless(source, cancelled))) {
            Ok(report) => Some(CheckedFile::new(name, source.text, source.format, report?)),
            Err(_) => Some(CheckedFile::refused(
                name,
                "checking failed, which is a bug in deriv".to_owned(),
            )),
        }
    }

    fn new(name: &Path, text: &str, format: Format, report: Report) -> CheckedFile {
        // Every file is held until the report is written, so a text that nothing will quote is dropped.
        let is_quoted =
            !(report.steps.is_empty() && report.errors.is_empty() && report.warnings.is_empty());
        let text = if is_quoted { text } else { "" };
        let cells = if format == Format::Notebook {
            Cells::of(text)
        } else {
            Cells::default()
        };
        CheckedFile {
            name: name.to_owned(),
            text: Text::new(text.to_owned()),
            report,
            preexisting: HashSet::new(),
            preexisting_errors: HashSet::new(),
            is_influenced: false,
            cells,
        }
    }

    /// A file that was not checked, for this reason.
    pub fn refused(name: &Path, message: String) -> CheckedFile {
        let errors = vec![Problem {
            span: Span::default(),
            message,
            hint: None,
        }];
        CheckedFile::new(
            name,
            "",
            Format::Deriv,
            Report {
                errors,
                ..Report::default()
            },
        )
    }

    /// The indices of the steps that deserve a message and did not fail before.
    pub fn new_failures(&self, policy: Policy) -> impl Iterator<Item = usize> {
        let reported = self
            .report
            .steps
            .iter()
            .positions(move |step| policy.reports(step));
        reported.filter(|index| !self.preexisting.contains(index))
    }

    /// The indices of the errors that were not there before.
    pub fn new_errors(&self) -> impl Iterator<Item = usize> {
        (0..self.report.errors.len()).filter(|index| !self.preexisting_errors.contains(index))
    }

    /// Such as `on line 4`, or `in cell 2, line 4`.
    pub fn whereabouts(&self, span: Span) -> String {
        match self.cell(span) {
            Some(cell) => format!("in {cell}"),
            None => format!("on line {}", self.position(span).line),
        }
    }

    /// The line and column at which a span starts.
    pub fn position(&self, span: Span) -> Position {
        self.text.position(span.start, Unit::Character)
    }

    /// In a notebook, the cell in which a span starts.
    pub fn cell(&self, span: Span) -> Option<CellPosition> {
        self.cells.position(span.start)
    }

    /// Where a span starts, as `path:line:column`.
    pub fn place(&self, span: Span) -> String {
        let Position { line, column } = self.position(span);
        format!("{}:{line}:{column}", self.name.display())
    }

    /// The step that a cursor at this offset points to: of those around it, the one with the nearest sign.
    pub fn step_at(&self, offset: usize) -> Option<&Step> {
        let around = self
            .report
            .steps
            .iter()
            .filter(|step| extent(step).covers(Span::new(offset, offset)));
        // In a chain, a line belongs to the step that arrives at it rather than to the one that leaves it.
        around.min_by_key(|step| (offset < step.sign.start, step.sign.start.abs_diff(offset)))
    }
}

/// A step's sign with both of its sides.
pub fn extent(step: &Step) -> Span {
    sides(step).fold(step.sign, |extent, (_, side)| extent.join(side))
}

/// The sides of a step that stand in the text, with their names.
pub fn sides(step: &Step) -> impl Iterator<Item = (&'static str, Span)> {
    [("left", step.left.span), ("right", step.right.span)]
        .into_iter()
        .filter(|(_, span)| span.start < span.end)
}
