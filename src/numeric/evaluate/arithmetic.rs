//! Sums, products, whole powers and comparisons, which also take infinite operands.

use std::cmp::Ordering;

use itertools::Itertools;

use super::Evaluator;
use crate::core::{Comparator, NoValue};
use crate::flint::{Ball, Bits};
use crate::numeric::{Evaluated, Slot};

/// The cost of a whole power, in multiplications.
const WHOLE_POWER_COST: usize = 2;
/// A numerical method gives fewer bits than closed forms, so its ties are snapped this much sooner.
const METHOD_SLACK: Bits = 60;

impl Evaluator<'_> {
    /// Evaluates the operands, and gives the signs of the infinite ones.
    fn operands(&mut self, slots: &[Slot], bits: Bits) -> Evaluated<Vec<i8>> {
        let mut infinite = Vec::new();
        for slot in slots {
            match self.ensure(*slot, bits) {
                Err(NoValue::Infinite(sign)) => infinite.push(sign),
                outcome => outcome?,
            }
        }
        self.charge(slots.len(), bits)?;
        Ok(infinite)
    }

    pub(super) fn sum(&mut self, terms: &[Slot], bits: Bits) -> Evaluated<Ball> {
        let infinite = self.operands(terms, bits)?;
        if !infinite.is_empty() {
            let sign = infinite.into_iter().all_equal_value().unwrap_or(0);
            return Err(NoValue::Infinite(sign));
        }
        let mut sum = self.at(terms[0]).add(self.at(terms[1]), bits);
        for term in &terms[2..] {
            sum = sum.add(self.at(*term), bits);
        }
        if self.depth > 0 && !self.snaps {
            return Ok(sum);
        }
        let sizes = self.sizes(terms).minmax().into_option();
        let Some((least, most)) = sizes else {
            return Ok(self.snapped(sum, Bits::MIN));
        };
        if self.depth == 0 {
            self.gap = self.gap.max(most - least);
            self.smallest = self.smallest.min(least);
        }
        Ok(self.snapped(sum, least))
    }

    /// The sizes of the values that are not around zero.
    fn sizes(&self, slots: &[Slot]) -> impl Iterator<Item = Bits> {
        let values = slots.iter().map(|slot| self.at(*slot));
        values
            .filter(|value| !value.contains_zero())
            .map(Ball::size)
    }

    pub(super) fn product(&mut self, factors: &[Slot], bits: Bits) -> Evaluated<Ball> {
        let infinite = self.operands(factors, bits)?;
        if !infinite.is_empty() {
            let sign = self.sign_of_finite(factors)? * infinite.iter().product::<i8>();
            return Err(NoValue::Infinite(sign));
        }
        let mut product = self.at(factors[0]).mul(self.at(factors[1]), bits);
        for factor in &factors[2..] {
            product = product.mul(self.at(*factor), bits);
        }
        Ok(product)
    }

    /// The sign that the finite factors give to an infinite one, or 0 if they are complex.
    fn sign_of_finite(&self, factors: &[Slot]) -> Evaluated<i8> {
        let mut sign = 1;
        for cell in factors.iter().map(|factor| &self.cells[*factor]) {
            if cell.why.is_some() {
                continue;
            }
            if cell.value.contains_zero() {
                return Err(NoValue::Undefined);
            }
            sign *= cell.value.real_sign().map_or(0, |sign| sign as i8);
        }
        Ok(sign)
    }

    pub(super) fn whole_power(&mut self, base: Slot, count: i64, bits: Bits) -> Evaluated<Ball> {
        match self.ensure(base, bits) {
            Err(NoValue::Infinite(1 | -1)) if count < 0 => return Ok(Ball::zero()),
            Err(NoValue::Infinite(-1)) if count % 2 == 0 => return Err(NoValue::Infinite(1)),
            outcome => outcome?,
        }
        if count < 0 && self.at(base).is_zero() {
            return Err(NoValue::Undefined);
        }
        self.charge(WHOLE_POWER_COST, bits)?;
        self.checked(self.at(base).pow_integer(count, bits))
    }

    pub(super) fn holds(
        &mut self,
        comparator: Comparator,
        left: Slot,
        right: Slot,
        bits: Bits,
    ) -> Evaluated<bool> {
        let order = match [self.ensure(left, bits), self.ensure(right, bits)] {
            [Err(NoValue::Infinite(sign @ (1 | -1))), Ok(())] => sign.cmp(&0),
            [Ok(()), Err(NoValue::Infinite(sign @ (1 | -1)))] => 0.cmp(&sign),
            [Err(why), _] | [_, Err(why)] => return Err(why),
            [Ok(()), Ok(())] => self.order(comparator, [left, right], bits)?,
        };
        Ok(comparator.admits(order))
    }

    /// How two finite values stand. To `=` and `≠` it is enough that they differ.
    fn order(&self, comparator: Comparator, sides: [Slot; 2], bits: Bits) -> Evaluated<Ordering> {
        let slack = if self.has_truncated { METHOD_SLACK } else { 0 };
        let scale = self.sizes(&sides).min().unwrap_or(0) + slack;
        let difference = self.at(sides[0]).sub(self.at(sides[1]), bits);
        let difference = self.snapped(difference, scale);
        let asks_equality = matches!(comparator, Comparator::Equal | Comparator::Unequal);
        if asks_equality && !difference.contains_zero() {
            return Ok(Ordering::Greater);
        }
        if !self.is_continued(&difference) && !difference.imaginary().contains_zero() {
            return Err(NoValue::Undefined);
        }
        difference.sign().ok_or(NoValue::Imprecise)
    }
}
