//! The extremum of a quadratic has a closed form. That of another function of one number is left to be searched for.

use super::is_unbounded;
use crate::core::{
    Builtin, Comparator, Expr, Head, NoValue, Sought, Symbol, Unsupported, Work, differentiate,
};
use crate::numeric::{Evaluated, Lowerer, Tensor};

const UNSUPPORTED: NoValue = NoValue::Unsupported(Unsupported::ExtremumForm);
/// The work of each second derivative and each minor grows with the body only so far, since parts are shared.
const MOST_NODE_WORK: u32 = 400;

pub fn lower(lowerer: &mut Lowerer, expr: &Expr) -> Evaluated<Tensor> {
    let (Head::Extremum(variable, extreme, sought), [body, ends @ ..]) = expr.parts() else {
        return Err(UNSUPPORTED);
    };
    // The model of an arbitrary function may lack the extremum that the function meant has.
    let is_unknown = body.any(|part| part.is_arbitrary() && part.depends_on(variable));
    if is_unknown || !body.depends_on(variable) || lowerer.premises.is_complex {
        return Err(UNSUPPORTED);
    }
    // The extremum over several numbers of a quadratic is found at once.
    let (mut variables, mut inner) = (vec![variable], body);
    while let (Head::Extremum(next, own, Sought::Value), [body, ends @ ..]) = inner.parts()
        && own == extreme
        && is_unbounded(ends)
        && !variables.contains(&next)
    {
        variables.push(next);
        inner = body;
    }
    let (places, lowered) = bound(lowerer, &variables, inner)?;
    let entries = places.iter().flat_map(|place| &place.entries);
    let unknowns: Vec<Symbol> = entries.filter_map(Expr::as_symbol).cloned().collect();
    let work = unknowns.len().pow(2) as i64 * i64::from(lowered.size().min(MOST_NODE_WORK));
    lowerer.budget.spend(work, Work::Differentiation)?;

    let sign = Expr::integer(extreme.sign().into());
    let (scale, exponent) = match (sought, as_exponential(&lowered, &unknowns)) {
        (Sought::Place, Some((scale, exponent))) => (scale.then(Builtin::Sign), exponent),
        _ => (Expr::integer(1), lowered.clone()),
    };
    let bowl = Bowl::of(&(-&sign * scale * simplified(&exponent)), &unknowns)
        .filter(|_| is_unbounded(ends));
    let Some(bowl) = bowl else {
        let ([_], [_]) = (&*unknowns, &*variables) else {
            return Err(UNSUPPORTED);
        };
        let args = vec![
            lowered,
            lowerer.scalar(&ends[0])?,
            lowerer.scalar(&ends[1])?,
        ];
        let head = Head::Extremum(unknowns[0].clone(), *extreme, *sought);
        return Ok(Tensor::scalar(Expr::raw(head, args)));
    };
    let (bottom, depth) = bowl.bottom()?;
    let value = match sought {
        Sought::Value => Tensor::scalar(-&sign * depth),
        Sought::Place => Tensor {
            entries: bottom[..places[0].entries.len()].to_vec(),
            ..places[0].clone()
        },
    };
    let [is_bowl, is_bottomless] = bowl.shapes()?;
    let endless = sign * Expr::infinity(1);
    Ok(value.map(|entry| {
        let cases = [&is_bowl, entry, &is_bottomless, &endless];
        Expr::raw(Head::Cases, cases.map(Expr::clone).to_vec())
    }))
}

/// The entries of the variables, and the body in terms of them.
fn bound(
    lowerer: &mut Lowerer,
    variables: &[&Symbol],
    body: &Expr,
) -> Evaluated<(Vec<Tensor>, Expr)> {
    let Some((variable, others)) = variables.split_first() else {
        return Ok((Vec::new(), lowerer.scalar(body)?));
    };
    lowerer.with_bound(variable, |lowerer| {
        let (mut places, body) = bound(lowerer, others, body)?;
        places.insert(0, lowerer.lower(&Expr::symbol(variable))?);
        Ok((places, body))
    })
}

/// The `c` and the `q` of `c e^q`, where `c` is fixed.
fn as_exponential(function: &Expr, unknowns: &[Symbol]) -> Option<(Expr, Expr)> {
    let varies = |factor: &Expr| unknowns.iter().any(|own| factor.depends_on(own));
    let (varying, fixed): (Vec<Expr>, Vec<Expr>) =
        function.factors().iter().cloned().partition(varies);
    let exponents = varying
        .iter()
        .map(exponent_of)
        .collect::<Option<Vec<_>>>()?;
    Some((
        Expr::product(fixed),
        Expr::sum(exponents.into_iter().cloned()),
    ))
}

fn exponent_of(factor: &Expr) -> Option<&Expr> {
    match factor.parts() {
        (Head::Pow, [base, exponent]) if *base.head() == Head::E => Some(exponent),
        _ => None,
    }
}

/// The same function, without the roots of squared norms and the logarithms of Gaussians that hide a quadratic.
fn simplified(expr: &Expr) -> Expr {
    expr.rewrite(&mut |part| match part.parts() {
        (Head::Pow, [base, two]) if two.as_integer() == Some(2) => match base.parts() {
            (Head::Pow, [squares, half])
                if *half == Expr::ratio(1, 2) && is_sum_of_squares(squares) =>
            {
                Some(simplified(squares))
            }
            (Head::Call(Builtin::Abs), [inner]) => Some(simplified(inner).powi(2)),
            _ => None,
        },
        (Head::Call(Builtin::Ln), [inner]) => {
            let exponents = inner
                .factors()
                .iter()
                .filter_map(exponent_of)
                .map(simplified);
            let others = inner
                .factors()
                .iter()
                .filter(|own| exponent_of(own).is_none());
            Some(Expr::sum(exponents) + Expr::product(others.cloned()).then(Builtin::Ln))
        }
        _ => None,
    })
}

fn is_sum_of_squares(expr: &Expr) -> bool {
    expr.terms()
        .iter()
        .all(|term| matches!(term.parts(), (Head::Pow, [_, two]) if two.as_integer() == Some(2)))
}

/// `height + gradient · x + xᵀ hessian x / 2`.
struct Bowl {
    height: Expr,
    gradient: Vec<Expr>,
    hessian: Tensor,
}

impl Bowl {
    /// `None` unless the function is a quadratic that has a value everywhere.
    fn of(function: &Expr, unknowns: &[Symbol]) -> Option<Bowl> {
        let varies = |expr: &Expr| unknowns.iter().any(|own| expr.depends_on(own));
        let is_no_polynomial = |part: &Expr| match part.parts() {
            (Head::Add | Head::Mul | Head::Symbol(_), _) => false,
            (Head::Pow, [_, exponent]) if matches!(exponent.as_integer(), Some(1..)) => false,
            _ => varies(part),
        };
        if function.any(is_no_polynomial) {
            return None;
        }
        let gradient_of = |expr: &Expr| -> Option<Vec<Expr>> {
            unknowns
                .iter()
                .map(|own| differentiate(expr, own))
                .collect()
        };
        let gradient = gradient_of(function)?;
        let entries = gradient
            .iter()
            .map(gradient_of)
            .collect::<Option<Vec<_>>>()?
            .concat();
        if entries.iter().any(varies) {
            return None;
        }
        let origin: Vec<_> = unknowns
            .iter()
            .map(|own| (own.clone(), Expr::integer(0)))
            .collect();
        Some(Bowl {
            height: function.substitute(&origin),
            gradient: gradient
                .iter()
                .map(|slope| slope.substitute(&origin))
                .collect(),
            hessian: Tensor {
                rows: unknowns.len(),
                columns: unknowns.len(),
                entries,
            },
        })
    }

    /// The stationary point, and the value there.
    fn bottom(&self) -> Evaluated<(Vec<Expr>, Expr)> {
        let descent = Tensor::column(self.gradient.iter().map(|slope| -slope).collect());
        let place = self.hessian.inverse()?.times(&descent)?.entries;
        let drop = Expr::sum(
            self.gradient
                .iter()
                .zip(&place)
                .map(|(slope, step)| slope * step),
        );
        Ok((place, &self.height + Expr::ratio(1, 2) * drop))
    }

    /// When it certainly has one lowest point, and when certainly none, by the signs of the leading minors.
    fn shapes(&self) -> Evaluated<[Expr; 2]> {
        let minor = |size: usize| {
            Tensor::from_fn(size, size, |row, column| {
                self.hessian.at(row, column).clone()
            })
            .determinant()
        };
        let minors = (1..=self.hessian.rows)
            .map(minor)
            .collect::<Evaluated<Vec<_>>>()?;
        let signs = |comparator| {
            minors
                .iter()
                .map(|own| own.compare(comparator, &Expr::integer(0)))
                .collect()
        };
        Ok([
            Expr::raw(Head::And, signs(Comparator::Greater)),
            Expr::raw(Head::Or, signs(Comparator::Less)),
        ])
    }
}
