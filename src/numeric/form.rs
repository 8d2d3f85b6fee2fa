//! What a function of one variable looks like at the current point: its constants, the scale of its
//! features, and its asymptotic expansions.

use std::cmp::Ordering;

use rustc_hash::{FxHashMap, FxHashSet};

use super::evaluate::{Fractions, exact_call, exact_power};
use super::program::{Operation, Slot};
use super::{Evaluator, Value};
use crate::core::{Bound, Builtin, Expr, Head, Movement, Symbol, Work};
use crate::expansion::{self, Expanded, Field, Number, Obstacle, Path};
use crate::flint::{Ball, Bits};
use crate::rational::Rational;

/// The least precision of coefficients. It is above that of a root that is no fraction.
pub(super) const COEFFICIENT_BITS: Bits = 320;
/// A coefficient that cancels to this many bits is taken for zero, which makes the result an estimate.
const CANCELLED_BITS: Bits = 150;
/// The most operations on terms in one expansion.
const MOST_EXPANSION_WORK: usize = 30_000;
/// The cost of an operation on terms or on coefficients, in multiplications.
const TERM_COST: i64 = 2;
/// Constants from 1/16 to 16 put every feature among the first terms or nodes.
const UNREMARKABLE_SCALE: Bits = 4;
/// Constants from 1/128 to 128 leave features wide enough for some node to touch them.
const MODERATE_SCALE: Bits = 7;
/// How many doublings past the product of two constants a function is still surveyed.
const HORIZON_MARGIN: Bits = 6;
/// Past this many doublings, only the expansion speaks for a function.
const FURTHEST_HORIZON: Bits = 512;

pub(super) struct Form {
    pub variable: Symbol,
    /// The largest parts that are free of the variable.
    pub constants: FxHashMap<Expr, Slot>,
    /// The constants inside functions and powers. Only those can place a peak or set its width.
    landmarks: Vec<Slot>,
    /// The size of the highest whole power.
    degree: Bits,
    /// Whether a function or a power is applied to a logarithm, which moves features exponentially.
    has_inner_logarithm: bool,
    /// Whether it has a bell curve or a factorial, whose peak may lie at the product of two constants.
    has_bell: bool,
}

impl Form {
    /// The form of a function of this one, in which every constant is a landmark.
    pub fn under_function(mut self) -> Form {
        self.landmarks = self.constants.values().copied().collect();
        self
    }
}

/// How far from 1 a function's constants are, and so where it may do something new.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    /// The largest modulus of a landmark's base-2 logarithm.
    scale: Bits,
    /// The size of the furthest place at which a peak is to be expected.
    peak: Bits,
    /// Features lie at distances between two to the minus this and two to this.
    pub horizon: Bits,
}

impl Extent {
    pub fn is_moderate(self) -> bool {
        self.scale <= MODERATE_SCALE
    }

    /// How far to go term by term, before a pattern may be taken to have set in.
    pub fn reach(self) -> f64 {
        if self.peak > UNREMARKABLE_SCALE {
            (self.peak as f64 + 1.0).exp2()
        } else {
            0.0
        }
    }
}

/// The walk that gathers a [`Form`].
struct Gatherer<'a, 'b> {
    evaluator: &'a Evaluator<'b>,
    form: Form,
    variables: Vec<Symbol>,
    seen: FxHashSet<(Slot, bool)>,
}

impl Gatherer<'_, '_> {
    fn gather(&mut self, slot: Slot, is_inner: bool) {
        if !self.seen.insert((slot, is_inner)) {
            return;
        }
        let program = self.evaluator.program;
        let (source, operation) = (&program.sources[slot], &program.operations[slot]);
        if !self.variables.iter().any(|own| source.depends_on(own)) {
            self.form.constants.insert(source.clone(), slot);
            if is_inner {
                self.form.landmarks.push(slot);
            }
            return;
        }
        match operation {
            Operation::Process(process) => self.variables.push(process.variable.clone()),
            Operation::WholePower(_, count) => {
                let size = count.unsigned_abs().checked_ilog2().unwrap_or(0);
                self.form.degree = self.form.degree.max(size.into());
            }
            Operation::Call(Builtin::Gamma, _) => self.form.has_bell = true,
            Operation::Exp(exponent) => {
                let is_curved = |part: &Expr| {
                    matches!(part.head(), Head::Pow | Head::Call(_))
                        && part.depends_on(&self.form.variable)
                };
                self.form.has_bell |= program.sources[*exponent].any(is_curved);
            }
            Operation::Call(Builtin::Ln, _) => self.form.has_inner_logarithm |= is_inner,
            _ => {}
        }
        let is_linear = matches!(
            operation,
            Operation::Add(_) | Operation::Mul(_) | Operation::Process(_)
        );
        for operand in operation.operands() {
            self.gather(operand, is_inner || !is_linear);
        }
    }
}

impl Evaluator<'_> {
    pub(super) fn form(&self, variable: &Symbol, slots: &[Slot]) -> Form {
        let mut gatherer = Gatherer {
            evaluator: self,
            form: Form {
                variable: variable.clone(),
                constants: FxHashMap::default(),
                landmarks: Vec::new(),
                degree: 0,
                has_inner_logarithm: false,
                has_bell: false,
            },
            variables: vec![variable.clone()],
            seen: FxHashSet::default(),
        };
        for slot in slots {
            gatherer.gather(*slot, false);
        }
        gatherer.form
    }

    pub(super) fn extent(&mut self, form: &Form, bits: Bits) -> Extent {
        let mut scale = form.degree;
        for landmark in &form.landmarks {
            match self.value(*landmark, bits) {
                Ok(value) if !value.contains_zero() => scale = scale.max(value.size().abs()),
                _ => {}
            }
        }
        let scale = scale.min(FURTHEST_HORIZON);
        let mut doublings = 2 * scale;
        if form.has_inner_logarithm {
            doublings = doublings.max((scale as f64 + 1.0).exp2() as Bits);
        }
        Extent {
            scale,
            peak: if form.has_bell { doublings } else { scale },
            horizon: doublings.min(FURTHEST_HORIZON) + HORIZON_MARGIN,
        }
    }

    /// The way to a point, or without one to infinity.
    pub(super) fn path(
        &self,
        form: &Form,
        target: Option<Number<Ball>>,
        direction: Number<Ball>,
        is_whole: bool,
    ) -> Path<Ball> {
        Path {
            variable: form.variable.clone(),
            is_whole: is_whole && target.is_none(),
            target,
            direction,
            is_complex: self.is_complex,
        }
    }

    /// Runs an expansion whose coefficients are numbers.
    pub(super) fn expanding<T>(
        &mut self,
        form: &Form,
        bits: Bits,
        task: impl FnOnce(&mut dyn Field<Ball>) -> Expanded<T>,
    ) -> Expanded<T> {
        let mut numbers = Numbers {
            evaluator: self,
            form,
            fractions: Fractions::default(),
            bits: bits.max(COEFFICIENT_BITS),
            work: 0,
            has_snapped: false,
        };
        let outcome = task(&mut numbers);
        self.is_estimated |= numbers.has_snapped && outcome.is_ok();
        outcome
    }

    /// The value as a coefficient.
    pub(super) fn number(&mut self, slot: Slot, bits: Bits) -> Option<Number<Ball>> {
        match self.fractions([slot]) {
            [Some(fraction)] => Some(Number::Fraction(fraction)),
            [None] => self
                .value(slot, bits.max(COEFFICIENT_BITS))
                .ok()
                .map(Number::Other),
        }
    }

    /// Whether the remainder has the order of the gauge as an input goes to the target, or without
    /// one to infinity, on the side of this sign. If it has not, how their ratio moves.
    pub fn order_of_growth(
        &mut self,
        [remainder, gauge]: [Slot; 2],
        variable: &Symbol,
        target: Option<Slot>,
        sign: i64,
        is_whole: bool,
        bound: Bound,
    ) -> Expanded<Result<(), Movement>> {
        let form = self.form(variable, &[remainder, gauge]);
        let target = match target {
            Some(slot) => Some(
                self.number(slot, COEFFICIENT_BITS)
                    .ok_or(Obstacle::Unknown)?,
            ),
            None => None,
        };
        let path = self.path(&form, target, Number::integer(sign), is_whole);
        let sides = [remainder, gauge].map(|slot| &self.program.sources[slot]);
        self.expanding(&form, COEFFICIENT_BITS, |field| {
            expansion::order(field, &path, sides, bound)
        })
    }

    /// Whether the constants that shape these functions of an input are all near 1.
    pub fn has_unremarkable_constants(&mut self, slots: &[Slot], variable: &Symbol) -> bool {
        let form = self.form(variable, slots);
        self.extent(&form, COEFFICIENT_BITS).scale <= UNREMARKABLE_SCALE
    }
}

impl Number<Ball> {
    pub(super) fn ball(&self, bits: Bits) -> Ball {
        match self {
            Number::Fraction(fraction) => Ball::rational(fraction, bits),
            Number::Other(ball) => ball.clone(),
        }
    }
}

impl From<&Value> for Number<Ball> {
    fn from(value: &Value) -> Number<Ball> {
        match value {
            Value::Exact(fraction) => Number::Fraction(fraction.clone()),
            _ => Number::Other(value.ball(COEFFICIENT_BITS)),
        }
    }
}

/// Coefficients as balls.
struct Numbers<'a, 'b> {
    evaluator: &'a mut Evaluator<'b>,
    form: &'a Form,
    fractions: Fractions,
    bits: Bits,
    work: usize,
    has_snapped: bool,
}

impl Numbers<'_, '_> {
    /// The ball, without a real or an imaginary part that is only noise beside the given size.
    fn denoised(&mut self, ball: Ball, scale: Bits) -> Expanded<Number<Ball>> {
        if !ball.is_finite() {
            return Err(Obstacle::Unknown);
        }
        let is_noise = |part: &Ball| {
            !part.is_zero() && part.contains_zero() && part.size() < scale - CANCELLED_BITS
        };
        let ball = match [ball.real(), ball.imaginary()] {
            [real, imaginary] if is_noise(&real) || is_noise(&imaginary) => {
                self.has_snapped = true;
                let kept = |part: Ball| if is_noise(&part) { Ball::zero() } else { part };
                Ball::complex(&kept(real), &kept(imaginary))
            }
            _ => ball,
        };
        Ok(match ball.to_rational() {
            Some(fraction) => Number::Fraction(fraction),
            None => Number::Other(ball),
        })
    }

    fn floor(&mut self, value: &Ball) -> Expanded<Number<Ball>> {
        let floor = value.floor(self.bits).to_integer();
        let is_on_jump = floor.is_none() && value.error_size() < -CANCELLED_BITS;
        self.has_snapped |= is_on_jump;
        let whole = if is_on_jump {
            value.nearest_integer()
        } else {
            floor
        };
        whole.map(Number::integer).ok_or(Obstacle::Unknown)
    }
}

impl Field<Ball> for Numbers<'_, '_> {
    fn constant(&mut self, expr: &Expr) -> Option<Number<Ball>> {
        let slot = *self.form.constants.get(expr)?;
        if let Some(fraction) = self.evaluator.fraction(slot, &mut self.fractions) {
            return Some(Number::Fraction(fraction));
        }
        let value = self.evaluator.value(slot, self.bits).ok()?;
        let scale = value.size().max(0);
        if value.contains_zero() {
            self.denoised(value, scale).ok()
        } else {
            Some(Number::Other(value))
        }
    }

    fn apply(&mut self, head: &Head, args: &[Number<Ball>]) -> Expanded<Number<Ball>> {
        self.spend(1)?;
        if let Some(fraction) = exactly(head, args) {
            return Ok(Number::Fraction(fraction));
        }
        let bits = self.bits;
        let balls: Vec<Ball> = args.iter().map(|arg| arg.ball(bits)).collect();
        let value = match (head, balls.as_slice()) {
            (Head::Pi, _) => Ball::pi(bits),
            (Head::E, _) => Ball::integer(1).exp(bits),
            (Head::I, _) => Ball::imaginary_unit(),
            (Head::Add, [a, b]) => a.add(b, bits),
            (Head::Mul, [a, b]) => a.mul(b, bits),
            (Head::Pow, [base, exponent]) => base.pow(exponent, bits),
            (Head::Call(Builtin::Floor), [value]) => return self.floor(value),
            (Head::Call(builtin), _) if let Some(native) = builtin.native() => {
                (native.evaluate)(&balls.iter().collect::<Vec<_>>(), bits)
            }
            _ => return Err(Obstacle::Unknown),
        };
        let largest_operand = balls.iter().map(Ball::size).max().unwrap_or(0);
        let scale = match head {
            Head::Add | Head::Call(Builtin::Re | Builtin::Im) => largest_operand,
            Head::Call(_) => value.size().max(largest_operand.min(0)),
            _ => value.size(),
        };
        self.denoised(value, scale)
    }

    fn sign(&mut self, value: &Ball) -> Option<Ordering> {
        value.real_sign()
    }

    fn is_nonzero(&mut self, value: &Ball) -> bool {
        !value.contains_zero()
    }

    fn is_real(&mut self, value: &Ball) -> bool {
        value.is_real()
    }

    fn spend(&mut self, work: usize) -> Expanded<()> {
        self.work += work;
        let spent = (self.evaluator.budget).spend(TERM_COST * work as i64, Work::Expansion);
        if spent.is_ok() && self.work <= MOST_EXPANSION_WORK {
            Ok(())
        } else {
            Err(Obstacle::Unknown)
        }
    }
}

fn exactly(head: &Head, args: &[Number<Ball>]) -> Option<Rational> {
    let fractions = args.iter().map(|arg| arg.as_fraction().cloned());
    let fractions: Vec<Rational> = fractions.collect::<Option<_>>()?;
    match (head, fractions.as_slice()) {
        (Head::Pow, [base, exponent]) => exact_power(base, exponent),
        (Head::Call(builtin), _) => exact_call(*builtin, &fractions),
        _ => None,
    }
}
