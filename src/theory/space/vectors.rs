//! Writes out products of vectors and derivatives of fields. Every vector that it is given has its entries.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::curvature::Curvature;
use super::{Space, Unwritable, Written, repeated_slope};
use crate::core::{Builtin, Expr, Head, Metric, Nabla, Operation, Purpose, Shape, Symbol};
use crate::numeric::Tensor;
use crate::theory::{Mismatch, Operands};

pub struct Writer<'a> {
    pub(super) space: &'a Space<'a>,

    /// The value of each index, the innermost last.
    pub(super) indices: Vec<(Symbol, usize)>,
    /// Whether what is being written will be differentiated.
    pub(super) is_under_derivative: bool,
    /// Each contraction at the values of its free indices, under a derivative or not.
    pub(super) contractions: FxHashMap<(Expr, Vec<usize>, bool), Tensor>,
    /// Whether a sign was chosen on which books differ.
    pub relies_on_convention: bool,
    work: usize,
}

impl<'a> Writer<'a> {
    pub fn new(space: &'a Space) -> Writer<'a> {
        Writer {
            space,
            indices: Vec::new(),
            is_under_derivative: false,
            contractions: FxHashMap::default(),
            relies_on_convention: false,
            work: 0,
        }
    }

    /// Sides with free indices become the columns of all their components.
    pub fn sides(&mut self, sides: &[Expr; 2]) -> Written<[Expr; 2]> {
        let free = self.common_indices(sides)?;
        let [left, right] = sides.each_ref().map(|side| {
            let components = as_expr(self.at_each_value(side, &free)?);
            match self.space.metric {
                Metric::Curved => {
                    self.spend(components.size() as usize)?;
                    Curvature::new(self.space).at_flat_point(&components)
                }
                Metric::Flat(_) => Ok(components),
            }
        });
        Ok([left?, right?])
    }

    pub fn condition(&mut self, condition: &Expr) -> Written<Expr> {
        match condition.parts() {
            (Head::Compare(comparator), [left, right]) => {
                let [left, right] = self.sides(&[left.clone(), right.clone()])?;
                Ok(left.compare(*comparator, &right))
            }
            _ => condition.try_map(|part| self.condition(part)),
        }
    }

    pub(super) fn scalar(&mut self, expr: &Expr) -> Written<Expr> {
        let value = self.value(expr)?;
        let shape = shape(&value);
        value
            .into_scalar()
            .map_err(|_| Unwritable::Shapes(Mismatch::FunctionOfMatrix(shape)))
    }

    pub(super) fn spend(&mut self, work: usize) -> Written<()> {
        self.work = self.work.saturating_add(work);
        if self.work > self.space.most_work {
            Err(Unwritable::TooLarge)
        } else {
            Ok(())
        }
    }

    fn each(&mut self, exprs: &[Expr]) -> Written<Vec<Tensor>> {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    pub(super) fn value(&mut self, expr: &Expr) -> Written<Tensor> {
        self.spend(1)?;
        match expr.parts() {
            (Head::Symbol(symbol), []) if let Some(value) = self.value_of_index(symbol) => {
                Ok(Tensor::scalar(Expr::integer(value as i64)))
            }
            (Head::Operation(operation), args) => self.operation(*operation, expr, args),
            (Head::Add, terms) => sum(&self.each(terms)?),
            (Head::Mul, factors) => self.product(factors),
            (Head::Pow, [base, exponent]) => power(self.value(base)?, &self.scalar(exponent)?),
            (Head::Matrix(columns), blocks) => Tensor::from_blocks(&self.each(blocks)?, *columns)
                .map_err(|_| Unwritable::Operation),
            (Head::Call(builtin), args) => self.call(*builtin, args),
            (Head::Apply(..) | Head::Probability(..), args) => {
                let entries = self
                    .each(args)?
                    .into_iter()
                    .flat_map(|argument| argument.entries)
                    .collect_vec();
                let has_primes = expr.is_derivative() && entries.len() != args.len();
                (!has_primes)
                    .then(|| Tensor::scalar(Expr::raw(expr.head().clone(), entries)))
                    .ok_or(Unwritable::Operation)
            }
            (Head::Derivative, [body, variable, order]) => self.derivative(body, variable, order),
            (Head::Sum(index), _) if let Some(values) = self.values_of_summed(expr, index) => {
                self.summed(&expr.args()[0], &[(index.clone(), values)])
            }
            (
                Head::Sum(_)
                | Head::Integral(_)
                | Head::Over(..)
                | Head::Antiderivative(_)
                | Head::Limit(..)
                | Head::At(..)
                | Head::Expectation,
                [body, ends @ ..],
            ) => {
                let ends: Vec<Expr> = ends.iter().map(|end| self.scalar(end)).try_collect()?;
                Ok(self.value(body)?.map(|entry| {
                    Expr::raw(
                        expr.head().clone(),
                        [std::slice::from_ref(entry), &ends].concat(),
                    )
                }))
            }
            _ => expr.try_map(|arg| self.scalar(arg)).map(Tensor::scalar),
        }
    }

    fn operation(&mut self, operation: Operation, whole: &Expr, args: &[Expr]) -> Written<Tensor> {
        match (operation, args) {
            (Operation::Cross, [left, right]) => cross(self.value(left)?, self.value(right)?),
            (Operation::Nabla(nabla, primes), [field]) => {
                let field = self.differentiated(field)?;
                self.nabla(nabla, primes, &field)
            }
            (Operation::Tensor, [tensor, indices @ ..]) => {
                self.component(tensor, indices).map(Tensor::scalar)
            }
            (Operation::Partial, [field, index]) => self.partial(field, index),
            (Operation::Contraction, _) => self.contraction(whole),
            _ => Err(Unwritable::Operation),
        }
    }

    /// The value of what a derivative acts on.
    pub(super) fn differentiated(&mut self, field: &Expr) -> Written<Tensor> {
        let outside = std::mem::replace(&mut self.is_under_derivative, true);
        let value = self.value(field);
        self.is_under_derivative = outside;
        let value = value?;
        self.spend(
            value
                .entries
                .iter()
                .map(|entry| entry.size() as usize)
                .sum(),
        )?;
        Ok(value)
    }

    fn product(&mut self, factors: &[Expr]) -> Written<Tensor> {
        let mut product = Tensor::scalar(Expr::integer(1));
        let has_components = |factor: &Expr| factor.operation() == Some(Operation::Tensor);
        for factor in factors {
            let value = self.value(factor)?;
            // Most terms of a contraction vanish by a `δ`, an `ε` or the metric.
            if value.is_plain_zero() && has_components(factor) {
                return Ok(value);
            }
            product = times(product, value)?;
        }
        Ok(product)
    }

    fn call(&mut self, builtin: Builtin, args: &[Expr]) -> Written<Tensor> {
        match (builtin, args) {
            (Builtin::Identity, []) => return Ok(Tensor::identity(self.space.dimension)),
            // A cross product is written as a determinant whose first row is vectors.
            (Builtin::Abs | Builtin::Determinant, [matrix])
                if *matrix.head() == Head::Matrix(3) && matrix.args().len() == 9 =>
            {
                let unwritten = Tensor {
                    rows: 3,
                    columns: 3,
                    entries: matrix.args().to_vec(),
                };
                return self.value(&as_expr(determinant(&unwritten)?));
            }
            _ => {}
        }
        match (builtin, self.each(args)?.as_slice()) {
            (Builtin::Filled, [zero]) if zero.is_plain_zero() => Ok(zero.clone()),
            (Builtin::Dot | Builtin::Inner, [left, right]) => dot(left.clone(), right.clone()),
            (Builtin::Kronecker, [left, right]) if left.columns == 1 && right.columns == 1 => {
                times(left.clone(), right.clone())
            }
            (Builtin::Transpose, [matrix]) => Ok(matrix.transposed()),
            (Builtin::Trace, [matrix]) if matrix.rows == matrix.columns => {
                Ok(Tensor::scalar(Expr::sum(matrix.diagonal())))
            }
            (Builtin::Abs | Builtin::Norm, [scalar, ..]) if scalar.is_scalar() => {
                Ok(scalar.map(|entry| entry.then(Builtin::Abs)))
            }
            (Builtin::Abs | Builtin::Norm, [vector, ..]) if is_vector(vector) => {
                Ok(Tensor::scalar(length(vector)))
            }
            (Builtin::Abs | Builtin::Determinant, [matrix]) => determinant(matrix),
            (Builtin::Re | Builtin::Im | Builtin::Conjugate, [inner]) => {
                Ok(inner.map(|entry| entry.then(builtin)))
            }
            (Builtin::ByShape, [probe, for_scalar, for_matrix]) => Ok(if probe.is_scalar() {
                for_scalar
            } else {
                for_matrix
            }
            .clone()),
            (Builtin::Entry, [vector, place, _]) if is_vector(vector) => {
                let place = place.entries[0]
                    .as_integer()
                    .and_then(|place| usize::try_from(place - 1).ok());
                place
                    .and_then(|place| vector.entries.get(place))
                    .cloned()
                    .map(Tensor::scalar)
                    .ok_or(Unwritable::Operation)
            }
            (Builtin::Entry, [matrix, row, column]) => {
                let [matrix, row, column] = [matrix, row, column].map(|part| as_expr(part.clone()));
                Ok(Tensor::scalar(Builtin::Entry.of([matrix, row, column])))
            }
            (_, values) if builtin.native().is_some() && values.iter().all(Tensor::is_scalar) => {
                Ok(Tensor::scalar(
                    builtin.of(values
                        .iter()
                        .map(|value| value.entries[0].clone())
                        .collect_vec()),
                ))
            }
            _ => Err(Unwritable::Operation),
        }
    }

    fn nabla(&self, nabla: Nabla, primes: u8, field: &Tensor) -> Written<Tensor> {
        let chart = self
            .space
            .charts
            .get(usize::from(primes))
            .ok_or(Unwritable::Operation)?;
        let (axes, entries) = (0..self.space.dimension, &field.entries);
        let field = &if field.rows == 1 {
            field.transposed()
        } else {
            field.clone()
        };
        match nabla {
            Nabla::Gradient if field.columns == 1 => {
                let slopes = axes
                    .cartesian_product(entries)
                    .map(|(axis, entry)| chart.partial(axis, entry));
                Ok(Tensor {
                    rows: self.space.dimension,
                    columns: entries.len(),
                    entries: slopes.try_collect()?,
                })
            }
            Nabla::Laplacian => {
                let laplacian = |entry: &Expr| {
                    let seconds = axes
                        .clone()
                        .map(|axis| chart.partial(axis, &chart.partial(axis, entry)?));
                    seconds.process_results(|seconds| Expr::sum(seconds))
                };
                Ok(Tensor {
                    entries: entries.iter().map(laplacian).try_collect()?,
                    ..*field
                })
            }
            _ if field.is_plain_zero() => Ok(field.clone()),
            Nabla::Divergence if field.rows == self.space.dimension => {
                let divergence = |column: usize| {
                    let slopes = axes
                        .clone()
                        .map(|axis| chart.partial(axis, field.at(axis, column)));
                    slopes.process_results(|slopes| Expr::sum(slopes))
                };
                (0..field.columns)
                    .map(divergence)
                    .try_collect()
                    .map(Tensor::column)
            }
            Nabla::Curl if entries.len() == 3 => {
                crossed(|axis, other| chart.partial(axis, &entries[other]))
            }
            _ => Err(Unwritable::Dimension),
        }
    }

    /// A derivative by a plain symbol is left for later, when it is known what else depends on that symbol.
    fn derivative(&mut self, body: &Expr, variable: &Expr, order: &Expr) -> Written<Tensor> {
        let (body, by, order) = (
            self.differentiated(body)?,
            self.value(variable)?,
            self.scalar(order)?,
        );
        if by.is_scalar() && by.entries[0] == *variable {
            return Ok(body.map(|entry| {
                if entry.is_constant() {
                    Expr::integer(0)
                } else {
                    entry.derivative(variable, order.clone())
                }
            }));
        }
        let order = order
            .as_integer()
            .filter(|order| by.is_scalar() || (*order == 1 && body.is_scalar()))
            .ok_or(Unwritable::Operation)?;
        let slopes = body
            .entries
            .iter()
            .cartesian_product(&by.entries)
            .map(|(entry, by)| slope_by_component(entry, by, order));
        let entries = slopes.try_collect()?;
        Ok(if by.is_scalar() {
            Tensor { entries, ..body }
        } else {
            Tensor { entries, ..by }
        })
    }
}

/// By a multiple of a symbol, or of a field or one of its derivatives, as in a Lagrangian.
fn slope_by_component(expr: &Expr, by: &Expr, order: i64) -> Written<Expr> {
    let (scale, component) = match by.factors() {
        [component] => (Expr::integer(1), component),
        [scale, component] if scale.as_number().is_some() => (scale.powi(-order), component),
        _ => return Err(Unwritable::Operation),
    };
    let slope = match component.parts() {
        (Head::Symbol(symbol), []) => repeated_slope(expr, symbol, order)?,
        (Head::Apply(..), _) => {
            let stand_in = Symbol::auxiliary(Purpose::Parameter, component);
            repeated_slope(
                &expr.replace(component, &Expr::symbol(&stand_in)),
                &stand_in,
                order,
            )?
            .with(&stand_in, component)
        }
        _ => return Err(Unwritable::Operation),
    };
    Ok(Expr::pruned_product([scale, slope]))
}

pub(super) fn as_expr(mut tensor: Tensor) -> Expr {
    if tensor.is_scalar() {
        tensor.entries.remove(0)
    } else {
        Expr::raw(Head::Matrix(tensor.columns), tensor.entries)
    }
}

fn shape(tensor: &Tensor) -> Shape {
    Shape {
        rows: Expr::integer(tensor.rows as i64),
        columns: Expr::integer(tensor.columns as i64),
    }
}

fn is_vector(tensor: &Tensor) -> bool {
    (tensor.rows == 1) != (tensor.columns == 1)
}

pub(super) fn sum(terms: &[Tensor]) -> Written<Tensor> {
    Tensor::zip(terms, Expr::sum).map_err(|_| {
        let shapes = terms
            .iter()
            .filter(|term| !term.is_plain_zero())
            .map(shape)
            .unique();
        shapes
            .take(2)
            .collect_array()
            .map_or(Unwritable::Operation, |shapes| {
                Unwritable::Shapes(Mismatch::Unlike(Operands::Terms, shapes))
            })
    })
}

/// Two vectors side by side make a dyad.
fn times(left: Tensor, right: Tensor) -> Written<Tensor> {
    let shapes = [shape(&left), shape(&right)];
    let right = if left.columns == 1 && right.columns == 1 && !left.is_scalar() {
        right.transposed()
    } else {
        right
    };
    Tensor::product(vec![left, right]).map_err(|_| Unwritable::Shapes(Mismatch::Product(shapes)))
}

/// A vector before a dyad acts on its first index, as in `a · ∇b`.
fn dot(left: Tensor, right: Tensor) -> Written<Tensor> {
    if !is_vector(&left) || right.is_scalar() {
        return times(left, right);
    }
    let right = if is_vector(&right) {
        Tensor::column(right.entries)
    } else {
        right
    };
    times(Tensor::column(left.entries).transposed(), right).map(|row| row.transposed())
}

fn cross(left: Tensor, right: Tensor) -> Written<Tensor> {
    if left.is_scalar() || right.is_scalar() {
        return times(left, right);
    }
    if left.entries.len() != 3 || right.entries.len() != 3 {
        return Err(Unwritable::Dimension);
    }
    let product = crossed(|first, second| {
        Ok(Expr::pruned_product([
            left.entries[first].clone(),
            right.entries[second].clone(),
        ]))
    })?;
    Ok(Tensor {
        entries: product.entries,
        ..left
    })
}

/// The vector whose components are `εᵢⱼₖ product(j, k)`.
fn crossed(product: impl Fn(usize, usize) -> Written<Expr>) -> Written<Tensor> {
    let components = [(1, 2), (2, 0), (0, 1)]
        .map(|(first, second)| Ok(product(first, second)? - product(second, first)?));
    components.into_iter().try_collect().map(Tensor::column)
}

fn length(vector: &Tensor) -> Expr {
    let square = |entry: &Expr| {
        if entry.has(&Head::I) {
            entry.then(Builtin::Abs)
        } else {
            entry.clone()
        }
        .powi(2)
    };
    Expr::sum(vector.entries.iter().map(square)).sqrt()
}

/// An even power of a vector is that of its length.
fn power(base: Tensor, exponent: &Expr) -> Written<Tensor> {
    match exponent.as_integer() {
        _ if base.is_scalar() => Ok(base.map(|entry| entry.pow(exponent))),
        Some(count) if is_vector(&base) && count % 2 == 0 => {
            Ok(dot(base.clone(), base)?.map(|square| square.powi(count / 2)))
        }
        Some(count @ -2..=3) if base.rows == base.columns => {
            base.power(count).map_err(|_| Unwritable::Operation)
        }
        _ => Err(Unwritable::Operation),
    }
}

fn determinant(matrix: &Tensor) -> Written<Tensor> {
    matrix
        .determinant()
        .map(Tensor::scalar)
        .map_err(|_| Unwritable::Operation)
}
