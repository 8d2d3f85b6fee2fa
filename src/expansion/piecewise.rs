//! Functions with branches, which near the limit keep to one; floors; and partial sums.

use std::cmp::Ordering;

use super::scale::Atom;
use super::{Expanded, Expander, Expansion, Number, Obstacle, Scale, Term};
use crate::core::{Builtin, Expr, Head, Symbol};

/// Deeper than the logarithms of any formula, and of its partial sums.
pub(super) const DEEPEST_LOG: u8 = 12;

impl<V: Clone> Expander<'_, V> {
    /// The sign of the real part that it keeps from some point on, if its leading term is real.
    pub(super) fn sign_of(&mut self, a: &Expansion<V>) -> Expanded<Ordering> {
        if a.is_zero() {
            return Ok(Ordering::Equal);
        }
        let dominant = self.dominant(a)?;
        if dominant.is_wave() {
            return Err(Obstacle::Unknown);
        }
        self.sign(&dominant.coefficient)
    }

    /// The sign of a real expression, from some point on.
    pub(super) fn eventual_sign(&mut self, expr: &Expr) -> Expanded<Ordering> {
        let expansion = self.expand(expr)?;
        if self.is_complex && !expansion.is_zero() && !self.is_plainly_real(&expansion) {
            return Err(Obstacle::Unknown);
        }
        self.sign_of(&expansion)
    }

    fn is_plainly_real(&mut self, a: &Expansion<V>) -> bool {
        let is_real = |term: &Term<V>| !term.is_wave() && self.is_real(&term.coefficient);
        a.error.is_none() && a.terms.iter().all(is_real)
    }

    /// Whether it is a polynomial with whole coefficients in a whole variable.
    pub(super) fn is_whole_valued(&self, a: &Expansion<V>) -> bool {
        let is_whole = |term: &Term<V>| {
            let is_power = term.scale.degree().is_some_and(|degree| degree >= 0);
            let has_whole_factor = term.coefficient.as_integer().is_some();
            is_power && has_whole_factor && !term.is_wave()
        };
        self.is_whole && a.error.is_none() && a.terms.iter().all(is_whole)
    }

    pub(super) fn modulus(&mut self, inner: &Expr) -> Expanded<Expansion<V>> {
        let expansion = self.expand(inner)?;
        match (self.eventual_sign(inner), expansion.bound()) {
            (Ok(sign), _) => self.scaled(&expansion, Number::integer(sign as i64)),
            _ if self.is_complex => self.expand(&(inner * inner.then(Builtin::Conjugate)).sqrt()),
            (Err(_), Some(bound)) => Ok(Expansion::within(bound.clone())),
            (Err(obstacle), None) => Err(obstacle),
        }
    }

    pub(super) fn cases(&mut self, branches: &[Expr]) -> Expanded<Expansion<V>> {
        for branch in branches.chunks(2) {
            if self.eventually_holds(&branch[0])? {
                return self.expand(&branch[1]);
            }
        }
        Err(Obstacle::Undefined)
    }

    fn eventually_holds(&mut self, condition: &Expr) -> Expanded<bool> {
        match condition.parts() {
            (Head::Compare(comparator), [left, right]) => {
                Ok(comparator.admits(self.eventual_sign(&(left - right))?))
            }
            (head @ (Head::And | Head::Or), parts) => {
                let decisive = *head == Head::Or;
                for part in parts {
                    if self.eventually_holds(part)? == decisive {
                        return Ok(decisive);
                    }
                }
                Ok(!decisive)
            }
            _ => Err(Obstacle::Unknown),
        }
    }

    pub(super) fn floor(&mut self, inner: &Expr) -> Expanded<Expansion<V>> {
        let expansion = self.expand(inner)?;
        let split = self.split(&expansion)?;
        let growing = self.collected(split.growing, None)?;
        let has_fixed_fraction =
            split.rest_trend.is_lt() && (growing.is_zero() || self.is_whole_valued(&growing));
        if !has_fixed_fraction || self.is_complex {
            return self.add(&expansion, &Expansion::within(Scale::one()));
        }
        let mut whole = self.of(Builtin::Floor, &split.constant)?;
        let fraction = self.minus(&split.constant, &whole)?;
        if self.sign(&fraction)?.is_eq() && self.sign_of(&split.rest)?.is_lt() {
            whole = self.plus(&whole, &Number::integer(-1))?;
        }
        self.add(&growing, &Expansion::constant(whole))
    }

    /// A sum from a fixed index up to about `x`, of terms that grow no faster than a power. It is
    /// their integral, to within the last term and a constant.
    pub(super) fn partial_sum(
        &mut self,
        index: &Symbol,
        term: &Expr,
        first: &Expr,
        last: &Expr,
    ) -> Expanded<Expansion<V>> {
        let (own, outer): (Vec<Expr>, Vec<Expr>) =
            (term.factors().iter().cloned()).partition(|factor| factor.depends_on(index));
        let (term, factor) = (&Expr::product(own), self.expand(&Expr::product(outer))?);
        let x: Expansion<V> = Term::plain(Number::integer(1), Scale::power_of_x(1)).into();
        let last = self.expand(last)?;
        let opposite = self.scaled(&x, Number::integer(-1))?;
        let ends_near_x = self.add(&last, &opposite)?.as_constant().is_some();
        let starts_fixed = self.expand(first)?.as_constant().is_some();
        if !ends_near_x || !starts_fixed || term.depends_on(&self.variable) {
            return Err(Obstacle::Unknown);
        }
        let was_whole = std::mem::replace(&mut self.is_whole, true);
        let term = self.with_variable(index, x, |expander| expander.expand(term));
        self.is_whole = was_whole;
        let term = term?;
        let slack = self.larger(term.bound().cloned(), Some(Scale::one()))?;
        let mut sum = self.collected(Vec::new(), slack)?;
        for part in &term.terms {
            let mut integral = self.antiderivative(&part.scale, self.length)?;
            if part.is_wave() {
                integral = integral
                    .bound()
                    .cloned()
                    .map_or(integral, Expansion::within);
            }
            let integral = self.scaled(&integral, part.coefficient.clone())?;
            sum = self.add(&sum, &integral)?;
        }
        let error = match &term.error {
            Some(error) => self.antiderivative(error, 0)?.bound().cloned(),
            None => None,
        };
        let error = self.larger(error, sum.error)?;
        let sum = self.collected(sum.terms, error)?;
        self.multiply(&factor, &sum)
    }

    /// The integral of a product of powers of `x` and its logarithms, up to a bounded function. It is
    /// integrated by parts so many times at most.
    fn antiderivative(&mut self, scale: &Scale<V>, rounds: usize) -> Expanded<Expansion<V>> {
        if self.is_integrable(scale)? {
            return Ok(Expansion::zero());
        }
        let mut raised = scale.clone();
        for depth in 0..DEEPEST_LOG {
            raised = self.scale_product(&raised, &Scale::power_of_log(depth, 1))?;
            let has_logs_alone = raised.0.iter().all(|part| matches!(part.0, Atom::Log(1..)));
            match raised.0.as_slice() {
                _ if !has_logs_alone => break,
                [(Atom::Log(own), exponent), slower @ ..] if *own == depth + 1 => {
                    self.sign(exponent)?;
                    let lower = Scale::power_of_log(*own, -1);
                    let rest = match slower {
                        [] => Expansion::zero(),
                        [(Atom::Log(next), power)] if *next == own + 1 && rounds > 0 => {
                            let smaller = self.scale_product(scale, &lower)?;
                            let integral = self.antiderivative(&smaller, rounds - 1)?;
                            let factor = self.times(power, &Number::integer(-1))?;
                            self.scaled(&integral, factor)?
                        }
                        _ => Expansion::within(self.scale_product(&raised, &lower)?),
                    };
                    let sum = self.add(
                        &Term::plain(Number::integer(1), raised.clone()).into(),
                        &rest,
                    )?;
                    let factor = self.over(&Number::integer(1), exponent)?;
                    return self.scaled(&sum, factor);
                }
                _ => {}
            }
        }
        Err(Obstacle::Unknown)
    }

    /// Whether its integral to infinity is finite: whether it is below `1 / (x ln x ln ln x ⋯)`.
    pub(super) fn is_integrable(&mut self, scale: &Scale<V>) -> Expanded<bool> {
        let logs = (1..=DEEPEST_LOG).map(|depth| (Atom::Log(depth), Number::integer(-1)));
        Ok(self.rank(scale, &Scale(logs.collect()))?.is_lt())
    }
}
