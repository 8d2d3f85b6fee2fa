//! Taylor series, found by expanding the derivative and integrating term by term.

use super::{Expanded, Expander, Expansion, Number, Obstacle, Term};
use crate::core::{Expr, Purpose, Symbol, differentiate};

impl<V: Clone> Expander<'_, V> {
    /// The Taylor series of a function that is smooth in its last argument where that tends to.
    pub(super) fn taylor(&mut self, call: &Expr) -> Expanded<Expansion<V>> {
        let (last, parameters) = call.args().split_last().ok_or(Obstacle::Unknown)?;
        let argument = self.expand(last)?;
        let split = self.split(&argument)?;
        if !split.converges() {
            return Err(Obstacle::Unknown);
        }
        let mut values = Vec::new();
        for parameter in parameters {
            let value = self.expand(parameter)?.as_constant();
            values.push(value.ok_or(Obstacle::Unknown)?);
        }
        values.push(split.constant.clone());
        let mut coefficients = vec![self.apply(call.head(), &values)?];
        if self.length > 1 && !split.rest.is_zero() {
            let place = Symbol::auxiliary(Purpose::Parameter, call);
            let args = [parameters, &[Expr::symbol(&place)]].concat();
            let function = Expr::raw(call.head().clone(), args);
            let slope = differentiate(&function, &place).ok_or(Obstacle::Unknown)?;
            coefficients.extend(self.integrated(&slope, &place, split.constant, 1)?);
        }
        self.power_series(&coefficients, &split.rest)
    }

    /// An integral from a fixed point to one that tends to it.
    pub(super) fn short_integral(
        &mut self,
        place: &Symbol,
        body: &Expr,
        [from, to]: [&Expr; 2],
    ) -> Expanded<Expansion<V>> {
        let start = self.expand(from)?.as_constant().ok_or(Obstacle::Unknown)?;
        let length = self.expand(&(to - from))?;
        let split = self.split(&length)?;
        let is_short = split.converges() && split.constant.is_zero();
        if !is_short || self.is_complex || self.length == 1 || body.depends_on(&self.variable) {
            return Err(Obstacle::Unknown);
        }
        let side = self.sign_of(&length)? as i64;
        let mut coefficients = vec![Number::integer(0)];
        coefficients.extend(self.integrated(body, place, start, side)?);
        let distance = self.scaled(&length, Number::integer(side))?;
        let integral = self.power_series(&coefficients, &distance)?;
        self.scaled(&integral, Number::integer(side))
    }

    /// The coefficients, from the first power on, of an antiderivative by the distance to one side of
    /// a point. The slope is expanded to fewer terms, which ends the recursion of a function whose
    /// derivative is of its own kind.
    fn integrated(
        &mut self,
        slope: &Expr,
        place: &Symbol,
        point: Number<V>,
        side: i64,
    ) -> Expanded<Vec<Number<V>>> {
        let moving = self.moving(Some(point), Number::integer(side))?;
        let was_whole = std::mem::take(&mut self.is_whole);
        self.length -= 1;
        let slope = self.with_variable(place, moving, |expander| expander.expand(slope));
        self.length += 1;
        self.is_whole = was_whole;
        let slope = slope?;
        let count = match &slope.error {
            Some(error) => -error.degree().ok_or(Obstacle::Unknown)?,
            None => self.length as i64,
        };
        if count < 0 || slope.terms.iter().any(Term::is_wave) {
            return Err(Obstacle::Unknown);
        }
        let mut coefficients = vec![Number::integer(0); count as usize];
        for term in slope.terms {
            let degree = term.scale.degree().ok_or(Obstacle::Unknown)?;
            let degree = usize::try_from(-degree).or(Err(Obstacle::Unknown))?;
            if let Some(coefficient) = coefficients.get_mut(degree) {
                *coefficient =
                    self.times(&term.coefficient, &Number::ratio(1, degree as i64 + 1))?;
            }
        }
        Ok(coefficients)
    }
}
