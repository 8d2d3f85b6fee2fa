//! The output formats. To add one, write its module and give it a variant and an arm below.

mod coverage;
mod github;
mod html;
mod human;
mod json;
pub mod omissions;
mod sarif;
mod short;
mod snippet;

use std::io::{self, Write};

use clap::ValueEnum;
use deriv::Verdict;

pub use snippet::Snippets;

use crate::checked::{CheckedFile, Diagnostic, Policy, Selection};
use crate::terminal::counted;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum OutputFormat {
    /// Source lines with marks, and a summary
    Human,
    /// path:line:column: verdict: message
    Short,
    /// Every step, as one JSON document
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Annotations for GitHub Actions
    Github,
    /// One self-contained page with the formulas typeset
    Html,
}

impl OutputFormat {
    pub fn write(self, run: &Run, out: &mut dyn Write) -> io::Result<()> {
        match self {
            OutputFormat::Human => human::write(run, out),
            OutputFormat::Short => short::write(run, out),
            OutputFormat::Json => json::write(run, out),
            OutputFormat::Sarif => sarif::write(run, out),
            OutputFormat::Github => github::write(run, out),
            OutputFormat::Html => html::write(run, out),
        }
    }

    /// Whether the format shows plots, which take time to make.
    pub fn needs_details(self) -> bool {
        self == OutputFormat::Html
    }
}

/// Everything that a report is made from.
pub struct Run<'a> {
    pub files: &'a [CheckedFile],
    pub policy: Policy,
    pub selection: Selection,
    /// Whether every step gets a line.
    pub verbose: bool,
}

/// The verdicts in the order of the summary, each with its word there.
const TALLIES: [(Verdict, &str); 7] = [
    (Verdict::Proved, "proved"),
    (Verdict::Agrees, "agree"),
    (Verdict::Conditional, "conditional"),
    (Verdict::Broken, "broken"),
    (Verdict::Suspect, "suspect"),
    (Verdict::Unchecked, "unchecked"),
    (Verdict::Given, "given"),
];

impl Run<'_> {
    fn diagnostics<'a>(&self, file: &'a CheckedFile) -> Vec<Diagnostic<'a>> {
        file.diagnostics(self.policy, self.selection)
    }
}

/// Such as `3 steps: 2 proved, 1 broken`.
fn summary(files: &[CheckedFile]) -> String {
    let steps = || files.iter().flat_map(|file| &file.report.steps);
    let tallies: Vec<String> = TALLIES
        .iter()
        .map(|&(verdict, word)| (steps().filter(|step| step.verdict == verdict).count(), word))
        .filter(|&(count, _)| count > 0)
        .map(|(count, word)| format!("{count} {word}"))
        .collect();
    let mut summary = match steps().count() {
        0 if files.is_empty() => "no notes to check".to_owned(),
        0 => format!("no steps in {}", counted(files.len(), "file")),
        count => format!("{}: {}", counted(count, "step"), tallies.join(", ")),
    };
    let total = |count: fn(&CheckedFile) -> usize| files.iter().map(count).sum();
    let remarks = [
        (total(|file| file.new_errors().count()), "error", ""),
        (
            total(|file| file.preexisting_errors.len()),
            "error",
            " from before",
        ),
        (
            total(|file| file.preexisting.len()),
            "step",
            " that failed before",
        ),
    ];
    for (count, noun, qualifier) in remarks {
        if count > 0 {
            summary += &format!("; {}{qualifier}", counted(count, noun));
        }
    }
    summary
}

/// Writes one JSON document and a line break.
fn write_json(document: &impl serde::Serialize, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer(&mut *out, document)?;
    writeln!(out)
}
