//! What a method must know beforehand of the body of a sum, an integral or a limit.

use itertools::Itertools;

use crate::core::{Behaviour, Builtin, Expr, Head, Sort, Symbol, differentiate};

pub(super) struct Features<'a> {
    variable: &'a Symbol,
    /// Expressions at whose zeros the body is not smooth.
    critical: Vec<Expr>,
    /// The angles of its waves.
    phases: Vec<Expr>,
    pub is_costly: bool,
    /// Whether the variable occurs in a bound of a sum or a product.
    pub bounds_a_sum: bool,
}

/// How the waves of an integrand turn.
#[derive(Clone, Copy)]
pub(super) enum Turning<T> {
    /// At constant rates, of which no product turns faster than their total.
    Steady { lowest: T, total: T },
    /// One wave whose rate changes, as in `sin x²`. Both are functions of the variable.
    Chirp { phase: T, rate: T },
}

impl<T> Turning<T> {
    pub fn try_map<U, E>(
        &self,
        mut change: impl FnMut(&T) -> Result<U, E>,
    ) -> Result<Turning<U>, E> {
        Ok(match self {
            Turning::Steady { lowest, total } => Turning::Steady {
                lowest: change(lowest)?,
                total: change(total)?,
            },
            Turning::Chirp { phase, rate } => Turning::Chirp {
                phase: change(phase)?,
                rate: change(rate)?,
            },
        })
    }
}

impl<'a> Features<'a> {
    pub fn of(body: &Expr, variable: &'a Symbol) -> Features<'a> {
        let mut features = Features {
            variable,
            critical: Vec::new(),
            phases: Vec::new(),
            is_costly: false,
            bounds_a_sum: false,
        };
        body.visit(&mut |part| part.depends_on(variable) && features.note(part));
        features.phases.retain(|phase| phase.depends_on(variable));
        features
    }

    /// Takes in one part, and says whether to look inside it.
    fn note(&mut self, part: &Expr) -> bool {
        match part.parts() {
            (Head::Call(builtin), [.., phase]) if builtin.behaviour() == Some(Behaviour::Wave) => {
                self.phases.push(phase.clone());
            }
            (Head::Pow, [base, exponent]) if *base.head() == Head::E && exponent.has(&Head::I) => {
                let imaginary = exponent.terms().iter().filter(|term| term.has(&Head::I));
                self.phases.push(Expr::sum(imaginary.cloned()));
            }
            (Head::Call(builtin), args) if let Some(native) = builtin.native() => {
                self.critical.extend((native.critical)(args));
            }
            (Head::Pow, [base, exponent])
                if exponent.as_integer().is_none_or(|count| count < 0) =>
            {
                self.critical.push(base.clone());
            }
            (Head::Compare(_), [left, right]) => {
                self.critical.push(left - right);
            }
            (head, _) if head.bound_variable().is_some() => {
                let is_loop = |inner: &Expr| match inner.head() {
                    Head::At(..) => inner.is_infinite_process(),
                    head => head.bound_variable().is_some(),
                };
                self.is_costly |= part.any(is_loop);
                self.bounds_a_sum |= part.any(|inner| inner.sums_up_to(self.variable));
                return false;
            }
            _ => {}
        }
        true
    }

    pub fn oscillates(&self) -> bool {
        !self.phases.is_empty()
    }

    /// How its waves turn, if that is one of the ways that can be followed.
    pub fn turning(&self) -> Option<Turning<Expr>> {
        let slopes: Vec<Expr> = self
            .phases
            .iter()
            .map(|phase| differentiate(phase, self.variable))
            .collect::<Option<_>>()?;
        if slopes.iter().any(|slope| slope.depends_on(self.variable)) {
            let phase = self.phases.iter().dedup().exactly_one().ok()?.clone();
            // The phase of `e^{iθ}` is held with its `i`.
            let real = |part: Expr| {
                if phase.has(&Head::I) {
                    part.then(Builtin::Im)
                } else {
                    part
                }
            };
            return Some(Turning::Chirp {
                phase: real(phase.clone()),
                rate: real(slopes[0].clone()),
            });
        }
        let rates = slopes.iter().map(|slope| slope.then(Builtin::Abs));
        let lowest = -rates
            .clone()
            .map(|rate| -rate)
            .reduce(|a, b| Builtin::Max.of([a, b]))?;
        Some(Turning::Steady {
            lowest,
            total: Expr::sum(rates),
        })
    }

    /// Simple functions at whose zeros an integral is cut.
    pub fn breaks(&self) -> Vec<Expr> {
        let factors = self.critical.iter().flat_map(vanishing_factors);
        let varying = factors.filter(|factor| factor.depends_on(self.variable));
        varying.sorted().dedup().collect()
    }
}

/// Simpler expressions with the same zeros. A square hides the change of sign by which zeros are found.
fn vanishing_factors(expr: &Expr) -> Vec<Expr> {
    match expr.parts() {
        (Head::Mul, factors) => factors.iter().flat_map(vanishing_factors).collect(),
        (Head::Pow | Head::Call(Builtin::Abs), [base, ..]) => vanishing_factors(base),
        _ => vec![expr.clone()],
    }
}

/// The infinite series, product or integral that a limit of partial ones is by definition.
pub(super) fn as_improper(expr: &Expr) -> Option<Expr> {
    let (Head::Limit(variable, _), [partial, target]) = expr.parts() else {
        return None;
    };
    let (Head::Sum(_) | Head::Product(_) | Head::Integral(_), [body, lower, upper]) =
        partial.parts()
    else {
        return None;
    };
    let ends = match (lower.as_symbol(), upper.as_symbol()) {
        (_, Some(end)) if end == variable && !lower.depends_on(variable) => [lower, target],
        (Some(end), _) if end == variable && !upper.depends_on(variable) => [target, upper],
        _ => return None,
    };
    // An integral may converge along whole numbers alone.
    let skips_ends = matches!(partial.head(), Head::Integral(_))
        && variable.sort() == Sort::Integer
        && Features::of(body, partial.head().bound_variable()?).oscillates();
    let is_improper = target.infinite_sign().is_some() && !body.depends_on(variable) && !skips_ends;
    is_improper.then(|| {
        Expr::raw(
            partial.head().clone(),
            [body, ends[0], ends[1]].map(Expr::clone).into(),
        )
    })
}
