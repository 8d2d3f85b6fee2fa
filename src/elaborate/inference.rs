//! The shape of each operation, and what it requires of the shapes of its operands.

use super::shape::{Inference, Inferred, Mismatch, Shape};
use crate::core::{Builtin, Expr, Head, Region, Symbol as Name};

impl Inference<'_> {
    pub(super) fn infer(&mut self, expr: &Expr) -> Inferred<(Expr, Shape)> {
        let rebuilt = |args: Vec<Expr>| Expr::make(expr.head().clone(), args);
        Ok(match expr.parts() {
            (Head::Symbol(name), indices) => return self.symbol(expr, name, indices),
            (Head::Apply(name, _), args) => (rebuilt(self.each(args)?), self.shape_of(name)?),
            (Head::Probability(..) | Head::And | Head::Or, args) => {
                (rebuilt(self.each(args)?), Shape::scalar())
            }
            (Head::Add, terms) => self
                .alike(terms, "the terms of a sum")
                .map(|(terms, shape)| (rebuilt(terms), shape))?,
            (Head::Compare(_), sides) => (
                rebuilt(self.alike(sides, "the sides of a condition")?.0),
                Shape::scalar(),
            ),
            (Head::Mul, factors) => self.product(factors)?,
            (Head::Pow, [base, exponent]) => {
                let ((base, shape), exponent) = (self.infer(base)?, self.scalar(exponent)?);
                self.square(&shape, "a power or an inverse")?;
                (base.pow(&exponent), self.current(&shape))
            }
            (Head::Call(builtin), args) => return self.call(*builtin, args),
            (Head::Matrix(columns), entries) => self.blocks(*columns, entries)?,
            (Head::Cases, branches) => {
                let (values, shape) = self.alike(
                    &branches
                        .iter()
                        .skip(1)
                        .step_by(2)
                        .cloned()
                        .collect::<Vec<_>>(),
                    "the cases",
                )?;
                let conditions =
                    self.each(&branches.iter().step_by(2).cloned().collect::<Vec<_>>())?;
                (
                    rebuilt(
                        conditions
                            .into_iter()
                            .zip(values)
                            .flat_map(<[Expr; 2]>::from)
                            .collect(),
                    ),
                    shape,
                )
            }
            (Head::Derivative, [body, variable, order]) => {
                let ((body, mut shape), (variable, by)) =
                    (self.infer(body)?, self.infer(variable)?);
                for _ in 0..if by.is_scalar() {
                    0
                } else {
                    order.as_integer().unwrap_or(3).clamp(0, 3)
                } {
                    shape = match () {
                        () if shape.is_scalar() => by.clone(),
                        () if shape.columns.is_one() && by.columns.is_one() => Shape {
                            rows: shape.rows,
                            columns: by.rows.clone(),
                        },
                        () if shape.columns.is_one() && by.rows.is_one() => Shape {
                            rows: shape.rows,
                            columns: by.columns.clone(),
                        },
                        () => {
                            return Err(Mismatch {
                                message: "a derivative of a matrix by a matrix is not understood"
                                    .to_owned(),
                                is_clash: false,
                            });
                        }
                    };
                }
                (rebuilt(vec![body, variable, order.clone()]), shape)
            }
            (head, [body, ends @ ..])
                if head.bound_variable().is_some()
                    || matches!(head, Head::Expectation | Head::Antiderivative(_)) =>
            {
                let variable = head
                    .bound_variable()
                    .map(|name| self.shape_of(name))
                    .transpose()?
                    .unwrap_or_else(Shape::scalar);
                if let Head::Over(_, Region::PositiveDefinite) = head {
                    self.square(&variable, "an integral over positive definite matrices")?;
                }
                let (body, shape) = self.infer(body)?;
                if let (Head::Sum(index) | Head::Product(index), [first, last]) = (head, ends)
                    && first.is_one()
                {
                    self.tie_to_entries(&body, &Expr::symbol(index), last)?;
                }
                (rebuilt([vec![body], self.each(ends)?].concat()), shape)
            }
            (_, args) => (
                rebuilt(
                    args.iter()
                        .map(|arg| self.scalar(arg))
                        .collect::<Inferred<_>>()?,
                ),
                Shape::scalar(),
            ),
        })
    }

    fn each(&mut self, exprs: &[Expr]) -> Inferred<Vec<Expr>> {
        exprs.iter().map(|expr| Ok(self.infer(expr)?.0)).collect()
    }

    fn symbol(&mut self, expr: &Expr, name: &Name, indices: &[Expr]) -> Inferred<(Expr, Shape)> {
        let is_identity = name.text() == "I" && indices.len() < 2 || name.text().starts_with("I_{");
        if is_identity && self.has_matrices && !self.setting.shapes.contains_key(name) {
            return self.call(Builtin::Identity, &[]);
        }
        if !indices.is_empty() && indices.len() <= 2 {
            let bold = |letter: &str| Name::new(&format!(r"\mathbf{{{letter}}}"));
            let is_known = |own: &Name| {
                self.vectors.contains(own)
                    || self.setting.shapes.contains_key(own) && !self.setting.is_note
            };
            let is_capital = name.letter().is_uppercase();
            let whole = match () {
                () if name.is_bold() => (is_capital && indices.len() == 2).then(|| name.clone()),
                () if self.setting.shapes.contains_key(name)
                    || self.setting.properties.contains_key(name)
                    || self.ranks.is_matrix(name) =>
                {
                    (indices.len() == 2 || !is_capital && !self.ranks.is_vector_family(name))
                        .then(|| name.clone())
                }
                () => Some(bold(name.text()))
                    .filter(|own| is_known(own) && is_capital == (indices.len() == 2)),
            };
            if let Some(whole) = whole.filter(|whole| !self.ranks.is_vector_family(whole)) {
                self.shape_of(&whole)?;
                let column = indices.get(1).cloned().unwrap_or(Expr::integer(1));
                return Ok((
                    Builtin::Entry.of([Expr::symbol(&whole), indices[0].clone(), column]),
                    Shape::scalar(),
                ));
            }
        }
        Ok((expr.clone(), self.shape_of(name)?))
    }

    /// A sum from 1 to `last` over the entries of a matrix gives it that size, if it has none yet.
    fn tie_to_entries(&mut self, body: &Expr, index: &Expr, last: &Expr) -> Inferred<()> {
        for entry in body
            .find(|part| *part.head() == Head::Call(Builtin::Entry) && part.args().contains(index))
        {
            let shape = self.infer(&entry.args()[0])?.1;
            let size = if entry.args()[1] == *index {
                shape.rows
            } else {
                shape.columns
            };
            match last.as_symbol() {
                Some(name)
                    if name.text() == "#N" && size != *last && !self.solved.contains_key(name) =>
                {
                    drop(self.solved.insert(name.clone(), size))
                }
                Some(name)
                    if name.text().chars().all(char::is_alphabetic)
                        && !"ijkl".contains(name.text()) =>
                {
                    self.unify(&size, last);
                }
                _ if last.as_integer().is_some() => _ = self.unify(&size, last),
                _ => {}
            }
        }
        Ok(())
    }

    /// A row that follows anything but a column starts a scalar, as in `A x^T y`.
    fn product(&mut self, factors: &[Expr]) -> Inferred<(Expr, Shape)> {
        let (mut typed, mut open): (Vec<Expr>, Vec<Shape>) = (Vec::new(), Vec::new());
        for factor in factors {
            let (factor, mut shape) = self.infer(factor)?;
            typed.push(factor);
            if shape.is_scalar() {
                continue;
            }
            if let Some(left) =
                open.pop_if(|left| !shape.rows.is_one() || self.resolved(&left.columns).is_one())
            {
                let message = format!(
                    "a product cannot be formed of shapes {} and {}",
                    self.describe(&left),
                    self.describe(&shape)
                );
                if self.resolved(&left.columns).is_one() != self.resolved(&shape.rows).is_one()
                    && self.resolved(&left.columns).is_one()
                    || !self.unify(&left.columns, &shape.rows)
                {
                    return Err(Mismatch {
                        message,
                        is_clash: true,
                    });
                }
                shape = self.current(&Shape {
                    rows: left.rows,
                    columns: shape.columns,
                });
            }
            open.extend((!shape.is_scalar()).then_some(shape));
        }
        match open.as_slice() {
            [left, right, ..] => {
                let message = format!(
                    "a product cannot be formed of shapes {} and {}",
                    self.describe(left),
                    self.describe(right)
                );
                Err(Mismatch {
                    message,
                    is_clash: true,
                })
            }
            _ => Ok((
                Expr::product(typed),
                open.pop()
                    .map_or_else(Shape::scalar, |shape| self.current(&shape)),
            )),
        }
    }

    fn blocks(&mut self, columns: usize, entries: &[Expr]) -> Inferred<(Expr, Shape)> {
        let heights: Vec<Expr> = (0..entries.len() / columns)
            .map(|_| self.unknown())
            .collect();
        let widths: Vec<Expr> = (0..columns).map(|_| self.unknown()).collect();
        let mut typed = Vec::new();
        for (position, entry) in entries.iter().enumerate() {
            let place = Shape {
                rows: heights[position / columns].clone(),
                columns: widths[position % columns].clone(),
            };
            let (entry, shape) = self.infer(entry)?;
            if entry.is_zero() {
                typed.push(Builtin::Filled.of([entry, place.rows, place.columns]));
            } else {
                self.require(&place, &shape, "the blocks of a matrix")?;
                typed.push(entry);
            }
        }
        // A row or column of plain zeros is one wide.
        for (position, entry) in entries
            .iter()
            .enumerate()
            .filter(|(_, entry)| entry.is_zero())
        {
            let (row, column) = (position / columns, position % columns);
            if entries
                .chunks(columns)
                .nth(row)
                .is_some_and(|line| line.iter().all(|other| other == entry))
            {
                self.unify(&heights[row], &Expr::integer(1));
            }
            if entries
                .iter()
                .skip(column)
                .step_by(columns)
                .all(|other| other == entry)
            {
                self.unify(&widths[column], &Expr::integer(1));
            }
        }
        Ok((
            Expr::raw(Head::Matrix(columns), typed),
            self.current(&Shape {
                rows: Expr::sum(heights),
                columns: Expr::sum(widths),
            }),
        ))
    }

    fn call(&mut self, builtin: Builtin, args: &[Expr]) -> Inferred<(Expr, Shape)> {
        use Builtin::*;
        let scalar = |expr: Expr| Ok((expr, Shape::scalar()));
        match (builtin, args) {
            (Identity, size) => {
                let size = size.first().cloned().unwrap_or_else(|| self.unknown());
                Ok((
                    Identity.of([size.clone()]),
                    Shape {
                        rows: size.clone(),
                        columns: size,
                    },
                ))
            }
            (Filled, [value, ..]) => {
                let shape = Shape {
                    rows: self.unknown(),
                    columns: if value.is_zero() {
                        self.unknown()
                    } else {
                        Expr::integer(1)
                    },
                };
                Ok((
                    Filled.of([value.clone(), shape.rows.clone(), shape.columns.clone()]),
                    shape,
                ))
            }
            (ByShape, [probe, for_scalar, for_matrix]) => {
                let is_scalar = self.infer(probe)?.1.is_scalar();
                self.infer(if is_scalar { for_scalar } else { for_matrix })
            }
            (Entry, [matrix, indices @ ..]) => {
                scalar(Entry.of([&[self.infer(matrix)?.0], indices].concat()))
            }
            (Inner | Hadamard, _) => {
                let (typed, shape) = self.alike(args, "the two factors")?;
                Ok((
                    builtin.of(typed),
                    if builtin == Inner {
                        Shape::scalar()
                    } else {
                        shape
                    },
                ))
            }
            (Kronecker | Dot, [a, b]) => {
                let ((left, p), (right, q)) = (self.infer(a)?, self.infer(b)?);
                match builtin {
                    Kronecker => Ok((
                        Kronecker.of([left, right]),
                        Shape {
                            rows: p.rows * q.rows,
                            columns: p.columns * q.columns,
                        },
                    )),
                    _ if [&p, &q]
                        .iter()
                        .all(|shape| shape.columns.is_one() && !shape.is_scalar()) =>
                    {
                        self.call(Inner, args)
                    }
                    _ => self.product(&[a.factors(), b.factors()].concat()),
                }
            }
            (
                Transpose | Abs | Determinant | Trace | Norm | Vectorize | Diagonal | Dimension
                | Conjugate | Re | Im,
                [inner, order @ ..],
            ) => {
                let (inner, shape) = self.infer(inner)?;
                match builtin {
                    Dimension => scalar(shape.rows),
                    Transpose | Determinant | Trace | Vectorize | Diagonal if shape.is_scalar() => {
                        scalar(inner)
                    }
                    Abs | Norm if shape.is_scalar() => scalar(inner.then(Abs)),
                    Norm if !order.is_empty()
                        && !shape.columns.is_one()
                        && !shape.rows.is_one()
                        && !self.unify(&shape.columns, &Expr::integer(1)) =>
                    {
                        Err(Mismatch {
                            message: "the spectral norm is not understood".to_owned(),
                            is_clash: false,
                        })
                    }
                    Abs | Norm if builtin == Norm || shape.columns.is_one() => {
                        scalar(inner.then(Norm))
                    }
                    Abs | Determinant | Trace => {
                        self.square(
                            &shape,
                            if builtin == Trace {
                                "a trace"
                            } else {
                                "a determinant"
                            },
                        )?;
                        scalar(inner.then(if builtin == Trace { Trace } else { Determinant }))
                    }
                    Transpose => Ok((inner.then(Transpose), shape.transposed())),
                    Vectorize => Ok((
                        inner.then(builtin),
                        Shape::column(shape.rows * shape.columns),
                    )),
                    Diagonal if shape.columns.is_one() => Ok((
                        inner.then(builtin),
                        Shape {
                            rows: shape.rows.clone(),
                            columns: shape.rows,
                        },
                    )),
                    Diagonal => self
                        .square(&shape, "a diagonal")
                        .map(|()| (inner.then(builtin), Shape::column(shape.rows))),
                    _ => Ok((inner.then(builtin), shape)),
                }
            }
            _ => scalar(
                builtin.of(args
                    .iter()
                    .map(|arg| self.scalar(arg))
                    .collect::<Inferred<Vec<_>>>()?),
            ),
        }
    }
}
