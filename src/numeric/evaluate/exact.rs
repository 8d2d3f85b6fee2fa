//! Evaluation in fractions, for the values that are fractions.

use rustc_hash::FxHashMap;

use super::Evaluator;
use crate::core::{Builtin, Work};
use crate::flint::Bits;
use crate::numeric::Value;
use crate::numeric::program::{Operation, Slot};
use crate::rational::Rational;

/// Longer fractions cost more than they are likely to show.
const LONGEST_FRACTION: u64 = 4096;
/// Enough to tell whether a factor has a value.
const BALL_BITS: Bits = 256;
/// The cost of an operation on fractions, in multiplications of balls.
const FRACTION_COST: i64 = 2;

pub(in crate::numeric) type Fractions = FxHashMap<Slot, Option<Rational>>;

impl Evaluator<'_> {
    /// The exact values, where every operation on the way gives a fraction.
    pub fn fractions<const COUNT: usize>(
        &mut self,
        slots: [Slot; COUNT],
    ) -> [Option<Rational>; COUNT] {
        let mut known = Fractions::default();
        slots.map(|slot| self.fraction(slot, &mut known))
    }

    pub(in crate::numeric) fn fraction(
        &mut self,
        slot: Slot,
        known: &mut Fractions,
    ) -> Option<Rational> {
        if let Some(fraction) = known.get(&slot) {
            return fraction.clone();
        }
        self.budget.spend(FRACTION_COST, Work::Arithmetic).ok()?;
        let fraction = self.by_fractions(slot, known);
        let fraction = fraction.filter(|fraction| fraction.bits() <= LONGEST_FRACTION);
        known.insert(slot, fraction.clone());
        fraction
    }

    fn by_fractions(&mut self, slot: Slot, known: &mut Fractions) -> Option<Rational> {
        let program = self.program;
        let mut each = |slots: &[Slot]| -> Option<Vec<Rational>> {
            slots
                .iter()
                .map(|slot| self.fraction(*slot, known))
                .collect()
        };
        match &program.operations[slot] {
            Operation::Number(number) => Some(number.clone()),
            Operation::Input(input) => match &self.inputs[*input] {
                Value::Exact(number) => Some(number.clone()),
                _ => None,
            },
            Operation::Variable(binder) => self.variables[*binder].value.to_rational(),
            Operation::Add(terms) => each(terms)?.into_iter().reduce(|a, b| &a + &b),
            Operation::Mul(factors) => {
                let factors: Vec<_> = factors.iter().map(|factor| each(&[*factor])).collect();
                if factors.iter().flatten().any(|factor| factor[0].is_zero()) {
                    return self.value(slot, BALL_BITS).ok().map(|_| Rational::ZERO);
                }
                factors
                    .into_iter()
                    .try_fold(Rational::ONE, |product, factor| {
                        Some(&product * &factor?[0])
                    })
            }
            Operation::WholePower(base, count) => each(&[*base])?[0].power(*count),
            Operation::Power(base, exponent, _) => {
                let operands = each(&[*base, *exponent])?;
                exact_power(&operands[0], &operands[1])
            }
            Operation::Exp(exponent) => each(&[*exponent])?[0].is_zero().then_some(Rational::ONE),
            Operation::Call(builtin, args) => exact_call(*builtin, &each(args)?),
            Operation::Cases(branches) => {
                for branch in branches.chunks(2) {
                    if !each(&branch[..1])?[0].is_zero() {
                        return each(&branch[1..])?.pop();
                    }
                }
                None
            }
            Operation::Compare(comparator, left, right) => {
                let sides = each(&[*left, *right])?;
                let holds = comparator.admits(sides[0].cmp(&sides[1]));
                Some(i64::from(holds).into())
            }
            Operation::All(parts) => {
                Some(i64::from(!each(parts)?.iter().any(Rational::is_zero)).into())
            }
            Operation::Any(parts) => {
                Some(i64::from(!each(parts)?.iter().all(Rational::is_zero)).into())
            }
            Operation::Pi | Operation::I | Operation::Infinity | Operation::Process(_) => None,
        }
    }
}

/// The power, if it is a fraction. A negative base takes whole exponents alone.
pub(in crate::numeric) fn exact_power(base: &Rational, exponent: &Rational) -> Option<Rational> {
    let (top, bottom) = exponent.parts()?;
    if bottom == 1 {
        return base.power(top);
    }
    if base.is_negative() {
        return None;
    }
    let degree = u32::try_from(bottom).ok()?;
    let whole = base.big();
    let [numerator, denominator] = [whole.numer(), whole.denom()].map(|part| part.nth_root(degree));
    let root = Rational::from(num_rational::BigRational::new(numerator, denominator));
    if root.power(bottom)? == *base {
        root.power(top)
    } else {
        None
    }
}

/// The value of a built-in function, if it is certainly a fraction.
pub(in crate::numeric) fn exact_call(builtin: Builtin, args: &[Rational]) -> Option<Rational> {
    match (builtin, args) {
        (Builtin::Abs, [value]) => Some(value.abs()),
        (Builtin::Floor, [value]) => Some(value.floor()),
        (Builtin::Sign, [value]) => Some((value.cmp(&Rational::ZERO) as i64).into()),
        (Builtin::Max, [a, b]) => Some(a.max(b).clone()),
        (Builtin::Re | Builtin::Conjugate | Builtin::Where, [.., value]) => Some(value.clone()),
        _ => builtin.exact_value(args),
    }
}
