//! Training examples, stored flat.

/// The index and value of one input to a [`Model`](crate::Model).
pub type Input = (u32, f32);

/// Examples, each a target and one or more rows of sparse inputs. A model gives a number for each
/// row: a position to evaluate is one row, and moves to rank are one each.
#[derive(Clone, Debug, Default)]
pub struct Examples {
    inputs: Vec<Input>,
    /// Where each row ends in `inputs`.
    row_ends: Vec<u32>,
    /// Where each example ends in `row_ends`, and its target.
    ends: Vec<(u32, f32)>,
}

impl Examples {
    /// Adds an input to the row that is being built.
    #[inline]
    pub fn input(&mut self, index: usize, value: f32) {
        self.inputs.push((index as u32, value));
    }

    /// Adds that row to the example that is being built.
    pub fn end_row(&mut self) {
        self.row_ends.push(self.inputs.len() as u32);
    }

    /// Adds that example.
    pub fn end_example(&mut self, target: f32) {
        self.ends.push((self.row_ends.len() as u32, target));
    }

    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }

    pub(crate) fn inputs(&self) -> &[Input] {
        &self.inputs
    }

    pub(crate) fn clear(&mut self) {
        self.inputs.clear();
        self.row_ends.clear();
        self.ends.clear();
    }

    /// An example's rows and target.
    #[inline]
    pub(crate) fn get(&self, example: usize) -> (impl Iterator<Item = &[Input]> + Clone, f32) {
        let first_row = example.checked_sub(1).map_or(0, |before| self.ends[before].0);
        let (end_row, target) = self.ends[example];
        let rows = (first_row as usize..end_row as usize).map(|row| {
            let start = row.checked_sub(1).map_or(0, |before| self.row_ends[before]);
            &self.inputs[start as usize..self.row_ends[row] as usize]
        });
        (rows, target)
    }
}
