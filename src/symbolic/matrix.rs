//! Products of matrices: transposes, inverses, traces and determinants.
//!
//! A factor is a letter, an identity, the transpose of a letter, or the inverse of one of those or of a sum.

use super::Normaliser;
use super::polynomial::{Monomial, Polynomial};
use crate::core::{Builtin, Expr, Head, Properties};

impl Normaliser<'_> {
    pub(super) fn properties(&self, factor: &Expr) -> Properties {
        factor
            .as_symbol()
            .and_then(|name| self.premises.properties_of(name))
            .unwrap_or_default()
    }

    /// The rows and columns of a factor.
    fn sizes(&mut self, factor: &Expr) -> Option<[Expr; 2]> {
        match factor.parts() {
            (Head::Symbol(name) | Head::Apply(name, _), _) => name
                .shape()
                .map(|shape| [shape.rows.clone(), shape.columns.clone()]),
            (Head::Call(Builtin::Identity), [size]) => Some([size.clone(), size.clone()]),
            (Head::Call(Builtin::Transpose), [inner]) => {
                self.sizes(inner).map(|[rows, columns]| [columns, rows])
            }
            (Head::Pow, [inner, _]) => {
                let inner = self.normal(inner)?;
                let [rows, _] = self.sizes(inner.terms().first()?.0.matrices.first()?)?;
                Some([rows.clone(), rows])
            }
            _ => None,
        }
    }

    fn are_square(&mut self, factors: &[Expr]) -> bool {
        factors.iter().all(|factor| {
            self.sizes(factor)
                .is_some_and(|[rows, columns]| rows == columns)
        })
    }

    fn transposed(&mut self, factors: &[Expr]) -> Option<Vec<Expr>> {
        let mut one = |factor: &Expr| match factor.parts() {
            (Head::Call(Builtin::Transpose), [inner]) => Some(inner.clone()),
            (Head::Pow, [inner, _]) => self
                .normal(&inner.then(Builtin::Transpose))
                .map(|inner| self.frozen(&inner).powi(-1)),
            (Head::Call(Builtin::Identity), _) => Some(factor.clone()),
            _ => Some(if self.properties(factor).is_symmetric {
                factor.clone()
            } else {
                factor.then(Builtin::Transpose)
            }),
        };
        factors.iter().rev().map(&mut one).collect()
    }

    fn inverted(&mut self, factor: &Expr) -> Expr {
        match factor.parts() {
            (Head::Pow, [inner, _]) => inner.clone(),
            (Head::Call(Builtin::Identity), _) => factor.clone(),
            (Head::Call(Builtin::Transpose), [inner]) if self.properties(inner).is_orthogonal => {
                inner.clone()
            }
            _ if self.properties(factor).is_orthogonal && !self.properties(factor).is_symmetric => {
                factor.then(Builtin::Transpose)
            }
            _ => factor.powi(-1),
        }
    }

    /// Cancels inverses and identities, and turns each row times a column into a scalar kernel.
    pub(super) fn contract(&mut self, monomial: &mut Monomial) -> Option<()> {
        let mut kept: Vec<Expr> = Vec::new();
        let mut identity = None;
        for factor in std::mem::take(&mut monomial.matrices) {
            let [rows, columns] = self.sizes(&factor)?;
            let cancels = kept
                .last()
                .is_some_and(|last| self.inverted(last) == factor);
            if cancels || *factor.head() == Head::Call(Builtin::Identity) {
                kept.truncate(kept.len() - usize::from(cancels));
                identity = Some(Builtin::Identity.of([if cancels { columns } else { rows }]));
                continue;
            }
            kept.push(factor);
            let start = (0..kept.len()).rfind(|start| {
                columns.is_one()
                    && self
                        .sizes(&kept[*start])
                        .is_some_and(|[rows, _]| rows.is_one())
            });
            if let Some(start) = start {
                let form = kept.split_off(start);
                let form = self.transposed(&form)?.min(form);
                monomial
                    .powers
                    .push((Expr::product(form).then(Builtin::Trace), Expr::integer(1)));
                // An identity inside the scalar went with it.
                identity = None;
            }
        }
        monomial.matrices = if kept.is_empty() {
            identity.into_iter().collect()
        } else {
            kept
        };
        Some(())
    }

    pub(super) fn matrix_power(&mut self, base: &Polynomial, count: i64) -> Option<Polynomial> {
        let unit = match base.terms() {
            _ if count == 0 || count.abs() > 16 => return None,
            _ if count > 0 => base.clone(),
            [(monomial, coefficient)] if self.are_square(&monomial.matrices) => {
                let scalar = Monomial::of(monomial.powers.clone())
                    .to_expr(coefficient)
                    .powi(-1);
                let factors: Vec<Expr> = monomial
                    .matrices
                    .iter()
                    .rev()
                    .map(|factor| self.inverted(factor))
                    .collect();
                let as_polynomial = |normaliser: &mut Self, factor: Expr| {
                    if matches!(factor.head(), Head::Add | Head::Mul) {
                        normaliser.normal(&factor)
                    } else {
                        Some(Polynomial::matrix(factor))
                    }
                };
                factors
                    .into_iter()
                    .try_fold(self.normal(&scalar)?, |product, factor| {
                        as_polynomial(self, factor)
                            .and_then(|factor| self.multiply(&product, &factor))
                    })?
            }
            _ => Polynomial::matrix(self.frozen(base).powi(-1)),
        };
        (1..count.abs()).try_fold(unit.clone(), |power, _| self.multiply(&power, &unit))
    }

    pub(super) fn matrix_call(&mut self, builtin: Builtin, args: &[Expr]) -> Option<Polynomial> {
        let transposed = |expr: &Expr| expr.then(Builtin::Transpose);
        match (builtin, args) {
            (Builtin::Identity, _) => Some(Polynomial::matrix(builtin.of(args))),
            (Builtin::Filled, [value, ..]) if value.is_zero() => self.normal(value),
            (Builtin::Norm, [inner]) if !self.premises.is_complex => {
                let square = self.normal(&Builtin::Inner.of([inner.clone(), inner.clone()]))?;
                let square = self.frozen(&square);
                self.normal(&square.sqrt())
            }
            (Builtin::Inner, [a, b]) => self.normal(&(transposed(a) * b).then(Builtin::Trace)),
            (Builtin::Determinant, [inner]) => self.determinant(inner),
            (Builtin::Transpose | Builtin::Trace, [inner]) => {
                let mut terms = Vec::new();
                for (monomial, coefficient) in self.normal(inner)?.terms() {
                    let changed = if builtin == Builtin::Trace {
                        self.trace(monomial)?
                    } else {
                        Monomial {
                            matrices: self.transposed(&monomial.matrices)?,
                            ..monomial.clone()
                        }
                    };
                    self.settle(changed, coefficient.clone(), &mut terms)?;
                }
                Some(Polynomial::new(terms))
            }
            _ => None,
        }
    }

    /// A trace is unchanged by rotation and by transposition.
    fn trace(&mut self, monomial: &Monomial) -> Option<Monomial> {
        let mut forms = Vec::new();
        for start in 0..monomial.matrices.len() {
            let mut rotated = Monomial {
                matrices: [&monomial.matrices[start..], &monomial.matrices[..start]].concat(),
                ..monomial.clone()
            };
            self.contract(&mut rotated)?;
            if rotated.matrices.len() < monomial.matrices.len() {
                return self.trace(&rotated);
            }
            forms.extend([self.transposed(&rotated.matrices)?, rotated.matrices]);
        }
        let mut powers = monomial.powers.clone();
        match forms.into_iter().min().as_deref() {
            None => {}
            Some([only]) if *only.head() == Head::Call(Builtin::Identity) => {
                powers.push((only.args()[0].clone(), Expr::integer(1)))
            }
            Some(form) => powers.push((
                Expr::product(form.iter().cloned()).then(Builtin::Trace),
                Expr::integer(1),
            )),
        }
        Some(Monomial::of(powers))
    }

    /// `|k A B| = k^n |A| |B|` for square factors.
    fn determinant(&mut self, matrix: &Expr) -> Option<Polynomial> {
        let normal = self.normal(matrix)?;
        let (monomial, coefficient) = match normal.terms() {
            [term] if self.are_square(&term.0.matrices) => term,
            _ => {
                return Some(Polynomial::kernel(
                    self.frozen(&normal).then(Builtin::Determinant),
                ));
            }
        };
        let [size, _] = self.sizes(monomial.matrices.first()?)?;
        let scale = self.normal(
            &Monomial::of(monomial.powers.clone())
                .to_expr(coefficient)
                .pow(&size),
        )?;
        monomial.matrices.iter().try_fold(scale, |product, factor| {
            let own = match factor.parts() {
                (Head::Call(Builtin::Identity), _) => Polynomial::one(),
                (Head::Call(Builtin::Transpose), [inner]) => {
                    Polynomial::kernel(inner.then(Builtin::Determinant))
                }
                (Head::Pow, [inner, _]) => {
                    self.normal(&inner.then(Builtin::Determinant).powi(-1))?
                }
                _ => Polynomial::kernel(factor.then(Builtin::Determinant)),
            };
            self.multiply(&product, &own)
        })
    }
}
