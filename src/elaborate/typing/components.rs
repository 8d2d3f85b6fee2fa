//! Gives each vector, unit vector, coordinate and field of a step its Cartesian components.

use itertools::Itertools;

use super::space::{Step, cartesian_chart};
use crate::core::{Builtin, Expr, Frame, Head, Operation, Symbol};
use crate::elaborate::{Nature, conventions};
use crate::theory::{Chart, Space, Unwritable};

type Written<T = Expr> = Result<T, Unwritable>;

impl Step<'_> {
    /// The glyph of the axis along which the symbol is a unit vector.
    pub(super) fn unit_axis(&self, symbol: &Symbol) -> Option<char> {
        let (scope, signs) = (self.typing.scope, &self.typing.usage.space);
        let has_basis = if self.is_note() {
            signs.is_spatial()
        } else {
            scope.settings.frame.is_some() && !scope.is_own(symbol)
        };
        let is_hatted = conventions::letter_of(symbol).is_some_and(conventions::is_hatted);
        conventions::axis_of_unit_vector(symbol)
            .filter(|_| has_basis && (is_hatted || signs.has_ijk()))
    }

    /// Whether bold `r` and `x` point from the origin, and the coordinates of other frames are meant as such.
    fn has_coordinates(&self) -> bool {
        self.has_derivative || self.typing.scope.settings.frame.is_some()
    }

    pub(super) fn position_primes(&self, symbol: &Symbol) -> Option<u8> {
        let is_declared = !self.is_note() && self.typing.scope.is_own(symbol);
        conventions::primes_of_position(symbol).filter(|_| self.has_coordinates() && !is_declared)
    }

    fn is_position_tensor(&self, symbol: &Symbol) -> bool {
        self.has_derivative
            && conventions::bolded(symbol).and_then(|bold| conventions::primes_of_position(&bold))
                == Some(0)
    }

    /// Whether the step has a formula in the coordinates, beside which other letters are likely constants.
    fn has_explicit_position(&self) -> bool {
        let mut found = false;
        for expr in self.exprs {
            expr.visit(&mut |part| {
                found |= part.as_symbol().is_some_and(|symbol| {
                    conventions::may_be_coordinate(symbol) || self.position_primes(symbol).is_some()
                });
                let is_by_position = matches!(part.head(), Head::Derivative)
                    && part.args()[0]
                        .free_symbols()
                        .iter()
                        .all(|symbol| !conventions::may_be_coordinate(symbol));
                !matches!(part.head(), Head::Apply(..)) && !is_by_position
            });
        }
        found
    }

    fn is_field(&self, symbol: &Symbol, has_components: bool) -> bool {
        let scope = self.typing.scope;
        if scope.is_field(symbol) {
            return true;
        }
        let is_declared_constant = !self.is_note()
            && scope
                .get(symbol)
                .is_some_and(|declared| declared.shape.is_some());
        if !self.has_derivative
            || is_declared_constant
            || self.chart.coordinates.contains(symbol)
            || *symbol == Symbol::written(conventions::TIME)
        {
            return false;
        }
        let acts_on_it = |part: &Expr| {
            let is_by_index =
                *part.head() == Head::Derivative && part.args()[1].operation().is_some();
            (is_by_index
                || matches!(
                    part.operation(),
                    Some(Operation::Nabla(..) | Operation::Partial)
                ))
                && subject(&part.args()[0]) == Some(symbol)
        };
        let is_alone = conventions::bare_letter(symbol)
            .is_some_and(|letter| self.typing.usage.space.differentiated.contains(&letter))
            || self.exprs.iter().any(|expr| expr.any(acts_on_it));
        let is_usual = has_components || conventions::is_usual_field(symbol);
        is_alone || (is_usual && !scope.settings.has_fields && !self.has_explicit_position())
    }

    /// The expression in which every symbol is a scalar, and every field has its arguments.
    pub(super) fn resolved(&self, expr: &Expr, space: &Space) -> Written {
        match expr.parts() {
            (Head::Operation(Operation::Index(..)), _) => Ok(expr.clone()),
            (Head::Operation(Operation::Tensor), [whole, indices @ ..])
                if let Some(symbol) = whole.as_symbol() =>
            {
                Ok(Operation::Tensor
                    .of([&[self.tensor(symbol, indices.len(), space)], indices].concat()))
            }
            (Head::Symbol(symbol) | Head::Apply(symbol, _), _) => self.symbol(symbol, expr, space),
            (Head::Call(Builtin::Entry), [vector, axis, column])
                if column.is_one() && !axis.is_constant() =>
            {
                let unit =
                    self.unit_vector(axis_of_index(axis).ok_or(Unwritable::Operation)?, space)?;
                Ok(Builtin::Dot.of([self.resolved(vector, space)?, unit]))
            }
            (head, _)
                if head.symbol().is_some_and(|bound| {
                    self.is_vector(bound) || self.other_coordinate(bound).is_some()
                }) =>
            {
                Err(Unwritable::Operation)
            }
            _ => expr.try_map(|arg| self.resolved(arg, space)),
        }
    }

    fn tensor(&self, symbol: &Symbol, rank: usize, space: &Space) -> Expr {
        let name = conventions::unbolded(symbol);
        match rank {
            2 if *symbol == space.metric_symbol
                && (self.is_note() || self.typing.scope.settings.is_metric(symbol)) =>
            {
                Operation::Metric.of([])
            }
            1 if self.is_position_tensor(&name) => Operation::Position.of([]),
            _ if self.is_field(symbol, true)
                || self
                    .vector_of(symbol)
                    .is_some_and(|whole| self.is_field(&whole, true)) =>
            {
                Expr::call(&name, space.field_arguments())
            }
            _ => Expr::symbol(&name),
        }
    }

    /// The vector of the step, or the declared field, of which a plain symbol is a component or the length.
    fn vector_of(&self, symbol: &Symbol) -> Option<Symbol> {
        let is_present = |whole: &Symbol| {
            self.symbols.contains(whole)
                || self.typing.scope.nature(whole) == Some(Nature::VectorField)
        };
        conventions::wholes_of(symbol)
            .into_iter()
            .find(|whole| whole != symbol && is_present(whole) && self.is_vector(whole))
    }

    fn symbol(&self, symbol: &Symbol, whole: &Expr, space: &Space) -> Written {
        if let Some(axis) = self.unit_axis(symbol) {
            return self.unit_vector(axis, space);
        }
        if let Some(primes) = self
            .position_primes(symbol)
            .filter(|_| whole.args().is_empty())
        {
            return Ok(self.column(
                space
                    .charts
                    .get(usize::from(primes))
                    .ok_or(Unwritable::Operation)?
                    .position(),
            ));
        }
        if let Some(value) = self
            .other_coordinate(symbol)
            .filter(|_| whole.args().is_empty())
        {
            return Ok(value);
        }
        if let Some(vector) = conventions::vector_of_direction(symbol)
            .filter(|_| self.is_note() && self.typing.usage.space.is_spatial())
        {
            return self.direction(&vector, whole, space);
        }
        if self.is_vector(symbol) {
            return Ok(self.column(self.vector(symbol, whole, space)?));
        }
        if let Some(part) = self.part_of_vector(symbol, whole, space)? {
            return Ok(part);
        }
        if self.typing.scope.matrix(symbol).is_some() {
            return self.entries_of(whole).ok_or(Unwritable::Dimension);
        }
        self.with_arguments(symbol, whole, false, space)
    }

    fn column(&self, entries: [Expr; 3]) -> Expr {
        Expr::raw(Head::Matrix(1), entries[..self.dimension].to_vec())
    }

    fn unit_vector(&self, glyph: char, space: &Space) -> Written {
        let axis_in = |chart: &Chart| {
            chart
                .coordinates
                .iter()
                .position(|coordinate| *coordinate == conventions::coordinate(glyph, 0))
        };
        match (axis_in(&cartesian_chart(0)), axis_in(&self.chart)) {
            (Some(axis), _) if axis < self.dimension => Ok(self.column(Chart::axis(axis))),
            (None, Some(axis)) => Ok(self.column(self.chart.basis()[axis].clone())),
            _ if glyph == 'r' => {
                let position = Symbol::written(conventions::POSITION);
                self.direction(&position, &Expr::symbol(&position), space)
            }
            _ => Err(Unwritable::Operation),
        }
    }

    /// The unit vector along a vector, with the indices or arguments of `whole`.
    fn direction(&self, vector: &Symbol, whole: &Expr, space: &Space) -> Written {
        let written = self.symbols.iter().find(|own| {
            conventions::unbolded(own) == conventions::unbolded(vector) && self.is_vector(own)
        });
        let vector = written.unwrap_or(vector);
        let along = self.symbol(
            vector,
            &Expr::raw(
                whole.head().with_symbol(vector.clone()),
                whole.args().to_vec(),
            ),
            space,
        )?;
        Ok(&along / along.then(Builtin::Norm))
    }

    /// What `x`, `y` and `z` are in a curved frame, and what `r` is beside the position in any.
    fn other_coordinate(&self, symbol: &Symbol) -> Option<Expr> {
        if !self.has_coordinates() || self.chart.coordinates.contains(symbol) {
            return None;
        }
        let position = self.chart.position();
        if let Some(axis) = cartesian_chart(0)
            .coordinates
            .iter()
            .position(|own| own == symbol)
        {
            return Some(position[axis].clone());
        }
        let is_radius = *symbol == conventions::unbolded(&Symbol::written(conventions::POSITION));
        let is_declared = !self.is_note()
            && self.typing.scope.is_own(symbol)
            && !self
                .symbols
                .iter()
                .any(|own| self.position_primes(own).is_some());
        (is_radius && !is_declared).then(|| self.column(position).then(Builtin::Norm))
    }

    /// A field has its components along the coordinates, and a constant vector along the Cartesian axes.
    fn vector(&self, symbol: &Symbol, whole: &Expr, space: &Space) -> Written<[Expr; 3]> {
        let (components, is_local) = self.own_components(symbol, whole, space)?;
        Ok(if is_local {
            self.chart.vector(&components)
        } else {
            components
        })
    }

    fn own_components(
        &self,
        symbol: &Symbol,
        whole: &Expr,
        space: &Space,
    ) -> Written<([Expr; 3], bool)> {
        let called = self.with_arguments(symbol, whole, true, space)?;
        let component = |axis: i64| {
            Expr::raw(
                called
                    .head()
                    .with_symbol(conventions::unbolded(symbol).member(&[axis])),
                called.args().to_vec(),
            )
        };
        let is_local = called
            .args()
            .iter()
            .any(|argument| argument.as_symbol() == Some(&self.chart.coordinates[0]));
        Ok(([1, 2, 3].map(component), is_local))
    }

    /// `Eₓ`, `E₁` and, in a note, the length `E`.
    fn part_of_vector(
        &self,
        symbol: &Symbol,
        whole: &Expr,
        space: &Space,
    ) -> Written<Option<Expr>> {
        let Some(vector) = self.vector_of(symbol) else {
            return Ok(None);
        };
        let (glyph, arguments) = match (conventions::axis_of_component(symbol), whole.parts()) {
            (None, (Head::Symbol(_), [index])) => (
                Some(axis_of_index(index).ok_or(Unwritable::Operation)?),
                &[][..],
            ),
            (glyph, (_, arguments)) => (glyph, arguments),
        };
        let whole = Expr::raw(whole.head().with_symbol(vector.clone()), arguments.to_vec());
        let Some(glyph) = glyph.map(conventions::numbered_axis) else {
            return Ok(self
                .is_note()
                .then_some(self.symbol(&vector, &whole, space)?.then(Builtin::Norm)));
        };
        let (components, is_local) = self.own_components(&vector, &whole, space)?;
        let chart = if is_local {
            &self.chart
        } else {
            &cartesian_chart(0)
        };
        let axis = chart
            .coordinates
            .iter()
            .position(|own| *own == conventions::coordinate(glyph, 0));
        Ok(Some(
            match axis.filter(|_| self.position_primes(&vector).is_none()) {
                Some(axis) => components[axis].clone(),
                None => Builtin::Dot.of([
                    self.symbol(&vector, &whole, space)?,
                    self.unit_vector(glyph, space)?,
                ]),
            },
        ))
    }

    /// A field that is written without arguments gets those that it has elsewhere in the step, or else all.
    fn with_arguments(
        &self,
        symbol: &Symbol,
        whole: &Expr,
        has_components: bool,
        space: &Space,
    ) -> Written {
        let is_call = |part: &Expr| *part.head() == Head::Apply(symbol.clone(), Vec::new());
        let (head, written) = match whole.parts() {
            (Head::Symbol(_), indices) if self.is_field(symbol, has_components) => {
                let calls = self.exprs.iter().flat_map(|expr| expr.find(is_call));
                let is_coordinate = |own: &Symbol| {
                    let is_written_so = conventions::bare_letter(own)
                        .is_some_and(conventions::is_field_argument)
                        || conventions::may_be_coordinate(own);
                    self.position_primes(own).is_some()
                        || (is_written_so && !self.is_field(own, false))
                };
                let is_of_position = |call: &Expr| {
                    call.args()
                        .iter()
                        .all(|own| own.as_symbol().is_some_and(is_coordinate))
                };
                match calls.filter(|_| indices.is_empty()).find(is_of_position) {
                    Some(call) => (call.head().clone(), call.args().to_vec()),
                    None => {
                        return Ok(Expr::call(
                            symbol,
                            [indices, &space.field_arguments()].concat(),
                        ));
                    }
                }
            }
            (head, arguments) => (head.clone(), arguments.to_vec()),
        };
        let argument = |argument: &Expr| match argument
            .as_symbol()
            .and_then(|own| self.position_primes(own))
        {
            Some(0) if self.chart.frame != Frame::Cartesian || !whole.is_derivative() => {
                Ok(self.chart.coordinates.iter().map(Expr::symbol).collect())
            }
            _ => Ok(vec![self.resolved(argument, space)?]),
        };
        Ok(Expr::raw(
            head,
            written.iter().map(argument).flatten_ok().try_collect()?,
        ))
    }
}

/// The symbol of which the expression is a component or a derivative.
fn subject(expr: &Expr) -> Option<&Symbol> {
    match expr.parts() {
        (Head::Symbol(symbol), _) => Some(symbol),
        (Head::Derivative | Head::Operation(Operation::Tensor), [inner, ..]) => subject(inner),
        _ => None,
    }
}

/// The glyph in a subscript that was read as an index.
fn axis_of_index(index: &Expr) -> Option<char> {
    match index.as_integer() {
        Some(number) => char::from_digit(number.try_into().ok()?, 10),
        None => Some(conventions::bare_letter(index.as_symbol()?)?.glyph),
    }
}
