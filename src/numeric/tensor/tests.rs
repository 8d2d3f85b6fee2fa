use super::{MISFIT, Tensor};
use crate::core::{Expr, NoValue};

/// The Vandermonde matrix of 1, 2, 3 and so on.
fn vandermonde(size: usize) -> Tensor {
    Tensor::from_fn(size, size, |row, column| {
        Expr::integer(row as i64 + 1).powi(column as i64)
    })
}

#[test]
fn expansion_and_elimination_give_the_determinant() {
    for (size, determinant) in [(1, 1), (3, 2), (4, 12), (5, 288), (6, 34_560)] {
        let expected = Ok(Expr::integer(determinant));
        assert_eq!(vandermonde(size).determinant(), expected);
    }
}

#[test]
fn exchanging_lines_changes_the_sign() {
    let reversal = Tensor::from_fn(6, 6, |row, column| {
        Expr::integer((row + column == 5).into())
    });
    assert_eq!(reversal.determinant(), Ok(Expr::integer(-1)));
}

#[test]
fn a_matrix_times_its_inverse_is_the_identity() {
    for size in 1..=6 {
        let matrix = vandermonde(size);
        let product = matrix.times(&matrix.inverse().unwrap()).unwrap();
        assert_eq!(product.entries, Tensor::identity(size).entries);
    }
}

#[test]
fn a_singular_matrix_has_no_inverse() {
    let ones = Tensor::from_fn(5, 5, |_, _| Expr::integer(1));
    assert_eq!(ones.determinant(), Ok(Expr::integer(0)));
    assert_eq!(ones.inverse().err(), Some(NoValue::Undefined));
}

#[test]
fn an_inner_product_is_a_scalar_factor() {
    let vector = Tensor::column(vec![Expr::integer(1), Expr::integer(2)]);
    let factors = vec![vector.transposed(), vector, Tensor::identity(3)];
    let expected = Tensor::identity(3).scaled(&Expr::integer(5));
    assert_eq!(Tensor::product(factors).unwrap().entries, expected.entries);
}

#[test]
fn only_a_plain_zero_fits_every_shape() {
    let plus = |number: i64| {
        let terms = [Tensor::identity(2), Tensor::scalar(Expr::integer(number))];
        Tensor::zip(&terms, Expr::sum).map(|sum| sum.entries)
    };
    assert_eq!(plus(0), Ok(Tensor::identity(2).entries));
    assert_eq!(plus(1), Err(MISFIT));
}
