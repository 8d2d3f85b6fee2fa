//! Rates of growth, and their order.

use std::cmp::Ordering;
use std::rc::Rc;

use super::{Expanded, Expander, Number};

/// `exp(Σ cₖ Aₖ)` for real `cₖ` and ever slower atoms `Aₖ`. So `x³ e⁻ˣ` is `exp(-x + 3 ln x)`.
/// The phase of a wave is the same kind of sum, in whole turns.
#[derive(Clone, Debug)]
pub struct Scale<V>(pub Vec<(Atom<V>, Number<V>)>);

/// A scale that tends to infinity. Of two atoms, one is negligible beside the other.
#[derive(Clone, Debug)]
pub enum Atom<V> {
    /// The logarithm of `x`, taken so many times.
    Log(u8),
    Other(Rc<Scale<V>>),
}

impl<V: Clone> Scale<V> {
    pub fn one() -> Scale<V> {
        Scale(Vec::new())
    }

    /// A power of the logarithm that is taken so many times, for an exponent other than zero.
    pub fn power_of_log(depth: u8, exponent: i64) -> Scale<V> {
        Scale(vec![(Atom::Log(depth + 1), Number::integer(exponent))])
    }

    pub fn power_of_x(exponent: i64) -> Scale<V> {
        Scale::power_of_log(0, exponent)
    }

    pub fn is_one(&self) -> bool {
        self.0.is_empty()
    }

    /// The `k` for which it is `xᵏ`, if that is a whole number.
    pub fn degree(&self) -> Option<i64> {
        match self.0.as_slice() {
            [] => Some(0),
            [(Atom::Log(1), exponent)] => exponent.as_integer(),
            _ => None,
        }
    }

    /// The atom that an unbounded scale is.
    pub fn to_atom(&self) -> Atom<V> {
        match self.0.as_slice() {
            [(Atom::Log(depth @ 1..), exponent)] if exponent.is_one() => Atom::Log(depth - 1),
            _ => Atom::Other(Rc::new(self.clone())),
        }
    }
}

impl<V: Clone> Atom<V> {
    pub fn to_scale(&self) -> Scale<V> {
        match self {
            Atom::Log(depth) => Scale::power_of_log(*depth, 1),
            Atom::Other(scale) => Scale::clone(scale),
        }
    }
}

impl<V: Clone> Expander<'_, V> {
    pub(super) fn rank_atoms(&mut self, a: &Atom<V>, b: &Atom<V>) -> Expanded<Ordering> {
        match (a, b) {
            (Atom::Log(a), Atom::Log(b)) => Ok(b.cmp(a)),
            _ => self.rank(&a.to_scale(), &b.to_scale()),
        }
    }

    /// Whether `a / b` tends to 0, is 1, or tends to infinity.
    pub(super) fn rank(&mut self, a: &Scale<V>, b: &Scale<V>) -> Expanded<Ordering> {
        for place in 0.. {
            let (own, other) = (a.0.get(place), b.0.get(place));
            let order = match (own, other) {
                (None, None) => break,
                (Some(own), Some(other)) => self.rank_atoms(&own.0, &other.0)?,
                _ => own.is_some().cmp(&other.is_some()),
            };
            let zero = Number::integer(0);
            let [own, other] = [own, other].map(|part| part.map_or(&zero, |part| &part.1));
            let excess = match order {
                Ordering::Greater => own.clone(),
                Ordering::Less => self.minus(&zero, other)?,
                Ordering::Equal => self.minus(own, other)?,
            };
            if !excess.is_zero() {
                return self.sign(&excess);
            }
        }
        Ok(Ordering::Equal)
    }

    /// Whether it tends to 0, is 1, or tends to infinity.
    pub(super) fn trend(&mut self, scale: &Scale<V>) -> Expanded<Ordering> {
        match scale.0.first() {
            Some((_, exponent)) => self.sign(exponent),
            None => Ok(Ordering::Equal),
        }
    }

    /// The larger of two bounds, where an absent one stands for zero.
    pub(super) fn larger(
        &mut self,
        a: Option<Scale<V>>,
        b: Option<Scale<V>>,
    ) -> Expanded<Option<Scale<V>>> {
        Ok(match (a, b) {
            (Some(a), Some(b)) => Some(if self.rank(&a, &b)?.is_ge() { a } else { b }),
            (a, b) => a.or(b),
        })
    }

    pub(super) fn scale_product(&mut self, a: &Scale<V>, b: &Scale<V>) -> Expanded<Scale<V>> {
        let (mut a, mut b) = (a.0.as_slice(), b.0.as_slice());
        let mut parts = Vec::with_capacity(a.len().max(b.len()));
        while let ([own, own_rest @ ..], [other, other_rest @ ..]) = (a, b) {
            match self.rank_atoms(&own.0, &other.0)? {
                Ordering::Greater => {
                    parts.push(own.clone());
                    a = own_rest;
                }
                Ordering::Less => {
                    parts.push(other.clone());
                    b = other_rest;
                }
                Ordering::Equal => {
                    parts.push((own.0.clone(), self.plus(&own.1, &other.1)?));
                    (a, b) = (own_rest, other_rest);
                }
            }
        }
        parts.retain(|(_, exponent)| !exponent.is_zero());
        parts.extend(a.iter().chain(b).cloned());
        Ok(Scale(parts))
    }

    pub(super) fn scale_power(
        &mut self,
        scale: &Scale<V>,
        exponent: &Number<V>,
    ) -> Expanded<Scale<V>> {
        let mut parts = Vec::with_capacity(scale.0.len());
        for (atom, own) in &scale.0 {
            parts.push((atom.clone(), self.times(own, exponent)?));
        }
        parts.retain(|(_, exponent)| !exponent.is_zero());
        Ok(Scale(parts))
    }

    pub(super) fn scale_quotient(&mut self, a: &Scale<V>, b: &Scale<V>) -> Expanded<Scale<V>> {
        let reciprocal = self.scale_power(b, &Number::integer(-1))?;
        self.scale_product(a, &reciprocal)
    }

    /// The phase without the whole turns that it makes from one whole `x` to the next.
    pub(super) fn reduced(&mut self, mut phase: Scale<V>) -> Expanded<Scale<V>> {
        if !self.is_whole {
            return Ok(phase);
        }
        for (atom, turns) in &mut phase.0 {
            if matches!(atom, Atom::Log(0)) {
                let whole = self.of(crate::core::Builtin::Floor, turns)?;
                *turns = self.minus(turns, &whole)?;
            }
        }
        phase.0.retain(|(_, turns)| !turns.is_zero());
        Ok(phase)
    }
}
