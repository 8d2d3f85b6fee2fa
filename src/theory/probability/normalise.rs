//! The rules for expectations and for the values of unspecified distributions.
//!
//! The groups of random variables are mutually independent, and a premise about a random variable
//! holds at every outcome. An expectation that is written is taken to exist.

use crate::core::{Expr, Head, Kind, Symbol};
use crate::rational::Rational;
use crate::symbolic::{Monomial, Normaliser, Polynomial, Power, Sign};

pub fn normal(normaliser: &mut Normaliser, expr: &Expr) -> Option<Polynomial> {
    match expr.parts() {
        (Head::Expectation, [body]) => expectation(normaliser, body),
        // A joint distribution tells its variables apart by their names, so those must stay.
        (Head::Probability(joint, _), _) if *joint.kind() == Kind::JointDistribution => {
            Some(Polynomial::kernel(expr.clone()))
        }
        (Head::Probability(..), _) => {
            let kernel = normaliser.with_normal_arguments(expr);
            Some(Polynomial::kernel(kernel.unwrap_or_else(|| expr.clone())))
        }
        _ => None,
    }
}

pub fn sign(normaliser: &mut Normaliser, kernel: &Expr) -> Sign {
    match kernel.parts() {
        (Head::Expectation, [body]) => normaliser.sign_of(body),
        (Head::Probability(..), _) => Sign::Positive,
        _ => Sign::Unknown,
    }
}

/// `E[a X + Y] = a E[X] + E[Y]`.
fn expectation(normaliser: &mut Normaliser, body: &Expr) -> Option<Polynomial> {
    let groups = &normaliser.premises().random_groups;
    let body = normaliser.normal(body)?;
    let is_random = |part: &Expr| groups.iter().any(|group| varies_with(group, part));
    normaliser.linear(&body, &is_random, |normaliser, term| {
        over_independent_groups(normaliser, term)
    })
}

/// `E[X Y] = E[X] E[Y]` for independent `X` and `Y`.
fn over_independent_groups(normaliser: &mut Normaliser, term: &Monomial) -> Option<Polynomial> {
    let groups = &normaliser.premises().random_groups;
    let mut rest = term.clone();
    let mut independent = Vec::new();
    for group in groups {
        let (others, own) = normaliser.split(&rest, &|part| varies_with(group, part))?;
        let written = own.to_expr(&Rational::ONE);
        if groups
            .iter()
            .filter(|group| varies_with(group, &written))
            .count()
            == 1
        {
            independent.push(own);
            rest = others;
        }
    }
    independent.push(rest);
    independent
        .iter()
        .try_fold(Polynomial::one(), |product, part| {
            let mean = mean_of(normaliser, part)?;
            normaliser.multiply(&product, &mean)
        })
}

fn mean_of(normaliser: &mut Normaliser, term: &Monomial) -> Option<Polynomial> {
    if term.is_one() {
        return Some(Polynomial::one());
    }
    if let Some(sum) = with_sum_outside(normaliser, term) {
        return normaliser.normal(&sum);
    }
    Some(normaliser.kernel(term.to_expr(&Rational::ONE).mean()))
}

/// `E[Y ∑ Xₖ] = ∑ E[Y Xₖ]` over a finite range that is not random.
fn with_sum_outside(normaliser: &Normaliser, term: &Monomial) -> Option<Expr> {
    let is_random = |end: &Expr| {
        normaliser
            .premises()
            .random_groups
            .iter()
            .any(|group| varies_with(group, end))
    };
    term.powers.iter().find_map(|Power { base, exponent }| {
        let (Head::Sum(index), [summand, ends @ ..]) = base.parts() else {
            return None;
        };
        let others = term.without(base).to_expr(&Rational::ONE);
        let may_leave = exponent.is_one()
            && !base.is_infinite_process()
            && !ends.iter().any(is_random)
            && !others.depends_on(index);
        may_leave.then(|| base.with_body((others * summand).mean()))
    })
}

/// Whether a variable of the group occurs outside every expectation.
fn varies_with(group: &[Symbol], expr: &Expr) -> bool {
    let mut is_found = false;
    expr.visit(&mut |part| {
        is_found |= matches!(part.head(), Head::Symbol(symbol) | Head::Apply(symbol, _) if group.contains(symbol));
        !is_found && *part.head() != Head::Expectation
    });
    is_found
}
