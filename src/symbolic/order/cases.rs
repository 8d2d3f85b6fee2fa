//! Conditions, and proofs by cases.

use std::cmp::Ordering;

use super::Sign;
use super::definedness::is_small_polynomial;
use crate::core::{Builtin, Comparator, Expr, Head};
use crate::symbolic::{Normaliser, Polynomial, int};

/// Each split triples the work at worst.
const MOST_SPLITS: usize = 3;

/// A value at whose zero an expression changes its formula.
struct Kink {
    value: Expr,
    /// Whether the zero itself may follow a third formula.
    may_jump: bool,
}

impl Normaliser<'_> {
    /// The value of the first branch whose condition holds, if those before it are known to fail.
    pub(in crate::symbolic) fn chosen_branch(&mut self, branches: &[Expr]) -> Option<Polynomial> {
        for branch in branches.chunks_exact(2) {
            if self.truth(&branch[0])? {
                return self.normal(&branch[1]);
            }
        }
        None
    }

    /// The expression with the first branch of each case whose condition holds all around the point,
    /// as that of a density does inside its support.
    pub(in crate::symbolic) fn with_steady_branches(&mut self, expr: &Expr) -> Expr {
        if !expr.has(&Head::Cases) || expr.head().bound_variable().is_some() {
            return expr.clone();
        }
        let is_open = |condition: &Expr| {
            matches!(
                condition.head(),
                Head::Compare(Comparator::Less | Comparator::Greater)
            ) && condition.args().iter().all(is_small_polynomial)
        };
        match expr.parts() {
            (Head::Cases, [condition, value, ..])
                if condition.conjuncts().iter().all(is_open)
                    && self.truth(condition) == Some(true) =>
            {
                self.with_steady_branches(value)
            }
            _ => expr.map(|arg| self.with_steady_branches(arg)),
        }
    }

    pub(in crate::symbolic) fn truth(&mut self, condition: &Expr) -> Option<bool> {
        match condition.parts() {
            (Head::And | Head::Or, parts) => {
                let deciding = *condition.head() == Head::Or;
                let truths: Vec<_> = parts.iter().map(|part| self.truth(part)).collect();
                if truths.contains(&Some(deciding)) {
                    Some(deciding)
                } else {
                    (!truths.contains(&None)).then_some(!deciding)
                }
            }
            (Head::Compare(comparator), [a, b]) => {
                let (above, below) = (self.sign_of(&(a - b)), self.sign_of(&(b - a)));
                let is_excluded = |order: &Ordering| match order {
                    Ordering::Less => above > Sign::Unknown,
                    Ordering::Equal => above.max(below) == Sign::Positive,
                    Ordering::Greater => below > Sign::Unknown,
                };
                let orders = [Ordering::Less, Ordering::Equal, Ordering::Greater];
                let mut truths = orders
                    .into_iter()
                    .filter(|order| !is_excluded(order))
                    .map(|order| comparator.admits(order));
                let first = truths.next()?;
                truths.all(|truth| truth == first).then_some(first)
            }
            _ => None,
        }
    }

    /// Whether the proof succeeds as it is, or on each side of the kinks of an expression.
    pub(in crate::symbolic) fn holds_in_every_case(
        &mut self,
        expr: &Expr,
        proof: &dyn Fn(&mut Normaliser) -> bool,
    ) -> bool {
        if proof(self) {
            return true;
        }
        let kinks = self.kinks(expr);
        self.holds_on_each_side(&kinks, proof, MOST_SPLITS)
    }

    fn holds_on_each_side(
        &mut self,
        kinks: &[Kink],
        proof: &dyn Fn(&mut Normaliser) -> bool,
        splits: usize,
    ) -> bool {
        if splits == 0 {
            return false;
        }
        let Some(position) = kinks.iter().position(|kink| self.is_open(kink)) else {
            return false;
        };
        let Kink { value, may_jump } = &kinks[position];
        let comparators: &[Comparator] = if *may_jump {
            &[Comparator::Greater, Comparator::Less, Comparator::Equal]
        } else {
            &[Comparator::GreaterOrEqual, Comparator::LessOrEqual]
        };
        comparators.iter().all(|comparator| {
            let mut premises = self.premises.clone();
            premises
                .conditions
                .push(value.compare(*comparator, &int(0)));
            let mut case = Normaliser::new(&premises, &self.defined, self.extension);
            case.work += self.work;
            let holds = proof(&mut case)
                || case.holds_on_each_side(&kinks[position + 1..], proof, splits - 1);
            self.work = case.work;
            self.has_open_process |= case.has_open_process;
            holds
        })
    }

    /// Whether it is real, and not known which formula applies.
    fn is_open(&mut self, kink: &Kink) -> bool {
        let enough = if kink.may_jump {
            Sign::Positive
        } else {
            Sign::NotNegative
        };
        self.is_real(&kink.value)
            && !self.is_plainly_zero(&kink.value)
            && self.sign_of(&kink.value).max(self.sign_of(&-&kink.value)) < enough
    }

    /// The kinks that have a value everywhere, so that the cases cover all points. Inner ones come first.
    fn kinks(&self, expr: &Expr) -> Vec<Kink> {
        let mut kinks = Vec::new();
        expr.visit(&mut |part| {
            let mut note = |value: Expr, may_jump: bool| kinks.push(Kink { value, may_jump });
            match part.parts() {
                (Head::Call(Builtin::Abs), [inner]) => note(inner.clone(), false),
                (Head::Call(Builtin::Max), [a, b]) => note(a - b, false),
                (Head::Call(Builtin::Sign), [inner]) => note(inner.clone(), true),
                (Head::Compare(_) | Head::Call(Builtin::Delta), [a, b]) => note(a - b, true),
                _ => {}
            }
            part.head().bound_variable().is_none() && !self.extension.owns(part)
        });
        let is_partial = |part: &Expr| match part.parts() {
            (Head::Symbol(symbol), _) => symbol.is_matrix() || self.premises.is_random(symbol),
            (Head::Pow, [_, exponent]) => exponent.as_integer().is_none_or(|count| count < 0),
            (head, _) => !matches!(
                head,
                Head::Number(_)
                    | Head::Pi
                    | Head::Add
                    | Head::Mul
                    | Head::Call(Builtin::Abs | Builtin::Max)
            ),
        };
        kinks.retain(|kink| !kink.value.any(is_partial));
        kinks.sort_by_key(|kink| kink.value.size());
        kinks
    }
}
