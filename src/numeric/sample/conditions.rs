//! What the conditions say about where to draw each variable, and which to solve for.

use itertools::Itertools;

use super::{Interval, Sampler, Variable};
use crate::core::{Comparator, Domain, Expr, Head, Kind, Premises, Sort, Symbol};
use crate::numeric::{Evaluated, Program};

/// The parts of the conditions that must all hold.
pub fn conjuncts(conditions: &[Expr]) -> Vec<&Expr> {
    let mut parts = Vec::new();
    for condition in conditions {
        match condition.parts() {
            (Head::And, inner) => parts.extend(conjuncts(inner)),
            _ => parts.push(condition),
        }
    }
    parts
}

/// Where a symbol lies apart from the conditions. One that they bound is left to them.
pub fn domain_of(symbol: &Symbol, premises: &Premises, conjuncts: &[&Expr]) -> Domain {
    let bounds_it = |condition: &&Expr| {
        let mut sides = condition.args().iter();
        *condition.head() != Head::Compare(Comparator::Equal)
            && sides.any(|side| side.as_symbol() == Some(symbol))
    };
    if *symbol.kind() == Kind::Positive {
        Domain::Positive
    } else if conjuncts.iter().any(bounds_it) && !premises.counts.contains(symbol) {
        Domain::Any
    } else {
        premises.domain
    }
}

/// Whether the expression is, as written, of degree at most 1 in the symbol.
pub fn is_linear(expr: &Expr, symbol: &Symbol) -> bool {
    if expr.as_symbol().is_some() || !expr.depends_on(symbol) {
        return true;
    }
    let mut dependent = expr.args().iter().filter(|arg| arg.depends_on(symbol));
    match expr.head() {
        Head::Add => dependent.all(|term| is_linear(term, symbol)),
        Head::Mul => dependent
            .exactly_one()
            .is_ok_and(|factor| is_linear(factor, symbol)),
        _ => false,
    }
}

impl Variable {
    pub(super) fn new(symbol: &Symbol, domain: Domain) -> Variable {
        Variable {
            sort: match domain {
                Domain::Whole => Sort::Integer,
                _ => symbol.sort(),
            },
            domain,
            is_dimension: *symbol.kind() == Kind::Dimension,
            is_tied: false,
            is_in_equation: false,
            interval: Interval::REAL_LINE,
            limits: Vec::new(),
        }
    }
}

impl Sampler {
    pub(super) fn learn(&mut self, program: &mut Program, condition: &Expr) -> Evaluated<()> {
        match condition.parts() {
            (Head::Compare(Comparator::Equal), [left, right]) => {
                self.learn_equation(program, &(left - right))
            }
            (Head::Compare(Comparator::Unequal), _) => Ok(()),
            (Head::Compare(comparator), [left, right]) => {
                let allows_tie = comparator.admits(std::cmp::Ordering::Equal);
                if comparator.is_rising() {
                    self.learn_order(program, left, right, allows_tie)
                } else {
                    self.learn_order(program, right, left, allows_tie)
                }
            }
            _ => Ok(()),
        }
    }

    /// An equation is best solved for a real variable in which it is linear, and for a late one.
    fn learn_equation(&mut self, program: &mut Program, residual: &Expr) -> Evaluated<()> {
        let mut unknowns = inputs_of(program, residual);
        for (input, _) in &unknowns {
            self.variables[*input].is_in_equation = true;
        }
        unknowns.retain(|(input, _)| !self.variables[*input].is_tied);
        if unknowns.iter().all(|(input, _)| self.is_whole(*input)) {
            unknowns.retain(|(_, symbol)| is_linear(residual, symbol));
        } else {
            unknowns.retain(|(input, _)| !self.is_whole(*input));
        }
        unknowns.sort_by_cached_key(|(_, symbol)| is_linear(residual, symbol));
        let Some((best, _)) = unknowns.pop() else {
            return Ok(());
        };
        self.equations.push(program.add(residual)?);
        self.adjustable.shift_remove(&best);
        self.adjustable.shift_insert(0, best);
        let others = unknowns.into_iter().rev().map(|(input, _)| input);
        self.adjustable.extend(others);
        Ok(())
    }

    /// An inequality bounds its latest variable, which is drawn when the others are known.
    fn learn_order(
        &mut self,
        program: &mut Program,
        lesser: &Expr,
        greater: &Expr,
        allows_tie: bool,
    ) -> Evaluated<()> {
        let excess = greater - lesser;
        let Some((input, symbol)) = inputs_of(program, &excess).pop() else {
            return Ok(());
        };
        let variable = &mut self.variables[input];
        if let (Some(bound), Some(_)) = (lesser.as_number(), greater.as_symbol()) {
            variable.interval.raise_lower(bound.to_f64(), allows_tie);
        } else if let (Some(_), Some(bound)) = (lesser.as_symbol(), greater.as_number()) {
            variable.interval.reduce_upper(bound.to_f64(), allows_tie);
        } else if is_linear(&excess, &symbol) {
            variable.limits.push(program.add(&excess)?);
        }
        Ok(())
    }
}

/// The inputs that an expression depends on, in order.
fn inputs_of(program: &Program, expr: &Expr) -> Vec<(usize, Symbol)> {
    let symbols = expr.free_symbols().into_iter();
    let inputs = symbols.filter_map(|symbol| Some((program.input(&symbol)?, symbol)));
    inputs.sorted_by_key(|(input, _)| *input).collect()
}
