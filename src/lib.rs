//! Checks written mathematics the way a compiler checks code: a text in, a verdict on each step out.
//!
//! ```
//! use deriv::{Checker, Format, Options, Source, Verdict};
//!
//! let text = "(x + 1)^2 = x^2 + 2x + 1 = x^2 + 2x - 1";
//! let report = Checker::new(Options::default()).check(&Source { text, format: Format::Deriv, home: None });
//!
//! let verdicts: Vec<Verdict> = report.steps.iter().map(|step| step.verdict).collect();
//! assert_eq!(verdicts, [Verdict::Proved, Verdict::Broken]);
//! assert_eq!(report.steps[1].fix.as_ref().map(|fix| fix.new.as_str()), Some("+"));
//! ```
//!
//! For text that you do not control, run the checker in a rayon pool whose threads have [`Checker::STACK_SIZE`].

#![deny(missing_docs, unsafe_code)]

mod argument;
mod checker;
mod core;
mod decide;
mod document;
mod elaborate;
mod expansion;
mod flint;
mod judge;
mod notation;
mod numeric;
mod outcome;
mod prose;
mod rational;
mod repair;
mod report;
mod span;
mod symbolic;
mod theory;

pub use checker::{Checker, Options};
pub use document::{Files, Format, Project, Source, notebook_cells};
pub use outcome::{
    Blocker, ComplexPart, Counterexample, Fix, Plot, Plotted, Problem, Report, Role, Ruling, Side,
    Step, Use, Verdict,
};
pub use report::function_reference;
pub use span::Span;
