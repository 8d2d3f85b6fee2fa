//! Values at points, and the plain limits that the ends of integrals and series call for.
//!
//! Every limit is taken at infinity, where powers, logarithms and exponentials have a known order.

use super::binder::Binder;
use crate::core::{Approach, Builtin, Expr, Head, Sort, Symbol};
use crate::rational::Rational;
use crate::symbolic::{Monomial, Normaliser, Polynomial, Power, imaginary_unit, int, pi};

/// A term as `scale · t^degree · e^rate`, up to a factor that tends to 1 and perhaps to logarithms.
struct Growth {
    scale: Expr,
    degree: Expr,
    rate: Expr,
    /// The sum of the exponents of the logarithms, each of which grows like `ln t`.
    logarithms: Expr,
    has_logarithm: bool,
}

impl Normaliser<'_> {
    /// Takes fixed factors out of a limit.
    pub(super) fn limit(&mut self, binder: &Binder, body: &Expr) -> Option<Polynomial> {
        let body = self.normal_body(body)?;
        let factors = self.factorised(&body)?;
        let (fixed, varying) = self.split(&Monomial::of(factors.powers), &|part| {
            part.depends_on(&binder.variable)
        })?;
        let fixed = self.settled(fixed, factors.coefficient)?;
        if varying.is_one() {
            return Some(fixed);
        }
        let varying = self.product_of(varying.powers)?;
        let limit = self.open_around(binder, &varying)?;
        self.multiply(&fixed, &limit)
    }

    /// The value at a point, or the limit where there is none.
    pub(in crate::symbolic) fn value_at(
        &mut self,
        body: &Expr,
        variable: &Symbol,
        point: &Expr,
        approach: Approach,
    ) -> Option<Polynomial> {
        let body = self.without_derivatives(body)?;
        if body.any(|part| part.is_piecewise() && part.depends_on(variable)) {
            return None;
        }
        if point.infinite_sign().is_none() {
            let is_reciprocal = |part: &Expr| {
                matches!(part.parts(), (Head::Pow, [base, exponent])
                    if base.depends_on(variable) && exponent.as_number().is_some_and(Rational::is_negative))
            };
            let divisors = body.find(is_reciprocal);
            if divisors
                .iter()
                .all(|power| self.is_nonzero(&power.args()[0].with(variable, point)))
                && let Some(value) = self.normal(&body.with(variable, point))
            {
                return Some(value);
            }
        }
        match approach {
            Approach::BothSides if point.infinite_sign().is_none() => {
                let above = self.limit_by_growth(&body, variable, point, 1)?;
                (self.limit_by_growth(&body, variable, point, -1)? == above).then_some(above)
            }
            Approach::FromBelow => self.limit_by_growth(&body, variable, point, -1),
            _ => self.limit_by_growth(&body, variable, point, 1),
        }
    }

    /// The limit of a normal form at an end of a range, which lies above it for the `side` 1 and below it for -1.
    pub(super) fn limit_at_end(
        &mut self,
        body: &Polynomial,
        variable: &Symbol,
        end: &Expr,
        side: i64,
    ) -> Option<Polynomial> {
        if end.infinite_sign().is_some() {
            return self.limit_by_growth(&body.to_expr(), variable, end, side);
        }
        let mut values = Vec::new();
        let mut unbounded = Vec::new();
        for (monomial, coefficient) in body.terms() {
            let (regular, singular): (Vec<_>, Vec<_>) = monomial
                .powers
                .iter()
                .cloned()
                .partition(|power| self.is_continuous(&power.to_expr(), variable, end));
            let whole = monomial.to_expr(coefficient);
            let regular = Monomial {
                powers: regular,
                ordered: monomial.ordered.clone(),
            }
            .to_expr(coefficient);
            let singular = Monomial::of(singular).to_expr(&Rational::ONE);
            match self.limit_by_growth(&singular, variable, end, side) {
                Some(limit) => values.push(limit.to_expr() * regular.with(variable, end)),
                None => unbounded.push(whole),
            }
        }
        let rest = self.limit_by_growth(&Expr::sum(unbounded), variable, end, side)?;
        Some(self.normal(&Expr::sum(values))?.plus(&rest))
    }

    fn limit_by_growth(
        &mut self,
        body: &Expr,
        variable: &Symbol,
        target: &Expr,
        side: i64,
    ) -> Option<Polynomial> {
        if !body.depends_on(variable) {
            return self.normal(body);
        }
        let from_one = [int(1), Expr::infinity(1)];
        let is_sequence = variable.sort() == Sort::Integer && target.infinite_sign().is_some();
        let head = if is_sequence {
            Head::Sum
        } else {
            Head::Integral
        };
        // The new variable must be free in neither the body nor the target.
        let (large, _) = self.bind(&head(variable.copy(body)), &(body + target), &from_one)?;
        let path = match target.infinite_sign() {
            Some(sign) => int(sign.into()) * large.symbol(),
            None => target + int(side) / large.symbol(),
        };
        let body = self.normal_body(&body.with(variable, &path))?;
        let body = self.with_leading_logarithms(&large, &body)?;
        self.linear_in(&large, &body, |normaliser, term| {
            normaliser.limit_of_term(&large, term)
        })
    }

    /// `ln(c tᵈ + ...) = ln c + d ln t + o(1)`, in the terms that are multiples of it, so that these may cancel.
    fn with_leading_logarithms(&mut self, large: &Binder, body: &Polynomial) -> Option<Polynomial> {
        self.linear_in(large, body, |normaliser, term| {
            match term.as_kernel().map(Expr::parts) {
                Some((Head::Call(Builtin::Ln), [inner])) => {
                    let (degree, scale) = normaliser.leading_term(large, inner)?;
                    if !normaliser.is_positive(&scale) {
                        return None;
                    }
                    normaliser.normal(
                        &(scale.then(Builtin::Ln)
                            + Expr::number(degree) * large.symbol().then(Builtin::Ln)),
                    )
                }
                _ => Some(Polynomial::monomial(term.clone())),
            }
        })
    }

    fn limit_of_term(&mut self, large: &Binder, term: &Monomial) -> Option<Polynomial> {
        let mut growth = Growth {
            scale: int(1),
            degree: int(0),
            rate: int(0),
            logarithms: int(0),
            has_logarithm: false,
        };
        for power in &term.powers {
            self.add_growth(large, power, &mut growth)?;
        }
        let decay = self
            .normal(&-growth.rate.then(Builtin::Re))?
            .by_powers_of(&large.symbol())?;
        if let Some((order, rate)) = decay.last_key_value()
            && order.is_positive()
        {
            return self.is_positive(&rate.to_expr()).then(Polynomial::zero);
        }
        if self.is_positive(&-&growth.degree) {
            return Some(Polynomial::zero());
        }
        if !self.is_plainly_zero(&growth.degree) {
            return None;
        }
        if growth.has_logarithm {
            return self.is_positive(&-growth.logarithms).then(Polynomial::zero);
        }
        let rates = self.normal(&growth.rate)?.by_powers_of(&large.symbol())?;
        let settles = rates.keys().all(Rational::is_negative);
        if settles {
            self.normal(&growth.scale)
        } else {
            None
        }
    }

    fn add_growth(&mut self, large: &Binder, power: &Power, growth: &mut Growth) -> Option<()> {
        let Power { base, exponent } = power;
        if !base.depends_on(&large.variable) {
            let logarithm = self.logarithm_of_base(power)?;
            growth.rate = &growth.rate + exponent * logarithm;
            return Some(());
        }
        if exponent.depends_on(&large.variable) {
            return None;
        }
        match base.parts() {
            (Head::Call(Builtin::Ln), [inner]) if exponent.as_integer().is_some() => {
                let (degree, _) = self.leading_term(large, inner)?;
                growth.logarithms = &growth.logarithms + exponent;
                growth.has_logarithm = true;
                (!degree.is_zero()).then_some(())
            }
            (Head::Call(function @ (Builtin::Atan | Builtin::Erf)), [inner])
                if exponent.is_one() =>
            {
                let (degree, scale) = self.leading_term(large, inner)?;
                let sign = [1, -1]
                    .into_iter()
                    .find(|sign| self.is_positive(&(int(*sign) * &scale)))?;
                let height = if *function == Builtin::Atan {
                    pi() / int(2)
                } else {
                    int(1)
                };
                growth.scale = &growth.scale * int(sign) * height;
                (degree.is_positive() && self.is_real(inner)).then_some(())
            }
            _ => {
                let (degree, scale) = self.leading_term(large, base)?;
                let is_off_the_cut =
                    self.is_whole(exponent) || (self.is_positive(&scale) && self.is_real(exponent));
                growth.degree = &growth.degree + Expr::number(degree) * exponent;
                growth.scale = &growth.scale * scale.pow(exponent);
                is_off_the_cut.then_some(())
            }
        }
    }

    /// The logarithm of a fixed base whose exponent varies.
    pub(super) fn logarithm_of_base(&mut self, power: &Power) -> Option<Expr> {
        if power.is_of_minus_one() {
            return Some(imaginary_unit() * pi());
        }
        self.is_positive(&power.base)
            .then(|| power.base.then(Builtin::Ln))
    }

    /// The highest power of the variable in a sum of its powers, and its coefficient, which is not zero.
    fn leading_term(&mut self, large: &Binder, sum: &Expr) -> Option<(Rational, Expr)> {
        let (degree, scale) = self
            .normal(sum)?
            .by_powers_of(&large.symbol())?
            .pop_last()?;
        let scale = self.frozen(&scale);
        self.is_nonzero(&scale).then_some((degree, scale))
    }
}
