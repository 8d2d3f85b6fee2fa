//! The table of definite integrals. Each rule checks that its integral converges.

use super::binder::Binder;
use super::sum::whole_power;
use crate::core::{Builtin, Expr, Head, Purpose, Symbol, differentiate};
use crate::rational::Rational;
use crate::symbolic::{Monomial, Normaliser, Power, int, pi};

/// The formulas for moments take quadratic time in the degree.
const HIGHEST_MOMENT: i64 = 12;
/// Each logarithm takes a derivative of the closed form.
const MOST_LOGARITHMS: i64 = 2;

/// `x^power · (ln x)^logarithms · sum · exp(∑ rate · x^order)`.
struct Integrand {
    power: Expr,
    logarithms: i64,
    /// The one other power whose base varies.
    sum: Option<Power>,
    /// Pairs of an order and a rate.
    rates: Vec<(Expr, Expr)>,
}

impl Normaliser<'_> {
    pub(super) fn tabulated_integral(&mut self, binder: &Binder, term: &Monomial) -> Option<Expr> {
        let (lower, upper) = (&binder.ends[0], &binder.ends[1]);
        let is_whole_line = lower.infinite_sign() == Some(-1) && upper.infinite_sign() == Some(1);
        if !is_whole_line && !lower.is_zero() {
            return None;
        }
        let integrand = self.integrand(binder, term)?;
        if !is_whole_line {
            return self.mellin_integral(binder, &integrand);
        }
        let degree = integrand
            .power
            .as_integer()
            .filter(|degree| (0..=HIGHEST_MOMENT).contains(degree))?;
        match (&integrand.sum, integrand.rates.as_slice()) {
            _ if integrand.logarithms > 0 => None,
            (None, rates) => self.gaussian_moment(degree, rates),
            (Some(sum), []) => self.student_moment(binder, degree, sum),
            _ => None,
        }
    }

    /// `∫ xˢ⁻¹ f(x) dx` from 0. It is analytic in `s` where it converges, and each derivative by `s` adds a factor `ln x`.
    fn mellin_integral(&mut self, binder: &Binder, integrand: &Integrand) -> Option<Expr> {
        let value_of_s = &integrand.power + int(1);
        let parameter = Symbol::auxiliary(Purpose::Parameter, &binder.variable);
        let s = Expr::symbol(&parameter);
        let upper = &binder.ends[1];
        let (value, must_be_positive) = match (&integrand.sum, integrand.rates.as_slice()) {
            // `∫ xˢ⁻¹ e^{-r x^q} = Γ(s/q) / (|q| r^{s/q})`.
            (None, [(order, rate)])
                if upper.infinite_sign() == Some(1)
                    && self.is_positive(&-rate)
                    && self.is_real(order) =>
            {
                let shape = &s / order;
                let modulus = order.then(Builtin::Abs);
                (
                    gamma(&shape) * (-rate).pow(&-&shape) / &modulus,
                    vec![modulus, shape],
                )
            }
            (Some(sum), []) => self.beta_integral(binder, &s, sum)?,
            _ => return None,
        };
        if !must_be_positive
            .iter()
            .all(|part| self.is_positive(&part.with(&parameter, &value_of_s)))
        {
            return None;
        }
        let value = (0..integrand.logarithms)
            .try_fold(value, |value, _| differentiate(&value, &parameter))?;
        Some(value.with(&parameter, &value_of_s))
    }

    /// `∫ xˢ⁻¹ (a + b x^q)ᵗ` up to infinity for `b > 0`, or up to the zero of the sum for `b < 0`;
    /// and what must be positive for it to converge.
    fn beta_integral(
        &mut self,
        binder: &Binder,
        s: &Expr,
        sum: &Power,
    ) -> Option<(Expr, Vec<Expr>)> {
        let mut coefficients = self.normal(&sum.base)?.by_powers_of(&binder.symbol())?;
        let a = coefficients.remove(&Rational::ZERO)?.to_expr();
        let (order, b) = coefficients.pop_last()?;
        if !coefficients.is_empty() || !order.is_positive() || !self.is_positive(&a) {
            return None;
        }
        let order = Expr::number(order);
        let b = b.to_expr();
        let upper = &binder.ends[1];
        let shape = s / &order;
        let (slope, other_shape) = if upper.infinite_sign() == Some(1) {
            (b, -&sum.exponent - &shape)
        } else if self.is_positive(upper)
            && self.is_plainly_zero(&sum.base.with(&binder.variable, upper))
        {
            (-b, &sum.exponent + int(1))
        } else {
            return None;
        };
        let beta = gamma(&shape) * gamma(&other_shape) / gamma(&(&shape + &other_shape));
        let value = a.pow(&(&sum.exponent + &shape)) * slope.pow(&-&shape) * beta / order;
        Some((value, vec![slope, shape, other_shape]))
    }

    /// `∫ xⁿ e^{a x² + b x}` over the whole line, for `a < 0`.
    fn gaussian_moment(&mut self, degree: i64, rates: &[(Expr, Expr)]) -> Option<Expr> {
        let rate = |order: i64| {
            let found = rates
                .iter()
                .find(|(own, _)| own.as_integer() == Some(order));
            found.map_or(int(0), |(_, rate)| rate.clone())
        };
        let precision = int(-2) * rate(2);
        let is_quadratic = rates
            .iter()
            .all(|(order, _)| matches!(order.as_integer(), Some(1 | 2)));
        if !is_quadratic || !self.is_positive(&precision) {
            return None;
        }
        let mean = rate(1) / &precision;
        let central =
            |half: i64| int((1..2 * half).step_by(2).product()) * whole_power(&precision, -half);
        let mass =
            (int(2) * pi() / &precision).sqrt() * (Expr::ratio(1, 2) * rate(1) * &mean).exp();
        Some(mass * moment_about(&mean, degree, central))
    }

    /// `∫ xⁿ (h + a (x - m)²)ᵗ` over the whole line, for `a, h > 0` and `n + 2t < -1`.
    fn student_moment(&mut self, binder: &Binder, degree: i64, sum: &Power) -> Option<Expr> {
        let [c, b, a] = self.coefficients_in(binder, &sum.base)?;
        let t = &sum.exponent;
        if !self.is_positive(&a)
            || !self.is_real(&b)
            || !self.is_positive(&(int(-1 - degree) - int(2) * t))
        {
            return None;
        }
        let mean = -b / (int(2) * &a);
        let height = c - &a * mean.powi(2);
        let central = |half: i64| {
            let shape = Expr::ratio(2 * half + 1, 2);
            height.pow(&(t + &shape)) * a.pow(&-&shape) * gamma(&shape) * gamma(&(-t - &shape))
                / gamma(&-t)
        };
        self.is_positive(&height)
            .then(|| moment_about(&mean, degree, central))
    }

    fn integrand(&mut self, binder: &Binder, term: &Monomial) -> Option<Integrand> {
        let x = binder.symbol();
        let mut integrand = Integrand {
            power: int(0),
            logarithms: 0,
            sum: None,
            rates: Vec::new(),
        };
        for power in &term.powers {
            let Power { base, exponent } = power;
            match base.parts() {
                _ if !base.depends_on(&binder.variable) => {
                    self.add_rates(binder, power, &mut integrand.rates)?
                }
                _ if exponent.depends_on(&binder.variable) => return None,
                _ if *base == x => integrand.power = exponent.clone(),
                (Head::Call(Builtin::Ln), [inner]) if *inner == x => {
                    integrand.logarithms = exponent
                        .as_integer()
                        .filter(|count| (1..=MOST_LOGARITHMS).contains(count))?;
                }
                _ if integrand.sum.is_none() => integrand.sum = Some(power.clone()),
                _ => return None,
            }
        }
        Some(integrand)
    }

    /// Adds the terms of the logarithm of a power whose exponent is a sum of powers of the variable.
    fn add_rates(
        &mut self,
        binder: &Binder,
        power: &Power,
        rates: &mut Vec<(Expr, Expr)>,
    ) -> Option<()> {
        let x = binder.symbol();
        let logarithm = self.logarithm_of_base(power)?;
        for (term, coefficient) in self.normal(&power.exponent)?.terms() {
            let order = term.exponent_of(&x)?;
            let rate = term.without(&x).to_expr(coefficient) * &logarithm;
            if order.depends_on(&binder.variable) || rate.depends_on(&binder.variable) {
                return None;
            }
            match rates.iter_mut().find(|(own, _)| own == order) {
                Some((_, sum)) => *sum = &*sum + rate,
                None => rates.push((order.clone(), rate)),
            }
        }
        Some(())
    }
}

fn gamma(argument: &Expr) -> Expr {
    argument.then(Builtin::Gamma)
}

/// The moment of a symmetric weight about 0. `central(j)` is its moment of the degree `2j` about the mean.
fn moment_about(mean: &Expr, degree: i64, central: impl Fn(i64) -> Expr) -> Expr {
    let term = |half: i64| {
        int(num_integer::binomial(degree, 2 * half))
            * whole_power(mean, degree - 2 * half)
            * central(half)
    };
    Expr::sum((0..=degree / 2).map(term))
}
