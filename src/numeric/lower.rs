//! Lowers sums, matrices, derivatives and expectations to scalar expressions, once lengths and sizes are chosen.

use super::tensor::{MISFIT, Tensor};
use super::{Budget, Evaluated, Evaluator, Program};
use crate::core::{
    Builtin, Comparator, Expr, Head, Kind, NoValue, Premises, Region, Symbol, Unsupported, Work,
    differentiate, fingerprint,
};

/// The most rows or columns of a matrix.
const MOST_SIZE: usize = 100;
/// A longer sum stays a loop, unless its terms have indices.
const MOST_UNROLLED: i64 = 40;

/// A matrix, or one of a family of them, with the size that it has at a point.
#[derive(Clone, Debug)]
pub struct SizedMatrix {
    /// The symbol that has the properties.
    pub family: Symbol,
    pub member: Symbol,
    pub rows: usize,
    pub columns: usize,
}

pub struct Lowerer<'a> {
    pub(super) premises: &'a Premises,
    pub(super) budget: &'a Budget,
    /// Chooses the models of arbitrary functions.
    pub(super) seed: u64,
    /// The values of counts and of the indices of open sums. A variable that stays bound has none.
    pub(super) values: Vec<(Symbol, Option<Expr>)>,
    /// The outcome that each random or summed-out variable is at.
    pub(super) outcomes: Vec<(Symbol, i64)>,
    /// The variables of the joint distribution.
    pub(super) joint: Vec<Expr>,
    pub matrices: Vec<SizedMatrix>,
}

impl<'a> Lowerer<'a> {
    pub fn new(
        premises: &'a Premises,
        counts: &[(Symbol, i64)],
        exprs: &[Expr],
        seed: u64,
        budget: &'a Budget,
    ) -> Lowerer<'a> {
        let values = counts
            .iter()
            .map(|(name, count)| (name.clone(), Some(Expr::integer(*count))))
            .collect();
        let joint = super::model::joint_variables(exprs);
        Lowerer {
            premises,
            budget,
            seed,
            values,
            outcomes: Vec::new(),
            joint,
            matrices: Vec::new(),
        }
    }

    pub fn scalar(&mut self, expr: &Expr) -> Evaluated<Expr> {
        if self.is_lowered(expr) {
            Ok(expr.clone())
        } else {
            self.lower(expr)?.into_scalar()
        }
    }

    /// Lowers with these values for free indices.
    pub fn instance(&mut self, expr: &Expr, indices: &[(Symbol, i64)]) -> Evaluated<Expr> {
        let depth = self.values.len();
        self.values.extend(
            indices
                .iter()
                .map(|(name, index)| (name.clone(), Some(Expr::integer(*index)))),
        );
        let lowered = self.scalar(expr);
        self.values.truncate(depth);
        lowered
    }

    fn is_lowered(&self, expr: &Expr) -> bool {
        let is_plain =
            self.values.is_empty() && self.outcomes.is_empty() && !self.premises.has_matrices();
        expr.as_number().is_some()
            || is_plain
                && !expr.any(|part| match part.head() {
                    Head::Symbol(_) => !part.args().is_empty(),
                    Head::Call(builtin) => builtin.native().is_none(),
                    head => !matches!(
                        head,
                        Head::Number(_)
                            | Head::Pi
                            | Head::E
                            | Head::I
                            | Head::Add
                            | Head::Mul
                            | Head::Pow
                    ),
                })
    }

    pub fn lower(&mut self, expr: &Expr) -> Evaluated<Tensor> {
        if self.is_lowered(expr) {
            return Ok(Tensor::scalar(expr.clone()));
        }
        let tensor = self.by_rule(expr)?;
        self.budget.spend(
            4 * tensor.entries.len() as i64 * tensor.columns.min(tensor.rows) as i64,
            Work::Lowering,
        )?;
        Ok(tensor)
    }

    fn each(&mut self, exprs: &[Expr]) -> Evaluated<Vec<Tensor>> {
        exprs.iter().map(|expr| self.lower(expr)).collect()
    }

    pub(super) fn under<T>(
        &mut self,
        name: &Symbol,
        value: Option<Expr>,
        task: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.values.push((name.clone(), value));
        let result = task(self);
        self.values.pop();
        result
    }

    /// The whole number that a constant expression equals.
    fn whole(&mut self, expr: &Expr) -> Evaluated<Option<i64>> {
        let lowered = self.scalar(expr)?;
        if let Some(number) = lowered.as_number() {
            return number.to_integer().map(Some).ok_or(if number.is_integer() {
                NoValue::Exhausted(Work::Terms)
            } else {
                NoValue::Undefined
            });
        }
        if !lowered.is_constant() || lowered.infinite_sign().is_some() {
            return Ok(None);
        }
        let mut program = Program::default();
        let slot = program.add(&lowered)?;
        let mut evaluator = Evaluator::new(&program, false, self.budget);
        evaluator.snaps = true;
        let value = evaluator.value(slot, 256)?;
        (value.contains_integer() && value.size() < 50)
            .then(|| Some(value.to_f64().round() as i64))
            .ok_or(NoValue::Undefined)
    }

    pub(super) fn index(&mut self, expr: &Expr) -> Evaluated<i64> {
        self.whole(expr)?
            .ok_or(NoValue::Unsupported(Unsupported::UnusableIndex))
    }

    fn size(&mut self, expr: &Expr) -> Evaluated<usize> {
        match usize::try_from(self.index(expr)?) {
            Ok(size @ 1..=MOST_SIZE) => Ok(size),
            Ok(0) | Err(_) => Err(NoValue::Undefined),
            Ok(_) => Err(NoValue::Unsupported(Unsupported::LargeMatrix)),
        }
    }

    /// A tensor of the shape that the name has, or a scalar.
    pub(super) fn shaped(
        &mut self,
        name: &Symbol,
        mut entry: impl FnMut(&[i64]) -> Expr,
    ) -> Evaluated<Tensor> {
        let Some(shape) = name.shape() else {
            return Ok(Tensor::scalar(entry(&[])));
        };
        let (rows, columns) = (self.size(&shape.rows)?, self.size(&shape.columns)?);
        let is_vector = shape.columns.is_one();
        Ok(Tensor::from_fn(rows, columns, |row, column| {
            entry(&[row as i64 + 1, column as i64 + 1][..2 - usize::from(is_vector)])
        }))
    }

    fn symbol(&mut self, name: &Symbol, indices: &[Expr]) -> Evaluated<Tensor> {
        let bound = self
            .values
            .iter()
            .rfind(|(own, _)| own == name && indices.is_empty());
        if let Some((_, Some(value))) = bound {
            return Ok(Tensor::scalar(value.clone()));
        }
        let indices = indices
            .iter()
            .map(|index| self.index(index))
            .collect::<Evaluated<Vec<_>>>()?;
        if !indices.is_empty() && *name.kind() == Kind::Lengths {
            let counts: Vec<_> = self
                .values
                .iter()
                .take(self.premises.counts.len())
                .collect();
            return Ok(Tensor::scalar(Expr::integer(
                1 + (fingerprint(&(self.seed, counts, name, &indices)) % 3) as i64,
            )));
        }
        let mut member = if indices.is_empty() {
            name.clone()
        } else {
            name.member(&indices)
        };
        if let Some((_, outcome @ 1..)) = self.outcomes.iter().rfind(|(own, _)| own == name) {
            member = member.at_outcome(*outcome);
        }
        let tensor = self.shaped(name, |place| {
            Expr::symbol(&if place.is_empty() {
                member.clone()
            } else {
                member.entry(place)
            })
        })?;
        if name.is_matrix() && !self.matrices.iter().any(|matrix| matrix.member == member) {
            self.matrices.push(SizedMatrix {
                family: name.clone(),
                member,
                rows: tensor.rows,
                columns: tensor.columns,
            });
        }
        Ok(tensor)
    }

    fn by_rule(&mut self, expr: &Expr) -> Evaluated<Tensor> {
        match expr.parts() {
            (Head::Symbol(name), indices) => self.symbol(name, indices),
            (Head::Add, terms) => Tensor::zip(&self.each(terms)?, Expr::sum),
            (Head::Mul, factors) => self.each(factors).and_then(product),
            (Head::Pow, [base, exponent]) => {
                let base = self.lower(base)?;
                if base.is_scalar() {
                    return Ok(Tensor::scalar(base.entries[0].pow(&self.scalar(exponent)?)));
                }
                let count = self
                    .whole(exponent)
                    .ok()
                    .flatten()
                    .ok_or(NoValue::Unsupported(Unsupported::FractionalMatrixPower))?;
                self.budget.spend(
                    count
                        .saturating_abs()
                        .saturating_mul(8 * base.rows.pow(3) as i64),
                    Work::Lowering,
                )?;
                let unit = if count < 0 { base.inverse()? } else { base };
                (0..count.abs())
                    .try_fold(Tensor::identity(unit.rows), |power, _| power.times(&unit))
            }
            (Head::Call(builtin), args) => self.call(*builtin, args),
            (Head::Matrix(columns), blocks) => Tensor::from_blocks(&self.each(blocks)?, *columns),
            (Head::Compare(relation), sides) => {
                let entries = Tensor::zip(&self.each(sides)?, |pair| {
                    pair[0].compare(*relation, &pair[1])
                })?
                .entries;
                let joint = if *relation == Comparator::Unequal {
                    Head::Or
                } else {
                    Head::And
                };
                Ok(Tensor::scalar(if entries.len() == 1 {
                    entries[0].clone()
                } else {
                    Expr::raw(joint, entries)
                }))
            }
            (Head::Apply(name, positions), args) => self.function(name, positions, args),
            (Head::Probability(name, count), args) => {
                self.probability(name, *count, args).map(Tensor::scalar)
            }
            (Head::Expectation, [body]) => self.expectation(body),
            (Head::Derivative, [body, variable, order]) => self.derivative(body, variable, order),
            (Head::Sum(index) | Head::Product(index), [body, first, last])
                if let (Some(first), Some(last)) = (self.whole(first)?, self.whole(last)?)
                    && (last - first <= MOST_UNROLLED
                        || body.any(|part| {
                            matches!(part.head(), Head::Symbol(_) | Head::Call(Builtin::Entry))
                                && part.args().iter().any(|arg| arg.depends_on(index))
                        })) =>
            {
                self.budget.spend((last - first).max(0), Work::Terms)?;
                let is_sum = matches!(expr.head(), Head::Sum(_));
                let terms = (first..=last).map(|value| {
                    self.under(index, Some(Expr::integer(value)), |lowerer| {
                        lowerer.lower(body)
                    })
                });
                match terms.collect::<Evaluated<Vec<_>>>()? {
                    terms if terms.is_empty() => {
                        Ok(Tensor::scalar(Expr::integer((!is_sum).into())))
                    }
                    terms if is_sum => Tensor::zip(&terms, Expr::sum),
                    factors => product(factors),
                }
            }
            (Head::Over(name, _) | Head::Integral(name), [body, ends @ ..])
                if self.is_modelled_by_outcomes(expr, name)
                    && ends
                        .iter()
                        .all(|end| end.is_zero() || end.infinite_sign().is_some()) =>
            {
                self.over_outcomes(name, body)
            }
            (Head::Over(_, Region::Support), _) => {
                Err(NoValue::Unsupported(Unsupported::UnboundedSum))
            }
            (Head::Over(name, region), [body]) => self.over(name, *region, body),
            (Head::Integral(name), _) if name.is_matrix() => {
                Err(NoValue::Unsupported(Unsupported::VectorIntegralRange))
            }
            (head, [body, ends @ ..]) if let Some(name) = head.bound_variable() => {
                let ends = ends
                    .iter()
                    .map(|end| self.scalar(end))
                    .collect::<Evaluated<Vec<_>>>()?;
                let body = self.under(name, None, |lowerer| lowerer.lower(body))?;
                Ok(body.map(|entry| {
                    Expr::raw(head.clone(), [std::slice::from_ref(entry), &ends].concat())
                }))
            }
            _ => expr.try_map(|arg| self.scalar(arg)).map(Tensor::scalar),
        }
    }

    fn derivative(&mut self, body: &Expr, variable: &Expr, order: &Expr) -> Evaluated<Tensor> {
        let order = match self.index(order)? {
            ..0 => return Err(NoValue::Undefined),
            order @ 0..=64 => order,
            _ => {
                return Err(NoValue::Unsupported(Unsupported::HighDerivative));
            }
        };
        if variable.as_symbol().is_some_and(|name| {
            self.values
                .iter()
                .rfind(|(own, _)| own == name)
                .is_some_and(|(_, value)| value.is_some())
        }) {
            return Err(NoValue::Unsupported(Unsupported::DerivativeByInteger));
        }
        let (function, by) = (self.lower(body)?, self.lower(variable)?);
        let slope = |entry: &Expr, variable: &Expr| {
            let mut parts = 0;
            entry.visit(&mut |part| {
                parts += part.args().len() as i64;
                !part.is_constant()
            });
            self.budget.spend(8 * parts, Work::Differentiation)?;
            let derivative = match variable.parts() {
                (Head::Symbol(name), _) => differentiate(entry, name),
                // By `σ^2` or `\ln x`: the quotient of two derivatives.
                _ if let [name] = variable.free_symbols().as_slice() => differentiate(entry, name)
                    .zip(differentiate(variable, name))
                    .map(|(top, bottom)| top / bottom),
                _ => None,
            };
            derivative.ok_or(NoValue::Unsupported(Unsupported::UnknownDerivative))
        };
        let mut derivative = function.clone();
        for _ in 0..order {
            let (rows, columns) = match () {
                () if by.is_scalar() => (derivative.rows, derivative.columns),
                () if derivative.is_scalar() => (by.rows, by.columns),
                () => (derivative.entries.len(), by.entries.len()),
            };
            let entries = derivative
                .entries
                .iter()
                .flat_map(|entry| by.entries.iter().map(move |variable| (entry, variable)));
            derivative = Tensor {
                rows,
                columns,
                entries: entries
                    .map(|(entry, variable)| slope(entry, variable))
                    .collect::<Evaluated<_>>()?,
            };
        }
        let witness = &function.entries[0];
        let is_guarded = !witness.any(|part| {
            part.is_infinite_process() || matches!(part.head(), Head::Antiderivative(_))
        });
        Ok(if is_guarded {
            derivative.map(|entry| Builtin::Where.of([witness.clone(), entry.clone()]))
        } else {
            derivative
        })
    }

    fn call(&mut self, builtin: Builtin, args: &[Expr]) -> Evaluated<Tensor> {
        use Builtin::*;
        match (builtin, args) {
            (Identity, [size]) => return self.size(size).map(Tensor::identity),
            (Filled, [value, rows, columns]) => {
                return Ok(Tensor::from_fn(
                    self.size(rows)?,
                    self.size(columns)?,
                    |_, _| value.clone(),
                ));
            }
            (Entry, [matrix, row, column]) => {
                let matrix = self.lower(matrix)?;
                let [row, column] =
                    [self.index(row)?, self.index(column)?].map(|index| (index - 1) as usize);
                let (row, column) = if matrix.rows == 1 && column == 0 {
                    (column, row)
                } else {
                    (row, column)
                };
                return (row < matrix.rows && column < matrix.columns)
                    .then(|| Tensor::scalar(matrix.at(row, column).clone()))
                    .ok_or(NoValue::Undefined);
            }
            _ => {}
        }
        let tensors = self.each(args)?;
        let first = &tensors[0];
        let diagonal =
            || (0..first.rows.min(first.columns)).map(|place| first.at(place, place).clone());
        Ok(match (builtin, &tensors[1..]) {
            (Transpose, _) => first.transposed(),
            (Determinant, _) => {
                self.budget
                    .spend(4 * first.rows.pow(3) as i64, Work::Lowering)?;
                Tensor::scalar(first.determinant()?)
            }
            (Trace, _) => Tensor::scalar(Expr::sum(diagonal())),
            (Norm, _) => {
                let square = |entry: &Expr| {
                    if self.premises.is_complex {
                        entry.then(Abs)
                    } else {
                        entry.clone()
                    }
                    .powi(2)
                };
                Tensor::scalar(Expr::sum(first.entries.iter().map(square)).sqrt())
            }
            (Vectorize, _) => Tensor {
                rows: first.entries.len(),
                columns: 1,
                entries: first.transposed().entries,
            },
            (Diagonal, _) if first.columns == 1 => {
                Tensor::from_fn(first.rows, first.rows, |row, column| {
                    if row == column {
                        first.at(row, 0).clone()
                    } else {
                        Expr::integer(0)
                    }
                })
            }
            (Diagonal, _) => Tensor {
                rows: first.rows,
                columns: 1,
                entries: diagonal().collect(),
            },
            (Kronecker, [second])
                if first.rows * second.rows > MOST_SIZE
                    || first.columns * second.columns > MOST_SIZE =>
            {
                return Err(NoValue::Exhausted(Work::Lowering));
            }
            (Kronecker, [second]) => first.kronecker(second),
            (Hadamard, _) => Tensor::zip(&tensors, Expr::product)?,
            (Inner, _) => Tensor::scalar(Expr::sum(Tensor::zip(&tensors, Expr::product)?.entries)),
            _ => Tensor::zip(&tensors, |args| {
                match (
                    builtin,
                    args[0].as_number(),
                    args.last().and_then(Expr::as_number),
                ) {
                    (Delta, Some(a), Some(b)) => Expr::integer((a == b).into()),
                    _ => builtin.of(args),
                }
            })?,
        })
    }
}

/// A row that follows anything but a column starts a scalar, as in `A x^T y`.
fn product(factors: Vec<Tensor>) -> Evaluated<Tensor> {
    let (mut scalars, mut open): (Vec<Expr>, Vec<Tensor>) = (Vec::new(), Vec::new());
    for mut factor in factors {
        if let Some(left) =
            open.pop_if(|left| !factor.is_scalar() && (factor.rows > 1 || left.columns == 1))
        {
            factor = left.times(&factor)?;
        }
        if factor.is_scalar() {
            scalars.append(&mut factor.entries)
        } else {
            open.push(factor)
        }
    }
    let scale = Expr::product(scalars);
    match open.as_slice() {
        [] => Ok(Tensor::scalar(scale)),
        [matrix] => Ok(matrix.map(|entry| {
            if entry.is_zero() {
                entry.clone()
            } else {
                &scale * entry
            }
        })),
        _ => Err(MISFIT),
    }
}

impl SizedMatrix {
    /// The entry at a row and a column, both counted from 1. An entry of a vector has one index.
    pub fn entry(&self, row: i64, column: i64) -> Symbol {
        let is_vector = self
            .family
            .shape()
            .is_some_and(|shape| shape.columns.is_one());
        if is_vector {
            self.member.entry(&[row])
        } else {
            self.member.entry(&[row, column])
        }
    }
}
