//! Every step as one JSON document. Fields may be added; none changes its meaning within a version.

use std::borrow::Cow;
use std::collections::HashSet;
use std::io::{self, Write};

use deriv::{Problem, Span, Step, Use};
use serde::{Serialize, Serializer};

use super::{Run, write_json};
use crate::checked::CheckedFile;

const VERSION: u32 = 1;

pub fn write(run: &Run, out: &mut dyn Write) -> io::Result<()> {
    write_json(
        &Document {
            version: VERSION,
            files: run.files,
        },
        out,
    )
}

#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    #[serde(serialize_with = "file_by_file")]
    files: &'a [CheckedFile],
}

#[derive(Serialize)]
struct FileRecord<'a> {
    path: Cow<'a, str>,
    errors: Vec<ProblemRecord<'a>>,
    warnings: Vec<ProblemRecord<'a>>,
    steps: Vec<StepRecord<'a>>,
}

#[derive(Serialize)]
struct Location {
    line: usize,
    column: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    cell: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cell_line: Option<usize>,
}

#[derive(Serialize)]
struct ProblemRecord<'a> {
    #[serde(flatten)]
    location: Location,
    message: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<&'a str>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    preexisting: bool,
}

#[derive(Serialize)]
struct StepRecord<'a> {
    derivation: &'a str,
    #[serde(flatten)]
    location: Location,
    relation: &'a str,
    verdict: &'static str,
    reason: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    counterexample: Option<CounterexampleRecord<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    differences: Vec<DifferenceRecord<'a>>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    hints: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    fix: Option<FixRecord<'a>>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    assuming: &'a [String],
    #[serde(skip_serializing_if = "Vec::is_empty")]
    uses: Vec<UseRecord<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    compared_with: Vec<UseRecord<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rule: Option<&'static str>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    echoes_previous: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    preexisting: bool,
}

#[derive(Serialize)]
struct CounterexampleRecord<'a> {
    #[serde(serialize_with = "as_object")]
    values: &'a [(String, String)],
    left: &'a str,
    right: &'a str,
}

#[derive(Serialize)]
struct UseRecord<'a> {
    role: &'static str,
    #[serde(flatten)]
    location: Option<Location>,
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<&'a str>,
}

#[derive(Serialize)]
struct DifferenceRecord<'a> {
    #[serde(flatten)]
    location: Location,
    text: &'a str,
}

#[derive(Serialize)]
struct FixRecord<'a> {
    #[serde(flatten)]
    location: Location,
    old: &'a str,
    new: &'a str,
    message: &'a str,
    is_only: bool,
}

/// Converts each file as it is written, so that the records of only one are in memory.
fn file_by_file<S: Serializer>(files: &[CheckedFile], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(files.iter().map(|file| {
        FileRecord {
            path: file.name.to_string_lossy(),
            errors: problem_records(file, &file.report.errors, &file.preexisting_errors),
            warnings: problem_records(file, &file.report.warnings, &HashSet::new()),
            steps: file
                .report
                .steps
                .iter()
                .enumerate()
                .map(|(index, step)| step_record(file, index, step))
                .collect(),
        }
    }))
}

fn as_object<S: Serializer>(values: &[(String, String)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(values.iter().map(|(name, value)| (name, value)))
}

fn location(file: &CheckedFile, span: Span) -> Location {
    let position = file.position(span);
    let (cell, cell_line) = file
        .cell(span)
        .map(|position| (position.cell, position.line))
        .unzip();
    Location {
        line: position.line,
        column: position.column,
        cell,
        cell_line,
    }
}

fn problem_records<'a>(
    file: &CheckedFile,
    problems: &'a [Problem],
    preexisting: &HashSet<usize>,
) -> Vec<ProblemRecord<'a>> {
    let record = |(index, problem): (usize, &'a Problem)| ProblemRecord {
        location: location(file, problem.span),
        message: &problem.message,
        hint: problem.hint.as_deref(),
        preexisting: preexisting.contains(&index),
    };
    problems.iter().enumerate().map(record).collect()
}

fn use_records<'a>(file: &CheckedFile, uses: &'a [Use]) -> Vec<UseRecord<'a>> {
    let record = |used: &'a Use| UseRecord {
        role: used.role.name(),
        location: used.span.map(|span| location(file, span)),
        label: used.label.as_deref(),
    };
    uses.iter().map(record).collect()
}

fn step_record<'a>(file: &'a CheckedFile, index: usize, step: &'a Step) -> StepRecord<'a> {
    let difference = |&span: &Span| DifferenceRecord {
        location: location(file, span),
        text: file.text.slice(span),
    };
    StepRecord {
        derivation: &step.derivation,
        location: location(file, step.sign),
        relation: &step.relation,
        verdict: step.verdict.name(),
        reason: &step.reason,
        counterexample: step
            .counterexample
            .as_ref()
            .map(|counterexample| CounterexampleRecord {
                values: &counterexample.values,
                left: &counterexample.left,
                right: &counterexample.right,
            }),
        differences: step.differences.iter().map(difference).collect(),
        hints: &step.hints,
        fix: step.fix.as_ref().map(|fix| FixRecord {
            location: location(file, fix.span),
            old: file.text.slice(fix.span),
            new: &fix.new,
            message: &fix.message,
            is_only: fix.is_only,
        }),
        assuming: &step.assuming,
        uses: use_records(file, &step.uses),
        compared_with: use_records(file, &step.compared_with),
        rule: step.ruling.as_ref().map(|ruling| ruling.rule),
        echoes_previous: step.echoes_previous,
        preexisting: file.preexisting.contains(&index),
    }
}
