//! A text in, verdicts out: tries the readings of each step and weighs the evidence.
//!
//! `.deriv` text and notes share the way a step is posed ([`link`]) and mended ([`mend`]). They differ in where
//! its meaning comes from: [`declared`] takes the statements at their word, while [`notes`] looks
//! for a hypothesis under which a step holds ([`search`]), and judges how much a failure proves ([`weigh`]).

mod atoms;
mod declared;
mod derivation;
mod evidence;
mod excuse;
mod facts;
mod hypothesis;
mod link;
mod memory;
mod mend;
mod notes;
pub mod old_claim;
mod open_world;
mod pose;
mod role;
mod rule;
mod search;
mod state;
#[cfg(test)]
mod tests;
mod variations;
mod weigh;

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use derivation::Derivation;
use facts::Facts;
use memory::Memory;

use crate::document::{self, Format, Source};
use crate::outcome::{Problem, Report, Step, Verdict};
use crate::span::Span;

/// Settings that hold for a whole run.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Mixed into the random points of every step.
    pub seed: u64,
    /// The significant digits to which closed forms are compared. At most [`Options::MOST_DIGITS`].
    pub digits: u32,
    /// Whether to record how each side was read.
    pub details: bool,
    /// Whether to plot the sides of flagged steps.
    pub plots: bool,
}

impl Options {
    /// The largest value of `digits`.
    pub const MOST_DIGITS: u32 = 1000;
}

impl Default for Options {
    fn default() -> Options {
        Options {
            seed: 0,
            digits: 50,
            details: false,
            plots: false,
        }
    }
}

/// Checks texts, in parallel on the current rayon pool. It remembers the derivations of the last text, so one
/// checker per open file rechecks only what an edit changed.
#[derive(Default)]
pub struct Checker {
    options: Options,
    /// The steps of each derivation, and where it then began, by all that its verdicts depend on.
    remembered: Mutex<FxHashMap<u128, (usize, Vec<Step>)>>,
    memory: Memory,
}

/// What every step of one text is judged with.
#[derive(Clone, Copy)]
struct Context<'a> {
    options: Options,
    format: Format,
    /// The text of the whole file.
    file: &'a str,
    derivation: &'a Derivation,
    facts: &'a Facts<'a>,
    memory: &'a Memory,
}

impl Checker {
    /// The stack, in bytes, that each thread of the pool needs for the deepest formula that is accepted.
    pub const STACK_SIZE: usize = 64 << 20;

    /// A checker with these settings.
    pub fn new(options: Options) -> Checker {
        Checker {
            options: Options {
                digits: options.digits.clamp(1, Options::MOST_DIGITS),
                ..options
            },
            ..Checker::default()
        }
    }

    /// Judges every step of a text.
    pub fn check(&self, source: &Source) -> Report {
        self.check_unless(source, &AtomicBool::new(false))
            .unwrap_or_default()
    }

    /// Like [`Checker::check`], but gives up soon after `cancelled` is set.
    pub fn check_unless(&self, source: &Source, cancelled: &AtomicBool) -> Option<Report> {
        let mut document = document::read(source);
        let mut report = Report {
            errors: std::mem::take(&mut document.errors),
            warnings: std::mem::take(&mut document.warnings),
            ..Report::default()
        };
        let derivations = derivation::prepare(document, &mut report.errors);
        let inheritance = facts::Inheritance::of(&derivations);
        let remembered = self
            .remembered
            .lock()
            .map(|remembered| remembered.clone())
            .unwrap_or_default();
        let judge = |(index, derivation): (usize, &Derivation)| {
            let facts = Facts::new(&derivations, index, &inheritance);
            let start = derivation.span.start;
            let key = crate::core::fingerprint(&(
                derivation.fingerprint,
                &source.text[derivation.span.range()],
                facts.inherited_fingerprint(),
            ));
            if let Some((earlier_start, steps)) = remembered.get(&key) {
                return Some((
                    key,
                    (
                        start,
                        steps
                            .iter()
                            .map(|step| moved(step.clone(), *earlier_start, start))
                            .collect(),
                    ),
                ));
            }
            let context = Context {
                options: self.options,
                format: source.format,
                file: source.text,
                derivation,
                facts: &facts,
                memory: &self.memory,
            };
            let runs = (0..derivation.runs.len())
                .into_par_iter()
                .with_max_len(1)
                .map(|run| (!cancelled.load(Ordering::Relaxed)).then(|| judge_run(context, run)));
            let mut steps: Vec<Step> = runs
                .collect::<Option<Vec<_>>>()?
                .into_iter()
                .flatten()
                .collect();
            mend::join_echoes(&mut steps);
            Some((key, (start, steps)))
        };
        let judged: Vec<_> = derivations
            .par_iter()
            .with_max_len(1)
            .enumerate()
            .map(judge)
            .collect();
        if let Ok(mut remembered) = self.remembered.lock() {
            if judged.iter().all(Option::is_some) {
                remembered.clear();
            }
            remembered.extend(judged.iter().flatten().cloned());
        }
        for (index, (derivation, judged)) in derivations.iter().zip(judged).enumerate() {
            let (_, (_, mut steps)) = judged?;
            report.warnings.extend(apply_skips(derivation, &mut steps));
            report.errors.extend(derivation.errors.iter().cloned());
            let titled = |step: Step| Step {
                derivation: derivation.title.clone(),
                derivation_index: index,
                ..step
            };
            report.steps.extend(
                steps
                    .into_iter()
                    .chain(derivation.refusals.iter().cloned())
                    .map(titled),
            );
        }
        report.steps.sort_by_key(|step| step.sign.start);
        report.errors.sort_by_key(|error| error.span);
        report.errors.dedup();
        Some(report)
    }
}

/// A fault in the checker costs one run of relations, never the file.
fn judge_run(context: Context, run: usize) -> Vec<Step> {
    let judge = || {
        if context.derivation.is_declared {
            declared::judge(context, run)
        } else {
            notes::judge(context, run)
        }
    };
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(judge)).unwrap_or_else(|_| {
        let reason =
            "the checker failed on this chain, which is a bug in deriv: please report the formula";
        link::links(context, run)
            .iter()
            .map(|link| link.step(Verdict::Unchecked, reason))
            .collect()
    })
}

/// The step of a derivation that has moved within its file.
fn moved(mut step: Step, from: usize, to: usize) -> Step {
    let spans = [&mut step.sign, &mut step.left.span, &mut step.right.span]
        .into_iter()
        .chain(&mut step.differences)
        .chain(step.fix.as_mut().map(|fix| &mut fix.span));
    spans.for_each(|span| *span = Span::new(span.start + to - from, span.end + to - from));
    step
}

/// Withdraws the verdicts that `skip` comments cover, and reports the comments that cover no alarm.
fn apply_skips(derivation: &Derivation, steps: &mut [Step]) -> Vec<Problem> {
    let mut needless = Vec::new();
    for (formula, skip) in &derivation.skips {
        let covered = steps
            .iter_mut()
            .filter(|step| formula.covers(step.sign))
            .enumerate();
        let mut is_needed = false;
        for (_, step) in
            covered.filter(|(position, _)| skip.step.is_none_or(|wanted| wanted == position + 1))
        {
            is_needed |= step.verdict.is_flagged() || step.verdict == Verdict::Unchecked;
            let (sign, relation, left, right) = (
                step.sign,
                step.relation.clone(),
                step.left.clone(),
                step.right.clone(),
            );
            *step = Step {
                sign,
                relation,
                left,
                right,
                verdict: Verdict::Given,
                reason: "skipped by a comment".to_owned(),
                ..Step::default()
            };
        }
        needless.extend((!is_needed).then(|| {
            Problem::new(
                skip.comment,
                "this `skip` is not needed: nothing that it covers is flagged",
            )
        }));
    }
    for position in 1..steps.len() {
        steps[position].echoes_previous &= steps[position - 1].verdict.is_flagged();
    }
    needless
}

/// The steps of a chain are shared between threads, since one may cost as much as a whole note.
fn in_parallel<'a, T: Send>(
    links: &[link::Link<'a>],
    judge: impl Fn(&link::Link<'a>) -> T + Sync + Send,
) -> Vec<T> {
    links.par_iter().with_max_len(1).map(judge).collect()
}
