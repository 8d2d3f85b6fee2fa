//! Lowers an expression to scalar ones that can be compiled, once lengths and sizes are chosen.
//!
//! Symbols, sums, derivatives and arbitrary functions are lowered here, and the rest by [`Theories`].

mod binder;
mod derivative;
mod function;
mod recurrence;
mod symbol;

pub use symbol::SizedMatrix;

use super::{Budget, Evaluated, Evaluator, Program, Tensor};
use crate::core::{
    Builtin, Comparator, Expr, Head, NoValue, Premises, Recurrence, Symbol, Unsupported, Work,
};
use crate::flint::Bits;

/// The work of building one node of an expression.
const NODE_WORK: i64 = 4;
/// Enough to tell a whole number from its neighbours after any ordinary cancellation.
const WHOLE_BITS: Bits = 256;
/// A larger whole number does not survive the trip through `f64`.
const MOST_WHOLE_BITS: Bits = 50;

/// The lowering of what goes beyond scalars.
pub trait Theories {
    /// The expression lowered, or `None` if no theory gives its outermost operation a meaning.
    fn lower(&self, lowerer: &mut Lowerer, expr: &Expr) -> Option<Evaluated<Tensor>>;

    /// The further conditions on scalars that a premise stands for.
    fn consequences(&self, lowerer: &mut Lowerer, condition: &Expr) -> Evaluated<Vec<Expr>>;
}

pub struct Lowerer<'a> {
    pub premises: &'a Premises,
    pub budget: &'a Budget,
    theories: &'a dyn Theories,
    /// Chooses the models of arbitrary functions.
    seed: u64,
    /// The values of counts and of the indices of open sums. A variable that stays bound has none.
    values: Vec<(Symbol, Option<Expr>)>,
    /// The outcome that each random or summed-out variable is at.
    outcomes: Vec<(Symbol, i64)>,
    /// The recurrences that are being worked out, the innermost last.
    recurrences: Vec<recurrence::Members>,
    /// The matrices met so far.
    pub matrices: Vec<SizedMatrix>,
}

impl<'a> Lowerer<'a> {
    pub fn new(
        premises: &'a Premises,
        theories: &'a dyn Theories,
        counts: &[(Symbol, i64)],
        seed: u64,
        budget: &'a Budget,
    ) -> Lowerer<'a> {
        Lowerer {
            premises,
            budget,
            theories,
            seed,
            values: counts.iter().map(as_value).collect(),
            outcomes: Vec::new(),
            recurrences: Vec::new(),
            matrices: Vec::new(),
        }
    }

    pub fn lower(&mut self, expr: &Expr) -> Evaluated<Tensor> {
        if self.is_lowered(expr) {
            return Ok(Tensor::scalar(expr.clone()));
        }
        let theories = self.theories;
        let tensor = match theories.lower(self, expr) {
            Some(tensor) => tensor?,
            None => self.by_rule(expr)?,
        };
        let nodes = tensor.entries.len() * tensor.columns.min(tensor.rows);
        self.budget
            .spend(NODE_WORK * nodes as i64, Work::Lowering)?;
        Ok(tensor)
    }

    pub fn scalar(&mut self, expr: &Expr) -> Evaluated<Expr> {
        if self.is_lowered(expr) {
            return Ok(expr.clone());
        }
        self.lower(expr)?.into_scalar()
    }

    pub fn each(&mut self, exprs: &[Expr]) -> Evaluated<Vec<Tensor>> {
        exprs.iter().map(|expr| self.lower(expr)).collect()
    }

    /// The further conditions on scalars that a premise stands for.
    pub fn consequences(&mut self, condition: &Expr) -> Evaluated<Vec<Expr>> {
        let theories = self.theories;
        theories.consequences(self, condition)
    }

    /// Runs a task with these values for indices.
    pub fn with_indices<T>(
        &mut self,
        indices: &[(Symbol, i64)],
        task: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let depth = self.values.len();
        self.values.extend(indices.iter().map(as_value));
        let result = task(self);
        self.values.truncate(depth);
        result
    }

    /// Runs a task in which the variable is bound, and so hides a count of the same symbol.
    pub fn with_bound<T>(&mut self, variable: &Symbol, task: impl FnOnce(&mut Self) -> T) -> T {
        self.values.push((variable.clone(), None));
        let result = task(self);
        self.values.pop();
        result
    }

    /// Runs a task in which the variables are at this outcome. Outcome 0 is the variable itself.
    pub fn at_outcome<T>(
        &mut self,
        variables: &[Symbol],
        outcome: i64,
        task: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let depth = self.outcomes.len();
        let placed = variables.iter().map(|variable| (variable.clone(), outcome));
        self.outcomes.extend(placed);
        let result = task(self);
        self.outcomes.truncate(depth);
        result
    }

    pub fn outcome_of(&self, variable: &Symbol) -> Option<i64> {
        let innermost = self.outcomes.iter().rfind(|(own, _)| own == variable);
        innermost.map(|(_, outcome)| *outcome)
    }

    fn value_of(&self, symbol: &Symbol) -> Option<&Expr> {
        let (_, value) = self.values.iter().rfind(|(own, _)| own == symbol)?;
        value.as_ref()
    }

    pub fn index(&mut self, expr: &Expr) -> Evaluated<i64> {
        self.whole(expr)?
            .ok_or(NoValue::Unsupported(Unsupported::UnusableIndex))
    }

    /// The whole number that an expression equals, or `None` if it varies or is infinite.
    fn whole(&mut self, expr: &Expr) -> Evaluated<Option<i64>> {
        let lowered = self.scalar(expr)?;
        if let Some(number) = lowered.as_number() {
            return match number.to_integer() {
                Some(whole) => Ok(Some(whole)),
                None if number.is_integer() => Err(NoValue::Exhausted(Work::Terms)),
                None => Err(NoValue::Undefined),
            };
        }
        if !lowered.is_constant() || lowered.infinite_sign().is_some() {
            return Ok(None);
        }
        let mut program = Program::default();
        let slot = program.add(&lowered)?;
        let mut evaluator = Evaluator::new(&program, false, self.budget);
        evaluator.snaps = true;
        let value = evaluator.value(slot, WHOLE_BITS)?;
        if !value.contains_integer() || value.size() >= MOST_WHOLE_BITS {
            return Err(NoValue::Undefined);
        }
        Ok(Some(value.to_f64().round() as i64))
    }

    fn is_lowered(&self, expr: &Expr) -> bool {
        if expr.as_number().is_some() {
            return true;
        }
        let has_context =
            !self.values.is_empty() || !self.outcomes.is_empty() || self.premises.has_matrices();
        !has_context && !expr.any(|part| !is_arithmetic(part))
    }

    fn by_rule(&mut self, expr: &Expr) -> Evaluated<Tensor> {
        match expr.parts() {
            (Head::Symbol(symbol), indices) => self.symbol(symbol, indices),
            (Head::Add, terms) => Tensor::zip(&self.each(terms)?, Expr::sum),
            (Head::Mul, factors) => Tensor::product(self.each(factors)?),
            (Head::Pow, [base, exponent]) => self.power(base, exponent),
            _ if let Some((recurrence, index)) = Recurrence::of(expr) => {
                self.recurrent(&recurrence, index).map(Tensor::scalar)
            }
            (Head::Call(Builtin::Earlier), [index]) => self.earlier(index).map(Tensor::scalar),
            (Head::Call(builtin), args) => {
                Tensor::zip(&self.each(args)?, |args| call(*builtin, args))
            }
            (Head::Compare(comparator), sides) => self.comparison(*comparator, sides),
            (Head::Apply(function, positions), args) => self.function(function, positions, args),
            (Head::Derivative, [body, variable, order]) => self.derivative(body, variable, order),
            (head, _) if let Some(variable) = head.bound_variable() => self.binder(expr, variable),
            _ => expr.try_map(|arg| self.scalar(arg)).map(Tensor::scalar),
        }
    }

    fn power(&mut self, base: &Expr, exponent: &Expr) -> Evaluated<Tensor> {
        let base = self.lower(base)?;
        if base.is_scalar() {
            return Ok(Tensor::scalar(base.entries[0].pow(&self.scalar(exponent)?)));
        }
        let Ok(Some(count)) = self.whole(exponent) else {
            return Err(NoValue::Unsupported(Unsupported::FractionalMatrixPower));
        };
        let product_work = 2 * NODE_WORK * base.rows.pow(3) as i64;
        let work = count.saturating_abs().saturating_mul(product_work);
        self.budget.spend(work, Work::Lowering)?;
        base.power(count)
    }

    /// Matrices are unequal if some entries are. Any other comparison is made of every entry.
    fn comparison(&mut self, comparator: Comparator, sides: &[Expr]) -> Evaluated<Tensor> {
        let compare = |pair: Vec<Expr>| pair[0].compare(comparator, &pair[1]);
        let comparisons = Tensor::zip(&self.each(sides)?, compare)?;
        if comparisons.is_scalar() {
            return Ok(comparisons);
        }
        let connective = match comparator {
            Comparator::Unequal => Head::Or,
            _ => Head::And,
        };
        Ok(Tensor::scalar(Expr::raw(connective, comparisons.entries)))
    }
}

fn as_value((symbol, value): &(Symbol, i64)) -> (Symbol, Option<Expr>) {
    (symbol.clone(), Some(Expr::integer(*value)))
}

/// Whether the outermost operation can be compiled as it stands.
fn is_arithmetic(expr: &Expr) -> bool {
    match expr.head() {
        Head::Symbol(_) => !expr.is_indexed(),
        Head::Call(Builtin::Recurrent | Builtin::Earlier) => false,
        Head::Call(builtin) => builtin.native().is_some(),
        Head::Number(_) | Head::Pi | Head::E | Head::I | Head::Add | Head::Mul | Head::Pow => true,
        _ => false,
    }
}

/// A Kronecker delta of numbers is folded, so that it can prune a product.
fn call(builtin: Builtin, args: Vec<Expr>) -> Expr {
    match (builtin, args.as_slice()) {
        (Builtin::Delta, [left, right])
            if left.as_number().is_some() && right.as_number().is_some() =>
        {
            Expr::integer((left == right).into())
        }
        _ => builtin.of(args),
    }
}
