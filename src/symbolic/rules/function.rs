//! Rules for the elementary functions. A function without a rule is a kernel of its normalised arguments.

use crate::core::{Builtin, Expr, Recurrence};
use crate::symbolic::{Normaliser, Polynomial, Sign, imaginary_unit, int};

impl Normaliser<'_> {
    pub(in crate::symbolic) fn call(
        &mut self,
        builtin: Builtin,
        args: &[Expr],
    ) -> Option<Polynomial> {
        use Builtin::*;
        if let Some((recurrence, index)) = Recurrence::of(&builtin.of(args)) {
            return self.recurrent(&recurrence, index);
        }
        let argument = self.normal(args.last()?)?;
        if argument.has_ordered() {
            return None;
        }
        if let Some(definition) = definition(builtin, args) {
            return self.normal(&definition);
        }
        let by_rule = match (builtin, args) {
            (Ln, _) => return self.logarithm(&argument),
            (Abs, _) => return self.modulus(&argument),
            (Gamma, _) => return self.gamma(&argument),
            (Rounded | Residue | Earlier | Position, _) => return None,
            (Where, _) => Some(argument),
            (Conjugate, _) => self
                .conjugate(&argument.to_expr())
                .and_then(|conjugate| self.normal(&conjugate)),
            (Asin | Atan | Erf | SineIntegral, _) => self.odd_function(builtin, &argument),
            (Builtin::Sign, _) => self.known_sign(&argument),
            (Floor, _) => self.floor(&argument),
            (Delta, [a, b]) => self.delta(&(a - b)),
            (Binomial, [top, bottom]) => self.binomial(top, bottom),
            (Polygamma, [order, _]) if order.is_zero() => self.digamma(&argument),
            (Zeta, _) => self.zeta_of_even_number(&argument),
            (BesselJ | BesselY | BesselI | BesselK, [order, x]) => self.bessel(builtin, order, x),
            (Gcd, [a, b]) => self.common_divisor(a, b),
            _ => self.higher(builtin, args),
        };
        by_rule.or_else(|| {
            self.with_normal_arguments(&builtin.of(args))
                .map(Polynomial::kernel)
        })
    }

    /// `f(0) = 0` and `f(-x) = -f(x)`, away from the cuts.
    fn odd_function(&mut self, function: Builtin, argument: &Polynomial) -> Option<Polynomial> {
        let argument = self.canonical(argument)?;
        let Some((_, first)) = argument.terms().first() else {
            return Some(argument);
        };
        let is_off_the_cuts = match function {
            Builtin::Erf | Builtin::SineIntegral => true,
            Builtin::Atan => self.is_real(&argument.to_expr()),
            _ => !self.premises.is_complex,
        };
        (first.is_negative() && is_off_the_cuts)
            .then(|| Polynomial::kernel(self.frozen(&argument.negated()).then(function)).negated())
    }

    fn known_sign(&mut self, argument: &Polynomial) -> Option<Polynomial> {
        if argument.is_zero() {
            return Some(Polynomial::zero());
        }
        let is_its_sign =
            |sign: &i64| self.factored_sign(&argument.scaled(&(*sign).into())) == Sign::Positive;
        [1, -1]
            .into_iter()
            .find(is_its_sign)
            .map(|sign| Polynomial::constant(sign.into()))
    }

    /// `⌊n + x⌋ = n + ⌊x⌋` for a whole `n`, and `⌊x⌋ = 0` for `0 ≤ x < 1`.
    fn floor(&mut self, argument: &Polynomial) -> Option<Polynomial> {
        let whole = self.whole_part(argument)?;
        let whole = whole.plus_number(argument.minus(&whole).number_term().floor());
        let rest = self.canonical(&argument.minus(&whole))?;
        let room = rest.negated().plus_number(1);
        if self.sign(&rest) > Sign::Unknown && self.sign(&room) == Sign::Positive {
            return Some(whole);
        }
        let rest = self.frozen(&rest);
        self.is_real(&rest)
            .then(|| whole.plus(&Polynomial::kernel(rest.then(Builtin::Floor))))
    }

    /// The Kronecker delta of two values with this difference.
    fn delta(&mut self, difference: &Expr) -> Option<Polynomial> {
        let normal = self.normal(difference)?;
        if normal.is_zero() {
            return Some(Polynomial::one());
        }
        if self.is_nonzero(difference) {
            return Some(Polynomial::zero());
        }
        let either = normal.to_expr().min(normal.negated().to_expr());
        Some(Polynomial::kernel(Builtin::Delta.of([either, int(0)])))
    }
}

/// What a function is by definition, wherever it has a value.
fn definition(builtin: Builtin, args: &[Expr]) -> Option<Expr> {
    let half = || Expr::ratio(1, 2);
    let rotations =
        |angle: &Expr| [1, -1].map(|sense| (int(sense) * imaginary_unit() * angle).exp());
    Some(match (builtin, args) {
        (Builtin::Sin, [angle]) => {
            let [forward, back] = rotations(angle);
            half() * imaginary_unit() * (back - forward)
        }
        (Builtin::Cos, [angle]) => half() * Expr::sum(rotations(angle)),
        (Builtin::Re, [z]) => half() * (z + z.then(Builtin::Conjugate)),
        (Builtin::Im, [z]) => half() * imaginary_unit() * (z.then(Builtin::Conjugate) - z),
        (Builtin::Max, [a, b]) => half() * (a + b + (a - b).then(Builtin::Abs)),
        _ => return None,
    })
}
