//! Reads Laplace transforms and convolutions.

use super::argument;
use crate::core::{Builtin, Expr, Head, Letter, Purpose, Region, Symbol};
use crate::elaborate::methods::impulse;
use crate::elaborate::read::Reader;
use crate::elaborate::read::evidence::{FREQUENCY, is_laplace_sign};
use crate::elaborate::read::nodes::{Rest, is_sign, mentions, round, take_if, whole_script};
use crate::elaborate::unread::{NotUnderstood, Read, Unread};
use crate::elaborate::{Foreign, Malformed, Topic, conventions};
use crate::notation::{Kind, Node, Operator};

fn is_star(node: &Node) -> bool {
    node.operator() == Some(Operator::Star) && node.is_bare()
}

impl Reader<'_> {
    /// `ℒ{f(t)}` in `s` and `ℒ⁻¹{F(s)}` in `t`, or at the argument that follows.
    pub(super) fn laplace(
        &mut self,
        letter: Letter,
        node: &Node,
        rest: &mut Rest,
    ) -> Read<Option<Expr>> {
        if !is_laplace_sign(node, rest.first()) || self.is_taken(letter) {
            return Ok(None);
        }
        let Some(brackets) = rest.split_off_first() else {
            return Ok(None);
        };
        let row = brackets.bracketed().map_or(&[][..], |row| row);
        let (kind, inner, outer) = match whole_script(&node.superscript) {
            Some(-1) => (Builtin::InverseLaplace, FREQUENCY, conventions::TIME),
            _ => (Builtin::Laplace, conventions::TIME, FREQUENCY),
        };
        let function = self.function_of(row, inner)?;
        // A note may write `y` for a function that is never given an argument, or transform by another letter.
        let variable = Symbol::written(inner);
        if self.is_note() && !function.depends_on(&variable) && !function.is_constant() {
            return Err(Unread::at(
                brackets.span,
                NotUnderstood::Dependence(function.free_symbols().pop().unwrap_or(variable)),
            ));
        }
        // The transform of a note may be two-sided, which matters where the function has a step or an impulse.
        if kind == Builtin::InverseLaplace
            || function.any(|part| part.is_arbitrary() || part.is_piecewise())
        {
            self.guess_in_note();
        }
        let mut is_point = |row: &[Node]| {
            let has_power = row.iter().any(|own| own.superscript.is_some());
            matches!(row, [_] if !has_power)
                || self.either(!has_power, Topic::Call(Symbol::written(letter)))
        };
        let has_point =
            brackets.is_bare() && round(rest).is_some_and(|row| rest[0].is_bare() && is_point(row));
        let point = take_if(rest, |_| has_point)
            .cloned()
            .unwrap_or_else(|| argument(outer, node));
        let binder = Expr::raw(
            Head::Integral(variable),
            vec![function, Expr::integer(0), Expr::infinity(1)],
        );
        let transform = kind.of([binder, self.expression(&[point])?]);
        self.raised(transform, brackets).map(Some)
    }

    /// Reads a row in which functions need no argument, and a star between their names convolves them.
    pub(super) fn function_of(&mut self, row: &[Node], variable: Letter) -> Read {
        if self.is_convolution_of_names(row) {
            return self.convolution(row, variable);
        }
        let row = self.with_argument(row, variable);
        self.binding(&[Symbol::written(variable)], |reader| {
            reader.expression(&row)
        })
    }

    /// Whether stars join parts that each name a function without its argument, as in `f * (g + h)`.
    pub(super) fn is_convolution_of_names(&self, row: &[Node]) -> bool {
        row.iter().any(is_star)
            && !row.iter().skip(1).any(is_sign)
            && row.split(is_star).all(|part| self.names_function(part))
    }

    fn names_function(&self, row: &[Node]) -> bool {
        row.iter().enumerate().any(|(position, node)| {
            let is_function = self.may_be_function(node)
                || (node.letter().is_some_and(conventions::is_impulse) && node.subscript.is_none());
            round(&row[position + 1..]).is_none()
                && (is_function
                    || node
                        .bracketed()
                        .is_some_and(|inner| self.names_function(inner)))
        })
    }

    /// `(f * g)(t)`, with primes on the brackets for its derivatives.
    pub(super) fn convolution_call(
        &mut self,
        row: &[Node],
        node: &Node,
        rest: &mut Rest,
    ) -> Read<Option<Expr>> {
        if round(rest).is_none() || node.subscript.is_some() || !self.is_convolution_of_names(row) {
            return Ok(None);
        }
        let time = Symbol::written(conventions::TIME);
        let mut function = self.convolution(row, conventions::TIME)?;
        if node.primes > 0 {
            function = function.derivative(&Expr::symbol(&time), Expr::integer(node.primes.into()));
        }
        let call = self.applied(rest, |reader, arguments| match arguments.as_slice() {
            [point] => reader.raised(function.with(&time, point), node),
            _ => Err(Unread::at(node.span, Foreign::Convolution)),
        });
        call.map(Some)
    }

    fn convolution(&mut self, row: &[Node], variable: Letter) -> Read {
        let mut whole = None;
        for part in row.split(is_star) {
            let function = match part {
                [only]
                    if only.letter().is_some_and(conventions::is_impulse)
                        && !self.is_taken(conventions::KRONECKER) =>
                {
                    impulse(
                        only.primes.into(),
                        &Expr::symbol(&Symbol::written(variable)),
                    )
                }
                _ => self.function_of(part, variable)?,
            };
            whole = Some(match whole {
                Some(first) => self.convolved(&first, &function, &Symbol::written(variable)),
                None => function,
            });
        }
        whole.ok_or_else(|| Unread::nowhere(Malformed::MissingOperand))
    }

    /// Over the whole line, though a note may mean functions that vanish before 0.
    fn convolved(&mut self, first: &Expr, second: &Expr, variable: &Symbol) -> Expr {
        self.guess_in_note();
        let place = Symbol::auxiliary(Purpose::Bound, (first, second));
        let (point, moving) = (Expr::symbol(variable), Expr::symbol(&place));
        let body = first.with(variable, &moving) * second.with(variable, &(&point - moving));
        if self.usually(false, Topic::Convolution) {
            Expr::raw(Head::Integral(place), vec![body, Expr::integer(0), point])
        } else {
            Expr::raw(Head::Over(place, Region::Space), vec![body])
        }
    }

    /// `x(t) * h(t)` in a note, where the star comes next after these factors.
    pub(in crate::elaborate::read) fn convolved_signals(
        &mut self,
        first: &Expr,
        rest: &mut Rest,
    ) -> Read<Option<Expr>> {
        let time = Symbol::written(conventions::TIME);
        let length = rest
            .iter()
            .position(|node| node.is_infix() || matches!(node.kind, Kind::Dots))
            .unwrap_or(rest.len());
        let is_signal = |expr: &Expr| {
            expr.any(|part| {
                (part.is_arbitrary() || *part.head() == Head::Call(Builtin::Impulse))
                    && part.depends_on(&time)
            })
        };
        if !self.is_note()
            || !is_signal(first)
            || !mentions(&rest[..length], conventions::TIME)
            || self.is_bound(&time)
        {
            return Ok(None);
        }
        let second = self.binding(std::slice::from_ref(&time), |reader| {
            reader.expression(&rest[..length])
        })?;
        if !is_signal(&second) {
            return Ok(None);
        }
        *rest = &rest[length..];
        Ok(Some(self.convolved(first, &second, &time)))
    }
}
