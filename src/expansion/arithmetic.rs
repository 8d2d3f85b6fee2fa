//! Expansions, their sums and their products.

use std::cmp::Ordering;

use super::{Expanded, Expander, Number, Obstacle, Scale};
use crate::core::Builtin;

/// The sum of the terms, plus `O(error)`.
#[derive(Clone, Debug)]
pub struct Expansion<V> {
    /// By falling scale, and all above the error. Terms of one scale have different phases.
    pub terms: Vec<Term<V>>,
    /// Absent if the terms are exact.
    pub error: Option<Scale<V>>,
}

#[derive(Clone, Debug)]
pub struct Term<V> {
    pub coefficient: Number<V>,
    pub scale: Scale<V>,
    pub phase: Scale<V>,
}

impl<V: Clone> Term<V> {
    pub fn plain(coefficient: Number<V>, scale: Scale<V>) -> Term<V> {
        Term {
            coefficient,
            scale,
            phase: Scale::one(),
        }
    }

    pub fn is_wave(&self) -> bool {
        !self.phase.is_one()
    }
}

impl<V: Clone> From<Term<V>> for Expansion<V> {
    fn from(term: Term<V>) -> Expansion<V> {
        let mut expansion = Expansion::zero();
        if !term.coefficient.is_zero() {
            expansion.terms.push(term);
        }
        expansion
    }
}

impl<V: Clone> Expansion<V> {
    pub fn zero() -> Expansion<V> {
        Expansion {
            terms: Vec::new(),
            error: None,
        }
    }

    pub fn constant(number: Number<V>) -> Expansion<V> {
        Term::plain(number, Scale::one()).into()
    }

    pub fn integer(value: i64) -> Expansion<V> {
        Expansion::constant(Number::integer(value))
    }

    /// `O(bound)`.
    pub fn within(bound: Scale<V>) -> Expansion<V> {
        Expansion {
            terms: Vec::new(),
            error: Some(bound),
        }
    }

    /// A scale of whose order it is. Zero has none.
    pub fn bound(&self) -> Option<&Scale<V>> {
        let leading = self.terms.first().map(|term| &term.scale);
        leading.or(self.error.as_ref())
    }

    pub fn is_zero(&self) -> bool {
        self.bound().is_none()
    }

    pub fn as_constant(&self) -> Option<Number<V>> {
        match (self.terms.as_slice(), &self.error) {
            ([], None) => Some(Number::integer(0)),
            ([term], None) if term.scale.is_one() && !term.is_wave() => {
                Some(term.coefficient.clone())
            }
            _ => None,
        }
    }
}

impl<V: Clone> Expander<'_, V> {
    /// Sorts terms, adds up those that are alike, and leaves the smallest to the error.
    pub(super) fn collected(
        &mut self,
        loose: Vec<Term<V>>,
        mut error: Option<Scale<V>>,
    ) -> Expanded<Expansion<V>> {
        let mut groups: Vec<Vec<Term<V>>> = Vec::new();
        for term in loose {
            let is_absorbed = match &error {
                Some(error) => self.rank(&term.scale, error)?.is_le(),
                None => false,
            };
            if !is_absorbed {
                self.insert(&mut groups, term)?;
            }
        }
        for group in &mut groups {
            group.retain(|term| !term.coefficient.is_zero());
        }
        groups.retain(|group| !group.is_empty());
        if let Some(first_dropped) = groups.get(self.length) {
            error = Some(first_dropped[0].scale.clone());
        }
        let terms = groups.into_iter().take(self.length).flatten().collect();
        Ok(Expansion { terms, error })
    }

    /// Puts a term into groups of one scale each. The search starts at the small end, since terms
    /// mostly come in order.
    fn insert(&mut self, groups: &mut Vec<Vec<Term<V>>>, term: Term<V>) -> Expanded<()> {
        let mut place = groups.len();
        while place > 0 {
            self.field.spend(1)?;
            match self.rank(&term.scale, &groups[place - 1][0].scale)? {
                Ordering::Greater => place -= 1,
                Ordering::Less => break,
                Ordering::Equal => return self.join(&mut groups[place - 1], term),
            }
        }
        groups.insert(place, vec![term]);
        Ok(())
    }

    fn join(&mut self, group: &mut Vec<Term<V>>, term: Term<V>) -> Expanded<()> {
        self.field.spend(group.len())?;
        for other in group.iter_mut() {
            if self.scale_quotient(&other.phase, &term.phase)?.is_one() {
                other.coefficient = self.plus(&other.coefficient, &term.coefficient)?;
                return Ok(());
            }
        }
        group.push(term);
        Ok(())
    }

    pub(super) fn add(&mut self, a: &Expansion<V>, b: &Expansion<V>) -> Expanded<Expansion<V>> {
        let error = self.larger(a.error.clone(), b.error.clone())?;
        self.collected([a.terms.as_slice(), &b.terms].concat(), error)
    }

    pub(super) fn multiply(
        &mut self,
        a: &Expansion<V>,
        b: &Expansion<V>,
    ) -> Expanded<Expansion<V>> {
        let mut error = None;
        for (own, other) in [(a, b), (b, a)] {
            if let (Some(own), Some(bound)) = (&own.error, other.bound()) {
                let spread = self.scale_product(own, bound)?;
                error = self.larger(error, Some(spread))?;
            }
        }
        let mut terms = Vec::new();
        for own in &a.terms {
            for other in &b.terms {
                self.field.spend(2)?;
                let scale = self.scale_product(&own.scale, &other.scale)?;
                if let Some(error) = &error
                    && self.rank(&scale, error)?.is_le()
                {
                    break;
                }
                let phase = self.scale_product(&own.phase, &other.phase)?;
                terms.push(Term {
                    coefficient: self.times(&own.coefficient, &other.coefficient)?,
                    scale,
                    phase: self.reduced(phase)?,
                });
            }
        }
        self.collected(terms, error)
    }

    pub(super) fn scaled(&mut self, a: &Expansion<V>, factor: Number<V>) -> Expanded<Expansion<V>> {
        self.multiply(a, &Expansion::constant(factor))
    }

    /// `Σ cₖ uᵏ + O(uⁿ)` for `n` coefficients and a `u` that tends to 0.
    pub(super) fn power_series(
        &mut self,
        coefficients: &[Number<V>],
        small: &Expansion<V>,
    ) -> Expanded<Expansion<V>> {
        let mut sum = match small.bound() {
            Some(bound) => {
                let count = Number::integer(coefficients.len() as i64);
                Expansion::within(self.scale_power(bound, &count)?)
            }
            None => Expansion::zero(),
        };
        let mut power = Expansion::integer(1);
        for (degree, coefficient) in coefficients.iter().enumerate() {
            if degree > 0 {
                let needed = self.collected(power.terms, power.error)?;
                power = self.multiply(&needed, small)?;
            }
            let term = self.scaled(&power, coefficient.clone())?;
            sum = self.add(&sum, &term)?;
            power.error = self.larger(power.error, sum.error.clone())?;
        }
        Ok(sum)
    }

    /// The terms of the largest scale.
    pub(super) fn leading<'e>(&mut self, a: &'e Expansion<V>) -> Expanded<&'e [Term<V>]> {
        let mut count = a.terms.len().min(1);
        while count < a.terms.len() && self.rank(&a.terms[count].scale, &a.terms[0].scale)?.is_eq()
        {
            count += 1;
        }
        Ok(&a.terms[..count])
    }

    /// The term that outweighs all the others together, so that the whole has its size. If it is no
    /// wave, the whole has its sign too.
    pub(super) fn dominant<'e>(&mut self, a: &'e Expansion<V>) -> Expanded<&'e Term<V>> {
        match self.leading(a)? {
            [] => Err(Obstacle::TooShort),
            [only] if self.is_nonzero(&only.coefficient) => Ok(only),
            leading => {
                let plain = leading.iter().find(|term| !term.is_wave());
                let plain = plain.ok_or(Obstacle::Unknown)?;
                let mut margin = self.of(Builtin::Abs, &plain.coefficient)?;
                for wave in leading.iter().filter(|term| term.is_wave()) {
                    let amplitude = self.of(Builtin::Abs, &wave.coefficient)?;
                    margin = self.minus(&margin, &amplitude)?;
                }
                if self.is_positive(&margin) {
                    Ok(plain)
                } else {
                    Err(Obstacle::Unknown)
                }
            }
        }
    }

    /// The plain terms that grow, the constant, and the rest, which has the error and all waves.
    pub(super) fn split(&mut self, a: &Expansion<V>) -> Expanded<Split<V>> {
        let mut split = Split {
            growing: Vec::new(),
            constant: Number::integer(0),
            rest: Expansion {
                terms: Vec::new(),
                error: a.error.clone(),
            },
            rest_trend: Ordering::Less,
        };
        for term in &a.terms {
            match self.trend(&term.scale)? {
                Ordering::Less => split.rest.terms.push(term.clone()),
                _ if term.is_wave() => split.rest.terms.push(term.clone()),
                Ordering::Equal => split.constant = term.coefficient.clone(),
                Ordering::Greater => split.growing.push(term.clone()),
            }
        }
        if let Some(bound) = split.rest.bound() {
            split.rest_trend = self.trend(bound)?;
        }
        Ok(split)
    }
}

pub struct Split<V> {
    pub growing: Vec<Term<V>>,
    pub constant: Number<V>,
    pub rest: Expansion<V>,
    /// Whether the rest tends to 0, is bounded, or may be unbounded.
    pub rest_trend: Ordering,
}

impl<V> Split<V> {
    /// Whether the whole tends to the constant.
    pub fn converges(&self) -> bool {
        self.growing.is_empty() && self.rest_trend.is_lt()
    }
}
