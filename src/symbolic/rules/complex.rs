//! Which values are real or whole; conjugates and moduli.

use crate::core::{Builtin, Expr, Head, Sort};
use crate::symbolic::ring::Factors;
use crate::symbolic::{Monomial, Normaliser, Polynomial, Power, Sign};

impl Monomial {
    pub fn is_whole(&self) -> bool {
        let is_whole_power = |Power { base, exponent }: &Power| {
            let is_whole_base = match base.head() {
                Head::Symbol(symbol) => symbol.sort() == Sort::Integer,
                head => *head == Head::Call(Builtin::Delta),
            };
            is_whole_base && exponent.as_integer().is_some_and(|count| count > 0)
        };
        self.ordered.is_empty() && self.powers.iter().all(is_whole_power)
    }
}

impl Polynomial {
    pub fn is_whole(&self) -> bool {
        self.terms()
            .iter()
            .all(|(monomial, coefficient)| coefficient.is_integer() && monomial.is_whole())
    }
}

impl Normaliser<'_> {
    /// Whether the value is known to be real. Even in a real claim, the normal form of a sine has complex parts.
    pub fn is_real(&mut self, expr: &Expr) -> bool {
        if self.has_real_parts(expr) {
            return true;
        }
        if let Some(known) = self.facts.is_real.get(expr) {
            return *known;
        }
        self.facts.is_real.insert(expr.clone(), false);
        let is_own_conjugate = matches!(expr.head(), Head::Add | Head::Mul)
            && self
                .conjugate_of_parts(expr)
                .is_some_and(|conjugate| self.is_plainly_zero(&(conjugate - expr)));
        self.facts.is_real.insert(expr.clone(), is_own_conjugate);
        is_own_conjugate
    }

    /// Whether the value is real because the parts are.
    fn has_real_parts(&mut self, expr: &Expr) -> bool {
        use Builtin::{Abs, Argument, Asin, BesselI, BesselJ, BesselK, BesselY, Delta, Im, Ln, Re};
        let is_real_claim = !self.premises.is_complex;
        match expr.parts() {
            (Head::I, _) => false,
            (Head::Symbol(symbol), _) => symbol.sort() != Sort::Complex,
            (Head::Apply(function, _), _) if function.sort() == Sort::Complex => false,
            (Head::Add | Head::Mul, args) => args.iter().all(|arg| self.has_real_parts(arg)),
            (Head::Pow, [base, exponent]) => self.is_real_raised(base, exponent),
            (Head::Call(Abs | Re | Im | Argument | Delta), _) => true,
            (Head::Call(Ln), [inner]) => is_real_claim || self.base_sign(inner) > Sign::Unknown,
            (Head::Call(Asin | BesselJ | BesselY | BesselI | BesselK), _) => is_real_claim,
            (_, args) => args.iter().all(|arg| self.is_real(arg)),
        }
    }

    /// Whether the power, and each factor that its base may have, is real.
    pub(in crate::symbolic) fn is_real_power(&mut self, power: &Power) -> bool {
        !power.is_of_minus_one() && self.is_real_raised(&power.base, &power.exponent)
    }

    fn is_real_raised(&mut self, base: &Expr, exponent: &Expr) -> bool {
        if exponent.as_integer().is_some() {
            return self.has_real_parts(base);
        }
        self.is_real(exponent)
            && if self.premises.is_complex {
                self.base_sign(base) > Sign::Unknown
            } else {
                self.is_real(base)
            }
    }

    /// The conjugate of a normal form.
    pub(in crate::symbolic) fn conjugate(&mut self, expr: &Expr) -> Option<Expr> {
        if self.has_real_parts(expr) {
            return Some(expr.clone());
        }
        self.conjugate_of_parts(expr)
    }

    /// Conjugation passes through sums, products and functions without a cut. It passes through a
    /// power if the exponent is whole or the base is positive.
    fn conjugate_of_parts(&mut self, expr: &Expr) -> Option<Expr> {
        let passes = match expr.parts() {
            (Head::I, _) => return Some(-expr),
            (Head::Call(Builtin::Conjugate), [inner]) => return Some(inner.clone()),
            (Head::Symbol(symbol), _) if !symbol.is_matrix() => {
                let kernel = expr.then(Builtin::Conjugate);
                self.frozen(&Polynomial::kernel(kernel.clone()));
                return Some(kernel);
            }
            (Head::Pow, [base, exponent]) => {
                self.normal(exponent)?.is_whole() || self.base_sign(base) > Sign::Unknown
            }
            (head, _) => matches!(
                head,
                Head::Add
                    | Head::Mul
                    | Head::Call(Builtin::Sin | Builtin::Cos | Builtin::Gamma | Builtin::Erf)
            ),
        };
        if !passes {
            return None;
        }
        expr.try_map(|arg| self.conjugate(arg).ok_or(())).ok()
    }

    /// `|x y| = |x| |y|`.
    pub(in crate::symbolic) fn modulus(&mut self, argument: &Polynomial) -> Option<Polynomial> {
        for signed in [argument.clone(), argument.negated()] {
            if self.sign(&signed) > Sign::Unknown {
                return Some(signed);
            }
        }
        let Factors {
            coefficient,
            powers,
        } = self.real_factors(argument)?;
        let mut moduli = Vec::new();
        for power in powers {
            if self.power_sign(&power) > Sign::Unknown {
                moduli.push(power);
            } else if self.base_sign(&power.base) == Sign::Positive {
                // `|xᵃ| = x^{Re a}` for `x > 0`.
                let real_part = self.expanded(&power.exponent.then(Builtin::Re))?;
                moduli.push(Power::new(power.base, real_part));
            } else if !self.is_real(&power.exponent) {
                return None;
            } else if !power.is_of_minus_one() {
                // `|xᵃ| = |x|ᵃ` for a real `a`.
                moduli.push(Power::new(
                    self.modulus_of_base(&power.base)?,
                    power.exponent,
                ));
            }
        }
        self.settled(Monomial::of(moduli), coefficient.abs())
    }

    /// The modulus of a base, as a base.
    pub(super) fn modulus_of_base(&mut self, base: &Expr) -> Option<Expr> {
        if self.base_sign(base) > Sign::Unknown {
            return Some(base.clone());
        }
        let opposite = self.opposite(base)?;
        Some(if self.base_sign(&opposite) > Sign::Unknown {
            opposite
        } else {
            base.clone().min(opposite).then(Builtin::Abs)
        })
    }
}
