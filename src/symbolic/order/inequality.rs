//! The strong prover of signs, for inequalities that are claimed.
//!
//! Each rule turns a goal into another that implies it.

use super::Sign;
use super::bounds::{bound_function, bound_logarithm, bound_oscillation, within_quarter_turn};
use crate::core::{Builtin, Expr, Head};
use crate::rational::Rational;
use crate::symbolic::rules::is_even_root;
use crate::symbolic::{Monomial, Normaliser, Polynomial, Power};

/// How many rules one proof may chain.
const MOST_REDUCTIONS: usize = 4;
/// Several rules square the polynomial.
const MOST_TERMS: usize = 24;
/// A search stops after this much work, so that a false inequality costs little.
const MOST_WORK_OF_SEARCH: usize = 600;

/// That a polynomial has at least this sign.
pub(super) struct Goal {
    pub excess: Polynomial,
    pub sign: Sign,
}

type Rule = fn(&mut Normaliser, &Goal) -> Option<Goal>;

const RULES: [Rule; 10] = [
    drop_known_factors,
    complete_square,
    square_both_sides,
    exponentiate,
    take_logarithms,
    bound_logarithm,
    bound_function,
    within_quarter_turn,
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
    pub fn with(&self, excess: Polynomial) -> Goal {
        Goal {
            excess,
            sign: self.sign,
        }
    }

    /// The goal for a lower bound. If the bound is strict, it need not be positive itself.
    pub fn for_bound(&self, excess: Polynomial, is_strict: bool) -> Goal {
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

pub(super) fn is_logarithm(kernel: &Expr) -> bool {
    *kernel.head() == Head::Call(Builtin::Ln)
}
