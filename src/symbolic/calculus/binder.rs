//! What all binders share: the names of their variables, and linearity.

use std::collections::BTreeMap;

use crate::core::{Expr, Head, Kind, Purpose, Region, Sort, Symbol, Type};
use crate::symbolic::{Monomial, Normaliser, Polynomial, Power, Sign, int};

/// Each renaming copies the body.
const LARGEST_BINDER: u32 = 3000;
/// Copying so many nodes takes as long as a product of two terms.
const NODES_PER_WORK: usize = 2;

/// A sum, product, integral or limit without its body. The ends are normal forms or infinite.
#[derive(Clone)]
pub(super) struct Binder {
    head: Head,
    pub variable: Symbol,
    pub ends: Vec<Expr>,
    /// Whether the variable stands for more than its values, so that it is never renamed or given one.
    pub keeps_name: bool,
}

impl Binder {
    pub fn symbol(&self) -> Expr {
        Expr::symbol(&self.variable)
    }

    pub fn around(&self, body: Expr) -> Expr {
        Expr::raw(self.head.clone(), [&[body], self.ends.as_slice()].concat())
    }

    pub fn is_endless(&self) -> bool {
        self.ends.iter().any(|end| end.infinite_sign().is_some())
    }
}

impl Normaliser<'_> {
    pub(in crate::symbolic) fn binder(&mut self, expr: &Expr) -> Option<Polynomial> {
        let variable = expr.head().bound_variable()?;
        let (body, ends) = expr.args().split_first()?;
        if expr.size() > LARGEST_BINDER {
            return None;
        }
        if variable.is_matrix() {
            return self.extension.integral(self, expr);
        }
        if must_keep_name(expr, variable) {
            return self.binder_with_its_name(expr, variable);
        }
        let whole_line = [Expr::infinity(-1), Expr::infinity(1)];
        let (head, ends) = match expr.head() {
            Head::Over(_, Region::Space) => {
                (Head::Integral(variable.clone()), whole_line.as_slice())
            }
            head => (head.clone(), ends),
        };
        let (binder, body) = self.bind(&head, body, ends)?;
        let has_range = !matches!(head, Head::Limit(..));
        if has_range && expr.is_infinite_process() && !self.stays_real(&body, &binder.variable) {
            self.has_open_process = true;
        }
        match head {
            Head::Sum(_) => self.sum(&binder, &body),
            Head::Product(_) => self.product(&binder, &body),
            Head::Integral(_) => self.integral(&binder, &body),
            Head::Limit(..) => self.limit(&binder, &body),
            _ => None,
        }
    }

    /// Only linearity applies, and only if nothing that is known of the free symbol can reach the bound one.
    fn binder_with_its_name(&mut self, expr: &Expr, variable: &Symbol) -> Option<Polynomial> {
        if self.is_constrained(variable)
            || matches!(expr.head(), Head::Product(_) | Head::Limit(..))
        {
            return None;
        }
        let binder = Binder {
            head: expr.head().clone(),
            variable: variable.clone(),
            ends: self.normal_ends(&expr.args()[1..])?,
            keeps_name: true,
        };
        let body = self.normal_body(&expr.args()[0])?;
        self.linear_in(&binder, &body, |normaliser, monomial| {
            normaliser.open(&binder, monomial)
        })
    }

    /// The binder with the one variable that all equal binders get, and the body in terms of that.
    pub(super) fn bind(
        &mut self,
        head: &Head,
        body: &Expr,
        ends: &[Expr],
    ) -> Option<(Binder, Expr)> {
        let written = head.bound_variable()?;
        let ends = self.normal_ends(ends)?;
        let sort = match head {
            Head::Sum(_) | Head::Product(_) => Sort::Integer,
            Head::Limit(..) => written.sort(),
            _ => Sort::Real,
        };
        let is_range = !matches!(head, Head::Limit(..));
        if is_range && !ends.iter().all(|end| self.is_real(end)) {
            return None;
        }
        let kind = head.with_symbol(Symbol::auxiliary(Purpose::Bound, ()));
        let variable = (0_usize..)
            .map(|level| {
                Symbol::auxiliary(Purpose::Bound, (level, sort, &kind, &ends))
                    .with_type(Type::scalar(sort))
            })
            .find(|candidate| candidate == written || !body.depends_on(candidate))?;
        let binder = Binder {
            head: head.with_symbol(variable.clone()),
            variable,
            ends,
            keeps_name: false,
        };
        if !self.done.contains_key(&binder.symbol()) {
            self.learn_range(&binder);
        }
        let body = body.with(written, &binder.symbol());
        Some((binder, body))
    }

    fn normal_ends(&mut self, ends: &[Expr]) -> Option<Vec<Expr>> {
        let normal_end = |end: &Expr| match end.infinite_sign() {
            Some(sign) => Some(Expr::infinity(sign.into())),
            None => self.expanded(end),
        };
        ends.iter().map(normal_end).collect()
    }

    /// The name of a variable depends on its range, so what the range says of it holds for good.
    fn learn_range(&mut self, binder: &Binder) {
        let [first, last] = binder.ends.as_slice() else {
            return;
        };
        let variable = binder.symbol();
        let scope = Some(&binder.variable);
        // Single points do not matter to an integral.
        let is_integral = matches!(binder.head, Head::Integral(_));
        let sign = if is_integral {
            Sign::Positive
        } else {
            Sign::NotNegative
        };
        if !is_integral || self.is_rising(first, last) {
            for (end, excess) in [(first, &variable - first), (last, last - &variable)] {
                if end.infinite_sign().is_none() {
                    self.add_inequality(&excess, sign, scope);
                }
            }
        } else if self.is_not_negative(first) && self.is_not_negative(last) {
            self.add_inequality(&variable, sign, scope);
        }
    }

    /// Whether the first end is known not to lie above the last.
    pub(super) fn is_rising(&mut self, first: &Expr, last: &Expr) -> bool {
        match (first.infinite_sign(), last.infinite_sign()) {
            (None, None) => self.is_not_negative(&(last - first)),
            (first, last) => first.unwrap_or(0) < last.unwrap_or(0),
        }
    }

    /// Whether the ends are whole and there are `last - first + 1` indices, which may be none.
    pub(super) fn is_regular_range(&mut self, first: &Expr, last: &Expr) -> bool {
        self.is_whole(first)
            && self.is_whole(last)
            && self.is_not_negative(&(last - first + int(1)))
    }

    pub(super) fn is_whole(&mut self, expr: &Expr) -> bool {
        self.normal(expr)
            .is_some_and(|polynomial| polynomial.is_whole())
    }

    /// The body at each index, if there are at most so many.
    pub(super) fn unrolled(
        &mut self,
        binder: &Binder,
        body: &Expr,
        most: i64,
    ) -> Option<Vec<Expr>> {
        let [first, last] = binder.ends.as_slice() else {
            return None;
        };
        if binder.is_endless() {
            return None;
        }
        let span = self.normal(&(last - first))?.as_integer()?;
        let at = |offset: i64| body.with(&binder.variable, &(first + int(offset)));
        if span >= most || !self.is_whole(first) {
            return None;
        }
        self.spend(usize::try_from(span).unwrap_or(0) * body.size() as usize / NODES_PER_WORK)?;
        Some((0..=span).map(at).collect())
    }

    pub(super) fn normal_body(&mut self, body: &Expr) -> Option<Polynomial> {
        let body = self.normal(body)?;
        self.with_canonical_exponents(&body)
    }

    /// The binder around a monomial, as a kernel.
    pub(super) fn open(&mut self, binder: &Binder, body: &Monomial) -> Option<Polynomial> {
        self.open_around(binder, &Polynomial::monomial(body.clone()))
    }

    pub(super) fn open_around(&mut self, binder: &Binder, body: &Polynomial) -> Option<Polynomial> {
        let is_ordered = body.has_ordered();
        let mut body = self.frozen(body);
        let mut binder = binder.clone();
        if !binder.keeps_name {
            // The body may have lost the outer variable that made this one take a second name.
            let (renamed, renamed_body) = self.bind(&binder.head, &body, &binder.ends)?;
            let normal = self.normal(&renamed_body)?;
            (binder, body) = (renamed, self.frozen(&normal));
        }
        let kernel = binder.around(body.clone());
        if kernel.is_infinite_process() {
            let is_proper =
                matches!(binder.head, Head::Integral(_)) && self.is_proper_integral(&binder, &body);
            self.has_open_process |= !is_proper;
        }
        let value = if is_ordered {
            Polynomial::ordered(vec![kernel.clone()])
        } else {
            self.kernel(kernel.clone())
        };
        self.done.insert(kernel, value.clone());
        Some(value)
    }

    pub(super) fn linear_in(
        &mut self,
        binder: &Binder,
        body: &Polynomial,
        operator: impl FnMut(&mut Self, &Monomial) -> Option<Polynomial>,
    ) -> Option<Polynomial> {
        self.linear(body, &|part| part.depends_on(&binder.variable), operator)
    }

    /// Applies a linear operator to the part of each term that varies.
    pub fn linear(
        &mut self,
        body: &Polynomial,
        varies: &dyn Fn(&Expr) -> bool,
        mut operator: impl FnMut(&mut Self, &Monomial) -> Option<Polynomial>,
    ) -> Option<Polynomial> {
        let mut parts = Vec::new();
        for (varying, coefficient) in self.by_varying_parts(body, varies)? {
            let value = operator(self, &varying)?;
            parts.push(self.multiply(&coefficient, &value)?);
        }
        Some(Polynomial::sum(parts))
    }

    /// Each part that varies, with its fixed coefficient.
    pub(super) fn by_varying_parts(
        &mut self,
        body: &Polynomial,
        varies: &dyn Fn(&Expr) -> bool,
    ) -> Option<Vec<(Monomial, Polynomial)>> {
        let mut groups: BTreeMap<Monomial, Vec<_>> = BTreeMap::new();
        for (monomial, coefficient) in body.terms() {
            let (fixed, varying) = self.split(monomial, varies)?;
            groups
                .entry(varying)
                .or_default()
                .push((fixed, coefficient.clone()));
        }
        Some(
            groups
                .into_iter()
                .map(|(varying, terms)| (varying, Polynomial::new(terms)))
                .collect(),
        )
    }

    /// The part of a monomial that is fixed, and the part that varies: `xᵃ⁺ᵇ = xᵃ xᵇ`.
    pub fn split(
        &mut self,
        monomial: &Monomial,
        varies: &dyn Fn(&Expr) -> bool,
    ) -> Option<(Monomial, Monomial)> {
        if monomial.ordered.iter().any(varies) {
            return None;
        }
        let mut fixed = Monomial::default().with_ordered(monomial.ordered.clone());
        let mut varying = Vec::new();
        for power in &monomial.powers {
            if varies(&power.base) {
                varying.push(power.clone());
            } else if varies(&power.exponent) {
                let exponent = self.normal(&power.exponent)?;
                let (moving, still) =
                    exponent.partition(|term, number| varies(&term.to_expr(number)));
                varying.push(Power::new(power.base.clone(), self.frozen(&moving)));
                if !still.is_zero() {
                    fixed
                        .powers
                        .push(Power::new(power.base.clone(), self.frozen(&still)));
                }
            } else {
                fixed.powers.push(power.clone());
            }
        }
        Some((fixed, Monomial::of(varying)))
    }
}

/// A joint distribution tells its variables apart by their names.
fn must_keep_name(binder: &Expr, variable: &Symbol) -> bool {
    let names_it = |part: &Expr| {
        matches!(part.head(), Head::Probability(joint, _) if *joint.kind() == Kind::JointDistribution)
            && part.depends_on(variable)
    };
    binder.args()[0].any(names_it)
}
