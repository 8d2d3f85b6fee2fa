use fastrand::Rng;

use super::matrix::MatrixChoice;
use super::{Interval, Sampler, Style};
use crate::core::{Comparator, Expr, NoValue, Premises, Properties, Purpose, Symbol, Unsettled};
use crate::numeric::{Budget, Evaluated, Evaluator, Program, Tensor, Value};

const STYLES: [Style; 9] = [
    Style::Rising,
    Style::Falling,
    Style::Negative,
    Style::Wide,
    Style::Least,
    Style::Greatest,
    Style::Uniform,
    Style::Special,
    Style::Simple(3),
];

fn variables<const N: usize>() -> [Expr; N] {
    std::array::from_fn(|number| Expr::symbol(&Symbol::auxiliary(Purpose::Place, number)))
}

fn point(conditions: &[Expr], style: Style) -> Evaluated<Vec<f64>> {
    let mut program = Program::default();
    let premises = Premises::default();
    let sampler = Sampler::new(&mut program, &premises, conditions, &[], Vec::new())?;
    let budget = Budget::new(1_000_000);
    let mut evaluator = Evaluator::new(&program, false, &budget);
    sampler.draw(&mut evaluator, &mut Rng::with_seed(0), style)?;
    Ok(evaluator.inputs().iter().map(Value::to_f64).collect())
}

#[test]
fn the_extreme_styles_reach_closed_ends_and_stay_inside_open_ones() {
    let [x] = variables();
    let range = [
        x.compare(Comparator::GreaterOrEqual, &Expr::ratio(7, 2)),
        x.compare(Comparator::Less, &Expr::integer(5)),
    ];
    assert_eq!(point(&range, Style::Least), Ok(vec![3.5]));
    assert!((4.99..5.0).contains(&point(&range, Style::Greatest).unwrap()[0]));
}

#[test]
fn redundant_equations_are_solved() {
    let [x, y] = variables();
    let circle = x.powi(2) + y.powi(2);
    let equations = [
        circle.compare(Comparator::Equal, &Expr::integer(9)),
        (Expr::integer(2) * &circle).compare(Comparator::Equal, &Expr::integer(18)),
    ];
    let point = point(&equations, Style::Rising).unwrap();
    assert!((point[0].hypot(point[1]) - 3.0).abs() < 1e-12);
}

#[test]
fn a_uniform_point_stays_uniform_on_an_equation() {
    let total = Expr::sum(variables::<4>()).compare(Comparator::Equal, &Expr::integer(1));
    assert_eq!(point(&[total], Style::Uniform), Ok(vec![0.25; 4]));
}

#[test]
fn contradictory_conditions_give_no_point() {
    let [x, y] = variables();
    let conditions = [Comparator::Less, Comparator::Greater].map(|sign| x.compare(sign, &y));
    for style in STYLES {
        let nowhere = NoValue::Unsettled(Unsettled::NoAdmissiblePoint);
        assert_eq!(point(&conditions, style), Err(nowhere));
    }
}

#[test]
fn an_unremarkable_number_stays_inside_a_narrow_interval() {
    for (lower, upper) in [(1.0, 1.000_001), (0.0, 1e-40), (-3e20, -2e20)] {
        let interval = Interval::open(lower, upper);
        assert!(interval.contains(interval.unremarkable(interval.at(0.5)).to_f64()));
    }
}

fn matrices(properties: Properties) -> impl Iterator<Item = Tensor> {
    itertools::iproduct!(STYLES, 1..=4, 0..5).map(move |(style, size, seed)| {
        let mut choice = MatrixChoice {
            random: &mut Rng::with_seed(seed),
            style,
            size,
            properties,
            prefers_positive: false,
        };
        choice.matrix().unwrap()
    })
}

#[test]
fn a_symmetric_matrix_is_singular_only_if_it_may_be() {
    for is_invertible in [false, true] {
        let properties = Properties {
            is_symmetric: true,
            is_invertible,
            ..Properties::default()
        };
        assert!(matrices(properties).all(|own| own.entries == own.transposed().entries));
        let is_singular = |matrix: Tensor| matrix.determinant().unwrap().is_zero();
        assert_eq!(matrices(properties).any(is_singular), !is_invertible);
    }
}

#[test]
fn orthogonal_matrices_are_exactly_so() {
    for is_symmetric in [false, true] {
        let properties = Properties {
            is_orthogonal: true,
            is_symmetric,
            ..Properties::default()
        };
        for matrix in matrices(properties) {
            let product = matrix.times(&matrix.transposed()).unwrap();
            assert_eq!(product.entries, Tensor::identity(matrix.rows).entries);
        }
    }
}

#[test]
fn a_tiny_solution_is_not_taken_for_zero() {
    let [x] = variables();
    let tiny = Expr::integer(10).powi(-90) / Expr::integer(7);
    let point = point(&[x.compare(Comparator::Equal, &tiny)], Style::Rising).unwrap();
    assert!((point[0] * 7e90 - 1.0).abs() < 1e-12);
}
