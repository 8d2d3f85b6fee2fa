//! The rules for the parts of a joint distribution, and for sums over all values of its variables.
//!
//! The variables are discrete, and a sum that is written is taken to converge absolutely.

use itertools::Itertools;

use super::joint::{is_from_joint, original};
use crate::core::{Expr, Head, Purpose, Region, Symbol};
use crate::rational::Rational;
use crate::symbolic::{Monomial, Normaliser, Polynomial, Power};

/// `p(a | b) = p(a, b) / p(b)`, in which the order of the variables means nothing.
pub fn probability(
    normaliser: &mut Normaliser,
    distribution: &Symbol,
    args: &[Expr],
    events: usize,
) -> Option<Polynomial> {
    if events == args.len() {
        return Some(mass(distribution, args.iter()));
    }
    let [all, given] = [args, &args[events..]].map(|own| mass(distribution, own.iter()).to_expr());
    normaliser.normal(&(all / given))
}

fn mass<'a>(distribution: &Symbol, values: impl Iterator<Item = &'a Expr>) -> Polynomial {
    let values: Vec<Expr> = values.sorted().dedup().cloned().collect();
    if values.is_empty() {
        return Polynomial::one();
    }
    Polynomial::kernel(Expr::raw(
        Head::Probability(distribution.clone(), values.len()),
        values,
    ))
}

/// The name that every binder gives this variable, which no premise speaks of, and the body in terms of it.
pub(in crate::theory) fn renamed(variable: &Symbol, body: &Expr) -> (Symbol, Expr) {
    let name = (0_usize..)
        .map(|level| original(variable).copy((Purpose::Bound, level)))
        .find(|name| name == variable || !body.depends_on(name))
        .expect("an expression has finitely many symbols");
    let body = body.with(variable, &Expr::symbol(&name));
    (name, body)
}

pub fn sum(normaliser: &mut Normaliser, variable: &Symbol, body: &Expr) -> Option<Polynomial> {
    if !body.any(|part| part.is_probability() && part.depends_on(variable)) {
        return None;
    }
    let (variable, body) = renamed(variable, body);
    let body = normaliser.normal(&body)?;
    summed(normaliser, &variable, &body)
}

fn summed(normaliser: &mut Normaliser, variable: &Symbol, body: &Polynomial) -> Option<Polynomial> {
    normaliser.linear(
        body,
        &|part| part.depends_on(variable),
        |normaliser, term| sum_of_term(normaliser, variable, term),
    )
}

fn sum_of_term(
    normaliser: &mut Normaliser,
    variable: &Symbol,
    term: &Monomial,
) -> Option<Polynomial> {
    normaliser.spend(1)?;
    if let Some(marginal) = marginal(variable, term) {
        return Some(marginal);
    }
    if let Some((inner, body)) = with_inner_sum_outside(variable, term) {
        let body = normaliser.normal(&body)?;
        if goes_inside(normaliser, variable, &inner, &body) {
            let body = summed(normaliser, variable, &body)?;
            return summed(normaliser, &inner, &body);
        }
    }
    let (variable, body) = renamed(variable, &term.to_expr(&Rational::ONE));
    let body = normaliser.expanded(&body)?;
    Some(normaliser.kernel(Expr::raw(Head::Over(variable, Region::Support), vec![body])))
}

/// `∑ₓ p(x, y) = p(y)`.
fn marginal(variable: &Symbol, term: &Monomial) -> Option<Polynomial> {
    let kernel = term.as_kernel().filter(|kernel| is_from_joint(kernel))?;
    let others = kernel
        .args()
        .iter()
        .filter(|own| own.as_symbol() != Some(variable));
    let is_plain = others.clone().all(|own| !own.depends_on(variable));
    is_plain.then_some(mass(kernel.head().symbol()?, others))
}

/// The variable and the body of `∑ᵧ f g`, for a term `f ∑ᵧ g` that has no other sum.
fn with_inner_sum_outside(variable: &Symbol, term: &Monomial) -> Option<(Symbol, Expr)> {
    let is_sum = |power: &&Power| matches!(power.base.head(), Head::Over(_, Region::Support));
    let Power { base, exponent } = term.powers.iter().filter(is_sum).exactly_one().ok()?;
    let (inner, others) = (
        base.head().bound_variable()?,
        term.without(base).to_expr(&Rational::ONE),
    );
    let is_captured = inner == variable || others.depends_on(inner);
    (exponent.is_one() && !is_captured).then(|| (inner.clone(), others * &base.args()[0]))
}

/// Of two sums, the one that can be carried out goes inside. If neither can, their names decide.
fn goes_inside(
    normaliser: &mut Normaliser,
    outer: &Symbol,
    inner: &Symbol,
    body: &Polynomial,
) -> bool {
    let mut is_carried_out = |(term, _): &(Monomial, Rational)| {
        let parts = normaliser.split(term, &|part| part.depends_on(outer));
        parts
            .is_some_and(|(_, varying)| is_marginal_within(outer, &varying.to_expr(&Rational::ONE)))
    };
    body.terms().iter().all(&mut is_carried_out)
        || Expr::symbol(original(outer)) < Expr::symbol(original(inner))
}

/// Whether the variable occurs in one probability alone, which is a factor under any further sums.
fn is_marginal_within(variable: &Symbol, expr: &Expr) -> bool {
    let varying = expr
        .factors()
        .iter()
        .filter(|factor| factor.depends_on(variable));
    varying.exactly_one().is_ok_and(|only| match only.parts() {
        (Head::Over(_, Region::Support), [body]) => is_marginal_within(variable, body),
        _ => is_from_joint(only),
    })
}
