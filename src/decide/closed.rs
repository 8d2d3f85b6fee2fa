//! Proofs by asymptotic expansion, with formulas for coefficients: of limits, and of orders.
//!
//! A step of an expansion that needs a sign takes it from the premises, or is not made. So what is
//! found holds for all the values that the premises allow.

use std::cmp::Ordering;

use super::witnessed::witnessed;
use super::{Decision, Effort, decide};
use crate::core::{
    Approach, Bound, Claim, Comparator, Expr, Goal, Head, Premises, Sort, Symbol, Trend, Work,
};
use crate::expansion::{self, Convergence, Expanded, Field, Limit, Number, Obstacle, Path};
use crate::flint::{Ball, Bits};
use crate::numeric::{Budget, Evaluator, Program};
use crate::symbolic::{Normaliser, Sign};
use crate::theory::normaliser;

/// The most work on the expansions of one claim.
const MOST_WORK: i64 = 120_000;
/// A larger coefficient will not cancel.
const LARGEST_COEFFICIENT: u32 = 600;
/// The precision at which the sign of a constant is read.
const SIGN_BITS: Bits = 256;

/// Whether the claim is proved once its limits are found, or the convergence of its series.
pub(super) fn proves(claim: &Claim, effort: Effort, budget: &Budget) -> bool {
    if settles_series(claim, budget) {
        return matches!(witnessed(claim, effort, budget), Decision::Proved);
    }
    let Some(closed) = without_limits(claim, budget) else {
        return false;
    };
    let [left, right] = &closed.sides;
    if left.infinite_sign().is_some() || right.infinite_sign().is_some() {
        return matches!(claim.goal, Goal::Equal)
            && left.infinite_sign() == right.infinite_sign()
            && matches!(witnessed(&closed, effort, budget), Decision::Proved);
    }
    let effort = Effort {
        simplifies: false,
        ..effort
    };
    matches!(
        budget.share(MOST_WORK, |budget| decide(&closed, effort, budget)),
        Decision::Proved
    )
}

/// Whether the claim is that a series is finite, or that it is infinite, and its terms show so.
fn settles_series(claim: &Claim, budget: &Budget) -> bool {
    let [series, infinity] = &claim.sides;
    let ((Head::Sum(index), [term, first, last]), Some(sign)) =
        (series.parts(), infinity.infinite_sign())
    else {
        return false;
    };
    let runs_upward = last.infinite_sign() == Some(1) && first.infinite_sign().is_none();
    if !runs_upward || claim.premises.has_matrices() {
        return false;
    }
    let trend = Trend {
        variable: index.copy(series),
        target: last.clone(),
        approach: Approach::BothSides,
    };
    let term = term.with(index, &Expr::symbol(&trend.variable));
    let found = budget.share(MOST_WORK, |budget| {
        Formulas::new(&claim.premises, budget).on_each_side(&trend, true, |formulas, path| {
            expansion::convergence(formulas, path, &term)
        })
    });
    match (&claim.goal, found.as_deref()) {
        (Goal::Equal, Some([Convergence::Diverges(own)])) => *own == sign,
        (Goal::Ordered(comparator), Some([Convergence::Geometric(_) | Convergence::Slow(_)])) => {
            comparator.admits(0.cmp(&sign))
        }
        _ => false,
    }
}

/// The claim with each limit replaced by its value, if it has limits and all are found.
fn without_limits(claim: &Claim, budget: &Budget) -> Option<Claim> {
    let has_limit = claim.sides.iter().any(|side| side.any(is_limit));
    let compares_values = matches!(claim.goal, Goal::Equal | Goal::Ordered(_));
    if !has_limit || !compares_values || claim.premises.has_matrices() {
        return None;
    }
    budget.share(MOST_WORK, |budget| {
        let mut formulas = Formulas::new(&claim.premises, budget);
        let [left, right] = &claim.sides;
        Some(Claim {
            sides: [formulas.closed(left, true)?, formulas.closed(right, true)?],
            ..claim.clone()
        })
    })
}

/// Whether the remainder certainly has the order of the gauge.
pub(super) fn has_order(
    premises: &Premises,
    sides: [&Expr; 2],
    trend: &Trend,
    bound: Bound,
    is_whole: bool,
    budget: &Budget,
) -> bool {
    // An equation may tie another symbol to the variable.
    let is_tie = |part: &Expr| {
        *part.head() == Head::Compare(Comparator::Equal) && part.depends_on(&trend.variable)
    };
    if premises.has_matrices() || premises.conditions.iter().any(|own| own.any(is_tie)) {
        return false;
    }
    budget.share(MOST_WORK, |budget| {
        let mut formulas = Formulas::new(premises, budget);
        let found = formulas.on_each_side(trend, is_whole, |formulas, path| {
            expansion::order(formulas, path, sides, bound)
        });
        found.is_some_and(|found| found.iter().all(Result::is_ok))
    })
}

fn is_limit(expr: &Expr) -> bool {
    match expr.head() {
        Head::Limit(..) => true,
        Head::At(..) => expr.is_infinite_process(),
        _ => false,
    }
}

fn formula(number: &Number<Expr>) -> Expr {
    match number {
        Number::Fraction(fraction) => Expr::number(fraction.clone()),
        Number::Other(formula) => formula.clone(),
    }
}

/// Coefficients as normal forms.
struct Formulas<'a> {
    premises: &'a Premises,
    normaliser: Normaliser<'a>,
    budget: &'a Budget,
}

impl<'a> Formulas<'a> {
    fn new(premises: &'a Premises, budget: &'a Budget) -> Formulas<'a> {
        Formulas {
            premises,
            normaliser: normaliser(premises, &[]),
            budget,
        }
    }

    /// The expression without its limits. Only a whole side may be infinite.
    fn closed(&mut self, expr: &Expr, is_side: bool) -> Option<Expr> {
        if !expr.any(is_limit) {
            return Some(expr.clone());
        }
        let binds = expr.head().bound_variable().is_some() || *expr.head() == Head::Derivative;
        let (Head::Limit(variable, approach) | Head::At(variable, approach)) = expr.head() else {
            return (!binds).then(|| expr.try_map(|arg| self.closed(arg, false).ok_or(())).ok())?;
        };
        // The premises speak of a free symbol, and not of a bound one that looks the same.
        let own = variable.copy(expr);
        let body = expr.args()[0].with(variable, &Expr::symbol(&own));
        if !is_limit(expr) || body.any(is_limit) {
            return None;
        }
        let trend = Trend {
            variable: own,
            target: expr.args()[1].clone(),
            approach: *approach,
        };
        let is_whole = runs_through_integers(&trend.variable, &[&body]);
        let limits =
            self.on_each_side(&trend, is_whole, |formulas, path| {
                match expansion::limit(formulas, path, &body)? {
                    Limit::Finite(value) => Ok(formula(&value)),
                    Limit::Infinite(sign @ (1 | -1)) if is_side => Ok(Expr::infinity(sign.into())),
                    Limit::Infinite(_) => Err(Obstacle::Unknown),
                }
            })?;
        match limits.as_slice() {
            [one, other] if one != other && !self.number(&(one - other)).ok()?.is_zero() => None,
            _ => limits.into_iter().next(),
        }
    }

    /// The results on the sides of the target where there are values, if there is one and all are found.
    fn on_each_side<T>(
        &mut self,
        trend: &Trend,
        is_whole: bool,
        mut task: impl FnMut(&mut Self, &Path<Expr>) -> Expanded<T>,
    ) -> Option<Vec<T>> {
        let target = match trend.target.infinite_sign() {
            Some(_) => None,
            None if trend.target.depends_on(&trend.variable) => return None,
            None => Some(self.constant(&trend.target)?),
        };
        if trend.variable.sort() == Sort::Complex {
            return None;
        }
        let offset = Expr::symbol(&trend.variable) - &trend.target;
        let mut results = Vec::new();
        for sign in signs(trend) {
            let is_excluded = target.is_some()
                && self.normaliser.sign_of(&(Expr::integer(-sign) * &offset)) >= Sign::NotNegative;
            if is_excluded {
                continue;
            }
            let path = Path {
                variable: trend.variable.clone(),
                target: target.clone(),
                direction: Number::integer(*sign),
                is_whole: is_whole && target.is_none(),
                is_complex: self.premises.is_complex,
            };
            match task(self, &path) {
                Err(Obstacle::Undefined) => {}
                result => results.push(result.ok()?),
            }
        }
        (!results.is_empty()).then_some(results)
    }

    /// Runs the normaliser, and pays for it. One that has run out of work is replaced.
    fn normalising<T>(&mut self, task: impl Fn(&mut Normaliser) -> Option<T>) -> Expanded<T> {
        for _ in 0..2 {
            let before = self.normaliser.work();
            let result = task(&mut self.normaliser);
            self.spend((self.normaliser.work() - before) as usize)?;
            if let Some(result) = result {
                return Ok(result);
            }
            self.normaliser = normaliser(self.premises, &[]);
        }
        Err(Obstacle::Unknown)
    }

    fn number(&mut self, expr: &Expr) -> Expanded<Number<Expr>> {
        let normal = self.normalising(|normaliser| {
            let normal = normaliser.expanded(expr)?;
            let is_zero = *normal.head() == Head::Add && normaliser.is_zero(&normal);
            Some(if is_zero { Expr::integer(0) } else { normal })
        })?;
        match normal.as_number() {
            Some(fraction) => Ok(Number::Fraction(fraction.clone())),
            None if normal.size() > LARGEST_COEFFICIENT => Err(Obstacle::Unknown),
            None => Ok(Number::Other(normal)),
        }
    }

    fn enclosure(&self, constant: &Expr) -> Option<Ball> {
        let mut program = Program::default();
        let slot = program.add(constant).ok()?;
        let is_complex = self.premises.is_complex || constant.has(&Head::I);
        Evaluator::new(&program, is_complex, self.budget)
            .value(slot, SIGN_BITS)
            .ok()
    }

    fn is_positive(&mut self, expr: &Expr) -> bool {
        self.normalising(|normaliser| Some(normaliser.sign_of(expr))) == Ok(Sign::Positive)
    }
}

impl Field<Expr> for Formulas<'_> {
    fn constant(&mut self, expr: &Expr) -> Option<Number<Expr>> {
        let may_not_exist =
            |part: &Expr| part.is_infinite_process() || *part.head() == Head::Infinity;
        if expr.any(may_not_exist) {
            return None;
        }
        self.number(expr).ok()
    }

    fn apply(&mut self, head: &Head, args: &[Number<Expr>]) -> Expanded<Number<Expr>> {
        self.number(&Expr::make(
            head.clone(),
            args.iter().map(formula).collect(),
        ))
    }

    fn sign(&mut self, value: &Expr) -> Option<Ordering> {
        if value.is_constant() {
            return self
                .enclosure(value)?
                .real_sign()
                .filter(|sign| sign.is_ne());
        }
        if self.is_positive(value) {
            Some(Ordering::Greater)
        } else {
            self.is_positive(&-value).then_some(Ordering::Less)
        }
    }

    fn is_nonzero(&mut self, value: &Expr) -> bool {
        if value.is_constant() {
            return self
                .enclosure(value)
                .is_some_and(|ball| !ball.contains_zero());
        }
        self.normalising(|normaliser| Some(normaliser.is_nonzero(value))) == Ok(true)
    }

    fn is_real(&mut self, value: &Expr) -> bool {
        self.normalising(|normaliser| Some(normaliser.is_real(value))) == Ok(true)
    }

    fn spend(&mut self, work: usize) -> Expanded<()> {
        (self.budget.spend(work as i64, Work::Expansion)).or(Err(Obstacle::Unknown))
    }
}

/// The sides from which a variable comes, or the sign of its infinity.
pub(super) fn signs(trend: &Trend) -> &'static [i64] {
    match (trend.target.infinite_sign(), trend.approach) {
        (Some(-1), _) | (None, Approach::FromBelow) => &[-1],
        (Some(_), _) | (None, Approach::FromAbove) => &[1],
        (None, Approach::BothSides) => &[1, -1],
    }
}

pub(super) fn runs_through_integers(variable: &Symbol, exprs: &[&Expr]) -> bool {
    let bounds_a_sum = |expr: &&Expr| expr.any(|part| part.sums_up_to(variable));
    variable.sort() == Sort::Integer || exprs.iter().any(bounds_a_sum)
}
