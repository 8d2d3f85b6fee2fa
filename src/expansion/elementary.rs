//! Powers, exponentials, logarithms and waves of expansions.

use std::cmp::Ordering;

use super::{Expanded, Expander, Expansion, Number, Obstacle, Scale, Term};
use crate::core::{Builtin, Expr, Head};
use crate::rational::Rational;

/// Up to here a power is multiplied out, which asks nothing of the leading term.
const LONGEST_PRODUCT: i64 = 8;

impl<V: Clone> Expander<'_, V> {
    pub(super) fn power_of(&mut self, base: &Expr, exponent: &Expr) -> Expanded<Expansion<V>> {
        let upper = self.expand(exponent)?;
        if *base.head() == Head::E {
            return self.exponential(&upper);
        }
        let lower = self.expand(base)?;
        let constant = upper.as_constant();
        if let Some(count) = constant.as_ref().and_then(Number::as_integer) {
            return self.whole_power(&lower, count);
        }
        if lower.is_zero() {
            return match self.eventual_sign(exponent)? {
                Ordering::Greater => Ok(lower),
                _ => Err(Obstacle::Undefined),
            };
        }
        let is_negative = self.sign_of(&lower) == Ok(Ordering::Less);
        if is_negative && self.is_whole_valued(&upper) {
            let turns = Expr::leaf(Head::I) * Expr::leaf(Head::Pi) * exponent;
            return self.expand(&((-base).pow(exponent) * turns.exp()));
        }
        if is_negative && !self.is_complex {
            return match exponent.as_number().and_then(Rational::parts) {
                Some((top, bottom)) if bottom % 2 == 1 => {
                    self.expand(&(Expr::integer(-1).powi(top) * (-base).pow(exponent)))
                }
                Some(_) => Err(Obstacle::Undefined),
                None => Err(Obstacle::Unknown),
            };
        }
        match constant {
            Some(constant) if self.is_real(&constant) => self.real_power(&lower, &constant),
            _ => {
                let logarithm = self.logarithm(&lower)?;
                let product = self.multiply(&logarithm, &upper)?;
                self.exponential(&product)
            }
        }
    }

    pub(super) fn whole_power(
        &mut self,
        base: &Expansion<V>,
        count: i64,
    ) -> Expanded<Expansion<V>> {
        if count < 0 && base.is_zero() {
            return Err(Obstacle::Undefined);
        }
        if (0..=LONGEST_PRODUCT).contains(&count) {
            return (0..count).try_fold(Expansion::integer(1), |power, _| {
                self.multiply(&power, base)
            });
        }
        self.real_power(base, &Number::integer(count))
    }

    fn real_power(&mut self, base: &Expansion<V>, exponent: &Number<V>) -> Expanded<Expansion<V>> {
        let Some(bound) = base.bound() else {
            return Ok(Expansion::zero());
        };
        let scale = self.scale_power(bound, exponent)?;
        let [leading] = self.leading(base)? else {
            if !self.is_positive(exponent) {
                self.dominant(base)?;
            }
            return Ok(Expansion::within(scale));
        };
        let small = self.relative_rest(base)?;
        if exponent.as_integer().is_none() {
            self.check_principal_branch(leading, &small)?;
        }
        let mut binomials = vec![Number::integer(1)];
        for degree in 0..self.length_for(&small) {
            let falling = self.plus(exponent, &Number::integer(-degree))?;
            let factor = self.times(&falling, &Number::ratio(1, degree + 1))?;
            binomials.push(self.times(&binomials[degree as usize], &factor)?);
        }
        let phase = self.scale_power(&leading.phase, exponent)?;
        let head = Term {
            coefficient: self.raised(&leading.coefficient, exponent)?,
            scale,
            phase: self.reduced(phase)?,
        };
        let series = self.power_series(&binomials, &small)?;
        self.multiply(&head.into(), &series)
    }

    /// The highest degree of a power series in this argument that is worth having.
    pub(super) fn length_for(&self, small: &Expansion<V>) -> i64 {
        if small.is_zero() {
            0
        } else {
            self.length as i64
        }
    }

    /// The `u` for which an expansion with one leading term is that term times `1 + u`.
    fn relative_rest(&mut self, a: &Expansion<V>) -> Expanded<Expansion<V>> {
        let leading = &a.terms[0];
        let rest = Expansion {
            terms: a.terms[1..].to_vec(),
            error: a.error.clone(),
        };
        // With nothing after it, a coefficient of zero leaves the power itself without a value.
        if rest.is_zero() {
            return Ok(rest);
        }
        if !self.is_nonzero(&leading.coefficient) {
            return Err(Obstacle::Unknown);
        }
        let reciprocal = Term {
            coefficient: self.over(&Number::integer(1), &leading.coefficient)?,
            scale: self.scale_quotient(&Scale::one(), &leading.scale)?,
            phase: self.scale_quotient(&Scale::one(), &leading.phase)?,
        };
        self.multiply(&rest, &reciprocal.into())
    }

    /// Makes sure that the logarithm of the term times `1 + u` is the sum of their logarithms.
    fn check_principal_branch(&mut self, term: &Term<V>, small: &Expansion<V>) -> Expanded<()> {
        let [real, imaginary] = self.parts(&term.coefficient)?;
        let stays_on_cut = small.is_zero() && self.is_nonzero(&real);
        let is_complex_value = self.is_complex && (stays_on_cut || self.is_nonzero(&imaginary));
        if !term.is_wave() && (self.is_positive(&real) || is_complex_value) {
            Ok(())
        } else {
            Err(Obstacle::Unknown)
        }
    }

    pub(super) fn logarithm(&mut self, a: &Expansion<V>) -> Expanded<Expansion<V>> {
        let is_negative = !self.is_complex && self.sign_of(a) == Ok(Ordering::Less);
        if a.is_zero() || is_negative {
            return Err(Obstacle::Undefined);
        }
        let dominant = self.dominant(a)?;
        let exponents = dominant.scale.0.iter();
        let mut terms: Vec<Term<V>> = exponents
            .map(|(atom, exponent)| Term::plain(exponent.clone(), atom.to_scale()))
            .collect();
        if self.leading(a)?.len() > 1 {
            return self.collected(terms, Some(Scale::one()));
        }
        let small = self.relative_rest(a)?;
        self.check_principal_branch(dominant, &small)?;
        let mut coefficients = vec![self.of(Builtin::Ln, &dominant.coefficient)?];
        let degrees = 1..=self.length_for(&small);
        coefficients.extend(degrees.map(|degree| Number::ratio(2 * (degree % 2) - 1, degree)));
        let series = self.power_series(&coefficients, &small)?;
        terms.extend(series.terms);
        self.collected(terms, series.error)
    }

    pub(super) fn exponential(&mut self, a: &Expansion<V>) -> Expanded<Expansion<V>> {
        let split = self.split(a)?;
        let (mut scale, mut phase) = (Scale::one(), Scale::one());
        for term in &split.growing {
            let [real, imaginary] = self.parts(&term.coefficient)?;
            if !real.is_zero() {
                scale.0.push((term.scale.to_atom(), real));
            }
            if !imaginary.is_zero() {
                let pi = self.apply(&Head::Pi, &[])?;
                let turn = self.times(&pi, &Number::integer(2))?;
                let turns = self.over(&imaginary, &turn)?;
                phase.0.push((term.scale.to_atom(), turns));
            }
        }
        match split.rest_trend {
            Ordering::Greater => return self.decay_despite(scale, &split.rest),
            Ordering::Equal => return Ok(Expansion::within(scale)),
            Ordering::Less => {}
        }
        let mut coefficients = vec![Number::integer(1)];
        for degree in 1..=self.length_for(&split.rest) {
            let before = &coefficients[degree as usize - 1];
            coefficients.push(self.times(before, &Number::ratio(1, degree))?);
        }
        let e = self.apply(&Head::E, &[])?;
        let head = Term {
            coefficient: self.raised(&e, &split.constant)?,
            scale,
            phase: self.reduced(phase)?,
        };
        let series = self.power_series(&coefficients, &split.rest)?;
        self.multiply(&head.into(), &series)
    }

    /// A bound for a scale times the exponential of an unbounded rest: half the rate of decay, if
    /// that outruns the rest.
    fn decay_despite(&mut self, scale: Scale<V>, rest: &Expansion<V>) -> Expanded<Expansion<V>> {
        if let (Some((atom, rate)), Some(bound)) = (scale.0.first(), rest.bound())
            && self.sign(rate)?.is_lt()
            && self.rank(&atom.to_scale(), bound)?.is_gt()
        {
            let half = self.times(rate, &Number::ratio(1, 2))?;
            return Ok(Expansion::within(Scale(vec![(atom.clone(), half)])));
        }
        Err(Obstacle::TooShort)
    }

    /// A sine or a cosine.
    pub(super) fn sinusoid(&mut self, builtin: Builtin, angle: &Expr) -> Expanded<Expansion<V>> {
        let expansion = self.expand(angle)?;
        let split = self.split(&expansion)?;
        if split.converges() {
            // The derivatives go round: sine, cosine, and the same negated.
            let values = [
                self.of(Builtin::Sin, &split.constant)?,
                self.of(Builtin::Cos, &split.constant)?,
            ];
            let (mut coefficients, mut weight) = (Vec::new(), Rational::ONE);
            for degree in 0..=self.length_for(&split.rest) {
                let quarter = degree as usize + usize::from(builtin == Builtin::Cos);
                let signed = if quarter % 4 < 2 {
                    weight.clone()
                } else {
                    -&weight
                };
                coefficients.push(self.times(&values[quarter % 2], &Number::Fraction(signed))?);
                weight = &weight * &Rational::new(1, degree + 1);
            }
            return self.power_series(&coefficients, &split.rest);
        }
        let i = Expr::leaf(Head::I);
        let [forward, backward] = [&i * angle, -&i * angle].map(|exponent| exponent.exp());
        let waves = match builtin {
            Builtin::Cos => (forward + backward) * Expr::ratio(1, 2),
            _ => (backward - forward) * i * Expr::ratio(1, 2),
        };
        match self.expand(&waves) {
            Err(Obstacle::Unknown | Obstacle::TooShort) if !self.is_complex => {
                Ok(Expansion::within(Scale::one()))
            }
            outcome => outcome,
        }
    }

    pub(super) fn conjugate(&mut self, inner: &Expr) -> Expanded<Expansion<V>> {
        let mut expansion = self.expand(inner)?;
        for term in &mut expansion.terms {
            term.coefficient = self.of(Builtin::Conjugate, &term.coefficient)?;
            let opposite = self.scale_quotient(&Scale::one(), &term.phase)?;
            term.phase = self.reduced(opposite)?;
        }
        Ok(expansion)
    }
}
