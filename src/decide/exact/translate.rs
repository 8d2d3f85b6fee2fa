//! Turns a condition into a formula on rational functions.
//!
//! A comparison is true, or false, only where it has a value, so either carries the conditions for
//! that. A root becomes a variable with its equation, and any other function a free variable.

use super::Formula;
use crate::core::{Builtin, Comparator, Expr, Head, IndexMap, Purpose, Sort, Symbol};

/// Each modulus or case doubles the formula.
const MOST_SPLITS: usize = 40;
/// The highest power and root that is kept as such.
const HIGHEST_POWER: i64 = 40;

/// A variable of the formulas.
#[derive(Clone, Debug)]
pub(super) struct Variable {
    pub symbol: Symbol,
    pub role: Role,
    pub sort: Sort,
}

/// In the order in which values are chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    ImaginaryUnit,
    /// A symbol of the claim.
    Given,
    /// The value of a function about which next to nothing is said.
    Opaque,
    Root,
}

#[derive(Clone)]
pub(super) struct Translator {
    is_complex: bool,
    /// Each variable, under what it stands for.
    variables: IndexMap<Expr, Variable>,
    splits: usize,
}

impl Translator {
    pub(super) fn new(is_complex: bool) -> Translator {
        Translator {
            is_complex,
            variables: IndexMap::default(),
            splits: 0,
        }
    }

    /// The variables, with whole numbers before others of their role.
    pub(super) fn variables(self) -> Vec<Variable> {
        let mut variables: Vec<_> = self.variables.into_values().collect();
        variables.sort_by_key(|variable| (variable.role, variable.sort != Sort::Integer));
        variables
    }

    /// The formula for a condition to hold, or nothing at all if there is none.
    pub(super) fn optional(&mut self, condition: &Expr) -> Option<Formula<Expr>> {
        let mut trial = self.clone();
        let formula = trial.condition(condition, true)?;
        *self = trial;
        Some(formula)
    }

    /// A formula that holds wherever the condition has this truth.
    pub(super) fn condition(&mut self, condition: &Expr, truth: bool) -> Option<Formula<Expr>> {
        match condition.parts() {
            (Head::Compare(comparator), [left, right]) => {
                let comparator = if truth {
                    *comparator
                } else {
                    opposite(*comparator)
                };
                self.comparison(&(left - right), comparator)
            }
            (head @ (Head::And | Head::Or), parts) => {
                let parts = parts.iter().map(|part| self.condition(part, truth));
                let parts = parts.collect::<Option<_>>()?;
                Some(match (head, truth) {
                    (Head::And, true) | (Head::Or, false) => Formula::All(parts),
                    _ => Formula::Any(parts),
                })
            }
            _ => None,
        }
    }

    fn comparison(&mut self, excess: &Expr, comparator: Comparator) -> Option<Formula<Expr>> {
        let Some((part, cases)) = self.first_piecewise(excess) else {
            let mut parts = Vec::new();
            let rational = self.rational(excess, &mut parts)?;
            parts.push(Formula::Atom(rational, comparator));
            return Some(Formula::All(parts));
        };
        self.splits += 1;
        if self.splits > MOST_SPLITS {
            return None;
        }
        let mut alternatives = Vec::new();
        let mut earlier_fail = Vec::new();
        for (condition, value) in cases {
            let mut parts = earlier_fail.clone();
            parts.push(self.condition(&condition, true)?);
            parts.push(self.comparison(&excess.replace(&part, &value), comparator)?);
            alternatives.push(Formula::All(parts));
            earlier_fail.push(self.condition(&condition, false)?);
        }
        Some(Formula::Any(alternatives))
    }

    /// A part that arithmetic alone leads to, with the conditions that are tried in turn and its value under each.
    fn first_piecewise(&self, expr: &Expr) -> Option<(Expr, Vec<(Expr, Expr)>)> {
        let zero = Expr::integer(0);
        let above = |own: &Expr, other: &Expr| own.compare(Comparator::Greater, other);
        let cases = match expr.parts() {
            (Head::Add | Head::Mul | Head::Pow, args)
            | (Head::Call(Builtin::Where), [_, args @ ..]) => {
                return args.iter().find_map(|arg| self.first_piecewise(arg));
            }
            _ if self.is_complex => return None,
            (Head::Call(Builtin::Abs), [inner]) => {
                vec![
                    (above(inner, &zero), inner.clone()),
                    (Expr::truth(), -inner),
                ]
            }
            (Head::Call(Builtin::Max), [first, second]) => vec![
                (above(first, second), first.clone()),
                (Expr::truth(), second.clone()),
            ],
            (Head::Call(Builtin::Sign), [inner]) => vec![
                (above(inner, &zero), Expr::integer(1)),
                (above(&zero, inner), Expr::integer(-1)),
                (Expr::truth(), zero.clone()),
            ],
            (Head::Cases, branches) => {
                itertools::Itertools::tuples(branches.iter().cloned()).collect()
            }
            _ => return None,
        };
        Some((expr.clone(), cases))
    }

    /// The expression as a rational function of variables, given the conditions that it adds to `needs`.
    fn rational(&mut self, expr: &Expr, needs: &mut Vec<Formula<Expr>>) -> Option<Expr> {
        match expr.parts() {
            (Head::Number(_), _) => Some(expr.clone()),
            (Head::Symbol(_), []) => Some(self.variable(expr, Role::Given)),
            (Head::Add | Head::Mul, _) => {
                expr.try_map(|arg| self.rational(arg, needs).ok_or(())).ok()
            }
            (Head::Call(Builtin::Where), [_, value]) => self.rational(value, needs),
            (Head::I, _) => {
                let unit = self.variable(expr, Role::ImaginaryUnit);
                needs.push(Formula::Atom(
                    unit.powi(2) + Expr::integer(1),
                    Comparator::Equal,
                ));
                Some(unit)
            }
            (Head::Pow, [base, exponent])
                if let Some((power, order)) = exponent.as_number().and_then(|own| own.parts())
                    && power.abs().max(order) <= HIGHEST_POWER =>
            {
                let root = self.root(base, order, needs)?;
                if power < 0 {
                    needs.push(Formula::Atom(root.clone(), Comparator::Unequal));
                }
                Some(root.powi(power))
            }
            (Head::Pi | Head::E | Head::Pow | Head::Call(_), _) => self.opaque(expr, needs),
            _ => None,
        }
    }

    /// Among complex values, any root will do: the principal one is among them.
    fn root(&mut self, base: &Expr, order: i64, needs: &mut Vec<Formula<Expr>>) -> Option<Expr> {
        let radicand = self.rational(base, needs)?;
        if order == 1 {
            return Some(radicand);
        }
        let key = Expr::raw(Head::Pow, vec![base.clone(), Expr::ratio(1, order)]);
        let root = self.variable(&key, Role::Root);
        needs.push(Formula::Atom(
            root.powi(order) - radicand,
            Comparator::Equal,
        ));
        if order % 2 == 0 && !self.is_complex {
            needs.push(Formula::Atom(root.clone(), Comparator::GreaterOrEqual));
        }
        Some(root)
    }

    fn opaque(&mut self, expr: &Expr, needs: &mut Vec<Formula<Expr>>) -> Option<Expr> {
        if expr.any(|part| part.is_infinite_process() || *part.head() == Head::Infinity) {
            return None;
        }
        let is_positive = |base: &Expr| {
            matches!(base.head(), Head::Pi | Head::E)
                || base.as_number().is_some_and(|number| number.is_positive())
        };
        let value = self.variable(expr, Role::Opaque);
        let base = match expr.parts() {
            (Head::Pow, [base, _]) => base,
            _ => expr,
        };
        if is_positive(base) {
            let sign = if self.is_complex {
                Comparator::Unequal
            } else {
                Comparator::Greater
            };
            needs.push(Formula::Atom(value.clone(), sign));
        }
        Some(value)
    }

    fn variable(&mut self, meaning: &Expr, role: Role) -> Expr {
        let is_complex = self.is_complex;
        let variable = self.variables.entry(meaning.clone()).or_insert_with(|| {
            let (symbol, sort) = match meaning.as_symbol() {
                Some(symbol) => (symbol.clone(), symbol.sort()),
                None if is_complex => (Symbol::auxiliary(Purpose::Place, meaning), Sort::Complex),
                None => (Symbol::auxiliary(Purpose::Place, meaning), Sort::Real),
            };
            Variable { symbol, role, sort }
        });
        Expr::symbol(&variable.symbol)
    }
}

fn opposite(comparator: Comparator) -> Comparator {
    match comparator {
        Comparator::Equal => Comparator::Unequal,
        Comparator::Unequal => Comparator::Equal,
        Comparator::Less => Comparator::GreaterOrEqual,
        Comparator::LessOrEqual => Comparator::Greater,
        Comparator::Greater => Comparator::LessOrEqual,
        Comparator::GreaterOrEqual => Comparator::Less,
    }
}
