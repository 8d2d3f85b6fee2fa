//! Dirac's impulse, which is no function: it is integrated out before anything is evaluated.

use crate::core::{Builtin, Comparator, Expr, Head, Purpose, Region, Symbol, differentiate};
use crate::elaborate::{NotUnderstood, Scope, World, conventions};

/// The highest derivative of a step that is carried out.
const HIGHEST_ORDER: i64 = 4;

/// The step function. Books differ on its value at 0, so it has none there.
pub fn step(argument: &Expr) -> Expr {
    step_with(argument, Comparator::Greater, Comparator::Less)
}

fn step_with(argument: &Expr, above: Comparator, below: Comparator) -> Expr {
    let zero = Expr::integer(0);
    Expr::raw(
        Head::Cases,
        vec![
            argument.compare(above, &zero),
            Expr::integer(1),
            argument.compare(below, &zero),
            zero,
        ],
    )
}

/// The derivative of the impulse of this order.
pub fn impulse(order: i64, argument: &Expr) -> Expr {
    Builtin::Impulse.of([Expr::integer(order), argument.clone()])
}

fn is_impulse(part: &Expr) -> bool {
    *part.head() == Head::Call(Builtin::Impulse)
}

pub fn has_impulse(expr: &Expr, variable: &Symbol) -> bool {
    expr.any(|part| is_impulse(part) && part.depends_on(variable))
}

/// The range of an integral.
pub struct Stretch {
    pub variable: Symbol,
    pub ends: [Expr; 2],
    /// Whether an impulse at each end counts, as it does from `0⁻`. Otherwise one there leaves no value.
    pub includes: [bool; 2],
}

impl Stretch {
    fn whole_line(variable: &Symbol) -> Stretch {
        Stretch {
            variable: variable.clone(),
            ends: [Expr::infinity(-1), Expr::infinity(1)],
            includes: [false; 2],
        }
    }

    pub fn integral(&self, body: Expr) -> Expr {
        match self.ends.each_ref().map(Expr::infinite_sign) {
            [Some(-1), Some(1)] => {
                Expr::raw(Head::Over(self.variable.clone(), Region::Space), vec![body])
            }
            _ => Expr::raw(
                Head::Integral(self.variable.clone()),
                [&[body], &self.ends[..]].concat(),
            ),
        }
    }

    /// The integral, with the impulses in its variable integrated out.
    pub fn sifted(&self, body: &Expr) -> Option<Expr> {
        self.sift(&Expr::integer(1), body, &|regular| self.integral(regular))
    }

    /// The integral of `factor · part`, with `regular` for the terms that have no impulse.
    fn sift(&self, factor: &Expr, part: &Expr, regular: &dyn Fn(Expr) -> Expr) -> Option<Expr> {
        let variable = &self.variable;
        let is_singular = |part: &Expr| has_impulse(part, variable);
        match part.parts() {
            _ if !is_singular(part) => Some(regular(factor * part)),
            (Head::Add, terms) => {
                let (singular, plain): (Vec<_>, Vec<_>) =
                    terms.iter().cloned().partition(is_singular);
                let plain = (!plain.is_empty()).then(|| Expr::sum(plain));
                let each = singular
                    .iter()
                    .chain(&plain)
                    .map(|term| self.sift(factor, term, regular));
                each.collect::<Option<Vec<_>>>().map(Expr::sum)
            }
            (Head::Mul, factors) => {
                let mut others = factors.to_vec();
                let first = others.remove(factors.iter().position(is_singular)?);
                self.sift(&(factor * Expr::product(others)), &first, regular)
            }
            (Head::Derivative, [body, by, order])
                if order.is_one() && !body.any(Expr::is_piecewise) =>
            {
                self.sift(factor, &differentiate(body, by.as_symbol()?)?, regular)
            }
            (Head::Call(Builtin::Impulse), [order, argument]) => {
                self.picked(factor, order, argument)
            }
            (
                Head::Sum(inner) | Head::Integral(inner) | Head::Over(inner, _),
                [body, ends @ ..],
            ) => {
                let is_apart = !ends.iter().any(|end| end.depends_on(variable))
                    && !self
                        .ends
                        .iter()
                        .chain([factor])
                        .any(|outer| outer.depends_on(inner));
                is_apart.then(|| Some(part.with_body(self.sift(factor, body, regular)?)))?
            }
            _ => None,
        }
    }

    /// What an impulse picks from a function at the zeros of its linear or quadratic argument.
    fn picked(&self, function: &Expr, order: &Expr, argument: &Expr) -> Option<Expr> {
        let (variable, zero) = (&self.variable, Expr::integer(0));
        let slope = differentiate(argument, variable)?;
        let [constant, linear] = [argument, &slope].map(|part| part.with(variable, &zero));
        let size = |value: &Expr| {
            value.as_number().map_or_else(
                || value.then(Builtin::Abs),
                |number| Expr::number(number.abs()),
            )
        };
        if !slope.depends_on(variable) {
            let root = -constant / &slope;
            let derivative = if order.is_zero() {
                function.clone()
            } else {
                function.derivative(&Expr::symbol(variable), order.clone()) * (-&slope).pow(&-order)
            };
            return Some(self.if_inside(&root, derivative.with(variable, &root) / size(&slope)));
        }
        let curvature = differentiate(&slope, variable)
            .filter(|curvature| !curvature.depends_on(variable) && order.is_zero())?;
        let discriminant = linear.powi(2) - Expr::integer(2) * &curvature * constant;
        let spread = discriminant.sqrt();
        let both = [-&linear - &spread, -&linear + &spread].map(|top| {
            let root = top / &curvature;
            self.if_inside(&root, function.with(variable, &root) / &spread)
        });
        let [has_roots, has_none] =
            [Comparator::Greater, Comparator::Less].map(|sign| discriminant.compare(sign, &zero));
        Some(Expr::raw(
            Head::Cases,
            vec![has_roots, Expr::sum(both), has_none, zero],
        ))
    }

    /// The value, with the sign of the direction, if the place is within the range. Otherwise it need not have one.
    fn if_inside(&self, place: &Expr, value: Expr) -> Expr {
        use Comparator::{Greater, GreaterOrEqual, Less, LessOrEqual};
        let [past_first, past_last] =
            [0, 1].map(
                |side| match (self.ends[side].infinite_sign(), self.includes[side]) {
                    (Some(sign), _) => Expr::integer((sign < 0).into()),
                    (None, false) => step(&(place - &self.ends[side])),
                    (None, true) if side == 0 => {
                        step_with(&(place - &self.ends[side]), GreaterOrEqual, Less)
                    }
                    (None, true) => step_with(&(place - &self.ends[side]), Greater, LessOrEqual),
                },
            );
        let (weight, zero) = (past_first - past_last, Expr::integer(0));
        if weight.is_one() {
            return value;
        }
        Expr::raw(
            Head::Cases,
            vec![
                weight.compare(Comparator::Equal, &zero),
                zero,
                Expr::truth(),
                weight * value,
            ],
        )
    }
}

/// The sides with each impulse integrated out: by its integral, or else against a test function.
pub(super) fn without_impulses(
    sides: [Expr; 2],
    scope: &Scope,
    world: World,
    is_equality: bool,
) -> Result<[Expr; 2], NotUnderstood> {
    let sides = sides
        .each_ref()
        .map(|side| with_sifted_integrals(&with_differentiated_steps(side)));
    if !sides.iter().any(|side| side.any(is_impulse)) {
        return Ok(sides);
    }
    match tested(&sides, scope).filter(|_| is_equality) {
        Some(tested) => Ok(tested),
        // What holds of any function holds of this one, and a failure in a note is excused.
        None if world == World::Open => Ok(sides.each_ref().map(with_unspecified_function)),
        None => Err(NotUnderstood::Impulse),
    }
}

/// The derivative of a step is an impulse, whose weight is the height of the jump.
fn with_differentiated_steps(expr: &Expr) -> Expr {
    let expr = expr.map(with_differentiated_steps);
    let carried_out = || {
        let (Head::Derivative, [body, variable, order]) = expr.parts() else {
            return None;
        };
        let (variable, order) = (
            variable.as_symbol()?,
            order.as_integer().filter(|order| *order <= HIGHEST_ORDER)?,
        );
        body.any(|part| step_argument(part).is_some())
            .then_some(())?;
        (0..order).try_fold(body.clone(), |body, _| slope_with_jumps(&body, variable))
    };
    carried_out().unwrap_or(expr)
}

fn step_argument(part: &Expr) -> Option<&Expr> {
    let argument = part.args().first()?.args().first()?;
    (*part.head() == Head::Cases && *part == step(argument)).then_some(argument)
}

fn slope_with_jumps(body: &Expr, variable: &Symbol) -> Option<Expr> {
    let steps = body.find(|part| step_argument(part).is_some());
    let stand_in = |step: &Expr| Symbol::auxiliary(Purpose::Parameter, step);
    let smooth =
        body.rewrite(&mut |part| step_argument(part).map(|_| Expr::symbol(&stand_in(part))));
    // A step under an integral moves with the variable of that.
    if smooth.any(|part| part.is_piecewise() || part.head().bound_variable().is_some()) {
        return None;
    }
    let mut slope = differentiate(&smooth, variable)?;
    for own in &steps {
        let argument = step_argument(own)?;
        let [before, after] =
            [0, 1].map(|value| smooth.with(&stand_in(own), &Expr::integer(value)));
        slope = slope
            + Expr::pruned_product([
                after - before,
                differentiate(argument, variable)?,
                impulse(0, argument),
            ]);
    }
    Some(
        slope.substitute(
            &steps
                .iter()
                .map(|own| (stand_in(own), own.clone()))
                .collect::<Vec<_>>(),
        ),
    )
}

fn with_sifted_integrals(expr: &Expr) -> Expr {
    let expr = expr.map(with_sifted_integrals);
    let stretch = match expr.parts() {
        (Head::Over(variable, Region::Space), _) => Stretch::whole_line(variable),
        (Head::Integral(variable), [_, lower, upper]) => Stretch {
            ends: [lower.clone(), upper.clone()],
            ..Stretch::whole_line(variable)
        },
        _ => return expr,
    };
    stretch.sifted(&expr.args()[0]).unwrap_or(expr)
}

/// Distributions are equal if their regular parts are, and their impulses pick the same from any function.
fn tested(sides: &[Expr; 2], scope: &Scope) -> Option<[Expr; 2]> {
    // A limit, an integral or the derivative of a jump may be an impulse too.
    let may_hide_impulse = |part: &Expr| {
        let has_kink = |inner: &Expr| inner.may_branch(false) && !matches!(inner.head(), Head::Pow);
        part.is_infinite_process()
            || matches!(part.head(), Head::Antiderivative(_))
            || (*part.head() == Head::Derivative && part.any(has_kink))
    };
    if sides.iter().any(|side| side.any(may_hide_impulse)) {
        return None;
    }
    let impulses: Vec<Expr> = sides
        .iter()
        .flat_map(|side| side.find(is_impulse))
        .collect();
    let mut variables = impulses[0].free_symbols();
    variables.retain(|variable| {
        let is_unrestricted = scope
            .get(variable)
            .is_none_or(|own| own.conditions.is_empty())
            && scope.declared_sort(variable).is_none();
        is_unrestricted
            && !conventions::counts(variable)
            && impulses.iter().all(|own| own.depends_on(variable))
            && sides.iter().any(|side| side.depends_on(variable))
    });
    let variable = variables
        .iter()
        .find(|variable| conventions::is_usual_variable(variable))
        .or(variables.first())?;
    let probe = Expr::call(
        &Symbol::auxiliary(Purpose::Parameter, Builtin::Impulse),
        vec![Expr::symbol(variable)],
    );
    let line = Stretch::whole_line(variable);
    let [left, right] = sides.each_ref().map(|side| {
        line.sift(&probe, side, &|regular| regular)
            .filter(|side| !side.any(is_impulse))
    });
    Some([left?, right?])
}

fn with_unspecified_function(expr: &Expr) -> Expr {
    let expr = expr.map(with_unspecified_function);
    let (Head::Call(Builtin::Impulse), [order, argument]) = expr.parts() else {
        return expr;
    };
    let positions = (0..order.as_integer().unwrap_or(0)).map(|_| 0).collect();
    Expr::raw(
        Head::Apply(Symbol::written(conventions::KRONECKER), positions),
        vec![argument.clone()],
    )
}
