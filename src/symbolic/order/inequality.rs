//! The strong prover of signs, for inequalities that are claimed.
//!
//! Each rule turns a goal into another that implies it.

use super::Sign;
use crate::core::{Builtin, Expr, Head};
use crate::rational::Rational;
use crate::symbolic::rules::is_even_root;
use crate::symbolic::{Monomial, Normaliser, Polynomial, Power, int, pi};

/// How many rules one proof may chain.
const MOST_REDUCTIONS: usize = 4;
/// Several rules square the polynomial.
const MOST_TERMS: usize = 24;
/// A search stops after this much work, so that a false inequality costs little.
const MOST_WORK_OF_SEARCH: usize = 600;

/// That a polynomial has at least this sign.
struct Goal {
    excess: Polynomial,
    sign: Sign,
}

type Rule = fn(&mut Normaliser, &Goal) -> Option<Goal>;

const RULES: [Rule; 9] = [
    drop_known_factors,
    complete_square,
    square_both_sides,
    exponentiate,
    take_logarithms,
    bound_logarithm,
    bound_function,
    bound_oscillation,
    compare_summands,
];

impl Normaliser<'_> {
    /// Whether the expression is known to have at least this sign.
    pub fn has_sign(&mut self, expr: &Expr, sign: Sign) -> bool {
        self.holds_in_every_case(expr, &|normaliser| {
            normaliser
                .normal(expr)
                .is_some_and(|excess| normaliser.reaches(Goal { excess, sign }))
        })
    }

    /// Searches breadth first.
    fn reaches(&mut self, goal: Goal) -> bool {
        let mut goals = vec![(goal, 0)];
        let last_work = self.work + MOST_WORK_OF_SEARCH;
        for position in 0.. {
            let Some((goal, depth)) = goals.get(position) else {
                break;
            };
            let is_met = self.strongest_sign(&goal.excess) >= goal.sign
                || (goal.sign < Sign::Positive && self.vanishes(&goal.excess));
            if is_met {
                return true;
            }
            let is_spent = self.spend(1).is_none() || self.work > last_work;
            if is_spent
                || *depth == MOST_REDUCTIONS
                || goal.excess.terms().len() > MOST_TERMS
                || goal.excess.has_ordered()
            {
                continue;
            }
            let next: Vec<_> = RULES
                .iter()
                .filter_map(|rule| Some((rule(self, goal)?, depth + 1)))
                .collect();
            for (goal, depth) in next {
                if goals
                    .iter()
                    .all(|(known, _)| known.excess != goal.excess || known.sign > goal.sign)
                {
                    goals.push((goal, depth));
                }
            }
        }
        false
    }
}

impl Goal {
    fn with(&self, excess: Polynomial) -> Goal {
        Goal {
            excess,
            sign: self.sign,
        }
    }

    /// The goal for a lower bound. If the bound is strict, it need not be positive itself.
    fn for_bound(&self, excess: Polynomial, is_strict: bool) -> Goal {
        let sign = if is_strict {
            Sign::NotNegative
        } else {
            self.sign
        };
        Goal { excess, sign }
    }
}

/// `p q` has the sign of `q` for `p > 0`.
fn drop_known_factors(normaliser: &mut Normaliser, goal: &Goal) -> Option<Goal> {
    let factors = normaliser.factorised(&goal.excess)?;
    let mut sign = factors.coefficient.over(&factors.coefficient.abs())?;
    let mut doubtful = Vec::new();
    for power in factors.powers {
        let alone = Monomial::of(vec![power.clone()]);
        if normaliser.term_sign(&alone, &Rational::ONE) >= goal.sign {
            continue;
        }
        if normaliser.term_sign(&alone, &(-1).into()) >= goal.sign {
            sign = -&sign;
            continue;
        }
        // An odd power has the sign of its base, which that sign shows to be real.
        let is_odd = power
            .exponent
            .as_integer()
            .is_some_and(|count| count % 2 != 0);
        let is_plain = is_odd && normaliser.is_real(&power.base);
        doubtful.push(if is_plain {
            Power::first(power.base)
        } else {
            power
        });
    }
    Some(goal.with(normaliser.settled(Monomial::of(doubtful), sign)?))
}

fn complete_square(normaliser: &mut Normaliser, goal: &Goal) -> Option<Goal> {
    Some(goal.with(normaliser.without_a_square(&goal.excess)?))
}

/// `p ≥ q` if `p ≥ 0`, `q` is real and `p² ≥ q²`. That takes away roots and moduli.
fn square_both_sides(normaliser: &mut Normaliser, goal: &Goal) -> Option<Goal> {
    let is_root = |power: &Power| {
        !power.is_of_minus_one()
            && (is_even_root(&power.exponent) || *power.base.head() == Head::Call(Builtin::Abs))
    };
    if !goal.excess.powers().any(is_root) {
        return None;
    }
    let is_not_negative = |monomial: &Monomial, coefficient: &Rational| {
        normaliser.term_sign(monomial, coefficient) > Sign::Unknown
    };
    let (larger, rest) = goal.excess.partition(is_not_negative);
    if larger.is_zero() || !normaliser.is_real(&rest.to_expr()) {
        return None;
    }
    Some(goal.with(normaliser.multiply(&larger.minus(&rest), &goal.excess)?))
}

/// A real `x` has the sign of `eˣ - 1`, which takes away logarithms.
fn exponentiate(normaliser: &mut Normaliser, goal: &Goal) -> Option<Goal> {
    let is_multiple_of_logarithm =
        |(monomial, _): &(Monomial, Rational)| monomial.as_kernel().is_some_and(is_logarithm);
    if !goal.excess.terms().iter().any(is_multiple_of_logarithm)
        || !normaliser.is_real(&goal.excess.to_expr())
    {
        return None;
    }
    Some(goal.with(normaliser.exponential(&goal.excess)?.plus_number(-1)))
}

/// `p - q` has the sign of `ln p - ln q` for `p, q > 0`, which brings exponents down.
fn take_logarithms(normaliser: &mut Normaliser, goal: &Goal) -> Option<Goal> {
    let (larger, smaller) = goal
        .excess
        .partition(|_, coefficient| coefficient.is_positive());
    let has_exponent = goal
        .excess
        .powers()
        .any(|power| !power.exponent.is_constant());
    if goal.excess.terms().len() != 2 || !has_exponent {
        return None;
    }
    let [larger, smaller] = [larger, smaller.negated()].map(|side| side.to_expr());
    if !normaliser.is_positive(&larger) || !normaliser.is_positive(&smaller) {
        return None;
    }
    Some(goal.with(normaliser.normal(&(larger.then(Builtin::Ln) - smaller.then(Builtin::Ln)))?))
}

/// `l ≥ 1 - e⁻ˡ`, strictly unless `l = 0`, for the sum `l` of the logarithms with one factor `p ≥ 0`.
fn bound_logarithm(normaliser: &mut Normaliser, goal: &Goal) -> Option<Goal> {
    let factor_of_logarithm = |monomial: &Monomial| {
        let power = monomial
            .powers
            .iter()
            .find(|power| is_logarithm(&power.base) && power.exponent.is_one())?;
        Some(monomial.without(&power.base))
    };
    let (factor, scale) = goal
        .excess
        .terms()
        .iter()
        .find_map(|(monomial, coefficient)| {
            Some((factor_of_logarithm(monomial)?, coefficient.abs()))
        })?;
    let factor_sign = normaliser.term_sign(&factor, &scale);
    let (alike, rest) = goal
        .excess
        .partition(|monomial, _| factor_of_logarithm(monomial).as_ref() == Some(&factor));
    let factor = factor.to_expr(&scale);
    let logarithm = normaliser.expanded(&(alike.to_expr() / &factor))?;
    if factor_sign == Sign::Unknown || !normaliser.is_real(&logarithm) {
        return None;
    }
    let bound = int(1) - (-logarithm).exp();
    let is_strict = goal.sign == Sign::Positive
        && factor_sign == Sign::Positive
        && normaliser.is_nonzero(&bound);
    Some(goal.for_bound(rest.plus(&normaliser.normal(&(factor * bound))?), is_strict))
}

/// Puts a bound for one power in a term whose other factors have a known sign.
fn bound_function(normaliser: &mut Normaliser, goal: &Goal) -> Option<Goal> {
    for (monomial, coefficient) in goal.excess.terms() {
        for power in &monomial.powers {
            let others = monomial.without(&power.base);
            let [rising, falling] = [coefficient.clone(), -coefficient]
                .map(|signed| normaliser.term_sign(&others, &signed));
            let bound = match (rising, falling) {
                (Sign::Unknown, Sign::Unknown) => None,
                (_, Sign::Unknown) => lower_bound(normaliser, power),
                _ => upper_bound(normaliser, power),
            };
            if let Some(Bound { value, is_strict }) = bound {
                let change = normaliser
                    .normal(&(others.to_expr(coefficient) * (value - power.to_expr())))?;
                let is_strict = is_strict && rising.max(falling) == Sign::Positive;
                return Some(goal.for_bound(goal.excess.plus(&change), is_strict));
            }
        }
    }
    None
}

struct Bound {
    value: Expr,
    is_strict: bool,
}

fn lower_bound(normaliser: &mut Normaliser, power: &Power) -> Option<Bound> {
    let Power { base, exponent } = power;
    let (value, is_strict) = match base.parts() {
        _ if !normaliser.is_real_power(power) => return None,
        // The tangent at 0.
        (Head::E, _) => (int(1) + exponent, normaliser.is_nonzero(exponent)),
        (Head::Call(Builtin::Floor), [inner]) if exponent.is_one() => (inner - int(1), true),
        _ if exponent.is_one() => (-supremum(base)?, true),
        // Bernoulli's inequality.
        _ if exponent.is_constant() || !normaliser.is_not_negative(base) => return None,
        _ if admits_bernoulli(normaliser, exponent) => (int(1) + exponent * (base - int(1)), false),
        _ => return None,
    };
    Some(Bound { value, is_strict })
}

fn upper_bound(normaliser: &mut Normaliser, power: &Power) -> Option<Bound> {
    if !power.exponent.is_one() || !normaliser.is_real_power(power) {
        return None;
    }
    let (value, is_strict) = match power.base.parts() {
        (Head::Call(Builtin::Floor), [inner]) => (inner.clone(), false),
        _ => (supremum(&power.base)?, true),
    };
    Some(Bound { value, is_strict })
}

/// What the modulus of a function stays below, on the real line.
fn supremum(kernel: &Expr) -> Option<Expr> {
    match kernel.head() {
        Head::Call(Builtin::Atan) => Some(pi() / int(2)),
        Head::Call(Builtin::Erf) => Some(int(1)),
        _ => None,
    }
}

/// Whether the exponent is at least 1, or whole and not negative.
fn admits_bernoulli(normaliser: &mut Normaliser, exponent: &Expr) -> bool {
    let is_whole = normaliser
        .normal(exponent)
        .is_some_and(|exponent| exponent.is_whole());
    normaliser.is_not_negative(&(exponent - int(if is_whole { 0 } else { 1 })))
}

/// A real sum of complex terms is at least minus the sum of their moduli, as `cos x ≥ -1`.
fn bound_oscillation(normaliser: &mut Normaliser, goal: &Goal) -> Option<Goal> {
    let is_real = |monomial: &Monomial, _: &Rational| {
        monomial
            .powers
            .iter()
            .all(|power| normaliser.is_real_power(power))
    };
    let (mut bound, waves) = goal.excess.partition(is_real);
    if waves.is_zero() || !normaliser.is_real(&waves.to_expr()) {
        return None;
    }
    for (monomial, coefficient) in waves.terms() {
        let factors = monomial
            .powers
            .iter()
            .map(|power| power.to_expr().then(Builtin::Abs));
        let modulus = normaliser.normal(&Expr::product(factors))?;
        bound = bound.minus(&modulus.scaled(&coefficient.abs()));
    }
    Some(goal.with(bound))
}

/// Finite sums over one range compare as their terms do. The range may be empty.
fn compare_summands(normaliser: &mut Normaliser, goal: &Goal) -> Option<Goal> {
    if goal.sign == Sign::Positive {
        return None;
    }
    let is_sum =
        |power: &&Power| matches!(power.base.head(), Head::Sum(_)) && power.exponent.is_one();
    let first = goal.excess.powers().find(is_sum)?.base.clone();
    let index = first.head().bound_variable()?;
    let mut summands = Vec::new();
    for (monomial, coefficient) in goal.excess.terms() {
        let sum = &monomial.powers.iter().find(is_sum)?.base;
        let factor = monomial.without(sum).to_expr(coefficient);
        // Bound variables are named for their ranges.
        if sum.head() != first.head() || factor.depends_on(index) {
            return None;
        }
        summands.push(factor * &sum.args()[0]);
    }
    Some(goal.with(normaliser.normal(&Expr::sum(summands))?))
}

fn is_logarithm(kernel: &Expr) -> bool {
    *kernel.head() == Head::Call(Builtin::Ln)
}
