//! Integrals of a polynomial times a function of one quadratic form.

use itertools::{Itertools, iproduct};

use super::Space;
use crate::core::{Builtin, Expr, Head, IndexSet, Purpose, Symbol, differentiate};
use crate::numeric::Tensor;

/// On a sphere, the mean of a polynomial up to this degree is its mean at the ends of the axes.
const HIGHEST_RADIAL_DEGREE: i64 = 3;

/// The level sets of a quadratic.
struct Ellipsoid {
    /// Where the quadratic is least.
    centre: Vec<Expr>,
    /// Maps an offset `u` from the centre to a point at which the quadratic has risen by `|u|²/2`.
    axes: Tensor,
}

impl Ellipsoid {
    fn of(space: &Space, quadratic: &Expr) -> Option<Ellipsoid> {
        let mut second_derivatives = Vec::new();
        for variable in space.variables() {
            let slope = differentiate(quadratic, variable)?;
            second_derivatives.extend(space.gradient_at_origin(&slope)?);
        }
        let hessian = Tensor {
            rows: space.dimension(),
            columns: space.dimension(),
            entries: second_derivatives,
        };
        let covariance = hessian.inverse().ok()?;
        let descent = Tensor::column(space.gradient_at_origin(&-quadratic)?);
        Some(Ellipsoid {
            centre: covariance.times(&descent).ok()?.entries,
            axes: covariance.cholesky(),
        })
    }

    fn point(&self, offset: Vec<Expr>) -> Option<Vec<Expr>> {
        let shift = self.axes.times(&Tensor::column(offset)).ok()?;
        let coordinates = self.centre.iter().zip(&shift.entries);
        Some(coordinates.map(|(centre, shift)| centre + shift).collect())
    }

    fn volume(&self) -> Expr {
        Expr::product(self.axes.diagonal())
    }
}

/// The integral of a polynomial times a weight that is a constant times `e^exponent`.
pub(super) fn gaussian(
    space: &mut Space,
    polynomial: &Expr,
    weight: &Expr,
    exponent: &Expr,
) -> Option<Expr> {
    let rule = hermite_rule(space.degree(polynomial)?)?;
    let ellipsoid = Ellipsoid::of(space, &-exponent)?;
    let mut mean = Vec::new();
    for node in std::iter::repeat_n(&rule, space.dimension()).multi_cartesian_product() {
        let (offset, shares): (Vec<_>, Vec<_>) = node.into_iter().cloned().unzip();
        mean.push(Expr::product(shares) * space.at(polynomial, &ellipsoid.point(offset)?));
    }
    let turn = Expr::integer(2) * Expr::leaf(Head::Pi);
    let volume = turn.pow(&Expr::ratio(space.dimension() as i64, 2)) * ellipsoid.volume();
    Some(volume * space.at(weight, &ellipsoid.centre) * Expr::sum(mean))
}

/// The nodes and weights of the shortest Gauss–Hermite rule that is exact at this degree.
fn hermite_rule(degree: i64) -> Option<Vec<(Expr, Expr)>> {
    let root_of_three = Expr::integer(3).sqrt();
    match degree {
        0..=1 => Some(vec![(Expr::integer(0), Expr::integer(1))]),
        2..=3 => Some(vec![
            (Expr::integer(-1), Expr::ratio(1, 2)),
            (Expr::integer(1), Expr::ratio(1, 2)),
        ]),
        4..=5 => Some(vec![
            (-&root_of_three, Expr::ratio(1, 6)),
            (Expr::integer(0), Expr::ratio(2, 3)),
            (root_of_three, Expr::ratio(1, 6)),
        ]),
        _ => None,
    }
}

/// The integral of a polynomial times any function of one quadratic, as an integral over the radius.
pub(super) fn radial(space: &mut Space, polynomial: &Expr, weight: &Expr) -> Option<Expr> {
    if space.degree(polynomial)? > HIGHEST_RADIAL_DEGREE {
        return None;
    }
    let form = only_quadratic(space, weight)?;
    let ellipsoid = Ellipsoid::of(space, &form)?;
    let size = space.dimension();
    let variable = Symbol::auxiliary(Purpose::Bound, weight);
    let radius = Expr::symbol(&variable);

    let mut at_ends = Vec::new();
    for (axis, end) in iproduct!(0..size, [radius.clone(), -&radius]) {
        let mut offset = vec![Expr::integer(0); size];
        offset[axis] = end;
        at_ends.push(space.at(polynomial, &ellipsoid.point(offset)?));
    }
    let mean = Expr::sum(at_ends) / Expr::integer(2 * size as i64);
    let level = space.at(&form, &ellipsoid.centre) + radius.powi(2) * Expr::ratio(1, 2);
    let shell = mean * weight.replace(&form, &level) * radius.powi(size as i64 - 1);

    let half = Expr::ratio(size as i64, 2);
    let sphere = Expr::integer(2) * Expr::leaf(Head::Pi).pow(&half) / half.then(Builtin::Gamma);
    let args = vec![shell, Expr::integer(0), Expr::infinity(1)];
    Some(sphere * ellipsoid.volume() * Expr::raw(Head::Integral(variable), args))
}

/// The quadratic through which alone the weight depends on the variables.
fn only_quadratic(space: &mut Space, weight: &Expr) -> Option<Expr> {
    let mut polynomials = IndexSet::default();
    weight.visit(&mut |part| {
        let degree = space.degree(part);
        if degree > Some(0) {
            polynomials.insert(part.clone());
        }
        degree.is_none()
    });
    let form = polynomials.into_iter().exactly_one().ok()?;
    (space.degree(&form) == Some(2)).then_some(form)
}
