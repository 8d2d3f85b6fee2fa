//! Linearity of sums, integrals, limits and expectations, and the renaming of their variables.

use super::polynomial::{Monomial, Polynomial};
use super::{Normaliser, Sign};
use crate::core::{Builtin, Domain, Expr, Head, Purpose, Region, Sort, Symbol, Type};
use crate::rational::Rational;

/// How deep binders nest in an expression.
fn height(expr: &Expr) -> usize {
    let inside = expr
        .args()
        .iter()
        .filter(|arg| !arg.is_constant() && !arg.args().is_empty())
        .map(height)
        .max()
        .unwrap_or(0);
    inside + usize::from(expr.head().bound_variable().is_some())
}

impl Normaliser<'_> {
    pub(super) fn binder(&mut self, expr: &Expr) -> Option<Polynomial> {
        let (head, variable) = (
            expr.head(),
            expr.head()
                .bound_variable()
                .filter(|_| expr.size() < 3000)?,
        );
        if variable.is_matrix() {
            return None;
        }
        let normal_end = |end: &Expr| {
            if end.infinite_sign().is_some() {
                Some(end.clone())
            } else {
                self.expanded(end)
            }
        };
        let ends: Vec<Expr> = expr.args()[1..]
            .iter()
            .map(normal_end)
            .collect::<Option<_>>()?;
        let body = self.without_derivatives(&expr.args()[0])?;
        // An unspecified distribution is told apart by the names of its variables, which must then stay.
        let keeps_name = body
            .any(|part| matches!(part.head(), Head::Probability(..)) && part.depends_on(variable));
        let name = if keeps_name {
            variable.clone()
        } else {
            self.bound_name(head, &ends, height(&body))
        };
        if keeps_name
            && (self.facts.iter().any(|(fact, _)| {
                fact.terms()
                    .iter()
                    .any(|(monomial, _)| monomial.exponent_of(&Expr::symbol(variable)).is_some())
            }) && self.premises.domain == Domain::Any
                || !self.solved.is_empty())
        {
            return None;
        }
        let body = self.normal(&body.with(variable, &Expr::symbol(&name)))?;
        let body = self.with_canonical_exponents(&body)?;
        let binder = Binder {
            head: head.with_symbol(name.clone()),
            name,
            ends,
            keeps_name,
        };
        match head {
            Head::Product(_) => self.product(&binder, &body),
            Head::Limit(..) => {
                let whole = self.factorised(&body)?;
                let (free, bound) = self.split(&Monomial::of(whole.powers), |part| {
                    part.depends_on(&binder.name)
                })?;
                let (free, bound) = (
                    self.product_of(free.powers, whole.coefficient)?,
                    self.product_of(bound.powers, Rational::ONE)?,
                );
                let limit = if bound == Polynomial::one() {
                    bound
                } else {
                    self.open(&binder, &bound)?
                };
                self.multiply(&free, &limit)
            }
            _ => self.linear(
                &body,
                |part| part.depends_on(&binder.name),
                |normaliser, bound| normaliser.total(&binder, bound),
            ),
        }
    }

    /// Equal binders get equal variables. What the range says of the variable is tied to that name for good.
    fn bound_name(&mut self, head: &Head, ends: &[Expr], height: usize) -> Symbol {
        let sort = match head {
            Head::Sum(_) | Head::Product(_) => Sort::Integer,
            Head::Limit(variable, _) if variable.sort() == Sort::Integer => Sort::Integer,
            _ => Sort::Real,
        };
        let name = Symbol::auxiliary(
            Purpose::Bound,
            (
                height,
                sort,
                head.with_symbol(Symbol::auxiliary(Purpose::Bound, ())),
                ends,
            ),
        )
        .with_type(Type::scalar(sort));
        let variable = Expr::symbol(&name);
        if let ([first, last], false) = (ends, self.done.contains_key(&variable)) {
            let is_sum = matches!(head, Head::Sum(_) | Head::Product(_));

            let sign = if is_sum {
                Sign::NotNegative
            } else {
                Sign::Positive
            };
            let is_rising = last.infinite_sign() == Some(1)
                || first.infinite_sign() == Some(-1)
                || self.sign_of(&(last - first)) >= sign;
            if is_rising || is_sum {
                self.add_fact(&(&variable - first), sign);
            }
            if is_rising {
                self.add_fact(&(last - &variable), sign);
            }
        }
        name
    }

    /// The part of a monomial that is free of something, and the rest.
    fn split(
        &mut self,
        monomial: &Monomial,
        depends: impl Fn(&Expr) -> bool,
    ) -> Option<(Monomial, Monomial)> {
        let (mut free, mut bound) = (Vec::new(), Vec::new());
        for (base, exponent) in &monomial.powers {
            if depends(base) {
                bound.push((base.clone(), exponent.clone()));
            } else if !depends(exponent) {
                free.push((base.clone(), exponent.clone()));
            } else {
                let exponent = self.normal(exponent)?;
                let parts: (Vec<_>, Vec<_>) = exponent
                    .terms()
                    .iter()
                    .cloned()
                    .partition(|(term, number)| depends(&term.to_expr(number)));
                // At a base of zero, x^{n-1} may have a value that x^n / x lacks; the limit is then the same.
                free.extend(
                    (!parts.1.is_empty())
                        .then(|| (base.clone(), self.frozen(&Polynomial::new(parts.1)))),
                );
                bound.push((base.clone(), self.frozen(&Polynomial::new(parts.0))));
            }
        }
        let free = Monomial {
            powers: free,
            matrices: monomial.matrices.clone(),
        };
        (!monomial.matrices.iter().any(depends)).then(|| (free, Monomial::of(bound)))
    }

    /// Applies a linear operator to the dependent part of each term.
    fn linear(
        &mut self,
        body: &Polynomial,
        depends: impl Fn(&Expr) -> bool + Copy,
        mut operator: impl FnMut(&mut Self, &Monomial) -> Option<Polynomial>,
    ) -> Option<Polynomial> {
        let mut groups: std::collections::BTreeMap<Monomial, Vec<_>> = Default::default();
        for (monomial, coefficient) in body.terms() {
            let (free, bound) = self.split(monomial, depends)?;
            groups
                .entry(bound)
                .or_default()
                .push((free, coefficient.clone()));
        }
        let mut parts = Vec::new();
        for (bound, free) in groups {
            let value = operator(self, &bound)?;
            parts.push(self.multiply(&Polynomial::new(free), &value)?);
        }
        Some(Polynomial::sum(parts))
    }

    fn total(&mut self, binder: &Binder, monomial: &Monomial) -> Option<Polynomial> {
        let closed = match (&binder.head, binder.ends.as_slice()) {
            (Head::Sum(_), [first, last]) => self.power_sum(&binder.name, monomial, first, last),
            (Head::Integral(_), [lower, upper]) => {
                self.closed_integral(&binder.name, monomial, lower, upper)
            }
            (Head::Over(_, Region::Space), _) => self.closed_integral(
                &binder.name,
                monomial,
                &Expr::infinity(-1),
                &Expr::infinity(1),
            ),
            _ => None,
        };
        match closed {
            Some(closed) => self.normal(&closed),
            None => self.open(binder, &Polynomial::term(monomial.clone(), Rational::ONE)),
        }
    }

    /// The binder as a kernel.
    fn open(&mut self, binder: &Binder, body: &Polynomial) -> Option<Polynomial> {
        let mut body = body.clone();
        let name = if binder.keeps_name {
            binder.name.clone()
        } else {
            self.bound_name(&binder.head, &binder.ends, height(&body.to_expr()))
        };
        if name != binder.name {
            body = self.normal(&body.to_expr().with(&binder.name, &Expr::symbol(&name)))?;
        }
        let kernel = Expr::raw(
            binder.head.with_symbol(name),
            [&[self.frozen(&body)], binder.ends.as_slice()].concat(),
        );
        self.has_open_process |= kernel.is_infinite_process();
        let value = self.kernel(kernel.clone());
        self.done.insert(kernel, value.clone());
        Some(value)
    }

    /// The sum of a whole power of the index, by telescoping `(k + 1)^{p+1} - k^{p+1}`.
    fn power_sum(
        &mut self,
        index: &Symbol,
        monomial: &Monomial,
        first: &Expr,
        last: &Expr,
    ) -> Option<Expr> {
        let degree = match monomial.powers.as_slice() {
            [] => 0,
            [(base, exponent)] if base.as_symbol() == Some(index) => exponent
                .as_integer()
                .filter(|degree| (1..=8).contains(degree))?,
            _ => return None,
        };
        let (past, ends) = (
            last + Expr::integer(1),
            [self.normal(first)?, self.normal(last)?],
        );
        if self.sign_of(&(&past - first)) == Sign::Unknown
            || !ends.iter().all(|end| self.is_whole(end))
        {
            return None;
        }
        let mut sums: Vec<Expr> = Vec::new();
        for power in 1..=degree + 1 {
            let lower = sums
                .iter()
                .zip(0..)
                .map(|(sum, own)| Expr::integer(num_integer::binomial(power, own)) * sum);
            sums.push(
                (past.powi(power) - first.powi(power) - Expr::sum(lower)) * Expr::ratio(1, power),
            );
        }
        sums.pop()
    }

    /// `∏ a^{x_n} = a^{∑ x_n}` and `∏ x_n^a = (∏ x_n)^a`.
    fn product(&mut self, binder: &Binder, body: &Polynomial) -> Option<Polynomial> {
        if binder.ends.iter().any(|end| end.infinite_sign().is_some()) {
            return self.open(binder, body);
        }
        let product = self
            .factorised(body)
            .filter(|product| !product.coefficient.is_zero())?;
        let summed = |exponent: Expr| {
            Expr::raw(
                Head::Sum(binder.name.clone()),
                [&[exponent], binder.ends.as_slice()].concat(),
            )
        };
        let mut result =
            self.normal(&Expr::number(product.coefficient).pow(&summed(Expr::integer(1))))?;
        for (base, exponent) in product.powers {
            let factor = if !base.depends_on(&binder.name) {
                let exponent = self.normal(&summed(exponent))?;
                let exponent = self.frozen(&exponent);
                self.product_of(vec![(base, exponent)], Rational::ONE)?
            } else if !exponent.depends_on(&binder.name)
                && (exponent.as_integer().is_some() || self.base_sign(&base) > Sign::Unknown)
            {
                let inner = self.normal(&base)?;
                let kernel = self.open(binder, &inner)?.to_expr();
                self.normal(&kernel.pow(&exponent))?
            } else {
                let inner = self.product_of(vec![(base, exponent)], Rational::ONE)?;
                self.open(binder, &inner)?
            };
            result = self.multiply(&result, &factor)?;
        }
        Some(result)
    }

    /// Expectation is linear, and factorises over independent groups.
    pub(super) fn expectation(&mut self, body: &Expr) -> Option<Polynomial> {
        let (body, groups) = (self.normal(body)?, &self.premises.random_groups);
        let is_random_in = |group: &[Symbol], expr: &Expr| {
            let mut found = false;
            expr.visit(&mut |part| {
                found |= matches!(part.head(), Head::Symbol(name) if group.contains(name));
                *part.head() != Head::Expectation
            });
            found
        };
        let mean = |normaliser: &mut Self, monomial: &Monomial| {
            let (mut rest, mut means) = (monomial.clone(), Vec::new());
            for (position, group) in groups.iter().enumerate() {
                let (others, own) = normaliser.split(&rest, |part| is_random_in(group, part))?;
                let own = own.to_expr(&Rational::ONE);
                if groups[position + 1..]
                    .iter()
                    .any(|later| is_random_in(later, &own))
                {
                    break;
                }
                means.push(own);
                rest = others;
            }
            means.push(rest.to_expr(&Rational::ONE));
            let kernels = means
                .into_iter()
                .filter(|mean| !mean.is_one())
                .map(|mean| (Expr::raw(Head::Expectation, vec![mean]), Expr::integer(1)));
            normaliser.product_of(kernels.collect(), Rational::ONE)
        };
        if body
            .to_expr()
            .any(|part| matches!(part.head(), Head::Call(Builtin::Entry)))
        {
            return None;
        }
        self.linear(
            &body,
            |part| groups.iter().any(|group| is_random_in(group, part)),
            mean,
        )
    }
}

struct Binder {
    head: Head,
    name: Symbol,
    ends: Vec<Expr>,
    keeps_name: bool,
}
