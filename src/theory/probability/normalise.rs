//! The rules for expectations and for the values of unspecified distributions.
//!
//! The groups of random variables are mutually independent, and a premise about a random variable
//! holds at every outcome. An expectation that is written is taken to exist.

use std::cmp::Ordering;

use super::joint::is_joint;
use super::{complement, indicator, marginal};
use crate::core::{Comparator, Expr, Head, Symbol};
use crate::rational::Rational;
use crate::symbolic::{Monomial, Normaliser, Polynomial, Power, Sign};

pub fn normal(normaliser: &mut Normaliser, expr: &Expr) -> Option<Polynomial> {
    match expr.parts() {
        (Head::Expectation, [body]) => expectation(normaliser, body),
        (Head::Indicator, [event]) => indicated(normaliser, event),
        (Head::Over(variable, _), [body]) => marginal::sum(normaliser, variable, body),
        (Head::Probability(joint, events), args) if is_joint(joint) => {
            marginal::probability(normaliser, joint, args, *events)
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
        (Head::Expectation | Head::Over(..), [body]) => normaliser.sign_of(body),
        (Head::Indicator, _) => Sign::NotNegative,
        (Head::Probability(..), _) => Sign::Positive,
        _ => Sign::Unknown,
    }
}

/// An indicator as a polynomial in those of `d < 0` and `d = 0`, with one sign for each `d`.
fn indicated(normaliser: &mut Normaliser, event: &Expr) -> Option<Polynomial> {
    let (comparator, [a, b]) = (match event.parts() {
        (Head::And, parts) => {
            return normaliser.normal(&Expr::product(parts.iter().cloned().map(indicator)));
        }
        (Head::Or, _) => {
            return normaliser.normal(&(Expr::integer(1) - indicator(complement(event))));
        }
        (Head::Compare(comparator), sides) => (*comparator, sides),
        _ => return None,
    }) else {
        return None;
    };
    if event.any(|part| part.head().symbol().is_some_and(Symbol::is_matrix)) {
        return None;
    }
    let (difference, opposite) = (
        normaliser.expanded(&(a - b))?,
        normaliser.expanded(&(b - a))?,
    );
    let (difference, opposite, comparator) = if difference <= opposite {
        (difference, opposite, comparator)
    } else {
        (opposite, difference, comparator.reversed())
    };
    let kernel =
        |own: Comparator| Polynomial::kernel(indicator(difference.compare(own, &Expr::integer(0))));
    let (is_above, is_below) = (
        normaliser.sign_of(&difference),
        normaliser.sign_of(&opposite),
    );
    let equal = match is_above.max(is_below) {
        Sign::Positive => Polynomial::zero(),
        _ if difference.is_zero() => Polynomial::one(),
        _ => kernel(Comparator::Equal),
    };
    let less = match (is_above, is_below) {
        (Sign::Unknown, Sign::Unknown) => kernel(Comparator::Less),
        (Sign::Unknown, _) => Polynomial::one().minus(&equal),
        _ => Polynomial::zero(),
    };
    let greater = Polynomial::one().minus(&less).minus(&equal);
    let cases = [
        (Ordering::Less, less),
        (Ordering::Equal, equal),
        (Ordering::Greater, greater),
    ];
    let admitted = cases
        .into_iter()
        .filter(|(order, _)| comparator.admits(*order));
    Some(Polynomial::sum(admitted.map(|(_, share)| share)))
}

/// An indicator is its own square, and `d < 0` excludes `d = 0`. `None` stands for zero.
fn with_plain_indicators(term: &Monomial) -> Option<Monomial> {
    let mut term = term.clone();
    let mut compared = Vec::new();
    for Power { base, exponent } in &mut term.powers {
        if let (Head::Indicator, [event]) = base.parts()
            && exponent.as_integer().is_some_and(|count| count > 0)
        {
            if compared.contains(&event.args()) {
                return None;
            }
            compared.push(event.args());
            *exponent = Expr::integer(1);
        }
    }
    Some(term)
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
    Some(
        with_plain_indicators(term).map_or_else(Polynomial::zero, |term| {
            normaliser.kernel(term.to_expr(&Rational::ONE).mean())
        }),
    )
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
