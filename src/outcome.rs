//! What checking a text yields. Every output format renders these records and nothing else.

use crate::span::Span;

/// The verdicts on one text.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// Every step, in source order.
    pub steps: Vec<Step>,
    /// Syntax errors in `.deriv` text, and refusals of the whole file.
    pub errors: Vec<Problem>,
    /// Remarks that do not fail a run, such as a `skip` that is not needed.
    pub warnings: Vec<Problem>,
}

/// Something wrong with the text rather than with its mathematics.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// The smallest piece of text at fault.
    pub span: Span,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub hint: Option<String>,
}

impl Problem {
    pub(crate) fn new(span: Span, message: impl Into<String>) -> Problem {
        Problem {
            span,
            message: message.into(),
            hint: None,
        }
    }
}

/// How a step was judged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Verdict {
    /// The sides have the same normal form.
    Proved,
    /// The relation holds at every point tried.
    Agrees,
    /// Notes only: it holds under a mathematical assumption that the note does not give.
    Conditional,
    /// False, with evidence.
    Broken,
    /// Notes only: false as far as can be told, but something unstated could explain it.
    Suspect,
    /// Not decided.
    #[default]
    Unchecked,
    /// Skipped by a comment or, in notes, a definition, a premise or a posed equation.
    Given,
}

impl Verdict {
    /// The verdict's name in every output format.
    pub fn name(self) -> &'static str {
        match self {
            Verdict::Proved => "proved",
            Verdict::Agrees => "agrees",
            Verdict::Conditional => "conditional",
            Verdict::Broken => "broken",
            Verdict::Suspect => "suspect",
            Verdict::Unchecked => "unchecked",
            Verdict::Given => "given",
        }
    }

    /// Whether the step holds, if only on a condition.
    pub fn is_confirmed(self) -> bool {
        self.holds() || self == Verdict::Conditional
    }

    /// Whether the step holds by what the text says.
    pub fn holds(self) -> bool {
        matches!(self, Verdict::Proved | Verdict::Agrees)
    }

    /// Whether the step was found false.
    pub fn is_flagged(self) -> bool {
        matches!(self, Verdict::Broken | Verdict::Suspect)
    }
}

/// One relation sign and the claim that it makes about its two neighbours.
#[derive(Clone, Debug, Default)]
pub struct Step {
    /// The title of the derivation; empty before the first title.
    pub derivation: String,
    /// Tells apart derivations that share a title. It rises through the text.
    pub derivation_index: usize,
    /// Whether the step is `.deriv` text, a file or a fenced block, where `unchecked` fails the run.
    pub declared: bool,
    /// The relation sign.
    pub sign: Span,
    /// The sign in LaTeX, such as `=` or `\le`.
    pub relation: String,
    /// The side before the sign.
    pub left: Side,
    /// The side after the sign.
    pub right: Side,
    /// The judgement.
    pub verdict: Verdict,
    /// How the verdict was reached or, for `unchecked`, what would let the step be decided.
    pub reason: String,
    /// A point at which the step fails.
    pub counterexample: Option<Counterexample>,
    /// The smallest parts of the source in which the sides differ.
    pub differences: Vec<Span>,
    /// Advice, such as "the right side is the left times m".
    pub hints: Vec<String>,
    /// An edit under which the step was checked again and held.
    pub fix: Option<Fix>,
    /// Whether this step fails only because it leaves the faulty line that the step before it entered.
    /// People are shown one message for both.
    pub echoes_previous: bool,
    /// The guessed domains, readings and facts that the verdict rests on, as sentences.
    pub assuming: Vec<String>,
    /// The same sentences with their formulas in LaTeX, between `\(` and `\)`. Present when
    /// [`Options::plots`](crate::Options) is set.
    pub assuming_latex: Vec<String>,
    /// The statements that the verdict rests on.
    pub uses: Vec<Use>,
    /// For a step of a note that was not confirmed: what was tried, as a sentence.
    pub tried: Option<String>,
    /// The earlier equations that it was compared with, in vain.
    pub compared_with: Vec<Use>,
    /// For a step of a note that fails: the row of the alarm policy that decided its verdict.
    pub ruling: Option<Ruling>,
    /// What keeps an unchecked step from being checked, in words that it shares with others.
    pub blocker: Option<Blocker>,
    /// Whether it is unchecked for a syntax error, which [`Report::errors`] lists.
    pub has_syntax_error: bool,
    /// Both sides against one variable. Present on flagged steps when [`Options::plots`](crate::Options) is set.
    pub plot: Option<Plot>,
}

/// A row of the alarm policy.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ruling {
    /// The name under which the manual lists the row.
    pub rule: &'static str,
    /// What the row found of the step, as clauses.
    pub evidence: Vec<&'static str>,
}

/// One cause of unchecked steps.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Blocker {
    /// What the steps have in common, such as "the unknown command `\mat`".
    pub cause: String,
    /// What would let them be checked.
    pub remedy: &'static str,
}

/// A `let`, an `assume` or a formula that a verdict rests on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Use {
    /// What it is for.
    pub role: Role,
    /// Where it stands. A statement of the project's settings has no place in the file.
    pub span: Option<Span>,
    /// Its printed tag, or else the key by which the text cites it.
    pub label: Option<String>,
    /// What it says, with its formulas in LaTeX between `\(` and `\)`. When [`Options::plots`](crate::Options) is
    /// set, it is present for the nearest of [`Step::uses`], unless they are very long.
    pub latex: Option<String>,
}

/// What a statement, or one sign of a chain, is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It names something.
    Definition,
    /// It poses an equation or a condition.
    Premise,
    /// It asserts something.
    Claim,
}

impl Role {
    /// The role's name in every output format.
    pub fn name(self) -> &'static str {
        match self {
            Role::Definition => "definition",
            Role::Premise => "premise",
            Role::Claim => "claim",
        }
    }
}

/// One side of a step.
#[derive(Clone, Debug, Default)]
pub struct Side {
    /// Where it stands.
    pub span: Span,
    /// Its LaTeX with macros expanded. It may hold the `&` and `\\` of an alignment.
    pub latex: String,
    /// How it was understood, as plain LaTeX. Present when [`Options::details`](crate::Options) is set.
    pub reading: Option<String>,
}

/// Values at which a step fails.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Counterexample {
    /// Each variable with its value, such as `("μ₀", "1/2")`.
    pub values: Vec<(String, String)>,
    /// The value of the left side there.
    pub left: String,
    /// The value of the right side there.
    pub right: String,
}

/// An edit that mends a step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    /// The text to replace; empty for an insertion.
    pub span: Span,
    /// The replacement as it must be stored: in a notebook it is already escaped for JSON.
    pub new: String,
    /// What is at fault, such as "this sign".
    pub label: String,
    /// The advice in full, such as "with `+` here, this step and the next hold".
    pub message: String,
    /// Whether the argument singles out this line and this typo, so that it may be applied unattended.
    pub is_only: bool,
    /// The left side, the sign and the right side after the edit, in LaTeX. Present when
    /// [`Options::plots`](crate::Options) is set.
    pub mended: Option<[String; 3]>,
}

/// A failed step along one variable, with the others held at the counterexample.
#[derive(Clone, Debug, PartialEq)]
pub struct Plot {
    /// The variable on the horizontal axis, in LaTeX.
    pub variable: String,
    /// Whether it takes only whole numbers.
    pub is_whole: bool,
    /// Its value at the counterexample, which is one of the samples.
    pub counterexample: f64,
    /// What the curves are.
    pub plotted: Plotted,
    /// Of sides that are matrices, the entry, counted by rows from 0.
    pub entry: Option<usize>,
    /// Of sides that are complex, the part.
    pub complex_part: Option<ComplexPart>,
    /// The variable's value and the height of each curve, in rising order of the value.
    pub samples: Vec<(f64, Vec<f64>)>,
}

/// What a plot shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Plotted {
    /// Two curves: the left side and the right.
    Sides,
    /// The left side minus the right.
    Difference,
    /// The left side over the right.
    Ratio,
}

/// A part of a complex number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ComplexPart {
    /// The real part.
    Real,
    /// The imaginary part.
    Imaginary,
}
