//! Finds the steps of a note that held at an earlier commit and fail now.

use std::collections::{HashMap, HashSet};

use deriv::{Span, Step, Verdict};

use super::failures::{Name, bare, names};
use crate::checked::CheckedFile;

/// A side that has kept less of its text, from 0 to 1, was replaced and not edited.
const LEAST_LIKENESS: f64 = 0.5;

/// Whether the step fails without being broken, so that its past could tip the balance.
pub fn is_in_doubt(step: &Step) -> bool {
    step.ruling.is_some() && step.verdict != Verdict::Broken && !step.verdict.is_confirmed()
}

/// The signs of the steps in doubt that are an old confirmed step, or that step with one side edited.
pub fn held_before(old: &[CheckedFile], new: &CheckedFile) -> Vec<Span> {
    let old_steps = || old.iter().flat_map(named_steps);
    let still_confirmed: HashSet<Name> = named_steps(new)
        .filter(|(step, _)| step.verdict.is_confirmed())
        .flat_map(|(_, names)| names)
        .collect();
    let old_doubts: HashSet<Name> = old_steps()
        .filter(|(step, _)| !step.verdict.is_confirmed())
        .flat_map(|(_, names)| names)
        .collect();
    let mut lost = Lost::default();
    for (step, names) in old_steps() {
        if step.verdict.holds() && !names.iter().any(|name| still_confirmed.contains(name)) {
            lost.add(step, names);
        }
    }
    named_steps(new)
        .filter(|(step, names)| {
            is_in_doubt(step)
                && !names.iter().any(|name| old_doubts.contains(name))
                && lost.has(step, names)
        })
        .map(|(step, _)| step.sign)
        .collect()
}

fn named_steps(file: &CheckedFile) -> impl Iterator<Item = (&Step, [Name; 2])> {
    let steps = file.report.steps.iter();
    steps.map(|step| (step, names(file, step)))
}

/// The steps that held and are no longer confirmed.
#[derive(Default)]
struct Lost<'a> {
    names: HashSet<(&'a str, Name)>,
    other_sides: HashMap<Half<'a>, Vec<String>>,
}

/// A step without one of its sides.
#[derive(PartialEq, Eq, Hash)]
struct Half<'a> {
    derivation: &'a str,
    relation: &'a str,
    is_left: bool,
    side: String,
}

impl<'a> Lost<'a> {
    fn add(&mut self, step: &'a Step, names: [Name; 2]) {
        self.names
            .extend(names.map(|name| (&*step.derivation, name)));
        for (half, other) in halves(step) {
            self.other_sides.entry(half).or_default().push(other);
        }
    }

    fn has(&self, step: &'a Step, names: &[Name; 2]) -> bool {
        let is_same = |name: &Name| self.names.contains(&(&*step.derivation, name.clone()));
        let is_edited = |(half, after): &(Half<'a>, String)| {
            let mut befores = self.other_sides.get(half).into_iter().flatten();
            befores.any(|before| strsim::sorensen_dice(before, after) >= LEAST_LIKENESS)
        };
        names.iter().any(is_same) || halves(step).iter().any(is_edited)
    }
}

/// Each half of a step, with the side that it lacks.
fn halves(step: &Step) -> [(Half<'_>, String); 2] {
    [
        (true, &step.left, &step.right),
        (false, &step.right, &step.left),
    ]
    .map(|(is_left, kept, other)| {
        let half = Half {
            derivation: &step.derivation,
            relation: &step.relation,
            is_left,
            side: bare(&kept.latex),
        };
        (half, bare(&other.latex))
    })
}
