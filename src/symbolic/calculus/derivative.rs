//! Derivatives. They are taken before normalising, since a premise such as `x = 2` holds at a point alone.

use crate::core::{Builtin, Expr, Head, Purpose, Sort, Symbol, differentiate};
use crate::symbolic::{Normaliser, Polynomial, int};

/// Before it is simplified, a derivative grows exponentially with its order.
const HIGHEST_ORDER: i64 = 8;
const LARGEST_DERIVATIVE: u32 = 20_000;

impl Normaliser<'_> {
    pub(in crate::symbolic) fn derivative(
        &mut self,
        body: &Expr,
        variable: &Expr,
        order: &Expr,
    ) -> Option<Polynomial> {
        let whole = body.derivative(variable, order.clone());
        if !self.involves_ordered(&whole) {
            let nearby = self.with_steady_branches(&whole);
            let derivative = self.without_derivatives(&nearby)?;
            return self.normal(&derivative);
        }
        match order.as_integer()? {
            1 => self.extension.derivative(self, body, variable),
            order @ 2..=HIGHEST_ORDER => self.derivative(
                &body.derivative(variable, int(order - 1)),
                variable,
                &int(1),
            ),
            _ => None,
        }
    }

    /// Carries out every derivative of a scalar expression, so that a value can be put for its variable.
    pub(super) fn without_derivatives(&mut self, expr: &Expr) -> Option<Expr> {
        if !expr.has(&Head::Derivative) {
            return Some(expr.clone());
        }
        let expr = expr
            .try_map(|arg| self.without_derivatives(arg).ok_or(()))
            .ok()?;
        let (Head::Derivative, [body, variable, order]) = expr.parts() else {
            return Some(expr);
        };
        let order = order
            .as_integer()
            .filter(|order| (0..=HIGHEST_ORDER).contains(order))?;
        if self.involves_ordered(&expr) {
            return None;
        }
        (0..order).try_fold(body.clone(), |body, _| self.slope_by(&body, variable))
    }

    fn slope_by(&mut self, body: &Expr, variable: &Expr) -> Option<Expr> {
        match variable.parts() {
            (Head::Symbol(symbol), []) => self.slope(body, symbol),
            (Head::Symbol(family), indices) => self.slope_by_member(body, family, indices),
            // By `σ²` or `ln x`: the quotient of two derivatives.
            _ => match variable.free_symbols().as_slice() {
                [only] if !variable.any(Expr::is_indexed) => {
                    Some(self.slope(body, only)? / self.slope(variable, only)?)
                }
                _ => None,
            },
        }
    }

    /// `∂f/∂xⱼ` is the slope of `f` as each `xₖ` moves to `xₖ + t δⱼₖ`.
    fn slope_by_member(&mut self, body: &Expr, family: &Symbol, indices: &[Expr]) -> Option<Expr> {
        let is_member = |part: &Expr| *part.head() == Head::Symbol(family.clone());
        let is_obstacle = |part: &Expr| {
            let captures = |bound: &Symbol| indices.iter().any(|index| index.depends_on(bound));
            part.head().bound_variable().is_some_and(captures)
                || (is_member(part) && part.args().len() != indices.len())
        };
        if family.sort() != Sort::Real || self.premises.is_random(family) || body.any(is_obstacle) {
            return None;
        }
        let step = Symbol::auxiliary(Purpose::Parameter, body);
        let moved = body.rewrite(&mut |part| {
            let deltas = part
                .args()
                .iter()
                .zip(indices)
                .map(|(a, b)| Builtin::Delta.of([a.clone(), b.clone()]));
            is_member(part).then(|| part + Expr::symbol(&step) * Expr::product(deltas))
        });
        let slope = self.slope(&moved, &step)?;
        Some(slope.with(&step, &int(0)))
    }

    /// The derivative by a real variable, where the rules of calculus give its true value.
    pub fn slope(&mut self, body: &Expr, variable: &Symbol) -> Option<Expr> {
        if variable.sort() == Sort::Complex
            || body.any(|part| self.defeats_calculus(part, variable))
        {
            return None;
        }
        // A process may diverge although its derivative converges.
        let is_moving_process =
            |part: &Expr| part.is_infinite_process() && part.depends_on(variable);
        if body.any(is_moving_process) && self.normal(body).is_none() {
            self.has_open_process = true;
        }
        differentiate(body, variable).filter(|slope| slope.size() < LARGEST_DERIVATIVE)
    }

    /// Whether the formula for the derivative of this part may be wrong where the whole has one.
    pub fn defeats_calculus(&self, part: &Expr, variable: &Symbol) -> bool {
        let is_complex = self.premises.is_complex;
        let is_defeating = match part.parts() {
            // The modulus and the sign of a complex value are not holomorphic.
            (Head::Call(Builtin::Abs), _) => is_complex,
            // A kink that moves through the range of an integral adds a term to higher derivatives.
            (head, [body, ..])
                if part.is_infinite_process()
                    && let Some(bound) = head.bound_variable() =>
            {
                let is_moving_kink = |inner: &Expr| {
                    let moving = if *inner.head() == Head::Pow {
                        &inner.args()[0]
                    } else {
                        inner
                    };
                    inner.may_branch(is_complex)
                        && moving.depends_on(variable)
                        && moving.depends_on(bound)
                };
                body.any(is_moving_kink)
            }
            // `x sgn(x)²` has the slope 1 at 0, although each piece of `sgn` is flat.
            _ => part.is_piecewise(),
        };
        is_defeating && part.depends_on(variable)
    }
}
