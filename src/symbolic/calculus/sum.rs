//! Finite sums: closed forms, and one way to write the rest, so that they telescope.

use super::binder::Binder;
use super::restricted::restriction;
use crate::core::{Builtin, Expr, Head, Symbol};
use crate::rational::Rational;
use crate::symbolic::{Monomial, Normaliser, Polynomial, Power, int};

/// A sum of at most so many terms is written out.
const MOST_UNROLLED: i64 = 50;
/// The most terms that are written out to move an end of a sum.
const MOST_PEELED: i64 = 8;
/// The closed forms take quadratic time in the degree.
const HIGHEST_DEGREE: i64 = 8;

/// `k^degree · ratio^k · rest`.
pub(super) struct Summand {
    pub degree: i64,
    pub ratio: Expr,
    pub rest: Monomial,
}

impl Normaliser<'_> {
    pub(super) fn sum(&mut self, binder: &Binder, body: &Expr) -> Option<Polynomial> {
        if let Some(terms) = self.unrolled(binder, body, MOST_UNROLLED) {
            return self.normal(&Expr::sum(terms));
        }
        if let Some((condition, term)) = restriction(body) {
            return self.restricted_sum(binder, condition, term);
        }
        let normal = self.normal_body(body)?;
        if self.may_hide_a_pole_when_empty(binder, &normal) {
            return self.open_around(binder, &normal);
        }
        let varies = |factor: &Expr| factor.depends_on(&binder.variable);
        let (ordered, scalar) = normal.partition(|term, _| term.ordered.iter().any(varies));
        let ordered = self.termwise(&ordered, |normaliser, term| {
            normaliser.sum_of_ordered(binder, term)
        })?;
        Some(self.sum_of_scalars(binder, &scalar)?.plus(&ordered))
    }

    /// `∑ A Bₖ C = A (∑ Bₖ) C`.
    fn sum_of_ordered(&mut self, binder: &Binder, term: &Monomial) -> Option<Polynomial> {
        let (fixed, varying) = self.split(&term.with_ordered(Vec::new()), &|part| {
            part.depends_on(&binder.variable)
        })?;
        let varies = |factor: &Expr| factor.depends_on(&binder.variable);
        let start = term.ordered.iter().position(varies)?;
        let end = term.ordered.iter().rposition(varies)? + 1;
        let varying = varying.with_ordered(term.ordered[start..end].to_vec());
        let sum = match self.picked_by_delta(binder, &varying) {
            Some(picked) => self.normal(&picked)?,
            None => self.open(binder, &varying)?,
        };
        let before = Polynomial::monomial(fixed.with_ordered(term.ordered[..start].to_vec()));
        let product = self.multiply(&before, &sum)?;
        self.multiply(&product, &Polynomial::ordered(term.ordered[end..].to_vec()))
    }

    fn sum_of_scalars(&mut self, binder: &Binder, normal: &Polynomial) -> Option<Polynomial> {
        let closed = match binder.is_endless() {
            true => self.series(binder, normal),
            false => self.binomial_sum(binder, normal),
        };
        if closed.is_some() {
            return closed;
        }
        let normal = self.partial_fractions(binder, normal)?;
        self.linear_in(binder, &normal, |normaliser, term| {
            normaliser
                .finite_sum(binder, term)
                .or_else(|| normaliser.open(binder, term))
        })
    }

    /// An empty sum is 0 even if its term has no value: `∑ 1/n` from 1 to `n` is not 1 at `n = 0`.
    fn may_hide_a_pole_when_empty(&mut self, binder: &Binder, body: &Polynomial) -> bool {
        if self.is_rising(&binder.ends[0], &binder.ends[1]) {
            return false;
        }
        let counts: Vec<_> = binder.ends.iter().flat_map(Expr::free_symbols).collect();
        let is_fixed_by_count = |base: &Expr| {
            !base.depends_on(&binder.variable) && counts.iter().any(|count| base.depends_on(count))
        };
        let powers = body.powers().filter(|power| is_fixed_by_count(&power.base));
        let parts: Vec<_> = powers
            .flat_map(|power| [power.base.clone(), power.to_expr()])
            .collect();
        !self.have_values(&parts)
    }

    fn finite_sum(&mut self, binder: &Binder, term: &Monomial) -> Option<Polynomial> {
        let [first, last] = binder.ends.as_slice() else {
            return None;
        };
        if binder.is_endless() {
            return None;
        }
        if let Some(picked) = self.picked_by_delta(binder, term) {
            return self.normal(&picked);
        }
        if !self.is_regular_range(first, last) {
            return None;
        }
        if let Some(summand) = self.summand(binder, term)
            && summand.rest.is_one()
            && let Some(closed) = self.geometric_sum(&summand, first, last)
        {
            return self.normal(&closed);
        }
        self.by_partial_sums(binder, term, first, last)
    }

    /// `∑ δⱼₖ f(k) = f(j)`, for a whole `j` within the range.
    pub(super) fn picked_by_delta(&mut self, binder: &Binder, term: &Monomial) -> Option<Expr> {
        term.powers.iter().find_map(|Power { base, exponent }| {
            if *base.head() != Head::Call(Builtin::Delta) || !exponent.is_one() {
                return None;
            }
            let [constant, slope] = self.coefficients_in(binder, &base.args()[0])?;
            let index = -constant / Expr::number(slope.as_number()?.clone());
            let is_in_range =
                self.is_rising(&binder.ends[0], &index) && self.is_rising(&index, &binder.ends[1]);
            (is_in_range && self.is_whole(&index)).then(|| {
                term.without(base)
                    .to_expr(&Rational::ONE)
                    .with(&binder.variable, &index)
            })
        })
    }

    /// Sorts the powers of a term. An exponent must be linear in the index.
    pub(super) fn summand(&mut self, binder: &Binder, term: &Monomial) -> Option<Summand> {
        let mut summand = Summand {
            degree: 0,
            ratio: int(1),
            rest: Monomial::default(),
        };
        for power in &term.powers {
            if !power.base.depends_on(&binder.variable) {
                let [_, slope] = self.coefficients_in(binder, &power.exponent)?;
                summand.ratio = summand.ratio * Power::new(power.base.clone(), slope).to_expr();
            } else if power.base == binder.symbol()
                && let Some(degree @ 0..=HIGHEST_DEGREE) = power.exponent.as_integer()
            {
                summand.degree = degree;
            } else {
                summand.rest.powers.push(power.clone());
            }
        }
        Some(summand)
    }

    /// `∑ kᵖ rᵏ` for `r = 1`, or for an `r` that is known to differ from 1.
    fn geometric_sum(&mut self, summand: &Summand, first: &Expr, last: &Expr) -> Option<Expr> {
        let is_polynomial = self.is_plainly_zero(&(&summand.ratio - int(1)));
        if !is_polynomial && !self.is_nonzero(&(&summand.ratio - int(1))) {
            return None;
        }
        let past = last + int(1);
        let at = |degree: i64, index: &Expr| whole_power(index, degree) * summand.ratio.pow(index);
        let change = |degree: i64| at(degree, &past) - at(degree, first);
        Some(match is_polynomial {
            true => power_sum(summand.degree, change),
            false => geometric_moment(summand.degree, &summand.ratio, change),
        })
    }

    /// `∑ k⁽ᵖ⁾ rᵏ / (k! (n - k)!) = n⁽ᵖ⁾ rᵖ (1 + r)ⁿ⁻ᵖ / n!` over `0 ≤ k ≤ n`, with falling powers.
    fn binomial_sum(&mut self, binder: &Binder, body: &Polynomial) -> Option<Polynomial> {
        let [first, last] = binder.ends.as_slice() else {
            return None;
        };
        let count = last - first;
        let is_gamma = |power: &Power| *power.base.head() == Head::Call(Builtin::Gamma);
        if !body.powers().any(is_gamma) || !self.is_whole(&count) || !self.is_not_negative(&count) {
            return None;
        }
        let (from_zero, body) = self.counted_from_zero(binder, body)?;
        let index = from_zero.symbol();
        let weights = self.normal(&(body * factorial(&index) * factorial(&(&count - &index))))?;
        let weights = self.canonical(&weights)?;
        self.linear_in(&from_zero, &weights, |normaliser, term| {
            let Summand {
                degree,
                ratio,
                rest,
            } = normaliser.summand(&from_zero, term)?;
            let total = int(1) + &ratio;
            if !rest.is_one() || (degree > 0 && !normaliser.is_nonzero(&total)) {
                return None;
            }
            let moment = by_falling_powers(degree, |order| {
                let falling = Expr::product((0..order).map(|step| &count - int(step)));
                falling * whole_power(&ratio, order) * total.pow(&(&count - int(order)))
            });
            normaliser.normal(&(moment / factorial(&count)))
        })
    }

    /// The same sum with its index shifted to start at 0.
    pub(super) fn counted_from_zero(
        &mut self,
        binder: &Binder,
        body: &Polynomial,
    ) -> Option<(Binder, Expr)> {
        let [first, last] = binder.ends.as_slice() else {
            return None;
        };
        if !self.is_whole(first) {
            return None;
        }
        let last = if binder.is_endless() {
            last.clone()
        } else {
            last - first
        };
        let body = body
            .to_expr()
            .with(&binder.variable, &(binder.symbol() + first));
        self.bind(&Head::Sum(binder.variable.clone()), &body, &[int(0), last])
    }

    /// `∑ f(k + c)` from `a` to `b` is `F(b + c) - F(a + c - 1)`, where `F(n)` sums `f` from 1 to `n`.
    fn by_partial_sums(
        &mut self,
        binder: &Binder,
        term: &Monomial,
        first: &Expr,
        last: &Expr,
    ) -> Option<Polynomial> {
        let term = term.to_expr(&Rational::ONE);
        let offset = self.least_offset(binder, &term)?;
        let starts_at_one = first.is_one() && self.normal(last)?.number_term().is_zero();
        if offset == 0 && starts_at_one {
            return None;
        }
        let shifted = term.with(&binder.variable, &(binder.symbol() - int(offset)));
        let (from_one, anywhere) = self.bind(
            &Head::Sum(binder.variable.clone()),
            &shifted,
            &[int(1), Expr::infinity(1)],
        )?;
        if !self.has_value_at_every_index(&anywhere) {
            return None;
        }
        let upper = self.partial_sum(&from_one.variable, &anywhere, &(last + int(offset)))?;
        let lower = self.partial_sum(&from_one.variable, &anywhere, &(first + int(offset - 1)))?;
        Some(upper.minus(&lower))
    }

    /// The least whole number that is added to the index, in an index of a family or a base.
    fn least_offset(&mut self, binder: &Binder, term: &Expr) -> Option<i64> {
        let mut offsets = Vec::new();
        for part in term.find(|part| {
            part.depends_on(&binder.variable) && !matches!(part.head(), Head::Add | Head::Mul)
        }) {
            let anchors = if *part.head() == Head::Pow {
                &part.args()[..1]
            } else {
                part.args()
            };
            for anchor in anchors {
                if let Some([constant, slope]) = self.coefficients_in(binder, anchor)
                    && let Some(slope) = slope.as_number()
                    && let Some(offset) = self.normal(&constant)?.number_term().over(slope)
                {
                    offsets.push(offset.floor().to_integer()?);
                }
            }
        }
        let least = offsets.into_iter().min().unwrap_or(0);
        (least.abs() <= MOST_PEELED).then_some(least)
    }

    /// The sum from 1 to an end, with the terms written out that the number in that end adds or takes away.
    fn partial_sum(&mut self, index: &Symbol, term: &Expr, end: &Expr) -> Option<Polynomial> {
        let end = self.normal(end)?;
        let extra = end.number_term().to_integer()?;
        let bare = end.plus_number(-extra).to_expr();
        let at = |offset: i64| term.with(index, &(&bare + int(offset)));
        if extra.abs() > MOST_PEELED {
            return None;
        }
        // An end below 0 takes away terms of the written sum itself, which have a value.
        let is_in_range =
            bare.is_zero() || (self.is_not_negative(&bare) && self.is_not_negative(&end.to_expr()));
        if !is_in_range {
            return None;
        }
        let peeled =
            self.normal(&(Expr::sum((1..=extra).map(at)) - Expr::sum((extra + 1..=0).map(at))))?;
        if bare.is_zero() {
            return Some(peeled);
        }
        let (binder, term) = self.bind(&Head::Sum(index.clone()), term, &[int(1), bare])?;
        let term = self.normal_body(&term)?;
        Some(
            self.linear_in(&binder, &term, |normaliser, term| {
                normaliser.open(&binder, term)
            })?
            .plus(&peeled),
        )
    }
}

pub(super) fn factorial(count: &Expr) -> Expr {
    (count + int(1)).then(Builtin::Gamma)
}

/// The power, which is 1 for the exponent 0 even where the base is 0.
pub(super) fn whole_power(base: &Expr, count: i64) -> Expr {
    if count == 0 { int(1) } else { base.powi(count) }
}

/// The lowest terms of `(k + 1)ᵖ`, with these sums for the powers of `k`.
fn lower_terms(power: i64, sums: &[Expr]) -> Expr {
    Expr::sum(
        sums.iter()
            .zip(0..)
            .map(|(sum, own)| int(num_integer::binomial(power, own)) * sum),
    )
}

/// `∑ kᵖ`, by telescoping `(k + 1)ᵖ⁺¹ - kᵖ⁺¹`. `change(p)` is the change of `kᵖ` over the range.
fn power_sum(degree: i64, change: impl Fn(i64) -> Expr) -> Expr {
    let mut sums = Vec::new();
    for power in 1..=degree + 1 {
        sums.push((change(power) - lower_terms(power, &sums)) / int(power));
    }
    sums.swap_remove(degree as usize)
}

/// `∑ kᵖ rᵏ`, by telescoping `(k + 1)ᵖ rᵏ⁺¹ - kᵖ rᵏ`. `change(p)` is the change of `kᵖ rᵏ` over the range.
pub(super) fn geometric_moment(degree: i64, ratio: &Expr, change: impl Fn(i64) -> Expr) -> Expr {
    let mut sums = Vec::new();
    for power in 0..=degree {
        sums.push((change(power) - ratio * lower_terms(power, &sums)) / (ratio - int(1)));
    }
    sums.swap_remove(degree as usize)
}

/// A linear function of `kᵖ`, from its values at the falling powers `k (k - 1) ...`, by Stirling's numbers.
pub(super) fn by_falling_powers(degree: i64, value: impl Fn(i64) -> Expr) -> Expr {
    let mut stirling = vec![0_i64; degree as usize + 1];
    stirling[0] = 1;
    for _ in 0..degree {
        for order in (0..stirling.len()).rev() {
            let below = if order == 0 { 0 } else { stirling[order - 1] };
            stirling[order] = below + order as i64 * stirling[order];
        }
    }
    Expr::sum(
        stirling
            .into_iter()
            .zip(0..)
            .filter(|(count, _)| *count != 0)
            .map(|(count, order)| int(count) * value(order)),
    )
}
