//! What follows from the fact that an expression has a value.

use super::Sign;
use crate::core::{Builtin, Cost, Expr, Head, Symbol};
use crate::rational::Rational;
use crate::symbolic::Normaliser;
use crate::symbolic::rules::is_even_root;

/// Each fact slows every question about a sign, and a large radicand seldom answers one.
const LARGEST_LEARNT_RADICAND: u32 = 12;

impl Normaliser<'_> {
    /// A divisor is not zero. Among real numbers, the argument of a logarithm is positive and that
    /// of an even root is not negative.
    pub(super) fn learn_from_value_of(&mut self, expr: &Expr) {
        let mut divisors = Vec::new();
        let mut signed = Vec::new();
        expr.visit(&mut |part| {
            match part.parts() {
                (Head::Call(Builtin::Ln), [inner]) => {
                    divisors.push(inner);
                    signed.push((inner, Sign::Positive));
                }
                (Head::Pow, [base, exponent]) => {
                    if exponent.as_number().is_some_and(Rational::is_negative) {
                        divisors.push(base);
                    }
                    if is_even_root(exponent) {
                        signed.push((base, Sign::NotNegative));
                    }
                }
                _ => {}
            }
            needs_every_argument(part)
        });
        // That a random variable has a value at one outcome says nothing of the others.
        let premises = self.premises;
        let is_informative = |expr: &Expr| {
            let is_random = |symbol: &Symbol| expr.depends_on(symbol);
            !expr.is_constant() && !premises.random_groups.iter().flatten().any(is_random)
        };
        self.facts.divisors.extend(
            divisors
                .into_iter()
                .filter(|divisor| is_informative(divisor))
                .cloned(),
        );
        if !premises.is_complex {
            for (expr, sign) in signed {
                if is_informative(expr) && is_small_polynomial(expr) {
                    self.add_inequality(expr, sign, None);
                }
            }
        }
    }

    /// Finds the bases that the divisors show not to be zero. Few claims need them, so it is done on demand.
    pub(super) fn factorise_divisors(&mut self) {
        while let Some(divisor) = self
            .facts
            .divisors
            .get(self.facts.factorised_divisors)
            .cloned()
        {
            self.facts.factorised_divisors += 1;
            if divisor.any(may_hide_a_pole) {
                continue;
            }
            let Some(reciprocal) = self.normal(&divisor.powi(-1)) else {
                continue;
            };
            for power in reciprocal.powers() {
                if power
                    .exponent
                    .as_number()
                    .is_some_and(Rational::is_negative)
                {
                    self.facts.nonzero.insert(power.base.clone());
                }
            }
            self.facts.signs.retain(|_, known| *known == Sign::Positive);
        }
    }
}

/// Whether an operation has a value only where all of its arguments have.
fn needs_every_argument(expr: &Expr) -> bool {
    matches!(
        expr.head(),
        Head::Add | Head::Mul | Head::Pow | Head::Call(_) | Head::Derivative
    )
}

pub(super) fn is_small_polynomial(expr: &Expr) -> bool {
    let is_other =
        |part: &Expr| !part.args().is_empty() && !matches!(part.head(), Head::Add | Head::Mul);
    expr.size() < LARGEST_LEARNT_RADICAND && !expr.any(is_other)
}

/// Whether the normal form may be a zero times a pole, as `n! = n Γ(n)` and `xⁿ⁻¹ = xⁿ / x` are.
pub fn may_hide_a_pole(part: &Expr) -> bool {
    match part.parts() {
        (Head::Pow, [base, exponent]) => !base.is_constant() && !exponent.is_constant(),
        (Head::Call(builtin), _) => builtin
            .native()
            .is_some_and(|native| native.cost == Cost::Special),
        (Head::Derivative, _) => true,
        (head, _) => head.bound_variable().is_some(),
    }
}
