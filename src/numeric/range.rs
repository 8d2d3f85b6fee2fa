//! Bounds on a real function over a whole interval of its variable, which may be unbounded.
//!
//! The bounds are rigorous wherever the function is defined. They are infinite where no rule applies.

use std::cmp::Ordering::{Equal, Greater, Less};

use rustc_hash::FxHashMap;

use super::Evaluator;
use super::form::Form;
use super::program::{Operation, Slot};
use crate::core::{Builtin, Comparator, Work};
use crate::flint::{Ball, Bits, Interval};

const BITS: Bits = 128;
const INFINITY: f64 = f64::INFINITY;
/// The cost of an operation on intervals, in multiplications of balls.
const INTERVAL_COST: i64 = 6;
/// Its exponential is negligible, or makes all else so.
const LARGEST_EXPONENT: f64 = 1e17;
/// The gamma function rises from here on.
const GAMMA_RISES: f64 = 1.5;
/// Below the gamma function at every positive argument.
const LEAST_GAMMA: f64 = 0.88;

pub(super) struct Ranges<'a, 'b> {
    pub evaluator: &'a mut Evaluator<'b>,
    pub form: &'a Form,
    variable: Interval,
    done: FxHashMap<Slot, Interval>,
}

fn exactly(value: f64) -> Interval {
    Interval::between(value, value)
}

impl<'a, 'b> Ranges<'a, 'b> {
    pub fn new(evaluator: &'a mut Evaluator<'b>, form: &'a Form, variable: Interval) -> Self {
        Ranges {
            evaluator,
            form,
            variable,
            done: FxHashMap::default(),
        }
    }

    pub fn is_constant(&self, slot: Slot) -> bool {
        (self.form.constants).contains_key(&self.evaluator.program.sources[slot])
    }

    pub fn of(&mut self, slot: Slot) -> Interval {
        if let Some(done) = self.done.get(&slot) {
            return done.clone();
        }
        let range = self.by_rule(slot).unwrap_or_else(Interval::everything);
        self.done.insert(slot, range.clone());
        range
    }

    fn by_rule(&mut self, slot: Slot) -> Option<Interval> {
        if self.is_constant(slot) {
            let value = self.evaluator.value(slot, BITS).ok()?;
            return value.is_real().then(|| Interval::of(&value));
        }
        (self.evaluator.budget.spend(INTERVAL_COST, Work::Arithmetic)).ok()?;
        let operation = &self.evaluator.program.operations[slot];
        if self.evaluator.is_complex || matches!(operation, Operation::Process(_)) {
            return None;
        }
        let operands = operation.operands().into_iter();
        let operands: Vec<Interval> = operands.map(|operand| self.of(operand)).collect();
        match (operation, operands.as_slice()) {
            (Operation::Variable(_), _) => Some(self.variable.clone()),
            (Operation::Add(_), _) => operands.into_iter().reduce(|a, b| a.add(&b)),
            (Operation::Mul(_), _) => operands.into_iter().reduce(|a, b| a.mul(&b)),
            (Operation::WholePower(_, count), [base]) => Some(whole_power(base, *count)),
            (Operation::Exp(_), [exponent]) => Some(exponential(exponent)),
            (Operation::Power(.., fraction), [base, exponent]) => {
                let size = exponential(&exponent.mul(&logarithm(&base.abs())));
                let is_even_root = fraction.is_some_and(|(_, bottom)| bottom % 2 == 0);
                let may_be_negative = base.signs()[0] == Less && !is_even_root;
                Some(if may_be_negative {
                    size.hull(&size.neg())
                } else {
                    size
                })
            }
            (Operation::Call(builtin, _), args) => call(*builtin, args),
            (Operation::Compare(comparator, ..), [a, b]) => Some(truth(*comparator, a, b)),
            (Operation::All(_), _) => Some(operands.iter().fold(exactly(1.0), |a, b| a.mul(b))),
            (Operation::Any(_), _) => Some(operands.iter().fold(exactly(0.0), |a, b| a.max(b))),
            (Operation::Cases(_), branches) => cases(branches),
            _ => None,
        }
    }
}

pub(super) fn exponential(exponent: &Interval) -> Interval {
    // Arb gives up on a vast exponent, so the end nearer to 0 is moved within its reach.
    let within_reach = exponent
        .low()
        .to_f64()
        .clamp(-LARGEST_EXPONENT, LARGEST_EXPONENT);
    let is_vast = exponent.abs().low().to_f64() > LARGEST_EXPONENT;
    let exponent = if is_vast {
        &exponent.hull(&exactly(within_reach))
    } else {
        exponent
    };
    exponent.rising(Ball::exp, [0.0, INFINITY])
}

pub(super) fn logarithm(argument: &Interval) -> Interval {
    (argument.max(&exactly(0.0))).rising(Ball::ln, [-INFINITY, INFINITY])
}

/// For positive arguments.
pub(super) fn digamma(argument: &Interval) -> Interval {
    let digamma = |at: &Ball, bits| Ball::zero().polygamma(at, bits);
    argument.rising(digamma, [-INFINITY, INFINITY])
}

fn whole_power(base: &Interval, count: i64) -> Interval {
    let raised = |end: &Ball, bits| end.pow_integer(count.saturating_abs(), bits);
    let power = if count % 2 == 0 {
        base.abs().rising(raised, [0.0, INFINITY])
    } else {
        base.rising(raised, [-INFINITY, INFINITY])
    };
    if count < 0 { power.reciprocal() } else { power }
}

fn gamma(argument: &Interval) -> Option<Interval> {
    if argument.signs()[0] != Greater {
        return None;
    }
    let rising = (argument.max(&exactly(GAMMA_RISES))).rising(Ball::gamma, [0.0, INFINITY]);
    if argument.low().to_f64() >= GAMMA_RISES {
        return Some(rising);
    }
    let first = Interval::of(&argument.low().gamma(BITS));
    Some(rising.hull(&first).hull(&exactly(LEAST_GAMMA)))
}

fn call(builtin: Builtin, args: &[Interval]) -> Option<Interval> {
    use Builtin::*;
    let is_positive = |range: &Interval| range.signs()[0] == Greater;
    let is_fixed_order =
        |order: &Interval| order.signs()[0] != Less && order.to_ball().accuracy() > BITS / 4;
    let by_shape = match (builtin, args) {
        (Ln, [x]) => Some(logarithm(x)),
        (Abs, [x]) => Some(x.abs()),
        (Max, [a, b]) => Some(a.max(b)),
        (Where, [_, value]) => Some(value.clone()),
        (Floor, [x]) => Some(x.rising(Ball::floor, [-INFINITY, INFINITY])),
        (Atan, [x]) => Some(x.rising(Ball::atan, [-2.0, 2.0])),
        (Erf, [x]) => Some(x.rising(Ball::erf, [-1.0, 1.0])),
        (Sign, [x]) => {
            let [low, high] = x.signs().map(|sign| f64::from(sign as i8));
            Some(Interval::between(low, high))
        }
        (Sin | Cos, [x]) if !x.to_ball().is_finite() => Some(Interval::between(-1.0, 1.0)),
        (Sinc, [x]) if !x.to_ball().is_finite() => {
            let height = x.abs().max(&exactly(1.0)).reciprocal();
            Some(height.hull(&height.neg()))
        }
        (Delta, [a, b]) => Some(truth(Comparator::Equal, a, b)),
        (Gamma, [x]) => gamma(x),
        (ReciprocalGamma, [x]) => gamma(x).map(|gamma| gamma.reciprocal()),
        (Binomial, [top, bottom]) => binomial(top, bottom),
        (BesselJ, [order, x]) if is_fixed_order(order) && is_positive(x) => {
            Some(Interval::between(-1.0, 1.0))
        }
        (BesselI, [order, x]) if is_fixed_order(order) && is_positive(x) => Some(x.rising(
            |at, bits| order.to_ball().bessel_i(at, bits),
            [0.0, INFINITY],
        )),
        (BesselK, [order, x]) if is_fixed_order(order) && is_positive(x) => {
            let negated = |at: &Ball, bits| order.to_ball().bessel_k(at, bits).neg();
            Some(x.rising(negated, [-INFINITY, 0.0]).neg())
        }
        _ => None,
    };
    by_shape.or_else(|| by_balls(builtin, args))
}

fn by_balls(builtin: Builtin, args: &[Interval]) -> Option<Interval> {
    let balls: Vec<Ball> = args.iter().map(Interval::to_ball).collect();
    let is_wave = matches!(builtin, Builtin::Sin | Builtin::Cos);
    if !is_wave && balls.iter().any(|ball| ball.size() > BITS) {
        return None;
    }
    let value = (builtin.native()?.evaluate)(&balls.iter().collect::<Vec<_>>(), BITS);
    value.is_real().then(|| Interval::of(&value))
}

fn binomial(top: &Interval, bottom: &Interval) -> Option<Interval> {
    let factorial = |count: &Interval| gamma(&count.add(&exactly(1.0)));
    let divisor = factorial(bottom)?.mul(&factorial(&top.add(&bottom.neg()))?);
    Some(factorial(top)?.mul(&divisor.reciprocal()))
}

/// From 0 if the comparison may fail, to 1 if it may hold.
fn truth(comparator: Comparator, left: &Interval, right: &Interval) -> Interval {
    let [low, high] = left.add(&right.neg()).signs();
    let possible = [Less, Equal, Greater].into_iter();
    let truths = possible
        .filter(|order| (low..=high).contains(order))
        .map(|order| exactly(f64::from(u8::from(comparator.admits(order)))));
    truths
        .reduce(|a, b| a.hull(&b))
        .unwrap_or_else(|| Interval::between(0.0, 1.0))
}

fn cases(branches: &[Interval]) -> Option<Interval> {
    let mut values = Vec::new();
    for branch in branches.chunks(2) {
        let [must_hold, may_hold] = branch[0].signs().map(|sign| sign == Greater);
        if may_hold {
            values.push(branch[1].clone());
        }
        if must_hold {
            break;
        }
    }
    values.into_iter().reduce(|a, b| a.hull(&b))
}
