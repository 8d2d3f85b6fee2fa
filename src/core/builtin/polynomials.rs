//! The classical orthogonal polynomials, by chapter 18 of the NIST Digital Library of Mathematical Functions.
//!
//! The degree is the first argument. There is no value unless it is a natural number.

use super::Builtin::{self, Chebyshev, Gegenbauer, Hermite, Laguerre};
use super::{no_value, one};
use crate::core::{Expr, Head};
use crate::flint::{Ball, Bits};

/// The terms of a polynomial of a higher degree cancel too much to be worth having.
const HIGHEST_WRITTEN_DEGREE: i64 = 20;

impl Builtin {
    pub fn is_orthogonal_polynomial(self) -> bool {
        matches!(self, Chebyshev | Gegenbauer | Hermite | Laguerre)
    }
}

pub(super) fn value(family: Builtin, args: &[&Ball], bits: Bits) -> Ball {
    let (degree, x) = (args[0], args[args.len() - 1]);
    match family {
        _ if degree.to_integer().is_none_or(i64::is_negative) => no_value(),
        Hermite => x.hermite(degree, bits),
        Chebyshev => x.chebyshev(degree, bits),
        Gegenbauer => x.gegenbauer(degree, args[1], bits),
        _ => x.laguerre(degree, args[1], bits),
    }
}

pub(super) fn slope(family: Builtin, args: &[Expr]) -> Option<Expr> {
    let (degree, x) = (args.first()?, args.last()?.clone());
    let (lower, two) = (degree - one(), Expr::integer(2));
    Some(match family {
        _ if degree.is_zero() => Expr::integer(0),
        Hermite => two * degree * Hermite.of([lower, x]),
        Chebyshev => degree * Gegenbauer.of([lower, one(), x]),
        Gegenbauer => two * &args[1] * Gegenbauer.of([lower, &args[1] + one(), x]),
        _ => -Laguerre.of([lower, &args[1] + one(), x]),
    })
}

/// An orthogonal polynomial of a low degree as the sum of its terms.
pub fn written_out(expr: &Expr) -> Option<Expr> {
    let (Head::Call(family), [degree, parameters @ .., x]) = expr.parts() else {
        return None;
    };
    let n = degree.as_integer().filter(|n| {
        family.is_orthogonal_polynomial() && (0..=HIGHEST_WRITTEN_DEGREE).contains(n)
    })?;
    let int = Expr::integer;
    let rising = |start: &Expr, count: i64| Expr::product((0..count).map(|step| start + int(step)));
    let factorial = |count: i64| rising(&one(), count);
    // The power 0 is left out, since it has no value at 0.
    let power = |base: &Expr, count: i64| if count == 0 { one() } else { base.powi(count) };
    if n == 0 {
        return Some(one());
    }
    if *family == Laguerre {
        let term = |k: i64| {
            rising(&(&parameters[0] + int(k + 1)), n - k) / factorial(n - k) / factorial(k)
                * power(&-x, k)
        };
        return Some(Expr::sum((0..=n).map(term)));
    }
    let term = |k: i64| {
        let weight = match family {
            Hermite => factorial(n),
            Chebyshev => Expr::ratio(n, 2) * factorial(n - k - 1),
            _ => rising(&parameters[0], n - k),
        };
        int(-1).powi(k) * int(2).powi(n - 2 * k) * weight / factorial(k) / factorial(n - 2 * k)
            * power(x, n - 2 * k)
    };
    Some(Expr::sum((0..=n / 2).map(term)))
}
