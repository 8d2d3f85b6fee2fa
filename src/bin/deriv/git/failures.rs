//! The failures of earlier files. They are known by their formulas, so they may move.

use std::collections::HashMap;

use deriv::{Problem, Span, Step, Verdict};

use crate::checked::{CheckedFile, Policy};

/// How many bytes of its line, on each side, identify an error. A line may be a whole notebook.
const ERROR_MARGIN: usize = 400;

/// A text by which a failure is known again, without its spacing and alignment.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Name {
    /// A step as it is typed, which outlasts a change to its macros.
    Written(String),
    /// A step with its macros expanded, which outlasts their renaming and a move to another format.
    Expanded(String),
    /// A message, with the line that it is about.
    Error(String, String),
}

/// Each one excuses a single failure, since a mistake that was copied is a new mistake.
#[derive(Default)]
pub struct Failures {
    by_name: HashMap<(Name, Excuse), Vec<usize>>,
    is_spent: Vec<bool>,
}

/// What an earlier failure excuses.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Excuse {
    /// What was false already has got no worse, whatever it is now.
    Anything,
    Only(Verdict),
}

impl Failures {
    pub fn of(files: &[CheckedFile], policy: Policy) -> Failures {
        let mut failures = Failures::default();
        for file in files {
            for step in file.report.steps.iter().filter(|step| policy.reports(step)) {
                let excuse = if step.verdict.is_flagged() {
                    Excuse::Anything
                } else {
                    Excuse::Only(step.verdict)
                };
                failures.add(names(file, step), excuse);
            }
            for error in &file.report.errors {
                failures.add([error_name(file, error)], Excuse::Anything);
            }
        }
        failures
    }

    pub fn is_empty(&self) -> bool {
        self.is_spent.is_empty()
    }

    pub fn absorb(&mut self, other: Failures) {
        let offset = self.is_spent.len();
        self.is_spent.extend(other.is_spent);
        for (key, indices) in other.by_name {
            let known = self.by_name.entry(key).or_default();
            known.extend(indices.iter().map(|index| index + offset));
        }
    }

    /// Marks those failures of a file that are among these.
    pub fn forgive(&mut self, file: &mut CheckedFile, policy: Policy) {
        for index in file.new_failures(policy).collect::<Vec<usize>>() {
            let step = &file.report.steps[index];
            let mut keys = itertools::iproduct!(
                names(file, step),
                [Excuse::Only(step.verdict), Excuse::Anything]
            );
            if keys.any(|key| self.spend(&key)) {
                file.preexisting.insert(index);
            }
        }
        for index in file.new_errors().collect::<Vec<usize>>() {
            let name = error_name(file, &file.report.errors[index]);
            if self.spend(&(name, Excuse::Anything)) {
                file.preexisting_errors.insert(index);
            }
        }
    }

    fn add(&mut self, names: impl IntoIterator<Item = Name>, excuse: Excuse) {
        for name in names {
            let known = self.by_name.entry((name, excuse)).or_default();
            known.push(self.is_spent.len());
        }
        self.is_spent.push(false);
    }

    fn spend(&mut self, key: &(Name, Excuse)) -> bool {
        while let Some(index) = self.by_name.get_mut(key).and_then(Vec::pop) {
            if !std::mem::replace(&mut self.is_spent[index], true) {
                return true;
            }
        }
        false
    }
}

pub fn names(file: &CheckedFile, step: &Step) -> [Name; 2] {
    let claim =
        |[left, right]: [&str; 2]| format!("{}\0{}\0{}", bare(left), step.relation, bare(right));
    let sides = [&step.left, &step.right];
    [
        Name::Written(claim(sides.map(|side| file.text.slice(side.span)))),
        Name::Expanded(claim(sides.map(|side| side.latex.as_str()))),
    ]
}

fn error_name(file: &CheckedFile, error: &Problem) -> Name {
    let line = if error.span == Span::default() {
        Span::default()
    } else {
        file.text.line_around(error.span, ERROR_MARGIN)
    };
    Name::Error(error.message.clone(), bare(file.text.slice(line)))
}

/// A formula without its spacing and alignment.
pub fn bare(formula: &str) -> String {
    let is_layout = |character: char| character.is_whitespace() || character == '&';
    formula.replace(r"\\", "").replace(is_layout, "")
}
