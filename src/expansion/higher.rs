//! Residues, and the expansions of the higher transcendental functions. DLMF is as in [`super::special`].

use super::{Expanded, Expander, Expansion, Number, Obstacle, Term};
use crate::core::{Builtin, Expr, Head};

impl<V: Clone> Expander<'_, V> {
    /// The coefficient of `1/h` in a Laurent series in the distance `h = 1/x` from a point.
    pub(super) fn residue(&mut self, function: &Expr) -> Expanded<Expansion<V>> {
        let series = self.expand(function)?;
        if series
            .terms
            .iter()
            .any(|term| term.is_wave() || term.scale.degree().is_none())
        {
            return Err(Obstacle::Unknown);
        }
        if let Some(error) = &series.error
            && error.degree().ok_or(Obstacle::Unknown)? >= 1
        {
            return Err(Obstacle::TooShort);
        }
        let pole = series
            .terms
            .into_iter()
            .find(|term| term.scale.degree() == Some(1));
        Ok(
            pole.map_or_else(Expansion::zero, |Term { coefficient, .. }| {
                Expansion::constant(coefficient)
            }),
        )
    }

    /// The function where its last argument tends to this point.
    pub(super) fn higher_near(
        &mut self,
        call: &Expr,
        builtin: Builtin,
        point: &Number<V>,
    ) -> Expanded<Expansion<V>> {
        use Builtin::*;
        let (first, last) = (&call.args()[0], &call.args()[call.args().len() - 1]);
        let room = self.minus(&Number::integer(1), point)?;
        let (is_positive, is_below_one) = (self.is_positive(point), self.is_positive(&room));
        let is_analytic = match builtin {
            Polylogarithm if point.is_zero() => {
                let ratio = |degree: i64| Expr::ratio(degree, degree + 1).pow(first);
                return self.hypergeometric(last, ratio, last);
            }
            AiryA | AiryASlope | AiryB | AiryBSlope | SineIntegral | Confluent => true,
            Hypergeometric | Polylogarithm => is_below_one,
            Lambert => first.is_zero() && (is_positive || point.is_zero()),
            Hurwitz | CosineIntegral | ExponentialIntegral => is_positive,
            _ => builtin.is_orthogonal_polynomial(),
        };
        if is_analytic {
            self.taylor(call)
        } else {
            Err(Obstacle::Unknown)
        }
    }

    /// The function where its argument tends to `+∞`.
    pub(super) fn higher_at_infinity(
        &mut self,
        builtin: Builtin,
        z: &Expr,
    ) -> Expanded<Expansion<V>> {
        let (int, pi) = (Expr::integer, Expr::leaf(Head::Pi));
        match builtin {
            // DLMF 9.7.5 and 9.7.7.
            Builtin::AiryA | Builtin::AiryB => {
                let (sign, share) = if builtin == Builtin::AiryA {
                    (-1, Expr::ratio(1, 2))
                } else {
                    (1, int(1))
                };
                let exponent = Expr::ratio(2 * sign, 3) * z.pow(&Expr::ratio(3, 2));
                let factor = share * exponent.exp() * z.pow(&Expr::ratio(-1, 4)) / pi.sqrt();
                let ratio = |k: i64| Expr::ratio((6 * k - 5) * (6 * k - 1), 72 * k);
                self.hypergeometric(&factor, ratio, &exponent.powi(-1))
            }
            // DLMF 6.12.2.
            Builtin::ExponentialIntegral => self.hypergeometric(&(z.exp() / z), int, &z.powi(-1)),
            // The first term of DLMF 6.12.3.
            Builtin::SineIntegral | Builtin::CosineIntegral => {
                let known = match builtin {
                    Builtin::SineIntegral => pi / int(2) - z.then(Builtin::Cos) / z,
                    _ => z.then(Builtin::Sin) / z,
                };
                let known = self.expand(&known)?;
                self.up_to(&known, &z.powi(-2))
            }
            _ => Err(Obstacle::Unknown),
        }
    }
}
