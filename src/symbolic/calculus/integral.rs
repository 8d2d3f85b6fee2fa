//! Definite integrals: by a table, by an antiderivative, or left as kernels.

use super::binder::Binder;
use crate::core::{Builtin, Expr, Head};
use crate::rational::Rational;
use crate::symbolic::{Monomial, Normaliser, Polynomial, int};

impl Normaliser<'_> {
    pub(super) fn integral(&mut self, binder: &Binder, body: &Expr) -> Option<Polynomial> {
        let [lower, upper] = binder.ends.as_slice() else {
            return None;
        };
        if !self.is_rising(lower, upper) && self.is_rising(upper, lower) {
            return Some(self.normal(&between(binder, body, upper, lower))?.negated());
        }
        if let Some(kink) = self.kink_within(binder, body) {
            return self.normal(
                &(between(binder, body, lower, &kink) + between(binder, body, &kink, upper)),
            );
        }
        let body = self.normal_body(body)?;
        let mut closed = Vec::new();
        let mut others = Vec::new();
        for (term, coefficient) in
            self.by_varying_parts(&body, &|part| part.depends_on(&binder.variable))?
        {
            match self
                .tabulated_integral(binder, &term)
                .and_then(|value| self.normal(&value))
            {
                Some(value) => closed.push(self.multiply(&coefficient, &value)?),
                None => others.push(self.multiply(&coefficient, &Polynomial::monomial(term))?),
            }
        }
        let others = Polynomial::sum(others);
        // The terms go together first, since their antiderivatives may diverge one by one.
        let rest = self.by_antiderivative(binder, &others).or_else(|| {
            self.linear_in(binder, &others, |normaliser, term| {
                let alone = Polynomial::monomial(term.clone());
                let closed = if others.terms().len() > 1 {
                    normaliser.by_antiderivative(binder, &alone)
                } else {
                    None
                };
                closed.or_else(|| normaliser.open_integral(binder, term))
            })
        })?;
        Some(Polynomial::sum(closed).plus(&rest))
    }

    /// The zero of a linear function under a modulus or a maximum, if it lies strictly within the range.
    fn kink_within(&mut self, binder: &Binder, body: &Expr) -> Option<Expr> {
        let is_kink = |part: &Expr| {
            matches!(
                part.head(),
                Head::Call(Builtin::Abs | Builtin::Max | Builtin::Sign) | Head::Compare(_)
            )
        };
        body.find(is_kink).iter().find_map(|part| {
            let vanishing = match part.args() {
                [a, b] => a - b,
                args => args.first()?.clone(),
            };
            // The zero must not be in terms of a variable that is bound further in.
            if vanishing
                .free_symbols()
                .iter()
                .any(|symbol| !body.depends_on(symbol))
            {
                return None;
            }
            let [constant, slope] = self.coefficients_in(binder, &vanishing)?;
            let zero = -constant / &slope;
            let is_inside =
                self.is_nonzero(&slope)
                    && self.is_real(&zero)
                    && binder.ends.iter().zip([1, -1]).all(|(end, side)| {
                        match end.infinite_sign() {
                            Some(sign) => i64::from(sign) == -side,
                            None => self.is_positive(&(int(side) * (&zero - end))),
                        }
                    });
            is_inside.then_some(zero)
        })
    }

    /// The fundamental theorem: `F' = f`, both are continuous within the range, and `F` has limits at its ends.
    fn by_antiderivative(&mut self, binder: &Binder, integrand: &Polynomial) -> Option<Polynomial> {
        if integrand.is_zero() {
            return Some(Polynomial::zero());
        }
        let variable = &binder.variable;
        let inside = binder.symbol();
        let written = self.frozen(integrand);
        if !self.is_continuous(&written, variable, &inside) {
            return None;
        }
        let antiderivative = self.guessed_antiderivative(binder, integrand)?;
        let candidate = self.frozen(&antiderivative);
        let slope = self.slope(&candidate, variable)?;
        if !self.is_continuous(&candidate, variable, &inside)
            || !self.is_plainly_zero(&(slope - written))
        {
            return None;
        }
        let [lower, upper] = [&binder.ends[0], &binder.ends[1]];
        // Without knowing which end is which, there is no side to take a limit from.
        if !self.is_rising(lower, upper) && !self.is_proper_integral(binder, &candidate) {
            return None;
        }
        let at_upper = self.limit_at_end(&antiderivative, variable, upper, -1)?;
        Some(at_upper.minus(&self.limit_at_end(&antiderivative, variable, lower, 1)?))
    }

    /// An integrand that is continuous everywhere is integrated from 0, so that adjoining ranges add up.
    fn open_integral(&mut self, binder: &Binder, term: &Monomial) -> Option<Polynomial> {
        let (lower, upper) = (&binder.ends[0], &binder.ends[1]);
        if lower.is_zero() || binder.is_endless() {
            return self.open(binder, term);
        }
        let integrand = term.to_expr(&Rational::ONE);
        let whole_line = [Expr::infinity(-1), Expr::infinity(1)];
        let (anywhere, renamed) = self.bind(
            &Head::Integral(binder.variable.clone()),
            &integrand,
            &whole_line,
        )?;
        // The normal form holds within the range alone, but any continuous extension serves.
        if !self.is_continuous(&renamed, &anywhere.variable, &anywhere.symbol()) {
            return self.open(binder, term);
        }
        let from_zero = |end: &Expr| {
            if end.is_zero() {
                int(0)
            } else {
                between(binder, &integrand, &int(0), end)
            }
        };
        let mut parts = Vec::new();
        for end in [upper, lower] {
            parts.push(self.integral_as_written(&from_zero(end))?);
        }
        Some(parts[0].minus(&parts[1]))
    }

    /// The integral of each term as a kernel, with its ends as they are.
    fn integral_as_written(&mut self, integral: &Expr) -> Option<Polynomial> {
        let Some((integrand, ends)) = integral.args().split_first() else {
            return self.normal(integral);
        };
        let (binder, integrand) = self.bind(integral.head(), integrand, ends)?;
        let integrand = self.normal_body(&integrand)?;
        self.linear_in(&binder, &integrand, |normaliser, term| {
            normaliser.open(&binder, term)
        })
    }
}

fn between(binder: &Binder, integrand: &Expr, lower: &Expr, upper: &Expr) -> Expr {
    Expr::raw(
        Head::Integral(binder.variable.clone()),
        vec![integrand.clone(), lower.clone(), upper.clone()],
    )
}
