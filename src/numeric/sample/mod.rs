//! Draws points that satisfy the premises. Every point is checked against every condition.

mod conditions;
mod interval;
mod matrix;
mod solve;
mod style;
#[cfg(test)]
mod tests;

use std::cell::Cell;

use fastrand::Rng;

pub use conditions::{conjuncts, domain_of, is_linear};
pub use interval::Interval;
use matrix::MatrixChoice;
use solve::solve;
use style::Choice;
pub use style::Style;

use super::{Evaluated, Evaluator, Program, SizedMatrix, Slot, Value};
use crate::core::{Domain, Expr, IndexSet, NoValue, Premises, Properties, Sort, Unsettled, Work};
use crate::flint::Bits;

/// How often a point is drawn before giving up. Solving equations is dearer, and gets half as many.
const MOST_ATTEMPTS: usize = 24;
/// After so many attempts, the style itself may be what the conditions exclude.
const FAITHFUL_ATTEMPTS: usize = 6;
const FALLBACK_STYLES: [Style; 4] = [Style::Mixed, Style::Wide, Style::Positive, Style::Special];
/// How often magnitudes are halved at most, with and without equations: a sum that must be 1 needs small terms.
const MOST_HALVINGS: usize = 5;
const MOST_FREE_HALVINGS: usize = 2;
/// The work of choosing one value.
const CHOICE_WORK: i64 = 4;
const CONDITION_BITS: Bits = 128;
/// Enough for what is read as floating point.
const ROUGH_BITS: Bits = 64;

pub struct Sampler {
    variables: Vec<Variable>,
    conditions: Vec<Slot>,
    /// The residuals of the assumed equations.
    equations: Vec<Slot>,
    /// The inputs that the equations may move, the most suitable first.
    adjustable: IndexSet<usize>,
    matrices: Vec<SpecialMatrix>,
    prefers_positive: bool,
    /// The magnitudes of the numbers of the claim.
    landmarks: Vec<f64>,
    /// How often magnitudes were halved for the last point, and so where to start for the next.
    halvings: Cell<usize>,
}

struct Variable {
    sort: Sort,
    domain: Domain,
    is_dimension: bool,
    /// Whether it is an entry of a matrix with properties, and so cannot change alone.
    is_tied: bool,
    is_in_equation: bool,
    /// Its range, as far as numbers and its domain bound it.
    interval: Interval,
    /// Expressions of earlier variables and this one, linear in it, that must not be negative.
    limits: Vec<Slot>,
}

struct SpecialMatrix {
    properties: Properties,
    size: usize,
    /// The input of each entry, by rows. One that does not occur has none.
    inputs: Vec<Option<usize>>,
}

impl Sampler {
    /// Adds the lowered conditions to the program, and prepares to draw all its inputs.
    pub fn new(
        program: &mut Program,
        premises: &Premises,
        conditions: &[Expr],
        matrices: &[SizedMatrix],
        landmarks: Vec<f64>,
    ) -> Evaluated<Sampler> {
        let conditions = conjuncts(conditions);
        let slots = conditions.iter().map(|condition| program.add(condition));
        let slots = slots.collect::<Evaluated<_>>()?;
        let variable = |symbol| Variable::new(symbol, domain_of(symbol, premises, &conditions));
        let mut sampler = Sampler {
            variables: program.inputs.iter().map(variable).collect(),
            conditions: slots,
            equations: Vec::new(),
            adjustable: IndexSet::default(),
            matrices: Vec::new(),
            prefers_positive: premises.domain != Domain::Any,
            landmarks,
            halvings: Cell::new(0),
        };
        for matrix in matrices {
            if let Some(properties) = premises.properties_of(&matrix.family) {
                sampler.tie(program, matrix, properties);
            }
        }
        for condition in conditions {
            sampler.learn(program, condition)?;
        }
        for variable in &mut sampler.variables {
            let domain = match variable.domain {
                Domain::Large if variable.is_dimension => Domain::Positive,
                domain => domain,
            };
            let is_whole = variable.sort == Sort::Integer;
            variable.interval.restrict(domain, is_whole);
        }
        Ok(sampler)
    }

    fn tie(&mut self, program: &Program, matrix: &SizedMatrix, properties: Properties) {
        let inputs: Vec<_> = matrix
            .entries()
            .map(|entry| program.input(&entry))
            .collect();
        for input in inputs.iter().flatten() {
            self.variables[*input] = Variable {
                is_tied: true,
                ..Variable::new(&program.inputs[*input], Domain::Any)
            };
        }
        self.matrices.push(SpecialMatrix {
            properties,
            size: matrix.rows,
            inputs,
        });
    }

    /// Sets the evaluator's inputs to a fresh point, of this style if the conditions allow.
    pub fn draw(&self, evaluator: &mut Evaluator, random: &mut Rng, style: Style) -> Evaluated<()> {
        let (attempts, first_halvings, most_halvings) = if self.equations.is_empty() {
            (MOST_ATTEMPTS, 0, MOST_FREE_HALVINGS)
        } else {
            (MOST_ATTEMPTS / 2, self.halvings.get(), MOST_HALVINGS)
        };
        for attempt in 0..attempts {
            let work = CHOICE_WORK * self.variables.len() as i64;
            evaluator.budget.spend(work, Work::Sampling)?;
            let halvings = (first_halvings + attempt) % (most_halvings + 1);
            let style = style_of_attempt(style, attempt);
            self.choose(evaluator, random, style, 0.5_f64.powi(halvings as i32))?;

            let all: Vec<usize> = self.adjustable.iter().copied().collect();
            let mut directions: Vec<&[usize]> = all.chunks(1).collect();
            if style == Style::Uniform {
                directions.insert(0, &all);
            }
            if self.is_admitted_once_solved(evaluator, &self.equations, directions)? {
                self.halvings.set(halvings);
                return Ok(());
            }
        }
        Err(NoValue::Unsettled(Unsettled::NoAdmissiblePoint))
    }

    /// Changes some inputs, and solves the equations again for others. Tells whether the premises still hold.
    pub fn moved(&self, evaluator: &mut Evaluator, changes: &[(usize, Value)]) -> Evaluated<bool> {
        for (input, value) in changes {
            if !self.is_movable(*input) || !self.interval(*input).contains(value.to_f64()) {
                return Ok(false);
            }
            evaluator.set(*input, value.clone());
        }
        if !changes.iter().any(|(input, _)| self.is_in_equation(*input)) {
            return self.is_admitted_once_solved(evaluator, &[], Vec::new());
        }
        let is_changed = |input: &usize| changes.iter().any(|(own, _)| own == input);
        let others = self.adjustable.iter().filter(|input| !is_changed(input));
        self.is_admitted_once_solved(
            evaluator,
            &self.equations,
            others.map(std::slice::from_ref).collect(),
        )
    }

    fn is_admitted_once_solved(
        &self,
        evaluator: &mut Evaluator,
        equations: &[Slot],
        directions: Vec<&[usize]>,
    ) -> Evaluated<bool> {
        let admitted =
            solve(evaluator, equations, directions).and_then(|()| self.admits(evaluator));
        evaluator.forget();
        match admitted {
            Err(why) if !why.is_final() => Ok(false),
            admitted => admitted,
        }
    }

    /// Whether the evaluator's inputs satisfy the conditions, and have their sorts and the sign of their domain.
    pub fn admits(&self, evaluator: &mut Evaluator) -> Evaluated<bool> {
        let mut values = self.variables.iter().zip(evaluator.inputs());
        if !values.all(|(variable, value)| variable.admits(value)) {
            return Ok(false);
        }
        for condition in &self.conditions {
            if !evaluator.truth(*condition, CONDITION_BITS)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub fn is_whole(&self, input: usize) -> bool {
        self.variables[input].sort == Sort::Integer
    }

    /// Whether the input can change without its matrix losing a property.
    pub fn is_movable(&self, input: usize) -> bool {
        !self.variables[input].is_tied
    }

    pub fn is_in_equation(&self, input: usize) -> bool {
        self.variables[input].is_in_equation
    }

    /// The range of an input, as far as numbers and its domain bound it.
    pub fn interval(&self, input: usize) -> Interval {
        self.variables[input].interval
    }

    fn choose(
        &self,
        evaluator: &mut Evaluator,
        random: &mut Rng,
        style: Style,
        scale: f64,
    ) -> Evaluated<()> {
        for matrix in &self.matrices {
            let mut choice = MatrixChoice {
                random,
                style,
                size: matrix.size,
                properties: matrix.properties,
                prefers_positive: self.prefers_positive,
            };
            evaluator.budget.spend(choice.work(), Work::Sampling)?;
            for (entry, input) in choice.entries()?.into_iter().zip(&matrix.inputs) {
                if let Some(input) = input {
                    evaluator.set(*input, entry);
                }
            }
        }
        for (input, variable) in self.variables.iter().enumerate() {
            if variable.is_tied {
                continue;
            }
            let mut choice = Choice {
                random,
                interval: variable.interval_at(evaluator, input),
                position: input,
                variables: self.variables.len(),
                scale,
                landmarks: &self.landmarks,
            };
            let value = match variable.sort {
                Sort::Integer if variable.is_dimension => {
                    Value::Exact(choice.dimension(style).into())
                }
                Sort::Integer => Value::Exact(choice.whole(style).into()),
                Sort::Real => Value::Exact(choice.real(style)),
                Sort::Complex => choice.complex(style),
            };
            evaluator.set(input, value);
        }
        Ok(())
    }
}

impl Variable {
    fn admits(&self, value: &Value) -> bool {
        match (self.sort, value) {
            (Sort::Integer, Value::Exact(number)) => number.is_integer(),
            (Sort::Integer, _) => false,
            (Sort::Real, Value::Near(ball)) if !ball.imaginary().contains_zero() => false,
            _ => self.domain == Domain::Any || value.to_f64() > 0.0,
        }
    }

    /// The range of this input, given the values of the earlier ones.
    fn interval_at(&self, evaluator: &mut Evaluator, input: usize) -> Interval {
        let mut interval = self.interval;
        for limit in &self.limits {
            let [at_zero, at_one] = [0, 1].map(|value| {
                evaluator.set(input, Value::Exact(value.into()));
                let excess = evaluator.value(*limit, ROUGH_BITS);
                excess.map_or(f64::NAN, |excess| excess.to_f64())
            });
            let slope = at_one - at_zero;
            // A whole number can meet its bound exactly, and the conditions tell whether it may.
            let may_meet = self.sort == Sort::Integer;
            if slope > 0.0 {
                interval.raise_lower(-at_zero / slope, may_meet);
            } else if slope < 0.0 {
                interval.reduce_upper(-at_zero / slope, may_meet);
            }
        }
        interval
    }
}

fn style_of_attempt(style: Style, attempt: usize) -> Style {
    match style {
        Style::Least | Style::Uniform if attempt > 0 => Style::Simple(attempt as u8 / 4),
        _ if attempt < FAITHFUL_ATTEMPTS => style,
        Style::Simple(level) => Style::Simple(level + attempt as u8 / 3),
        _ => *FALLBACK_STYLES
            .get(attempt % (FALLBACK_STYLES.len() + 1))
            .unwrap_or(&style),
    }
}
