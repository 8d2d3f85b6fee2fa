//! The one evaluator. Each operation is computed when it is first needed, and kept until its variables change.

use std::cmp::Ordering;

use super::program::{Operation, Program, Slot};
use super::{Budget, Evaluated, Value};
use crate::core::{Builtin, Comparator, Cost, NoValue, Unsettled, Work};
use crate::flint::{Ball, Bits, clean_up_with_thread};

/// Arguments of special functions have at most this many bits before the point.
const LARGEST_ARGUMENT: Bits = 1 << 13;

pub struct Evaluator<'a> {
    program: &'a Program,
    pub(super) budget: &'a Budget,
    is_complex: bool,
    inputs: Vec<Value>,
    cells: Vec<Cell>,
    /// The value of each binder's variable, and when it last changed.
    variables: Vec<(Ball, u64)>,
    clock: u64,
    /// How many sums, integrals and limits are under way.
    pub(super) depth: usize,
    /// The accuracy that integrals, series and limits aim for.
    pub tolerance: Bits,
    /// Whether a ball that stays around zero or an integer at high precision is taken to be exactly that.
    pub snaps: bool,
    /// Whether a method's error was estimated since the last [`Evaluator::forget`].
    pub is_estimated: bool,
    /// The most bits by which one term was smaller than another that it was added to.
    pub gap: Bits,
    /// The size of the smallest such term.
    pub smallest: Bits,
}

struct Cell {
    value: Ball,
    fault: Option<NoValue>,
    time: u64,
    bits: Bits,
}

impl<'a> Evaluator<'a> {
    pub fn new(program: &'a Program, is_complex: bool, budget: &'a Budget) -> Evaluator<'a> {
        clean_up_with_thread();
        Evaluator {
            program,
            budget,
            is_complex,
            inputs: vec![Value::Exact(1.into()); program.inputs.len()],
            cells: program
                .operations
                .iter()
                .map(|_| Cell {
                    value: Ball::zero(),
                    fault: None,
                    time: 0,
                    bits: 0,
                })
                .collect(),
            variables: vec![(Ball::zero(), 1); program.binders + 1],
            clock: 1,
            depth: 0,
            tolerance: 90,
            snaps: false,
            is_estimated: false,
            gap: 0,
            smallest: 0,
        }
    }

    pub fn inputs(&self) -> &[Value] {
        &self.inputs
    }

    pub fn set(&mut self, input: usize, value: Value) {
        self.inputs[input] = value;
        self.forget();
    }

    pub fn set_all(&mut self, values: &[Value]) {
        self.inputs.clone_from_slice(values);
        self.forget();
    }

    /// Drops every value computed so far.
    pub fn forget(&mut self) {
        self.bind(0, Ball::zero());
        (self.is_estimated, self.gap, self.smallest) = (false, 0, 0);
    }

    pub(super) fn bind(&mut self, binder: usize, value: Ball) {
        self.clock += 1;
        self.variables[binder] = (value, self.clock);
    }

    pub fn value(&mut self, slot: Slot, bits: Bits) -> Evaluated<Ball> {
        self.ensure(slot, bits)?;
        Ok(self.cells[slot].value.clone())
    }

    /// The truth of a condition. A tie that survives high precision is taken for a tie.
    pub fn truth(&mut self, slot: Slot, bits: Bits) -> Evaluated<bool> {
        let first = self.value(slot, bits);
        if first
            .as_ref()
            .is_err_and(|fault| *fault == NoValue::Imprecise)
            && !self.snaps
        {
            self.snaps = true;
            let second = self.value(slot, 2 * bits.max(200));
            self.snaps = false;
            return second.map(|truth| !truth.is_zero());
        }
        first.map(|truth| !truth.is_zero())
    }

    fn ensure(&mut self, slot: Slot, bits: Bits) -> Evaluated<()> {
        let cell = &self.cells[slot];
        if cell.time < self.variables[self.program.owners[slot]].1 || cell.bits < bits {
            let (value, fault) = match self.compute(&self.program.operations[slot], bits) {
                Ok(value) => (value, None),
                Err(fault) => (Ball::zero(), Some(fault)),
            };
            self.cells[slot] = Cell {
                value,
                fault,
                time: self.clock,
                bits,
            };
        }
        self.cells[slot].fault.map_or(Ok(()), Err)
    }

    fn at(&self, slot: Slot) -> &Ball {
        &self.cells[slot].value
    }

    fn charge(&self, weight: usize, bits: Bits) -> Evaluated<()> {
        self.budget.spend(
            weight as i64 * (1 + bits / 384 + bits * bits / 600_000),
            Work::Arithmetic,
        )
    }

    fn compute(&mut self, operation: &Operation, bits: Bits) -> Evaluated<Ball> {
        let truth = |truth: bool| Ball::integer(truth.into());
        match operation {
            Operation::Number(number) => Ok(Ball::rational(number, bits)),
            Operation::Pi => Ok(Ball::pi(bits)),
            Operation::I => Ok(Ball::imaginary_unit()),
            Operation::Infinity => Err(NoValue::Infinite(1)),
            Operation::Input(input) => Ok(self.inputs[*input].ball(bits)),
            Operation::Variable(binder) => Ok(self.variables[*binder].0.clone()),
            Operation::Add(terms) => self.sum(terms, bits),
            Operation::Mul(factors) => self.product(factors, bits),
            Operation::WholePower(base, count) => match self.ensure(*base, bits) {
                Err(NoValue::Infinite(sign)) if sign != 0 && *count < 0 => Ok(Ball::zero()),
                Err(NoValue::Infinite(sign)) => Err(NoValue::Infinite(if count % 2 == 0 {
                    sign.abs()
                } else {
                    sign
                })),
                Err(fault) => Err(fault),
                Ok(()) if *count < 0 && self.at(*base).is_zero() => Err(NoValue::Undefined),
                Ok(()) => self.charge(2, bits).and_then(|()| {
                    self.checked(self.at(*base).pow_integer(*count, bits), &[*base])
                }),
            },
            Operation::Power(base, exponent, fraction) => {
                self.ensure(*base, bits)
                    .and(self.ensure(*exponent, bits))
                    .map_err(lose_sign)?;
                self.power(*base, *exponent, *fraction, bits)
            }
            Operation::Exp(exponent) => match self.ensure(*exponent, bits) {
                Err(NoValue::Infinite(-1)) => Ok(Ball::zero()),
                outcome => {
                    outcome.and_then(|()| self.charge(8, bits))?;
                    self.note_small(*exponent);
                    self.checked(self.at(*exponent).exp(bits), &[])
                }
            },
            Operation::Call(builtin, args) => self.call(*builtin, args, bits),
            Operation::Cases(branches) => {
                for branch in branches.chunks(2) {
                    if !self.value(branch[0], bits)?.is_zero() {
                        return self.value(branch[1], bits);
                    }
                }
                Err(NoValue::Undefined)
            }
            Operation::Compare(relation, left, right) => {
                self.compare(*relation, *left, *right, bits).map(truth)
            }
            Operation::All(parts) | Operation::Any(parts) => {
                let decisive = matches!(operation, Operation::Any(_));
                let mut outcome = Ok(truth(!decisive));
                for part in parts {
                    match self.ensure(*part, bits) {
                        Ok(()) if self.at(*part).is_zero() != decisive => {
                            return Ok(truth(decisive));
                        }
                        Ok(()) => {}
                        Err(fault) => outcome = Err(fault),
                    }
                }
                outcome
            }
            Operation::Process(process) => {
                self.depth += 1;
                let value = self.run(process, bits);
                self.depth -= 1;
                value
            }
        }
    }

    /// The finite operands, and the signs of the infinite ones.
    fn operands(&mut self, slots: &[Slot], bits: Bits) -> Evaluated<Vec<i8>> {
        let mut infinite = Vec::new();
        for slot in slots {
            match self.ensure(*slot, bits) {
                Err(NoValue::Infinite(sign)) => infinite.push(sign),
                outcome => outcome?,
            }
        }
        self.charge(slots.len(), bits).map(|()| infinite)
    }

    fn sum(&mut self, terms: &[Slot], bits: Bits) -> Evaluated<Ball> {
        if let [first, others @ ..] = self.operands(terms, bits)?.as_slice() {
            return Err(NoValue::Infinite(
                if others.iter().all(|sign| sign == first) {
                    *first
                } else {
                    0
                },
            ));
        }
        let sum = terms[2..].iter().fold(
            self.at(terms[0]).add(self.at(terms[1]), bits),
            |sum, term| sum.add(self.at(*term), bits),
        );
        if self.depth > 0 && !self.snaps {
            return Ok(sum);
        }
        let sizes = terms
            .iter()
            .map(|term| self.at(*term))
            .filter(|term| !term.contains_zero())
            .map(Ball::size);
        let (least, most) = sizes.fold((Bits::MAX, Bits::MIN), |(least, most), size| {
            (least.min(size), most.max(size))
        });
        if least <= most && self.depth == 0 {
            (self.gap, self.smallest) = (self.gap.max(most - least), self.smallest.min(least));
        }
        Ok(self.snapped(sum, least.min(most)))
    }

    fn snapped(&self, ball: Ball, scale: Bits) -> Ball {
        if self.snaps && ball.contains_zero() && ball.size() < scale.max(-1000) - 100 {
            Ball::zero()
        } else {
            ball
        }
    }

    fn product(&mut self, factors: &[Slot], bits: Bits) -> Evaluated<Ball> {
        let infinite = self.operands(factors, bits)?;
        if infinite.is_empty() {
            let first = self.at(factors[0]).mul(self.at(factors[1]), bits);
            return Ok(factors[2..]
                .iter()
                .fold(first, |product, factor| product.mul(self.at(*factor), bits)));
        }
        let finite = factors
            .iter()
            .filter(|factor| self.cells[**factor].fault.is_none())
            .map(|factor| self.at(*factor));
        let signs = finite.map(|factor| {
            (!factor.contains_zero()).then(|| {
                factor
                    .sign()
                    .filter(|_| factor.is_real())
                    .map_or(0, |sign| sign as i8)
            })
        });
        Err(signs
            .product::<Option<i8>>()
            .map_or(NoValue::Undefined, |sign| {
                NoValue::Infinite(sign * infinite.iter().product::<i8>())
            }))
    }

    fn power(
        &mut self,
        base_slot: Slot,
        exponent_slot: Slot,
        fraction: Option<(i64, i64)>,
        bits: Bits,
    ) -> Evaluated<Ball> {
        self.charge(
            if matches!(fraction, Some((_, 2))) {
                4
            } else {
                18
            },
            bits,
        )?;
        self.note_small(exponent_slot);
        let (base, exponent) = (
            self.at(base_slot),
            &self.whole_if_near(self.at(exponent_slot)),
        );
        let is_negative = base.is_real() && base.sign() == Some(Ordering::Less);
        let signed = |is_odd: bool| {
            let power = base.neg().pow(exponent, bits);
            if is_odd { power.neg() } else { power }
        };
        let power = match fraction {
            _ if base.is_zero() && exponent.sign() == Some(Ordering::Less) => {
                return Err(NoValue::Undefined);
            }
            _ if exponent.size() > LARGEST_ARGUMENT => return Err(NoValue::Imprecise),
            _ if is_negative && exponent.is_integer() => signed(!exponent.shifted(-1).is_integer()),
            Some((top, bottom)) if is_negative && !self.is_complex && bottom % 2 == 1 => {
                signed(top % 2 != 0)
            }
            None if is_negative && !self.is_complex && exponent.contains_integer() => {
                return Err(NoValue::Imprecise);
            }
            _ if is_negative && !self.is_complex => return Err(NoValue::Undefined),
            Some((top, 2)) => base.sqrt(bits).pow_integer(top, bits),
            _ => base.pow(exponent, bits),
        };
        self.checked(power, &[])
    }

    fn whole_if_near(&self, ball: &Ball) -> Ball {
        let is_near = self.snaps
            && ball.is_real()
            && ball.contains_integer()
            && ball.error_size() < -100
            && ball.size() < 50;
        if is_near {
            Ball::float(ball.to_f64().round())
        } else {
            ball.clone()
        }
    }

    fn call(&mut self, builtin: Builtin, args: &[Slot], bits: Bits) -> Evaluated<Ball> {
        args.iter()
            .try_for_each(|arg| self.ensure(*arg, bits))
            .map_err(lose_sign)?;
        let (native, last) = (
            builtin.native().ok_or(NoValue::Undefined)?,
            args[args.len() - 1],
        );
        let is_special = native.cost == Cost::Special;
        self.charge(if is_special { 60 } else { 8 }, bits)?;
        let takes_any_size = native.cost == Cost::Flat;
        if !takes_any_size
            && args
                .iter()
                .any(|arg| self.at(*arg).size() > LARGEST_ARGUMENT)
        {
            return Err(NoValue::Imprecise);
        }
        self.note_small(last);
        if builtin == Builtin::Erf && self.depth == 0 {
            // Far out, the function differs from 1 by less than the precision.
            self.gap = self
                .gap
                .max((self.at(last).to_f64().powi(2) * 1.5).min(1e9) as Bits);
        }
        let value = match args {
            [only] if !self.snaps => (native.evaluate)(&[self.at(*only)], bits),
            _ => {
                let args: Vec<Ball> = args
                    .iter()
                    .map(|arg| self.whole_if_near(self.at(*arg)))
                    .collect();
                (native.evaluate)(&args.iter().collect::<Vec<_>>(), bits)
            }
        };
        if matches!(builtin, Builtin::Floor) && !value.is_integer() && value.size() < 60 {
            return Err(NoValue::Imprecise);
        }
        self.checked(self.snapped(value, self.at(last).size().min(0)), args)
    }

    /// A function of a tiny argument differs from its first terms by less than the precision.
    fn note_small(&mut self, slot: Slot) {
        if self.depth == 0 && !self.at(slot).contains_zero() {
            self.gap = self.gap.max(self.at(slot).size().saturating_mul(-2));
        }
    }

    fn checked(&self, value: Ball, args: &[Slot]) -> Evaluated<Ball> {
        if !value.is_finite() {
            let is_pole = !args.is_empty()
                && args
                    .iter()
                    .all(|arg| self.at(*arg).is_integer() && self.at(*arg).size() < 11);
            return Err(if is_pole {
                NoValue::Undefined
            } else {
                NoValue::Imprecise
            });
        }
        match () {
            () if self.is_complex || value.is_real() => Ok(value),
            () if value.imaginary().contains_zero() => Err(NoValue::Imprecise),
            () => Err(NoValue::Undefined),
        }
    }

    fn compare(
        &mut self,
        relation: Comparator,
        left: Slot,
        right: Slot,
        bits: Bits,
    ) -> Evaluated<bool> {
        let order = match [self.ensure(left, bits), self.ensure(right, bits)] {
            [Err(NoValue::Infinite(sign @ (1 | -1))), Ok(())] => sign.cmp(&0),
            [Ok(()), Err(NoValue::Infinite(sign @ (1 | -1)))] => 0.cmp(&sign),
            [left_outcome, right_outcome] => {
                left_outcome.and(right_outcome)?;
                let (left, right) = (self.at(left), self.at(right));
                let scale = [left, right]
                    .iter()
                    .filter(|side| !side.contains_zero())
                    .map(|side| side.size())
                    .min()
                    .unwrap_or(0);
                let difference = self.snapped(
                    left.sub(right, bits),
                    if self.is_estimated { scale + 60 } else { scale },
                );
                match relation {
                    Comparator::Equal | Comparator::Unequal if !difference.contains_zero() => {
                        Ordering::Greater
                    }
                    _ if !difference.imaginary().contains_zero() => return Err(NoValue::Undefined),
                    _ => difference.sign().ok_or(NoValue::Imprecise)?,
                }
            }
        };
        Ok(match relation {
            Comparator::Less => order.is_lt(),
            Comparator::LessOrEqual => order.is_le(),
            Comparator::Greater => order.is_gt(),
            Comparator::GreaterOrEqual => order.is_ge(),
            Comparator::Unequal => order.is_ne(),
            _ => order.is_eq(),
        })
    }
}

/// A function of something infinite may be anything.
fn lose_sign(fault: NoValue) -> NoValue {
    if matches!(fault, NoValue::Infinite(_)) {
        NoValue::Unsettled(Unsettled::FunctionOfDivergent)
    } else {
        fault
    }
}
