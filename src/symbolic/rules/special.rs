//! Rules for the gamma function and its kin, the zeta function and the Bessel functions.

use crate::core::{Builtin, Expr};
use crate::rational::Rational;
use crate::symbolic::{Monomial, Normaliser, Polynomial, Sign, int, pi};

/// The longest run of a recurrence, for an argument with symbols and for a number.
const MOST_SHIFTS: i64 = 12;
const MOST_NUMERIC_SHIFTS: i64 = 1000;
/// How far above `[0, 1)` the number in an argument is raised in search of a positive argument.
const MOST_RAISES: i64 = 2;
/// The recurrence for `ζ(2n)` takes quadratic time.
const LARGEST_EVEN_ZETA: i64 = 40;

impl Normaliser<'_> {
    /// `Γ(x + 1) = x Γ(x)`.
    pub(super) fn gamma(&mut self, argument: &Polynomial) -> Option<Polynomial> {
        let argument = self.canonical(argument)?;
        if let Some(duplicated) = duplication(&argument) {
            return self.normal(&duplicated);
        }
        let (start, shift) = self.shifted_to_start(&argument)?;
        let value = if start.is_one() {
            Polynomial::one()
        } else if start == Expr::ratio(1, 2) {
            self.normal(&pi().sqrt())?
        } else if let Some(reflected) = self.reflection(&start) {
            reflected
        } else {
            Polynomial::kernel(start.then(Builtin::Gamma))
        };
        let factor = |offset: i64| (&start + int(offset)).powi(shift.signum());
        let rising = self.normal(&Expr::product((shift.min(0)..shift.max(0)).map(factor)))?;
        self.multiply(&value, &rising)
    }

    /// `Γ(x) = π / (sin(πx) Γ(1 - x))` for `0 < x < 1`, applied to one of each such pair.
    fn reflection(&mut self, x: &Expr) -> Option<Polynomial> {
        let normal = self.normal(x)?;
        let is_upper = match normal.as_number() {
            Some(number) => number > Rational::new(1, 2),
            None => normal.number_term().is_one() && normal.terms().last()?.1.is_negative(),
        };
        let complement = int(1) - x;
        if !is_upper || !self.is_positive(x) || !self.is_positive(&complement) {
            return None;
        }
        self.normal(&(pi() / (pi() * x).then(Builtin::Sin) / complement.then(Builtin::Gamma)))
    }

    /// `ψ(x + 1) = ψ(x) + 1/x`, and `ψ(1/2) = ψ(1) - 2 ln 2`.
    pub(super) fn digamma(&mut self, argument: &Polynomial) -> Option<Polynomial> {
        let argument = self.canonical(argument)?;
        let (start, shift) = self.shifted_to_start(&argument)?;
        let term = |offset: i64| int(shift.signum()) / (&start + int(offset));
        let mut steps = Expr::sum((shift.min(0)..shift.max(0)).map(term));
        let start = if start == Expr::ratio(1, 2) {
            steps = steps - int(2) * int(2).then(Builtin::Ln);
            int(1)
        } else {
            start
        };
        let value = Polynomial::kernel(Builtin::Polygamma.of([int(0), start]));
        Some(self.normal(&steps)?.plus(&value))
    }

    /// The argument at which a recurrence starts, and the number of its steps. Arguments that differ by
    /// a whole number share their start, which is positive if possible, so that it is no pole.
    fn shifted_to_start(&mut self, argument: &Polynomial) -> Option<(Expr, i64)> {
        let whole = argument.number_term().floor().to_integer()?;
        let lowest = argument.plus_number(-whole);
        let is_positive = |raise: &i64| self.sign(&lowest.plus_number(*raise)) == Sign::Positive;
        let raise = (0..=MOST_RAISES).find(is_positive).unwrap_or(0);
        let shift = whole.checked_sub(raise)?;
        let most = match argument.as_number() {
            Some(number) if number.is_integer() && shift < 0 => return None,
            Some(_) => MOST_NUMERIC_SHIFTS,
            None => MOST_SHIFTS,
        };
        (shift.abs() <= most).then(|| (self.frozen(&lowest.plus_number(raise)), shift))
    }

    /// A falling product for a whole bottom. Otherwise a quotient of gamma functions, if the top
    /// is above -1: at a whole negative top they have poles, and the usual identities fail.
    pub(super) fn binomial(&mut self, top: &Expr, bottom: &Expr) -> Option<Polynomial> {
        let factorial = |count: &Expr| (count + int(1)).then(Builtin::Gamma);
        let quotient = match self.normal(bottom)?.as_integer() {
            Some(..0) => int(0),
            Some(count @ 0..=MOST_SHIFTS) => {
                Expr::product((0..count).map(|step| (top - int(step)) / int(step + 1)))
            }
            _ if self.is_positive(&(top + int(1))) => {
                factorial(top) / factorial(bottom) / factorial(&(top - bottom))
            }
            _ => return None,
        };
        self.normal(&quotient)
    }

    /// `ζ(2) = π²/6` and `(n + 1/2) ζ(2n) = ∑ ζ(2k) ζ(2n - 2k)` over `0 < k < n`.
    pub(super) fn zeta_of_even_number(&mut self, argument: &Polynomial) -> Option<Polynomial> {
        let even = argument.as_integer()?;
        if even % 2 != 0 || !(2..=LARGEST_EVEN_ZETA).contains(&even) {
            return None;
        }
        let zeta = |argument: i64| int(argument).then(Builtin::Zeta);
        let value = if even == 2 {
            pi().powi(2) / int(6)
        } else {
            let products = (2..even)
                .step_by(2)
                .map(|first| zeta(first) * zeta(even - first));
            Expr::ratio(2, even + 1) * Expr::sum(products)
        };
        self.normal(&value)
    }

    /// Brings the number in the order into `(-1, 1]` by the recurrence `Zᵥ₊₁ = ±(2ν/x) Zᵥ ± Zᵥ₋₁`.
    pub(super) fn bessel(&mut self, kind: Builtin, order: &Expr, x: &Expr) -> Option<Polynomial> {
        let (middle_sign, lower_sign) = match kind {
            Builtin::BesselI => (int(-1), int(1)),
            Builtin::BesselK => (int(1), int(1)),
            _ => (int(1), int(-1)),
        };
        let normal = self.normal(order)?;
        let number = normal.number_term();
        let order = self.frozen(&normal);
        let at = |shift: i64| kind.of([&order + int(shift), x.clone()]);
        let middle = |shift: i64| &middle_sign * int(2) * (&order + int(shift)) / x * at(shift);
        let value = if number.abs() > MOST_SHIFTS.into() {
            return None;
        } else if number > Rational::ONE {
            middle(-1) + lower_sign * at(-2)
        } else if number <= (-1).into() {
            lower_sign * (at(2) - middle(1))
        } else if normal.as_number()?.abs() == Rational::new(1, 2) && self.is_positive(x) {
            bessel_of_half_order(kind, number.is_positive(), x)?
        } else {
            return None;
        };
        self.normal(&value)
    }
}

/// `Γ(2x) = 2^{2x - 1} Γ(x) Γ(x + 1/2) / √π`, where the symbols have even multiples.
fn duplication(argument: &Polynomial) -> Option<Expr> {
    let half = argument.scaled(&Rational::new(1, 2));
    let is_halved = |(monomial, coefficient): &(Monomial, Rational)| {
        monomial.is_one() || coefficient.is_integer()
    };
    let is_small = |(_, coefficient): &(_, Rational)| coefficient.abs() <= MOST_SHIFTS.into();
    if half.as_number().is_some()
        || !half
            .terms()
            .iter()
            .all(|term| is_halved(term) && is_small(term))
    {
        return None;
    }
    let x = half.to_expr();
    let gammas = x.then(Builtin::Gamma) * (&x + Expr::ratio(1, 2)).then(Builtin::Gamma);
    Some(int(2).pow(&(argument.to_expr() - int(1))) * gammas / pi().sqrt())
}

/// The orders 1/2 and -1/2, for `x > 0`.
fn bessel_of_half_order(kind: Builtin, is_order_positive: bool, x: &Expr) -> Option<Expr> {
    let wave = match (kind, is_order_positive) {
        (Builtin::BesselK, _) => pi() / int(2) * (-x).exp(),
        (Builtin::BesselJ, true) | (Builtin::BesselY, false) => x.then(Builtin::Sin),
        (Builtin::BesselJ, false) => x.then(Builtin::Cos),
        (Builtin::BesselY, true) => -x.then(Builtin::Cos),
        (Builtin::BesselI, true) => (x.exp() - (-x).exp()) / int(2),
        (Builtin::BesselI, false) => (x.exp() + (-x).exp()) / int(2),
        _ => return None,
    };
    Some((int(2) / (pi() * x)).sqrt() * wave)
}
