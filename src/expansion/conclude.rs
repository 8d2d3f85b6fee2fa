//! What an expansion says of a limit, an order, or the convergence of a series or an integral.

use std::cmp::Ordering;

use super::scale::Atom;
use super::{Expanded, Expander, Expansion, Field, Number, Obstacle, Path, Scale, Term, along};
use crate::core::{Bound, Expr, Movement};

#[derive(Clone, Debug)]
pub enum Limit<V> {
    Finite(Number<V>),
    /// It tends to infinity of this sign or, for 0, to nothing.
    Infinite(i8),
}

#[derive(Clone, Debug)]
pub enum Convergence<V> {
    /// The terms vanish, or fall at least as fast as `e^{cx}` for this `c`, if it is known.
    Geometric(Option<Number<V>>),
    /// They fall more slowly, or cancel.
    Slow(Pattern),
    /// Towards infinity of this sign or, for 0, without one.
    Diverges(i8),
}

/// The kind of slowly falling terms, on which it depends how their sum can be extrapolated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pattern {
    /// One power of `x` times a series in `1/x`, alternating terms, or both.
    Powers,
    /// Waves, of which some do more than alternate.
    Waves,
    /// Such waves beside terms of one sign.
    Mixed,
    Unknown,
}

pub fn limit<V: Clone>(
    field: &mut dyn Field<V>,
    path: &Path<V>,
    body: &Expr,
) -> Expanded<Limit<V>> {
    along(field, path, |expander| {
        let expansion = expander.expand(body)?;
        expander.limit(&expansion)
    })
}

/// Whether the remainder has the order of the gauge and, if not, how their ratio moves.
pub fn order<V: Clone>(
    field: &mut dyn Field<V>,
    path: &Path<V>,
    [remainder, gauge]: [&Expr; 2],
    bound: Bound,
) -> Expanded<Result<(), Movement>> {
    along(field, path, |expander| {
        let (remainder, gauge) = (expander.expand(remainder)?, expander.expand(gauge)?);
        expander.order(&remainder, &gauge, bound)
    })
}

/// Whether the integral, or along whole numbers the series, converges at the end of the path.
pub fn convergence<V: Clone>(
    field: &mut dyn Field<V>,
    path: &Path<V>,
    body: &Expr,
) -> Expanded<Convergence<V>> {
    along(field, path, |expander| {
        let mut expansion = expander.expand(body)?;
        if path.target.is_some() {
            let stretch = Term::plain(Number::integer(1), Scale::power_of_x(-2));
            expansion = expander.multiply(&expansion, &stretch.into())?;
        }
        expander.convergence(&expansion)
    })
}

impl<V: Clone> Expander<'_, V> {
    fn limit(&mut self, a: &Expansion<V>) -> Expanded<Limit<V>> {
        let split = self.split(a)?;
        if split.converges() {
            return Ok(Limit::Finite(split.constant));
        }
        let (scale, leading) = (self.reached(a)?, self.leading(a)?);
        match self.trend(scale)? {
            Ordering::Equal if leading.iter().any(Term::is_wave) => Ok(Limit::Infinite(0)),
            Ordering::Greater if leading.iter().all(Term::is_wave) => Ok(Limit::Infinite(0)),
            Ordering::Greater => {
                let dominant = self.dominant(a)?;
                Ok(Limit::Infinite(self.direction(&dominant.coefficient)?))
            }
            _ => Err(Obstacle::Unknown),
        }
    }

    /// The sign of a number that is not zero, or 0 if it is not real.
    fn direction(&mut self, number: &Number<V>) -> Expanded<i8> {
        let [real, imaginary] = self.parts(number)?;
        if self.is_nonzero(&imaginary) {
            Ok(0)
        } else if imaginary.is_zero() {
            Ok(self.sign(&real)? as i8)
        } else {
            Err(Obstacle::Unknown)
        }
    }

    /// A scale that it reaches again and again, up to a constant.
    fn reached<'e>(&mut self, a: &'e Expansion<V>) -> Expanded<&'e Scale<V>> {
        let leading = self.leading(a)?;
        for term in leading {
            if !self.is_nonzero(&term.coefficient) || self.may_alias(term)? {
                return Err(Obstacle::Unknown);
            }
        }
        let first = leading.first().ok_or(Obstacle::TooShort)?;
        Ok(&first.scale)
    }

    /// Whether a wave turns so fast that at whole numbers it may look like another.
    fn may_alias(&mut self, term: &Term<V>) -> Expanded<bool> {
        match term.phase.0.first() {
            Some((atom, _)) if self.is_whole => Ok(self.rank_atoms(atom, &Atom::Log(0))?.is_gt()),
            _ => Ok(false),
        }
    }

    fn order(
        &mut self,
        remainder: &Expansion<V>,
        gauge: &Expansion<V>,
        bound: Bound,
    ) -> Expanded<Result<(), Movement>> {
        if gauge.is_zero() {
            return Err(Obstacle::Undefined);
        }
        let gauge = &self.dominant(gauge)?.scale;
        let rank = match remainder.bound() {
            Some(own) => self.rank(own, gauge)?,
            None => Ordering::Less,
        };
        let movement = match (bound, rank) {
            (Bound::BigO, Ordering::Less | Ordering::Equal) | (Bound::LittleO, Ordering::Less) => {
                return Ok(Ok(()));
            }
            (Bound::Theta | Bound::Omega, Ordering::Less) => return Ok(Err(Movement::Vanishes)),
            (Bound::Omega, _) | (Bound::Theta, Ordering::Equal) => {
                return self.dominant(remainder).map(|_| Ok(()));
            }
            (Bound::LittleO, Ordering::Equal) => Movement::Stays,
            (_, Ordering::Greater) => Movement::Grows,
        };
        self.reached(remainder).map(|_| Err(movement))
    }

    fn convergence(&mut self, a: &Expansion<V>) -> Expanded<Convergence<V>> {
        let Some(bound) = a.bound() else {
            return Ok(Convergence::Geometric(None));
        };
        if let Some((atom, rate)) = bound.0.first()
            && self.sign(rate)?.is_lt()
        {
            match self.rank_atoms(atom, &Atom::Log(0))? {
                Ordering::Greater => return Ok(Convergence::Geometric(None)),
                Ordering::Equal => return Ok(Convergence::Geometric(Some(rate.clone()))),
                Ordering::Less => {}
            }
        }
        let mut divergent = Expansion {
            terms: Vec::new(),
            error: a.error.clone(),
        };
        for term in &a.terms {
            if !self.is_summable(term)? {
                divergent.terms.push(term.clone());
            }
        }
        let is_error_summable = match &a.error {
            Some(error) => self.is_integrable(error)?,
            None => true,
        };
        if divergent.terms.is_empty() && is_error_summable {
            return Ok(Convergence::Slow(self.pattern(a)?));
        }
        self.reached(&divergent)?;
        // A wave that turns like a power adds up to less than a plain term of its scale.
        let leading = self.leading(&divergent)?;
        match leading.iter().find(|term| !term.is_wave()) {
            Some(plain) => Ok(Convergence::Diverges(self.direction(&plain.coefficient)?)),
            None if !divergent.terms.iter().all(Term::is_wave) => Err(Obstacle::Unknown),
            None if is_error_summable => Ok(Convergence::Diverges(0)),
            None => Err(Obstacle::TooShort),
        }
    }

    fn pattern(&mut self, a: &Expansion<V>) -> Expanded<Pattern> {
        let (waves, plain): (Vec<_>, Vec<_>) = a.terms.iter().partition(|term| term.is_wave());
        for wave in waves {
            let alternates = match wave.phase.0.as_slice() {
                [(Atom::Log(0), turns)] => self.minus(turns, &Number::ratio(1, 2))?.is_zero(),
                _ => false,
            };
            if !alternates {
                return Ok(if plain.is_empty() {
                    Pattern::Waves
                } else {
                    Pattern::Mixed
                });
            }
        }
        let mut has_powers = !a.terms.is_empty();
        for term in &plain {
            let relative = self.scale_quotient(&term.scale, &plain[0].scale)?;
            has_powers &=
                matches!(term.scale.0[..], [(Atom::Log(1), _)]) && relative.degree().is_some();
        }
        Ok(if has_powers {
            Pattern::Powers
        } else {
            Pattern::Unknown
        })
    }

    /// By Dirichlet's test, a wave is summable if one half-period's share tends to 0.
    fn is_summable(&mut self, term: &Term<V>) -> Expanded<bool> {
        if self.is_integrable(&term.scale)? {
            return Ok(true);
        }
        let Some((atom, turns)) = term.phase.0.first() else {
            return Ok(false);
        };
        let angle = atom.to_scale();
        let turns_like_power = matches!(angle.0.first(), Some((Atom::Log(1), _)));
        if !turns_like_power || !self.is_nonzero(turns) || self.may_alias(term)? {
            return Err(Obstacle::Unknown);
        }
        let period = self.scale_quotient(&Scale::power_of_x(1), &angle)?;
        let share = self.scale_product(&term.scale, &period)?;
        Ok(self.trend(&share)?.is_lt())
    }
}
