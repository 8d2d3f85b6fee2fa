//! Rules for orthogonal polynomials and higher transcendental functions. DLMF is the NIST Digital Library of
//! Mathematical Functions.

use crate::core::{Builtin, Comparator, Expr, Head, Sort, written_out};
use crate::symbolic::{Normaliser, Polynomial, int};

/// The most steps of a recurrence, and terms of a series that ends.
const MOST_STEPS: i64 = 12;

impl Normaliser<'_> {
    pub(super) fn higher(&mut self, function: Builtin, args: &[Expr]) -> Option<Polynomial> {
        use Builtin::*;
        let call = self.with_normal_arguments(&function.of(args))?;
        let value = match (function, call.args()) {
            _ if let Some(polynomial) = written_out(&call) => polynomial,
            (_, [degree, parameters @ .., x]) if function.is_orthogonal_polynomial() => {
                self.orthogonal(function, degree, parameters, x)?
            }
            (Sinc, [x]) if x.is_zero() => int(1),
            (Sinc, [x]) if self.is_nonzero(x) || self.moves_freely(x) => x.then(Sin) / x,
            (Hypergeometric | Confluent, [upper @ .., lower, z]) => {
                self.hypergeometric(upper, lower, z)?
            }
            (Polylogarithm, [order, z]) => self.polylogarithm(order, z)?,
            (Hurwitz, [s, a]) => self.hurwitz(s, a)?,
            (Lambert, [branch, x]) if branch.is_zero() => self.lambert(x)?,
            (AiryA | AiryASlope | AiryB | AiryBSlope, [x]) if x.is_zero() => airy_at_zero(function),
            (QuotientModulo, [top, bottom, modulus]) if bottom.is_one() => {
                top - modulus * (top / modulus).then(Floor)
            }
            (PowerModulo | QuotientModulo | Prime, args) => at_numbers(function, args)?,
            _ => return None,
        };
        self.normal(&value)
    }

    /// Whether it is a polynomial in real letters that no equation ties, so that each of its zeros is a limit of other
    /// values. That of `πn` is not.
    fn moves_freely(&self, expr: &Expr) -> bool {
        let is_equation = |part: &Expr| *part.head() == Head::Compare(Comparator::Equal);
        let is_free = |part: &Expr| match part.parts() {
            (Head::Symbol(symbol), []) => {
                symbol.sort() != Sort::Integer
                    && !self
                        .premises
                        .conditions
                        .iter()
                        .any(|own| own.depends_on(symbol) && own.any(is_equation))
            }
            (head, _) => matches!(
                head,
                Head::Number(_) | Head::Pi | Head::Add | Head::Mul | Head::Pow
            ),
        };
        !expr.any(|part| !is_free(part))
    }

    /// Parity (DLMF 18.6.1), values at 1, and the recurrence of three terms (DLMF 18.9.1) from the degree 2 on.
    fn orthogonal(
        &mut self,
        family: Builtin,
        n: &Expr,
        parameters: &[Expr],
        x: &Expr,
    ) -> Option<Expr> {
        use Builtin::*;
        let at = |degree: Expr, x: &Expr| {
            family.of([&[degree], parameters, std::slice::from_ref(x)].concat())
        };
        let degree = self.normal(n)?;
        if !degree.is_whole()
            || degree.as_number().is_some()
            || degree.number_term().abs() > MOST_STEPS.into()
        {
            return None;
        }
        if family != Laguerre
            && self
                .normal(x)?
                .terms()
                .first()
                .is_some_and(|(_, first)| first.is_negative())
        {
            return Some(int(-1).pow(n) * at(n.clone(), &-x));
        }
        let is_one = match (family, parameters) {
            (Chebyshev, _) => x.is_one(),
            (Gegenbauer, [weight]) => x.is_one() && *weight == Expr::ratio(1, 2),
            (Laguerre, [weight]) => x.is_zero() && weight.is_zero(),
            _ => false,
        };
        if is_one {
            return Some(int(1));
        }
        if !self.is_not_negative(&(n - int(2))) {
            return None;
        }
        let (two, m) = (int(2), n - int(1));
        let (last, before) = match (family, parameters) {
            (Hermite, _) => (&two * x, &two * &m),
            (Gegenbauer, [weight]) => (
                &two * (&m + weight) * x / n,
                (&m + &two * weight - int(1)) / n,
            ),
            (Laguerre, [weight]) => ((&two * &m + weight + int(1) - x) / n, (&m + weight) / n),
            _ => (&two * x, int(1)),
        };
        Some(last * at(m, x) - before * at(n - two, x))
    }

    /// A series that ends, parameters that cancel, and the elementary cases of DLMF 15.4.
    fn hypergeometric(&mut self, upper: &[Expr], lower: &Expr, z: &Expr) -> Option<Expr> {
        if z.is_zero() {
            return Some(int(1));
        }
        let ends = upper.iter().filter_map(|parameter| {
            parameter
                .as_integer()
                .filter(|end| (-MOST_STEPS..=0).contains(end))
        });
        if let Some(end) = ends.max() {
            let ratio = |k: i64| {
                Expr::product(upper.iter().map(|a| a + int(k))) / (lower + int(k)) * z / int(k + 1)
            };
            return Some(Expr::sum(
                (0..=-end).map(|count| Expr::product((0..count).map(ratio))),
            ));
        }
        // At a lower parameter that is no natural number, the series may end before the two cancel.
        let cancels = |normaliser: &mut Self, parameter: &Expr| {
            parameter == lower && normaliser.is_positive(lower)
        };
        match upper {
            [a] if cancels(self, a) => Some(z.exp()),
            [a, b] if cancels(self, a) || cancels(self, b) => {
                Some((int(1) - z).pow(&(lower - a - b)))
            }
            [a, b] if a.is_one() && b.is_one() && *lower == int(2) => {
                Some(-(int(1) - z).then(Builtin::Ln) / z)
            }
            [a, b] if a > b => Some(Builtin::Hypergeometric.of([b, a, lower, z].map(Expr::clone))),
            _ => None,
        }
    }

    /// `W(y eʸ) = y` for `y ≥ -1`.
    fn lambert(&mut self, x: &Expr) -> Option<Expr> {
        let normal = self.normal(x)?;
        let Some((first, _)) = normal.terms().first() else {
            return Some(int(0));
        };
        let y = first.exponent_of(&Expr::leaf(Head::E))?.clone();
        (self.is_not_negative(&(&y + int(1))) && self.is_plainly_zero(&(x - &y * y.exp())))
            .then_some(y)
    }

    /// DLMF 25.12.
    fn polylogarithm(&mut self, order: &Expr, z: &Expr) -> Option<Expr> {
        let rest = int(1) - z;
        Some(match (order.as_integer(), z.as_integer()) {
            (_, Some(0)) => int(0),
            (Some(1), _) => -rest.then(Builtin::Ln),
            (Some(0), _) => z / rest,
            (Some(-1), _) => z / rest.powi(2),
            (_, Some(1)) if self.is_positive(&(order - int(1))) => order.then(Builtin::Zeta),
            (_, Some(-1)) if self.is_positive(&(order - int(1))) => {
                (int(2).pow(&(int(1) - order)) - int(1)) * order.then(Builtin::Zeta)
            }
            _ => return None,
        })
    }

    /// DLMF 25.11.2, 25.11.3 and 25.11.11.
    fn hurwitz(&mut self, s: &Expr, a: &Expr) -> Option<Expr> {
        let previous = a - int(1);
        if a.is_one() {
            Some(s.then(Builtin::Zeta))
        } else if *a == Expr::ratio(1, 2) {
            Some((int(2).pow(s) - int(1)) * s.then(Builtin::Zeta))
        } else {
            let is_near = self.normal(a)?.number_term().to_f64().abs() <= MOST_STEPS as f64;
            let is_shifted =
                self.normal(a)?.number_term().is_positive() && self.is_positive(&previous);
            (is_near && is_shifted)
                .then(|| Builtin::Hurwitz.of([s.clone(), previous.clone()]) - previous.pow(&-s))
        }
    }
}

/// The value at numbers, where Arb finds it without error.
fn at_numbers(function: Builtin, args: &[Expr]) -> Option<Expr> {
    let numbers: Option<Vec<_>> = args.iter().map(|arg| arg.as_number().cloned()).collect();
    function.exact_value(&numbers?).map(Expr::number)
}

/// DLMF 9.2.3 to 9.2.6.
fn airy_at_zero(function: Builtin) -> Expr {
    let (sign, sixths, thirds) = match function {
        Builtin::AiryA => (1, -4, 2),
        Builtin::AiryASlope => (-1, -2, 1),
        Builtin::AiryB => (1, -1, 2),
        _ => (1, 1, 1),
    };
    int(sign) * int(3).pow(&Expr::ratio(sixths, 6)) / Expr::ratio(thirds, 3).then(Builtin::Gamma)
}
