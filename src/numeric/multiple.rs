//! Integrals over all of space and over positive definite matrices, without multiple quadrature.
//!
//! A polynomial times a Gaussian is integrated exactly by a Gauss–Hermite rule. A polynomial times any function of
//! one quadratic form comes down to one radial integral. The matrix gamma integral has a closed form.

use rustc_hash::FxHashMap;

use super::{Evaluated, Lowerer, Tensor};
use crate::core::{
    Builtin, Comparator, Expr, Head, NoValue, Purpose, Region, Symbol, Unsupported, Work,
    differentiate,
};

const UNKNOWN_FORM: NoValue = NoValue::Unsupported(Unsupported::MultipleIntegralForm);

fn int(value: i64) -> Expr {
    Expr::integer(value)
}

impl Lowerer<'_> {
    pub(super) fn over(&mut self, name: &Symbol, region: Region, body: &Expr) -> Evaluated<Tensor> {
        let (variable, body) = self.under(name, None, |lowerer| {
            Ok::<_, NoValue>((lowerer.lower(&Expr::symbol(name))?, lowerer.lower(body)?))
        })?;
        let names = variable
            .entries
            .iter()
            .filter_map(|entry| entry.as_symbol().cloned())
            .collect();
        let mut space = Space {
            names,
            degrees: FxHashMap::default(),
        };
        body.try_map(|entry| {
            self.budget.spend(
                i64::from(entry.size().min(200))
                    * if region == Region::Space {
                        2_i64.pow(space.names.len().min(40) as u32)
                    } else {
                        10
                    },
                Work::MultipleIntegrals,
            )?;
            match region {
                Region::PositiveDefinite => {
                    space.matrix_gamma(&variable, entry).ok_or(UNKNOWN_FORM)
                }
                _ => space.integral(entry).ok_or(UNKNOWN_FORM),
            }
        })
    }
}

struct Space {
    names: Vec<Symbol>,
    degrees: FxHashMap<Expr, Option<i64>>,
}

impl Space {
    /// The degree as a polynomial in the variables.
    fn degree(&mut self, expr: &Expr) -> Option<i64> {
        if let Some(known) = self.degrees.get(expr) {
            return *known;
        }
        let parts: Vec<Option<i64>> = expr.args().iter().map(|arg| self.degree(arg)).collect();
        let degree = match expr.parts() {
            (Head::Symbol(name), _) => Some(self.names.contains(name).into()),
            _ if parts.iter().all(|part| *part == Some(0)) => Some(0),
            (Head::Add, _) => parts
                .into_iter()
                .try_fold(0, |most, part| Some(most.max(part?))),
            (Head::Mul, _) => parts.into_iter().sum(),
            (Head::Pow, [root, exponent])
                if matches!(root.parts(), (Head::Pow, [_, half]) if *half == Expr::ratio(1, 2))
                    && exponent.as_integer() == Some(2) =>
            {
                self.degree(&root.args()[0])
            }
            (Head::Pow, [_, exponent]) => exponent
                .as_integer()
                .filter(|count| (0..20).contains(count))
                .zip(parts[0])
                .map(|(count, degree)| count * degree),
            (Head::Call(Builtin::Ln), [inner]) => self
                .exponent(inner)
                .and_then(|exponent| self.degree(&exponent)),
            (Head::Call(Builtin::Where), _) => parts[1],
            _ => None,
        };
        self.degrees.insert(expr.clone(), degree);
        degree
    }

    /// The `q` for which the expression is a constant times `e^q`.
    fn exponent(&mut self, expr: &Expr) -> Option<Expr> {
        match expr.parts() {
            _ if self.degree(expr) == Some(0) => Some(int(0)),
            (Head::Pow, [base, exponent]) if *base.head() == Head::E => Some(exponent.clone()),
            (Head::Pow, [base, exponent]) if self.degree(exponent) == Some(0) => {
                Some(self.exponent(base)? * exponent)
            }
            (Head::Mul, factors) => Some(Expr::sum(
                factors
                    .iter()
                    .map(|factor| self.exponent(factor))
                    .collect::<Option<Vec<_>>>()?,
            )),
            _ => None,
        }
    }

    fn at(&self, expr: &Expr, point: &[Expr]) -> Expr {
        expr.substitute(
            &self
                .names
                .iter()
                .cloned()
                .zip(point.iter().cloned())
                .collect::<Vec<_>>(),
        )
    }

    /// The gradient at the origin.
    fn slopes(&self, expr: &Expr) -> Option<Vec<Expr>> {
        let origin = vec![int(0); self.names.len()];
        self.names
            .iter()
            .map(|name| Some(self.at(&differentiate(expr, name)?, &origin)))
            .collect()
    }

    /// The least point of a quadratic, and the matrix that maps the unit ball onto its level sets.
    fn ellipsoid(&self, quadratic: &Expr) -> Option<(Tensor, Tensor)> {
        let size = self.names.len();
        let rows = self
            .names
            .iter()
            .map(|name| self.slopes(&differentiate(quadratic, name)?))
            .collect::<Option<Vec<_>>>()?;
        let covariance = Tensor {
            rows: size,
            columns: size,
            entries: rows.concat(),
        }
        .inverse()
        .ok()?;
        let centre = covariance
            .times(&Tensor {
                rows: size,
                columns: 1,
                entries: self.slopes(&-quadratic)?,
            })
            .ok()?;
        Some((centre, covariance.cholesky()))
    }

    fn placed(&self, expr: &Expr, (centre, axes): &(Tensor, Tensor), offset: &[Expr]) -> Expr {
        let coordinate = |row: usize| {
            centre.at(row, 0)
                + Expr::sum(offset.iter().enumerate().map(|(column, own)| {
                    Expr::pruned_product([axes.at(row, column).clone(), own.clone()])
                }))
        };
        self.at(expr, &(0..centre.rows).map(coordinate).collect::<Vec<_>>())
    }

    fn integral(&mut self, body: &Expr) -> Option<Expr> {
        let (polynomial, rest): (Vec<Expr>, Vec<Expr>) = body
            .factors()
            .iter()
            .cloned()
            .partition(|factor| self.degree(factor).is_some());
        let (polynomial, weight) = (
            Expr::product(polynomial),
            Expr::product(rest.iter().cloned()),
        );
        let degree = self.degree(&polynomial)?;
        let exponent = self.exponent(&weight).filter(|exponent| {
            self.degree(exponent) == Some(2) && !exponent.any(|part| *part.head() == Head::I)
        });
        let closed = match (&exponent, rest.as_slice()) {
            _ if body.is_zero() => Some(int(0)),
            (Some(exponent), _) if degree <= 5 => {
                self.gaussian(&polynomial, degree, &weight, &-exponent)
            }
            (_, [sum]) if *sum.head() == Head::Add && self.names.len() > 1 => sum
                .terms()
                .iter()
                .map(|term| self.integral(&(&polynomial * term)))
                .collect::<Option<Vec<_>>>()
                .map(Expr::sum),
            // A mixture: the order of integration is exchanged.
            (_, [mixture])
                if let (Head::Integral(bound), [inner, ends @ ..]) = mixture.parts()
                    && !polynomial.depends_on(bound)
                    && ends.iter().all(|end| self.degree(end) == Some(0)) =>
            {
                self.integral(&(&polynomial * inner))
                    .map(|inner| Expr::raw(mixture.head().clone(), [&[inner], ends].concat()))
            }
            _ => None,
        };
        let line = |name: &Symbol| {
            Expr::raw(
                Head::Integral(name.clone()),
                vec![body.clone(), Expr::infinity(-1), Expr::infinity(1)],
            )
        };
        match (closed, self.names.as_slice()) {
            // Where the Gaussian opens upwards, quadrature sees the divergence.
            (Some(closed), [name]) if let Some(exponent) = exponent => {
                let curvature =
                    differentiate(&differentiate(&exponent, name)?, name)?.with(name, &int(0));
                Some(Expr::raw(
                    Head::Cases,
                    vec![
                        curvature.compare(Comparator::Less, &int(0)),
                        closed,
                        Expr::leaf(Head::And),
                        line(name),
                    ],
                ))
            }
            (None, [name]) => Some(line(name)),
            (closed, _) => {
                closed.or_else(|| self.radial(&polynomial, &weight).filter(|_| degree <= 3))
            }
        }
    }

    fn gaussian(
        &mut self,
        polynomial: &Expr,
        degree: i64,
        weight: &Expr,
        quadratic: &Expr,
    ) -> Option<Expr> {
        let (ellipsoid, size) = (self.ellipsoid(quadratic)?, self.names.len());
        let rule = match degree {
            0..=1 => vec![(int(0), int(1))],
            2..=3 => vec![(int(-1), Expr::ratio(1, 2)), (int(1), Expr::ratio(1, 2))],
            _ => vec![
                (-int(3).sqrt(), Expr::ratio(1, 6)),
                (int(0), Expr::ratio(2, 3)),
                (int(3).sqrt(), Expr::ratio(1, 6)),
            ],
        };
        let mean = Expr::sum((0..rule.len().pow(size as u32)).map(|node| {
            let (offset, weights): (Vec<_>, Vec<_>) = (0..size)
                .map(|axis| rule[node / rule.len().pow(axis as u32) % rule.len()].clone())
                .unzip();
            Expr::product(weights) * self.placed(polynomial, &ellipsoid, &offset)
        }));
        let volume = (int(2) * Expr::leaf(Head::Pi)).pow(&Expr::ratio(size as i64, 2))
            * ellipsoid.1.determinant().ok()?;
        Some(volume * self.at(weight, &ellipsoid.0.entries) * mean)
    }

    /// On a sphere, the mean of a polynomial of degree up to 3 is its mean at the ends of the axes.
    fn radial(&mut self, polynomial: &Expr, weight: &Expr) -> Option<Expr> {
        let mut forms = Vec::new();
        weight.visit(&mut |part| match self.degree(part) {
            Some(degree) => {
                forms.extend((degree > 0 && !forms.contains(part)).then(|| part.clone()));
                false
            }
            None => true,
        });
        let [form] = forms.as_slice() else {
            return None;
        };
        let (size, radius) = (self.names.len(), Symbol::auxiliary(Purpose::Bound, weight));
        let ellipsoid = (self.degree(form) == Some(2)).then(|| self.ellipsoid(form))??;
        let ends = (0..2 * size).map(|end| {
            let along = |axis: usize| {
                if axis == end / 2 {
                    int(1 - 2 * (end as i64 % 2)) * Expr::symbol(&radius)
                } else {
                    int(0)
                }
            };
            self.placed(
                polynomial,
                &ellipsoid,
                &(0..size).map(along).collect::<Vec<_>>(),
            )
        });
        let level =
            self.at(form, &ellipsoid.0.entries) + Expr::symbol(&radius).powi(2) * Expr::ratio(1, 2);
        let (half, shell) = (
            Expr::ratio(size as i64, 2),
            Expr::sum(ends)
                * weight.replace(form, &level)
                * Expr::symbol(&radius).powi(size as i64 - 1),
        );
        let scale = Expr::leaf(Head::Pi).pow(&half) / half.then(Builtin::Gamma) / int(size as i64)
            * ellipsoid.1.determinant().ok()?;
        Some(
            scale
                * Expr::raw(
                    Head::Integral(radius),
                    vec![shell, int(0), Expr::infinity(1)],
                ),
        )
    }

    /// `∫ |X|^{a - (D+1)/2} e^{-tr(BX)} dX = Γ_D(a) |B|^{-a}`, under which the mean of `X` is `a B^{-1}`.
    fn matrix_gamma(&mut self, variable: &Tensor, body: &Expr) -> Option<Expr> {
        let (size, determinant) = (variable.rows, variable.determinant().ok()?);
        let (mut shape, mut linear, mut exponential) =
            (Expr::ratio(size as i64 + 1, 2), Vec::new(), Vec::new());
        for factor in body.factors() {
            match factor.parts() {
                _ if *factor == determinant => shape = shape + int(1),
                (Head::Pow, [base, exponent])
                    if *base == determinant && self.degree(exponent) == Some(0) =>
                {
                    shape = shape + exponent
                }
                _ if self.degree(factor).is_some() => linear.push(factor.clone()),
                _ => exponential.push(factor.clone()),
            }
        }
        let (linear, exponential) = (Expr::product(linear), Expr::product(exponential));
        let exponent = self.exponent(&exponential).filter(|exponent| {
            self.degree(exponent) == Some(1) && self.degree(&linear) <= Some(1)
        })?;
        let slopes = Tensor {
            entries: self.slopes(&-exponent)?,
            ..*variable
        };
        let rate = Tensor::from_fn(size, size, |row, column| {
            (slopes.at(row, column) + slopes.at(column, row)) * Expr::ratio(1, 2)
        });
        let gammas = Expr::product(
            (0..size as i64).map(|step| (&shape - Expr::ratio(step, 2)).then(Builtin::Gamma)),
        );
        let total = Expr::leaf(Head::Pi).pow(&Expr::ratio((size * (size - 1)) as i64, 4))
            * gammas
            * rate.cholesky().determinant().ok()?.pow(&(int(-2) * &shape));
        let mean = rate.inverse().ok()?.map(|entry| &shape * entry);
        let value = total
            * self.at(&exponential, &vec![int(0); size * size])
            * self.at(&linear, &mean.entries);
        let converges = shape.compare(Comparator::Greater, &Expr::ratio(size as i64 - 1, 2));
        Some(Expr::raw(
            Head::Cases,
            vec![converges, value, Expr::leaf(Head::And), Expr::infinity(1)],
        ))
    }
}
