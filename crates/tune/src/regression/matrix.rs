//! Small symmetric matrices.

/// A column is a combination of others if they leave less than this share of its square.
const DEPENDENT: f64 = 1e-10;

/// A square matrix, by rows.
pub(super) type Matrix = Vec<Vec<f64>>;

pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

pub(super) fn times(matrix: &Matrix, vector: &[f64]) -> Vec<f64> {
    matrix.iter().map(|row| dot(row, vector)).collect()
}

/// The lower triangle `L` of a symmetric matrix `LLᵀ`. A column that depends on earlier ones is zero.
pub(super) struct Cholesky(Matrix);

impl Cholesky {
    /// Factors `matrix`, with `extra` added to its diagonal.
    pub fn new(matrix: &Matrix, extra: &[f64]) -> Self {
        let mut lower: Matrix = Vec::new();
        for (index, given) in matrix.iter().enumerate() {
            let mut row = forward(&lower, given);
            let square = given[index] + extra.get(index).unwrap_or(&0.0);
            let left = square - dot(&row, &row);
            row.push(if left > DEPENDENT * square { left.sqrt() } else { 0.0 });
            lower.push(row);
        }
        Self(lower)
    }

    pub fn is_independent(&self, column: usize) -> bool {
        self.0[column][column] > 0.0
    }

    /// The x for which the matrix times x is `right`.
    pub fn solve(&self, right: &[f64]) -> Vec<f64> {
        let mut solution = forward(&self.0, right);
        for (index, row) in self.0.iter().enumerate().rev() {
            let value = divided(solution[index], row[index]);
            solution[index] = value;
            for (earlier, factor) in solution[..index].iter_mut().zip(row) {
                *earlier -= factor * value;
            }
        }
        solution
    }

    pub fn inverse(&self) -> Matrix {
        let size = self.0.len();
        let unit = |one| (0..size).map(|index| f64::from(index == one)).collect::<Vec<_>>();
        (0..size).map(|column| self.solve(&unit(column))).collect()
    }
}

/// Solves `lower` times x = `right`, as far as `lower` goes.
fn forward(lower: &Matrix, right: &[f64]) -> Vec<f64> {
    let mut solution = Vec::with_capacity(lower.len() + 1);
    for (index, row) in lower.iter().enumerate() {
        solution.push(divided(right[index] - dot(row, &solution), row[index]));
    }
    solution
}

fn divided(value: f64, pivot: f64) -> f64 {
    if pivot > 0.0 { value / pivot } else { 0.0 }
}
