//! Linear systems, whose results are not enclosures, and the exponential, whose results are.

use flint3_sys as ffi;

use super::{Ball, Bits};

/// The combination of independent columns that comes nearest to the target, in least squares.
/// `None` if there is no column, or the lengths differ, or the columns are dependent.
pub fn least_squares(columns: &[Vec<Ball>], target: &[Ball], bits: Bits) -> Option<Vec<Ball>> {
    let (count, length) = (columns.len(), target.len());
    if count == 0 || length == 0 || columns.iter().any(|column| column.len() != length) {
        return None;
    }
    let matrix = Matrix::from_fn(length, count, |row, column| columns[column][row].clone());
    let target = Matrix::from_fn(length, 1, |row, _| target[row].clone());
    if count == length {
        return matrix.solved(&target, bits);
    }
    let adjoint = Matrix::from_fn(count, length, |row, column| {
        columns[row][column].conjugate()
    });
    let gram = adjoint.times(&matrix, bits);
    gram.solved(&adjoint.times(&target, bits), bits)
}

/// One entry, counted from 0, of the exponential of a square matrix that is given by rows.
pub fn exponential(entries: &[&Ball], row: usize, column: usize, bits: Bits) -> Option<Ball> {
    let size = entries.len().isqrt();
    if size * size != entries.len() || row.max(column) >= size {
        return None;
    }
    let matrix = Matrix::from_fn(size, size, |row, column| {
        entries[row * size + column].clone()
    });
    let mut result = Matrix::zeros(size as i64, size as i64);
    // SAFETY: both matrices are square and of one size, and the place lies inside them.
    unsafe {
        ffi::acb_mat_exp(&mut result.0, &matrix.0, bits);
        let place = ffi::acb_mat_entry_ptr(&mut result.0, row as i64, column as i64);
        Some(Ball::from(|ball| ffi::acb_set(ball, place)))
    }
}

/// Owns an `acb_mat`.
struct Matrix(ffi::acb_mat_struct);

impl Matrix {
    fn zeros(rows: i64, columns: i64) -> Matrix {
        // SAFETY: the structure is plain data, which `acb_mat_init` overwrites.
        unsafe {
            let mut matrix = std::mem::zeroed();
            ffi::acb_mat_init(&mut matrix, rows, columns);
            Matrix(matrix)
        }
    }

    fn from_fn(rows: usize, columns: usize, entry: impl Fn(usize, usize) -> Ball) -> Matrix {
        let mut matrix = Matrix::zeros(rows as i64, columns as i64);
        for (row, column) in itertools::iproduct!(0..rows, 0..columns) {
            // SAFETY: the place lies inside the matrix.
            unsafe {
                let place = ffi::acb_mat_entry_ptr(&mut matrix.0, row as i64, column as i64);
                ffi::acb_set(place, &entry(row, column).0);
            }
        }
        matrix
    }

    fn times(&self, other: &Matrix, bits: Bits) -> Matrix {
        assert_eq!(self.0.c, other.0.r);
        let mut product = Matrix::zeros(self.0.r, other.0.c);
        // SAFETY: the shapes fit.
        unsafe { ffi::acb_mat_approx_mul(&mut product.0, &self.0, &other.0, bits) };
        product
    }

    fn solved(&self, target: &Matrix, bits: Bits) -> Option<Vec<Ball>> {
        assert!(self.0.r == self.0.c && self.0.r == target.0.r && target.0.c == 1);
        let mut solution = Matrix::zeros(self.0.r, 1);
        // SAFETY: the shapes fit, and each row that is read lies inside the solution.
        unsafe {
            if ffi::acb_mat_approx_solve(&mut solution.0, &self.0, &target.0, bits) == 0 {
                return None;
            }
            let entries = (0..self.0.r).map(|row| {
                let place = ffi::acb_mat_entry_ptr(&mut solution.0, row, 0);
                Ball::from(|ball| ffi::acb_get_mid(ball, place))
            });
            Some(entries.collect())
        }
    }
}

impl Drop for Matrix {
    fn drop(&mut self) {
        // SAFETY: the matrix is initialised and never used again.
        unsafe { ffi::acb_mat_clear(&mut self.0) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn solution<const N: usize>(columns: &[[i64; N]], target: [i64; N]) -> Option<Vec<f64>> {
        let balls = |numbers: &[i64; N]| numbers.map(Ball::integer).to_vec();
        let columns: Vec<_> = columns.iter().map(balls).collect();
        let solution = least_squares(&columns, &balls(&target), 128)?;
        Some(solution.iter().map(Ball::to_f64).collect())
    }

    #[test]
    fn square_and_tall_systems_are_solved() {
        assert_eq!(solution(&[[1, 1], [1, -1]], [5, 1]), Some(vec![3.0, 2.0]));
        assert_eq!(solution(&[[1, 1, 1]], [1, 2, 6]), Some(vec![3.0]));
    }

    #[test]
    fn degenerate_systems_have_no_solution() {
        assert_eq!(solution(&[[1, 2], [2, 4]], [1, 1]), None);
        assert_eq!(solution(&[], [1]), None);
    }
}
