//! Exponentials and logarithms.

use super::power::{half_turns, prime_powers};
use crate::core::{Builtin, Expr, Head};
use crate::rational::Rational;
use crate::symbolic::ring::Factors;
use crate::symbolic::{Monomial, Normaliser, Polynomial, Power, Sign, imaginary_unit, int, pi};

impl Normaliser<'_> {
    /// `e^{a + b} = eᵃ eᵇ`, with the terms that have a simpler exponential taken out.
    pub(in crate::symbolic) fn exponential(&mut self, exponent: &Polynomial) -> Option<Polynomial> {
        let mut powers = Vec::new();
        let mut rest = Vec::new();
        let mut rotations = Vec::new();
        for (monomial, coefficient) in exponent.terms() {
            if let Some((base, multiple)) = as_multiple_of_logarithm(monomial) {
                let multiple = self.frozen(&Polynomial::term(multiple, coefficient.clone()));
                powers.push(Power::new(base, multiple));
            } else if let Some(rotation) = self.rotation_by_inverse_function(monomial, coefficient)
            {
                rotations.push(rotation);
            } else {
                rest.push((monomial.clone(), coefficient.clone()));
            }
        }
        powers.push(Power::new(
            Expr::leaf(Head::E),
            self.frozen(&Polynomial::new(rest)),
        ));
        let mut product = self.product_of(powers)?;
        for rotation in &rotations {
            product = self.multiply(&product, rotation)?;
        }
        Some(product)
    }

    /// `e^{i arctan x} = (1 + i x) / √(1 + x²)` and `e^{i arcsin x} = √(1 - x²) + i x`, for real
    /// values, and the whole powers of those.
    fn rotation_by_inverse_function(
        &mut self,
        monomial: &Monomial,
        count: &Rational,
    ) -> Option<Polynomial> {
        if !monomial.powers.contains(&Power::imaginary_unit()) {
            return None;
        }
        let count = count.to_integer()?;
        let angle = monomial.without(&int(-1)).as_kernel()?.clone();
        let turn = int(count.signum()) * imaginary_unit();
        let rotation = match angle.parts() {
            (Head::Call(Builtin::Atan), [x]) if self.is_real(x) => {
                (int(1) + turn * x) * (int(1) + x.powi(2)).pow(&Expr::ratio(-1, 2))
            }
            (Head::Call(Builtin::Asin), [x]) if !self.premises.is_complex => {
                (int(1) - x.powi(2)).sqrt() + turn * x
            }
            _ => return None,
        };
        self.normal(&rotation.powi(count.checked_abs()?))
    }

    /// `ln(xᵃ y) = a ln x + ln y` for `x > 0` and a real `a`. Among real numbers `ln u = ln |u|`
    /// wherever it is defined, so there every product splits.
    pub(super) fn logarithm(&mut self, argument: &Polynomial) -> Option<Polynomial> {
        let Factors {
            coefficient,
            powers,
        } = self.real_factors(argument)?;
        let is_complex = self.premises.is_complex;
        let is_negative_number = coefficient.is_negative() && powers.is_empty();
        if coefficient.is_zero() || (is_negative_number && !is_complex) {
            return None;
        }
        let mut terms = Vec::new();
        let mut tied = Vec::new();
        for power in powers.into_iter().chain(prime_powers(&coefficient.abs())) {
            let is_positive =
                self.base_sign(&power.base) > Sign::Unknown && self.is_real(&power.exponent);
            if is_complex && !is_positive {
                tied.push(power);
                continue;
            }
            let logarithm = self.logarithm_of_modulus(&power.base)?;
            let exponent = self.normal(&power.exponent)?;
            terms.push(self.multiply(&exponent, &logarithm)?);
        }
        if is_complex {
            terms.push(self.principal_logarithm(tied, coefficient.is_negative())?);
        }
        Some(Polynomial::sum(terms))
    }

    fn logarithm_of_modulus(&mut self, base: &Expr) -> Option<Polynomial> {
        let modulus = match base.parts() {
            (Head::E, _) => return Some(Polynomial::one()),
            (Head::Number(number), _) if number.is_negative() => return None,
            // `ln |∏ xₖ| = ∑ ln |xₖ|`.
            (Head::Product(index), [factor, first, last]) if !base.is_infinite_process() => {
                let term = factor.then(Builtin::Abs).then(Builtin::Ln);
                return self.normal(&Expr::raw(
                    Head::Sum(index.clone()),
                    vec![term, first.clone(), last.clone()],
                ));
            }
            _ => self.modulus_of_base(base)?,
        };
        Some(Polynomial::kernel(modulus.then(Builtin::Ln)))
    }

    /// `ln e^{iπt} = iπt` for `-1 < t ≤ 1`. Any other product stays whole.
    fn principal_logarithm(&mut self, powers: Vec<Power>, is_negative: bool) -> Option<Polynomial> {
        if let Some(half_turns) = half_turns(&powers, is_negative) {
            return self.normal(&(Expr::number(half_turns) * imaginary_unit() * pi()));
        }
        let sign = Rational::from(if is_negative { -1 } else { 1 });
        Some(Polynomial::kernel(
            Monomial::of(powers).to_expr(&sign).then(Builtin::Ln),
        ))
    }
}

/// `x` and `a` in `a ln x`, whose exponential is `xᵃ`. The logarithm of -1 is `iπ`.
fn as_multiple_of_logarithm(monomial: &Monomial) -> Option<(Expr, Monomial)> {
    let is_logarithm =
        |power: &&Power| *power.base.head() == Head::Call(Builtin::Ln) && power.exponent.is_one();
    if let Some(Power { base, .. }) = monomial.powers.iter().find(is_logarithm) {
        return Some((base.args()[0].clone(), monomial.without(base)));
    }
    let is_half_turn = monomial.powers.contains(&Power::imaginary_unit())
        && monomial.powers.contains(&Power::first(pi()));
    is_half_turn.then(|| (int(-1), monomial.without(&int(-1)).without(&pi())))
}
