//! A normal form that proves and never refutes.
//!
//! An expression becomes a sum of products of powers of *kernels*: letters, primes, `e`, irreducible sums, and
//! functions of normalised arguments. Each rule keeps the value wherever the original is defined, under side
//! conditions that [`Normaliser::sign`] must establish: a condition that is not known to hold does not hold.
//! Every routine returns `None` when no rule applies or the work runs out.

mod binder;
mod function;
mod integral;
mod matrix;
mod polynomial;
mod power;
mod rational_function;
mod sign;

use rustc_hash::FxHashMap;

use polynomial::Polynomial;
pub use sign::Sign;

use crate::core::{Expr, Head, Premises, Sort, differentiate};

/// The most products of terms in one step.
const MOST_WORK: usize = 6_000;

pub struct Normaliser<'a> {
    premises: &'a Premises,
    done: FxHashMap<Expr, Polynomial>,
    /// Expressions known to be positive or not negative.
    facts: Vec<(Polynomial, Sign)>,
    signs: FxHashMap<Expr, Sign>,
    /// Kernels that an assumed equation expresses by others.
    solved: FxHashMap<Expr, Polynomial>,
    work: usize,
    /// Whether an integral, series or limit was left unevaluated, so that its convergence is unknown.
    pub has_open_process: bool,
}

impl<'a> Normaliser<'a> {
    /// A normaliser for a claim between these sides, which are known to be defined.
    pub fn new(premises: &'a Premises, sides: &[Expr]) -> Normaliser<'a> {
        let (done, signs, solved) = Default::default();
        let mut normaliser = Normaliser {
            premises,
            done,
            facts: Vec::new(),
            signs,
            solved,

            work: 0,
            has_open_process: false,
        };
        normaliser.learn(sides);
        normaliser
    }

    pub fn is_zero(&mut self, expr: &Expr) -> bool {
        self.normal(expr)
            .is_some_and(|polynomial| self.vanishes(&polynomial))
    }

    /// The quotient, found by factorising each side and cancelling.
    pub fn quotient(&mut self, top: &Expr, bottom: &Expr) -> Option<Expr> {
        let [top, bottom] = [top, bottom].map(|side| {
            let polynomial = self.normal(side)?;
            let polynomial = self.with_canonical_exponents(&polynomial)?;
            self.factorised(&polynomial)
        });
        let (mut quotient, bottom) = (top?, bottom?);
        quotient.coefficient = quotient
            .coefficient
            .over(&bottom.coefficient)
            .filter(|ratio| !ratio.is_zero())?;
        for (base, exponent) in bottom.powers {
            let opposite = self.normal(&exponent)?.negated();
            quotient.powers.push((base, self.frozen(&opposite)));
        }
        quotient.powers = self.merged(quotient.powers)?;
        Some(quotient.to_expr())
    }

    /// The expression multiplied out.
    pub fn expanded(&mut self, expr: &Expr) -> Option<Expr> {
        let polynomial = self.normal(expr)?;
        Some(self.canonical(&polynomial)?.to_expr())
    }

    pub fn sign_of(&mut self, expr: &Expr) -> Sign {
        self.normal(expr)
            .map_or(Sign::Unknown, |polynomial| self.deep_sign(&polynomial))
    }

    /// The work done, in the units of the numeric budget.
    pub fn work(&self) -> i64 {
        8 * self.work.min(MOST_WORK) as i64
    }

    fn spend(&mut self, work: usize) -> Option<()> {
        self.work = self.work.saturating_add(work);
        (self.work <= MOST_WORK).then_some(())
    }

    fn normal(&mut self, expr: &Expr) -> Option<Polynomial> {
        if let Some(number) = expr.as_number() {
            return Some(Polynomial::constant(number.clone()));
        }
        if let Some(done) = self.done.get(expr) {
            return Some(done.clone());
        }
        self.spend(1)?;
        let polynomial = self.by_rule(expr)?;
        self.done.insert(expr.clone(), polynomial.clone());
        Some(polynomial)
    }

    fn by_rule(&mut self, expr: &Expr) -> Option<Polynomial> {
        match expr.parts() {
            (Head::Pi | Head::E, _) => Some(Polynomial::kernel(expr.clone())),
            (Head::I, _) => Some(Polynomial::imaginary_unit()),
            (Head::Add, terms) => Some(Polynomial::sum(
                terms
                    .iter()
                    .map(|term| self.normal(term))
                    .collect::<Option<Vec<_>>>()?,
            )),
            (Head::Mul, factors) => {
                factors
                    .iter()
                    .try_fold(Polynomial::one(), |product, factor| {
                        let factor = self.normal(factor)?;
                        self.multiply(&product, &factor)
                    })
            }
            (Head::Pow, [base, exponent]) => {
                let exponent = self.normal(exponent)?;
                self.power_of(base, &exponent)
            }
            (Head::Symbol(name) | Head::Apply(name, _), _) if name.is_matrix() => {
                self.with_normal_arguments(expr).map(Polynomial::matrix)
            }
            (Head::Symbol(_) | Head::Apply(..) | Head::Probability(..), _) => {
                let kernel = self
                    .with_normal_arguments(expr)
                    .unwrap_or_else(|| expr.clone());
                self.meet(&kernel);
                Some(self.kernel(kernel))
            }
            (Head::Call(builtin), args) => self.call(*builtin, args),
            (Head::Derivative, _) => self
                .without_derivatives(expr)
                .and_then(|derivative| self.normal(&derivative)),
            (Head::At(name, _), [body, point])
                if point.infinite_sign().is_none() && !body.any(Expr::is_piecewise) =>
            {
                let body = self.without_derivatives(body)?;
                self.normal(&body.with(name, point))
            }
            (
                Head::Sum(_)
                | Head::Product(_)
                | Head::Integral(_)
                | Head::Over(..)
                | Head::Limit(..),
                _,
            ) => self.binder(expr),
            (Head::Expectation, [body]) => self.expectation(body),
            _ => None,
        }
    }

    /// Carries out inner derivatives, so that a value can be put for their variable.
    fn without_derivatives(&mut self, expr: &Expr) -> Option<Expr> {
        if !expr.any(|part| *part.head() == Head::Derivative) {
            return Some(expr.clone());
        }
        let expr = expr
            .try_map(|arg| self.without_derivatives(arg).ok_or(()))
            .ok()?;
        let is_matrix = |part: &Expr| match part.head() {
            Head::Symbol(name) | Head::Apply(name, _) => name.is_matrix(),
            head => matches!(head, Head::Matrix(_)),
        };
        match expr.parts() {
            (Head::Derivative, [body, variable, order]) if !expr.any(is_matrix) => {
                let variable = variable
                    .as_symbol()
                    .filter(|name| name.sort() != Sort::Complex)?;
                let order = order.as_integer().filter(|order| (0..=8).contains(order))?;
                (0..order).try_fold(body.clone(), |body, _| {
                    differentiate(&body, variable).filter(|derivative| derivative.size() < 20_000)
                })
            }
            (Head::Derivative, _) => None,
            _ => Some(expr),
        }
    }

    fn with_normal_arguments(&mut self, expr: &Expr) -> Option<Expr> {
        expr.try_map(|arg| self.expanded(arg).ok_or(())).ok()
    }

    fn kernel(&mut self, kernel: Expr) -> Polynomial {
        self.solved
            .get(&kernel)
            .cloned()
            .unwrap_or_else(|| Polynomial::kernel(kernel))
    }
}
