//! Draws exact points that satisfy the assumptions.

use fastrand::Rng;

use super::solve::solve;
use super::{Evaluated, Evaluator, Program, Slot, Tensor, Value};
use crate::core::{
    Comparator, Domain, Expr, Head, Kind, NoValue, Premises, Properties, Sort, Symbol, Unsettled,
    Work, differentiate,
};
use crate::rational::Rational;

const MOST_ATTEMPTS: i32 = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Unremarkable positive values.
    Positive,
    /// Positive values that rise, or fall, from the first variable to the last: each pair comes in both orders.
    Rising,
    Falling,
    /// Values well above 1.
    Large,
    Negative,
    /// Unremarkable values of either sign.
    Mixed,
    /// Values between 0 and 1.
    Small,
    /// Magnitudes from thousandths to ten thousands.
    Wide,
    /// Magnitudes past every number in the claim, with this sign or, for 0, either; and then tiny ones too.
    Far(i8),
    /// So large that even a logarithm is large.
    Vast,
    /// Like `Positive`, but dimensions are 2 and other whole numbers 2 or 3, which keeps sums and matrices cheap.
    Brief,
    /// As near to 0 as the assumptions allow.
    Least,
    /// Zero, small whole numbers, halves, and the numbers written in the claim: where thin failures lie.
    Special,
    /// The simplest numbers, with more variety at each level; they make counterexamples easy to redo by hand.
    Simple(u8),
}

pub struct Sampler {
    variables: Vec<Variable>,
    /// Residuals of the assumed equations.
    equations: Vec<Slot>,
    /// The inputs that the equations may move, the most suitable first.
    adjustable: Vec<usize>,
    conditions: Vec<Slot>,
    /// The inputs of each matrix with properties, by rows. One that does not occur has none.
    matrices: Vec<(Properties, usize, Vec<Option<usize>>)>,
    landmarks: Vec<f64>,
    /// Magnitudes are halved this often; a sum that must be 1 needs small terms.
    shrinkage: std::cell::Cell<i32>,
}

#[derive(Default)]
struct Variable {
    sort: Sort,
    domain: Domain,
    is_dimension: bool,
    lower: Option<f64>,
    upper: Option<f64>,
    /// Expressions of earlier variables and this one, linear in it, that must not be negative.
    limits: Vec<Slot>,
}

impl Sampler {
    /// Adds the lowered conditions to the program, and prepares to draw all its inputs.
    pub fn new(
        program: &mut Program,
        premises: &Premises,
        conditions: &[Expr],
        matrices: &[super::SizedMatrix],
        landmarks: &[f64],
    ) -> Evaluated<Sampler> {
        let parts: Vec<&Expr> = conditions
            .iter()
            .flat_map(|condition| {
                if *condition.head() == Head::And {
                    condition.args()
                } else {
                    std::slice::from_ref(condition)
                }
            })
            .collect();
        let slots = parts
            .iter()
            .map(|part| program.add(part))
            .collect::<Evaluated<_>>()?;
        let variable = |name: &Symbol| {
            let is_stated = parts.iter().any(|part| {
                part.args()
                    .iter()
                    .any(|side| side.as_symbol() == Some(name))
                    && *part.head() != Head::Compare(Comparator::Equal)
            });
            let domain = match () {
                () if *name.kind() == Kind::Positive => Domain::Positive,
                () if is_stated && !premises.counts.contains(name) => Domain::Any,
                () => premises.domain,
            };
            let sort = if domain == Domain::Whole {
                Sort::Integer
            } else {
                name.sort()
            };
            Variable {
                sort,
                domain,
                is_dimension: *name.kind() == Kind::Dimension,
                ..Variable::default()
            }
        };
        let variables = program.inputs.iter().map(variable).collect();
        let (equations, adjustable, shrinkage) = Default::default();
        let mut sampler = Sampler {
            variables,
            equations,
            adjustable,
            conditions: slots,
            matrices: Vec::new(),
            landmarks: landmarks.to_vec(),
            shrinkage,
        };
        for super::SizedMatrix {
            family,
            member,
            rows: size,
            ..
        } in matrices
        {
            if let Some(properties) = premises.properties_of(family) {
                let input = |place: usize| {
                    program.input(
                        &member.entry(&[(place / size + 1) as i64, (place % size + 1) as i64]),
                    )
                };
                sampler
                    .matrices
                    .push((properties, *size, (0..size * size).map(input).collect()));
            }
        }
        parts
            .into_iter()
            .try_for_each(|part| sampler.learn(program, part))?;
        Ok(sampler)
    }

    fn learn(&mut self, program: &mut Program, condition: &Expr) -> Evaluated<()> {
        let (Head::Compare(relation), [a, b]) = condition.parts() else {
            return Ok(());
        };
        let excess = if matches!(relation, Comparator::Less | Comparator::LessOrEqual) {
            b - a
        } else {
            a - b
        };
        let is_linear = |name: &Symbol| {
            differentiate(&excess, name).is_some_and(|slope| !slope.depends_on(name))
        };
        let mut inputs: Vec<(usize, Symbol)> = excess
            .free_symbols()
            .into_iter()
            .filter_map(|name| Some((program.input(&name)?, name)))
            .collect();
        inputs.sort_by_key(|(input, _)| *input);
        match (relation, inputs.last()) {
            (Comparator::Equal, _) => {
                let is_tied = |input: &usize| {
                    self.matrices
                        .iter()
                        .any(|(.., entries)| entries.contains(&Some(*input)))
                };
                inputs.retain(|(input, _)| {
                    self.variables[*input].sort != Sort::Integer && !is_tied(input)
                });
                inputs.sort_by_key(|(_, name)| is_linear(name));
                if !inputs.is_empty() {
                    self.equations.push(program.add(&excess)?);
                    self.adjustable
                        .splice(0..0, inputs.pop().map(|(input, _)| input));
                    self.adjustable
                        .extend(inputs.into_iter().rev().map(|(input, _)| input));
                }
            }
            (Comparator::Unequal, _) | (_, None) => {}
            (_, Some((input, name))) => {
                match (
                    a.as_number().xor(b.as_number()),
                    [a, b].map(|side| side.as_symbol() == Some(name)),
                ) {
                    (Some(bound), [is_left, is_right]) if is_left || is_right => {
                        let (variable, bound) = (&mut self.variables[*input], bound.to_f64());
                        if is_left == matches!(relation, Comparator::Less | Comparator::LessOrEqual)
                        {
                            variable.upper =
                                Some(variable.upper.map_or(bound, |upper| upper.min(bound)));
                        } else {
                            variable.lower =
                                Some(variable.lower.map_or(bound, |lower| lower.max(bound)));
                        }
                    }
                    _ if is_linear(name) => {
                        self.variables[*input].limits.push(program.add(&excess)?)
                    }
                    _ => {}
                }
            }
        }
        Ok(())
    }

    /// Sets the evaluator's inputs to a fresh point.
    pub fn draw(&self, evaluator: &mut Evaluator, random: &mut Rng, style: Style) -> Evaluated<()> {
        for attempt in 0..if self.equations.is_empty() {
            MOST_ATTEMPTS
        } else {
            MOST_ATTEMPTS / 2
        } {
            let style = match (style, attempt) {
                (Style::Least, 1..) => Style::Simple(attempt as u8 / 4),
                (_, 0..6) => style,
                (Style::Simple(level), _) => Style::Simple(level + attempt as u8 / 3),
                _ => [
                    style,
                    Style::Mixed,
                    Style::Wide,
                    Style::Positive,
                    Style::Special,
                ][attempt as usize % 5],
            };
            let shrinkage = if self.equations.is_empty() {
                attempt % 3
            } else {
                (self.shrinkage.get() + attempt) % 6
            };
            evaluator
                .budget
                .spend(4 * self.variables.len() as i64, Work::Sampling)?;
            for input in 0..self.variables.len() {
                let value = self.value(evaluator, random, input, style, 0.5_f64.powi(shrinkage));
                evaluator.set(input, value);
            }
            for (properties, size, inputs) in &self.matrices {
                let entries = special_matrix(*properties, *size, random, style)
                    .into_iter()
                    .zip(inputs);
                entries
                    .filter_map(|(entry, input)| Some((entry, (*input)?)))
                    .for_each(|(entry, input)| evaluator.set(input, Value::Exact(entry)));
            }
            let solved = if self.equations.is_empty() {
                Ok(())
            } else {
                solve(evaluator, &self.equations, &self.adjustable)
            };
            match solved.and_then(|()| self.admits(evaluator)) {
                Ok(true) => {
                    self.shrinkage.set(shrinkage);
                    evaluator.forget();
                    return Ok(());
                }
                Err(fault @ (NoValue::Exhausted(_) | NoValue::Unsupported(_))) => {
                    return Err(fault);
                }
                _ => {}
            }
        }
        Err(NoValue::Unsettled(Unsettled::NoAdmissiblePoint))
    }

    /// Whether the evaluator's inputs satisfy the conditions and lie in the guessed domain.
    pub fn admits(&self, evaluator: &mut Evaluator) -> Evaluated<bool> {
        let is_inside = |(variable, value): (&Variable, &Value)| {
            let is_whole = matches!(value, Value::Exact(number) if number.is_integer());
            (variable.sort != Sort::Integer || is_whole)
                && (variable.domain == Domain::Any
                    || value.to_f64() > 0.0
                    || is_whole && variable.sort == Sort::Integer)
        };
        if !self.variables.iter().zip(evaluator.inputs()).all(is_inside) {
            return Ok(false);
        }
        self.conditions.iter().try_fold(true, |so_far, condition| {
            Ok(so_far && evaluator.truth(*condition, 128)?)
        })
    }

    pub fn is_whole(&self, input: usize) -> bool {
        self.variables[input].sort == Sort::Integer
    }

    /// Whether the input can be changed alone, without leaving an equation or a matrix's properties.
    pub fn is_free(&self, input: usize) -> bool {
        !self.adjustable.contains(&input)
            && !self
                .matrices
                .iter()
                .any(|(.., inputs)| inputs.contains(&Some(input)))
    }

    fn value(
        &self,
        evaluator: &mut Evaluator,
        random: &mut Rng,
        input: usize,
        style: Style,
        scale: f64,
    ) -> Value {
        let variable = &self.variables[input];
        let (mut lower, mut upper) = (
            variable.lower.unwrap_or(f64::NEG_INFINITY),
            variable.upper.unwrap_or(f64::INFINITY),
        );
        for limit in &variable.limits {
            let mut at = |value: i64| {
                evaluator.set(input, Value::Exact(value.into()));
                evaluator
                    .value(*limit, 64)
                    .map_or(f64::NAN, |excess| excess.to_f64())
            };
            let (start, slope) = (at(0), at(1) - at(0));
            (lower, upper) = if slope > 0.0 {
                (lower.max(-start / slope), upper)
            } else if slope < 0.0 {
                (lower, upper.min(-start / slope))
            } else {
                (lower, upper)
            };
        }
        let is_whole = variable.sort == Sort::Integer;
        match variable.domain {
            Domain::Any => {}
            Domain::UnitInterval if !is_whole && lower < 1.0 => {
                (lower, upper) = (lower.max(0.0), upper.min(1.0))
            }
            Domain::Large if upper > 40.0 && !variable.is_dimension => {
                lower = lower.max(if is_whole { 16.0 } else { 20.0 })
            }
            _ => lower = lower.max(if is_whole { 1.0 } else { 0.0 }),
        }
        if is_whole {
            return Value::Exact(
                whole(
                    random,
                    style,
                    input,
                    variable.is_dimension,
                    lower.ceil(),
                    upper.floor(),
                )
                .into(),
            );
        }
        let mut part = |style: Style| {
            within(
                self.candidate(random, style, input, scale),
                random,
                style,
                lower,
                upper,
            )
        };
        match (variable.sort, style) {
            (Sort::Complex, Style::Special) => Value::Complex(
                part(style),
                if input.is_multiple_of(2) {
                    Rational::ZERO
                } else {
                    part(style)
                },
            ),
            (Sort::Complex, Style::Simple(_)) => {
                Value::Complex(part(style), &part(style) - &Rational::ONE)
            }
            // Past π, the imaginary part reaches other branches.
            (Sort::Complex, Style::Large | Style::Wide) => {
                Value::Complex(part(Style::Mixed), part(style))
            }
            (Sort::Complex, _) => Value::Complex(part(style), part(Style::Mixed)),
            _ => Value::Exact(part(style)),
        }
    }

    fn candidate(&self, random: &mut Rng, style: Style, input: usize, scale: f64) -> f64 {
        const SIMPLE: [f64; 10] = [1.0, 2.0, -1.0, 3.0, 0.5, -2.0, 0.0, 4.0, -3.0, 10.0];
        let (plain, sign) = (
            (0.3 + 3.2 * random.f64() * random.f64().sqrt()) * scale,
            if random.bool() { 1.0 } else { -1.0 },
        );
        let landmark = self
            .landmarks
            .get(random.usize(..2 * self.landmarks.len() + 1));
        match (style, landmark) {
            (Style::Positive | Style::Brief, _) => plain,
            (Style::Rising | Style::Falling, _) => {
                let share = (input as f64 + 0.1 + 0.8 * random.f64()) / self.variables.len() as f64;
                (0.4 + 2.8
                    * if style == Style::Rising {
                        share
                    } else {
                        1.0 - share
                    })
                    * scale
            }
            (Style::Large, _) => 3.0 + plain,
            (Style::Negative, _) => -plain,
            (Style::Mixed, _) => sign * plain,
            (Style::Small, _) => 0.02 + 0.96 * random.f64() * scale,
            (Style::Wide, Some(landmark)) => sign * landmark * (0.4 + 1.6 * random.f64()),
            (Style::Wide, None) => {
                sign * 10_f64.powf(random.f64().mul_add(6.8, -2.8) * random.f64().sqrt())
            }
            (Style::Far(0), _) if random.bool() => sign * 10_f64.powf(-2.0 - 5.0 * random.f64()),
            (Style::Far(own), _) => {
                let largest = self.landmarks.iter().copied().fold(300.0, f64::max);
                (if own == 0 { sign } else { own.into() })
                    * largest
                    * 10_f64.powf(0.3 + 3.0 * random.f64())
            }
            (Style::Vast, _) => 10_f64.powf(60.0 + 40.0 * random.f64()),
            (Style::Least, _) => 0.0,
            (Style::Special, Some(landmark)) => sign * landmark,
            (Style::Special, None) => sign * [0.0, 1.0, 1.0, 2.0, 3.0, 0.5, 1.5][random.usize(..7)],
            (Style::Simple(0), _) => 1.0,
            (Style::Simple(1), _) => {
                (input % 3 + 1 + usize::from(self.variables.len() == 1)) as f64
            }
            (Style::Simple(2), _) if self.variables.len() == 1 => -1.0,
            (Style::Simple(level), _) => {
                SIMPLE[random.usize(..SIMPLE.len().min(usize::from(level) + 1))]
            }
        }
    }
}

/// The candidate as a short fraction, moved into the interval if it lies outside.
fn within(candidate: f64, random: &mut Rng, style: Style, lower: f64, upper: f64) -> Rational {
    let is_round = matches!(style, Style::Simple(_) | Style::Special | Style::Least);
    let value = match () {
        () if lower < candidate && candidate < upper => candidate,
        () if (upper - lower).is_finite() => {
            let share = match style {
                Style::Simple(level) => {
                    [0.5, 0.25, 0.75][random.usize(..usize::from(level).min(2) + 1)]
                }
                Style::Special => f64::from(random.u8(0..=4)) / 4.0,
                Style::Least => 0.0,
                Style::Wide | Style::Far(_) => {
                    (10_f64.powf(-3.0 * random.f64()) - f64::from(random.bool())).abs()
                }
                _ => 0.04 + 0.92 * random.f64(),
            };
            lower + (upper - lower) * share
        }
        () if lower.is_finite() => {
            (if is_round { lower.floor() } else { lower })
                + candidate.abs()
                    * if matches!(style, Style::Wide | Style::Far(_)) {
                        1.0
                    } else {
                        (lower.abs() * 1e-3).max(1.0)
                    }
        }
        () => (if is_round { upper.ceil() } else { upper }) - candidate.abs(),
    };
    if let Some(round) = Rational::near(value, 10_000).filter(|_| is_round) {
        return round;
    }
    // A binary fraction is exact in ball arithmetic, and an odd numerator keeps it away from round numbers.
    let finest = (value - lower)
        .min(upper - value)
        .min(value.abs())
        .clamp(1e-300, 1.0);
    let places = (11 - finest.log2().floor() as i64)
        .min(60 - value.abs().max(1e-300).log2().clamp(-900.0, 1000.0) as i64);
    &Rational::from((value * 2_f64.powi(places as i32)) as i64 | 1)
        * &Rational::from(2).power(-places).unwrap_or(Rational::ONE)
}

fn whole(
    random: &mut Rng,
    style: Style,
    input: usize,
    is_dimension: bool,
    lower: f64,
    upper: f64,
) -> i64 {
    let sign = if random.bool() { 1 } else { -1 };
    let candidate = match style {
        Style::Simple(level) if is_dimension => random.i64(2..=2 + i64::from(level > 1)),
        Style::Least | Style::Small | Style::Brief if is_dimension => 2,
        // Every dimension is odd once and even once, and differs from the next.
        Style::Rising if is_dimension => 3 - (input % 2) as i64,
        Style::Falling if is_dimension => 2 + (input % 2) as i64,
        Style::Brief => 2 + i64::from(random.u8(..3) == 0),
        _ if is_dimension => [2, 3, 3, 4][random.usize(..4)],
        Style::Simple(level) => random.i64(1 + i64::from(level > 0)..=1 + i64::from(level)),
        Style::Special => sign * random.i64(0..=2),
        Style::Wide => sign * random.i64(5..=13),
        Style::Vast | Style::Far(0) => sign * random.i64(14..=60),
        Style::Far(own) => i64::from(own) * random.i64(300..=1200),
        Style::Least => 0,
        Style::Negative => -random.i64(1..=6),
        Style::Mixed => sign * random.i64(1..=6),
        Style::Small => 1,
        Style::Rising => random.i64(3..=4),
        Style::Falling => 2 + 2 * i64::from(random.bool()),
        Style::Large => random.i64(5..=7),
        Style::Positive => random.i64(2..=5),
    };
    let (lower, upper) = (lower.max(-1e15) as i64, upper.min(1e15) as i64);
    match () {
        () if upper - lower < 8 && !is_dimension && style != Style::Least => {
            random.i64(lower..=upper.max(lower))
        }
        () if (lower..=upper).contains(&candidate) => candidate,
        () if (lower..=upper).contains(&-candidate) => -candidate,
        () if candidate < lower => (lower + random.i64(0..=candidate.abs())).min(upper),
        () => (upper - random.i64(0..=candidate.abs())).max(lower),
    }
}

/// The entries of a square matrix with these properties, by rows.
fn special_matrix(
    properties: Properties,
    size: usize,
    random: &mut Rng,
    style: Style,
) -> Vec<Rational> {
    let is_simple = matches!(style, Style::Simple(_) | Style::Special);
    let mut entry = |is_positive: bool| {
        let magnitude = if is_simple {
            Expr::integer(random.i64(1..=2))
        } else {
            Expr::ratio(random.i64(40..220) | 1, 128)
        };
        if is_positive || random.bool() {
            magnitude
        } else {
            -magnitude
        }
    };
    let zero = || Expr::integer(0);
    let matrix = if properties.is_orthogonal {
        // A product of reflections; one more or fewer flips the determinant.
        let count = if properties.is_symmetric {
            1
        } else {
            size + usize::from(entry(false).as_number().is_some_and(Rational::is_negative))
        };
        (0..count).try_fold(Tensor::identity(size), |product, _| {
            let normal = Tensor::from_fn(size, 1, |row, _| {
                if properties.is_diagonal && row > 0 {
                    zero()
                } else {
                    entry(false)
                }
            });
            let scale =
                Expr::integer(-2) / Expr::sum(normal.entries.iter().map(|part| part.powi(2)));
            product.times(&Tensor::from_fn(size, size, |row, column| {
                Expr::integer((row == column).into())
                    + &scale * normal.at(row, 0) * normal.at(column, 0)
            }))
        })
    } else {
        let lower = Tensor::from_fn(size, size, |row, column| {
            if row == column || row > column && !properties.is_diagonal {
                entry(row == column && properties.is_positive_definite)
            } else {
                zero()
            }
        });
        match () {
            () if properties.is_positive_definite => lower.times(&lower.transposed()),
            () if properties.is_symmetric => Ok(Tensor::from_fn(size, size, |row, column| {
                lower.at(row.max(column), row.min(column)).clone()
            })),
            () => lower.times(&Tensor::from_fn(size, size, |row, column| {
                if row <= column { entry(false) } else { zero() }
            })),
        }
    };
    matrix
        .iter()
        .flat_map(|matrix| &matrix.entries)
        .filter_map(|entry| entry.as_number().cloned())
        .collect()
}
